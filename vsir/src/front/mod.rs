//! From a source format to the structured form.
//!
//! Whatever its input, a front end gives an error or a program that [`verify`](crate::ir::verify) accepts.

#[cfg(any(feature = "sm4", feature = "tgsi"))]
mod capture;
#[cfg(feature = "sm4")]
mod d3d;
#[cfg(feature = "d3d9")]
mod d3d9;
#[cfg(feature = "dxil")]
pub(crate) mod dxil;
#[cfg(any(feature = "d3d9", feature = "sm4", feature = "tgsi"))]
mod fixed_function;
#[cfg(feature = "sm4")]
mod sm4;
#[cfg(feature = "dxil")]
mod structure;
#[cfg(feature = "tgsi")]
mod tgsi;

use shader_common::Location;

use crate::{ErrorKind, Format, Options, Result, ir::Builder};

/// The front ends' buffers, for reuse.
#[derive(Debug, Default)]
pub(crate) struct Frontends {
    #[cfg(feature = "sm4")]
    sm4: sm4::Tables,
    #[cfg(feature = "dxil")]
    pub dxil: dxil::Buffers,
    /// The text that the latest program was assembled from.
    #[cfg(feature = "sm4")]
    assembly: Option<dxcontainer::sm4::Assembly>,
    /// The container that the latest program's text was assembled to.
    #[cfg(feature = "sm4")]
    container: Option<Vec<u8>>,
    /// The latest program is from DXIL's text, in which a byte of the bitcode is no place.
    has_no_places: bool,
    #[cfg(feature = "d3d9")]
    d3d9: d3d9::Buffers,
    #[cfg(feature = "tgsi")]
    tgsi: tgsi::Buffers,
}

impl Frontends {
    #[allow(unreachable_patterns, unused_variables, reason = "depends on the features")]
    pub(crate) fn run(
        &mut self,
        format: Format,
        bytes: &[u8],
        options: &Options,
        out: &mut Builder,
    ) -> Result<()> {
        #[cfg(feature = "sm4")]
        self.assembly.take();
        #[cfg(feature = "d3d9")]
        self.d3d9.assembly.take();
        #[cfg(feature = "sm4")]
        self.container.take();
        self.has_no_places = false;
        match format {
            #[cfg(feature = "sm4")]
            Format::Container => {
                let container = dxcontainer::Container::parse(bytes)?;
                #[cfg(feature = "dxil")]
                if container.sm4_code().is_none()
                    && let Some(part) = dxil::code_of(&container)
                {
                    return dxil::lift(&container, part, options, &mut self.dxil, out);
                }
                sm4::lift(container, options, &mut self.sm4, out)
            }
            #[cfg(feature = "sm4")]
            Format::Assembly => {
                let assembly = self
                    .assembly
                    .insert(dxcontainer::sm4::Assembly::parse(bytes, &options.limits)?);
                let bytes = self.container.insert(assembly.to_container()?.to_bytes()?);
                let lifted = sm4::lift(dxcontainer::Container::parse(bytes)?, options, &mut self.sm4, out);
                lifted.map_err(|error| error.relocated(|at| assembly.locate(at)))
            }
            #[cfg(feature = "dxil")]
            Format::DxilAssembly => {
                let bytes = dxil::assemble(bytes, &options.limits)?;
                let lifted = self.run(Format::Container, &bytes, options, out);
                self.container = Some(bytes);
                self.has_no_places = true;
                lifted.map_err(|error| error.relocated(|_| Location::Unknown))
            }
            #[cfg(feature = "d3d9")]
            Format::Direct3d9 => d3d9::lift(bytes, options, &mut self.d3d9, out),
            #[cfg(feature = "tgsi")]
            Format::Tgsi => tgsi::lift(bytes, options, &mut self.tgsi, out),
            _ => Err(ErrorKind::Unrecognised.into()),
        }
    }

    /// The latest program's binary: `input`, or what it was assembled to if it is Direct3D's text.
    #[cfg(feature = "sm4")]
    pub(crate) fn binary<'a>(&'a self, input: &'a [u8]) -> &'a [u8] {
        #[cfg(feature = "d3d9")]
        if let Some(assembly) = &self.d3d9.assembly {
            return assembly.bytes();
        }
        self.container.as_deref().unwrap_or(input)
    }

    /// The place in the caller's input of a location in the latest program.
    pub(crate) fn locate(&self, location: Location) -> Location {
        #[cfg(feature = "sm4")]
        if let Some(assembly) = &self.assembly {
            return assembly.locate(location);
        }
        #[cfg(feature = "d3d9")]
        if let Some(assembly) = &self.d3d9.assembly {
            return assembly.locate(location);
        }
        if self.has_no_places {
            Location::Unknown
        } else {
            location
        }
    }
}
