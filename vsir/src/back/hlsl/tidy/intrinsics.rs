//! Intrinsics that compilers expand. Each comes back only from the very operations that it expands to.

use std::f32::consts::{LN_2, LOG2_E};

use shader_common::ScalarType;

use crate::back::hlsl::{
    build,
    syntax::{Expression, Function, Kind, Operator},
};

/// The operands of a call of this function.
fn arguments(value: &Expression, function: Function) -> Option<&[Expression]> {
    (value.kind == Kind::Call(function)).then_some(&value.operands)
}

/// The operands of this operator, in both orders.
pub(super) fn either_way(
    value: &Expression,
    operator: Operator,
) -> impl Iterator<Item = (&Expression, &Expression)> {
    let both = (value.kind == Kind::Infix(operator)).then(|| (&value.operands[0], &value.operands[1]));
    both.into_iter()
        .flat_map(|(one, other)| [(one, other), (other, one)])
}

/// The scalar that stands for a uniform vector.
pub(super) fn unsplat(value: &Expression) -> &Expression {
    if value.kind == Kind::Splat {
        &value.operands[0]
    } else {
        value
    }
}

/// The vector whose squared length a value is.
fn squared(value: &Expression) -> Option<&Expression> {
    let [one, other] = arguments(value, Function::Dot)? else {
        return None;
    };
    (one == other).then_some(one)
}

/// Replaces a value by the intrinsic that it is, if it is one.
pub(super) fn find(value: &mut Expression) -> bool {
    let found = match (value.kind, value.ty.scalar) {
        (Kind::Call(Function::Min), _) => clamp(value),
        (Kind::Infix(Operator::And | Operator::Or), _) => reduction(value),
        (Kind::Infix(Operator::Subtract), ScalarType::I32 | ScalarType::U32) => sign(value),
        (Kind::Call(Function::Sqrt), ScalarType::F32) => {
            squared(&value.operands[0]).map(|it| call(value, Function::Length, [it]))
        }
        (Kind::Call(Function::Exp2), ScalarType::F32) => power(value),
        (Kind::Infix(Operator::Multiply), ScalarType::F32) => scaled(value),
        (Kind::Infix(Operator::Add), ScalarType::F32) => lerp(value),
        (Kind::Infix(Operator::Subtract), ScalarType::F32) => cross(value),
        (_, _) => None,
    };
    found.map(|found| *value = found).is_some()
}

fn call<const N: usize>(like: &Expression, function: Function, operands: [&Expression; N]) -> Expression {
    build::call(like.ty, function, operands.map(Expression::clone))
}

fn clamp(value: &Expression) -> Option<Expression> {
    let [raised, highest] = &value.operands[..] else {
        return None;
    };
    let [plain, lowest] = arguments(raised, Function::Max)? else {
        return None;
    };
    Some(call(value, Function::Clamp, [plain, lowest, highest]))
}

fn power(value: &Expression) -> Option<Expression> {
    either_way(&value.operands[0], Operator::Multiply).find_map(|(one, other)| {
        match arguments(one, Function::Log2) {
            Some([base]) => Some(call(value, Function::Pow, [base, other])),
            _ => (other.constant() == Some(LOG2_E.to_bits())).then(|| call(value, Function::Exp, [one])),
        }
    })
}

/// `normalize` and `log`.
fn scaled(value: &Expression) -> Option<Expression> {
    either_way(value, Operator::Multiply).find_map(|(plain, factor)| {
        if let Some([number]) =
            arguments(plain, Function::Log2).filter(|_| factor.constant() == Some(LN_2.to_bits()))
        {
            return Some(call(value, Function::Log, [number]));
        }
        let vector = squared(&arguments(unsplat(factor), Function::Rsqrt)?[0])?;
        // The code may want only some components, or in another order.
        let lane_of = |position| {
            let wanted = build::swizzle(plain.clone(), &[position]);
            (0..vector.ty.width).find(|&lane| build::swizzle(vector.clone(), &[lane]) == wanted)
        };
        let lanes: build::Lanes = (0..plain.ty.width).map(lane_of).collect::<Option<_>>()?;
        Some(build::swizzle(
            call(vector, Function::Normalize, [vector]),
            &lanes,
        ))
    })
}

fn lerp(value: &Expression) -> Option<Expression> {
    either_way(value, Operator::Add).find_map(|(start, step)| {
        either_way(step, Operator::Multiply).find_map(|(difference, share)| match difference.shape() {
            (Kind::Infix(Operator::Subtract), [end, same]) if same == start => {
                Some(call(value, Function::Lerp, [start, end, share]))
            }
            (_, _) => None,
        })
    })
}

/// `a.yzx * b.zxy - a.zxy * b.yzx`.
fn cross(value: &Expression) -> Option<Expression> {
    let turned = |vector: &Expression| build::swizzle(vector.clone(), &[2, 0, 1]);
    let is_vector = |factor: &Expression| factor.ty.width == 3 && !factor.is_uniform() && factor.size() < 16;
    either_way(&value.operands[0], Operator::Multiply)
        .filter(|(a, b)| is_vector(a) && is_vector(b))
        .find_map(|(a_once, b_twice)| {
            let a = turned(a_once);
            let (_, b_once) = either_way(&value.operands[1], Operator::Multiply)
                .find(|(a_twice, _)| turned(&a) == **a_twice)?;
            let b = turned(b_once);
            (turned(&b) == *b_twice).then(|| call(value, Function::Cross, [&a, &b]))
        })
}

/// The mask of `x < 0`, less that of `x > 0`.
fn sign(value: &Expression) -> Option<Expression> {
    let tested = |at: usize, wanted| {
        let (Kind::Choice | Kind::Call(Function::Select), [test, yes, no]) = value.operands[at].shape()
        else {
            return None;
        };
        let is_mask = yes.constant() == Some(u32::MAX) && no.constant() == Some(0);
        (is_mask && test.kind == Kind::Infix(wanted) && test.operands[1].constant() == Some(0))
            .then(|| &test.operands[0])
    };
    let number = tested(0, Operator::Less)
        .filter(|&it| Some(it) == tested(1, Operator::Greater) && it.ty.width == value.ty.width)?;
    let sign = build::call(value.ty.of(ScalarType::I32), Function::Sign, [number.clone()]);
    Some(build::reinterpret(sign, value.ty.scalar))
}

/// `any` and `all`, of components of one vector.
fn reduction(value: &Expression) -> Option<Expression> {
    let function = if value.kind == Kind::Infix(Operator::Or) {
        Function::Any
    } else {
        Function::All
    };
    let [one, other] = [0, 1]
        .map(|at| arguments(&value.operands[at], function).map_or(&value.operands[at], |inner| &inner[0]));
    let (whole, mut lanes) = build::picks(one);
    let (same, more) = build::picks(other);
    if whole != same || whole.ty.width == 1 || lanes.try_extend_from_slice(&more).is_err() {
        return None;
    }
    lanes.sort_unstable();
    Some(build::call(
        value.ty,
        function,
        [build::swizzle(whole.clone(), &lanes)],
    ))
}
