//! The JSON that users edit: dumps, and the options of a translation.

use dxcontainer::Container;
use vsir::{Options, pack::Key};

use super::{LIMITS, must, ok, survives_serde, translation};
use crate::Translated;

/// What options are tried on. Between them they have each class of register, and two stages that link.
pub(crate) const SHADERS: [&str; 4] = [
    include_str!("../../shaders/vertex.asm"),
    include_str!("../../shaders/pixel.asm"),
    include_str!("../../shaders/compute.asm"),
    include_str!("../../shaders/vertex.tgsi"),
];

pub(crate) fn run(bytes: &[u8], translated: &mut Vec<Translated>) {
    if let Ok(file) = toolkit::build(bytes) {
        super::verbs::run(&file);
    }
    if let Ok(dump) = serde_json::from_slice::<dxcontainer::dump::Dump>(bytes) {
        survives_serde(&dump);
        if let Some(file) = ok(dump.build(LIMITS)) {
            must(Container::parse(&file), "reading a built dump");
        }
    }
    if let Ok(dump) = serde_json::from_slice::<spirv_types::Dump>(bytes) {
        survives_serde(&dump);
        if let Some(module) = ok(dump.build()) {
            must(
                spirv_types::Module::parse(&module.to_bytes()),
                "reading a built dump",
            );
        }
    }
    if let Ok(dump) = serde_json::from_slice::<tgsi::Dump>(bytes) {
        super::tgsi::shader(dump.shader);
    }
    if let Ok(options) = serde_json::from_slice::<Options>(bytes) {
        survives_serde(&options);
        super::print(Key::new(bytes, &options));
        for shader in SHADERS {
            translation::translate(shader.as_bytes(), options.clone(), translated);
        }
    }
}
