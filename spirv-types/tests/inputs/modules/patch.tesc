#version 450
// The outer array of a per-vertex variable takes no locations; a patch's array does.
layout(vertices = 3) out;
layout(location = 0) in vec2 uv[];
layout(location = 0) out vec2 weights[][2];
layout(location = 2) patch out float edges[2];
void main() {
    weights[gl_InvocationID][1] = uv[gl_InvocationID];
    edges[0] = gl_TessLevelOuter[0] = gl_in[0].gl_Position.x;
}
