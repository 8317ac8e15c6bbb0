#version 450
// A material as an engine would write it: every kind of descriptor, padding, and a shadow lookup in a callee.
layout(constant_id = 3) const int LIGHTS = 3;
struct Light { vec3 position; float range; vec3 color; };
layout(set = 0, binding = 0) uniform Scene {
    mat4 view;
    float time;
    layout(row_major) mat2x3 uv_transform;
    vec2 jitter[2];
    Light lights[LIGHTS];
} scene;
layout(set = 0, binding = 1) readonly buffer Tiles { uint count; uvec2 tiles[]; };
layout(set = 1, binding = 0) uniform sampler2DArray albedo[2][3];
layout(set = 1, binding = 1) uniform textureCube shadow_map;
layout(set = 1, binding = 2) uniform samplerShadow shadow_sampler;
layout(set = 1, binding = 3, r32ui) uniform writeonly uimage2D overdraw;
layout(set = 1, binding = 4) uniform isamplerBuffer unused_table;
layout(set = 2, binding = 0, input_attachment_index = 0) uniform subpassInputMS previous;
layout(push_constant) uniform Draw { layout(offset = 16) vec4 tint; float layer; } draw;

layout(location = 0) centroid in vec2 uv;
layout(location = 0, component = 2) centroid in float fade;
layout(location = 1) in Surface { flat dvec3 origin; noperspective mat2 basis; } surface;
layout(location = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;

float shadow(textureCube map, samplerShadow compare, vec3 direction) {
    return texture(samplerCubeShadow(map, compare), vec4(direction, 0.5));
}

void main() {
    color = texture(albedo[1][2], vec3(surface.basis * uv, draw.layer)) + subpassLoad(previous, 0);
    weight = draw.tint * fade * shadow(shadow_map, shadow_sampler, scene.lights[0].position);
    imageStore(overdraw, ivec2(gl_FragCoord.xy), uvec4(tiles[count].x));
}
