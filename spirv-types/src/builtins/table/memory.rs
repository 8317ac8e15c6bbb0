//! Builtins that read, write or order memory.

use shader_common::ScalarType::{F16, F32, F64, I8, I32, I64, U32, U64};
use spirv::{MemorySemantics, Op, OpenclStd100Op as Std, Scope, StorageClass};

use super::{Atomic, BOOL, ByKind, Group, INT, NUMBERS, Rows, Rule, UINT, VOID, arithmetic::roundings};
use crate::builtins::{
    Type, Value,
    pattern::{
        Generic,
        Param::{self, Int, Order, PointerToT, Size, T},
        Returns,
    },
    types::WIDTHS,
};

const HALF_POINTER: Param = Param::PointerTo(Value::number(F16, 1));
const ATOMIC_INTEGERS: Generic = Generic {
    scalars: &[I32, U32, I64, U64],
    widths: &[1],
};
const ATOMIC_NUMBERS: Generic = Generic {
    scalars: &[I32, U32, I64, U64, F16, F32, F64],
    widths: &[1],
};

/// What both generations of atomics can do to a value.
const UPDATES: [(&str, Generic, Atomic); 7] = [
    (
        "add",
        ATOMIC_NUMBERS,
        Atomic::Op(ByKind::new(Op::AtomicIAdd, Op::AtomicIAdd, Op::AtomicFAddEXT)),
    ),
    ("sub", ATOMIC_NUMBERS, Atomic::Subtract),
    (
        "min",
        ATOMIC_NUMBERS,
        Atomic::Op(ByKind::new(Op::AtomicSMin, Op::AtomicUMin, Op::AtomicFMinEXT)),
    ),
    (
        "max",
        ATOMIC_NUMBERS,
        Atomic::Op(ByKind::new(Op::AtomicSMax, Op::AtomicUMax, Op::AtomicFMaxEXT)),
    ),
    ("and", ATOMIC_INTEGERS, atomic(Op::AtomicAnd)),
    ("or", ATOMIC_INTEGERS, atomic(Op::AtomicOr)),
    ("xor", ATOMIC_INTEGERS, atomic(Op::AtomicXor)),
];

const fn atomic(op: Op) -> Atomic {
    Atomic::Op(ByKind::all(op))
}

pub(super) fn add(rows: &mut Rows) {
    vector_data(rows);
    barriers(rows);
    first_atomics(rows);
    second_atomics(rows);
    address_spaces(rows);
    async_copies(rows);

    rows.group = Group::Printf;
    let format = Param::PointerTo(Value::number(I8, 1));
    let printf = rows.extended(Std::printf, NUMBERS, &[format], INT);
    (printf.form.is_variadic, printf.form.is_signless) = (true, true);
}

fn vector_data(rows: &mut Rows) {
    rows.group = Group::VectorData;
    let mut add = |spelling: String, instruction, literal, generic, params: &[Param], returns| {
        rows.extended(instruction, generic, params, returns)
            .spelled(spelling)
            .rule = Rule::Extended { instruction, literal };
    };
    for widths in WIDTHS.chunks(1) {
        let (width, is_scalar) = (widths[0], widths[0] == 1);
        let (n, count) = if is_scalar {
            (String::new(), None)
        } else {
            (width.to_string(), Some(width.into()))
        };
        if !is_scalar {
            let (scalars, vectors) = (super::scalars_of(NUMBERS), Generic { widths, ..NUMBERS });
            add(
                format!("vload{n}"),
                Std::vloadn,
                count,
                scalars,
                &[Size, PointerToT],
                Returns::Components(width),
            );
            add(
                format!("vstore{n}"),
                Std::vstoren,
                None,
                vectors,
                &[T, Size, Param::PointerToScalar],
                VOID,
            );
        }
        for (aligned, vector_forms) in [
            ("", [Std::vload_halfn, Std::vstore_halfn, Std::vstore_halfn_r]),
            ("a", [Std::vloada_halfn, Std::vstorea_halfn, Std::vstorea_halfn_r]),
        ] {
            let [load, store, rounded_store] = if is_scalar {
                [Std::vload_half, Std::vstore_half, Std::vstore_half_r]
            } else {
                vector_forms
            };
            let floats = Returns::Exactly(Type::vector(F32, width));
            add(
                format!("vload{aligned}_half{n}"),
                load,
                count,
                NUMBERS,
                &[Size, HALF_POINTER],
                floats,
            );
            for (suffix, mode) in roundings() {
                let (name, mode) = (
                    format!("vstore{aligned}_half{n}{suffix}"),
                    mode.map(|mode| mode as u32),
                );
                let instruction = if mode.is_some() { rounded_store } else { store };
                let values = Generic {
                    scalars: &[F32, F64],
                    widths,
                };
                add(name, instruction, mode, values, &[T, Size, HALF_POINTER], VOID);
            }
        }
    }
}

fn barriers(rows: &mut Rows) {
    rows.group = Group::Barrier;
    rows.plain("barrier", &[Int], VOID, Rule::Barrier(Scope::Workgroup));
    rows.plain(
        "work_group_barrier",
        &[Int, Param::Scope],
        VOID,
        Rule::Barrier(Scope::Workgroup),
    )
    .optional(1);
    rows.plain(
        "sub_group_barrier",
        &[Int, Param::Scope],
        VOID,
        Rule::Barrier(Scope::Subgroup),
    )
    .optional(1);
    rows.plain(
        "mem_fence",
        &[Int],
        VOID,
        Rule::Fence(MemorySemantics::ACQUIRE_RELEASE),
    );
    rows.plain(
        "read_mem_fence",
        &[Int],
        VOID,
        Rule::Fence(MemorySemantics::ACQUIRE),
    );
    rows.plain(
        "write_mem_fence",
        &[Int],
        VOID,
        Rule::Fence(MemorySemantics::RELEASE),
    );
    let rule = Rule::Fence(MemorySemantics::SEQUENTIALLY_CONSISTENT);
    rows.plain("atomic_work_item_fence", &[Int, Order, Param::Scope], VOID, rule);
}

