//! A container's DXIL, which `dxcontainer` leaves as bytes.

use dxcontainer::{Container, Part, Tag};
use shader_common::{Diagnostic, Limits};

use crate::{Error, ErrorKind, Result};

/// The part with the code. A file of debug information has only the copy that keeps that information.
fn code_of<'a>(container: &Container<'a>) -> Option<Part<'a>> {
    container.part(Tag::DXIL).or_else(|| container.part(Tag::ILDB))
}

pub(crate) fn disassemble(container: &Container<'_>) -> Result<String> {
    let part = code_of(container).ok_or_else(|| {
        Error::new(
            ErrorKind::WrongFormat,
            "the container describes DXIL, but has no part with its code",
        )
    })?;
    Ok(dxil::disassemble(part.data, part.offset, &Limits::DEFAULT)?)
}

/// Nothing if the bytes are no container or have no DXIL: `dxcontainer::check` reports that.
pub(crate) fn check(bytes: &[u8], limits: &Limits) -> Vec<Diagnostic> {
    let part = Container::parse(bytes)
        .ok()
        .and_then(|container| code_of(&container));
    part.map_or_else(Vec::new, |part| dxil::check(part.data, part.offset, limits))
}
