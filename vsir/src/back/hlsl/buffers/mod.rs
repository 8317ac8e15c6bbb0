//! The contents of buffers and of shared memory: their declarations, and the variable at an address.
//!
//! Where the shader describes a buffer, its own variables are declared. Where it does not, or where the code
//! reaches into it in a way that no path can spell, a plainer layout takes their place: see [`Detail`].

mod address;
mod declare;

use std::cell::OnceCell;

use foldhash::HashMap;

pub(super) use address::{Access, Address};
pub(super) use declare::number_name;
use shader_common::{
    Register, ScalarType,
    buffers::{self, Array, BufferTypes, Contents, Element, Member, Number, Struct},
};

use super::{scope::Identifiers, usage::Usage};
use crate::{back::source::names::Name, ir::Word};

/// Past this, a word-by-word struct would be longer than it is helpful.
const MOST_FIELD_BYTES: u32 = 1024;

/// How closely a layout follows the source. Each takes any access that the one before it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    /// The shader's own variables.
    Described,
    /// Vectors, typed by their use.
    Fields,
    /// An array of rows or of words.
    Words,
}

/// What a buffer, or one element of it, holds.
#[derive(Clone, Debug)]
pub(super) enum Layout {
    /// The variables of a `cbuffer` or a `tbuffer`: the struct at this place, whose members are globals.
    Variables(usize),
    Element(buffers::Type),
}

/// A struct, with its identifiers.
struct Named {
    name: Name,
    /// Lowest offset first.
    members: Vec<(Member, Name)>,
    /// Whether its members are globals, so that it is never declared.
    is_buffer: bool,
    /// For a structured buffer's element, its stride.
    stride: u32,
}

pub(super) struct Layouts<'a> {
    source: &'a BufferTypes,
    by_register: HashMap<Register, &'a buffers::Buffer>,
    /// The source's structs, and then those that are made here.
    structs: Vec<Named>,
    /// Their sizes, once all are there.
    sizes: OnceCell<Vec<u32>>,
}

fn plain(scalar: ScalarType, width: u32) -> buffers::Type {
    let element = if width == 1 {
        Element::Scalar(scalar.into())
    } else {
        Element::Vector(scalar.into(), width as u8)
    };
    buffers::Type {
        element,
        arrays: Vec::new(),
    }
}

/// An array of scalars or vectors.
pub(super) fn array_of(scalar: ScalarType, width: u32, length: u32) -> buffers::Type {
    buffers::Type {
        arrays: vec![Array {
            length: length.max(1),
            stride: Number::from(scalar).size() * width,
        }],
        ..plain(scalar, width)
    }
}

/// HLSL starts a row with each element of a constant buffer's array, and Direct3D 9's booleans lie side by side.
///
/// `structs` has the answer for each earlier struct.
fn can_declare(members: &[Member], structs: &[bool]) -> bool {
    members.iter().all(|member| {
        member
            .ty
            .arrays
            .iter()
            .all(|array| array.stride.is_multiple_of(16))
            && match member.ty.element {
                Element::Matrix(matrix) => matrix.stride.is_multiple_of(16),
                Element::Struct(place) => {
                    member.offset.is_multiple_of(16) && structs.get(place) == Some(&true)
                }
                Element::Scalar(_) | Element::Vector(..) => true,
            }
    })
}

fn member(name: impl Into<String>, offset: u32, ty: buffers::Type) -> Member {
    Member {
        name: name.into(),
        offset,
        ty,
    }
}

impl<'a> Layouts<'a> {
    pub(super) fn new(source: &'a BufferTypes) -> Self {
        let mut fitting = Vec::with_capacity(source.structs.len());
        for each in &source.structs {
            fitting.push(can_declare(&each.members, &fitting));
        }
        let by_register = source
            .buffers
            .iter()
            .rev()
            .filter(|buffer| match &buffer.contents {
                Contents::Variables(variables) => can_declare(variables, &fitting),
                Contents::Elements(_) => true,
            })
            .filter_map(|buffer| Some((buffer.register?, buffer)))
            .collect();
        // The source's structs keep their places, and get their names later.
        let blank = |_| Named {
            name: Name::default(),
            members: Vec::new(),
            is_buffer: false,
            stride: 0,
        };
        Self {
            source,
            by_register,
            structs: source.structs.iter().map(blank).collect(),
            sizes: OnceCell::new(),
        }
    }

    /// Names the source's structs. Variables and resources should have their names first.
    pub(super) fn name_structs(&mut self, names: &mut Identifiers) {
        for (place, Struct { name, members }) in self.source.structs.iter().enumerate() {
            let name = name.as_deref().filter(|name| !name.starts_with('<'));
            let name = names.global(&name.map_or_else(|| format!("Struct{place}"), str::to_owned));
            self.structs[place].name = name;
            self.structs[place].members = Self::named(members, |wanted| names.member(name, wanted));
        }
    }

