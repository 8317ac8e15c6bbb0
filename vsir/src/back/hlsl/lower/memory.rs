//! Loads, stores and atomics.

use shader_common::{RegisterClass, ScalarType};

use super::Lowering;
use crate::{
    Result,
    back::{
        hlsl::{
            buffers::{Access, Address},
            build::{self, Lanes},
            lacks, shorts,
            syntax::{Expression, Function, Kind, Operator, Statement, Type},
        },
        source::tree::{Argument, Object, Storage, Value, VariableId},
    },
    ir::{AtomicOp, MemoryOp, Op, ResourceKind, Swizzle, Word},
};

/// A raw buffer's methods for one to four words: of 32 bits, and of 16.
const LOADS: [[&str; 4]; 2] = [
    ["Load", "Load2", "Load3", "Load4"],
    [
        "Load<uint16_t>",
        "Load<uint16_t2>",
        "Load<uint16_t3>",
        "Load<uint16_t4>",
    ],
];
const STORES: [[&str; 4]; 2] = [
    ["Store", "Store2", "Store3", "Store4"],
    [
        "Store<uint16_t>",
        "Store<uint16_t2>",
        "Store<uint16_t3>",
        "Store<uint16_t4>",
    ],
];

/// What an instruction works on.
pub(super) struct Target {
    /// Its position among the globals.
    pub position: usize,
    pub object: Object,
    pub value: Expression,
    pub lanes: Swizzle,
    pub word: Word,
}

impl Target {
    fn is_short(&self) -> bool {
        self.word == Word::Bits16
    }

    /// The width of a lane. A 64-bit word is loaded and stored as two.
    fn lane(&self) -> Word {
        if self.is_short() {
            Word::Bits16
        } else {
            Word::Bits32
        }
    }

    /// The offset of a lane in a raw buffer.
    fn offset_of(&self, lane: u8, first: Expression) -> Expression {
        plus(first, self.lane().bytes() as u8 * lane)
    }

    /// Lanes, as the words that go to memory of this type.
    fn stored(&self, value: Expression, scalar: ScalarType) -> Expression {
        if self.is_short() {
            shorts::from_bits(build::reinterpret(value, ScalarType::U32), scalar)
        } else {
            build::reinterpret(value, scalar)
        }
    }
}

fn plus(value: Expression, bytes: u8) -> Expression {
    let bytes = build::constant(value.ty, bytes.into());
    build::infix(Operator::Add, value, bytes)
}

/// The intrinsic, and a raw buffer's method for 64 bits.
fn intrinsic(op: AtomicOp, has_result: bool) -> Option<(Function, &'static str)> {
    Some(match op {
        AtomicOp::AtomicAdd => (Function::InterlockedAdd, "InterlockedAdd64"),
        AtomicOp::AtomicAnd => (Function::InterlockedAnd, "InterlockedAnd64"),
        AtomicOp::AtomicOr => (Function::InterlockedOr, "InterlockedOr64"),
        AtomicOp::AtomicXor => (Function::InterlockedXor, "InterlockedXor64"),
        AtomicOp::AtomicIMin | AtomicOp::AtomicUMin => (Function::InterlockedMin, "InterlockedMin64"),
        AtomicOp::AtomicIMax | AtomicOp::AtomicUMax => (Function::InterlockedMax, "InterlockedMax64"),
        AtomicOp::AtomicExchange => (Function::InterlockedExchange, "InterlockedExchange64"),
        AtomicOp::AtomicCompareExchange if has_result => (
            Function::InterlockedCompareExchange,
            "InterlockedCompareExchange64",
        ),
        AtomicOp::AtomicCompareExchange => (Function::InterlockedCompareStore, "InterlockedCompareStore64"),
        AtomicOp::AtomicFAdd => return None,
    })
}

impl Lowering<'_, '_> {
    pub(super) fn target(&mut self, argument: Argument) -> Result<Target> {
        let Value::Object(object, lanes) = self.tree[argument.value].value else {
            return Err(crate::Error::invalid("an operand is no resource"));
        };
        let position = self.module.usages.position(object).unwrap_or(0);
        Ok(Target {
            position,
            object,
            value: self.object(object)?,
            lanes,
            word: self.module.usages.word(object),
        })
    }

    fn is_raw_buffer(&self, target: &Target) -> bool {
        self.module.globals.objects[target.position].layout.is_none()
    }

