//! Textures and typed buffers.

use arrayvec::ArrayVec;
use dxil::{Op as Dx, ValueId};
use shader_common::{Dimension, DriverValueKind, RegisterClass};

use super::{
    resources::View,
    stage,
    writer::{Call, Slot, Writer, ZERO},
};
use crate::{
    Error, Result,
    front::d3d::{
        formulas::{self, SamplePositions},
        resources::{self as rules, is_defined},
    },
    ir::{Flags, Image, Index, Mask, Op, Operand, Register, ResourceKind, Role},
};

/// The member of a read's result that says whether its texels were mapped.
pub(super) const STATUS: u8 = 4;

/// An instruction's sources while they are collected.
type Sources = ArrayVec<Operand, 10>;

fn image_of(view: &View) -> Result<Image> {
    match view.kind {
        ResourceKind::Image(image) => Ok(image),
        _ => Err(Error::invalid("a texture or a typed buffer is needed here")),
    }
}

/// How many coordinates an image has, apart from its layer.
fn axes(image: &Image) -> usize {
    if image.dimension == Dimension::Cube {
        3
    } else {
        image.axes().into()
    }
}

/// Those of an operation's coordinates that the image has.
pub(super) fn coordinates(writer: &mut Writer<'_>, view: &View, all: &[ValueId]) -> Result<Operand> {
    let image = image_of(view)?;
    writer.read_vector(&all[..all.len().min(axes(&image) + usize::from(image.arrayed))])
}

/// Offsets or gradients, for the axes that the image has.
fn along_axes(writer: &mut Writer<'_>, view: &View, all: &[ValueId]) -> Result<Operand> {
    writer.read_vector(&all[..all.len().min(axes(&image_of(view)?))])
}

/// Only the low four bits of a sample's or a load's offset count.
fn add_offset(writer: &mut Writer<'_>, view: &View, all: &[ValueId], sources: &mut Sources) -> Result<()> {
    let offset = along_axes(writer, view, all)?;
    let offset = match offset.register {
        Register::Immediate([0, 0, 0, 0]) => return Ok(()),
        Register::Immediate(words) => Operand::words(words.map(|word| ((word << 28) as i32 >> 28) as u32)),
        _ => writer.out.compute(
            Op::IExtract,
            Mask::run(0, axes(&image_of(view)?) as u8),
            &[offset, ZERO, Operand::u32(4)],
        ),
    };
    sources.push(offset.with_role(Role::Offset));
    Ok(())
}

/// Reads the channels that the code extracts, and the status if it extracts that.
pub(super) fn read_texel(
    writer: &mut Writer<'_>,
    call: &Call<'_>,
    op: Op,
    sources: &[Operand],
) -> Result<Slot> {
    let ty = writer.result_of(call)?;
    if ty.is_wide() {
        return Err(Error::unsupported(format!("{} on 64 bits", call.op)));
    }
    if writer.shader.restricts_formats && op == Op::Fetch {
        restrict_format(writer, &View::of(writer, call.arguments[0])?);
    }
    let mut sources: Sources = sources.iter().copied().collect();
    let status = (call.extracted >> STATUS & 1 != 0).then(|| Operand::temp(writer.out.value_temp()));
    sources.extend(status.map(|status| status.masked(Mask::X).with_role(Role::Status)));

    let texel = writer.emit(op, Flags::empty(), Mask::from_bits(call.extracted), &sources);
    Ok(writer.members(call, STATUS + 1, |writer, member| match status {
        Some(status) if member == STATUS => status.splat(0),
        _ => writer.narrow(texel.splat(member), ty),
    }))
}

fn restrict_format(writer: &mut Writer<'_>, view: &View) {
    let resource = &mut writer.out.declarations_mut().resources[view.id.index()];
    if let ResourceKind::Image(image) = &mut resource.kind
        && resource.register.class == RegisterClass::UnorderedAccess
        && !view.handle.is_normalised
    {
        rules::restrict_format(image);
    }
}

