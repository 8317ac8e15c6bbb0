// Input signature:
// POSITION     0   xyzw   0   NONE   float   xyzw
//
// Output signature:
// SV_Position  0   xyzw   0   POS    float   xyzw
// FOG          0   x      1   NONE   float   x
// TEXCOORD     0   xy     2   NONE   float   xy
vs_5_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_input v0.xyzw
dcl_output_siv o0.xyzw, position
dcl_output o1.x
dcl_output o2.xy
add o0.xyzw, v0.xyzw, cb0[0].xyzw
mov o1.x, v0.z
mov o2.xy, v0.xyxx
ret
