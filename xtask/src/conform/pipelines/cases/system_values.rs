//! Direct3D's system values, from the stage that makes each to the one that reads it.

use ash::vk::PrimitiveTopology as Topology;
use shader_common::Stage::Geometry;

use super::*;

/// Primitive 0 is culled, 1 is the wedge, and 2 the corner, turned to the front.
const NUMBERED: Case = Case {
    vertices: [CORNER, WEDGE, [CORNER[0], CORNER[2], CORNER[1]]].as_flattened(),
    picture: "
        ........
        .11111..
        .1111...
        .11.....
        .1......
        ........
        .......2
        .....222",
    paint: |number, _| if number == '1' { RED } else { GREEN },
    ..DIRECT3D
};

const CLIPPED: Case = Case {
    vertices: CULLED_FIGURE.as_flattened(),
    picture: CLIPPED_PICTURE,
    paint: distances,
    ..DIRECT3D
};

/// Neither number counts its base. The colour is that of the wedge's first vertex.
const INSTANCED: Case = Case {
    stages: &["numbers.vs.asm", "tinted.ps.asm"],
    edits: &[("linear v1", "constant v1")],
    vertices: [CORNER, WEDGE].as_flattened(),
    instances: 5..7,
    picture: INSTANCES_PICTURE,
    ..DIRECT3D
};

pub(super) const CASES: &[Case] = &[
    Case {
        name: "the pixel's position and face",
        stages: &["moved.vs.asm", "position.ps.asm"],
        paint: |_, [x, y]| [x, y, 0.5, 1.0],
        ..DIRECT3D
    },
    Case {
        name: "geometry instances, layers and viewports",
        stages: &["moved.vs.asm", "instances.gs.asm", "layers.ps.asm"],
        ..LAYERED
    },
    Case {
        name: "layers and viewports from a vertex shader",
        stages: &["layers.vs.asm", "layers.ps.asm"],
        instances: 0..3,
        ..LAYERED
    },
    Case {
        name: "a layer past the target's last",
        stages: &["layers.vs.asm", "layers.ps.asm"],
        edits: &[("umin o1.x, v1.x, l(1)", "mov o1.x, l(2)")],
        options: |options| options.guard_layer = true,
        paint: |_, _| BLACK,
        ..DIRECT3D
    },
    Case {
        name: "layers and viewports through a geometry shader",
        stages: &["layers.vs.asm", "layers.gs.asm", "layers.ps.asm"],
        instances: 0..3,
        ..LAYERED
    },
    Case {
        name: "the primitive's number",
        stages: &["moved.vs.asm", "primitive.ps.asm"],
        ..NUMBERED
    },
    Case {
        name: "the primitive's number from a geometry shader",
        stages: &["moved.vs.asm", "primitive.gs.asm", "primitive.ps.asm"],
        paint: |number, place| palette(if number == '1' { 'm' } else { 'c' }, place),
        ..NUMBERED
    },
    Case {
        name: "the patch's number",
        stages: &[
            "moved.vs.asm",
            "primitive.hs.asm",
            "primitive.ds.asm",
            "tinted.ps.asm",
        ],
        topology: Topology::PATCH_LIST,
        paint: |number, place| palette(if number == '1' { 'k' } else { 'y' }, place),
        ..NUMBERED
    },
    Case {
        name: "clip and cull distances",
        stages: &["distances.vs.asm", "distances.ps.asm"],
        ..CLIPPED
    },
    Case {
        name: "distances through a geometry shader",
        stages: &["distances.vs.asm", "distances.gs.asm", "distances.ps.asm"],
        ..CLIPPED
    },
    Case {
        name: "distances through tessellation",
        stages: &[
            "distances.vs.asm",
            "distances.hs.asm",
            "distances.ds.asm",
            "distances.ps.asm",
        ],
        topology: Topology::PATCH_LIST,
        ..CLIPPED
    },
    Case {
        name: "distances through all five stages",
        stages: &[
            "distances.vs.asm",
            "distances.hs.asm",
            "distances.ds.asm",
            "distances.gs.asm",
            "distances.ps.asm",
        ],
        topology: Topology::PATCH_LIST,
        ..CLIPPED
    },
    Case {
        name: "distances that a geometry shader drops",
        stages: &["distances.vs.asm", "twice.gs.asm", "tinted.ps.asm"],
        resources: &[(Geometry, B0, &[step(8.0, 0.0)])],
        ..DIRECT3D
    },
    Case {
        name: "vertex and instance numbers after a first vertex",
        base_vertex: 3,
        paint: |instance, _| if instance == '0' { BLACK } else { GREEN },
        ..INSTANCED
    },
    Case {
        name: "vertex and instance numbers in an indexed draw",
        indices: Some(&[1, 2, 3]),
        base_vertex: 2,
        paint: |instance, place| palette(if instance == '0' { 'r' } else { 'y' }, place),
        ..INSTANCED
    },
];
