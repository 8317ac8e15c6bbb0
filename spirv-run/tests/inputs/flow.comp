#version 450
// Lanes leave loops and functions at different times, and meet again.
layout(local_size_x = 100) in;
layout(binding = 0) buffer Results { uvec4 results[]; };
uint collatz(uint n, out uint highest) {
    highest = n;
    for (uint steps = 0u; ; steps++) {
        if (n == 1u) return steps;
        n = (n & 1u) == 0u ? n / 2u : 3u * n + 1u;
        highest = max(highest, n);
    }
}
void main() {
    uint i = gl_GlobalInvocationID.x, highest, a = 0u, b = 1u, picked = 0u;
    uint steps = collatz(i + 1u, highest);
    for (uint k = 0u; k < i % 7u; k++) { uint sum = a + b; a = b; b = sum; }
    switch (i % 4u) {
    case 0u: picked += 1u;
    case 1u: picked += 10u; break;
    case 3u: picked += 100u; break;
    default: picked += 1000u;
    }
    results[i] = uvec4(steps, highest, a, picked);
}
