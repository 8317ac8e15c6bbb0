//! The entry point, and its inputs and outputs.
//!
//! A compute shader takes each input as a parameter, since a browser sees a structure as uniform only if all of it
//! is. Other functions are handed the same inputs, for the same reason.

use shader_common::{BuiltIn, DriverValueKind, Feature, Interpolation, Sampling, ScalarType, Stage};

use super::{
    Writer,
    expression::{Bond, UINT},
    lacks,
    text::{Indent, Lanes, put},
};
use crate::{
    Error, Result,
    back::{
        plan::{Holder, Side, interface::ENTRY_POINT, scan::Use},
        source::{
            names::Name,
            tree::{Action, ExpressionId, Type},
        },
    },
    ir::{InputId, Mask, OutputId, Place, Swizzle, Varying},
};

/// WGSL's name of a built-in that the plan lets through.
pub(super) fn builtin_name(builtin: BuiltIn) -> &'static str {
    match builtin {
        BuiltIn::POSITION | BuiltIn::FRAG_COORD => "position",
        BuiltIn::CLIP_DISTANCE => "clip_distances",
        BuiltIn::VERTEX_INDEX => "vertex_index",
        BuiltIn::INSTANCE_INDEX => "instance_index",
        BuiltIn::PRIMITIVE_ID => "primitive_index",
        BuiltIn::FRONT_FACING => "front_facing",
        BuiltIn::SAMPLE_ID => "sample_index",
        BuiltIn::SAMPLE_MASK => "sample_mask",
        BuiltIn::FRAG_DEPTH => "frag_depth",
        BuiltIn::NUM_WORKGROUPS => "num_workgroups",
        BuiltIn::WORKGROUP_ID => "workgroup_id",
        BuiltIn::LOCAL_INVOCATION_ID => "local_invocation_id",
        BuiltIn::GLOBAL_INVOCATION_ID => "global_invocation_id",
        BuiltIn::LOCAL_INVOCATION_INDEX => "local_invocation_index",
        BuiltIn::SUBGROUP_SIZE => "subgroup_size",
        BuiltIn::SUBGROUP_LOCAL_INVOCATION_ID => "subgroup_invocation_id",
        _ => "",
    }
}

/// A member of `Input` or `Output`, as one varying sees it.
#[derive(Clone, Copy)]
struct Field<'a> {
    varying: &'a Varying,
    holder: &'a Holder,
    name: Name,
    /// What stands before the name.
    owner: &'static str,
}

impl Field<'_> {
    /// Whether its varying is the first that has it.
    fn is_own(&self) -> bool {
        self.holder.exists() && self.holder.shared_with.is_none()
    }

    /// SPIR-V's sample mask is an array too, but WGSL's is not.
    fn is_array(&self) -> bool {
        self.varying.place == Place::BuiltIn(BuiltIn::CLIP_DISTANCE)
    }

    fn component(&self, lane: u8) -> Option<u8> {
        let component = lane
            .checked_sub(self.varying.component)?
            .saturating_add(self.holder.first);
        (component < self.holder.length).then_some(component)
    }
}

