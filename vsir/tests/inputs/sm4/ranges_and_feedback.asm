ps_5_1
dcl_globalFlags refactoringAllowed
dcl_sampler S0[3:3], mode_default, space=0
dcl_resource_texture2d (float,float,float,float) T0[10:*], space=2
dcl_uav_typed_texture2d_rov (uint,uint,uint,uint) U0[0:0], space=0
dcl_input_ps constant v0.x
dcl_temps 2
mov r0.x, v0.x
sample_l_s r1.xyzw, r0.y, l(0.5, 0.5, 0, 0), T0[r0.x + 12].xyzw {nonuniform}, S0[3], l(0)
check_access_fully_mapped r1.w, r0.y
store_uav_typed U0[0].xyzw, l(1, 2, 0, 0), r1.xyzw
ret
