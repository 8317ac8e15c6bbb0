//! Tidies the branches and loops that [`merge`](super::merge) has emptied of copies.
//!
//! LLVM turns a loop so that its test comes last. Where the first test is known to pass, it becomes a `for` again.

use crate::back::hlsl::{
    build,
    syntax::{Expression, Kind, LocalId, Locals, Operator, Statement},
};

/// How many plain statements may stand between a loop and the start of its counter.
const REACH: usize = 8;

/// A block that is open. Positions are among the statements that are kept.
struct Open {
    start: usize,
    last_else: Option<usize>,
    continues: u32,
}

#[derive(Default)]
struct Tidier {
    /// `None` is a statement that has been dropped.
    kept: Vec<Option<Statement>>,
    open: Vec<Open>,
    /// The first and the last position of the `if` that was closed last.
    last_if: Option<(usize, usize)>,
}

pub(super) fn run(body: &mut Vec<Statement>, locals: &Locals) {
    if !body.iter().any(Statement::opens) {
        return;
    }
    let extents = super::extents(body, locals);
    let mut tidier = Tidier::default();
    for (at, statement) in std::mem::take(body).into_iter().enumerate() {
        tidier.add(statement, |local| {
            extents[local.0].is_some_and(|(_, last)| last < at)
        });
    }
    body.extend(tidier.kept.into_iter().flatten());
}

impl Tidier {
    fn add(&mut self, statement: Statement, is_done_with: impl Fn(LocalId) -> bool) {
        let position = self.kept.len();
        if statement.opens() {
            self.open.push(Open {
                start: position,
                last_else: None,
                continues: 0,
            });
        } else if let (Statement::Else, Some(open)) = (&statement, self.open.last_mut()) {
            open.last_else = Some(position);
        } else if statement == Statement::Continue {
            let is_loop = |open: &&mut Open| self.kept[open.start].as_ref().is_some_and(Statement::is_loop);
            self.open
                .iter_mut()
                .rfind(is_loop)
                .into_iter()
                .for_each(|open| open.continues += 1);
        } else if let Some(open) = self.open.pop_if(|_| statement == Statement::End) {
            if matches!(self.kept[open.start], Some(Statement::If(_))) {
                return self.close_if(open);
            } else if self.kept[open.start] == Some(Statement::Loop) {
                self.close_loop(open, is_done_with);
            }
        }
        self.kept.push(Some(statement));
    }

    fn close_if(
        &mut self,
        Open {
            start, mut last_else, ..
        }: Open,
    ) {
        if last_else
            .take_if(|position| *position + 1 == self.kept.len())
            .is_some()
        {
            self.kept.pop();
        }
        let end = self.kept.len();
        match (last_else, &mut self.kept[start..]) {
            (None, [_]) => return self.kept.truncate(start),
            (Some(position), [Some(Statement::If(condition)), otherwise, ..]) if position == start + 1 => {
                *condition = build::not(condition.take());
                *otherwise = None;
                self.kept.push(Some(Statement::End));
            }
            // The inner one's end is that of both.
            (Some(position), _) if self.last_if == Some((position + 1, end - 1)) => {
                if let Some(Statement::If(inner)) = self.kept[position + 1].take() {
                    self.kept[position] = Some(Statement::ElseIf(inner));
                }
            }
            (_, _) => self.kept.push(Some(Statement::End)),
        }
        self.last_if = Some((start, self.kept.len() - 1));
    }

    fn close_loop(&mut self, mut open: Open, is_done_with: impl Fn(LocalId) -> bool) {
        use Statement::{Break, Continue, End, If};
        if let [
            ..,
            Some(If(goes_on)),
            jump @ Some(Continue),
            Some(End),
            Some(Break),
        ] = &mut self.kept[open.start..]
        {
            *goes_on = build::not(goes_on.take());
            *jump = Some(Break);
            self.kept.pop();
            open.continues -= 1;
        }
        if open.continues == 0 && self.count(open.start, is_done_with).is_some() {
            return;
        }
        if let [
            header,
            test @ Some(If(_)),
            leave @ Some(Break),
            end @ Some(End),
            ..,
        ] = &mut self.kept[open.start..]
            && let Some(If(stops)) = test.take()
        {
            *header = Some(Statement::While(build::not(stops)));
            (*leave, *end) = (None, None);
        }
    }

    /// Makes a `for` of the loop that starts here, if it ends with a step and a test of one counter.
    fn count(&mut self, start: usize, is_done_with: impl Fn(LocalId) -> bool) -> Option<()> {
        use Statement::{Assign, Break, Define, End, If};
        let [
            ..,
            Some(Assign([target, step])),
            Some(If(stops)),
            Some(Break),
            Some(End),
        ] = &self.kept[start..]
        else {
            return None;
        };
        let counter = target.local().filter(|_| target.ty.is_word())?;
        let is_simple =
            matches!(step.shape(), (Kind::Infix(_), [same, by]) if same == target && by.constant().is_some());
        let mut condition = build::not(stops.clone());

        let before = self.kept[..start].iter().enumerate().rev().take(REACH);
        let mut before = before.map_while(|(at, it)| Some((at, it.as_ref().filter(|it| it.is_straight())?)));
        let names_it = |it: &Statement| {
            it.expressions()
                .iter()
                .any(|root| root.has(&|part| part == target))
        };
        let (at, Define(_, first)) =
            before.find(|(_, it)| names_it(it) || matches!(it, Define(local, _) if *local == counter))?
        else {
            return None;
        };
        let (Kind::Infix(test), [same, limit]) = condition.shape() else {
            return None;
        };
        let number = |value: &Expression| {
            value.constant().map(|word| {
                if value.ty.scalar.is_signed() {
                    i64::from(word.cast_signed())
                } else {
                    word.into()
                }
            })
        };
        let (from, to) = (number(first)?, number(limit)?);
        let passes = [
            (Operator::Less, from < to),
            (Operator::Greater, from > to),
            (Operator::NotEqual, from != to),
        ];
        if !is_simple || same != target || !passes.contains(&(test, true)) {
            return None;
        }
        if from < to && step.kind == Kind::Infix(Operator::Add) && step.operands[1].constant() == Some(1) {
            condition.kind = Kind::Infix(Operator::Less);
        }

        let mut parts = vec![condition, target.clone(), step.clone()];
        let is_own = is_done_with(counter);
        if is_own {
            parts.push(first.clone());
            self.kept[at] = None;
        }
        self.kept.truncate(self.kept.len() - 4);
        self.kept[start] = Some(Statement::For(is_own.then_some(counter), parts));
        Some(())
    }
}
