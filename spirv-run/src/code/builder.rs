//! Writes [`Code`]. It folds constants, and remembers what each variable holds until the block ends.

use std::collections::HashMap;

use super::{Action, Block, BlockId, Code, Exit, Kind, Purpose, Role, SiteId, Variable, allocate, optimize};
use crate::{
    kernel::{Class, Kernel, Widths, float, integer, ones},
    lanes::Slot,
};

/// A number, a pointer or a handle. `high` is [`Slot::ZERO`] below 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scalar {
    pub low: Slot,
    pub high: Slot,
    pub bits: u8,
}

impl Scalar {
    pub const fn word(low: Slot) -> Self {
        Self {
            low,
            high: Slot::ZERO,
            bits: 32,
        }
    }

    pub const fn pair(low: Slot, high: Slot) -> Self {
        Self { low, high, bits: 64 }
    }

    /// A value whose words are all `slot`.
    pub const fn filled(slot: Slot, bits: u8) -> Self {
        Self {
            low: slot,
            high: if bits == 64 { slot } else { Slot::ZERO },
            bits,
        }
    }

    /// The same width, with `change` done to each word.
    pub fn map(self, mut change: impl FnMut(Slot) -> Slot) -> Self {
        let low = change(self.low);
        Self {
            low,
            high: if self.bits == 64 {
                change(self.high)
            } else {
                Slot::ZERO
            },
            bits: self.bits,
        }
    }

    pub fn words(self) -> impl Iterator<Item = Slot> {
        [self.low, self.high]
            .into_iter()
            .take(if self.bits == 64 { 2 } else { 1 })
    }
}

/// A block that may not have begun yet. An [`Exit`] holds labels until the code is finished.
pub(crate) type Label = BlockId;

type Computation = (usize, u8, [Scalar; 4]);

pub(crate) struct Builder {
    code: Code,
    kinds: Vec<Kind>,
    constants: HashMap<u32, Slot>,
    /// For a variable's slot: the value that it holds, and the `era` in which that was learned.
    known: Vec<(Slot, u32)>,
    /// The result of a kernel at a width on some operands, and its `era`.
    computed: HashMap<Computation, (Scalar, u32)>,
    era: u32,
    purpose: Purpose,
    labels: Vec<BlockId>,
    block_start: usize,
    /// The widths of the floats whose denormals count as 0.
    flushed_widths: Vec<u8>,
    /// How many instructions the open block stands for.
    pub steps: u32,
    pub site: SiteId,
}

impl Builder {
    pub fn new(purpose: Purpose, flushed_widths: &[u8]) -> Self {
        Self {
            purpose,
            computed: HashMap::new(),
            flushed_widths: flushed_widths.to_vec(),
            code: Code::default(),
            kinds: vec![Kind::Constant(0), Kind::Fixed, Kind::Fixed],
            constants: HashMap::from([(0, Slot::ZERO)]),
            known: Vec::new(),
            era: 1,
            labels: Vec::new(),
            block_start: 0,
            steps: 0,
            site: SiteId(0),
        }
    }

    /// A measure of the memory that the code takes so far.
    pub fn size(&self) -> u64 {
        (self.code.slots.len() + self.code.blocks.len()).max(self.kinds.len()) as u64
    }

    fn slot(&mut self, kind: Kind) -> Slot {
        self.kinds.push(kind);
        Slot(self.kinds.len() as u32 - 1)
    }

    pub fn temporary(&mut self) -> Slot {
        self.slot(Kind::Temporary)
    }

    pub fn word(&mut self, value: u32) -> Scalar {
        let next = Slot(self.kinds.len() as u32);
        let slot = *self.constants.entry(value).or_insert(next);
        if slot == next {
            self.kinds.push(Kind::Constant(value));
        }
        Scalar::word(slot)
    }

    pub fn constant(&mut self, value: u64, bits: u8) -> Scalar {
        let value = value & ones(bits);
        Scalar {
            low: self.word(value as u32).low,
            high: self.word((value >> 32) as u32).low,
            bits,
        }
    }

    pub fn float(&mut self, value: f64, bits: u8) -> Scalar {
        self.constant(crate::kernel::convert::from_f64(value, bits), bits)
    }

    pub fn word_of(&self, slot: Slot) -> Option<u32> {
        if let Kind::Constant(value) = self.kinds[slot.index()] {
            Some(value)
        } else {
            None
        }
    }

