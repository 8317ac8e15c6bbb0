ps_5_0
dcl_function_body fb0
dcl_function_body fb1
dcl_function_table ft0 = {fb0}
dcl_function_table ft1 = {fb1}
dcl_interface_dynamicindexed fp0[2][1] = {ft0, ft1}
dcl_output o0.xyzw
dcl_temps 1
mov r0.x, l(1)
fcall fp0[r0.x + 0][0]
mov o0.xyzw, r0.xyzw
ret
label fb0
mov r0.xy, this[0].xyxx
mov r0.xyzw, cb[r0.x + 0][r0.y + 1].xyzw
ret
label fb1
ret
