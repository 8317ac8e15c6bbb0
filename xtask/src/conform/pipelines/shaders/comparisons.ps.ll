; Each kind of comparison starts at the first depth, and is offset to the second. Each adds its own power of two if it passes.
define void @main() {
  %texture = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %sampler = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %plain = call %dx.types.ResRet.f32 @dx.op.sampleCmp.f32(i32 64, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.25, float 0.25, float undef, float undef, i32 1, i32 0, i32 undef, float 0.125, float undef)
  %zero = call %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32 65, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.25, float 0.25, float undef, float undef, i32 1, i32 0, i32 undef, float 0.125)
  %level = call %dx.types.ResRet.f32 @dx.op.sampleCmpLevel.f32(i32 224, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.25, float 0.25, float undef, float undef, i32 1, i32 0, i32 undef, float 0.125, float 0.0)
  %gradient = call %dx.types.ResRet.f32 @dx.op.sampleCmpGrad.f32(i32 254, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.25, float 0.25, float undef, float undef, i32 1, i32 0, i32 undef, float 0.125, float 0.5, float 0.0, float undef, float 0.0, float 0.5, float undef, float undef)
  %bias = call %dx.types.ResRet.f32 @dx.op.sampleCmpBias.f32(i32 255, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.25, float 0.25, float undef, float undef, i32 1, i32 0, i32 undef, float 0.125, float 1.0, float undef)
  %gather = call %dx.types.ResRet.f32 @dx.op.textureGatherCmp.f32(i32 74, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 0, float 0.125)
  %a = extractvalue %dx.types.ResRet.f32 %plain, 0
  %b = extractvalue %dx.types.ResRet.f32 %zero, 0
  %c = extractvalue %dx.types.ResRet.f32 %level, 0
  %d = extractvalue %dx.types.ResRet.f32 %gradient, 0
  %e = extractvalue %dx.types.ResRet.f32 %bias, 0
  %lowerLeft = extractvalue %dx.types.ResRet.f32 %gather, 0
  %lowerRight = extractvalue %dx.types.ResRet.f32 %gather, 1
  %upperRight = extractvalue %dx.types.ResRet.f32 %gather, 2
  %upperLeft = extractvalue %dx.types.ResRet.f32 %gather, 3
  %ab = call float @dx.op.tertiary.f32(i32 46, float %b, float 2.0, float %a)
  %red = call float @dx.op.tertiary.f32(i32 46, float %c, float 4.0, float %ab)
  %green = call float @dx.op.tertiary.f32(i32 46, float %e, float 2.0, float %d)
  %blue = call float @dx.op.tertiary.f32(i32 46, float %lowerRight, float 2.0, float %lowerLeft)
  %alpha = call float @dx.op.tertiary.f32(i32 46, float %upperLeft, float 2.0, float %upperRight)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %red)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %green)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %blue)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %alpha)
  ret void
}

!dx.shaderModel = !{!{!"ps", i32 6, i32 8}}
!dx.entryPoints = !{!{void ()* @main, !"main", !{!{!1}, !{!2}, null}, !{!{!3}, null, null, !{!4}}, null}}
!1 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!2 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}
!3 = !{i32 0, i8* undef, !"depths", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!4 = !{i32 0, i8* undef, !"sampler", i32 0, i32 0, i32 1, i32 1, null}
