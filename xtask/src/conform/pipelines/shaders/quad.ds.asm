// u runs from control point 0 to 1, and v from 0 to 2.
ds_5_0
dcl_input_control_point_count 4
dcl_tessellator_domain domain_quad
dcl_input vDomain.xy
dcl_input_siv vicp[4][0].xyzw, position
dcl_input vicp[4][1].xyzw
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_temps 2
add r0.xy, -vDomain.xyxx, l(1.0, 1.0, 0.0, 0.0)
mov r0.zw, vDomain.xxxy
mul r0.xyzw, r0.xzxz, r0.yyww
mul r1.xyzw, r0.xxxx, vicp[0][0].xyzw
mad r1.xyzw, r0.yyyy, vicp[1][0].xyzw, r1.xyzw
mad r1.xyzw, r0.zzzz, vicp[2][0].xyzw, r1.xyzw
mad o0.xyzw, r0.wwww, vicp[3][0].xyzw, r1.xyzw
mul r1.xyzw, r0.xxxx, vicp[0][1].xyzw
mad r1.xyzw, r0.yyyy, vicp[1][1].xyzw, r1.xyzw
mad r1.xyzw, r0.zzzz, vicp[2][1].xyzw, r1.xyzw
mad o1.xyzw, r0.wwww, vicp[3][1].xyzw, r1.xyzw
ret
