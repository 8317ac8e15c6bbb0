//! Finds the `while`, `for` and `else if` that a compiler took apart, and drops empty branches.

use super::{
    fold::negated,
    refill,
    tree::{Action, Assignment, Draft, ExpressionId, Place, Statement, Storage, Tree, Value, VariableId},
};
use crate::ir::{Op, Span};

/// How many plain statements may stand between a loop and its start, or its step and its end.
const REACH: usize = 8;

/// A block that is open. Positions are among the drafts that are kept.
#[derive(Clone, Copy, Debug)]
struct Open {
    start: usize,
    last_else: Option<usize>,
    /// The position of the innermost loop among the open blocks; perhaps its own.
    looping: usize,
    has_continue: bool,
}

#[derive(Debug, Default)]
pub(super) struct Idioms {
    kept: Vec<Draft>,
    open: Vec<Open>,
    /// The first and the last position of the `if` that was closed last.
    last_if: Option<(usize, usize)>,
    /// For each variable, the position of its declaration.
    declared_at: Vec<usize>,
}

/// How often an expression names a variable.
fn mentions(tree: &Tree, expression: ExpressionId, variable: VariableId) -> u32 {
    let mut count = u32::from(tree[expression].value == Value::Variable(variable));
    tree.operands(expression, |operand| count += mentions(tree, operand, variable));
    count
}

fn reads(tree: &Tree, drafts: &[Draft], variable: VariableId) -> u32 {
    let mut count = 0;
    for action in drafts.iter().filter_map(|draft| draft.action) {
        action.roots(|root| count += mentions(tree, root, variable));
    }
    count
}

/// Whether it neither opens, closes nor leaves a block.
fn is_plain(draft: &Draft) -> bool {
    matches!(
        draft.action,
        None | Some(
            Action::Define(_) | Action::Declare(_) | Action::Assign(_) | Action::Write(..) | Action::Run(_)
        )
    )
}

impl Idioms {
    /// Makes the statements out of the drafts.
    pub(super) fn run(&mut self, tree: &mut Tree) {
        refill(&mut self.declared_at, tree.variables.len(), 0);
        for function in 0..tree.functions.len() {
            self.kept.clear();
            self.last_if = None;
            for at in tree.functions[function].statements.range() {
                let draft = tree.drafts[at];
                if let Some(action) = draft.action {
                    self.add(tree, draft, action);
                }
            }
            self.kept.pop_if(|last| last.action == Some(Action::Return));

            let start = tree.statements.len();
            let statement = |draft: &Draft| {
                let location = draft.location;
                draft.action.map(|action| Statement { action, location })
            };
            tree.statements.extend(self.kept.iter().filter_map(statement));
            tree.functions[function].statements = Span::new(start, tree.statements.len());
        }
    }

    #[inline]
    fn add(&mut self, tree: &mut Tree, draft: Draft, action: Action) {
        let position = self.kept.len();
        self.kept.push(draft);
        let looping = self.open.last().map_or(0, |open| open.looping);
        match action {
            Action::Define(Assignment { variable, .. }) | Action::Declare(variable) => {
                self.declared_at[variable.0 as usize] = position
            }
            Action::If(_) | Action::Loop | Action::Switch(_) | Action::Case(_) => self.open.push(Open {
                start: position,
                last_else: None,
                looping: if action == Action::Loop {
                    self.open.len()
                } else {
                    looping
                },
                has_continue: false,
            }),
            Action::Else => self
                .open
                .last_mut()
                .into_iter()
                .for_each(|open| open.last_else = Some(position)),
            Action::Continue => self.open[looping].has_continue = true,
            Action::End => match self.open.pop().map(|open| (open, self.kept[open.start].action)) {
                Some((open, Some(Action::If(condition)))) => self.close_if(tree, open, condition),
                Some((open, Some(Action::Loop))) => self.close_loop(tree, open),
                Some(_) | None => {}
            },
            Action::Assign(_)
            | Action::Write(..)
            | Action::Run(_)
            | Action::Discard
            | Action::ElseIf(_)
            | Action::While(_)
            | Action::For { .. }
            | Action::Break
            | Action::Return => {}
        }
    }

