//! From a format's text to its binary form.

use dxcontainer::{
    Container, ContainerBuf,
    sm4::{self, Assembly},
};
use shader_common::{Limits, Severity};
use tgsi::Form;

use crate::{Error, Kind, Result, Source, Warned, check::relocated, direct3d9};

/// Assembles a text of any format. The warnings are what `check` would find in Direct3D code.
pub fn assemble(text: &[u8]) -> Result<Warned<Vec<u8>>> {
    // The assembler can tell what a text of no known kind lacks.
    let Ok(source) = Source::new(text) else {
        return listing(text);
    };

    match source.kind() {
        Kind::Listing => listing(text),
        Kind::DxilListing => crate::bitcode::assemble(text, None),
        Kind::Direct3d9(d3d9::Form::Text) => direct3d9::assemble(text),
        Kind::Tgsi(Form::Text | Form::LegacyText) => Ok(source.tgsi()?.to_bytes()?.into()),
        Kind::SpirvText => Ok(source.module()?.to_bytes().into()),
        other => Err(other.is_not("assembly text")),
    }
}

/// Replaces the code of `shader` and keeps all else. A fault of `shader` [is about the other
/// input](Error::is_about_other_input).
pub fn assemble_into(text: &[u8], shader: &[u8]) -> Result<Warned<Vec<u8>>> {
    match Source::evident(text).map(|it| it.kind()) {
        None | Some(Kind::Listing) => {}
        Some(Kind::DxilListing) => return crate::bitcode::assemble(text, Some(shader)),
        Some(Kind::Direct3d9(d3d9::Form::Text)) => return direct3d9::assemble_into(text, shader),
        Some(other) => return Err(other.is_not("the Direct3D assembly that can replace a shader's code")),
    }
    let assembly = Assembly::parse(text, &Limits::DEFAULT)?;

    let Warned {
        value: mut container,
        warnings,
    } = crate::edit(shader).map_err(Error::about_other_input)?;
    let passed_over = assembly
        .replace_code(&mut container)
        .map_err(Error::about_other_input)?;

    // The shader's bytes are no places in the text.
    let mut assembled = checked(&container, &assembly)?;
    assembled
        .warnings
        .extend(relocated(warnings, |_| Default::default()));
    assembled.warnings.extend(passed_over);
    Ok(assembled)
}

fn listing(text: &[u8]) -> Result<Warned<Vec<u8>>> {
    let assembly = Assembly::parse(text, &Limits::DEFAULT)?;
    checked(&assembly.to_container()?, &assembly)
}

/// What `check` would find is only a warning here: the bytes are what the text says, and a signature that no
/// longer fits can be replaced afterwards.
fn checked(container: &ContainerBuf, assembly: &Assembly) -> Result<Warned<Vec<u8>>> {
    let bytes = container.to_bytes()?;
    let found = sm4::check(&Container::parse(&bytes)?, &Limits::DEFAULT);

    let mut warnings = relocated(found, |at| assembly.locate(at));
    for warning in &mut warnings {
        warning.severity = Severity::Warning;
    }
    warnings.dedup();
    Ok(Warned {
        value: bytes,
        warnings,
    })
}
