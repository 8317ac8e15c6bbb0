//! Calls that a code generator makes, with no mangling.

use shader_common::ScalarType::{F32, I32, U32};
use spirv_types::{
    Builder, Id, Module, Version,
    builtins::{Addressing, Argument, Error, IncomingCall, Lowerer, Pointer, Reason, Type, Value},
    spirv::{Op, StorageClass},
};

use crate::{constant, only};

const RESULT: Id = Id(1);
const UINT: Type = Type::scalar(U32);

/// Lowers one call. Each argument has its parameter's type, and may be a constant.
fn lower(name: &str, result: Type, arguments: &[(Type, Option<u32>)]) -> Result<Module<'static>, Error> {
    let (mut builder, mut lowerer) = (
        Builder::new(Version::new(1, 2)),
        Lowerer::new(Addressing::Physical32),
    );
    builder.reserve_ids(RESULT.0 + 1);
    let parameters: Vec<_> = arguments.iter().map(|&(ty, _)| ty).collect();
    let argument = |&(ty, value): &(Type, Option<u32>)| match (lowerer.type_id(&mut builder, ty), value) {
        (ty, Some(value)) => Argument::constant(builder.constant_u32(value), ty, value.into()),
        (ty, None) => Argument::new(builder.id(), ty),
    };
    let arguments: Vec<_> = arguments.iter().map(argument).collect();
    let result_type = lowerer.type_id(&mut builder, result);
    lowerer.lower(
        &mut builder,
        &IncomingCall::new(name, &parameters, RESULT, result_type, &arguments)?,
    )?;
    let bytes: Vec<u8> = builder.finish()?.into_iter().flat_map(u32::to_le_bytes).collect();
    Ok(Module::parse(&bytes)?)
}

fn reason(result: Result<Module<'_>, Error>) -> Reason {
    let Err(Error::Call { reason, .. }) = result else {
        panic!("{result:?}")
    };
    reason
}

#[test]
fn a_call_keeps_its_name_and_finds_its_record() {
    let facts = |name, parameters: &[Type]| {
        let call = IncomingCall::new(name, parameters, Id(1), Id(2), &[]).unwrap();
        assert_eq!(call.name, name);
        (call.builtin.name(), call.is_spirv_op())
    };
    assert_eq!(facts("max", &[UINT; 2]), ("u_max", false));
    assert_eq!(facts("__spirv_ocl_s_max", &[UINT; 2]), ("s_max", false));
    assert_eq!(
        facts("__spirv_ControlBarrier", &[UINT; 3]),
        ("__spirv_ControlBarrier", true)
    );
}

#[test]
fn the_result_id_is_always_defined() {
    let copy = lower("convert_int", Type::scalar(I32), &[(UINT, None)]).unwrap();
    assert_eq!(only(&copy, Op::CopyObject)[1], RESULT.0);
    let truth = lower("isnan", Type::scalar(I32), &[(Type::scalar(F32), None)]).unwrap();
    assert_eq!(only(&truth, Op::Select)[1], RESULT.0);
}

#[test]
fn a_failed_exchange_is_never_stronger_than_one_that_succeeds() {
    let int = Value::number(I32, 1);
    let atomic = Type::Pointer(Pointer {
        is_atomic: true,
        ..Pointer::new(StorageClass::Workgroup, int)
    });
    let start = [
        (atomic, None),
        (Type::pointer(StorageClass::Function, int), None),
        (int.into(), None),
    ];
    for (orders, expected) in [
        ([Some(0), Some(0)], [0, 0]),
        ([Some(0), Some(2)], [0x102, 0x102]),
        ([Some(3), Some(2)], [0x108, 0x102]),
        ([Some(4), Some(4)], [0x110, 0x110]),
        ([Some(0), None], [0x110, 0x110]),
    ] {
        let arguments = [
            &start[..],
            &orders.map(|order| (Value::MemoryOrder.into(), order)),
        ]
        .concat();
        let module = lower("atomic_compare_exchange_weak_explicit", UINT, &arguments).unwrap();
        let semantics = &only(&module, Op::AtomicCompareExchange)[4..6];
        assert_eq!(
            [constant(&module, semantics[0]), constant(&module, semantics[1])],
            expected,
            "{orders:?}"
        );
    }
}

#[test]
fn what_cannot_be_lowered_says_why() {
    assert_eq!(
        reason(lower("sub_group_elect", UINT, &[])),
        Reason::NeedsVersion(Version::new(1, 3))
    );
    let unknown_size = lower("sub_group_clustered_reduce_add", UINT, &[(UINT, None); 2]);
    assert_eq!(reason(unknown_size), Reason::NotConstant("cluster size"));
    let scope = lower(
        "work_group_barrier",
        Value::Void.into(),
        &[(UINT, Some(1)), (UINT, Some(9))],
    );
    assert_eq!(
        reason(scope),
        Reason::InvalidConstant {
            what: "memory_scope",
            value: 9
        }
    );
    let float = Type::scalar(F32);
    assert_eq!(
        reason(lower("sin", UINT, &[(float, None)])),
        Reason::ResultType {
            given: float,
            declared: UINT
        }
    );
}
