define void @main() {
  %constants = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
  %colour = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %constants, i32 0)
  %red = extractvalue %dx.types.CBufRet.f32 %colour, 0
  %green = extractvalue %dx.types.CBufRet.f32 %colour, 1
  %blue = extractvalue %dx.types.CBufRet.f32 %colour, 2
  %alpha = extractvalue %dx.types.CBufRet.f32 %colour, 3
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %red)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %green)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %blue)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %alpha)
  ret void
}

!dx.shaderModel = !{!{!"ps", i32 6, i32 0}}
!dx.entryPoints = !{!{void ()* @main, !"main", !{null, !{!1}, null}, !{null, null, !{!2}, null}, null}}
!1 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}
!2 = !{i32 0, i8* undef, !"Colour", i32 0, i32 0, i32 1, i32 16, null}
