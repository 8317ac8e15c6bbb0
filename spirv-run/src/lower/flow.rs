//! Functions, blocks, branches and phis.

use std::collections::HashMap;

use spirv_types::{
    Instruction,
    spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op},
};

use super::{Inst, Lowerer, mismatch, order::Graph, outline::Function, short};
use crate::{
    code::{Action, Exit, Label, Purpose, Scalar, SiteId},
    error::{Error, Result},
    lanes::Slot,
    limits,
    program::{Frame, Line, Site, Value},
    shape::ShapeId,
};

/// One inlining of a function.
struct Body<'a> {
    function: &'a Function,
    graph: Graph,
    frame: u32,
    labels: Vec<Label>,
    /// Where the edges into a block leave each phi's value.
    phis: HashMap<u32, Vec<Scalar>>,
    /// `None` for the entry point.
    caller: Option<Caller>,
    lines: Lines,
}

struct Caller {
    result: Vec<Scalar>,
    after: Label,
    returns: u32,
}

#[derive(Default)]
struct Lines {
    /// The last line that was stated. Reports fall back on it where none holds.
    last: Option<Line>,
    holds: bool,
    /// The line that the block last marked for the debugger.
    marked: Option<Line>,
    starts_loop: bool,
}

/// Lowers a function in the open block, and gives its result. The entry point has no `result` type.
pub(super) fn inline(
    lowerer: &mut Lowerer<'_, '_>,
    id: u32,
    arguments: Vec<Value>,
    result: Option<ShapeId>,
) -> Result<Vec<Scalar>> {
    let outline = lowerer.outline;
    let name = outline
        .names
        .get(&id)
        .map_or_else(|| format!("%{id}"), |name| short(name));
    let function = outline
        .functions
        .get(&id)
        .ok_or_else(|| Error::invalid(format!("%{id} is not a function")))?;
    if function.blocks.is_empty() {
        return Err(Error::unsupported(format!(
            "a call to `{name}`, which the module only imports"
        )));
    }
    if !lowerer.calls.insert(id) {
        return Err(Error::unsupported(format!("recursion, in `{name}`")));
    }
    limits::CALL_DEPTH.check(lowerer.calls.len() as u64)?;
    limits::CALLS.check(lowerer.symbols.frames.len() as u64)?;
    if arguments.len() != function.parameters.len() {
        return Err(mismatch());
    }

    let call = lowerer.code.site;
    let frame = lowerer.symbols.frames.len() as u32;
    lowerer.symbols.frames.push(Frame {
        function: name,
        call,
        depth: lowerer.calls.len() as u32,
    });
    enter_site(
        lowerer,
        Site {
            frame,
            ..lowerer.symbols[call]
        },
    );
    for (&(_, parameter), argument) in function.parameters.iter().zip(arguments) {
        lowerer.define(parameter, argument);
    }

    let caller = result.map(|shape| {
        Ok::<_, Error>(Caller {
            result: cells(lowerer, shape)?,
            after: lowerer.code.label(),
            returns: 0,
        })
    });
    let mut body = Body {
        function,
        graph: Graph::new(outline, function, !lowerer.setting.is_kernel)?,
        frame,
        labels: function.blocks.iter().map(|_| lowerer.code.label()).collect(),
        phis: HashMap::new(),
        caller: caller.transpose()?,
        lines: Lines::default(),
    };
    lowerer.work += function
        .blocks
        .iter()
        .map(|(_, instructions)| instructions.len() as u64)
        .sum::<u64>();
    lowerer.code.end(Exit::Jump(body.labels[0]));
    for block in std::mem::take(&mut body.graph.order) {
        body.block(lowerer, block)?;
    }

    lowerer.calls.remove(&id);
    lowerer.code.site = call;
    let Some(Caller {
        result,
        after,
        returns,
    }) = body.caller
    else {
        return Ok(Vec::new());
    };
    lowerer.code.begin(after, returns == 1);
    Ok(result
        .into_iter()
        .map(|cell| lowerer.code.read_cell(cell))
        .collect())
}

fn enter_site(lowerer: &mut Lowerer<'_, '_>, site: Site) {
    lowerer.code.site = SiteId(lowerer.symbols.sites.len() as u32);
    lowerer.symbols.sites.push(site);
}

