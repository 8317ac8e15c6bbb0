ps_5_0
dcl_globalFlags refactoringAllowed | enableDoublePrecisionFloatOps
dcl_constantbuffer CB0[1], immediateIndexed
dcl_output o0.xy
dcl_temps 1
dmul r0.xyzw, cb0[0].xyzw, -cb0[0].zwxy
dlt o0.y, r0.xyxy, r0.zwzw
dtof o0.x, r0.zwzw
ret
