//! Makes the Locations of neighbouring stages agree.
//!
//! The consumer decides: its inputs keep their Locations, or are packed from 0. A producer that is given the
//! consumer's `Interface` then puts each output where the input that reads it is. Direct3D 10 to 12 join an
//! output to the input in the same register, whatever their names; the other sources join by semantic.

use shader_common::{BuiltIn, Code, Interface, Location, ScalarType, Stage};

use crate::{
    Error, Options, Result,
    ir::{Declarations, Place, Varying},
};

type Input = shader_common::Varying;

const UNWRITTEN_INPUT: Code = Code::new("unwritten-input");

/// Places a program's inputs and outputs as `linked` and `next_stage` ask, and those that are only captured.
pub fn link(all: &mut Declarations, options: &Options) -> Result<()> {
    let has_components = options.target.profile().components;
    if all.stage != Stage::Vertex && options.previous_stage.is_none() {
        place_inputs(&mut all.inputs, options)?;
    }
    if let Some(next) = &options.next_stage {
        check_order(all.stage, next.stage)?;
        follow_consumer(all, next, has_components)?;
        add_missing_outputs(all, next);
    }
    place_captures(&mut all.outputs, options)?;

    // wgpu wants a position, and starts it as zero.
    let position = Place::BuiltIn(BuiltIn::POSITION);
    if all.stage == Stage::Vertex
        && !has_components
        && all.outputs.iter().all(|output| output.place != position)
    {
        all.outputs.push(Varying::new(position, ScalarType::F32, 4));
    }
    Ok(())
}

fn location_of(varying: &Varying) -> Option<u32> {
    if let Place::Location(location) = varying.place {
        Some(location)
    } else {
        None
    }
}

fn place_inputs(inputs: &mut [Varying], options: &Options) -> Result<()> {
    let profile = options.target.profile();
    let are_too_high = |inputs: &[Varying]| {
        !profile.components
            && inputs
                .iter()
                .filter_map(location_of)
                .any(|location| location >= profile.locations)
    };

    // wgpu's stages must be linked in any case, so there the inputs can move without being asked to.
    if options.linked || are_too_high(inputs) {
        pack(inputs);
    }
    if are_too_high(inputs) {
        return Err(options
            .target
            .lacks(format!("more than {} input locations", profile.locations)));
    }
    Ok(())
}

/// Closes the gaps between Locations, and keeps their order.
fn pack(varyings: &mut [Varying]) {
    // No source has a Location of 128 or more; one that is built so stays where it is.
    let bit = |varying: &Varying| 1_u128.checked_shl(location_of(varying)?);
    let used = varyings.iter().filter_map(bit).fold(0, |all, bit| all | bit);
    for varying in varyings {
        if let Some(bit) = bit(varying) {
            varying.place = Place::Location((used & (bit - 1)).count_ones());
        }
    }
}

fn check_order(stage: Stage, next: Stage) -> Result<()> {
    let follows = matches!(
        (stage, next),
        (
            Stage::Vertex,
            Stage::Hull | Stage::Domain | Stage::Geometry | Stage::Pixel
        ) | (Stage::Hull, Stage::Domain)
            | (Stage::Domain, Stage::Geometry | Stage::Pixel)
            | (Stage::Geometry, Stage::Pixel)
    );
    if follows {
        Ok(())
    } else if stage == Stage::Mesh {
        Err(Error::invalid(
            "a mesh shader is translated alone: give it to its pixel shader as `previous_stage` (`--previous-stage`)",
        ))
    } else {
        Err(Error::invalid(format!(
            "a {next} shader cannot follow a {stage} shader"
        )))
    }
}

/// The consumer's inputs that have a Location.
fn located(next: &Interface) -> impl Iterator<Item = (&Input, u32)> {
    next.inputs
        .iter()
        .filter_map(|input| Some((input, input.location?)))
}

/// Whether an input of the next stage gets its value from this output.
pub(crate) fn is_read_as(output: &Varying, input: &Input) -> bool {
    if output.stream != 0 || output.patch != input.patch {
        return false;
    }
    if let Some((ours, theirs)) = output.register.zip(input.register) {
        return u32::from(ours) == theirs;
    }
    let names = output.semantic.as_ref().zip(input.semantic.as_ref());
    names.is_some_and(|(ours, theirs)| ours.eq_ignore_ascii_case(theirs))
        && input.semantic_index == Some(output.semantic_index)
}

