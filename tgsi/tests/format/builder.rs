//! The builder, against what ureg does.

use std::num::NonZeroU16;

use tgsi::{
    Builder, Interpolation, InterpolationMode, Lane, Opcode, Processor, ReturnType, Semantic, SemanticName,
    Src, Target,
};

use crate::parse;

fn spelt(src: Src) -> String {
    format!("{}.{}", src.register, src.swizzle)
}

#[test]
fn immediates_are_merged_by_their_bits_into_the_first_that_fits() {
    let mut builder = Builder::new(Processor::Fragment);
    let wanted: [&[f32]; 6] = [
        &[0.5],
        &[2.0, 0.5],
        &[1.0, 0.0, 0.0, 1.0],
        &[3.0, 2.0, 0.0, 1.0],
        &[-0.0],
        &[2.0],
    ];
    let got = wanted.map(|values| spelt(builder.floats(values)));
    assert_eq!(
        got,
        [
            "IMM[0].xxxx",
            "IMM[0].yxyy",
            "IMM[0].zwwz",
            "IMM[1].xyzw",
            "IMM[2].xxxx",
            "IMM[0].yyyy"
        ]
    );
    assert_eq!(spelt(builder.uints(&[0])), "IMM[3].xxxx");
    assert_eq!(spelt(builder.doubles(&[1.5])), "IMM[4].xyxy");
    assert_eq!(spelt(builder.doubles(&[2.5, 1.5])), "IMM[4].zwxy");
}

#[test]
fn the_lowest_released_temporary_of_the_same_kind_is_reused() {
    let mut builder = Builder::new(Processor::Compute);
    let [first, _, third] = [(); 3].map(|()| builder.temporary());
    [third, first, first]
        .into_iter()
        .for_each(|register| builder.release(register));
    assert_eq!(builder.local_temporary().index, 3);
    assert_eq!([(); 3].map(|()| builder.temporary().index), [0, 2, 4]);
}

#[test]
fn declarations_follow_from_use_and_labels_are_patched() {
    let mut builder = Builder::new(Processor::Fragment);
    let generic = Semantic::new(SemanticName::GENERIC, 3);
    let linear = Interpolation {
        mode: InterpolationMode::LINEAR,
        ..Interpolation::default()
    };
    let (texel, array) = (
        builder.temporary(),
        builder.temporary_array(NonZeroU16::new(3).unwrap()),
    );
    let (colour, address) = (
        builder.output(Semantic::new(SemanticName::COLOR, 0)),
        builder.address(),
    );
    let rows = [4, 0, 1].map(|row| builder.constant(2, row).src());
    builder.view(0, Target::D2, ReturnType::FLOAT);
    let operands = [
        builder.fragment_input(generic, linear).src(),
        builder.sampler(0).src(),
    ];
    assert_eq!(builder.fragment_input(generic, linear), operands[0].register);

    builder.texture(Opcode::TEX, Target::D2, texel.dst(), &operands);
    let branch = builder.branch(Opcode::IF, &[rows[0].lane(Lane::Y)]);
    builder.emit(
        Opcode::SUB,
        &[colour.dst()],
        &[array.indexed(1, address, Lane::X).src(), rows[2].abs()],
    );
    builder.patch(branch, builder.next_instruction());
    builder.emit(Opcode::ENDIF, &[], &[]);
    builder.emit(Opcode::END, &[], &[]);

    let expected = parse(
        "FRAG
        DCL IN[0], GENERIC[3], LINEAR
        DCL OUT[0], COLOR
        DCL SAMP[0]
        DCL SVIEW[0], 2D, FLOAT
        DCL CONST[2][0..1]
        DCL CONST[2][4]
        DCL TEMP[0]
        DCL TEMP[1..3], ARRAY(1)
        DCL ADDR[0]
        TEX TEMP[0], IN[0], SAMP[0], 2D
        IF CONST[2][4].yyyy :3
          ADD OUT[0], TEMP[ADDR[0].x+2](1), -|CONST[2][1]|
        ENDIF
        END",
    );
    assert_eq!(
        builder.clone().finish().unwrap().to_string(),
        expected.to_string()
    );
    assert_eq!(builder.finish_tokens(), expected.to_tokens());
    assert_eq!(expected.check(), []);
}

#[test]
fn the_first_mistake_is_returned() {
    let failure = |mistake: fn(&mut Builder)| {
        let mut builder = Builder::new(Processor::Vertex);
        mistake(&mut builder);
        builder.floats(&[]);
        builder.finish().unwrap_err().to_string()
    };
    assert_eq!(
        failure(|builder| builder.emit(Opcode::ADD, &[], &[])),
        "ADD takes 1 destination and 2 source operands"
    );
    assert_eq!(
        failure(|builder| _ = builder.constant(0, 40000)),
        "40000 is out of range for a register's number"
    );
    let twice = |builder: &mut Builder| {
        _ = [Target::D1, Target::D2].map(|target| builder.view(0, target, ReturnType::FLOAT))
    };
    assert_eq!(failure(twice), "a register is declared twice, in different ways");
}