    pub fn value_of(&self, scalar: Scalar) -> Option<u64> {
        Some(u64::from(self.word_of(scalar.low)?) | u64::from(self.word_of(scalar.high)?) << 32)
    }

    pub fn push(&mut self, action: Action, results: &[Slot], operands: &[Slot]) {
        let op = self.code.push_slots(action, self.site, results, operands);
        self.code.ops.push(op);
    }

    /// An op with `N` new results.
    pub fn emit<const N: usize>(&mut self, action: Action, operands: &[Slot]) -> [Slot; N] {
        let results = [(); N].map(|()| self.temporary());
        self.push(action, &results, operands);
        results
    }

    /// An op whose result is one word or two.
    pub fn emit_scalar(&mut self, action: Action, bits: u8, operands: &[Slot]) -> Scalar {
        if bits == 64 {
            let [low, high] = self.emit(action, operands);
            return Scalar::pair(low, high);
        }
        let [low] = self.emit(action, operands);
        Scalar {
            low,
            high: Slot::ZERO,
            bits,
        }
    }

    /// A kernel whose result is as wide as its first operand.
    pub fn same<const N: usize>(&mut self, kernel: &'static Kernel, operands: [Scalar; N]) -> Scalar {
        self.apply(kernel, operands[0].bits, &operands)
    }

    /// A kernel whose result is a truth value or another 32-bit one.
    pub fn test<const N: usize>(&mut self, kernel: &'static Kernel, operands: [Scalar; N]) -> Scalar {
        self.apply(kernel, 32, &operands)
    }

    /// A kernel whose second operand is a number.
    pub fn with(&mut self, kernel: &'static Kernel, operand: Scalar, number: u64) -> Scalar {
        let number = self.constant(number, operand.bits);
        self.same(kernel, [operand, number])
    }

    pub fn apply(&mut self, kernel: &'static Kernel, bits: u8, operands: &[Scalar]) -> Scalar {
        let flushes = matches!(kernel.class, Class::Float | Class::FloatTest);
        let Some(width) = operands
            .first()
            .map(|first| first.bits)
            .filter(|width| flushes && self.flushed_widths.contains(width))
        else {
            return self.apply_as_given(kernel, bits, operands);
        };
        let flushed: Vec<Scalar> = operands
            .iter()
            .map(|&operand| self.apply_as_given(&float::FLUSH, width, &[operand]))
            .collect();
        let result = self.apply_as_given(kernel, bits, &flushed);
        if kernel.class == Class::Float {
            self.apply_as_given(&float::FLUSH, bits, &[result])
        } else {
            result
        }
    }

    fn apply_as_given(&mut self, kernel: &'static Kernel, bits: u8, operands: &[Scalar]) -> Scalar {
        let mut all = [Scalar::word(Slot::ZERO); 4];
        all.iter_mut()
            .zip(operands)
            .for_each(|(place, operand)| *place = *operand);
        let widths = Widths {
            operand: all[0].bits,
            result: bits,
        };
        if let Some(value) = self.fold(kernel, all, widths) {
            return self.constant(value, bits);
        }
        // Without checks no line needs an op of its own, so a block computes nothing twice.
        let key = (kernel.one as usize, bits, all);
        if let Some(&(result, _)) = self.computed.get(&key).filter(|&&(_, era)| era == self.era) {
            return result;
        }
        let result = self.emit_kernel(kernel, widths, all);
        if self.purpose == Purpose::Speed {
            self.computed.insert(key, (result, self.era));
        }
        result
    }

    fn emit_kernel(&mut self, kernel: &'static Kernel, widths: Widths, all: [Scalar; 4]) -> Scalar {
        let operands = &all[..kernel.operands.into()];
        let bits = widths.result;
        let are_constant = |count: usize| {
            operands
                .iter()
                .rev()
                .take(count)
                .all(|operand| self.word_of(operand.low).is_some())
        };
        let steady = kernel
            .steady
            .filter(|&(count, _)| are_constant(count))
            .map(|(_, all_lanes)| all_lanes);
        match steady.or(kernel.all) {
            Some(all_lanes) if bits == 32 && operands.iter().all(|operand| operand.bits == 32) => self
                .emit_scalar(
                    Action::AllLanes(all_lanes, kernel),
                    bits,
                    &all.map(|operand| operand.low)[..operands.len()],
                ),
            _ => {
                let pairs = all.map(|operand| [operand.low, operand.high]);
                self.emit_scalar(
                    Action::EachLane(kernel, widths),
                    bits,
                    pairs[..operands.len()].as_flattened(),
                )
            }
        }
    }

