//! The contents of a buffer, an image or an input, and their bytes.

use spirv_types::shader_common::ScalarType;

use crate::{
    error::listed,
    kernel::{convert, ones},
    shape::{Form, MOST_BYTES, Placed, Shapes, advance, bits_of},
};

/// A number whose type is decided by where it is put.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A whole number. True is 1.
    Integer(i128),
    /// Any other. It fits an integer type only if it is whole.
    Float(f64),
    /// The bits themselves, whatever the type.
    Bits(u64),
}

impl Number {
    /// The bits of this number as a `scalar`. The error says why it does not fit.
    pub fn to_bits(self, scalar: ScalarType) -> Result<u64, String> {
        let most = ones(bits_of(scalar));
        match self {
            Self::Bits(bits) if bits <= most => Ok(bits),
            Self::Bits(bits) => Err(format!("{bits:#x} does not fit {scalar}")),
            Self::Integer(value) if scalar.is_float() => Self::Float(value as f64).to_bits(scalar),
            Self::Float(value) if scalar.is_float() => Ok(convert::from_f64(value, bits_of(scalar))),
            // Either sign fits either kind of integer, since kernels do not say which theirs are.
            Self::Integer(value) if (-i128::from(most / 2) - 1..=most.into()).contains(&value) => {
                Ok(value as u64 & most)
            }
            Self::Integer(value) => Err(format!("{value} does not fit {scalar}")),
            Self::Float(value) if value.fract() == 0.0 => Self::Integer(value as i128).to_bits(scalar),
            Self::Float(value) => Err(format!("{value} does not fit {scalar}")),
        }
    }

    /// This number plus `times` steps. Integers wrap.
    fn stepped(self, step: Self, times: u64, scalar: ScalarType) -> Result<u64, String> {
        let bits = bits_of(scalar);
        if !scalar.is_float() {
            return Ok(self
                .to_bits(scalar)?
                .wrapping_add(step.to_bits(scalar)?.wrapping_mul(times))
                & ones(bits));
        }
        let exact = |number: Self| match number {
            Self::Bits(value) => convert::to_f64(value, bits),
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
        };
        Ok(convert::from_f64(exact(self) + exact(step) * times as f64, bits))
    }
}

impl From<bool> for Number {
    fn from(value: bool) -> Self {
        Self::Integer(value.into())
    }
}

/// A Rust number that a shader has too.
pub trait Element: Copy {
    /// The shader's type.
    const SCALAR: ScalarType;
    /// Its bits, with zeros above them.
    fn to_bits(self) -> u64;
    /// The number with these low bits.
    fn from_bits(bits: u64) -> Self;
}

macro_rules! elements {
    ($($type:ty = $scalar:ident, $number:ident;)*) => {$(
        impl Element for $type {
            const SCALAR: ScalarType = ScalarType::$scalar;

            #[inline]
            fn to_bits(self) -> u64 {
                crate::memory::from_bytes(&self.to_le_bytes())
            }

            #[inline]
            fn from_bits(bits: u64) -> Self {
                Self::from_le_bytes(std::array::from_fn(|at| bits.to_le_bytes()[at]))
            }
        }

        impl From<$type> for Number {
            fn from(value: $type) -> Self {
                Self::$number(value.into())
            }
        }
    )*};
}

elements! {
    u8 = U8, Integer; u16 = U16, Integer; u32 = U32, Integer; u64 = U64, Integer;
    i8 = I8, Integer; i16 = I16, Integer; i32 = I32, Integer; i64 = I64, Integer;
    half::f16 = F16, Float; f32 = F32, Float; f64 = F64, Float;
}

/// A value that is laid out as the shader declares.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// A scalar.
    Number(Number),
    /// The parts of a composite in order, or all its scalars. Those left out are 0.
    List(Vec<Literal>),
    /// Members of a struct, by name. Those left out are 0.
    Members(Vec<(String, Literal)>),
}

/// What [`Data`] is made from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Contents {
    /// Nothing but zeros.
    #[default]
    Empty,
    /// Numbers, one after the other.
    Numbers(Vec<Number>),
    /// The members of a block.
    Members(Literal),
    /// The bytes themselves.
    Bytes(Vec<u8>),
}

