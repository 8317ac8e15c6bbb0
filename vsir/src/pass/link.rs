//! Makes the Locations of neighbouring stages agree.
//!
//! The consumer decides: its inputs keep their Locations, or are packed from 0. A producer that is given the
//! consumer's `Interface` then puts each output where the input with the same semantic is.

use shader_common::{BuiltIn, Interface, ScalarType, Stage};

use crate::{
    Error, Options, Result,
    ir::{Declarations, Place, Varying},
};

pub(crate) fn link(all: &mut Declarations, options: &Options) -> Result<()> {
    let profile = options.target.profile();
    if all.stage != Stage::Vertex {
        let is_too_high = |input: &Varying| matches!(input.place, Place::Location(location) if location >= profile.locations);
        // wgpu's stages must be linked in any case, so there the inputs can move without being asked to.
        if options.linked || !profile.components && all.inputs.iter().any(is_too_high) {
            pack(&mut all.inputs);
        }
        if !profile.components && all.inputs.iter().any(is_too_high) {
            return Err(options
                .target
                .lacks(format!("more than {} input locations", profile.locations)));
        }
    }
    if let Some(next) = &options.next_stage {
        match_consumer(all, next, profile.components)?;
    }
    let position = Place::BuiltIn(BuiltIn::POSITION);
    if all.stage == Stage::Vertex
        && !profile.components
        && all.outputs.iter().all(|output| output.place != position)
    {
        // wgpu wants one, and starts it as zero.
        all.outputs.push(Varying::new(position, ScalarType::F32, 4));
    }
    Ok(())
}

fn pack(varyings: &mut [Varying]) {
    let location = |varying: &Varying| {
        if let Place::Location(location) = varying.place {
            Some(location)
        } else {
            None
        }
    };
    // No source has a Location of 128 or more; one that is built so stays where it is.
    let bit = |varying: &Varying| 1_u128.checked_shl(location(varying)?);
    let used = varyings.iter().filter_map(bit).fold(0, |all, bit| all | bit);
    for varying in varyings {
        if let Some(bit) = bit(varying) {
            varying.place = Place::Location((used & (bit - 1)).count_ones());
        }
    }
}

fn match_consumer(all: &mut Declarations, next: &Interface, has_components: bool) -> Result<()> {
    let follows = match all.stage {
        Stage::Vertex => matches!(
            next.stage,
            Stage::Hull | Stage::Domain | Stage::Geometry | Stage::Pixel
        ),
        Stage::Hull => next.stage == Stage::Domain,
        Stage::Domain => matches!(next.stage, Stage::Geometry | Stage::Pixel),
        Stage::Geometry => next.stage == Stage::Pixel,
        _ => false,
    };
    if !follows {
        return Err(Error::invalid(format!(
            "a {} shader cannot follow a {} shader",
            next.stage, all.stage
        )));
    }
    let inputs = || {
        next.inputs
            .iter()
            .filter_map(|input| Some((input, input.location?)))
    };
    let mut spare = inputs()
        .map(|(_, location)| location.saturating_add(1))
        .max()
        .unwrap_or(0);
    for output in all
        .outputs
        .iter_mut()
        .filter(|output| matches!(output.place, Place::Location(_)))
    {
        match inputs().find(|(input, _)| is_read_as(output, input)) {
            Some((input, location)) => {
                adopt(output, input, location);
                if has_components {
                    fit(output, input, all.stage)?;
                }
            }
            // A hull shader may read its own outputs back, and other streams are there to be captured.
            None if all.stage == Stage::Hull || output.stream != 0 => {
                output.place = Place::Location(spare);
                spare = spare.saturating_add(1);
            }
            None => output.place = Place::Nowhere,
        }
    }
    // The APIs want an output for every input, even one that the shader never writes.
    for (input, location) in inputs() {
        let is_covered = |output: &Varying| {
            output.place == Place::Location(location) && (input.components == 4 || is_read_as(output, input))
        };
        if !all.outputs.iter().any(is_covered) {
            let mut output = Varying::new(Place::Nowhere, ScalarType::F32, 4);
            (output.patch, output.per_vertex) = (input.patch, all.stage == Stage::Hull && !input.patch);
            output.component = input.component.unwrap_or(0).min(3) as u8;
            output.components = input.components.clamp(1, 4 - u32::from(output.component)) as u8;
            adopt(&mut output, input, location);
            all.outputs.push(output);
        }
    }
    Ok(())
}

pub(crate) fn is_read_as(output: &Varying, input: &shader_common::Varying) -> bool {
    let (Some(ours), Some(theirs)) = (&output.semantic, &input.semantic) else {
        return false;
    };
    ours.eq_ignore_ascii_case(theirs)
        && input.semantic_index == Some(output.semantic_index)
        && input.patch == output.patch
        && output.stream == 0
}

/// Gives an output the width of its input. Without `maintenance4` they must agree, and a scalar always must.
fn fit(output: &mut Varying, input: &shader_common::Varying, stage: Stage) -> Result<()> {
    let first = input.component.unwrap_or(0);
    if first != u32::from(output.component) {
        return Err(Error::invalid(format!(
            "{}{} starts at component {} here, and at component {first} in the next stage",
            output.semantic.as_deref().unwrap_or_default(),
            output.semantic_index,
            output.component
        )));
    }
    let read = input.components.clamp(1, 4 - first) as u8;
    // A hull shader may read its own outputs back.
    output.components = if stage == Stage::Hull {
        output.components.max(read)
    } else {
        read
    };
    Ok(())
}

fn adopt(output: &mut Varying, input: &shader_common::Varying, location: u32) {
    output.place = Place::Location(location);
    if matches!(input.scalar, ScalarType::F32 | ScalarType::I32 | ScalarType::U32) {
        output.scalar = input.scalar;
    }
    (output.interpolation, output.sampling) = (input.interpolation, input.sampling);
}
