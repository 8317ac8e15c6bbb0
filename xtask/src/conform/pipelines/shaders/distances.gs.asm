// Passes the distances through.
gs_4_0
dcl_input_siv v[3][0].xyzw, position
dcl_input v[3][1].xyzw
dcl_input_siv v[3][2].xy, clip_distance
dcl_input_siv v[3][2].z, cull_distance
dcl_input_siv v[3][3].x, clip_distance
dcl_temps 1
dcl_inputprimitive triangle
dcl_outputtopology trianglestrip
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_output_siv o2.xy, clip_distance
dcl_output_siv o2.z, cull_distance
dcl_output_siv o3.x, clip_distance
dcl_maxout 3
mov r0.x, l(0)
loop
  mov o0.xyzw, v[r0.x + 0][0].xyzw
  mov o1.xyzw, v[r0.x + 0][1].xyzw
  mov o2.xyz, v[r0.x + 0][2].xyzx
  mov o3.x, v[r0.x + 0][3].x
  emit
  iadd r0.x, r0.x, l(1)
  ult r0.y, r0.x, l(3)
  breakc_z r0.y
endloop
ret
