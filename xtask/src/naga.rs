//! What wgpu does to a module: naga parses it, validates it and writes new code.

use std::{collections::HashMap, fs, path::PathBuf};

use anyhow::{Result, anyhow};
use naga::{
    Expression, Module,
    back::spv,
    proc::{BoundsCheckPolicies, BoundsCheckPolicy},
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use spirv_types::spirv::{Op, StorageClass};

const HEADER_WORDS: usize = 5;
const BOUND_WORD: usize = 3;

/// Unoptimised, naga needs this much to recurse through a long expression.
pub const STACK_BYTES: usize = 256 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    input: PathBuf,
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (module, info) = accept(&fs::read(&arguments.input)?)?;
    let words = rewrite(&module, &info, BoundsCheckPolicy::Unchecked)?;
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    Ok(fs::write(&arguments.output, bytes)?)
}

/// The SPIR-V that wgpu gives a driver. On a device without robust image access, its policy is `Restrict`.
pub fn rewrite(module: &Module, info: &ModuleInfo, image_load: BoundsCheckPolicy) -> Result<Vec<u32>> {
    let options = spv::Options {
        bounds_check_policies: BoundsCheckPolicies {
            image_load,
            ..Default::default()
        },
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    };
    without_shared_strides(&spv::write_vec(module, info, &options, None)?)
}

/// Whether the policy for loads from images changes the module's code.
pub fn loads_texels(module: &Module) -> bool {
    let mut expressions = module
        .functions
        .iter()
        .flat_map(|(_, function)| function.expressions.iter());
    expressions.any(|(_, expression)| matches!(expression, Expression::ImageLoad { .. }))
}

/// naga gives every array a stride, which spirv-val forbids in shared memory and drivers ignore there.
/// So pointers into shared memory get copies of their array types, which have no decoration.
fn without_shared_strides(words: &[u32]) -> Result<Vec<u32>> {
    let module = spirv_types::Module::from_words(words)?;
    let (mut out, mut bound, mut copies) = (words[..HEADER_WORDS].to_vec(), module.bound(), HashMap::new());
    for instruction in module.instructions() {
        let head = (instruction.operands.len() as u32 + 1) << 16 | u32::from(instruction.opcode);
        let plain = |ty: u32| copies.get(&ty).copied().unwrap_or(ty);
        match (instruction.op(), instruction.operands) {
            (Some(Op::TypeArray), &[id, element, length]) => {
                out.extend([head, id, element, length, head, bound, plain(element), length]);
                copies.insert(id, bound);
                bound += 1;
            }
            (Some(Op::TypePointer), &[id, class, pointee]) if class == StorageClass::Workgroup as u32 => {
                out.extend([head, id, class, plain(pointee)])
            }
            (_, operands) => out.extend([head].iter().chain(operands)),
        }
    }
    out[BOUND_WORD] = bound;
    Ok(out)
}

fn validate(module: &Module) -> Result<ModuleInfo> {
    Ok(Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(module)
        .map_err(|error| error.into_inner())?)
}

/// Parses and validates with wgpu's options, for a device that has every feature.
pub fn accept(bytes: &[u8]) -> Result<(Module, ModuleInfo)> {
    let options = naga::front::spv::Options {
        strict_capabilities: true,
        adjust_coordinate_space: false,
        ..Default::default()
    };
    let module = std::panic::catch_unwind(|| naga::front::spv::parse_u8_slice(bytes, &options));
    let module = module.map_err(|_| anyhow!("naga panicked"))??;
    validate(&module).map(|info| (module, info))
}

/// Parses and validates WGSL.
pub fn read_wgsl(text: &str) -> Result<()> {
    validate(&naga::front::wgsl::parse_str(text)?).map(drop)
}
