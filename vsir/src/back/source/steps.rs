//! The instructions that can be reached, in the form that the later steps work on.

use shader_common::Location;

use super::{
    operands::{Positions, Shape, Sources, Usage},
    reach::NodeId,
    refill,
};
use crate::{
    Error, Result,
    ir::{Class, Flags, FlowOp, FunctionId, Instruction, Mask, Op, Operand, Program, Register, Span},
};

/// An instruction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub op: Op,
    pub flags: Flags,
    pub shape: Shape,
    /// For a marker: the code before it runs into it.
    pub is_entered: bool,
    /// The lanes of the result that are needed. An effect with none has lane x.
    pub needed: Mask,
    /// Its destination, if it has one, and then its other operands.
    pub slots: Span,
    /// The position of the innermost block around it.
    pub block: u32,
    pub location: Location,
}

/// An operand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub operand: Operand,
    pub usage: Usage,
    /// Which of its nodes are read: for a temporary its lanes, and otherwise its relative indices.
    pub reads: Mask,
    /// For a temporary, the value in each of the lanes that are used. Otherwise that of each relative index.
    pub nodes: [NodeId; 4],
}

impl Slot {
    #[inline]
    pub(super) fn is_written(&self) -> bool {
        self.usage.positions == Positions::Written
    }

    #[inline]
    pub(super) fn is_temp(&self) -> bool {
        matches!(self.operand.register, Register::Temp(_))
    }
}

/// A function's body, an arm of an `if` or a switch, or a loop's body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    /// The position of the `if`, `loop` or `switch` that it belongs to.
    pub opener: Option<u32>,
    /// One past its last step.
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Function {
    pub id: FunctionId,
    pub steps: Span,
}

