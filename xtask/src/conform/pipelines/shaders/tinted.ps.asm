// Adds b0 to the colour.
ps_4_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_input_ps linear v1.xyzw
dcl_output o0.xyzw
add o0.xyzw, v1.xyzw, cb0[0].xyzw
ret
