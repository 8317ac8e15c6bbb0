ps_4_0
dcl_input_ps linear v0.x
dcl_temps 1
mov r0.x, v0.x
loop
  add r0.x, r0.x, l(-1.0)
  lt r0.y, r0.x, l(0.0)
  discard_nz r0.y
endloop
ret
