// Gives w to three varyings.
vs_4_0
dcl_input v0.xyzw
dcl_output_siv o0.xyzw, position
dcl_output o1.x
dcl_output o2.x
dcl_output o3.x
mov o0.xyzw, v0.xyzw
mov o1.x, v0.w
mov o2.x, v0.w
mov o3.x, v0.w
ret
