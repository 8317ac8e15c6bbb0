//! Everything that is wrong with a container.

use std::collections::HashSet;

use shader_common::{Code, Diagnostic, Limit, Limits, Location};

use crate::{
    Checksum, ChecksumState, Container, Error, ErrorKind, Part, Result, Tag,
    container::PART_HEADER_SIZE,
    error::{quoted, shifted},
    parts::{
        debug_name::DebugName,
        features::Features,
        hash::ShaderHash,
        program::DxilProgram,
        psv::Psv,
        rdat::{Rdat, SubobjectValue},
        rdef::Rdef,
        signature::{SignatureKind, SignatureView},
        statistics::Statistics,
        version::CompilerVersion,
    },
    rootsig::{Coverage, Loaded, RootSignature},
    sm4,
};

const BITCODE_MAGIC: [u8; 4] = [b'B', b'C', 0xc0, 0xde];

/// What [`check`] takes beside the file.
#[derive(Clone, Copy, Debug, Default)]
pub struct CheckOptions<'a> {
    /// Where `#include` finds files, for callers that also check a root signature's text.
    pub includes: crate::rootsig::Includes<'a>,
    /// A root signature that must bind all that the shader uses. It is not itself validated here.
    pub root_signature: Option<&'a RootSignature>,
    /// Bounds on the input.
    pub limits: Limits,
}

/// Every fault of a container: its header and checksum, each known part, its own root signature, and
/// whether that and the one in the options cover its shaders. DXIL bitcode is not validated.
///
/// A file that cannot be read at all gives one error.
pub fn check(file: &[u8], options: &CheckOptions<'_>) -> Vec<Diagnostic> {
    let allowed = options
        .limits
        .check(Limit::InputBytes, file.len())
        .map_err(Error::from);
    let container = allowed.and_then(|()| Container::parse(file));
    let container = match container.and_then(|it| it.check_size(&options.limits).map(|()| it)) {
        Ok(container) => container,
        Err(error) => return vec![unreadable(&error)],
    };
    let mut checker = Checker {
        container,
        limits: &options.limits,
        own_signature: None,
        found: Vec::new(),
    };
    checker.header();
    let (mut seen, mut is_readable) = (HashSet::new(), true);
    for part in container.parts() {
        if !seen.insert(part.tag) && part.tag != Tag::LIBF {
            checker.warn(
                "duplicate-part",
                part.offset - PART_HEADER_SIZE,
                format!("this is not the first {} part", part.tag),
            );
        } else if let Err(error) = checker.part(part) {
            checker.found.push(unreadable(&error));
            is_readable = false;
        }
    }
    is_readable &= checker.sm4_code();
    if is_readable && let Err(error) = checker.shaders(options.root_signature) {
        checker.found.push(unreadable(&error));
    }
    checker.found
}

fn unreadable(error: &Error) -> Diagnostic {
    let code = if matches!(error.kind(), ErrorKind::Limit(_)) {
        "limit-exceeded"
    } else {
        "unreadable"
    };
    Diagnostic::error(Code::new(code), error.location(), error.kind().to_string())
}

