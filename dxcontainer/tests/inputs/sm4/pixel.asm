// Input signature:
//
// Name                 Index   Mask Register SysValue  Format   Used
// -------------------- ----- ------ -------- -------- ------- ------
// SV_Position              0   xyzw        0      POS   float   x z
// UV                       0   xy          1     NONE   float   xy
// MATERIAL                 2   x           2     NONE    uint   x
// SV_IsFrontFace           0    y          2    FFACE    uint    y
//
// Output signature:
//
// Name                 Index   Mask Register SysValue  Format   Used
// -------------------- ----- ------ -------- -------- ------- ------
// SV_Target                0   xyzw        0   TARGET    uint   xyzw
// SV_Depth                 0    N/A   oDepth    DEPTH   float    YES
//
ps_5_0
dcl_globalFlags refactoringAllowed | skipOptimization
dcl_sampler s0, mode_default
dcl_sampler s1, mode_comparison
dcl_resource_texture2d (float,float,float,float) t0
dcl_resource_texture2dms(4) (uint,uint,uint,uint) t1
dcl_input_ps_siv linear noperspective v0.xz, position
dcl_input_ps linear centroid v1.xy
dcl_input_ps constant v2.x
dcl_input_ps_sgv v2.y, is_front_face
dcl_output o0.xyzw
dcl_output oDepth
// The table lacks these two, so they are added to it.
dcl_output o1.xy
dcl_output oMask
dcl_temps 3
discard v2.y
sample_aoffimmi_indexable [precise](-8,7,0)(texture2d)(float,float,float,float) r0.xyzw, v1.xyxx, t0.xyzw, s0
gather4_c_s r1.xyzw, r2.x, v1.xyxx, t0.xyzw, s1.x, v0.z
resinfo_indexable(texture2d)(float,float,float,float)_uint r1.xy, l(0), t0.xyzw
resinfo_rcpFloat r1.zw, l(0), t0.zwxy
sampleinfo_uint r2.y, rasterizer.x
loop
  breakc_z r1.x
  switch v2.x
    case l(-1)
    default
    ldms o0.xyzw, r1.xyww, t1.xyzw, l(3)
    break
  endswitch
  if_nz r2.y
    continue
  else
    retc_z r2.x
  endif
endloop
mov o1.xy, r0.xyxx
mov oDepth, r0.z
mov oMask, l(15)
ret
