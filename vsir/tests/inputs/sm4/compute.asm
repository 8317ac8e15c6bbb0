cs_5_0
dcl_globalFlags refactoringAllowed
dcl_resource_structured t0, 32
dcl_uav_structured u0, 8
dcl_input vThreadIDInGroupFlattened
dcl_temps 2
dcl_tgsm_raw g0, 256
dcl_thread_group 64, 1, 1
ld_structured r0.xy, vThreadIDInGroupFlattened.x, l(16), t0.zwxx
imm_atomic_umax r1.x, g0, r0.x, r0.y
sync_g_t
imm_atomic_consume r1.y, u0
store_structured u0.xy, r1.y, l(0), r1.xyxx
ret
