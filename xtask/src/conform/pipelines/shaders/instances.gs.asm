// Instance 0 draws to layer 0, instance 1 to layer 1, and instance 2 to layer 1 through viewport 1.
gs_5_0
dcl_input_siv v[3][0].xyzw, position
dcl_input vGSInstanceID
dcl_temps 1
dcl_inputprimitive triangle
dcl_gsinstances 3
dcl_stream m0
dcl_outputtopology trianglestrip
dcl_output_siv o0.xyzw, position
dcl_output_siv o1.x, rendertarget_array_index
dcl_output_siv o1.y, viewport_array_index
dcl_maxout 3
mov r0.x, l(0)
loop
  mov o0.xyzw, v[r0.x + 0][0].xyzw
  umin o1.x, vGSInstanceID.x, l(1)
  ushr o1.y, vGSInstanceID.x, l(1)
  emit_stream m0
  iadd r0.x, r0.x, l(1)
  ult r0.y, r0.x, l(3)
  breakc_z r0.y
endloop
ret
