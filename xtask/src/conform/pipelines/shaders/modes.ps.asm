// Shows w under each interpolation mode, and as the position has it.
ps_4_0
dcl_input_ps_siv linear noperspective v0.xyzw, position
dcl_input_ps linear v1.x
dcl_input_ps linear noperspective v2.x
dcl_input_ps constant v3.x
dcl_output o0.xyzw
mov o0.x, v1.x
mov o0.y, v2.x
mov o0.z, v3.x
mov o0.w, v0.w
ret
