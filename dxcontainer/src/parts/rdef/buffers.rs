//! The buffers of `RDEF` in the model that all formats share.

use foldhash::HashMap;
use shader_common::{
    Limit, Limits, ScalarType,
    buffers::{Array, Buffer, BufferTypes, Contents, Element, Matrix, Member, Number, Struct, Type},
};

use super::{BaseType, BufferKind, InputType, Rdef, TypeClass, TypeIndex, layout::ROW_BYTES};
use crate::{ErrorKind, Result, Tag};

impl Rdef {
    /// The variables of each buffer, with every offset and stride. Textures, samplers and interface pointers
    /// inside a variable take no bytes there, and are left out.
    pub fn buffer_types(&self, limits: &Limits) -> Result<BufferTypes> {
        let mut walk = Walk {
            rdef: self,
            limits,
            done: HashMap::default(),
            places: HashMap::default(),
            structs: Vec::new(),
            members: 0,
        };
        // A constant buffer and a resource may share a name. So may several buffers, which are then listed in one order.
        let mut registers = HashMap::<_, Vec<_>>::default();
        for binding in self.bindings.iter().rev() {
            let kind = match binding.input_type {
                InputType::CBUFFER => BufferKind::CBUFFER,
                InputType::TBUFFER => BufferKind::TBUFFER,
                _ => BufferKind::ELEMENT,
            };
            registers
                .entry((binding.name.as_str(), kind))
                .or_default()
                .push(binding.first_register());
        }

        let mut buffers = Vec::new();
        for buffer in &self.buffers {
            let has_variables = buffer.kind != BufferKind::ELEMENT;
            let row_bytes = if has_variables { ROW_BYTES as u32 } else { 1 };
            let mut members = Vec::new();
            for variable in &buffer.variables {
                let ty = walk.ty(variable.ty, variable.offset, row_bytes, 1)?;
                members.extend(ty.map(|(ty, _)| Member {
                    name: variable.name.clone(),
                    offset: variable.offset,
                    ty,
                }));
            }
            let contents = match buffer.kind {
                BufferKind::CBUFFER | BufferKind::TBUFFER => Some(Contents::Variables(members)),
                BufferKind::ELEMENT => members.pop().map(|element| Contents::Elements(element.ty)),
                _ => None,
            };
            buffers.extend(contents.map(|contents| {
                Buffer {
                    name: buffer.name.clone(),
                    register: registers
                        .get_mut(&(buffer.name.as_str(), buffer.kind))
                        .and_then(Vec::pop)
                        .flatten(),
                    size: buffer.size,
                    contents,
                }
            }));
        }
        Ok(BufferTypes {
            buffers,
            structs: walk.structs,
        })
    }
}

/// Something with the bytes from its start to the end of its last component.
type Measured<T> = Option<(T, u32)>;

struct Walk<'a> {
    rdef: &'a Rdef,
    limits: &'a Limits,
    /// Each struct type that was seen, by what its members' offsets count from and by its packing.
    done: HashMap<(TypeIndex, u32, u32), Measured<Element>>,
    /// fxc repeats a struct for each length of array that it is in.
    places: HashMap<Struct, usize>,
    structs: Vec<Struct>,
    members: usize,
}

