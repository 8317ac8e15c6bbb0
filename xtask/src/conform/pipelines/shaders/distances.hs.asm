// Passes the distances through.
//
// Input signature:
// SV_Position      0   xyzw   0       POS   float
// TEXCOORD         1   xyzw   1      NONE   float
// SV_ClipDistance  0   xy     2   CLIPDST   float
// SV_CullDistance  0     z    2   CULLDST   float
// SV_ClipDistance  1   x      3   CLIPDST   float
hs_5_0
hs_decls
dcl_input_control_point_count 3
dcl_output_control_point_count 3
dcl_tessellator_domain domain_tri
dcl_tessellator_partitioning partitioning_pow2
dcl_tessellator_output_primitive output_triangle_cw
hs_fork_phase
dcl_output_siv o0.x, finalTriUeq0EdgeTessFactor
dcl_output_siv o1.x, finalTriVeq0EdgeTessFactor
dcl_output_siv o2.x, finalTriWeq0EdgeTessFactor
dcl_output_siv o3.x, finalTriInsideTessFactor
mov o0.x, l(1.0)
mov o1.x, l(1.0)
mov o2.x, l(1.0)
mov o3.x, l(1.0)
ret
