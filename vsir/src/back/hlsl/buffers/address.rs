//! Finds the variable at an address.
//!
//! A compiler turned `lights[i].colour` into `i * 48 + 16`. So an address is kept as a sum of multiples, and each
//! array on the way down takes the terms that are multiples of its stride.

use shader_common::{
    ScalarType,
    buffers::{self, Element, Matrix, Number},
};

use super::{Layout, Layouts, Named};
use crate::{
    back::hlsl::{
        build, shorts,
        syntax::{Expression, Function, Kind, Operator, Type},
    },
    ir::Word,
};

/// Bytes from the start of something.
#[derive(Clone, Debug, Default)]
pub(in crate::back::hlsl) struct Address {
    pub constant: i64,
    /// Integers that are added, each with what it is multiplied by.
    pub terms: Vec<(Expression, i64)>,
    /// Where the instruction itself pointed, which tells the array whatever was added to its index.
    pub hint: i64,
    /// The width of what is there.
    pub word: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::back::hlsl) enum Access {
    Read,
    /// The result must be something that can be assigned to.
    Write,
}

impl Address {
    /// The address of a later word.
    pub(in crate::back::hlsl) fn word(&self, lane: u8) -> Self {
        let bytes = i64::from(self.word.bytes()) * i64::from(lane);
        Self {
            constant: self.constant + bytes,
            terms: self.terms.clone(),
            hint: self.hint + bytes,
            word: self.word,
        }
    }

    /// Takes out the index into `length` things that are `stride` apart. `None` if it is past their end.
    pub(in crate::back::hlsl) fn take_index(&mut self, stride: u32, length: u32) -> Option<Expression> {
        let stride = i64::from(stride.max(1));
        let fixed = self.constant.div_euclid(stride);
        self.constant = self.constant.rem_euclid(stride);

        let mut sum: Option<Expression> = None;
        for (value, factor) in self.terms.extract_if(.., |(_, factor)| *factor % stride == 0) {
            let factor = build::constant(value.ty, (factor / stride) as u32);
            let term = build::infix(Operator::Multiply, value, factor);
            sum = Some(match sum {
                Some(sum) => {
                    let term = build::reinterpret(term, sum.ty.scalar);
                    build::infix(Operator::Add, sum, term)
                }
                None => term,
            });
        }
        let Some(sum) = sum else {
            return (0..length.into())
                .contains(&fixed)
                .then(|| build::uint(fixed as u32));
        };
        let fixed = build::constant(sum.ty, fixed as u32);
        Some(build::infix(Operator::Add, sum, fixed))
    }

    /// Whether a term could lead from one of `length` things into the next, and none was seen to pick among them.
    fn may_cross(&self, stride: u32, length: u32) -> bool {
        length > 1
            && !self.terms.is_empty()
            && self
                .terms
                .iter()
                .all(|(_, factor)| factor % i64::from(stride.max(1)) != 0)
    }

    /// Divides a lone term, such as a count of rows, into an index of things `stride` apart and what is left.
    fn divide(&mut self, stride: u32) -> Option<()> {
        let [(value, unit)] = &mut self.terms[..] else {
            return None;
        };
        let count = (i64::from(stride) % *unit == 0).then(|| build::uint(stride / *unit as u32))?;
        let units = build::infix(
            Operator::Add,
            build::reinterpret(value.take(), ScalarType::U32),
            build::uint(self.constant.div_euclid(*unit) as u32),
        );
        self.constant = self.constant.rem_euclid(*unit);
        *value = build::infix(Operator::Remainder, units.clone(), count.clone());
        self.terms
            .push((build::infix(Operator::Divide, units, count), stride.into()));
        Some(())
    }

    /// What is in padding, unless a term could lead out of it.
    fn padding(&self) -> Option<Expression> {
        self.terms.is_empty().then(|| build::uint(0))
    }
}

