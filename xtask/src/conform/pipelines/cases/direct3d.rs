//! Direct3D's bindings, varyings and geometry shaders.

use ash::vk::{BlendFactor, PrimitiveTopology as Topology};
use shader_common::{
    DriverValueKind,
    RegisterClass::{ConstantBuffer, ShaderResource},
    Stage::{Geometry, Pixel, Vertex},
};

use super::*;

const PAIR: Case = Case {
    stages: &["moved.vs.asm", "tinted.ps.asm"],
    ..DIRECT3D
};

/// The first word is one that no stage reads, so that neither `b0` starts on a row.
const ROOT_CONSTANTS: Case = Case {
    root_signature: Some(
        "RootConstants(num32BitConstants=1, b5),
         RootConstants(num32BitConstants=2, b0, visibility=SHADER_VISIBILITY_VERTEX),
         RootConstants(num32BitConstants=4, b0, visibility=SHADER_VISIBILITY_PIXEL)",
    ),
    root_constants: &[9.0, 0.25, -0.25, 0.0, 1.0, 0.0, 0.0],
    picture: MOVED_PICTURE,
    ..PAIR
};

const PACKED: Case = Case {
    stages: &["packed.vs.asm", "packed.ps.asm"],
    paint: |_, _| [24.0, 493.0, 8.0, 9.0],
    ..DIRECT3D
};

const POINTS: Case = Case {
    topology: Topology::POINT_LIST,
    vertices: &[at(0.5, 0.5, RED), at(5.5, 1.5, GREEN)],
    picture: "
        r.......
        .....g..",
    ..PAIR
};

/// A vertex with this w, in the same place on the screen.
const fn deep([[x, y, z, _], color]: super::Vertex, w: f32) -> super::Vertex {
    [[x * w, y * w, z * w, w], color]
}

