//! Gives each web, array and piece of shared memory a type.
//!
//! Operations say what a value holds, and what its readers want. Moves pass the first forwards and the second
//! backwards. What is held decides, since only that must survive: bits are safe in an integer, and not in a float.
//! What is wanted settles the rest.

use shader_common::ScalarType;

use super::{
    operands::{Meaning, Positions, Size, Usage, scalar_of},
    reach::NodeId,
    refill,
    steps::{Slot, Step, Steps},
    tree::Tree,
    webs::Webs,
};
use crate::ir::{Declarations, Modifiers, Op, Register};

bitflags::bitflags! {
    /// What a value may hold, or what is wanted of it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    struct Evidence: u16 {
        const FLOAT = 1;
        const INTEGER = 1 << 1;
        const SIGNED = 1 << 2;
        const UNSIGNED = 1 << 3;
        /// Part of a 64-bit integer.
        const LONG = 1 << 4;
        /// Held: all ones, from a comparison or a literal. Wanted: a condition.
        const TRUTH = 1 << 5;
        /// Held: something other than all ones or zero.
        const NUMBER = 1 << 6;
        /// Bits of any meaning, which come from memory or go to it.
        const RAW = 1 << 7;
        /// The size of what is written to it. Moves do not pass these on.
        const WORD = 1 << 8;
        const DOUBLE = 1 << 9;
    }
}

impl Evidence {
    const SIGN: Self = Self::SIGNED.union(Self::UNSIGNED);
    const MOVED: Self = Self::WORD.union(Self::DOUBLE).complement();

    fn of(meaning: Meaning, size: Size) -> Self {
        let plain = match meaning {
            // Half of a double is no float.
            Meaning::Float if size == Size::Double => return Self::INTEGER | Self::NUMBER,
            Meaning::Float => return Self::FLOAT | Self::NUMBER,
            Meaning::Truth => return Self::TRUTH,
            Meaning::Bits => return Self::RAW | Self::NUMBER,
            Meaning::Object => return Self::empty(),
            Meaning::Signed => Self::SIGNED,
            Meaning::Unsigned => Self::UNSIGNED,
            Meaning::Integer => Self::empty(),
        };
        let long = if size == Size::Double {
            Self::LONG
        } else {
            Self::empty()
        };
        plain | long | Self::INTEGER | Self::NUMBER
    }

    fn of_scalar(scalar: ScalarType) -> Self {
        Self::of(Meaning::of_scalar(scalar), Size::of_scalar(scalar))
    }

    fn of_literal(bits: u32) -> Self {
        match bits {
            0 => Self::empty(),
            u32::MAX => Self::TRUTH,
            _ if f32::from_bits(bits).is_normal() => Self::NUMBER,
            _ => Self::RAW | Self::NUMBER,
        }
    }

    fn of_size(size: Size) -> Self {
        match size {
            Size::Word => Self::WORD,
            Size::Double => Self::DOUBLE,
        }
    }
}

const NONE: u32 = u32::MAX;

/// A web, an array or a piece of shared memory.
#[derive(Clone, Copy, Debug)]
struct Holder {
    holds: Evidence,
    wanted: Evidence,
    /// The first of the flows out of it, and of those into it.
    first_out: u32,
    first_in: u32,
}

/// Bits that go from one holder to another.
#[derive(Clone, Copy, Debug)]
struct Flow {
    from: u32,
    to: u32,
    forwards: Evidence,
    backwards: Evidence,
    next_out: u32,
    next_in: u32,
}

/// One lane of an operand.
#[derive(Clone, Copy, Debug)]
enum End {
    Holder(u32),
    /// What it holds if it is a source, or wants if it is a destination.
    Known(Evidence),
}

/// One lane of `and`, `or`, `xor` or `not`.
#[derive(Clone, Copy, Debug)]
struct Logic {
    op: Op,
    result: End,
    sources: [End; 2],
}

#[derive(Debug, Default)]
pub(super) struct Types {
    /// The webs by their names, then the arrays, then shared memory.
    holders: Vec<Holder>,
    first_array: usize,
    first_shared: usize,
    flows: Vec<Flow>,
    logic: Vec<Logic>,
    /// The holders that have something new to pass on.
    pending: Vec<u32>,
}

