//! Makes structured programs.

use shader_common::{Code, DriverValueKind, Location, Stage};

use super::{
    Array, ArrayId, Declarations, DriverId, DriverValue, Flags, FunctionId, Index, InputId, Instruction,
    Mask, Op, Operand, OutputId, Program, Register, Resource, ResourceId, SharedId, SharedMemory, Span,
    TempId, TempLane, Varying,
};

/// Makes a [`Program`]. It starts in the entry point, and checks nothing: [`verify`](super::verify) does.
#[derive(Clone, Debug)]
pub struct Builder {
    program: Program,
    function: FunctionId,
    location: Location,
    scratch: Vec<TempId>,
    scratch_in_use: usize,
    /// The program is to be written as HLSL, so it gets nothing that only Vulkan needs.
    #[cfg_attr(
        not(any(feature = "sm4", feature = "tgsi", feature = "d3d9")),
        allow(dead_code, reason = "only a front end uses it")
    )]
    pub(crate) stays_on_direct3d: bool,
}

/// Appends a declaration, and gives its position.
fn push<T>(items: &mut Vec<T>, item: T) -> u32 {
    items.push(item);
    items.len() as u32 - 1
}

impl Builder {
    /// A program with an empty entry point.
    pub fn new(stage: Stage) -> Self {
        let mut program = Program::empty(stage);
        program.functions.push(Span::default());
        Self {
            program,
            function: FunctionId::MAIN,
            location: Location::Unknown,
            scratch: Vec::new(),
            scratch_in_use: 0,
            stays_on_direct3d: false,
        }
    }

    /// Starts another program, and keeps the buffers.
    pub fn reset(&mut self, stage: Stage) {
        self.program.declarations.reset(stage);
        self.program.functions.clear();
        self.program.functions.push(Span::default());
        self.program.instructions.clear();
        self.program.operands.clear();
        self.function = FunctionId::MAIN;
        self.scratch.clear();
        self.at(Location::Unknown);
    }

    /// The program.
    pub fn finish(mut self) -> Program {
        self.close();
        self.program
    }

    /// Ends the open function, and lends the program.
    pub(crate) fn close(&mut self) -> &mut Program {
        if let Some(span) = self.program.functions.get_mut(self.function.index()) {
            span.end = self.program.instructions.len() as u32;
        }
        &mut self.program
    }

    /// What has been declared.
    #[inline]
    pub fn declarations(&self) -> &Declarations {
        &self.program.declarations
    }

    /// What has been declared, to be changed.
    #[inline]
    pub fn declarations_mut(&mut self) -> &mut Declarations {
        &mut self.program.declarations
    }

    /// Declares `count` consecutive temporaries, and gives the first.
    pub fn temps(&mut self, count: u32) -> TempId {
        let first = self.program.declarations.temps;
        self.program.declarations.temps = first.saturating_add(count);
        TempId(first)
    }

    /// Declares a temporary that holds one value of a source in SSA form.
    #[inline]
    pub fn value_temp(&mut self) -> TempId {
        self.program.declarations.value_temps += 1;
        self.temps(1)
    }

    /// Declares an input.
    pub fn input(&mut self, varying: Varying) -> InputId {
        InputId(push(&mut self.program.declarations.inputs, varying))
    }

    /// Declares an output.
    pub fn output(&mut self, varying: Varying) -> OutputId {
        OutputId(push(&mut self.program.declarations.outputs, varying))
    }

    /// Declares a resource.
    pub fn resource(&mut self, resource: Resource) -> ResourceId {
        ResourceId(push(&mut self.program.declarations.resources, resource))
    }

    /// Declares an array of `length` rows, each of `components` lanes.
    pub fn array(&mut self, length: u32, components: u8) -> ArrayId {
        ArrayId(push(
            &mut self.program.declarations.arrays,
            Array {
                length,
                components,
                table: None,
            },
        ))
    }

    /// Declares an array that holds these rows.
    pub fn table(&mut self, rows: impl IntoIterator<Item = [u32; 4]>) -> ArrayId {
        let Declarations {
            table_rows, arrays, ..
        } = &mut self.program.declarations;
        let start = table_rows.len();
        table_rows.extend(rows);
        let span = Span::new(start, table_rows.len());
        ArrayId(push(
            arrays,
            Array {
                length: span.end - span.start,
                components: 4,
                table: Some(span),
            },
        ))
    }

    /// Declares shared memory.
    pub fn shared(&mut self, memory: SharedMemory) -> SharedId {
        SharedId(push(&mut self.program.declarations.shared, memory))
    }

    /// Declares a driver value, once for each kind, with at least this many slots.
    pub fn driver_value(&mut self, kind: DriverValueKind, slots: u32) -> DriverId {
        let values = &mut self.program.declarations.driver_values;
        let known = values.iter().position(|value| value.kind == kind);
        let id = DriverId(known.map_or_else(|| push(values, DriverValue { kind, slots }), |at| at as u32));
        values[id.index()].slots = values[id.index()].slots.max(slots);
        id
    }

    /// Declares a function, which is empty until [`Builder::begin_function`] opens it.
    pub fn function(&mut self) -> FunctionId {
        FunctionId(push(&mut self.program.functions, Span::default()))
    }