fn cells(lowerer: &mut Lowerer<'_, '_>, shape: ShapeId) -> Result<Vec<Scalar>> {
    Ok(lowerer
        .filled(shape, Slot::ZERO)?
        .into_iter()
        .map(|scalar| lowerer.code.cell(scalar.bits))
        .collect())
}

fn write_cells(lowerer: &mut Lowerer<'_, '_>, cells: &[Scalar], id: u32) -> Result<()> {
    for (&cell, &scalar) in cells.iter().zip(&*lowerer.value(id)?.scalars) {
        lowerer.code.write_cell(cell, scalar);
    }
    lowerer.check_size()
}

impl<'a> Body<'a> {
    fn block(&mut self, lowerer: &mut Lowerer<'a, '_>, block: usize) -> Result<()> {
        let ways_in = self.graph.predecessors[block].len() + usize::from(block == 0);
        lowerer.code.begin(self.labels[block], ways_in == 1);
        self.lines = Lines {
            last: self.lines.last,
            holds: false,
            marked: None,
            starts_loop: self.graph.starts_loop[block],
        };

        let instructions = &lowerer.outline.instructions[self.function.blocks[block].1.clone()];
        for (position, instruction) in instructions.iter().enumerate() {
            let ends = (position + 1 == instructions.len()).then_some(block);
            self.instruction(lowerer, instruction, ends)
                .map_err(|error| error.at(instruction.location()))?;
        }
        Ok(())
    }

    /// `ends` is the block, if this is its last instruction.
    fn instruction(
        &mut self,
        lowerer: &mut Lowerer<'a, '_>,
        instruction: &Instruction<'a>,
        ends: Option<usize>,
    ) -> Result<()> {
        let inst = lowerer.decode(instruction)?;
        if ends.is_none() && self.follow_lines(lowerer, &inst)? {
            return Ok(());
        }
        if !lowerer.setting.has_lines {
            self.lines.last = Some(Line {
                file: Line::LISTING,
                number: instruction.index,
            });
            self.lines.holds = true;
        }
        let site = Site {
            instruction: instruction.index,
            opcode: instruction.opcode,
            line: self.lines.last,
            frame: self.frame,
        };
        enter_site(lowerer, site);
        lowerer.code.steps = lowerer.code.steps.saturating_add(1);
        let is_marked =
            !self.lines.holds || self.lines.marked == self.lines.last || matches!(inst.op, Op::Variable);
        if lowerer.setting.purpose == Purpose::Debugging && !is_marked {
            self.lines.marked = self.lines.last;
            lowerer.code.push(
                Action::Line {
                    starts_loop: std::mem::take(&mut self.lines.starts_loop),
                },
                &[],
                &[],
            );
        }

        match (inst.op, ends) {
            (_, Some(block)) => self.terminate(lowerer, &inst, block),
            (Op::Phi, _) => {
                let cells = self.phi(lowerer, &inst)?;
                let scalars = cells
                    .into_iter()
                    .map(|cell| lowerer.code.read_cell(cell))
                    .collect();
                lowerer.define_result(&inst, scalars)
            }
            (Op::FunctionCall, _) => {
                let arguments = inst
                    .words_from(1)
                    .iter()
                    .map(|&id| lowerer.value(id))
                    .collect::<Result<_>>()?;
                let scalars = inline(lowerer, inst.word(0)?, arguments, Some(inst.shape()?))?;
                lowerer.define_result(&inst, scalars)
            }
            _ => lowerer.instruction(&inst),
        }
    }

