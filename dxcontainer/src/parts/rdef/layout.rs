//! A buffer's variables and their members, as a flat list with offsets and sizes.

use shader_common::{Limit, Limits};

use super::{BaseType, Buffer, BufferKind, Rdef, Type, TypeClass, TypeIndex, VariableFlags};
use crate::{ErrorKind, Result, Tag};

/// In a constant buffer, each array element and each row or column of a matrix starts a row of this size.
pub(super) const ROW_BYTES: u64 = 16;

model! {
    /// A variable, or a member inside one. An array of structs lists the members of its first element.
    #[non_exhaustive]
    pub struct Field {
        /// 0 for a variable, 1 for its members, and so on. Members follow their struct.
        pub depth: u32,
        /// The name, without that of the struct around it.
        pub name: String,
        /// The type as HLSL spells it, without an array's length.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub type_name: String,
        /// An array's length.
        pub elements: Option<u16>,
        /// Bytes from the buffer's start.
        pub offset: u64,
        /// Bytes from its start to the end of its last component.
        pub size: u64,
        /// Whether the shader reads the variable that it belongs to.
        pub used: bool,
    }
}

impl Type {
    /// What to take off the members' offsets in an instance at `offset`. For a class instance, fxc can count
    /// them from the start of the buffer.
    pub(super) fn origin_at(&self, offset: u64) -> u64 {
        let lowest = self.members.iter().map(|member| u64::from(member.offset)).min();
        if lowest == Some(offset) { offset } else { 0 }
    }

    /// The type as HLSL spells it, without an array's length: `float3`, `row_major float4x3`, `Light`.
    pub fn hlsl_name(&self) -> String {
        let Self {
            base, rows, columns, ..
        } = self;
        match self.class {
            TypeClass::SCALAR => base.to_string(),
            TypeClass::VECTOR => format!("{base}{columns}"),
            TypeClass::MATRIX_ROWS => format!("row_major {base}{rows}x{columns}"),
            TypeClass::MATRIX_COLUMNS => format!("{base}{rows}x{columns}"),
            TypeClass::STRUCT => self.name.clone().unwrap_or_else(|| "struct".to_owned()),
            _ => self.name.clone().unwrap_or_else(|| base.to_string()),
        }
    }
}

struct Walk<'a> {
    rdef: &'a Rdef,
    limits: &'a Limits,
    /// The fields and the bytes of names so far, over all buffers.
    spent: [usize; 2],
    row_bytes: u64,
    used: bool,
    fields: Vec<Field>,
}

impl Rdef {
    /// The fields of each of [`buffers`](Self::buffers). Shared types are spelled out, within the limits
    /// `type_depth`, `types` and `output_bytes`.
    pub fn layout(&self, limits: &Limits) -> Result<Vec<Vec<Field>>> {
        let mut walk = Walk {
            rdef: self,
            limits,
            spent: [0; 2],
            row_bytes: 0,
            used: false,
            fields: Vec::new(),
        };
        self.buffers.iter().map(|buffer| walk.buffer(buffer)).collect()
    }
}

impl Walk<'_> {
    fn buffer(&mut self, buffer: &Buffer) -> Result<Vec<Field>> {
        self.row_bytes = if buffer.kind == BufferKind::ELEMENT {
            1
        } else {
            ROW_BYTES
        };
        for variable in &buffer.variables {
            let index = self.fields.len();
            self.used = variable.flags.contains(VariableFlags::USED);
            self.field(&variable.name, variable.ty, variable.offset.into(), 0)?;
            self.fields[index].size = variable.size.into();
        }
        Ok(std::mem::take(&mut self.fields))
    }

    /// Lists a field and its members, and gives its size.
    fn field(&mut self, name: &str, ty: TypeIndex, offset: u64, depth: u32) -> Result<u64> {
        let ty = self.rdef.ty(ty).ok_or(ErrorKind::BadValue {
            tag: Tag::RDEF,
            what: "a type's index",
            value: ty.0,
        })?;
        let type_name = ty.hlsl_name();
        self.spent = [
            self.spent[0] + 1,
            self.spent[1].saturating_add(name.len() + type_name.len()),
        ];
        self.limits.check(Limit::TypeDepth, depth as usize + 1)?;
        self.limits.check(Limit::Types, self.spent[0])?;
        self.limits.check(Limit::OutputBytes, self.spent[1])?;

        let (index, elements) = (self.fields.len(), (ty.elements != 0).then_some(ty.elements));
        self.fields.push(Field {
            depth,
            name: name.to_owned(),
            type_name,
            elements,
            offset,
            size: 0,
            used: self.used,
        });
        let component = if ty.base == BaseType::DOUBLE { 8 } else { 4 };
        let mut size = match ty.class {
            TypeClass::SCALAR | TypeClass::VECTOR | TypeClass::MATRIX_ROWS => {
                self.repeat(component * u64::from(ty.columns), ty.rows)
            }
            TypeClass::MATRIX_COLUMNS => self.repeat(component * u64::from(ty.rows), ty.columns),
            _ => 0,
        };
        let origin = ty.origin_at(offset);
        for member in &ty.members {
            let start = u64::from(member.offset) - origin;
            size = size.max(start.saturating_add(self.field(
                &member.name,
                member.ty,
                offset + start,
                depth + 1,
            )?));
        }
        self.fields[index].size = self.repeat(size, ty.elements);
        Ok(self.fields[index].size)
    }

    /// The size of `count` items that each start a row. The last is not padded.
    fn repeat(&self, size: u64, count: u16) -> u64 {
        let stride = size.div_ceil(self.row_bytes).saturating_mul(self.row_bytes);
        stride
            .saturating_mul(count.saturating_sub(1).into())
            .saturating_add(size)
    }
}
