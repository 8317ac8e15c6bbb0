vs_5_0
dcl_constantbuffer cb0[2], immediateIndexed
dcl_input v0.xyzw
dcl_input_sgv v1.x, vertex_id
dcl_output_siv o0.xyzw, position
dcl_output o1.xy
dcl_output o2.x
mad o0.xyzw, v0.xyzw, cb0[0].xyzw, cb0[1].xyzw
mov o1.xy, v0.xyxx
utof o2.x, v1.x
ret
