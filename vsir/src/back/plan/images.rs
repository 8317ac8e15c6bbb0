//! The shapes and formats that images and texel buffers have on the target.

use shader_common::{Dimension, ImageFormat};

use super::{
    Layout, Plan,
    formats::{self, Channels},
    scan::Use,
};
use crate::{
    Error, Result,
    ir::{Image, ResourceId},
};

/// The image with the shape and format that the target needs, and its layout if it becomes a buffer.
pub(super) fn on_target(
    plan: &Plan<'_>,
    id: ResourceId,
    mut image: Image,
) -> Result<(Image, Option<Layout>)> {
    let register = plan.resource(id).register;
    let shape_exists = match image.dimension {
        Dimension::D2 => true,
        Dimension::D1 | Dimension::Cube => !image.multisampled,
        Dimension::D3 | Dimension::Buffer => !image.multisampled && !image.arrayed,
    };
    if !shape_exists {
        return Err(Error::invalid(format!(
            "{register} has a shape that no image has"
        )));
    }
    if image.dimension == Dimension::D1 && !plan.profile.full_1d_images {
        image.dimension = Dimension::D2;
    }

    if image.scalar == shader_common::ScalarType::U64 {
        return Ok((
            Image {
                format: Some(ImageFormat::R64UI),
                ..image
            },
            None,
        ));
    }

    let may_be_buffer =
        plan.profile.runtime_formats && plan.options.textures_as_buffers && !image.multisampled;
    let is_packed = if image.dimension == Dimension::Buffer {
        !plan.profile.texel_buffers
    } else {
        may_be_buffer && image.dimension != Dimension::Cube && plan.use_of(id).intersects(Use::ATOMIC)
    };
    image.format = choose_format(plan, id, &image, is_packed)?;
    let Some(format) = image.format else {
        return Ok((image, None));
    };
    let Some(channels) = Channels::of(format).filter(|channels| channels.scalar() == image.scalar) else {
        return Err(Error::invalid(format!(
            "{register} is read and written as {}, which the format {format} is not",
            image.scalar
        )));
    };
    if !is_packed {
        return Ok((image, None));
    }
    let layout = Layout::new(plan, channels.whole_word_bytes(), plan.use_of(id))?;
    Ok((image, Some(layout)))
}

/// The format that the caller's view must have; `None` if any will do.
fn choose_format(
    plan: &Plan<'_>,
    id: ResourceId,
    image: &Image,
    is_packed: bool,
) -> Result<Option<ImageFormat>> {
    let resource = plan.resource(id);
    if !resource.is_writable() && !is_packed {
        return Ok(None);
    }

    let register = resource.register;
    if let Some(format) = plan.given_format(id).or(image.format) {
        // Whole words in a buffer are the same bits under any type, and a `tbuffer` mixes types.
        let words = Channels::of(format).filter(|channels| is_packed && channels.bits[0] == 32);
        return Ok(Some(words.map_or(format, |words| {
            formats::of_words(image.scalar, words.bits.len() as u8)
        })));
    }

    let how = plan.use_of(id);
    if how.intersects(Use::ATOMIC) {
        return Ok(Some(formats::of_words(image.scalar, 1)));
    }
    // The code decodes a packed buffer itself, so a wrong guess would give wrong values and no error.
    let is_told_later = plan.profile.runtime_formats && plan.options.runtime_formats;
    if is_packed && how.contains(Use::NAMED) && !is_told_later {
        return Err(Error::needs_option(
            format!("wgpu has no typed buffers, so the format of {register} must be known"),
            "formats",
        ));
    }
    let needs_format = !is_packed && !plan.profile.formatless_images;
    Ok(needs_format.then(|| formats::of_words(image.scalar, image.channels)))
}
