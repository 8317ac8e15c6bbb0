//! The calls that take limits. Each takes its format as text or as binary.

use std::{borrow::Cow, hint::black_box};

use anyhow::{Result, bail};
use dxcontainer::{CheckOptions, Container, Tag, dump::Dump, rootsig, sm4};
use shader_common::{Diagnostic, Limits, text};
use spirv_types::{Module, builtins, layout::Report, rustgen};
use vsir::{Options, Target};

#[derive(Clone, Copy, Debug)]
pub(super) enum Reader {
    ContainerCheck,
    ContainerSummary,
    ContainerDump,
    Disassemble,
    RootSignature,
    D3d9Check,
    D3d9Dump,
    DxilCheck,
    DxilPrint,
    SpirvCheck,
    SpirvReflect,
    SpirvDump,
    SpirvReport,
    SpirvRust,
    SpirvLower,
    TgsiCheck,
    TgsiPrint,
    Translate,
    TranslateForWgpu,
    Wgsl,
    Hlsl,
    Compile,
}

impl Reader {
    pub(super) fn read(self, bytes: &[u8], limits: &Limits) -> Result<()> {
        let options = |target| Options {
            limits: *limits,
            ignore_checksum: true,
            ..Options::new(target)
        };
        let (container, module) = (|| container(bytes, limits), || module(bytes, limits));
        match self {
            Self::ContainerCheck => {
                no_error(dxcontainer::check(
                    &container()?,
                    &CheckOptions {
                        limits: *limits,
                        ..CheckOptions::default()
                    },
                ))?;
            }
            Self::ContainerSummary => used(Container::parse(&container()?)?.summary(limits)?),
            Self::ContainerDump => used(Dump::new(&Container::parse(&container()?)?, limits)?.build(limits)?),
            Self::Disassemble => {
                let options = sm4::PrintOptions {
                    limits: *limits,
                    ..Default::default()
                };
                used(sm4::disassemble(&Container::parse(&container()?)?, &options)?);
            }
            Self::RootSignature => {
                let options = rootsig::Options {
                    limits: *limits,
                    ..Default::default()
                };
                used(rootsig::load(bytes, &options)?.signature.to_hlsl("RS"));
            }
            Self::D3d9Check => no_error(d3d9::check(bytes, limits))?,
            Self::D3d9Dump => used(d3d9::Dump::read(bytes, limits)?),
            Self::DxilCheck => no_error(dxil::check(&bitcode(bytes, limits)?, 0, limits))?,
            Self::DxilPrint => used(dxil::disassemble(&bitcode(bytes, limits)?, 0, limits)?),
            Self::SpirvCheck => no_error(module()?.check())?,
            Self::SpirvReflect => used(module()?.reflect()?.interfaces()?),
            Self::SpirvDump => used(module()?.dump()?),
            Self::SpirvReport => used(Report::new(&module()?.reflect()?.blocks(), None)?),
            Self::SpirvRust => used(rustgen::generate(&module()?.reflect()?.blocks(), None)?),
            Self::SpirvLower => used(builtins::lower(&module()?)?),
            Self::TgsiCheck => no_error(tgsi::check(bytes, limits))?,
            Self::TgsiPrint => {
                let shader = tgsi::Shader::read(bytes, limits)?;
                used((shader.to_text(tgsi::FloatStyle::Exact), shader.interface()?));
            }
            Self::Translate => used(vsir::translate(bytes, &options(Target::Vulkan11))?),
            Self::TranslateForWgpu => used(vsir::translate(bytes, &options(Target::Wgpu))?),
            Self::Wgsl => used(vsir::translate_to_wgsl(bytes, &options(Target::Wgpu))?),
            Self::Hlsl => used(vsir::translate_to_hlsl(bytes, &options(Target::default()))?),
            Self::Compile => used(vsir::compile(
                text::decode(bytes).parse()?,
                &options(Target::Vulkan11),
            )?),
        }
        Ok(())
    }
}

fn used<T>(value: T) {
    black_box(value);
}

fn no_error(findings: Vec<Diagnostic>) -> Result<()> {
    findings
        .into_iter()
        .rfind(Diagnostic::is_error)
        .map_or(Ok(()), |error| bail!("{error}"))
}

pub(super) fn container<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Cow<'a, [u8]>> {
    if bytes.starts_with(&Container::MAGIC) {
        return Ok(bytes.into());
    }
    Ok(sm4::Assembly::parse(bytes, limits)?
        .to_container()?
        .to_bytes()?
        .into())
}

pub(super) fn bitcode<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Cow<'a, [u8]>> {
    Ok(
        match Container::parse(bytes)
            .ok()
            .and_then(|container| container.part(Tag::DXIL))
        {
            Some(part) => part.data.into(),
            None => dxil::assemble(bytes, limits)?.into(),
        },
    )
}

pub(super) fn module(bytes: &[u8], limits: &Limits) -> Result<Module<'static>> {
    Ok(match Module::has_magic(bytes) {
        true => Module::parse_with_limits(bytes, limits)?,
        false => Module::assemble_with_limits(&text::decode(bytes), limits)?,
    })
}
