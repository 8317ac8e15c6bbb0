#version 450
#extension GL_EXT_buffer_reference : require
// Blocks that point to themselves and to each other.
layout(buffer_reference) buffer Ring;
layout(buffer_reference) buffer Tree;
layout(buffer_reference) buffer Ring { Ring next; };
layout(buffer_reference) buffer Tree { Ring ring; Tree children[2]; float weight; };
layout(push_constant) uniform Roots { Ring ring; Tree tree; } roots;
void main() { roots.tree.children[1].ring = roots.ring.next; }