/// The contents of a buffer, an image or an input. Arrays, slices and vectors of numbers convert to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    /// What it is made from.
    pub contents: Contents,
    /// The type of the numbers, and of the result. By default, the shader's.
    pub scalar: Option<ScalarType>,
    /// Repeats [`Contents::Numbers`] up to this many.
    pub count: Option<u64>,
    /// Added to the numbers each time that they repeat.
    pub step: Option<Number>,
    /// Pads with zeros to this size.
    pub bytes: Option<u64>,
}

impl<T: Element> FromIterator<T> for Data {
    fn from_iter<I: IntoIterator<Item = T>>(numbers: I) -> Self {
        let numbers = numbers.into_iter();
        let mut bytes = Vec::with_capacity(numbers.size_hint().0 * size_of::<T>());
        numbers.for_each(|number| bytes.extend_from_slice(&number.to_bits().to_le_bytes()[..size_of::<T>()]));
        Self {
            contents: Contents::Bytes(bytes),
            scalar: Some(T::SCALAR),
            ..Self::default()
        }
    }
}

impl<T: Element> From<&[T]> for Data {
    fn from(numbers: &[T]) -> Self {
        numbers.iter().copied().collect()
    }
}

impl<T: Element> From<Vec<T>> for Data {
    fn from(numbers: Vec<T>) -> Self {
        numbers.into_iter().collect()
    }
}

impl<T: Element, const N: usize> From<[T; N]> for Data {
    fn from(numbers: [T; N]) -> Self {
        numbers.into_iter().collect()
    }
}

impl<T: Element, const N: usize, const ROWS: usize> From<[[T; N]; ROWS]> for Data {
    fn from(rows: [[T; N]; ROWS]) -> Self {
        rows.as_flattened().into()
    }
}

fn too_large() -> String {
    format!("it has more than {} bytes", crate::limits::RESOURCE_BYTES.most)
}

impl Data {
    /// `count` zeros of a type.
    pub fn zeros<T: Element>(count: usize) -> Self {
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        Self {
            scalar: Some(T::SCALAR),
            bytes: Some(bytes),
            ..Self::default()
        }
    }

    /// Whether it says nothing of the contents or their size.
    pub fn is_absent(&self) -> bool {
        self.contents == Contents::Empty && self.bytes.is_none()
    }

    /// The bytes. Numbers that have no type of their own are `scalar`s. The error says what does not fit.
    pub fn to_bytes(&self, scalar: ScalarType) -> Result<Vec<u8>, String> {
        self.encode(|_| scalar, None)
    }

    /// `scalar_at` gives the type at an offset, and `block` the layout of members.
    pub(crate) fn encode(
        &self,
        scalar_at: impl Fn(u32) -> ScalarType,
        block: Option<(&Shapes, Placed)>,
    ) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        match (&self.contents, block) {
            (Contents::Numbers(numbers), _) => self.encode_numbers(numbers, &scalar_at, &mut bytes)?,
            _ if self.count.is_some() || self.step.is_some() => {
                return Err("`count` and `step` need numbers".into());
            }
            (Contents::Empty, _) => {}
            (Contents::Bytes(given), _) => bytes.clone_from(given),
            (Contents::Members(members), Some((shapes, placed))) => {
                grow(&mut bytes, shapes[placed.shape].bytes.into())?;
                members.write(shapes, placed, 0, &mut bytes)?;
            }
            (Contents::Members(_), None) => return Err("only a block has `members`".into()),
        }
        match self.bytes {
            Some(size) if size < bytes.len() as u64 => {
                Err(format!("`bytes` is {size}, but the data has {}", bytes.len()))
            }
            size => grow(&mut bytes, size.unwrap_or(0)).map(|()| bytes),
        }
    }

    fn encode_numbers(
        &self,
        numbers: &[Number],
        scalar_at: &dyn Fn(u32) -> ScalarType,
        bytes: &mut Vec<u8>,
    ) -> Result<(), String> {
        let count = self.count.unwrap_or(numbers.len() as u64);
        let type_at = |offset: usize| self.scalar.unwrap_or_else(|| scalar_at(offset as u32));
        if count.saturating_mul((bits_of(type_at(0)) / 8).into()) > crate::limits::RESOURCE_BYTES.most {
            return Err(too_large());
        }
        if numbers.is_empty() && count > 0 {
            return Err("`count` needs a number to repeat".into());
        }
        if let (Some(scalar), None, true) = (self.scalar, self.step, count > numbers.len() as u64) {
            Self {
                count: None,
                ..self.clone()
            }
            .encode_numbers(numbers, &|_| scalar, bytes)?;
            let size = count as usize * usize::from(bits_of(scalar) / 8);
            *bytes = bytes.repeat(size.div_ceil(bytes.len()));
            bytes.truncate(size);
            return Ok(());
        }
        let repeated = (0..).flat_map(|times| numbers.iter().map(move |number| (times, number)));
        for (times, number) in repeated.take(count as usize) {
            let scalar = type_at(bytes.len());
            let value = match self.step {
                Some(step) if times > 0 => number.stepped(step, times, scalar)?,
                _ => number.to_bits(scalar)?,
            };
            bytes.extend_from_slice(&value.to_le_bytes()[..(bits_of(scalar) / 8).into()]);
        }
        Ok(())
    }
}

