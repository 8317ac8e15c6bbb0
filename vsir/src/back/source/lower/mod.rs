//! Writes the statements of each step that is needed.
//!
//! A lane that is written once gets no variable of its own: it is bound to where its bits already are, be that
//! a literal, an input, a constant or a component of the result. So copies leave no trace.

mod compute;
mod read;
mod write;

use shader_common::{Location, ScalarType};

use super::{
    steps::{Step, Steps, is_label},
    tree::{Action, Draft, ExpressionId, Function, Tree, Value},
    types::Types,
    variables::Variables,
    webs::Webs,
};
use crate::ir::{Class, Declarations, Flags, FlowOp, Mask, Op, Span};

pub(super) struct Lowering<'a> {
    pub declarations: &'a Declarations,
    pub steps: &'a Steps,
    pub webs: &'a Webs,
    pub types: &'a Types,
    pub variables: &'a mut Variables,
    pub tree: &'a mut Tree,
}

impl Lowering<'_> {
    pub(super) fn run(mut self) {
        for function in &self.steps.functions {
            let start = self.tree.drafts.len();
            for at in function.steps.range() {
                let step = &self.steps.steps[at];
                let first = self.tree.drafts.len();
                while let Some((_, variable)) = self
                    .variables
                    .declarations
                    .pop_if(|(home, _)| *home as usize == at)
                {
                    self.push(Action::Declare(variable));
                }
                if let Class::Flow(op) = step.op.class() {
                    self.marker(at, op, step);
                } else if step.op == Op::DiscardIf {
                    self.conditionally(step, Action::Discard);
                } else if !step.needed.is_empty() {
                    self.compute(step);
                }
                for draft in &mut self.tree.drafts[first..] {
                    draft.location = step.location;
                }
            }
            self.tree.functions.push(Function {
                id: function.id,
                statements: Span::new(start, self.tree.drafts.len()),
            });
        }
    }

    /// Adds a statement, which owns all expressions since the last one.
    #[inline]
    fn push(&mut self, action: Action) {
        self.tree.drafts.push(Draft {
            action: Some(action),
            location: Location::Unknown,
            expressions_end: self.tree.expressions.len() as u32,
        });
    }

    fn marker(&mut self, at: usize, op: FlowOp, step: &Step) {
        let before = self.steps.steps[at.saturating_sub(1)].op;
        let action = match op {
            FlowOp::If => Action::If(self.condition(step)),
            FlowOp::Else => Action::Else,
            FlowOp::Loop => Action::Loop,
            FlowOp::EndIf | FlowOp::EndLoop => Action::End,
            FlowOp::Switch => {
                let slot = step.slots.start;
                let scalar = self.integer_type(&[slot], Mask::X);
                Action::Switch(self.read(slot, Mask::X, scalar))
            }
            FlowOp::Case | FlowOp::Default if is_label(before) => return,
            FlowOp::Case | FlowOp::Default => {
                if before != Op::Switch {
                    self.push(Action::End);
                }
                Action::Case(self.labels(at))
            }
            FlowOp::EndSwitch => {
                self.push(Action::End);
                Action::End
            }
            FlowOp::Break => Action::Break,
            FlowOp::Continue => Action::Continue,
            FlowOp::Return => Action::Return,
            FlowOp::BreakIf => return self.conditionally(step, Action::Break),
            FlowOp::ContinueIf => return self.conditionally(step, Action::Continue),
        };
        self.push(action);
    }

    /// Lists the labels that follow each other from this step on.
    fn labels(&mut self, first: usize) -> Span {
        let start = self.tree.labels.len();
        for label in self.steps.steps[first..]
            .iter()
            .take_while(|step| is_label(step.op))
        {
            let value = self.steps.slots_of(label).first();
            self.tree
                .labels
                .push(value.and_then(|slot| slot.operand.as_u32()));
        }
        Span::new(start, self.tree.labels.len())
    }

    fn condition(&mut self, step: &Step) -> ExpressionId {
        let is_set = self.read(step.slots.start, Mask::X, ScalarType::Bool);
        if !step.flags.contains(Flags::ZERO) {
            return is_set;
        }
        if let Value::Literal(words) = &mut self.tree[is_set].value {
            words[0] = !words[0];
            return is_set;
        }
        self.tree.add_operation(Op::Not, self.tree[is_set].ty, &[is_set])
    }

    fn conditionally(&mut self, step: &Step, action: Action) {
        let condition = self.condition(step);
        // A jump keeps its `if`, since the code after it counts as reached.
        if action == Action::Discard && matches!(self.tree[condition].value, Value::Literal([u32::MAX, ..])) {
            return self.push(action);
        }
        self.push(Action::If(condition));
        self.push(action);
        self.push(Action::End);
    }
}
