//! What a model allows of one instruction: its opcode, registers and modifiers.

use super::Report;
use crate::{
    Address, Data, Destination, File, Instruction, Model, Opcode, Register, Shift, Source, SourceModifier,
    Swizzle, Usage, Version,
};

pub(super) fn check(instruction: &Instruction, report: &mut Report) {
    let (opcode, version) = (instruction.opcode, report.version);
    if !opcode.exists_in(version) {
        report.error("opcode", format!("{version} has no `{opcode}`"));
    }
    if instruction.coissue && !is_model_1_pixel(version) {
        report.error("coissue", format!("{version} cannot co-issue instructions"));
    }
    if let Some(predicate) = &instruction.predicate {
        source(predicate, Some(&[File::Predicate]), report);
    }
    if let Some(written) = &instruction.destination {
        destination(instruction, written, report);
    }
    for (position, read) in instruction.sources.iter().enumerate() {
        source(read, special_files(opcode, position), report);
    }
    if matches!(instruction.data, Data::Semantic(it) if it.usage == Usage::PositionT) {
        report.error(
            "semantic",
            "POSITIONT is for vertices that bypass the vertex shader, and cannot be declared",
        );
    }
}

fn is_model_1_pixel(version: Version) -> bool {
    version.is_pixel() && version.model.major() == 1
}

/// The files that a source must be from, unless it is an ordinary vector.
fn special_files(opcode: Opcode, position: usize) -> Option<&'static [File]> {
    use Opcode::*;
    Some(match (opcode, position) {
        (Call | CallNz | Label, 0) => &[File::Label],
        (CallNz, _) | (If, _) => &[File::Boolean, File::Predicate],
        (BreakP, _) => &[File::Predicate],
        (Loop, 0) => &[File::LoopCounter],
        (Loop | Rep, _) => &[File::Integer],
        (TexLd | TexLdP | TexLdB | TexLdl | TexLdd, 1) => &[File::Sampler],
        _ => return None,
    })
}

const VECTORS: &[File] = &[
    File::Temp,
    File::Input,
    File::Constant,
    File::Texture,
    File::PixelPosition,
    File::Face,
];

fn register(register: Register, is_allowed: bool, report: &mut Report) {
    let version = report.version;
    if register.number >= register.file.size(version) {
        report.error("register", format!("{version} has no `{register}`"));
    } else if !is_allowed {
        report.error("register", format!("`{register}` cannot stand here"));
    }
}

fn address(indexed: Register, address: Option<Address>, report: &mut Report) {
    let Some(Address {
        register: by,
        swizzle,
    }) = address
    else {
        return;
    };
    let version = report.version;
    let is_allowed = match (indexed.file, by.file) {
        (File::Constant, File::Address) => true,
        (File::Constant, File::LoopCounter) => !version.is_pixel() || version.model.is_software(),
        (File::Input | File::Output, File::Address | File::LoopCounter) => version.model.major() == 3,
        _ => false,
    };
    if !is_allowed || by.number >= by.file.size(version) {
        report.error(
            "relative",
            format!("{version} cannot index `{}` by `{by}`", indexed.file.name()),
        );
    } else if by.file == File::LoopCounter && swizzle != Swizzle::IDENTITY {
        report.error("relative", "`aL` has no lanes to choose from");
    }
}

fn source(source: &Source, special: Option<&[File]>, report: &mut Report) {
    use SourceModifier::*;
    let version = report.version;
    let file = source.register.file;
    register(
        source.register,
        special.unwrap_or(VECTORS).contains(&file),
        report,
    );
    address(source.register, source.address, report);

    let is_allowed = match source.modifier {
        None => true,
        Not => matches!(file, File::Boolean | File::Predicate),
        _ if special.is_some() => false,
        Negate => true,
        Bias | BiasNegate | Sign | SignNegate | Complement | Double | DoubleNegate => {
            is_model_1_pixel(version)
        }
        DivideByZ | DivideByW => version.model == Model::V1_4,
        Abs | AbsNegate => version.model.major() == 3,
    };
    if !is_allowed {
        report.error(
            "modifier",
            format!("{version} does not allow the modifier of `{source}`"),
        );
    }
}

fn destination(instruction: &Instruction, destination: &Destination, report: &mut Report) {
    let (opcode, version) = (instruction.opcode, report.version);
    let file = destination.register.file;
    let is_allowed = match opcode {
        Opcode::Def => file == File::Constant,
        Opcode::DefI => file == File::Integer,
        Opcode::DefB => file == File::Boolean,
        Opcode::Dcl => matches!(
            file,
            File::Input | File::Texture | File::Output | File::Sampler | File::PixelPosition | File::Face
        ),
        Opcode::Setp => file == File::Predicate,
        Opcode::Mova => file == File::Address,
        Opcode::TexKill => matches!(file, File::Temp | File::Texture | File::Input),
        _ if file == File::Address => opcode == Opcode::Mov && version.model.major() == 1,
        _ if file == File::Texture => version.has_texture_stages(),
        _ => file == File::Temp || file.is_output(),
    };
    register(destination.register, is_allowed, report);
    address(destination.register, destination.address, report);
    if destination.mask.is_empty() {
        report.error("mask", "the write mask has no lane");
    }

    let computes = !opcode.is_declaration();
    let is_later_pixel = version.is_pixel() && version.model.major() > 1;
    let modifiers = [
        (
            destination.shift != Shift::NONE,
            "a shift",
            computes && is_model_1_pixel(version),
        ),
        (
            destination.saturate,
            "`_sat`",
            computes && (version.is_pixel() || version.model >= Model::V2Sw),
        ),
        (destination.partial_precision, "`_pp`", is_later_pixel),
        (destination.centroid, "`_centroid`", is_later_pixel),
    ];
    for (_, name, _) in modifiers
        .iter()
        .filter(|(is_set, _, is_allowed)| *is_set && !is_allowed)
    {
        report.error(
            "modifier",
            format!("{version} does not allow {name} on `{opcode}`"),
        );
    }
}
