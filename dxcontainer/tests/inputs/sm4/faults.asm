// It assembles, and each line with a remark is a finding.
//
// Output signature:
// SV_Position 0 xyzw 0 POS float xyzw
vs_5_0
dcl_constantbuffer cb0[2], immediateIndexed
dcl_resource_raw t0
dcl_resource_raw t0             // twice
dcl_output_siv o0.xyzw, position
dcl_temps 1
mov r1.x, v0.x                  // two undeclared registers
mov cb0[0].x, o0.x              // neither can be used this way
mov r0.x, cb0[2].x              // past the end
mov r0.x, cb0.x                 // no row
ld_structured r0.x, l(0), l(0), t0.xxxx  // t0 is raw
discard_z r0.x                  // not in this stage
endloop                         // no loop
switch r0.x
  case l(1)
  case l(1)                     // twice
  continue                      // no loop
endswitch
call l7                         // undefined
if_z r0.x                       // never closed
label l0
call l1
ret
label l1
call l0                         // recursive
ret
