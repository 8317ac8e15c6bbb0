//! TGSI under OpenGL's rules: counter-clockwise triangles face the front, and z runs from -w to w.

use ash::vk::PrimitiveTopology as Topology;
use shader_common::{
    DriverValueKind,
    Stage::{Domain, Geometry, Hull, Pixel, Vertex},
};

use super::*;

/// Turns each triangle the other way, and moves it to where only OpenGL's range of z holds it.
const fn turned(mut figure: [[super::Vertex; 3]; 2]) -> [[super::Vertex; 3]; 2] {
    let mut at = 0;
    while at < 6 {
        figure[at / 3][at % 3][0][2] = -0.5;
        at += 1;
    }
    let [[a, b, c], [d, e, f]] = figure;
    [[a, c, b], [d, f, e]]
}

const OPENGL: Case = Case {
    front_face: vk::FrontFace::COUNTER_CLOCKWISE,
    vertices: turned(FIGURE).as_flattened(),
    ..DIRECT3D
};

const TEXTURED: Case = Case {
    stages: &["moved.vert.tgsi", "textured.frag.tgsi"],
    resources: &[
        (Pixel, B0, &[[2.0, 2.0, 2.0, 1.0]]),
        (Pixel, Register::new(RegisterClass::ShaderResource, 1), TEXELS),
    ],
    vertices: turned(TEXTURED_FIGURE).as_flattened(),
    picture: TEXTURED_PICTURE,
    ..OPENGL
};

/// No move, then the outer and the inner levels.
const STILL: &[Vector] = &[step(0.0, 0.0), [1.0, 2.0, 3.0, 6.0], [2.0, 3.0, 0.0, 0.0]];

const TRIANGLES: Case = Case {
    stages: &[
        "moved.vert.tgsi",
        "patch.tesc.tgsi",
        "triangles.tese.tgsi",
        "tinted.frag.tgsi",
    ],
    resources: &[(Hull, B0, STILL)],
    topology: Topology::PATCH_LIST,
    ..OPENGL
};

/// The patch is a parallelogram: u runs from the first control point to the second, and v to the third.
const QUADS: Case = Case {
    stages: &[
        "moved.vert.tgsi",
        "patch.tesc.tgsi",
        "quads.tese.tgsi",
        "tinted.frag.tgsi",
    ],
    ..TRIANGLES
};

const CLIPPED: Case = Case {
    vertices: turned(CULLED_FIGURE).as_flattened(),
    picture: CLIPPED_PICTURE,
    paint: distances,
    ..OPENGL
};

