//! A buffer's flat layout, from types that no `RDEF` describes: DXIL keeps those in its bitcode.

use shader_common::{
    Limit, Limits, RegisterClass, ScalarType,
    buffers::{Buffer, BufferTypes, Contents, Element, Member, Number, Type},
};

use crate::{
    BufferLayout, ErrorKind, Result, Tag,
    parts::rdef::{BufferKind, Field},
};

impl BufferLayout {
    /// Spells out each buffer of `types`. `is_used` is asked of each variable, by the buffer's position and its own.
    pub fn of_types(
        types: &BufferTypes,
        is_used: impl Fn(usize, usize) -> bool,
        limits: &Limits,
    ) -> Result<Vec<Self>> {
        let mut walk = Walk {
            types,
            limits,
            fields: Vec::new(),
            fields_spent: 0,
            bytes_spent: 0,
            used: true,
        };
        let buffers = types.buffers.iter().enumerate();
        buffers
            .map(|(at, buffer)| walk.buffer(buffer, |variable| is_used(at, variable)))
            .collect()
    }
}

struct Walk<'a> {
    types: &'a BufferTypes,
    limits: &'a Limits,
    fields: Vec<Field>,
    fields_spent: usize,
    bytes_spent: usize,
    used: bool,
}

fn hlsl_name(number: Number) -> &'static str {
    match (number.scalar, number.min_bits) {
        (ScalarType::F32, Some(_)) => "min16float",
        (ScalarType::I32, Some(_)) => "min16int",
        (ScalarType::U32, Some(_)) => "min16uint",
        (ScalarType::Bool, _) => "bool",
        (ScalarType::F16, _) => "half",
        (ScalarType::F32, _) => "float",
        (ScalarType::F64, _) => "double",
        (ScalarType::I16, _) => "int16_t",
        (ScalarType::U16, _) => "uint16_t",
        (ScalarType::I32, _) => "int",
        (ScalarType::I64, _) => "int64_t",
        (ScalarType::U64, _) => "uint64_t",
        _ => "uint",
    }
}

impl Walk<'_> {
    fn buffer(&mut self, buffer: &Buffer, is_used: impl Fn(usize) -> bool) -> Result<BufferLayout> {
        let kind = match &buffer.contents {
            Contents::Variables(variables) => {
                for (at, Member { name, offset, ty }) in variables.iter().enumerate() {
                    self.used = is_used(at);
                    self.field(name, ty, (*offset).into(), 0)?;
                }
                let is_texture = buffer
                    .register
                    .is_some_and(|it| it.class == RegisterClass::ShaderResource);
                if is_texture {
                    BufferKind::TBUFFER
                } else {
                    BufferKind::CBUFFER
                }
            }
            Contents::Elements(ty) => {
                self.used = true;
                self.field("$Element", ty, 0, 0)?;
                BufferKind::ELEMENT
            }
        };
        Ok(BufferLayout {
            name: buffer.name.clone(),
            kind,
            size: buffer.size,
            fields: std::mem::take(&mut self.fields),
        })
    }

    /// Lists a field and its members, and gives its size.
    fn field(&mut self, name: &str, ty: &Type, offset: u64, depth: u32) -> Result<u64> {
        let (type_name, mut size, members): (String, u64, &[Member]) = match ty.element {
            Element::Scalar(number) => (hlsl_name(number).into(), number.size().into(), &[]),
            Element::Vector(number, count) => (
                format!("{}{count}", hlsl_name(number)),
                u64::from(number.size()) * u64::from(count),
                &[],
            ),
            Element::Matrix(matrix) => {
                let (vectors, components) = matrix.stored_vectors();
                let size = u64::from(matrix.stride) * u64::from(vectors.saturating_sub(1))
                    + u64::from(matrix.number.size()) * u64::from(components);
                let order = if matrix.is_row_major { "row_major " } else { "" };
                (
                    format!(
                        "{order}{}{}x{}",
                        hlsl_name(matrix.number),
                        matrix.rows,
                        matrix.columns
                    ),
                    size,
                    &[],
                )
            }
            Element::Struct(at) => {
                let missing = ErrorKind::BadValue {
                    tag: Tag::DXIL,
                    what: "a struct's position",
                    value: at as u32,
                };
                let structure = self.types.structs.get(at).ok_or(missing)?;
                (
                    structure.name.clone().unwrap_or_else(|| "struct".into()),
                    0,
                    &structure.members,
                )
            }
        };
        self.fields_spent += 1;
        self.bytes_spent = self.bytes_spent.saturating_add(name.len() + type_name.len());
        self.limits.check(Limit::TypeDepth, depth as usize + 1)?;
        self.limits.check(Limit::Types, self.fields_spent)?;
        self.limits.check(Limit::OutputBytes, self.bytes_spent)?;

        let index = self.fields.len();
        let elements = ty
            .arrays
            .iter()
            .map(|array| array.length)
            .reduce(u32::saturating_mul);
        let elements = elements.map(|count| u16::try_from(count).unwrap_or(u16::MAX));
        self.fields.push(Field {
            depth,
            name: name.to_owned(),
            type_name,
            elements,
            offset,
            size: 0,
            used: self.used,
        });
        for member in members {
            let start = u64::from(member.offset);
            size = size.max(start.saturating_add(self.field(
                &member.name,
                &member.ty,
                offset + start,
                depth + 1,
            )?));
        }
        let before_last = ty
            .arrays
            .iter()
            .map(|array| u64::from(array.stride) * u64::from(array.length.saturating_sub(1)));
        self.fields[index].size = before_last.fold(size, u64::saturating_add);
        Ok(self.fields[index].size)
    }
}
