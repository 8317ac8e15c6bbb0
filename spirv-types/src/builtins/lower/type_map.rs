//! Between the type ids of a module and the types of OpenCL C, in both directions.

use std::collections::HashMap;

use shader_common::ScalarType;
use spirv::{AccessQualifier, Capability, Dim, ImageFormat, Op, StorageClass};

use super::emitter::{Emitter, Typed};
use crate::{
    Id, Instruction,
    builtins::{Image, Number, Type, Value, types::WIDTHS},
};

/// What the type ids of a module stand for.
#[derive(Clone, Debug, Default)]
pub(in crate::builtins) struct TypeMap(HashMap<Id, Type>);

impl TypeMap {
    pub(in crate::builtins) fn get(&self, id: Id) -> Type {
        self.0
            .get(&id)
            .copied()
            .unwrap_or(Type::Value(Value::Declared(id)))
    }

    /// Takes note of an instruction, if it declares a type that builtins know.
    pub(in crate::builtins) fn learn(&mut self, instruction: &Instruction<'_>) {
        if let (Some(op), [id, operands @ ..]) = (instruction.op(), instruction.operands)
            && let Some(ty) = self.describe(op, operands)
        {
            self.0.insert(Id(*id), ty);
        }
    }

    fn describe(&self, op: Op, operands: &[u32]) -> Option<Type> {
        Some(match (op, operands) {
            (Op::TypeVoid, []) => Type::VOID,
            (Op::TypeBool, []) => Type::scalar(ScalarType::Bool),
            (Op::TypeInt, &[bits, 0]) => scalar(|scalar| !scalar.is_float() && !scalar.is_signed(), bits)?,
            (Op::TypeFloat, &[bits]) => scalar(ScalarType::is_float, bits)?,
            (Op::TypeVector, &[component, width]) => {
                let width = u8::try_from(width)
                    .ok()
                    .filter(|width| WIDTHS[1..].contains(width))?;
                self.get(Id(component)).as_number()?.with_width(width).into()
            }
            (Op::TypePointer, &[class, pointee]) => {
                let pointee = match self.get(Id(pointee)) {
                    Type::Value(value) => value,
                    Type::Pointer(_) => Value::Declared(Id(pointee)),
                };
                Type::pointer(StorageClass::from_u32(class)?, pointee)
            }
            (Op::TypeUntypedPointerKHR, &[class]) => {
                Type::pointer(StorageClass::from_u32(class)?, Value::Unknown)
            }
            (Op::TypeImage, [_, operands @ ..]) => Value::Image(Image::from_operands(operands)?).into(),
            (Op::TypeSampledImage, &[image]) => Value::SampledImage(self.get(Id(image)).as_image()?).into(),
            (Op::TypeSampler, []) => Value::Sampler.into(),
            (Op::TypeEvent, []) => Value::Event.into(),
            (Op::TypeDeviceEvent, []) => Value::DeviceEvent.into(),
            (Op::TypeQueue, []) => Value::Queue.into(),
            (Op::TypeReserveId, []) => Value::ReserveId.into(),
            (Op::TypePipe, &[access]) => Value::Pipe(AccessQualifier::from_u32(access)?).into(),
            _ => return None,
        })
    }
}

fn scalar(is_kind: fn(ScalarType) -> bool, bits: u32) -> Option<Type> {
    ScalarType::ALL
        .iter()
        .find(|scalar| is_kind(**scalar) && scalar.bits() == Some(bits))
        .map(|&s| Type::scalar(s))
}

