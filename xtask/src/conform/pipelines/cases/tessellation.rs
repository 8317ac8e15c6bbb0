//! Direct3D's hull and domain shaders.
//!
//! Clockwise output keeps the turn of a triangle's control points, and of a quad whose u runs right and v down.

use ash::vk::PrimitiveTopology as Topology;
use shader_common::Stage::{Domain, Geometry, Hull, Pixel, Vertex};

use super::*;

const COUNTER_CLOCKWISE: &[(&str, &str)] = &[("output_triangle_cw", "output_triangle_ccw")];
const AS_POINTS: &[(&str, &str)] = &[("output_triangle_cw", "output_point")];

/// No move, then the edge factors. The last is held to 6 by the shader, and the inside's is 2.
const STILL: &[Vector] = &[step(0.0, 0.0), [2.0; 4], [3.0; 4], [20.0; 4]];

const TRIANGLES: Case = Case {
    stages: &["moved.vs.asm", "phases.hs.asm", "phases.ds.asm", "tinted.ps.asm"],
    resources: &[(Hull, B0, STILL)],
    topology: Topology::PATCH_LIST,
    ..DIRECT3D
};

const QUADS: Case = Case {
    stages: &["moved.vs.asm", "quad.hs.asm", "quad.ds.asm", "tinted.ps.asm"],
    resources: &[(Hull, B0, &[[1.0, 2.0, 3.0, 6.0], [2.0, 3.0, 0.0, 0.0]])],
    control_points: 4,
    vertices: [
        [
            at(1.0, 1.0, RED),
            at(7.0, 1.0, RED),
            at(1.0, 5.0, RED),
            at(5.0, 5.0, RED),
        ],
        [
            at(8.0, 6.0, BLUE),
            at(5.0, 6.0, BLUE),
            at(8.0, 8.0, BLUE),
            at(5.0, 8.0, BLUE),
        ],
    ]
    .as_flattened(),
    ..TRIANGLES
};

pub(super) const CASES: &[Case] = &[
    Case {
        name: "control point, fork and join phases",
        resources: &[
            (Vertex, B0, &[step(1.0, 0.0)]),
            (Hull, B0, &[step(0.0, 3.0), STILL[1], STILL[2], STILL[3]]),
            (Domain, B0, &[step(0.0, -2.0)]),
        ],
        picture: MOVED_PICTURE,
        ..TRIANGLES
    },
    Case {
        name: "a counter-clockwise tri domain",
        edits: COUNTER_CLOCKWISE,
        picture: CORNER_PICTURE,
        ..TRIANGLES
    },
    Case {
        name: "each factor of a tri domain",
        edits: AS_POINTS,
        options: |options| options.point_size = true,
        vertices: LATTICE.split_at(3).0,
        picture: "
            yyyyyyy.
            ........
            y.y.....
            ...y....
            y.......
            ........
            y.......",
        ..TRIANGLES
    },
    Case {
        name: "all five stages",
        stages: &[
            "moved.vs.asm",
            "phases.hs.asm",
            "phases.ds.asm",
            "twice.gs.asm",
            "tinted.ps.asm",
        ],
        resources: &[
            (Vertex, B0, &[step(-1.0, 0.0)]),
            (Hull, B0, &[step(0.0, 2.0), STILL[1], STILL[2], STILL[3]]),
            (Domain, B0, &[step(0.0, -3.0)]),
            (Geometry, B0, &[step(2.0, 4.0)]),
            (Pixel, B0, DROP_GREEN),
        ],
        picture: TWICE_PICTURE,
        ..TRIANGLES
    },
    Case {
        name: "a quad domain, with no control point phase",
        picture: "
            ........
            .rrrrrr.
            .rrrrr..
            .rrrrr..
            .rrrr...",
        ..QUADS
    },
    Case {
        name: "a counter-clockwise quad domain",
        edits: COUNTER_CLOCKWISE,
        picture: "
            ........
            ........
            ........
            ........
            ........
            ........
            .....bbb
            .....bbb",
        ..QUADS
    },
    Case {
        name: "each factor of a quad domain",
        edits: AS_POINTS,
        vertices: &LATTICE,
        picture: "
            r..r..r.
            ........
            ...r..r.
            ........
            ...r..r.
            ........
            rrrrrrr.",
        ..QUADS
    },
    Case {
        name: "isolines",
        stages: &["moved.vs.asm", "isolines.hs.asm", "quad.ds.asm", "tinted.ps.asm"],
        edits: &[("domain_quad", "domain_isoline")],
        vertices: &[
            at(-2.0, 1.5, RED),
            at(10.0, 1.5, RED),
            at(-2.0, 7.5, BLUE),
            at(10.0, 7.5, BLUE),
        ],
        picture: "
            ........
            rrrrrrrr
            ........
            ........
            hhhhhhhh",
        paint: |letter, _| if letter == 'h' { [0.5, 0.0, 0.5, 1.0] } else { RED },
        ..QUADS
    },
];
