//! Matches the statements that open, divide, leave and close blocks, and decides how they are written.

use shader_common::{BindingKind, Stage};

use super::uniformity::Uniformity;
use crate::{
    back::{
        plan::Plan,
        source::tree::{Action, Function, Object, Tree, Value},
    },
    ir::{Flags, FunctionId, Op},
};

/// How deep Chromium lets statements nest. It counts a construct and its block apart, and each `else if`.
pub(super) const DEEPEST: u32 = 127;

/// The levels that a plain statement may take, with the function's own block.
pub(super) const PLAIN_LEVELS: u32 = 4;

/// What is known of one statement.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    /// The position of an opener's `End`. For the others, that of the opener that they belong to or jump to.
    pub partner: u32,
    /// The position of a case's switch.
    pub switch: u32,
    /// How many levels an opener and its blocks take.
    pub levels: u32,
    /// It is, calls or holds a barrier.
    pub has_barrier: bool,
    /// A `break` leaves this opener.
    pub is_left: bool,
    /// A jump from inside this opener goes to a construct around it, or ends the function.
    pub leaks: bool,
}

#[derive(Clone, Copy, Debug)]
struct Open {
    at: u32,
    /// The positions of the innermost loop or switch, and of the innermost loop.
    breakable: u32,
    looping: u32,
    /// One past the position of the outermost construct that is jumped to from inside; 0 for the function.
    reach: u32,
    /// The levels that it takes itself, at its present block.
    own_levels: u32,
}

#[derive(Debug, Default)]
pub(super) struct Outline {
    /// One for each statement.
    pub extents: Vec<Extent>,
    /// The code cannot be written plainly: see [`super::lockstep`].
    pub is_in_lockstep: bool,
    /// A loop has no `break`, and a discarded pixel must get out of it.
    pub notes_discards: bool,
    /// What a barrier may have to order.
    pub has_storage_images: bool,
    pub has_coherent: bool,
    open: Vec<Open>,
    /// For each function, whether it has a barrier.
    barriers: Vec<bool>,
    uniformity: Uniformity,
}

/// The operation that a statement runs, with its flags.
pub(super) fn effect_of(tree: &Tree, action: Action) -> Option<(Op, Flags)> {
    if let Action::Run(run) = action
        && let Value::Operation { op, flags, .. } = tree[run].value
    {
        return Some((op, flags));
    }
    None
}

fn callee_of(tree: &Tree, action: Action) -> Option<FunctionId> {
    if let Action::Run(run) = action
        && let Value::Operation {
            op: Op::Call,
            arguments,
            ..
        } = tree[run].value
        && let Value::Object(Object::Function(callee), _) = tree[arguments.of(&tree.arguments)[0].value].value
    {
        return Some(callee);
    }
    None
}

impl Outline {
    pub fn trace(&mut self, plan: &Plan<'_>, tree: &Tree) {
        self.extents.clear();
        self.extents.resize(tree.statements.len(), Extent::default());
        self.barriers.clear();
        self.barriers.resize(plan.program.functions.len(), false);
        self.is_in_lockstep = false;
        self.notes_discards = false;
        let has_barriers = plan.stage == Stage::Compute;
        self.has_storage_images = has_barriers
            && plan
                .resources
                .iter()
                .any(|it| it.kind == BindingKind::StorageImage);
        self.has_coherent = has_barriers && plan.declarations.resources.iter().any(|it| it.coherent);
        if plan.program.blocks.len() == 1 {
            return;
        }

        for function in &tree.functions {
            for at in function.statements.range() {
                self.statement(tree, function, at as u32, has_barriers);
            }
        }
        let any = |test: fn(Action, &Extent) -> bool| {
            let mut all = tree.statements.iter().zip(&self.extents);
            all.any(|(statement, extent)| test(statement.action, extent))
        };
        self.notes_discards = plan.stage == Stage::Pixel
            && any(|action, extent| action == Action::Loop && !extent.is_left)
            && any(|action, _| action == Action::Discard);

        let is_too_deep = any(|_, extent| extent.levels + PLAIN_LEVELS > DEEPEST);
        self.is_in_lockstep = is_too_deep
            || self.barriers[1..].contains(&true)
            || self.barriers[0] && !self.uniformity.can_be_proved(plan, tree, &self.extents);
    }

    fn statement(&mut self, tree: &Tree, function: &Function, at: u32, has_barriers: bool) {
        let action = tree.statements[at as usize].action;
        let outer = self.open.last().copied();
        let breakable = outer.map_or(0, |outer| outer.breakable);
        let looping = outer.map_or(0, |outer| outer.looping);
        self.extents[at as usize].switch = breakable;
        let mut open = |breakable, looping, own_levels| {
            self.extents[at as usize].levels = own_levels;
            self.open.push(Open {
                at,
                breakable,
                looping,
                reach: at + 1,
                own_levels,
            })
        };
        match action {
            Action::If(_) | Action::Case(_) => open(breakable, looping, 2),
            Action::Switch(_) => open(at, looping, 1),
            Action::Loop | Action::While(_) | Action::For { .. } => open(at, at, 2),
            Action::Else | Action::ElseIf(_) => {
                if let Some(open) = self.open.last_mut() {
                    open.own_levels += u32::from(action != Action::Else);
                    self.extents[at as usize].partner = open.at;
                    let levels = &mut self.extents[open.at as usize].levels;
                    *levels = open.own_levels.max(*levels);
                }
            }
            Action::End => self.close(at),
            Action::Break => {
                self.extents[breakable as usize].is_left = true;
                self.jump(at, Some(breakable));
            }
            Action::Continue => self.jump(at, Some(looping)),
            Action::Return => self.jump(at, None),
            Action::Run(_) if has_barriers => {
                let is_barrier = matches!(effect_of(tree, action), Some((Op::Barrier, _)))
                    || callee_of(tree, action).is_some_and(|callee| self.barriers[callee.index()]);
                self.barriers[function.id.index()] |= is_barrier;
                for at in outer.map(|outer| outer.at).into_iter().chain([at]) {
                    self.extents[at as usize].has_barrier |= is_barrier;
                }
            }
            Action::Run(_)
            | Action::Define(_)
            | Action::Declare(_)
            | Action::Assign(_)
            | Action::Write(..)
            | Action::Discard => {}
        }
    }

    fn jump(&mut self, at: u32, target: Option<u32>) {
        self.extents[at as usize].partner = target.unwrap_or(0);
        if let Some(open) = self.open.last_mut() {
            open.reach = open.reach.min(target.map_or(0, |target| target + 1));
        }
    }

    fn close(&mut self, at: u32) {
        let Some(open) = self.open.pop() else {
            return;
        };
        self.extents[at as usize].partner = open.at;
        let own = &mut self.extents[open.at as usize];
        own.partner = at;
        own.leaks = open.reach <= open.at;

        let own = *own;
        if let Some(outer) = self.open.last_mut() {
            outer.reach = outer.reach.min(open.reach);
            let extent = &mut self.extents[outer.at as usize];
            extent.has_barrier |= own.has_barrier;
            extent.levels = extent.levels.max(outer.own_levels + own.levels);
        }
    }
}
