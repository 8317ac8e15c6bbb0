//! Runs the straight-line float code that the front end makes, by the meanings in the table of operations.

use std::collections::HashMap;

use shader_common::DriverValueKind;
use vsir::{
    Options,
    ir::{Flags, Index, Modifiers, Op, Operand, Place, Program, Register, Varying},
};

pub type Vector = [f32; 4];

/// What one invocation is given. An input that is left out is zero.
#[derive(Default)]
pub struct Given<'a> {
    pub inputs: &'a [(Place, Vector)],
    /// The rows of every constant buffer.
    pub constants: &'a [Vector],
    /// The slots of each driver value.
    pub driver: &'a [(DriverValueKind, &'a [Vector])],
}

/// Every output with the values of its own lanes, in the order of their declarations.
pub type Outputs = Vec<(Place, Vec<f32>)>;

struct Machine<'a> {
    program: &'a Program,
    given: &'a Given<'a>,
    registers: HashMap<Register, [u32; 4]>,
}

pub fn run(text: &str, options: &Options, given: &Given<'_>) -> Outputs {
    crate::translate(text, options);
    let program = vsir::lift(text.as_bytes(), options).unwrap();
    let mut machine = Machine {
        program: &program,
        given,
        registers: HashMap::new(),
    };
    for instruction in &program.instructions {
        machine.execute(
            instruction.op,
            instruction.flags,
            instruction.operands.of(&program.operands),
        );
    }
    let lanes_of = |(at, output): (u32, &Varying)| {
        let words = machine.row(Register::Output(vsir::ir::OutputId(at), Index::ZERO));
        (
            output.place,
            output
                .lanes()
                .lanes()
                .map(|lane| f32::from_bits(words[usize::from(lane)]))
                .collect(),
        )
    };
    (0..).zip(&program.declarations.outputs).map(lanes_of).collect()
}

/// The first output.
pub fn first(text: &str, options: &Options, given: &Given<'_>) -> Vec<f32> {
    run(text, options, given).swap_remove(0).1
}

impl Machine<'_> {
    fn position(&self, index: Index) -> u32 {
        let relative = index
            .relative
            .map(|at| self.row(Register::Temp(at.temp()))[usize::from(at.lane())]);
        index.offset.wrapping_add(relative.unwrap_or(0))
    }

    /// The register with its index worked out; null past the end of an array.
    fn resolve(&self, register: Register) -> Register {
        let Register::Array(array, index) = register else {
            return register;
        };
        let (row, length) = (
            self.position(index),
            self.program.declarations.arrays[array.index()].length,
        );
        if row < length {
            Register::Array(array, Index::at(row))
        } else {
            Register::Null
        }
    }

    fn row(&self, register: Register) -> [u32; 4] {
        let all = &self.program.declarations;
        let floats = match self.resolve(register) {
            Register::Immediate(words) => return words,
            Register::Null => None,
            Register::Input(input, _) => {
                let place = all.inputs[input.index()].place;
                self.given
                    .inputs
                    .iter()
                    .find(|(at, _)| *at == place)
                    .map(|(_, value)| value)
            }
            Register::Constant { row, .. } => self.given.constants.get(self.position(row) as usize),
            Register::Driver(value, slot) => {
                let kind = all.driver_values[value.index()].kind;
                let (_, slots) = self.given.driver.iter().find(|(of, _)| *of == kind).unwrap();
                Some(&slots[self.position(slot) as usize])
            }
            other => return self.registers.get(&other).copied().unwrap_or_default(),
        };
        floats.copied().unwrap_or_default().map(f32::to_bits)
    }

    fn source(&self, operand: &Operand) -> Vector {
        let row = self.row(operand.register);
        [0, 1, 2, 3].map(|position| {
            let value = f32::from_bits(row[usize::from(operand.swizzle.at(position))]);
            let value = if operand.modifiers.contains(Modifiers::ABS) {
                value.abs()
            } else {
                value
            };
            if operand.modifiers.contains(Modifiers::NEGATE) {
                -value
            } else {
                value
            }
        })
    }

    fn execute(&mut self, op: Op, flags: Flags, operands: &[Operand]) {
        let sources: Vec<_> = operands[1..].iter().map(|operand| self.source(operand)).collect();
        let place = self.resolve(operands[0].register);
        let row = self.registers.entry(place).or_default();
        for lane in operands[0].mask.lanes().map(usize::from) {
            let value = match op {
                Op::Dot4 => sources[0].iter().zip(sources[1]).map(|(a, b)| a * b).sum(),
                _ => lane_of(op, &sources.iter().map(|source| source[lane]).collect::<Vec<_>>()),
            };
            row[lane] = if flags.contains(Flags::SAT) {
                value.clamp(0.0, 1.0)
            } else {
                value
            }
            .to_bits();
        }
    }
}

fn lane_of(op: Op, sources: &[f32]) -> f32 {
    let truth = |holds| f32::from_bits(if holds { u32::MAX } else { 0 });
    match (op, sources) {
        (Op::Mov, &[a]) => a,
        (Op::Select, &[a, b, _]) if a.to_bits() != 0 => b,
        (Op::Select, &[_, _, c]) => c,
        (Op::FAdd, &[a, b]) => a + b,
        (Op::FMul, &[a, b]) => a * b,
        (Op::FDiv, &[a, b]) => a / b,
        (Op::FMad, &[a, b, c]) => a * b + c,
        (Op::Floor, &[a]) => a.floor(),
        (Op::FToI, &[a]) => f32::from_bits((a as i32).cast_unsigned()),
        (Op::FLt, &[a, b]) => truth(a < b),
        (Op::IEq, &[a, b]) => truth(a.to_bits() == b.to_bits()),
        (Op::IAdd, &[a, b]) => f32::from_bits(a.to_bits().wrapping_add(b.to_bits())),
        _ => panic!("`{op}` is not known here"),
    }
}
