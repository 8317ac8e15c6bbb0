//! The demangler and the table.

use spirv_types::builtins::{
    Addressing, Builtin, Error, Group, InstructionSet, Reason, Signature, demangle, explain,
};

fn parameters(symbol: &str) -> String {
    let types: Vec<_> = demangle(symbol)
        .unwrap()
        .parameters
        .iter()
        .map(ToString::to_string)
        .collect();
    types.join(", ")
}

#[test]
fn parameters_are_read_with_their_back_references() {
    for (symbol, expected) in [
        ("_Z1fv", ""),
        (
            "_Z1fbachstijlmxyDhDF16_fd",
            "bool, char, char, uchar, short, ushort, int, uint, long, ulong, long, ulong, half, half, float, double",
        ),
        ("_Z1fDv2_iDv3_fS0_S_", "int2, float3, float3, int2"),
        (
            "_Z1fPU3AS3VKfS0_PrU9CLgenericc",
            "local const volatile float*, local const volatile float*, generic char*",
        ),
        ("_Z1fPKU3AS2f", "constant const float*"),
        (
            "_Z1f31ocl_image2d_array_msaa_depth_rw",
            "read_write image2d_array_msaa_depth_t",
        ),
        (
            "_Z1fPU3AS133__spirv_Image__void_5_0_0_0_0_0_1PU3AS4P13__spirv_Event",
            "write_only image1d_buffer_t, generic event_t*",
        ),
        ("_Z1f4PairPPi", "some other type, private some other type*"),
    ] {
        assert_eq!(parameters(symbol), expected, "{symbol}");
    }
    assert!(demangle("_Z6printfPU3AS2Kcz").unwrap().is_variadic);
}

#[test]
fn a_private_pointer_may_take_one_slot_or_two() {
    for slot in ["S3_", "S4_"] {
        let symbol =
            format!("_Z37atomic_compare_exchange_weak_explicitPU3AS1VU7_AtomiciPii12memory_order{slot}");
        assert_eq!(
            Signature::from_mangled(&symbol).unwrap().to_string(),
            "atomic_compare_exchange_weak_explicit(global volatile atomic_int*, private int*, int, memory_order, memory_order)"
        );
    }
}

#[test]
fn a_broken_name_is_refused_at_its_place() {
    let deep = format!("_Z1f{}i", "P".repeat(900));
    let long = format!("_Z1f{}", "i".repeat(5000));
    for (symbol, offset) in [
        ("", 0),
        ("sin", 0),
        ("_Z9sin", 2),
        ("_Z1fiS_", 5),
        ("_Z1fDv5_f", 4),
        (&deep, 4),
        (&long, 1024),
    ] {
        assert_eq!(demangle(symbol).unwrap_err().offset, offset, "{symbol}");
    }
}

#[test]
fn parameter_types_choose_the_record() {
    for (symbol, record, result) in [
        ("_Z3maxii", "s_max", "int"),
        ("_Z3maxDv3_tt", "u_max", "ushort3"),
        ("_Z3maxdd", "fmax", "double"),
        ("_Z3absDv2_c", "s_abs", "uchar2"),
        ("_Z8upsamplest", "s_upsample", "int"),
        ("_Z5isnanDv8_d", "isnan", "long8"),
        ("_Z3nant", "nan", "half"),
        ("_Z7shuffleDv2_fDv16_j", "shuffle", "float16"),
        ("_Z17__spirv_ocl_u_maxii", "u_max", "int"),
        ("_Z16get_local_linear", "", ""),
    ] {
        let found = Signature::from_mangled(symbol).map(|it| {
            (
                it.builtin().name(),
                it.result(Addressing::Physical64).unwrap().to_string(),
            )
        });
        assert_eq!(found.unwrap_or_default(), (record, result.to_owned()), "{symbol}");
    }
}

#[test]
fn other_overloads_are_no_builtins() {
    for symbol in [
        "_Z3sini",
        "_Z3maxij",
        "_Z3max4PairS_",
        "_Z3maxi",
        "_Z5crossDv2_fS_",
        "_Z13get_global_idf",
        "_Z11atomic_loadPi",
    ] {
        assert!(
            matches!(
                Signature::from_mangled(symbol),
                Err(Error::UnknownOverload { .. })
            ),
            "{symbol}"
        );
    }
    assert_eq!(
        explain("_Z3sini").unwrap_err().to_string(),
        "the builtin `sin` does not take (int)"
    );
    assert_eq!(
        explain("si\x1bn").unwrap_err().to_string(),
        r"`si\u{1b}n` is not an OpenCL builtin"
    );
}

#[test]
fn a_record_has_its_set_group_and_argument_counts() {
    let facts = |name| {
        let record = Builtin::all()
            .iter()
            .find(|record| record.spelling() == name)
            .unwrap();
        (
            record.set(),
            record.group(),
            record.min_arguments(),
            record.max_arguments(),
        )
    };
    assert_eq!(
        facts("remquo"),
        (InstructionSet::OpenClStd, Group::Math, 3, Some(3))
    );
    assert_eq!(
        facts("printf"),
        (InstructionSet::OpenClStd, Group::Printf, 1, None)
    );
    assert_eq!(
        facts("atomic_store_explicit"),
        (InstructionSet::Core, Group::Atomic2, 3, Some(4))
    );
    assert_eq!(
        facts("__spirv_GroupNonUniformIAdd"),
        (InstructionSet::Core, Group::SpirvOp, 3, Some(4))
    );
}

#[test]
fn every_name_of_opencl_c_is_explained() {
    let mut without_instruction = Vec::new();
    for name in Builtin::all()
        .iter()
        .map(Builtin::spelling)
        .filter(|name| !name.starts_with("__spirv_"))
    {
        match explain(&format!(" {name}\r\n")) {
            Err(Error::Call {
                reason: Reason::NoInstruction,
                ..
            }) => without_instruction.push(name),
            explained => assert_eq!(explained.unwrap().signature.name(), name),
        }
    }
    assert_eq!(
        without_instruction,
        ["2D2D", "3D3D", "fence"].map(|end| format!("async_work_group_copy_{end}"))
    );
}
