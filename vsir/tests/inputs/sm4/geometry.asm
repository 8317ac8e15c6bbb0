gs_5_0
dcl_input_siv v[3][0].xyzw, position
dcl_input vGSInstanceID
dcl_temps 1
dcl_gsinstances 3
dcl_inputprimitive triangle
dcl_stream m0
dcl_outputtopology pointlist
dcl_output_siv o0.xyzw, position
dcl_stream m1
dcl_outputtopology pointlist
dcl_output o0.x
dcl_maxout 2
mov r0.x, vGSInstanceID.x
mov o0.xyzw, v[r0.x + 0][0].xyzw
emit_stream m0
mov o0.x, r0.x
emit_then_cut_stream m1
ret
