//! The opcodes that read sampler views.
//!
//! Those like `TEX` name a sampler, read the view with its number, and pack their operands into the lanes
//! that the target leaves free. Those like `SAMPLE` name the view too, and give each operand a source.

use arrayvec::ArrayVec;
use shader_common::Dimension;
use tgsi::{File, Instruction, Opcode, OpcodeInfo, OperandType, Src, Target};

use super::{
    Lifter, Sources,
    operands::{Choices, as_read},
    resources::{Declared, is_same_shape, misplaced},
};
use crate::{
    Error, Result,
    ir::{Mask, Op, Operand, Role},
};

/// What an instruction asks of a view, whichever way it is spelt.
#[derive(Clone, Copy)]
struct Request {
    op: Op,
    coordinates: Operand,
    reference: Option<Operand>,
    /// A bias, a level, a sample's number, or two gradients; each with its role.
    detail: [Option<Operand>; 2],
    /// For a gather, the channel.
    channel: Operand,
}

impl Request {
    fn new(op: Op, coordinates: Operand) -> Self {
        Self {
            op,
            coordinates,
            reference: None,
            detail: [None; 2],
            channel: Operand::u32(0),
        }
    }

    fn with(self, role: Role, value: Operand) -> Self {
        Self {
            detail: [Some(value.with_role(role)), None],
            ..self
        }
    }

    fn with_gradients(self, x: Operand, y: Operand) -> Self {
        Self {
            detail: [
                Some(x.with_role(Role::GradientX)),
                Some(y.with_role(Role::GradientY)),
            ],
            ..self
        }
    }

    /// With a level, if the target has levels.
    fn at_level(self, target: Target, level: Operand) -> Self {
        let has_one_level = target == Target::BUFFER || target.is_rect() || target.is_multisampled();
        if has_one_level {
            self
        } else {
            self.with(Role::Level, level)
        }
    }

    fn needs_sampler(&self) -> bool {
        matches!(self.op, Op::Sample | Op::Gather | Op::QueryLevel)
    }
}

/// A view and a sampler that are known by number.
#[derive(Clone, Copy)]
struct Unit {
    view: Operand,
    sampler: u16,
    target: Target,
}

/// The shape of view that an opcode like `TEX` needs.
fn target_of(item: &Instruction<'_>) -> Target {
    let target = item.op.texture.unwrap_or_default().target;
    // Mesa's blitter fetches from the faces of cubes, which Vulkan allows only through a view of layers.
    let fetches = matches!(item.op.opcode, Opcode::TXF | Opcode::TXF_LZ);
    if fetches && target.dimension() == Some(Dimension::Cube) {
        Target::D2_ARRAY
    } else {
        target
    }
}

/// The sampler of an opcode like `TEX`.
fn sampler_of(item: &Instruction<'_>) -> Option<tgsi::Register> {
    let types = item.op.opcode.info()?.src;
    let at = types
        .iter()
        .position(|&ty| ty == OperandType::Sampler)
        .filter(|_| !types.contains(&OperandType::View))?;
    Some(item.src.get(at)?.register).filter(|register| matches!(register.file, File::SAMP | File::SVIEW))
}

