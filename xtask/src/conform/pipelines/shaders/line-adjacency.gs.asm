// Emits the triangle of the line and the vertex after it, in the colour of the vertex before it.
gs_4_0
dcl_input_siv v[4][0].xyzw, position
dcl_input v[4][1].xyzw
dcl_temps 1
dcl_inputprimitive lineadj
dcl_outputtopology trianglestrip
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_maxout 3
mov r0.x, l(0)
loop
  mov o0.xyzw, v[r0.x + 1][0].xyzw
  mov o1.xyzw, v[0][1].xyzw
  emit
  iadd r0.x, r0.x, l(1)
  ult r0.y, r0.x, l(3)
  breakc_z r0.y
endloop
ret