impl<'a> Writer<'a> {
    fn input(&self, at: usize) -> Field<'a> {
        Field {
            varying: &self.plan.declarations.inputs[at],
            holder: &self.plan.inputs[at],
            name: self.symbols.inputs[at],
            owner: if self.plan.stage == Stage::Compute {
                ""
            } else {
                "input."
            },
        }
    }

    fn output(&self, at: usize) -> Field<'a> {
        Field {
            varying: &self.plan.declarations.outputs[at],
            holder: &self.plan.outputs[at],
            name: self.symbols.outputs[at],
            owner: "output.",
        }
    }

    fn has_inputs(&self) -> bool {
        self.plan.inputs.iter().any(Holder::exists)
    }

    fn has_outputs(&self) -> bool {
        self.plan.stage == Stage::Vertex || self.plan.outputs.iter().any(Holder::exists)
    }

    fn has_output(&self, builtin: BuiltIn) -> bool {
        self.plan
            .declarations
            .outputs
            .iter()
            .any(|output| output.place == Place::BuiltIn(builtin))
    }

    /// Refuses what the stage asks for and WGSL lacks, and notes the features of its varyings.
    pub(super) fn check_stage(&mut self) -> Result<()> {
        let all = self.plan.declarations;
        if all.modes.subgroup_size.is_some() {
            return Err(lacks("a required wave size"));
        }
        if all.modes.quads.is_some() {
            return Err(lacks(
                "derivatives, or quads of two by two, outside pixel shaders",
            ));
        }
        if self.is_pixel() && all.modes.post_depth_coverage {
            return Err(lacks("post-depth coverage"));
        }
        if self.is_pixel() && all.modes.early_tests && self.minds_early_tests() {
            if !self.plan.options.native_wgsl {
                let why = "a browser cannot be made to test depth before a pixel shader runs, though native wgpu can";
                return Err(Error::needs_option(why, "native_wgsl"));
            }
            self.demands.needs.early_depth_test = true;
        }

        for varying in all.inputs.iter().chain(&all.outputs) {
            let is_per_sample = varying.sampling == Some(Sampling::Sample) && varying.place != Place::Nowhere;
            let feature = match varying.place {
                Place::BuiltIn(BuiltIn::FRAG_COORD) if is_per_sample => {
                    return Err(lacks("the position at each sample"));
                }
                Place::BuiltIn(BuiltIn::CLIP_DISTANCE) => Some(Feature::ShaderClipDistance),
                Place::BuiltIn(BuiltIn::PRIMITIVE_ID) => Some(Feature::GeometryShader),
                Place::BuiltIn(BuiltIn::SAMPLE_ID) => Some(Feature::SampleRateShading),
                Place::BuiltIn(BuiltIn::SUBGROUP_SIZE | BuiltIn::SUBGROUP_LOCAL_INVOCATION_ID) => {
                    self.need_subgroups().map(|()| None)?
                }
                Place::Nowhere | Place::BuiltIn(_) | Place::Location(_) => {
                    is_per_sample.then_some(Feature::SampleRateShading)
                }
            };
            self.demands.features.extend(feature);
        }
        if Side::outputs(self.plan).is_dual_source()
            && all
                .outputs
                .iter()
                .any(|it| matches!(it.place, Place::Location(_)))
        {
            self.demands.features.insert(Feature::DualSrcBlend);
        }
        Ok(())
    }

    /// Whether it can be told if depth is tested before the shader runs, or after.
    fn minds_early_tests(&self) -> bool {
        self.plan
            .scan
            .resources
            .iter()
            .any(|usage| usage.how.contains(Use::WRITTEN))
            || self.has_output(BuiltIn::FRAG_DEPTH)
            || self.has_output(BuiltIn::SAMPLE_MASK)
            || self
                .tree
                .statements
                .iter()
                .any(|statement| statement.action == Action::Discard)
    }

    /// Declares `Input` and `Output`.
    pub(super) fn varyings(&mut self) -> Result<()> {
        if self.has_inputs() && self.plan.stage != Stage::Compute {
            self.paragraph();
            put!(self.out, "struct Input {\n");
            self.members(&Side::inputs(self.plan));
            put!(self.out, "}\n");
        }
        if self.has_outputs() {
            self.paragraph();
            put!(self.out, "struct Output {\n");
            self.members(&Side::outputs(self.plan));
            if let Some(name) = self.symbols.spare_position {
                put!(
                    self.out,
                    "    @builtin(position) ",
                    &self.symbols.names[name],
                    ": vec4f,\n"
                );
            }
            put!(self.out, "}\n");
            if self.tree.functions.len() > 1 {
                put!(self.out, "\nvar<private> output: Output;\n");
            }
        }
        Ok(())
    }

    fn members(&mut self, side: &Side<'_>) {
        for at in 0..side.varyings.len() {
            let field = if side.is_input {
                self.input(at)
            } else {
                self.output(at)
            };
            if field.is_own() {
                put!(self.out, "    ");
                self.attributes(side, &field);
                self.typed_name(&field);
                put!(self.out, ",\n");
            }
        }
    }

    fn attributes(&mut self, side: &Side<'_>, field: &Field<'_>) {
        match field.varying.place {
            Place::Nowhere => {}
            Place::BuiltIn(builtin) => {
                let is_invariant = builtin == BuiltIn::POSITION && field.varying.invariant;
                put!(
                    self.out,
                    "@builtin(",
                    builtin_name(builtin),
                    ") ",
                    is_invariant.then_some("@invariant ")
                );
            }
            Place::Location(source) if side.is_dual_source() => {
                put!(self.out, "@location(0) @blend_src(", source, ") ")
            }
            Place::Location(location) => {
                put!(self.out, "@location(", location, ") ");
                let stated = side.interpolation(field.varying, field.holder);
                if let Some((interpolation, sampling)) =
                    stated.filter(|&it| it != (Interpolation::Perspective, None))
                {
                    put!(self.out, "@interpolate(", interpolation.name());
                    put!(
                        self.out,
                        sampling.map(|_| ", "),
                        sampling.map(Sampling::name),
                        ") "
                    );
                }
            }
        }
    }

    fn typed_name(&mut self, field: &Field<'_>) {
        let Holder { scalar, length, .. } = *field.holder;
        put!(self.out, &self.symbols.names[field.name], ": ");
        if field.is_array() {
            put!(self.out, "array<", scalar, ", ", u32::from(length), '>');
        } else {
            put!(self.out, Type::new(scalar, length));
        }
    }

    /// Writes the inputs as a list, in which `each` writes one of a compute shader's.
    fn input_list(&mut self, whole: &str, left_out: Option<Place>, each: impl Fn(&mut Self, &Field<'_>)) {
        put!(self.out, '(');
        if self.plan.stage != Stage::Compute {
            put!(self.out, self.has_inputs().then_some(whole));
        } else {
            let mut separator = None;
            for at in 0..self.plan.inputs.len() {
                let field = self.input(at);
                if field.is_own() && Some(field.varying.place) != left_out {
                    put!(self.out, separator.replace(", "));
                    each(self, &field);
                }
            }
        }
        put!(self.out, ')');
    }

    pub(super) fn parameters(&mut self) {
        self.input_list("input: Input", None, Self::typed_name);
    }

    pub(super) fn pass_inputs(&mut self) {
        self.input_list("input", None, |this, field| {
            put!(this.out, &this.symbols.names[field.name])
        });
    }

    /// The invocation's number in its subgroup, where naga has no built-in for it: in a workgroup of several rows.
    fn counted_lane(&self) -> Option<Field<'a>> {
        let at = self.plan.lane_among_rows()?;
        self.plan.options.native_wgsl.then(|| self.input(at))
    }

    /// Writes the entry point up to its first statement.
    pub(super) fn open_entry_point(&mut self) {
        if self.plan.stage == Stage::Compute {
            let [x, y, z] = self.plan.declarations.modes.workgroup_size;
            put!(self.out, "@compute @workgroup_size(", x, ", ", y, ", ", z, ')');
        } else if self.is_pixel() {
            put!(
                self.out,
                "@fragment",
                self.demands
                    .needs
                    .early_depth_test
                    .then_some(" @early_depth_test(force)")
            );
        } else {
            put!(self.out, "@vertex");
        }
        put!(self.out, "\nfn ", ENTRY_POINT);
        let lane = self.counted_lane();
        self.input_list(
            "input: Input",
            lane.map(|lane| lane.varying.place),
            |this, field| {
                this.attributes(&Side::inputs(this.plan), field);
                this.typed_name(field);
            },
        );
        put!(self.out, self.has_outputs().then_some(" -> Output"), " {\n");
        if let Some(lane) = lane {
            put!(
                self.out,
                "    let ",
                &self.symbols.names[lane.name],
                " = subgroupExclusiveAdd(1u);\n"
            );
        }
        if self.has_outputs() && self.tree.functions.len() == 1 {
            put!(self.out, "    var output: Output;\n");
        }
    }

    /// Writes what ends the entry point. At its last line, that may be nothing.
    pub(super) fn leave_entry_point(&mut self, is_last_line: bool) {
        let outputs = &self.plan.declarations.outputs;
        let options = self.plan.options;
        if options.flip_y
            && options.is_rasterized(self.plan.stage)
            && let Some(at) = outputs
                .iter()
                .position(|it| it.place == Place::BuiltIn(BuiltIn::POSITION))
        {
            let name = &self.symbols.names[self.symbols.outputs[at]];
            put!(self.out, Indent, "output.", name, ".y = -output.", name, ".y;\n");
        }
        if self.has_outputs() {
            put!(self.out, Indent, "return output;\n");
        } else if !is_last_line {
            put!(self.out, Indent, "return;\n");
        }
    }

    #[inline]
    pub(super) fn read_input(&mut self, id: InputId, lanes: Swizzle, ty: Type) -> Result<()> {
        let field = self.input(id.index());
        let base = match field.varying.place {
            Place::BuiltIn(BuiltIn::BASE_VERTEX) => DriverValueKind::BaseVertex,
            Place::BuiltIn(BuiltIn::BASE_INSTANCE) => DriverValueKind::BaseInstance,
            Place::Nowhere | Place::BuiltIn(_) | Place::Location(_) => {
                return self.read_field(&field, lanes, ty);
            }
        };
        let picked = [0, 1, 2, 3].map(|at| (lanes.at(at) == field.varying.component).then_some(0));
        self.gathered(ty, picked, UINT.width, |this| {
            this.driver_word(base, None);
            Ok(())
        })
    }

    pub(super) fn read_output(&mut self, id: OutputId, lanes: Swizzle, ty: Type) -> Result<()> {
        self.read_field(&self.output(id.index()), lanes, ty)
    }

    #[inline]
    fn read_field(&mut self, field: &Field<'_>, lanes: Swizzle, ty: Type) -> Result<()> {
        let picked = [0, 1, 2, 3].map(|at| field.component(lanes.at(at)));
        let own = ty.of(field.holder.scalar);
        let name = &self.symbols.names[field.name];
        self.wanted_as(ty, own.scalar, |this| {
            if field.is_array() {
                return this.one_by_one(own, picked, |this, component| {
                    put!(this.out, field.owner, name, '[', u32::from(component), ']');
                    Ok(())
                });
            }
            this.gathered(own, picked, field.holder.length, |this| {
                put!(this.out, field.owner, name);
                Ok(())
            })
        })
    }

    /// WGSL assigns to a whole vector or to one component, but not to a swizzle.
    pub(super) fn write_output(&mut self, id: OutputId, mask: Mask, value: ExpressionId) -> Result<()> {
        let field = self.output(id.index());
        let Holder { scalar, length, .. } = *field.holder;
        let name = &self.symbols.names[field.name];
        let components = || mask.lanes().map(|lane| field.component(lane));
        let written = components()
            .flatten()
            .fold(Mask::NONE, |all, at| all | Mask::lane(at));
        let first = written.lanes().next().unwrap_or(0);

        if field.is_array() || written != Mask::run(first, mask.count()) {
            return self.with_value(value, scalar, |this| {
                for (at, component) in (0..).zip(components()) {
                    let Some(component) = component else { continue };
                    put!(this.out, Indent, "output.", name);
                    if field.is_array() {
                        put!(this.out, '[', u32::from(component), ']');
                    } else {
                        put!(this.out, Lanes::of(Mask::lane(component)).within(length));
                    }
                    put!(
                        this.out,
                        " = value",
                        Lanes::of(Mask::lane(at)).within(mask.count()),
                        ";\n"
                    );
                }
                Ok(())
            });
        }

        put!(self.out, Indent, "output.", name);
        if written.count() == 1 || written.count() == length {
            put!(self.out, Lanes::of(written).within(length), " = ");
            self.reinterpreted(value, scalar, Bond::Last)?;
        } else {
            let before = Mask::run(0, first);
            let after = Mask::run(0, length) & !(before | written);
            put!(self.out, " = ", Type::new(scalar, length), '(');
            if !before.is_empty() {
                put!(self.out, "output.", name, Lanes::of(before), ", ");
            }
            self.reinterpreted(value, scalar, Bond::Loose)?;
            if !after.is_empty() {
                put!(self.out, ", output.", name, Lanes::of(after));
            }
            put!(self.out, ')');
        }
        put!(self.out, ";\n");
        Ok(())
    }

    /// Writes a block in which something is called `value`.
    pub(super) fn with_value(
        &mut self,
        value: ExpressionId,
        scalar: ScalarType,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        put!(self.out, Indent, "{\n");
        self.out.depth += 1;
        put!(self.out, Indent, "let value = ");
        self.reinterpreted(value, scalar, Bond::Last)?;
        put!(self.out, ";\n");
        write(self)?;
        self.close_block();
        Ok(())
    }
}
