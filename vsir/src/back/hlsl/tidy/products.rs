//! Products with a matrix.
//!
//! A dot product with one row is a component of `mul(M, v)`, and a sum of scaled rows is `mul(v, M)`. Until
//! [`finish`], a product has all of its matrix, in the order in which that is stored. So its pieces are equal, and
//! join as the components of any vector do.

use shader_common::ScalarType;

use super::intrinsics::{either_way, unsplat};
use crate::back::{
    hlsl::{
        build::{self, Lanes},
        syntax::{Expression, Function, Kind, LocalId, Locals, Operator, Statement, Type},
    },
    source::tree::Storage,
};

/// How many products are remembered, which keeps the search short.
const REMEMBERED: usize = 8;

/// Some components of a row of a matrix.
struct Row<'e> {
    matrix: &'e Expression,
    number: u8,
    lanes: Lanes,
}

fn row(value: &Expression) -> Option<Row<'_>> {
    let (whole, lanes) = build::picks(value);
    let (Kind::Index, [matrix, position]) = whole.shape() else {
        return None;
    };
    let is_matrix = matrix.ty.rows > 1 && matrix.ty.width > 1 && matrix.ty.scalar == ScalarType::F32;
    Some(Row {
        matrix,
        number: position
            .constant()
            .filter(|&it| is_matrix && it < matrix.ty.rows.into())? as u8,
        lanes,
    })
}

/// A row, and the scalar that it is multiplied by.
fn terms(value: &Expression) -> impl Iterator<Item = (Row<'_>, Expression)> {
    let scaled = either_way(value, Operator::Multiply)
        .filter(|(_, factor)| factor.ty.width == 1 || factor.is_uniform());
    let scaled =
        scaled.filter_map(|(plain, factor)| Some((row(plain)?, build::first(unsplat(factor).clone(), 1))));
    scaled.chain(row(value).map(|row| (row, build::constant(Type::FLOAT, 1_f32.to_bits()))))
}

fn sum_of_rows(row: &Row<'_>, factors: [Expression; 2]) -> Expression {
    let product = build::call(
        row.matrix.ty.wide(row.matrix.ty.width),
        Function::Mul,
        [build::compose(factors), row.matrix.clone()],
    );
    build::swizzle(product, &row.lanes)
}

pub(super) fn find(value: &mut Expression) -> bool {
    let found = match value.shape() {
        (Kind::Call(Function::Dot), [one, other]) => dot(one, other).or_else(|| dot(other, one)),
        (Kind::Infix(Operator::Add), _) => {
            either_way(value, Operator::Add).find_map(|(before, term)| sum(before, term))
        }
        (_, _) => None,
    };
    found.map(|found| *value = found).is_some()
}

fn dot(vector: &Expression, part: &Expression) -> Option<Expression> {
    let row = row(part).filter(|row| row.lanes.iter().copied().eq(0..vector.ty.width))?;
    let product = build::call(
        row.matrix.ty.wide(row.matrix.ty.rows),
        Function::Mul,
        [row.matrix.clone(), vector.clone()],
    );
    Some(build::swizzle(product, &[row.number]))
}

/// Adds the next row to the first, or to the product of those before it. No other order gives the same sum.
fn sum(before: &Expression, term: &Expression) -> Option<Expression> {
    terms(term).find_map(|(next, factor)| {
        let (product, lanes) = build::picks(before);
        if let (Kind::Call(Function::Mul), [vector, matrix]) = product.shape()
            && (matrix, vector.ty.width, &lanes) == (next.matrix, next.number, &next.lanes)
        {
            return Some(sum_of_rows(&next, [vector.clone(), factor]));
        }
        let is_first = |(first, _): &(Row<'_>, Expression)| {
            (first.matrix, first.number + 1, &first.lanes) == (next.matrix, 1, &next.lanes)
        };
        let (_, first) = terms(before).find(is_first).filter(|_| next.number == 1)?;
        Some(sum_of_rows(&next, [first, factor]))
    })
}

/// Gives each product a variable, which later equal ones use. Folding takes back those with one use.
pub(super) fn share(body: &mut Vec<Statement>, locals: &mut Locals) {
    let mut known: Vec<(Expression, LocalId)> = Vec::new();
    for mut statement in std::mem::take(body) {
        if statement.runs_once() && !super::is_precise(&statement, locals) {
            for root in statement.expressions_mut() {
                build::rewrite(root, &mut |value| {
                    if value.kind != Kind::Call(Function::Mul) {
                        return false;
                    }
                    let local = known
                        .iter()
                        .rev()
                        .take(REMEMBERED)
                        .find(|(product, _)| product == value)
                        .map(|it| it.1);
                    let local = local.unwrap_or_else(|| {
                        let local = locals.add(value.ty, Storage::Fixed);
                        body.push(Statement::Define(local, value.clone()));
                        known.push((value.clone(), local));
                        local
                    });
                    *value = locals.read(local);
                    true
                });
            }
        }
        if !statement.is_straight() {
            known.clear();
        } else if !matches!(statement, Statement::Define(..)) {
            known.drain(..known.len().saturating_sub(REMEMBERED));
            known.retain(|(product, _)| locals.is_timeless(product));
        }
        body.push(statement);
    }
}

/// Cuts each product's matrix to what is used of it, and takes it as it was declared.
pub(super) fn finish(value: &mut Expression) -> bool {
    let ty = value.ty;
    let found = match value.shape() {
        (Kind::Call(Function::Mul), [left, right]) => Some(product(left, right, ty.width)),
        (Kind::Swizzle(lanes), [whole]) => match (whole.shape(), row(value)) {
            ((Kind::Call(Function::Mul), [left, right]), _)
                if ty.width > 1 && lanes[..ty.width.into()].iter().copied().eq(0..ty.width) =>
            {
                Some(product(left, right, ty.width))
            }
            (_, Some(Row { matrix, number, .. }))
                if ty.width == 1 && matrix.kind == Kind::Call(Function::Transpose) =>
            {
                let declared = &matrix.operands[0];
                let row = build::index(
                    declared.clone(),
                    build::uint(lanes[0].into()),
                    ty.wide(declared.ty.width),
                );
                Some(build::swizzle(row, &[number]))
            }
            (_, _) => None,
        },
        (_, _) => None,
    };
    found.map(|found| *value = found).is_some()
}

/// The first `width` components of a product.
fn product(left: &Expression, right: &Expression, width: u8) -> Expression {
    let is_vector_first = left.ty.rows == 0;
    let (vector, matrix) = if is_vector_first {
        (left, right)
    } else {
        (right, left)
    };
    let (matrix, is_vector_first) = match matrix.shape() {
        (Kind::Call(Function::Transpose), [declared]) => (declared, !is_vector_first),
        (Kind::Convert, [declared]) => (declared, is_vector_first),
        (_, _) => (matrix, is_vector_first),
    };
    let (rows, columns) = if is_vector_first {
        (vector.ty.width, width)
    } else {
        (width, vector.ty.width)
    };
    let ty = Type {
        rows,
        width: columns,
        ..matrix.ty
    };
    let matrix = if ty == matrix.ty {
        matrix.clone()
    } else {
        Expression::new(ty, Kind::Convert, [matrix.clone()])
    };
    let operands = if is_vector_first {
        [vector.clone(), matrix]
    } else {
        [matrix, vector.clone()]
    };
    build::call(ty.wide(width), Function::Mul, operands)
}