struct Checker<'a> {
    container: Container<'a>,
    limits: &'a Limits,
    own_signature: Option<RootSignature>,
    found: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn fail(&mut self, code: &'static str, offset: usize, message: impl Into<String>) {
        self.found.push(Diagnostic::error(
            Code::new(code),
            Location::byte(offset),
            message,
        ));
    }

    fn warn(&mut self, code: &'static str, offset: usize, message: impl Into<String>) {
        self.found.push(Diagnostic::warning(
            Code::new(code),
            Location::byte(offset),
            message,
        ));
    }

    fn header(&mut self) {
        let container = self.container;
        match container.checksum_state() {
            ChecksumState::Valid => {}
            ChecksumState::Zero => self.warn(
                "checksum-zero",
                4,
                "the checksum is zero: Direct3D takes that only in experimental mode",
            ),
            ChecksumState::Bypass => self.warn(
                "checksum-bypass",
                4,
                "the checksum is a bypass value, which only recent runtimes take",
            ),
            ChecksumState::Wrong => {
                let (stored, right) = (container.stored_checksum(), Checksum::of(container.as_bytes()));
                self.fail(
                    "checksum-wrong",
                    4,
                    format!("the checksum is {stored}, but the contents give {right}"),
                );
            }
        }
        if let [major, minor] = container.version()
            && [major, minor] != [1, 0]
        {
            self.warn(
                "container-version",
                20,
                format!("the container's version is {major}.{minor}, not 1.0"),
            );
        }
        if let count @ 1.. = container.trailing_bytes().len() {
            self.warn(
                "trailing-bytes",
                container.as_bytes().len(),
                format!("{count} bytes follow the container"),
            );
        }
    }

    fn part(&mut self, part: Part<'_>) -> Result<()> {
        match part.tag {
            Tag::DXIL | Tag::ILDB => self.dxil_code(part),
            Tag::STAT if DxilProgram::is_in(part) => self.dxil_code(part),
            Tag::STAT => Statistics::parse(part).map(drop),
            Tag::RDEF => Rdef::parse(part)?.layout(self.limits).map(drop),
            Tag::SFI0 => Features::parse(part).map(drop),
            Tag::ILDN => DebugName::parse(part).map(drop),
            Tag::VERS => CompilerVersion::parse(part).map(drop),
            Tag::HASH => self.hash(part),
            Tag::PSV0 => self.psv(part),
            Tag::RDAT => self.subobjects(part),
            Tag::LIBF => self.library_function(part),
            Tag::RTS0 => {
                let loaded = Loaded::from_part(part, self.limits)?;
                self.found.extend(loaded.diagnostics);
                self.own_signature = Some(loaded.signature);
                Ok(())
            }
            tag if SignatureKind::of(tag).is_some() => SignatureView::parse(part).map(drop),
            _ => Ok(()),
        }
    }

    /// Checks the code, and tells whether it can be decoded.
    fn sm4_code(&mut self) -> bool {
        let found = sm4::check(&self.container, self.limits);
        let is_readable = !found
            .iter()
            .any(|finding| matches!(finding.code.as_str(), "malformed-code" | "limit-exceeded"));
        self.found.extend(found);
        is_readable
    }

    fn library_function(&mut self, part: Part<'_>) -> Result<()> {
        let function = Container::parse(part.data).map_err(|error| error.shifted(part.offset))?;
        for finding in sm4::check(&function, self.limits) {
            self.found.push(Diagnostic {
                location: shifted(finding.location, part.offset),
                ..finding
            });
        }
        Ok(self.limits.check(Limit::Resources, self.found.len())?)
    }

    fn dxil_code(&mut self, part: Part<'_>) -> Result<()> {
        if !DxilProgram::parse(part)?.bitcode.starts_with(&BITCODE_MAGIC) {
            self.fail(
                "not-bitcode",
                part.offset,
                format!("part {} does not hold LLVM bitcode", part.tag),
            );
        }
        Ok(())
    }

    fn dxil_program(&self) -> Option<DxilProgram<&[u8]>> {
        DxilProgram::parse(self.container.part(Tag::DXIL)?).ok()
    }

    fn hash(&mut self, part: Part<'_>) -> Result<()> {
        let stored = ShaderHash::parse(part)?;
        if stored.flags.is_empty()
            && self
                .dxil_program()
                .is_some_and(|it| ShaderHash::of_bitcode(it.bitcode) != stored)
        {
            self.warn(
                "hash-mismatch",
                part.offset,
                "part HASH is not the hash of the bitcode",
            );
        }
        Ok(())
    }

    fn psv(&mut self, part: Part<'_>) -> Result<()> {
        let of_code = self.dxil_program().map(|program| program.version.kind);
        let own = Psv::parse(part, of_code)?.stage.kind();
        if let Some(kind) = of_code.filter(|&kind| kind != own) {
            self.fail(
                "stage-mismatch",
                part.offset,
                format!("part PSV0 is for a {own} shader, but the code is a {kind} shader"),
            );
        }
        Ok(())
    }

    fn subobjects(&mut self, part: Part<'_>) -> Result<()> {
        for subobject in Rdat::parse(part)?.subobjects {
            let (SubobjectValue::GlobalRootSignature(data) | SubobjectValue::LocalRootSignature(data)) =
                &subobject.value
            else {
                continue;
            };
            let loaded = Loaded::from_part(Part::new(Tag::RTS0, &data.0), self.limits);
            for finding in loaded.map_or_else(|error| vec![unreadable(&error)], |loaded| loaded.diagnostics) {
                let message = format!("in subobject {}, {}", quoted(&subobject.name), finding.message);
                self.found.push(Diagnostic {
                    location: Location::byte(part.offset),
                    message,
                    ..finding
                });
            }
            self.limits.check(Limit::Resources, self.found.len())?;
        }
        Ok(())
    }

    fn shaders(&mut self, given: Option<&RootSignature>) -> Result<()> {
        let interfaces = self.container.interfaces(self.limits)?;
        if given.is_some() && interfaces.is_empty() {
            self.warn(
                "no-shader",
                0,
                "the container has no shader to check against the root signature",
            );
        }
        let own = self.own_signature.as_ref().filter(|&own| Some(own) != given);
        for (signature, prefix) in [(given, ""), (own, "against the container's own root signature, ")] {
            let Some(signature) = signature else { continue };
            let found = Coverage::new(signature).shaders(&interfaces, Features::of(&self.container)?);
            self.found.extend(found.into_iter().map(|it| Diagnostic {
                message: format!("{prefix}{}", it.message),
                ..it
            }));
        }
        Ok(())
    }
}
