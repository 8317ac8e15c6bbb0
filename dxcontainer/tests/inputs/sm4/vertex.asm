// No tables: the signatures come from the declarations.
vs_4_0
dcl_constantbuffer cb0[5], dynamicIndexed
dcl_immediateConstantBuffer { { 1.0, -1.0, 0, 7 },
                              { 0.1, 0x7fc00001, 20000, -2 } }
dcl_input v0.xyz
dcl_input_sgv v1.x, vertex_id
dcl_output_siv o0.xyzw, position
dcl_output o1.xy
dcl_output o1.z
dcl_output_siv o2.xy, clip_distance
dcl_output_siv o2.z, cull_distance
dcl_output_siv o3.x, clip_distance
dcl_temps 2
dcl_indexableTemp x0[4], 4
and r0.x, v1.x, l(1)
mov x0[r0.x + 1].xyzw, icb[r0.x + 0].xyzw
dp3 o0.x, v0.xyzx, cb0[x0[r0.x + 1].w + 2].xyzx
mad_sat [precise(yz)] o0.yzw, -|v0.xxyz|, l(0.0, 0.5, 0.33333334, 1e10), -cb0[0].xxyz
udiv null, r1.x, v1.x, l(0x10000)
mov o1.xyz, r1.xxxx
mov o2.xyz, v0.xyzx
mov o3.x, l(1.0)
ret
