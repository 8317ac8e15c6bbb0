ps_5_0
dcl_globalFlags refactoringAllowed
dcl_sampler s0, mode_default
dcl_resource_texture2darray (float,float,float,float) t0
dcl_input_ps_siv linear noperspective v0.w, position
dcl_input_ps linear centroid v1.xyz
dcl_input_ps_sgv constant v2.x, is_front_face
dcl_output o0.xyzw
dcl_output oDepth
dcl_temps 1
discard_z v2.x
sample_aoffimmi(1,-1,0) r0.xyzw, v1.xyzx, t0.zyxw, s0
add_sat o0.xyzw, r0.xyzw, -v0.wwww
mov oDepth, r0.w
ret
