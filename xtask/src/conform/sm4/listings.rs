//! fxc's listings: each must assemble to the shader beside it, and read like our listing of that shader.

use std::{fs, path::Path};

use anyhow::{Result, bail, ensure};
use dxcontainer::{
    Container,
    sm4::{self, PrintOptions, Program, model},
};

use super::{files, name, program, round_trip::same_signatures, same_code};
use crate::conform::Tally;

#[derive(Default)]
struct Counts {
    same_words: usize,
    same_text: usize,
}

pub fn run(corpus: &Path) -> Result<Tally> {
    let (mut tally, mut counts) = (Tally::default(), Counts::default());
    for path in files(corpus, "asm")? {
        let (listing, file) = (fs::read(&path)?, fs::read(path.with_extension("dxbc"))?);
        tally.record(name(&path), compare(&listing, &file, &mut counts));
    }
    tally.note(format!(
        "{} assemble to the very words; the others lost float digits or spare words",
        counts.same_words
    ));
    tally.note(format!(
        "{} have our very text, apart from comments, spaces and letter case",
        counts.same_text
    ));
    Ok(tally)
}

fn compare(listing: &[u8], file: &[u8], counts: &mut Counts) -> Result<()> {
    let (real, assembled) = (Container::parse(file)?, sm4::assemble(listing)?);
    let assembled = Container::parse(&assembled)?;
    same_signatures(&real, &assembled)?;

    let (real, assembled) = (program(&real)?, program(&assembled)?);
    counts.same_words += usize::from(same_code(&real, &assembled).is_ok());
    same_but_for_rounding(&real, &assembled)?;

    let ours = tokens(&sm4::disassemble_code(&real, &PrintOptions::default())?, &real);
    let theirs = tokens(&shader_common::text::decode(listing), &real);
    counts.same_text += usize::from(ours == theirs);
    if let Some(at) = ours
        .iter()
        .zip(&theirs)
        .position(|(ours, theirs)| !same_token(ours, theirs))
    {
        let around = |tokens: &[String]| tokens[at.saturating_sub(4)..=at].join(" ");
        bail!("we print `{}` for `{}`", around(&ours), around(&theirs));
    }
    ensure!(ours.len() == theirs.len(), "the listings differ in length");
    Ok(())
}

/// The words, numbers and marks from the version line on. This does not use the assembler.
fn tokens(listing: &str, code: &Program<'_>) -> Vec<String> {
    let version = code.version().to_string();
    let lines = listing
        .lines()
        .map(|line| line.split("//").next().unwrap_or_default().trim());
    let lines = lines
        .skip_while(|line| *line != version)
        .filter(|line| !line.starts_with("#line"));
    let pieces = lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || ",(){}".contains(c)));
    pieces
        .filter(|piece| !piece.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Where six decimals lose bits we print the bits, and versions of fxc differ in how they round a tie.
fn same_token(ours: &str, theirs: &str) -> bool {
    let float = |token: &str| {
        token
            .parse()
            .ok()
            .filter(|_| token.contains('.'))
            .map(f32::to_bits)
    };
    let bits = ours
        .strip_prefix("0x")
        .and_then(|digits| u32::from_str_radix(digits, 16).ok());
    ours == theirs
        || bits
            .zip(float(theirs))
            .is_some_and(|(bits, printed)| is_rounded(bits, printed))
        || float(ours).is_some_and(|bits| Some(bits) == float(theirs))
}

fn is_rounded(real: u32, printed: u32) -> bool {
    real == printed
        || (f32::from_bits(real).is_normal()
            && (f32::from_bits(real) - f32::from_bits(printed)).abs() <= 1e-6)
}

/// Whether the words differ only in what fxc does not print: digits after the sixth, and spare words.
fn same_but_for_rounding(real: &Program<'_>, assembled: &Program<'_>) -> Result<()> {
    let (mut real, assembled) = (model::Program::read(real)?, model::Program::read(assembled)?);
    let round = |real: &mut [u32], printed: &[u32]| {
        real.iter_mut()
            .zip(printed)
            .filter(|(real, printed)| is_rounded(**real, **printed))
            .for_each(|(r, p)| *r = *p);
    };
    for (real, assembled) in real.instructions.iter_mut().zip(&assembled.instructions) {
        use sm4::{Declaration::ImmediateConstantBuffer as Table, model::Instruction::*};
        match (&mut *real, assembled) {
            (Operation(real), Operation(printed)) => {
                real.spare.clear();
                real.operands
                    .iter_mut()
                    .zip(&printed.operands)
                    .for_each(|(r, p)| round(&mut r.values, &p.values));
            }
            (Declaration(Table(real)), Declaration(Table(printed))) => round(real, printed),
            _ => {}
        }
        ensure!(real == assembled, "{real:x?} became {assembled:x?}");
    }
    ensure!(real == assembled, "the version or the length differs");
    Ok(())
}
