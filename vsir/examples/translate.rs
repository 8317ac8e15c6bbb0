//! Translates a Direct3D vertex and pixel shader for wgpu, and prints what a pipeline needs to know of them.
//!
//! `cargo run -p shaderlith-vsir --example translate [VERTEX PIXEL]` takes containers or assembly text.

use std::{env, error::Error, fs};

use vsir::{
    BindingChoice, Options, Target, Translation, Translator,
    shader_common::{Register, RegisterClass, Stage},
};

const VERTEX: &str = "vs_4_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_input v0.xyzw
dcl_output_siv o0.xyzw, position
dcl_output o1.xy
add o0.xyzw, v0.xyzw, cb0[0].xyzw
mov o1.xy, v0.xyxx
ret";

const PIXEL: &str = "ps_4_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_sampler s0, mode_default
dcl_resource_texture2d (float,float,float,float) t0
dcl_input_ps linear v1.xy
dcl_output o0.xyzw
dcl_temps 1
sample r0.xyzw, v1.xyxx, t0.xyzw, s0
mul o0.xyzw, r0.xyzw, cb0[0].xyzw
ret";

fn main() -> Result<(), Box<dyn Error>> {
    let (vertex, pixel) = match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => (VERTEX.into(), PIXEL.into()),
        [vertex, pixel] => (fs::read(vertex)?, fs::read(pixel)?),
        _ => return Err("give a vertex shader and a pixel shader, or nothing".into()),
    };

    // Every resource has a binding of its own by default. This moves the pixel shader's t0 to another group.
    let register = Register::new(RegisterClass::ShaderResource, 0);
    let bindings = vec![BindingChoice {
        register,
        stage: Some(Stage::Pixel),
        set: 2,
        binding: 0,
    }];
    // A translator keeps its buffers between shaders. Give each thread its own.
    let mut translator = Translator::new(Options {
        bindings,
        ..Options::new(Target::Wgpu)
    });

    // The pixel shader goes first, so that the vertex shader's outputs can be made to match its inputs.
    let pixel = translator.translate(&pixel)?;
    translator.options_mut().next_stage = Some(pixel.interface.clone());
    let vertex = translator.translate(&vertex)?;

    describe(&vertex);
    describe(&pixel);
    Ok(())
}

fn describe(Translation { spirv, interface }: &Translation) {
    println!("{} shader, {} words of SPIR-V", interface.stage, spirv.len());
    for input in &interface.inputs {
        if let (Some(semantic), Some(location)) = (&input.semantic, input.location) {
            println!(
                "  {semantic:?} {} is at location {location}",
                input.semantic_index.unwrap_or(0)
            );
        }
    }
    for resource in &interface.bindings {
        if let (Some(register), Some(set), Some(binding)) =
            (resource.register, resource.set, resource.binding)
        {
            println!(
                "  {register} is a {} at group {set}, binding {binding}",
                resource.kind
            );
        }
    }
}
