// Clips what is left of x = -0.5 or below y = 0, and culls triangles that have no red corner.
vs_4_0
dcl_input v0.xyzw
dcl_input v1.xyzw
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_output_siv o2.xy, clip_distance
dcl_output_siv o2.z, cull_distance
dcl_output_siv o3.x, clip_distance
mov o0.xyzw, v0.xyzw
mov o1.xyzw, v1.xyzw
mov o2.x, l(3.0)
add o2.y, v0.x, l(0.5)
add o2.z, v1.x, l(-0.5)
mov o3.x, v0.y
ret
