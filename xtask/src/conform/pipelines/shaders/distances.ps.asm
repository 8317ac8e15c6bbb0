// Shows the three clip distances, then the cull distance.
ps_4_0
dcl_input_ps_siv linear v2.xy, clip_distance
dcl_input_ps_siv linear v2.z, cull_distance
dcl_input_ps_siv linear v3.x, clip_distance
dcl_output o0.xyzw
mov o0.xyw, v2.xyxz
mov o0.z, v3.x
ret
