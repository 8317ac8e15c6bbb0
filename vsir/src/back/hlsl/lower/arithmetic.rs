//! Operations on values. HLSL's operators and intrinsics mostly are Direct3D's instructions, so none has a guard.

use shader_common::ScalarType;

use crate::{
    Result,
    back::hlsl::{
        build::{self, infix},
        lacks, shorts,
        syntax::{Expression, Function, Kind, Operator, Type},
    },
    ir::{
        Arithmetic, BitOp, CompareOp, ConvertOp, DerivativeOp, DotOp, Flags, FloatOp, IntegerOp,
        InterpolateOp, MoveOp, Op, ReduceOp, WaveOp,
    },
};

/// The sources of an operation, which are taken in order.
struct Sources {
    ty: Type,
    rest: std::vec::IntoIter<Expression>,
}

impl Sources {
    fn next(&mut self) -> Expression {
        self.rest.next().unwrap_or(build::constant(self.ty, 0))
    }

    fn infix(&mut self, operator: Operator) -> Expression {
        infix(operator, self.next(), self.next())
    }

    /// An intrinsic that works on each component, and gives the operation's type.
    fn call(self, function: Function) -> Expression {
        build::each(self.ty, Kind::Call(function), self.rest.collect::<Vec<_>>())
    }

    /// One whose result is of `scalar`, whatever the operation's is.
    fn call_as(self, function: Function, scalar: ScalarType) -> Expression {
        let wanted = self.ty.scalar;
        build::convert(
            Self {
                ty: self.ty.of(scalar),
                ..self
            }
            .call(function),
            wanted,
        )
    }

    /// A sum reads best, and is worked out alike, with its earlier terms first.
    fn plus(&mut self, product: Expression) -> Expression {
        let addend = self.next();
        if matches!(addend.kind, Kind::Infix(Operator::Add | Operator::Subtract)) {
            infix(Operator::Add, addend, product)
        } else {
            infix(Operator::Add, product, addend)
        }
    }
}

pub(super) fn spell(
    family: Arithmetic,
    flags: Flags,
    ty: Type,
    sources: Vec<Expression>,
) -> Result<Expression> {
    let mut sources = Sources {
        ty,
        rest: sources.into_iter(),
    };
    Ok(match family {
        Arithmetic::Move(MoveOp::Mov) => sources.next(),
        Arithmetic::Move(MoveOp::Select) => build::choice(sources.next(), sources.next(), sources.next()),
        Arithmetic::Float(op) => float(op, flags, sources)?,
        Arithmetic::Dot(DotOp::Dot2 | DotOp::Dot3 | DotOp::Dot4) => sources.call(Function::Dot),
        Arithmetic::Dot(DotOp::Dot2Zero | DotOp::Dot3Zero | DotOp::Dot4Zero) => {
            let function = if is_plain_product(sources.rest.as_slice()) {
                Function::Dot
            } else {
                Function::DotZero
            };
            sources.call(function)
        }
        Arithmetic::Derivative(op) => sources.call(match op {
            DerivativeOp::Ddx => Function::Ddx,
            DerivativeOp::Ddy => Function::Ddy,
            DerivativeOp::DdxCoarse => Function::DdxCoarse,
            DerivativeOp::DdyCoarse => Function::DdyCoarse,
            DerivativeOp::DdxFine => Function::DdxFine,
            DerivativeOp::DdyFine => Function::DdyFine,
        }),
        Arithmetic::Compare(op) => sources.infix(match op {
            CompareOp::FEq | CompareOp::IEq => Operator::Equal,
            CompareOp::FNe | CompareOp::INe => Operator::NotEqual,
            CompareOp::FLt | CompareOp::ILt | CompareOp::ULt => Operator::Less,
            CompareOp::FGe | CompareOp::IGe | CompareOp::UGe => Operator::GreaterOrEqual,
        }),
        Arithmetic::Integer(op) => integer(op, sources),
        Arithmetic::Bit(op) => bits(op, sources),
        Arithmetic::Convert(op) => match op {
            // A compiler that folds a float which is out of range may give anything.
            ConvertOp::FToI | ConvertOp::FToU
                if let [
                    Expression {
                        kind: Kind::Literal(words),
                        ty: from,
                        ..
                    },
                ] = *sources.rest.as_slice()
                    && from.scalar == ScalarType::F32
                    && ty.is_word() =>
            {
                let clamped = |float: f32| {
                    if op == ConvertOp::FToI {
                        (float as i32).cast_unsigned()
                    } else {
                        float as u32
                    }
                };
                build::literal(ty, words.map(f32::from_bits).map(clamped))
            }
            ConvertOp::FToI
            | ConvertOp::FToU
            | ConvertOp::IToF
            | ConvertOp::UToF
            | ConvertOp::FToF
            | ConvertOp::IWiden
            | ConvertOp::UWiden => build::convert(sources.next(), ty.scalar),
            ConvertOp::FToHalfAny if flags.contains(Flags::HALF) => shorts::to_bits(sources.next()),
            ConvertOp::HalfToF if flags.contains(Flags::HALF) => shorts::from_bits(sources.next(), ty.scalar),
            ConvertOp::FToHalf | ConvertOp::FToHalfAny => sources.call(Function::F32ToF16),
            ConvertOp::HalfToF => sources.call(Function::F16ToF32),
        },
    })
}

