#version 450
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform samplerCube cube;
layout(binding = 2) uniform sampler2DShadow depths;
layout(binding = 3) buffer Where { vec3 at; float lod; };
layout(binding = 4) buffer Results { float colour, face, lit, fetched; vec4 gathered; };
layout(binding = 5, rgba8) writeonly uniform image2D target;
void main() {
    colour = textureLod(picture, at.xy, lod).x;
    face = textureLod(cube, at, 0.0).x;
    lit = textureLod(depths, at, 0.0);
    fetched = texelFetch(picture, ivec2(1, 0), 0).x;
    gathered = textureGather(picture, at.xy);
    imageStore(target, ivec2(0), vec4(0.5, -1.0, 2.0, 0.2));
}
