//! Gives parts of a long statement variables of their own.

use arrayvec::ArrayVec;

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
/// Only the call of a subroutine can have more, and those are names.
const MOST_OPERANDS: usize = 12;
/// How many of a statement's new variables are searched for an equal part.
const REMEMBERED: usize = 8;

struct Splitter<'a> {
    body: &'a mut Vec<Statement>,
    locals: &'a mut Locals,
    names: &'a Identifiers,
    /// The position of the first variable that the statement in hand has got.
    first: usize,
}

pub(super) fn run(body: &mut Vec<Statement>, locals: &mut Locals, names: &Identifiers) {
    let statements = std::mem::replace(body, Vec::with_capacity(body.len() + body.len() / 4 + 2));
    let mut splitter = Splitter {
        body,
        locals,
        names,
        first: 0,
    };
    for mut statement in statements {
        splitter.first = splitter.body.len();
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
    fn variable_for(&mut self, value: Expression) -> Expression {
        let mut own = self.body[self.first..].iter().rev().take(REMEMBERED);
        if let Some(Statement::Define(local, _)) =
            own.find(|it| it.expressions() == std::slice::from_ref(&value))
        {
            return self.locals.read(*local);
        }
        let local = self.locals.add(value.ty, Storage::Fixed);
        self.body.push(Statement::Define(local, value));
        self.locals.read(local)
    }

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
        let operands = value.operands.iter_mut().take(MOST_OPERANDS);
        let mut lengths: ArrayVec<_, MOST_OPERANDS> = operands.map(|operand| self.shorten(operand)).collect();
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
            *part = self.variable_for(part.take());
            *length = VARIABLE_COLUMNS;
        }
        own + lengths.iter().sum::<usize>()
    }
}
