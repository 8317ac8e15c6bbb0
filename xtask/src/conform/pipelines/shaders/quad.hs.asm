// Has no control point phase, and declares no input. The rows of b0 hold the factors.
//
// Input signature:
// SV_Position  0   xyzw   0    POS   float
// TEXCOORD     1   xyzw   1   NONE   float
hs_5_0
hs_decls
dcl_input_control_point_count 4
dcl_output_control_point_count 4
dcl_tessellator_domain domain_quad
dcl_tessellator_partitioning partitioning_integer
dcl_tessellator_output_primitive output_triangle_cw
dcl_constantbuffer cb0[2], immediateIndexed
hs_fork_phase
dcl_output_siv o0.x, finalQuadUeq0EdgeTessFactor
dcl_output_siv o1.x, finalQuadVeq0EdgeTessFactor
dcl_output_siv o2.x, finalQuadUeq1EdgeTessFactor
dcl_output_siv o3.x, finalQuadVeq1EdgeTessFactor
mov o0.x, cb0[0].x
mov o1.x, cb0[0].y
mov o2.x, cb0[0].z
mov o3.x, cb0[0].w
ret
hs_fork_phase
dcl_output_siv o4.x, finalQuadUInsideTessFactor
dcl_output_siv o5.x, finalQuadVInsideTessFactor
mov o4.x, cb0[1].x
mov o5.x, cb0[1].y
ret
