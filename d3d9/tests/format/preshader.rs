//! Evaluating preshaders.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use d3d9::{
    Preshader,
    preshader::{Operation, Registers, Table},
};

use crate::{LIMITS, samples, samples::step};

fn run(literals: &[f64], inputs: &[[f32; 4]], code: &[Vec<u32>]) -> d3d9::Result<Registers> {
    let mut registers = Registers::default();
    Preshader::read(&samples::preshader(literals, code), &LIMITS)?.run(inputs, &mut registers)?;
    Ok(registers)
}

#[test]
fn each_operation_has_its_value() {
    let cases: &[(Operation, &[f64], f32)] = &[
        (Operation::MOV, &[3.0], 3.0),
        (Operation::NEG, &[3.0], -3.0),
        (Operation::RCP, &[4.0], 0.25),
        (Operation::FRC, &[-1.25], 0.75),
        (Operation::EXP, &[3.0], 8.0),
        (Operation::LOG, &[-8.0], 3.0),
        (Operation::LOG, &[0.0], 0.0),
        (Operation::RSQ, &[-4.0], 0.5),
        (Operation::SIN, &[std::f64::consts::FRAC_PI_2], 1.0),
        (Operation::COS, &[0.0], 1.0),
        (Operation::ASIN, &[1.0], FRAC_PI_2),
        (Operation::ACOS, &[0.0], FRAC_PI_2),
        (Operation::ATAN, &[1.0], FRAC_PI_4),
        (Operation::MIN, &[1.0, 2.0], 1.0),
        (Operation::MAX, &[1.0, 2.0], 2.0),
        (Operation::LT, &[1.0, 2.0], 1.0),
        (Operation::GE, &[1.0, 2.0], 0.0),
        (Operation::ADD, &[1.0, 2.0], 3.0),
        (Operation::MUL, &[3.0, 2.0], 6.0),
        (Operation::ATAN2, &[1.0, 0.0], FRAC_PI_2),
        (Operation::DIV, &[1.0, 2.0], 0.5),
        (Operation::CMP, &[0.0, 5.0, 6.0], 5.0),
        (Operation::MOVC, &[0.0, 5.0, 6.0], 6.0),
        (Operation::DOT, &[3.0, 2.0], 6.0),
        (Operation::DOT_SCALARS, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 32.0),
    ];
    for &(operation, literals, expected) in cases {
        let sources: Vec<_> = (0..literals.len() as u32)
            .map(|offset| (Table::LITERAL, offset))
            .collect();
        let registers = run(literals, &[], &[step(operation, 1, &sources, (Table::FLOAT, 5))]).unwrap();
        assert_eq!(
            registers.floats,
            [[0.0; 4], [0.0, expected, 0.0, 0.0]],
            "{operation}"
        );
    }
    let error = run(&[], &[], &[step(Operation::NOISE, 1, &[], (Table::FLOAT, 0))]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the preshader operation `noise` cannot be evaluated"
    );
}

#[test]
fn scalars_dot_products_and_indices() {
    let inputs = [[1.0, 2.0, 3.0, 4.0], [10.0, 20.0, 30.0, 40.0]];
    let mut scaled = step(
        Operation::MUL,
        4,
        &[(Table::INPUT, 1), (Table::INPUT, 4)],
        (Table::TEMP, 0),
    );
    scaled[0] |= 1 << 31;
    let dot = step(
        Operation::DOT,
        3,
        &[(Table::TEMP, 0), (Table::INPUT, 0)],
        (Table::FLOAT, 3),
    );
    let indexed = |index: u32, to: u32| {
        let mut words = step(Operation::MOV, 1, &[(Table::INPUT, 1)], (Table::FLOAT, to));
        words.splice(2..3, [1, Table::INPUT.0, index]);
        words
    };
    let registers = run(&[], &inputs, &[scaled, dot, indexed(0, 0), indexed(7, 1)]).unwrap();
    assert_eq!(registers.floats, [[20.0, 0.0, 0.0, 280.0]]);
}

/// fxc turns a branch on a uniform into a preshader that writes a `b` register:
/// <https://github.com/FNA-XNA/FNA/issues/448>
#[test]
fn booleans_and_integers_are_written() {
    let code = [
        step(
            Operation::LT,
            1,
            &[(Table::INPUT, 0), (Table::INPUT, 1)],
            (Table::BOOLEAN, 8),
        ),
        step(Operation::MOV, 4, &[(Table::INPUT, 0)], (Table::INTEGER, 0)),
    ];
    let registers = run(&[], &[[1.4, 1.6, -2.7, 0.0]], &code).unwrap();
    assert_eq!(registers.booleans, [false, false, true]);
    assert_eq!(registers.integers, [[1, 2, -3, 0]]);
}
