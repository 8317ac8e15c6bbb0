//! What RDEF adds to the declarations: names, and how many channels a texel has.

use dxcontainer::{
    parts::rdef::{BindingFlags, InputType, RdefView},
    sm4::OperandKind as Kind,
};

use super::{Lifter, operands::range_class};
use crate::ir::ResourceKind;

/// Before model 5.1 an array is as many resources, and no class has more slots than this.
const MAX_SLOTS: u32 = 128;

fn kind_of(input_type: InputType) -> Kind {
    match input_type {
        InputType::CBUFFER => Kind::ConstantBuffer,
        InputType::SAMPLER => Kind::Sampler,
        InputType::TBUFFER | InputType::TEXTURE | InputType::STRUCTURED | InputType::RAW => Kind::Resource,
        _ => Kind::Uav,
    }
}

impl Lifter<'_> {
    /// Direct3D runs a shader whatever its RDEF holds, so one that cannot be read costs only the names.
    pub(super) fn name_resources(&mut self) {
        let Ok(Some(rdef)) = RdefView::of(&self.container) else { return };
        let resources = &mut self.out.declarations_mut().resources;
        for binding in rdef.bindings().flatten() {
            let ranges = &self.tables.ranges[range_class(kind_of(binding.input_type)).unwrap_or(0)];
            let (first, count) = if self.version.has_ranges() {
                (binding.range_id, 1)
            } else {
                (binding.register, binding.count.clamp(1, MAX_SLOTS))
            };
            for element in 0..count {
                let Some(id) =
                    ranges.get(first.wrapping_add(element)).filter(|id| resources[id.index()].name.is_none())
                else {
                    continue;
                };
                let (resource, name) = (&mut resources[id.index()], binding.name.to_str());
                if let ResourceKind::Image(image) = &mut resource.kind {
                    let has = |flag| u8::from(binding.flags.contains(flag));
                    image.channels = 1
                        + has(BindingFlags::TEXTURE_COMPONENT_0)
                        + 2 * has(BindingFlags::TEXTURE_COMPONENT_1);
                }
                resource.name =
                    Some(if count == 1 { name.into_owned() } else { format!("{name}[{element}]") });
            }
        }
        for (owner, counter) in self.tables.counters.iter() {
            resources[counter.index()].name =
                resources[owner as usize].name.as_ref().map(|name| [name, "_counter"].concat());
        }
    }
}
