//! Vectors and matrices. A matrix's scalars are its columns, one after the other.

use spirv_types::spirv::Op;

use super::{Inst, Lowered, Lowerer, mismatch};
use crate::{
    code::{Builder, Scalar},
    error::Result,
    kernel::{float, integer},
    lanes::Slot,
    shape::Form,
};

type Columns = Vec<Vec<Scalar>>;

pub(super) fn lower(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Lowered {
    let as_row = |lowerer: &Lowerer<'_, '_>, index: usize| {
        columns(lowerer, inst, index).map(|vector| transpose(&vector))
    };
    let (left, right) = match inst.op {
        Op::Transpose => return Ok(Some(transpose(&columns(lowerer, inst, 0)?).concat())),
        Op::Dot | Op::VectorTimesMatrix => (as_row(lowerer, 0)?, columns(lowerer, inst, 1)?),
        Op::MatrixTimesVector | Op::MatrixTimesMatrix => {
            (columns(lowerer, inst, 0)?, columns(lowerer, inst, 1)?)
        }
        Op::OuterProduct => (columns(lowerer, inst, 0)?, as_row(lowerer, 1)?),
        _ => return integer_dot(lowerer, inst),
    };
    let rows = transpose(&left);
    Ok(Some(
        right
            .iter()
            .flat_map(|column| rows.iter().map(move |row| (row, column)))
            .map(|(row, column)| dot(&mut lowerer.code, row, column))
            .collect(),
    ))
}

/// A matrix's columns. A vector is one column.
pub(super) fn columns(lowerer: &Lowerer<'_, '_>, inst: &Inst<'_>, index: usize) -> Result<Columns> {
    let value = lowerer.operand(inst, index)?;
    let rows = match lowerer.shapes[value.shape].form {
        Form::Matrix { column, .. } => lowerer.shapes[column].scalars,
        Form::Vector { count, .. } => count,
        _ => return Err(mismatch()),
    };
    Ok(value
        .scalars
        .chunks_exact(rows.max(1) as usize)
        .map(<[Scalar]>::to_vec)
        .collect())
}

fn transpose(columns: &[Vec<Scalar>]) -> Columns {
    (0..columns.first().map_or(0, Vec::len))
        .map(|row| columns.iter().map(|column| column[row]).collect())
        .collect()
}

pub(super) fn dot(code: &mut Builder, left: &[Scalar], right: &[Scalar]) -> Scalar {
    let products = code.zip(&float::MULTIPLY, left, right);
    code.reduce(&float::ADD, &products)
}

pub(super) fn length(code: &mut Builder, vector: &[Scalar]) -> Scalar {
    if let &[only] = vector {
        return code.same(&float::ABS, [only]);
    }
    let square = dot(code, vector, vector);
    code.same(&float::SQUARE_ROOT, [square])
}

pub(super) fn distance(code: &mut Builder, from: &[Scalar], to: &[Scalar]) -> Scalar {
    let between = code.zip(&float::SUBTRACT, from, to);
    length(code, &between)
}

pub(super) fn normalize(code: &mut Builder, vector: &[Scalar]) -> Vec<Scalar> {
    let length = length(code, vector);
    code.zip(&float::DIVIDE, vector, &[length])
}

pub(super) fn reciprocal(code: &mut Builder, values: &[Scalar]) -> Vec<Scalar> {
    let one = code.float(1.0, values.first().map_or(32, |first| first.bits));
    code.zip(&float::DIVIDE, &[one], values)
}

/// A fourth component, which OpenCL allows, is 0.
pub(super) fn cross(code: &mut Builder, left: &[Scalar], right: &[Scalar]) -> Result<Vec<Scalar>> {
    let (&[ax, ay, az, ref fourth @ ..], &[bx, by, bz, ..]) = (left, right) else {
        return Err(mismatch());
    };
    let plus = code.zip(&float::MULTIPLY, &[ay, az, ax], &[bz, bx, by]);
    let minus = code.zip(&float::MULTIPLY, &[by, bz, bx], &[az, ax, ay]);
    let mut product = code.zip(&float::SUBTRACT, &plus, &minus);
    product.extend(
        fourth
            .iter()
            .map(|component| Scalar::filled(Slot::ZERO, component.bits)),
    );
    Ok(product)
}

pub(super) fn square_matrix(lowerer: &Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<Columns> {
    let columns = columns(lowerer, inst, 0)?;
    if columns.len() < 2 || columns[0].len() != columns.len() {
        Err(mismatch())
    } else {
        Ok(columns)
    }
}

fn cofactor(code: &mut Builder, matrix: &[Vec<Scalar>], column: usize, row: usize) -> Scalar {
    let mut minor = matrix.to_vec();
    minor.remove(column);
    minor.iter_mut().for_each(|column| _ = column.remove(row));
    let size = determinant(code, &minor);
    if (column + row).is_multiple_of(2) {
        size
    } else {
        code.same(&float::NEGATE, [size])
    }
}

pub(super) fn determinant(code: &mut Builder, matrix: &[Vec<Scalar>]) -> Scalar {
    if matrix.len() == 1 {
        return matrix[0][0];
    }
    let cofactors: Vec<Scalar> = (0..matrix.len())
        .map(|row| cofactor(code, matrix, 0, row))
        .collect();
    dot(code, &matrix[0], &cofactors)
}

pub(super) fn inverse(code: &mut Builder, matrix: &[Vec<Scalar>]) -> Vec<Scalar> {
    let size = matrix.len();
    let adjugate: Vec<Scalar> = (0..size * size)
        .map(|at| cofactor(code, matrix, at % size, at / size))
        .collect();
    let determinant = determinant(code, matrix);
    code.zip(&float::DIVIDE, &adjugate, &[determinant])
}

fn integer_dot(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Lowered {
    let (are_signed, accumulates) = match inst.op {
        Op::SDot => ([true, true], None),
        Op::UDot => ([false, false], None),
        Op::SUDot => ([true, false], None),
        Op::SDotAccSat => ([true, true], Some(&integer::S_ADD_SATURATED)),
        Op::UDotAccSat => ([false, false], Some(&integer::U_ADD_SATURATED)),
        Op::SUDotAccSat => ([true, false], Some(&integer::S_ADD_SATURATED)),
        _ => return Ok(None),
    };
    let bits = lowerer.result_bits(inst)?;
    let mut widened = |index: usize| {
        let given = lowerer.scalars(inst, index)?;
        let code = &mut lowerer.code;
        // A scalar holds four bytes.
        let components = if given.len() == 1 {
            code.regroup(&given, 8)
        } else {
            given
        };
        let widen = |value| {
            if are_signed[index] {
                code.resize_signed(value, bits)
            } else {
                code.resize(value, bits)
            }
        };
        Ok::<Vec<Scalar>, crate::Error>(components.into_iter().map(widen).collect())
    };
    let [left, right] = [widened(0)?, widened(1)?];
    let products = lowerer.code.zip(&integer::MULTIPLY, &left, &right);
    let sum = lowerer.code.reduce(&integer::ADD, &products);
    Ok(Some(vec![match accumulates {
        Some(add) => lowerer.code.same(add, [sum, lowerer.scalar(inst, 2)?]),
        None => sum,
    }]))
}
