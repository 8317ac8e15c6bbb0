//! Moves a value that has one use into that use, and tidies what that brings together.
//!
//! A value moves only within a run of straight code, and not past a change to anything that it reads.

use shader_common::ScalarType;

use super::{
    Style,
    operands::{Effect, effect_of},
    refill,
    tree::{Action, Assignment, Expression, ExpressionId, Object, Place, Storage, Tree, Value, VariableId},
};
use crate::ir::{Declarations, Flags, Op, Role, Span};

/// About how many columns the text of one expression takes, without its operands.
const COLUMNS_EACH: u32 = 5;

/// A set of the things that can change. Variables share bits, which only makes some values stay.
type Mutables = u64;

const MEMORY: u32 = Mutables::BITS - 1;
const REGISTERS: u32 = Mutables::BITS - 2;

fn bit_of(variable: VariableId) -> u32 {
    variable.0 % REGISTERS
}

/// What is known of a statement's expressions.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    reads: Mutables,
    columns: u32,
    needs_neighbours: bool,
    is_pinned: bool,
    changes_memory: bool,
}

/// A definition that its one use may take.
#[derive(Clone, Copy, Debug)]
struct Offer {
    draft: u32,
    value: ExpressionId,
    summary: Summary,
}

#[derive(Debug, Default)]
pub(super) struct Folder {
    /// For each variable.
    offers: Vec<Option<Offer>>,
}

/// The walk over the statements.
struct Walk<'a> {
    tree: &'a mut Tree,
    declarations: &'a Declarations,
    offers: &'a mut [Option<Offer>],
    style: Style,
    /// For each mutable, one past the last draft that changed it.
    changed_by: [u32; Mutables::BITS as usize],
    /// The first draft of the present run.
    run: u32,
}

impl Folder {
    pub(super) fn run(&mut self, tree: &mut Tree, declarations: &Declarations, style: Style) {
        refill(&mut self.offers, tree.variables.len(), None);
        let mut walk = Walk {
            tree,
            declarations,
            offers: &mut self.offers,
            style,
            changed_by: [0; Mutables::BITS as usize],
            run: 0,
        };
        let mut start = 0;
        for at in 0..walk.tree.drafts.len() {
            let draft = walk.tree.drafts[at];
            let end = draft.expressions_end;
            if let Some(action) = draft.action {
                walk.statement(at as u32, action, Span { start, end });
            }
            start = end;
        }
    }
}

