//! Inputs and system values. Those that differ from Vulkan's are worked out at the start of the shader.

use shader_common::{BuiltIn, DriverValueKind, Interpolation, ScalarType};
use tgsi::{
    CoordOrigin, File, InterpolationMode, PixelCenter, Processor, PropertyName, Semantic, SemanticName, Src,
};

use super::{
    Lifter,
    operands::as_read,
    ports::{self, Port},
};
use crate::{
    Error, Result,
    front::fixed_function::driver_word,
    ir::{Index, InputId, Mask, Op, Operand, Place, Register, Varying},
};

/// A register that is read in place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Input {
    pub value: Operand,
    /// What a fragment shader's input is made from, if it can be interpolated anew.
    interpolant: Option<Interpolant>,
}

#[derive(Clone, Copy, Debug)]
struct Interpolant {
    front: InputId,
    /// Under two-sided lighting, the colour of back faces.
    back: Option<InputId>,
    is_fog: bool,
}

impl Input {
    pub(super) fn plain(value: Operand) -> Self {
        Self {
            value,
            interpolant: None,
        }
    }

    #[inline]
    pub(super) fn at_vertex(&self, vertex: Index) -> Operand {
        let register = match self.value.register {
            Register::Input(input, _) => Register::Input(input, vertex),
            Register::Output(output, _) => Register::Output(output, vertex),
            other => other,
        };
        Operand {
            register,
            ..self.value
        }
    }
}

pub(super) fn put(table: &mut Vec<Option<Input>>, register: u16, input: Input) {
    table.resize(register.into(), None);
    table.push(Some(input));
}

