//! Faults that were publicly reported of other translators. Those of control flow are shapes in `flow` and
//! in the structurer's own tests, and that of heap arrays is in `memory`.

use spirv_run::Job;
use vsir::Options;

use crate::{Source, element, listing, memory::put_member, put, put_own, signatures};

#[test]
fn lanes_meet_again_where_a_case_falls_into_the_next() {
    let code = "%above = call i32 @UMax(i32 %id, i32 1)\n%selector = sub i32 %above, 1
        switch i32 %selector, label %rest [ i32 0, label %zero ]
        zero: %few = call i32 @WaveActiveOp(i32 1, i8 0, i8 0)\nbr label %rest
        rest: %before = phi i32 [ 0, %entry ], [ %few, %zero ]
        %all = call i32 @WaveActiveOp(i32 10, i8 0, i8 0)\n%sum = add i32 %before, %all";
    assert_eq!(
        Source::compute([4, 1], &format!("{code}{}", put_own("i32 %sum"))).words(Job::new(), 4),
        [42, 42, 40, 40]
    );
}

#[test]
fn helpers_are_not_counted_and_still_leave_a_loop_on_the_first_lane() {
    // All pixels but the last are discarded, and so are helpers.
    let code = "%x = fptoui float %u to i32\n%isOther = icmp ne i32 %x, 3\ncall void @Discard(i1 %isOther)
        %count = call i32 @WaveAllBitCount(i1 true)\n%least = call i32 @WaveActiveOp(i32 %x, i8 2, i8 1)
        %isFirst = call i1 @WaveIsFirstLane()\n%elected = zext i1 %isFirst to i32\nbr label %again
        again: %turns = phi i32 [ 1, %entry ], [ %more, %again ]\n%more = add i32 %turns, 1
        %first = call i32 @WaveReadLaneFirst(i32 %x)\n%isOwn = icmp eq i32 %first, %x\nbr i1 %isOwn, label %done, label %again
        done:";
    let stores = ["count", "least", "elected", "turns"]
        .iter()
        .zip(0..)
        .map(|(name, lane)| format!("\ncall void @StoreOutput(i32 0, i32 0, i8 {lane}, i32 %{name})"));
    let source = Source::pixel(&(code.to_owned() + &stores.collect::<String>()));
    // At the pixels' centres these corners give 0.25, 1.25, 2.25 and 3.25.
    let corners = [-1.25_f32, 0.75, 2.75, 4.75].map(|u| [u, 0.0, 0.0, 0.0]).concat();
    let outcome = source.run(&Job::new().input("TEXCOORD0", corners));
    let pixels: Vec<_> = (0..4)
        .filter_map(|pixel| outcome.output("SV_Target0").unwrap().get::<u32>(pixel))
        .collect();
    assert_eq!(pixels, [[1, 3, 1, 1]]);
}

#[test]
fn an_integer_of_three_bits_has_a_sign() {
    let code = format!(
        "%five = add i32 %id, 5\n%small = trunc i32 %five to i3\n%r = sext i3 %small to i32\n{}",
        put(0, "i32 %r")
    );
    assert_eq!(
        Source::compute([1, 1], &code).words(Job::new(), 1),
        [-3_i32 as u32]
    );
}

#[test]
fn a_pointer_may_be_a_cast_of_a_constant_address() {
    let byte = "i8 addrspace(3)* getelementptr ([16 x i8], [16 x i8] addrspace(3)* @bytes, i32 0, i32 add (i32 4, i32 4))";
    let code = format!(
        "store float 1.0, float addrspace(3)* bitcast ({byte} to float addrspace(3)*)
        %offset = add i32 %id, 8\n%at = getelementptr [16 x i8], [16 x i8] addrspace(3)* @bytes, i32 0, i32 %offset
        %word = bitcast i8 addrspace(3)* %at to i32 addrspace(3)*\n%r = load i32, i32 addrspace(3)* %word\n{}",
        put(0, "i32 %r")
    );
    let source =
        Source::compute([1, 1], &code).with_globals("@bytes = external addrspace(3) global [16 x i8]");
    assert_eq!(source.words(Job::new(), 1), [1_f32.to_bits()]);
}

#[test]
fn minimum_precision_takes_32_bits_in_root_constants() {
    let code = "%row = call %dx.types.CBufRet.f16 @CBufferLoadLegacy(%H %constants, i32 0)
        %second = extractvalue %dx.types.CBufRet.f16 %row, 1\n%r = fpext half %second to float\n";
    let source = Source {
        flags: 0,
        ..Source::compute([1, 1], &format!("{code}{}", put(0, "float %r")))
    };
    let mut values = [0.0_f32; 16];
    values[1] = 2.5;
    assert_eq!(
        source.words(Job::new().resource("b0", values), 1),
        [2.5_f32.to_bits()]
    );

    let root_signature = "RootConstants(num32BitConstants=2, b0), UAV(u0)".parse().ok();
    let pushed = source
        .translate_with(&Options {
            root_signature,
            ..Options::default()
        })
        .unwrap();
    assert_eq!(pushed.interface.push_constants.map(|range| range.size), Some(8));
    assert!(!listing(&pushed).contains("Float16"));
}

