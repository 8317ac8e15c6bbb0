ps_5_0
dcl_globalFlags refactoringAllowed
dcl_function_body fb0
dcl_function_body fb1
dcl_function_table ft0 = {fb0}
dcl_function_table ft1 = {fb1}
dcl_interface fp0[1][1] = {ft0, ft1}
dcl_output o0.x
dcl_temps 1
fcall fp0[0][0]
mov o0.x, r0.x
ret
label fb0
mov r0.x, l(1.0)
ret
label fb1
mov r0.y, this[0].z
ld_indexable(texture2d)(float,float,float,float) r0.x, l(0), t[r0.y + 0].xyzw
ret
