//! Inputs that ask for much of one thing.

mod container;
mod d3d9;
mod dxil;
pub(super) mod floods;
mod sm4;
mod spirv;
mod tgsi;
mod vsir;

use anyhow::{Result, bail};
use dxcontainer::{ContainerBuf, Tag};
use harness::Format;
use shader_common::{Limit, Limits};

use super::readers::{self, Reader};

pub(super) const GROWING: &[&[Shape]] = &[
    container::GROWING,
    sm4::GROWING,
    d3d9::GROWING,
    dxil::GROWING,
    spirv::GROWING,
    tgsi::GROWING,
    vsir::GROWING,
];

pub(super) const ENDLESS: &[&[Endless]] = &[
    container::ENDLESS,
    sm4::ENDLESS,
    dxil::ENDLESS,
    spirv::ENDLESS,
    tgsi::ENDLESS,
    vsir::ENDLESS,
];

/// An input that can be made in any size.
pub(super) struct Shape {
    pub name: &'static str,
    pub format: Format,
    pub limit: Limit,
    /// What a large real shader has of it.
    pub usual: usize,
    make: Make,
    /// The calls that the limit applies to.
    pub readers: &'static [Reader],
}

/// Makes an input with this much of what the limit counts, or a little more.
enum Make {
    /// Text, which is also tried as the binary that it assembles to.
    Both(fn(usize) -> String),
    Text(fn(usize) -> String),
    Binary(fn(usize) -> Result<Vec<u8>>),
}

/// An input that has one size, which is past the limit: it is cyclic, or a few bytes ask for a vast amount.
pub(super) struct Endless {
    pub name: &'static str,
    pub limit: Limit,
    pub make: fn() -> Result<Vec<u8>>,
    pub readers: &'static [Reader],
}

impl Shape {
    /// Each form, with its name.
    pub(super) fn inputs(&self, size: usize) -> Result<Vec<(String, Vec<u8>)>> {
        let name = |form| format!("{} {form}: {}", self.format, self.name);
        Ok(match self.make {
            Make::Text(make) => vec![(name("text"), make(size).into())],
            Make::Binary(make) => vec![(name("binary"), make(size)?)],
            Make::Both(make) => {
                let text = make(size);
                vec![
                    (name("binary"), assembled(self.format, &text)?),
                    (name("text"), text.into()),
                ]
            }
        })
    }
}

fn assembled(format: Format, text: &str) -> Result<Vec<u8>> {
    let limits = Limit::ALL
        .iter()
        .fold(Limits::DEFAULT, |limits, &limit| limits.with(limit, u32::MAX));
    Ok(match format {
        Format::Container => {
            let options = dxcontainer::rootsig::Options {
                limits,
                ..Default::default()
            };
            dxcontainer::rootsig::compile(text, &options)?
                .signature
                .to_container()?
        }
        Format::Sm4 => readers::container(text.as_bytes(), &limits)?.into(),
        Format::Dxil => ContainerBuf::default()
            .set(Tag::DXIL, readers::bitcode(text.as_bytes(), &limits)?)
            .to_bytes()?,
        Format::D3d9 => ::d3d9::Assembly::parse(text.as_bytes(), &limits)?.into_bytes(),
        Format::Spirv => readers::module(text.as_bytes(), &limits)?.to_bytes(),
        Format::Tgsi => ::tgsi::Shader::read(text.as_bytes(), &limits)?.to_bytes()?,
        other => bail!("{other} has no text and binary"),
    })
}

/// One piece of text for each number below `count`.
fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// Comment lines of this many bytes in all.
fn comments(mark: &str, bytes: usize) -> String {
    format!("{mark:<63}\n").repeat(bytes.div_ceil(64))
}

/// Which of a chain of pairs to hold, so that the whole spells out to `count` items or a few more.
/// Link 0 is one item, and each later link is itself and two of the link before.
fn links_for(mut count: usize) -> Vec<usize> {
    let mut links = Vec::new();
    while count > 0 {
        let link = (count + 1).ilog2() as usize - 1;
        links.push(link);
        count -= (2 << link) - 1;
    }
    links
}