    /// A kernel on each component. A scalar among vectors serves them all.
    pub fn map(&mut self, kernel: &'static Kernel, bits: u8, operands: &[&[Scalar]]) -> Vec<Scalar> {
        let count = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        let component = |index: usize| {
            let mut picked = [Scalar::word(Slot::UNDEFINED); 4];
            for (place, operand) in picked.iter_mut().zip(operands) {
                *place = operand.get(index).or(operand.first()).copied().unwrap_or(*place);
            }
            self.apply(kernel, bits, &picked[..operands.len().min(4)])
        };
        (0..count).map(component).collect()
    }

    /// [`Self::map`] on two operands, with a result as wide as the first.
    pub fn zip(&mut self, kernel: &'static Kernel, left: &[Scalar], right: &[Scalar]) -> Vec<Scalar> {
        self.map(
            kernel,
            left.first().map_or(32, |first| first.bits),
            &[left, right],
        )
    }

    /// Combines the scalars from the first to the last.
    pub fn reduce(&mut self, kernel: &'static Kernel, scalars: &[Scalar]) -> Scalar {
        scalars
            .iter()
            .copied()
            .reduce(|all, next| self.same(kernel, [all, next]))
            .unwrap_or(Scalar::word(Slot::ZERO))
    }

    /// An integer at another width, with zeros above it.
    pub fn resize(&mut self, value: Scalar, bits: u8) -> Scalar {
        match bits {
            _ if bits >= value.bits => Scalar { bits, ..value },
            32 => Scalar::word(value.low),
            _ => Scalar {
                bits,
                ..self.with(&integer::AND, Scalar::word(value.low), ones(bits))
            },
        }
    }

    /// An integer at another width, with its sign above it.
    pub fn resize_signed(&mut self, value: Scalar, bits: u8) -> Scalar {
        if bits <= value.bits {
            self.resize(value, bits)
        } else {
            self.apply(&integer::S_RESIZE, bits, &[value])
        }
    }

    /// The same bits as scalars of another width, the lowest first.
    pub fn regroup(&mut self, scalars: &[Scalar], bits: u8) -> Vec<Scalar> {
        let Some(from) = scalars
            .first()
            .map(|first| first.bits)
            .filter(|&from| from != bits)
        else {
            return scalars.to_vec();
        };
        let join = |this: &mut Self, &[low, high]: &[Scalar; 2]| match from {
            32 => Scalar::pair(low.low, high.low),
            _ => this.apply(&integer::JOIN, 2 * from, &[high, low]),
        };
        let split = |this: &mut Self, whole: Scalar| {
            let high = if from == 64 {
                Scalar::word(whole.high)
            } else {
                this.with(&integer::SHIFT_RIGHT, whole, (from / 2).into())
            };
            [
                this.resize(whole, from / 2),
                Scalar {
                    bits: from / 2,
                    ..high
                },
            ]
        };
        let halfway: Vec<Scalar> = if from < bits {
            scalars
                .as_chunks()
                .0
                .iter()
                .map(|pair| join(self, pair))
                .collect()
        } else {
            scalars.iter().flat_map(|&whole| split(self, whole)).collect()
        };
        self.regroup(&halfway, bits)
    }

    /// What would be reported is left for the run.
    fn fold(&self, kernel: &Kernel, [a, b, c, d]: [Scalar; 4], widths: Widths) -> Option<u64> {
        let value = kernel.apply(
            [
                self.value_of(a)?,
                self.value_of(b)?,
                self.value_of(c)?,
                self.value_of(d)?,
            ],
            widths,
        )?;
        let is_nan = kernel.class == Class::Float && Widths::both(widths.result).float(value).is_nan();
        (!is_nan).then_some(value)
    }

    pub fn select(&mut self, test: Scalar, yes: Scalar, no: Scalar) -> Scalar {
        let mut pick = |yes: Slot, no: Slot| match self.value_of(test) {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None => {
                self.test(&integer::SELECT, [test.low, yes, no].map(Scalar::word))
                    .low
            }
        };
        Scalar {
            low: pick(yes.low, no.low),
            high: pick(yes.high, no.high),
            bits: yes.bits,
        }
    }

