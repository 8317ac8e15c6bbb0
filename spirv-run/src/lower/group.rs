//! Barriers, and what subgroups and workgroups do together. All of it is built from scans and shuffles.

use spirv_types::{
    shader_common::{BuiltIn, ScalarType},
    spirv::{GroupOperation, Op, Scope},
};

use super::{
    Inst, Lowered, Lowerer,
    memory::{self, Pointer},
    mismatch,
};
use crate::{
    code::{Action, Builder, Scalar, Scan},
    error::{Error, Result},
    kernel::{Kernel, convert::from_f64, float, integer, ones},
    lanes::Slot,
};

/// A way to combine values, and the value that changes nothing, for each width.
#[derive(Clone, Copy)]
struct Combine(&'static Kernel, fn(u8) -> u64);

const ALL: Combine = Combine(&integer::AND, |_| 1);
const ANY: Combine = Combine(&integer::OR, |_| 0);
const FIRST: Combine = Combine(&integer::FIRST, |_| 0);

fn combination(op: Op) -> Option<Combine> {
    Some(match op {
        Op::GroupNonUniformIAdd | Op::GroupIAdd => Combine(&integer::ADD, |_| 0),
        Op::GroupNonUniformFAdd | Op::GroupFAdd => Combine(&float::ADD, |_| 0),
        Op::GroupNonUniformIMul | Op::GroupIMulKHR => Combine(&integer::MULTIPLY, |_| 1),
        Op::GroupNonUniformFMul | Op::GroupFMulKHR => Combine(&float::MULTIPLY, |bits| from_f64(1.0, bits)),
        Op::GroupNonUniformSMin | Op::GroupSMin => Combine(&integer::S_MIN, |bits| ones(bits - 1)),
        Op::GroupNonUniformUMin | Op::GroupUMin => Combine(&integer::U_MIN, ones),
        Op::GroupNonUniformFMin | Op::GroupFMin => {
            Combine(&float::N_MIN, |bits| from_f64(f64::INFINITY, bits))
        }
        Op::GroupNonUniformSMax | Op::GroupSMax => Combine(&integer::S_MAX, |bits| 1 << (bits - 1)),
        Op::GroupNonUniformUMax | Op::GroupUMax => Combine(&integer::U_MAX, |_| 0),
        Op::GroupNonUniformFMax | Op::GroupFMax => {
            Combine(&float::N_MAX, |bits| from_f64(f64::NEG_INFINITY, bits))
        }
        Op::GroupNonUniformBitwiseAnd | Op::GroupBitwiseAndKHR => Combine(&integer::AND, ones),
        Op::GroupNonUniformLogicalAnd | Op::GroupLogicalAndKHR => ALL,
        Op::GroupNonUniformBitwiseOr
        | Op::GroupNonUniformLogicalOr
        | Op::GroupBitwiseOrKHR
        | Op::GroupLogicalOrKHR => ANY,
        Op::GroupNonUniformBitwiseXor
        | Op::GroupNonUniformLogicalXor
        | Op::GroupBitwiseXorKHR
        | Op::GroupLogicalXorKHR => Combine(&integer::XOR, |_| 0),
        _ => return None,
    })
}

/// Combines `value` over runs of `cluster` lanes, or with `None` over the workgroup.
fn scan(
    code: &mut Builder,
    Combine(kernel, identity): Combine,
    operation: GroupOperation,
    cluster: Option<u32>,
    value: Scalar,
) -> Scalar {
    let scan = Action::Scan(Box::new(Scan {
        kernel,
        bits: value.bits,
        identity: identity(value.bits),
        operation,
        cluster,
    }));
    if cluster.is_some() {
        return code.emit_scalar(scan, value.bits, &[value.low, value.high]);
    }
    code.push(Action::Publish, &[], &[value.low, value.high]);
    code.barrier();
    let result = code.emit_scalar(scan, value.bits, &[value.low, value.high]);
    code.barrier();
    result
}

fn reduce(code: &mut Builder, combine: Combine, cluster: Option<u32>, value: Scalar) -> Scalar {
    scan(code, combine, GroupOperation::Reduce, cluster, value)
}

fn shuffle(code: &mut Builder, values: &[Scalar], lane: Scalar) -> Vec<Scalar> {
    values
        .iter()
        .map(|value| value.map(|word| code.emit::<1>(Action::Shuffle, &[word, lane.low])[0]))
        .collect()
}

/// How many lanes the scope in the first operand has, or `None` for the workgroup.
fn cluster(lowerer: &Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<Option<u32>> {
    match Scope::from_u32(lowerer.constant(inst, 0)? as u32) {
        Some(Scope::Subgroup) => Ok(Some(lowerer.setting.subgroup_size)),
        Some(Scope::Workgroup) => Ok(None),
        Some(Scope::Invocation) => Ok(Some(1)),
        _ => Err(Error::unsupported(format!(
            "Op{:?} over more than a workgroup",
            inst.op
        ))),
    }
}

fn operation(inst: &Inst<'_>) -> Result<GroupOperation> {
    use GroupOperation::{ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce};
    match GroupOperation::from_u32(inst.word(1)?) {
        Some(operation @ (Reduce | InclusiveScan | ExclusiveScan | ClusteredReduce)) => Ok(operation),
        _ => Err(Error::unsupported(format!("Op{:?} over partitions", inst.op))),
    }
}

fn subgroup_lane(lowerer: &mut Lowerer<'_, '_>) -> Scalar {
    lowerer.code.with(
        &integer::AND,
        Scalar::word(Slot::LANE),
        (lowerer.setting.subgroup_size - 1).into(),
    )
}

fn local_index(lowerer: &mut Lowerer<'_, '_>) -> Scalar {
    let variable = lowerer.variables.hidden_input(
        &mut lowerer.code,
        BuiltIn::LOCAL_INVOCATION_INDEX,
        ScalarType::U32,
        1,
    );
    Scalar::word(lowerer.code.read(variable))
}

pub(super) fn lower(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Lowered {
    if let Some(combine) = combination(inst.op) {
        let operation = operation(inst)?;
        let cluster = match operation {
            GroupOperation::ClusteredReduce => Some(
                lowerer
                    .constant(inst, 3)?
                    .clamp(1, lowerer.setting.subgroup_size.into()) as u32,
            ),
            _ => cluster(lowerer, inst)?,
        };
        let values = lowerer.scalars(inst, 2)?;
        return Ok(Some(
            values
                .into_iter()
                .map(|value| scan(&mut lowerer.code, combine, operation, cluster, value))
                .collect(),
        ));
    }
    Ok(Some(match inst.op {
        Op::ControlBarrier | Op::GroupWaitEvents => {
            match cluster(lowerer, inst)? {
                Some(_) => lowerer.code.push(Action::SubgroupBarrier, &[], &[]),
                None => lowerer.code.barrier(),
            }
            Vec::new()
        }
        Op::GroupAll | Op::GroupNonUniformAll | Op::GroupAny | Op::GroupNonUniformAny => {
            let combine = if matches!(inst.op, Op::GroupAll | Op::GroupNonUniformAll) {
                ALL
            } else {
                ANY
            };
            let (cluster, test) = (cluster(lowerer, inst)?, lowerer.scalar(inst, 1)?);
            vec![reduce(&mut lowerer.code, combine, cluster, test)]
        }
        Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR => {
            let test = lowerer.scalar(inst, 0)?;
            vec![reduce(
                &mut lowerer.code,
                if inst.op == Op::GroupNonUniformQuadAllKHR {
                    ALL
                } else {
                    ANY
                },
                Some(4),
                test,
            )]
        }
        Op::GroupBroadcast if cluster(lowerer, inst)?.is_none() => broadcast_in_workgroup(lowerer, inst)?,
        Op::GroupAsyncCopy => copy(lowerer, inst)?,
        Op::ReadClockKHR => {
            let steps = lowerer.code.emit_scalar(Action::Clock, 64, &[]);
            lowerer.code.regroup(&[steps], lowerer.result_bits(inst)?)
        }
        op => {
            return in_subgroup(
                lowerer,
                &with_scope(op).map_or(*inst, |op| Inst { op, ..*inst }),
                usize::from(with_scope(op).is_none()),
            );
        }
    }))
}

/// The instruction that an older extension's is, but for its scope.
fn with_scope(op: Op) -> Option<Op> {
    Some(match op {
        Op::SubgroupBallotKHR => Op::GroupNonUniformBallot,
        Op::SubgroupFirstInvocationKHR => Op::GroupNonUniformBroadcastFirst,
        Op::SubgroupReadInvocationKHR | Op::SubgroupShuffleINTEL => Op::GroupNonUniformShuffle,
        Op::SubgroupShuffleXorINTEL => Op::GroupNonUniformShuffleXor,
        Op::SubgroupAllEqualKHR => Op::GroupNonUniformAllEqual,
        Op::SubgroupAllKHR => Op::GroupNonUniformAll,
        Op::SubgroupAnyKHR => Op::GroupNonUniformAny,
        _ => return None,
    })
}

/// `at` is the operand after the scope.
fn in_subgroup(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>, at: usize) -> Lowered {
    let size = lowerer.setting.subgroup_size;
    let first_lane = |lowerer: &mut Lowerer<'_, '_>| {
        let lane = subgroup_lane(lowerer);
        reduce(&mut lowerer.code, FIRST, Some(size), lane)
    };
    if let Some(lane) = source_lane(lowerer, inst, at + 1)? {
        let values = lowerer.scalars(inst, at)?;
        return Ok(Some(shuffle(&mut lowerer.code, &values, lane)));
    }
    Ok(Some(match inst.op {
        Op::GroupNonUniformAll | Op::GroupNonUniformAny => {
            let test = lowerer.scalar(inst, at)?;
            vec![reduce(
                &mut lowerer.code,
                if inst.op == Op::GroupNonUniformAll {
                    ALL
                } else {
                    ANY
                },
                Some(size),
                test,
            )]
        }
        Op::GroupNonUniformElect => {
            let lanes = [subgroup_lane(lowerer), first_lane(lowerer)];
            vec![lowerer.code.test(&integer::EQUAL, lanes)]
        }
        Op::GroupNonUniformBroadcastFirst => {
            let (lane, values) = (first_lane(lowerer), lowerer.scalars(inst, at)?);
            shuffle(&mut lowerer.code, &values, lane)
        }
        Op::GroupNonUniformAllEqual => {
            let (lane, value) = (first_lane(lowerer), lowerer.operand(inst, at)?);
            let is_float = lowerer
                .shapes
                .scalar(value.shape)
                .is_some_and(ScalarType::is_float);
            let code = &mut lowerer.code;
            let firsts = shuffle(code, &value.scalars, lane);
            let tests = code.map(
                if is_float { &float::EQUAL } else { &integer::EQUAL },
                32,
                &[&value.scalars, &firsts],
            );
            let is_equal = code.reduce(&integer::AND, &tests);
            vec![reduce(code, ALL, Some(size), is_equal)]
        }
        Op::GroupNonUniformBallot => {
            let (lane, vote) = (subgroup_lane(lowerer), lowerer.scalar(inst, at)?);
            let bit = lowerer
                .code
                .apply(&integer::SHIFT_LEFT, 64, &[Scalar { bits: 64, ..vote }, lane]);
            let bits = reduce(&mut lowerer.code, ANY, Some(size), bit);
            [bits.low, bits.high, Slot::ZERO, Slot::ZERO]
                .map(Scalar::word)
                .to_vec()
        }
        _ => return read_ballot(lowerer, inst),
    }))
}

/// The lane that a shuffle of any kind reads. `at` is the operand that says which.
fn source_lane(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>, at: usize) -> Result<Option<Scalar>> {
    let kernel = match inst.op {
        Op::GroupNonUniformShuffle | Op::GroupNonUniformBroadcast | Op::GroupBroadcast => {
            return lowerer.scalar(inst, at).map(Some);
        }
        Op::GroupNonUniformShuffleXor | Op::GroupNonUniformQuadSwap => &integer::XOR,
        Op::GroupNonUniformShuffleUp => &integer::SUBTRACT,
        Op::GroupNonUniformShuffleDown | Op::GroupNonUniformRotateKHR => &integer::ADD,
        Op::GroupNonUniformQuadBroadcast => &integer::EXCHANGE,
        _ => return Ok(None),
    };
    let own = subgroup_lane(lowerer);
    let mut given = Scalar::word(lowerer.scalar(inst, at)?.low);
    if inst.op == Op::GroupNonUniformQuadSwap {
        given = lowerer.code.with(&integer::ADD, given, 1);
    }
    let moved = lowerer.code.same(kernel, [own, given]);
    let within = match inst.op {
        Op::GroupNonUniformQuadBroadcast => 4,
        Op::GroupNonUniformRotateKHR if inst.operands.len() > at + 1 => {
            lowerer.constant(inst, at + 1)? as u32
        }
        Op::GroupNonUniformRotateKHR => lowerer.setting.subgroup_size,
        _ => return Ok(Some(moved)),
    };
    let moving_bits = lowerer.code.word(within.wrapping_sub(1));
    Ok(Some(
        lowerer.code.same(&integer::BIT_SELECT, [own, moved, moving_bits]),
    ))
}

fn read_ballot(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Lowered {
    let ballot = |lowerer: &mut Lowerer<'_, '_>, at: usize| {
        let [low, high, ..] = lowerer.scalars(inst, at)?[..] else {
            return Err(mismatch());
        };
        Ok(lowerer.code.with(
            &integer::AND,
            Scalar::pair(low.low, high.low),
            ones(lowerer.setting.subgroup_size as u8),
        ))
    };
    let (kernel, bits) = match inst.op {
        Op::GroupNonUniformBallotFindLSB => (&integer::LOWEST_BIT, ballot(lowerer, 1)?),
        Op::GroupNonUniformBallotFindMSB => (&integer::U_HIGHEST_BIT, ballot(lowerer, 1)?),
        Op::GroupNonUniformInverseBallot | Op::GroupNonUniformBallotBitExtract => {
            let lane = if inst.op == Op::GroupNonUniformInverseBallot {
                subgroup_lane(lowerer)
            } else {
                lowerer.scalar(inst, 2)?
            };
            let operands = [ballot(lowerer, 1)?, lane, lowerer.code.word(1)];
            return Ok(Some(vec![lowerer.code.test(&integer::U_EXTRACT_FIELD, operands)]));
        }
        Op::GroupNonUniformBallotBitCount => {
            let lane = subgroup_lane(lowerer);
            let count = match operation(inst)? {
                GroupOperation::ExclusiveScan => lane,
                GroupOperation::InclusiveScan => lowerer.code.with(&integer::ADD, lane, 1),
                _ => lowerer.code.word(64),
            };
            let operands = [ballot(lowerer, 2)?, Scalar::word(Slot::ZERO), count];
            (
                &integer::COUNT_BITS,
                lowerer.code.same(&integer::U_EXTRACT_FIELD, operands),
            )
        }
        _ => return Ok(None),
    };
    Ok(Some(vec![lowerer.code.apply(
        kernel,
        lowerer.result_bits(inst)?,
        &[bits],
    )]))
}

fn broadcast_in_workgroup(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<Vec<Scalar>> {
    let own = local_index(lowerer);
    let id: Vec<Scalar> = lowerer
        .scalars(inst, 2)?
        .iter()
        .map(|axis| Scalar::word(axis.low))
        .collect();
    let values = lowerer.scalars(inst, 1)?;
    let [width, height, _] = lowerer.setting.group_size;
    let code = &mut lowerer.code;
    let strides = [1, width, width * height].map(|stride| code.word(stride));
    let terms = code.zip(&integer::MULTIPLY, &id, &strides[..id.len().min(3)]);
    let source = code.reduce(&integer::ADD, &terms);
    let is_source = code.test(&integer::EQUAL, [own, source]);
    let broadcast = |value: Scalar| {
        let offered = code.select(is_source, value, Scalar::filled(Slot::ZERO, value.bits));
        reduce(code, ANY, None, offered)
    };
    Ok(values.into_iter().map(broadcast).collect())
}

/// The work-items share the elements out. Waiting for the copy is a barrier.
fn copy(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<Vec<Scalar>> {
    let spacing = lowerer.scalar(inst, 4)?;
    let ends = [
        Pointer::operand(lowerer, inst, 1)?,
        Pointer::operand(lowerer, inst, 2)?,
    ];
    let leaves = lowerer.shapes.leaves(ends[0].placed)?;
    let ends = ends.map(|end| {
        (
            end,
            end.stride,
            (end.class != spirv_types::spirv::StorageClass::Workgroup).then_some(spacing),
        )
    });
    let first = local_index(lowerer);
    let count = lowerer.scalar(inst, 3)?;
    memory::copy_in_loop(
        lowerer,
        ends,
        &leaves,
        first,
        lowerer.setting.group_size.iter().product(),
        count,
    );
    lowerer.filled(inst.shape()?, Slot::ZERO)
}
