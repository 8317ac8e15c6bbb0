// Moves the control points by row 0 of b0, and swaps their red and green. Rows 1 to 3 hold the edge factors.
// The patch's colour is the greater of the input's and the output's.
//
// Patch Constant signature:
// SV_TessFactor        0   x      0  TRIEDGE   float   x
// BEFORE               0    yzw   0     NONE   float    yzw
// SV_TessFactor        1   x      1  TRIEDGE   float   x
// SV_TessFactor        2   x      2  TRIEDGE   float   x
// SV_InsideTessFactor  0   x      3   TRIINT   float   x
// BOTH                 0   xyzw   4     NONE   float   xyzw
hs_5_0
hs_decls
dcl_input_control_point_count 3
dcl_output_control_point_count 3
dcl_tessellator_domain domain_tri
dcl_tessellator_partitioning partitioning_integer
dcl_tessellator_output_primitive output_triangle_cw
dcl_hs_max_tessfactor l(6.0)
dcl_constantbuffer cb0[4], dynamicIndexed
hs_control_point_phase
dcl_input vOutputControlPointID
dcl_input_siv v[3][0].xyzw, position
dcl_input v[3][1].xyzw
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_temps 1
mov r0.x, vOutputControlPointID
add o0.xyzw, v[r0.x + 0][0].xyzw, cb0[0].xyzw
mov o1.xyzw, v[r0.x + 0][1].yxzw
ret
hs_fork_phase
dcl_hs_fork_phase_instance_count 3
dcl_input vForkInstanceID
dcl_output_siv o0.x, finalTriUeq0EdgeTessFactor
dcl_output_siv o1.x, finalTriVeq0EdgeTessFactor
dcl_output_siv o2.x, finalTriWeq0EdgeTessFactor
dcl_temps 1
dcl_indexrange o0.x 3
mov r0.x, vForkInstanceID.x
mov o[r0.x + 0].x, cb0[r0.x + 1].x
ret
hs_fork_phase
dcl_input vicp[3][1].xyz
dcl_output o0.yzw
mov o0.yzw, vicp[1][1].xxyz
ret
hs_join_phase
dcl_input vpc0.xyzw
dcl_input vpc1.x
dcl_input vocp[3][1].xyzw
dcl_output_siv o3.x, finalTriInsideTessFactor
dcl_output o4.xyzw
min o3.x, vpc0.x, vpc1.x
max o4.xyz, vpc0.yzwy, vocp[2][1].xyzx
mov o4.w, vocp[1][1].w
ret
