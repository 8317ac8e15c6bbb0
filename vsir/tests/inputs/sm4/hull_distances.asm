// Input signature:
// SV_ClipDistance 0 xy 0 CLIPDST float xy
// SV_CullDistance 0 z 0 CULLDST float z
// SV_ClipDistance 1 x 1 CLIPDST float x
// Output signature:
// SV_ClipDistance 0 xy 0 CLIPDST float xy
// SV_CullDistance 0 z 0 CULLDST float z
// SV_ClipDistance 1 x 1 CLIPDST float x
hs_5_0
hs_decls
dcl_input_control_point_count 2
dcl_output_control_point_count 2
dcl_tessellator_domain domain_isoline
dcl_tessellator_partitioning partitioning_integer
dcl_tessellator_output_primitive output_line
hs_fork_phase
dcl_hs_fork_phase_instance_count 2
dcl_input vForkInstanceID
dcl_output_siv o0.x, finalLineDensityTessFactor
dcl_output_siv o1.x, finalLineDetailTessFactor
dcl_temps 1
dcl_indexrange o0.x 2
mov r0.x, vForkInstanceID.x
mov o[r0.x + 0].x, l(4.0)
ret
