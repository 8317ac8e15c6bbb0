//! Makes expressions, each in its simplest form. No rule here changes a bit of a result.

use arrayvec::ArrayVec;
use shader_common::ScalarType;

use super::{
    shorts,
    syntax::{Expression, Function, Kind, Operator, Type},
};
use crate::back::source::names::Name;

/// The components that a swizzle picks.
pub(super) type Lanes = ArrayVec<u8, 4>;

const SIGN: u32 = 1 << 31;

pub(super) fn literal(ty: Type, mut words: [u32; 4]) -> Expression {
    let count = if ty.scalar.bits() == Some(64) { 2 } else { ty.width };
    words[count.into()..].fill(0);
    Expression::leaf(ty, Kind::Literal(words))
}

/// The same word in every component. A 64-bit scalar gets it as its low word.
pub(super) fn constant(ty: Type, word: u32) -> Expression {
    literal(
        ty,
        if ty.scalar.bits() == Some(64) {
            [word, 0, 0, 0]
        } else {
            [word; 4]
        },
    )
}

pub(super) fn uint(value: u32) -> Expression {
    constant(Type::UINT, value)
}

pub(super) fn member(whole: Expression, name: Name, ty: Type) -> Expression {
    Expression::new(ty, Kind::Member(name), [whole])
}

pub(super) fn index(whole: Expression, position: Expression, ty: Type) -> Expression {
    Expression::new(ty, Kind::Index, [whole, position])
}

pub(super) fn method(ty: Type, name: &'static str, operands: impl Into<Vec<Expression>>) -> Expression {
    Expression::new(ty, Kind::Method(name), operands)
}

pub(super) fn call(ty: Type, function: Function, operands: impl Into<Vec<Expression>>) -> Expression {
    Expression::new(ty, Kind::Call(function), operands)
}

/// An operation that works on each component alone. If all its operands are uniform, it is done once.
pub(super) fn each(ty: Type, kind: Kind, operands: impl Into<Vec<Expression>>) -> Expression {
    let operands = operands.into();
    if ty.width > 1 && operands.iter().all(Expression::is_uniform) {
        let scalars: Vec<_> = operands
            .into_iter()
            .map(|operand| swizzle(operand, &[0]))
            .collect();
        return splat(rebuild(Expression::new(ty.wide(1), kind, scalars)), ty.width);
    }
    Expression::new(ty, kind, operands)
}

pub(super) fn splat(scalar: Expression, width: u8) -> Expression {
    let ty = scalar.ty.wide(width);
    match scalar.constant() {
        _ if width == 1 => scalar,
        Some(word) => constant(ty, word),
        None => Expression::new(ty, Kind::Splat, [scalar]),
    }
}

/// The first `count` components.
pub(super) fn first(whole: Expression, count: u8) -> Expression {
    swizzle(whole, &[0, 1, 2, 3][..count.into()])
}

/// What an expression picks its components from, and which they are.
pub(super) fn picks(value: &Expression) -> (&Expression, Lanes) {
    match value.shape() {
        (Kind::Swizzle(lanes), [whole]) => (whole, lanes.into_iter().take(value.ty.width.into()).collect()),
        (Kind::Splat, [scalar]) => {
            let (whole, lanes) = picks(scalar);
            (whole, (0..value.ty.width).map(|_| lanes[0]).collect())
        }
        (_, _) => (value, (0..value.ty.width).collect()),
    }
}

pub(super) fn swizzle(mut whole: Expression, lanes: &[u8]) -> Expression {
    let ty = whole.ty.wide(lanes.len() as u8);
    if lanes.iter().copied().eq(0..whole.ty.width) {
        return whole;
    }
    if lanes.len() > 1 && lanes.iter().all(|&lane| lane == lanes[0]) {
        return splat(swizzle(whole, &lanes[..1]), ty.width);
    }

    let mut picked = [0; 4];
    picked[..lanes.len()].copy_from_slice(lanes);
    let is_conversion = is_conversion(&whole);
    match (whole.kind, &mut whole.operands[..]) {
        (Kind::Literal(words), _) => literal(ty, picked.map(|lane| words[usize::from(lane)])),
        (Kind::Splat, [scalar]) => splat(scalar.take(), ty.width),
        (Kind::Swizzle(inner), [vector]) => {
            let lanes: Lanes = lanes.iter().map(|&lane| inner[usize::from(lane)]).collect();
            swizzle(vector.take(), &lanes)
        }
        (kind, [source]) if is_conversion => Expression::new(ty, kind, [swizzle(source.take(), lanes)]),
        (Kind::Construct, parts) => {
            let components: Vec<_> = parts
                .iter()
                .flat_map(|part| (0..part.ty.width).map(move |lane| (part, lane)))
                .collect();
            let chosen = lanes.iter().map(|&lane| components[usize::from(lane)]);
            let composed = compose(chosen.map(|(part, lane)| swizzle(part.clone(), &[lane])));
            // Lanes that go back and forth between two parts would compute them twice.
            if composed.size() <= whole.size() + lanes.len() {
                composed
            } else {
                Expression::new(ty, Kind::Swizzle(picked), [whole])
            }
        }
        (_, _) => Expression::new(ty, Kind::Swizzle(picked), [whole]),
    }
}

