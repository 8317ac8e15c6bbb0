//! Stream output captures the declared words, and no others.

use std::collections::BTreeMap;

use shader_common::{BuiltIn, Feature};
use vsir::{
    Options, StreamOutput, StreamOutputEntry, Target,
    ir::{Op, Register},
};

use crate::translate;

fn entry(semantic: &str, component: u32, components: u32, offset: u32) -> StreamOutputEntry {
    StreamOutputEntry {
        component,
        offset,
        ..StreamOutputEntry::new(semantic, 0, components)
    }
}

fn capturing(entries: Vec<StreamOutputEntry>) -> Options {
    let stream_output = Some(StreamOutput {
        strides: vec![64, 4],
        entries,
    });
    Options {
        stream_output,
        ..Options::default()
    }
}

/// The captured words by buffer and byte, for a shader whose captured registers are filled from immediates.
fn captured(text: &str, options: &Options) -> Vec<((u32, u32), u32)> {
    let interface = translate(text, options).interface;
    assert!(interface.features.contains(&Feature::TransformFeedback));

    let program = vsir::lift(text.as_bytes(), options).unwrap();
    let mut registers = std::collections::HashMap::<Register, [u32; 4]>::new();
    let mut words = BTreeMap::new();
    for instruction in program
        .instructions
        .iter()
        .filter(|instruction| instruction.op == Op::Mov)
    {
        let [to, from] = instruction.operands.of(&program.operands) else {
            unreachable!()
        };
        let row = match from.register {
            Register::Immediate(row) => row,
            other => registers.get(&other).copied().unwrap_or_default(),
        };
        for lane in to.mask.lanes() {
            let word = row[usize::from(from.swizzle.at(lane))];
            registers.entry(to.register).or_default()[usize::from(lane)] = word;
            if let Register::Output(id, _) = to.register
                && let output = &program.declarations.outputs[id.index()]
                && let Some(capture) = output.capture
            {
                words.insert(
                    (
                        capture.buffer,
                        capture.offset + 4 * u32::from(lane - output.component),
                    ),
                    word,
                );
            }
        }
    }
    words.into_iter().collect()
}

const VERTEX: &str = "// Output signature:
    // SV_Position 0 xyzw 0 POS float xyzw
    // A 0 xyzw 1 NONE float xyzw
    // B 0 x 2 NONE float x
    // C 0 yzw 2 NONE float yzw
    vs_5_0
    dcl_output_siv o0.xyzw, position
    dcl_output o1.xyzw
    dcl_output o2.xyzw
    mov o0.xyzw, l(1, 2, 3, 4)
    mov o1.xyzw, l(5, 6, 7, 8)
    mov o2.xyzw, l(9, 10, 11, 12)";

#[test]
fn any_lanes_of_any_output_are_captured_once_or_twice() {
    let entries = vec![
        entry("sv_position", 1, 1, 0),
        entry("C", 1, 2, 8),
        entry("A", 0, 4, 16),
        entry("A", 2, 2, 40),
    ];
    let expected = [
        (0, 2),
        (8, 11),
        (12, 12),
        (16, 5),
        (20, 6),
        (24, 7),
        (28, 8),
        (40, 7),
        (44, 8),
    ];
    assert_eq!(
        captured(VERTEX, &capturing(entries)),
        expected.map(|(byte, word)| ((0, byte), word))
    );
}

#[test]
fn a_link_keeps_what_is_captured_and_the_position_is_not_flipped() {
    let next_stage = Some(translate("ps_5_0", &Options::default()).interface);
    let options = Options {
        next_stage,
        flip_y: true,
        ..capturing(vec![entry("A", 0, 4, 0), entry("SV_Position", 0, 4, 16)])
    };
    let outputs = translate(VERTEX, &options).interface.outputs;
    let places: Vec<_> = outputs
        .iter()
        .map(|output| (output.builtin, output.location))
        .collect();
    assert_eq!(
        places,
        [
            (Some(BuiltIn::POSITION), None),
            (None, Some(0)),
            (None, None),
            (None, None),
            (None, Some(1))
        ]
    );
}

#[test]
#[cfg(feature = "tgsi")]
fn tgsi_captures_its_position_unconverted_and_a_split_semantic_whole() {
    let text = "VERT\nDCL OUT[0], POSITION\nDCL OUT[1].xy, GENERIC[0]\nDCL OUT[2].zw, GENERIC[0]
        IMM[0] UINT32 {1, 2, 3, 4}\nIMM[1] UINT32 {5, 6, 7, 8}
        MOV OUT[0], IMM[0]\nMOV OUT[1], IMM[0]\nMOV OUT[2], IMM[1]\nEND";
    let by_register = StreamOutputEntry {
        register: Some(0),
        buffer: 1,
        ..entry("", 2, 1, 0)
    };
    let options = capturing(vec![entry("GENERIC", 1, 2, 0), by_register]);
    assert_eq!(captured(text, &options), [((0, 0), 2), ((0, 4), 7), ((1, 0), 3)]);
}

#[test]
fn a_declaration_that_cannot_be_met_is_named() {
    let in_stream_1 = StreamOutputEntry {
        stream: 1,
        ..entry("A", 0, 1, 4)
    };
    for (entries, expected) in [
        (vec![entry("D", 0, 1, 0)], "D0 names no output"),
        (
            vec![entry("C", 2, 2, 0)],
            "C0 goes past that output's last component",
        ),
        (
            vec![entry("A", 0, 2, 60)],
            "A0 must start on a word, and end within",
        ),
        (
            vec![entry("A", 0, 2, 0), entry("B", 0, 1, 4)],
            "B0 overlaps an earlier entry",
        ),
        (
            vec![entry("B", 0, 1, 0), in_stream_1],
            "A0 shares a buffer with another stream",
        ),
    ] {
        let message = vsir::translate(VERTEX.as_bytes(), &capturing(entries))
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected), "{message}");
    }

    let on_wgpu = Options {
        target: Target::Wgpu,
        ..capturing(vec![entry("A", 0, 4, 0)])
    };
    let message = vsir::translate(VERTEX.as_bytes(), &on_wgpu)
        .unwrap_err()
        .to_string();
    assert!(message.contains("wgpu target cannot"), "{message}");
}