    /// True for an instruction that does nothing when it runs.
    fn follow_lines(&mut self, lowerer: &Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<bool> {
        let line = match inst.op {
            Op::Line => Some(Line {
                file: inst.word(0)?,
                number: inst.word(1)?,
            }),
            Op::NoLine => None,
            Op::ExtInst if lowerer.outline.is_debug_set(inst.word(0)?) => {
                match Debug::from_u32(inst.word(1)?) {
                    Some(Debug::DebugLine) => Some(Line {
                        file: inst.word(2)?,
                        number: lowerer.constant(inst, 3)? as u32,
                    }),
                    Some(Debug::DebugNoLine) => None,
                    _ => return Ok(true),
                }
            }
            op => return Ok(matches!(op, Op::SelectionMerge | Op::LoopMerge | Op::Nop)),
        };
        self.lines.holds = line.is_some();
        self.lines.last = line.or(self.lines.last);
        Ok(true)
    }

    fn phi(&mut self, lowerer: &mut Lowerer<'_, '_>, phi: &Inst<'_>) -> Result<Vec<Scalar>> {
        let (shape, id) = phi.result.ok_or_else(mismatch)?;
        if let Some(cells) = self.phis.get(&id) {
            return Ok(cells.clone());
        }
        let cells = cells(lowerer, shape)?;
        self.phis.insert(id, cells.clone());
        Ok(cells)
    }

    /// Every lane sets the phis of every successor. Only the block that it then enters reads them.
    fn set_phis(&mut self, lowerer: &mut Lowerer<'a, '_>, block: usize) -> Result<()> {
        let label = self.function.blocks[block].0;
        for successor in std::mem::take(&mut self.graph.successors[block]) {
            let instructions = &lowerer.outline.instructions[self.function.blocks[successor].1.clone()];
            let leading = instructions
                .iter()
                .take_while(|next| matches!(next.op(), Some(Op::Phi | Op::Line | Op::NoLine | Op::ExtInst)));
            for instruction in leading {
                lowerer.work += 1 + instruction.operands.len() as u64 / 64;
                if instruction.op() != Some(Op::Phi) {
                    continue;
                }
                let phi = lowerer.decode(instruction)?;
                let cells = self.phi(lowerer, &phi)?;
                let [value, _] = phi
                    .operands
                    .as_chunks()
                    .0
                    .iter()
                    .find(|[_, from]| *from == label)
                    .ok_or_else(|| {
                        Error::invalid(format!("a phi has no value for the block %{label}"))
                            .at(instruction.location())
                    })?;
                write_cells(lowerer, &cells, *value)?;
            }
        }
        lowerer.check_size()
    }

    fn terminate(&mut self, lowerer: &mut Lowerer<'a, '_>, inst: &Inst<'_>, block: usize) -> Result<()> {
        self.set_phis(lowerer, block)?;
        let target = |label: u32| {
            let block = self
                .graph
                .by_label
                .get(&label)
                .ok_or_else(|| Error::invalid(format!("%{label} is no block of this function")))?;
            Ok::<_, Error>(self.labels[*block])
        };
        match (inst.op, &mut self.caller) {
            (Op::Branch, _) => lowerer.code.end(Exit::Jump(target(inst.word(0)?)?)),
            (Op::BranchConditional, _) => {
                let exit = Exit::Branch {
                    yes: target(inst.word(1)?)?,
                    no: target(inst.word(2)?)?,
                };
                lowerer.code.decide(lowerer.scalar(inst, 0)?, exit);
            }
            (Op::Switch, _) => {
                let selector = lowerer.scalar(inst, 0)?;
                let mut cases = Vec::new();
                for case in inst.words_from(2).chunks_exact(selector.words().count() + 1) {
                    let high = if selector.bits == 64 {
                        u64::from(case[1]) << 32
                    } else {
                        0
                    };
                    cases.push((
                        (high | u64::from(case[0])) & crate::kernel::ones(selector.bits),
                        target(case[case.len() - 1])?,
                    ));
                }
                cases.sort_unstable();
                lowerer.work += cases.len() as u64;
                lowerer.code.decide(
                    selector,
                    Exit::Switch {
                        cases,
                        default: target(inst.word(1)?)?,
                    },
                );
            }
            (Op::Return | Op::ReturnValue, Some(caller)) => {
                if inst.op == Op::ReturnValue {
                    write_cells(lowerer, &caller.result, inst.word(0)?)?;
                }
                caller.returns += 1;
                lowerer.code.end(Exit::Jump(caller.after));
            }
            (Op::Return | Op::ReturnValue | Op::Unreachable, _) => lowerer.code.end(Exit::Return),
            (Op::Kill | Op::TerminateInvocation, _) => lowerer.code.end(Exit::Kill),
            (op, _) => return Err(Error::unsupported(format!("a block that ends with Op{op:?}"))),
        }
        Ok(())
    }
}