/// Whether it gives each component of its one operand another type.
fn is_conversion(value: &Expression) -> bool {
    matches!(
        value.kind,
        Kind::Convert
            | Kind::Call(
                Function::AsFloat
                    | Function::AsFloat16
                    | Function::AsInt
                    | Function::AsUint
                    | Function::AsUint16
            )
    )
}

/// A vector of these parts' components.
pub(super) fn compose(parts: impl IntoIterator<Item = Expression>) -> Expression {
    let mut joined: Vec<Expression> = Vec::with_capacity(4);
    let mut add = |part: Expression| match joined.last_mut() {
        Some(last) if let Some(both) = join(last, &part) => *last = both,
        Some(_) | None => joined.push(part),
    };
    for part in parts {
        if part.kind == Kind::Construct {
            part.operands.into_iter().for_each(&mut add);
        } else {
            add(part);
        }
    }
    let ty = joined[0].ty.wide(joined.iter().map(|part| part.ty.width).sum());
    match <[_; 1]>::try_from(joined) {
        Ok([only]) => only,
        Err(parts) => Expression::new(ty, Kind::Construct, parts),
    }
}

/// Two neighbouring parts of a vector as one, if they come from one place.
fn join(left: &Expression, right: &Expression) -> Option<Expression> {
    let ty = left.ty.wide(left.ty.width + right.ty.width);
    match (left.shape(), right.shape()) {
        ((Kind::Literal(mut words), _), (Kind::Literal(more), _)) => {
            words[left.ty.width.into()..ty.width.into()].copy_from_slice(&more[..right.ty.width.into()]);
            Some(literal(ty, words))
        }
        ((kind, [one]), (same, [other]))
            if is_conversion(left) && kind == same && one.ty.scalar == other.ty.scalar =>
        {
            Some(each(ty, kind, [join(one, other)?]))
        }
        (_, _) => {
            let (whole, mut lanes) = picks(left);
            let (same, more) = picks(right);
            lanes.extend(more);
            (whole == same && whole.kind != Kind::Construct).then(|| swizzle(whole.clone(), &lanes))
        }
    }
}

/// The same value as another type.
pub(super) fn convert(value: Expression, scalar: ScalarType) -> Expression {
    let ty = value.ty.of(scalar);
    if value.ty.scalar == scalar {
        value
    } else if value.ty.is_word() && ty.is_word() {
        reinterpret(value, scalar)
    } else if let Some(Ok(small)) = value.constant().map(u16::try_from)
        && value.ty.is_word()
        && scalar == ScalarType::F32
    {
        constant(ty, f32::from(small).to_bits())
    } else {
        each(ty, Kind::Convert, [value])
    }
}

/// Whether it has the bits of its one operand.
fn keeps_bits(value: &Expression) -> bool {
    match value.shape() {
        (Kind::Convert, [source]) => value.ty.is_word() && source.ty.is_word(),
        (_, _) => is_conversion(value) && !value.ty.is_short(),
    }
}