/// What the operands of a step stand for.
#[derive(Clone, Copy)]
struct Scope<'a> {
    webs: &'a Webs,
    declarations: &'a Declarations,
}

impl Types {
    pub(super) fn infer(&mut self, steps: &Steps, webs: &Webs, declarations: &Declarations) {
        self.first_array = webs.len();
        self.first_shared = self.first_array + declarations.arrays.len();
        let unknown = Holder {
            holds: Evidence::empty(),
            wanted: Evidence::empty(),
            first_out: NONE,
            first_in: NONE,
        };
        refill(
            &mut self.holders,
            self.first_shared + declarations.shared.len(),
            unknown,
        );
        self.flows.clear();
        self.logic.clear();

        for (holder, array) in self.holders[self.first_array..]
            .iter_mut()
            .zip(&declarations.arrays)
        {
            let words = array
                .table
                .iter()
                .flat_map(|rows| rows.of(&declarations.table_rows))
                .flatten();
            holder.holds = words.map(|&word| Evidence::of_literal(word)).collect();
            holder.holds |= Evidence::NUMBER;
        }
        let scope = Scope { webs, declarations };
        for step in steps.steps.iter().filter(|step| !step.needed.is_empty()) {
            self.step(scope, step, steps.slots_of(step));
        }
        self.spread();

        for at in 0..self.logic.len() {
            self.settle_logic(self.logic[at]);
        }
        self.spread();
    }

    /// The type of the web that has this name.
    #[inline]
    pub(super) fn of(&self, name: NodeId) -> ScalarType {
        choose(&self.holders[name.index()])
    }

    pub(super) fn describe_memory(&self, tree: &mut Tree) {
        let word = |holder: &Holder| {
            let holds = holder.holds.difference(Evidence::DOUBLE) | Evidence::NUMBER;
            choose(&Holder { holds, ..*holder })
        };
        let (arrays, shared) =
            self.holders[self.first_array..].split_at(self.first_shared - self.first_array);
        tree.arrays.extend(arrays.iter().map(word));
        tree.shared.extend(shared.iter().map(word));
    }

    /// What is in one lane of an operand's register.
    #[inline(always)]
    fn end(&self, scope: Scope<'_>, slot: &Slot, lane: u8) -> End {
        if slot.is_temp() {
            return End::Holder(scope.webs.name(slot.nodes[usize::from(lane)]).0);
        }
        self.end_of_other(scope, slot, lane)
    }

    fn end_of_other(&self, scope: Scope<'_>, slot: &Slot, lane: u8) -> End {
        let varying = |varying| End::Known(Evidence::of_scalar(scalar_of(varying)));
        match slot.operand.register {
            Register::Immediate(words) => End::Known(Evidence::of_literal(words[usize::from(lane)])),
            Register::Array(id, _) => End::Holder((self.first_array + id.index()) as u32),
            Register::Shared(id) => End::Holder((self.first_shared + id.index()) as u32),
            Register::Input(id, _) => varying(&scope.declarations.inputs[id.index()]),
            Register::Output(id, _) => varying(&scope.declarations.outputs[id.index()]),
            Register::Constant { .. } | Register::Driver(..) | Register::Resource(..) => {
                End::Known(Evidence::RAW | Evidence::NUMBER)
            }
            Register::Null | Register::Temp(_) | Register::Function(_) => End::Known(Evidence::empty()),
        }
    }

    #[inline]
    fn source(&self, scope: Scope<'_>, slot: &Slot, position: u8) -> End {
        self.end(scope, slot, slot.operand.swizzle.at(position))
    }

