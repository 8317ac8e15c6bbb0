#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Results { uint next; uint results[]; };
uint twice(uint n) {
    uint doubled = n + n;
    return doubled;
}
void main() {
    uint ticket = atomicAdd(next, 1u);
    uvec2 sums = uvec2(0u, 5u);
    for (uint k = 0u; k < 2u; k++)
        sums.x += twice(ticket);
    results[ticket] = sums.x;
}
