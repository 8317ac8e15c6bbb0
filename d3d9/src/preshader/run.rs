//! Evaluates a preshader. As in D3DX, each step computes in 64 bits and is stored in 32.

use arrayvec::ArrayVec;

use super::{Instruction, Lane, Operand, Operation, Preshader, Table};
use crate::{
    ErrorKind, File, Float, Result,
    constants::{DefaultValue, RegisterSet},
};

/// A shader's constant registers. Each list grows to the last register that a preshader writes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Registers {
    /// `c`. The value of an effect's state, or the index of its shader, starts at `c0.x`.
    pub floats: Vec<[f32; 4]>,
    /// `i`.
    pub integers: Vec<[i32; 4]>,
    /// `b`.
    pub booleans: Vec<bool>,
}

impl Preshader {
    /// Its input registers, with the default values of [`Preshader::inputs`], and zero elsewhere.
    pub fn default_inputs(&self) -> Vec<[f32; 4]> {
        let mut registers = Vec::new();
        for constant in self
            .inputs
            .constants
            .iter()
            .filter(|it| it.set == RegisterSet::FLOAT)
        {
            let first = usize::from(constant.index);
            registers.resize(registers.len().max(first + usize::from(constant.count)), [0.0; 4]);
            if let Some(DefaultValue::Floats(rows)) = &constant.default {
                for (register, row) in registers[first..].iter_mut().zip(rows) {
                    *register = row.map(Float::get);
                }
            }
        }
        registers
    }

    /// Computes its results from `inputs`, which are laid out as [`Preshader::inputs`] says, and stores them in
    /// `registers`. Other registers keep their values. A read past the end of a table gives 0.
    pub fn run(&self, inputs: &[[f32; 4]], registers: &mut Registers) -> Result<()> {
        let mut machine = Machine {
            literals: &self.literals,
            inputs,
            temps: Vec::new(),
            registers,
        };
        self.instructions
            .iter()
            .try_for_each(|instruction| Ok(machine.step(instruction)?))
    }
}

struct Machine<'a> {
    literals: &'a [u64],
    inputs: &'a [[f32; 4]],
    temps: Vec<[f32; 4]>,
    registers: &'a mut Registers,
}

fn grown<T: Clone + Default>(registers: &mut Vec<T>, number: usize) -> &mut T {
    registers.resize(registers.len().max(number + 1), T::default());
    &mut registers[number]
}

