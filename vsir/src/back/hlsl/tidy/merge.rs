//! Makes one variable of two that are only copies of each other.
//!
//! A compiler leaves such copies where paths meet: DXIL at each phi, and fxc around nested loops. Two variables can
//! be one unless either is set while the other still holds a value that is needed.

use fixedbitset::FixedBitSet;

use crate::back::{
    hlsl::syntax::{Expression, Kind, LocalId, Locals, Statement},
    source::tree::Storage,
};

/// Each statement costs a bit for each of these, so later ones stay as they are.
const MOST_VARIABLES: usize = 2048;
/// Each level of loops can take one more round. A deeper function stays as it is.
const MOST_ROUNDS: usize = 16;

/// The variable that a statement sets, and its value.
fn assigned(statement: &Statement) -> Option<(LocalId, &Expression)> {
    if let Statement::Define(local, value) = statement {
        Some((*local, value))
    } else if let Statement::Assign([target, value]) = statement {
        Some((target.local()?, value))
    } else {
        None
    }
}

fn copy(statement: &Statement) -> Option<[LocalId; 2]> {
    let (target, value) = assigned(statement)?;
    Some([target, value.local()?])
}

/// A variable that the tree declared before its first assignment. The zero may never be needed.
fn starts_as_zero(statement: &Statement, locals: &Locals) -> Option<LocalId> {
    let Statement::Define(local, value) = statement else {
        return None;
    };
    (value.constant() == Some(0) && locals[*local].storage == Storage::Local).then_some(*local)
}

/// The variables that take part in copies or start as zero, numbered from 0.
struct Candidates {
    numbers: Vec<Option<usize>>,
    locals: Vec<LocalId>,
}

impl Candidates {
    fn find(body: &[Statement], locals: &Locals) -> Self {
        // Only a plain assignment is known to set a variable.
        let mut is_apart = vec![false; locals.0.len()];
        for statement in body {
            if let Statement::Declare(local) = statement {
                is_apart[local.0] = true;
            } else if let Statement::For(_, parts) = statement {
                parts[1].each_local(&mut |counter| is_apart[counter.0] = true);
            }
            for root in statement.expressions() {
                root.visit(&mut |part| {
                    if let Some(status) = super::fold::status_of(part, locals) {
                        is_apart[status.0] = true;
                        is_apart[assigned(statement).map_or(status, |(target, _)| target).0] = true;
                    }
                });
            }
        }
        let can_merge =
            |id: LocalId| !is_apart[id.0] && !locals[id].is_pinned && locals[id].storage != Storage::Global;
        let are_alike = |[one, other]: &[LocalId; 2]| {
            can_merge(*one)
                && can_merge(*other)
                && (locals[*one].ty, locals[*one].precise) == (locals[*other].ty, locals[*other].precise)
        };
        let mut found = Self {
            numbers: vec![None; locals.0.len()],
            locals: Vec::new(),
        };
        let zeros = body
            .iter()
            .filter_map(|statement| starts_as_zero(statement, locals))
            .filter(|&local| can_merge(local));
        for local in body
            .iter()
            .filter_map(copy)
            .filter(are_alike)
            .flatten()
            .chain(zeros)
        {
            if found.numbers[local.0].is_none() && found.locals.len() < MOST_VARIABLES {
                found.numbers[local.0] = Some(found.locals.len());
                found.locals.push(local);
            }
        }
        found
    }

    fn none(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.locals.len())
    }

    fn add_reads(&self, value: &Expression, needed: &mut FixedBitSet) {
        value.each_local(&mut |local| needed.extend(self.numbers[local.0]));
    }
}

/// A block that the backward walk is in.
struct Frame {
    opener: usize,
    /// What is needed after it, and at the start of the arms that have been seen.
    after: FixedBitSet,
    arms: FixedBitSet,
}

/// Which variables are needed at the same time.
struct Conflicts {
    /// For each candidate, those that are needed after an assignment to it.
    sets: Vec<FixedBitSet>,
    /// For each statement, whether something needs the value that it gives a candidate.
    is_needed: Vec<bool>,
    /// By the position of each loop, what is needed at its start.
    headers: Vec<FixedBitSet>,
}

