//! Typed values, and the casts that join a call to the instructions that replace it.

use shader_common::ScalarType;
use spirv::{Capability, Decoration, Op};

use super::{Lowered, Lowerer};
use crate::{
    Builder, Id,
    builder::Section,
    builtins::{
        Argument, Constant, IncomingCall, Number, Pointer, Reason, Type, Value, pattern::Param,
        suffix::Modifiers,
    },
};

pub(super) struct Emitter<'a> {
    pub lowerer: &'a mut Lowerer,
    pub builder: &'a mut Builder,
}

/// A type of the module. Its integers have no sign.
#[derive(Clone, Copy, Debug)]
pub(super) struct Typed {
    pub id: Id,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    pub id: Id,
    pub typed: Typed,
    pub constant: Option<Constant>,
}

impl Operand {
    /// An operand that the instruction holds as a word, so that it needs no id.
    pub(super) const fn literal(word: u32) -> Self {
        let typed = Typed {
            id: Id(0),
            ty: Type::scalar(ScalarType::U32),
        };
        Self {
            id: Id(0),
            typed,
            constant: Some(Constant::Bits(word as u64)),
        }
    }

    pub(super) const fn bits(self) -> Option<u64> {
        if let Some(Constant::Bits(bits)) = self.constant {
            Some(bits)
        } else {
            None
        }
    }

    pub(super) fn number(self) -> Result<Number, Reason> {
        self.typed
            .ty
            .as_number()
            .ok_or(Reason::UnfitArgument(self.typed.ty))
    }

    pub(super) fn pointer(self) -> Result<Pointer, Reason> {
        self.typed
            .ty
            .as_pointer()
            .ok_or(Reason::UnfitArgument(self.typed.ty))
    }
}

/// An instruction that has yet to get its result id.
pub(super) struct Pending {
    pub op: Op,
    /// `None` if it has no result.
    pub typed: Option<Typed>,
    pub words: Vec<u32>,
    pub modifiers: Modifiers,
}

pub(super) enum Outcome {
    Pending(Pending),
    Existing(Operand),
}

impl Outcome {
    pub(super) fn value(op: Op, typed: Typed, words: impl Into<Vec<u32>>) -> Self {
        Self::Pending(Pending {
            op,
            typed: Some(typed),
            words: words.into(),
            modifiers: Modifiers::default(),
        })
    }
}

