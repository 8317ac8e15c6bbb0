//! Folds the variables that lost uses when their users were rewritten.

use foldhash::HashMap;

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
struct Offer {
    /// Its position among the statements that are kept.
    position: usize,
    value: Expression,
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
    let (Kind::Method(_), [_, _, .., last]) = value.shape() else {
        return None;
    };
    last.local()
        .filter(|&local| last.ty == Type::UINT && locals[local].storage != Storage::Fixed)
}

pub(super) fn run(body: &mut Vec<Statement>, locals: &Locals) {
    let can_go = |local, value: &Expression| {
        locals[local].storage == Storage::Fixed
            && !locals[local].is_pinned
            && !value.has(&|part| status_of(part, locals).is_some())
    };

    // Backwards, so that what only a dropped definition read is dropped too.
    let mut reads = vec![0_u32; locals.0.len()];
    let mut live = Vec::with_capacity(body.len());
    for statement in std::mem::take(body).into_iter().rev() {
        if !matches!(&statement, Statement::Define(local, value) if reads[local.0] == 0 && can_go(*local, value))
        {
            statement
                .expressions()
                .iter()
                .for_each(|root| root.each_local(&mut |local| reads[local.0] += 1));
            live.push(statement);
        }
    }

    let mut kept: Vec<Option<Statement>> = Vec::new();
    let mut offers = HashMap::<usize, Offer>::default();
    // The first statement of the present run of straight code, and the first since anything was assigned.
    let mut run = 0;
    let mut quiet = 0;
    for mut statement in live.into_iter().rev() {
        let is_reached = statement.runs_once() && !super::is_precise(&statement, locals);
        let mut has_choice = !offers.is_empty() && has_choice(&statement);
        for root in statement.expressions_mut() {
            let mut size = root.size();
            build::rewrite(root, &mut |part| {
                let Kind::Local(local) = part.kind else {
                    return false;
                };
                let Some(offer) = offers.get(&local.0) else {
                    return false;
                };
                if !offer.is_copy {
                    let since = if locals.is_timeless(&offer.value) {
                        run
                    } else {
                        quiet
                    };
                    size += offer.value.size();
                    if !is_reached
                        || offer.position < since
                        || size > LARGEST
                        || has_choice && offer.value.needs_neighbours()
                    {
                        return false;
                    }
                    has_choice |= offer.value.has(&|part| part.kind == Kind::Choice);
                    kept[offer.position] = None;
                }
                *part = offer.value.clone();
                true
            });
        }

        let position = kept.len();
        if let Statement::Define(local, value) = &statement
            && can_go(*local, value)
            && !locals[*local].precise
        {
            let is_copy = (value.is_path() && value.size() <= 3 || matches!(value.kind, Kind::Literal(_)))
                && locals.is_timeless(value);
            if is_copy {
                // What it copies has more uses now.
                value.each_local(&mut |source| drop(offers.remove(&source.0)));
            }
            if is_copy || reads[local.0] == 1 {
                offers.insert(
                    local.0,
                    Offer {
                        position,
                        value: value.clone(),
                        is_copy,
                    },
                );
            }
            if is_copy {
                continue;
            }
        } else {
            quiet = position + 1;
            // A barrier or a subroutine may change which invocations run together.
            if !statement.is_straight() || matches!(statement, Statement::Run(_)) {
                run = position + 1;
            }
        }
        kept.push(Some(statement));
    }
    body.extend(kept.into_iter().flatten());
}
