#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_quad : require
// A workgroup of two batches, with a barrier, atomics and subgroups.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Results { uint total; uint results[][6]; };
shared uint ring[128];
void main() {
    uint l = gl_LocalInvocationIndex;
    ring[l] = l * l;
    barrier();
    uint odd = 0u;
    if (l % 2u == 1u) odd = subgroupExclusiveAdd(l);
    results[gl_GlobalInvocationID.x] = uint[6](
        ring[127u - l], odd, subgroupAdd(1u), subgroupBallot(l % 3u == 0u).x,
        subgroupShuffleXor(l, 5u), subgroupQuadSwapDiagonal(l));
    atomicAdd(total, l);
}
