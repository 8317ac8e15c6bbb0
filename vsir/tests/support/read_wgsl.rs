//! What wgpu does with WGSL: naga reads it, and writes SPIR-V.

use naga::{
    back::spv,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use shader_common::Interface;
use vsir::{Source, Translation};

/// Reads WGSL, which must be valid and have the interface's entry point and bindings.
#[track_caller]
pub fn read_back(text: &str, interface: &Interface) -> (naga::Module, ModuleInfo) {
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| panic!("{}\n{text}", error.emit_to_string(text)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}\n{text}", error.emit_to_string(text)));

    let entry_points: Vec<_> = module.entry_points.iter().map(|entry| &entry.name).collect();
    assert_eq!(entry_points, [&interface.entry_point], "{text}");

    let bound = module
        .global_variables
        .iter()
        .filter_map(|(_, variable)| variable.binding);
    let mut found: Vec<_> = bound.map(|slot| (Some(slot.group), Some(slot.binding))).collect();
    let used = interface.bindings.iter().filter(|binding| binding.used);
    let mut listed: Vec<_> = used.map(|binding| (binding.set, binding.binding)).collect();
    found.sort_unstable();
    listed.sort_unstable();
    assert_eq!(found, listed, "{text}");
    (module, info)
}

#[track_caller]
pub fn as_spirv(source: &Source) -> Translation {
    let (module, info) = read_back(&source.text, &source.interface);
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        ..Default::default()
    };
    Translation {
        spirv: spv::write_vec(&module, &info, &options, None).unwrap(),
        interface: source.interface.clone(),
    }
}
