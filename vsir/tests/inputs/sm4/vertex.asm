vs_5_0
dcl_globalFlags refactoringAllowed
dcl_constantbuffer CB0[2], immediateIndexed
dcl_input v0.xyz
dcl_input_sgv v1.x, instance_id
dcl_output_siv o0.xyzw, position
dcl_output o1.xy
dcl_output_siv o2.x, clip_distance
dcl_temps 1
utof r0.x, v1.x
mad [precise(xyz)] o0.xyz, v0.xyzx, cb0[0].xyzx, r0.xxxx
mov o0.w, l(1.0)
mul o1.xy, v0.xyxx, l(0.5, 0.5, 0, 0)
dp3 o2.x, v0.xyzx, cb0[1].xyzx
ret
