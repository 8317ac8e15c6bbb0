; Red and green come from other lanes of the quad. Blue and alpha are 1 only if helpers take no part in a wave.
define void @main() {
  %x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  %y = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 undef)
  %cornerX = call float @dx.op.quadReadLaneAt.f32(i32 122, float %x, i32 0)
  %acrossY = call float @dx.op.quadOp.f32(i32 123, float %y, i8 1)
  %leftmost = call float @dx.op.waveActiveOp.f32(i32 119, float %x, i8 2, i8 0)
  %isInside = fcmp ogt float %leftmost, 1.0
  %blue = uitofp i1 %isInside to float
  %isTop = fcmp olt float %y, 1.0
  %above = call i32 @dx.op.waveAllOp(i32 135, i1 %isTop)
  %alpha0 = uitofp i32 %above to float
  %alpha = fadd float %alpha0, 1.0
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %cornerX)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %acrossY)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %blue)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %alpha)
  ret void
}

!dx.shaderModel = !{!{!"ps", i32 6, i32 0}}
!dx.entryPoints = !{!{void ()* @main, !"main", !{!{!1}, !{!2}, null}, null, null}}
!1 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!2 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}
