//! One walk over the code before any of it is written: how resources are used, and which lanes of which
//! temporaries must outlive the block that writes them.

use shader_common::Location;

use crate::{
    Error, Result,
    ir::{
        Block, BlockId, BlockProgram, Flags, FunctionId, Instruction, Kind, Mask, Merge, Op, Operand,
        Register, Role, TempId,
    },
};

bitflags::bitflags! {
    /// What the code does with a resource, an array or shared memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Use: u16 {
        const NAMED = 1;
        const READ = 1 << 1;
        const WRITTEN = 1 << 2;
        const INTEGER_ATOMIC = 1 << 3;
        const FLOAT_ATOMIC = 1 << 4;
        const SIGNED_ATOMIC = 1 << 5;
        const UNSIGNED_ATOMIC = 1 << 6;
        /// A row, or an offset within an element, is not a constant.
        const INDEXED = 1 << 7;
        /// Sampled with a depth reference.
        const COMPARED = 1 << 8;
        /// Sampled without one.
        const FILTERED = 1 << 9;
    }
}

impl Use {
    pub(super) const ATOMIC: Self = Self::INTEGER_ATOMIC.union(Self::FLOAT_ATOMIC);
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub how: Use,
    /// One past the highest constant row that is read.
    pub rows: u32,
}