    fn close_if(
        &mut self,
        tree: &mut Tree,
        Open {
            start, mut last_else, ..
        }: Open,
        condition: ExpressionId,
    ) {
        let end = self.kept.len() - 1;
        if let Some(position) = last_else.take_if(|position| *position + 1 == end) {
            self.kept.remove(position);
        }
        match last_else {
            None if start + 2 == self.kept.len() => {
                self.kept.truncate(start);
                return;
            }
            Some(position) if position == start + 1 => {
                self.kept[start].action = Some(Action::If(negated(tree, condition)));
                self.kept[position].action = None;
            }
            Some(position) if self.last_if == Some((position + 1, end - 1)) => {
                if let Some(Action::If(inner)) = self.kept[position + 1].action {
                    self.kept[position].action = None;
                    self.kept[position + 1].action = Some(Action::ElseIf(inner));
                    self.kept.pop();
                }
            }
            Some(_) | None => {}
        }
        self.last_if = Some((start, self.kept.len() - 1));
    }

    fn close_loop(&mut self, tree: &mut Tree, open: Open) {
        let Some([test, leave, end]) = self.kept[open.start + 1..].first_chunk_mut() else {
            return;
        };
        let (Some(Action::If(stops)), Some(Action::Break), Some(Action::End)) =
            (test.action, leave.action, end.action)
        else {
            return;
        };
        [test, leave, end]
            .into_iter()
            .for_each(|draft| draft.action = None);
        let condition = negated(tree, stops);
        self.kept[open.start].action = Some(Action::While(condition));

        let step = (!open.has_continue).then(|| self.take_step(tree, open.start, condition));
        if let Some(Some(step)) = step {
            self.kept[open.start].action = Some(Action::For {
                start: None,
                condition,
                step,
            });
            let start = self.take_start(tree, open.start, step.variable);
            self.kept[open.start].action = Some(Action::For {
                start,
                condition,
                step,
            });
        }
    }

    /// Takes out the statement that steps a variable of the condition, if it can move to the loop's end.
    fn take_step(&mut self, tree: &Tree, start: usize, condition: ExpressionId) -> Option<Assignment> {
        let end = self.kept.len() - 1;
        let tail = (start + 1..end)
            .rev()
            .take(REACH)
            .take_while(|&at| is_plain(&self.kept[at]));
        let (at, step) = tail.into_iter().find_map(|at| {
            let Some(Action::Assign(step)) = self.kept[at].action else {
                return None;
            };
            let later = &self.kept[at + 1..end];
            let can_move = mentions(tree, condition, step.variable) > 0
                && tree[step.variable].storage == Storage::Local
                && self.is_step(tree, step, start, later.is_empty())
                && !self.touches(tree, later, step.variable);
            can_move.then_some((at, step))
        })?;
        self.kept[at].action = None;
        Some(step)
    }

    fn touches(&self, tree: &Tree, drafts: &[Draft], variable: VariableId) -> bool {
        let assigns =
            |draft: &Draft| matches!(draft.action, Some(Action::Assign(to)) if to.variable == variable);
        drafts.iter().any(assigns) || reads(tree, drafts, variable) > 0
    }

    /// Whether it changes its variable by one operation, with an operand that the loop's header can name.
    fn is_step(&self, tree: &Tree, step: Assignment, start: usize, is_last: bool) -> bool {
        let is_simple = matches!(
            tree[step.value].value,
            Value::Subtract(..)
                | Value::Operation {
                    op: Op::IAdd | Op::FAdd | Op::IMul | Op::FMul | Op::Shl | Op::UShr | Op::IShr,
                    ..
                }
        );
        let mut can_be_named = true;
        tree.operands(step.value, |operand| {
            can_be_named &= if let Value::Variable(other) = tree[operand].value {
                let keeps_value = is_last || other == step.variable || tree[other].storage == Storage::Fixed;
                keeps_value && self.declared_at[other.0 as usize] < start
            } else if let Value::Read(place @ Place::Constant { .. }, _) = tree[operand].value {
                place.subscripts().next().is_none()
            } else {
                matches!(tree[operand].value, Value::Literal(_))
            }
        });
        is_simple && can_be_named && mentions(tree, step.value, step.variable) > 0
    }

    /// Takes out the definition of a variable that only the loop uses.
    fn take_start(&mut self, tree: &Tree, start: usize, variable: VariableId) -> Option<Assignment> {
        let at = self.declared_at[variable.0 as usize];
        let Some(Action::Define(definition)) = self.kept[at].action else {
            return None;
        };
        let between = self
            .kept
            .get(at + 1..start)
            .filter(|between| between.len() <= REACH)?;
        let can_move = between.is_empty() || matches!(tree[definition.value].value, Value::Literal(_));
        let is_own = between.iter().all(is_plain)
            && !self.touches(tree, between, variable)
            && reads(tree, &self.kept[start..], variable) == tree[variable].reads;
        (can_move && is_own).then(|| {
            self.kept[at].action = None;
            definition
        })
    }
}