impl Walk<'_> {
    /// The type of what lies at `offset` of its buffer, where elements and stored vectors start at multiples
    /// of `row_bytes`.
    fn ty(&mut self, index: TypeIndex, offset: u32, row_bytes: u32, depth: usize) -> Result<Measured<Type>> {
        self.limits.check(Limit::TypeDepth, depth)?;
        let ty = self.rdef.ty(index).ok_or(bad("a type's index", index.0))?;
        let element = match number(ty.base) {
            _ if !ty.members.is_empty() => self.structure(index, ty, offset, row_bytes, depth)?,
            Some(number) => numbers(ty, number, row_bytes)?,
            None => None,
        };
        let Some((element, size)) = element else {
            return Ok(None);
        };
        let length = u32::from(ty.elements);
        let stride = size.div_ceil(row_bytes).saturating_mul(row_bytes);
        let arrays = Vec::from_iter((length > 0).then_some(Array { length, stride }));
        let size = stride
            .saturating_mul(length.saturating_sub(1))
            .saturating_add(size);
        Ok(Some((Type { element, arrays }, size)))
    }

    fn structure(
        &mut self,
        index: TypeIndex,
        ty: &super::Type,
        offset: u32,
        row_bytes: u32,
        depth: usize,
    ) -> Result<Measured<Element>> {
        let origin = ty.origin_at(offset.into()) as u32;
        if let Some(&done) = self.done.get(&(index, origin, row_bytes)) {
            return Ok(done);
        }
        self.members += ty.members.len();
        self.limits.check(Limit::Types, self.members)?;

        let mut members = Vec::new();
        let mut size = 0;
        for member in &ty.members {
            let start = member.offset - origin;
            if let Some((ty, bytes)) =
                self.ty(member.ty, offset.saturating_add(start), row_bytes, depth + 1)?
            {
                size = size.max(start.saturating_add(bytes));
                members.push(Member {
                    name: member.name.clone(),
                    offset: start,
                    ty,
                });
            }
        }
        let element = (!members.is_empty()).then(|| {
            let place = self
                .places
                .entry(Struct {
                    name: ty.name.clone(),
                    members,
                })
                .or_insert_with_key(|new| {
                    self.structs.push(new.clone());
                    self.structs.len() - 1
                });
            (Element::Struct(*place), size)
        });
        self.done.insert((index, origin, row_bytes), element);
        Ok(element)
    }
}

fn bad(what: &'static str, value: u32) -> ErrorKind {
    ErrorKind::BadValue {
        tag: Tag::RDEF,
        what,
        value,
    }
}

/// A scalar, a vector or a matrix.
fn numbers(ty: &super::Type, number: Number, row_bytes: u32) -> Result<Measured<Element>> {
    let count = |count: u16| match count {
        1..=4 => Ok(count as u8),
        _ => Err(bad("a type's rows or columns", count.into())),
    };
    Ok(match ty.class {
        TypeClass::SCALAR => Some((Element::Scalar(number), number.size())),
        TypeClass::VECTOR => Some((
            Element::Vector(number, count(ty.columns)?),
            number.size() * u32::from(ty.columns),
        )),
        TypeClass::MATRIX_ROWS | TypeClass::MATRIX_COLUMNS => {
            let mut matrix = Matrix {
                number,
                rows: count(ty.rows)?,
                columns: count(ty.columns)?,
                is_row_major: ty.class == TypeClass::MATRIX_ROWS,
                stride: 0,
            };
            let (vectors, components) = matrix.stored_vectors();
            let vector_bytes = number.size() * u32::from(components);
            matrix.stride = vector_bytes.next_multiple_of(row_bytes);
            Some((
                Element::Matrix(matrix),
                matrix.stride * u32::from(vectors - 1) + vector_bytes,
            ))
        }
        _ => None,
    })
}

fn number(base: BaseType) -> Option<Number> {
    let (scalar, min_bits) = match base {
        BaseType::BOOL => (ScalarType::Bool, None),
        BaseType::INT => (ScalarType::I32, None),
        BaseType::UINT => (ScalarType::U32, None),
        BaseType::FLOAT => (ScalarType::F32, None),
        BaseType::DOUBLE => (ScalarType::F64, None),
        BaseType::MIN8_FLOAT => (ScalarType::F32, Some(8)),
        BaseType::MIN10_FLOAT => (ScalarType::F32, Some(10)),
        BaseType::MIN16_FLOAT => (ScalarType::F32, Some(16)),
        BaseType::MIN12_INT => (ScalarType::I32, Some(12)),
        BaseType::MIN16_INT => (ScalarType::I32, Some(16)),
        BaseType::MIN16_UINT => (ScalarType::U32, Some(16)),
        _ => return None,
    };
    Some(Number { scalar, min_bits })
}