/// What is known of one temporary. A run is a block, and the blocks after it that only their neighbour reaches.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TempUsage {
    /// Blocks before this position must leave the lane in its variable.
    pub needed_until: [u32; 4],
    pub written: Mask,
    /// The lanes that a run reads as floats, or as integers, before it writes them.
    pub wanted_as_float: Mask,
    pub wanted_as_integer: Mask,
    written_in_run: Mask,
    run: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Label {
    position: u32,
    predecessors: u32,
    last_predecessor: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Visit {
    Unseen,
    OnStack,
    Done,
}

#[derive(Debug, Default)]
pub(super) struct Scan {
    pub temps: Vec<TempUsage>,
    pub resources: Vec<Usage>,
    pub shared: Vec<Use>,
    pub arrays: Vec<Use>,
    /// There are functions besides the entry point, so temporaries are global.
    pub has_calls: bool,
    /// Discarded pixels may be needed for derivatives.
    pub needs_helpers: bool,
    /// A barrier orders buffers and images.
    pub orders_resources: bool,
    labels: Vec<Label>,
    functions: Vec<Visit>,
    /// Each function on the call stack, and the first of its instructions still to be searched for calls.
    call_stack: Vec<(FunctionId, u32, u32)>,
    run: u32,
    /// The position up to which a value read now must have been kept.
    horizon: u32,
    /// There is more than one block. Otherwise no temporary needs a variable, and none is followed.
    has_joins: bool,
    has_discard: bool,
    has_derivative: bool,
}

fn refill<T: Clone>(items: &mut Vec<T>, count: usize, value: T) {
    items.clear();
    items.resize(count, value);
}

impl Scan {
    pub(super) fn run(&mut self, program: &BlockProgram) -> Result<()> {
        let declarations = &program.declarations;
        refill(&mut self.temps, declarations.temps as usize, TempUsage::default());
        refill(
            &mut self.resources,
            declarations.resources.len(),
            Usage::default(),
        );
        refill(&mut self.shared, declarations.shared.len(), Use::empty());
        refill(&mut self.arrays, declarations.arrays.len(), Use::empty());
        (
            self.needs_helpers,
            self.orders_resources,
            self.has_discard,
            self.has_derivative,
        ) = Default::default();
        (self.run, self.has_joins) = (0, program.blocks.len() > 1);
        if let [only] = &program.blocks[..] {
            // Most shaders. The writer refuses a call of the entry point, which is the only call possible here.
            self.has_calls = false;
            self.block(program, only);
            return Ok(());
        }
        self.find_called_functions(program)?;
        self.count_predecessors(program);
        let mut has_loop = false;
        for (function, span) in (0..).zip(&program.functions) {
            if !self.is_called(FunctionId(function)) {
                continue;
            }
            let mut loop_end = 0;
            for (position, block) in (span.start..).zip(span.of(&program.blocks)) {
                if let Some(Merge::Loop { merge, .. }) = block.merge {
                    loop_end = loop_end.max(self.labels[merge.index()].position);
                    has_loop = true;
                }
                self.horizon = if self.has_calls {
                    u32::MAX
                } else {
                    position.max(loop_end)
                };
                self.run += u32::from(!self.continues_run(block, position));
                self.block(program, block);
            }
        }
        self.needs_helpers |= self.has_derivative && (has_loop || self.has_calls);
        Ok(())
    }

    pub(super) fn is_called(&self, function: FunctionId) -> bool {
        !self.has_joins || self.functions[function.index()] == Visit::Done
    }

    /// Whether only the block before this one leads to it, so that all that was known there still holds.
    pub(super) fn continues_run(&self, block: &Block, position: u32) -> bool {
        let is_only_way = |label: Label| label.predecessors == 1 && label.last_predecessor + 1 == position;
        self.has_joins && is_only_way(self.labels[block.label.index()])
    }

    /// Whether a case of the switch at `header` is also reached from a later block.
    pub(super) fn is_fallen_into(&self, case: BlockId, header: u32) -> bool {
        self.labels[case.index()].last_predecessor != header
    }

    fn find_called_functions(&mut self, program: &BlockProgram) -> Result<()> {
        refill(&mut self.functions, program.functions.len(), Visit::Unseen);
        self.has_calls = false;
        self.call_stack.clear();
        self.call_stack.push((FunctionId::MAIN, 0, 0));
        while let Some((function, block, skip)) = self.call_stack.pop() {
            self.functions[function.index()] = Visit::OnStack;
            let blocks = &program.functions[function.index()].of(&program.blocks)[block as usize..];
            let Some((callee, block, skip, location)) = next_call(program, blocks, block, skip) else {
                self.functions[function.index()] = Visit::Done;
                continue;
            };
            self.has_calls = true;
            self.call_stack.push((function, block, skip));
            match self.functions[callee.index()] {
                Visit::Unseen => self.call_stack.push((callee, 0, 0)),
                Visit::OnStack => return Err(Error::invalid("a function calls itself").at(location)),
                Visit::Done => {}
            }
        }
        Ok(())
    }

    fn count_predecessors(&mut self, program: &BlockProgram) {
        refill(&mut self.labels, program.blocks.len(), Label::default());
        for (position, block) in (0..).zip(&program.blocks) {
            self.labels[block.label.index()].position = position;
            for target in program.successors(&block.terminator) {
                let label = &mut self.labels[target.index()];
                (label.predecessors, label.last_predecessor) = (label.predecessors + 1, position);
            }
        }
    }

    #[inline(never)]
    fn block(&mut self, program: &BlockProgram, block: &Block) {
        for instruction in block.instructions.of(&program.instructions) {
            let operands = instruction.operands.of(&program.operands);
            if self.has_joins || !instruction.op.is_arithmetic() || instruction.op.is_derivative() {
                self.instruction(instruction, operands);
            } else if let [destination, sources @ ..] = operands {
                let others = sources
                    .iter()
                    .filter(|it| !matches!(it.register, Register::Temp(_) | Register::Immediate(_)));
                others.for_each(|source| self.other_source(source));
                self.destination(destination);
            }
        }
        if let Some(operand) = block.terminator.operand() {
            self.source(&program.operands[operand.index()], Mask::X, Kind::Scalar);
        }
    }

    #[inline(always)]
    fn instruction(&mut self, instruction: &Instruction, operands: &[Operand]) {
        let (op, info) = (instruction.op, instruction.op.info());
        let (destination, sources, lanes) = match operands {
            [first, rest @ ..] if info.result.is_some() => {
                let is_wide = instruction.flags.intersects(Flags::WIDE);
                let pairs =
                    || super::arithmetic::elements(first.mask).fold(Mask::NONE, |all, pair| all | pair);
                (Some(first), rest, if is_wide { pairs() } else { first.mask })
            }
            _ => (None, operands, Mask::ALL),
        };
        for (source, &kind) in std::iter::zip(sources, info.sources) {
            match source.register {
                Register::Immediate(_) => {}
                Register::Temp(temp) => {
                    let positions = match (kind, op) {
                        (Kind::Scalar, _) => Mask::X,
                        (Kind::Floats, Op::Dot2) => Mask::XY,
                        (Kind::Floats, Op::Dot3) => Mask::XYZ,
                        (Kind::Words, Op::Store) => sources[0].mask,
                        (Kind::Floats | Kind::Words, _) => Mask::ALL,
                        _ => lanes,
                    };
                    self.read(temp, source.swizzle.lanes_at(positions), kind);
                }
                _ => self.other_source(source),
            }
        }
        if op.is_arithmetic() {
            if op.is_derivative() {
                self.derivative();
            }
        } else {
            self.effects(instruction, sources);
        }
        if let Some(destination) = destination {
            self.destination(destination);
        }
    }

    /// All that an instruction does apart from reading its fixed sources and writing its result.
    #[inline(never)]
    fn effects(&mut self, instruction: &Instruction, sources: &[Operand]) {
        let optional = &sources[instruction.op.info().sources.len()..];
        let has = |role| optional.iter().any(|operand| operand.role == role);
        optional
            .iter()
            .filter(|o| o.role != Role::Status)
            .for_each(|o| self.source(o, Mask::ALL, Kind::Words));
        optional
            .iter()
            .filter(|o| o.role == Role::Status)
            .for_each(|status| self.destination(status));
        let offset = || {
            if sources[2].as_u32().is_some() {
                Use::empty()
            } else {
                Use::INDEXED
            }
        };
        let atomic = |kind| Use::READ | Use::WRITTEN | Use::INDEXED | kind;
        match instruction.op {
            Op::Load => self.object(&sources[0], Use::READ | offset()),
            Op::Store => self.object(&sources[0], Use::WRITTEN | offset()),
            Op::Fetch => self.object(&sources[0], Use::READ),
            Op::WriteTexel => self.object(&sources[0], Use::WRITTEN),
            Op::AtomicFAdd => self.object(&sources[0], atomic(Use::FLOAT_ATOMIC)),
            Op::AtomicIMin | Op::AtomicIMax => {
                self.object(&sources[0], atomic(Use::INTEGER_ATOMIC | Use::SIGNED_ATOMIC))
            }
            Op::AtomicUMin | Op::AtomicUMax => {
                self.object(&sources[0], atomic(Use::INTEGER_ATOMIC | Use::UNSIGNED_ATOMIC))
            }
            op if op.is_atomic() => self.object(&sources[0], atomic(Use::INTEGER_ATOMIC)),
            Op::Sample | Op::Gather => {
                let how = if has(Role::Reference) {
                    Use::COMPARED
                } else {
                    Use::FILTERED
                };
                sources[..2]
                    .iter()
                    .for_each(|object| self.object(object, Use::READ | how));
                if instruction.op == Op::Sample && !has(Role::Level) && !has(Role::GradientX) {
                    self.derivative();
                }
            }
            Op::QueryLevel => self.derivative(),
            Op::DiscardIf => self.has_discard = true,
            Op::IsHelper | Op::BeginInterlock => self.needs_helpers = true,
            Op::Barrier => {
                self.orders_resources |= instruction.flags.intersects(Flags::GROUP | Flags::DEVICE)
            }
            Op::Call => self.run += 1,
            _ => {}
        }
    }

    fn derivative(&mut self) {
        self.has_derivative = true;
        self.needs_helpers |= self.has_discard;
    }

    fn object(&mut self, operand: &Operand, how: Use) {
        match operand.register {
            Register::Resource(id, _) => self.resources[id.index()].how |= how,
            Register::Shared(id) => self.shared[id.index()] |= how,
            _ => {}
        }
    }

    #[inline]
    fn source(&mut self, operand: &Operand, positions: Mask, kind: Kind) {
        match operand.register {
            Register::Temp(temp) => self.read(temp, operand.swizzle.lanes_at(positions), kind),
            _ => self.other_source(operand),
        }
    }

    fn other_source(&mut self, operand: &Operand) {
        match operand.register {
            Register::Constant { buffer, row, .. } => {
                let usage = &mut self.resources[buffer.index()];
                usage.how |= Use::NAMED;
                match row.relative {
                    Some(_) => usage.how |= Use::INDEXED,
                    None => usage.rows = usage.rows.max(row.offset.saturating_add(1)),
                }
            }
            Register::Resource(id, _) => self.resources[id.index()].how |= Use::NAMED,
            _ => {}
        }
        self.indices(&operand.register);
    }

    #[inline(always)]
    fn indices(&mut self, register: &Register) {
        for index in register.indices() {
            if let Some(lane) = index.relative {
                self.read(lane.temp(), Mask::lane(lane.lane()), Kind::Scalar);
            }
        }
    }

    #[inline(always)]
    fn read(&mut self, temp: TempId, lanes: Mask, kind: Kind) {
        let usage = &mut self.temps[temp.index()];
        let exposed = if usage.run == self.run {
            lanes & !usage.written_in_run
        } else {
            lanes
        };
        if exposed.is_empty() {
            return;
        }
        exposed
            .lanes()
            .for_each(|lane| usage.needed_until[usize::from(lane)] = self.horizon);
        match kind {
            Kind::Float | Kind::Floats => usage.wanted_as_float |= exposed,
            Kind::Bits | Kind::Words => {}
            _ => usage.wanted_as_integer |= exposed,
        }
    }

    #[inline(always)]
    fn destination(&mut self, operand: &Operand) {
        match operand.register {
            Register::Temp(_) if !self.has_joins => return,
            Register::Temp(temp) => {
                let usage = &mut self.temps[temp.index()];
                let before = if usage.run == self.run {
                    usage.written_in_run
                } else {
                    Mask::NONE
                };
                (usage.run, usage.written_in_run) = (self.run, before | operand.mask);
                usage.written |= operand.mask;
                return;
            }
            Register::Array(array, index) if index.relative.is_some() => {
                self.arrays[array.index()] |= Use::INDEXED
            }
            _ => {}
        }
        self.indices(&operand.register);
    }
}

/// The first call in `blocks`, which start at block `first` of their function, after `skip` instructions:
/// its callee, where to go on searching, and its location.
fn next_call(
    program: &BlockProgram,
    blocks: &[Block],
    first: u32,
    mut skip: u32,
) -> Option<(FunctionId, u32, u32, Location)> {
    for (number, block) in (first..).zip(blocks) {
        let instructions = &block.instructions.of(&program.instructions)[skip as usize..];
        for (after, call) in (skip + 1..)
            .zip(instructions)
            .filter(|(_, each)| each.op == Op::Call)
        {
            if let [
                Operand {
                    register: Register::Function(callee),
                    ..
                },
            ] = call.operands.of(&program.operands)
            {
                return Some((*callee, number, after, call.location));
            }
        }
        skip = 0;
    }
    None
}
