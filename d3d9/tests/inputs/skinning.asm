// Relative reads, loops, calls and predicates.
vs.3.0
def c200, 3, 0.1, -1e-7, 1.#INF
defi i0, 4, 0, -1, 0
defb b1, true
dcl_position v0
dcl_blendindices v1
dcl_texcoord2 v2
dcl_2d s1
dcl_position o0
dcl_texcoord o1.xy
dcl_texcoord1 o1.zw
mul r0, v1, c200.x
mova a0.xy, r0
m4x3 r1.xyz, v0, c[a0.y + 8]
loop aL, i0
  add r1, r1, -c4[aL]_abs.wzy
  break_ge r1.x, c0.x
endloop
setp_lt p0, r1, c200.y
(!p0.z) mov_sat r1.w, r0
if !b1
  texldl r2, v2, s1
else
  callnz l3, b2
endif
mov o0, r1
mov o1, r2
ret
label l3
sincos r2.xy, r1.x
ret
