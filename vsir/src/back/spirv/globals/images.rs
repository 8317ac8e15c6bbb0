//! The types of images and texel buffers.

use shader_common::{
    Dimension,
    ScalarType::{F32, I32, U32, U64},
};
use spirv_types::{
    builder::Id,
    spirv::{Capability, Dim, Op},
};

use crate::{
    Result,
    back::{
        plan::{Plan, formats, scan::Use},
        spirv::emitter::Emitter,
    },
    ir::{Image, ResourceId},
};

pub(super) fn image_type(
    emitter: &mut Emitter,
    plan: &Plan<'_>,
    id: ResourceId,
    image: &Image,
) -> Result<Id> {
    let how = plan.use_of(id);
    let is_storage = plan.resource(id).is_writable();
    require_shape(emitter, image, is_storage)?;
    if is_storage {
        require_storage(emitter, image, how)?;
    }
    check_on_target(emitter, image, is_storage)?;
    if image.scalar == U64 {
        emitter.require(Capability::Int64)?;
        emitter.require(Capability::Int64ImageEXT)?;
    }

    let dim = match image.dimension {
        Dimension::D1 => Dim::Dim1D,
        Dimension::D2 => Dim::Dim2D,
        Dimension::D3 => Dim::Dim3D,
        Dimension::Cube => Dim::DimCube,
        Dimension::Buffer => Dim::DimBuffer,
    };
    let is_depth = how.contains(Use::COMPARED) && !how.contains(Use::FILTERED);
    let operands = [
        emitter.ty(image.scalar, 1).0,
        dim as u32,
        is_depth.into(),
        image.arrayed.into(),
        image.multisampled.into(),
        if is_storage { 2 } else { 1 },
        image.format.map_or(0, |format| format.0),
    ];
    Ok(emitter.module.intern(Op::TypeImage, None, &operands))
}

fn require_shape(emitter: &mut Emitter, image: &Image, is_storage: bool) -> Result<()> {
    let (sampled, storage) = match image.dimension {
        Dimension::D1 => (Capability::Sampled1D, Capability::Image1D),
        Dimension::Buffer => (Capability::SampledBuffer, Capability::ImageBuffer),
        Dimension::Cube if image.arrayed => (Capability::SampledCubeArray, Capability::ImageCubeArray),
        Dimension::Cube | Dimension::D2 | Dimension::D3 => return Ok(()),
    };
    emitter.require(if is_storage { storage } else { sampled })
}

fn require_storage(emitter: &mut Emitter, image: &Image, how: Use) -> Result<()> {
    if image.multisampled {
        emitter.require(Capability::StorageImageMultisample)?;
    }
    if image.multisampled && image.arrayed {
        emitter.require(Capability::ImageMSArray)?;
    }
    if image.format.is_none() && how.contains(Use::READ) {
        emitter.require(Capability::StorageImageReadWithoutFormat)?;
    }
    if image.format.is_none() && how.contains(Use::WRITTEN) {
        emitter.require(Capability::StorageImageWriteWithoutFormat)?;
    }
    if image.format.is_some_and(formats::is_extended) {
        emitter.require(Capability::StorageImageExtendedFormats)?;
    }
    Ok(())
}

fn check_on_target(emitter: &mut Emitter, image: &Image, is_storage: bool) -> Result<()> {
    let profile = emitter.profile;
    if image.multisampled && image.arrayed {
        emitter
            .target
            .demand(profile.multisampled_arrays, "arrays of multisampled images")?;
    }
    if is_storage && image.dimension == Dimension::Cube {
        emitter
            .target
            .demand(profile.storage_cubes, "writable cube images")?;
    }
    if image.arrayed && !profile.layerless_types_optional {
        for scalar in [F32, U32, I32] {
            emitter.ty(scalar, 2);
            emitter.ty(scalar, 3);
        }
    }
    Ok(())
}
