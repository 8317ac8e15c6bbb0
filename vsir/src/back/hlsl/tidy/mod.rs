//! Makes a function's statements read as their author's might have.
//!
//! | Module | Does |
//! |---|---|
//! | [`intrinsics`] | Finds `normalize`, `length`, `pow`, `lerp` and others that a compiler took apart |
//! | [`products`] | Finds `mul` |
//! | [`fold`] | Moves a value that now has one use into that use, and drops one that has none |
//! | [`merge`] | Makes one variable of those that only copy each other |
//! | [`flow`] | Drops the branches that this leaves empty, and finds the loops that LLVM turned |
//! | [`split`] | Breaks a statement that is too long |
//! | [`names`] | Names the variables |

mod flow;
mod fold;
mod intrinsics;
mod merge;
pub(super) mod names;
mod products;
mod split;

use super::{
    build,
    scope::Identifiers,
    syntax::{Expression, Kind, Locals, Statement},
};

pub(super) fn run(body: &mut Vec<Statement>, locals: &mut Locals, names: &Identifiers) {
    // Each round can leave a value with one use, whose folding brings the parts of an idiom together.
    let mut has_products = false;
    for round in 0..2 {
        let has_changed = rewrite(body, locals, |value| {
            let is_product = products::find(value);
            has_products |= is_product;
            is_product || intrinsics::find(value)
        });
        if round > 0 && !has_changed {
            break;
        }
        if has_products {
            products::share(body, locals);
        }
        if !fold::run(body, locals) && !has_changed {
            break;
        }
    }
    merge::run(body, locals);
    flow::run(body, locals);
    rewrite(body, locals, products::finish);
    split::run(body, locals, names);
}

/// Applies a rule everywhere but in precise code, which must stay as it is. Says whether anything changed.
fn rewrite(body: &mut [Statement], locals: &Locals, mut rule: impl FnMut(&mut Expression) -> bool) -> bool {
    let statements = body.iter_mut().filter(|statement| !is_precise(statement, locals));
    let roots = statements.flat_map(Statement::expressions_mut);
    roots.fold(false, |has_changed, root| {
        build::rewrite(root, &mut rule) | has_changed
    })
}

/// For each variable, the first and the last statement whose expressions name it.
fn extents(body: &[Statement], locals: &Locals) -> Vec<Option<(usize, usize)>> {
    let mut extents = vec![None; locals.0.len()];
    for (at, statement) in body.iter().enumerate() {
        for root in statement.expressions() {
            root.each_local(&mut |local| extents[local.0].get_or_insert((at, at)).1 = at);
        }
    }
    extents
}

fn is_precise(statement: &Statement, locals: &Locals) -> bool {
    matches!(statement, Statement::Define(local, _) | Statement::Assign([Expression { kind: Kind::Local(local), .. }, _]) if locals[*local].precise)
}
