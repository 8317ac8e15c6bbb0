// Shows the position, and 1 on a front face.
ps_4_0
dcl_input_ps_siv linear noperspective v0.xyz, position
dcl_input_ps_sgv constant v2.x, is_front_face
dcl_output o0.xyzw
mov o0.xyz, v0.xyzx
and o0.w, v2.x, l(0x3f800000)
ret
