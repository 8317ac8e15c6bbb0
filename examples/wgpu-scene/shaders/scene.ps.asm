// Lights a textured surface with the sun, the sky, and a haze that rises from below.
//   cb0[0]  the direction to the sun     t0, s0  the patterns: rgb reflects, alpha glows
//   cb0[1]  the sun's colour             t1, s1  the sun's shadow map
//   cb0[2]  the sky's colour
//   cb0[3]  the glow's colour
//   cb0[4]  the haze's colour, and how fast it thickens
//
// Input signature:
// SV_Position  0   xyzw        0      POS   float
// WORLD        0   xyz         1     NONE   float    y
// NORMAL       0   xyz         2     NONE   float   xyz
// TEXCOORD     0   xyz         3     NONE   float   xyz
// COLOR        0   xyz         4     NONE   float   xyz
// SHADOW       0   xyz         5     NONE   float   xyz
ps_4_0
dcl_constantbuffer cb0[5], immediateIndexed
dcl_sampler s0, mode_default
dcl_sampler s1, mode_comparison
dcl_resource_texture2darray (float,float,float,float) t0
dcl_resource_texture2d (float,float,float,float) t1
dcl_input_ps linear v1.y
dcl_input_ps constant v2.xyz
dcl_input_ps linear v3.xyz
dcl_input_ps constant v4.xyz
dcl_input_ps linear v5.xyz
dcl_output o0.xyzw
dcl_temps 3
sample r0.xyzw, v3.xyzx, t0.xyzw, s0
mul r0.xyz, r0.xyzx, v4.xyzx
// The sun, where it reaches.
sample_c_lz r1.x, v5.xyxx, t1.xxxx, s1, v5.z
dp3_sat r1.y, v2.xyzx, cb0[0].xyzx
mul r1.x, r1.x, r1.y
// The sky, of which a surface sees more the more it faces up.
mad r1.y, v2.y, l(0.35), l(0.65)
mul r2.xyz, r1.yyyy, cb0[2].xyzx
mad r2.xyz, r1.xxxx, cb0[1].xyzx, r2.xyzx
mul r0.xyz, r0.xyzx, r2.xyzx
mad r0.xyz, r0.wwww, cb0[3].xyzx, r0.xyzx
// The haze.
mul_sat r1.x, -v1.y, cb0[4].w
add r2.xyz, -r0.xyzx, cb0[4].xyzx
mad o0.xyz, r1.xxxx, r2.xyzx, r0.xyzx
mov o0.w, l(1.0)
ret
