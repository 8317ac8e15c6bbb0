//! Reads types and global variables.

use shader_common::Limit;
use spirv::{CooperativeMatrixUse, Op, Scope};

use super::{
    VariableData,
    ids::Meaning,
    reader::{Reader, missing_operand},
};
use crate::{
    Error, ErrorKind, Id, Instruction, Instructions,
    grammar::{Kind, Open},
    types::{Image, MemberNode, Node, Span, TypeId, TypeKind},
};

/// The meaning of an image's Depth or Sampled operand, given the numbers that mean yes and no.
fn three_valued(word: u32, yes: u32, no: u32) -> Option<bool> {
    (word == yes || word == no).then_some(word == yes)
}

impl<'m> Reader<'m> {
    #[inline]
    pub fn read_global(
        &mut self,
        instruction: &Instruction<'m>,
        following: &Instructions<'m>,
    ) -> Result<(), Error> {
        match instruction.op() {
            Some(op @ (Op::Variable | Op::UntypedVariableKHR)) => self.read_variable(op, instruction),
            Some(Op::Constant) if let &[_, id, _] = instruction.operands => {
                self.define(id, Meaning::Literal(instruction.offset / 4))
            }
            Some(Op::TypePointer) => self.read_pointer(instruction),
            Some(Op::TypeForwardPointer) => self.read_forward_pointer(instruction),
            Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR) => Ok(()),
            op => match instruction
                .grammar()
                .map(|entry| (entry.required(), entry.name()))
            {
                Some(([Kind::ResultType, ..], _)) => self.read_constant(op, instruction),
                Some(([Kind::Result, ..], name)) if name.starts_with("OpType") => {
                    self.read_type(op, instruction, following)
                }
                Some(_) => Ok(()),
                None => {
                    if let Some(&id) = instruction
                        .operands
                        .first()
                        .filter(|&&id| self.ids.get(id).meaning == Meaning::Nothing)
                    {
                        self.ids.get_mut(id).meaning = Meaning::MaybeType(instruction.opcode);
                    }
                    Ok(())
                }
            },
        }
    }

    #[inline]
    pub fn type_of(&mut self, id: u32) -> Result<TypeId, Error> {
        match self.ids.get(id).meaning {
            Meaning::Type(ty) | Meaning::ForwardPointer(ty) => Ok(ty),
            _ => self.unknown_type(id),
        }
    }

    #[cold]
    fn unknown_type(&mut self, id: u32) -> Result<TypeId, Error> {
        match self.ids.get(id).meaning {
            Meaning::MaybeType(opcode) => self.add_type(id, Node::new(TypeKind::Other { opcode })),
            _ => Err(ErrorKind::NotAType(Id(id)).into()),
        }
    }

    #[inline(always)]
    fn add_type(&mut self, id: u32, mut node: Node) -> Result<TypeId, Error> {
        let described = self.describe(id, node.members);
        node.decorations = described.decorations;
        if node.name.range().is_empty() {
            node.name = described.name;
        }
        node.id = Some(Id(id));
        let ty = self.reflection.types.push(node)?;
        self.define(id, Meaning::Type(ty))?;
        Ok(ty)
    }

    fn read_pointer(&mut self, instruction: &Instruction<'m>) -> Result<(), Error> {
        let &[id, class, pointee, ..] = instruction.operands else {
            return Err(missing_operand(instruction));
        };
        let kind = TypeKind::Pointer {
            storage_class: Open::new(class),
            pointee: Some(self.type_of(pointee)?),
        };
        if let Meaning::ForwardPointer(ty) = self.ids.get(id).meaning {
            let announced = &mut self.reflection.types.nodes[ty.0 as usize];
            (announced.kind, announced.location) = (kind, instruction.location());
            self.ids.get_mut(id).meaning = Meaning::Type(ty);
            return Ok(());
        }
        let mut node = Node::new(kind);
        node.location = instruction.location();
        self.add_type(id, node).map(drop)
    }

    fn read_forward_pointer(&mut self, instruction: &Instruction<'m>) -> Result<(), Error> {
        let &[id, class, ..] = instruction.operands else {
            return Err(missing_operand(instruction));
        };
        if matches!(self.ids.get(id).meaning, Meaning::Nothing) {
            let kind = TypeKind::Pointer {
                storage_class: Open::new(class),
                pointee: None,
            };
            let ty = self.add_type(id, Node::new(kind))?;
            self.ids.get_mut(id).meaning = Meaning::ForwardPointer(ty);
        }
        Ok(())
    }

    fn add_members(&mut self, ids: &[u32]) -> Result<Span, Error> {
        let start = self.reflection.types.members.len();
        for &id in ids {
            let member = MemberNode::new(self.type_of(id)?);
            self.reflection.types.members.push(member);
        }
        Ok(Span::new(start, self.reflection.types.members.len()))
    }

    /// A struct too long for one instruction goes on in those that follow it.
    fn add_struct_members(&mut self, ids: &[u32], following: &Instructions<'m>) -> Result<Span, Error> {
        let mut members = self.add_members(ids)?;
        for more in following
            .clone()
            .take_while(|next| next.opcode == Op::TypeStructContinuedINTEL as u16)
        {
            members = Span::new(
                members.range().start,
                self.add_members(more.operands)?.range().end,
            );
        }
        Ok(members)
    }

    fn read_type(
        &mut self,
        op: Option<Op>,
        instruction: &Instruction<'m>,
        following: &Instructions<'m>,
    ) -> Result<(), Error> {
        let &[id, ref operands @ ..] = instruction.operands else {
            return Err(missing_operand(instruction));
        };
        let mut node = Node::new(self.type_kind(op, operands, instruction)?);
        node.location = instruction.location();
        match node.kind {
            TypeKind::Struct => node.members = self.add_struct_members(operands, following)?,
            TypeKind::Function { .. } => node.members = self.add_members(&operands[1..])?,
            TypeKind::Opaque => node.name = self.annotations.add_name(operands),
            _ => {}
        }
        self.add_type(id, node).map(drop)
    }

    #[inline]
    fn type_kind(
        &mut self,
        op: Option<Op>,
        operands: &[u32],
        instruction: &Instruction<'m>,
    ) -> Result<TypeKind, Error> {
        let other = TypeKind::Other {
            opcode: instruction.opcode,
        };
        let Some(op) = op else { return Ok(other) };
        Ok(match (op, operands) {
            (Op::TypeVoid, _) => TypeKind::Void,
            (Op::TypeBool, _) => TypeKind::Bool,
            (Op::TypeInt, &[width, signed, ..]) => TypeKind::Int {
                width,
                signed: signed != 0,
            },
            (Op::TypeFloat, &[width, ref rest @ ..]) => TypeKind::Float {
                width,
                encoding: rest.first().copied().map(Open::new),
            },
            (Op::TypeVector, &[component, count, ..]) => TypeKind::Vector {
                component: self.type_of(component)?,
                count,
            },
            (Op::TypeMatrix, &[column, columns, ..]) => TypeKind::Matrix {
                column: self.type_of(column)?,
                columns,
            },
            (
                Op::TypeImage,
                &[
                    ty,
                    dim,
                    depth,
                    arrayed,
                    multisampled,
                    sampled,
                    format,
                    ref rest @ ..,
                ],
            ) => TypeKind::Image(Image {
                sampled_type: self.type_of(ty)?,
                dim: Open::new(dim),
                depth: three_valued(depth, 1, 0),
                arrayed: arrayed != 0,
                multisampled: multisampled != 0,
                sampled: three_valued(sampled, 1, 2),
                format: Open::new(format),
                access: rest.first().copied().map(Open::new),
            }),
            (Op::TypeSampler, _) => TypeKind::Sampler,
            (Op::TypeSampledImage, &[image, ..]) => TypeKind::SampledImage {
                image: self.type_of(image)?,
            },
            (Op::TypeArray, &[element, length, ..]) => TypeKind::Array {
                element: self.type_of(element)?,
                length: self.length(length)?,
            },
            (Op::TypeRuntimeArray, &[element, ..]) => TypeKind::RuntimeArray {
                element: self.type_of(element)?,
            },
            (Op::TypeStruct, _) => TypeKind::Struct,
            (Op::TypeFunction, &[result, ..]) => TypeKind::Function {
                result: self.type_of(result)?,
            },
            _ if instruction
                .grammar()
                .is_some_and(|entry| operands.len() + 1 < entry.required().len()) =>
            {
                return Err(missing_operand(instruction));
            }
            _ => self.rare_type_kind(op, operands)?.unwrap_or(other),
        })
    }

    fn rare_type_kind(&mut self, op: Op, operands: &[u32]) -> Result<Option<TypeKind>, Error> {
        let number = |position: usize| u32::try_from(self.scalar(*operands.get(position)?).ok()?).ok();
        let [second, third, fourth, fifth] = [1, 2, 3, 4].map(number);
        Ok(Some(match (op, operands) {
            (Op::TypeUntypedPointerKHR, &[class, ..]) => TypeKind::Pointer {
                storage_class: Open::new(class),
                pointee: None,
            },
            (Op::TypeVectorIdEXT, &[component, ..]) => match second {
                Some(count @ 1..) => TypeKind::Vector {
                    component: self.type_of(component)?,
                    count,
                },
                _ => return Ok(None),
            },
            (Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV, &[component, ..]) => {
                TypeKind::CooperativeMatrix {
                    component: self.type_of(component)?,
                    scope: second.and_then(Scope::from_u32),
                    rows: third,
                    columns: fourth,
                    usage: fifth.and_then(CooperativeMatrixUse::from_u32),
                }
            }
            (Op::TypeTensorARM, &[element, ..]) => TypeKind::Tensor {
                element: self.type_of(element)?,
                rank: second,
            },
            (Op::TypeAccelerationStructureKHR, _) => TypeKind::AccelerationStructure,
            (Op::TypeRayQueryKHR, _) => TypeKind::RayQuery,
            (Op::TypeOpaque, _) => TypeKind::Opaque,
            (Op::TypeEvent, _) => TypeKind::Event,
            (Op::TypeDeviceEvent, _) => TypeKind::DeviceEvent,
            (Op::TypeReserveId, _) => TypeKind::ReserveId,
            (Op::TypeQueue, _) => TypeKind::Queue,
            (Op::TypePipe, &[access, ..]) => TypeKind::Pipe {
                access: Open::new(access),
            },
            (Op::TypePipeStorage, _) => TypeKind::PipeStorage,
            (Op::TypeNamedBarrier, _) => TypeKind::NamedBarrier,
            _ => return Ok(None),
        }))
    }

    fn read_variable(&mut self, op: Op, instruction: &Instruction<'m>) -> Result<(), Error> {
        let &[pointer, id, class, ref rest @ ..] = instruction.operands else {
            return Err(missing_operand(instruction));
        };
        let pointer = self.type_of(pointer)?;
        let TypeKind::Pointer { pointee, .. } = self.reflection.types.at(pointer).kind() else {
            return Err(ErrorKind::InvalidType("a variable's type is not a pointer").into());
        };
        let ty = match rest.first() {
            Some(&data_type) if op == Op::UntypedVariableKHR => Some(self.type_of(data_type)?),
            _ => pointee,
        };
        let index = self.reflection.variables.len();
        self.reflection.types.limits.check(Limit::Resources, index + 1)?;
        self.define(id, Meaning::Variable(index as u32))?;
        let described = self.describe(id, Span::default());
        self.reflection.variables.push(VariableData {
            id: Id(id),
            location: instruction.location(),
            name: described.name,
            decorations: described.decorations,
            storage_class: Open::new(class),
            ty,
            is_compared: false,
        });
        Ok(())
    }
}
