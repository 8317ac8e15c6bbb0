//! Types and values.

use shader_common::Limit;

use super::{Operand, Parser, Record, TypeNumber, TypeRecord, Value, lex::Lexer};
use crate::{
    BinaryOp, CastOp, ErrorKind, Result,
    code::{constant, ty},
};

/// The members of DXC's own structs, by what follows `dx.types.`.
fn known_members(name: &str) -> Option<String> {
    let overloads = [
        ("f16", "half"),
        ("f32", "float"),
        ("f64", "double"),
        ("i16", "i16"),
        ("i32", "i32"),
        ("i64", "i64"),
    ];
    let repeated = |overload: &str, count: usize| {
        Some(vec![overloads.iter().find(|it| it.0 == overload)?.1; count].join(", "))
    };
    Some(match name.split('.').collect::<Vec<_>>()[..] {
        ["Handle"] => "i8*".into(),
        ["ResBind"] => "i32, i32, i32, i8".into(),
        ["ResourceProperties" | "splitdouble" | "twoi32"] => repeated("i32", 2)?,
        ["Dimensions" | "fouri32"] => repeated("i32", 4)?,
        ["fouri16"] => repeated("i16", 4)?,
        ["SamplePos"] => repeated("f32", 2)?,
        ["i32c"] => "i32, i1".into(),
        ["ResRet", overload] => repeated(overload, 4)? + ", i32",
        ["CBufRet", overload] => repeated(overload, if overload.ends_with("64") { 2 } else { 4 })?,
        ["CBufRet", overload, "8"] => repeated(overload, 8)?,
        _ => return None,
    })
}

pub(super) fn binary_op(word: &str) -> Option<BinaryOp> {
    BinaryOp::ALL
        .iter()
        .copied()
        .find(|op| op.name() == word || op.float_name() == Some(word))
}

pub(super) fn cast_op(word: &str) -> Option<CastOp> {
    CastOp::ALL.iter().copied().find(|op| op.name() == word)
}

/// Integers are stored as their magnitude, above a sign bit.
pub(super) fn signed(number: i64) -> u64 {
    number.unsigned_abs() << 1 | u64::from(number < 0)
}

/// The float that a double's bits stand for. A cast could change a NaN's payload.
fn narrowed(bits: u64) -> u32 {
    let value = f64::from_bits(bits);
    if value.is_nan() {
        ((bits >> 63) as u32) << 31 | 0xff << 23 | (bits >> 29) as u32 & 0x7f_ffff
    } else {
        (value as f32).to_bits()
    }
}