    #[inline]
    fn step(&mut self, scope: Scope<'_>, step: &Step, slots: &[Slot]) {
        let is_logic = matches!(step.op, Op::And | Op::Or | Op::Xor | Op::Not)
            && slots
                .iter()
                .all(|slot| slot.operand.modifiers.is_empty() && slot.usage.size == Size::Word);
        for slot in slots {
            if !slot.is_temp() {
                for index in slot.reads.lanes().map(|at| slot.nodes[usize::from(at)]) {
                    self.want(End::Holder(scope.webs.name(index).0), Evidence::INTEGER);
                }
            }
            if slot.is_written() {
                self.destination(scope, slot, is_logic);
            } else if !is_logic && slot.usage.meaning != Meaning::Bits {
                self.typed_source(scope, step, slot);
            }
        }

        match (step.op, slots) {
            (Op::Store, [object, _, _, value]) => {
                for position in object.operand.mask.lanes() {
                    self.pass(self.source(scope, value, position), self.end(scope, object, 0));
                }
            }
            (op, [destination, object, ..]) if op.is_atomic() => {
                let word = Evidence::of(destination.usage.meaning, Size::Word);
                self.hold(self.end(scope, object, 0), word);
            }
            (_, [destination, sources @ ..])
                if destination.is_written() && destination.usage.meaning != Meaning::Float =>
            {
                for lane in scope.webs.needed_lanes(destination).lanes() {
                    let result = self.end(scope, destination, lane);
                    if is_logic {
                        let ends = [&sources[0], &sources[sources.len() - 1]];
                        self.begin_logic(step.op, result, ends.map(|slot| self.source(scope, slot, lane)));
                    } else {
                        self.connect(scope, destination.usage, result, sources, lane);
                    }
                }
            }
            (_, _) => {}
        }
    }

    #[inline]
    fn destination(&mut self, scope: Scope<'_>, slot: &Slot, is_logic: bool) {
        if !matches!(slot.operand.register, Register::Temp(_) | Register::Array(..)) {
            return;
        }
        let Usage { meaning, size, .. } = slot.usage;
        let mut holds = Evidence::of_size(size);
        if meaning != Meaning::Bits && !is_logic {
            holds |= Evidence::of(meaning, size);
        }
        for lane in slot.operand.mask.lanes() {
            self.hold(self.end(scope, slot, lane), holds);
        }
    }

    #[inline]
    fn typed_source(&mut self, scope: Scope<'_>, step: &Step, slot: &Slot) {
        if !matches!(slot.operand.register, Register::Temp(_) | Register::Array(..)) {
            return;
        }
        let mut wanted = Evidence::of(slot.usage.meaning, slot.usage.size);
        if slot.usage.meaning == Meaning::Integer && slot.operand.modifiers.contains(Modifiers::ABS) {
            wanted |= Evidence::SIGNED;
        }
        for position in slot.usage.positions_for(step.needed).lanes() {
            self.want(self.source(scope, slot, position), wanted);
        }
    }

    /// Lets one lane of a result that has no type, or no sign, of its own share that of its sources.
    fn connect(&mut self, scope: Scope<'_>, usage: Usage, result: End, sources: &[Slot], lane: u8) {
        match usage.meaning {
            Meaning::Bits => {
                for source in sources {
                    match source.usage.meaning {
                        Meaning::Bits | Meaning::Object => {
                            self.pass(self.source(scope, source, lane), result)
                        }
                        Meaning::Float => self.hold(result, Evidence::of(Meaning::Float, source.usage.size)),
                        Meaning::Signed | Meaning::Unsigned | Meaning::Integer | Meaning::Truth => {}
                    }
                }
            }
            Meaning::Integer => {
                for source in sources
                    .iter()
                    .filter(|it| it.usage.positions == Positions::LaneWise)
                {
                    self.flow(
                        self.source(scope, source, lane),
                        result,
                        Evidence::SIGN,
                        Evidence::SIGN,
                    );
                }
            }
            Meaning::Float | Meaning::Signed | Meaning::Unsigned | Meaning::Truth | Meaning::Object => {}
        }
    }

    /// What logic gives depends on whether its sources are truths, which is known only after a first spread.
    fn begin_logic(&mut self, op: Op, result: End, sources: [End; 2]) {
        for source in sources {
            self.flow(source, result, Evidence::NUMBER, Evidence::empty());
        }
        self.logic.push(Logic { op, result, sources });
    }