impl Lifter<'_> {
    /// Gives each view its shape before any code is read, since an indirect sampler could be any of them.
    ///
    /// A direct use decides. A sampler that has neither that nor an `SVIEW` is in the array that starts nearest below it.
    pub(super) fn settle_views(&mut self) -> Result<()> {
        let mut array_starts = [None; Choices::END as usize];
        for (item, location) in self.program.instructions() {
            let Some(sampler) = sampler_of(&item) else {
                continue;
            };
            let number = sampler.index.cast_unsigned();
            if sampler.indirect.is_none() {
                self.view_as(number, target_of(&item))
                    .map_err(|error| error.at(location))?;
            } else if let Some(start) = array_starts.get_mut(usize::from(number)) {
                start.get_or_insert((target_of(&item), location));
            }
        }

        let mut array = None;
        for (number, start) in (0..).zip(array_starts) {
            array = start.or(array);
            let is_declared = |file| self.tables.resources.get(file, number).is_some();
            if let Some((target, location)) =
                array.filter(|_| is_declared(File::SAMP) && !is_declared(File::SVIEW))
            {
                self.view_as(number, target).map_err(|error| error.at(location))?;
            }
        }
        Ok(())
    }

    pub(super) fn texture(
        &mut self,
        item: &Instruction<'_>,
        info: &OpcodeInfo,
        sources: &Sources,
    ) -> Result<()> {
        let opcode = item.op.opcode;
        let of_type = |wanted| {
            info.src
                .iter()
                .position(|&ty| ty == wanted)
                .map(|at| &item.src[at])
        };
        let mut offsets = [Operand::NULL; 4];
        let count = item.offsets.len();
        if !(count <= 1 || count == 4 && matches!(opcode, Opcode::TG4 | Opcode::GATHER4)) {
            return Err(Error::invalid(format!("{opcode} cannot have {count} offsets")));
        }
        for (offset, value) in item.offsets.iter().zip(&mut offsets) {
            *value = self.source(&offset.src())?.with_role(Role::Offset);
        }
        match (of_type(OperandType::View), of_type(OperandType::Sampler)) {
            (Some(view), sampler) => self.through_view(opcode, view, sampler, sources, &offsets[..count]),
            (None, Some(sampler)) => self.through_sampler(item, sampler, sources, &offsets[..count]),
            (None, None) => Err(Error::unsupported(opcode.to_string())),
        }
    }

    fn through_sampler(
        &mut self,
        item: &Instruction<'_>,
        sampler: &Src,
        sources: &Sources,
        offsets: &[Operand],
    ) -> Result<()> {
        let opcode = item.op.opcode;
        let target = target_of(item);
        if !matches!(sampler.register.file, File::SAMP | File::SVIEW) {
            return Err(misplaced(opcode, &sampler.register));
        }
        let mut request = self.packed_request(opcode, target, sources)?;
        // Some drivers have Mesa leave the channel's operand empty, and put it in the sampler's swizzle.
        if opcode == Opcode::TG4 && item.src[1].register.file == File::NULL {
            request.channel = channel_of(sampler);
        }
        // An indirect sampler is one of an array, whose views are like the one that the index counts from.
        let scalar_at = |this: &Self, number| Some(this.image_at(File::SVIEW, number)?.scalar);
        let suits = |this: &Self, number| {
            let first = sampler.register.index.cast_unsigned();
            let has_shape = |view: Declared| {
                is_same_shape(view.target, target)
                    && (view.target.is_shadow() == target.is_shadow() || !request.needs_sampler())
            };
            let [first_view, view] = [first, number].map(|at| this.tables.resources.get(File::SVIEW, at));
            view.is_none_or(has_shape)
                && (!first_view.is_some_and(has_shape) || scalar_at(this, first) == scalar_at(this, number))
        };
        self.each_resource(&sampler.register, suits, |this, number| {
            let view = Operand::resource(this.view_as(number, target)?);
            let unit = Unit {
                view,
                sampler: number,
                target,
            };
            this.serve(request, unit, offsets)
        })
    }

    /// Unpacks the operands of an opcode like `TEX`. What the coordinates leave no lane for is in a second source.
    fn packed_request(&mut self, opcode: Opcode, target: Target, sources: &Sources) -> Result<Request> {
        let [mut a, b, c, ..] = *sources;
        if opcode == Opcode::TXP {
            let divided = self.step(Op::FDiv, Mask::XYZ, &[a, a.splat(3)]);
            a = self.vector([divided, divided, divided, Operand::f32(1.0)]);
        }
        let is_full = matches!(
            target,
            Target::SHADOW2D_ARRAY | Target::SHADOWCUBE | Target::CUBEARRAY
        );
        let overflows = target == Target::SHADOWCUBEARRAY;
        let fits = match opcode {
            Opcode::TXP | Opcode::TXB | Opcode::TXL => !is_full && !overflows,
            Opcode::TEX | Opcode::TEX_LZ | Opcode::TXD => !overflows,
            _ => true,
        };
        if !fits {
            return Err(Error::invalid(format!(
                "{opcode} has too few operands for the target {target}"
            )));
        }
        let reference = if overflows {
            b.splat(0)
        } else {
            a.splat(if is_full { 3 } else { 2 })
        };
        let filtered = |op| Request {
            reference: target.is_shadow().then_some(reference),
            ..Request::new(op, a)
        };
        let sample = filtered(Op::Sample);
        let fetch = Request::new(Op::Fetch, a);
        let extra = b.splat(overflows.into());
        Ok(match opcode {
            Opcode::TEX | Opcode::TEX2 | Opcode::TXP => sample,
            Opcode::TEX_LZ => sample.with(Role::Level, Operand::u32(0)),
            Opcode::TXB => sample.with(Role::Bias, a.splat(3)),
            Opcode::TXL => sample.with(Role::Level, a.splat(3)),
            Opcode::TXB2 => sample.with(Role::Bias, extra),
            Opcode::TXL2 => sample.with(Role::Level, extra),
            Opcode::TXD => sample.with_gradients(b, c),
            Opcode::TG4 if target.is_shadow() => filtered(Op::Gather),
            Opcode::TG4 => Request {
                channel: b,
                ..filtered(Op::Gather)
            },
            Opcode::TXF | Opcode::TXF_LZ if target.is_multisampled() => fetch.with(Role::Sample, a.splat(3)),
            Opcode::TXF => fetch.at_level(target, a.splat(3)),
            Opcode::TXF_LZ => fetch,
            Opcode::TXQ => Request::new(Op::ImageSize, a).at_level(target, a),
            Opcode::TXQS => Request::new(Op::ImageSamples, a),
            Opcode::LODQ => Request::new(Op::QueryLevel, a),
            _ => return Err(Error::unsupported(opcode.to_string())),
        })
    }

    fn through_view(
        &mut self,
        opcode: Opcode,
        view: &Src,
        sampler: Option<&Src>,
        sources: &Sources,
        offsets: &[Operand],
    ) -> Result<()> {
        for (source, file) in [(Some(view), File::SVIEW), (sampler, File::SAMP)] {
            if let Some(source) = source.filter(|source| source.register.file != file) {
                return Err(misplaced(opcode, &source.register));
            }
        }
        // An indirect view has the shape of the one that the index counts from.
        let first = self
            .tables
            .resources
            .get(File::SVIEW, view.register.index.cast_unsigned());
        let suits = |this: &Self, number| {
            let view = this.tables.resources.get(File::SVIEW, number);
            first
                .zip(view)
                .is_none_or(|(a, b)| is_same_shape(a.target, b.target))
        };
        self.each_resource(&view.register, suits, |this, number| {
            let target = this.resource(File::SVIEW, number)?.target;
            let swizzle = as_read(Operand::NULL, view).swizzle;
            let view = Operand {
                swizzle,
                ..Operand::resource(this.view_as(number, target)?)
            };
            let request = spelt_out_request(opcode, target, sampler, sources)?;
            let unit = |sampler| Unit {
                view,
                sampler,
                target,
            };
            let serve = |this: &mut Self, sampler| this.serve(request, unit(sampler), offsets);
            match sampler {
                Some(sampler) => this.each_resource(&sampler.register, |_, _| true, serve),
                None => serve(this, 0),
            }
        })
    }

    fn serve(&mut self, mut request: Request, unit: Unit, offsets: &[Operand]) -> Result<()> {
        if !request.needs_sampler() {
            self.ask(request, unit, offsets.first().copied());
            return Ok(());
        }
        let sampler = Operand::resource(self.resource(File::SAMP, unit.sampler)?.id);
        if unit.target.is_rect() {
            self.normalise(&mut request, unit.view);
        }
        let mut with_channel = |this: &mut Self, channel: u16| {
            this.filter(request, unit.view, sampler.splat(channel as u8), offsets);
            Ok(())
        };
        match request.channel.as_u32() {
            Some(channel) => with_channel(self, channel as u16 & 3),
            None => self.switch_among(request.channel, Choices::among(0..4), &mut with_channel),
        }
    }

    /// Vulkan has no rectangle textures, so coordinates and gradients are divided by the size.
    fn normalise(&mut self, request: &mut Request, view: Operand) {
        let size = self.step(Op::ImageSize, Mask::XY, &[Operand::new(view.register)]);
        let size = self.step(Op::UToF, Mask::XY, &[size]);
        let gradients = request.detail.iter_mut().flatten();
        let gradients = gradients.filter(|detail| matches!(detail.role, Role::GradientX | Role::GradientY));
        for value in gradients.chain([&mut request.coordinates]) {
            let divided = self.step(Op::FDiv, Mask::XY, &[value.with_role(Role::Fixed), size]);
            *value = divided.swizzled([0, 1, 0, 1]).with_role(value.role);
        }
    }

    fn filter(&mut self, request: Request, view: Operand, sampler: Operand, offsets: &[Operand]) {
        let reference = request
            .reference
            .map(|reference| reference.with_role(Role::Reference));
        let operands_with = |view, offset: Option<&Operand>| {
            let optional = [reference, request.detail[0], request.detail[1], offset.copied()];
            list([view, sampler, request.coordinates], optional)
        };
        if let Ok(four) = <[Operand; 4]>::try_from(offsets) {
            // Each texel is the one at the origin of its own gather, which comes last there.
            let texels = four.map(|offset| {
                let operands = operands_with(Operand::new(view.register), Some(&offset));
                self.step(request.op, Mask::W, &operands).splat(3)
            });
            let texels = self.vector(texels);
            return self.finish(
                Op::Mov,
                &[Operand {
                    swizzle: view.swizzle,
                    ..texels
                }],
            );
        }
        let operands = operands_with(view, offsets.first().filter(|_| request.op != Op::QueryLevel));
        self.finish(request.op, &operands);
    }

    /// What needs no sampler.
    fn ask(&mut self, request: Request, unit: Unit, offset: Option<Operand>) {
        let whole = Operand::new(unit.view.register);
        match request.op {
            Op::Fetch => {
                let operands = list([unit.view, request.coordinates], [request.detail[0], offset]);
                self.finish(Op::Fetch, &operands);
            }
            Op::ImageSize => {
                let wanted = unit.view.swizzle.lanes_at(self.result.mask);
                let mut lanes = [Operand::u32(0); 4];
                if !(wanted & Mask::XYZ).is_empty() {
                    let operands = list([whole], [request.detail[0]]);
                    lanes = [self.step(Op::ImageSize, Mask::ALL, &operands); 4];
                }
                if wanted.has(3) {
                    lanes[3] = self.scalar(Op::ImageLevels, &[whole]);
                }
                let answer = self.vector(lanes);
                self.finish(
                    Op::Mov,
                    &[Operand {
                        swizzle: unit.view.swizzle,
                        ..answer
                    }],
                );
            }
            op => self.finish(op, &[unit.view]),
        }
    }
}

