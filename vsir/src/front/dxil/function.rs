//! One function: its blocks in structured order, its phis, and the instructions in between.

use dxil::{BlockId, Body, FunctionId, Instruction, Operation, Type, ValueId, ValueKind, shader::Properties};
use shader_common::{Limit, Stage};

use super::{
    Declared, Shader, instructions, operations,
    quad_order::QuadOrder,
    writer::{Call, Scalar, Slot, Values, Writer, ZERO},
};
use crate::{
    Error, Result,
    front::{
        d3d::Bank,
        structure::{Block, Graph, Step, Structurer},
    },
    ir::{Builder, Flags, Index, Mask, Op, Operand, TempId},
};

/// The buffers for lifting a function, kept for the next one.
#[derive(Debug, Default)]
pub(super) struct Functions {
    body: Body,
    graph: Graph,
    structurer: Structurer,
    values: Values,
    notes: Vec<Note>,
    copies: Vec<Copy>,
}

/// What must be known of an instruction before it is lifted.
#[derive(Clone, Copy, Debug, Default)]
struct Note {
    /// One bit for each member of its result that is extracted.
    extracted: u8,
    is_precise: bool,
    /// For a phi, the temporary that the edges write.
    incoming: Option<TempId>,
}

/// What an edge does for one phi.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Copy {
    edge: [Block; 2],
    phi: u32,
    value: ValueId,
}

impl Functions {
    /// Lifts a function into the open one of `out`. `outputs` is the bank to copy out when it returns.
    pub fn lift(
        &mut self,
        shader: &Shader<'_>,
        function: FunctionId,
        outputs: Option<Bank>,
        declared: &mut Declared,
        out: &mut Builder,
    ) -> Result<()> {
        shader.module.read_body(function, &mut self.body)?;
        self.take_notes(shader);
        let steps = if self.body.block_count() == 1 && self.body.successors(BlockId(0)).next().is_none() {
            &[Step::Code(0), Step::Return]
        } else {
            self.make_graph();
            self.structurer
                .run(&self.graph, &shader.options.limits)
                .map_err(|error| error.at(self.body.location(0)))?
        };

        let scope = shader.module.scope_of(&self.body);
        let mut lifter = Lifter {
            writer: Writer {
                out,
                shader,
                scope,
                values: &mut self.values,
                flags: shader.flags,
                constant_steps: 0,
            },
            body: &self.body,
            notes: &mut self.notes,
            copies: &self.copies,
            declared,
            outputs,
            next: None,
        };
        if shader.stage == Stage::Pixel && orders_a_heap(shader, &self.body) {
            lifter.declared.resources.interlock.open(lifter.writer.out)?;
        }
        let signatures = &mut lifter.declared.signatures;
        signatures.quad_order = QuadOrder::new(&mut lifter.writer, &signatures.varyings, &self.body);
        lifter.declared.memory.initialise(&mut lifter.writer)?;
        for (position, &step) in steps.iter().enumerate() {
            lifter
                .step(step, position + 1 == steps.len())
                .map_err(|error| error.at(lifter.writer.out.location()))?;
        }
        Ok(())
    }

    fn take_notes(&mut self, shader: &Shader<'_>) {
        let body = &self.body;
        let scope = shader.module.scope_of(body);
        self.values.members.clear();
        self.values.slots.clear();
        self.values.slots.resize(body.instructions().len(), Slot::Nothing);
        self.notes.clear();
        self.notes.resize(body.instructions().len(), Note::default());
        self.copies.clear();

        for block in 0..body.block_count() as u32 {
            for index in body.block(BlockId(block)) {
                match body.instructions()[index].operation {
                    Operation::ExtractValue { aggregate, indices } => {
                        if let (ValueKind::Instruction(source), &[member @ ..8]) =
                            (scope.value(aggregate).kind, scope.words(indices))
                        {
                            self.notes[source.index()].extracted |= 1 << member;
                        }
                    }
                    Operation::Phi { incoming } => {
                        let copy = |edge: &dxil::Edge| Copy {
                            edge: [edge.block.0, block],
                            phi: index as u32,
                            value: edge.value,
                        };
                        self.copies.extend(body.edges(incoming).iter().map(copy));
                    }
                    _ => {}
                }
            }
        }
        self.copies.sort_unstable();
        self.copies.dedup();

        if !body.attachments().is_empty() {
            let precise = shader.module.attachment_kind("dx.precise");
            for attachment in body.attachments().iter().filter(|it| Some(it.kind) == precise) {
                self.notes[attachment.instruction.index()].is_precise = true;
            }
        }
    }

