// Rings around c0.xy bend a texture. c0.z is their number, c0.w their height, and c1 a tint.
ps_3_0
def c2, 6.283185, -3.141593, 0, 0
dcl_texcoord v0.xy
dcl_2d s0
add r0.xy, v0, -c0
dp2add r0.z, r0, r0, c2.z
rsq r0.z, r0.z
mul r0.xy, r0, r0.z
rcp r0.z, r0.z
mul r0.z, r0.z, c0.z
frc r0.z, r0.z
mad r0.z, r0.z, c2.x, c2.y
sincos r1.y, r0.z
mul r0.z, r1.y, c0.w
mad r0.xy, r0, r0.z, v0
texld r0, r0, s0
mul oC0, r0, c1
