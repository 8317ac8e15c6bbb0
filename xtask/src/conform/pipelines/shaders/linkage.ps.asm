// Slot 0 sets the colour, and slot 1 or 2, as b0 says, changes it.
ps_5_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_function_body fb0
dcl_function_body fb1
dcl_function_body fb2
dcl_function_body fb3
dcl_function_table ft0 = {fb0}
dcl_function_table ft1 = {fb1}
dcl_function_table ft2 = {fb2}
dcl_function_table ft3 = {fb3}
dcl_interface fp0[1][1] = {ft0, ft1}
dcl_interface_dynamicindexed fp1[2][1] = {ft2, ft3}
dcl_output o0.xyzw
dcl_temps 2
fcall fp0[0][0]
ftou r1.z, cb0[0].x
fcall fp1[r1.z + 0][0]
mov o0.xyzw, r0.xyzw
ret
label fb0
mov r0.xyzw, l(0.0, 0.0, 0.0, 0.0)
ret
label fb1
mov r1.xy, this[0].xyxx
mov r0.xyzw, cb[r1.x + 0][r1.y + 0].xyzw
ret
label fb2
mov r0.xyzw, -r0.xyzw
ret
label fb3
mov r1.xy, this[r1.z + 1].xyxx
add r0.xyzw, r0.xyzw, cb[r1.x + 0][r1.y + 1].xyzw
ret
