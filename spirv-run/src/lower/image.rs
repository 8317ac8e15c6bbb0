//! Sampling, reading, writing and measuring images.

use spirv_types::{
    shader_common::ScalarType,
    spirv::{Dim, ImageOperands, Op, StorageClass},
    types,
};

use super::{
    Inst, Lowered, Lowerer,
    memory::{self, Pointer},
    mismatch, pixel,
};
use crate::{
    code::{Action, Builder, Scalar},
    error::{Error, Result},
    image::{Coordinates, Lod, Sampling, Wanted},
    kernel::{convert, float, integer},
    lanes::Slot,
    shape::{Form, ShapeId},
};

const ZERO: Scalar = Scalar::word(Slot::ZERO);

/// An image operand: the image's region, and its sampler's.
#[derive(Clone, Copy)]
struct Handle {
    regions: Scalar,
    ty: types::Image,
    coordinates: Coordinates,
}

impl Handle {
    fn new(lowerer: &Lowerer<'_, '_>, shape: ShapeId, regions: Scalar) -> Result<Self> {
        let Form::Image(ty, _) = lowerer.shapes[shape].form else {
            return Err(mismatch());
        };
        Ok(Self {
            regions,
            ty,
            coordinates: Coordinates::of(&ty),
        })
    }

    fn operand(lowerer: &Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<Self> {
        Self::new(lowerer, lowerer.operand(inst, 0)?.shape, lowerer.scalar(inst, 0)?)
    }
}

/// The optional operands. Numbers are at 32 bits.
#[derive(Default)]
struct Extras {
    bias: Option<Scalar>,
    lod: Option<Scalar>,
    slopes: Option<[Vec<Scalar>; 2]>,
    offset: Vec<Scalar>,
    /// One offset for each texel of a gather.
    offsets: Vec<Scalar>,
    sample: Option<Scalar>,
    least_lod: Option<Scalar>,
}

/// An operand's numbers at 32 bits.
fn words(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>, index: usize) -> Result<Vec<Scalar>> {
    let scalar = lowerer
        .shapes
        .common_scalar(lowerer.operand(inst, index)?.shape)
        .ok_or_else(mismatch)?;
    Ok(lowerer
        .scalars(inst, index)?
        .into_iter()
        .take(8)
        .map(|value| resize(&mut lowerer.code, value, scalar, 32))
        .collect())
}

/// The same numbers as floats, which a kernel's coordinates need not be.
fn floats(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>, index: usize) -> Result<Vec<Scalar>> {
    let words = words(lowerer, inst, index)?;
    let is_float = lowerer
        .shapes
        .scalar(lowerer.operand(inst, index)?.shape)
        .is_some_and(ScalarType::is_float);
    Ok(if is_float {
        words
    } else {
        lowerer.code.map(&convert::SIGNED_TO_FLOAT, 32, &[&words])
    })
}

fn resize(code: &mut Builder, value: Scalar, scalar: ScalarType, bits: u8) -> Scalar {
    match scalar {
        _ if value.bits == bits => value,
        _ if scalar.is_float() => code.apply(&convert::RESIZE_FLOAT, bits, &[value]),
        _ if scalar.is_signed() => code.resize_signed(value, bits),
        _ => code.resize(value, bits),
    }
}

impl Extras {
    /// `at` is the operand with the mask.
    fn read(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>, at: usize, samples: bool) -> Result<Self> {
        let mask = ImageOperands::from_bits_retain(inst.operands.get(at).copied().unwrap_or(0));
        let mut next = at;
        let mut take = |flag: ImageOperands, as_floats: bool| {
            next += usize::from(mask.contains(flag));
            mask.contains(flag)
                .then(|| {
                    if as_floats {
                        floats(lowerer, inst, next)
                    } else {
                        words(lowerer, inst, next)
                    }
                })
                .transpose()
        };
        let first = |scalars: Option<Vec<Scalar>>| scalars.map(|scalars| scalars[0]);
        let mut extras = Self {
            bias: first(take(ImageOperands::BIAS, true)?),
            lod: first(take(ImageOperands::LOD, samples)?),
            ..Self::default()
        };
        extras.slopes = take(ImageOperands::GRAD, true)?
            .zip(take(ImageOperands::GRAD, true)?)
            .map(<[_; 2]>::from);
        extras.offset = take(ImageOperands::CONST_OFFSET, false)?
            .or(take(ImageOperands::OFFSET, false)?)
            .unwrap_or_default();
        let constant_offsets = take(ImageOperands::CONST_OFFSETS, false)?;
        extras.sample = first(take(ImageOperands::SAMPLE, false)?);
        extras.least_lod = first(take(ImageOperands::MIN_LOD, true)?);
        take(ImageOperands::MAKE_TEXEL_AVAILABLE, false)?;
        take(ImageOperands::MAKE_TEXEL_VISIBLE, false)?;
        extras.offsets = constant_offsets
            .or(take(ImageOperands::OFFSETS, false)?)
            .unwrap_or_default();
        Ok(extras)
    }
}

/// The instruction that a sparse one is, but for its residency code.
fn without_residency(op: Op) -> Option<Op> {
    Some(match op {
        Op::ImageSparseSampleImplicitLod => Op::ImageSampleImplicitLod,
        Op::ImageSparseSampleExplicitLod => Op::ImageSampleExplicitLod,
        Op::ImageSparseSampleDrefImplicitLod => Op::ImageSampleDrefImplicitLod,
        Op::ImageSparseSampleDrefExplicitLod => Op::ImageSampleDrefExplicitLod,
        Op::ImageSparseFetch => Op::ImageFetch,
        Op::ImageSparseGather => Op::ImageGather,
        Op::ImageSparseDrefGather => Op::ImageDrefGather,
        Op::ImageSparseRead => Op::ImageRead,
        _ => return None,
    })
}

pub(super) fn lower(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Lowered {
    // Every texel is resident.
    if let Some(op) = without_residency(inst.op) {
        let (texel, _) = lowerer.shapes.component(inst.shape()?, 1).ok_or_else(mismatch)?;
        let channels = lower(
            lowerer,
            &Inst {
                op,
                result: Some((texel, 0)),
                ..*inst
            },
        )?;
        return Ok(channels.map(|channels| [vec![ZERO], channels].concat()));
    }
    let channels = match inst.op {
        Op::ImageSparseTexelsResident => return Ok(Some(vec![lowerer.code.word(1)])),
        Op::SampledImage => {
            return Ok(Some(vec![Scalar::pair(
                lowerer.scalar(inst, 0)?.low,
                lowerer.scalar(inst, 1)?.low,
            )]));
        }
        Op::Image => return lowerer.scalars(inst, 0).map(Some),
        Op::ImageTexelPointer => return texel_pointer(lowerer, inst).map(Some),
        Op::ImageWrite => return write(lowerer, inst).map(|()| Some(Vec::new())),
        Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQuerySamples => {
            measure(lowerer, inst)?
        }
        Op::ImageFetch | Op::ImageRead => {
            let image = Handle::operand(lowerer, inst)?;
            let extras = Extras::read(lowerer, inst, 2, false)?;
            let offset = texel_offset(lowerer, inst, image, &extras)?;
            let [red, green, blue, alpha] =
                lowerer.code.emit(Action::ReadTexel, &[offset, image.regions.low]);
            if lowerer.result_bits(inst)? == 64 {
                let wide = [
                    Scalar::pair(red, green),
                    lowerer.code.constant(0, 64),
                    lowerer.code.constant(0, 64),
                    lowerer.code.constant(1, 64),
                ];
                wide.to_vec()
            } else {
                [red, green, blue, alpha].map(Scalar::word).to_vec()
            }
        }
        Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod => {
            sample(lowerer, inst, Wanted::Colour, false, false)?
        }
        Op::ImageSampleDrefImplicitLod | Op::ImageSampleDrefExplicitLod => {
            sample(lowerer, inst, Wanted::Colour, true, false)?
        }
        Op::ImageSampleProjImplicitLod | Op::ImageSampleProjExplicitLod => {
            sample(lowerer, inst, Wanted::Colour, false, true)?
        }
        Op::ImageSampleProjDrefImplicitLod | Op::ImageSampleProjDrefExplicitLod => {
            sample(lowerer, inst, Wanted::Colour, true, true)?
        }
        Op::ImageGather => sample(
            lowerer,
            inst,
            Wanted::Gather(lowerer.constant(inst, 2)? as u8),
            false,
            false,
        )?,
        Op::ImageDrefGather => sample(lowerer, inst, Wanted::Gather(0), true, false)?,
        Op::ImageQueryLod => sample(lowerer, inst, Wanted::Lod, false, false)?,
        _ => return Ok(None),
    };
    let shape = inst.shape()?;
    let (scalar, bits) = (
        lowerer.shapes.scalar(shape).ok_or_else(mismatch)?,
        lowerer.bits(shape),
    );
    let wanted = channels.into_iter().take(lowerer.shapes[shape].scalars as usize);
    Ok(Some(
        wanted
            .map(|channel| resize(&mut lowerer.code, channel, scalar, bits))
            .collect(),
    ))
}

/// The first `count` scalars, and zeros up to three.
fn three(scalars: &[Scalar], count: usize) -> [Slot; 3] {
    std::array::from_fn(|axis| {
        scalars
            .get(axis)
            .filter(|_| axis < count)
            .map_or(Slot::ZERO, |scalar| scalar.low)
    })
}

fn sample(
    lowerer: &mut Lowerer<'_, '_>,
    inst: &Inst<'_>,
    wanted: Wanted,
    compares: bool,
    projects: bool,
) -> Result<Vec<Scalar>> {
    let Handle {
        regions, coordinates, ..
    } = Handle::operand(lowerer, inst)?;
    let axes = coordinates.position();
    let mut position = floats(lowerer, inst, 1)?;
    let mut reference = if compares {
        floats(lowerer, inst, 2)?
    } else {
        vec![ZERO]
    };
    let is_gather = matches!(wanted, Wanted::Gather(_));
    let extras = Extras::read(lowerer, inst, 2 + usize::from(compares || is_gather), true)?;
    if is_gather && extras.lod.or(extras.bias).is_some() {
        return Err(Error::unsupported("a gather with a level or a bias"));
    }
    let code = &mut lowerer.code;
    if projects {
        let divisor = *position.get(axes).ok_or_else(mismatch)?;
        position = code.zip(&float::DIVIDE, &position[..axes], &[divisor]);
        reference = if compares {
            code.zip(&float::DIVIDE, &reference, &[divisor])
        } else {
            reference
        };
    }

    let lod = if extras.lod.is_some() || is_gather {
        Lod::Given
    } else {
        Lod::FromSlopes
    };
    let slopes = match extras.slopes {
        Some(slopes) => slopes,
        None if lod == Lod::Given => Default::default(),
        None => pixel::AXES.map(|axis| {
            position
                .iter()
                .take(axes)
                .map(|&value| pixel::derivative(code, value, axis))
                .collect()
        }),
    };
    let layer = position
        .get(axes)
        .filter(|_| coordinates.is_arrayed)
        .unwrap_or(&ZERO);
    let scalars = [
        *layer,
        reference[0],
        extras.lod.or(extras.bias).unwrap_or(ZERO),
        extras.least_lod.unwrap_or(ZERO),
    ]
    .map(|scalar| scalar.low);
    let mut sample_at = |offset: &[Scalar]| {
        let vectors = [offset, &slopes[0], &slopes[1]].map(|vector| three(vector, axes));
        let operands = [
            &[regions.low, regions.high][..],
            &three(&position, axes),
            &scalars,
            vectors.as_flattened(),
        ]
        .concat();
        code.emit::<4>(
            Action::Sample(Sampling {
                coordinates,
                wanted,
                lod,
                compares,
            }),
            &operands,
        )
        .map(Scalar::word)
    };
    if extras.offsets.is_empty() {
        return Ok(sample_at(&extras.offset).to_vec());
    }
    // Each offset names one texel: the last of its own gather.
    Ok(extras
        .offsets
        .chunks(2)
        .map(|offset| sample_at(offset)[3])
        .collect())
}

/// The offset of the texel at the coordinates in the second operand.
fn texel_offset(
    lowerer: &mut Lowerer<'_, '_>,
    inst: &Inst<'_>,
    image: Handle,
    extras: &Extras,
) -> Result<Slot> {
    let Coordinates {
        axes,
        is_cube,
        is_arrayed,
    } = image.coordinates;
    let mut at = words(lowerer, inst, 1)?;
    let mut offset = extras.offset.clone();
    if image.ty.dim == Dim::DimSubpassData {
        let position = [0, 1].map(|axis| pixel::position(lowerer, axis));
        offset = lowerer.code.map(&convert::FLOAT_TO_SIGNED, 32, &[&position]);
    }
    for (coordinate, offset) in at.iter_mut().zip(offset) {
        *coordinate = lowerer.code.same(&integer::ADD, [*coordinate, offset]);
    }
    let [x, y, z] = three(&at, usize::from(axes) + usize::from(is_cube || is_arrayed));
    let [y, z] = if axes == 1 { [Slot::ZERO, y] } else { [y, z] };
    let [level, sample] = [extras.lod, extras.sample].map(|scalar| scalar.unwrap_or(ZERO).low);
    Ok(lowerer
        .code
        .emit::<1>(Action::TexelOffset, &[image.regions.low, x, y, z, level, sample])[0])
}

fn texel_pointer(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<Vec<Scalar>> {
    let pointer = Pointer::operand(lowerer, inst, 0)?;
    let regions = memory::load(lowerer, pointer)?
        .first()
        .copied()
        .ok_or_else(mismatch)?;
    let image = Handle::new(lowerer, pointer.placed.shape, regions)?;
    let extras = Extras {
        sample: Some(lowerer.scalar(inst, 2)?),
        ..Extras::default()
    };
    Ok(vec![Scalar::pair(
        texel_offset(lowerer, inst, image, &extras)?,
        regions.low,
    )])
}

fn write(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<()> {
    let image = Handle::operand(lowerer, inst)?;
    let extras = Extras::read(lowerer, inst, 3, false)?;
    let offset = texel_offset(lowerer, inst, image, &extras)?;
    let given = lowerer.scalars(inst, 2)?;
    let channels = if given[0].bits == 64 {
        lowerer.code.regroup(&given[..1], 32)
    } else {
        words(lowerer, inst, 2)?
    };
    let channels = channels
        .iter()
        .map(|channel| channel.low)
        .chain([Slot::UNDEFINED; 4])
        .take(4);
    memory::note_access(lowerer, image.regions.low, StorageClass::Image.into(), true);
    lowerer.code.push(
        Action::WriteTexel,
        &[],
        &[offset, image.regions.low]
            .into_iter()
            .chain(channels)
            .collect::<Vec<_>>(),
    );
    Ok(())
}

fn measure(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<Vec<Scalar>> {
    let Handle {
        regions, coordinates, ..
    } = Handle::operand(lowerer, inst)?;
    let level = if inst.op == Op::ImageQuerySizeLod {
        lowerer.scalar(inst, 1)?
    } else {
        ZERO
    };
    let [width, height, depth, levels, samples] = lowerer
        .code
        .emit(Action::ImageSize(coordinates), &[regions.low, level.low])
        .map(Scalar::word);
    Ok(match inst.op {
        Op::ImageQueryLevels => vec![levels],
        Op::ImageQuerySamples => vec![samples],
        _ if coordinates.axes == 1 => vec![width, depth],
        _ => vec![width, height, depth],
    })
}
