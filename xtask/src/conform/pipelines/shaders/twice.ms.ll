; A wedge of 6 by 4 pixels, and its back, which is culled. Red is per vertex, and blue per primitive.
%Payload = type { float, float }

define void @main() {
  call void @dx.op.setMeshOutputCounts(i32 168, i32 4, i32 2)
  %id = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %groupId = call i32 @dx.op.groupId.i32(i32 94, i32 0)
  %group = uitofp i32 %groupId to float
  %payload = call %Payload* @dx.op.getMeshPayload.Payload(i32 170)
  %rightAt = getelementptr %Payload, %Payload* %payload, i32 0, i32 0
  %upAt = getelementptr %Payload, %Payload* %payload, i32 0, i32 1
  %right = load float, float* %rightAt
  %up = load float, float* %upAt
  %isRight = trunc i32 %id to i1
  %isLower = icmp ugt i32 %id, 1
  %cornerX = select i1 %isRight, float 0.5, float -1.0
  %cornerY = select i1 %isLower, float 0.0, float 1.0
  %x = call float @dx.op.tertiary.f32(i32 46, float %group, float %right, float %cornerX)
  %y = call float @dx.op.tertiary.f32(i32 46, float %group, float %up, float %cornerY)
  %red = fsub float 1.0, %group
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 0, float %x, i32 %id)
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 1, float %y, i32 %id)
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 2, float 0.5, i32 %id)
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 3, float 1.0, i32 %id)
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 1, i32 0, i8 0, float %red, i32 %id)
  br i1 %isLower, label %done, label %primitive

primitive:
  %second = select i1 %isRight, i32 0, i32 1
  call void @dx.op.emitIndices(i32 169, i32 %id, i32 %id, i32 %second, i32 2)
  call void @dx.op.storePrimitiveOutput.f32(i32 172, i32 0, i32 0, i8 0, float %group, i32 %id)
  br label %done

done:
  ret void
}

!dx.shaderModel = !{!{!"ms", i32 6, i32 5}}
!dx.entryPoints = !{!{void ()* @main, !"main", !{null, !{!1, !2}, !{!3}}, null, !{i32 9, !4}}}
!1 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!2 = !{i32 1, !"RED", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 1, i8 2, null}
!3 = !{i32 0, !"BLUE", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 1, i32 0, i8 0, null}
!4 = !{!{i32 4, i32 1, i32 1}, i32 4, i32 2, i32 2, i32 8}
