// Emits the triangle, with one channel from each of its neighbours.
gs_4_0
dcl_input_siv v[6][0].xyzw, position
dcl_input v[6][1].xyzw
dcl_temps 1
dcl_inputprimitive triangleadj
dcl_outputtopology trianglestrip
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_maxout 3
mov r0.x, l(0)
loop
  mov o0.xyzw, v[r0.x + 0][0].xyzw
  mov o1.x, v[1][1].x
  mov o1.y, v[3][1].y
  mov o1.zw, v[5][1].zzzw
  emit
  iadd r0.x, r0.x, l(2)
  ult r0.y, r0.x, l(6)
  breakc_z r0.y
endloop
ret
