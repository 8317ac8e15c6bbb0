//! Declares resources, arrays, shared memory and the variables that functions share.

use shader_common::{Dimension, Feature, ScalarType, Stage};

use super::{Writer, demands::Subject, expression::Bond, lacks, text::put};
use crate::{
    Result,
    back::{
        plan::{
            DriverLayout, Form, Layout,
            formats::{self, Channels, Encoding},
            interface::{access_of, compares},
            scan::Use,
        },
        source::tree::{Storage, Type, VariableId},
    },
    binding::{Placement, Slot},
    ir::{ArrayId, Image, ResourceId, SharedId},
};

/// The most elements of an array's constructor that Chromium takes.
const LONGEST_TABLE: u32 = 32_767;

impl Writer<'_> {
    /// Writes what must come before all declarations.
    pub(super) fn directives(&mut self) {
        let needs = self.demands.needs;
        let features = &self.demands.features;
        let directives = [
            (
                features.contains(Feature::ShaderClipDistance),
                "enable clip_distances;\n",
            ),
            (
                features.contains(Feature::DualSrcBlend),
                "enable dual_source_blending;\n",
            ),
            (
                features.contains(Feature::GeometryShader),
                "enable primitive_index;\n",
            ),
            // naga has the functions, but refuses the directive.
            (
                needs.subgroups && !self.plan.options.native_wgsl,
                "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n",
            ),
            // Direct3D and OpenGL let a pixel shader sample inside any branch.
            (
                self.demands.derivatives,
                "diagnostic(off, derivative_uniformity);\n",
            ),
        ];
        for (is_needed, directive) in directives {
            put!(self.out, is_needed.then_some(directive));
        }
    }

    /// Starts a declaration that takes several lines, or a run of those that take one.
    pub(super) fn paragraph(&mut self) {
        put!(self.out, (!self.out.as_str().is_empty()).then_some('\n'));
    }

    pub(super) fn globals(&mut self, driver_slot: Option<Slot>) -> Result<()> {
        let ids = || (0..self.plan.resources.len() as u32).map(ResourceId);
        let named = ids().filter(|&id| self.plan.use_of(id).contains(Use::NAMED));
        named.clone().for_each(|id| self.structure(id));
        if named.clone().next().is_some() || driver_slot.is_some() {
            self.paragraph();
        }
        for id in named {
            if let Placement::Descriptor(slot) = self.plan.placement(id) {
                self.resource(id, slot)?;
            }
        }
        if let Some(slot) = driver_slot {
            self.slot(slot);
            let rows = self.demands.driver.size() / DriverLayout::ROW_BYTES;
            put!(self.out, "var<uniform> driver: array<vec4u, ", rows, ">;\n");
        }

        (0..self.plan.declarations.shared.len() as u32).try_for_each(|id| self.shared(SharedId(id)))?;
        (0..self.plan.declarations.arrays.len() as u32).try_for_each(|id| self.array(ArrayId(id)))?;
        // The variables that change come first.
        let changing = (0..)
            .zip(&self.tree.variables)
            .take_while(|(_, variable)| variable.storage != Storage::Fixed);
        for (id, variable) in changing.filter(|(_, variable)| variable.storage == Storage::Global) {
            put!(
                self.out,
                "var<private> ",
                VariableId(id),
                ": ",
                variable.ty,
                ";\n"
            );
        }
        if self.outline.notes_discards {
            put!(self.out, "var<private> _is_discarded: bool;\n");
        }
        if self.outline.is_in_lockstep {
            self.lockstep_globals();
        }
        Ok(())
    }

    fn slot(&mut self, slot: Slot) {
        put!(self.out, "@group(", slot.set, ") @binding(", slot.binding, ") ");
    }

    fn structure(&mut self, id: ResourceId) {
        let members = self.symbols.members(id);
        if members.first().is_none_or(|first| first.name.is_none()) {
            return;
        }
        let names = &self.symbols.names;
        self.paragraph();
        put!(
            self.out,
            "struct ",
            &names[self.symbols.resources[id.index()].structure],
            " {\n"
        );
        for member in members {
            let row = Type::new(member.scalar, 4);
            put!(self.out, "    ", member.name.map(|name| &names[name]), ": ");
            match member.rows.end - member.rows.start {
                1 => put!(self.out, row, ",\n"),
                rows => put!(self.out, "array<", row, ", ", rows, ">,\n"),
            }
        }
        put!(self.out, "}\n");
    }

    fn resource(&mut self, id: ResourceId, slot: Slot) -> Result<()> {
        let resource = self.plan.resource(id);
        if resource.count != Some(1) {
            return Err(lacks("a computed element of a long array of resources"));
        }
        let how = self.plan.use_of(id);
        let name = self.symbols.resource(id);
        if how.contains(Use::WRITTEN) && self.plan.stage != Stage::Compute {
            let in_pixels = self.is_pixel().then_some(Feature::FragmentStoresAndAtomics);
            self.demands
                .features
                .insert(in_pixels.unwrap_or(Feature::VertexPipelineStoresAndAtomics));
        }

        self.slot(slot);
        match self.plan.resources[id.index()].form {
            Form::Rows(rows) | Form::Pushed(rows) => {
                put!(self.out, "var<uniform> ", name, ": ");
                match self.symbols.members(id) {
                    [only] if only.name.is_none() => {
                        put!(self.out, "array<", Type::new(only.scalar, 4), ", ", rows, '>')
                    }
                    _ => put!(
                        self.out,
                        &self.symbols.names[self.symbols.resources[id.index()].structure]
                    ),
                }
            }
            Form::Image(image, None) if image.dimension != Dimension::Buffer => {
                put!(self.out, "var ", name, ": ");
                self.texture_type(&image, how, resource.is_writable())?;
            }
            Form::Words(_) | Form::Image(..) => {
                let access = how.contains(Use::WRITTEN).then_some(", read_write");
                put!(self.out, "var<storage", access, "> ", name, ": array<");
                self.word_type(Subject::Resource(id));
                put!(self.out, '>');
            }
            Form::AccelerationStructure => return Err(super::lacks("ray queries")),
            Form::Sampler => {
                put!(
                    self.out,
                    "var ",
                    name,
                    ": sampler",
                    compares(resource, how).then_some("_comparison")
                )
            }
        }
        put!(self.out, ";\n");
        Ok(())
    }

    fn word_type(&mut self, subject: Subject) {
        let words = self.words(subject);
        put!(
            self.out,
            words.is_atomic.then_some("atomic<"),
            words.scalar,
            words.is_atomic.then_some('>')
        );
    }

    fn texture_type(&mut self, image: &Image, how: Use, is_storage: bool) -> Result<()> {
        let is_cube = image.dimension == Dimension::Cube;
        let refusals = [
            (image.multisampled && is_storage, "multisampled storage images"),
            (
                image.multisampled && image.arrayed,
                "arrays of multisampled images",
            ),
            (image.scalar == ScalarType::U64, "64-bit integers"),
            (is_cube && is_storage, "writable cube images"),
        ];
        if let Some((_, what)) = refusals.into_iter().find(|&(applies, _)| applies) {
            return Err(lacks(what));
        }
        if is_cube && image.arrayed {
            self.demands.features.insert(Feature::ImageCubeArray);
        }

        let is_depth = how.contains(Use::COMPARED);
        let family = match (is_storage, image.multisampled, is_depth) {
            (true, _, _) => "storage_",
            (_, true, _) => "multisampled_",
            (_, _, true) => "depth_",
            (false, false, false) => "",
        };
        put!(
            self.out,
            "texture_",
            family,
            image.dimension.name(),
            image.arrayed.then_some("_array")
        );
        if let Some(format) = image.format.filter(|_| is_storage) {
            if formats::is_extended(format) {
                self.demands
                    .features
                    .insert(Feature::ShaderStorageImageExtendedFormats);
            }
            put!(self.out, '<');
            Channels::of(format)
                .into_iter()
                .for_each(|channels| self.texel_format(channels));
            let access = access_of(how, false);
            put!(self.out, ", ", access.name(), '>');
        } else if !is_depth {
            put!(self.out, '<', image.scalar, '>');
        }
        Ok(())
    }

    fn texel_format(&mut self, Channels { encoding, bits }: Channels) {
        match bits {
            [11, 11, 10] => put!(self.out, "rg11b10u"),
            [10, 10, 10, 2] => put!(self.out, "rgb10a2"),
            _ => put!(self.out, &"rgba"[..bits.len()], bits[0]),
        }
        put!(
            self.out,
            match encoding {
                Encoding::Float => "float",
                Encoding::Unorm => "unorm",
                Encoding::Snorm => "snorm",
                Encoding::Uint => "uint",
                Encoding::Sint => "sint",
            }
        );
    }

    fn shared(&mut self, id: SharedId) -> Result<()> {
        if !self.demands.is_accessed(Subject::Shared(id)) {
            return Ok(());
        }
        let memory = &self.plan.declarations.shared[id.index()];
        Layout::check_bytes(self.plan, memory.bytes)?;
        let words = memory.bytes / memory.word.bytes();
        self.demands.needs.add_shared_memory(4 * words);
        put!(self.out, "var<workgroup> shared", id.0, ": array<");
        self.word_type(Subject::Shared(id));
        put!(self.out, ", ", words, ">;\n");
        Ok(())
    }

    /// A table is of floats only if each has a literal.
    pub(super) fn scalar_of_array(&self, id: ArrayId) -> ScalarType {
        let wanted = self.tree.arrays[id.index()];
        if wanted == ScalarType::F32 && self.symbols.has_odd_floats[id.index()] {
            ScalarType::U32
        } else {
            wanted
        }
    }

    /// After its last row, an array has one of zeros for stray reads and, unless it is a table, one for stray writes.
    fn array(&mut self, id: ArrayId) -> Result<()> {
        if !self.demands.arrays[id.index()] {
            return Ok(());
        }
        let all = self.plan.declarations;
        let array = &all.arrays[id.index()];
        let row = Type::new(self.scalar_of_array(id), array.components);
        let Some(table) = array.table else {
            put!(
                self.out,
                "var<private> x",
                id.0,
                ": array<",
                row,
                ", ",
                array.length + 2,
                ">;\n"
            );
            return Ok(());
        };
        if array.length >= LONGEST_TABLE {
            return Err(lacks(format!("a table of {LONGEST_TABLE} rows or more")));
        }
        put!(
            self.out,
            "var<private> x",
            id.0,
            " = array<",
            row,
            ", ",
            array.length + 1,
            ">(\n"
        );
        for &words in table.of(&all.table_rows).iter().chain(&[[0; 4]]) {
            put!(self.out, "    ");
            self.literal(row, words, Bond::Loose);
            put!(self.out, ",\n");
        }
        put!(self.out, ");\n");
        Ok(())
    }
}
