//! Vertex attributes, and what a pixel shader is given. Varyings join by semantic, and keep their lanes.

use d3d9::{File, Semantic, Usage, reflect::Port};
use shader_common::{BuiltIn, Interpolation, Sampling, ScalarType};

use super::{Context, ONE, ZERO};
use crate::{
    Error, Result, Target,
    ir::{ArrayId, Builder, Index, InputId, Mask, Op, Operand, Place, Register, TempId, Varying},
};

/// How many `v` registers any version has, and how many `t`.
const INPUTS: usize = 17;
const TEXTURES: usize = 8;
const PIXEL_POSITION: usize = INPUTS + TEXTURES;
const FACE: usize = PIXEL_POSITION + 1;

/// Semantics that have no fixed Location get one from here on, until linking packs them.
pub(super) const FIRST_SPARE_LOCATION: u32 = 32;

/// Where a register's value is.
#[derive(Clone, Copy, Debug)]
enum Held {
    Varying(InputId),
    /// Computed at the start.
    Temp(TempId),
}

pub(super) struct Inputs {
    /// `v`, then `t`, `vPos` and `vFace`.
    registers: [Option<Held>; FACE + 1],
    /// A copy of `v`, if the code indexes it.
    array: Option<ArrayId>,
    /// For the fog stage: `FOG0`, and the pixel's position.
    pub fog: Option<[Operand; 2]>,
}

/// Four floats with a semantic.
pub(super) fn varying(semantic: Semantic, place: Place) -> Varying {
    Varying {
        semantic: Some(semantic.usage.name().to_owned()),
        semantic_index: semantic.index.into(),
        ..Varying::new(place, ScalarType::F32, 4)
    }
}

#[cold]
pub(super) fn needs_link(semantic: Semantic, option: &'static str) -> Error {
    Error::needs_option(
        format!("{semantic} has no Location of its own, so the stages must be linked"),
        option,
    )
}

fn builtin(
    out: &mut Builder,
    name: Option<&str>,
    builtin: BuiltIn,
    scalar: ScalarType,
    lanes: u8,
) -> Operand {
    let varying = Varying::new(Place::BuiltIn(builtin), scalar, lanes);
    Operand::input(out.input(Varying {
        semantic: name.map(str::to_owned),
        ..varying
    }))
}

#[inline]
fn slot(register: d3d9::Register) -> usize {
    match register.file {
        File::Texture => INPUTS + usize::from(register.number),
        File::PixelPosition => PIXEL_POSITION,
        File::Face => FACE,
        _ => register.number.into(),
    }
}

impl Held {
    #[inline]
    fn operand(self) -> Operand {
        match self {
            Self::Varying(input) => Operand::input(input),
            Self::Temp(temp) => Operand::temp(temp),
        }
    }

    fn computed(out: &mut Builder, op: Op, mask: Mask, sources: &[Operand]) -> Self {
        let temp = out.temps(1);
        let value = out.compute(op, mask, sources);
        out.emit(Op::Mov, &[Operand::temp(temp).masked(mask), value]);
        Self::Temp(temp)
    }
}

impl Inputs {
    pub fn declare(out: &mut Builder, context: Context<'_>) -> Result<Self> {
        let mut inputs = Self {
            registers: [None; _],
            array: None,
            fog: None,
        };
        if context.version.is_pixel() {
            inputs.declare_varyings(out, context)?;
            inputs.declare_system_values(out, context)?;
        } else {
            context
                .survey
                .inputs
                .iter()
                .try_for_each(|port| inputs.declare_attribute(out, context, port))?;
        }

        // An index counts registers, whatever their semantics.
        if context.survey.indexes_inputs {
            let array = *inputs
                .array
                .insert(out.array(File::Input.size(context.version).into(), 4));
            for (number, held) in (0..).zip(&inputs.registers[..INPUTS]) {
                if let Some(held) = held {
                    out.emit(
                        Op::Mov,
                        &[Register::Array(array, Index::at(number)).into(), held.operand()],
                    );
                }
            }
        }
        Ok(inputs)
    }

    fn declare_attribute(&mut self, out: &mut Builder, context: Context<'_>, port: &Port) -> Result<()> {
        let number = port.register.number;
        let scalar = context
            .options
            .d3d9
            .attribute_types
            .get(usize::from(number))
            .copied()
            .unwrap_or(ScalarType::F32);
        let conversion = match scalar {
            ScalarType::F32 => None,
            ScalarType::I32 => Some(Op::IToF),
            ScalarType::U32 => Some(Op::UToF),
            _ => {
                return Err(Error::invalid(
                    "the option `d3d9.attribute_types` takes `f32`, `i32` and `u32`",
                ));
            }
        };
        let input = out.input(Varying {
            scalar,
            ..varying(port.semantic, Place::Location(number.into()))
        });
        let converted = |op| Held::computed(out, op, Mask::ALL, &[Operand::input(input)]);
        self.registers[slot(port.register)] = Some(conversion.map_or(Held::Varying(input), converted));
        Ok(())
    }

