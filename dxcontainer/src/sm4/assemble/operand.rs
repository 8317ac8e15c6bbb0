//! Operands.

use nom::{
    Parser,
    character::complete::{char, one_of},
};

use super::cursor::{Cursor, Parsed, digits, integer, integer_bits, letters, word};
use crate::sm4::{
    Components, MAX_INDEX_DEPTH, Mask, MinPrecision, Modifier, OperandKind, Swizzle, ValueType,
    model::{EncodeError, Index, Operand},
    spelling::Role,
};

impl<'a> Cursor<'a> {
    pub(super) fn operand(&mut self, role: Role, ty: ValueType) -> Parsed<'a, Operand> {
        self.nested_operand(role, ty, 0)
    }

    fn nested_operand(&mut self, role: Role, ty: ValueType, depth: usize) -> Parsed<'a, Operand> {
        if depth > MAX_INDEX_DEPTH {
            return Err(self.fault(EncodeError::OutOfRange("the nesting of relative indices")));
        }
        let (is_negated, is_absolute) = (self.eat('-'), self.eat('|'));
        let here = self.here();
        let mut operand = match here.as_bytes() {
            [letter @ (b'l' | b'L' | b'd' | b'D'), b'(', ..] => {
                self.rest = &here[2..];
                if letter.eq_ignore_ascii_case(&b'l') {
                    self.immediate(ty)?
                } else {
                    self.double_immediate()?
                }
            }
            _ => self.register(role, depth)?,
        };
        if is_absolute {
            self.qualifiers(&mut operand)?;
            self.symbol("`|`")?;
        }
        self.qualifiers(&mut operand)?;
        operand.modifier = match (is_negated, is_absolute) {
            (false, false) => Modifier::None,
            (true, false) => Modifier::Neg,
            (false, true) => Modifier::Abs,
            (true, true) => Modifier::AbsNeg,
        };
        Ok(operand)
    }

    fn immediate(&mut self, ty: ValueType) -> Parsed<'a, Operand> {
        let mut values = [self.value(ty)?; 4];
        if self.eat(')') {
            return Ok(Operand::scalar(values[0]));
        }
        for value in &mut values[1..] {
            self.expect("`,`: an immediate has one value or four", char(','))?;
            *value = self.value(ty)?;
        }
        self.symbol("`)`")?;
        Ok(Operand::vector(values))
    }

    /// One or two doubles.
    fn double_immediate(&mut self) -> Parsed<'a, Operand> {
        let operand = |values, components| Operand {
            values,
            ..Operand::register(OperandKind::Immediate64, &[], components)
        };
        let pair = Components::Mask(Mask::NONE);
        let first = self.double()?;
        let second = if self.eat(',') { Some(self.double()?) } else { None };
        self.symbol("`)`")?;
        let values = [
            first,
            first >> 32,
            second.unwrap_or(first),
            second.unwrap_or(first) >> 32,
        ]
        .map(|it| it as u32);
        Ok(operand(values, second.map_or(Components::Scalar, |_| pair)))
    }

    fn register(&mut self, role: Role, depth: usize) -> Parsed<'a, Operand> {
        let by_name = |name: &str| {
            OperandKind::ALL
                .iter()
                .copied()
                .find(|kind| !kind.is_immediate() && kind.name().eq_ignore_ascii_case(name))
        };
        let kind = self.expect("a register or an immediate", letters.map_opt(by_name))?;
        let mut operand = Operand::register(kind, &[], implied_components(kind, role));
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            operand.indices.push(
                self.expect("a register number", digits.map_res(str::parse::<u32>))?
                    .into(),
            );
        }
        while self.eat('[') {
            if operand.indices.len() == 3 {
                return Err(self.fault(EncodeError::OutOfRange("the number of indices")));
            }
            operand.indices.push(self.index(depth)?);
            self.symbol("`]`")?;
        }
        if self.eat('.') {
            operand.components = match role {
                Role::Source => self.name("one to four of the letters xyzw", swizzle)?,
                _ => Components::Mask(self.mask()?),
            };
        }
        Ok(operand)
    }

    pub(super) fn mask(&mut self) -> Parsed<'a, Mask> {
        self.name("a mask: some of the letters xyzw, in that order", mask)
    }

    /// `4`, `r0.x`, `r0.x + 4`, `r0.x - 4` or `4 + r0.x`.
    fn index(&mut self, depth: usize) -> Parsed<'a, Index> {
        let leading = self.attempt(integer.map_opt(integer_bits));
        if let Some(constant) = leading.filter(|_| !self.eat('+')) {
            return Ok(constant.into());
        }
        let relative = Some(Box::new(self.nested_operand(
            Role::Source,
            ValueType::I32,
            depth + 1,
        )?));
        let mut constant = leading.unwrap_or(0);
        if let Some(sign) = self.attempt(one_of("+-")) {
            let offset = self.expect("an offset that fits 32 bits", integer.map_opt(integer_bits))?;
            constant = if sign == '+' {
                constant.wrapping_add(offset)
            } else {
                constant.wrapping_sub(offset)
            };
        }
        Ok(Index { constant, relative })
    }

    /// `{min16f}`, `{def32 as min16f}` and `{nonuniform}`. What follows `as` is the result's precision.
    fn qualifiers(&mut self, operand: &mut Operand) -> Parsed<'a, ()> {
        const WHAT: &str = "a precision or `nonuniform`";
        while self.eat('{') {
            loop {
                if self.keyword("nonuniform") {
                    operand.non_uniform = true;
                } else {
                    operand.min_precision = self.name(WHAT, MinPrecision::from_name)?;
                    if self.keyword("as") {
                        self.expect(WHAT, word.map_opt(MinPrecision::from_name))?;
                    }
                }
                self.eat(',');
                if self.eat('}') {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// The components of a register that is written without letters, as fxc encodes them.
fn implied_components(kind: OperandKind, role: Role) -> Components {
    use OperandKind::*;
    match (kind, role) {
        (Null | Sampler | Label | Stream | FunctionBody | FunctionTable | Interface, _) => Components::None,
        (Uav | SharedMemory, Role::Destination) => Components::None,
        (Depth | DepthGreaterEqual | DepthLessEqual | StencilRef | InputCoverage | InnerCoverage, _) => {
            Components::Scalar
        }
        (
            PrimitiveId
            | OutputCoverage
            | OutputControlPointId
            | ForkInstanceId
            | JoinInstanceId
            | ThreadIdInGroupFlattened
            | GsInstanceId,
            _,
        ) => {
            if role == Role::Declared {
                Components::None
            } else {
                Components::Scalar
            }
        }
        (_, Role::Source) => Components::Swizzle(Swizzle::IDENTITY),
        _ => Components::Mask(Mask::ALL),
    }
}

fn lane(letter: u8) -> Option<u8> {
    Some(match letter.to_ascii_lowercase() {
        b'x' | b'r' => 0,
        b'y' | b'g' => 1,
        b'z' | b'b' => 2,
        b'w' | b'a' => 3,
        _ => return None,
    })
}

/// Letters in rising order, or `_` for none.
pub(super) fn mask(letters: &str) -> Option<Mask> {
    if letters == "_" {
        return Some(Mask::NONE);
    }
    letters.bytes().try_fold(Mask::NONE, |mask, letter| {
        let lane = lane(letter)?;
        (mask.bits() >> lane == 0).then_some(mask | Mask::lane(lane))
    })
}

/// One letter selects a component. The last of two or three is repeated, as in all of Direct3D's assemblers.
fn swizzle(letters: &str) -> Option<Components> {
    let letters = match *letters.as_bytes() {
        [x] => return lane(x).map(Components::Select),
        [x, y] => [x, y, y, y],
        [x, y, z] => [x, y, z, z],
        [x, y, z, w] => [x, y, z, w],
        _ => return None,
    };
    let [x, y, z, w] = letters.map(lane);
    Some(Components::Swizzle(Swizzle::new([x?, y?, z?, w?])))
}