/// Whether Direct3D 9's rule for 0 changes nothing: the factors are equal, or one is neither 0 nor infinite.
fn is_plain_product(factors: &[Expression]) -> bool {
    let is_normal = |factor: &Expression| matches!(factor.kind, Kind::Literal(words) if words[..factor.ty.width.into()].iter().all(|&word| f32::from_bits(word).is_normal()));
    factors[0] == factors[1] || factors[..2].iter().any(is_normal)
}

fn product_or_zero(sources: &mut Sources) -> Expression {
    if is_plain_product(sources.rest.as_slice()) {
        return sources.infix(Operator::Multiply);
    }
    build::each(
        sources.ty,
        Kind::Call(Function::MulZero),
        [sources.next(), sources.next()],
    )
}

fn float(op: FloatOp, flags: Flags, mut sources: Sources) -> Result<Expression> {
    let function = match op {
        FloatOp::FAdd => return Ok(sources.infix(Operator::Add)),
        FloatOp::FMul => return Ok(sources.infix(Operator::Multiply)),
        FloatOp::FMulZero => return Ok(product_or_zero(&mut sources)),
        FloatOp::FMadZero => {
            let product = product_or_zero(&mut sources);
            return Ok(sources.plus(product));
        }
        FloatOp::FDiv => return Ok(sources.infix(Operator::Divide)),
        FloatOp::FMad if sources.ty.scalar == ScalarType::F64 => Function::Fma,
        FloatOp::FMad if flags.contains(Flags::PRECISE) => Function::Mad,
        FloatOp::FMad => {
            let product = sources.infix(Operator::Multiply);
            return Ok(sources.plus(product));
        }
        FloatOp::FMin => Function::Min,
        FloatOp::FMax => Function::Max,
        FloatOp::Rcp => Function::Rcp,
        FloatOp::Rsq => Function::Rsqrt,
        FloatOp::Sqrt => Function::Sqrt,
        FloatOp::Exp2 => Function::Exp2,
        FloatOp::Log2 => Function::Log2,
        FloatOp::Pow => Function::Pow,
        FloatOp::Sin => Function::Sin,
        FloatOp::Cos => Function::Cos,
        FloatOp::Tan => Function::Tan,
        FloatOp::Asin => Function::Asin,
        FloatOp::Acos => Function::Acos,
        FloatOp::Atan => Function::Atan,
        FloatOp::Sinh => Function::Sinh,
        FloatOp::Cosh => Function::Cosh,
        FloatOp::Tanh => Function::Tanh,
        FloatOp::FRem => Function::Fmod,
        FloatOp::Fract => Function::Frac,
        FloatOp::Floor => Function::Floor,
        FloatOp::Ceil => Function::Ceil,
        FloatOp::Trunc => Function::Trunc,
        FloatOp::RoundEven => Function::Round,
        FloatOp::FSign => return Ok(sources.call_as(Function::Sign, ScalarType::I32)),
        FloatOp::Ldexp | FloatOp::Mantissa | FloatOp::Exponent => {
            return Err(lacks(format!("`{}`", Op::from(op))));
        }
    };
    Ok(sources.call(function))
}

