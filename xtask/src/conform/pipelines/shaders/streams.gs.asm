// Both streams use both registers. Stream 1 gets a white point elsewhere, which must not be drawn.
gs_5_0
dcl_input_siv v[1][0].xyzw, position
dcl_input v[1][1].xyzw
dcl_inputprimitive point
dcl_stream m0
dcl_outputtopology pointlist
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_stream m1
dcl_outputtopology pointlist
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_maxout 2
add o0.xyzw, v[0][0].xyzw, l(0.25, 0.0, 0.0, 0.0)
mov o1.xyzw, l(1.0, 1.0, 1.0, 1.0)
emit_stream m1
mov o0.xyzw, v[0][0].xyzw
mov o1.xyzw, v[0][1].xyzw
emit_stream m0
ret
