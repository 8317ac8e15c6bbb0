cs_5_0
dcl_tgsm_raw g0, 4
dcl_temps 1
dcl_thread_group 8, 1, 1
loop
  ld_raw r0.x, l(0), g0.xxxx
  breakc_nz r0.x
  sync_g_t
  atomic_iadd g0, l(0), l(1)
  sync_g_t
endloop
ret
