#version 450
// Lengths that specialization decides, and the strides of nested arrays.
layout(local_size_x_id = 0, local_size_y = 4) in;
layout(constant_id = 1) const int N = 1;
layout(constant_id = 2) const uint PARTS = 2;
layout(binding = 0) uniform Plain { vec4 u[N]; } plain;
layout(binding = 1) buffer Derived { float v[(N > 2 ? 24u : 12u) / PARTS]; } derived;
layout(binding = 2) buffer Frozen { float v[N]; float after; } frozen;
layout(binding = 3) uniform Strided { vec3 a[2]; uint b; float grid[2][3]; } strided;
layout(binding = 4) uniform sampler2D textures[N + 1];
shared uint tile[gl_WorkGroupSize.x];
void main() {
    tile[0] = strided.b;
    derived.v[0] = plain.u[0].x + frozen.after + textureLod(textures[0], vec2(0), 0).x;
}
