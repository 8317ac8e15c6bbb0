// Gives the patch one control point, which holds its number. The corners become patch constants.
hs_5_0
hs_decls
dcl_input_control_point_count 3
dcl_output_control_point_count 1
dcl_tessellator_domain domain_tri
dcl_tessellator_partitioning partitioning_fractional_odd
dcl_tessellator_output_primitive output_triangle_cw
hs_control_point_phase
dcl_input vPrim
dcl_output o0.x
utof o0.x, vPrim
ret
hs_fork_phase
dcl_hs_fork_phase_instance_count 3
dcl_input vForkInstanceID
dcl_input_siv vicp[3][0].xyzw, position
dcl_output_siv o0.x, finalTriUeq0EdgeTessFactor
dcl_output_siv o1.x, finalTriVeq0EdgeTessFactor
dcl_output_siv o2.x, finalTriWeq0EdgeTessFactor
dcl_output o4.xyzw
dcl_output o5.xyzw
dcl_output o6.xyzw
dcl_temps 1
dcl_indexrange o0.x 3
dcl_indexrange o4.xyzw 3
mov r0.x, vForkInstanceID.x
mov o[r0.x + 0].x, l(2.5)
mov o[r0.x + 4].xyzw, vicp[r0.x + 0][0].xyzw
ret
hs_fork_phase
dcl_output_siv o3.x, finalTriInsideTessFactor
mov o3.x, l(2.5)
ret
