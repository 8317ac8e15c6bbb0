//! Puts a finding into words.

use spirv_types::{shader_common::Severity, spirv::Op};

use crate::{
    bind::Object,
    check::{Cause, Finding, Sink},
    code::Region,
    options::Options,
    outcome::{Place, Report},
    program::Program,
    shader::Shader,
};

pub(crate) fn report(
    finding: &Finding,
    shader: &Shader,
    program: &Program,
    objects: &[Object],
    options: &Options,
) -> Report {
    let region = finding
        .region
        .and_then(|region| program.regions.get(region as usize));
    let object = region.and_then(|region| {
        if let Region::Bound(number) = region {
            objects.get(*number as usize)
        } else {
            None
        }
    });
    let variable = finding
        .region
        .and_then(|region| program.symbols.variables.get(&region));
    let resource = object
        .map(|object| object.key.clone())
        .or(variable.map(|variable| variable.name.clone()));
    let named = resource
        .as_ref()
        .map_or("memory".to_owned(), |name| format!("`{name}`"));
    let other = finding
        .other
        .map(|(site, invocation)| shader.place(program, site, invocation));
    let on_other_line = other
        .as_ref()
        .and_then(|other: &Place| other.line)
        .map_or(String::new(), |line| format!(" on line {line}"));
    let verb = |writes: bool| if writes { "writes" } else { "reads" };

    let origin = finding
        .other
        .and_then(|(site, _)| Op::from_u32(program.symbols[site].opcode.into()));

    let message = match finding.cause {
        Cause::Outside { writes, .. } if resource.is_none() => format!(
            "{} through a null pointer, or past an array of descriptors",
            verb(writes)
        ),
        Cause::Outside { writes, offset } => match (object, offset) {
            (
                Some(Object {
                    image: Some(image), ..
                }),
                _,
            ) => {
                let [width, height, depth] = image.levels[0].size;
                format!(
                    "{} a texel outside {named}, which is {width}x{height}x{depth}",
                    verb(writes)
                )
            }
            (Some(object), Some(offset)) => format!(
                "{} at byte {} of {named}, which has {}",
                verb(writes),
                offset as i32,
                object.memory.bytes()
            ),
            (None, Some(offset)) => format!("{} outside {named}, at byte {}", verb(writes), offset as i32),
            (_, None) => format!("{} {named} with an index outside its array", verb(writes)),
        },
        Cause::Uninitialized(sink) => {
            let reached = match sink {
                Sink::Resource => format!("is stored in {named}"),
                Sink::Output => "becomes an output".to_owned(),
                Sink::Address => "is used as an index or an address".to_owned(),
                Sink::Branch => "decides a branch".to_owned(),
            };
            match origin {
                Some(op) if leaves_results_open(op) => format!(
                    "a value {reached} that Op{op:?}{on_other_line} leaves undefined for its operands"
                ),
                _ => format!("a value that was never written {reached}; it is read{on_other_line}"),
            }
        }
        Cause::Race { writes, other_writes } => {
            let rival = other.as_ref().map(|other| other.invocation).unwrap_or_default();
            format!(
                "{} {named} where invocation {rival:?} {}{on_other_line}, with no barrier between",
                verb(writes),
                verb(other_writes)
            )
        }
        Cause::DivergentBarrier => {
            "does not come to this barrier, at which others of its workgroup wait".to_owned()
        }
        Cause::StepLimit => format!(
            "has not ended after {} steps, the most for one invocation (`max_steps`)",
            options.max_steps
        ),
        Cause::Budget => format!(
            "the run has not ended after {} steps, the most for all invocations (`max_total_steps`)",
            options.max_total_steps
        ),
        Cause::Nan => "makes a NaN from operands that were none".to_owned(),
    };

    let is_harmless = match finding.cause {
        // The formats that are translated all say what an access outside a resource does.
        Cause::Outside { .. } => shader.source.is_some() && object.is_some(),
        Cause::Uninitialized(_) => shader.source.is_none() && origin.is_some_and(crate::lower::is_shift),
        cause => cause == Cause::Nan,
    };
    let severity = if is_harmless {
        Severity::Warning
    } else {
        Severity::Error
    };
    let place = shader.place(program, finding.site, finding.invocation);
    Report {
        kind: finding.cause.kind(),
        severity,
        place,
        count: finding.count,
        resource,
        other,
        message,
    }
}

fn leaves_results_open(op: Op) -> bool {
    use Op::*;
    let shuffles = (GroupNonUniformBroadcast as u32..=GroupNonUniformQuadSwap as u32).contains(&(op as u32));
    shuffles
        || matches!(
            op,
            UDiv | SDiv | UMod | SRem | SMod | ConvertFToS | ConvertFToU | ImageQuerySizeLod | ExtInst
        )
        || matches!(
            op,
            ShiftLeftLogical
                | ShiftRightLogical
                | ShiftRightArithmetic
                | BitFieldInsert
                | BitFieldSExtract
                | BitFieldUExtract
        )
}