impl Emitter<'_> {
    /// A type that the module has already.
    pub(super) fn known(&self, id: Id) -> Typed {
        Typed {
            id,
            ty: self.lowerer.types.get(id),
        }
    }

    /// The SPIR-V type for `ty`, declared now if it is new.
    pub(super) fn typed(&mut self, ty: impl Into<Type>) -> Typed {
        let (id, ty) = match ty.into() {
            Type::Value(value) => (
                self.value_type(value, Capability::Float16),
                value.signless().into(),
            ),
            Type::Pointer(pointer) => {
                let pointee = match pointer.pointee {
                    Value::Void | Value::Unknown => Value::number(ScalarType::U8, 1),
                    other => other.signless(),
                };
                if pointer.class == StorageClass::Generic {
                    self.require(Capability::GenericPointer);
                }
                let pointee_id = self.value_type(pointee, Capability::Float16Buffer);
                (
                    self.builder.type_pointer(pointer.class, pointee_id),
                    Type::pointer(pointer.class, pointee),
                )
            }
        };
        if ty != Value::Declared(id).into() {
            self.lowerer.types.0.entry(id).or_insert(ty);
        }
        Typed { id, ty }
    }

    /// `half` is the capability that halves need: fewer if they are only pointed at.
    fn value_type(&mut self, value: Value, half: Capability) -> Id {
        self.require_for_type(value, half);
        let (op, operands) = match value.signless() {
            Value::Number(number) => return self.builder.type_vector(number.scalar, number.width.into()),
            Value::Declared(id) => return id,
            Value::Image(image) => return self.image_type(image),
            Value::SampledImage(image) => (Op::TypeSampledImage, vec![self.image_type(image).0]),
            Value::Sampler => (Op::TypeSampler, vec![]),
            Value::Event => (Op::TypeEvent, vec![]),
            Value::DeviceEvent => (Op::TypeDeviceEvent, vec![]),
            Value::Queue => (Op::TypeQueue, vec![]),
            Value::ReserveId => (Op::TypeReserveId, vec![]),
            Value::Pipe(access) => (Op::TypePipe, vec![access as u32]),
            Value::NdRange => {
                let (count, sizes) = (
                    self.typed(Type::scalar(ScalarType::U32)).id,
                    self.size_array(3).id,
                );
                (Op::TypeStruct, vec![count.0, sizes.0, sizes.0, sizes.0])
            }
            _ => (Op::TypeVoid, vec![]),
        };
        self.builder.intern(op, None, &operands)
    }

    fn image_type(&mut self, image: Image) -> Id {
        let Image {
            dim,
            depth,
            arrayed,
            multisampled,
            access,
        } = image;
        let (void, format) = (self.builder.type_void().0, ImageFormat::Unknown as u32);
        let operands = [
            void,
            dim as u32,
            depth.into(),
            arrayed.into(),
            multisampled.into(),
            0,
            format,
            access as u32,
        ];
        self.builder.intern(Op::TypeImage, None, &operands)
    }

    pub(super) fn size_type(&mut self, width: u8) -> Typed {
        self.typed(Number::new(self.lowerer.addressing.size_type(), width))
    }

    pub(super) fn size_array(&mut self, length: u32) -> Typed {
        let element = self.size_type(1).id;
        let id = self.builder.type_array(element, length);
        self.known(id)
    }

    pub(super) fn require_for_type(&mut self, value: Value, half: Capability) {
        let mut require = |needed: bool, capability| {
            if needed {
                self.require(capability);
            }
        };
        match value.signless() {
            Value::Number(Number { scalar, width }) => {
                require(scalar == ScalarType::U8, Capability::Int8);
                require(scalar == ScalarType::U16, Capability::Int16);
                require(scalar == ScalarType::U64, Capability::Int64);
                require(scalar == ScalarType::F16, half);
                require(scalar == ScalarType::F64, Capability::Float64);
                require(width > 4, Capability::Vector16);
            }
            Value::Image(image) | Value::SampledImage(image) => {
                require(true, Capability::ImageBasic);
                require(image.dim == Dim::Dim1D, Capability::Sampled1D);
                require(image.dim == Dim::DimBuffer, Capability::SampledBuffer);
                require(
                    image.access == AccessQualifier::ReadWrite,
                    Capability::ImageReadWrite,
                );
            }
            Value::Sampler => self.require(Capability::ImageBasic),
            Value::DeviceEvent | Value::Queue => self.require(Capability::DeviceEnqueue),
            Value::ReserveId | Value::Pipe(_) => self.require(Capability::Pipes),
            _ => {}
        }
    }
}
