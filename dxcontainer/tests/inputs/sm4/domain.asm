ds_5_0
dcl_input_control_point_count 2
dcl_tessellator_domain domain_isoline
dcl_input_siv vpc1.x, finalLineDetailTessFactor
dcl_input vpc2.xy
dcl_input vDomain.x
dcl_input vicp[2][0].xyzw
dcl_output_siv o0.xyzw, position
dcl_output_siv o1.x, viewport_array_index
mad o0.xyzw, vicp[1][0].xyzw, vDomain.xxxx, vpc2.xyxy
ftou o1.x, vpc1.x
ret
