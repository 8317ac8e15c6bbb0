//! A TGSI vertex shader, linked to its fragment shader.

use shaderlith_wgpu::{
    DriverValues,
    shader_common::{DriverValueKind, Register, RegisterClass},
};
use wgpu::BufferUsages;

use crate::{GPU, draw::Draw, pair};

/// Its outputs are in another order than the inputs below, one is not read, and one is past wgpu's 16.
const VERTEX: &str = "VERT
    DCL IN[0]
    DCL IN[1]
    DCL OUT[0], POSITION
    DCL OUT[1], GENERIC[20]
    DCL OUT[2], GENERIC[1]
    DCL OUT[3], COLOR
    DCL CONST[0][0..1]
    IMM[0] FLT32 {0.5, 0.5, 0.0, 0.0}
    0: MOV OUT[0], IN[0]
    1: MAD OUT[1], IN[0], IMM[0], IMM[0]
    2: MOV OUT[2], CONST[0][0]
    3: MUL OUT[3], IN[1], CONST[0][1]
    4: END";

const FRAGMENT: &str = "FRAG
    DCL IN[0], COLOR, CONSTANT
    DCL IN[1], GENERIC[20], PERSPECTIVE
    DCL IN[2], POSITION, LINEAR
    DCL OUT[0], COLOR
    DCL SAMP[0]
    DCL SVIEW[0], 2D, FLOAT
    DCL TEMP[0]
    0: TEX TEMP[0], IN[1], SAMP[0], 2D
    1: MOV TEMP[0].z, IN[0].xxxx
    2: MOV TEMP[0].w, IN[2].zzzz
    3: MOV OUT[0], TEMP[0]
    4: END";

#[test]
fn a_linked_pair_draws() {
    let program = &pair(VERTEX, FRAGMENT).load(&GPU.device).unwrap();

    // OpenGL's z of -0.6 is a depth of 0.2, and would be clipped if it were taken as it is.
    let corner = |x: f32, y: f32, red: f32| [[x, y, -0.6, 1.0], [red, 0.0, 0.0, 0.0]];
    let corners = [
        corner(-1.0, -1.0, 0.8),
        corner(3.0, -1.0, 0.0),
        corner(-1.0, 3.0, 0.1),
    ];
    let corners = GPU.buffer(BufferUsages::VERTEX, &corners);
    let constants = GPU.buffer(BufferUsages::UNIFORM, &[[9.0_f32; 4], [0.5; 4]]);

    let (view, sampler) = (
        GPU.texture([2, 2, 1], wgpu::TextureFormat::Rg8Unorm, 1),
        GPU.device.create_sampler(&Default::default()),
    );
    let rows = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(4),
        ..Default::default()
    };
    GPU.queue.write_texture(
        view.texture().as_image_copy(),
        &[1, 2, 3, 4, 5, 6, 7, 8],
        rows,
        view.texture().size(),
    );

    let draw = Draw {
        program,
        size: [2, 2],
        samples: 1,
        topology: wgpu::PrimitiveTopology::TriangleList,
    };
    let bindings = program
        .bind()
        .buffer(Register::new(RegisterClass::ConstantBuffer, 0), &constants)
        .texture(Register::new(RegisterClass::ShaderResource, 0), &view)
        .sampler(Register::new(RegisterClass::Sampler, 0), &sampler)
        .driver_values(DriverValues::new().set(DriverValueKind::TargetHeight, &[2_f32]));
    let pixels = draw.run(bindings, |pass| {
        pass.set_vertex_buffer(0, corners.slice(..));
        pass.draw(0..3, 0..1);
    });
    // y points up, so the top row shows the texture's last. Blue is the first vertex's colour, 0.8 * 0.5.
    assert_eq!(
        pixels,
        [[5, 6, 102, 51], [7, 8, 102, 51], [1, 2, 102, 51], [3, 4, 102, 51]]
    );
}
