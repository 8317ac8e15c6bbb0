cs_5_0
dcl_resource_buffer (float,float,float,float) t0
dcl_uav_typed_texture2d (float,float,float,float) u0
dcl_uav_structured u1, 16
dcl_input vThreadID.xy
dcl_temps 2
dcl_thread_group 8, 8, 1
ld r0.xyzw, vThreadID.xxxx, t0.xyzw
store_uav_typed u0.xyzw, vThreadID.xyyy, r0.xyzw
imm_atomic_alloc r1.x, u1
store_structured u1.xyzw, r1.x, l(0), r0.xyzw
ret
