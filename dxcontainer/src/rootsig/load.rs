//! From a file in any form to a root signature, with findings that point into that file.

use std::{collections::HashMap, str::FromStr};

use shader_common::{Diagnostic, Limit, Limits, Location, text::decode};

use super::{
    Define, Includes, RootFlags, RootSignature, Site, Version, binary, hlsl, text, validate::findings,
};
use crate::{Container, Error, ErrorKind, Part, Result, Tag};

/// How text is read. A binary root signature has its own version and needs no name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The version to compile for. By default, the one in a comment such as `// rootsig_1_0`, or else 1.1.
    pub version: Option<Version>,
    /// The macro that holds the root signature. A file with only one needs none.
    pub define: Option<&'a str>,
    /// Macros that are defined before the first line, as by a compiler's `-D`.
    pub predefined: &'a [Define],
    /// Where `#include` finds files. By default it finds none.
    pub includes: Includes<'a>,
    /// Bounds on the input.
    pub limits: Limits,
}

/// A root signature that could be read, and every rule that it breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded {
    /// The root signature.
    pub signature: RootSignature,
    /// Errors and warnings, each with its line and column or its byte offset.
    pub diagnostics: Vec<Diagnostic>,
}

impl Loaded {
    /// The root signature, or the first error among the diagnostics.
    pub fn into_valid(self) -> Result<RootSignature> {
        match self.diagnostics.into_iter().find(Diagnostic::is_error) {
            Some(Diagnostic {
                code,
                location,
                message,
                ..
            }) => Err(Error::new(
                ErrorKind::InvalidRootSignature { code, message },
                location,
            )),
            None => Ok(self.signature),
        }
    }

    fn new(
        signature: RootSignature,
        offsets: &HashMap<Site, usize>,
        place: impl FnOnce(&[usize], &mut [Diagnostic]),
    ) -> Self {
        let (sites, mut diagnostics): (Vec<_>, Vec<_>) = findings(&signature).into_iter().unzip();
        let offsets: Vec<_> = sites
            .iter()
            .map(|site| offsets.get(site).copied().unwrap_or(0))
            .collect();
        place(&offsets, &mut diagnostics);
        Self {
            signature,
            diagnostics,
        }
    }

    pub(crate) fn from_part(part: Part<'_>, limits: &Limits) -> Result<Self> {
        let (signature, offsets) = binary::read(part, limits)?;
        Ok(Self::new(signature, &offsets, |offsets, diagnostics| {
            for (diagnostic, &offset) in diagnostics.iter_mut().zip(offsets) {
                diagnostic.location = Location::byte(offset);
            }
        }))
    }
}

/// Reads and validates a root signature from text (as [`compile`] takes it, in UTF-8 or UTF-16),
/// from a container that has an `RTS0` part, or from bare `RTS0` data.
pub fn load(file: &[u8], options: &Options<'_>) -> Result<Loaded> {
    options.limits.check(Limit::InputBytes, file.len())?;
    match file {
        _ if file.starts_with(&Container::MAGIC) => {
            Loaded::from_part(Container::parse(file)?.require(Tag::RTS0)?, &options.limits)
        }
        _ if super::starts_as_data(file) => Loaded::from_part(Part::new(Tag::RTS0, file), &options.limits),
        _ => compile(&decode(file), options),
    }
}

/// Parses and validates text: the bare language, or HLSL source that holds it in a macro or in a
/// `[RootSignature(...)]` attribute. Places are lines and columns of `source`: what lies in an included
/// file is placed at the `#include`, and its message names that file and its line.
pub fn compile(source: &str, options: &Options<'_>) -> Result<Loaded> {
    options.limits.check(Limit::InputBytes, source.len())?;
    let source = &*hlsl::clean(source);
    let (found, map) = hlsl::extract(source, options)?;
    let version = options.version.or(found.version).unwrap_or_default();
    let (mut signature, offsets) = text::parse(&found.text, version, &options.limits)
        .map_err(|(offset, kind)| map.error(source, found.position(offset), kind))?;
    if found.is_local {
        signature.flags |= RootFlags::LOCAL_ROOT_SIGNATURE;
    }
    let mut loaded = Loaded::new(signature, &offsets, |offsets, diagnostics| {
        map.place(
            source,
            offsets.iter().map(|&offset| found.position(offset)),
            diagnostics,
        );
    });
    loaded.diagnostics.splice(..0, map.warnings(source));
    Ok(loaded)
}

impl RootSignature {
    /// A valid root signature from text, a container or bare `RTS0` data. [`load`](super::load()) has
    /// options, and gives every finding.
    pub fn load(file: &[u8]) -> Result<Self> {
        load(file, &Options::default())?.into_valid()
    }
}

/// Parses text as [`compile`] does, without judging the result.
impl FromStr for RootSignature {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self> {
        compile(source, &Options::default()).map(|loaded| loaded.signature)
    }
}