impl Lifter<'_> {
    pub(super) fn declare_inputs(&mut self) -> Result<()> {
        self.tables.inputs.clear();
        self.gather_ports(File::IN)?;
        let are_packed = self.options.linked || self.inputs_pack_themselves();
        self.tables.locations.reset(are_packed);
        self.each_port(|this, port| {
            let input = this.declare_input(port)?;
            put(&mut this.tables.inputs, port.register, input);
            Ok(())
        })?;

        self.tables.system_values.clear();
        self.gather_ports(File::SV)?;
        self.each_port(|this, port| {
            let value = this.system_value(port, port.semantic(File::SV)?, File::SV)?;
            put(&mut this.tables.system_values, port.register, Input::plain(value));
            Ok(())
        })
    }

    /// wgpu's stages must be linked in any case, so there the inputs can move without being asked to.
    fn inputs_pack_themselves(&self) -> bool {
        let profile = self.options.target.profile();
        let mut semantics = self
            .tables
            .ports
            .iter()
            .flatten()
            .filter_map(|port| port.semantic);
        !profile.components
            && semantics.any(|semantic| {
                self.built_in(semantic, File::IN).is_none()
                    && ports::fixed_location(semantic).is_none_or(|location| location >= profile.locations)
            })
    }

    fn declare_input(&mut self, port: &Port) -> Result<Input> {
        if self.processor == Processor::Vertex {
            let types = &self.options.tgsi.attribute_types;
            let scalar = ports::listed_type(types, port.register, "tgsi.attribute_types")?;
            let attribute = self
                .out
                .input(Varying::new(Place::Location(port.register.into()), scalar, 4));
            return Ok(Input::plain(Operand::input(attribute)));
        }
        let semantic = port.semantic(File::IN)?;
        if self.is_sprite_coordinate(semantic) {
            let replaced = Semantic::new(SemanticName::PCOORD, 0);
            return self.system_value(port, replaced, File::IN).map(Input::plain);
        }
        let is_located_position = semantic.name == SemanticName::POSITION
            && semantic.index == 0
            && self.has_located_position(File::IN);
        if self.built_in(semantic, File::IN).is_some() && !is_located_position {
            return self.system_value(port, semantic, File::IN).map(Input::plain);
        }

        let front = self.located_input(port, semantic)?;
        if self.processor != Processor::Fragment {
            return Ok(Input::plain(Operand::input(front)));
        }
        let has_back = semantic.name == SemanticName::COLOR && self.options.tgsi.two_sided_color;
        let back_color = Semantic {
            name: SemanticName::BCOLOR,
            ..semantic
        };
        let back = has_back.then(|| self.located_input(port, back_color));
        let interpolant = Interpolant {
            front,
            back: back.transpose()?,
            is_fog: semantic.name == SemanticName::FOG,
        };
        let value = self.combine(interpolant, |_, input| input);
        Ok(Input {
            value: self.keep(value),
            interpolant: Some(interpolant),
        })
    }

    /// Whether the draw state replaces this input by the coordinates within a point.
    fn is_sprite_coordinate(&self, semantic: Semantic) -> bool {
        let replaced = match semantic.name {
            SemanticName::TEXCOORD => self.options.tgsi.sprite_texcoords.into(),
            SemanticName::GENERIC => self.options.tgsi.sprite_generics,
            _ => 0_u32,
        };
        self.processor == Processor::Fragment
            && replaced
                .checked_shr(semantic.index.into())
                .is_some_and(|rest| rest & 1 != 0)
    }

    fn located_input(&mut self, port: &Port, semantic: Semantic) -> Result<InputId> {
        if let Some(known) = self.tables.locations.find(semantic) {
            self.check_split(port, File::IN, |first| first.interpolation == port.interpolation)?;
            return Ok(InputId(known as u32));
        }
        let place = self
            .tables
            .locations
            .take(semantic, File::IN, self.out.declarations().inputs.len())?;
        let mut varying = self.varying_for(semantic, File::IN, place, 4);
        if self.processor == Processor::Fragment {
            let interpolation = match port.interpolation.mode {
                InterpolationMode::CONSTANT => Interpolation::Flat,
                InterpolationMode::COLOR if self.options.tgsi.flat_shading => Interpolation::Flat,
                InterpolationMode::LINEAR => Interpolation::Linear,
                InterpolationMode::PERSPECTIVE | InterpolationMode::COLOR => Interpolation::Perspective,
                other => return Err(Error::unsupported(format!("the interpolation mode {other}"))),
            };
            varying.interpolation = Some(interpolation);
            varying.sampling = port.interpolation.location.sampling();
            // Flat inputs carry any bits. Only a linked producer can know to write them as integers.
            if interpolation == Interpolation::Flat && self.options.linked {
                varying.scalar = ScalarType::U32;
            }
        }
        Ok(self.out.input(varying))
    }

    /// A fragment input's value, from what `read` gives for each of its variables.
    fn combine(&mut self, input: Interpolant, read: impl Fn(&mut Self, Operand) -> Operand) -> Operand {
        let front = read(self, Operand::input(input.front));
        match input.back {
            Some(back) => {
                let back = read(self, Operand::input(back));
                let is_front = self.unlisted(BuiltIn::FRONT_FACING);
                self.step(Op::Select, Mask::ALL, &[is_front, front, back])
            }
            None if input.is_fog => self.vector([front, Operand::u32(0), Operand::u32(0), Operand::f32(1.0)]),
            None => front,
        }
    }

    /// `INTERP_CENTROID`, `INTERP_SAMPLE` and `INTERP_OFFSET`.
    pub(super) fn interpolate(&mut self, op: Op, source: &Src, place: &[Operand]) -> Result<()> {
        let register = &source.register;
        if (self.processor, register.file) != (Processor::Fragment, File::IN) {
            return Err(Error::invalid(format!(
                "only a fragment input can be interpolated, not {register}"
            )));
        }
        let mut is_built_in = false;
        let value = self.read_varying(register, |this, input| {
            let Some(interpolant) = input.interpolant else {
                is_built_in = true;
                return input.value;
            };
            this.combine(interpolant, |this, variable| {
                let sources = [variable, place.first().copied().unwrap_or(variable)];
                this.step(op, Mask::ALL, &sources[..=place.len()])
            })
        })?;
        if is_built_in && register.indirect.is_none() {
            return Err(Error::unsupported(format!(
                "interpolating the built-in {register} at a chosen place"
            )));
        }
        self.finish(Op::Mov, &[as_read(value, source)]);
        Ok(())
    }

    /// A value that outlives the scratch temporaries.
    fn keep(&mut self, value: Operand) -> Operand {
        if !matches!(value.register, Register::Temp(_)) {
            return value;
        }
        let kept = Operand::temp(self.out.temps(1));
        self.out.emit(Op::Mov, &[kept, value]);
        kept
    }

    /// A scalar built-in that the translation needs, whether or not the shader declares it.
    fn unlisted(&mut self, builtin: BuiltIn) -> Operand {
        let place = Place::BuiltIn(builtin);
        let known = self
            .out
            .declarations()
            .inputs
            .iter()
            .position(|input| input.place == place);
        let input = known.map_or_else(
            || self.out.input(Varying::new(place, ScalarType::U32, 1)),
            |at| InputId(at as u32),
        );
        Operand::input(input).splat(0)
    }

    /// The control point of this invocation.
    pub(super) fn own_vertex(&mut self) -> Index {
        let invocation = self.unlisted(BuiltIn::INVOCATION_ID);
        self.out.index(invocation, 0)
    }

    fn system_value(&mut self, port: &Port, semantic: Semantic, file: File) -> Result<Operand> {
        let value = match (semantic.name, self.built_in(semantic, file)) {
            (SemanticName::HELPER_INVOCATION, _) => self.scalar(Op::IsHelper, &[]),
            (SemanticName::BLOCK_SIZE, _) if self.processor == Processor::Compute => {
                let [x, y, z] = self.out.declarations().modes.workgroup_size;
                Operand::words([x, y, z, 0])
            }
            (name, Some((place, lanes))) => {
                let varying = self.varying_for(semantic, file, place, lanes);
                let input = Operand::input(self.out.input(Varying {
                    sampling: port.interpolation.location.sampling(),
                    ..varying
                }));
                self.as_gallium_has_it(name, file, if lanes == 1 { input.splat(0) } else { input })?
            }
            (name, None) => return Err(Error::unsupported(format!("the system value {name}"))),
        };
        Ok(self.keep(value))
    }

    /// Turns the value of a Vulkan built-in into that of the semantic.
    fn as_gallium_has_it(&mut self, name: SemanticName, file: File, input: Operand) -> Result<Operand> {
        let zero = Operand::u32(0);
        let one = Operand::f32(1.0);
        let mut less = |base| {
            let base = self.unlisted(base);
            self.scalar(Op::IAdd, &[input, base.negated()])
        };
        Ok(match name {
            SemanticName::INSTANCEID => less(BuiltIn::BASE_INSTANCE),
            SemanticName::VERTEXID_NOBASE => less(BuiltIn::BASE_VERTEX),
            SemanticName::POSITION if self.processor == Processor::Fragment => {
                self.fragment_position(input)?
            }
            SemanticName::FACE if file == File::SV => self.vector([input, zero, zero, Operand::u32(1)]),
            SemanticName::FACE => {
                let sign = self.scalar(Op::Select, &[input, one, Operand::f32(-1.0)]);
                self.vector([sign, zero, zero, one])
            }
            SemanticName::PCOORD if self.options.tgsi.sprite_lower_left => {
                let y = self.step(Op::FAdd, Mask::Y, &[one, input.negated()]);
                self.vector([input, y, zero, one])
            }
            SemanticName::PCOORD => self.vector([input, input, zero, one]),
            _ => input,
        })
    }

    fn fragment_position(&mut self, input: Operand) -> Result<Operand> {
        let mut position = match CoordOrigin(self.properties.value(PropertyName::FS_COORD_ORIGIN)) {
            CoordOrigin::UPPER_LEFT => input,
            CoordOrigin::LOWER_LEFT => {
                let height = driver_word(self.out, DriverValueKind::TargetHeight);
                let y = self.step(Op::FAdd, Mask::Y, &[height, input.negated()]);
                self.vector([input, y, input, input])
            }
            _ => return Err(self.bad_property(PropertyName::FS_COORD_ORIGIN)),
        };
        match PixelCenter(self.properties.value(PropertyName::FS_COORD_PIXEL_CENTER)) {
            PixelCenter::HALF_INTEGER => {}
            PixelCenter::INTEGER => {
                let corner = self.step(Op::FAdd, Mask::XY, &[position, Operand::f32(-0.5)]);
                position = self.vector([corner, corner, input, input]);
            }
            _ => return Err(self.bad_property(PropertyName::FS_COORD_PIXEL_CENTER)),
        }
        Ok(position)
    }
}
