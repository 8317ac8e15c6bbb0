//! Instructions written as functions: `__spirv_` and a core instruction, or `__spirv_ocl_` and an extended one.

use std::collections::HashSet;

use shader_common::ScalarType::F32;
use spirv::{Op, OpenclStd100Op as Std};

use super::{BALLOT, BOOL, Builtin, FLOATS, Group, INT, Rows, Rule, UINT, VOID, collective::COMBINERS};
use crate::{
    builtins::{
        Type, Value,
        pattern::{Generic, Param, Returns},
        types::WIDTHS,
    },
    grammar::{self, ExtSet, Kind},
};

#[rustfmt::skip]
const INSTRUCTIONS: &[(Returns, &[Op])] = {
    use Op::*;
    &[
        (VOID, &[
            Store, AtomicStore, AtomicFlagClear, ControlBarrier, MemoryBarrier, ImageWrite, GroupWaitEvents,
            CommitReadPipe, CommitWritePipe, GroupCommitReadPipe, GroupCommitWritePipe, RetainEvent,
            ReleaseEvent, SetUserEventStatus, CaptureEventProfilingInfo,
        ]),
        (BOOL, &[
            Any, All, AtomicFlagTestAndSet, GroupAll, GroupAny, GroupNonUniformElect, GroupNonUniformAll,
            GroupNonUniformAny, GroupNonUniformAllEqual, GroupNonUniformInverseBallot,
            GroupNonUniformBallotBitExtract, IsValidEvent, IsValidReserveId,
        ]),
        (Returns::Bools(0), &[
            IsNan, IsInf, IsFinite, IsNormal, SignBitSet, Ordered, Unordered, FOrdEqual, FUnordEqual,
            FOrdNotEqual, FUnordNotEqual, FOrdLessThan, FUnordLessThan, FOrdGreaterThan, FUnordGreaterThan,
            FOrdLessThanEqual, FUnordLessThanEqual, FOrdGreaterThanEqual, FUnordGreaterThanEqual,
        ]),
        (Returns::Parameter(0), &[
            BitCount, BitReverse, BitFieldInsert, BitFieldSExtract, BitFieldUExtract, FMod, FRem, SMod,
            VectorTimesScalar,
        ]),
        (Returns::Parameter(1), &[
            Select, GroupBroadcast, GroupNonUniformBroadcast, GroupNonUniformBroadcastFirst,
            GroupNonUniformShuffle, GroupNonUniformShuffleXor, GroupNonUniformShuffleUp,
            GroupNonUniformShuffleDown, GroupNonUniformRotateKHR,
        ]),
        (Returns::Pointee, &[
            Load, AtomicLoad, AtomicExchange, AtomicCompareExchange, AtomicIIncrement, AtomicIDecrement,
            AtomicIAdd, AtomicISub, AtomicSMin, AtomicUMin, AtomicSMax, AtomicUMax, AtomicAnd, AtomicOr,
            AtomicXor, AtomicFAddEXT, AtomicFMinEXT, AtomicFMaxEXT,
        ]),
        (INT, &[ReadPipe, WritePipe, ReservedReadPipe, ReservedWritePipe, EnqueueMarker]),
        (UINT, &[
            ImageQueryFormat, ImageQueryOrder, ImageQueryLevels, ImageQuerySamples, GenericPtrMemSemantics,
            GetNumPipePackets, GetMaxPipePackets, GroupNonUniformBallotBitCount, GroupNonUniformBallotFindLSB,
            GroupNonUniformBallotFindMSB,
        ]),
        (BALLOT, &[GroupNonUniformBallot]),
        (Returns::Exactly(Type::Value(Value::ReserveId)), &[
            ReserveReadPipePackets, ReserveWritePipePackets, GroupReserveReadPipePackets,
            GroupReserveWritePipePackets,
        ]),
        (Returns::Parameter(5), &[GroupAsyncCopy]),
        (Returns::Pointer(None), &[GenericCastToPtr, GenericCastToPtrExplicit]),
        (Returns::Pointer(Some(spirv::StorageClass::Generic)), &[PtrCastToGeneric]),
        (Returns::SampledImage, &[SampledImage]),
        (Returns::Suffix, &[
            ImageRead, ImageSampleExplicitLod, ImageQuerySize, ImageQuerySizeLod, ReadClockKHR, Bitcast,
        ]),
    ]
};

#[rustfmt::skip]
const CONVERSIONS: [Op; 9] = [
    Op::ConvertFToU, Op::ConvertFToS, Op::ConvertSToF, Op::ConvertUToF, Op::UConvert, Op::SConvert,
    Op::FConvert, Op::SatConvertSToU, Op::SatConvertUToS,
];

