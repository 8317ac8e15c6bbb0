// Each group adds up 64 numbers of t0 in shared memory, and stores the sum in u0.
cs_5_0
dcl_globalFlags refactoringAllowed
dcl_resource_structured t0, 4
dcl_uav_structured u0, 4
dcl_input vThreadIDInGroupFlattened
dcl_input vThreadGroupID.x
dcl_input vThreadID.x
dcl_temps 1
dcl_tgsm_raw g0, 4
dcl_thread_group 64, 1, 1
if_z vThreadIDInGroupFlattened.x
  store_raw g0.x, l(0), l(0)
endif
sync_g_t
ld_structured r0.x, vThreadID.x, l(0), t0.xxxx
atomic_iadd g0, l(0), r0.x
sync_g_t
if_z vThreadIDInGroupFlattened.x
  ld_raw r0.x, l(0), g0.xxxx
  store_structured u0.x, vThreadGroupID.x, l(0), r0.x
endif
ret
