//! Block 12: a function's code.

use shader_common::Limit;

use super::{Decoded, Filling, TOO_SHORT, constants, each_record, first, signed};
use crate::{
    AddressSpace, AtomicOp, Attachment, BinaryOp, BlockId, Body, CastOp, Edge, EdgeList, ErrorKind,
    FunctionId, Instruction, InstructionId, MathFlags, MemoryAccess, MetadataId, Module, Operation,
    Predicate, Result, Type, TypeId, ValueId, ValueKind,
    bitstream::{Cursor, Entry},
    code::{block, function, metadata, symbol},
    ids::Span,
};

impl Module {
    /// As [`body`](Self::body), into the buffers of `body`. After an error it has no blocks.
    pub fn read_body(&self, function: FunctionId, body: &mut Body) -> Result<()> {
        clear(body);
        read(self, function, body).inspect_err(|_| clear(body))
    }
}

fn clear(body: &mut Body) {
    body.table.clear();
    body.instructions.clear();
    body.block_ends.clear();
    body.edges.clear();
    body.attachments.clear();
    body.value_names.clear();
    body.block_names.clear();
}

fn read(module: &Module, function: FunctionId, body: &mut Body) -> Result<()> {
    let Some((header, ty)) = module
        .functions()
        .get(function.index())
        .and_then(|it| Some((it.body?, it.ty)))
    else {
        return Err(module.fault(ErrorKind::NoSuch {
            what: "code for function",
            number: function.0.into(),
        }));
    };
    let mut cursor = Cursor::resume(
        &module.bitcode,
        module.base,
        header,
        &module.buffers.shared,
        &mut body.buffers,
    )?;
    let mut decoder = Decoder {
        table: Filling::new(&module.contents.table, &mut body.table),
        edges: &mut body.edges,
        truth: module.contents.truth,
        blocks: 0,
    };
    decoder.arguments(module, ty).map_err(|kind| cursor.fault(kind))?;

    loop {
        match cursor.next()? {
            Entry::End => break,
            Entry::Abbreviation(_)
            | Entry::Record(function::DEBUG_LOCATION | function::DEBUG_LOCATION_AGAIN) => {}
            Entry::Record(function::BLOCK_COUNT) if decoder.blocks == 0 => {
                decoder.blocks = cursor.operands().first().copied().unwrap_or_default();
            }
            Entry::Record(code) => {
                let id = InstructionId(body.instructions.len() as u32);
                module
                    .limits
                    .check(Limit::Instructions, id.index() + 1)
                    .map_err(|limit| cursor.fault(limit))?;
                let (operation, ty) = decoder
                    .decode(code, &mut Operands(cursor.operands()))
                    .map_err(|kind| cursor.fault(kind))?;
                let result = ty.map(|ty| decoder.table.push_value(ty, ValueKind::Instruction(id)));
                body.instructions.push(Instruction {
                    operation,
                    result,
                    offset: cursor.offset(),
                });
                if operation.is_terminator() {
                    body.block_ends.push(id.0 + 1);
                }
            }
            Entry::Block(inner)
                if !matches!(inner.id, block::CONSTANTS | block::SYMBOLS | block::ATTACHMENTS) =>
            {
                cursor.skip(inner)
            }
            Entry::Block(inner) => {
                cursor.enter(inner)?;
                match inner.id {
                    block::CONSTANTS => constants::read(&mut cursor, &mut decoder.table, &module.limits)?,
                    block::SYMBOLS => each_record(&mut cursor, |code, operands| {
                        let [number] = first(operands)?;
                        let name = decoder.table.name(&operands[1..]);
                        match code {
                            symbol::VALUE => body.value_names.push((decoder.table.value_id(number), name)),
                            symbol::BLOCK => body.block_names.push((decoder.block(number)?, name)),
                            _ => {}
                        }
                        Ok(())
                    })?,
                    _ => each_record(&mut cursor, |code, operands| {
                        attach(
                            module,
                            code,
                            operands,
                            body.instructions.len(),
                            &mut body.attachments,
                        )
                    })?,
                }
            }
        }
    }

    decoder
        .table
        .check_references()
        .map_err(|kind| cursor.fault(kind))?;
    let is_closed = body.block_ends.last() == Some(&(body.instructions.len() as u32));
    if !is_closed || body.block_ends.len() as u64 != decoder.blocks {
        return Err(cursor.fault(ErrorKind::Malformed(
            "a function does not have the blocks that it declares",
        )));
    }
    body.attachments.sort_by_key(|attachment| attachment.instruction);
    Ok(())
}