    /// Ends the open function, and makes the instructions that follow the whole of another.
    pub fn begin_function(&mut self, function: FunctionId) {
        let here = self.close().instructions.len();
        self.function = function;
        if let Some(span) = self.program.functions.get_mut(function.index()) {
            *span = Span::new(here, here);
        }
    }

    /// The function that is being written.
    #[inline]
    pub fn current_function(&self) -> FunctionId {
        self.function
    }

    /// How many instructions there are so far.
    #[inline]
    pub fn instruction_count(&self) -> usize {
        self.program.instructions.len()
    }

    /// Starts the code for one instruction of the source, and frees the scratch temporaries.
    #[inline]
    pub fn at(&mut self, location: Location) {
        self.location = location;
        self.scratch_in_use = 0;
    }

    /// The place that new instructions are given.
    #[inline]
    pub fn location(&self) -> Location {
        self.location
    }

    /// Warns about the instruction of the source that is being read.
    pub fn warn(&mut self, code: Code, message: impl Into<String>) {
        self.program.declarations.warn(code, self.location, message);
    }

    /// A temporary with undefined contents, which is the caller's until the next [`Builder::at`].
    pub fn scratch(&mut self) -> TempId {
        if self.scratch_in_use == self.scratch.len() {
            let temp = self.temps(1);
            self.scratch.push(temp);
        }
        self.scratch_in_use += 1;
        self.scratch[self.scratch_in_use - 1]
    }

    /// Appends an instruction.
    #[inline]
    pub fn emit(&mut self, op: Op, operands: &[Operand]) {
        self.emit_with(op, Flags::empty(), operands);
    }

    /// Appends an instruction that has flags.
    #[inline]
    pub fn emit_with(&mut self, op: Op, flags: Flags, operands: &[Operand]) {
        let start = self.operand_count();
        self.program.operands.extend_from_slice(operands);
        self.emit_pushed(op, flags, start);
    }

    #[inline]
    pub(crate) fn operand_count(&self) -> usize {
        self.program.operands.len()
    }

    /// The pool, for a front end that writes operands in place.
    #[inline]
    pub(crate) fn operands_mut(&mut self) -> &mut Vec<Operand> {
        &mut self.program.operands
    }

    /// Appends an instruction whose operands are those of the pool from `start` on.
    #[inline]
    pub(crate) fn emit_pushed(&mut self, op: Op, flags: Flags, start: usize) {
        let operands = Span::new(start, self.operand_count());
        self.program.instructions.push(Instruction {
            op,
            flags,
            operands,
            location: self.location,
        });
    }

    /// Appends `else`. If nothing stands between it and its `if`, it turns the condition round instead.
    pub fn begin_else(&mut self) {
        match self.program.instructions.last_mut() {
            Some(last) if last.op == Op::If => last.flags.toggle(Flags::ZERO),
            _ => self.emit(Op::Else, &[]),
        }
    }

    /// Appends `endif`. It drops an empty `else`, and makes one instruction of a `break` or `continue` alone.
    pub fn end_if(&mut self) {
        let instructions = &mut self.program.instructions;
        instructions.pop_if(|last| last.op == Op::Else);
        if let [.., condition, jump] = &mut instructions[..]
            && condition.op == Op::If
            && matches!(jump.op, Op::Break | Op::Continue)
        {
            condition.op = if jump.op == Op::Break {
                Op::BreakIf
            } else {
                Op::ContinueIf
            };
            instructions.pop();
        } else {
            self.emit(Op::EndIf, &[]);
        }
    }

    /// Computes the lanes of `mask` into a scratch temporary, and gives that as a source.
    pub fn compute(&mut self, op: Op, mask: Mask, sources: &[Operand]) -> Operand {
        self.compute_with(op, Flags::empty(), mask, sources)
    }

    /// As [`Builder::compute`], with flags.
    #[inline]
    pub fn compute_with(&mut self, op: Op, flags: Flags, mask: Mask, sources: &[Operand]) -> Operand {
        let result = Operand::temp(self.scratch());
        let start = self.operand_count();
        self.operands_mut().push(result.masked(mask));
        self.operands_mut().extend_from_slice(sources);
        self.emit_pushed(op, flags, start);
        result
    }

    /// The index that is `offset` plus the first position of an integer source.
    pub fn index(&mut self, source: Operand, offset: u32) -> Index {
        let lane = if let Register::Temp(temp) = source.register
            && source.modifiers.is_empty()
        {
            TempLane::new(temp, source.swizzle.at(0))
        } else {
            let copy = self.scratch();
            let destination = Operand::temp(copy).masked(Mask::X);
            // A move would take the modifiers for a float's.
            if source.modifiers.is_empty() {
                self.emit(Op::Mov, &[destination, source]);
            } else {
                self.emit(Op::IAdd, &[destination, source, Operand::u32(0)]);
            }
            TempLane::new(copy, 0)
        };
        Index {
            offset,
            relative: Some(lane),
        }
    }

    /// An index's value, as a source.
    pub fn index_value(&mut self, index: Index) -> Operand {
        let offset = Operand::u32(index.offset);
        match index
            .relative
            .map(|lane| Operand::temp(lane.temp()).splat(lane.lane()))
        {
            None => offset,
            Some(relative) if index.offset == 0 => relative,
            Some(relative) => self.compute(Op::IAdd, Mask::X, &[relative, offset]).splat(0),
        }
    }
}
