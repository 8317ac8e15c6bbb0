// Red, green and blue are the bits of the primitive's number.
ps_5_0
dcl_input_ps_sgv constant v2.x, primitive_id
dcl_output o0.xyzw
dcl_temps 1
ubfe r0.xyz, l(1, 1, 1, 0), l(0, 1, 2, 0), v2.xxxx
utof o0.xyz, r0.xyzx
mov o0.w, l(1.0)
ret
