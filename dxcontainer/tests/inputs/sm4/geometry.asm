gs_5_0
dcl_input_siv v[3][0].xyzw, position
dcl_input v[3][1].y
dcl_input vPrim
dcl_input vGSInstanceID
dcl_inputprimitive triangle
dcl_gsinstances 2
dcl_temps 1
dcl_stream m0
dcl_outputtopology pointlist
dcl_output_siv o0.xyzw, position
dcl_output o1.x
dcl_output_siv o1.y, rendertarget_array_index
dcl_output o1.w
dcl_stream m1
dcl_outputtopology pointlist
dcl_output o0.x
dcl_maxout 2
mov r0.x, vGSInstanceID.x
mov o0.xyzw, v[r0.x + 0][0].xyzw
mov o1.xyw, vPrim
emit_stream m0
mov o0.x, v[2][1].y
emit_then_cut_stream m1
ret
