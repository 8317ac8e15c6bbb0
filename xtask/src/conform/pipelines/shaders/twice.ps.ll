; Its inputs are in other registers than the mesh shader's outputs.
define void @main() {
  %blue = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  %red = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 undef)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %red)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float 0.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %blue)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 1.0)
  ret void
}

!dx.shaderModel = !{!{!"ps", i32 6, i32 5}}
!dx.entryPoints = !{!{void ()* @main, !"main", !{!{!1, !2}, !{!3}, null}, null, null}}
!1 = !{i32 0, !"BLUE", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 1, i32 0, i8 0, null}
!2 = !{i32 1, !"RED", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 1, i8 0, null}
!3 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}
