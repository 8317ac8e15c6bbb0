// Does with the draw's instances what instances.gs.asm does with its own.
vs_5_0
dcl_input v0.xyzw
dcl_input_sgv v1.x, instance_id
dcl_output_siv o0.xyzw, position
dcl_output_siv o1.x, rendertarget_array_index
dcl_output_siv o1.y, viewport_array_index
mov o0.xyzw, v0.xyzw
umin o1.x, v1.x, l(1)
ushr o1.y, v1.x, l(1)
ret
