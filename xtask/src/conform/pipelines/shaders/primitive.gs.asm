// Adds 4 to the primitive's number.
gs_4_0
dcl_input_siv v[3][0].xyzw, position
dcl_input vPrim
dcl_temps 1
dcl_inputprimitive triangle
dcl_outputtopology trianglestrip
dcl_output_siv o0.xyzw, position
dcl_output_sgv o2.x, primitive_id
dcl_maxout 3
mov r0.x, l(0)
loop
  mov o0.xyzw, v[r0.x + 0][0].xyzw
  iadd o2.x, vPrim, l(4)
  emit
  iadd r0.x, r0.x, l(1)
  ult r0.y, r0.x, l(3)
  breakc_z r0.y
endloop
ret