impl Conflicts {
    fn find(body: &[Statement], candidates: &Candidates) -> Option<Self> {
        let header = |statement: &Statement| {
            if statement.is_loop() {
                candidates.none()
            } else {
                FixedBitSet::new()
            }
        };
        let mut conflicts = Self {
            sets: vec![candidates.none(); candidates.locals.len()],
            is_needed: vec![false; body.len()],
            headers: body.iter().map(header).collect(),
        };
        let blocks = Blocks::of(body);
        (0..MOST_ROUNDS)
            .any(|_| conflicts.is_settled_by_a_walk(body, candidates, &blocks))
            .then_some(conflicts)
    }

    fn is_settled_by_a_walk(&mut self, body: &[Statement], candidates: &Candidates, blocks: &Blocks) -> bool {
        let mut needed = candidates.none();
        let mut frames: Vec<Frame> = Vec::new();
        let mut is_settled = true;
        for (at, statement) in body.iter().enumerate().rev() {
            let mut reads = statement.expressions();
            match (statement, assigned(statement)) {
                (_, Some((target, value))) => {
                    reads = std::slice::from_ref(value);
                    if let Some(target) = candidates.numbers[target.0].filter(|&target| needed[target]) {
                        needed.remove(target);
                        value
                            .local()
                            .and_then(|source| candidates.numbers[source.0])
                            .into_iter()
                            .for_each(|source| needed.remove(source));
                        self.sets[target].union_with(&needed);
                        self.is_needed[at] = true;
                    }
                }
                (Statement::End, _) => {
                    let opener = blocks.openers[at].unwrap_or(0);
                    frames.push(Frame {
                        opener,
                        after: needed.clone(),
                        arms: needed.clone(),
                    });
                    if body[opener].is_loop() {
                        needed.clone_from(&self.headers[opener]);
                    }
                }
                (Statement::Else | Statement::ElseIf(_), _) if let Some(frame) = frames.last_mut() => {
                    if *statement == Statement::Else {
                        frame.arms.clear();
                    }
                    frame.arms.union_with(&needed);
                    std::mem::take(&mut reads)
                        .iter()
                        .for_each(|it| candidates.add_reads(it, &mut frame.arms));
                    needed.clone_from(&frame.after);
                }
                // The cases before it end in a jump, so this stands for all that have been seen.
                (Statement::Case(_), _) => {
                    if let (Some(_), Some(switch)) = (frames.pop(), frames.last_mut()) {
                        switch.arms.union_with(&needed);
                    }
                }
                (Statement::Loop, _) => drop(frames.pop()),
                (Statement::If(_) | Statement::Switch(_) | Statement::While(_) | Statement::For(..), _)
                    if let Some(frame) = frames.pop() =>
                {
                    needed.union_with(&frame.arms)
                }
                (Statement::Break, _)
                    if let Some(frame) = frames.iter().rfind(|it| {
                        body[it.opener].is_loop() || matches!(body[it.opener], Statement::Switch(_))
                    }) =>
                {
                    needed.clone_from(&frame.after)
                }
                (Statement::Continue, _)
                    if let Some(frame) = frames.iter().rfind(|it| body[it.opener].is_loop()) =>
                {
                    needed.clone_from(&self.headers[frame.opener])
                }
                (Statement::Return(_), _) => needed.clear(),
                (_, _) => {}
            }
            reads
                .iter()
                .for_each(|value| candidates.add_reads(value, &mut needed));
            if statement.is_loop() && self.headers[at] != needed {
                self.headers[at].clone_from(&needed);
                is_settled = false;
            }
        }
        is_settled
    }
}

/// How the statements of a function nest.
struct Blocks {
    /// For each statement, the `if`, loop, switch or case around it. That of an `End` is the one that it closes.
    openers: Vec<Option<usize>>,
    /// For each statement, one past the last of its own arm.
    ends: Vec<usize>,
}

impl Blocks {
    fn of(body: &[Statement]) -> Self {
        let mut open = Vec::new();
        let mut openers = Vec::with_capacity(body.len());
        for (at, statement) in body.iter().enumerate() {
            openers.push(if *statement == Statement::End {
                open.pop()
            } else {
                open.last().copied()
            });
            open.extend(statement.opens().then_some(at));
        }
        let mut closers = vec![body.len()];
        let mut ends = vec![0; body.len()];
        for (at, statement) in body.iter().enumerate().rev() {
            if statement.opens() || matches!(statement, Statement::Else | Statement::ElseIf(_)) {
                closers.pop();
            }
            ends[at] = closers.last().copied().unwrap_or(body.len());
            if matches!(statement, Statement::End | Statement::Else | Statement::ElseIf(_)) {
                closers.push(at);
            }
        }
        Self { openers, ends }
    }
}

