#define Graphics "CBV(b0)"
#define Compute "UAV(u0)"
