// Passes on the layer and the viewport that the vertex shader chose.
gs_4_0
dcl_input_siv v[3][0].xyzw, position
dcl_input_siv v[3][1].x, rendertarget_array_index
dcl_input_siv v[3][1].y, viewport_array_index
dcl_temps 1
dcl_inputprimitive triangle
dcl_outputtopology trianglestrip
dcl_output_siv o0.xyzw, position
dcl_output_siv o1.x, rendertarget_array_index
dcl_output_siv o1.y, viewport_array_index
dcl_maxout 3
mov r0.x, l(0)
loop
  mov o0.xyzw, v[r0.x + 0][0].xyzw
  mov o1.xy, v[r0.x + 0][1].xyxx
  emit
  iadd r0.x, r0.x, l(1)
  ult r0.y, r0.x, l(3)
  breakc_z r0.y
endloop
ret
