//! Puts results where their destinations say.

use shader_common::ScalarType;

use super::{Lowering, read::Lanes};
use crate::{
    back::source::{
        steps::Slot,
        tree::{Action, Assignment, ExpressionId, Storage, VariableId},
        variables::{Lane, kin, parts, type_of_lanes},
        webs::Nature,
    },
    ir::{Flags, Mask},
};

/// What takes one lane of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    /// A web that is written only here: its type, and which lanes may share a variable with it.
    Fresh(ScalarType, u8),
    Variable(VariableId),
    /// An output or an array, of this type.
    Register(ScalarType),
}

impl Lowering<'_> {
    /// The lanes of a destination that exist, and that something needs.
    #[inline]
    pub(super) fn written_lanes(&self, slot: u32) -> Mask {
        let needed = self.webs.needed_lanes(self.slot(slot));
        if self.slot(slot).is_temp() {
            needed
        } else {
            needed & self.lanes_of_register(slot)
        }
    }

    /// What takes each of these lanes of a destination.
    #[inline]
    pub(super) fn targets(&self, slot: u32, lanes: Mask) -> [Target; 4] {
        let destination = self.slot(slot);
        if !destination.is_temp() {
            return [Target::Register(self.scalar_of_register(slot).unwrap_or(ScalarType::U32)); 4];
        }
        let mut targets = [Target::Register(ScalarType::U32); 4];
        for lane in lanes.lanes() {
            let name = self.webs.name(destination.nodes[usize::from(lane)]);
            targets[usize::from(lane)] = match self.variables.lanes[name.index()].variable() {
                Some(variable) if self.webs.of(name).nature != Nature::Fixed => Target::Variable(variable),
                Some(_) | None => {
                    let (scalar, kin) = kin(self.types.of(name), lane);
                    Target::Fresh(scalar, kin)
                }
            };
        }
        targets
    }

    #[inline]
    pub(super) fn scalar_of_target(&self, target: Target) -> ScalarType {
        match target {
            Target::Fresh(scalar, _) | Target::Register(scalar) => scalar,
            Target::Variable(variable) => self.tree[variable].ty.scalar,
        }
    }

    /// Declares a variable for a value.
    #[inline]
    pub(super) fn define(&mut self, value: ExpressionId, flags: Flags) -> VariableId {
        let variable = self.tree.add_variable(self.tree[value].ty, Storage::Fixed);
        self.tree[variable].precise = flags.contains(Flags::PRECISE);
        self.tree[variable].holds_halves =
            flags.contains(Flags::HALF) && self.tree[value].ty.scalar.is_float();
        self.push(Action::Define(Assignment { variable, value }));
        variable
    }

    /// Declares a variable for a value, and notes that these lanes are now there.
    #[inline]
    pub(super) fn keep(&mut self, value: ExpressionId, flags: Flags, part: Mask, lanes: &mut [Lane; 4]) {
        let scalar = self.tree[value].ty.scalar;
        let variable = self.define(value, flags);
        for (at, lane) in (0..).zip(part.lanes()) {
            lanes[usize::from(lane)] = Lane::within(variable, scalar, at);
        }
    }

    /// Gives a value to the lanes of a destination that have one target.
    #[inline]
    pub(super) fn assign(
        &mut self,
        slot: u32,
        part: Mask,
        target: Target,
        value: ExpressionId,
        flags: Flags,
    ) {
        match target {
            Target::Fresh(..) => {
                let mut lanes = [Lane::ZERO; 4];
                self.keep(value, flags, part, &mut lanes);
                self.bind(self.slot(slot), part, &lanes);
            }
            Target::Variable(variable) => {
                let value = self.cast(value, self.tree[variable].ty.scalar);
                let assignment = Assignment { variable, value };
                self.tree[variable].precise |= flags.contains(Flags::PRECISE);
                if std::mem::take(&mut self.variables.awaits_definition[variable.0 as usize]) {
                    self.push(Action::Define(assignment));
                } else {
                    self.push(Action::Assign(assignment));
                }
            }
            Target::Register(scalar) => {
                let value = self.cast(value, scalar);
                if let Some(place) = self.place(slot) {
                    self.push(Action::Write(place, part, value));
                }
            }
        }
    }

    #[inline]
    fn bind(&mut self, destination: &Slot, part: Mask, lanes: &[Lane; 4]) {
        for lane in part.lanes().map(usize::from) {
            self.variables.lanes[self.webs.name(destination.nodes[lane]).index()] = lanes[lane];
        }
    }

    /// Gives each of these lanes of a destination the bits that are at its place in `lanes`.
    pub(super) fn deliver(&mut self, slot: u32, mask: Mask, mut lanes: [Lane; 4]) {
        let targets = self.targets(slot, mask);
        let target_of = |lane: u8| targets[usize::from(lane)];
        let is_fresh = |lane| matches!(target_of(lane), Target::Fresh(..));
        if mask
            .lanes()
            .all(|lane| is_fresh(lane) && self.is_stable(lanes[usize::from(lane)]))
        {
            return self.bind(self.slot(slot), mask, &lanes);
        }
        if !self.slot(slot).is_temp() {
            let value = self.gather(mask, &lanes, targets[0]);
            return self.assign(slot, mask, targets[0], value, Flags::empty());
        }
        let is_split = parts(mask, target_of).nth(1).is_some();

        // All is read before anything is assigned.
        for part in parts(mask, |lane| {
            (target_of(lane), self.is_stable(lanes[usize::from(lane)]))
        })
        .collect::<Parts>()
        {
            let first = part.lanes().next().unwrap_or(0);
            if (is_split || is_fresh(first)) && !self.is_stable(lanes[usize::from(first)]) {
                let value = self.gather(part, &lanes, target_of(first));
                self.keep(value, Flags::empty(), part, &mut lanes);
            }
        }
        for part in parts(mask, target_of) {
            let target = target_of(part.lanes().next().unwrap_or(0));
            if let Target::Fresh(..) = target {
                self.bind(self.slot(slot), part, &lanes);
            } else {
                let value = self.gather(part, &lanes, target);
                self.assign(slot, part, target, value, Flags::empty());
            }
        }
    }

    fn gather(&mut self, part: Mask, lanes: &[Lane; 4], target: Target) -> ExpressionId {
        let picked = Lanes::among(lanes, part);
        self.assemble(&picked, type_of_lanes(self.scalar_of_target(target), part).scalar)
    }
}

type Parts = arrayvec::ArrayVec<Mask, 4>;