fn first_atomics(rows: &mut Rows) {
    rows.group = Group::Atomic1;
    let others = [
        ("inc", ATOMIC_INTEGERS, atomic(Op::AtomicIIncrement), 0),
        ("dec", ATOMIC_INTEGERS, atomic(Op::AtomicIDecrement), 0),
        ("xchg", ATOMIC_NUMBERS, atomic(Op::AtomicExchange), 1),
        ("cmpxchg", ATOMIC_NUMBERS, Atomic::CompareExchange, 2),
    ];
    for (name, generic, what, values) in UPDATES.map(|(n, g, w)| (n, g, w, 1)).into_iter().chain(others) {
        for prefix in ["atomic", "atom"] {
            let params = &[PointerToT, T, T][..=values];
            rows.add(
                format!("{prefix}_{name}"),
                generic,
                params,
                Returns::T,
                Rule::Atomic1(what),
            );
        }
    }
}

fn second_atomics(rows: &mut Rows) {
    use Param::AtomicT;
    rows.group = Group::Atomic2;
    rows.add(
        "atomic_init",
        ATOMIC_NUMBERS,
        &[AtomicT, T],
        VOID,
        Rule::op(Op::Store),
    );
    let mut add = |name: &str, generic, params: &[Param], returns, what| {
        rows.add(
            format!("atomic_{name}"),
            generic,
            params,
            returns,
            Rule::Atomic2(what),
        );
        let orders = &[Order, Order][..if what == Atomic::CompareExchange { 2 } else { 1 }];
        let params = [params, orders, &[Param::Scope]].concat();
        rows.add(
            format!("atomic_{name}_explicit"),
            generic,
            &params,
            returns,
            Rule::Atomic2(what),
        )
        .optional(1);
    };
    for (name, generic, what) in UPDATES {
        add(
            &format!("fetch_{name}"),
            generic,
            &[AtomicT, Param::Operand],
            Returns::T,
            what,
        );
    }
    add(
        "load",
        ATOMIC_NUMBERS,
        &[AtomicT],
        Returns::T,
        atomic(Op::AtomicLoad),
    );
    add(
        "store",
        ATOMIC_NUMBERS,
        &[AtomicT, T],
        VOID,
        atomic(Op::AtomicStore),
    );
    add(
        "exchange",
        ATOMIC_NUMBERS,
        &[AtomicT, T],
        Returns::T,
        atomic(Op::AtomicExchange),
    );
    // The weak instruction is gone from SPIR-V 1.4, and the strong one is always allowed in its place.
    for name in ["compare_exchange_strong", "compare_exchange_weak"] {
        add(
            name,
            ATOMIC_NUMBERS,
            &[AtomicT, PointerToT, T],
            BOOL,
            Atomic::CompareExchange,
        );
    }
    let flag = Generic {
        scalars: &[I32],
        widths: &[1],
    };
    add(
        "flag_test_and_set",
        flag,
        &[AtomicT],
        BOOL,
        atomic(Op::AtomicFlagTestAndSet),
    );
    add("flag_clear", flag, &[AtomicT], VOID, atomic(Op::AtomicFlagClear));
}

fn address_spaces(rows: &mut Rows) {
    rows.group = Group::AddressSpace;
    rows.plain("get_fence", &[Param::AnyPointer], UINT, Rule::GetFence);
    for (name, class) in [
        ("to_global", StorageClass::CrossWorkgroup),
        ("to_local", StorageClass::Workgroup),
        ("to_private", StorageClass::Function),
    ] {
        for prefix in ["", "__"] {
            let returns = Returns::Pointer(Some(class));
            rows.plain(
                format!("{prefix}{name}"),
                &[Param::AnyPointer],
                returns,
                Rule::CastFromGeneric,
            );
        }
    }
}

fn async_copies(rows: &mut Rows) {
    rows.group = Group::AsyncCopy;
    let (event, returns) = (
        Param::Exactly(Value::Event),
        Returns::Exactly(Value::Event.into()),
    );
    rows.plain(
        "async_work_group_copy",
        &[PointerToT, PointerToT, Size, event],
        returns,
        Rule::AsyncCopy,
    );
    let params = [PointerToT, PointerToT, Size, Size, event];
    rows.plain("async_work_group_strided_copy", &params, returns, Rule::AsyncCopy);
    let wait = Rule::scoped(Op::GroupWaitEvents, Scope::Workgroup);
    rows.plain(
        "wait_group_events",
        &[Int, Param::PointerTo(Value::Event)],
        VOID,
        wait,
    );
    rows.extended(Std::prefetch, NUMBERS, &[PointerToT, Size], VOID);

    rows.plain(
        "async_work_group_copy_fence",
        &[event],
        returns,
        Rule::NoInstruction,
    );
    for (name, sizes) in [
        ("async_work_group_copy_2D2D", 5),
        ("async_work_group_copy_3D3D", 8),
    ] {
        let ends = [Param::AnyPointer, Size, Param::AnyPointer, Size];
        rows.plain(
            name,
            &[&ends[..], &[Size; 8][..sizes], &[event]].concat(),
            returns,
            Rule::NoInstruction,
        );
    }
}
