// Two lines of three segments each.
//
// Input signature:
// SV_Position  0   xyzw   0    POS   float
// TEXCOORD     1   xyzw   1   NONE   float
hs_5_0
hs_decls
dcl_input_control_point_count 4
dcl_output_control_point_count 4
dcl_tessellator_domain domain_isoline
dcl_tessellator_partitioning partitioning_integer
dcl_tessellator_output_primitive output_line
hs_fork_phase
dcl_output_siv o0.x, finalLineDensityTessFactor
dcl_output_siv o1.x, finalLineDetailTessFactor
mov o0.x, l(2.0)
mov o1.x, l(3.0)
ret
