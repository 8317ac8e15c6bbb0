//! Tells whether a browser will see that the whole workgroup reaches each barrier together.
//!
//! It refuses a module where it cannot, and nothing turns that off. This analysis is coarser than the browser's:
//! a variable that varies anywhere varies everywhere. So what passes here passes there.

use shader_common::BuiltIn;

use super::outline::Extent;
use crate::{
    back::{
        plan::Plan,
        source::tree::{Action, Assignment, ExpressionId, Object, Place, Storage, Tree, Value},
    },
    ir::{self, Class, MemoryOp},
};

/// What varies spreads backwards by one loop in each walk. Past this many, nothing is proved.
const MOST_WALKS: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Uniformity {
    /// For each variable: its value may differ between invocations.
    variables: Vec<bool>,
    /// For each statement that opens a construct: invocations may part inside it.
    constructs: Vec<bool>,
    has_news: bool,
}

impl Uniformity {
    /// Judges the entry point, which is the only function that has barriers.
    pub fn can_be_proved(&mut self, plan: &Plan<'_>, tree: &Tree, extents: &[Extent]) -> bool {
        self.variables.clear();
        self.variables.extend(
            tree.variables
                .iter()
                .map(|variable| variable.storage == Storage::Global),
        );
        self.constructs.clear();
        self.constructs.resize(extents.len(), false);
        for _ in 0..MOST_WALKS {
            self.has_news = false;
            if !self.walk(plan, tree, extents) {
                return false;
            }
            if !self.has_news {
                return true;
            }
        }
        false
    }

    /// Gives false at a barrier that some invocations may miss.
    fn walk(&mut self, plan: &Plan<'_>, tree: &Tree, extents: &[Extent]) -> bool {
        let Some(main) = tree.functions.last() else {
            return true;
        };
        // Invocations may have parted for all statements before this one.
        let mut parted_until = 0;
        let mut outermost = None;
        for at in main.statements.range() {
            let action = tree.statements[at].action;
            let partner = extents[at].partner as usize;
            let mut varies = at < parted_until;
            action.roots(|root| varies = varies || self.varies(plan, tree, root));
            match action {
                Action::Define(assignment) | Action::Assign(assignment) => self.assign(assignment, varies),
                Action::If(_)
                | Action::Loop
                | Action::While(_)
                | Action::Switch(_)
                | Action::Case(_)
                | Action::For { .. } => {
                    outermost = outermost
                        .filter(|&opener: &usize| at < extents[opener].partner as usize)
                        .or(Some(at));
                    varies |= self.constructs[at];
                    parted_until = parted_until.max(if varies { partner } else { 0 });
                    if let Action::For { start, step, .. } = action {
                        start
                            .into_iter()
                            .chain([step])
                            .for_each(|assignment| self.assign(assignment, varies));
                    }
                }
                Action::ElseIf(_) | Action::Break | Action::Continue if varies => self.part(partner),
                Action::Return if varies => {
                    outermost.into_iter().for_each(|opener| self.part(opener));
                    parted_until = usize::MAX;
                }
                Action::Run(_) if extents[at].has_barrier && at < parted_until => return false,
                Action::Declare(_)
                | Action::Write(..)
                | Action::Run(_)
                | Action::Discard
                | Action::ElseIf(_)
                | Action::Else
                | Action::End
                | Action::Break
                | Action::Continue
                | Action::Return => {}
            }
        }
        true
    }

    fn assign(&mut self, assignment: Assignment, varies: bool) {
        let known = &mut self.variables[assignment.variable.0 as usize];
        self.has_news |= varies && !*known;
        *known |= varies;
    }

    fn part(&mut self, opener: usize) {
        self.has_news |= !std::mem::replace(&mut self.constructs[opener], true);
    }

    fn varies(&self, plan: &Plan<'_>, tree: &Tree, id: ExpressionId) -> bool {
        let mut varies = match tree[id].value {
            Value::Variable(variable) => self.variables[variable.0 as usize],
            Value::Read(Place::Input(input, _), _) => !matches!(
                plan.declarations.inputs[input.index()].place,
                ir::Place::BuiltIn(BuiltIn::WORKGROUP_ID | BuiltIn::NUM_WORKGROUPS)
            ),
            Value::Read(place, _) => matches!(place, Place::Output(..) | Place::Array(..)),
            Value::Object(Object::Resource { id, .. }, _) => plan.resource(id).is_writable(),
            Value::Object(..) => true,
            Value::Operation { op, .. } => !matches!(
                op.class(),
                Class::Arithmetic(_) | Class::Memory(MemoryOp::Load | MemoryOp::BufferSize)
            ),
            Value::Literal(_)
            | Value::Swizzle(..)
            | Value::Splat(_)
            | Value::Compose(_)
            | Value::Cast(_)
            | Value::Negate(_)
            | Value::Abs(_)
            | Value::Saturate(_)
            | Value::Subtract(..) => false,
        };
        tree.operands(id, |operand| varies = varies || self.varies(plan, tree, operand));
        varies
    }
}
