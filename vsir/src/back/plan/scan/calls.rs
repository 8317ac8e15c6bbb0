//! Which functions the entry point can reach.

use shader_common::Location;

use super::refill;
use crate::{
    Error, Result,
    ir::{BlockProgram, FunctionId, Op, Operand, Register},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Visit {
    #[default]
    Unseen,
    OnStack,
    Done,
}

/// A function on the call stack, and the first of its instructions still to be searched for calls.
#[derive(Clone, Copy, Debug)]
struct Frame {
    function: FunctionId,
    block: usize,
    instruction: usize,
}

#[derive(Debug, Default)]
pub(super) struct Calls {
    visits: Vec<Visit>,
    /// The search keeps its own stack, since the input decides how deep it goes.
    stack: Vec<Frame>,
}

impl Calls {
    /// Follows every call, refuses recursion, and says whether there is any call.
    pub fn follow(&mut self, program: &BlockProgram) -> Result<bool> {
        refill(&mut self.visits, program.functions.len());
        // Then the only call possible is of the entry point, which a back end refuses where it stands.
        if let [only] = &mut self.visits[..] {
            *only = Visit::Done;
            return Ok(false);
        }

        self.stack.clear();
        self.enter(FunctionId::MAIN);

        let mut has_calls = false;
        while let Some(frame) = self.stack.last_mut() {
            let Some((callee, location)) = frame.next_call(program) else {
                self.visits[frame.function.index()] = Visit::Done;
                self.stack.pop();
                continue;
            };
            has_calls = true;
            match self.visits[callee.index()] {
                Visit::Unseen => self.enter(callee),
                Visit::OnStack => return Err(Error::invalid("a function calls itself").at(location)),
                Visit::Done => {}
            }
        }
        Ok(has_calls)
    }

    pub fn reaches(&self, function: FunctionId) -> bool {
        self.visits[function.index()] == Visit::Done
    }

    fn enter(&mut self, function: FunctionId) {
        self.visits[function.index()] = Visit::OnStack;
        self.stack.push(Frame {
            function,
            block: 0,
            instruction: 0,
        });
    }
}

impl Frame {
    /// Moves past the next call, and gives its callee and its place.
    fn next_call(&mut self, program: &BlockProgram) -> Option<(FunctionId, Location)> {
        let blocks = program.functions[self.function.index()].of(&program.blocks);
        while let Some(block) = blocks.get(self.block) {
            for instruction in &block.instructions.of(&program.instructions)[self.instruction..] {
                self.instruction += 1;
                if instruction.op == Op::Call
                    && let [Operand { register, .. }] = instruction.operands.of(&program.operands)
                    && let Register::Function(callee) = *register
                {
                    return Some((callee, instruction.location));
                }
            }
            self.block += 1;
            self.instruction = 0;
        }
        None
    }
}