    /// Declares a variable, and gives its number.
    pub fn variable(&mut self, bytes: u32, role: Role) -> u32 {
        let number = self.code.variables.len() as u32;
        let first = Slot(self.kinds.len() as u32);
        self.kinds.extend(std::iter::repeat_n(
            Kind::Variable(number),
            bytes.div_ceil(4) as usize,
        ));
        self.code.variables.push(Variable {
            first,
            bytes,
            is_addressed: false,
            role,
        });
        number
    }

    /// A nameless variable for a value of this width, which carries it from one block to another.
    pub fn cell(&mut self, bits: u8) -> Scalar {
        Scalar::filled(Slot::ZERO, bits).map(|_| {
            let number = self.variable(4, Role::Local);
            self.code.variables[number as usize].first
        })
    }

    pub fn variables(&mut self) -> &mut [Variable] {
        &mut self.code.variables
    }

    fn learn(&mut self, variable: Slot, value: Slot) {
        self.known
            .resize(self.known.len().max(variable.index() + 1), (Slot::ZERO, 0));
        self.known[variable.index()] = (value, self.era);
    }

    /// For after a store that may have changed any variable.
    pub fn forget_variables(&mut self) {
        self.era += 1;
    }

    pub fn read(&mut self, variable: Slot) -> Slot {
        match self.known.get(variable.index()) {
            // A report names the load of what was never written, so that load must be an op.
            Some(&(value, era)) if era == self.era && value != Slot::UNDEFINED => value,
            _ => {
                let [value] = self.emit(Action::Copy, &[variable]);
                self.learn(variable, value);
                value
            }
        }
    }

    pub fn write(&mut self, variable: Slot, value: Slot) {
        let Kind::Variable(number) = self.kinds[variable.index()] else {
            return;
        };
        let is_output = self.code.variables[number as usize].role == Role::Output;
        self.push(Action::Move { is_output }, &[variable], &[value]);
        self.learn(variable, value);
    }

    pub fn read_cell(&mut self, cell: Scalar) -> Scalar {
        cell.map(|word| self.read(word))
    }

    pub fn write_cell(&mut self, cell: Scalar, value: Scalar) {
        for (word, value) in cell.words().zip([value.low, value.high]) {
            self.write(word, value);
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    pub fn end(&mut self, exit: Exit) {
        let ops = self.block_start..self.code.ops.len();
        self.block_start = ops.end;
        self.code.blocks.push(Block {
            ops,
            steps: std::mem::take(&mut self.steps),
            cost: 0,
            exit,
            exit_site: self.site,
        });
    }

    /// Ends the block with an exit that chooses by `value`.
    pub fn decide(&mut self, value: Scalar, exit: Exit) {
        self.push(Action::Decide, &[], &[value.low, value.high]);
        self.end(exit);
    }

    /// Starts a block. If the last one jumps here and no other does, that one goes on.
    pub fn begin(&mut self, label: Label, has_one_way_in: bool) {
        let jumps_here =
            |last: &mut Block| has_one_way_in && matches!(last.exit, Exit::Jump(target) if target == label);
        match self.code.blocks.pop_if(jumps_here) {
            Some(last) => (self.block_start, self.steps) = (last.ops.start, last.steps),
            None => self.forget_variables(),
        }
        self.labels[label as usize] = self.code.blocks.len() as BlockId;
    }

    pub fn barrier(&mut self) {
        let after = self.label();
        self.end(Exit::Barrier(after));
        self.begin(after, false);
    }

    /// The code, and the final number of each slot. `is_structured` says that loops nest.
    pub fn finish(mut self, is_structured: bool) -> (Code, Vec<Slot>) {
        for block in &mut self.code.blocks {
            block
                .exit
                .for_each_target(|target| *target = self.labels[*target as usize]);
        }
        optimize::run(&mut self.code, &self.kinds, self.purpose);
        let numbers = allocate::run(&mut self.code, self.kinds, self.purpose, is_structured);
        for block in &mut self.code.blocks {
            block.cost = self.code.ops[block.ops.clone()]
                .iter()
                .map(|op| op.action.cost())
                .fold(1, u32::saturating_add)
                .max(block.steps);
        }
        (self.code, numbers)
    }
}
