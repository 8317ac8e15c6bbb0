// Input signature:
// TEXCOORD     0   xy     1   NONE   float   xy
ps_5_0
dcl_constantbuffer cb0[2], immediateIndexed
dcl_sampler s0, mode_default
dcl_resource_texture2d (float,float,float,float) t0
dcl_input_ps linear v1.xy
dcl_output o0.xyzw
dcl_temps 1
sample r0.xyzw, v1.xyxx, t0.xyzw, s0
if_nz cb0[1].x
  mul r0.xyzw, r0.xyzw, l(0.5, 0.5, 0.5, 1.0)
endif
mul o0.xyzw, r0.xyzw, cb0[0].xyzw
ret
