//! Changing a container's parts.

use dxcontainer::{ContainerBuf, Tag, rootsig};
use shader_common::text;

use crate::{Error, Kind, Result, Source, Warned};

/// A container that can be changed. It warns of a wrong checksum, which writing it would put right.
pub fn edit(bytes: &[u8]) -> Result<Warned<ContainerBuf>> {
    let source = Source::new(bytes)?;
    source.container()?;
    Ok(Warned {
        value: ContainerBuf::parse(source.bytes())?,
        warnings: Vec::from_iter(source.checksum_warning()),
    })
}

/// The data of the part `tag` that a file stands for. That is the file itself, except that `RTS0` takes a root
/// signature in any form: a binary one keeps its bytes, and text is compiled.
pub fn part_data(tag: Tag, file: &[u8], options: &rootsig::Options<'_>) -> Result<Warned<Vec<u8>>> {
    if tag != Tag::RTS0 || rootsig::starts_as_data(file) {
        return Ok(file.to_vec().into());
    }

    // An empty text is a valid root signature, but more likely the output of a step that failed.
    if text::decode(file).trim().is_empty() {
        return Err(Error::unreadable("the input is empty"));
    }

    if let Some(source) = Source::evident(file).filter(|it| it.kind() == Kind::Container) {
        return Ok(Warned {
            value: source.container()?.require(tag)?.data.to_vec(),
            warnings: Vec::from_iter(source.checksum_warning()),
        });
    }

    let loaded = crate::root_signature(file, options)?;
    let warnings = loaded.diagnostics.clone();
    Ok(Warned {
        value: loaded.into_valid()?.to_bytes()?,
        warnings,
    })
}
