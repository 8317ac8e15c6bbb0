// Moves the vertex by b0.
vs_4_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_input v0.xyzw
dcl_input v1.xyzw
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
add o0.xy, v0.xyxx, cb0[0].xyxx
mov o0.zw, v0.zzzw
mov o1.xyzw, v1.xyzw
ret