/// The same bits as another type. A bool is true unless it is 0, and becomes all ones.
pub(super) fn reinterpret(mut value: Expression, scalar: ScalarType) -> Expression {
    let from = value.ty;
    let ty = from.of(scalar);
    if from.scalar == scalar {
        return value;
    }
    if from.scalar.bits() == Some(64) || scalar.bits() == Some(64) {
        return reinterpret_wide(value, scalar);
    }
    if scalar == ScalarType::Bool {
        let word = if from.is_word() {
            value
        } else {
            reinterpret(value, ScalarType::U32)
        };
        let zero = constant(word.ty, 0);
        return infix(Operator::NotEqual, word, zero);
    }
    if from.scalar == ScalarType::Bool {
        return choice(value, constant(ty, u32::MAX), constant(ty, 0));
    }

    let is_free = |part: &Expression| {
        matches!(part.kind, Kind::Literal(_)) || keeps_bits(part) && part.operands[0].ty.scalar == scalar
    };
    let keeps_bits = keeps_bits(&value);
    match (value.kind, &mut value.operands[..]) {
        (Kind::Literal(words), _) => literal(ty, words),
        (_, [source]) if keeps_bits => reinterpret(source.take(), scalar),
        (Kind::Convert, [truth]) if truth.ty.scalar == ScalarType::Bool && from.is_word() && ty.is_word() => {
            convert(truth.take(), scalar)
        }
        (Kind::Splat, [only]) => splat(reinterpret(only.take(), scalar), ty.width),
        (Kind::Construct, parts) if parts.iter().filter(|part| !is_free(part)).count() <= 1 => {
            compose(parts.iter_mut().map(|part| reinterpret(part.take(), scalar)))
        }
        // A choice between literals has no type of its own in DXC, so a cast around it would not compile.
        (Kind::Choice | Kind::Call(Function::Select), [condition, yes, no])
            if is_free(yes) && is_free(no) =>
        {
            choice(
                condition.take(),
                reinterpret(yes.take(), scalar),
                reinterpret(no.take(), scalar),
            )
        }
        (_, _) if from.is_word() && ty.is_word() => Expression::new(ty, Kind::Convert, [value]),
        (_, _) if scalar.is_float() => call(ty, Function::AsFloat, [value]),
        (_, _) if scalar.is_signed() => call(ty, Function::AsInt, [value]),
        (_, _) => call(ty, Function::AsUint, [value]),
    }
}

/// Between a 64-bit scalar and another, or two `uint`.
fn reinterpret_wide(mut value: Expression, scalar: ScalarType) -> Expression {
    let is_wide = scalar.bits() == Some(64);
    let ty = Type::new(scalar, if is_wide { 1 } else { 2 });
    let from = value.ty.scalar;
    match (value.kind, &mut value.operands[..]) {
        (Kind::Literal(words), _) => literal(ty, words),
        (Kind::Call(Function::SplitWords | Function::JoinWords), [source]) => {
            reinterpret(source.take(), scalar)
        }
        (_, _) if from.bits() != Some(64) => {
            let joined = if scalar.is_float() {
                scalar
            } else {
                ScalarType::U64
            };
            convert(
                call(
                    ty.of(joined),
                    Function::JoinWords,
                    [reinterpret(value, ScalarType::U32)],
                ),
                scalar,
            )
        }
        (_, _) if is_wide && !from.is_float() && !scalar.is_float() => convert(value, scalar),
        (_, _) => {
            let whole = if from.is_float() {
                value
            } else {
                convert(value, ScalarType::U64)
            };
            let words = call(Type::UINT.wide(2), Function::SplitWords, [whole]);
            if is_wide {
                convert(
                    call(
                        ty.of(if scalar.is_float() {
                            scalar
                        } else {
                            ScalarType::U64
                        }),
                        Function::JoinWords,
                        [words],
                    ),
                    scalar,
                )
            } else {
                reinterpret(words, scalar)
            }
        }
    }
}

pub(super) fn negate(mut value: Expression) -> Expression {
    match (value.kind, &mut value.operands[..]) {
        (Kind::Negate, [plain]) => plain.take(),
        (Kind::Literal(words), _) if value.ty.is_word() => literal(value.ty, words.map(u32::wrapping_neg)),
        (Kind::Literal(words), _) if value.ty.scalar == ScalarType::F32 => {
            literal(value.ty, words.map(|word| word ^ SIGN))
        }
        (_, _) => each(value.ty, Kind::Negate, [value]),
    }
}