/// A record of even length is about the function itself.
fn attach(
    module: &Module,
    code: u32,
    operands: &[u64],
    instructions: usize,
    all: &mut Vec<Attachment>,
) -> Decoded {
    if code != metadata::ATTACHMENT || operands.len().is_multiple_of(2) {
        return Ok(());
    }
    if operands[0] >= instructions as u64 {
        return Err(ErrorKind::NoSuch {
            what: "instruction",
            number: operands[0],
        });
    }
    all.extend(
        operands[1..]
            .as_chunks()
            .0
            .iter()
            .map(|&[kind, node]| Attachment {
                instruction: InstructionId(operands[0] as u32),
                kind: kind as u32,
                node: (node < module.contents.metadata.len() as u64).then_some(MetadataId(node as u32)),
            }),
    );
    Ok(())
}

/// What is left of a record.
struct Operands<'a>(&'a [u64]);

impl Operands<'_> {
    #[inline]
    fn next(&mut self) -> Decoded<u64> {
        self.0.split_off_first().copied().ok_or(TOO_SHORT)
    }

    #[inline]
    fn optional(&mut self) -> u8 {
        self.0.split_off_first().map_or(0, |&number| number as u8)
    }

    #[inline]
    fn coded<T>(&mut self, what: &'static str, from_code: fn(u64) -> Option<T>) -> Decoded<T> {
        let number = self.next()?;
        from_code(number).ok_or(ErrorKind::NoSuch { what, number })
    }

    /// Of a load or a store.
    fn access(&mut self) -> MemoryAccess {
        MemoryAccess {
            alignment: self.optional() & 31,
            volatile: self.optional() != 0,
            ordering: self.optional(),
        }
    }

    fn atomic_access(&mut self) -> MemoryAccess {
        MemoryAccess {
            alignment: 0,
            volatile: self.optional() != 0,
            ordering: self.optional(),
        }
    }
}

/// An operation, and the type of its result.
type Typed = (Operation, Option<TypeId>);

const WRONG_TYPE: ErrorKind = ErrorKind::Malformed("an operand's type does not suit its instruction");

struct Decoder<'a> {
    table: Filling<'a>,
    edges: &'a mut Vec<Edge>,
    truth: TypeId,
    /// How many blocks the function says it has.
    blocks: u64,
}

