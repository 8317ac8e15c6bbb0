// Copies the registers of packed.vs.asm by a computed number.
//
// Input signature:
// SV_Position  0   xyzw   0    POS   float   xyzw
// PAIR         0   xy     1   NONE   float   xy
// SINGLE       0     z    1   NONE   float     z
// SINGLE       1      w   1   NONE   float      w
// COUNT        0   x      2   NONE    uint   x
// STEPS        0    yz    2   NONE     int    yz
// LEVEL        0      w   2   NONE   float      w
// WIDE         0   xyzw   3   NONE   float   xyzw
//
// Output signature:
// SV_Position  0   xyzw   0    POS   float   xyzw
// PAIR         0   xy     1   NONE   float   xy
// SINGLE       0     z    1   NONE   float     z
// SINGLE       1      w   1   NONE   float      w
// COUNT        0   x      2   NONE    uint   x
// STEPS        0    yz    2   NONE     int    yz
// LEVEL        0      w   2   NONE   float      w
// WIDE         0   xyzw   3   NONE   float   xyzw
gs_4_0
dcl_input_siv v[3][0].xyzw, position
dcl_input v[3][1].xyzw
dcl_input v[3][2].xyzw
dcl_input v[3][3].xyzw
dcl_temps 1
dcl_indexrange v[3][1].xyzw 3
dcl_inputprimitive triangle
dcl_outputtopology trianglestrip
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_output o2.xyzw
dcl_output o3.xyzw
dcl_indexrange o1.xyzw 3
dcl_maxout 3
mov r0.x, l(0)
loop
  mov o0.xyzw, v[r0.x + 0][0].xyzw
  mov r0.z, l(0)
  loop
    mov o[r0.z + 1].xyzw, v[r0.x + 0][r0.z + 1].xyzw
    iadd r0.z, r0.z, l(1)
    ult r0.y, r0.z, l(3)
    breakc_z r0.y
  endloop
  emit
  iadd r0.x, r0.x, l(1)
  ult r0.y, r0.x, l(3)
  breakc_z r0.y
endloop
ret