fn channel_of(sampler: &Src) -> Operand {
    Operand::u32(sampler.swizzle.get(tgsi::Lane::X) as u32)
}

fn spelt_out_request(
    opcode: Opcode,
    target: Target,
    sampler: Option<&Src>,
    sources: &Sources,
) -> Result<Request> {
    let [a, _, number, d, e] = *sources;
    let sample = Request::new(Op::Sample, a);
    let fetch = Request::new(Op::Fetch, a);
    let compare = Request {
        reference: Some(d),
        ..sample
    };
    Ok(match opcode {
        Opcode::SAMPLE => sample,
        Opcode::SAMPLE_B => sample.with(Role::Bias, d),
        Opcode::SAMPLE_L => sample.with(Role::Level, d),
        Opcode::SAMPLE_D => sample.with_gradients(d, e),
        Opcode::SAMPLE_C => compare,
        Opcode::SAMPLE_C_LZ => compare.with(Role::Level, Operand::u32(0)),
        Opcode::SAMPLE_I => fetch.at_level(target, a.splat(3)),
        Opcode::SAMPLE_I_MS => fetch.with(Role::Sample, number),
        Opcode::GATHER4 => {
            let gather = Request::new(Op::Gather, a);
            Request {
                channel: sampler.map_or(gather.channel, channel_of),
                ..gather
            }
        }
        Opcode::SVIEWINFO => Request::new(Op::ImageSize, a).at_level(target, a),
        Opcode::SAMPLE_INFO => Request::new(Op::ImageSamples, a),
        Opcode::LOD => Request::new(Op::QueryLevel, a),
        _ => return Err(Error::unsupported(opcode.to_string())),
    })
}

/// The fixed operands, and the optional ones that are there.
fn list<const F: usize, const O: usize>(
    fixed: [Operand; F],
    optional: [Option<Operand>; O],
) -> ArrayVec<Operand, 7> {
    fixed.into_iter().chain(optional.into_iter().flatten()).collect()
}
