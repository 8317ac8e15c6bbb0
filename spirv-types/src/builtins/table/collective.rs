//! Builtins that place a work-item among others, or that a group runs together.

use shader_common::ScalarType::{I32, U32, U64};
use spirv::{BuiltIn, GroupOperation, Op, Scope};

use super::{
    BALLOT, ByKind, Group, INT, INTEGERS, NUMBERS, Rows, Rule, UINT,
    Variable::{self, Mask, PerDimension, Size, Uint},
    scalars_of,
};
use crate::builtins::{
    Type, Value,
    pattern::{
        Generic,
        Param::{self, Int, T},
        Returns,
    },
};

const VARIABLES: &[(&str, Variable)] = &[
    ("get_global_id", PerDimension(BuiltIn::GlobalInvocationId, 0)),
    ("get_local_id", PerDimension(BuiltIn::LocalInvocationId, 0)),
    ("get_group_id", PerDimension(BuiltIn::WorkgroupId, 0)),
    ("get_global_offset", PerDimension(BuiltIn::GlobalOffset, 0)),
    ("get_global_size", PerDimension(BuiltIn::GlobalSize, 1)),
    ("get_local_size", PerDimension(BuiltIn::WorkgroupSize, 1)),
    (
        "get_enqueued_local_size",
        PerDimension(BuiltIn::EnqueuedWorkgroupSize, 1),
    ),
    ("get_num_groups", PerDimension(BuiltIn::NumWorkgroups, 1)),
    ("get_global_linear_id", Size(BuiltIn::GlobalLinearId)),
    ("get_local_linear_id", Size(BuiltIn::LocalInvocationIndex)),
    ("get_work_dim", Uint(BuiltIn::WorkDim)),
    ("get_sub_group_size", Uint(BuiltIn::SubgroupSize)),
    ("get_max_sub_group_size", Uint(BuiltIn::SubgroupMaxSize)),
    ("get_num_sub_groups", Uint(BuiltIn::NumSubgroups)),
    ("get_enqueued_num_sub_groups", Uint(BuiltIn::NumEnqueuedSubgroups)),
    ("get_sub_group_id", Uint(BuiltIn::SubgroupId)),
    ("get_sub_group_local_id", Uint(BuiltIn::SubgroupLocalInvocationId)),
    ("get_sub_group_eq_mask", Mask(BuiltIn::SubgroupEqMask)),
    ("get_sub_group_ge_mask", Mask(BuiltIn::SubgroupGeMask)),
    ("get_sub_group_gt_mask", Mask(BuiltIn::SubgroupGtMask)),
    ("get_sub_group_le_mask", Mask(BuiltIn::SubgroupLeMask)),
    ("get_sub_group_lt_mask", Mask(BuiltIn::SubgroupLtMask)),
];

const SCALARS: Generic = scalars_of(NUMBERS);
const PREDICATE: Generic = Generic {
    scalars: &[I32],
    widths: &[1],
};
const CLUSTER_SIZE: Param = Param::Constant("cluster size", 4);

/// A way to combine the values of a group, with its uniform and its non-uniform opcodes.
pub(super) struct Combiner {
    name: &'static str,
    generic: Generic,
    pub uniform: ByKind,
    pub non_uniform: ByKind,
}

#[rustfmt::skip]
pub(super) const COMBINERS: [Combiner; 10] = {
    use {ByKind as By, Op::*};
    const fn row(name: &'static str, generic: Generic, uniform: By, non_uniform: By) -> Combiner {
        Combiner { name, generic, uniform, non_uniform }
    }
    const BITS: Generic = scalars_of(INTEGERS);
    [
        row("add", SCALARS, By::new(GroupIAdd, GroupIAdd, GroupFAdd),
            By::new(GroupNonUniformIAdd, GroupNonUniformIAdd, GroupNonUniformFAdd)),
        row("min", SCALARS, By::new(GroupSMin, GroupUMin, GroupFMin),
            By::new(GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformFMin)),
        row("max", SCALARS, By::new(GroupSMax, GroupUMax, GroupFMax),
            By::new(GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax)),
        row("mul", SCALARS, By::new(GroupIMulKHR, GroupIMulKHR, GroupFMulKHR),
            By::new(GroupNonUniformIMul, GroupNonUniformIMul, GroupNonUniformFMul)),
        row("and", BITS, By::all(GroupBitwiseAndKHR), By::all(GroupNonUniformBitwiseAnd)),
        row("or", BITS, By::all(GroupBitwiseOrKHR), By::all(GroupNonUniformBitwiseOr)),
        row("xor", BITS, By::all(GroupBitwiseXorKHR), By::all(GroupNonUniformBitwiseXor)),
        row("logical_and", PREDICATE, By::all(GroupLogicalAndKHR), By::all(GroupNonUniformLogicalAnd)),
        row("logical_or", PREDICATE, By::all(GroupLogicalOrKHR), By::all(GroupNonUniformLogicalOr)),
        row("logical_xor", PREDICATE, By::all(GroupLogicalXorKHR), By::all(GroupNonUniformLogicalXor)),
    ]
};

