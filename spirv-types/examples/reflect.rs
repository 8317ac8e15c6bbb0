//! Reflects the stages of a pipeline: its bindings and push constants, and each block as a table and as Rust.
//!
//! `cargo run -p shaderlith-spirv-types --example reflect [MODULE.spv...]`

use std::{env, error::Error, fs};

use spirv_types::{Module, layout::Report, reflect::PipelineLayout, rustgen};

// `include_bytes!` does not align its bytes, and the reader does not need that.
const VERTEX: &[u8] = include_bytes!("../tests/inputs/modules/scene.vert.spv");
const FRAGMENT: &[u8] = include_bytes!("../tests/inputs/modules/scene.frag.spv");

fn main() -> Result<(), Box<dyn Error>> {
    let mut files = env::args_os()
        .skip(1)
        .map(fs::read)
        .collect::<Result<Vec<_>, _>>()?;
    if files.is_empty() {
        let fragment = Module::parse(FRAGMENT)?.reflect()?;
        println!(
            "lights[2].color is at byte {}\n",
            fragment.block("Scene")?.offset_of("lights[2].color")?
        );
        files = vec![VERTEX.into(), FRAGMENT.into()];
    }

    let mut stages = Vec::new();
    for file in &files {
        let reflection = Module::parse(file)?.reflect()?;
        stages.extend(reflection.interfaces()?);
        println!("{}", Report::new(&reflection.blocks(), None)?);
        println!("{}", rustgen::generate(&reflection.blocks(), None)?);
    }

    let pipeline = PipelineLayout::merge(&stages)?;
    for slot in &pipeline.bindings {
        println!(
            "set {}, binding {}: {} for {:?}",
            slot.set, slot.binding, slot.kind, slot.stages
        );
    }
    for range in &pipeline.push_constants {
        println!(
            "push constants: {} bytes at {} for {:?}",
            range.size, range.offset, range.stages
        );
    }
    Ok(())
}
