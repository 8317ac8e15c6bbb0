//! Where control flow varies between pixels, and which temporaries only hold a copy of an input.

use crate::ir::{
    Arithmetic, Class, Flags, FlowOp, FunctionId, Index, Instruction, Mask, Op, Operand, Program, Register,
    Role, TempId,
};

/// One lane of an input, a constant or an immediate, which is the same wherever the shader reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixed {
    pub lane: Operand,
    /// It is the reciprocal of that lane, as the position's w is.
    pub is_reciprocal: bool,
}

/// A [`Fixed`], as a position of an operand in the pool.
#[derive(Clone, Copy, Debug)]
struct Origin {
    operand: u32,
    position: u8,
    is_reciprocal: bool,
}

fn is_fixed(source: &Operand) -> bool {
    let is_read_only = matches!(
        source.register,
        Register::Input(..) | Register::Constant { .. } | Register::Immediate(_)
    );
    is_read_only && has_fixed_indices(source)
}

pub fn has_fixed_indices(operand: &Operand) -> bool {
    operand
        .register
        .indices()
        .iter()
        .all(|index| index.relative.is_none())
}

/// What the latest write to a lane of a temporary gave it.
#[derive(Clone, Copy, Debug, Default)]
struct Fact {
    /// The arm that wrote it, and how deep that is. The fact holds while the arm is open.
    arm: u32,
    depth: u32,
    /// All pixels have the same value.
    is_uniform: bool,
    origin: Option<Origin>,
}

/// The stretch of code between two markers of one construct, or a function's outermost code.
#[derive(Clone, Copy, Debug)]
struct Arm {
    number: u32,
    /// Some pixels may not run it.
    varies: bool,
    /// The depth of the innermost loop's body. A fact from outside that may be undone later in the loop.
    loop_depth: u32,
}

/// What a walk through one function knows at each instruction.
#[derive(Debug, Default)]
pub struct Facts {
    lanes: Vec<[Fact; 4]>,
    /// For each temporary, how many instructions write it; at most 2.
    writes: Vec<u8>,
    open: Vec<Arm>,
    arms: u32,
    /// Some pixels may have returned, or left a switch.
    has_diverged: bool,
    /// The latest position in the entry point that every pixel passes once, on its way to here.
    pub safe_point: usize,
}

impl Facts {
    pub fn begin_function(&mut self, program: &Program, function: FunctionId) {
        if function == FunctionId::MAIN {
            self.count_writes(program);
        }
        self.open.clear();
        self.arms += 1;
        self.open.push(Arm {
            number: self.arms,
            varies: false,
            loop_depth: 0,
        });
        self.has_diverged = function != FunctionId::MAIN;
        self.safe_point = program.functions[FunctionId::MAIN.index()].range().start;
    }

    fn count_writes(&mut self, program: &Program) {
        let temps = program.declarations.temps as usize;
        self.arms = 0;
        self.lanes.clear();
        self.lanes.resize(temps, Default::default());
        self.writes.clear();
        self.writes.resize(temps, 0);
        for instruction in &program.instructions {
            for (temp, _) in written_temps(instruction, &program.operands) {
                self.writes[temp.index()] = 2.min(self.writes[temp.index()] + 1);
            }
        }
    }

    fn arm(&self) -> Arm {
        self.open[self.open.len() - 1]
    }

    pub fn varies(&self) -> bool {
        self.has_diverged || self.arm().varies
    }

    /// The fact about a lane, if its write is sure to be the one that is read here.
    fn about(&self, temp: TempId, lane: u8) -> Option<Fact> {
        let fact = self.lanes[temp.index()][usize::from(lane)];
        let is_open = self.open.get(fact.depth as usize)?.number == fact.arm;
        let is_latest = fact.depth >= self.arm().loop_depth || self.writes[temp.index()] == 1;
        (is_open && is_latest).then_some(fact)
    }

    fn is_uniform(&self, source: &Operand, positions: Mask) -> bool {
        let is_uniform_lane = |temp, lane| self.about(temp, lane).is_some_and(|fact| fact.is_uniform);
        if let Register::Temp(temp) = source.register {
            return source
                .swizzle
                .lanes_at(positions)
                .lanes()
                .all(|lane| is_uniform_lane(temp, lane));
        }
        let is_uniform_index = |index: Index| {
            index
                .relative
                .is_none_or(|at| is_uniform_lane(at.temp(), at.lane()))
        };
        matches!(
            source.register,
            Register::Immediate(_) | Register::Constant { .. } | Register::Driver(..)
        ) && source.register.indices().into_iter().all(is_uniform_index)
    }

    /// What a source's position is, if it is fixed or a copy of something fixed. The source's own modifiers
    /// are left out.
    pub fn fixed(&self, pool: &[Operand], source: &Operand, position: u8) -> Option<Fixed> {
        let Register::Temp(temp) = source.register else {
            return is_fixed(source).then(|| Fixed {
                lane: Operand::new(source.register).splat(source.swizzle.at(position)),
                is_reciprocal: false,
            });
        };
        let origin = self.about(temp, source.swizzle.at(position))?.origin?;
        Some(Fixed {
            lane: pool[origin.operand as usize].splat(origin.position),
            is_reciprocal: origin.is_reciprocal,
        })
    }

