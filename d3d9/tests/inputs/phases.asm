ps_1_4
texld r0, t0_da.xyw
texcrd r1.rgb, t1
bem r2.rg, r1, r0
phase
texld r3, r2
texdepth r5
cnd_d2 r0, r3, r3_x2, c1
