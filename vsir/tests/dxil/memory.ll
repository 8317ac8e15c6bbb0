; A compute shader with a table, a local array, shared memory, atomics, a loop and a switch.
target triple = "dxil-ms-dx"

%Out = type { i32 }

@table = internal constant [4 x half] [half 0xH3C00, half 0xH4000, half 0xH4200, half 0xH4400]
@"\01?sums@@3PAIA" = external addrspace(3) global [8 x i32], align 4

define void @main() #0 {
  %1 = alloca [4 x double], align 8
  %2 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %3 = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %4 = getelementptr [8 x i32], [8 x i32] addrspace(3)* @"\01?sums@@3PAIA", i32 0, i32 %3
  store i32 0, i32 addrspace(3)* %4, align 4
  call void @dx.op.barrier(i32 80, i32 9)
  br label %5

5:
  %6 = phi i32 [ 0, %0 ], [ %16, %15 ]
  %7 = getelementptr inbounds [4 x half], [4 x half]* @table, i32 0, i32 %6
  %8 = load half, half* %7, align 2
  %9 = fpext half %8 to double
  %10 = getelementptr [4 x double], [4 x double]* %1, i32 0, i32 %6
  store double %9, double* %10, align 8
  switch i32 %6, label %15 [
    i32 1, label %11
    i32 -3, label %13
  ]

11:
  %12 = atomicrmw add i32 addrspace(3)* getelementptr inbounds ([8 x i32], [8 x i32] addrspace(3)* @"\01?sums@@3PAIA", i32 0, i32 7), i32 1 seq_cst
  br label %15

13:
  %14 = cmpxchg i32 addrspace(3)* %4, i32 0, i32 9 seq_cst seq_cst
  br label %15

15:
  %16 = add nuw nsw i32 %6, 1
  %17 = icmp ult i32 %16, 4
  br i1 %17, label %5, label %18

18:
  %19 = and i32 %3, 3
  %20 = getelementptr [4 x double], [4 x double]* %1, i32 0, i32 %19
  %21 = load double, double* %20, align 8
  %22 = fptoui double %21 to i32
  %23 = shl i32 %3, 2
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %2, i32 %23, i32 undef, i32 %22, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  ret void
}

attributes #0 = { nounwind "fp32-denorm-mode"="any" }

!dx.shaderModel = !{!{!"cs", i32 6, i32 2}}
!dx.entryPoints = !{!{void ()* @main, !"main", null, !{null, !{!0}, null, null}, !{i32 0, i64 8388608, i32 4, !{i32 8, i32 1, i32 1}}}}

!0 = !{i32 0, %Out* undef, !"results", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
