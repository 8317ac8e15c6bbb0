//! Types and constants. Asking twice gives the same id.

use shader_common::ScalarType;
use spirv::{Op, StorageClass};

use super::{Builder, Id};

const SMALL_INTEGERS: usize = 32;
const POINTERS: usize = 8;

/// Shortcuts past the intern table for what nearly every instruction needs. Zero is "not yet written".
#[derive(Clone, Debug, Default)]
pub(super) struct CommonTypes {
    /// By scalar type, then by width.
    vectors: [[Id; 4]; ScalarType::ALL.len()],
    small_integers: [Id; SMALL_INTEGERS],
    /// The latest pointer types, each with its storage class and its pointee, by a hash of those.
    pointers: [(u32, Id, Id); POINTERS],
}

impl Builder {
    /// `void`.
    pub fn type_void(&mut self) -> Id {
        self.intern_unrolled(Op::TypeVoid, None, &[])
    }

    /// A scalar type. Its capability is the caller's to declare.
    #[inline]
    pub fn type_scalar(&mut self, scalar: ScalarType) -> Id {
        self.type_vector(scalar, 1)
    }

    /// A vector type, or for a `width` of 1 the scalar type.
    #[inline(always)]
    pub fn type_vector(&mut self, scalar: ScalarType, width: u32) -> Id {
        match self.common.vectors[scalar as usize].get(width.wrapping_sub(1) as usize) {
            Some(&id) if id.0 != 0 => id,
            _ => self.write_vector(scalar, width),
        }
    }

    fn write_vector(&mut self, scalar: ScalarType, width: u32) -> Id {
        let id = match (width, scalar.bits()) {
            (1, None) => self.intern(Op::TypeBool, None, &[]),
            (1, Some(bits)) if scalar.is_float() => self.intern_unrolled(Op::TypeFloat, None, &[bits]),
            (1, Some(bits)) => self.intern_unrolled(Op::TypeInt, None, &[bits, scalar.is_signed().into()]),
            _ => {
                let component = self.type_scalar(scalar);
                self.intern_unrolled(Op::TypeVector, None, &[component.0, width])
            }
        };
        if let Some(slot) = self.common.vectors[scalar as usize].get_mut(width.wrapping_sub(1) as usize) {
            *slot = id;
        }
        id
    }

    /// A pointer type.
    #[inline]
    pub fn type_pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        let slot = (pointee.0 as usize + class as usize) % POINTERS;
        match self.common.pointers[slot] {
            (known_class, known_pointee, id)
                if known_pointee == pointee && known_class == class as u32 && id.0 != 0 =>
            {
                id
            }
            _ => self.intern_pointer(class, pointee, slot),
        }
    }

    fn intern_pointer(&mut self, class: StorageClass, pointee: Id, slot: usize) -> Id {
        let id = self.intern_unrolled(Op::TypePointer, None, &[class as u32, pointee.0]);
        self.common.pointers[slot] = (class as u32, pointee, id);
        id
    }

    /// An array type with no layout. One that gets an `ArrayStride` must come from [`Builder::unique`].
    pub fn type_array(&mut self, element: Id, length: u32) -> Id {
        let length = self.constant_u32(length);
        self.intern(Op::TypeArray, None, &[element.0, length.0])
    }

    /// A function type.
    pub fn type_function(&mut self, returns: Id, parameters: &[Id]) -> Id {
        if parameters.is_empty() {
            return self.intern_unrolled(Op::TypeFunction, None, &[returns.0]);
        }
        let operands: Vec<u32> = [returns].iter().chain(parameters).map(|id| id.0).collect();
        self.intern(Op::TypeFunction, None, &operands)
    }

    /// An unsigned 32-bit constant.
    #[inline]
    pub fn constant_u32(&mut self, value: u32) -> Id {
        if let Some(&id) = self.common.small_integers.get(value as usize)
            && id.0 != 0
        {
            return id;
        }
        let id = self.constant(ScalarType::U32, value.into());
        if let Some(slot) = self.common.small_integers.get_mut(value as usize) {
            *slot = id;
        }
        id
    }

    /// The scalar constant with these bits. A signed type of under 32 bits wants them sign-extended.
    pub fn constant(&mut self, scalar: ScalarType, bits: u64) -> Id {
        let ty = Some(self.type_scalar(scalar));
        match scalar.bits() {
            None => self.intern(
                if bits == 0 {
                    Op::ConstantFalse
                } else {
                    Op::ConstantTrue
                },
                ty,
                &[],
            ),
            Some(64) => self.intern(Op::Constant, ty, &[bits as u32, (bits >> 32) as u32]),
            Some(_) => self.intern_unrolled(Op::Constant, ty, &[bits as u32]),
        }
    }

    /// A vector, array or struct of constants, given as their ids' words.
    pub fn constant_composite(&mut self, ty: Id, members: &[u32]) -> Id {
        match *members {
            [x, y, z, w] => self.intern_unrolled(Op::ConstantComposite, Some(ty), &[x, y, z, w]),
            _ => self.intern(Op::ConstantComposite, Some(ty), members),
        }
    }

    /// The zero of a type.
    pub fn constant_null(&mut self, ty: Id) -> Id {
        self.intern(Op::ConstantNull, Some(ty), &[])
    }
}