/// What the arguments after a sample's offsets mean.
#[inline]
pub(super) fn sampling_roles(op: Dx) -> Option<&'static [Role]> {
    use Role::{Bias, GradientX, GradientY, Level, MinLevel, Reference};
    Some(match op {
        Dx::SAMPLE => &[MinLevel],
        Dx::SAMPLE_BIAS => &[Bias, MinLevel],
        Dx::SAMPLE_LEVEL => &[Level],
        Dx::SAMPLE_GRAD => &[GradientX, GradientY, MinLevel],
        Dx::SAMPLE_CMP => &[Reference, MinLevel],
        Dx::SAMPLE_CMP_LEVEL_ZERO => &[Reference],
        Dx::SAMPLE_CMP_LEVEL => &[Reference, Level],
        Dx::SAMPLE_CMP_GRAD => &[Reference, GradientX, GradientY, MinLevel],
        Dx::SAMPLE_CMP_BIAS => &[Reference, Bias, MinLevel],
        _ => return None,
    })
}

/// The image, the sampler and the coordinates, with which all sampling starts.
fn sampling(writer: &mut Writer<'_>, call: &Call<'_>, coordinate_count: usize) -> Result<(View, Sources)> {
    let view = View::of(writer, call.arguments[0])?;
    let sampler = View::of(writer, call.arguments[1])?;
    let coordinates = coordinates(writer, &view, &call.arguments[2..][..coordinate_count])?;
    Ok((
        view,
        [view.operand(), sampler.operand(), coordinates]
            .into_iter()
            .collect(),
    ))
}

pub(super) fn sample(writer: &mut Writer<'_>, roles: &[Role], call: &Call<'_>) -> Result<Slot> {
    let (view, mut sources) = sampling(writer, call, 4)?;
    if !is_defined(Op::Sample, roles.contains(&Role::Reference), &image_of(&view)?) {
        return Ok(writer.members(call, STATUS + 1, |_, _| ZERO));
    }
    add_offset(writer, &view, &call.arguments[6..9], &mut sources)?;
    let mut rest = &call.arguments[9..];
    for &role in roles {
        let is_gradient = matches!(role, Role::GradientX | Role::GradientY);
        let source = if is_gradient {
            along_axes(writer, &view, &rest[..3])?
        } else {
            writer.read(rest[0])?
        };
        rest = &rest[if is_gradient { 3 } else { 1 }..];
        // No level is below 0, and the compiler writes that, or nothing, for "no clamp".
        if role != Role::MinLevel || source.as_u32() != Some(0) {
            sources.push(source.with_role(role));
        }
    }

    if call.op == Dx::SAMPLE_CMP_LEVEL_ZERO {
        sources.push(ZERO.with_role(Role::Level));
    } else if !roles.contains(&Role::Level) && !roles.contains(&Role::GradientX) {
        stage::form_quads(writer.shader.stage, &mut writer.out.declarations_mut().modes);
    }
    read_texel(writer, call, Op::Sample, &sources)
}

