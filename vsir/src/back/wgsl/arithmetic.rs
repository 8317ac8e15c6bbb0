//! Writes the operations whose results depend on their operands alone.

use shader_common::{ScalarType, Stage};

use super::{
    Writer,
    expression::Bond,
    helpers::Helper,
    text::{Uint, put},
};
use crate::{
    Result,
    back::source::tree::{Argument, ExpressionId, Type, Value},
    ir::{Arithmetic, BitOp, CompareOp, ConvertOp, DerivativeOp, DotOp, FloatOp, IntegerOp, MoveOp},
};

/// How WGSL says an operation.
#[derive(Clone, Copy)]
enum Spelling {
    Infix(&'static str, Bond),
    Prefix(&'static str),
    /// A built-in function, and what follows its call.
    Function(&'static str, &'static str),
    /// A built-in function of an angle.
    Circular(&'static str),
    Helper(Helper),
    /// An operator where the divisor is a positive literal, and else a helper.
    Division(&'static str, Helper),
    /// The constructor of the result's type.
    Conversion,
    Shift(&'static str),
    Select,
    Negation,
    Reciprocal,
    ProductSum,
    Ldexp,
    Extract,
    Insert,
}

const fn function(name: &'static str) -> Spelling {
    Spelling::Function(name, "")
}

fn of_float(op: FloatOp) -> Spelling {
    match op {
        FloatOp::FAdd => Spelling::Infix(" + ", Bond::Sum),
        FloatOp::FMul => Spelling::Infix(" * ", Bond::Product),
        FloatOp::FMulZero => Spelling::Helper(Helper::ProductOrZero),
        FloatOp::FMadZero => Spelling::Helper(Helper::ProductSumOrZero),
        FloatOp::FDiv => Spelling::Infix(" / ", Bond::Product),
        FloatOp::FMad => function("fma"),
        FloatOp::FMin => Spelling::Helper(Helper::Min),
        FloatOp::FMax => Spelling::Helper(Helper::Max),
        FloatOp::Rcp => Spelling::Reciprocal,
        FloatOp::Rsq => function("inverseSqrt"),
        FloatOp::Sqrt => function("sqrt"),
        FloatOp::Exp2 => Spelling::Helper(Helper::Exp2),
        FloatOp::Log2 => Spelling::Helper(Helper::Log2),
        FloatOp::Pow => function("pow"),
        FloatOp::Sin => Spelling::Circular("sin("),
        FloatOp::Cos => Spelling::Circular("cos("),
        FloatOp::Tan => Spelling::Circular("tan("),
        FloatOp::Asin => function("asin"),
        FloatOp::Acos => function("acos"),
        FloatOp::Atan => function("atan"),
        FloatOp::Sinh => function("sinh"),
        FloatOp::Cosh => function("cosh"),
        FloatOp::Tanh => function("tanh"),
        FloatOp::FRem => Spelling::Infix(" % ", Bond::Product),
        FloatOp::Fract => Spelling::Helper(Helper::Fract),
        FloatOp::Floor => function("floor"),
        FloatOp::Ceil => function("ceil"),
        FloatOp::Trunc => function("trunc"),
        FloatOp::RoundEven => function("round"),
        FloatOp::FSign => function("sign"),
        FloatOp::Ldexp => Spelling::Ldexp,
        FloatOp::Mantissa => Spelling::Function("frexp", ".fract"),
        FloatOp::Exponent => Spelling::Function("frexp", ".exp"),
    }
}

fn of_derivative(op: DerivativeOp) -> Spelling {
    function(match op {
        DerivativeOp::Ddx => "dpdx",
        DerivativeOp::Ddy => "dpdy",
        DerivativeOp::DdxCoarse => "dpdxCoarse",
        DerivativeOp::DdyCoarse => "dpdyCoarse",
        DerivativeOp::DdxFine => "dpdxFine",
        DerivativeOp::DdyFine => "dpdyFine",
    })
}

fn of_comparison(op: CompareOp) -> Spelling {
    match op {
        CompareOp::FEq | CompareOp::IEq => Spelling::Infix(" == ", Bond::Loose),
        CompareOp::INe => Spelling::Infix(" != ", Bond::Loose),
        CompareOp::FNe => Spelling::Helper(Helper::Differs),
        CompareOp::FLt | CompareOp::ILt | CompareOp::ULt => Spelling::Infix(" < ", Bond::Last),
        CompareOp::FGe | CompareOp::IGe | CompareOp::UGe => Spelling::Infix(" >= ", Bond::Loose),
    }
}

fn of_integer(op: IntegerOp) -> Spelling {
    match op {
        IntegerOp::IAdd => Spelling::Infix(" + ", Bond::Sum),
        IntegerOp::IMul => Spelling::Infix(" * ", Bond::Product),
        IntegerOp::IMad => Spelling::ProductSum,
        IntegerOp::INeg => Spelling::Negation,
        IntegerOp::IAbs => function("abs"),
        IntegerOp::ISign => function("sign"),
        IntegerOp::IMulHigh | IntegerOp::UMulHigh => Spelling::Helper(Helper::HighProduct),
        IntegerOp::UDiv => Spelling::Division(" / ", Helper::UnsignedQuotient),
        IntegerOp::IDiv => Spelling::Division(" / ", Helper::SignedQuotient),
        IntegerOp::URem => Spelling::Division(" % ", Helper::Remainder),
        IntegerOp::IRem => Spelling::Helper(Helper::Remainder),
        IntegerOp::IMin | IntegerOp::UMin => function("min"),
        IntegerOp::IMax | IntegerOp::UMax => function("max"),
    }
}

fn of_bits(op: BitOp, is_bool: bool) -> Spelling {
    match op {
        BitOp::And => Spelling::Infix(" & ", Bond::Loose),
        BitOp::Or => Spelling::Infix(" | ", Bond::Loose),
        BitOp::Xor => Spelling::Infix(if is_bool { " != " } else { " ^ " }, Bond::Loose),
        BitOp::Not => Spelling::Prefix(if is_bool { "!" } else { "~" }),
        BitOp::Shl => Spelling::Shift(" << "),
        BitOp::IShr | BitOp::UShr => Spelling::Shift(" >> "),
        BitOp::BitCount => function("countOneBits"),
        BitOp::BitReverse => function("reverseBits"),
        BitOp::LowestBit => function("firstTrailingBit"),
        BitOp::UHighestBit | BitOp::IHighestBit => function("firstLeadingBit"),
        BitOp::UExtract | BitOp::IExtract => Spelling::Extract,
        BitOp::Insert => Spelling::Insert,
    }
}

fn of_conversion(op: ConvertOp) -> Spelling {
    match op {
        ConvertOp::FToI => Spelling::Helper(Helper::ToSigned),
        ConvertOp::FToU => Spelling::Helper(Helper::ToUnsigned),
        ConvertOp::FToHalf => Spelling::Helper(Helper::HalfTowardsZero),
        ConvertOp::FToHalfAny => Spelling::Helper(Helper::NearestHalf),
        ConvertOp::HalfToF => Spelling::Helper(Helper::FromHalf),
        ConvertOp::IToF | ConvertOp::UToF | ConvertOp::FToF | ConvertOp::IWiden | ConvertOp::UWiden => {
            Spelling::Conversion
        }
    }
}

impl Writer<'_> {
    pub(super) fn arithmetic(
        &mut self,
        op: Arithmetic,
        arguments: &[Argument],
        ty: Type,
        allowed: Bond,
    ) -> Result<()> {
        let spelling = match op {
            Arithmetic::Move(MoveOp::Mov) => Spelling::Conversion,
            Arithmetic::Move(MoveOp::Select) => Spelling::Select,
            Arithmetic::Float(op) => of_float(op),
            Arithmetic::Dot(DotOp::Dot2 | DotOp::Dot3 | DotOp::Dot4) => function("dot"),
            Arithmetic::Dot(DotOp::Dot2Zero | DotOp::Dot3Zero | DotOp::Dot4Zero) => {
                let sources = [arguments[0].value, arguments[1].value];
                return self.helper(Helper::DotOrZero, &sources, self.type_of(sources[0]));
            }
            Arithmetic::Derivative(op) => {
                self.plan.only_in(&[Stage::Pixel], op)?;
                self.demands.derivatives = true;
                of_derivative(op)
            }
            Arithmetic::Compare(op) => of_comparison(op),
            Arithmetic::Integer(op) => of_integer(op),
            Arithmetic::Bit(op) => of_bits(op, ty.scalar == ScalarType::Bool),
            Arithmetic::Convert(op) => of_conversion(op),
        };
        let mut all = [ExpressionId(0); 4];
        all.iter_mut()
            .zip(arguments)
            .for_each(|(id, argument)| *id = argument.value);
        self.spell(spelling, &all[..arguments.len().min(4)], ty, allowed)
    }

    #[inline]
    fn spell(&mut self, spelling: Spelling, sources: &[ExpressionId], ty: Type, allowed: Bond) -> Result<()> {
        let a = sources[0];
        match spelling {
            Spelling::Infix(sign, own) => self.infix(a, sign, sources[1], own, allowed),
            Spelling::Prefix(sign) => self.bracketed(Bond::Unary, allowed, |this| {
                put!(this.out, sign);
                this.operand(a, &[], Bond::Primary)
            }),
            Spelling::Function(name, member) => {
                put!(self.out, name, '(');
                self.operands(sources)?;
                put!(self.out, member);
                Ok(())
            }
            Spelling::Circular(name) => {
                put!(self.out, name);
                self.helper(Helper::Angle, sources, ty)?;
                put!(self.out, ')');
                Ok(())
            }
            Spelling::Division(sign, _) if self.is_positive(sources[1]) => {
                self.infix(a, sign, sources[1], Bond::Product, allowed)
            }
            Spelling::Helper(helper) | Spelling::Division(_, helper) => self.helper(helper, sources, ty),
            Spelling::Conversion => {
                put!(self.out, ty, '(');
                self.operands(sources)
            }
            Spelling::Shift(sign) => self.shift(a, sign, sources[1], allowed),
            Spelling::Select => {
                put!(self.out, "select(");
                self.operands(&[sources[2], sources[1], self.without_splat(a)])
            }
            Spelling::Negation => self.negation(a, allowed),
            Spelling::Reciprocal => self.bracketed(Bond::Product, allowed, |this| {
                put!(this.out, "1.0f / ");
                this.operand(a, &[], Bond::Unary)
            }),
            Spelling::ProductSum => self.bracketed(Bond::Sum, allowed, |this| {
                this.infix(a, " * ", sources[1], Bond::Product, Bond::Sum)?;
                put!(this.out, " + ");
                this.beside_vector(sources[2], Bond::Product)
            }),
            Spelling::Ldexp => {
                // A constant exponent that is too high is refused.
                put!(self.out, "ldexp(");
                self.argument(a)?;
                let own = self.type_of(sources[1]).scalar;
                self.wanted_as(ty.of(ScalarType::I32), own, |this| {
                    this.operand(sources[1], &[], Bond::Last)
                })?;
                put!(self.out, ')');
                Ok(())
            }
            Spelling::Extract => self.field(("extractBits(", Helper::Extract), sources, ty),
            Spelling::Insert => self.field(("insertBits(", Helper::Insert), sources, ty),
        }
    }

    /// Writes the arguments of a built-in function, and the bracket after them.
    fn operands(&mut self, sources: &[ExpressionId]) -> Result<()> {
        let others = &sources[1..];
        self.operand(
            sources[0],
            others,
            if others.is_empty() {
                Bond::Last
            } else {
                Bond::Loose
            },
        )?;
        for (at, &other) in others.iter().enumerate() {
            put!(self.out, ", ");
            self.expression(
                other,
                if at + 1 == others.len() {
                    Bond::Last
                } else {
                    Bond::Loose
                },
            )?;
        }
        put!(self.out, ')');
        Ok(())
    }

    fn helper(&mut self, helper: Helper, sources: &[ExpressionId], ty: Type) -> Result<()> {
        self.call_helper(helper, ty);
        let (&last, others) = sources.split_last().unwrap_or((&sources[0], &[]));
        others.iter().try_for_each(|&source| self.argument(source))?;
        self.last_argument(last)
    }

    fn without_splat(&self, id: ExpressionId) -> ExpressionId {
        if let Value::Splat(scalar) = self.tree[id].value {
            scalar
        } else {
            id
        }
    }

    /// The word in every component of a literal.
    #[inline]
    fn only_word(&self, id: ExpressionId) -> Option<u32> {
        let words = self.words_of(id)?;
        words[..self.type_of(id).width.into()]
            .iter()
            .all(|&word| word == words[0])
            .then_some(words[0])
    }

    fn is_positive(&self, id: ExpressionId) -> bool {
        let width = usize::from(self.type_of(id).width);
        self.words_of(id)
            .is_some_and(|words| words[..width].iter().all(|word| word.cast_signed() > 0))
    }

    /// Writes an operand of arithmetic whose other operand is a vector, so that one scalar can stand for it.
    #[inline]
    fn beside_vector(&mut self, id: ExpressionId, allowed: Bond) -> Result<()> {
        let Some(word) = self.only_word(id) else {
            return self.expression(self.without_splat(id), allowed);
        };
        self.literal(Type::new(self.type_of(id).scalar, 1), [word; 4], allowed);
        Ok(())
    }

    pub(super) fn infix(
        &mut self,
        a: ExpressionId,
        sign: &str,
        b: ExpressionId,
        own: Bond,
        allowed: Bond,
    ) -> Result<()> {
        let is_logic = matches!(sign, " & " | " | " | " ^ ");
        let (left, right) = match own {
            Bond::Product => (Bond::Product, Bond::Unary),
            Bond::Sum => (Bond::Sum, Bond::Product),
            Bond::Loose | Bond::Last if !is_logic => (Bond::Sum, Bond::Sum),
            Bond::Primary | Bond::Unary | Bond::Loose | Bond::Last => (Bond::Unary, Bond::Unary),
        };
        let is_repeated = |id| self.without_splat(id) != id || self.only_word(id).is_some();
        let mixes = own <= Bond::Sum && self.type_of(a).width > 1;
        let shortens_b = mixes && is_repeated(b);
        let shortens_a = mixes && !shortens_b && is_repeated(a) && !self.is_constant(b);

        self.bracketed(own, allowed, |this| {
            if shortens_a {
                this.beside_vector(a, left)?
            } else {
                this.operand(a, &[b], left)?
            }
            put!(this.out, sign);
            if shortens_b {
                this.beside_vector(b, right)
            } else {
                this.expression(b, right)
            }
        })
    }

    /// WGSL wraps a count as the table does. But it refuses a constant that needs it, and naga leaves it to the driver.
    fn shift(&mut self, a: ExpressionId, sign: &str, count: ExpressionId, allowed: Bond) -> Result<()> {
        let counts = self.type_of(count).of(ScalarType::U32);
        self.bracketed(Bond::Loose, allowed, |this| {
            this.operand(a, &[count], Bond::Unary)?;
            put!(this.out, sign);
            if let Some(words) = this.words_of(count) {
                this.literal(counts, words.map(|word| word & 31), Bond::Unary);
                return Ok(());
            }
            put!(this.out, '(');
            this.wanted_as(counts, this.type_of(count).scalar, |this| {
                this.operand(count, &[], Bond::Unary)
            })?;
            put!(this.out, " & ");
            this.literal(counts, [31; 4], Bond::Unary);
            put!(this.out, ')');
            Ok(())
        })
    }

    /// Writes an operation whose last two sources are a field's offset and width.
    fn field(&mut self, (builtin, helper): (&str, Helper), sources: &[ExpressionId], ty: Type) -> Result<()> {
        let (values, bounds) = sources.split_at(sources.len() - 2);
        if let [Some(offset), Some(width)] = [0, 1].map(|at| self.only_word(bounds[at]).map(|word| word & 31))
        {
            put!(self.out, builtin);
            self.operand(values[0], &values[1..], Bond::Loose)?;
            put!(self.out, ", ");
            values[1..].iter().try_for_each(|&value| self.argument(value))?;
            put!(self.out, Uint(offset), ", ", Uint(width.min(32 - offset)), ')');
            return Ok(());
        }
        self.call_helper(helper, ty);
        values.iter().try_for_each(|&value| self.argument(value))?;
        self.reinterpreted(bounds[0], ScalarType::U32, Bond::Loose)?;
        put!(self.out, ", ");
        self.reinterpreted(bounds[1], ScalarType::U32, Bond::Last)?;
        put!(self.out, ')');
        Ok(())
    }
}
