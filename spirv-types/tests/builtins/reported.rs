//! Faults that users reported in other lowerers: LLVM's SPIR-V back end, and Khronos' translator.

use spirv_types::{
    Module, builtins,
    spirv::{BuiltIn, Capability, Decoration, MemorySemantics, Op, OpenclStd100Op, Scope},
};

use crate::{all, constant, declares, lowered, named, only};

const SEQ_CST: u32 = MemorySemantics::SEQUENTIALLY_CONSISTENT.bits();

/// The scope and the order of an atomic, given its operands from the scope on.
fn scope_and_order(module: &Module<'_>, operands: &[u32]) -> (Scope, u32) {
    (
        Scope::from_u32(constant(module, operands[0])).unwrap(),
        constant(module, operands[1]) & 0xff,
    )
}

fn assert_loads_built_in(module: &Module<'_>, built_in: BuiltIn) {
    let variable = only(module, Op::Load)[2];
    assert!(
        all(module, Op::Decorate).contains(&&[variable, Decoration::BuiltIn as u32, built_in as u32][..])
    );
    assert_eq!(only(module, Op::EntryPoint).last(), Some(&variable));
    assert!(builtins::list(module).unwrap().is_empty() && all(module, Op::FunctionCall).is_empty());
}

/// <https://github.com/llvm/llvm-project/pull/200791>
#[test]
fn integers_widen_by_the_sign_of_the_source() {
    let module = lowered("reported_conversion_sign");
    let ops = module
        .instructions()
        .filter_map(|it| it.op())
        .filter(|op| matches!(op, Op::SConvert | Op::UConvert));
    assert_eq!(
        ops.collect::<Vec<_>>(),
        [Op::SConvert, Op::UConvert, Op::SConvert]
    );
}

/// <https://github.com/llvm/llvm-project/pull/190443>
#[test]
fn atomic_maxima_are_lowered_with_their_signs() {
    let module = lowered("reported_atomic_max");
    let (unsigned, signed) = (only(&module, Op::AtomicUMax), only(&module, Op::AtomicSMax));
    assert!(
        unsigned.as_ptr() < signed.as_ptr(),
        "the unsigned call is the first"
    );
    for operands in [unsigned, signed] {
        assert_eq!(scope_and_order(&module, &operands[3..]), (Scope::Device, SEQ_CST));
    }
}

/// <https://github.com/llvm/llvm-project/pull/215572>
#[test]
fn explicit_loads_and_stores_keep_order_and_scope() {
    let module = lowered("reported_explicit_order");
    assert_eq!(
        scope_and_order(&module, &only(&module, Op::AtomicLoad)[3..]),
        (Scope::Workgroup, SEQ_CST)
    );
    let store = scope_and_order(&module, &only(&module, Op::AtomicStore)[1..]);
    assert_eq!(store, (Scope::Device, MemorySemantics::RELEASE.bits()));
}

/// <https://github.com/llvm/llvm-project/pull/154297>
#[test]
fn a_wide_exchange_has_a_wide_result_and_the_value_first() {
    let module = lowered("reported_wide_exchange");
    let exchange = only(&module, Op::AtomicCompareExchange);
    assert!(all(&module, Op::TypeInt).contains(&&[exchange[0], 64, 0][..]));
    assert_eq!(
        exchange[6..],
        [named(&module, "value"), named(&module, "comparator")]
    );
    assert!(declares(&module, Capability::Int64Atomics));
}

/// <https://github.com/KhronosGroup/SPIRV-LLVM-Translator/issues/3404>
#[test]
fn an_address_space_may_be_mangled_by_name() {
    let module = lowered("reported_named_space");
    assert_eq!(only(&module, Op::AtomicFAddEXT)[2], named(&module, "p"));
    assert!(declares(&module, Capability::AtomicFloat32AddEXT));
    let extension = module
        .instructions()
        .find(|it| it.op() == Some(Op::Extension))
        .unwrap();
    assert_eq!(extension.string(0).unwrap().0, "SPV_EXT_shader_atomic_float_add");
}

/// <https://github.com/llvm/llvm-project/issues/118576>
#[test]
fn no_import_of_a_work_item_query_is_left() {
    assert_loads_built_in(&lowered("reported_global_id"), BuiltIn::GlobalInvocationId);
}

/// <https://github.com/llvm/llvm-project/pull/126111>
#[test]
fn a_name_may_lack_its_parameter_list() {
    assert_loads_built_in(
        &lowered("reported_no_parameter_list"),
        BuiltIn::SubgroupLocalInvocationId,
    );
}

/// <https://github.com/llvm/llvm-project/pull/81148>
#[test]
fn only_a_vector_load_ends_in_its_count() {
    let module = lowered("reported_vload_count");
    let [at, p, v] = ["at", "p", "v"].map(|name| named(&module, name));
    let calls: Vec<_> = all(&module, Op::ExtInst)
        .into_iter()
        .map(|operands| &operands[3..])
        .collect();
    assert_eq!(
        calls,
        [
            [OpenclStd100Op::vloadn as u32, at, p, 4],
            [OpenclStd100Op::vstoren as u32, v, at, p]
        ]
    );
}
