// Red is the vertex's number, and green the instance's. Each instance is 1 pixel further right and 3 further down.
vs_4_0
dcl_input v0.xyzw
dcl_input_sgv v1.x, vertex_id
dcl_input_sgv v2.x, instance_id
dcl_output_siv o0.xyzw, position
dcl_output o1.xyzw
dcl_temps 1
utof r0.x, v2.x
mad o0.xyzw, r0.xxxx, l(0.25, -0.75, 0.0, 0.0), v0.xyzw
utof o1.x, v1.x
mov o1.y, r0.x
mov o1.zw, l(0.0, 0.0, 0.0, 1.0)
ret