    /// No branch is folded: DXC keeps a wave operation inside its loop by branching on a constant.
    fn make_graph(&mut self) {
        self.graph.clear();
        for block in (0..self.body.block_count() as u32).map(BlockId) {
            let is_switch = matches!(self.body.terminator(block).operation, Operation::Switch { .. });
            self.graph.push(
                self.body.successors(block).map(|successor| successor.0),
                is_switch,
            );
        }
    }
}

/// Whether the code takes a rasterizer-ordered view from a heap, which no declaration tells beforehand.
fn orders_a_heap(shader: &Shader<'_>, body: &Body) -> bool {
    let is_ordered = |instruction: &Instruction| match shader.module.op(body, &instruction.operation) {
        Some((dxil::Op::ANNOTATE_HANDLE, &[_, properties])) => {
            let basic = shader.module.scope_of(body).member(properties, 0);
            basic.is_some_and(|basic| Properties::from_annotation([basic as u32, 0]).rasterizer_ordered)
        }
        _ => false,
    };
    shader.model >= 6 && body.instructions().iter().any(is_ordered)
}

struct Lifter<'a> {
    writer: Writer<'a>,
    body: &'a Body,
    notes: &'a mut [Note],
    copies: &'a [Copy],
    declared: &'a mut Declared,
    outputs: Option<Bank>,
    /// The temporary that says where a waiting path is heading.
    next: Option<TempId>,
}