#[test]
fn a_derivative_of_a_half_is_taken_at_32_bits() {
    let code = "%h = uitofp i32 %id to half\n%d = call half @DerivFineY(half %h)\n%r = fptoui half %d to i32";
    let source = Source::compute([4, 1], &format!("{code}{}", put_own("i32 %r")));
    assert_eq!(source.words(Job::new(), 4), [2; 4]);
    let listing = listing(&source.translate());
    let float = listing
        .lines()
        .find(|line| line.contains("OpTypeFloat 32"))
        .and_then(|line| line.split_whitespace().next());
    assert!(
        listing.contains(&format!("OpDPdyFine {} ", float.unwrap())),
        "{listing}"
    );
}

#[test]
fn a_precise_trip_through_a_half_is_kept() {
    let code = "%one = uitofp i32 %id to float\n%x = fadd float %one, 1.0001
        %bits = call i32 @LegacyF32ToF16(float %x), !dx.precise !{i32 1}\n%a = call float @LegacyF16ToF32(i32 %bits), !dx.precise !{i32 1}
        %h = fptrunc float %x to half, !dx.precise !{i32 1}\n%b = fpext half %h to float\n";
    let source = Source::compute(
        [1, 1],
        &[code.into(), put(0, "float %a"), put(1, "float %b")].concat(),
    );
    assert_eq!(source.words(Job::new(), 2), [1_f32.to_bits(); 2]);

    let listing = listing(&source.translate());
    let rounding = listing
        .lines()
        .find(|line| line.contains("OpFConvert"))
        .and_then(|line| line.split_whitespace().next());
    assert!(
        listing.contains(&format!("OpDecorate {} NoContraction", rounding.unwrap())),
        "{listing}"
    );
}

#[test]
fn a_uav_that_is_read_after_a_barrier_is_coherent() {
    let code = [
        put(1, "i32 %id"),
        "call void @Barrier(i32 5)\n".into(),
        put_member(0, "ResRet.i32", 0, "@BufferLoad(%H %out, i32 4, i32 undef)"),
    ];
    assert!(listing(&Source::compute([1, 1], &code.concat()).translate()).contains("Coherent"));
}

#[test]
fn inputs_after_a_primitive_id_keep_their_vertices() {
    let inputs = [
        element(0, "SV_PrimitiveID", "uint1", 10, [-1, -1]),
        element(1, "INDEX", "uint1", 0, [0, 0]),
    ];
    let code = "%primitive = call i32 @PrimitiveID()\n%index = call i32 @LoadInput(i32 1, i32 0, i8 0, i32 2)
        %sum = add i32 %primitive, %index\ncall void @StoreOutput(i32 0, i32 0, i8 0, i32 %sum)\ncall void @EmitThenCutStream(i8 0)";
    let source = Source {
        properties: ", i32 1, !{i32 3, i32 1, i32 1, i32 1, i32 1}".into(),
        signatures: signatures([&inputs, &[element(0, "INDEX", "uint1", 0, [0, 0])], &[]]),
        ..Source::new("gs", code)
    };
    let program = vsir::lift(&crate::container(&source.text()), &Options::default()).unwrap();
    assert_eq!(
        program
            .declarations
            .inputs
            .iter()
            .map(|input| input.per_vertex)
            .collect::<Vec<_>>(),
        [false, true]
    );
    assert!(listing(&source.translate()).contains("BuiltIn PrimitiveId"));
}

#[test]
fn code_after_dispatch_mesh_still_runs() {
    let code = format!(
        "%payload = alloca {{ i32 }}\ncall void @DispatchMesh(i32 1, i32 2, i32 3, {{ i32 }}* %payload)\n{}",
        put(0, "i32 7")
    );
    let source = Source {
        properties: ", i32 10, !{!{i32 1, i32 1, i32 1}, i32 4}".into(),
        ..Source::new("as", code)
    };
    let text = vsir::lift(&crate::container(&source.text()), &Options::default())
        .unwrap()
        .to_string();
    let (entry_point, body) = text
        .split_once("f0:")
        .and_then(|(_, code)| code.split_once("f1:"))
        .unwrap();
    assert!(
        entry_point.trim().starts_with("call f1\n  emit_mesh_tasks") && body.contains("store res"),
        "{text}"
    );
    assert_eq!(source.translate().interface.bindings[0].set, Some(2));
}
