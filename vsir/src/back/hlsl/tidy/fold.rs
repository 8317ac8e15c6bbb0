//! Folds the variables that lost uses when their users were rewritten.

use crate::back::{
    hlsl::{
        build,
        syntax::{Expression, Function, Kind, LocalId, Locals, Operator, Statement, Type},
    },
    source::tree::Storage,
};

/// A larger value stays where it is, which bounds the depth of every expression.
const LARGEST: usize = 96;

/// A definition that its uses may take.
#[derive(Clone, Copy)]
struct Offer {
    /// Its position among the statements.
    position: usize,
    /// It only names something that never changes, so every use takes it.
    is_copy: bool,
}

/// Whether a compiler may skip some of a statement's operands.
fn has_choice(statement: &Statement) -> bool {
    let chooses = |part: &Expression| {
        matches!(
            part.kind,
            Kind::Choice | Kind::Infix(Operator::And | Operator::Or) | Kind::Call(Function::Select)
        )
    };
    statement.expressions().iter().any(|root| root.has(&chooses))
}

/// The variable that a value sets by the way, as a sample with a status does.
pub(super) fn status_of(value: &Expression, locals: &Locals) -> Option<LocalId> {
    let (Kind::Method(name), [_, _, .., last]) = value.shape() else {
        return None;
    };
    last.local()
        .filter(|_| !name.starts_with("Store"))
        .filter(|&local| last.ty == Type::UINT && locals[local].storage != Storage::Fixed)
}

/// Says whether anything was folded.
pub(super) fn run(body: &mut Vec<Statement>, locals: &Locals) -> bool {
    if !body
        .iter()
        .any(|statement| matches!(statement, Statement::Define(..)))
    {
        return false;
    }
    let can_go = |local, value: &Expression| {
        locals[local].storage == Storage::Fixed
            && !locals[local].is_pinned
            && !value.has(&|part| status_of(part, locals).is_some())
    };
    // Backwards, so that what only a dropped definition read is dropped too.
    let mut reads = vec![0_u32; locals.0.len()];
    let mut is_dropped = vec![false; body.len()];
    for (statement, is_dropped) in body.iter().zip(&mut is_dropped).rev() {
        *is_dropped = matches!(statement, Statement::Define(local, value) if reads[local.0] == 0 && can_go(*local, value));
        for root in statement.expressions().iter().filter(|_| !*is_dropped) {
            root.each_local(&mut |local| reads[local.0] += 1);
        }
    }

    let mut offers: Vec<Option<Offer>> = vec![None; locals.0.len()];
    let mut has_folded = false;
    // The first statement of the present run of straight code, and the first since anything was assigned.
    let mut run = 0;
    let mut quiet = 0;
    for position in 0..body.len() {
        let (before, [statement, ..]) = body.split_at_mut(position) else {
            break;
        };
        if is_dropped[position] {
            continue;
        }
        let is_offered = |part: &Expression| part.local().is_some_and(|local| offers[local.0].is_some());
        if statement.expressions().iter().any(|root| root.has(&is_offered)) {
            let is_reached = statement.runs_once() && !super::is_precise(statement, locals);
            let mut has_choice = has_choice(statement);
            for root in statement.expressions_mut() {
                let mut size = root.size();
                has_folded |= build::rewrite(root, &mut |part| {
                    let Some(offer) = part.local().and_then(|local| offers[local.0]) else {
                        return false;
                    };
                    let value = &mut before[offer.position].expressions_mut()[0];
                    if offer.is_copy {
                        *part = value.clone();
                        return true;
                    }
                    let since = if locals.is_timeless(value) { run } else { quiet };
                    size += value.size();
                    if !is_reached
                        || offer.position < since
                        || size > LARGEST
                        || has_choice && value.needs_neighbours()
                    {
                        return false;
                    }
                    has_choice |= value.has(&|part| part.kind == Kind::Choice);
                    is_dropped[offer.position] = true;
                    *part = value.take();
                    true
                });
            }
        }

        if let Statement::Define(local, value) = &*statement
            && can_go(*local, value)
            && !locals[*local].precise
        {
            let is_copy = (value.is_path() && value.size() <= 3 || matches!(value.kind, Kind::Literal(_)))
                && locals.is_timeless(value);
            if is_copy {
                // What it copies has more uses now.
                value.each_local(&mut |source| offers[source.0] = None);
            }
            is_dropped[position] = is_copy;
            offers[local.0] = (is_copy || reads[local.0] == 1).then_some(Offer { position, is_copy });
        } else {
            quiet = position + 1;
            // A barrier or a subroutine may change which invocations run together.
            if !statement.is_straight() || matches!(statement, Statement::Run(_)) {
                run = position + 1;
            }
        }
    }
    let mut is_dropped = is_dropped.into_iter();
    body.retain(|_| is_dropped.next() != Some(true));
    has_folded
}
