//! Faults that other consumers of TGSI were reported to have.

use spirv_run::Job;
use vsir::{ErrorKind, Options};

use crate::{
    disassemble,
    execute::{self, Vector, with_constants},
    translate,
};

fn color(code: &str, constants: &[Vector]) -> Vec<f32> {
    let text = format!("FRAG\nDCL OUT[0], COLOR\nDCL CONST[0..2]\n{code}\nEND");
    execute::color(&text, &Options::default(), &with_constants(constants))
}

/// <https://github.com/iXit/Mesa-3D/issues/131>
#[test]
fn every_source_of_cmp_takes_a_modifier() {
    let constants = [[-1.0, 1.0, -1.0, 0.0], [-2.0, -2.0, 3.0, -2.0], [7.0; 4]];
    assert_eq!(
        color("CMP OUT[0], CONST[0], |CONST[1]|, CONST[2]", &constants),
        [2.0, 7.0, 3.0, 7.0]
    );
    assert_eq!(
        color("CMP OUT[0], -CONST[0], CONST[1], -CONST[2]", &constants),
        [-7.0, -2.0, -7.0, -7.0]
    );
}

/// <https://github.com/iXit/Mesa-3D/issues/199>
#[test]
fn the_absolute_value_comes_before_the_negation() {
    assert_eq!(
        color("MOV OUT[0], -|CONST[0]|", &[[-2.0, 3.0, -0.5, 1.0]]),
        [-2.0, -3.0, -0.5, -1.0]
    );
}

/// <https://github.com/iXit/Mesa-3D/issues/47>
#[test]
fn nop_does_nothing() {
    assert_eq!(
        color("NOP\nMOV OUT[0], CONST[0]", &[[1.0, 2.0, 3.0, 4.0]]),
        [1.0, 2.0, 3.0, 4.0]
    );
}

/// <https://github.com/iXit/wine-nine-standalone/issues/110>
#[test]
fn tg4_gathers_the_channel_that_it_names() {
    for (lanes, channel) in [("zzzz", "0"), ("xxxx", "3")] {
        let text = format!(
            "FRAG\nDCL IN[0], GENERIC[0], LINEAR\nDCL OUT[0], COLOR\nDCL SAMP[0]\nIMM[0] UINT32 {{3, 2, 0, 1}}
             TG4 OUT[0], IN[0], IMM[0].{lanes}, SAMP[0], 2D\nEND"
        );
        let module = disassemble(&translate(&text, &Options::default()));
        let last_word = |line: &str| line.split_whitespace().last().unwrap().to_owned();
        let component = last_word(
            module
                .lines()
                .find(|line| line.contains("OpImageGather"))
                .unwrap(),
        );
        let constant = module
            .lines()
            .find(|line| line.split_whitespace().next() == Some(&component))
            .unwrap();
        assert_eq!(last_word(constant), channel, "{module}");
    }
}

/// The same report: an opcode is translated, or refused by its name.
#[test]
fn no_opcode_is_left_out_silently() {
    use tgsi::{Opcode, OperandType, Trailer};
    let mut refused = Vec::new();
    for (opcode, info) in Opcode::KNOWN
        .iter()
        .map(|&opcode| (opcode, opcode.info().unwrap()))
    {
        if info.dst.is_empty() {
            continue;
        }
        let operand = |plain, ty: &OperandType| match ty {
            OperandType::Sampler => "SAMP[0]",
            OperandType::View if opcode == Opcode::SAMPLE_I_MS => "SVIEW[1]",
            OperandType::View => "SVIEW[0]",
            OperandType::Resource => "BUFFER[0]",
            _ => plain,
        };
        let destinations = info.dst.iter().map(|ty| operand("OUT[0]", ty));
        let mut operands: Vec<_> = destinations
            .chain(info.src.iter().map(|ty| operand("IN[0]", ty)))
            .collect();
        operands.extend(matches!(info.trailer, Trailer::Target | Trailer::TargetAndMemory).then_some("2D"));
        let shader = |code: &str| {
            let text = format!(
                "FRAG\nDCL IN[0], GENERIC[0], LINEAR\nDCL OUT[0], COLOR\nDCL SAMP[0]\nDCL BUFFER[0]
                 DCL SVIEW[0], 2D, FLOAT\nDCL SVIEW[1], 2D_MSAA, FLOAT\n{code}\nEND"
            );
            vsir::translate(text.as_bytes(), &Options::default())
        };
        match shader(&format!("{opcode} {}", operands.join(", "))) {
            // `SFL` gives the zero that an output starts as.
            Ok(translation) => {
                assert!(
                    opcode == Opcode::SFL || translation.spirv != shader("").unwrap().spirv,
                    "{opcode}"
                );
            }
            Err(error) => {
                assert!(
                    matches!(error.kind(), ErrorKind::Unsupported(_)),
                    "{opcode}: {error}"
                );
                assert!(error.to_string().starts_with(info.name), "{opcode}: {error}");
                refused.push(info.name);
            }
        }
    }
    assert_eq!(
        refused,
        [
            "FBFETCH",
            "SAMPLE_POS",
            "IMG2HND",
            "SAMP2HND",
            "ATOMINC_WRAP",
            "ATOMDEC_WRAP"
        ]
    );
}

/// <https://github.com/iXit/Mesa-3D/issues/339>. Its window-space position is among the tests of draw state.
#[test]
fn the_position_is_the_same_as_an_input_and_as_a_system_value() {
    let shader = |file, mode| {
        format!("FRAG\nDCL {file}[0], POSITION{mode}\nDCL OUT[0], COLOR\nMOV OUT[0], {file}[0]\nEND")
    };
    let (input, system_value) = (shader("IN", ", LINEAR"), shader("SV", ""));
    assert_eq!(
        translate(&input, &Options::default()),
        translate(&system_value, &Options::default())
    );
    assert_eq!(
        execute::color(&system_value, &Options::default(), &Job::new())[..2],
        [0.5, 0.5]
    );
}

/// <https://github.com/termux-user-repository/tur/issues/326>
#[test]
fn fog_has_one_location_in_both_stages() {
    let vertex = "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL OUT[1], FOG\nMOV OUT[1], IN[0]\nEND";
    let fragment = "FRAG\nDCL IN[0], FOG, PERSPECTIVE\nDCL OUT[0], COLOR\nMOV OUT[0], IN[0]\nEND";
    assert_eq!(
        translate(vertex, &Options::default()).interface.outputs[1].location,
        Some(27)
    );
    assert_eq!(
        translate(fragment, &Options::default()).interface.inputs[0].location,
        Some(27)
    );
    let job = Job::new().input("FOG0", [0.5_f32, 6.0, 7.0, 8.0]);
    assert_eq!(
        execute::color(fragment, &Options::default(), &job),
        [0.5, 0.0, 0.0, 1.0]
    );
}