    fn named(members: &[Member], mut claim: impl FnMut(&str) -> Name) -> Vec<(Member, Name)> {
        let mut named: Vec<_> = members
            .iter()
            .map(|member| (member.clone(), claim(&member.name)))
            .collect();
        named.sort_by_key(|(member, _)| member.offset);
        named
    }

    pub(super) fn described(&self, register: Register) -> Option<&'a buffers::Buffer> {
        self.by_register.get(&register).copied()
    }

    /// The layout of a `cbuffer` or a `tbuffer` with these variables.
    pub(super) fn variables(&mut self, variables: &[Member], names: &mut Identifiers) -> Layout {
        let members = Self::named(variables, |wanted| names.global(wanted));
        self.structs.push(Named {
            name: Name::default(),
            members,
            is_buffer: true,
            stride: 0,
        });
        Layout::Variables(self.structs.len() - 1)
    }

    /// The layout of a constant buffer that is nothing but rows.
    pub(super) fn rows(name: &str, rows: u32, usage: &Usage) -> Member {
        let scalar = if usage.has_integers && !usage.has_floats {
            ScalarType::U32
        } else {
            ScalarType::F32
        };
        member(name, 0, array_of(scalar, 4, rows))
    }

    /// A new struct.
    pub(super) fn structure(
        &mut self,
        name: &str,
        members: &[Member],
        names: &mut Identifiers,
    ) -> buffers::Type {
        let name = names.global(name);
        let members = Self::named(members, |wanted| names.member(name, wanted));
        self.structs.push(Named {
            name,
            members,
            is_buffer: false,
            stride: 0,
        });
        buffers::Type {
            element: Element::Struct(self.structs.len() - 1),
            arrays: Vec::new(),
        }
    }

    /// A new struct that is one array.
    pub(super) fn words(
        &mut self,
        name: &str,
        scalar: ScalarType,
        count: u32,
        names: &mut Identifiers,
    ) -> buffers::Type {
        self.structure(name, &[member("words", 0, array_of(scalar, 1, count))], names)
    }

    /// The type of a structured buffer's element, as the shader describes it.
    pub(super) fn described_element(&mut self, register: Register, stride: u32) -> Option<buffers::Type> {
        let buffer = self.described(register).filter(|buffer| buffer.size == stride)?;
        let Contents::Elements(ty) = &buffer.contents else {
            return None;
        };
        if let Element::Struct(place) = ty.element {
            self.structs.get_mut(place)?.stride = stride;
        }
        // A template's argument can be neither an array nor a matrix with an order.
        Some(ty.clone()).filter(|ty| {
            ty.arrays.is_empty() && !matches!(ty.element, Element::Matrix(matrix) if matrix.is_row_major)
        })
    }

    /// A type for an element that nothing describes. A struct takes its name from `owner`.
    pub(super) fn element(
        &mut self,
        owner: &str,
        stride: u32,
        detail: Detail,
        usage: &Usage,
        names: &mut Identifiers,
    ) -> buffers::Type {
        let words = stride / 4;
        let name = format!("{owner}_element");
        let other_width = if usage.has(Word::Bits64) {
            Some(if usage.has_signed_atomics {
                ScalarType::I64
            } else {
                ScalarType::U64
            })
        } else {
            let is_short = usage.has(Word::Bits16) && usage.words.is_empty() || !stride.is_multiple_of(4);
            is_short.then_some(ScalarType::U16)
        };
        if let Some(scalar) = other_width {
            return match stride / Number::from(scalar).size() {
                count @ 1..=4 if count == 1 || detail != Detail::Words => plain(scalar, count),
                count => self.words(&name, scalar, count, names),
            };
        }
        if words == 1 {
            return plain(usage.scalar(), 1);
        }
        if detail == Detail::Words || usage.has_atomics || stride > MOST_FIELD_BYTES {
            return self.words(&name, usage.scalar(), words, names);
        }

        let scalar_at = |word: &u32| match usage.words.get(word) {
            None if usage.has(Word::Bits16) => ScalarType::U16,
            known if known.copied().unwrap_or(usage.scalar().is_float()) => ScalarType::F32,
            Some(_) | None => ScalarType::U32,
        };
        let all: Vec<u32> = (0..words).collect();
        let mut fields = Vec::new();
        for run in all.chunk_by(|one, other| scalar_at(one) == scalar_at(other)) {
            let scalar = scalar_at(&run[0]);
            let size = Number::from(scalar).size();
            fields.extend(run.chunks(size as usize).map(|words| {
                let offset = 4 * words[0];
                member(
                    format!("at{offset}"),
                    offset,
                    plain(scalar, 4 * words.len() as u32 / size),
                )
            }));
        }
        match &fields[..] {
            [only] => only.ty.clone(),
            _ => self.structure(&name, &fields, names),
        }
    }
}
