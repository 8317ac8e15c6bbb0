#version 450
// Shares Scene's slot with scene.frag, and has a push-constant range of its own.
layout(set = 0, binding = 0) uniform Scene { mat4 view; } scene;
layout(push_constant) uniform Draw { vec3 origin; } draw;
layout(location = 0) in vec3 position;
layout(location = 1) in mat3x4 model;
void main() { gl_Position = scene.view * (model * (position + draw.origin)); }