impl Layouts<'_> {
    /// The word at an address, as a scalar of its variable's type. An element's padding is a literal 0, and 16 bits are read as a `uint`.
    ///
    /// `element` is what has the layout, unless that is of variables. `None` if no path leads there.
    pub(in crate::back::hlsl) fn word(
        &self,
        layout: &Layout,
        element: &Expression,
        address: Address,
        access: Access,
    ) -> Option<Expression> {
        let half = |lane| {
            let low = Address {
                word: Word::Bits16,
                ..address.clone()
            };
            self.scalar(layout, element, low.word(lane), access)
        };
        let is_pair = address.word == Word::Bits32 && access == Access::Read;
        let word = self.scalar(layout, element, address.clone(), access);
        // The program that binds a constant buffer may fill what no variable names.
        if matches!(layout, Layout::Variables(_))
            && word.as_ref().is_some_and(|it| it.constant().is_some())
            && is_pair
        {
            return None;
        }
        word.or_else(|| Some(shorts::pair(half(0).filter(|_| is_pair)?, half(1)?)))
    }

    fn scalar(
        &self,
        layout: &Layout,
        element: &Expression,
        address: Address,
        access: Access,
    ) -> Option<Expression> {
        match layout {
            Layout::Element(ty) => self.descend(element.clone(), ty, address, access),
            Layout::Variables(place) => {
                let variables = &self.structs[*place];
                let within = |offset| {
                    let Some((member, name)) = member_at(variables, offset) else {
                        return address.padding();
                    };
                    let inner = Address {
                        constant: address.constant - i64::from(member.offset),
                        ..address.clone()
                    };
                    self.descend(
                        Expression::leaf(Type::OPAQUE, Kind::Global(*name)),
                        &member.ty,
                        inner,
                        access,
                    )
                };
                // An instruction that points at the buffer's start may have had its variable added to the index.
                let is_hint_sure = address.hint >= 16 && !address.terms.is_empty();
                let [first, second] = if is_hint_sure {
                    [address.hint, address.constant]
                } else {
                    [address.constant, address.hint]
                };
                within(first).or_else(|| within(Some(second).filter(|_| !address.terms.is_empty())?))
            }
        }
    }

    fn descend(
        &self,
        mut path: Expression,
        ty: &buffers::Type,
        mut address: Address,
        access: Access,
    ) -> Option<Expression> {
        for array in &ty.arrays {
            // In a struct, what is left would not tell the member.
            if address.may_cross(array.stride, array.length) {
                address
                    .divide(array.stride)
                    .filter(|()| !matches!(ty.element, Element::Struct(_)))?;
            }
            let Some(position) = address.take_index(array.stride, array.length) else {
                return address.padding();
            };
            path = build::index(path, position, Type::OPAQUE);
        }
        match ty.element {
            Element::Scalar(number) => component(typed(path, number, 1), number, &address, access),
            Element::Vector(number, width) => component(typed(path, number, width), number, &address, access),
            Element::Matrix(matrix) => in_matrix(path, matrix, address, access),
            Element::Struct(place) => {
                let Some((member, name)) = member_at(&self.structs[place], address.constant) else {
                    return address.padding();
                };
                address.constant -= i64::from(member.offset);
                self.descend(
                    build::member(path, *name, Type::OPAQUE),
                    &member.ty,
                    address,
                    access,
                )
            }
        }
    }
}

/// The last member that starts at or before an offset.
fn member_at(named: &Named, offset: i64) -> Option<&(buffers::Member, crate::back::source::names::Name)> {
    named.members[..named
        .members
        .partition_point(|(member, _)| i64::from(member.offset) <= offset)]
        .last()
}

fn typed(path: Expression, number: Number, width: u8) -> Expression {
    Expression {
        ty: Type::new(number.scalar, width),
        ..path
    }
}

fn in_matrix(path: Expression, matrix: Matrix, mut address: Address, access: Access) -> Option<Expression> {
    let Matrix {
        number,
        rows,
        columns,
        ..
    } = matrix;
    let (vectors, width) = matrix.stored_vectors();
    let whole = Expression {
        ty: Type {
            scalar: number.scalar,
            width: columns,
            rows,
        },
        ..path
    };
    let Some(position) = address.take_index(matrix.stride, vectors.into()) else {
        return address.padding();
    };
    let vector = Type::new(number.scalar, width);
    if matrix.is_row_major {
        return component(build::index(whole, position, vector), number, &address, access);
    }
    if access == Access::Read {
        let columns = build::call(
            Type {
                rows: vectors,
                ..vector
            },
            Function::Transpose,
            [whole],
        );
        return component(build::index(columns, position, vector), number, &address, access);
    }
    let row = address.take_index(number.size(), rows.into())?;
    let cell = build::index(
        build::index(whole, row, vector.wide(columns)),
        position,
        vector.wide(1),
    );
    component(cell, number, &address, access)
}

/// The word of a scalar or a vector.
fn component(whole: Expression, number: Number, address: &Address, access: Access) -> Option<Expression> {
    let size = i64::from(number.size());
    let is_word_of_long = size == 8 && address.word == Word::Bits32;
    if !address.terms.is_empty() || address.constant < 0 {
        return None;
    }
    let Some(lane) = u8::try_from(address.constant / size)
        .ok()
        .filter(|&lane| lane < whole.ty.width)
    else {
        return address.padding();
    };
    if size != i64::from(address.word.bytes()) && !is_word_of_long {
        return None;
    }
    let scalar = build::swizzle(whole, &[lane]);
    Some(match (size, access) {
        _ if is_word_of_long => build::swizzle(
            build::reinterpret(scalar, ScalarType::U32),
            &[(address.constant / 4 % 2) as u8],
        ),
        (_, Access::Write) => scalar,
        (2, Access::Read) => shorts::to_bits(scalar),
        // The code tests a stored bool against 0, and works on a `min16float` at full precision.
        (_, Access::Read) if number.scalar == ScalarType::Bool => build::convert(scalar, ScalarType::U32),
        (_, Access::Read) if number.min_bits.is_some() && number.scalar.is_float() => {
            Expression::new(scalar.ty, Kind::Convert, [scalar])
        }
        (_, Access::Read) => scalar,
    })
}
