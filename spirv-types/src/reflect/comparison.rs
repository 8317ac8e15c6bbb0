//! Finds the images and samplers that depth comparisons use, by following each one's operand back.

use std::collections::{HashMap, HashSet};

use spirv::Op;

use crate::Instructions;

#[inline]
pub(super) fn compares_depth(opcode: u16) -> bool {
    const COMPARISONS: [Op; 10] = [
        Op::ImageSampleDrefImplicitLod,
        Op::ImageSampleDrefExplicitLod,
        Op::ImageSampleProjDrefImplicitLod,
        Op::ImageSampleProjDrefExplicitLod,
        Op::ImageDrefGather,
        Op::ImageSparseSampleDrefImplicitLod,
        Op::ImageSparseSampleDrefExplicitLod,
        Op::ImageSparseSampleProjDrefImplicitLod,
        Op::ImageSparseSampleProjDrefExplicitLod,
        Op::ImageSparseDrefGather,
    ];
    // This runs for every instruction, and a table takes no branch.
    static BY_OPCODE: [bool; 512] = {
        let (mut table, mut at) = ([false; 512], 0);
        while at < COMPARISONS.len() {
            table[COMPARISONS[at] as usize] = true;
            at += 1;
        }
        table
    };
    BY_OPCODE[usize::from(opcode).min(BY_OPCODE.len() - 1)]
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Carrier {
    /// A value or a variable; for a function, what it returns.
    Id(u32),
    /// The arguments at one position of all calls to a function.
    Argument { function: u32, position: usize },
}

/// Every id from which an image or a sampler can reach a comparison.
pub(super) fn compared(code: Instructions<'_>) -> impl Iterator<Item = u32> {
    let mut sources: HashMap<Carrier, Vec<Carrier>> = HashMap::new();
    let (mut pending, mut function, mut position) = (Vec::new(), 0, 0);
    for instruction in code {
        let mut flow = |to: u32, from: &[u32]| {
            sources
                .entry(Carrier::Id(to))
                .or_default()
                .extend(from.iter().copied().map(Carrier::Id));
        };
        match (instruction.op(), instruction.operands) {
            (_, &[_, _, sampled_image, ..]) if compares_depth(instruction.opcode) => {
                pending.push(Carrier::Id(sampled_image));
            }
            (Some(Op::Function), &[_, id, ..]) => (function, position) = (id, 0),
            (Some(Op::FunctionParameter), &[_, id]) => {
                sources
                    .entry(Carrier::Id(id))
                    .or_default()
                    .push(Carrier::Argument { function, position });
                position += 1;
            }
            (Some(Op::FunctionCall), &[_, id, function, ref arguments @ ..]) => {
                flow(id, &[function]);
                for (position, &argument) in arguments.iter().enumerate() {
                    sources
                        .entry(Carrier::Argument { function, position })
                        .or_default()
                        .push(Carrier::Id(argument));
                }
            }
            (Some(Op::ReturnValue), value) => flow(function, value),
            (Some(Op::Store | Op::CopyMemory), &[pointer, value, ..]) => flow(pointer, &[value]),
            (Some(Op::Load | Op::CopyObject | Op::Image | Op::CompositeExtract), &[_, id, from, ..])
            | (Some(Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain), &[_, id, from, ..])
            | (Some(Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR), &[_, id, _, from, ..]) => {
                flow(id, &[from]);
            }
            (Some(Op::SampledImage | Op::Phi), &[_, id, ref from @ ..])
            | (Some(Op::Select), &[_, id, _, ref from @ ..]) => flow(id, from),
            _ => {}
        }
    }
    let mut reached = HashSet::new();
    while let Some(carrier) = pending.pop() {
        if reached.insert(carrier) {
            pending.extend(sources.remove(&carrier).unwrap_or_default());
        }
    }
    reached.into_iter().filter_map(|carrier| {
        if let Carrier::Id(id) = carrier {
            Some(id)
        } else {
            None
        }
    })
}
