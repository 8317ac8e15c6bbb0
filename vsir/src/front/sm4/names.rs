//! What RDEF adds to the declarations: names, and how many channels a texel has.

use dxcontainer::parts::rdef::{BindingFlags, BufferKind, RdefView, VariableFlags};

use super::{Lifter, operands::CLASSES};
use crate::ir::{Declarations, ResourceId, ResourceKind, Span};

/// Layouts can share their variables, so the search for the names of rows is bounded.
const MAX_LAYOUTS: usize = 32;
const MAX_VARIABLES: usize = 1024;

impl Lifter<'_> {
    /// Direct3D runs a shader whatever its RDEF holds, so one that cannot be read costs only the names.
    pub(super) fn name_resources(&mut self) {
        let Ok(Some(rdef)) = RdefView::of(&self.container) else {
            return;
        };
        let resources = &mut self.out.declarations_mut().resources;
        for binding in rdef.bindings().flatten() {
            for range in binding.ranges(self.version.has_ranges()) {
                let class = CLASSES.iter().position(|&class| class == range.class);
                let id = class.and_then(|class| self.tables.ranges[class].get(range.id));
                let Some(resource) = id
                    .map(|id| &mut resources[id.index()])
                    .filter(|it| it.name.is_none())
                else {
                    continue;
                };

                resource.name = Some(range.name());
                if let ResourceKind::Image(image) = &mut resource.kind {
                    let has = |flag| u8::from(binding.flags.contains(flag));
                    image.channels = 1
                        + has(BindingFlags::TEXTURE_COMPONENT_0)
                        + 2 * has(BindingFlags::TEXTURE_COMPONENT_1);
                }
            }
        }

        self.tables.counters.name(resources);
        if !self.options.strip {
            name_rows(&rdef, self.out.declarations_mut());
        }
    }
}

/// Names the rows that hold the variables that the compiler marked as used.
fn name_rows(rdef: &RdefView<'_>, all: &mut Declarations) {
    let named_buffers = (0..)
        .map(ResourceId)
        .zip(&all.resources)
        .filter_map(|(id, resource)| {
            let is_constant = matches!(resource.kind, ResourceKind::ConstantBuffer(_));
            Some((id, resource.name.as_ref().filter(|_| is_constant)?))
        });
    for (id, name) in named_buffers.take(MAX_LAYOUTS) {
        let mut layouts = rdef.buffers().take(MAX_LAYOUTS).flatten();
        let layout =
            layouts.find(|it| it.kind == BufferKind::CBUFFER && it.name.as_bytes() == name.as_bytes());
        let Some(layout) = layout else { continue };
        for variable in rdef.variables(&layout).take(MAX_VARIABLES).flatten() {
            if variable.flags.contains(VariableFlags::USED) {
                let start = variable.offset / 16;
                let end = variable.offset.saturating_add(variable.size).div_ceil(16);
                all.row_names
                    .add(id, Span { start, end }, &variable.name.to_str());
            }
        }
    }
}
