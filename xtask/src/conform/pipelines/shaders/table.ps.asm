// The second texture of an array, times a constant, plus a structure.
ps_5_1
dcl_constantbuffer CB0[1:1][1], immediateIndexed, space=0
dcl_sampler S0[2:2], mode_default, space=0
dcl_resource_texture2d (float,float,float,float) T0[2:3], space=1
dcl_resource_structured T1[4:4], 16, space=1
dcl_input_ps linear v1.xyzw
dcl_output o0.xyzw
dcl_temps 2
sample r0.xyzw, v1.xyxx, T0[3].xyzw, S0[2]
ld_structured r1.xyzw, l(1), l(0), T1[4].xyzw
mad o0.xyzw, r0.xyzw, CB0[1][0].xyzw, r1.xyzw
ret