pub(super) fn not(mut value: Expression) -> Expression {
    const OPPOSITES: [[Operator; 2]; 3] = [
        [Operator::Equal, Operator::NotEqual],
        [Operator::Less, Operator::GreaterOrEqual],
        [Operator::Greater, Operator::LessOrEqual],
    ];
    match (value.kind, &mut value.operands[..]) {
        (Kind::Not, [plain]) => plain.take(),
        (Kind::Literal(words), _) => literal(value.ty, words.map(|word| !word)),
        // With a NaN, an ordered comparison and its opposite are both false.
        (Kind::Infix(operator), [left, right])
            if let Some(pair) = OPPOSITES.iter().find(|pair| pair.contains(&operator))
                && (*pair == OPPOSITES[0] || !left.ty.scalar.is_float()) =>
        {
            infix(pair[usize::from(pair[0] == operator)], left.take(), right.take())
        }
        (_, _) => each(value.ty, Kind::Not, [value]),
    }
}

pub(super) fn choice(condition: Expression, yes: Expression, no: Expression) -> Expression {
    let ty = yes.ty;
    match condition.constant() {
        Some(0) => no,
        Some(_) => yes,
        None if condition.ty.width > 1 && !condition.is_uniform() => {
            call(ty, Function::Select, [condition, yes, no])
        }
        None if yes.is_uniform() && no.is_uniform() => {
            splat(choice(first(condition, 1), first(yes, 1), first(no, 1)), ty.width)
        }
        None => Expression::new(ty, Kind::Choice, [first(condition, 1), yes, no]),
    }
}

pub(super) fn infix(operator: Operator, left: Expression, right: Expression) -> Expression {
    let ty = if operator.compares() {
        left.ty.of(ScalarType::Bool)
    } else {
        left.ty
    };
    if let Some(simpler) = fold(operator, &left, &right) {
        return simpler;
    }
    if let Some(mirror) = mirrored(operator).filter(|_| is_literal(&left) && !is_literal(&right)) {
        return infix(mirror, right, left);
    }
    if operator == Operator::Add && ty.is_word() && is_literal(&left) && !is_literal(&right) {
        return infix(operator, right, left);
    }
    if operator == Operator::Add && is_negative(&right) {
        return infix(Operator::Subtract, left, without_sign(right));
    }
    if operator == Operator::Add && is_negative(&left) {
        return infix(Operator::Subtract, right, without_sign(left));
    }

    // HLSL 2021 has `&&` and `||` for scalars alone.
    let kind = match (
        operator,
        ty.width > 1 && !(left.is_uniform() && right.is_uniform()),
    ) {
        (Operator::And, true) => Kind::Call(Function::AndEach),
        (Operator::Or, true) => Kind::Call(Function::OrEach),
        (_, _) => Kind::Infix(operator),
    };
    each(ty, kind, [left, right])
}

fn is_literal(value: &Expression) -> bool {
    matches!(value.kind, Kind::Literal(_))
}

/// A comparison, turned so that this variable is on its left.
pub(super) fn with_first(mut test: Expression, variable: &Expression) -> Expression {
    if let (Kind::Infix(operator), [_, right]) = test.shape()
        && let Some(mirror) = mirrored(operator).filter(|_| right == variable)
    {
        test.kind = Kind::Infix(mirror);
        test.operands.reverse();
    }
    test
}

/// The comparison that holds with its operands the other way round.
fn mirrored(operator: Operator) -> Option<Operator> {
    const PAIRS: [[Operator; 2]; 4] = [
        [Operator::Less, Operator::Greater],
        [Operator::LessOrEqual, Operator::GreaterOrEqual],
        [Operator::Equal; 2],
        [Operator::NotEqual; 2],
    ];
    let pair = PAIRS.iter().find(|pair| pair.contains(&operator))?;
    Some(pair[usize::from(pair[0] == operator)])
}

/// Whether it would be printed with a leading minus that [`without_sign`] can take off.
fn is_negative(value: &Expression) -> bool {
    /// A lower integer is more likely a pattern of bits than a negative number.
    const LOWEST: i32 = -(1 << 24);
    match value.shape() {
        (Kind::Negate, _) => true,
        (Kind::Splat, [scalar]) => is_negative(scalar),
        (Kind::Infix(Operator::Multiply), [left, right]) => is_negative(left) != is_negative(right),
        (Kind::Literal(words), _) => words[..value.ty.width.into()].iter().all(|&word| {
            value.ty.scalar == ScalarType::F32 && f32::from_bits(word) < 0.0
                || value.ty.is_word() && (LOWEST..0).contains(&word.cast_signed())
        }),
        (_, _) => false,
    }
}