impl Decoder<'_> {
    fn arguments(&mut self, module: &Module, ty: TypeId) -> Decoded {
        // Many small bodies could share one long list of parameters.
        const MAX_PARAMETERS: usize = 1024;
        match module.scope().ty(ty) {
            Type::Function { parameters, .. } if parameters.len() <= MAX_PARAMETERS => {
                for (number, &parameter) in (0..).zip(module.scope().types(parameters)) {
                    self.table.push_value(parameter, ValueKind::Argument(number));
                }
                Ok(())
            }
            _ => Err(ErrorKind::Malformed("a function has more than 1024 parameters")),
        }
    }

    /// Operands count back from the next value, and wrap at 32 bits to refer forwards.
    #[inline]
    fn relative(&mut self, distance: u64) -> ValueId {
        let next = self.table.scope().value_count() as u32;
        self.table.value_id(next.wrapping_sub(distance as u32).into())
    }

    #[inline]
    fn value(&mut self, operands: &mut Operands<'_>) -> Decoded<ValueId> {
        Ok(self.relative(operands.next()?))
    }

    /// A value and its type, which follows only if the value is not there yet.
    #[inline]
    fn typed(&mut self, operands: &mut Operands<'_>) -> Decoded<(ValueId, TypeId)> {
        let value = self.value(operands)?;
        let scope = self.table.scope();
        let ty = if value.index() < scope.value_count() {
            scope.value(value).ty
        } else {
            self.ty(operands)?
        };
        Ok((value, ty))
    }

    #[inline]
    fn ty(&self, operands: &mut Operands<'_>) -> Decoded<TypeId> {
        self.table.type_id(operands.next()?)
    }

    #[inline]
    fn block(&self, number: u64) -> Decoded<BlockId> {
        if number < self.blocks {
            Ok(BlockId(number as u32))
        } else {
            Err(ErrorKind::NoSuch {
                what: "block",
                number,
            })
        }
    }

    #[inline]
    fn decode(&mut self, code: u32, operands: &mut Operands<'_>) -> Decoded<Typed> {
        Ok(match code {
            function::CALL => self.call(operands)?,
            function::BINARY => {
                let (lhs, ty) = self.typed(operands)?;
                let rhs = self.value(operands)?;
                let op = operands.coded("binary operation", BinaryOp::from_code)?;
                (
                    Operation::Binary {
                        op,
                        lhs,
                        rhs,
                        flags: MathFlags(operands.optional()),
                    },
                    Some(ty),
                )
            }
            function::CAST => {
                let (value, _) = self.typed(operands)?;
                let ty = self.ty(operands)?;
                (
                    Operation::Cast {
                        op: operands.coded("cast", CastOp::from_code)?,
                        value,
                    },
                    Some(ty),
                )
            }
            function::COMPARE => {
                let (lhs, ty) = self.typed(operands)?;
                let rhs = self.value(operands)?;
                let predicate = operands.coded("comparison", Predicate::from_code)?;
                let result = match self.table.scope().ty(ty) {
                    Type::Vector { length, .. } => self.table.push_type(Type::Vector {
                        length,
                        element: self.truth,
                    }),
                    _ => self.truth,
                };
                (
                    Operation::Compare {
                        predicate,
                        lhs,
                        rhs,
                        flags: MathFlags(operands.optional()),
                    },
                    Some(result),
                )
            }
            function::SELECT => {
                let (if_true, ty) = self.typed(operands)?;
                let if_false = self.value(operands)?;
                (
                    Operation::Select {
                        condition: self.typed(operands)?.0,
                        if_true,
                        if_false,
                    },
                    Some(ty),
                )
            }
            function::EXTRACT_VALUE => {
                let (aggregate, whole) = self.typed(operands)?;
                let ty = operands
                    .0
                    .iter()
                    .try_fold(whole, |ty, &index| self.member(ty, Some(index)))?;
                let indices = self.table.word_list(operands.0.iter().copied());
                (Operation::ExtractValue { aggregate, indices }, Some(ty))
            }
            function::INSERT_VALUE => {
                let (aggregate, ty) = self.typed(operands)?;
                let (value, _) = self.typed(operands)?;
                let indices = self.table.word_list(operands.0.iter().copied());
                (
                    Operation::InsertValue {
                        aggregate,
                        value,
                        indices,
                    },
                    Some(ty),
                )
            }
            function::EXTRACT_ELEMENT | function::INSERT_ELEMENT | function::SHUFFLE_VECTOR => {
                self.vector(code, operands)?
            }
            function::PHI
            | function::BRANCH
            | function::SWITCH
            | function::RETURN
            | function::UNREACHABLE => self.flow(code, operands)?,
            _ => self.memory(code, operands)?,
        })
    }

    /// The type of a member. Only a struct needs to know the index.
    #[inline]
    fn member(&self, whole: TypeId, index: Option<u64>) -> Decoded<TypeId> {
        let scope = self.table.scope();
        let member = match (scope.ty(whole), index) {
            (Type::Array { element, .. } | Type::Vector { element, .. }, _) => Some(element),
            (Type::Struct { members, .. }, Some(index)) => usize::try_from(index)
                .ok()
                .and_then(|index| scope.types(members).get(index))
                .copied(),
            (Type::Exchanged { old }, Some(0)) => Some(old),
            (Type::Exchanged { .. }, Some(1)) => Some(self.truth),
            _ => None,
        };
        member.ok_or(ErrorKind::Malformed("an index names no member of its type"))
    }

    #[inline]
    fn call(&mut self, operands: &mut Operands<'_>) -> Decoded<Typed> {
        let _attributes = operands.next()?;
        let has_type = operands.next()? & function::EXPLICIT_CALL_TYPE != 0;
        let stated = has_type.then(|| self.ty(operands)).transpose()?;
        let (callee, own) = self.typed(operands)?;

        // Functions' types are the module's, so their lists outlive the changes to this table.
        let module = crate::Scope {
            outer: self.table.outer,
            inner: &crate::table::EMPTY,
        };
        let Type::Function {
            result,
            parameters,
            variadic,
        } = self.table.scope().ty(stated.unwrap_or(own))
        else {
            return Err(ErrorKind::Malformed("what is called is no function"));
        };
        let start = self.table.list_start();
        for &parameter in module.types(parameters) {
            let distance = operands.next()?;
            if !matches!(module.ty(parameter), Type::Metadata | Type::Label) {
                let argument = self.relative(distance);
                self.table.inner.value_lists.push(argument);
            }
        }
        while variadic && !operands.0.is_empty() {
            let (argument, _) = self.typed(operands)?;
            self.table.inner.value_lists.push(argument);
        }
        let call = Operation::Call {
            callee,
            arguments: self.table.list_since(start),
        };
        Ok((call, (!matches!(module.ty(result), Type::Void)).then_some(result)))
    }

    fn vector(&mut self, code: u32, operands: &mut Operands<'_>) -> Decoded<Typed> {
        let (vector, ty) = self.typed(operands)?;
        let element = self.member(ty, None)?;
        if code == function::EXTRACT_ELEMENT {
            return Ok((
                Operation::ExtractElement {
                    vector,
                    index: self.typed(operands)?.0,
                },
                Some(element),
            ));
        }
        let value = self.value(operands)?;
        let (index, index_type) = self.typed(operands)?;
        if code == function::INSERT_ELEMENT {
            return Ok((Operation::InsertElement { vector, value, index }, Some(ty)));
        }
        let Type::Vector { length, .. } = self.table.scope().ty(index_type) else {
            return Err(WRONG_TYPE);
        };
        let result = self.table.push_type(Type::Vector { length, element });
        Ok((
            Operation::ShuffleVector {
                first: vector,
                second: value,
                mask: index,
            },
            Some(result),
        ))
    }

    fn flow(&mut self, code: u32, operands: &mut Operands<'_>) -> Decoded<Typed> {
        let operation = match code {
            function::PHI => {
                let ty = self.ty(operands)?;
                let incoming = self.edge_list(operands.0, |this, distance| {
                    this.relative(signed(distance) as u64)
                })?;
                return Ok((Operation::Phi { incoming }, Some(ty)));
            }
            function::BRANCH if operands.0.len() == 1 => Operation::Branch {
                target: self.block(operands.next()?)?,
            },
            function::BRANCH => {
                let [if_true, if_false, condition] = first(operands.0)?;
                Operation::BranchIf {
                    condition: self.relative(condition),
                    if_true: self.block(if_true)?,
                    if_false: self.block(if_false)?,
                }
            }
            function::SWITCH => {
                let [_type, selector, default] = first(operands.0)?;
                let cases = self.edge_list(&operands.0[3..], |this, number| this.table.value_id(number))?;
                Operation::Switch {
                    selector: self.relative(selector),
                    default: self.block(default)?,
                    cases,
                }
            }
            function::RETURN if operands.0.is_empty() => Operation::Return { value: None },
            function::RETURN => Operation::Return {
                value: Some(self.typed(operands)?.0),
            },
            _ => Operation::Unreachable,
        };
        Ok((operation, None))
    }

    fn edge_list(&mut self, pairs: &[u64], value: impl Fn(&mut Self, u64) -> ValueId) -> Decoded<EdgeList> {
        let start = self.edges.len();
        for &[number, block] in pairs.as_chunks().0 {
            let edge = Edge {
                value: value(self, number),
                block: self.block(block)?,
            };
            self.edges.push(edge);
        }
        Ok(EdgeList(Span::between(start, self.edges.len())))
    }

    fn memory(&mut self, code: u32, operands: &mut Operands<'_>) -> Decoded<Typed> {
        Ok(match code {
            function::ALLOCA => {
                let [ty, _count_type, count, alignment] = first(operands.0)?;
                let ty = self.table.type_id(ty)?;
                let pointee = if alignment & function::EXPLICIT_ALLOCA_TYPE != 0 {
                    ty
                } else {
                    self.pointee(ty)?.0
                };
                let alloca = Operation::Alloca {
                    pointee,
                    count: self.table.value_id(count),
                    alignment: alignment as u8 & 31,
                };
                (
                    alloca,
                    Some(self.table.push_type(Type::Pointer {
                        to: pointee,
                        space: AddressSpace::PRIVATE,
                    })),
                )
            }
            function::GEP => self.gep(operands)?,
            function::LOAD | function::ATOMIC_LOAD => {
                let (pointer, pointer_type) = self.typed(operands)?;
                let has_type = operands.0.len() % 2 == 1;
                let ty = if has_type {
                    self.ty(operands)?
                } else {
                    self.pointee(pointer_type)?.0
                };
                (
                    Operation::Load {
                        pointer,
                        access: operands.access(),
                    },
                    Some(ty),
                )
            }
            function::STORE | function::ATOMIC_STORE => {
                let (pointer, _) = self.typed(operands)?;
                let (value, _) = self.typed(operands)?;
                (
                    Operation::Store {
                        pointer,
                        value,
                        access: operands.access(),
                    },
                    None,
                )
            }
            function::ATOMIC => {
                let (pointer, pointer_type) = self.typed(operands)?;
                let value = self.value(operands)?;
                let op = operands.coded("atomic operation", AtomicOp::from_code)?;
                (
                    Operation::Atomic {
                        op,
                        pointer,
                        value,
                        access: operands.atomic_access(),
                    },
                    Some(self.pointee(pointer_type)?.0),
                )
            }
            function::COMPARE_EXCHANGE => {
                let (pointer, _) = self.typed(operands)?;
                let (expected, old) = self.typed(operands)?;
                let value = self.value(operands)?;
                let exchange = Operation::CompareExchange {
                    pointer,
                    expected,
                    value,
                    access: operands.atomic_access(),
                };
                (exchange, Some(self.table.push_type(Type::Exchanged { old })))
            }
            function::FENCE => (
                Operation::Fence {
                    ordering: operands.optional(),
                },
                None,
            ),
            _ => {
                return Err(ErrorKind::NotDxil {
                    what: "instruction record",
                    number: code.into(),
                });
            }
        })
    }

    fn pointee(&self, pointer: TypeId) -> Decoded<(TypeId, AddressSpace)> {
        match self.table.scope().ty(pointer) {
            Type::Pointer { to, space } => Ok((to, space)),
            _ => Err(WRONG_TYPE),
        }
    }

    fn gep(&mut self, operands: &mut Operands<'_>) -> Decoded<Typed> {
        let in_bounds = operands.next()? != 0;
        let _source_type = operands.next()?;
        let (base, base_type) = self.typed(operands)?;
        let (mut to, space) = self.pointee(base_type)?;

        let start = self.table.list_start();
        while !operands.0.is_empty() {
            let (index, _) = self.typed(operands)?;
            // The first index steps over whole pointees.
            if self.table.list_start() > start {
                let scope = self.table.scope();
                let constant = (index.index() < scope.value_count()).then(|| scope.scalar(index));
                to = self.member(to, constant.flatten())?;
            }
            self.table.inner.value_lists.push(index);
        }
        let gep = Operation::Gep {
            in_bounds,
            base,
            indices: self.table.list_since(start),
        };
        Ok((gep, Some(self.table.push_type(Type::Pointer { to, space }))))
    }
}
