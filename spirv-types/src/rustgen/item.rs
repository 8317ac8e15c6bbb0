//! The text of the generated items.

use super::{Bytemuck, Field, Spelled};
use crate::{Layout, distinct::Distinct, types::TypeKind};

const DERIVES: &str = "#[derive(Clone, Copy, Debug, PartialEq)]";
pub(super) const ALLOWED: &str = "#[allow(dead_code, missing_docs, non_camel_case_types, non_snake_case)]";

pub(super) const PADDED: &str = "\
/// An array's element, and the `N` bytes of padding after it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, missing_docs)]
pub struct Padded<T, const N: usize> {
    pub value: T,
    pub padding: [u8; N],
}

#[allow(dead_code, missing_docs)]
impl<T, const N: usize> Padded<T, N> {
    pub const fn new(value: T) -> Self {
        Self { value, padding: [0; N] }
    }
}
";

pub(super) const TRIMMED: &str = "\
/// An array of `N + 1` elements, with no padding after the last.
#[repr(C, packed)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, missing_docs)]
pub struct Trimmed<T: Copy, const N: usize, L: Copy> {
    pub first: [T; N],
    pub last: L,
}
";

pub(super) const UNALIGNED: &str = "\
/// A value at any address.
#[repr(C, packed)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, missing_docs)]
pub struct Unaligned<T: Copy>(pub T);
";

/// No name from the module goes into a comment.
pub(super) fn describe(layout: &Layout<'_>, offset: u64) -> String {
    let levels = std::iter::successors(Some(*layout), |level| {
        level.ty().array_element().and(level.element(0))
    });
    let inner = levels.last().unwrap_or(*layout);
    let note = match inner.ty().scalar_type().unwrap_or(inner.ty()).kind() {
        TypeKind::Pointer { .. } => " An address.".to_owned(),
        TypeKind::Bool => " Booleans, as 0 or 1.".to_owned(),
        TypeKind::Float {
            encoding: Some(encoding),
            ..
        } => format!(" The bits of {encoding} floats."),
        TypeKind::Float { width: 16, .. } => " The bits of 16-bit floats.".to_owned(),
        _ => String::new(),
    };
    let order = inner.is_row_major().map_or("", |by_row| {
        // HLSL's rows are the type's columns.
        if by_row != layout.ty().types.is_hlsl {
            " Row by row."
        } else {
            " Column by column."
        }
    });
    let open = if layout.ty().is_runtime_array() {
        " A runtime array's elements start here."
    } else {
        ""
    };
    format!("At byte {offset}.{order}{note}{open}")
}

pub(super) fn with_padding(members: Vec<Field>, size: u64, names: &mut Distinct) -> Vec<Field> {
    let (mut fields, mut end) = (Vec::new(), 0);
    for member in members.into_iter().map(Some).chain([None]) {
        let start = member.as_ref().map_or(size, |member| member.offset);
        if start > end {
            let name = names.claim(format!("_padding_{end}"));
            fields.push(Field {
                name,
                offset: end,
                spelled: Spelled::bytes(start - end),
                doc: None,
            });
        }
        end = start + member.as_ref().map_or(0, |member| member.spelled.size);
        fields.extend(member);
    }
    fields
}

pub(super) fn declaration(name: &str, is_packed: bool, size: u64, fields: &[Field]) -> String {
    let (mut declared, mut zeros, mut assertions) = (String::new(), String::new(), String::new());
    for Field {
        name: field,
        offset,
        spelled,
        doc,
    } in fields
    {
        if let Some(doc) = doc {
            declared += &format!("    /// {doc}\n");
            assertions += &format!("    assert!(::core::mem::offset_of!({name}, {field}) == {offset});\n");
        }
        declared += &format!("    pub {field}: {},\n", spelled.ty);
        zeros += &format!("        {field}: {},\n", spelled.zero);
    }
    let packed = if is_packed { ", packed" } else { "" };
    format!(
        "#[repr(C{packed})]\n{DERIVES}\n{ALLOWED}\npub struct {name} {{\n{declared}}}\n\n\
         impl {name} {{\n    /// Every byte zero.\n    pub const ZERO: Self = Self {{\n{zeros}    }};\n}}\n\n\
         impl Default for {name} {{\n    fn default() -> Self {{\n        Self::ZERO\n    }}\n}}\n\n\
         const _: () = {{\n    assert!(::core::mem::size_of::<{name}>() == {size});\n{assertions}}};\n"
    )
}

/// Lets bytemuck turn the structs into bytes. No derive is used, so none of its features are needed.
pub(super) fn pod_impls(names: &[String], bytemuck: Bytemuck) -> Option<String> {
    let impls = names.iter().map(|name| {
        format!("        unsafe impl ::bytemuck::Zeroable for {name} {{}}\n        unsafe impl ::bytemuck::Pod for {name} {{}}\n")
    });
    let impls: String = impls.collect();
    let condition = match bytemuck {
        Bytemuck::AsFeature => "    #[cfg(feature = \"bytemuck\")]\n",
        Bytemuck::Always => "",
    };
    (!names.is_empty()).then(|| {
        format!(
            "// SAFETY: each struct holds numbers alone, and its fields leave no gaps.\n\
         #[allow(unexpected_cfgs)]\nconst _: () = {{\n{condition}    const _: () = {{\n{impls}    }};\n}};\n"
        )
    })
}
