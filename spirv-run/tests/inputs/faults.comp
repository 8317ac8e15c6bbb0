#version 450
// The constant chooses a fault.
layout(local_size_x = 4) in;
layout(constant_id = 0) const int FAULT = 0;
layout(binding = 0) buffer Values { uint values[]; };
shared uint slots[4];
void main() {
    uint l = gl_LocalInvocationIndex, unset, copy = unset;
    if (FAULT != 1 || l < 3u) slots[l] = l;
    if (FAULT != 2) barrier();
    uint value = slots[3u - l];
    if (FAULT == 3) value = values[l + 2u];
    if (FAULT == 4 && l > 1u) barrier();
    if (FAULT == 5) while (l == 2u) value++;
    if (FAULT == 6) value = uint(isnan(float(l) / float(l)));
    if (FAULT == 7) value = 7u / l;
    if (FAULT == 8) value = 1u << (30u + l);
    barrier();
    values[l] = FAULT == 9 ? copy : value;
}
