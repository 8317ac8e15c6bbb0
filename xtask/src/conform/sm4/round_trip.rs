//! Every shader through the owned model, through text, and through `check`.

use std::{fs, path::Path};

use anyhow::{Result, ensure};
use dxcontainer::{
    Container, ContainerBuf,
    parts::{
        features::Features,
        signature::{SignatureKind, SignatureView},
    },
    sm4::{self, Assembly, PrintOptions, model},
};
use shader_common::Limits;

use super::{files, name, program, same_code};
use crate::conform::Tally;

#[derive(Default)]
struct Counts {
    instructions: usize,
    escaped: usize,
    derived_features: usize,
}

pub fn run(corpus: &Path) -> Result<Tally> {
    let (mut tally, mut counts) = (Tally::default(), Counts::default());
    for path in files(corpus, "dxbc")? {
        tally.record(name(&path), shader(&fs::read(&path)?, &mut counts));
    }
    tally.note(format!(
        "{} of {} instructions need their words beside their text",
        counts.escaped, counts.instructions
    ));
    tally.note(format!(
        "{} shaders get their real SFI0 flags from the code alone",
        counts.derived_features
    ));
    Ok(tally)
}

fn shader(file: &[u8], counts: &mut Counts) -> Result<()> {
    let container = Container::parse(file)?;
    let code = program(&container)?;

    let owned = model::Program::read(&code)?;
    ensure!(
        owned.to_bytes()? == code.words().as_bytes(),
        "the model writes other words"
    );
    let json: model::Program = serde_json::from_slice(&serde_json::to_vec(&owned)?)?;
    ensure!(json == owned, "JSON changes the model");

    let errors: Vec<_> = sm4::check(&container, &Limits::DEFAULT)
        .into_iter()
        .filter(|it| it.is_error())
        .collect();
    ensure!(
        errors.is_empty(),
        "{} errors, the first {}",
        errors.len(),
        errors[0]
    );

    let listing = sm4::disassemble(&container, &PrintOptions::default())?;
    ensure!(
        sm4::is_listing(&listing) && !sm4::is_listing(file),
        "the listing is not told from the binary"
    );
    ensure!(
        !listing.contains("cannot be shown"),
        "a part is missing from the listing"
    );
    counts.instructions += owned.instructions.len();
    counts.escaped += listing
        .lines()
        .filter(|l| l.contains("// encoded as") || l.trim().starts_with("words"))
        .count();
    let assembly = Assembly::parse(&listing, &Limits::DEFAULT)?;
    let rebuilt = assembly.to_container()?.to_bytes()?;
    let rebuilt = Container::parse(&rebuilt)?;
    same_code(&code, &program(&rebuilt)?)?;
    same_signatures(&container, &rebuilt)?;
    ensure!(
        Features::of(&rebuilt)?.contains(Features::of(&container)?),
        "a required feature is lost"
    );

    let mut edited = ContainerBuf::from(container);
    assembly.replace_code(&mut edited)?;
    ensure!(
        edited.parts() == ContainerBuf::from(container).parts(),
        "putting the code back changes a part"
    );

    let bare = sm4::disassemble_code(
        &code,
        &PrintOptions {
            hex_floats: true,
            ..PrintOptions::default()
        },
    )?;
    let derived = sm4::assemble(bare)?;
    let derived = Container::parse(&derived)?;
    same_code(&code, &program(&derived)?)?;
    ensure!(
        !sm4::check(&derived, &Limits::DEFAULT)
            .iter()
            .any(|it| it.is_error()),
        "derived signatures do not fit"
    );
    counts.derived_features += usize::from(Features::of(&derived)? == Features::of(&container)?);
    Ok(())
}

/// Compares what the elements mean. A table does not show whether a system value is stored or left to the
/// semantic, nor usage bits outside the mask.
pub fn same_signatures(real: &Container<'_>, ours: &Container<'_>) -> Result<()> {
    for &kind in SignatureKind::ALL {
        let meaning = |container| -> Result<Vec<_>> {
            let mut elements = SignatureView::of(container, kind)?.to_signature()?.elements;
            for element in &mut elements {
                element.system_value = element.effective_system_value();
                element.usage_mask &= element.mask;
            }
            Ok(elements)
        };
        let (real, ours) = (meaning(real)?, meaning(ours)?);
        let changed = ours.iter().find(|element| !real.contains(element));
        ensure!(real == ours, "the {kind} signature differs at {changed:?}");
    }
    Ok(())
}