impl Lifter<'_> {
    fn step(&mut self, step: Step, is_last: bool) -> Result<()> {
        match step {
            Step::Code(block) => self.code(BlockId(block))?,
            Step::Edge { from, to } => self.edge([from, to])?,
            Step::Return => self.leave(is_last),
            Step::If { block, first } => {
                if let Operation::BranchIf { condition, .. } = self.terminator(block) {
                    let condition = self.writer.read(condition)?;
                    self.writer.out.emit_with(
                        Op::If,
                        if first { Flags::empty() } else { Flags::ZERO },
                        &[condition],
                    );
                }
            }
            Step::Switch(block) => self.switch(block)?,
            Step::Case { block, successor } => self.case(block, successor)?,
            Step::SetNext(target) => {
                let next = self.next().masked(Mask::X);
                self.writer
                    .out
                    .emit(Op::Mov, &[next, Operand::u32(target.number())]);
            }
            Step::IfNext(target) | Step::BreakUnlessNext(target) => {
                let (test, op) = if step == Step::IfNext(target) {
                    (Op::IEq, Op::If)
                } else {
                    (Op::INe, Op::BreakIf)
                };
                let sources = [self.next(), Operand::u32(target.number())];
                let holds = self.writer.word(test, &sources);
                self.writer.out.emit(op, &[holds]);
            }
            Step::Else => self.writer.out.begin_else(),
            Step::EndIf => self.writer.out.end_if(),
            Step::EndSwitch => self.writer.out.emit(Op::EndSwitch, &[]),
            Step::Loop => self.writer.out.emit(Op::Loop, &[]),
            Step::EndLoop => self.writer.out.emit(Op::EndLoop, &[]),
            Step::Break => self.writer.out.emit(Op::Break, &[]),
            Step::Continue => self.writer.out.emit(Op::Continue, &[]),
        }
        self.check_size()
    }

    #[inline]
    fn check_size(&self) -> Result<()> {
        Ok(self
            .writer
            .shader
            .options
            .limits
            .check(Limit::Instructions, self.writer.out.instruction_count())?)
    }

    fn next(&mut self) -> Operand {
        Operand::temp(*self.next.get_or_insert_with(|| self.writer.out.temps(1))).splat(0)
    }

    fn terminator(&mut self, block: Block) -> Operation {
        self.writer
            .out
            .at(self.body.location(self.body.block(BlockId(block)).end - 1));
        self.body.terminator(BlockId(block)).operation
    }

    fn leave(&mut self, is_last: bool) {
        if let Some(bank) = self.outputs {
            self.declared
                .signatures
                .varyings
                .copy_outputs(self.writer.out, bank, 0);
        }
        self.declared.resources.interlock.leave(self.writer.out);
        if !is_last {
            self.writer.out.emit(Op::Return, &[]);
        }
    }

    /// VSIR's labels have 32 bits, so a wider selector is first turned into the position of its case.
    fn switch(&mut self, block: Block) -> Result<()> {
        let Operation::Switch { selector, cases, .. } = self.terminator(block) else {
            return Ok(());
        };
        let writer = &mut self.writer;
        let mut chosen = writer.read_extended(selector, false)?;
        if writer.scalar_of(selector)?.is_wide() {
            let wide = std::mem::replace(&mut chosen, ZERO);
            for (position, case) in (1..).zip(self.body.edges(cases)) {
                let label = writer.read(case.value)?;
                let is_it = writer.convert(Op::IEq, Scalar::LONG, Scalar::BOOL, &[wide, label]);
                chosen = writer.word(Op::Select, &[is_it, Operand::u32(position), chosen]);
            }
        }
        writer.out.emit(Op::Switch, &[chosen]);
        Ok(())
    }

    fn case(&mut self, block: Block, successor: u32) -> Result<()> {
        match (self.terminator(block), successor.checked_sub(1)) {
            (Operation::Switch { selector, cases, .. }, Some(case)) => {
                let value = self
                    .writer
                    .constant(self.body.edges(cases)[case as usize].value)?;
                let label = if self.writer.scalar_of(selector)?.is_wide() {
                    successor
                } else {
                    value
                };
                self.writer.out.emit(Op::Case, &[Operand::u32(label)]);
            }
            _ => self.writer.out.emit(Op::Default, &[]),
        }
        Ok(())
    }

    /// No copy reads what another writes, since each phi's block starts by copying its temporary again.
    fn edge(&mut self, edge: [Block; 2]) -> Result<()> {
        let first = self.copies.partition_point(|copy| copy.edge < edge);
        for copy in self.copies[first..].iter().take_while(|copy| copy.edge == edge) {
            if self.writer.scope.value(copy.value).kind == ValueKind::Undef {
                continue;
            }
            let phi = copy.phi as usize;
            self.writer.out.at(self.body.location(phi));
            let (value, mask) = match self.writer.scope.type_of(copy.value) {
                ty @ (Type::Integer { .. } | Type::Float { .. }) => {
                    (self.writer.read(copy.value)?, Scalar::of(ty)?.mask())
                }
                _ => {
                    let object = self.object(copy.value)?;
                    let known = &mut self.writer.values.slots[phi];
                    *known = either(*known, object)?;
                    (self.position(object), Mask::X)
                }
            };
            let incoming = *self.notes[phi]
                .incoming
                .get_or_insert_with(|| self.writer.out.value_temp());
            self.writer
                .out
                .emit(Op::Mov, &[Operand::temp(incoming).masked(mask), value]);
        }
        Ok(())
    }

    /// A pointer or a handle.
    fn object(&mut self, value: ValueId) -> Result<Slot> {
        match self.writer.slot(value) {
            handle @ Slot::Handle(_) => Ok(handle),
            _ if matches!(self.writer.scope.type_of(value), Type::Pointer { .. }) => self
                .declared
                .memory
                .pointer(&mut self.writer, value)
                .map(Slot::Pointer),
            _ => Err(Error::unsupported("a choice between structs or vectors")),
        }
    }

    /// Where in its object a pointer or a handle is.
    fn position(&mut self, mut object: Slot) -> Operand {
        index_of(&mut object).map_or(ZERO, |index| self.writer.out.index_value(*index))
    }

    fn moved(&mut self, mut object: Slot, position: Operand) -> Slot {
        if let Some(index) = index_of(&mut object) {
            *index = self.writer.index(position);
        }
        object
    }

    fn code(&mut self, block: BlockId) -> Result<()> {
        for index in self.body.block(block) {
            let instruction = &self.body.instructions()[index];
            self.writer.out.at(self.body.location(index));
            self.writer.flags = self.writer.shader.flags;
            if self.notes[index].is_precise {
                self.writer.flags |= Flags::PRECISE;
            }
            self.writer.values.slots[index] = self.instruction(index, instruction)?;
            if self.writer.out.register_names().is_some() {
                self.show(index, instruction);
            }
            self.check_size()?;
        }
        Ok(())
    }

    /// Gives a debugger an instruction's result, under `#` and the instruction's number.
    #[cold]
    fn show(&mut self, index: usize, instruction: &Instruction) {
        let scalar = instruction
            .result
            .and_then(|result| self.writer.scalar_of(result).ok());
        if let (Slot::Scalar(value), Some(scalar)) = (self.writer.values.slots[index], scalar) {
            self.writer
                .out
                .show(format_args!("#{index}"), value, scalar.mask());
        }
    }

    #[inline]
    fn instruction(&mut self, index: usize, instruction: &Instruction) -> Result<Slot> {
        let writer = &mut self.writer;
        let memory = &mut self.declared.memory;
        let scope = writer.scope;
        let result = instruction.result.map(|result| scope.value(result).ty);
        let ty = || result.map_or(Type::Void, |ty| scope.ty(ty));
        let is_scalar = || matches!(ty(), Type::Integer { .. } | Type::Float { .. });

        Ok(match instruction.operation {
            Operation::Call { callee, .. } => {
                match writer.shader.module.op(self.body, &instruction.operation) {
                    Some((op, arguments)) => {
                        let call = Call {
                            op,
                            arguments,
                            result,
                            extracted: self.notes[index].extracted,
                        };
                        operations::lift(writer, self.declared, &call)?
                    }
                    None => return other_call(writer, callee),
                }
            }
            Operation::Binary { op, lhs, rhs, flags } => {
                if !flags.is_fast() {
                    writer.flags |= Flags::PRECISE;
                }
                instructions::binary(writer, op, lhs, rhs)?.into()
            }
            Operation::ExtractValue { aggregate, indices } => {
                instructions::extract(writer, aggregate, scope.words(indices))?.into()
            }
            Operation::Compare {
                predicate, lhs, rhs, ..
            } => instructions::compare(writer, predicate, lhs, rhs)?.into(),
            Operation::Cast { value, .. } if matches!(ty(), Type::Pointer { .. }) => {
                Slot::Pointer(memory.pointer(writer, value)?)
            }
            Operation::Cast { op, value } => instructions::cast(writer, op, value, Scalar::of(ty())?)?.into(),
            Operation::Select {
                condition,
                if_true,
                if_false,
            } if is_scalar() => {
                let sources: [Operand; 3] = writer.read_all(&[condition, if_true, if_false])?;
                writer.on_bits(Op::Select, Scalar::of(ty())?, &sources).into()
            }
            Operation::Select {
                condition,
                if_true,
                if_false,
            } => self.select_object(condition, [if_true, if_false])?,
            Operation::Phi { .. } => {
                let incoming = self.notes[index]
                    .incoming
                    .get_or_insert_with(|| writer.out.value_temp());
                let scalar = if is_scalar() {
                    Scalar::of(ty())?
                } else {
                    Scalar::WORD
                };
                let value = writer.copy(scalar, Operand::temp(*incoming));
                if is_scalar() {
                    value.into()
                } else {
                    self.moved(self.writer.values.slots[index], value)
                }
            }
            Operation::Alloca { pointee, count, .. } => {
                Slot::Pointer(memory.allocate(writer, pointee, count)?)
            }
            Operation::Gep { base, indices, .. } => {
                Slot::Pointer(memory.step(writer, base, scope.values(indices))?)
            }
            Operation::Load { pointer, .. } => memory.load(writer, pointer, Scalar::of(ty())?)?.into(),
            Operation::Store { pointer, value, .. } => memory.store(writer, pointer, value)?,
            Operation::Atomic {
                op, pointer, value, ..
            } => memory.atomic(writer, op, pointer, value)?.into(),
            Operation::CompareExchange {
                pointer,
                expected,
                value,
                ..
            } => memory.compare_exchange(writer, pointer, expected, value)?,
            Operation::Fence { .. } => return Err(Error::unsupported("LLVM's `fence`")),
            Operation::InsertValue { .. } => return Err(Error::unsupported("LLVM's `insertvalue`")),
            Operation::ExtractElement { .. }
            | Operation::InsertElement { .. }
            | Operation::ShuffleVector { .. } => {
                return Err(Error::unsupported(
                    "an operation on a whole vector, as shader model 6.9 has,",
                ));
            }
            // The steps that follow the block stand for these.
            Operation::Branch { .. }
            | Operation::BranchIf { .. }
            | Operation::Switch { .. }
            | Operation::Return { .. }
            | Operation::Unreachable => Slot::Nothing,
        })
    }

    fn select_object(&mut self, condition: ValueId, [if_true, if_false]: [ValueId; 2]) -> Result<Slot> {
        let objects = [self.object(if_true)?, self.object(if_false)?];
        let sources = [
            self.writer.read(condition)?,
            self.position(objects[0]),
            self.position(objects[1]),
        ];
        let position = self.writer.word(Op::Select, &sources);
        Ok(self.moved(either(objects[0], objects[1])?, position))
    }
}