    /// A register with one declaration has all four lanes of its varying, whatever the mask: games sample
    /// shadow maps through `dcl t0.xy`.
    fn declare_varyings(&mut self, out: &mut Builder, context: Context<'_>) -> Result<()> {
        let ports = &context.survey.inputs;
        let mut sprite = None;
        for port in ports {
            let held = match port.semantic.usage {
                Usage::TexCoord if context.options.d3d9.point_sprite => match sprite {
                    Some(sprite) => sprite,
                    None => *sprite.insert(sprite_coordinate(out, context)?),
                },
                _ => Held::Varying(interpolated(out, context, port.semantic, port.centroid)?),
            };
            let register = &mut self.registers[slot(port.register)];
            if ports
                .iter()
                .filter(|other| other.register == port.register)
                .count()
                == 1
            {
                *register = Some(held);
            } else {
                let joined = register.get_or_insert_with(|| Held::Temp(out.temps(1))).operand();
                out.emit(Op::Mov, &[joined.masked(port.mask), held.operand()]);
            }
        }
        Ok(())
    }

    fn declare_system_values(&mut self, out: &mut Builder, context: Context<'_>) -> Result<()> {
        if context.has_fog_stage() {
            let factor = Operand::input(interpolated(out, context, Semantic::FOG, false)?);
            self.fog = Some([
                factor,
                builtin(out, None, BuiltIn::FRAG_COORD, ScalarType::F32, 4),
            ]);
        }
        // Direct3D 9 has pixel centres on whole numbers.
        if context.survey.has_pixel_position {
            let centre = builtin(out, Some("VPOS"), BuiltIn::FRAG_COORD, ScalarType::F32, 4);
            self.registers[PIXEL_POSITION] = Some(Held::computed(
                out,
                Op::FAdd,
                Mask::XY,
                &[centre, Operand::f32(-0.5)],
            ));
        }
        if context.survey.has_face {
            let is_front = builtin(out, Some("VFACE"), BuiltIn::FRONT_FACING, ScalarType::U32, 1).splat(0);
            self.registers[FACE] = Some(Held::computed(
                out,
                Op::Select,
                Mask::ALL,
                &[is_front, ONE, Operand::f32(-1.0)],
            ));
        }
        Ok(())
    }

    /// The survey has given a port to every register that is read.
    #[inline]
    pub fn read(&self, register: d3d9::Register) -> Operand {
        self.registers[slot(register)].map_or(ZERO, Held::operand)
    }

    /// Those that the code can name. Up to `ps_1_3`, `t` means the results and not the coordinates.
    pub fn registers(&self, context: Context<'_>) -> Vec<d3d9::Register> {
        let files = [
            (File::Input, INPUTS),
            (File::Texture, TEXTURES),
            (File::PixelPosition, 1),
            (File::Face, 1),
        ];
        let named = files
            .into_iter()
            .filter(|&(file, _)| file != File::Texture || !context.version.has_texture_stages());
        let all = named
            .flat_map(|(file, count)| (0..count as u16).map(move |number| d3d9::Register::new(file, number)));
        all.filter(|&register| self.registers[slot(register)].is_some())
            .collect()
    }

    pub fn read_indexed(&self, index: Index) -> Operand {
        self.array
            .map_or(ZERO, |array| Register::Array(array, index).into())
    }
}

/// The pixel shader's input with a semantic, which is declared once.
fn interpolated(
    out: &mut Builder,
    context: Context<'_>,
    semantic: Semantic,
    centroid: bool,
) -> Result<InputId> {
    let inputs = &out.declarations().inputs;
    let is_it = |it: &Varying| {
        it.semantic_index == u32::from(semantic.index)
            && it.semantic.as_deref() == Some(semantic.usage.name())
    };
    if let Some(known) = inputs.iter().position(is_it) {
        return Ok(InputId(known as u32));
    }

    let spare = context
        .options
        .linked
        .then_some(FIRST_SPARE_LOCATION + inputs.len() as u32);
    let location = semantic
        .location()
        .or(spare)
        .ok_or_else(|| needs_link(semantic, "linked"))?;
    let is_flat = context.options.d3d9.flat_shading && semantic.usage == Usage::Color && semantic.index < 2;
    Ok(out.input(Varying {
        interpolation: Some(if is_flat {
            Interpolation::Flat
        } else {
            Interpolation::Perspective
        }),
        sampling: (centroid && !is_flat).then_some(Sampling::Centroid),
        ..varying(semantic, Place::Location(location))
    }))
}

fn sprite_coordinate(out: &mut Builder, context: Context<'_>) -> Result<Held> {
    if context.options.target == Target::Wgpu {
        return Err(Target::Wgpu.lacks("point sprites"));
    }
    let within = builtin(out, None, BuiltIn::POINT_COORD, ScalarType::F32, 2);
    let coordinate = Held::computed(out, Op::Mov, Mask::XY, &[within]);
    out.emit(Op::Mov, &[coordinate.operand().masked(Mask::W), ONE]);
    Ok(coordinate)
}
