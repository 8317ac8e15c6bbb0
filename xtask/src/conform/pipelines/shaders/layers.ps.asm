// Red is the layer, and green the viewport.
ps_4_0
dcl_input_ps_siv constant v1.x, rendertarget_array_index
dcl_input_ps_siv constant v1.y, viewport_array_index
dcl_output o0.xyzw
utof o0.xy, v1.xyxx
mov o0.zw, l(0.0, 0.0, 0.0, 1.0)
ret