pub(super) const CASES: &[Case] = &[
    Case {
        name: "a vertex and a pixel shader, each with its own b0",
        resources: &[(Vertex, B0, &[step(1.0, 1.0)]), (Pixel, B0, ADD_GREEN)],
        picture: MOVED_PICTURE,
        ..PAIR
    },
    Case {
        name: "a geometry shader",
        stages: &["moved.vs.asm", "twice.gs.asm", "tinted.ps.asm"],
        resources: &[
            (Vertex, B0, &[step(-1.0, -1.0)]),
            (Geometry, B0, &[step(2.0, 4.0)]),
            (Pixel, B0, DROP_GREEN),
        ],
        vertices: [wedge_in([[1.0, 1.0, 0.0, 1.0]; 3]), CORNER].as_flattened(),
        picture: TWICE_PICTURE,
        ..DIRECT3D
    },
    Case {
        name: "root constants",
        ..ROOT_CONSTANTS
    },
    Case {
        name: "root constants past the limit",
        options: |options| options.push_constant_bytes = 24,
        root_constants: &[9.0, 0.25, -0.25],
        resources: &[(Pixel, B0, ADD_GREEN)],
        ..ROOT_CONSTANTS
    },
    Case {
        name: "root constants that two stages share",
        root_signature: Some("RootConstants(num32BitConstants=4, b0)"),
        root_constants: &[0.25, -0.25, 3.0, 4.0],
        paint: |_, _| [1.25, -0.25, 3.0, 5.0],
        ..ROOT_CONSTANTS
    },
    Case {
        name: "a descriptor table",
        stages: &["moved.vs.asm", "table.ps.asm"],
        root_signature: Some(
            "DescriptorTable(CBV(b0, numDescriptors=2), SRV(t1, numDescriptors=4, space=1),
                 visibility=SHADER_VISIBILITY_PIXEL),
             CBV(b0, visibility=SHADER_VISIBILITY_VERTEX),
             StaticSampler(s2, filter=FILTER_MIN_MAG_MIP_POINT)",
        ),
        resources: &[
            (Pixel, Register::new(ConstantBuffer, 1), &[[1.0, 1.0, 1.0, 0.5]]),
            (
                Pixel,
                Register {
                    class: ShaderResource,
                    index: 2,
                    space: 1,
                },
                &[WHITE],
            ),
            (
                Pixel,
                Register {
                    class: ShaderResource,
                    index: 3,
                    space: 1,
                },
                TEXELS,
            ),
            (
                Pixel,
                Register {
                    class: ShaderResource,
                    index: 4,
                    space: 1,
                },
                &[WHITE, [0.0, 0.0, 0.0, 0.5]],
            ),
        ],
        vertices: TEXTURED_FIGURE.as_flattened(),
        picture: TEXTURED_PICTURE,
        ..DIRECT3D
    },
    Case {
        name: "triangles with adjacency",
        stages: &["moved.vs.asm", "triangle-adjacency.gs.asm", "tinted.ps.asm"],
        topology: Topology::TRIANGLE_LIST_WITH_ADJACENCY,
        vertices: &[
            WEDGE[0],
            at(4.0, 0.0, [2.0; 4]),
            WEDGE[1],
            at(7.0, 7.0, [3.0; 4]),
            WEDGE[2],
            at(0.0, 3.0, [4.0; 4]),
        ],
        paint: |_, _| [2.0, 3.0, 4.0, 4.0],
        ..DIRECT3D
    },
    Case {
        name: "lines with adjacency",
        stages: &["moved.vs.asm", "line-adjacency.gs.asm", "tinted.ps.asm"],
        topology: Topology::LINE_LIST_WITH_ADJACENCY,
        vertices: &[CORNER[0], WEDGE[0], WEDGE[1], WEDGE[2]],
        paint: |_, _| BLUE,
        ..DIRECT3D
    },
    Case {
        name: "points",
        options: |options| options.point_size = true,
        ..POINTS
    },
    Case {
        name: "two streams",
        stages: &["moved.vs.asm", "streams.gs.asm", "tinted.ps.asm"],
        ..POINTS
    },
    Case {
        name: "packed varyings, read in part",
        ..PACKED
    },
    Case {
        name: "a vector that is read as a scalar",
        edits: &[("WIDE         0   xy  ", "WIDE         0   x   ")],
        ..PACKED
    },
    Case {
        name: "packed varyings, indexed in a geometry shader",
        stages: &["packed.vs.asm", "packed.gs.asm", "packed.ps.asm"],
        ..PACKED
    },
    Case {
        name: "interpolation modes",
        stages: &["modes.vs.asm", "modes.ps.asm"],
        vertices: &[deep(WEDGE[0], 2.0), deep(WEDGE[1], 1.0), deep(WEDGE[2], 4.0)],
        paint: |_, [x, y]| {
            let (right, lower) = ((x - 1.0) / 6.0, (y - 1.0) / 4.0);
            let first = 1.0 - right - lower;
            let w = 1.0 / (first / 2.0 + right + lower / 4.0);
            [w, 2.0 * first + right + 4.0 * lower, 2.0, w]
        },
        ..DIRECT3D
    },
    Case {
        name: "dual-source blending",
        stages: &["moved.vs.asm", "dual.ps.asm"],
        options: |options| options.dual_source_blending = true,
        blend: Some([BlendFactor::ONE, BlendFactor::SRC1_COLOR]),
        // Red, plus the clear colour times the second source.
        paint: |_, _| [1.0, 0.25, 0.0625, 1.5],
        ..DIRECT3D
    },
    Case {
        name: "class linkage",
        stages: &["moved.vs.asm", "linkage.ps.asm"],
        // Mesa 22.3's lavapipe writes out of bounds when a branch depends on a stage's fourth or later uniform buffer.
        options: |options| {
            let register = Register::new(RegisterClass::Driver, 0);
            options.bindings.push(vsir::BindingChoice {
                register,
                stage: None,
                set: 0,
                binding: 1,
            });
        },
        resources: &[
            (Pixel, B0, &[[1.0; 4]]),
            (Pixel, Register::new(ConstantBuffer, 3), &[WHITE, RED]),
            (
                Pixel,
                Register::new(ConstantBuffer, 13),
                &[WHITE, WHITE, WHITE, [0.0, 2.0, 3.0, 4.0]],
            ),
        ],
        driver_value: |kind, slot| match kind {
            DriverValueKind::FunctionTable => Some(vec![[1, 2, 3][slot as usize]]),
            _ => Some([[3, 1, 0, 0], [3, 0, 0, 0], [13, 2, 0, 0]][slot as usize].into()),
        },
        paint: |_, _| [1.0, 2.0, 3.0, 5.0],
        ..DIRECT3D
    },
];
