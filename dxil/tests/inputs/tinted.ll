; A pixel shader: float4(uv * scale, 0, 1) * tint, or the tint alone left of the edge.
target triple = "dxil-ms-dx"

%Light = type { <3 x float>, float }
%Look = type { <4 x float>, <2 x float>, float, [2 x %Light], [4 x <3 x float>] }

define void @main() {
  %look = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
  %u = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 undef)
  %v = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 1, i32 undef)
  %tint = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %look, i32 0)
  %row = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %look, i32 1)
  %edge = extractvalue %dx.types.CBufRet.f32 %row, 2
  %isLeft = fcmp fast olt float %u, %edge
  br i1 %isLeft, label %done, label %scaled

scaled:
  %scaleX = extractvalue %dx.types.CBufRet.f32 %row, 0
  %scaleY = extractvalue %dx.types.CBufRet.f32 %row, 1
  %x = fmul fast float %u, %scaleX
  %y = fmul float %v, %scaleY, !dx.precise !{i32 1}
  br label %done

done:
  %red = phi float [ 1.0, %0 ], [ %x, %scaled ]
  %green = phi float [ 1.0, %0 ], [ %y, %scaled ]
  %tintR = extractvalue %dx.types.CBufRet.f32 %tint, 0
  %tintG = extractvalue %dx.types.CBufRet.f32 %tint, 1
  %tintB = extractvalue %dx.types.CBufRet.f32 %tint, 2
  %r = fmul fast float %red, %tintR
  %g = fmul fast float %green, %tintG
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %r)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %g)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %tintB)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 1.0)
  ret void
}

!dx.shaderModel = !{!{!"ps", i32 6, i32 0}}
!dx.typeAnnotations = !{!{i32 0, %Light undef, !5, %Look undef, !6}}
!dx.entryPoints = !{!{void ()* @main, !"main", !{!{!1, !2}, !{!3}, null}, !{null, null, !{!4}, null}, null}}

!1 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!2 = !{i32 1, !"TEXCOORD", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 1, i8 0, null}
!3 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}
!4 = !{i32 0, %Look* undef, !"Look", i32 0, i32 0, i32 1, i32 124, null}
!5 = !{i32 16, !{i32 6, !"direction", i32 3, i32 0, i32 7, i32 9}, !{i32 6, !"power", i32 3, i32 12, i32 7, i32 9}}
!6 = !{i32 124,
  !{i32 6, !"tint", i32 3, i32 0, i32 7, i32 9},
  !{i32 6, !"scale", i32 3, i32 16, i32 7, i32 9},
  !{i32 6, !"edge", i32 3, i32 24, i32 7, i32 9},
  !{i32 6, !"lights", i32 3, i32 32, i32 9, i1 false},
  !{i32 6, !"colours", i32 2, !{i32 3, i32 4, i32 2}, i32 3, i32 64, i32 7, i32 9, i32 9, i1 false}}