impl Machine<'_> {
    fn lane(&self, table: Table, offset: usize) -> Result<f64, ErrorKind> {
        let float = |registers: &[[f32; 4]]| registers.as_flattened().get(offset).map(|&it| f64::from(it));
        let value = match table {
            Table::LITERAL => self.literals.get(offset).map(|&bits| f64::from_bits(bits)),
            Table::INPUT => float(self.inputs),
            Table::TEMP => float(&self.temps),
            Table::FLOAT => float(&self.registers.floats),
            Table::INTEGER => self
                .registers
                .integers
                .as_flattened()
                .get(offset)
                .map(|&it| it.into()),
            Table::BOOLEAN => self.registers.booleans.get(offset / 4).map(|&it| it.into()),
            other => return Err(ErrorKind::unknown("preshader table", other.0)),
        };
        Ok(value.unwrap_or(0.0))
    }

    /// The offset of one of an operand's lanes. A negative one becomes one past every table.
    fn offset(&self, operand: Operand, lane: u8) -> Result<usize, ErrorKind> {
        let registers = match operand.index {
            Some(Lane { table, offset }) => self.lane(table, offset as usize)?.round_ties_even() as i32,
            None => 0,
        };
        let offset = i64::from(operand.lane.offset) + 4 * i64::from(registers) + i64::from(lane);
        Ok(usize::try_from(offset).unwrap_or(usize::MAX))
    }

    fn write(&mut self, operand: Operand, lane: u8, value: f64) -> Result<(), ErrorKind> {
        let offset = self.offset(operand, lane)?;
        let (number, lane) = (offset / 4, offset % 4);
        if number >= File::MAX_CONSTANTS.into() {
            return Err(ErrorKind::Malformed("a preshader writes past register 8191"));
        }
        match operand.lane.table {
            Table::TEMP => grown(&mut self.temps, number)[lane] = value as f32,
            Table::FLOAT => grown(&mut self.registers.floats, number)[lane] = value as f32,
            Table::INTEGER => {
                grown(&mut self.registers.integers, number)[lane] = value.round_ties_even() as i32
            }
            // A `b` register has the room of four lanes, and the value of the first.
            Table::BOOLEAN if lane == 0 => *grown(&mut self.registers.booleans, number) = value != 0.0,
            Table::BOOLEAN => {}
            other => return Err(ErrorKind::unknown("table for a preshader's result", other.0)),
        }
        Ok(())
    }

    fn step(&mut self, instruction: &Instruction) -> Result<(), ErrorKind> {
        let mut results = ArrayVec::<f64, 4>::new();
        for lane in 0..instruction.lanes.min(4) {
            let mut sources = ArrayVec::<f64, 8>::new();
            for (position, &source) in instruction.sources.iter().enumerate().take(sources.capacity()) {
                let lane = lane.min(instruction.read_lanes(position) - 1);
                sources.push(self.lane(source.lane.table, self.offset(source, lane)?)?);
            }
            results.push(evaluate(instruction.operation, &sources)?);
        }
        if instruction.operation == Operation::DOT {
            return self.write(instruction.destination, 0, results.iter().sum());
        }
        (0..)
            .zip(results)
            .try_for_each(|(lane, value)| self.write(instruction.destination, lane, value))
    }
}

/// One lane of a result. For `dot`, one term of the sum.
fn evaluate(operation: Operation, sources: &[f64]) -> Result<f64, ErrorKind> {
    Ok(match (operation, sources) {
        (Operation::MOV, &[a]) => a,
        (Operation::NEG, &[a]) => -a,
        (Operation::RCP, &[a]) => a.recip(),
        (Operation::FRC, &[a]) => a - a.floor(),
        (Operation::EXP, &[a]) => a.exp2(),
        // D3DX gives 0, where a shader's `log` gives minus infinity.
        (Operation::LOG, &[0.0]) => 0.0,
        (Operation::LOG, &[a]) => a.abs().log2(),
        (Operation::RSQ, &[a]) => a.abs().sqrt().recip(),
        (Operation::SIN, &[a]) => a.sin(),
        (Operation::COS, &[a]) => a.cos(),
        (Operation::ASIN, &[a]) => a.asin(),
        (Operation::ACOS, &[a]) => a.acos(),
        (Operation::ATAN, &[a]) => a.atan(),
        (Operation::MIN, &[a, b]) => a.min(b),
        (Operation::MAX, &[a, b]) => a.max(b),
        (Operation::LT, &[a, b]) => (a < b).into(),
        (Operation::GE, &[a, b]) => (a >= b).into(),
        (Operation::ADD, &[a, b]) => a + b,
        (Operation::MUL | Operation::DOT, &[a, b]) => a * b,
        (Operation::ATAN2, &[a, b]) => a.atan2(b),
        (Operation::DIV, &[a, b]) => a / b,
        (Operation::CMP, &[a, b, c]) => {
            if a >= 0.0 {
                b
            } else {
                c
            }
        }
        (Operation::MOVC, &[a, b, c]) => {
            if a != 0.0 {
                b
            } else {
                c
            }
        }
        (Operation::DOT_SCALARS, _) if sources.len().is_multiple_of(2) => {
            let (left, right) = sources.split_at(sources.len() / 2);
            left.iter().zip(right).map(|(a, b)| a * b).sum()
        }
        _ => return Err(ErrorKind::NotEvaluable(operation)),
    })
}