fn integer(op: IntegerOp, mut sources: Sources) -> Expression {
    match op {
        IntegerOp::IAdd => sources.infix(Operator::Add),
        IntegerOp::IMul => sources.infix(Operator::Multiply),
        IntegerOp::IMad => {
            let product = sources.infix(Operator::Multiply);
            sources.plus(product)
        }
        IntegerOp::INeg => build::negate(sources.next()),
        IntegerOp::IAbs => sources.call(Function::Abs),
        IntegerOp::ISign => sources.call_as(Function::Sign, ScalarType::I32),
        IntegerOp::IMulHigh | IntegerOp::UMulHigh => sources.call(Function::MultiplyHigh),
        IntegerOp::UDiv | IntegerOp::IDiv => sources.infix(Operator::Divide),
        IntegerOp::URem | IntegerOp::IRem => sources.infix(Operator::Remainder),
        IntegerOp::IMin | IntegerOp::UMin => sources.call(Function::Min),
        IntegerOp::IMax | IntegerOp::UMax => sources.call(Function::Max),
    }
}

/// fxc gives a shift the type that its operands share, so the count takes the value's.
fn shift(operator: Operator, value: Expression, count: Expression) -> Expression {
    let count = match (count.kind, value.ty.is_word()) {
        (Kind::Literal(words), true) => build::literal(value.ty, words.map(|word| word & 31)),
        (_, _) => build::convert(count, value.ty.scalar),
    };
    infix(operator, value, count)
}

fn bits(op: BitOp, mut sources: Sources) -> Expression {
    let is_logic = sources.ty.scalar == ScalarType::Bool;
    match op {
        BitOp::And => sources.infix(if is_logic { Operator::And } else { Operator::BitAnd }),
        BitOp::Or => sources.infix(if is_logic { Operator::Or } else { Operator::BitOr }),
        BitOp::Xor => sources.infix(if is_logic {
            Operator::NotEqual
        } else {
            Operator::BitXor
        }),
        BitOp::Not => build::not(sources.next()),
        BitOp::Shl => shift(Operator::ShiftLeft, sources.next(), sources.next()),
        BitOp::IShr | BitOp::UShr => shift(Operator::ShiftRight, sources.next(), sources.next()),
        BitOp::BitCount => sources.call(Function::CountBits),
        BitOp::BitReverse => sources.call(Function::ReverseBits),
        BitOp::LowestBit => sources.call(Function::FirstBitLow),
        BitOp::UHighestBit => sources.call(Function::FirstBitHigh),
        // Compilers differ on the sign of its result.
        BitOp::IHighestBit => {
            let ty = sources.ty;
            Expression::new(
                ty,
                Kind::Convert,
                [Sources {
                    ty: ty.of(ScalarType::U32),
                    ..sources
                }
                .call(Function::FirstBitHigh)],
            )
        }
        BitOp::UExtract | BitOp::IExtract => field(Function::ExtractBits, sources),
        BitOp::Insert => field(Function::InsertBits, sources),
    }
}

/// A bit field. Where its offset and width are known, it is shifts and masks, as its author wrote it.
fn field(function: Function, sources: Sources) -> Expression {
    let ty = sources.ty;
    let mut operands: Vec<_> = sources.rest.collect();
    let counts = operands.len() - 2;
    let (Some(offset), Some(width)) = (operands[counts].constant(), operands[counts + 1].constant()) else {
        for count in &mut operands[counts..] {
            *count = build::reinterpret(count.take(), ScalarType::U32);
        }
        return build::each(ty, Kind::Call(function), operands);
    };

    let offset = offset & 31;
    let width = (width & 31).min(32 - offset);
    let mask = (1 << width) - 1;
    let with = |operator, value, word| infix(operator, value, build::constant(ty, word));
    let value = operands[0].take();
    if function == Function::InsertBits {
        let placed = with(
            Operator::BitAnd,
            with(Operator::ShiftLeft, operands[1].take(), offset),
            mask << offset,
        );
        return match value.constant() {
            Some(word) => with(Operator::BitOr, placed, word & !(mask << offset)),
            None => infix(
                Operator::BitOr,
                with(Operator::BitAnd, value, !(mask << offset)),
                placed,
            ),
        };
    }
    if width == 0 {
        build::constant(ty, 0)
    } else if ty.scalar.is_signed() {
        with(
            Operator::ShiftRight,
            with(Operator::ShiftLeft, value, 32 - offset - width),
            32 - width,
        )
    } else {
        with(Operator::BitAnd, with(Operator::ShiftRight, value, offset), mask)
    }
}