pub(super) fn run(body: &mut Vec<Statement>, locals: &mut Locals) {
    if !body
        .iter()
        .any(|statement| copy(statement).is_some() || starts_as_zero(statement, locals).is_some())
    {
        return;
    }
    let candidates = Candidates::find(body, locals);
    let Some(Conflicts {
        mut sets, is_needed, ..
    }) = Conflicts::find(body, &candidates)
    else {
        return;
    };

    // The class of each candidate, and the members of each class.
    let mut classes: Vec<usize> = (0..candidates.locals.len()).collect();
    let mut members: Vec<FixedBitSet> = classes.iter().map(|&own| FixedBitSet::from_iter([own])).collect();
    for pair in body.iter().filter_map(copy) {
        let [Some(one), Some(other)] = pair.map(|local| candidates.numbers[local.0].map(|it| classes[it]))
        else {
            continue;
        };
        let [kept, merged] = [one.min(other), one.max(other)];
        let are_alike =
            locals[pair[0]].ty == locals[pair[1]].ty && locals[pair[0]].precise == locals[pair[1]].precise;
        if kept != merged
            && are_alike
            && sets[kept].is_disjoint(&members[merged])
            && sets[merged].is_disjoint(&members[kept])
        {
            let (conflicts, joining) = (
                std::mem::take(&mut sets[merged]),
                std::mem::take(&mut members[merged]),
            );
            joining.ones().for_each(|member| classes[member] = kept);
            sets[kept].union_with(&conflicts);
            members[kept].union_with(&joining);
        }
    }

    let merged_as = |local: LocalId| Some(candidates.locals[classes[candidates.numbers[local.0]?]]);
    let mut is_needed = is_needed.into_iter();
    body.retain_mut(|statement| {
        let is_needed = is_needed.next().unwrap_or(true);
        if assigned(statement).is_some_and(|(target, _)| merged_as(target).is_some()) && !is_needed {
            return false;
        }
        if let Statement::Define(local, value) = statement
            && merged_as(*local).is_some()
        {
            *statement = Statement::Assign([locals.read(*local), value.take()]);
        }
        statement
            .expressions_mut()
            .iter_mut()
            .for_each(|root| rename(root, &merged_as));
        copy(statement).is_none_or(|[target, source]| target != source)
    });
    let merged = candidates
        .locals
        .iter()
        .copied()
        .filter(|&local| merged_as(local) == Some(local));
    declare(body, merged, locals);
}

fn rename(value: &mut Expression, merged_as: &impl Fn(LocalId) -> Option<LocalId>) {
    if let Kind::Local(local) = &mut value.kind {
        *local = merged_as(*local).unwrap_or(*local);
    }
    value
        .operands
        .iter_mut()
        .for_each(|operand| rename(operand, merged_as));
}

/// Declares each of these variables in the innermost block that holds all its uses.
fn declare(body: &mut Vec<Statement>, merged: impl Iterator<Item = LocalId>, locals: &mut Locals) {
    let extents = super::extents(body, locals);
    let blocks = Blocks::of(body);
    let mut bare = Vec::new();
    for local in merged {
        locals[local].storage = Storage::Local;
        let Some((first, last)) = extents[local.0] else {
            continue;
        };
        let mut home = first;
        while let Some(opener) = blocks.openers[home]
            .filter(|_| last >= blocks.ends[home] || matches!(body[home], Statement::Case(_)))
        {
            home = opener;
        }
        if let (Statement::Assign([target, value]), true) = (&mut body[home], home == first)
            && target.local() == Some(local)
        {
            body[home] = Statement::Define(local, value.take());
        } else {
            bare.push((home, local));
        }
    }
    bare.sort_by_key(|&(home, _)| home);
    let mut bare = bare.into_iter().peekable();
    for (at, statement) in std::mem::take(body).into_iter().enumerate() {
        body.extend(
            std::iter::from_fn(|| bare.next_if(|&(home, _)| home == at))
                .map(|(_, local)| Statement::Declare(local)),
        );
        body.push(statement);
    }
}