impl Walk<'_> {
    #[inline]
    fn statement(&mut self, at: u32, action: Action, expressions: Span) {
        let mut summary = Summary {
            columns: COLUMNS_EACH * (expressions.end - expressions.start),
            ..Summary::default()
        };
        for id in (expressions.start..expressions.end).map(ExpressionId) {
            match self.tree[id].value {
                Value::Variable(variable) => self.take(id, variable, action, expressions, &mut summary),
                Value::Read(place, _) => summary.reads |= self.mutables_in(place),
                Value::Object(object, _) => summary.reads |= self.mutables_behind(object),
                Value::Operation { op, arguments, .. } => {
                    self.note_effect(op, arguments, &mut summary);
                    simplify(self.tree, id);
                }
                Value::Swizzle(..) | Value::Cast(_) | Value::Negate(_) => simplify(self.tree, id),
                Value::Literal(_)
                | Value::Splat(_)
                | Value::Compose(_)
                | Value::Abs(_)
                | Value::Saturate(_)
                | Value::Subtract(..) => {}
            }
        }

        if summary.changes_memory {
            self.changed_by[MEMORY as usize] = at + 1;
        }
        match action {
            Action::Define(Assignment { variable, value })
                if self.tree[variable].storage == Storage::Fixed =>
            {
                if self.tree[variable].reads == 1 && !summary.is_pinned {
                    let draft = at;
                    self.offers[variable.0 as usize] = Some(Offer {
                        draft,
                        value,
                        summary,
                    });
                }
            }
            Action::Define(assignment) | Action::Assign(assignment) => {
                self.changed_by[bit_of(assignment.variable) as usize] = at + 1
            }
            Action::Write(..) => self.changed_by[REGISTERS as usize] = at + 1,
            Action::Declare(_) => {}
            Action::Run(_)
            | Action::Discard
            | Action::If(_)
            | Action::ElseIf(_)
            | Action::Else
            | Action::Loop
            | Action::While(_)
            | Action::For { .. }
            | Action::Switch(_)
            | Action::Case(_)
            | Action::End
            | Action::Break
            | Action::Continue
            | Action::Return => self.run = at + 1,
        }
    }

    /// Replaces a use of a variable by its value, if that may move here.
    #[inline]
    fn take(
        &mut self,
        id: ExpressionId,
        variable: VariableId,
        user: Action,
        among: Span,
        summary: &mut Summary,
    ) {
        if self.tree[variable].storage != Storage::Fixed {
            summary.reads |= 1 << bit_of(variable);
        }
        let Some(offer) = self.offers[variable.0 as usize] else {
            return;
        };
        let columns = summary.columns + offer.summary.columns - COLUMNS_EACH;
        let is_whole = among.end - among.start == 1;
        if offer.draft < self.run
            || columns > self.style.columns && !is_whole
            || self.has_changed(offer)
            || offer.summary.needs_neighbours && self.has_choice(among)
            || self.tree[variable].precise && !self.is_precise(user)
        {
            return;
        }
        self.tree[id] = self.tree[offer.value];
        self.tree.drafts[offer.draft as usize].action = None;
        summary.columns = columns;
        summary.reads |= offer.summary.reads;
        summary.needs_neighbours |= offer.summary.needs_neighbours;
    }

    fn has_changed(&self, offer: Offer) -> bool {
        let mut rest = offer.summary.reads;
        while rest != 0 {
            if self.changed_by[rest.trailing_zeros() as usize] > offer.draft {
                return true;
            }
            rest &= rest - 1;
        }
        false
    }

    /// Whether a language might skip some of these expressions, as `?:` and `&&` do.
    fn has_choice(&self, expressions: Span) -> bool {
        expressions.of(&self.tree.expressions).iter().any(|expression| {
            matches!(expression.value, Value::Operation { op, .. }
                if op == Op::Select || matches!(op, Op::And | Op::Or) && expression.ty.scalar == ScalarType::Bool)
        })
    }

    fn is_precise(&self, action: Action) -> bool {
        matches!(action, Action::Define(to) | Action::Assign(to) if self.tree[to.variable].precise)
    }

    fn mutables_in(&self, place: Place) -> Mutables {
        match place {
            Place::Array(id, _) if self.declarations.arrays[id.index()].table.is_some() => 0,
            Place::Array(..) | Place::Output(..) => 1 << REGISTERS,
            Place::Input(..) | Place::Constant { .. } | Place::Driver(..) => 0,
        }
    }

    fn mutables_behind(&self, object: Object) -> Mutables {
        match object {
            Object::Resource { id, .. } if !self.declarations.resources[id.index()].is_writable() => 0,
            Object::Resource { .. } | Object::Shared(_) | Object::Function(_) => 1 << MEMORY,
        }
    }

    #[inline]
    fn note_effect(&self, op: Op, arguments: Span, summary: &mut Summary) {
        match effect_of(op) {
            Effect::None => {}
            Effect::Neighbours => summary.needs_neighbours = true,
            Effect::Moment => summary.is_pinned = true,
            Effect::Change => {
                summary.is_pinned = true;
                summary.changes_memory = true;
            }
        }
        if op.info().roles.contains(&Role::Status) {
            summary.is_pinned |= arguments
                .of(&self.tree.arguments)
                .iter()
                .any(|it| it.role == Role::Status);
        }
    }
}

