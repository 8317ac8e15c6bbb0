//! Reflecting a translation's SPIR-V must give what its own `Interface` says.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use shader_common::{Access, Binding, BindingKind, RegisterClass, Varying};
use spirv_types::Module;
use vsir::Translation;

macro_rules! same {
    ($ours:expr, $reflected:expr, $($field:ident)*) => {$(
        ensure!($ours.$field == $reflected.$field, "{}: {:?} against {:?}", stringify!($field), $ours.$field, $reflected.$field);
    )*};
}

pub(super) fn check(translation: &Translation) -> Result<()> {
    let (ours, bytes) = (&translation.interface, translation.spirv_bytes());
    let reflected = Module::parse(&bytes)?.reflect()?.interface(&ours.entry_point)?;
    same!(ours, reflected, stage workgroup_size push_constants);

    // A heap, or a buffer that is read at two widths, is several variables on one binding.
    let slot = |binding: &Binding| (binding.set, binding.binding);
    let used = || ours.bindings.iter().filter(|binding| binding.used);
    let our_slots: BTreeSet<_> = used().map(slot).collect();
    let their_slots: BTreeSet<_> = reflected.bindings.iter().map(slot).collect();
    ensure!(
        our_slots == their_slots,
        "the bindings are {our_slots:?} against {their_slots:?}"
    );
    for binding in used() {
        let twins: Vec<_> = reflected
            .bindings
            .iter()
            .filter(|other| slot(other) == slot(binding))
            .collect();
        check_variables(binding, &twins).with_context(|| format!("{:?}", binding.register))?;
    }
    check_varyings(&ours.inputs, &reflected.inputs).context("inputs")?;
    check_varyings(&ours.outputs, &reflected.outputs).context("outputs")?;
    // Ours also has what the module does not show, such as the robustness that it counts on.
    let missing: Vec<_> = reflected
        .features
        .iter()
        .filter(|feature| !ours.features.contains(feature))
        .collect();
    ensure!(missing.is_empty(), "the features lack {missing:?}");
    Ok(())
}

fn check_variables(ours: &Binding, twins: &[&Binding]) -> Result<()> {
    let is_heap = ours
        .register
        .is_some_and(|register| register.class == RegisterClass::Heap);
    if let ([twin], false) = (twins, is_heap) {
        return check_binding(ours, twin);
    }
    for twin in twins {
        same!(ours, twin, kind count);
        let is_allowed = twin.access == ours.access || ours.access.is_none_or(|all| all == Access::ReadWrite);
        ensure!(is_allowed, "access: {:?} against {:?}", ours.access, twin.access);
    }
    Ok(())
}

fn check_binding(ours: &Binding, reflected: &Binding) -> Result<()> {
    same!(ours, reflected, kind count used access);
    match ours.kind {
        // The block may be larger than the source declares, so that reads past that reach the bound data.
        BindingKind::UniformBuffer => {
            ensure!(
                ours.size.min(Some(1 << 16)) <= reflected.size,
                "the block is too small"
            )
        }
        BindingKind::StorageBuffer | BindingKind::Sampler => {
            same!(ours, reflected, size);
        }
        _ => {
            same!(ours, reflected, dimension arrayed multisampled sample_type format);
        }
    }
    Ok(())
}

fn check_varyings(ours: &[Varying], reflected: &[Varying]) -> Result<()> {
    let shapes = |varyings: &[Varying]| -> BTreeSet<_> {
        let shape = |v: &Varying| {
            Some((
                v.location?,
                v.component.unwrap_or(0),
                v.components,
                v.scalar,
                v.patch,
                v.stream,
                v.sampling,
            ))
        };
        varyings.iter().filter_map(shape).collect()
    };
    ensure!(
        shapes(ours) == shapes(reflected),
        "{:?} against {:?}",
        shapes(ours),
        shapes(reflected)
    );
    for varying in ours {
        let is_twin =
            |other: &&Varying| (other.builtin, other.location) == (varying.builtin, varying.location);
        let mut twins = reflected.iter().filter(is_twin);
        if varying.builtin.is_some() || varying.interpolation.is_some() {
            let agrees = twins.any(|twin| {
                varying.interpolation.is_none()
                    || twin
                        .interpolation
                        .is_none_or(|theirs| Some(theirs) == varying.interpolation)
            });
            ensure!(agrees, "nothing matches {varying:?}");
        }
    }
    Ok(())
}