const OPERATIONS: [(&str, GroupOperation); 3] = [
    ("reduce", GroupOperation::Reduce),
    ("scan_inclusive", GroupOperation::InclusiveScan),
    ("scan_exclusive", GroupOperation::ExclusiveScan),
];

const fn combine(op: ByKind, scope: Scope, operation: GroupOperation) -> Rule {
    Rule::Direct {
        op,
        scope: Some(scope),
        operation: Some(operation),
    }
}

const fn in_sub_group(op: Op) -> Rule {
    Rule::scoped(op, Scope::Subgroup)
}

pub(super) fn add(rows: &mut Rows) {
    work_items(rows);
    clocks(rows);

    rows.group = Group::WorkGroup;
    uniform(rows, "work_group", Scope::Workgroup, &COMBINERS);
    let (params, rule) = (
        [T, Param::Size, Param::Size, Param::Size],
        Rule::Broadcast(Scope::Workgroup),
    );
    rows.add("work_group_broadcast", SCALARS, &params, Returns::T, rule)
        .optional(2);

    rows.group = Group::SubGroup;
    uniform(rows, "sub_group", Scope::Subgroup, &COMBINERS[..3]);
    rows.plain(
        "sub_group_broadcast",
        &[T, Int],
        Returns::T,
        Rule::Broadcast(Scope::Subgroup),
    );
    non_uniform(rows);
    ballots(rows);
}

fn work_items(rows: &mut Rows) {
    rows.group = Group::WorkItem;
    for &(name, variable) in VARIABLES {
        let (params, returns): (&[Param], _) = match variable {
            PerDimension(..) => (&[Int], Returns::Size),
            Size(_) => (&[], Returns::Size),
            Uint(_) => (&[], UINT),
            Mask(_) => (&[], BALLOT),
        };
        rows.plain(name, params, returns, Rule::Load(variable));
        let spirv_name = format!("__spirv_BuiltIn{:?}", variable.built_in());
        if let Mask(_) = variable {
            rows.plain(format!("{spirv_name}KHR"), params, returns, Rule::Load(variable));
        }
        rows.plain(spirv_name, params, returns, Rule::Load(variable));
    }
}

fn clocks(rows: &mut Rows) {
    rows.group = Group::Clock;
    for (name, scope) in [
        ("device", Scope::Device),
        ("work_group", Scope::Workgroup),
        ("sub_group", Scope::Subgroup),
    ] {
        let rule = Rule::scoped(Op::ReadClockKHR, scope);
        rows.plain(
            format!("clock_read_{name}"),
            &[],
            Returns::Exactly(Type::scalar(U64)),
            rule,
        );
        rows.plain(
            format!("clock_read_hilo_{name}"),
            &[],
            Returns::Exactly(Type::vector(U32, 2)),
            rule,
        );
    }
}

fn uniform(rows: &mut Rows, prefix: &str, scope: Scope, combiners: &[Combiner]) {
    rows.add(
        format!("{prefix}_all"),
        PREDICATE,
        &[T],
        INT,
        Rule::scoped(Op::GroupAll, scope),
    );
    rows.add(
        format!("{prefix}_any"),
        PREDICATE,
        &[T],
        INT,
        Rule::scoped(Op::GroupAny, scope),
    );
    for Combiner {
        name,
        generic,
        uniform,
        ..
    } in combiners
    {
        for (how, operation) in OPERATIONS {
            let rule = combine(*uniform, scope, operation);
            rows.add(format!("{prefix}_{how}_{name}"), *generic, &[T], Returns::T, rule);
        }
    }
}