/// Rewrites an expression whose operands are final.
#[inline]
fn simplify(tree: &mut Tree, id: ExpressionId) {
    let Expression { ty, value } = tree[id];
    let operand = |at: usize, arguments: Span| arguments.of(&tree.arguments)[at].value;
    let simpler = match value {
        Value::Swizzle(whole, picked) => {
            let picks = [0, 1, 2, 3].map(|at| picked.at(at));
            if let Value::Read(place, lanes) = tree[whole].value {
                Some(Value::Read(place, lanes.then(picks)))
            } else if let Value::Swizzle(inner, lanes) = tree[whole].value {
                Some(Value::Swizzle(inner, lanes.then(picks)))
            } else {
                None
            }
        }
        // A bool has lost its source's bits.
        Value::Cast(middle) => match tree[middle] {
            Expression {
                ty: between,
                value: Value::Cast(first),
            } if tree[first].ty == ty && between.scalar != ScalarType::Bool => Some(tree[first].value),
            Expression { .. } => None,
        },
        Value::Negate(operand) => without_negation(tree, operand).map(|plain| tree[plain].value),
        Value::Operation {
            op: Op::Not,
            arguments,
            ..
        } if ty.scalar == ScalarType::Bool => opposite(tree, operand(0, arguments)),
        Value::Operation {
            op: Op::FAdd | Op::IAdd,
            flags,
            arguments,
        } if !flags.intersects(Flags::PRECISE | Flags::HALF) => {
            let [a, b] = [0, 1].map(|at| operand(at, arguments));
            let first = without_negation(tree, b)
                .or_else(|| without_sign(tree, b))
                .map(|b| Value::Subtract(a, b));
            first.or_else(|| without_negation(tree, a).map(|a| Value::Subtract(b, a)))
        }
        Value::Literal(_)
        | Value::Variable(_)
        | Value::Read(..)
        | Value::Splat(_)
        | Value::Compose(_)
        | Value::Abs(_)
        | Value::Saturate(_)
        | Value::Subtract(..)
        | Value::Operation { .. }
        | Value::Object(..) => None,
    };
    if let Some(simpler) = simpler {
        tree[id].value = simpler;
    }
}

/// What an expression negates.
fn without_negation(tree: &mut Tree, id: ExpressionId) -> Option<ExpressionId> {
    if let Value::Negate(plain) = tree[id].value {
        return Some(plain);
    }
    if let Value::Splat(scalar) = tree[id].value
        && let Value::Negate(plain) = tree[scalar].value
    {
        return Some(tree.add(tree[id].ty, Value::Splat(plain)));
    }
    None
}

/// The opposite of a literal whose components are all plainly negative.
fn without_sign(tree: &mut Tree, id: ExpressionId) -> Option<ExpressionId> {
    /// A lower integer is more likely a pattern of bits than a negative number.
    const LOWEST: i32 = -(1 << 24);
    let Expression {
        ty,
        value: Value::Literal(words),
    } = tree[id]
    else {
        return None;
    };
    let mut own = words[..ty.width.into()].iter();
    let opposite = if ty.scalar == ScalarType::F32 {
        own.all(|&word| f32::from_bits(word) < 0.0)
            .then(|| words.map(|word| word & !(1 << 31)))
    } else if matches!(ty.scalar, ScalarType::I32 | ScalarType::U32) {
        own.all(|word| (LOWEST..0).contains(&word.cast_signed()))
            .then(|| words.map(u32::wrapping_neg))
    } else {
        None
    };
    Some(tree.add(ty, Value::Literal(opposite?)))
}

/// A condition's opposite, where that is no longer than the condition. An ordered comparison of floats has none.
fn opposite(tree: &mut Tree, condition: ExpressionId) -> Option<Value> {
    const PAIRS: [[Op; 2]; 4] = [
        [Op::FEq, Op::FNe],
        [Op::IEq, Op::INe],
        [Op::ILt, Op::IGe],
        [Op::ULt, Op::UGe],
    ];
    if let Value::Cast(number) = tree[condition].value {
        let zero = tree.add(tree[number].ty, Value::Literal([0; 4]));
        let is_zero = tree.add_operation(Op::IEq, tree[condition].ty, &[number, zero]);
        return Some(tree[is_zero].value);
    }
    let Value::Operation { op, flags, arguments } = tree[condition].value else {
        return None;
    };
    if op == Op::Not {
        return Some(tree[arguments.of(&tree.arguments)[0].value].value);
    }
    let [one, other] = PAIRS.into_iter().find(|pair| pair.contains(&op))?;
    let op = if op == one { other } else { one };
    Some(Value::Operation { op, flags, arguments })
}

/// A condition's opposite.
pub(super) fn negated(tree: &mut Tree, condition: ExpressionId) -> ExpressionId {
    let not = tree.add_operation(Op::Not, tree[condition].ty, &[condition]);
    simplify(tree, not);
    not
}
