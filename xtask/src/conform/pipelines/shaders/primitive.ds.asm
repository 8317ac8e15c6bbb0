// Red is the patch's number in the hull shader less 1, and green its number here less 1.
ds_5_0
dcl_input_control_point_count 1
dcl_tessellator_domain domain_tri
dcl_input vPrim
dcl_input vDomain.xyz
dcl_input vicp[1][0].x
dcl_input vpc4.xyzw
dcl_input vpc5.xyzw
dcl_input vpc6.xyzw
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_temps 1
mul r0.xyzw, vDomain.xxxx, vpc4.xyzw
mad r0.xyzw, vDomain.yyyy, vpc5.xyzw, r0.xyzw
mad o0.xyzw, vDomain.zzzz, vpc6.xyzw, r0.xyzw
mov r0.x, vicp[0][0].x
utof r0.y, vPrim
add o1.xy, r0.xyxx, l(-1.0, -1.0, 0.0, 0.0)
mov o1.zw, l(0.0, 0.0, 0.0, 1.0)
ret
