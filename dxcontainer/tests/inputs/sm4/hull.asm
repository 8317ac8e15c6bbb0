// No control point phase: the outputs are the inputs.
hs_5_0
hs_decls
dcl_input_control_point_count 3
dcl_output_control_point_count 3
dcl_tessellator_domain domain_tri
dcl_tessellator_partitioning partitioning_fractional_odd
dcl_tessellator_output_primitive output_triangle_cw
dcl_hs_max_tessfactor l(8.0)
hs_fork_phase
dcl_hs_fork_phase_instance_count 3
dcl_input vForkInstanceID
dcl_input vicp[3][0].xyz
dcl_output_siv o0.x, finalTriUeq0EdgeTessFactor
dcl_output_siv o1.x, finalTriVeq0EdgeTessFactor
dcl_output_siv o2.x, finalTriWeq0EdgeTessFactor
dcl_temps 1
dcl_indexrange o0.x 3
mov r0.x, vForkInstanceID.x
mov o[r0.x + 0].x, vicp[r0.x + 0][0].z
ret
hs_join_phase
dcl_input vpc0.x
dcl_input vocp[3][1].xy
dcl_output o0.yz
dcl_output_siv o3.x, finalTriInsideTessFactor
mov o3.x, vpc0.x
mov o0.yz, vocp[0][1].xxyx
ret
