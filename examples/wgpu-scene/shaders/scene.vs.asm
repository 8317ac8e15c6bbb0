// Places a vertex for the camera, and finds it in the sun's shadow map.
//   cb0[0..3]  the rows of the matrix from the world to clip space
//   cb0[4..7]  the same for the sun
//
// Input signature:
// POSITION     0   xyz         0     NONE   float   xyz
// NORMAL       0   xyz         1     NONE   float   xyz
// TEXCOORD     0   xyz         2     NONE   float   xyz
// COLOR        0   xyz         3     NONE   float   xyz
//
// Output signature:
// SV_Position  0   xyzw        0      POS   float   xyzw
// WORLD        0   xyz         1     NONE   float   xyz
// NORMAL       0   xyz         2     NONE   float   xyz
// TEXCOORD     0   xyz         3     NONE   float   xyz
// COLOR        0   xyz         4     NONE   float   xyz
// SHADOW       0   xyz         5     NONE   float   xyz
vs_4_0
dcl_constantbuffer cb0[8], immediateIndexed
dcl_input v0.xyz
dcl_input v1.xyz
dcl_input v2.xyz
dcl_input v3.xyz
dcl_output_siv o0.xyzw, position
dcl_output o1.xyz
dcl_output o2.xyz
dcl_output o3.xyz
dcl_output o4.xyz
dcl_output o5.xyz
dcl_temps 2
mov r0.xyz, v0.xyzx
mov r0.w, l(1.0)
dp4 o0.x, cb0[0].xyzw, r0.xyzw
dp4 o0.y, cb0[1].xyzw, r0.xyzw
dp4 o0.z, cb0[2].xyzw, r0.xyzw
dp4 o0.w, cb0[3].xyzw, r0.xyzw
mov o1.xyz, v0.xyzx
mov o2.xyz, v1.xyzx
mov o3.xyz, v2.xyzx
mov o4.xyz, v3.xyzx
// A step off the surface keeps it from shading itself.
mad r0.xyz, v1.xyzx, l(0.02, 0.02, 0.02, 0.0), v0.xyzx
dp4 r1.x, cb0[4].xyzw, r0.xyzw
dp4 r1.y, cb0[5].xyzw, r0.xyzw
dp4 r1.z, cb0[6].xyzw, r0.xyzw
mad o5.xyz, r1.xyzx, l(0.5, -0.5, 1.0, 0.0), l(0.5, 0.5, 0.0, 0.0)
ret