#[derive(Clone, Copy, Debug)]
struct Construct {
    op: FlowOp,
    /// Its positions among the program's instructions, and among the steps.
    instruction: usize,
    step: u32,
    /// The position of the innermost loop or switch among the open constructs; perhaps its own.
    breakable: usize,
    has_alternative: bool,
    is_left: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Visit {
    Unseen,
    Open,
    Done,
}

#[derive(Debug, Default)]
pub(super) struct Steps {
    pub steps: Vec<Step>,
    pub slots: Vec<Slot>,
    pub blocks: Vec<Block>,
    /// Each comes before its callers.
    pub functions: Vec<Function>,
    /// The positions, among the program's instructions, of the switches in which a case runs into the next.
    pub falling_switches: Vec<usize>,
    open: Vec<Construct>,
    visits: Vec<Visit>,
    /// Each function that is being searched for calls, and the instructions that it has left.
    callers: Vec<(FunctionId, Span)>,
    block: u32,
    is_reached: bool,
}

impl Steps {
    /// Takes the code of the entry point and of what it calls. Every switch gets a `default`.
    pub(super) fn collect(&mut self, program: &Program) -> Result<()> {
        self.clear();
        refill(&mut self.visits, program.functions.len(), Visit::Unseen);
        self.callers.clear();
        self.callers.push((FunctionId::MAIN, program.functions[0]));
        while let Some((id, rest)) = self.callers.pop() {
            self.visits[id.index()] = Visit::Open;
            let Some((callee, after, location)) = next_call(program, rest) else {
                self.visits[id.index()] = Visit::Done;
                self.function(program, id);
                continue;
            };
            self.callers.push((id, after));
            match self.visits[callee.index()] {
                Visit::Unseen => self.callers.push((callee, program.functions[callee.index()])),
                Visit::Open => return Err(Error::invalid("a function calls itself").at(location)),
                Visit::Done => {}
            }
        }
        if self.functions.len() > 1 {
            self.drop_uncalled(program);
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.steps.clear();
        self.slots.clear();
        self.blocks.clear();
        self.functions.clear();
        self.falling_switches.clear();
        self.open.clear();
    }

    /// Leaves out each function that is called only where nothing runs, since the plan has nothing that it uses.
    #[cold]
    fn drop_uncalled(&mut self, program: &Program) {
        let mut is_called = vec![false; program.functions.len()];
        is_called[FunctionId::MAIN.index()] = true;
        for function in self.functions.iter().rev() {
            if !is_called[function.id.index()] {
                continue;
            }
            for slot in function
                .steps
                .of(&self.steps)
                .iter()
                .flat_map(|step| self.slots_of(step))
            {
                if let Register::Function(callee) = slot.operand.register {
                    is_called[callee.index()] = true;
                }
            }
        }
        let all = self.functions.iter().map(|function| function.id);
        let called: Vec<_> = all.filter(|id| is_called[id.index()]).collect();
        if called.len() < self.functions.len() {
            self.clear();
            called.into_iter().for_each(|id| self.function(program, id));
        }
    }

    #[inline]
    pub(super) fn slots_of(&self, step: &Step) -> &[Slot] {
        &self.slots[step.slots.range()]
    }

    fn function(&mut self, program: &Program, id: FunctionId) {
        let start = self.steps.len();
        self.is_reached = true;
        self.open_block(None);

        // How many constructs that cannot be reached are open.
        let mut skipped = 0;
        let span = program.functions[id.index()];
        for (position, instruction) in span.range().zip(span.of(&program.instructions)) {
            let Class::Flow(op) = instruction.op.class() else {
                if self.is_reached {
                    self.push(program, instruction);
                }
                continue;
            };
            match op {
                FlowOp::If | FlowOp::Loop | FlowOp::Switch if !self.is_reached => skipped += 1,
                FlowOp::EndIf | FlowOp::EndLoop | FlowOp::EndSwitch if skipped > 0 => skipped -= 1,
                FlowOp::If | FlowOp::Loop | FlowOp::Switch => self.open(program, instruction, op, position),
                FlowOp::EndIf | FlowOp::EndLoop | FlowOp::EndSwitch => self.close(program, instruction),
                FlowOp::Else | FlowOp::Case | FlowOp::Default if skipped > 0 => {}
                FlowOp::Else | FlowOp::Case | FlowOp::Default => self.next_arm(program, instruction),
                FlowOp::Break | FlowOp::BreakIf | FlowOp::Continue | FlowOp::ContinueIf | FlowOp::Return => {
                    self.jump(program, instruction, op)
                }
            }
        }
        self.close_block();
        let steps = Span::new(start, self.steps.len());
        self.functions.push(Function { id, steps });
    }

    #[inline]
    fn push(&mut self, program: &Program, instruction: &Instruction) {
        let Instruction { op, flags, .. } = *instruction;
        let operands = instruction.operands.of(&program.operands);
        let (destination, operands) = operands.split_at(op.info().result.is_some().into());
        let sources = Sources {
            declarations: &program.declarations,
            op,
            flags,
            operands,
        };
        let result = destination
            .first()
            .map_or(Mask::X, |destination| destination.mask);
        let slot = |operand: &Operand, usage: Usage| Slot {
            operand: *operand,
            usage,
            reads: if let Register::Temp(_) = operand.register {
                operand.swizzle.lanes_at(usage.positions_for(result))
            } else {
                let [first, second] = operand
                    .register
                    .indices()
                    .map(|index| u8::from(index.relative.is_some()));
                Mask::from_bits(first | second << 1)
            },
            nodes: [NodeId::NONE; 4],
        };
        let start = self.slots.len();
        self.slots
            .extend(destination.iter().map(|operand| slot(operand, sources.result())));
        let usages = operands.iter().enumerate();
        self.slots
            .extend(usages.map(|(at, operand)| slot(operand, sources.usage(at))));
        self.steps.push(Step {
            op,
            flags,
            shape: sources.shape(),
            is_entered: self.is_reached,
            needed: Mask::NONE,
            slots: Span::new(start, self.slots.len()),
            block: self.block,
            location: instruction.location,
        });
    }

    fn open_block(&mut self, opener: Option<u32>) {
        self.block = self.blocks.len() as u32;
        self.blocks.push(Block { opener, end: 0 });
    }

    fn close_block(&mut self) {
        self.blocks[self.block as usize].end = self.steps.len() as u32;
    }

    fn open(&mut self, program: &Program, instruction: &Instruction, op: FlowOp, position: usize) {
        let step = self.steps.len() as u32;
        let outer = self.open.last().map_or(0, |outer| outer.breakable);
        self.open.push(Construct {
            op,
            instruction: position,
            step,
            breakable: if op == FlowOp::If { outer } else { self.open.len() },
            has_alternative: false,
            is_left: false,
        });
        self.push(program, instruction);
        self.open_block(Some(step));
        self.is_reached = op != FlowOp::Switch;
    }

    fn next_arm(&mut self, program: &Program, instruction: &Instruction) {
        let Some(construct) = self.open.last_mut() else {
            return;
        };
        construct.has_alternative |= instruction.op != Op::Case;
        let follows_label = self.steps.last().is_some_and(|last| is_label(last.op));
        if construct.op == FlowOp::If {
            construct.is_left |= self.is_reached;
        } else if self.is_reached && !follows_label {
            self.falling_switches.push(construct.instruction);
        }

        let opener = Some(construct.step);
        self.close_block();
        self.push(program, instruction);
        self.open_block(opener);
        self.is_reached = true;
    }

    fn close(&mut self, program: &Program, instruction: &Instruction) {
        let marker = |op| Instruction {
            op,
            operands: Span::default(),
            ..*instruction
        };
        if instruction.op == Op::EndSwitch {
            self.jump(program, &marker(Op::Break), FlowOp::Break);
            if self.open.last().is_some_and(|switch| !switch.has_alternative) {
                self.next_arm(program, &marker(Op::Default));
                self.jump(program, &marker(Op::Break), FlowOp::Break);
            }
        }
        let Some(construct) = self.open.pop() else {
            return;
        };
        self.close_block();
        self.block = self.steps[construct.step as usize].block;
        self.push(program, instruction);

        let runs_out = construct.op == FlowOp::If && (self.is_reached || !construct.has_alternative);
        self.is_reached = construct.is_left || runs_out;
    }

    fn jump(&mut self, program: &Program, instruction: &Instruction, op: FlowOp) {
        if !self.is_reached {
            return;
        }
        if let (FlowOp::Break | FlowOp::BreakIf, Some(&innermost)) = (op, self.open.last()) {
            self.open[innermost.breakable].is_left = true;
        }
        self.push(program, instruction);
        self.is_reached = matches!(op, FlowOp::BreakIf | FlowOp::ContinueIf);
    }
}

pub(super) fn is_label(op: Op) -> bool {
    matches!(op, Op::Case | Op::Default)
}

/// The first call among some instructions: its callee, the instructions after it, and its location.
fn next_call(program: &Program, among: Span) -> Option<(FunctionId, Span, Location)> {
    let mut numbered = (among.start + 1..).zip(among.of(&program.instructions));
    let (start, call) = numbered.find(|(_, each)| each.op == Op::Call)?;
    let Register::Function(callee) = call.operands.of(&program.operands).first()?.register else {
        return None;
    };
    Some((callee, Span { start, ..among }, call.location))
}
