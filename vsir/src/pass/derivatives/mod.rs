//! Moves derivatives out of control flow that may differ between neighbouring pixels.
//!
//! Direct3D defines the derivative of an input or of a constant anywhere, even where the neighbours took
//! another branch. Vulkan and WebGPU define none there. So such a derivative is taken earlier, at a point
//! that every pixel passes, and kept in a temporary:
//!
//! | Operation | What moves |
//! |---|---|
//! | `ddx`, `ddy`, `query_level` | All of it |
//! | `sample` with an implicit level | Its gradients. The texels are still read only where the branch is taken |
//!
//! A branch on constants is the same for all pixels, and is left alone. Every loop and every called
//! function is taken to vary, and so is all code after a `return` that only some pixels take.

mod edits;
mod facts;

use shader_common::{Limit, Stage};

use self::{
    edits::{Edits, Site},
    facts::Facts,
};
use crate::{
    Options,
    ir::{Arithmetic, Class, FunctionId, ImageOp, Instruction, Mask, Op, Operand, Program, Register, Role},
};

/// Rewrites a verified program, and says whether it changed.
pub fn hoist_derivatives(program: &mut Program, options: &Options) -> bool {
    Hoister::default().run(program, options)
}

/// The pass's buffers, for reuse.
#[derive(Debug, Default)]
pub(crate) struct Hoister {
    copies: Vec<Mask>,
    facts: Facts,
    edits: Edits,
}

impl Hoister {
    pub(crate) fn run(&mut self, program: &mut Program, options: &Options) -> bool {
        if program.declarations.stage != Stage::Pixel {
            return false;
        }
        // The back end refuses such a program. Until then, its count must not size anything.
        if options
            .limits
            .check(Limit::Registers, program.declarations.temps as usize)
            .is_err()
        {
            return false;
        }
        let Some(last) = last_candidate(program, &mut self.copies) else {
            return false;
        };

        self.edits.clear();
        for function in (0..program.functions.len() as u32).map(FunctionId) {
            self.facts.begin_function(program, function);
            let span = program.functions[function.index()];
            for position in span.range().take_while(|&position| position <= last) {
                let instruction = program.instructions[position];
                if takes_derivatives(&instruction, &program.operands) && self.facts.varies() {
                    let site = Site {
                        position,
                        instruction,
                        safe_point: self.facts.safe_point,
                    };
                    self.edits.hoist(program, &self.facts, &site, options.target);
                }
                self.facts.step(position, &instruction, &program.operands);
            }
        }
        self.edits.apply(program)
    }
}

/// The position of the last instruction that may have to move. This is a quick look, which ignores control
/// flow, and spares most shaders the rest. `copies` is room for the lanes that may copy something fixed.
fn last_candidate(program: &Program, copies: &mut Vec<Mask>) -> Option<usize> {
    let instructions = &program.instructions;
    let pool = &program.operands[..];
    let is_opener = |each: &Instruction| matches!(each.op, Op::If | Op::Loop | Op::Switch);
    let first = match program.functions.len() {
        1 => instructions.iter().position(is_opener)?,
        _ => 0,
    };
    let last = first
        + instructions[first..]
            .iter()
            .rposition(|each| takes_derivatives(each, pool))?;

    copies.clear();
    copies.resize(program.declarations.temps as usize, Mask::NONE);
    let mut candidate = None;
    for (position, instruction) in instructions[..=last].iter().enumerate() {
        let operands = instruction.operands.of(pool);
        if position >= first && takes_derivatives(instruction, pool) {
            let (source, positions) = if instruction.op.is_derivative() {
                (&operands[1], operands[0].mask)
            } else {
                (&operands[3], Mask::X)
            };
            let Register::Temp(temp) = source.register else {
                candidate = Some(position);
                continue;
            };
            if (source.swizzle.lanes_at(positions) & !copies[temp.index()]).is_empty() {
                candidate = Some(position);
            }
        }
        if let [destination, ..] = operands
            && let Register::Temp(temp) = destination.register
            && instruction.op.info().result.is_some()
        {
            let lanes = &mut copies[temp.index()];
            *lanes = if matches!(instruction.op, Op::Mov | Op::Rcp) {
                *lanes | destination.mask
            } else {
                *lanes & !destination.mask
            };
        }
    }
    candidate
}

#[inline]
fn takes_derivatives(instruction: &Instruction, pool: &[Operand]) -> bool {
    let is_explicit = |operand: &Operand| matches!(operand.role, Role::Level | Role::GradientX);
    let class = instruction.op.class();
    if class == Class::Image(ImageOp::Sample) {
        return !instruction.operands.of(pool).iter().any(is_explicit);
    }
    matches!(
        class,
        Class::Image(ImageOp::QueryLevel) | Class::Arithmetic(Arithmetic::Derivative(_))
    )
}
