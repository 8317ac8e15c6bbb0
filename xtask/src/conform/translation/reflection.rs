//! What `inspect` says of a container must be what its translation says.
//!
//! A translation adds what only it knows: sets, bindings, Locations, and the variables that hold elements.
//! It also binds driver values, and every slot that a class instance may use.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use dxcontainer::Container;
use shader_common::{Binding, DriverValueKind, Interface, Limits, RegisterClass, Varying};
use vsir::Options;

use crate::{conform::Tally, workspace};

pub(super) fn run(corpus: &Path) -> Result<Tally> {
    let options = Options {
        ignore_checksum: true,
        ..Options::default()
    };
    let mut tally = Tally::default();
    let mut untranslated = 0;
    for path in workspace::compiled_dxbc(corpus)? {
        let bytes = fs::read(&path)?;
        match vsir::translate(&bytes, &options) {
            Ok(translation) => tally.record(path.display(), compare(&bytes, &translation.interface)),
            Err(_) => untranslated += 1,
        }
    }
    tally.note(format_args!(
        "{untranslated} are not translated: the dxbc suites list them"
    ));
    Ok(tally)
}

fn compare(bytes: &[u8], translated: &Interface) -> Result<()> {
    let interfaces = Container::parse(bytes)?.interfaces(&Limits::DEFAULT)?;
    let inspected = interfaces.first().context("there is no interface")?;
    ensure!(
        inspected.stage == translated.stage && inspected.workgroup_size == translated.workgroup_size,
        "the stages differ"
    );
    compare_bindings(inspected, translated)?;
    compare_varyings(&inspected.inputs, &translated.inputs).context("inputs")?;
    compare_varyings(&inspected.outputs, &translated.outputs).context("outputs")
}

fn compare_bindings(inspected: &Interface, translated: &Interface) -> Result<()> {
    let has_instances = translated
        .driver_values
        .iter()
        .any(|value| value.name == DriverValueKind::ClassInstance);
    for binding in &translated.bindings {
        let register = binding.register.context("a binding has no register")?;
        let Some(theirs) = inspected.binding(register) else {
            ensure!(
                has_instances || register.class == RegisterClass::Driver,
                "`inspect` lacks {register}"
            );
            continue;
        };
        let ours = Binding {
            set: None,
            binding: None,
            ..binding.clone()
        };
        ensure!(
            *theirs == ours,
            "`inspect` has {theirs:?}, and the translation {ours:?}"
        );
    }

    ensure!(
        has_instances || inspected.sampled_pairs == translated.sampled_pairs,
        "the sampled pairs differ"
    );

    // A counter that the code never steps gets no binding.
    for register in inspected
        .bindings
        .iter()
        .filter(|binding| binding.used)
        .filter_map(|binding| binding.register)
    {
        ensure!(
            translated.binding(register).is_some(),
            "the translation lacks {register}"
        );
    }
    Ok(())
}

fn compare_varyings(inspected: &[Varying], translated: &[Varying]) -> Result<()> {
    let identity = |it: &Varying| {
        (
            it.semantic.clone(),
            it.semantic_index,
            it.register,
            it.patch,
            it.stream,
        )
    };
    let named: Vec<_> = translated
        .iter()
        .filter(|varying| varying.semantic.is_some())
        .collect();
    ensure!(
        inspected
            .iter()
            .map(identity)
            .eq(named.iter().copied().map(identity)),
        "the elements differ"
    );

    for (theirs, ours) in inspected.iter().zip(named) {
        let has_same_builtin = ours.builtin.is_none() || ours.builtin == theirs.builtin;
        let has_same_mode = ours.location.is_none()
            || (ours.interpolation, ours.sampling) == (theirs.interpolation, theirs.sampling);
        ensure!(
            has_same_builtin && has_same_mode,
            "`inspect` has {theirs:?}, and the translation {ours:?}"
        );
    }
    Ok(())
}
