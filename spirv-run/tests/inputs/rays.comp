#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 1) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Result { vec3 direction; float missed; };
void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0u, 0xffu, vec3(0.0), 0.5, vec3(1.0, 2.0, 3.0), 9.0);
    while (rayQueryProceedEXT(query)) rayQueryConfirmIntersectionEXT(query);
    direction = rayQueryGetWorldRayDirectionEXT(query);
    missed = float(rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT);
}