pub(super) const CASES: &[Case] = &[
    Case {
        name: "TGSI: a texture",
        ..TEXTURED
    },
    Case {
        name: "TGSI: a semantic that has no Location of its own",
        edits: &[("GENERIC[9]", "GENERIC[40]")],
        suits: |variant| variant.linked,
        ..TEXTURED
    },
    Case {
        name: "TGSI: the fragment's position and face",
        stages: &["moved.vert.tgsi", "position.frag.tgsi"],
        paint: |_, [x, y]| [x, 8.0 - y, 0.25, 1.0],
        ..OPENGL
    },
    Case {
        name: "TGSI: a geometry shader",
        stages: &["moved.vert.tgsi", "twice.geom.tgsi", "position.frag.tgsi"],
        resources: &[
            (Vertex, B0, &[step(-1.0, -1.0)]),
            (Geometry, B0, &[step(2.0, 4.0)]),
        ],
        picture: TWICE_PICTURE,
        paint: |_, [x, y]| [x, 8.0 - y, 0.25, 1.0],
        ..OPENGL
    },
    Case {
        name: "TGSI: tessellated triangles",
        resources: &[
            (Vertex, B0, &[step(1.0, 0.0)]),
            (Hull, B0, &[step(0.0, 3.0), STILL[1], STILL[2]]),
            (Domain, B0, &[step(0.0, -2.0)]),
        ],
        picture: MOVED_PICTURE,
        ..TRIANGLES
    },
    Case {
        name: "TGSI: clockwise tessellated triangles",
        edits: &[("ORDER_CW 0", "ORDER_CW 1")],
        picture: CORNER_PICTURE,
        ..TRIANGLES
    },
    Case {
        name: "TGSI: tessellated quads",
        picture: "
            ........
            .yyyyyy.
            .yyyyyy.
            .yyyyyy.
            .yyyyyy.",
        ..QUADS
    },
    Case {
        name: "TGSI: each level of a quad",
        edits: &[("POINT_MODE 0", "POINT_MODE 1")],

        vertices: LATTICE.split_at(3).0,
        picture: "
            y..y..y.
            ........
            ...y..y.
            ........
            ...y..y.
            ........
            yyyyyyy.",
        ..QUADS
    },
    Case {
        name: "TGSI: all five stages",
        stages: &[
            "moved.vert.tgsi",
            "patch.tesc.tgsi",
            "triangles.tese.tgsi",
            "twice.geom.tgsi",
            "tinted.frag.tgsi",
        ],
        resources: &[
            (Vertex, B0, &[step(-1.0, 0.0)]),
            (Hull, B0, &[step(0.0, 2.0), STILL[1], STILL[2]]),
            (Domain, B0, &[step(0.0, -3.0)]),
            (Geometry, B0, &[step(2.0, 4.0)]),
            (Pixel, B0, DROP_GREEN),
        ],
        picture: TWICE_PICTURE,
        ..TRIANGLES
    },
    Case {
        name: "TGSI: isolines",
        edits: &[("PRIM_MODE 7", "PRIM_MODE 1")],
        resources: &[(Hull, B0, &[STILL[0], [2.0, 3.0, 0.0, 0.0]])],
        vertices: &[at(-2.0, 1.5, RED), at(10.0, 1.5, RED), at(-2.0, 7.5, RED)],
        picture: "
            ........
            yyyyyyyy
            ........
            ........
            yyyyyyyy",
        ..QUADS
    },
    Case {
        name: "TGSI: layers, viewports and the primitive's number",
        stages: &["moved.vert.tgsi", "layers.geom.tgsi", "layers.frag.tgsi"],
        front_face: OPENGL.front_face,
        vertices: turned([CORNER, WEDGE]).as_flattened(),
        ..LAYERED
    },
    Case {
        name: "TGSI: z from 0 to w",
        stages: &["moved.vert.tgsi", "position.frag.tgsi"],
        options: |options| options.tgsi.depth_range = vsir::DepthRange::ZeroToOne,
        resources: &[(Vertex, B0, &[[0.0, 0.0, 1.25, 0.0]])],
        paint: |_, [x, y]| [x, 8.0 - y, 0.75, 1.0],
        ..OPENGL
    },
    Case {
        name: "TGSI: positions in the window",
        stages: &["moved.vert.tgsi", "position.frag.tgsi"],
        edits: &[("VERT", "VERT\nPROPERTY VS_WINDOW_SPACE_POSITION 1")],
        // They bypass the viewport, so y counts the target's rows. A shader cannot undo a negative viewport.
        suits: |variant| variant.flip_y,
        vertices: &[
            [[1.0, 1.0, 0.5, 1.0], RED],
            [[1.0, 5.0, 0.5, 1.0], RED],
            [[7.0, 1.0, 0.5, 1.0], RED],
        ],
        paint: |_, [x, y]| [x, 8.0 - y, 0.5, 1.0],
        ..OPENGL
    },
    Case {
        name: "TGSI: clip and cull distances",
        stages: &["distances.vert.tgsi", "distances.frag.tgsi"],
        ..CLIPPED
    },
    Case {
        name: "TGSI: distances through a geometry shader",
        stages: &[
            "distances.vert.tgsi",
            "distances.geom.tgsi",
            "distances.frag.tgsi",
        ],
        // Unlinked, they are past the 16 Locations that lavapipe has for a geometry shader's inputs.
        suits: |variant| variant.linked,
        ..CLIPPED
    },
    Case {
        name: "TGSI: user clip planes",
        stages: &["moved.vert.tgsi", "tinted.frag.tgsi"],
        options: |options| options.tgsi.clip_planes = Some(0b10_0010),
        driver_value: |kind, slot| {
            let plane = match slot {
                1 => [1.0, 0.0, 0.0, 0.5],
                5 => [0.0, 1.0, 0.0, 0.0],
                _ => [0.0, 0.0, 0.0, -1.0],
            };
            (kind == DriverValueKind::ClipPlane).then(|| plane.map(f32::to_bits).into())
        },
        picture: CLIPPED_PICTURE,
        ..OPENGL
    },
    Case {
        name: "TGSI: the alpha test",
        stages: &["moved.vert.tgsi", "position.frag.tgsi"],
        // Alpha is the pixel's x, which must be greater than 2.5.
        edits: &[("2: END", "2: MOV OUT[0], IN[0].xxxx\n3: END")],
        options: |options| options.tgsi.alpha_test = true,
        driver_value: |kind, _| {
            Some(vec![if kind == DriverValueKind::AlphaFunction {
                5
            } else {
                2.5_f32.to_bits()
            }])
        },
        picture: "
            ........
            ...rrr..
            ...rr...",
        paint: |_, [x, _]| [x; 4],
        ..OPENGL
    },
    Case {
        name: "TGSI: a point sprite",
        stages: &["moved.vert.tgsi", "tinted.frag.tgsi"],
        options: |options| options.tgsi.sprite_generics = 1 << 9,
        topology: Topology::POINT_LIST,
        vertices: &[at(1.5, 1.5, RED)],
        picture: "
            ........
            .r......",
        paint: |_, _| [0.5, 0.5, 0.0, 1.0],
        ..OPENGL
    },
    Case {
        name: "TGSI: vertex and instance numbers",
        stages: &["numbers.vert.tgsi", "tinted.frag.tgsi"],
        edits: &[("PERSPECTIVE", "CONSTANT")],
        vertices: turned([CORNER, WEDGE]).as_flattened(),
        indices: Some(&[1, 2, 3]),
        base_vertex: 2,
        instances: 5..7,
        picture: INSTANCES_PICTURE,
        // Vulkan takes a flat value from the first vertex. Only `VERTEXID` counts its base.
        paint: |instance, _| [3.0, f32::from(instance == '1'), 5.0, 1.0],
        ..OPENGL
    },
];
