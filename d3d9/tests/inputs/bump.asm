ps.1.1 ; as people typed it in 2001
def c0, 1.0f, .5f, 0., 1
tex t0
texbem t1, t0
texm3x2pad t2, t0_bx2
texm3x2tex t3, t0_bx2
dp3_x2_sat r0.rgb, t1_bias, 1 - v0
+ mov r0.a, -t3.b
