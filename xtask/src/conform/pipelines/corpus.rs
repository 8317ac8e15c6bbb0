//! Does each shader of the corpus get a pipeline on a device that has just the `features` that it lists?
//!
//! The layer checks capabilities when it sees a pipeline, not a module, so empty stages complete each shader.
//! The driver is told not to compile them, which would take most of the time.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, Result};
use ash::vk;
use shader_common::{Feature, Stage};
use vsir::{Options, Target, Translation, ir};

use super::{
    objects::Objects,
    pipeline::{SIDE, State},
    vulkan::{Features, Purpose, Refusal, Vulkan},
};
use crate::{conform::Tally, workspace};

/// The rules that compare a shader with a device's limits: its varyings, and its descriptors of each kind.
const LIMITS: [&str; 2] = [
    "VUID-RuntimeSpirv-Location-06272",
    "exceeds device maxPerStageDescriptor",
];

fn is_past_a_limit(error: &anyhow::Error) -> bool {
    let is_limit = |message: &String| LIMITS.iter().any(|limit| message.contains(limit));
    error
        .downcast_ref()
        .is_some_and(|Refusal(messages)| messages.iter().all(is_limit))
}

/// Whether one shader's pipeline is refused without the feature.
fn is_checked(feature: Feature, target: Target) -> bool {
    use Feature as F;
    match feature {
        // They change what a read gives.
        F::RobustBufferAccess | F::RobustBufferAccess2 | F::RobustImageAccess2 | F::ExtRobustness2 => false,
        // It is for the pipeline's state, and these are properties: no device is made without them.
        F::DepthClamp
        | F::ShaderSignedZeroInfNanPreserveFloat32
        | F::ShaderSignedZeroInfNanPreserveFloat64 => false,
        // They matter only beside a stage that writes more.
        F::Maintenance4 | F::KhrMaintenance4 => false,
        // They promise what views can do, which from Vulkan 1.3 on is also stated format by format.
        F::ShaderStorageImageExtendedFormats => false,
        F::ShaderStorageImageReadWithoutFormat | F::ShaderStorageImageWriteWithoutFormat => {
            target == Target::Vulkan11
        }
        _ => true,
    }
}

pub(super) fn run(corpus: &Path, target: Target) -> Result<Tally> {
    let files = [
        workspace::compiled_dxbc(corpus)?,
        workspace::compiled_tgsi(corpus)?,
    ]
    .concat();
    let (mut vulkan, mut tally) = (Vulkan::new(target, Purpose::Validating)?, Tally::default());
    let (mut left_out, mut missed) = (BTreeMap::<String, usize>::new(), BTreeMap::new());
    let options = Options {
        ignore_checksum: true,
        ..Options::new(target)
    };
    for path in files {
        let Ok(shader) = vsir::translate(&fs::read(&path)?, &options) else {
            *left_out.entry("they are not translated".into()).or_default() += 1;
            continue;
        };
        let features: Features = shader.interface.features.iter().copied().collect();
        if let Some(feature) = vulkan.lacks(&features) {
            *left_out.entry(format!("lavapipe lacks {feature}")).or_default() += 1;
            continue;
        }
        let stages = complete(shader, target)?;
        let result = create(&mut vulkan, &stages, &features);
        if result.as_ref().is_err_and(is_past_a_limit) {
            *left_out
                .entry("lavapipe has too few Locations or descriptors".into())
                .or_default() += 1;
            continue;
        }
        for &feature in features
            .iter()
            .filter(|feature| result.is_ok() && is_checked(**feature, target))
        {
            let is_missed: &mut bool = missed.entry(feature).or_default();
            if !*is_missed {
                let fewer = features
                    .iter()
                    .copied()
                    .filter(|&other| other != feature)
                    .collect();
                *is_missed = create(&mut vulkan, &stages, &fewer).is_err();
            }
        }
        tally.record(path.display(), result);
    }
    // This shows both that a feature is needed, and that the layer would have noticed its absence.
    for (feature, is_missed) in missed {
        tally.record(
            feature,
            is_missed
                .then_some(())
                .context("no shader that lists it is refused without it"),
        );
    }
    left_out
        .into_iter()
        .for_each(|(reason, count)| tally.note(format_args!("{count:>4} left out: {reason}")));
    Ok(tally)
}

/// Adds the stages that a pipeline cannot do without. Each has the outputs that the next one reads.
fn complete(shader: Translation, target: Target) -> Result<Vec<Translation>> {
    let empty = |stage, next: Option<&Translation>| {
        let next_stage = next.map(|next| next.interface.clone());
        vsir::compile(
            ir::Builder::new(stage).finish(),
            &Options {
                next_stage,
                ..Options::new(target)
            },
        )
    };
    let mut stages = match shader.interface.stage {
        Stage::Vertex | Stage::Compute => return Ok(vec![shader]),
        Stage::Hull => vec![shader, empty(Stage::Domain, None)?],
        Stage::Domain => vec![empty(Stage::Hull, Some(&shader))?, shader],
        _ => vec![shader],
    };
    stages.insert(0, empty(Stage::Vertex, stages.first())?);
    Ok(stages)
}

fn create(vulkan: &mut Vulkan, stages: &[Translation], features: &Features) -> Result<()> {
    let has_patches = stages.iter().any(|stage| stage.interface.stage == Stage::Hull);
    let state = State {
        flags: vk::PipelineCreateFlags::FAIL_ON_PIPELINE_COMPILE_REQUIRED,
        topology: if has_patches {
            vk::PrimitiveTopology::PATCH_LIST
        } else {
            vk::PrimitiveTopology::TRIANGLE_LIST
        },
        control_points: 3,
        attributes: 32,
        front_face: vk::FrontFace::CLOCKWISE,
        viewports: &[vk::Viewport::default().width(SIDE as f32).height(SIDE as f32)],
        blend: None,
    };
    vulkan.validated(features, |device| {
        let mut objects = Objects::new(device);
        let (layout, pass) = (objects.layout(stages)?, objects.render_pass()?);
        match objects.pipeline(stages, &layout, pass, &state) {
            Err(error) if error.downcast_ref() == Some(&vk::Result::PIPELINE_COMPILE_REQUIRED) => Ok(()),
            other => other.map(drop),
        }
    })
}
