#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint id;
layout(location = 0) out vec4 colour;
layout(binding = 0) buffer Count { uint count; };
void main() {
    if (gl_FragCoord.x < 1.0 && gl_FragCoord.y < 1.0) demote;
    atomicAdd(count, 1u);
    colour = vec4(uv.x, dFdx(uv.x), interpolateAtOffset(uv, vec2(0.25, 0.0)).x, float(id) + float(gl_FrontFacing) / 2.0);
}
