// Follows phases.hs.asm: moves the point by b0, and gives it the patch's colour.
//
// Patch Constant signature:
// SV_TessFactor        0   x      0  TRIEDGE   float
// BEFORE               0    yzw   0     NONE   float    y
// SV_TessFactor        1   x      1  TRIEDGE   float   x
// SV_TessFactor        2   x      2  TRIEDGE   float
// SV_InsideTessFactor  0   x      3   TRIINT   float   x
// BOTH                 0   xyzw   4     NONE   float    yz
ds_5_0
dcl_input_control_point_count 3
dcl_tessellator_domain domain_tri
dcl_constantbuffer cb0[1], immediateIndexed
dcl_input vpc0.y
dcl_input_siv vpc1.x, finalTriVeq0EdgeTessFactor
dcl_input_siv vpc3.x, finalTriInsideTessFactor
dcl_input vpc4.yz
dcl_input vDomain.xyz
dcl_input_siv vicp[3][0].xyzw, position
dcl_input vicp[3][1].xyzw
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_temps 1
mad r0.xyzw, vDomain.xxxx, vicp[0][0].xyzw, cb0[0].xyzw
mad r0.xyzw, vDomain.yyyy, vicp[1][0].xyzw, r0.xyzw
mad o0.xyzw, vDomain.zzzz, vicp[2][0].xyzw, r0.xyzw
mov o1.x, vpc0.y
mov o1.yz, vpc4.yyzy
// The factors are 3 and 2, so alpha stays as it is.
add r0.x, vpc1.x, -vpc3.x
mul o1.w, r0.x, vicp[2][1].w
ret