    /// The element that holds the words, and their address in it.
    fn locate(
        &self,
        target: &Target,
        word: Word,
        element: Expression,
        offset: Expression,
    ) -> (Expression, Address) {
        let whole = target.value.clone();
        let shared = if let Object::Shared(id) = target.object {
            Some(self.module.all.shared[id.index()])
        } else {
            None
        };
        match shared {
            // All of the payload is one struct.
            Some(shared) if shared.payload => {
                (whole, self.address(word, 0, Some(element), shared.stride.into()))
            }
            Some(shared) if shared.stride == 0 => (whole, self.address(word, 0, Some(offset), 1)),
            Some(_) | None => (
                build::index(whole, element, Type::OPAQUE),
                self.address(word, 0, Some(offset), 1),
            ),
        }
    }

    pub(super) fn memory(&mut self, op: MemoryOp, ty: Type, arguments: &[Argument]) -> Result<Expression> {
        let target = self.target(arguments[0])?;
        match op {
            MemoryOp::BufferSize => return Ok(build::first(self.dimensions(&target, None)?, 1)),
            MemoryOp::Store => return Err(lacks("a store within an expression")),
            MemoryOp::Load => {}
        }
        let element = self.value(arguments[1].value)?;
        let offset = self.value(arguments[2].value)?;
        let lanes = &target.lanes.lanes()[..ty.width.into()];
        if !self.is_raw_buffer(&target) {
            let (element, address) = self.locate(&target, target.lane(), element, offset);
            return Ok(self.read_words(target.position, &element, &address, lanes, ty.scalar));
        }

        let lowest = lanes.iter().copied().min().unwrap_or(0);
        let lanes: Lanes = lanes.iter().map(|lane| lane - lowest).collect();
        let highest = lanes.iter().copied().max().unwrap_or(0);
        let scalar = if target.is_short() {
            ScalarType::U16
        } else {
            ScalarType::U32
        };
        let words = build::method(
            Type::new(scalar, highest + 1),
            LOADS[usize::from(target.is_short())][usize::from(highest)],
            [target.value.clone(), target.offset_of(lowest, offset)],
        );
        Ok(build::reinterpret(
            shorts::widen(build::swizzle(words, &lanes)),
            ty.scalar,
        ))
    }

    pub(super) fn store(&mut self, arguments: &[Argument]) -> Result<()> {
        let target = self.target(arguments[0])?;
        let mut operands = self.values(&arguments[1..4])?;
        let width = operands[2].ty.width;
        let lanes = &target.lanes.lanes()[..width.into()];
        let parts = |this: &mut Self, operands: &[Expression]| {
            this.stored_parts(&target, lanes, &operands[0], &operands[1])
        };
        let mut targets = parts(self, &operands)?;
        // The first part could change what the address or the value is read from.
        if targets.len() > 1 {
            operands = operands.into_iter().map(|operand| self.kept(operand)).collect();
            targets = parts(self, &operands)?;
        }

        for (part, positions) in targets {
            let value = build::swizzle(operands[2].clone(), &positions);
            let statement = match part.shape() {
                (Kind::Literal(_), _) => continue,
                (Kind::Method(name), [buffer, offset]) => {
                    let value = target.stored(
                        value,
                        if target.is_short() {
                            ScalarType::U16
                        } else {
                            ScalarType::U32
                        },
                    );
                    Statement::Run(build::method(
                        Type::OPAQUE,
                        name,
                        [buffer.clone(), offset.clone(), value],
                    ))
                }
                (_, _) => {
                    let value = target.stored(value, part.ty.scalar);
                    Statement::Assign([part, value])
                }
            };
            self.body.push(statement);
        }
        Ok(())
    }

    /// What each run of words is assigned to, or the method that stores it, and the value's components for it.
    fn stored_parts(
        &mut self,
        target: &Target,
        lanes: &[u8],
        element: &Expression,
        offset: &Expression,
    ) -> Result<Vec<(Expression, Lanes)>> {
        let positions: Lanes = (0..lanes.len() as u8).collect();
        if self.is_raw_buffer(target) {
            let runs =
                positions.chunk_by(|&one, &other| lanes[usize::from(one)] + 1 == lanes[usize::from(other)]);
            let store = |run: &[u8]| {
                let offset = target.offset_of(lanes[usize::from(run[0])], offset.clone());
                (
                    build::method(
                        Type::OPAQUE,
                        STORES[usize::from(target.is_short())][run.len() - 1],
                        [target.value.clone(), offset],
                    ),
                    run.iter().copied().collect(),
                )
            };
            return Ok(runs.map(store).collect());
        }

        let (element, address) = self.locate(target, target.lane(), element.clone(), offset.clone());
        let words = self.words(target.position, &element, &address, lanes, Access::Write);
        let vector_of = |position: &u8| build::picks(&words[usize::from(*position)]).0;
        let mut parts = Vec::new();
        for run in positions.chunk_by(|one, other| vector_of(one) == vector_of(other)) {
            let mut part = build::compose(run.iter().map(|&position| words[usize::from(position)].clone()));
            if part.kind == Kind::Call(Function::SplitWords) {
                part = part.operands[0].take();
                // The words of a signed one are taken through its unsigned twin.
                if part.kind == Kind::Convert {
                    part = part.operands[0].take();
                }
            }
            // Half of a double, or padding, is no variable.
            if !part.is_path() {
                self.module.misfits.push(target.position);
                return Ok(Vec::new());
            }
            parts.push((part, run.iter().copied().collect()));
        }
        Ok(parts)
    }

