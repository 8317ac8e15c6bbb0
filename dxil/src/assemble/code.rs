//! A function's blocks and instructions.

use super::{
    Code, Instruction, Operand,
    Operand::{Absolute, Number, Relative, Signed, Typed},
    Parser, Record, Symbol, TypeNumber, Value,
    values::{binary_op, cast_op},
};
use crate::{
    AtomicOp, BinaryOp, Predicate, Result,
    code::{constant, function, ty},
    print::{ORDERINGS, flag_names},
};

/// The scope of an atomic that all threads see.
const CROSS_THREAD: Operand = Number(1);

impl Parser<'_> {
    /// What has no name takes the next number, as in LLVM.
    pub(super) fn code(&mut self, mut code: Code) -> Result<Code> {
        let after = |symbol: &Symbol| {
            str::from_utf8(&symbol.name)
                .ok()?
                .parse::<u32>()
                .ok()?
                .checked_add(1)
        };
        let mut next_number = code.arguments.iter().filter_map(after).max().unwrap_or(0);
        let mut is_block_open = false;
        self.lexer.expect("{")?;
        while is_block_open || !self.lexer.eat("}") {
            self.count_record()?;
            let at = self.lexer.position();
            let unnamed = |number: u32| Symbol {
                name: number.to_string().into(),
                at,
            };
            if !is_block_open {
                let label = self.lexer.label().unwrap_or_else(|| unnamed(next_number));
                next_number = after(&label).unwrap_or(next_number);
                code.blocks.push(label);
            }

            let name = self
                .lexer
                .is_at("%")
                .then(|| self.lexer.symbol("%"))
                .transpose()?;
            if name.is_some() {
                self.lexer.expect("=")?;
            }
            let (record, has_result) = self.instruction()?;
            let result = has_result.then(|| name.unwrap_or_else(|| unnamed(next_number)));
            next_number = result.as_ref().and_then(after).unwrap_or(next_number);
            is_block_open = !matches!(
                record.code,
                function::BRANCH | function::SWITCH | function::RETURN | function::UNREACHABLE
            );

            let mut attachments = Vec::new();
            while self.lexer.eat_all(&[",", "!"]) {
                let kind = self.draft.attachment_kinds.intern(self.lexer.name()?.name);
                attachments.push((kind, self.metadata()?));
            }
            code.instructions.push(Instruction {
                record,
                result,
                attachments,
            });
        }
        Ok(code)
    }

    fn operand(&mut self) -> Result<Operand> {
        self.typed().map(|(value, ty)| Typed(value, ty))
    }

    fn next_operand(&mut self) -> Result<Operand> {
        self.lexer.expect(",")?;
        self.operand()
    }

    /// An operand whose type the record leaves out.
    fn next_untyped(&mut self) -> Result<Operand> {
        self.lexer.expect(",")?;
        Ok(Relative(self.typed()?.0))
    }

    /// Takes a comma, unless attachments or an alignment follow it.
    fn has_more(&mut self) -> bool {
        let mut ahead = self.lexer;
        ahead.eat(",") && !ahead.is_at("!") && !ahead.is_at("align") && self.lexer.eat(",")
    }

    fn block(&mut self) -> Result<Operand> {
        self.lexer.expect("label")?;
        self.lexer.symbol("%").map(Operand::Block)
    }

    fn next_block(&mut self) -> Result<Operand> {
        self.lexer.expect(",")?;
        self.block()
    }

    fn flags(&mut self, op: Option<BinaryOp>, is_float: bool) -> u64 {
        let mut flags = 0;
        while let Some(bit) = self
            .lexer
            .known(|word| flag_names(op, is_float).iter().position(|name| *name == word))
        {
            flags |= if is_float && bit == 0 { 31 } else { 1 << bit };
        }
        flags
    }

    fn ordering(&mut self) -> Result<Operand> {
        let number = self.lexer.known(|word| {
            ORDERINGS
                .iter()
                .position(|name| *name == word)
                .filter(|&number| number != 0)
        });
        number
            .map(|number| Number(number as u64))
            .ok_or_else(|| self.lexer.expected("an atomic ordering"))
    }

    /// Two values of one type, which is written once.
    fn pair(&mut self, kind: u64, flags: u64) -> Result<Vec<Operand>> {
        let (lhs, ty) = self.typed()?;
        self.lexer.expect(",")?;
        let operands = [Typed(lhs, ty), Relative(self.value(ty)?), Number(kind)];
        Ok(operands
            .into_iter()
            .chain((flags != 0).then_some(Number(flags)))
            .collect())
    }

    /// A record, and whether it gives a value.
    fn instruction(&mut self) -> Result<(Record, bool)> {
        self.lexer.eat("tail");
        let before = self.lexer;
        let word = self.lexer.word();
        let (code, operands) = match word {
            "call" => return self.call(),
            "icmp" | "fcmp" => {
                let flags = self.flags(None, word == "fcmp");
                let is_it =
                    |name: &str, it: &Predicate| it.name() == name && it.is_float() == (word == "fcmp");
                let predicate = self
                    .lexer
                    .known(|name| Predicate::ALL.iter().find(|it| is_it(name, it)));
                (
                    function::COMPARE,
                    self.pair(
                        *predicate.ok_or_else(|| self.lexer.expected("a comparison"))? as u64,
                        flags,
                    )?,
                )
            }
            "select" => {
                let condition = self.operand()?;
                (
                    function::SELECT,
                    vec![self.next_operand()?, self.next_untyped()?, condition],
                )
            }
            "extractvalue" | "insertvalue" => {
                let mut operands = vec![self.operand()?];
                operands.extend((word == "insertvalue").then(|| self.next_operand()).transpose()?);
                while self.has_more() {
                    operands.push(Number(self.lexer.number()?));
                }
                (
                    if word == "insertvalue" {
                        function::INSERT_VALUE
                    } else {
                        function::EXTRACT_VALUE
                    },
                    operands,
                )
            }
            "extractelement" => (
                function::EXTRACT_ELEMENT,
                vec![self.operand()?, self.next_operand()?],
            ),
            "insertelement" => (
                function::INSERT_ELEMENT,
                vec![self.operand()?, self.next_untyped()?, self.next_operand()?],
            ),
            "shufflevector" => (
                function::SHUFFLE_VECTOR,
                vec![self.operand()?, self.next_untyped()?, self.next_operand()?],
            ),
            "phi" => (function::PHI, self.phi()?),
            _ if let Some(op) = binary_op(word) => {
                let flags = self.flags(Some(op), op.name() != word);
                (function::BINARY, self.pair(op as u64, flags)?)
            }
            _ if let Some(op) = cast_op(word) => {
                let value = self.operand()?;
                self.lexer.expect("to")?;
                (function::CAST, vec![value, Number(self.ty()?), Number(op as u64)])
            }
            _ if let Some(record) = self.terminator(word)? => return Ok((record, false)),
            _ => self
                .memory(word)?
                .ok_or_else(|| before.expected("an instruction"))?,
        };
        Ok((Record { code, operands }, !matches!(word, "store" | "fence")))
    }

    fn call(&mut self) -> Result<(Record, bool)> {
        self.flags(None, true);
        let result = self.ty()?;
        let callee = self.lexer.symbol("@")?;
        self.lexer.expect("(")?;
        let (arguments, parameters): (Vec<Value>, Vec<TypeNumber>) =
            self.list(")", Self::typed)?.into_iter().unzip();
        self.attribute_list()?;

        let ty = self.function_type(result, parameters);
        self.draft.callees.intern((callee.clone(), ty));
        let head = [
            Number(0),
            Number(function::EXPLICIT_CALL_TYPE),
            Number(ty),
            Relative(Value::Global(callee)),
        ];
        let operands = head
            .into_iter()
            .chain(arguments.into_iter().map(Relative))
            .collect();
        Ok((
            Record {
                code: function::CALL,
                operands,
            },
            self.type_record(result).code != ty::VOID,
        ))
    }

    fn phi(&mut self) -> Result<Vec<Operand>> {
        let ty = self.ty()?;
        let mut operands = vec![Number(ty)];
        while operands.len() == 1 || self.has_more() {
            self.lexer.expect("[")?;
            operands.push(Signed(self.value(ty)?));
            self.lexer.expect(",")?;
            operands.push(Operand::Block(self.lexer.symbol("%")?));
            self.lexer.expect("]")?;
        }
        Ok(operands)
    }

    fn terminator(&mut self, word: &str) -> Result<Option<Record>> {
        let (code, operands) = match word {
            "unreachable" => (function::UNREACHABLE, vec![]),
            "ret" if self.lexer.eat("void") => (function::RETURN, vec![]),
            "ret" => (function::RETURN, vec![self.operand()?]),
            "br" if self.lexer.is_at("label") => (function::BRANCH, vec![self.block()?]),
            "br" => {
                let condition = Relative(self.typed()?.0);
                (
                    function::BRANCH,
                    vec![self.next_block()?, self.next_block()?, condition],
                )
            }
            "switch" => {
                let (selector, ty) = self.typed()?;
                let mut operands = vec![Number(ty), Relative(selector), self.next_block()?];
                self.lexer.expect("[")?;
                while !self.lexer.eat("]") {
                    operands.extend([Absolute(self.typed()?.0), self.next_block()?]);
                }
                (function::SWITCH, operands)
            }
            _ => return Ok(None),
        };
        Ok(Some(Record { code, operands }))
    }

    fn memory(&mut self, word: &str) -> Result<Option<(u32, Vec<Operand>)>> {
        let is_atomic = self.lexer.eat("atomic");
        let volatile = Number(self.lexer.eat("volatile").into());
        Ok(Some(match word {
            "alloca" => (function::ALLOCA, self.alloca()?),
            "getelementptr" => {
                let mut operands = vec![Number(self.lexer.eat("inbounds").into()), Number(self.ty()?)];
                while self.has_more() {
                    operands.push(self.operand()?);
                }
                (function::GEP, operands)
            }
            "load" | "store" => {
                let second = if word == "load" {
                    Number(self.ty()?)
                } else {
                    self.operand()?
                };
                let pointer = self.next_operand()?;
                let ordering = is_atomic.then(|| self.ordering()).transpose()?;
                let mut operands = vec![pointer, second, Number(self.alignment()?), volatile];
                operands.extend(ordering.into_iter().flat_map(|ordering| [ordering, CROSS_THREAD]));
                let codes = if word == "load" {
                    [function::LOAD, function::ATOMIC_LOAD]
                } else {
                    [function::STORE, function::ATOMIC_STORE]
                };
                (codes[usize::from(is_atomic)], operands)
            }
            "atomicrmw" => {
                let op = self
                    .lexer
                    .known(|name| AtomicOp::ALL.iter().find(|op| op.name() == name));
                let op = Number(*op.ok_or_else(|| self.lexer.expected("an atomic operation"))? as u64);
                (
                    function::ATOMIC,
                    vec![
                        self.operand()?,
                        self.next_untyped()?,
                        op,
                        volatile,
                        self.ordering()?,
                        CROSS_THREAD,
                    ],
                )
            }
            "cmpxchg" => {
                let values = [self.operand()?, self.next_operand()?, self.next_untyped()?];
                let rest = [
                    volatile,
                    self.ordering()?,
                    CROSS_THREAD,
                    self.ordering()?,
                    Number(0),
                ];
                (
                    function::COMPARE_EXCHANGE,
                    values.into_iter().chain(rest).collect(),
                )
            }
            "fence" => (function::FENCE, vec![self.ordering()?, CROSS_THREAD]),
            _ => return Ok(None),
        }))
    }

    fn alloca(&mut self) -> Result<Vec<Operand>> {
        let pointee = self.ty()?;
        let (count, count_type) = if self.has_more() {
            self.typed()?
        } else {
            let ty = self.type_number(ty::INTEGER, vec![32]);
            (
                Value::Constant(
                    self.draft
                        .constants
                        .intern((ty, Record::of_numbers(constant::INTEGER, [2]))),
                ),
                ty,
            )
        };
        Ok(vec![
            Number(pointee),
            Number(count_type),
            Absolute(count),
            Number(self.alignment()? | function::EXPLICIT_ALLOCA_TYPE),
        ])
    }
}