pub(super) fn gather(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Slot> {
    let (view, mut sources) = sampling(writer, call, 4)?;
    let offset = writer.read_vector(&call.arguments[6..8])?;
    if offset != ZERO && image_of(&view)?.dimension != Dimension::Cube {
        sources.push(formulas::gather_offset(writer.out, offset).with_role(Role::Offset));
    }
    if call.op == Dx::TEXTURE_GATHER_RAW {
        return gather_raw(writer, call, sources);
    }

    sources[1] = sources[1].splat(writer.lane(call.arguments[8])?);
    if call.op == Dx::TEXTURE_GATHER_CMP {
        sources.push(writer.read(call.arguments[9])?.with_role(Role::Reference));
    }
    read_texel(writer, call, Op::Gather, &sources)
}

/// The view has one unsigned channel of the texel's size, or two of 32 bits for a texel of 64.
fn gather_raw(writer: &mut Writer<'_>, call: &Call<'_>, mut sources: Sources) -> Result<Slot> {
    if !writer.result_of(call)?.is_wide() {
        return read_texel(writer, call, Op::Gather, &sources);
    }
    let status = Operand::temp(writer.out.value_temp());
    if call.extracted >> STATUS & 1 != 0 {
        sources.push(status.masked(Mask::X).with_role(Role::Status));
    }
    let sampler = sources[1];
    let [low, high] = [0, 1].map(|channel| {
        sources[1] = sampler.splat(channel);
        writer.emit(Op::Gather, Flags::empty(), Mask::ALL, &sources)
    });
    Ok(writer.members(call, STATUS + 1, |writer, member| match member {
        STATUS => status.splat(0),
        _ => writer.join(low.splat(member), high.splat(member)),
    }))
}

pub(super) fn level(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Operand> {
    stage::form_quads(writer.shader.stage, &mut writer.out.declarations_mut().modes);
    let (_, sources) = sampling(writer, call, 3)?;
    let lane = u8::from(writer.constant(call.arguments[5])? == 0);
    Ok(writer
        .emit(Op::QueryLevel, Flags::empty(), Mask::lane(lane), &sources)
        .splat(lane))
}

pub(super) fn load(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Slot> {
    let view = View::of(writer, call.arguments[0])?;
    let mut sources: Sources = [view.operand(), coordinates(writer, &view, &call.arguments[2..5])?]
        .into_iter()
        .collect();
    add_offset(writer, &view, &call.arguments[5..], &mut sources)?;
    let role = if image_of(&view)?.multisampled {
        Role::Sample
    } else {
        Role::Level
    };
    sources.push(writer.read(call.arguments[1])?.with_role(role));
    read_texel(writer, call, Op::Fetch, &sources)
}

/// Four channels at 32 bits.
pub(super) fn texel(writer: &mut Writer<'_>, view: &View, values: &[ValueId]) -> Result<Operand> {
    if writer.scalar_of(values[0])?.is_wide() {
        return Err(Error::unsupported("a store of 64-bit channels"));
    }
    let mut channels = [ZERO; 4];
    for (channel, &value) in channels.iter_mut().zip(values) {
        *channel = writer.read_extended(value, view.handle.is_signed)?;
    }
    Ok(writer.vector(&channels))
}

pub(super) fn store(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Slot> {
    let view = View::of(writer, call.arguments[0])?;
    let coordinates = coordinates(writer, &view, &call.arguments[1..4])?;
    let mut sources: Sources = [
        view.operand(),
        coordinates,
        texel(writer, &view, &call.arguments[4..8])?,
    ]
    .into_iter()
    .collect();
    if call.op == Dx::TEXTURE_STORE_SAMPLE {
        sources.push(writer.read(call.arguments[9])?.with_role(Role::Sample));
    }
    writer.out.emit(Op::WriteTexel, &sources);
    Ok(Slot::Nothing)
}

/// The size in the first three members, and the levels or the samples in the last.
pub(super) fn dimensions(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Slot> {
    let view = View::of(writer, call.arguments[0])?;
    let object = view.operand();
    if matches!(view.kind, ResourceKind::Buffer(_)) {
        return Ok(writer.members(call, 4, |writer, member| {
            if member == 0 {
                writer.word(Op::BufferSize, &[object])
            } else {
                ZERO
            }
        }));
    }

    let last = if image_of(&view)?.multisampled {
        Op::ImageSamples
    } else {
        Op::ImageLevels
    };
    let level = writer.read(call.arguments[1])?.with_role(Role::Level);
    let wanted = Mask::from_bits(call.extracted) & Mask::XYZ;
    let size = if wanted.is_empty() {
        ZERO
    } else {
        writer.emit(Op::ImageSize, Flags::empty(), wanted, &[object, level])
    };
    Ok(writer.members(call, 4, |writer, member| {
        if member < 3 {
            size.splat(member)
        } else {
            writer.word(last, &[object])
        }
    }))
}

/// How many samples a texture or the render target has, or where one of them is.
pub(super) fn samples(
    writer: &mut Writer<'_>,
    positions: &mut SamplePositions,
    call: &Call<'_>,
) -> Result<Slot> {
    let count = if call.op == Dx::TEXTURE_GET_SAMPLE_POSITION {
        let object = View::of(writer, call.arguments[0])?.operand();
        writer.word(Op::ImageSamples, &[object])
    } else {
        Operand::new(Register::Driver(
            writer.out.driver_value(DriverValueKind::SampleCount, 1),
            Index::ZERO,
        ))
        .splat(0)
    };
    let Some(&sample) = call.arguments.last() else {
        return Ok(count.into());
    };
    let sample = writer.read(sample)?;
    let position = positions.read(writer.out, count, sample);
    let position = writer.emit(Op::Mov, Flags::empty(), Mask::XY, &[position.into()]);
    Ok(writer.pair([position.splat(0), position.splat(1)]))
}