/// Moves each output to the Location where it is read, and drops those that nobody needs.
fn follow_consumer(all: &mut Declarations, next: &Interface, has_components: bool) -> Result<()> {
    let first_spare = located(next)
        .map(|(_, location)| location.saturating_add(1))
        .max()
        .unwrap_or(0);
    // The old Location and the stream of each spare one. Outputs that share a variable stay together.
    let mut spares = Vec::new();

    for output in &mut all.outputs {
        let Some(old) = location_of(output).map(|location| (location, output.stream)) else {
            continue;
        };
        // A hull shader may read its own outputs back, and other streams are there to be captured.
        let has_own_use = all.stage == Stage::Hull || output.stream != 0 || output.capture.is_some();

        if let Some((input, location)) = located(next).find(|(input, _)| is_read_as(output, input)) {
            adopt(output, input, location);
            if has_components && output.whole.is_none() {
                fit(output, input, has_own_use)?;
            }
        } else if has_own_use {
            let number = spares.iter().position(|&spare| spare == old).unwrap_or_else(|| {
                spares.push(old);
                spares.len() - 1
            });
            output.place = Place::Location(first_spare.saturating_add(number as u32));
        } else {
            output.place = Place::Nowhere;
        }
    }
    Ok(())
}

/// Gives an output its input's Location, type and interpolation.
fn adopt(output: &mut Varying, input: &Input, location: u32) {
    let is_word = matches!(input.scalar, ScalarType::F32 | ScalarType::I32 | ScalarType::U32);
    let scalar = if is_word { input.scalar } else { output.scalar };
    let joins_registers = output.register.is_some() && input.register.is_some();

    output.place = Place::Location(location);
    output.scalar = scalar;
    output.whole = joins_registers.then_some(scalar);
    output.interpolation = input.interpolation;
    output.sampling = input.sampling;
}

/// Gives an output the width of its input. Without `maintenance4` they must agree, and a scalar always must.
fn fit(output: &mut Varying, input: &Input, has_own_use: bool) -> Result<()> {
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
    output.components = if has_own_use {
        output.components.max(read)
    } else {
        read
    };
    Ok(())
}

/// The APIs want an output for every input, even one that the shader never writes.
fn add_missing_outputs(all: &mut Declarations, next: &Interface) {
    let own_outputs = all.outputs.len();
    for (input, location) in located(next) {
        // OpenGL lets a shader read what was never written. In Direct3D, such stages do not belong together.
        let is_written = all.outputs[..own_outputs]
            .iter()
            .any(|output| is_read_as(output, input));
        if let (Some(register), false) = (input.register, is_written) {
            let name = match &input.semantic {
                Some(semantic) => format!("{semantic}{}", input.semantic_index.unwrap_or(0)),
                None => "a value".to_owned(),
            };
            let message = format!(
                "the next stage reads {name} from register {register}, which this one does not write"
            );
            all.warn(UNWRITTEN_INPUT, Location::Unknown, message);
        }

        let covers = |output: &Varying| {
            output.place == Place::Location(location) && (input.components == 4 || is_read_as(output, input))
        };
        if !all.outputs.iter().any(covers) {
            let component = input.component.unwrap_or(0).min(3);
            let components = input.components.clamp(1, 4 - component);
            let mut output = Varying {
                component: component as u8,
                patch: input.patch,
                per_vertex: all.stage == Stage::Hull && !input.patch,
                ..Varying::new(Place::Nowhere, ScalarType::F32, components as u8)
            };
            adopt(&mut output, input, location);
            all.outputs.push(output);
        }
    }
}

/// Puts the outputs that are only captured at free Locations. One that starts at lane x takes a new one.
fn place_captures(outputs: &mut [Varying], options: &Options) -> Result<()> {
    let mut latest = None;
    for at in 0..outputs.len() {
        if outputs[at].capture.is_none() || outputs[at].place != Place::Nowhere {
            continue;
        }

        if outputs[at].component == 0 || latest.is_none() {
            let is_free =
                |&location: &u32| outputs.iter().all(|output| location_of(output) != Some(location));
            latest = (0..options.target.profile().locations).find(is_free);
        }
        let location = latest.ok_or_else(|| {
            Error::needs_option(
                "stream output has no free Location unless unread outputs are dropped",
                "next_stage",
            )
        })?;
        outputs[at].place = Place::Location(location);
    }
    Ok(())
}
