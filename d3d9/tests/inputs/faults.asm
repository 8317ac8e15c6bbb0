ps_2_0
dcl_sat t0
mov r0, v2
mad_x2 r0, 1 - r0, c32, r1_abs
+add r0, c0[aL], s0
slt oC0, r0, r0
else
rep i0
call l2
.words 0x01000063, 0x800f0000
.words 0x22000001, 0x800f0000, 0x80e40000
