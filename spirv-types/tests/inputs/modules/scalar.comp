#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Members that lie in what C would call tail padding.
struct Sample { double time; float value; };
layout(scalar, binding = 0) buffer Track {
    float gain;
    vec3 axis;
    Sample first;
    float16_t bias;
    Sample keys[2];
    int8_t last;
    float rest[];
} track;
void main() { track.gain = 1.0; }