/// Pads `bytes` with zeros to at least `size`.
pub(crate) fn grow(bytes: &mut Vec<u8>, size: u64) -> Result<(), String> {
    if size > crate::limits::RESOURCE_BYTES.most {
        return Err(too_large());
    }
    bytes.resize(bytes.len().max(size as usize), 0);
    Ok(())
}

impl Literal {
    fn write(&self, shapes: &Shapes, placed: Placed, offset: u32, bytes: &mut Vec<u8>) -> Result<(), String> {
        let is_number = |part: &Self| matches!(part, Self::Number(_));
        match self {
            Self::Members(given) => given.iter().try_for_each(|(name, value)| {
                let members = shapes.members_of(placed.shape);
                let Some(member) = members.iter().find(|member| member.name == *name) else {
                    return Err(format!(
                        "there is no member `{name}`; there are: {}",
                        listed(members.iter().map(|member| &member.name))
                    ));
                };
                value
                    .write(shapes, member.placed, advance(offset, 1, member.offset), bytes)
                    .map_err(|why| format!("in `{name}`: {why}"))
            }),
            Self::List(parts) if !parts.iter().all(is_number) => {
                parts.iter().zip(0..).try_for_each(|(value, index)| {
                    let (part, within) = shapes
                        .part(placed, index)
                        .ok_or_else(|| format!("it has room for {index}, not {}", parts.len()))?;
                    value.write(shapes, part, advance(offset, 1, within), bytes)
                })
            }
            Self::List(numbers) => write_scalars(&mut numbers.iter(), shapes, placed, offset, bytes),
            Self::Number(_) => write_scalars(
                &mut std::slice::from_ref(self).iter(),
                shapes,
                placed,
                offset,
                bytes,
            ),
        }
    }
}

fn write_scalars(
    numbers: &mut std::slice::Iter<'_, Literal>,
    shapes: &Shapes,
    placed: Placed,
    offset: u32,
    bytes: &mut Vec<u8>,
) -> Result<(), String> {
    let given = numbers.len();
    fill(numbers, shapes, placed, offset, bytes)?;
    match numbers.len() {
        0 => Ok(()),
        left => Err(format!("it has room for {} numbers, not {given}", given - left)),
    }
}

/// Puts numbers into the scalars of a value, for as long as there are both.
fn fill(
    numbers: &mut std::slice::Iter<'_, Literal>,
    shapes: &Shapes,
    placed: Placed,
    offset: u32,
    bytes: &mut Vec<u8>,
) -> Result<(), String> {
    let scalar = match shapes[placed.shape].form {
        Form::Scalar(scalar) => scalar,
        Form::Pointer { .. } => ScalarType::U64,
        _ => {
            let is_hollow = shapes
                .sequence(placed)
                .is_some_and(|sequence| shapes[sequence.element.shape].scalars == 0);
            for (part, within) in (0..MOST_BYTES).map_while(|index| shapes.part(placed, index)) {
                if numbers.len() == 0 || is_hollow {
                    break;
                }
                if shapes[part.shape].scalars > 0 || shapes.runtime_array(part).is_some() {
                    fill(numbers, shapes, part, advance(offset, 1, within), bytes)?;
                }
            }
            return Ok(());
        }
    };
    if let Some(Literal::Number(number)) = numbers.next() {
        let size = usize::from(bits_of(scalar) / 8);
        grow(bytes, u64::from(offset) + size as u64)?;
        bytes[offset as usize..][..size].copy_from_slice(&number.to_bits(scalar)?.to_le_bytes()[..size]);
    }
    Ok(())
}
