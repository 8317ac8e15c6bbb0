//! A constant table in the model of buffers that all formats share.

use shader_common::{
    ScalarType,
    buffers::{self, Array, Buffer, BufferTypes, Contents, Element, Matrix, Struct, Type},
};

use super::{Class, Constant, ConstantTable, Member, RegisterSet};
use crate::reflect::ConstantBuffer;

impl ConstantTable {
    /// The variables of a translation's uniform buffers, which are called `float_constants`,
    /// `integer_constants` and `boolean_constants`.
    ///
    /// Numbers have the type of their registers, so an `int` in `c` is a float. A variable is cut to the
    /// registers that the code uses, since the compiler gives the rest to others.
    pub fn buffer_types(&self) -> BufferTypes {
        let mut types = BufferTypes::default();
        self.add_buffer_types(&mut types, "");
        types
    }

    pub(crate) fn add_buffer_types(&self, types: &mut BufferTypes, prefix: &str) {
        for buffer in ConstantBuffer::ALL {
            let (name, scalar) = match buffer {
                ConstantBuffer::Floats => ("float_constants", ScalarType::F32),
                ConstantBuffer::Integers => ("integer_constants", ScalarType::I32),
                ConstantBuffer::Booleans => ("boolean_constants", ScalarType::Bool),
            };
            let mut constants: Vec<&Constant> = self
                .constants
                .iter()
                .filter(|it| it.set == buffer.set())
                .collect();
            constants.sort_by_key(|constant| constant.index);

            let mut layout = Layout {
                set: buffer.set(),
                scalar,
                structs: &mut types.structs,
            };
            let (members, registers) = layout.variables(&constants);
            types.buffers.extend((!members.is_empty()).then(|| Buffer {
                name: format!("{prefix}{name}"),
                register: Some(buffer.register()),
                size: 16 * buffer.rows(0, registers).end,
                contents: Contents::Variables(members),
            }));
        }
    }
}

struct Layout<'a> {
    set: RegisterSet,
    scalar: ScalarType,
    structs: &'a mut Vec<Struct>,
}

impl Layout<'_> {
    /// Gives the variables, and the register at which they end.
    fn variables(&mut self, constants: &[&Constant]) -> (Vec<buffers::Member>, u32) {
        let mut members = Vec::new();
        let mut end = 0;
        for (at, constant) in constants.iter().enumerate() {
            let declared = constant.declaration();
            let first = u32::from(constant.index);
            let gap = constants
                .get(at + 1)
                .map_or(u32::MAX, |next| u32::from(next.index) - first);

            // An array whose last element is used in part keeps it, if there is room.
            let used = u32::from(constant.count);
            let whole_elements = used
                .checked_next_multiple_of(self.each(&declared))
                .filter(|_| declared.elements > 1);
            let registers = whole_elements
                .filter(|&whole| whole <= gap)
                .unwrap_or(used.min(gap));
            members.extend(self.member(&declared, first, registers));
            end = first + registers;
        }
        (members, end)
    }

    /// The registers of one element.
    fn each(&self, declared: &Member) -> u32 {
        declared.registers(self.set) / u32::from(declared.elements.max(1))
    }

    /// As much of a variable as fits in `registers`, from the register `first` on.
    fn member(&mut self, declared: &Member, first: u32, registers: u32) -> Option<buffers::Member> {
        if self.set == RegisterSet::INTEGER && declared.class != Class::STRUCT && self.each(declared) > 1 {
            // Each loop count is lane x of its own register, so a vector or a matrix becomes an array of them.
            let elements = declared.registers(self.set).try_into().ok()?;
            let counts = Member {
                class: Class::SCALAR,
                rows: 1,
                columns: 1,
                elements,
                ..declared.clone()
            };
            return self.member(&counts, first, registers);
        }

        let bytes = self.set.register_bytes();
        let each = self.each(declared);
        let length = registers.checked_div(each)?.min(declared.elements.into());
        let array = (declared.elements > 1 && length > 0).then(|| Array {
            length,
            stride: each * bytes,
        });
        Some(buffers::Member {
            name: declared.name.clone(),
            offset: first * bytes,
            ty: Type {
                element: self.element(declared, registers.min(each))?,
                arrays: Vec::from_iter(array),
            },
        })
    }

    fn element(&mut self, declared: &Member, registers: u32) -> Option<Element> {
        if declared.class == Class::STRUCT {
            return self.structure(declared, registers);
        }
        let lanes = |count: u32| (1..=4).contains(&count).then_some(count as u8);
        let (rows, columns) = (u32::from(declared.rows), u32::from(declared.columns));
        let number = self.scalar.into();
        // A `b` register holds one number, and the others a vector.
        let is_packed = self.set == RegisterSet::BOOLEAN;
        match declared.class {
            _ if registers == 0 => None,
            Class::SCALAR => Some(Element::Scalar(number)),
            Class::VECTOR => Some(Element::Vector(
                number,
                lanes(if is_packed { registers } else { columns })?,
            )),
            Class::MATRIX_ROWS | Class::MATRIX_COLUMNS => {
                let is_row_major = declared.class == Class::MATRIX_ROWS;
                let width = lanes(if is_row_major { columns } else { rows })?;
                let registers_each = if is_packed { u32::from(width) } else { 1 };
                let vectors = lanes(registers / registers_each)?;
                let (rows, columns) = if is_row_major {
                    (vectors, width)
                } else {
                    (width, vectors)
                };
                let stride = registers_each * self.set.register_bytes();
                Some(Element::Matrix(Matrix {
                    number,
                    rows,
                    columns,
                    is_row_major,
                    stride,
                }))
            }
            _ => None,
        }
    }

    fn structure(&mut self, declared: &Member, registers: u32) -> Option<Element> {
        let mut members = Vec::new();
        let mut first = 0;
        for member in &declared.members {
            let own = member.registers(self.set).min(registers - first);
            members.extend(self.member(member, first, own));
            first += own;
        }
        (!members.is_empty()).then(|| {
            self.structs.push(Struct { name: None, members });
            Element::Struct(self.structs.len() - 1)
        })
    }
}
