// Fills shared registers with values of several types.
//
// Output signature:
// SV_Position  0   xyzw   0    POS   float   xyzw
// PAIR         0   xy     1   NONE   float   xy
// SINGLE       0     z    1   NONE   float     z
// SINGLE       1      w   1   NONE   float      w
// COUNT        0   x      2   NONE    uint   x
// STEPS        0    yz    2   NONE     int    yz
// LEVEL        0      w   2   NONE   float      w
// WIDE         0   xyzw   3   NONE   float   xyzw
vs_4_0
dcl_input v0.xyzw
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_output o2.xyzw
dcl_output o3.xyzw
mov o0.xyzw, v0.xyzw
mov o1.xyzw, l(1.0, 2.0, 3.0, 4.0)
mov o2.xyzw, l(5, -6, -7, 8.0)
mov o3.xyzw, l(9.0, 10.0, 11.0, 12.0)
ret
