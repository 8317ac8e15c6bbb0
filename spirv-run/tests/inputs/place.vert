#version 450
layout(location = 0) in vec2 corner;
layout(push_constant) uniform Push { vec2 spacing; };
void main() {
    gl_Position = vec4(corner + spacing * float(gl_InstanceIndex), float(gl_VertexIndex), 1.0);
}
