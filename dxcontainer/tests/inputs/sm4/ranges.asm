ps_5_1
dcl_globalFlags refactoringAllowed | enableMinimumPrecision
dcl_constantbuffer CB0[2:5][4], dynamicIndexed, space=1
dcl_sampler S0[0:0], mode_default
dcl_resource_texturecubearray (float,float,float,float) T0[8:*], space=2
dcl_uav_structured_rov U0[1:1], 16, space=0
dcl_input_ps linear v0.xyzw {min16f}
dcl_input_ps constant v1.x {min16u}
dcl_output o0.xyzw
dcl_temps 2
mov r0.x, v1.x {min16u}
sample r1.xyzw {min16f}, v0.xyzw {min16f}, T0[r0.x + 8].xyzw {nonuniform}, S0[0]
mad r1.xyzw {min16f}, -|r1.xyzw| {min16f}, CB0[r0.x + 2][3].xyzw, l(1.0)
mov o0.xyzw, r1.xyzw {min16f}
ret
