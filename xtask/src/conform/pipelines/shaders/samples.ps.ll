; Each kind of read starts at the red texel, and is offset to another. Each adds its own power of two if it arrives.
define void @main() {
  %texture = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %sampler = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %plain = call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.25, float 0.25, float undef, float undef, i32 1, i32 0, i32 undef, float undef)
  %bias = call %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32 61, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.25, float 0.25, float undef, float undef, i32 0, i32 1, i32 undef, float 1.0, float undef)
  %level = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.25, float 0.25, float undef, float undef, i32 -1, i32 0, i32 undef, float 0.0)
  %gradient = call %dx.types.ResRet.f32 @dx.op.sampleGrad.f32(i32 63, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.25, float 0.25, float undef, float undef, i32 0, i32 -1, i32 undef, float 0.5, float 0.0, float undef, float 0.0, float 0.5, float undef, float undef)
  %load = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %texture, i32 0, i32 0, i32 0, i32 undef, i32 1, i32 0, i32 undef)
  %gather = call %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32 73, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.5, float 0.5, float undef, float undef, i32 1, i32 0, i32 1)
  %raw = call %dx.types.ResRet.f32 @dx.op.textureGatherRaw.f32(i32 223, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.5, float 0.5, float undef, float undef, i32 1, i32 0)
  %a = extractvalue %dx.types.ResRet.f32 %plain, 1
  %b = extractvalue %dx.types.ResRet.f32 %bias, 2
  %c = extractvalue %dx.types.ResRet.f32 %level, 1
  %d = extractvalue %dx.types.ResRet.f32 %gradient, 2
  %e = extractvalue %dx.types.ResRet.f32 %load, 1
  %lowerLeft = extractvalue %dx.types.ResRet.f32 %gather, 0
  %upperLeft = extractvalue %dx.types.ResRet.f32 %gather, 3
  %upperRight = extractvalue %dx.types.ResRet.f32 %raw, 2
  %red = call float @dx.op.tertiary.f32(i32 46, float %b, float 2.0, float %a)
  %green = call float @dx.op.tertiary.f32(i32 46, float %d, float 2.0, float %c)
  %blue = call float @dx.op.tertiary.f32(i32 46, float %upperRight, float 2.0, float %e)
  %alpha = call float @dx.op.tertiary.f32(i32 46, float %upperLeft, float 2.0, float %lowerLeft)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %red)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %green)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %blue)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %alpha)
  ret void
}

!dx.shaderModel = !{!{!"ps", i32 6, i32 7}}
!dx.entryPoints = !{!{void ()* @main, !"main", !{!{!1}, !{!2}, null}, !{!{!3}, null, null, !{!4}}, null}}
!1 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!2 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}
!3 = !{i32 0, i8* undef, !"texture", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!4 = !{i32 0, i8* undef, !"sampler", i32 0, i32 0, i32 1, i32 0, null}
