//! Root signatures, from and to each of their forms.

use dxcontainer::rootsig::{self, Loaded, RootSignature, Version};

use crate::{Kind, Result, Source};

/// The root signature in text, in a container or in bare data, and every rule that it breaks.
pub fn root_signature(bytes: &[u8], options: &rootsig::Options<'_>) -> Result<Loaded> {
    // HLSL is of no evident kind, and neither is an empty root signature.
    let Some(source) = Source::evident(bytes) else {
        return Ok(rootsig::load(bytes, options)?);
    };
    if !matches!(source.kind(), Kind::Container | Kind::RootSignature(_)) {
        return Err(source.kind().is_not("a root signature"));
    }

    let mut loaded = rootsig::load(source.bytes(), options)?;
    loaded.diagnostics.extend(source.checksum_warning());
    Ok(loaded)
}

/// The binary forms of a root signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packaging {
    /// A container, as `CreateRootSignature` takes it.
    Container,
    /// The `RTS0` data alone.
    Raw,
}

/// A root signature's bytes, in `version` or else in its own.
pub fn write_root_signature(
    signature: &RootSignature,
    version: Option<Version>,
    packaging: Packaging,
) -> Result<Vec<u8>> {
    let converted = signature.convert(version.unwrap_or(signature.version))?;
    Ok(match packaging {
        Packaging::Container => converted.to_container()?,
        Packaging::Raw => converted.to_bytes()?,
    })
}