    /// Moves past an instruction.
    pub fn step(&mut self, position: usize, instruction: &Instruction, pool: &[Operand]) {
        if self.open.len() == 1 && !self.has_diverged {
            self.safe_point = position;
        }
        if let Class::Flow(marker) = instruction.op.class() {
            self.marker(marker, instruction.operands.of(pool).first());
        } else if instruction.op == Op::Call {
            // The callee may write any temporary.
            for arm in &mut self.open {
                self.arms += 1;
                arm.number = self.arms;
            }
        } else {
            self.note_writes(instruction, pool);
        }
    }

    /// Markers that do not nest are for the flattener to refuse, so here they only must not panic.
    fn marker(&mut self, marker: FlowOp, condition: Option<&Operand>) {
        let is_uniform = condition.is_none_or(|condition| self.is_uniform(condition, Mask::X));
        let mut arm = self.arm();
        self.arms += 1;
        arm.number = self.arms;
        match marker {
            FlowOp::If | FlowOp::Switch => {
                arm.varies |= !is_uniform;
                self.open.push(arm);
            }
            FlowOp::Loop => {
                arm.varies = true;
                arm.loop_depth = self.open.len() as u32;
                self.open.push(arm);
            }
            FlowOp::Else | FlowOp::Case | FlowOp::Default => {
                self.open.pop();
                self.open.push(arm);
            }
            FlowOp::EndIf | FlowOp::EndLoop | FlowOp::EndSwitch => {
                self.open.truncate(1.max(self.open.len() - 1))
            }
            FlowOp::Return => self.has_diverged |= arm.varies,
            // A loop varies throughout anyway. For a switch, this errs on the safe side.
            FlowOp::Break | FlowOp::BreakIf => {
                self.has_diverged |= arm.loop_depth == 0 && (arm.varies || !is_uniform);
            }
            FlowOp::Continue | FlowOp::ContinueIf => {}
        }
    }

    fn note_writes(&mut self, instruction: &Instruction, pool: &[Operand]) {
        let sources = instruction.operands.of(pool).get(1..).unwrap_or_default();
        let is_wide = instruction.flags.intersects(Flags::WIDE);
        let is_lane_by_lane =
            !is_wide && !matches!(instruction.op.class(), Class::Arithmetic(Arithmetic::Dot(_)));

        for (temp, mask) in written_temps(instruction, pool) {
            let read = if is_lane_by_lane { mask } else { Mask::ALL };
            let is_uniform =
                instruction.op.is_arithmetic() && sources.iter().all(|source| self.is_uniform(source, read));

            // All sources are read before the result is written.
            let mut facts = self.lanes[temp.index()];
            for lane in mask.lanes() {
                facts[usize::from(lane)] = Fact {
                    arm: self.arm().number,
                    depth: self.open.len() as u32 - 1,
                    is_uniform,
                    origin: self.origin(instruction, pool, lane),
                };
            }
            self.lanes[temp.index()] = facts;
        }
    }

    /// What an instruction gives at a position, if it only copies something fixed, or takes its reciprocal.
    fn origin(&self, instruction: &Instruction, pool: &[Operand], position: u8) -> Option<Origin> {
        let is_reciprocal = instruction.op == Op::Rcp;
        if instruction.op != Op::Mov && !is_reciprocal
            || !instruction.flags.difference(Flags::PRECISE).is_empty()
        {
            return None;
        }

        let operand = instruction.operands.start + 1;
        let source = &pool[operand as usize];
        let Register::Temp(temp) = source.register else {
            return is_fixed(source).then_some(Origin {
                operand,
                position,
                is_reciprocal,
            });
        };
        let earlier = self.about(temp, source.swizzle.at(position))?.origin?;
        let is_simple = source.modifiers.is_empty() && !(is_reciprocal && earlier.is_reciprocal);
        is_simple.then_some(Origin {
            is_reciprocal: is_reciprocal || earlier.is_reciprocal,
            ..earlier
        })
    }
}

/// The temporaries that an instruction writes, as its result or as a status.
fn written_temps<'a>(
    instruction: &Instruction,
    pool: &'a [Operand],
) -> impl Iterator<Item = (TempId, Mask)> + 'a {
    let operands = instruction.operands.of(pool);
    let info = instruction.op.info();
    let result = operands.first().filter(|_| info.result.is_some());
    let status = operands[info.fixed_operands()..]
        .iter()
        .find(|operand| operand.role == Role::Status);
    result.into_iter().chain(status).filter_map(|destination| {
        let Register::Temp(temp) = destination.register else {
            return None;
        };
        Some((temp, destination.mask))
    })
}
