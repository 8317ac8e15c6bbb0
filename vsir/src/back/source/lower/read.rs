//! Makes expressions of sources.

use shader_common::ScalarType;

use super::Lowering;
use crate::{
    back::source::{
        operands::{Meaning, Size, scalar_of},
        steps::Slot,
        tree::{ExpressionId, Object, Place, Storage, Subscript, Type, Value, VariableId},
        variables::Lane,
    },
    ir::{self, Mask, Modifiers, Register, Swizzle},
};

/// Up to four lanes, in order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lanes {
    items: [Lane; 4],
    count: u8,
}

impl Lanes {
    #[inline(always)]
    pub(super) fn among(all: &[Lane; 4], positions: Mask) -> Self {
        Self {
            items: Swizzle::IDENTITY
                .packed(positions)
                .lanes()
                .map(|position| all[usize::from(position)]),
            count: positions.count(),
        }
    }
}

impl FromIterator<Lane> for Lanes {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Lane>>(lanes: I) -> Self {
        let mut all = Self {
            items: [Lane::ZERO; 4],
            count: 0,
        };
        for lane in lanes {
            all.items[usize::from(all.count & 3)] = lane;
            all.count += 1;
        }
        all
    }
}

impl std::ops::Deref for Lanes {
    type Target = [Lane];

    #[inline]
    fn deref(&self) -> &[Lane] {
        &self.items[..self.count.into()]
    }
}

/// Whether one swizzle or one literal can give both.
fn are_neighbours(one: &Lane, other: &Lane) -> bool {
    match (one, other) {
        (Lane::Literal(_), Lane::Literal(_)) => true,
        (Lane::Component(one, _), Lane::Component(other, _)) | (Lane::Half(one, _), Lane::Half(other, _)) => {
            one == other
        }
        (Lane::Register(one, _), Lane::Register(other, _)) => one == other,
        (_, _) => false,
    }
}

fn swizzle_of(lanes: &[Lane]) -> Swizzle {
    let mut picked = [0; 4];
    for (pick, lane) in picked.iter_mut().zip(lanes) {
        if let Lane::Component(_, at) | Lane::Half(_, at) | Lane::Register(_, at) = *lane {
            *pick = at;
        }
    }
    Swizzle::new(picked)
}

/// A word after the modifiers of a source.
fn modified(word: u32, modifiers: Modifiers, is_float: bool) -> u32 {
    const SIGN: u32 = 1 << 31;
    let size = match (modifiers.contains(Modifiers::ABS), is_float) {
        (false, _) => word,
        (true, true) => word & !SIGN,
        (true, false) => word.cast_signed().unsigned_abs(),
    };
    match (modifiers.contains(Modifiers::NEGATE), is_float) {
        (false, _) => size,
        (true, true) => size ^ SIGN,
        (true, false) => size.wrapping_neg(),
    }
}

