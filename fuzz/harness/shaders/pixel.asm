ps_5_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_sampler s0, mode_default
dcl_resource_texture2d (float,float,float,float) t0
dcl_input_ps linear v1.xy
dcl_output o0.xyzw
dcl_output o1.xyzw
sample o0.xyzw, v1.xyxx, t0.xyzw, s0
mov o1.xyzw, cb0[0].xyzw
ret
