#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Members of a block, a constant, and numbers of other widths.
layout(local_size_x = 1) in;
layout(constant_id = 7) const int COUNT = 1;
struct Light { vec3 colour; int kind; };
layout(binding = 0) uniform Scene { float gain; Light lights[2]; layout(row_major) mat2x3 turn; } scene;
layout(binding = 1) buffer Floats { float floats[]; };
layout(binding = 2) buffer Narrow { uint8_t bytes[4]; float16_t halves[2]; int64_t wide; };
void main() {
    for (int k = 0; k < COUNT; k++) floats[k] = scene.gain * scene.lights[k].colour.z + float(scene.lights[k].kind);
    floats[2] = scene.turn[1].z;
    floats[3] = float(floats.length());
    bytes[1] += uint8_t(200);
    halves[1] = halves[0] / float16_t(3);
    wide = wide * wide;
}
