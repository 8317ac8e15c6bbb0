// A vertex shader that passes its position on, also as texture coordinates.
vs_5_0
dcl_input v0.xyzw
dcl_output_siv o0.xyzw, position
dcl_output o1.xy
mov o0.xyzw, v0.xyzw
mov o1.xy, v0.xyxx
ret
