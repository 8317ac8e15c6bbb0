//! Everything that is wrong with a file.

use std::collections::HashSet;

pub use dxcontainer::CheckOptions;
use dxcontainer::rootsig;
use shader_common::{Diagnostic, Location, text::Printable};

use crate::{Kind, Result, Source, members};

/// Findings, as a line of `shaderlith check --json` has them.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Verdict<'a> {
    /// Whether none is an error.
    pub valid: bool,
    /// Errors and warnings.
    pub diagnostics: &'a [Diagnostic],
}

impl<'a> Verdict<'a> {
    /// The verdict that these findings give.
    pub fn new(diagnostics: &'a [Diagnostic]) -> Self {
        Self {
            valid: !diagnostics.iter().any(Diagnostic::is_error),
            diagnostics,
        }
    }
}

/// Every error and warning, each once. A file that cannot be read at all gives one error.
pub fn check(bytes: &[u8], options: &CheckOptions<'_>) -> Vec<Diagnostic> {
    let mut found = findings(bytes, options).unwrap_or_else(|error| vec![error.into()]);

    // An instruction can break one rule in two operands, and a place in text can stand for two in the code.
    if found.len() > 1 {
        let mut seen = HashSet::new();
        found.retain(|it| seen.insert((it.code.clone(), it.location, it.message.clone())));
    }
    found
}

fn findings(bytes: &[u8], options: &CheckOptions<'_>) -> Result<Vec<Diagnostic>> {
    let source = Source::new(bytes)?;
    Ok(match source.kind() {
        Kind::Container => {
            let mut found = dxcontainer::check(source.bytes(), options);
            found.extend(crate::bitcode::check(source.bytes(), &options.limits));
            found
        }
        Kind::Listing => listing(&source, options)?,
        Kind::RootSignature(_) => {
            let options = rootsig::Options {
                includes: options.includes,
                limits: options.limits,
                ..Default::default()
            };
            rootsig::load(source.bytes(), &options)?.diagnostics
        }
        Kind::CHeader => header(source.bytes(), options),
        other if options.root_signature.is_some() => {
            return Err(other.is_not("a Direct3D shader that a root signature could cover"));
        }
        Kind::DxilListing => {
            let part = dxil::assemble(source.bytes(), &options.limits)?;
            relocated(dxil::check(&part, 0, &options.limits), |_| Location::Unknown)
        }
        Kind::Tgsi(_) => tgsi::check(source.bytes(), &options.limits),
        Kind::Spirv => source.module()?.check(),
        // A byte of the assembled module is no place in the text.
        Kind::SpirvText => relocated(source.module()?.check(), |_| Location::Unknown),
        #[cfg(feature = "bincode")]
        Kind::Pack => pack(source.bytes())?,
        Kind::Direct3d9(_) => d3d9::check(source.bytes(), &options.limits),
    })
}

fn listing(source: &Source<'_>, options: &CheckOptions<'_>) -> Result<Vec<Diagnostic>> {
    let assembly = source.assembly()?;
    let found = dxcontainer::check(&assembly.to_container()?.to_bytes()?, options);
    Ok(relocated(found, |at| assembly.locate(at)))
}

/// A location is a place in one array, so each message says in which.
fn header(bytes: &[u8], options: &CheckOptions<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for member in members::arrays(bytes) {
        let name = member.name.unwrap_or_default();
        for mut finding in check(&member.bytes, options) {
            finding.message = format!("in `{}`: {}", Printable(&name), finding.message);
            found.push(finding);
        }
    }
    found
}

#[cfg(feature = "bincode")]
fn pack(bytes: &[u8]) -> Result<Vec<Diagnostic>> {
    let pack = vsir::pack::Pack::open(bytes)?;
    let faults = pack.entries().filter_map(|entry| entry.contents().err());
    Ok(faults.map(|fault| crate::Error::from(fault).into()).collect())
}

pub(crate) fn relocated(
    mut found: Vec<Diagnostic>,
    locate: impl Fn(Location) -> Location,
) -> Vec<Diagnostic> {
    for finding in &mut found {
        finding.location = locate(finding.location);
    }
    found
}
