// Emits the triangle, then a copy that is moved by b0 and has red and blue swapped.
gs_4_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_input_siv v[3][0].xyzw, position
dcl_input v[3][1].xyzw
dcl_temps 1
dcl_inputprimitive triangle
dcl_outputtopology trianglestrip
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_maxout 6
mov r0.x, l(0)
loop
  mov o0.xyzw, v[r0.x + 0][0].xyzw
  mov o1.xyzw, v[r0.x + 0][1].xyzw
  emit
  iadd r0.x, r0.x, l(1)
  ult r0.y, r0.x, l(3)
  breakc_z r0.y
endloop
cut
add o0.xyzw, v[0][0].xyzw, cb0[0].xyzw
mov o1.xyzw, v[0][1].zyxw
emit
add o0.xyzw, v[1][0].xyzw, cb0[0].xyzw
mov o1.xyzw, v[1][1].zyxw
emit
add o0.xyzw, v[2][0].xyzw, cb0[0].xyzw
mov o1.xyzw, v[2][1].zyxw
emit_then_cut
ret
