//! How private and shared variables are laid out: as a flat array, with a cell for each scalar.

use dxil::{Scope, Type, TypeId, ValueId, ValueKind};

use super::writer::Scalar;
use crate::{Error, Result};

/// What one offset in a variable counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    /// A byte. Microsoft's DXBC converter declares shared memory so, and reads it in words.
    Byte,
    /// 16 bits, in shared memory that holds nothing else.
    Short,
    /// 32 bits. A narrower scalar takes one, and a wider one two.
    Word,
    /// 64 bits, in a variable that holds nothing else.
    Long,
}

/// The size of a type.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    /// In [`Cell::Word`]s. It saturates.
    pub words: u32,
    /// The bits of its scalars, if they all have the same.
    pub bits: Option<u8>,
}

impl Extent {
    pub fn cells(self, cell: Cell) -> u32 {
        match cell {
            Cell::Byte if self.bits != Some(8) => self.words.saturating_mul(4),
            Cell::Long => self.words / 2,
            Cell::Byte | Cell::Short | Cell::Word => self.words,
        }
    }
}

/// The sizes of a module's types, which are worked out when the first is needed.
#[derive(Debug, Default)]
pub(super) struct Layouts {
    /// For each type its size, and for a struct where its members are in `offsets`.
    types: Vec<(Extent, u32)>,
    offsets: Vec<u32>,
}

impl Layouts {
    pub fn clear(&mut self) {
        self.types.clear();
        self.offsets.clear();
    }

    /// Types refer only to earlier ones, so one pass does.
    pub fn extent(&mut self, scope: Scope<'_>, ty: TypeId) -> Extent {
        while self.types.len() <= ty.index() {
            let first_offset = self.offsets.len() as u32;
            let extent = match scope.ty(TypeId(self.types.len() as u32)) {
                Type::Integer { bits } | Type::Float { bits } => Extent {
                    words: bits.div_ceil(32).into(),
                    bits: Some(bits),
                },
                Type::Array { length, element } | Type::Vector { length, element } => {
                    let element = self.types[element.index()].0;
                    Extent {
                        words: element.words.saturating_mul(length),
                        ..element
                    }
                }
                Type::Struct { members, .. } => self.add_struct(scope.types(members)),
                _ => Extent::default(),
            };
            self.types.push((extent, first_offset));
        }
        self.types[ty.index()].0
    }

    /// A struct may be a mesh shader's payload, which is always words. So it has no one width.
    fn add_struct(&mut self, members: &[TypeId]) -> Extent {
        let mut words = 0_u32;
        for member in members {
            self.offsets.push(words);
            words = words.saturating_add(self.types[member.index()].0.words);
        }
        Extent { words, bits: None }
    }

    /// What comes before a member of a struct.
    pub fn before(&mut self, scope: Scope<'_>, ty: TypeId, member: usize) -> Extent {
        self.extent(scope, ty);
        Extent {
            words: self.offsets[self.types[ty.index()].1 as usize + member],
            bits: None,
        }
    }

    /// Appends the words of a constant of type `ty`, whose size the caller has checked.
    ///
    /// The recursion follows the type, so it ends even if the constant contains itself.
    pub fn flatten(
        &mut self,
        scope: Scope<'_>,
        value: ValueId,
        ty: TypeId,
        native_16_bit: bool,
        words: &mut Vec<u32>,
    ) -> Result<()> {
        let end = words.len() + self.extent(scope, ty).words as usize;
        let push = |words: &mut Vec<u32>, ty: TypeId, bits: u64| {
            let scalar = Scalar::of(scope.ty(ty))?;
            let lanes = if native_16_bit && scalar == Scalar::HALF {
                Scalar::WORD
            } else {
                scalar
            }
            .constant(bits);
            words.extend(
                scalar
                    .mask()
                    .lanes()
                    .filter_map(|lane| lanes.splat(lane).as_u32()),
            );
            Result::<()>::Ok(())
        };

        match (scope.value(value).kind, scope.ty(ty)) {
            _ if words.len() == end => {}
            (ValueKind::Zero | ValueKind::Undef, _) => {}
            (ValueKind::Scalar(bits), _) => push(words, ty, bits)?,
            (ValueKind::Data(list), Type::Array { length, element } | Type::Vector { length, element }) => {
                scope
                    .words(list)
                    .iter()
                    .take(length as usize)
                    .try_for_each(|&bits| push(words, element, bits))?;
            }
            (
                ValueKind::Aggregate(list),
                Type::Array { length, element } | Type::Vector { length, element },
            ) => {
                for &member in scope.values(list).iter().take(length as usize) {
                    self.flatten(scope, member, element, native_16_bit, words)?;
                }
            }
            (ValueKind::Aggregate(list), Type::Struct { members, .. })
                if members.len() <= end - words.len() + MAX_EMPTY_MEMBERS =>
            {
                for (&member, &ty) in scope.values(list).iter().zip(scope.types(members)) {
                    self.flatten(scope, member, ty, native_16_bit, words)?;
                }
            }
            _ => {
                return Err(Error::unsupported(
                    "a variable that starts as anything but numbers",
                ));
            }
        }
        words.resize(end, 0);
        Ok(())
    }
}

/// Empty members cost time and no words, so their number is bounded apart from the size.
const MAX_EMPTY_MEMBERS: usize = 16;