pub(super) fn interpolated(op: InterpolateOp, ty: Type, mut operands: Vec<Expression>) -> Expression {
    let function = match op {
        InterpolateOp::AtCentroid => Function::EvaluateAttributeCentroid,
        InterpolateOp::AtSample => Function::EvaluateAttributeAtSample,
        InterpolateOp::AtOffset => {
            let sixteen = build::constant(operands[1].ty, 16_f32.to_bits());
            operands[1] = build::convert(
                infix(Operator::Multiply, operands[1].take(), sixteen),
                ScalarType::I32,
            );
            Function::EvaluateAttributeSnapped
        }
    };
    // Only the input itself can be interpolated, and not what widens it.
    if operands[0].kind == Kind::Convert {
        operands[0] = operands[0].operands[0].take();
        return Expression::new(
            ty,
            Kind::Convert,
            [build::call(operands[0].ty, function, operands)],
        );
    }
    build::call(ty, function, operands)
}

pub(super) fn across_wave(op: WaveOp, ty: Type, mut operands: Vec<Expression>) -> Result<Expression> {
    let function = match op {
        WaveOp::Clock => return Err(lacks("the cycle counter")),
        WaveOp::VoteAny => Function::WaveActiveAnyTrue,
        WaveOp::VoteAll => Function::WaveActiveAllTrue,
        WaveOp::VoteEqual => Function::WaveActiveAllEqual,
        WaveOp::Ballot => Function::WaveActiveBallot,
        WaveOp::ReadFirst => Function::WaveReadLaneFirst,
        WaveOp::ReadInvocation => Function::WaveReadLaneAt,
        WaveOp::Elect => Function::WaveIsFirstLane,
        WaveOp::QuadRead => Function::QuadReadLaneAt,
        WaveOp::QuadSwap => match operands.pop().and_then(|axis| axis.constant()) {
            Some(0) => Function::QuadReadAcrossX,
            Some(1) => Function::QuadReadAcrossY,
            _ => Function::QuadReadAcrossDiagonal,
        },
    };
    Ok(build::call(ty, function, operands))
}

pub(super) fn reduced(
    op: ReduceOp,
    flags: Flags,
    ty: Type,
    mut operands: Vec<Expression>,
) -> Result<Expression> {
    let (over_all, over_earlier) = match op {
        ReduceOp::WaveFAdd | ReduceOp::WaveIAdd => (Function::WaveActiveSum, Some(Function::WavePrefixSum)),
        ReduceOp::WaveFMul | ReduceOp::WaveIMul => {
            (Function::WaveActiveProduct, Some(Function::WavePrefixProduct))
        }
        ReduceOp::WaveCount => (Function::WaveActiveCountBits, Some(Function::WavePrefixCountBits)),
        ReduceOp::WaveFMin | ReduceOp::WaveIMin | ReduceOp::WaveUMin => (Function::WaveActiveMin, None),
        ReduceOp::WaveFMax | ReduceOp::WaveIMax | ReduceOp::WaveUMax => (Function::WaveActiveMax, None),
        ReduceOp::WaveAnd => (Function::WaveActiveBitAnd, Some(Function::WaveMultiPrefixBitAnd)),
        ReduceOp::WaveOr => (Function::WaveActiveBitOr, Some(Function::WaveMultiPrefixBitOr)),
        ReduceOp::WaveXor => (Function::WaveActiveBitXor, Some(Function::WaveMultiPrefixBitXor)),
    };
    let function = if flags.contains(Flags::PREFIX) {
        over_earlier
    } else {
        Some(over_all)
    };
    let function = function.ok_or_else(|| lacks(format!("a prefix of `{}`", Op::from(op))))?;
    // These have no form without a set of lanes.
    if (Function::WaveMultiPrefixBitAnd..=Function::WaveMultiPrefixBitXor).contains(&function) {
        let always = build::constant(Type::new(ScalarType::Bool, 1), u32::MAX);
        operands.push(build::call(
            Type::UINT.wide(4),
            Function::WaveActiveBallot,
            [always],
        ));
    }
    Ok(build::call(ty, function, operands))
}