impl Parser<'_> {
    pub(super) fn type_number(&mut self, code: u32, operands: Vec<u64>) -> TypeNumber {
        self.draft.types.intern(TypeRecord {
            code,
            operands,
            name: None,
        }) as TypeNumber
    }

    pub(super) fn type_record(&self, number: TypeNumber) -> &TypeRecord {
        &self.draft.types.items[number as usize]
    }

    pub(super) fn ty(&mut self) -> Result<TypeNumber> {
        let mut ty = self.nested(Self::simple_type)?;
        loop {
            self.check(Limit::Types, self.draft.types.items.len())?;
            if self.lexer.eat("(") {
                let parameters = self.nested(|parser| parser.list(")", Self::ty))?;
                ty = self.function_type(ty, parameters);
                continue;
            }
            let space = self.address_space()?;
            if !self.lexer.eat("*") {
                return Ok(ty);
            }
            ty = self.type_number(ty::POINTER, vec![ty, space]);
        }
    }

    pub(super) fn function_type(&mut self, result: TypeNumber, parameters: Vec<TypeNumber>) -> TypeNumber {
        self.type_number(ty::FUNCTION, [vec![0, result], parameters].concat())
    }

    pub(super) fn address_space(&mut self) -> Result<u64> {
        if !self.lexer.eat_all(&["addrspace", "("]) {
            return Ok(0);
        }
        let space = self.lexer.number()?;
        self.lexer.expect(")")?;
        Ok(space)
    }

    fn simple_type(&mut self) -> Result<TypeNumber> {
        if self.lexer.is_at("%") {
            return self.named_type();
        }
        if self.lexer.is_at("{") || self.lexer.is_at("<{") {
            let members = self.members()?;
            return Ok(self.type_number(ty::STRUCT, members));
        }
        for (open, close, code) in [("[", "]", ty::ARRAY), ("<", ">", ty::VECTOR)] {
            if self.lexer.eat(open) {
                let length = self.lexer.number()?;
                self.lexer.expect("x")?;
                let element = self.ty()?;
                self.lexer.expect(close)?;
                return Ok(self.type_number(code, vec![length, element]));
            }
        }
        let known = self.lexer.known(|word| {
            Some(match word {
                "void" => (ty::VOID, vec![]),
                "half" => (ty::HALF, vec![]),
                "float" => (ty::FLOAT, vec![]),
                "double" => (ty::DOUBLE, vec![]),
                _ => (
                    ty::INTEGER,
                    vec![
                        word.strip_prefix('i')?
                            .parse()
                            .ok()
                            .filter(|bits| (1..=64).contains(bits))?,
                    ],
                ),
            })
        });
        let (code, operands) = known.ok_or_else(|| self.lexer.expected("a type"))?;
        Ok(self.type_number(code, operands))
    }

    /// Whether a struct is packed, and then its members.
    pub(super) fn members(&mut self) -> Result<Vec<u64>> {
        let is_packed = self.lexer.eat("<");
        self.lexer.expect("{")?;
        let members = self.list(if is_packed { "}>" } else { "}" }, Self::ty)?;
        Ok([vec![is_packed.into()], members].concat())
    }

    pub(super) fn define_type(&mut self, name: Vec<u8>, code: u32, operands: Vec<u64>) -> TypeNumber {
        let number = self.draft.types.intern(TypeRecord {
            code,
            operands,
            name: Some(name.clone()),
        }) as TypeNumber;
        self.draft.named_types.insert(name, number);
        number
    }

    fn named_type(&mut self) -> Result<TypeNumber> {
        let symbol = self.lexer.symbol("%")?;
        if let Some(&number) = self.draft.named_types.get(&symbol.name) {
            return Ok(number);
        }
        let name = str::from_utf8(&symbol.name)
            .ok()
            .and_then(|name| name.strip_prefix("dx.types."));
        let members = name
            .and_then(known_members)
            .ok_or_else(|| self.lexer.fault_at(symbol.at, ErrorKind::Undefined("type")))?;

        let text = format!("{{ {members} }}");
        let mut inner = Parser {
            lexer: Lexer::new(&text),
            draft: std::mem::take(&mut self.draft),
            ..*self
        };
        let members = inner.members();
        self.draft = inner.draft;
        Ok(self.define_type(symbol.name, ty::NAMED_STRUCT, members?))
    }

    /// A type, and a value of it.
    pub(super) fn typed(&mut self) -> Result<(Value, TypeNumber)> {
        let ty = self.ty()?;
        self.skip_parameter_attributes();
        Ok((self.value(ty)?, ty))
    }

    pub(super) fn skip_parameter_attributes(&mut self) {
        while [
            "nocapture",
            "noalias",
            "nonnull",
            "readonly",
            "readnone",
            "sret",
            "zeroext",
            "signext",
        ]
        .iter()
        .any(|word| self.lexer.eat(word))
        {}
    }

    pub(super) fn value(&mut self, ty: TypeNumber) -> Result<Value> {
        if self.lexer.is_at("%") {
            return self.lexer.symbol("%").map(Value::Local);
        }
        if self.lexer.is_at("@") {
            return self.lexer.symbol("@").map(Value::Global);
        }
        let record = self.nested(|parser| parser.constant(ty))?;
        self.check(Limit::Instructions, self.draft.constants.items.len())?;
        Ok(Value::Constant(self.draft.constants.intern((ty, record))))
    }

    fn constant(&mut self, ty: TypeNumber) -> Result<Record> {
        if self.lexer.eat("undef") {
            return Ok(Record::of_numbers(constant::UNDEF, []));
        }
        if self.lexer.eat("null") || self.lexer.eat("zeroinitializer") {
            return Ok(Record::of_numbers(constant::ZERO, []));
        }
        for (open, close) in [("<{", "}>"), ("{", "}"), ("[", "]"), ("<", ">")] {
            if self.lexer.eat(open) {
                let operands = self.list(close, |parser| Ok(Operand::Absolute(parser.typed()?.0)))?;
                return Ok(Record {
                    code: constant::AGGREGATE,
                    operands,
                });
            }
        }
        if let Some(expression) = self.expression()? {
            return Ok(expression);
        }

        let code = self.type_record(ty).code;
        let double = |word: &str| match word.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => word.parse().ok().map(f64::to_bits),
        };
        let bits = self.lexer.known(|word| match (code, word) {
            (ty::INTEGER, "true" | "false") => Some(signed(-i64::from(word == "true"))),
            (ty::INTEGER, _) => word
                .parse()
                .ok()
                .or(word.parse().ok().map(u64::cast_signed))
                .map(signed),
            (ty::HALF, _) => u16::from_str_radix(word.strip_prefix("0xH")?, 16)
                .ok()
                .map(u64::from),
            (ty::FLOAT, _) => double(word).map(|bits| narrowed(bits).into()),
            (ty::DOUBLE, _) => double(word),
            _ => None,
        });
        let bits = bits.ok_or_else(|| self.lexer.expected("a value of this type"))?;
        Ok(Record::of_numbers(
            if code == ty::INTEGER {
                constant::INTEGER
            } else {
                constant::FLOAT
            },
            [bits],
        ))
    }

    fn expression(&mut self) -> Result<Option<Record>> {
        let (code, operands) = if self.lexer.eat("getelementptr") {
            let code = if self.lexer.eat("inbounds") {
                constant::IN_BOUNDS_GEP
            } else {
                constant::GEP
            };
            self.lexer.expect("(")?;
            let mut operands = vec![Operand::Number(self.ty()?)];
            while self.lexer.eat(",") {
                let (value, ty) = self.typed()?;
                operands.extend([Operand::Number(ty), Operand::Absolute(value)]);
            }
            (code, operands)
        } else if let Some(op) = self.lexer.known(cast_op) {
            self.lexer.expect("(")?;
            let (value, ty) = self.typed()?;
            self.lexer.expect("to")?;
            self.ty()?;
            (
                constant::CAST,
                vec![
                    Operand::Number(op as u64),
                    Operand::Number(ty),
                    Operand::Absolute(value),
                ],
            )
        } else if let Some(op) = self.lexer.known(binary_op) {
            self.lexer.expect("(")?;
            let (lhs, _) = self.typed()?;
            self.lexer.expect(",")?;
            (
                constant::BINARY,
                vec![
                    Operand::Number(op as u64),
                    Operand::Absolute(lhs),
                    Operand::Absolute(self.typed()?.0),
                ],
            )
        } else {
            return Ok(None);
        };
        self.lexer.expect(")")?;
        Ok(Some(Record { code, operands }))
    }
}
