// A pixel shader: a texture times a colour, with transparent texels left out.
ps_5_0
dcl_globalFlags refactoringAllowed
dcl_constantbuffer CB0[1], immediateIndexed
dcl_sampler s0, mode_default
dcl_resource_texture2d (float,float,float,float) t0
dcl_input_ps linear v1.xy
dcl_output o0.xyzw
dcl_temps 2
sample r0.xyzw, v1.xyxx, t0.xyzw, s0
lt r1.x, r0.w, l(0.500000)
discard_nz r1.x
mul o0.xyzw, r0.xyzw, cb0[0].xyzw
ret