    fn settle_logic(&mut self, Logic { op, result, sources }: Logic) {
        let is_truth = sources.map(|source| !self.holds(source).contains(Evidence::NUMBER));
        match (op, is_truth, sources) {
            (_, [true, true], _) => self.hold(result, Evidence::TRUTH),
            // The mask picks the other value or zero, so that is only moved.
            (Op::And, [true, false], [_, value]) | (Op::And, [false, true], [value, _]) => {
                self.pass(value, result)
            }
            (_, _, _) => {
                self.hold(result, Evidence::INTEGER);
                for source in sources {
                    self.want(source, Evidence::INTEGER);
                    self.flow(source, result, Evidence::SIGN, Evidence::SIGN);
                }
            }
        }
    }

    fn holds(&self, end: End) -> Evidence {
        match end {
            End::Holder(holder) => self.holders[holder as usize].holds,
            End::Known(evidence) => evidence,
        }
    }

    #[inline]
    fn hold(&mut self, end: End, evidence: Evidence) {
        if let End::Holder(at) = end {
            let holder = &mut self.holders[at as usize];
            if holder.first_out != NONE && !holder.holds.contains(evidence) {
                self.pending.push(at);
            }
            holder.holds |= evidence;
        }
    }

    #[inline]
    fn want(&mut self, end: End, evidence: Evidence) {
        if let End::Holder(at) = end {
            let holder = &mut self.holders[at as usize];
            if holder.first_in != NONE && !holder.wanted.contains(evidence) {
                self.pending.push(at);
            }
            holder.wanted |= evidence;
        }
    }

    #[inline]
    fn pass(&mut self, from: End, to: End) {
        self.flow(from, to, Evidence::MOVED, Evidence::MOVED);
    }

    fn flow(&mut self, from: End, to: End, forwards: Evidence, backwards: Evidence) {
        let wanted = match to {
            End::Holder(holder) => self.holders[holder as usize].wanted,
            End::Known(evidence) => evidence,
        };
        self.want(from, wanted & backwards);
        self.hold(to, self.holds(from) & forwards);
        if let (End::Holder(from), End::Holder(to)) = (from, to) {
            let own = self.flows.len() as u32;
            self.flows.push(Flow {
                from,
                to,
                forwards,
                backwards,
                next_out: std::mem::replace(&mut self.holders[from as usize].first_out, own),
                next_in: std::mem::replace(&mut self.holders[to as usize].first_in, own),
            });
        }
    }

    /// A holder is pending only when it gains evidence, which it can do a few times at most.
    fn spread(&mut self) {
        while let Some(at) = self.pending.pop() {
            let holder = self.holders[at as usize];
            let mut next = holder.first_out;
            while let Some(&flow) = self.flows.get(next as usize) {
                self.hold(End::Holder(flow.to), holder.holds & flow.forwards);
                next = flow.next_out;
            }
            let mut next = holder.first_in;
            while let Some(&flow) = self.flows.get(next as usize) {
                self.want(End::Holder(flow.from), holder.wanted & flow.backwards);
                next = flow.next_in;
            }
        }
    }
}

#[inline]
fn choose(&Holder { holds, wanted, .. }: &Holder) -> ScalarType {
    let sign = if holds.intersects(Evidence::SIGN) {
        holds
    } else {
        wanted
    };
    let integer = if sign & Evidence::SIGN == Evidence::SIGNED {
        Meaning::Signed
    } else {
        Meaning::Unsigned
    };
    if holds & (Evidence::WORD | Evidence::DOUBLE) == Evidence::DOUBLE {
        let is_long = (holds | wanted).contains(Evidence::LONG);
        return if is_long { integer } else { Meaning::Float }.scalar(Size::Double);
    }
    if !holds.contains(Evidence::NUMBER) && (holds.contains(Evidence::TRUTH) || wanted == Evidence::TRUTH) {
        return ScalarType::Bool;
    }

    let holds_only_floats = holds.contains(Evidence::FLOAT) && !holds.contains(Evidence::RAW);
    let is_wanted_only_as_float = wanted.contains(Evidence::FLOAT)
        && !wanted.intersects(Evidence::INTEGER | Evidence::TRUTH | Evidence::RAW);
    if !holds.intersects(Evidence::INTEGER | Evidence::TRUTH)
        && (holds_only_floats || is_wanted_only_as_float)
    {
        ScalarType::F32
    } else {
        integer.scalar(Size::Word)
    }
}
