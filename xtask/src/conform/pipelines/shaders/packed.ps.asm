// Reads some lanes of packed.vs.asm. It takes WIDE as two components.
//
// Input signature:
// SV_Position  0   xyzw   0    POS   float
// PAIR         0   xy     1   NONE   float    y
// SINGLE       0     z    1   NONE   float
// SINGLE       1      w   1   NONE   float      w
// COUNT        0   x      2   NONE    uint   x
// STEPS        0    yz    2   NONE     int     z
// LEVEL        0      w   2   NONE   float      w
// WIDE         0   xy     3   NONE   float   x
ps_4_0
dcl_input_ps linear v1.y
dcl_input_ps linear v1.w
dcl_input_ps constant v2.x
dcl_input_ps constant v2.z
dcl_input_ps constant v2.w
dcl_input_ps linear v3.x
dcl_output o0.xyzw
dcl_temps 1
mad o0.x, v1.y, l(10.0), v1.w
imad r0.x, v2.x, l(100), v2.z
itof o0.y, r0.x
mov o0.z, v2.w
mov o0.w, v3.x
ret