    pub(super) fn atomic(
        &mut self,
        op: AtomicOp,
        ty: Type,
        arguments: &[Argument],
        result: Option<VariableId>,
    ) -> Result<()> {
        let target = self.target(arguments[0])?;
        let mut values = self.values(&arguments[1..])?;
        let resource = if let Object::Resource { id, .. } = target.object {
            Some(&self.module.all.resources[id.index()])
        } else {
            None
        };
        if resource.is_some_and(|it| it.register.class == RegisterClass::Counter) {
            self.count(target.value, values[2].constant() == Some(1), ty, result);
            return Ok(());
        }
        let spellings = intrinsic(op, result.is_some()).filter(|_| !ty.scalar.is_float());
        let (function, long_method) =
            spellings.ok_or_else(|| lacks(format!("`{}` on {ty}", Op::from(op))))?;
        let word = if ty.is_word() { Word::Bits32 } else { Word::Bits64 };
        let element = values[0].take();
        let offset = values[1].take();

        let is_image = resource.is_some_and(|it| matches!(it.kind, ResourceKind::Image(_)));
        let is_method = !is_image && self.is_raw_buffer(&target);
        let mut operands = if is_method {
            vec![target.value, offset]
        } else if is_image {
            let texel = self.module.globals.objects[target.position].texel;
            vec![build::index(target.value, element, texel)]
        } else {
            let (element, address) = self.locate(&target, word, element, offset);
            self.words(target.position, &element, &address, &[0], Access::Write)
        };

        // The destination's type picks the signed or the unsigned minimum.
        let scalar = if is_method {
            ty.scalar
        } else {
            operands[0].ty.scalar
        };
        let needs_sign = matches!(function, Function::InterlockedMin | Function::InterlockedMax);
        if !is_method
            && (!operands[0].is_path()
                || scalar.is_float()
                || scalar.bits() != ty.scalar.bits()
                || needs_sign && scalar != ty.scalar)
        {
            self.module.misfits.push(target.position);
            return Ok(());
        }
        // The value to compare with comes first in HLSL.
        operands.extend(
            values
                .drain(2..)
                .rev()
                .map(|value| build::reinterpret(value, scalar)),
        );
        if result.is_some() || function == Function::InterlockedExchange {
            let old = self.module.locals.add(
                ty.of(if is_method && ty.is_word() {
                    ScalarType::U32
                } else {
                    scalar
                }),
                Storage::Local,
            );
            self.body.push(Statement::Declare(old));
            operands.push(self.module.locals.read(old));
            if let Some(variable) = result {
                self.known[variable.0 as usize].alias =
                    Some(build::reinterpret(self.module.locals.read(old), ty.scalar));
            }
        }
        let kind = if is_method {
            Kind::Method(if ty.is_word() {
                function.name()
            } else {
                long_method
            })
        } else {
            Kind::Call(function)
        };
        self.body
            .push(Statement::Run(Expression::new(Type::OPAQUE, kind, operands)));
        Ok(())
    }

    /// The operation gives the count from before its step, and `DecrementCounter` that from after it.
    fn count(&mut self, buffer: Expression, is_up: bool, ty: Type, result: Option<VariableId>) {
        let call = build::method(
            Type::UINT,
            if is_up {
                "IncrementCounter"
            } else {
                "DecrementCounter"
            },
            [buffer],
        );
        let Some(variable) = result else {
            return self.body.push(Statement::Run(call));
        };
        let local = self.module.locals.add(Type::UINT, Storage::Fixed);
        self.module.locals[local].is_pinned = true;
        self.body.push(Statement::Define(local, call));
        let count = build::reinterpret(self.module.locals.read(local), ty.scalar);
        self.known[variable.0 as usize].alias = Some(plus(count, (!is_up).into()));
    }
}