fn index_of(object: &mut Slot) -> Option<&mut Index> {
    match object {
        Slot::Pointer(pointer) => Some(&mut pointer.offset),
        Slot::Handle(handle) => Some(&mut handle.index),
        _ => None,
    }
}

/// The object that both sides of a choice are in. Only the position in it can be chosen at run time.
fn either(first: Slot, second: Slot) -> Result<Slot> {
    match (first, second) {
        (Slot::Pointer(a), Slot::Pointer(b)) if a.object == b.object => Ok(first),
        (Slot::Handle(mut a), Slot::Handle(b)) if a.resource == b.resource => {
            a.non_uniform = true;
            Ok(Slot::Handle(a))
        }
        (Slot::Nothing, _) => Ok(second),
        _ => Err(Error::unsupported(
            "a choice between different resources or variables",
        )),
    }
}

#[cold]
fn other_call(writer: &Writer<'_>, callee: ValueId) -> Result<Slot> {
    let ValueKind::Function(function) = writer.scope.value(callee).kind else {
        return Err(Error::unsupported("a call through a pointer"));
    };
    let name = writer.scope.name(writer.shader.module.function(function).name);
    if name.starts_with(b"llvm.lifetime.") || name.starts_with(b"llvm.dbg.") {
        return Ok(Slot::Nothing);
    }
    Err(Error::unsupported(format!(
        "a call between functions (of `{}`)",
        name.escape_ascii()
    )))
}
