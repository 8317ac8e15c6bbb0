//! One walk over the code before any of it is written: how resources are used, and which lanes of which
//! temporaries must outlive the block that writes them.

mod calls;
mod liveness;

pub use self::liveness::TempUsage;
use self::{calls::Calls, liveness::Liveness};
use crate::{
    Result,
    ir::{
        Arithmetic, AtomicOp, Block, BlockId, BlockProgram, CallOp, Class, Flags, FunctionId, ImageOp,
        Instruction, Kind, Mask, MemoryOp, Merge, Op, Operand, PixelOp, Register, Role, SyncOp,
    },
};

bitflags::bitflags! {
    /// What the code does with a resource, an array or shared memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Use: u16 {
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
    pub const ATOMIC: Self = Self::INTEGER_ATOMIC.union(Self::FLOAT_ATOMIC);
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub how: Use,
    /// One past the highest constant row that is read.
    pub rows: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Label {
    position: u32,
    predecessors: u32,
    last_predecessor: u32,
}

#[derive(Debug, Default)]
pub struct Scan {
    pub resources: Vec<Usage>,
    pub shared: Vec<Use>,
    pub arrays: Vec<Use>,
    pub temps: Liveness,
    /// There are functions besides the entry point, so temporaries are global.
    pub has_calls: bool,
    /// Discarded pixels may be needed for derivatives.
    pub needs_helpers: bool,
    /// A barrier orders buffers and images.
    pub orders_resources: bool,
    labels: Vec<Label>,
    calls: Calls,
    /// There is more than one block. Otherwise no temporary needs a variable, and none is followed.
    has_joins: bool,
    has_discard: bool,
    has_derivative: bool,
}

fn refill<T: Clone + Default>(items: &mut Vec<T>, count: usize) {
    items.clear();
    items.resize(count, T::default());
}

impl Scan {
    pub fn run(&mut self, program: &BlockProgram) -> Result<()> {
        self.reset(program);
        // Most shaders. The only call possible here is of the entry point, which is refused later.
        if let [only] = &program.blocks[..] {
            self.block(program, only);
            return Ok(());
        }

        self.has_calls = self.calls.follow(program)?;
        self.count_predecessors(program);
        let mut has_loop = false;
        for (function, span) in (0..).map(FunctionId).zip(&program.functions) {
            if !self.is_called(function) {
                continue;
            }
            let mut loop_end = 0;
            for (position, block) in (span.start..).zip(span.of(&program.blocks)) {
                if let Some(Merge::Loop { merge, .. }) = block.merge {
                    loop_end = loop_end.max(self.labels[merge.index()].position);
                    has_loop = true;
                }
                // A read in a loop may see a write from anywhere in it, and one in a function any write.
                self.temps.horizon = if self.has_calls {
                    u32::MAX
                } else {
                    position.max(loop_end)
                };
                if !self.continues_run(block, position) {
                    self.temps.begin_run();
                }
                self.block(program, block);
            }
        }

        // There a derivative may follow a discard that stands after it.
        self.needs_helpers |= self.has_derivative && (has_loop || self.has_calls);
        Ok(())
    }

    pub fn is_called(&self, function: FunctionId) -> bool {
        !self.has_joins || self.calls.reaches(function)
    }

    /// Whether only the block before this one leads to it, so that all that was known there still holds.
    pub fn continues_run(&self, block: &Block, position: u32) -> bool {
        let is_only_way = |label: Label| label.predecessors == 1 && label.last_predecessor + 1 == position;
        self.has_joins && is_only_way(self.labels[block.label.index()])
    }

    /// Whether a case of the switch at `header` is also reached from a later block.
    pub fn is_fallen_into(&self, case: BlockId, header: u32) -> bool {
        self.labels[case.index()].last_predecessor != header
    }

    fn reset(&mut self, program: &BlockProgram) {
        let declarations = &program.declarations;
        refill(&mut self.resources, declarations.resources.len());
        refill(&mut self.shared, declarations.shared.len());
        refill(&mut self.arrays, declarations.arrays.len());
        self.temps.reset(declarations.temps);
        self.has_joins = program.blocks.len() > 1;
        self.has_calls = false;
        self.needs_helpers = false;
        self.orders_resources = false;
        self.has_discard = false;
        self.has_derivative = false;
    }

    fn count_predecessors(&mut self, program: &BlockProgram) {
        refill(&mut self.labels, program.blocks.len());
        for (position, block) in (0..).zip(&program.blocks) {
            self.labels[block.label.index()].position = position;
            for target in program.successors(&block.terminator) {
                let label = &mut self.labels[target.index()];
                label.predecessors += 1;
                label.last_predecessor = position;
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
                // With one block, temporaries are of no interest.
                for source in sources {
                    if !matches!(source.register, Register::Temp(_) | Register::Immediate(_)) {
                        self.other_source(source);
                    }
                }
                self.destination(destination);
            }
        }
        if let Some(operand) = block.terminator.operand() {
            self.source(&program.operands[operand.index()], Mask::X, Kind::Scalar);
        }
    }

    #[inline(always)]
    fn instruction(&mut self, instruction: &Instruction, operands: &[Operand]) {
        let info = instruction.op.info();
        let (destination, sources) = match operands {
            [destination, sources @ ..] if info.result.is_some() => (Some(destination), sources),
            sources => (None, sources),
        };
        let mut lanes = destination.map_or(Mask::ALL, |destination| destination.mask);
        if instruction.flags.intersects(Flags::WIDE) {
            lanes = elements(lanes).fold(Mask::NONE, |all, pair| all | pair);
        }

        for (source, &kind) in sources.iter().zip(info.sources) {
            if let Register::Temp(temp) = source.register {
                let positions = positions_read(instruction.op, kind, sources, lanes);
                self.temps.read(temp, source.swizzle.lanes_at(positions), kind);
            } else if !matches!(source.register, Register::Immediate(_)) {
                self.other_source(source);
            }
        }
        if !instruction.op.is_arithmetic() || instruction.op.is_derivative() {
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
        for source in optional.iter().filter(|operand| operand.role != Role::Status) {
            self.source(source, Mask::ALL, Kind::Words);
        }
        for status in optional.iter().filter(|operand| operand.role == Role::Status) {
            self.destination(status);
        }

        match instruction.op.class() {
            Class::Memory(op) => self.object(&sources[0], memory_use(op, sources)),
            Class::Atomic(op) => self.object(&sources[0], atomic_use(op)),
            Class::Image(op) => self.image(op, sources),
            Class::Arithmetic(op) => {
                if matches!(op, Arithmetic::Derivative(_)) {
                    self.derivative();
                }
            }
            Class::Pixel(PixelOp::DiscardIf) => self.has_discard = true,
            // Every pixel must reach the interlock's end, which one that was killed does not.
            Class::Pixel(PixelOp::IsHelper) | Class::Sync(SyncOp::BeginInterlock) => {
                self.needs_helpers = true
            }
            Class::Sync(SyncOp::Barrier) => {
                self.orders_resources |= instruction.flags.intersects(Flags::GROUP | Flags::DEVICE);
            }
            Class::Call(CallOp::Call) => self.temps.begin_run(),
            Class::Sync(SyncOp::EndInterlock)
            | Class::Interpolate(_)
            | Class::Geometry(_)
            | Class::Wave(_)
            | Class::Flow(_) => {}
        }
    }

    fn image(&mut self, op: ImageOp, sources: &[Operand]) {
        let has = |role| sources.iter().any(|operand| operand.role == role);
        match op {
            ImageOp::Fetch => self.object(&sources[0], Use::READ),
            ImageOp::WriteTexel => self.object(&sources[0], Use::WRITTEN),
            ImageOp::Sample | ImageOp::Gather => {
                let how = if has(Role::Reference) {
                    Use::COMPARED
                } else {
                    Use::FILTERED
                };
                self.object(&sources[0], Use::READ | how);
                self.object(&sources[1], Use::READ | how);
                if op == ImageOp::Sample && !has(Role::Level) && !has(Role::GradientX) {
                    self.derivative();
                }
            }
            ImageOp::QueryLevel => self.derivative(),
            ImageOp::ImageSize | ImageOp::ImageLevels | ImageOp::ImageSamples | ImageOp::Resident => {}
        }
    }

    fn derivative(&mut self) {
        self.has_derivative = true;
        self.needs_helpers |= self.has_discard;
    }

    fn object(&mut self, operand: &Operand, how: Use) {
        if let Register::Resource(id, _) = operand.register {
            self.resources[id.index()].how |= how;
        } else if let Register::Shared(id) = operand.register {
            self.shared[id.index()] |= how;
        }
    }

    #[inline]
    fn source(&mut self, operand: &Operand, positions: Mask, kind: Kind) {
        if let Register::Temp(temp) = operand.register {
            self.temps.read(temp, operand.swizzle.lanes_at(positions), kind);
        } else {
            self.other_source(operand);
        }
    }

    /// A source that is not a temporary.
    fn other_source(&mut self, operand: &Operand) {
        if let Register::Constant { buffer, row, .. } = operand.register {
            let usage = &mut self.resources[buffer.index()];
            usage.how |= Use::NAMED;
            match row.relative {
                Some(_) => usage.how |= Use::INDEXED,
                None => usage.rows = usage.rows.max(row.offset.saturating_add(1)),
            }
        } else if let Register::Resource(id, _) = operand.register {
            self.resources[id.index()].how |= Use::NAMED;
        }
        self.indices(&operand.register);
    }

    #[inline(always)]
    fn destination(&mut self, operand: &Operand) {
        if let Register::Temp(temp) = operand.register {
            if self.has_joins {
                self.temps.write(temp, operand.mask);
            }
            return;
        }
        if let Register::Array(array, index) = operand.register
            && index.relative.is_some()
        {
            self.arrays[array.index()] |= Use::INDEXED;
        }
        self.indices(&operand.register);
    }

    #[inline(always)]
    fn indices(&mut self, register: &Register) {
        for index in register.indices() {
            if let Some(lane) = index.relative {
                self.temps
                    .read(lane.temp(), Mask::lane(lane.lane()), Kind::Scalar);
            }
        }
    }
}

/// The 64-bit elements that a destination's mask touches.
pub fn elements(mask: Mask) -> impl Iterator<Item = Mask> {
    let is_touched = move |&pair: &Mask| !(pair & mask).is_empty();
    [Mask::XY, Mask::ZW].into_iter().filter(is_touched)
}

/// The positions of a source that an instruction may read, if its result has `lanes`.
#[inline(always)]
fn positions_read(op: Op, kind: Kind, sources: &[Operand], lanes: Mask) -> Mask {
    match kind {
        Kind::Scalar => Mask::X,
        Kind::Floats if op == Op::Dot2 => Mask::XY,
        Kind::Floats if op == Op::Dot3 => Mask::XYZ,
        Kind::Words if op == Op::Store => sources[0].mask,
        Kind::Floats | Kind::Words | Kind::Object | Kind::Function => Mask::ALL,
        Kind::Float | Kind::Int | Kind::Uint | Kind::Integer | Kind::Bits | Kind::Truth | Kind::Count => {
            lanes
        }
    }
}

fn memory_use(op: MemoryOp, sources: &[Operand]) -> Use {
    let mut how = match op {
        MemoryOp::Load => Use::READ,
        MemoryOp::Store => Use::WRITTEN,
        MemoryOp::BufferSize => return Use::empty(),
    };
    how.set(Use::INDEXED, sources[2].as_u32().is_none());
    how
}

/// An atomic takes a pointer to one word, so like a computed offset it rules out vectors.
fn atomic_use(op: AtomicOp) -> Use {
    let kind = match op {
        AtomicOp::AtomicFAdd => Use::FLOAT_ATOMIC,
        AtomicOp::AtomicIMin | AtomicOp::AtomicIMax => Use::INTEGER_ATOMIC | Use::SIGNED_ATOMIC,
        AtomicOp::AtomicUMin | AtomicOp::AtomicUMax => Use::INTEGER_ATOMIC | Use::UNSIGNED_ATOMIC,
        AtomicOp::AtomicAdd
        | AtomicOp::AtomicAnd
        | AtomicOp::AtomicOr
        | AtomicOp::AtomicXor
        | AtomicOp::AtomicExchange
        | AtomicOp::AtomicCompareExchange => Use::INTEGER_ATOMIC,
    };
    Use::READ | Use::WRITTEN | Use::INDEXED | kind
}
