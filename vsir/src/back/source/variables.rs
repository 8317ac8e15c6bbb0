//! Makes variables of the webs that change, and finds where each is declared.
//!
//! Lanes that are always written together, and have one type, become one vector. So a variable is always
//! assigned whole, which WGSL needs: it cannot assign to a swizzle.

use shader_common::ScalarType;

use super::{
    operands::Size,
    reach::NodeId,
    refill,
    steps::{Slot, Steps},
    tree::{Storage, Tree, Type, VariableId},
    types::Types,
    webs::{Nature, Webs},
};
use crate::ir::Mask;

/// Where the bits of one lane are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lane {
    Literal(u32),
    Component(VariableId, u8),
    /// The low or the high word of a 64-bit variable.
    Half(VariableId, u8),
    /// A lane of the register that the slot at this position names.
    Register(u32, u8),
}

impl Lane {
    pub(super) const ZERO: Self = Self::Literal(0);

    /// The one that is this far into a variable of this type.
    pub(super) fn within(variable: VariableId, scalar: ScalarType, at: u8) -> Self {
        match Size::of_scalar(scalar) {
            Size::Word => Self::Component(variable, at),
            Size::Double => Self::Half(variable, at),
        }
    }

    pub(super) fn variable(self) -> Option<VariableId> {
        match self {
            Self::Component(variable, _) | Self::Half(variable, _) => Some(variable),
            Self::Literal(_) | Self::Register(..) => None,
        }
    }
}

/// The type that holds these lanes, if each is a part of `scalar`.
pub(super) fn type_of_lanes(scalar: ScalarType, lanes: Mask) -> Type {
    match Size::of_scalar(scalar) {
        Size::Word => Type::new(scalar, lanes.count()),
        Size::Double if lanes == Mask::XY || lanes == Mask::ZW => Type::new(scalar, 1),
        Size::Double => Type::new(ScalarType::U32, lanes.count()),
    }
}

/// Splits lanes into the sets that have equal keys.
pub(super) fn parts<K: PartialEq>(mut rest: Mask, key: impl Fn(u8) -> K) -> impl Iterator<Item = Mask> {
    std::iter::from_fn(move || {
        let mut lanes = rest.lanes();
        let first = lanes.next()?;
        let wanted = key(first);
        let part = lanes
            .filter(|&lane| key(lane) == wanted)
            .fold(Mask::lane(first), |all, lane| all | Mask::lane(lane));
        rest = rest & !part;
        Some(part)
    })
}

/// A lane's type, and which lanes may share a variable with it.
pub(super) fn kin(scalar: ScalarType, lane: u8) -> (ScalarType, u8) {
    match Size::of_scalar(scalar) {
        Size::Double => (scalar, lane / 2),
        Size::Word => (scalar, 0),
    }
}

#[derive(Debug, Default)]
pub(super) struct Variables {
    /// For each web's name. Lowering fills in those that are written once.
    pub lanes: Vec<Lane>,
    /// The variables that start as zero, each with the step that it is declared before. The first is last.
    pub declarations: Vec<(u32, VariableId)>,
    /// For each variable that changes: its first assignment is still to come, and declares it.
    pub awaits_definition: Vec<bool>,
    /// For each web's name. Webs have the same class as long as every write of one wrote the other too.
    classes: Vec<u32>,
    /// The destinations that write such webs: their slots, and those lanes.
    changing: Vec<(usize, Mask)>,
}

fn changing_lanes(webs: &Webs, slot: &Slot) -> Mask {
    let changes = |&lane: &u8| {
        let nature = webs.of(slot.nodes[usize::from(lane)]).nature;
        matches!(nature, Nature::StartsAsZero | Nature::Changing | Nature::Global)
    };
    let lanes = slot.operand.mask.lanes().filter(changes);
    lanes.fold(Mask::NONE, |all, lane| all | Mask::lane(lane))
}

impl Variables {
    pub(super) fn group(&mut self, steps: &Steps, webs: &Webs, types: &Types, tree: &mut Tree) {
        refill(&mut self.lanes, webs.len(), Lane::ZERO);
        self.declarations.clear();
        self.awaits_definition.clear();
        if steps.blocks.len() == 1 {
            return;
        }
        let mut changing = std::mem::take(&mut self.changing);
        let written = steps
            .slots
            .iter()
            .enumerate()
            .filter(|(_, slot)| slot.is_written() && slot.is_temp());
        changing.clear();
        changing.extend(
            written
                .map(|(at, slot)| (at, changing_lanes(webs, slot)))
                .filter(|(_, lanes)| !lanes.is_empty()),
        );
        let destinations = || changing.iter().map(|&(at, lanes)| (&steps.slots[at], lanes));
        let name = |slot: &Slot, lane: u8| webs.name(slot.nodes[usize::from(lane)]);

        refill(&mut self.classes, webs.len(), 0);
        let mut class = 0;
        for (slot, lanes) in destinations() {
            let mut keys = [None; 4];
            for lane in lanes.lanes() {
                let web = name(slot, lane);
                let is_global = webs.of(web).nature == Nature::Global;
                let kin = kin(types.of(web), lane);
                keys[usize::from(lane)] = Some((self.classes[web.index()], kin, is_global));
            }
            for part in parts(lanes, |lane| keys[usize::from(lane)]) {
                class += 1;
                part.lanes()
                    .for_each(|lane| self.classes[name(slot, lane).index()] = class);
            }
        }

        let classes = std::mem::take(&mut self.classes);
        for (slot, lanes) in destinations() {
            for part in parts(lanes, |lane| classes[name(slot, lane).index()]) {
                let names = || part.lanes().map(|lane| name(slot, lane));
                if let Some(first) = names()
                    .next()
                    .filter(|first| self.lanes[first.index()] == Lane::ZERO)
                {
                    let ty = type_of_lanes(types.of(first), part);
                    self.add(steps, webs, names(), ty, tree);
                }
            }
        }
        (self.classes, self.changing) = (classes, changing);
        self.declarations
            .sort_unstable_by_key(|&(step, variable)| std::cmp::Reverse((step, variable.0)));
    }

    fn add(
        &mut self,
        steps: &Steps,
        webs: &Webs,
        names: impl Iterator<Item = NodeId>,
        ty: Type,
        tree: &mut Tree,
    ) {
        let variable = tree.add_variable(ty, Storage::Local);
        let mut first = u32::MAX;
        let mut last = 0;
        let mut starts_as_zero = false;
        for (at, name) in (0..).zip(names) {
            self.lanes[name.index()] = Lane::within(variable, ty.scalar, at);
            let web = webs.of(name);
            first = first.min(web.first);
            last = last.max(web.last);
            starts_as_zero |= web.nature == Nature::StartsAsZero;
            if web.nature == Nature::Global {
                tree[variable].storage = Storage::Global;
            }
        }
        if tree[variable].storage == Storage::Global {
            self.awaits_definition.push(false);
            return;
        }

        // Leave blocks until one holds all uses. A zero must be outside every loop, which would renew it.
        let mut home = first;
        loop {
            let block = steps.blocks[steps.steps[home as usize].block as usize];
            match block.opener {
                Some(opener) if starts_as_zero || last >= block.end => home = opener,
                Some(_) | None => break,
            }
        }
        let is_defined_there = home == first && !starts_as_zero;
        self.awaits_definition.push(is_defined_there);
        if !is_defined_there {
            self.declarations.push((home, variable));
        }
    }
}
