cs_5_0
dcl_globalFlags enableDoublePrecisionFloatOps | enable11_1DoubleExtensions
dcl_resource_raw t0
dcl_resource_structured t1, 12
dcl_uav_typed_texture2d_glc (float,float,float,float) u0
dcl_uav_raw u1
dcl_uav_structured_opc u9, 8
dcl_input vThreadID.xy
dcl_input vThreadIDInGroupFlattened
dcl_temps 2
dcl_tgsm_raw g0, 256
dcl_tgsm_structured g1, 4, 64
dcl_thread_group 8, 8, 1
ld_raw r0.xy, l(0), t0.xyxx
ld_structured_indexable(structured_buffer, stride=12)(mixed,mixed,mixed,mixed) r0.zw, r0.x, l(4), t1.xxxy
ld_uav_typed r1.xy, vThreadID.xyyy, u0.xyzw
store_structured g1.x, vThreadIDInGroupFlattened.x, l(0), r1.x
sync_uglobal_g_t
atomic_iadd g0, l(0), l(1)
imm_atomic_alloc r1.z, u9
dfma r0.xyzw, r0.xyzw, d(0.5l, 0.1234567891), d(0x7ff8000000000001, -2.0)
call l0
printf "%0 \"is\"\tdone\n", r0.x
ret
label l0
store_raw u1.xyzw, l(0), r0.xyzw
ret
