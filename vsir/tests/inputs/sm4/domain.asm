ds_5_0
dcl_input_control_point_count 2
dcl_tessellator_domain domain_isoline
dcl_globalFlags refactoringAllowed
dcl_input vDomain.x
dcl_input vicp[2][0].xyzw
dcl_input vpc2.xyzw
dcl_output_siv o0.xyzw, position
mad o0.xyzw, vDomain.xxxx, vicp[1][0].xyzw, vpc2.xyzw
ret