impl Emitter<'_> {
    pub(super) fn require(&mut self, capability: Capability) {
        // The builder's own search takes as long as the module's list, which is input.
        if !self.lowerer.capabilities.contains(&capability) {
            self.lowerer.capabilities.push(capability);
            self.builder.capability(capability);
        }
    }

    pub(super) fn require_extension(&mut self, name: &'static str) {
        if !self.lowerer.extensions.contains(&name) {
            self.lowerer.extensions.push(name);
            self.builder.extension(name);
        }
    }

    /// A constant with these bits in every component.
    pub(super) fn constant(&mut self, number: Number, bits: u64) -> Operand {
        let (typed, number) = (self.typed(number), number.signless());
        let bits = bits & u64::MAX >> (64 - number.scalar.bits().unwrap_or(1));
        let scalar = self.builder.constant(number.scalar, bits);
        if number.width == 1 {
            return Operand {
                id: scalar,
                typed,
                constant: Some(Constant::Bits(bits)),
            };
        }
        let id = self
            .builder
            .constant_composite(typed.id, &vec![scalar.0; number.width.into()]);
        Operand {
            id,
            typed,
            constant: None,
        }
    }

    pub(super) fn uint(&mut self, value: u32) -> Operand {
        self.constant(Number::new(ScalarType::U32, 1), value.into())
    }

    pub(super) fn size(&mut self, value: u64) -> Operand {
        self.constant(Number::new(self.lowerer.addressing.size_type(), 1), value)
    }

    pub(super) fn null(&mut self, typed: Typed) -> Operand {
        Operand {
            id: self.builder.constant_null(typed.id),
            typed,
            constant: None,
        }
    }

    /// Writes an instruction that needs no capability, and whose operands are known to be right.
    pub(super) fn value(&mut self, op: Op, typed: Typed, words: &[u32]) -> Operand {
        Operand {
            id: self.builder.value(op, typed.id, words),
            typed,
            constant: None,
        }
    }

    /// Writes what is pending, with a fresh id.
    pub(super) fn emit(&mut self, outcome: Outcome) -> Operand {
        match outcome {
            Outcome::Existing(operand) => operand,
            Outcome::Pending(pending) => {
                let id = if pending.typed.is_some() {
                    self.builder.id()
                } else {
                    Id(0)
                };
                let typed = pending.typed.unwrap_or(Typed {
                    id: Id(0),
                    ty: Type::VOID,
                });
                self.write(pending, id);
                Operand {
                    id,
                    typed,
                    constant: None,
                }
            }
        }
    }

    fn write(
        &mut self,
        Pending {
            op,
            typed,
            mut words,
            modifiers,
        }: Pending,
        id: Id,
    ) {
        if let Some(typed) = typed {
            words.splice(..0, [typed.id.0, id.0]);
        }
        self.builder.emit(Section::Code, op, &words);
        if let Some(mode) = modifiers.rounding {
            self.builder
                .decorate(id, Decoration::FPRoundingMode, &[mode as u32]);
        }
        if modifiers.saturate {
            self.builder.decorate(id, Decoration::SaturatedConversion, &[]);
        }
    }

    /// The type that the rule should give. The call's own may differ, as `int` from `size_t`.
    pub(super) fn result_type(&mut self, call: &IncomingCall<'_>) -> Typed {
        let declared = self.known(call.result_type);
        let is_known = !matches!(declared.ty, Type::Value(Value::Declared(_)));
        match call
            .builtin
            .form
            .result(call.name, call.parameters, self.lowerer.addressing)
        {
            Some(_) if call.is_spirv_op() && is_known => declared,
            Some(Type::Pointer(_) | Type::Value(Value::NdRange | Value::Unknown)) | None => declared,
            Some(natural) => self.typed(natural),
        }
    }

    /// Writes the last instruction, and makes its value the call's.
    pub(super) fn finish(
        &mut self,
        mut outcome: Outcome,
        call: &IncomingCall<'_>,
    ) -> Result<Lowered, Reason> {
        let declared = self.known(call.result_type);
        if !matches!(&outcome, Outcome::Pending(Pending { typed: Some(typed), .. }) if typed.id == declared.id)
        {
            let value = self.emit(outcome);
            if declared.ty == Type::VOID {
                return Ok(Lowered::Void);
            }
            let mismatch = Reason::ResultType {
                given: value.typed.ty,
                declared: declared.ty,
            };
            outcome = self.cast(value, declared, false).ok_or(mismatch)?;
        }
        Ok(match outcome {
            Outcome::Existing(value) => Lowered::SameAs(value.id),
            Outcome::Pending(pending) => {
                self.write(pending, call.result);
                Lowered::Defined
            }
        })
    }

    /// The same value in another type, as C would convert it. True is 1 in a scalar and -1 in a vector.
    pub(super) fn cast(&mut self, value: Operand, to: Typed, is_signed: bool) -> Option<Outcome> {
        if value.typed.id == to.id {
            return Some(Outcome::Existing(value));
        }
        if let (Type::Pointer(from), Type::Pointer(pointer)) = (value.typed.ty, to.ty) {
            return (from.class == pointer.class).then(|| Outcome::value(Op::Bitcast, to, [value.id.0]));
        }
        let (from, number) = (value.typed.ty.as_number()?, to.ty.as_number()?);
        if from.width != number.width || from.scalar.is_float() || number.scalar.is_float() {
            return None;
        }
        Some(match (from.scalar, number.scalar, value.bits()) {
            (_, ScalarType::Bool, Some(bits)) => Outcome::Existing(self.constant(number, (bits != 0).into())),
            (_, _, Some(bits)) if !is_signed => Outcome::Existing(self.constant(number, bits)),
            (_, ScalarType::Bool, None) => {
                Outcome::value(Op::INotEqual, to, [value.id.0, self.constant(from, 0).id.0])
            }
            (ScalarType::Bool, ..) => {
                let truth = self.constant(number, if number.width == 1 { 1 } else { u64::MAX });
                Outcome::value(
                    Op::Select,
                    to,
                    [value.id.0, truth.id.0, self.constant(number, 0).id.0],
                )
            }
            _ => Outcome::value(
                if is_signed { Op::SConvert } else { Op::UConvert },
                to,
                [value.id.0],
            ),
        })
    }

    /// Converts an integer or a bool to another such type, and insists on any other.
    pub(super) fn convert_to(&mut self, value: Operand, wanted: Number) -> Result<Operand, Reason> {
        let (to, mismatch) = (
            self.typed(wanted),
            Reason::ArgumentType {
                expected: wanted.into(),
                found: value.typed.ty,
            },
        );
        let outcome = self.cast(value, to, wanted.scalar.is_signed()).ok_or(mismatch)?;
        Ok(self.emit(outcome))
    }

    /// The same address as a pointer to `pointee`.
    pub(super) fn point_at(&mut self, pointer: Operand, pointee: Value) -> Result<Operand, Reason> {
        let from = pointer.pointer()?;
        if from.pointee == pointee.signless() {
            return Ok(pointer);
        }
        let to = self.typed(Type::pointer(from.class, pointee));
        Ok(self.value(Op::Bitcast, to, &[pointer.id.0]))
    }

    /// The arguments, in the types that the parameters promise.
    pub(super) fn operands(
        &mut self,
        call: &IncomingCall<'_>,
        arguments: &[Argument],
    ) -> Result<Vec<Operand>, Reason> {
        let (form, count) = (&call.builtin.form, call.parameters.len());
        if arguments.len() < count || arguments.len() > count && !form.is_variadic {
            return Err(Reason::ArgumentCount);
        }
        let mut operands = Vec::with_capacity(arguments.len());
        for (at, &Argument { id, ty, constant }) in arguments.iter().enumerate() {
            // A caller may have declared the type with the builder alone.
            if let (Type::Value(Value::Declared(_)), Some(&parameter)) =
                (self.known(ty).ty, call.parameters.get(at))
            {
                self.typed(parameter);
            }
            let operand = Operand {
                id,
                typed: self.known(ty),
                constant,
            };
            operands.push(match (form.params.get(at), call.parameters.get(at)) {
                (Some(&param), Some(&parameter)) => self.adapt(operand, param, parameter)?,
                _ => operand,
            });
        }
        Ok(operands)
    }

    fn adapt(&mut self, operand: Operand, param: Param, parameter: Type) -> Result<Operand, Reason> {
        let found = operand.typed.ty;
        let mismatch = Reason::ArgumentType {
            expected: parameter,
            found,
        };
        let operand = match (param, parameter, found) {
            (Param::Constant(what, _), ..) if operand.bits().is_none() => {
                return Err(Reason::NotConstant(what));
            }
            (
                _,
                Type::Pointer(Pointer {
                    pointee: Value::Void | Value::Unknown,
                    ..
                }),
                Type::Pointer(_),
            ) => operand,
            // Compilers declare an import with pointers to bytes, whatever its name says.
            (_, Type::Pointer(pointer), Type::Pointer(_)) => self.point_at(operand, pointer.pointee)?,
            (Param::Spirv(_) | Param::Any(_), ..) => operand,
            (Param::Size, ..) => {
                self.convert_to(operand, Number::new(self.lowerer.addressing.size_type(), 1))?
            }
            (Param::Order | Param::Scope, ..) => self.convert_to(operand, Number::new(ScalarType::U32, 1))?,
            (_, Type::Value(Value::Number(number)), _) => self.convert_to(operand, number)?,
            // SPIR 1.2 passes a sampler as an integer.
            (_, Type::Value(Value::Sampler), Type::Value(Value::Number(_))) => {
                let sampler = self.sampler(operand)?;
                self.emit(sampler)
            }
            // Modules disagree on whether a depth image's type says so.
            (_, Type::Value(Value::Image(wanted)), Type::Value(Value::Image(image)))
                if (wanted.dim, wanted.arrayed, wanted.multisampled)
                    == (image.dim, image.arrayed, image.multisampled) =>
            {
                operand
            }
            _ if parameter == found => operand,
            _ => return Err(mismatch),
        };
        if let Type::Value(value) = operand.typed.ty {
            self.require_for_type(value, Capability::Float16);
        }
        Ok(operand)
    }
}
