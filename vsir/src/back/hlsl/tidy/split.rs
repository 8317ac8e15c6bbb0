//! Gives parts of a long statement variables of their own.

use crate::back::{
    hlsl::{
        scope::Identifiers,
        syntax::{Expression, Kind, Locals, Statement},
    },
    source::tree::Storage,
};

/// About how many columns a statement's value may take.
const LONGEST: usize = 88;
/// A variable for less than this would make nothing shorter.
const SHORTEST: usize = 20;
const VARIABLE_COLUMNS: usize = 6;

struct Splitter<'a> {
    body: &'a mut Vec<Statement>,
    locals: &'a mut Locals,
    names: &'a Identifiers,
}

pub(super) fn run(body: &mut Vec<Statement>, locals: &mut Locals, names: &Identifiers) {
    let statements = std::mem::take(body);
    let mut splitter = Splitter { body, locals, names };
    for mut statement in statements {
        if statement.runs_once() {
            for root in statement.expressions_mut() {
                splitter.shorten(root);
            }
        }
        splitter.body.push(statement);
    }
}

/// Whether a variable can stand for it: it is computed, and is not something that a call assigns to.
fn is_value(part: &Expression) -> bool {
    part.ty.is_plain()
        && !part.is_path()
        && !matches!(
            part.kind,
            Kind::Literal(_) | Kind::Call(crate::back::hlsl::syntax::Function::NonUniformResourceIndex)
        )
}

impl Splitter<'_> {
    /// Gives about how many columns are left of it.
    fn shorten(&mut self, value: &mut Expression) -> usize {
        let own = match value.kind {
            Kind::Literal(_) if value.ty.width == 1 || value.is_uniform() => 5,
            Kind::Literal(_) => 6 + 7 * usize::from(value.ty.width),
            Kind::Local(_) => VARIABLE_COLUMNS,
            Kind::Global(name) | Kind::Memory(name) | Kind::Member(name) | Kind::Routine(name) => {
                self.names[name].len() + 1
            }
            Kind::Swizzle(_) => 1 + usize::from(value.ty.width),
            Kind::Splat => 0,
            Kind::Index | Kind::Descriptor | Kind::Negate | Kind::Not => 2,
            Kind::Infix(_) => 4,
            Kind::Choice => 6,
            Kind::Construct | Kind::Convert => 6 + 2 * value.operands.len(),
            Kind::Call(function) => function.name().len() + 2 * value.operands.len(),
            Kind::Method(name) => name.len() + 2 * value.operands.len(),
        };
        let mut lengths: Vec<_> = value
            .operands
            .iter_mut()
            .map(|operand| self.shorten(operand))
            .collect();
        while own + lengths.iter().sum::<usize>() > LONGEST {
            let candidates = value
                .operands
                .iter_mut()
                .zip(&mut lengths)
                .filter(|(part, length)| **length >= SHORTEST && is_value(part));
            let Some((mut part, length)) = candidates.max_by_key(|(_, length)| **length) else {
                break;
            };
            if part.kind == Kind::Splat {
                part = &mut part.operands[0];
            }
            let local = self.locals.add(part.ty, Storage::Fixed);
            self.body.push(Statement::Define(
                local,
                std::mem::replace(part, self.locals.read(local)),
            ));
            *length = VARIABLE_COLUMNS;
        }
        own + lengths.iter().sum::<usize>()
    }
}