fn without_sign(mut value: Expression) -> Expression {
    match (value.kind, &mut value.operands[..]) {
        (Kind::Splat | Kind::Infix(_), operands) => {
            for operand in operands.iter_mut().filter(|operand| is_negative(operand)) {
                *operand = without_sign(operand.take());
            }
            value
        }
        (_, _) => negate(value),
    }
}

/// What an operation on integers comes to when an operand is a literal.
fn fold(operator: Operator, left: &Expression, right: &Expression) -> Option<Expression> {
    use Operator::*;
    let word = right.constant().filter(|_| left.ty.is_word())?;
    let truth = |holds: bool| constant(left.ty.of(ScalarType::Bool), if holds { u32::MAX } else { 0 });
    let number = |word| constant(left.ty, word);
    Some(match (operator, word, left.constant(), left.shape()) {
        (Equal | NotEqual, _, Some(own), _) => truth((own == word) == (operator == Equal)),
        (Add, _, Some(own), _) => number(own.wrapping_add(word)),
        (Subtract, _, Some(own), _) => number(own.wrapping_sub(word)),
        (Multiply, _, Some(own), _) => number(own.wrapping_mul(word)),
        (ShiftLeft, _, Some(own), _) => number(own.wrapping_shl(word)),
        (Add | Subtract | ShiftLeft | ShiftRight | BitOr, 0, _, _) | (Multiply | Divide, 1, _, _) => {
            left.clone()
        }
        (Subtract, _, _, (Kind::Infix(Add), [plain, by]))
        | (Add, _, _, (Kind::Infix(Subtract), [plain, by]))
            if by == right =>
        {
            plain.clone()
        }
        (Equal | NotEqual, 0, _, _) => {
            let condition = condition_in(left)?.clone();
            if operator == Equal {
                not(condition)
            } else {
                condition
            }
        }
        (_, _, _, _) => return None,
    })
}

/// The bools that say where an integer is not 0.
fn condition_in(number: &Expression) -> Option<&Expression> {
    let condition = match number.shape() {
        (Kind::Convert, [truth]) if truth.ty.scalar == ScalarType::Bool => truth,
        (Kind::Choice | Kind::Call(Function::Select), [truth, yes, no])
            if yes.constant()? != 0 && no.constant()? == 0 =>
        {
            truth
        }
        (_, _) => return None,
    };
    (condition.ty.width == number.ty.width).then_some(condition)
}

/// Makes an expression again, after its operands have changed.
pub(super) fn rebuild(mut value: Expression) -> Expression {
    let ty = value.ty;
    let keeps_bits = keeps_bits(&value);
    match (value.kind, &mut value.operands[..]) {
        (Kind::Swizzle(lanes), [whole]) => swizzle(whole.take(), &lanes[..ty.width.into()]),
        (Kind::Splat, [scalar]) => splat(scalar.take(), ty.width),
        (Kind::Construct, _) => compose(value.operands),
        (Kind::Negate, [only]) => negate(only.take()),
        (Kind::Not, [only]) => not(only.take()),
        (_, [source]) if keeps_bits => reinterpret(source.take(), ty.scalar),
        (Kind::Convert, [source])
            if matches!(ty.scalar, ScalarType::F16 | ScalarType::U16)
                && ty.is_plain()
                && source.ty.scalar.is_float() == ty.scalar.is_float()
                && source.ty.scalar != ScalarType::Bool =>
        {
            shorts::narrow(source.take())
        }
        (Kind::Call(Function::AsFloat16), [bits]) => shorts::from_bits(bits.take(), ty.scalar),
        (Kind::Infix(operator), [left, right]) => infix(operator, left.take(), right.take()),
        (Kind::Choice | Kind::Call(Function::Select), [condition, yes, no]) => {
            choice(condition.take(), yes.take(), no.take())
        }
        (_, _) => value,
    }
}

/// Applies a rule to each part of an expression, operands first. The rule says whether it changed its part.
pub(super) fn rewrite(value: &mut Expression, rule: &mut impl FnMut(&mut Expression) -> bool) -> bool {
    let mut has_changed = false;
    for operand in &mut value.operands {
        has_changed |= if operand.operands.is_empty() {
            rule(operand)
        } else {
            rewrite(operand, rule)
        };
    }
    if has_changed {
        *value = rebuild(value.take());
    }
    rule(value) | has_changed
}
