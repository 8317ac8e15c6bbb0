//! One walk over the code before any of it is written: how resources are used, and which lanes of which
//! temporaries must outlive the block that writes them.

mod calls;
mod graph;
mod liveness;

pub use self::liveness::TempUsage;
use self::{calls::Calls, graph::Graph, liveness::Liveness};
use shader_common::Dimension;

use crate::{
    Result,
    ir::{
        Arithmetic, AtomicOp, Block, BlockProgram, CallOp, Class, Flags, FunctionId, ImageOp, Instruction,
        Kind, Mask, MemoryOp, Op, Operand, PixelOp, Register, ResourceId, ResourceKind, Role, SyncOp, WaveOp,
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
    /// What the code does with all that share its binding, if any other does.
    pub of_aliases: Use,
}

#[derive(Debug, Default)]
pub struct Scan {
    pub resources: Vec<Usage>,
    pub shared: Vec<Use>,
    pub arrays: Vec<Use>,
    /// Each image and sampler that an instruction names together. A pair may come several times.
    pub sampled_pairs: Vec<(ResourceId, ResourceId)>,
    pub temps: Liveness,
    /// There are functions besides the entry point, so temporaries are global.
    pub has_calls: bool,
    /// Discarded pixels may be needed for derivatives.
    pub needs_helpers: bool,
    /// A barrier orders buffers and images.
    pub orders_resources: bool,
    /// The code guards an index whatever the device does: one into shared memory or into an array.
    pub has_guarded_index: bool,
    /// Built only if there is more than one block.
    pub graph: Graph,
    calls: Calls,
    /// There is more than one block. Otherwise no temporary needs a variable, and none is followed.
    has_joins: bool,
    /// The position of the block being walked, and whether its open segment follows a call or starts a callee.
    position: u32,
    is_entered: bool,
    has_discard: bool,
    /// An operation takes a derivative.
    pub has_derivative: bool,
    has_quad_op: bool,
}

fn refill<T: Clone + Default>(items: &mut Vec<T>, count: usize) {
    items.clear();
    items.resize(count, T::default());
}

impl Scan {
    pub fn run(&mut self, program: &BlockProgram) -> Result<()> {
        self.walk(program)?;
        let resources = &program.declarations.resources;
        let aliases = || {
            resources
                .iter()
                .enumerate()
                .filter_map(|(at, resource)| Some((at, resource.alias_of?.index())))
        };
        for (alias, owner) in aliases() {
            let both = self.resources[alias].how | self.resources[owner].how;
            self.resources[owner].of_aliases |= both;
        }
        for (alias, owner) in aliases() {
            self.resources[alias].of_aliases = self.resources[owner].of_aliases;
        }
        Ok(())
    }

    #[inline(always)]
    fn walk(&mut self, program: &BlockProgram) -> Result<()> {
        self.reset(program);
        // Most shaders. The only call possible here is of the entry point, which is refused later.
        if let [only] = &program.blocks[..] {
            self.block(program, only);
            return Ok(());
        }

        self.has_calls = self.calls.follow(program)?;
        self.graph.build(program);
        for (function, span) in (0..).map(FunctionId).zip(&program.functions) {
            if !self.is_called(function) {
                continue;
            }
            self.is_entered = function != FunctionId::MAIN;
            for (position, block) in (span.start..).zip(span.of(&program.blocks)) {
                self.position = position;
                self.block(program, block);
                self.end_segment();
            }
        }
        self.temps.solve(&self.graph, self.has_calls);

        // There a derivative may follow a discard that stands after it.
        self.needs_helpers |=
            (self.has_derivative || self.has_quad_op) && (self.graph.has_loop || self.has_calls);
        Ok(())
    }

    pub fn is_called(&self, function: FunctionId) -> bool {
        !self.has_joins || self.calls.reaches(function)
    }

    /// The position after the last block that the one at `position` dominates.
    #[inline]
    pub fn reach(&self, position: u32) -> u32 {
        if self.has_joins {
            self.graph.nodes[position as usize].reach
        } else {
            1
        }
    }

    fn reset(&mut self, program: &BlockProgram) {
        let declarations = &program.declarations;
        refill(&mut self.resources, declarations.resources.len());
        refill(&mut self.shared, declarations.shared.len());
        refill(&mut self.arrays, declarations.arrays.len());
        self.has_joins = program.blocks.len() > 1;
        self.temps
            .reset(if self.has_joins { declarations.temps } else { 0 });
        self.has_guarded_index = !declarations.shared.is_empty() || !declarations.arrays.is_empty();
        self.sampled_pairs.clear();
        self.has_calls = false;
        self.needs_helpers = false;
        self.orders_resources = false;
        self.has_discard = false;
        self.has_derivative = false;
        self.has_quad_op = false;
    }

    fn end_segment(&mut self) {
        self.temps
            .end_segment(self.position, std::mem::take(&mut self.is_entered));
    }

    #[inline(never)]
    fn block(&mut self, program: &BlockProgram, block: &Block) {
        let pool = &program.operands[..];
        for instruction in block.instructions.of(&program.instructions) {
            let operands = instruction.operands.of(pool);
            let Class::Arithmetic(class) = instruction.op.class() else {
                self.other_instruction(program, instruction, operands);
                continue;
            };
            if matches!(class, Arithmetic::Derivative(_)) {
                self.derivative();
            }
            if let [destination, sources @ ..] = operands {
                self.arithmetic(instruction, destination, sources);
            }
        }
        if let Some(operand) = block.terminator.operand() {
            self.source(&pool[operand.index()], Mask::X, Kind::Scalar);
        }
    }

    #[inline(always)]
    fn arithmetic(&mut self, instruction: &Instruction, destination: &Operand, sources: &[Operand]) {
        // With one block, temporaries are of no interest.
        if !self.has_joins {
            for source in sources {
                self.other_source(source);
            }
            return self.other_destination(destination);
        }

        let op = instruction.op;
        let positions = if let Class::Arithmetic(Arithmetic::Dot(dot)) = op.class() {
            dot.positions()
        } else if instruction.flags.intersects(Flags::WIDE) {
            whole_elements(destination.mask)
        } else {
            destination.mask
        };
        for (source, &kind) in sources.iter().zip(op.info().sources) {
            self.source(source, positions, kind);
        }
        self.destination(destination);
    }

    #[inline(never)]
    fn other_instruction(&mut self, program: &BlockProgram, instruction: &Instruction, operands: &[Operand]) {
        let info = instruction.op.info();
        let (destination, sources) = match operands {
            [destination, sources @ ..] if info.result.is_some() => (Some(destination), sources),
            sources => (None, sources),
        };

        let kinds = info.sources.iter().copied().chain(std::iter::repeat(Kind::Words));
        for (at, (source, kind)) in sources.iter().zip(kinds).enumerate() {
            if source.role == Role::Status {
                continue;
            }
            if self.has_joins && matches!(source.register, Register::Temp(_)) {
                let positions = positions_read(program, instruction, destination, sources, at, kind);
                self.source(source, positions, kind);
            } else {
                self.other_source(source);
            }
        }

        self.effects(instruction, sources);
        let status = sources.iter().find(|operand| operand.role == Role::Status);
        for destination in status.into_iter().chain(destination) {
            self.destination(destination);
        }
    }

    /// All that an instruction does apart from reading its sources and writing its results.
    #[inline(always)]
    fn effects(&mut self, instruction: &Instruction, sources: &[Operand]) {
        match instruction.op.class() {
            Class::Memory(op) => self.object(&sources[0], memory_use(op, sources)),
            Class::Atomic(op) => self.object(&sources[0], atomic_use(op)),
            Class::Image(op) => self.image(op, sources),
            Class::Wave(WaveOp::QuadSwap | WaveOp::QuadRead) => {
                self.has_quad_op = true;
                self.needs_helpers |= self.has_discard;
            }
            Class::Pixel(PixelOp::DiscardIf) => self.has_discard = true,
            // Every pixel must reach the interlock's end, which one that was killed does not.
            Class::Pixel(PixelOp::IsHelper) | Class::Sync(SyncOp::BeginInterlock) => {
                self.needs_helpers = true
            }
            Class::Sync(SyncOp::Barrier) => {
                self.orders_resources |= instruction.flags.intersects(Flags::GROUP | Flags::DEVICE);
            }
            Class::Call(CallOp::Call) => {
                self.end_segment();
                self.is_entered = true;
            }
            Class::Arithmetic(_)
            | Class::Sync(SyncOp::EndInterlock)
            | Class::Interpolate(_)
            | Class::Geometry(_)
            | Class::Wave(_)
            | Class::Reduce(_)
            | Class::Mesh(_)
            | Class::RayQuery(_)
            | Class::Flow(_) => {}
        }
    }

    fn image(&mut self, op: ImageOp, sources: &[Operand]) {
        let has = |role| sources.iter().any(|operand| operand.role == role);
        if let [image, sampler, ..] = sources
            && let (Register::Resource(image, _), Register::Resource(sampler, _)) =
                (image.register, sampler.register)
            && self.sampled_pairs.last() != Some(&(image, sampler))
        {
            self.sampled_pairs.push((image, sampler));
        }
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

    #[inline(always)]
    fn source(&mut self, operand: &Operand, positions: Mask, kind: Kind) {
        if let Register::Temp(temp) = operand.register
            && self.has_joins
        {
            self.temps.read(temp, operand.swizzle.lanes_at(positions), kind);
        } else {
            self.other_source(operand);
        }
    }

    /// A source, apart from the lanes of the temporary that it may be.
    #[inline(always)]
    fn other_source(&mut self, operand: &Operand) {
        if matches!(operand.register, Register::Temp(_) | Register::Immediate(_)) {
            return;
        }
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
        if self.has_joins {
            self.indices(&operand.register);
        }
    }

    #[inline(always)]
    fn destination(&mut self, operand: &Operand) {
        if let Register::Temp(temp) = operand.register
            && self.has_joins
        {
            self.temps.write(temp, operand.mask);
        } else {
            self.other_destination(operand);
        }
    }

    #[inline(always)]
    fn other_destination(&mut self, operand: &Operand) {
        if let Register::Array(array, index) = operand.register
            && index.relative.is_some()
        {
            self.arrays[array.index()] |= Use::INDEXED;
        }
        if self.has_joins {
            self.indices(&operand.register);
        }
    }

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

fn whole_elements(mask: Mask) -> Mask {
    elements(mask).fold(Mask::NONE, |all, pair| all | pair)
}

/// The positions of source `at` that an instruction which is not arithmetic may read.
///
/// No other lane is loaded for it, so this may err only towards too many. Debug builds check that.
fn positions_read(
    program: &BlockProgram,
    instruction: &Instruction,
    destination: Option<&Operand>,
    sources: &[Operand],
    at: usize,
    kind: Kind,
) -> Mask {
    let coordinates = || coordinates_of(program, &sources[0]);
    let has_coordinates = matches!(instruction.op.class(), Class::Image(_) | Class::Atomic(_));
    let positions = match (sources[at].role, kind) {
        (Role::Reference | Role::Bias | Role::Level | Role::MinLevel | Role::Sample, _)
        | (_, Kind::Scalar) => Mask::X,
        (Role::Offset | Role::GradientX | Role::GradientY, _) => coordinates(),
        (_, Kind::Words) if instruction.op == Op::Store => sources[0].mask,
        (_, Kind::Words) if has_coordinates && at == 1 => coordinates(),
        (_, Kind::Floats) if has_coordinates => coordinates(),
        (_, Kind::Floats | Kind::Words) => Mask::ALL,
        // An instruction runs for its effects even if it keeps no lane.
        _ => destination.map_or(Mask::ALL, |it| if it.mask.is_empty() { Mask::X } else { it.mask }),
    };
    if instruction.flags.intersects(Flags::WIDE) {
        whole_elements(positions)
    } else {
        positions
    }
}

/// The positions of an object's coordinates and its layer.
fn coordinates_of(program: &BlockProgram, object: &Operand) -> Mask {
    if let Register::Resource(id, _) = object.register
        && let ResourceKind::Image(image) = program.declarations.resources[id.index()].kind
    {
        let axes = if image.dimension == Dimension::Cube {
            3
        } else {
            image.axes()
        };
        return Mask::run(0, axes + u8::from(image.arrayed));
    }
    Mask::X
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
