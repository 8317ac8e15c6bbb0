//! What cannot be translated is named, with its place.

use shader_common::Limits;
use vsir::{Options, Target};

fn refusal(bytes: impl AsRef<[u8]>, options: &Options) -> String {
    vsir::translate(bytes.as_ref(), options).unwrap_err().to_string()
}

#[test]
fn other_inputs_are_named() {
    let cases: [(&[u8], &str); 6] = [
        (b" \r\n", "the input is empty"),
        (b"\x01\x09\xff\xfe\x00\x00\x00\x00", "Direct3D 9 effect"),
        (b"float4 main() : SV_Target { return 1; }", "HLSL source"),
        (b"\x03\x02\x23\x07", "SPIR-V already"),
        (b"\x89PNG", "not Direct3D 9-12 bytecode"),
        (b"DXBC", "at byte"),
    ];
    for (bytes, expected) in cases {
        let message = refusal(bytes, &Options::default());
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_wrong_checksum_is_refused_unless_it_is_ignored_or_zero() {
    let mut bytes = dxcontainer::sm4::assemble("ps_4_0\nret").unwrap();
    bytes[4] ^= 1;
    assert!(refusal(&bytes, &Options::default()).contains("checksum is wrong"));
    assert!(
        vsir::translate(
            &bytes,
            &Options {
                ignore_checksum: true,
                ..Options::default()
            }
        )
        .is_ok()
    );
    bytes[4..20].fill(0);
    assert!(vsir::translate(&bytes, &Options::default()).is_ok());
}

#[test]
fn faults_in_code_have_their_line() {
    let cases = [
        ("endif", "`endif` has no `if` to belong to (at line 3"),
        ("loop\nelse", "`else` has no `if` to belong to (at line 4"),
        ("if_nz r0.x", "`if` is never closed (at line 3"),
        ("if_nz r0.x\nelse\nelse", "`else` comes twice (at line 5"),
        ("break", "`break` is outside every loop and switch (at line 3"),
        (
            "switch r0.x\ncase l(1)\ncontinue",
            "`continue` has no `loop` to belong to (at line 5",
        ),
        (
            "switch r0.x\ncase l(1)\ncase l(1)\nendswitch",
            "the switch has the case 1 twice (at line 3",
        ),
        ("mov x1[0].x, r0.x", "x1 is not declared (at line 3"),
        ("call l0", "routine 0 is called, but has no label (at line 3"),
        (
            "call l0\nret\nlabel l0\ncall l0",
            "a function calls itself (at line 6",
        ),
        ("emit", "a pixel shader cannot use `emit_vertex` (at line 3"),
        ("abort", "`abort` cannot be translated (at line 3"),
        (
            "dcl_resource_raw t0\nld r0.x, r0.xxxx, t0.xxxx",
            "`fetch` does not suit what t0 is declared as (at line 4",
        ),
    ];
    for (code, expected) in cases {
        let message = refusal(format!("ps_5_0\ndcl_temps 1\n{code}"), &Options::default());
        assert!(message.starts_with(expected), "{code}: {message}");
    }
}

#[test]
fn a_fault_in_a_container_has_its_byte_and_instruction() {
    let bytes = dxcontainer::sm4::assemble("ps_5_0\nnop\nabort").unwrap();
    assert_eq!(
        refusal(&bytes, &Options::default()),
        format!(
            "`abort` cannot be translated (at byte {:#x}, instruction 1)",
            bytes.len() - 4
        )
    );
}

#[test]
fn wgpu_says_which_option_a_typed_buffer_needs() {
    let text = "ps_4_0\ndcl_resource_buffer (float,float,float,float) t2\ndcl_output o0.xyzw\nld o0.xyzw, l(0), t2.xyzw";
    let expected = "wgpu has no typed buffers, so the format of t2 must be known: set the option `formats`";
    assert_eq!(refusal(text, &Options::new(Target::Wgpu)), expected);
}

#[test]
fn each_limit_takes_what_is_at_it_and_names_itself_past_it() {
    type Case = (&'static str, fn(usize) -> String, Limits);
    let default = Limits::default();
    let cases: [Case; 4] = [
        (
            "nesting",
            |n| "loop\n".repeat(n) + &"endloop\n".repeat(n),
            Limits {
                nesting: 20,
                ..default
            },
        ),
        (
            "registers",
            |n| format!("dcl_indexableTemp x0[{n}], 4"),
            Limits {
                registers: 20,
                ..default
            },
        ),
        (
            "resources",
            |n| (0..n).map(|n| format!("dcl_resource_raw t{n}\n")).collect(),
            Limits {
                resources: 20,
                ..default
            },
        ),
        (
            "instructions",
            |n| "sync_uglobal\n".repeat(n - 1) + "ret",
            Limits {
                instructions: 20,
                ..default
            },
        ),
    ];
    for (name, code, limits) in cases {
        let (options, shader) = (
            Options {
                limits,
                ..Options::default()
            },
            |n| dxcontainer::sm4::assemble(format!("ps_5_0\n{}", code(n))).unwrap(),
        );
        assert!(vsir::translate(&shader(20), &options).is_ok(), "{name}");
        assert!(
            refusal(shader(21), &options).contains(&format!("the limit `{name}`")),
            "{name}"
        );
    }
    for (name, limits) in [
        (
            "input_bytes",
            Limits {
                input_bytes: 9,
                ..default
            },
        ),
        (
            "output_bytes",
            Limits {
                output_bytes: 9,
                ..default
            },
        ),
    ] {
        let bytes = dxcontainer::sm4::assemble("ps_5_0\nret").unwrap();
        assert!(
            refusal(
                bytes,
                &Options {
                    limits,
                    ..Options::default()
                }
            )
            .contains(name)
        );
    }
}

#[test]
fn sizes_that_naga_cannot_take_are_refused_on_wgpu() {
    let wide = "dcl_thread_group 1, 1, 1\ndcl_uav_structured u0, 4294967292\nstore_structured u0.x, l(0), l(0), l(1)";
    let shared = "dcl_thread_group 1, 1, 1\ndcl_tgsm_raw g0, 2147483648\nstore_raw g0.x, l(0), l(1)";
    for (code, what) in [
        (wide, "16 MiB"),
        (shared, "16 MiB"),
        ("dcl_thread_group 65536, 1, 1", "a workgroup"),
    ] {
        let message = refusal(format!("cs_5_0\n{code}"), &Options::new(vsir::Target::Wgpu));
        assert!(
            message.starts_with("the wgpu target cannot express") && message.contains(what),
            "{message}"
        );
    }
}

#[test]
fn a_line_of_vsir_holds_only_so_many_operands() {
    for (count, fault) in [(3, "fewer operands"), (3000, "a shorter line")] {
        let text = format!("compute temps=1\nf0:\nmov {}", vec!["r0"; count].join(", "));
        let message = text.parse::<vsir::ir::Program>().unwrap_err().to_string();
        assert_eq!(message, format!("expected {fault} (at line 3, column 1)"));
    }
}

#[test]
fn a_whole_location_is_of_words_and_has_no_separate_neighbour() {
    for (inputs, fault) in [
        ("in0 place=0 whole=f64", "not of f32, i32 or u32"),
        (
            "in0 place=0 components=2 whole=f32\nin1 place=0 component=2 components=2",
            "used twice",
        ),
    ] {
        let program = format!("pixel temps=0\n{inputs}\nf0:\nreturn").parse();
        let error = program
            .and_then(|it| vsir::compile(it, &Options::default()))
            .unwrap_err();
        assert!(error.to_string().contains(fault), "{error}");
    }
}

#[test]
fn a_workgroups_invocations_must_be_counted_in_32_bits() {
    for &target in Target::ALL {
        let message = refusal("cs_5_0\ndcl_thread_group 4096, 4096, 256", &Options::new(target));
        assert!(message.contains("a workgroup this large"), "{message}");
    }
}
