//! What only the draw knows reaches the shader through the `driver` buffer.

use shaderlith_wgpu::{
    DriverValues,
    shader_common::{DriverValueKind as Kind, Register, RegisterClass},
};
use wgpu::{BufferUsages, PrimitiveTopology, TextureViewDimension};

use crate::{GPU, compute, draw::Draw, pair};

/// A point for each vertex and instance, in that column and row of 4 by 4, and coloured with their numbers.
const NUMBERED_POINTS: &str = "vs_4_0
    dcl_input_sgv v0.x, vertex_id
    dcl_input_sgv v1.x, instance_id
    dcl_output_siv o0.xyzw, position
    dcl_output o1.xyzw
    dcl_temps 1
    utof r0.x, v0.x
    utof r0.y, v1.x
    mov r0.zw, l(0.0, 0.0, 0.0, 255.0)
    mad o0.xyzw, r0.xyzw, l(0.5, -0.5, 0.0, 0.0), l(-0.75, 0.75, 0.5, 1.0)
    div o1.xyzw, r0.xyzw, l(255.0, 255.0, 255.0, 255.0)
    ret";

/// Checks that a draw gives the shader these vertex numbers, for instances 0 and 1.
#[track_caller]
fn check_numbers(vertices: &[u8], bases: [i32; 2], draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
    let colour = "ps_4_0\ndcl_input_ps constant v1.xyzw\ndcl_output o0.xyzw\nmov o0.xyzw, v1.xyzw\nret";
    let program = &pair(NUMBERED_POINTS, colour).load(&GPU.device).unwrap();
    let values = DriverValues::new()
        .set(Kind::BaseVertex, &[bases[0].cast_unsigned()])
        .set(Kind::BaseInstance, &[bases[1].cast_unsigned()]);
    let points = Draw {
        program,
        size: [4, 4],
        samples: 1,
        topology: PrimitiveTopology::PointList,
    };
    let expected = |x, y| {
        if vertices.contains(&x) && y < 2 {
            [x, y, 0, 255]
        } else {
            [0; 4]
        }
    };
    let expected: Vec<_> = (0..16).map(|at| expected(at % 4, at / 4)).collect();
    assert_eq!(points.run(program.bind().driver_values(values), draw), expected);
}

#[test]
fn vertices_and_instances_count_from_zero_as_in_direct3d() {
    check_numbers(&[0, 1, 2], [5, 7], |pass| pass.draw(5..8, 7..9));
}

#[test]
fn an_indexed_vertex_has_its_index_whatever_the_offset() {
    let indices = GPU.buffer(BufferUsages::INDEX, &[3_u32, 1]);
    for offset in [100, -1] {
        check_numbers(&[1, 3], [offset, 40], |pass| {
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..2, offset, 40..42);
        });
    }
}

#[test]
fn the_rasteriser_has_a_sample_count_and_positions() {
    let pixel = "ps_4_1
        dcl_output o0.xyzw
        dcl_temps 1
        sampleinfo r0.x, rasterizer.x
        samplepos r0.yz, rasterizer.xxyx, l(1)
        mov r0.w, l(0.0)
        mad r0.xyzw, r0.xyzw, l(1.0, 16.0, 16.0, 0.0), l(0.0, 8.0, 8.0, 255.0)
        div o0.xyzw, r0.xyzw, l(255.0, 255.0, 255.0, 255.0)
        ret";
    let triangle = "vs_4_0\ndcl_input v0.xyzw\ndcl_output_siv o0.xyzw, position\nmov o0.xyzw, v0.xyzw\nret";
    let program = &pair(triangle, pixel).load(&GPU.device).unwrap();
    let corners = [
        [-1.0_f32, -1.0, 0.0, 1.0],
        [3.0, -1.0, 0.0, 1.0],
        [-1.0, 3.0, 0.0, 1.0],
    ];
    let corners = GPU.buffer(BufferUsages::VERTEX, &corners);
    // In sixteenths of a pixel, the second of four samples is at (14, 6). One that is not there reads as the centre.
    for (samples, expected) in [(1, [1, 8, 8, 255]), (4, [4, 14, 6, 255])] {
        let values = DriverValues::new().set(Kind::SampleCount, &[samples]);
        let draw = Draw {
            program,
            size: [1, 1],
            samples,
            topology: PrimitiveTopology::TriangleList,
        };
        let pixels = draw.run(program.bind().driver_values(values), |pass| {
            pass.set_vertex_buffer(0, corners.slice(..));
            pass.draw(0..3, 0..1);
        });
        assert_eq!(pixels, [expected]);
    }
}

#[test]
fn arrays_have_layer_counts_that_also_bound_their_loads() {
    let program = compute::load(
        "cs_5_0
        dcl_resource_texture2darray (uint,uint,uint,uint) t0
        dcl_resource_texturecubearray (float,float,float,float) t1
        dcl_resource_texture1darray (float,float,float,float) t2
        dcl_uav_raw u0
        dcl_temps 1
        dcl_thread_group 1, 1, 1
        resinfo_uint r0.xyzw, l(0), t0.xyzw
        store_raw u0.xyzw, l(0), r0.xyzw
        resinfo_uint r0.xyzw, l(0), t1.xyzw
        store_raw u0.xyzw, l(16), r0.xyzw
        resinfo_uint r0.xyzw, l(0), t2.xyzw
        store_raw u0.xyzw, l(32), r0.xyzw
        ld r0.x, l(1, 0, 0, 0), t0.xxxx
        ld r0.y, l(1, 0, 2, 0), t0.xxxx
        ld r0.z, l(1, 0, 3, 0), t0.xxxx
        ld r0.w, l(1, 0, -1, 0), t0.xxxx
        store_raw u0.xyzw, l(48), r0.xyzw
        ret",
    );
    let numbers = GPU.texture([2, 1, 3], wgpu::TextureFormat::R32Uint, 1);
    let rows = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(8),
        rows_per_image: Some(1),
    };
    let (texture, texels) = (numbers.texture(), [10_u32, 11, 20, 21, 30, 31]);
    GPU.queue.write_texture(
        texture.as_image_copy(),
        bytemuck::cast_slice(&texels),
        rows,
        texture.size(),
    );
    let as_cubes = wgpu::TextureViewDescriptor {
        dimension: Some(TextureViewDimension::CubeArray),
        ..Default::default()
    };
    let cubes = GPU
        .texture([4, 4, 12], wgpu::TextureFormat::Rgba8Unorm, 1)
        .texture()
        .create_view(&as_cubes);
    let views = [
        numbers,
        cubes,
        GPU.texture([8, 1, 5], wgpu::TextureFormat::Rgba8Unorm, 1),
    ];

    let results = compute::storage(&[9; 16]);
    let mut bindings = program
        .bind()
        .buffer(Register::new(RegisterClass::UnorderedAccess, 0), &results);
    let mut values = DriverValues::new();
    for ((index, view), layers) in (0..).zip(&views).zip([3_u32, 2, 5]) {
        let register = Register::new(RegisterClass::ShaderResource, index);
        bindings = bindings.texture(register, view);
        values = values.set_for(Kind::LayerCount, register, &[layers]);
    }
    compute::run(&program, bindings.driver_values(values));
    let expected = [[2, 1, 3, 1], [4, 4, 2, 1], [8, 5, 0, 1], [11, 31, 0, 0]];
    assert_eq!(GPU.read_buffer::<[u32; 4]>(&results).unwrap(), expected);
}