pub(super) fn add(rows: &mut Rows) {
    extended(rows);
    rows.group = Group::SpirvOp;
    for &(returns, ops) in INSTRUCTIONS {
        ops.iter().for_each(|&op| _ = core(rows, op, returns));
    }
    let combiners = COMBINERS
        .iter()
        .flat_map(|combiner| [combiner.uniform, combiner.non_uniform]);
    let mut ops: Vec<Op> = combiners
        .flat_map(|op| [op.signed, op.unsigned, op.float])
        .collect();
    ops.dedup();
    ops.into_iter()
        .for_each(|op| _ = core(rows, op, Returns::Parameter(2)));
    for op in [
        Op::SDot,
        Op::UDot,
        Op::SUDot,
        Op::SDotAccSat,
        Op::UDotAccSat,
        Op::SUDotAccSat,
    ] {
        core(rows, op, Returns::Suffix);
        core(rows, op, Returns::Suffix).spelled(format!("__spirv_{op:?}KHR"));
    }
    core(
        rows,
        Op::CreateUserEvent,
        Returns::Exactly(Value::DeviceEvent.into()),
    );
    core(rows, Op::GetDefaultQueue, Returns::Exactly(Value::Queue.into()));
    // Later versions of SPIR-V dropped these two in favour of equals.
    core(rows, Op::AtomicCompareExchangeWeak, Returns::Pointee).rule = Rule::op(Op::AtomicCompareExchange);
    core(rows, Op::LessOrGreater, Returns::Bools(0)).rule = Rule::op(Op::FOrdNotEqual);
    rows.add(
        "__spirv_Dot",
        FLOATS,
        &[Param::T, Param::T],
        Returns::Components(1),
        Rule::Dot,
    );

    rows.group = Group::Conversion;
    for op in CONVERSIONS {
        rows.plain(
            format!("__spirv_{op:?}"),
            &[Param::T],
            Returns::Suffix,
            Rule::SpirvConvert(op),
        );
    }
}

/// Adds a core instruction, whose parameters the grammar gives.
fn core(rows: &mut Rows, op: Op, returns: Returns) -> &mut Builtin {
    let entry = grammar::instruction(op as u16);
    let (required, optional) = entry
        .map(|entry| (entry.required(), entry.optional()))
        .unwrap_or_default();
    let kinds = required
        .iter()
        .chain(optional)
        .filter(|kind| !matches!(kind, Kind::ResultType | Kind::Result));
    let params: Vec<Param> = kinds.map(|&kind| Param::Spirv(kind)).collect();
    let record = rows
        .plain(format!("__spirv_{op:?}"), &params, returns, Rule::op(op))
        .optional(optional.len());
    record.form.is_variadic = matches!(params.last(), Some(Param::Spirv(kind)) if kind.is_mask());
    record
}

/// Adds each extended instruction under its own name, with the parameters of its OpenCL C function.
fn extended(rows: &mut Rows) {
    let mut seen = HashSet::new();
    let mut records = Vec::new();
    for record in &rows.records {
        let Rule::Extended { instruction, literal } = record.rule else {
            continue;
        };
        if !seen.insert(instruction) {
            continue;
        }
        records.push(by_own_name(record, instruction, literal.is_some()));
        match instruction {
            Std::fmax => records.push(by_own_name(record, Std::fmax_common, false)),
            Std::fmin => records.push(by_own_name(record, Std::fmin_common, false)),
            _ => {}
        }
    }
    rows.records.append(&mut records);
}

fn by_own_name(record: &Builtin, instruction: Std, has_literal: bool) -> Builtin {
    let (name, mut form) = (format!("{instruction:?}"), record.form.clone());
    form.is_signless = true;
    if form.generic.scalars == [F32] {
        form.generic = FLOATS;
    }
    if record.group == Group::VectorData && form.generic.widths == [2] {
        form.generic = Generic {
            widths: &WIDTHS[1..],
            ..form.generic
        };
    }
    // What OpenCL C has in the name is an argument here.
    let last = ExtSet::OpenCl
        .instruction(instruction as u32)
        .and_then(|entry| entry.required().last());
    if let Some(&kind) = last.filter(|_| has_literal) {
        form.params.push(Param::Spirv(kind));
        form.required += 1;
        if kind == Kind::Integer {
            form.returns = Returns::Suffix;
        }
    }
    let rule = Rule::Extended {
        instruction,
        literal: None,
    };
    Builtin {
        spelling: format!("__spirv_ocl_{name}"),
        name,
        group: record.group,
        form,
        rule,
    }
}
