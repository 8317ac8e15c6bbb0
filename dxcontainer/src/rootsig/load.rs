//! From a file in any form to a root signature, with findings that point into that file.

use std::{collections::HashMap, str::FromStr};

use shader_common::{
    Diagnostic, Limit, Limits, Lines, Location,
    text::{decode, with_line_feeds},
};

use super::{RootFlags, RootSignature, Site, Version, binary, hlsl, text, validate::findings};
use crate::{Container, Error, ErrorKind, Part, Result, Tag};

/// How text is read. A binary root signature has its own version and needs no name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The version to compile for. By default, the one in a comment such as `// rootsig_1_0`, or else 1.1.
    pub version: Option<Version>,
    /// The macro that holds the root signature. A file with only one needs none.
    pub define: Option<&'a str>,
    /// Bounds on the input.
    pub limits: Limits,
}

/// A root signature that could be read, and every rule that it breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        locate: impl FnOnce(&[usize]) -> Vec<Location>,
    ) -> Self {
        let (sites, mut diagnostics): (Vec<_>, Vec<_>) = findings(&signature).into_iter().unzip();
        let offsets: Vec<_> = sites
            .iter()
            .map(|site| offsets.get(site).copied().unwrap_or(0))
            .collect();
        for (diagnostic, location) in diagnostics.iter_mut().zip(locate(&offsets)) {
            diagnostic.location = location;
        }
        Self {
            signature,
            diagnostics,
        }
    }

    pub(crate) fn from_part(part: Part<'_>, limits: &Limits) -> Result<Self> {
        let (signature, offsets) = binary::read(part, limits)?;
        Ok(Self::new(signature, &offsets, |offsets| {
            offsets.iter().copied().map(Location::byte).collect()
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
/// `[RootSignature(...)]` attribute. Places are lines and columns of `source`.
pub fn compile(source: &str, options: &Options<'_>) -> Result<Loaded> {
    options.limits.check(Limit::InputBytes, source.len())?;
    let source = source.trim_start_matches('\u{feff}').trim_end_matches('\0');
    // A carriage return ends a line even without a line feed, and so ends a `//` comment.
    let source = &*with_line_feeds(source.into());
    let found = hlsl::extract(source, options)?;
    let version = options.version.or(found.version).unwrap_or_default();
    let (mut signature, offsets) = text::parse(&found.text, version, &options.limits)
        .map_err(|(offset, kind)| Error::new(kind, Location::in_text(source, found.source_offset(offset))))?;
    if found.is_local {
        signature.flags |= RootFlags::LOCAL_ROOT_SIGNATURE;
    }
    let locate =
        |offsets: &[usize]| lines_and_columns(source, offsets.iter().map(|&at| found.source_offset(at)));
    Ok(Loaded::new(signature, &offsets, locate))
}

/// [`Location::in_text`] for many offsets, in one pass over the text.
fn lines_and_columns(text: &str, offsets: impl Iterator<Item = usize>) -> Vec<Location> {
    let mut order: Vec<_> = offsets.zip(0..).collect();
    order.sort_unstable();
    let (mut locations, mut lines) = (vec![Location::Unknown; order.len()], Lines::new(text));
    for (offset, index) in order {
        locations[index] = lines.advance(offset);
    }
    locations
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
