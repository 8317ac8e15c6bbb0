; Starts two mesh groups, and tells them the step from one to the next.
%Payload = type { float, float }

define void @main() {
  %payload = alloca %Payload
  %right = getelementptr %Payload, %Payload* %payload, i32 0, i32 0
  %up = getelementptr %Payload, %Payload* %payload, i32 0, i32 1
  store float 0.5, float* %right
  store float -1.0, float* %up
  call void @dx.op.dispatchMesh.Payload(i32 173, i32 2, i32 1, i32 1, %Payload* %payload)
  ret void
}

!dx.shaderModel = !{!{!"as", i32 6, i32 5}}
!dx.entryPoints = !{!{void ()* @main, !"main", null, null, !{i32 10, !{!{i32 1, i32 1, i32 1}, i32 8}}}}
