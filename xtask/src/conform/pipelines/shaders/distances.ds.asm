// Interpolates the distances.
ds_5_0
dcl_input_control_point_count 3
dcl_tessellator_domain domain_tri
dcl_input vDomain.xyz
dcl_input_siv vicp[3][0].xyzw, position
dcl_input vicp[3][1].xyzw
dcl_input_siv vicp[3][2].xy, clip_distance
dcl_input_siv vicp[3][2].z, cull_distance
dcl_input_siv vicp[3][3].x, clip_distance
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_output_siv o2.xy, clip_distance
dcl_output_siv o2.z, cull_distance
dcl_output_siv o3.x, clip_distance
dcl_temps 1
mul r0.xyzw, vDomain.xxxx, vicp[0][0].xyzw
mad r0.xyzw, vDomain.yyyy, vicp[1][0].xyzw, r0.xyzw
mad o0.xyzw, vDomain.zzzz, vicp[2][0].xyzw, r0.xyzw
mov o1.xyzw, vicp[0][1].xyzw
mul r0.xyz, vDomain.xxxx, vicp[0][2].xyzx
mad r0.xyz, vDomain.yyyy, vicp[1][2].xyzx, r0.xyzx
mad o2.xyz, vDomain.zzzz, vicp[2][2].xyzx, r0.xyzx
mul r0.x, vDomain.x, vicp[0][3].x
mad r0.x, vDomain.y, vicp[1][3].x, r0.x
mad o3.x, vDomain.z, vicp[2][3].x, r0.x
ret
