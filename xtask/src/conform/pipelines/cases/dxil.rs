//! What only shader model 6 has: mesh shaders, ray queries and waves of pixels.

use shader_common::{RegisterClass::ShaderResource, Stage::Pixel};

use super::{super::scene::INSTANCE_ID, *};

const COMPARED: Case = Case {
    stages: &["moved.vs.asm", "comparisons.ps.ll"],
    depths: &[0.1, 0.2, 0.3, 0.4],
    ..DIRECT3D
};

pub(super) const CASES: &[Case] = &[
    Case {
        name: "an amplification shader starts two meshes",
        stages: &["twice.as.ll", "twice.ms.ll", "twice.ps.ll"],
        suits: |variant| !variant.linked,
        picture: TWICE_PICTURE,
        ..DIRECT3D
    },
    Case {
        name: "helpers join quads but not waves",
        stages: &["moved.vs.asm", "waves.ps.ll"],
        paint: |_, [x, y]| {
            [
                (x as u32 & !1) as f32 + 0.5,
                (y as u32 ^ 1) as f32 + 0.5,
                1.0,
                1.0,
            ]
        },
        ..DIRECT3D
    },
    Case {
        name: "each kind of read takes its offset",
        stages: &["moved.vs.asm", "samples.ps.ll"],
        resources: &[(Pixel, Register::new(ShaderResource, 0), TEXELS)],
        paint: |_, _| [3.0, 3.0, 3.0, 3.0],
        ..DIRECT3D
    },
    Case {
        name: "each kind of comparison passes a nearer reference",
        paint: |_, _| [7.0, 3.0, 3.0, 1.0],
        ..COMPARED
    },
    Case {
        name: "each kind of comparison fails a farther reference",
        edits: &[("float 0.125", "float 0.375")],
        paint: |_, _| [0.0, 0.0, 2.0, 0.0],
        ..COMPARED
    },
    Case {
        name: "a ray query commits its candidate",
        stages: &["moved.vs.asm", "rays.ps.ll"],
        picture: "
            ........
            .hhhhk..
            .hhhk...
            .hk.....
            .k......",
        paint: |letter, [x, y]| match letter {
            'h' => [0.5, x / 6.0, (y - 1.0) / 4.0, INSTANCE_ID as f32],
            _ => BLACK,
        },
        ..DIRECT3D
    },
];
