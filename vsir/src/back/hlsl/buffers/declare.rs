//! Writes the declarations of structs and variables.

use std::fmt::Write;

use shader_common::buffers::{self, Element, Number};

use super::Layouts;
use crate::back::{
    hlsl::{print::scalar_name, scope::Identifiers, syntax::Type},
    source::names::Name,
};

const ROW_BYTES: u32 = 16;

pub(in crate::back::hlsl) fn number_name(number: Number) -> &'static str {
    match (
        number.min_bits,
        number.scalar.is_float(),
        number.scalar.is_signed(),
    ) {
        (None, _, _) => scalar_name(number.scalar),
        (Some(..16), true, _) => "min10float",
        (Some(_), true, _) => "min16float",
        (Some(..16), _, true) => "min12int",
        (Some(_), _, true) => "min16int",
        (Some(_), _, false) => "min16uint",
    }
}

impl Layouts<'_> {
    /// The pieces of a type's name, without its arrays, or its order if it is a matrix.
    pub(in crate::back::hlsl) fn type_name<'n>(
        &self,
        ty: &buffers::Type,
        names: &'n Identifiers,
    ) -> [&'n str; 4] {
        let (number, rows, width) = match ty.element {
            Element::Scalar(number) => (number, 0, 1),
            Element::Vector(number, 1) => return [number_name(number), "1", "", ""],
            Element::Vector(number, width) => (number, 0, width),
            Element::Matrix(matrix) => (matrix.number, matrix.rows, matrix.columns),
            Element::Struct(place) => return [&names[self.structs[place].name], "", "", ""],
        };
        let [rows, by, width] = Type {
            scalar: number.scalar,
            width,
            rows,
        }
        .counts();
        [number_name(number), rows, by, width]
    }

    pub(in crate::back::hlsl) fn declare(
        &self,
        out: &mut String,
        ty: &buffers::Type,
        name: Name,
        names: &Identifiers,
    ) {
        out.push_str(match ty.element {
            Element::Matrix(matrix) if matrix.is_row_major => "row_major ",
            Element::Matrix(_) => "column_major ",
            Element::Scalar(_) | Element::Vector(..) | Element::Struct(_) => "",
        });
        out.extend(self.type_name(ty, names));
        out.extend([" ", &names[name]]);
        for array in &ty.arrays {
            out.extend(["[", itoa::Buffer::new().format(array.length), "]"]);
        }
    }

    /// Writes the variables of a `cbuffer` or a `tbuffer`, each at its offset.
    pub(in crate::back::hlsl) fn write_variables(&self, out: &mut String, place: usize, names: &Identifiers) {
        let members = &self.structs[place].members;
        // `packoffset` cannot name half a word, and DXC does not let it put a matrix within a row.
        let can_name = |member: &buffers::Member| {
            member
                .offset
                .is_multiple_of(if matches!(member.ty.element, Element::Matrix(_)) {
                    ROW_BYTES
                } else {
                    4
                })
        };
        if !members.iter().all(|(member, _)| can_name(member)) {
            return self.write_packed(out, place, names);
        }
        for (member, name) in members {
            let lane = ["", ".y", ".z", ".w"][(member.offset % ROW_BYTES / 4) as usize];
            out.push_str("    ");
            self.declare(out, &member.ty, *name, names);
            out.extend([
                " : packoffset(c",
                itoa::Buffer::new().format(member.offset / ROW_BYTES),
                lane,
                ");\n",
            ]);
        }
    }

    pub(in crate::back::hlsl) fn write_structs(&self, out: &mut String, names: &Identifiers) {
        for (place, named) in self
            .structs
            .iter()
            .enumerate()
            .filter(|(_, named)| !named.is_buffer)
        {
            _ = writeln!(out, "struct {}\n{{", &names[named.name]);
            self.write_packed(out, place, names);
            out.push_str("};\n\n");
        }
    }

    /// For each struct, the bytes up to the end of its last member.
    fn sizes(&self) -> &[u32] {
        self.sizes.get_or_init(|| {
            let mut sizes = Vec::with_capacity(self.structs.len());
            for named in &self.structs {
                let last = named.members.last();
                sizes.push(last.map_or(0, |(member, _)| {
                    member.offset.saturating_add(size_of(&member.ty, &sizes))
                }));
            }
            sizes
        })
    }

    /// Writes members with no `packoffset`. A gap that packing would not leave gets a filler.
    fn write_packed(&self, out: &mut String, place: usize, names: &Identifiers) {
        let named = &self.structs[place];
        let mut end = 0;
        for (member, name) in &named.members {
            let size = size_of(&member.ty, self.sizes());
            let is_in_row = member.ty.arrays.is_empty()
                && match member.ty.element {
                    Element::Scalar(_) | Element::Vector(..) => true,
                    Element::Matrix(matrix) => matrix.stored_vectors().0 == 1,
                    Element::Struct(_) => false,
                };
            let starts_row = !is_in_row || end % ROW_BYTES + size > ROW_BYTES;
            let alignment = if starts_row {
                ROW_BYTES
            } else {
                scalar_size(&member.ty)
            };
            if member.offset > end.checked_next_multiple_of(alignment).unwrap_or(u32::MAX) {
                fill(out, place, end, member.offset);
            }
            out.push_str("    ");
            self.declare(out, &member.ty, *name, names);
            out.push_str(";\n");
            end = member.offset.saturating_add(size);
        }
        fill(out, place, end, named.stride);
    }
}

/// Scalars, since an array or a vector might start a new row. A gap past any real one is left to the compiler.
fn fill(out: &mut String, place: usize, start: u32, end: u32) {
    const MOST_WORDS: usize = 1024;
    let mut offset = start;
    for _ in 0..MOST_WORDS {
        let (name, size) = match end.saturating_sub(offset) {
            0 | 1 => break,
            left if left < 4 || !offset.is_multiple_of(4) => ("uint16_t", 2),
            _ => ("uint", 4),
        };
        _ = writeln!(out, "    {name} padding{place}_at_{offset};");
        offset += size;
    }
}

fn scalar_size(ty: &buffers::Type) -> u32 {
    match ty.element {
        Element::Scalar(number) | Element::Vector(number, _) => number.size(),
        Element::Matrix(_) | Element::Struct(_) => 4,
    }
}

/// The bytes up to the end of its last component, given those of the structs before it.
fn size_of(ty: &buffers::Type, structs: &[u32]) -> u32 {
    let element = match ty.element {
        Element::Scalar(number) => number.size(),
        Element::Vector(number, width) => number.size() * u32::from(width),
        Element::Matrix(matrix) => {
            let (vectors, width) = matrix.stored_vectors();
            matrix.stride * u32::from(vectors - 1) + matrix.number.size() * u32::from(width)
        }
        Element::Struct(place) => structs.get(place).copied().unwrap_or(0),
    };
    let before_last = |array: &buffers::Array| array.stride.saturating_mul(array.length.saturating_sub(1));
    ty.arrays
        .iter()
        .map(before_last)
        .fold(element, u32::saturating_add)
}