fn non_uniform(rows: &mut Rows) {
    for Combiner {
        name,
        generic,
        non_uniform,
        ..
    } in COMBINERS
    {
        for (how, operation) in OPERATIONS {
            let rule = combine(non_uniform, Scope::Subgroup, operation);
            rows.add(
                format!("sub_group_non_uniform_{how}_{name}"),
                generic,
                &[T],
                Returns::T,
                rule,
            );
        }
        let rule = combine(non_uniform, Scope::Subgroup, GroupOperation::ClusteredReduce);
        rows.add(
            format!("sub_group_clustered_reduce_{name}"),
            generic,
            &[T, CLUSTER_SIZE],
            Returns::T,
            rule,
        );
    }
    let others: [(_, _, &[Param], _, _); 11] = [
        ("elect", SCALARS, &[], INT, Op::GroupNonUniformElect),
        ("non_uniform_all", PREDICATE, &[T], INT, Op::GroupNonUniformAll),
        ("non_uniform_any", PREDICATE, &[T], INT, Op::GroupNonUniformAny),
        (
            "non_uniform_all_equal",
            SCALARS,
            &[T],
            INT,
            Op::GroupNonUniformAllEqual,
        ),
        (
            "broadcast_first",
            NUMBERS,
            &[T],
            Returns::T,
            Op::GroupNonUniformBroadcastFirst,
        ),
        (
            "shuffle",
            NUMBERS,
            &[T, Int],
            Returns::T,
            Op::GroupNonUniformShuffle,
        ),
        (
            "shuffle_xor",
            NUMBERS,
            &[T, Int],
            Returns::T,
            Op::GroupNonUniformShuffleXor,
        ),
        (
            "shuffle_up",
            NUMBERS,
            &[T, Int],
            Returns::T,
            Op::GroupNonUniformShuffleUp,
        ),
        (
            "shuffle_down",
            NUMBERS,
            &[T, Int],
            Returns::T,
            Op::GroupNonUniformShuffleDown,
        ),
        (
            "rotate",
            NUMBERS,
            &[T, Int],
            Returns::T,
            Op::GroupNonUniformRotateKHR,
        ),
        (
            "clustered_rotate",
            NUMBERS,
            &[T, Int, CLUSTER_SIZE],
            Returns::T,
            Op::GroupNonUniformRotateKHR,
        ),
    ];
    for (name, generic, params, returns, op) in others {
        rows.add(
            format!("sub_group_{name}"),
            generic,
            params,
            returns,
            in_sub_group(op),
        );
    }
    rows.plain(
        "sub_group_non_uniform_broadcast",
        &[T, Int],
        Returns::T,
        Rule::NonUniformBroadcast,
    );
}

fn ballots(rows: &mut Rows) {
    let ballot = Param::Exactly(Value::number(U32, 4));
    rows.add(
        "sub_group_ballot",
        PREDICATE,
        &[T],
        BALLOT,
        in_sub_group(Op::GroupNonUniformBallot),
    );
    rows.plain(
        "sub_group_inverse_ballot",
        &[ballot],
        INT,
        in_sub_group(Op::GroupNonUniformInverseBallot),
    );
    let extract = in_sub_group(Op::GroupNonUniformBallotBitExtract);
    rows.plain("sub_group_ballot_bit_extract", &[ballot, Int], INT, extract);
    let count = |operation| {
        combine(
            ByKind::all(Op::GroupNonUniformBallotBitCount),
            Scope::Subgroup,
            operation,
        )
    };
    for (name, rule) in [
        ("find_lsb", in_sub_group(Op::GroupNonUniformBallotFindLSB)),
        ("find_msb", in_sub_group(Op::GroupNonUniformBallotFindMSB)),
        ("bit_count", count(GroupOperation::Reduce)),
        ("inclusive_scan", count(GroupOperation::InclusiveScan)),
        ("exclusive_scan", count(GroupOperation::ExclusiveScan)),
    ] {
        rows.plain(format!("sub_group_ballot_{name}"), &[ballot], UINT, rule);
    }
}
