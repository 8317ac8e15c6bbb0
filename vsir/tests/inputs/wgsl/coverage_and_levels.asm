ps_5_0
dcl_sampler s0, mode_default
dcl_resource_texturecube (float,float,float,float) t0
dcl_resource_texture2darray (float,float,float,float) t1
dcl_resource_texture1d (uint,uint,uint,uint) t2
dcl_input_ps linear v0.xyz
dcl_input vCoverage
dcl_output o0.xyzw
dcl_output oMask
dcl_temps 2
lod r0.x, v0.xyzx, t0.x, s0
ld_aoffimmi(1,0,0) r1.xy, l(3, 0, 0, 1), t2.xyzw
gather4_po r1.xyzw, v0.xyzx, r1.xyxx, t1.xyzw, s0.y
mul o0.xyzw, r1.xyzw, r0.xxxx
and oMask, vCoverage.x, l(5)
ret