impl<'a> Lowering<'a> {
    #[inline]
    pub(super) fn slot(&self, slot: u32) -> &'a Slot {
        &self.steps.slots[slot as usize]
    }

    /// Where the bits at each position of a source are. Those that are not read mean nothing.
    #[inline(always)]
    pub(super) fn lanes(&self, slot: u32) -> [Lane; 4] {
        let source = self.slot(slot);
        let lanes = source.operand.swizzle.lanes();
        let literals = |words: [u32; 4]| lanes.map(|lane| Lane::Literal(words[usize::from(lane)]));
        match source.operand.register {
            Register::Temp(_) => lanes.map(|lane| {
                if source.reads.has(lane) {
                    self.variables.lanes[self.webs.name(source.nodes[usize::from(lane)]).index()]
                } else {
                    Lane::ZERO
                }
            }),
            Register::Immediate(words) => literals(words),
            Register::Constant { .. } | Register::Driver(..) => lanes.map(|lane| Lane::Register(slot, lane)),
            Register::Input(..) | Register::Output(..) | Register::Array(..) => {
                let (present, row) = (self.lanes_of_register(slot), self.table_row(slot));
                lanes.map(|lane| match row {
                    _ if !present.has(lane) => Lane::ZERO,
                    Some(row) => Lane::Literal(row[usize::from(lane)]),
                    None => Lane::Register(slot, lane),
                })
            }
            Register::Null | Register::Resource(..) | Register::Shared(_) | Register::Function(_) => {
                [Lane::ZERO; 4]
            }
        }
    }

    /// The lanes that an input, an output or a row of an array has.
    pub(super) fn lanes_of_register(&self, slot: u32) -> Mask {
        let connected = |varying: &ir::Varying| {
            if varying.place == ir::Place::Nowhere {
                Mask::NONE
            } else {
                varying.lanes()
            }
        };
        let register = self.slot(slot).operand.register;
        if let Register::Input(id, _) = register {
            connected(&self.declarations.inputs[id.index()])
        } else if let Register::Output(id, _) = register {
            connected(&self.declarations.outputs[id.index()])
        } else if let Register::Array(id, _) = register {
            let array = &self.declarations.arrays[id.index()];
            let is_past_end = matches!(self.index(slot, 0), (row, None) if row >= array.length);
            Mask::run(0, if is_past_end { 0 } else { array.components })
        } else {
            Mask::ALL
        }
    }

    fn table_row(&self, slot: u32) -> Option<[u32; 4]> {
        let Register::Array(id, _) = self.slot(slot).operand.register else {
            return None;
        };
        let rows = self.declarations.arrays[id.index()].table?;
        let (row, None) = self.index(slot, 0) else {
            return None;
        };
        rows.of(&self.declarations.table_rows).get(row as usize).copied()
    }

    /// The first or the second index of a register: its number, and what is added to that.
    #[inline]
    fn index(&self, slot: u32, which: usize) -> (u32, Option<Lane>) {
        let slot = self.slot(slot);
        let index = slot.operand.register.indices()[which];
        if index.relative.is_none() {
            return (index.offset, None);
        }
        let lane = self.variables.lanes[self.webs.name(slot.nodes[which]).index()];
        if let Lane::Literal(added) = lane {
            (index.offset.wrapping_add(added), None)
        } else {
            (index.offset, Some(lane))
        }
    }

    #[inline]
    fn subscript(&mut self, slot: u32, which: usize) -> Subscript {
        let (offset, lane) = self.index(slot, which);
        let relative = lane.map(|lane| {
            let is_signed = self.scalar_of_lane(lane) == Some(ScalarType::I32);
            self.run_of(
                &[lane],
                if is_signed {
                    ScalarType::I32
                } else {
                    ScalarType::U32
                },
            )
        });
        Subscript { offset, relative }
    }

    /// The register of a slot, unless it is a temporary, an immediate or an object.
    pub(super) fn place(&mut self, slot: u32) -> Option<Place> {
        let operand = &self.slot(slot).operand;
        let first = self.subscript(slot, 0);
        Some(match operand.register {
            Register::Input(id, _) => Place::Input(id, first),
            Register::Output(id, _) => Place::Output(id, first),
            Register::Array(id, _) => Place::Array(id, first),
            Register::Driver(id, _) => Place::Driver(id, first),
            Register::Constant { buffer, .. } => Place::Constant {
                buffer,
                element: first,
                row: self.subscript(slot, 1),
                non_uniform: operand.modifiers.contains(Modifiers::NON_UNIFORM),
            },
            Register::Null
            | Register::Temp(_)
            | Register::Immediate(_)
            | Register::Resource(..)
            | Register::Shared(_)
            | Register::Function(_) => return None,
        })
    }

    /// The object that a slot names, with the lanes of its swizzle at these positions.
    pub(super) fn object(&mut self, slot: u32, swizzle: Swizzle) -> ExpressionId {
        let operand = &self.slot(slot).operand;
        let object = if let Register::Resource(id, _) = operand.register {
            Object::Resource {
                id,
                element: self.subscript(slot, 0),
                non_uniform: operand.modifiers.contains(Modifiers::NON_UNIFORM),
            }
        } else if let Register::Shared(id) = operand.register {
            Object::Shared(id)
        } else if let Register::Function(id) = operand.register {
            Object::Function(id)
        } else {
            Object::Function(ir::FunctionId::MAIN)
        };
        self.tree
            .add(Type::new(ScalarType::U32, 1), Value::Object(object, swizzle))
    }

    /// The type of an input, an output, an array or shared memory.
    pub(super) fn scalar_of_register(&self, slot: u32) -> Option<ScalarType> {
        match self.slot(slot).operand.register {
            Register::Input(id, _) => Some(scalar_of(&self.declarations.inputs[id.index()])),
            Register::Output(id, _) => Some(scalar_of(&self.declarations.outputs[id.index()])),
            Register::Array(id, _) => Some(self.tree.arrays[id.index()]),
            Register::Shared(id) => Some(self.tree.shared[id.index()]),
            Register::Null
            | Register::Temp(_)
            | Register::Immediate(_)
            | Register::Constant { .. }
            | Register::Driver(..)
            | Register::Resource(..)
            | Register::Function(_) => None,
        }
    }

    /// The type that a lane has, unless it takes its user's.
    #[inline]
    pub(super) fn scalar_of_lane(&self, lane: Lane) -> Option<ScalarType> {
        match lane {
            Lane::Literal(_) => None,
            Lane::Component(variable, _) | Lane::Half(variable, _) => Some(self.tree[variable].ty.scalar),
            Lane::Register(slot, _) => self.scalar_of_register(slot),
        }
    }

    /// Whether a lane has the same bits wherever it can be named.
    #[inline]
    pub(super) fn is_stable(&self, lane: Lane) -> bool {
        match lane {
            Lane::Literal(_) => true,
            Lane::Component(variable, _) | Lane::Half(variable, _) => {
                self.tree[variable].storage == Storage::Fixed
            }
            Lane::Register(slot, _) => {
                let register = self.slot(slot).operand.register;
                !matches!(register, Register::Output(..) | Register::Array(..))
                    && (0..2).all(|which| self.index(slot, which).1.is_none())
            }
        }
    }

    /// The type for sources that may have either sign: that of the first lane that is an integer already.
    pub(super) fn integer_type(&self, slots: &[u32], lanes: Mask) -> ScalarType {
        let mut size = Size::Word;
        for &slot in slots {
            let usage = self.slot(slot).usage;
            size = usage.size;
            for &lane in &*Lanes::among(&self.lanes(slot), usage.positions_for(lanes)) {
                if let Some(scalar) = self.scalar_of_lane(lane)
                    && let meaning @ (Meaning::Signed | Meaning::Unsigned) = Meaning::of_scalar(scalar)
                {
                    return meaning.scalar(size);
                }
            }
        }
        Meaning::Unsigned.scalar(size)
    }

    /// A source at these positions, after its modifiers, as this type.
    #[inline]
    pub(super) fn read(&mut self, slot: u32, positions: Mask, scalar: ScalarType) -> ExpressionId {
        let lanes = Lanes::among(&self.lanes(slot), positions);
        if self
            .slot(slot)
            .operand
            .modifiers
            .intersects(Modifiers::ABS | Modifiers::NEGATE)
        {
            self.read_modified(slot, &lanes, scalar)
        } else {
            self.assemble(&lanes, scalar)
        }
    }

    pub(super) fn read_modified(&mut self, slot: u32, lanes: &[Lane], scalar: ScalarType) -> ExpressionId {
        let Slot { operand, usage, .. } = self.slot(slot);
        let is_float = usage.meaning == Meaning::Float;
        if usage.size == Size::Word && lanes.iter().all(|lane| matches!(lane, Lane::Literal(_))) {
            let change = |&lane: &Lane| match lane {
                Lane::Literal(word) => Lane::Literal(modified(word, operand.modifiers, is_float)),
                Lane::Component(..) | Lane::Half(..) | Lane::Register(..) => lane,
            };
            return self.assemble(&lanes.iter().map(change).collect::<Lanes>(), scalar);
        }

        let has_abs = operand.modifiers.contains(Modifiers::ABS);
        let meaning = match Meaning::of_scalar(scalar) {
            _ if is_float => Meaning::Float,
            Meaning::Unsigned if !has_abs => Meaning::Unsigned,
            Meaning::Float
            | Meaning::Signed
            | Meaning::Unsigned
            | Meaning::Integer
            | Meaning::Truth
            | Meaning::Bits
            | Meaning::Object => Meaning::Signed,
        };
        let is_splat = usage.size == Size::Word && lanes.iter().all(|&lane| lane == lanes[0]);
        let mut value = self.assemble(
            if is_splat { &lanes[..1] } else { lanes },
            meaning.scalar(usage.size),
        );
        let ty = self.tree[value].ty;
        if has_abs {
            value = self.tree.add(ty, Value::Abs(value));
        }
        if operand.modifiers.contains(Modifiers::NEGATE) {
            value = self.tree.add(ty, Value::Negate(value));
        }
        value = self.cast(value, scalar);
        if is_splat {
            self.splat(value, lanes.len())
        } else {
            value
        }
    }

    fn splat(&mut self, value: ExpressionId, width: usize) -> ExpressionId {
        if width == 1 {
            return value;
        }
        let ty = Type::new(self.tree[value].ty.scalar, width as u8);
        self.tree.add(ty, Value::Splat(value))
    }

    /// Some lanes as a scalar or a vector. Two make a 64-bit scalar.
    #[inline]
    pub(super) fn assemble(&mut self, lanes: &[Lane], scalar: ScalarType) -> ExpressionId {
        if Size::of_scalar(scalar) == Size::Double {
            return self.assemble_double(lanes, scalar);
        }
        let first = lanes.first().copied().unwrap_or(Lane::ZERO);
        if lanes.iter().all(|lane| are_neighbours(&first, lane)) {
            return self.run_of(lanes, scalar);
        }
        let mut parts = [ExpressionId(0); 4];
        let mut count = 0;
        for run in lanes.chunk_by(are_neighbours) {
            parts[count] = self.run_of(run, scalar);
            count += 1;
        }
        let parts = self.tree.add_arguments(&parts[..count]);
        self.tree
            .add(Type::new(scalar, lanes.len() as u8), Value::Compose(parts))
    }

    fn assemble_double(&mut self, lanes: &[Lane], scalar: ScalarType) -> ExpressionId {
        let ty = Type::new(scalar, 1);
        match *lanes {
            [Lane::Literal(low), Lane::Literal(high)] => self.tree.add(ty, Value::Literal([low, high, 0, 0])),
            [Lane::Half(low, 0), Lane::Half(high, 1)] if low == high => {
                let whole = self.variable(low);
                self.cast(whole, scalar)
            }
            _ => {
                let words = self.assemble(lanes, ScalarType::U32);
                self.tree.add(ty, Value::Cast(words))
            }
        }
    }

    /// Lanes that are all literals, or all in one variable or register.
    #[inline]
    fn run_of(&mut self, lanes: &[Lane], scalar: ScalarType) -> ExpressionId {
        let ty = Type::new(scalar, lanes.len().max(1) as u8);
        let first = lanes.first().copied().unwrap_or(Lane::ZERO);
        let is_splat = lanes.iter().all(|&lane| lane == first);
        let picked = if is_splat {
            &lanes[..lanes.len().min(1)]
        } else {
            lanes
        };
        let value = match first {
            Lane::Literal(_) => return self.literal(lanes, ty),
            Lane::Component(variable, _) => {
                let whole = self.variable(variable);
                self.pick(whole, picked)
            }
            Lane::Half(variable, _) => {
                let whole = self.variable(variable);
                let words = self.tree.add(Type::new(ScalarType::U32, 2), Value::Cast(whole));
                self.pick(words, picked)
            }
            Lane::Register(slot, _) => {
                let Some(place) = self.place(slot) else {
                    return self.literal(&[], ty);
                };
                let wanted = if scalar == ScalarType::Bool {
                    ScalarType::U32
                } else {
                    scalar
                };
                let own = Type::new(
                    self.scalar_of_register(slot).unwrap_or(wanted),
                    picked.len() as u8,
                );
                self.tree.add(own, Value::Read(place, swizzle_of(picked)))
            }
        };
        let value = self.cast(value, scalar);
        if is_splat {
            self.splat(value, lanes.len())
        } else {
            value
        }
    }

    pub(super) fn literal(&mut self, lanes: &[Lane], ty: Type) -> ExpressionId {
        let mut words = [0; 4];
        for (word, lane) in words.iter_mut().zip(lanes) {
            if let Lane::Literal(bits) = *lane {
                *word = if ty.scalar == ScalarType::Bool && bits != 0 {
                    u32::MAX
                } else {
                    bits
                };
            }
        }
        self.tree.add(ty, Value::Literal(words))
    }

    #[inline]
    pub(super) fn variable(&mut self, variable: VariableId) -> ExpressionId {
        self.tree[variable].reads += 1;
        self.tree.add(self.tree[variable].ty, Value::Variable(variable))
    }

    /// The components of a value that these lanes name.
    #[inline]
    fn pick(&mut self, whole: ExpressionId, lanes: &[Lane]) -> ExpressionId {
        let ty = self.tree[whole].ty;
        let swizzle = swizzle_of(lanes);
        let width = lanes.len() as u8;
        if width == ty.width && (0..width).all(|at| swizzle.at(at) == at) {
            return whole;
        }
        self.tree
            .add(Type::new(ty.scalar, width), Value::Swizzle(whole, swizzle))
    }

    /// The same bits as another type of the same size.
    #[inline]
    pub(super) fn cast(&mut self, mut value: ExpressionId, scalar: ScalarType) -> ExpressionId {
        let ty = self.tree[value].ty;
        if ty.scalar == scalar {
            return value;
        }
        let both = [ty.scalar, scalar];
        if both.contains(&ScalarType::Bool) && both.iter().any(|scalar| scalar.is_float()) {
            value = self.tree.add(ty.of(ScalarType::U32), Value::Cast(value));
        }
        self.tree.add(ty.of(scalar), Value::Cast(value))
    }
}
