//! Buffers, variables, atomics and heaps.

use shader_common::{Access, Register, RegisterClass};
use spirv_run::Job;
use vsir::Options;

use crate::{Source, container, features, listing, put, put_own};

/// The code that makes a call with a struct result, and writes one member to a word.
pub fn put_member(word: u32, ty: &str, member: u32, call: &str) -> String {
    let scalar = if ty.ends_with("f32") || ty.ends_with("Pos") {
        "float"
    } else {
        "i32"
    };
    let code = format!(
        "%s{word} = call %dx.types.{ty} {call}\n%m{word} = extractvalue %dx.types.{ty} %s{word}, {member}\n"
    );
    code + &put(word, &format!("{scalar} %m{word}"))
}

#[test]
fn constants_are_read_by_row_and_by_byte() {
    let code = [
        put_member(0, "CBufRet.i32", 2, "@CBufferLoadLegacy(%H %constants, i32 1)"),
        "%row = call %dx.types.CBufRet.i16.8 @CBufferLoadLegacy(%H %constants, i32 %id)
        %short = extractvalue %dx.types.CBufRet.i16.8 %row, 3
        %a = zext i16 %short to i32
        %byte = add i32 %id, 28
        %b = call i32 @CBufferLoad(%H %constants, i32 %byte, i32 4)\n"
            .into(),
        put(1, "i32 %a"),
        put(2, "i32 %b"),
    ];
    let job = Job::new().resource(
        "b0",
        [0, 0x0005_0004_u32, 0, 0, 0, 0, 6, 7, 0, 0, 0, 0, 0, 0, 0, 0].map(f32::from_bits),
    );
    assert_eq!(Source::compute([1, 1], &code.concat()).words(job, 3), [6, 5, 7]);
}

#[test]
fn a_buffer_is_one_binding_at_any_width() {
    let code = [
        put_member(0, "ResRet.i32", 1, "@BufferLoad(%H %in, i32 0, i32 undef)"),
        put_member(1, "Dimensions", 0, "@GetDimensions(%H %in, i32 undef)"),
        "%halves = call %dx.types.ResRet.f16 @RawBufferLoad(%H %in, i32 0, i32 undef, i8 3, i32 2)
        %half = extractvalue %dx.types.ResRet.f16 %halves, 1
        %twice = fadd fast half %half, %half
        call void @RawBufferStore(%H %out, i32 10, i32 undef, half %twice, half undef, half undef, half undef, i8 1, i32 2)"
            .into(),
    ];
    let source = Source::compute([1, 1], &code.concat());
    assert_eq!(
        source.words(Job::new().resource("t0", [0x3c00_0000_u32, 9]), 3),
        [9, 8, 0x4000_0000]
    );
    let translation = source.translate();
    assert_eq!(translation.interface.bindings.len(), 6);
    assert!(
        features(&translation).contains(&"storageBuffer16BitAccess")
            && listing(&translation).contains("Aliased")
    );
}

#[test]
fn atomics_give_the_old_value_and_leave_the_new() {
    // Add, and, or, xor, signed and unsigned extremes, and exchange, of 12 and -2.
    for (operation, expected) in (0..).zip([10, 12, -2, -14, -2, 12, 12, -2, -2]) {
        let atomic = format!(
            "%old = call i32 @AtomicBinOp(%H %out, i32 {operation}, i32 0, i32 undef, i32 undef, i32 -2)\n"
        );
        let source = Source::compute([1, 1], &[put(0, "i32 12"), atomic, put(1, "i32 %old")].concat());
        assert_eq!(source.words(Job::new(), 2), [expected as u32, 12], "{operation}");
    }
    let code =
        "%a = call i64 @AtomicCompareExchange(%H %out, i32 0, i32 undef, i32 undef, i64 0, i64 4294967295)
        %b = call i64 @AtomicBinOp(%H %out, i32 0, i32 0, i32 undef, i32 undef, i64 2)\n";
    let source = Source::compute([1, 1], &format!("{code}{}", put(2, "i64 %b")));
    assert_eq!(source.words(Job::new(), 4), [1, 1, u32::MAX, 0]);
    assert!(features(&source.translate()).contains(&"shaderBufferInt64Atomics"));
}

#[test]
fn tables_arrays_and_shared_memory_keep_their_values() {
    let translation = vsir::translate(&container(include_str!("memory.ll")), &Options::default()).unwrap();
    let outcome = crate::run(&translation, &Job::new().resource("u0", [0_u32; 8]), "memory.ll");
    assert_eq!(
        outcome.resource("u0").unwrap().to_vec::<u32>(),
        [1, 2, 3, 4, 1, 2, 3, 4]
    );
}

#[test]
fn a_pointer_may_be_chosen_within_one_variable() {
    let globals = "@pairs = internal global { i32, [2 x i32] } { i32 5, [2 x i32] [i32 6, i32 7] }\n@other = internal global i32 0";
    let code = |second: &str| {
        let first = "getelementptr ({ i32, [2 x i32] }, { i32, [2 x i32] }* @pairs, i32 0, i32 0)";
        format!(
            "%last = getelementptr {{ i32, [2 x i32] }}, {{ i32, [2 x i32] }}* @pairs, i32 0, i32 1, i32 1
            %is = icmp eq i32 %id, 0
            %pointer = select i1 %is, i32* {first}, i32* {second}
            %value = load i32, i32* %pointer{}",
            put_own("i32 %value")
        )
    };
    assert_eq!(
        Source::compute([2, 1], &code("%last"))
            .with_globals(globals)
            .words(Job::new(), 2),
        [5, 7]
    );
    assert!(
        Source::compute([2, 1], &code("@other"))
            .with_globals(globals)
            .refusal()
            .contains("a choice between different")
    );
}

#[test]
fn a_heap_is_one_array_for_each_kind() {
    let view = |name: &str, basic: u32, extra: u32| {
        format!(
            "%{name}0 = call %H @CreateHandleFromHeap(i32 %id, i1 false, i1 true)
            %{name} = call %H @AnnotateHandle(%H %{name}0, %dx.types.ResourceProperties {{ i32 {basic}, i32 {extra} }})\n"
        )
    };
    let code = [
        view("raw", 11, 0),
        view("counted", 12 | 1 << 12 | 1 << 15, 8),
        put_member(0, "ResRet.i32", 0, "@RawBufferLoad(%H %raw, i32 0, i32 undef, i8 1, i32 4)"),
        "%slot = call i32 @BufferUpdateCounter(%H %counted, i8 1)
        call void @RawBufferStore(%H %counted, i32 %slot, i32 4, i32 1, i32 undef, i32 undef, i32 undef, i8 1, i32 4)"
            .into(),
    ];
    let source = Source::compute([1, 1], &code.concat());
    for (root_signature, set) in [(None, 4), (Some("UAV(u0)".parse().unwrap()), 1)] {
        let interface = source
            .translate_with(&Options {
                root_signature,
                ..Options::default()
            })
            .unwrap()
            .interface;
        let heaps = interface
            .bindings
            .iter()
            .filter(|it| it.register.is_some_and(|it| it.class == RegisterClass::Heap));
        assert_eq!(
            heaps.map(|it| (it.set, it.binding, it.count)).collect::<Vec<_>>(),
            [6, 7].map(|binding| (Some(set), Some(binding), None))
        );
        assert_eq!(
            interface
                .binding(Register::new(RegisterClass::Heap, 6))
                .unwrap()
                .access,
            Some(Access::ReadWrite)
        );
    }
    // The arrays on one binding may be the same memory, so none may claim to be only read.
    assert!(!listing(&source.translate()).contains("NonWritable"));
}
