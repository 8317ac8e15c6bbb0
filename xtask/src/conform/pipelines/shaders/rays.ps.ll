; Casts a ray along z, a pixel to the right of this one. A hit gives its distance, barycentrics and instance.
define void @main() {
  %scene = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  %y = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 undef)
  %originX = call float @dx.op.tertiary.f32(i32 46, float %x, float 0.25, float -0.75)
  %originY = call float @dx.op.tertiary.f32(i32 46, float %y, float -0.25, float 1.0)
  %query = call i32 @dx.op.allocateRayQuery(i32 178, i32 0)
  call void @dx.op.rayQuery_TraceRayInline(i32 179, i32 %query, %dx.types.Handle %scene, i32 0, i32 255, float %originX, float %originY, float 0.0, float 0.125, float 0.0, float 0.0, float 1.0, float 9.0)
  br label %search

search:
  %more = call i1 @dx.op.rayQuery_Proceed.i1(i32 180, i32 %query)
  br i1 %more, label %candidate, label %searched

candidate:
  call void @dx.op.rayQuery_CommitNonOpaqueTriangleHit(i32 182, i32 %query)
  br label %search

searched:
  %status = call i32 @dx.op.rayQuery_StateScalar.i32(i32 184, i32 %query)
  %isHit = icmp eq i32 %status, 1
  br i1 %isHit, label %hit, label %done

hit:
  %t = call float @dx.op.rayQuery_StateScalar.f32(i32 200, i32 %query)
  %u = call float @dx.op.rayQuery_StateVector.f32(i32 194, i32 %query, i8 0)
  %v = call float @dx.op.rayQuery_StateVector.f32(i32 194, i32 %query, i8 1)
  %id = call i32 @dx.op.rayQuery_StateScalar.i32(i32 208, i32 %query)
  %instance = uitofp i32 %id to float
  br label %done

done:
  %red = phi float [ %t, %hit ], [ 0.0, %searched ]
  %green = phi float [ %u, %hit ], [ 0.0, %searched ]
  %blue = phi float [ %v, %hit ], [ 0.0, %searched ]
  %alpha = phi float [ %instance, %hit ], [ 1.0, %searched ]
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %red)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %green)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %blue)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %alpha)
  ret void
}

!dx.shaderModel = !{!{!"ps", i32 6, i32 5}}
!dx.entryPoints = !{!{void ()* @main, !"main", !{!{!1}, !{!2}, null}, !{!{!3}, null, null, null}, null}}
!1 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!2 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}
!3 = !{i32 0, i8* undef, !"scene", i32 0, i32 0, i32 1, i32 16, i32 0, !{i32 0, i32 4}}
