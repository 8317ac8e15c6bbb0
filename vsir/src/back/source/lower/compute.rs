//! Makes expressions of operations.

use arrayvec::ArrayVec;
use shader_common::ScalarType;

use super::{Lowering, read::Lanes, write::Target};
use crate::{
    back::source::{
        operands::{Effect, Meaning, Positions, Shape, Size, effect_of},
        steps::Step,
        tree::{Action, Argument, ExpressionId, Storage, Type, Value, VariableId},
        variables::{Lane, parts, type_of_lanes},
    },
    ir::{Flags, Kind, Mask, Modifiers, Op, Register, Role, Span, Swizzle},
};

/// The most operands that an instruction has.
const MOST_OPERANDS: usize = 16;

/// A step, with its slots told apart.
#[derive(Clone, Copy)]
struct Work<'a> {
    step: &'a Step,
    /// What its result is taken for.
    meaning: Meaning,
    size: Size,
    /// The position of its first source's slot.
    first: u32,
    /// The variable that takes its status.
    status: Option<VariableId>,
}

impl Lowering<'_> {
    pub(super) fn compute(&mut self, step: &Step) {
        let destination = step.slots.start;
        let has_result = step.op.info().result.is_some();
        let usage = self
            .steps
            .slots_of(step)
            .first()
            .filter(|_| has_result)
            .map(|slot| slot.usage);
        let mut work = Work {
            step,
            meaning: usage.map_or(Meaning::Bits, |usage| usage.meaning),
            size: usage.map_or(Size::Word, |usage| usage.size),
            first: destination + u32::from(has_result),
            status: None,
        };
        let mask = if has_result {
            self.written_lanes(destination)
        } else {
            Mask::NONE
        };
        if step.shape == Shape::LaneWise {
            return self.lane_wise(work, mask);
        }

        let is_status = |&slot: &u32| self.slot(slot).is_written() && !self.written_lanes(slot).is_empty();
        let status = (work.first..step.slots.end).find(is_status);
        work.status = status.map(|_| {
            let variable = self
                .tree
                .add_variable(Type::new(ScalarType::U32, 1), Storage::Local);
            self.push(Action::Declare(variable));
            variable
        });
        if !mask.is_empty() || status.is_some() {
            let lanes = self.whole(work, mask);
            self.deliver(destination, mask, lanes);
        } else if effect_of(step.op) == Effect::Change {
            let value = self.operation(work, Mask::X, Type::new(work.meaning.scalar(work.size), 1));
            self.push(Action::Run(value));
        }
        if let (Some(slot), Some(variable)) = (status, work.status) {
            self.deliver(slot, self.written_lanes(slot), [Lane::Component(variable, 0); 4]);
        }
    }

    /// Runs an operation that cannot be split, and gives the lanes of its result.
    fn whole(&mut self, work: Work<'_>, mask: Mask) -> [Lane; 4] {
        let source = self.steps.slots.get(work.first as usize).map(|slot| slot.operand);
        let permutation = source.map_or(Swizzle::IDENTITY, |source| source.swizzle);
        let (present, swizzle) = match work.step.shape {
            Shape::Repeated if work.size == Size::Double => (Mask::XY, Swizzle::new([0, 1, 0, 1])),
            Shape::LaneWise | Shape::Repeated => (Mask::X, Swizzle::splat(0)),
            Shape::Permuted(count) => (Mask::run(0, count), permutation),
            Shape::InPlace(count) => (Mask::run(0, count), Swizzle::IDENTITY),
            Shape::Interpolated => (self.lanes_of_register(work.first), permutation),
        };
        let mut channels = [Lane::ZERO; 4];
        if !present.is_empty() {
            let own = self
                .scalar_of_register(work.first)
                .filter(|_| work.step.shape == Shape::Interpolated);
            let ty = type_of_lanes(own.unwrap_or(work.meaning.scalar(work.size)), present);
            let mut value = self.operation(work, present, ty);
            if work.step.shape != Shape::Interpolated {
                value = self.saturated(work, value);
            }
            self.keep(value, work.step.flags, present, &mut channels);
        }
        let mut lanes = [0, 1, 2, 3].map(|position| channels[usize::from(swizzle.at(position))]);

        let is_modified =
            source.is_some_and(|source| source.modifiers.intersects(Modifiers::ABS | Modifiers::NEGATE));
        if work.step.shape == Shape::Interpolated && (is_modified || work.step.flags.contains(Flags::SAT)) {
            let picked = Lanes::among(&lanes, mask);
            let value = self.read_modified(work.first, &picked, ScalarType::F32);
            let value = self.saturated(work, value);
            self.keep(value, work.step.flags, mask, &mut lanes);
        }
        lanes
    }

    #[inline]
    fn lane_wise(&mut self, work: Work<'_>, mask: Mask) {
        let Work { step, first, .. } = work;
        let destination = step.slots.start;
        let mut lanes = [Lane::ZERO; 4];
        if step.op == Op::Mov && self.slot(first).usage.meaning == Meaning::Bits {
            return self.deliver(destination, mask, self.lanes(first));
        }

        let targets = self.targets(destination, mask);
        if step.flags.intersects(Flags::WIDE) {
            for pair in [Mask::XY, Mask::ZW] {
                let Some(lane) = (pair & mask).lanes().next() else {
                    continue;
                };
                let wanted = self.scalar_of_target(targets[usize::from(lane)]);
                let value = self.value(work, Mask::lane(lane & 2), wanted);
                self.keep(value, step.flags, pair, &mut lanes);
                if work.size == Size::Word {
                    lanes[usize::from(lane | 1)] = lanes[usize::from(lane & 2)];
                }
            }
            return self.deliver(destination, mask, lanes);
        }

        // Lanes need results of their own only where their types decide what is done.
        let takes_type = matches!(work.meaning, Meaning::Bits | Meaning::Integer);
        let key = |lane: u8| match targets[usize::from(lane)] {
            Target::Fresh(..) if !takes_type => Target::Fresh(ScalarType::U32, 0),
            target @ (Target::Fresh(..) | Target::Variable(_) | Target::Register(_)) => target,
        };
        for part in parts(mask, key) {
            let target = targets[usize::from(part.lanes().next().unwrap_or(0))];
            let value = self.value(work, part, self.scalar_of_target(target));
            if part == mask {
                return self.assign(destination, mask, target, value, step.flags);
            }
            self.keep(value, step.flags, part, &mut lanes);
        }
        self.deliver(destination, mask, lanes);
    }

    /// Some lanes of a result. It has the type that is wanted, if the operation has none of its own.
    #[inline]
    fn value(&mut self, work: Work<'_>, lanes: Mask, wanted: ScalarType) -> ExpressionId {
        let is_wanted = Size::of_scalar(wanted) == work.size;
        let scalar = match (work.meaning, Meaning::of_scalar(wanted)) {
            (Meaning::Bits, _) | (Meaning::Integer, Meaning::Signed | Meaning::Unsigned) if is_wanted => {
                wanted
            }
            (Meaning::Bits, _) if work.size == Size::Double => ScalarType::F64,
            (meaning, _) => meaning.scalar(work.size),
        };
        let ty = Type::new(scalar, lanes.count());
        let value = if work.step.op == Op::Mov && !work.step.flags.contains(Flags::HALF) {
            self.read(
                work.first,
                self.slot(work.first).usage.positions_for(lanes),
                scalar,
            )
        } else if work.step.op == Op::Load {
            let word = if scalar == ScalarType::Bool {
                ScalarType::U32
            } else {
                scalar
            };
            self.operation(
                work,
                lanes,
                ty.of(self.scalar_of_register(work.first).unwrap_or(word)),
            )
        } else if matches!(work.step.op, Op::And | Op::Or | Op::Xor | Op::Not) {
            self.logic(work, lanes, ty, wanted)
        } else {
            self.operation(work, lanes, ty)
        };
        self.saturated(work, value)
    }

    #[inline]
    fn saturated(&mut self, work: Work<'_>, value: ExpressionId) -> ExpressionId {
        if !work.step.flags.contains(Flags::SAT) {
            return value;
        }
        let value = self.cast(value, Meaning::Float.scalar(work.size));
        self.tree.add(self.tree[value].ty, Value::Saturate(value))
    }

    /// Whether each of these lanes of a source is all ones or zero.
    fn is_truth(&self, slot: u32, lanes: Mask) -> bool {
        let is_truth = |lane| {
            matches!(lane, Lane::Literal(0 | u32::MAX)) || self.scalar_of_lane(lane) == Some(ScalarType::Bool)
        };
        let source = self.slot(slot);
        source.operand.modifiers.is_empty()
            && source.usage.positions == Positions::LaneWise
            && Lanes::among(&self.lanes(slot), lanes)
                .iter()
                .copied()
                .all(is_truth)
    }

    /// Logic on truths is on bools, and a truth that masks a value chooses between it and zero.
    fn logic(&mut self, work: Work<'_>, lanes: Mask, integers: Type, wanted: ScalarType) -> ExpressionId {
        let sources = [work.first, work.step.slots.end - 1];
        let is_truth = sources.map(|slot| self.is_truth(slot, lanes));
        match (work.step.op, is_truth, sources) {
            (_, [true, true], _) => self.operation(work, lanes, integers.of(ScalarType::Bool)),
            (Op::And, [true, false], [mask, value]) | (Op::And, [false, true], [value, mask])
                if wanted != ScalarType::Bool && Size::of_scalar(wanted) == Size::Word =>
            {
                let ty = integers.of(wanted);
                let sources = [
                    self.read(mask, lanes, ScalarType::Bool),
                    self.read(value, lanes, wanted),
                    self.literal(&[], ty),
                ];
                self.tree.add_operation(Op::Select, ty, &sources)
            }
            (_, _, _) => self.operation(work, lanes, integers),
        }
    }

    /// The operation on what it reads for these lanes.
    #[inline]
    fn operation(&mut self, work: Work<'_>, lanes: Mask, ty: Type) -> ExpressionId {
        let mut arguments = ArrayVec::<Argument, MOST_OPERANDS>::new();
        for slot in (work.first..work.step.slots.end).take(MOST_OPERANDS) {
            let role = self.slot(slot).operand.role;
            let value = match (role, work.status) {
                (Role::Status, Some(variable)) => self.variable(variable),
                (Role::Status, None) => continue,
                (_, _) => self.argument(work, slot, lanes, ty),
            };
            arguments.push(Argument { role, value });
        }
        let start = self.tree.arguments.len();
        arguments
            .into_iter()
            .for_each(|argument| self.tree.arguments.push(argument));
        let operation = Value::Operation {
            op: work.step.op,
            flags: work.step.flags.difference(Flags::SAT),
            arguments: Span::new(start, self.tree.arguments.len()),
        };
        self.tree.add(ty, operation)
    }

    #[inline]
    fn argument(&mut self, work: Work<'_>, slot: u32, lanes: Mask, result: Type) -> ExpressionId {
        let source = self.slot(slot);
        let positions = source.usage.positions_for(lanes);
        let scalar = match source.usage.meaning {
            Meaning::Object => return self.object(slot, object_lanes(work.step.op, &source.operand, lanes)),
            Meaning::Float if work.step.shape == Shape::Interpolated && slot == work.first => {
                let whole: Lanes = lanes.lanes().map(|lane| Lane::Register(slot, lane)).collect();
                return self.assemble(&whole, result.scalar);
            }
            Meaning::Float | Meaning::Bits if work.step.op == Op::Select => result.scalar,
            Meaning::Bits => self.stored_type(work.first, slot, positions),
            Meaning::Integer => self.sign_for(work, slot, lanes, result),
            meaning @ (Meaning::Float | Meaning::Signed | Meaning::Unsigned | Meaning::Truth) => {
                meaning.scalar(source.usage.size)
            }
        };
        let value = self.read(slot, positions, scalar);
        if work.step.flags.contains(Flags::HALF) && scalar == ScalarType::F32 && work.step.op != Op::Mov {
            return self.as_halves(slot, positions, value);
        }
        value
    }

    /// Rounds a source to halves, unless it has those already.
    #[cold]
    fn as_halves(&mut self, slot: u32, positions: Mask, value: ExpressionId) -> ExpressionId {
        let is_half = |&lane: &Lane| match lane {
            Lane::Literal(bits) => {
                bits << 1 == 0 || bits << 19 == 0 && (113..143).contains(&(bits >> 23 & 0xff))
            }
            Lane::Component(variable, _) => self.tree[variable].holds_halves,
            Lane::Half(..) | Lane::Register(..) => false,
        };
        if Lanes::among(&self.lanes(slot), positions).iter().all(is_half) {
            return value;
        }
        let rounding = Value::Operation {
            op: Op::Mov,
            flags: Flags::HALF,
            arguments: self.tree.add_arguments(&[value]),
        };
        self.tree.add(self.tree[value].ty, rounding)
    }

    /// The type of a source that may have either sign.
    fn sign_for(&self, work: Work<'_>, slot: u32, lanes: Mask, result: Type) -> ScalarType {
        let kind = work.step.op.info().sources.get((slot - work.first) as usize);
        match (kind, work.meaning) {
            (Some(Kind::Integer), Meaning::Integer) => result.scalar,
            (Some(Kind::Integer), _) => self.integer_type(&[work.first, work.step.slots.end - 1], lanes),
            (_, _) => self.integer_type(&[slot], lanes),
        }
    }

    /// The type in which words go to memory: that of shared memory, or else their own if they agree.
    fn stored_type(&self, object: u32, value: u32, positions: Mask) -> ScalarType {
        if let Register::Shared(id) = self.slot(object).operand.register {
            return self.tree.shared[id.index()];
        }
        let is_all = |scalar| {
            Lanes::among(&self.lanes(value), positions)
                .iter()
                .all(|&lane| self.scalar_of_lane(lane) == Some(scalar))
        };
        let own = [ScalarType::F32, ScalarType::I32]
            .into_iter()
            .find(|&scalar| is_all(scalar));
        own.unwrap_or(ScalarType::U32)
    }
}

/// The swizzle that the tree gives an object.
fn object_lanes(op: Op, object: &crate::ir::Operand, lanes: Mask) -> Swizzle {
    if op == Op::Load {
        object.swizzle.packed(lanes)
    } else if op == Op::Store {
        Swizzle::IDENTITY.packed(object.mask)
    } else {
        object.swizzle
    }
}
