//! How types and values are spelled.

use std::fmt::{self, Display, Formatter};

use super::text::{Identifier, commas};
use crate::{AddressSpace, Module, Name, Scope, Type, TypeId, TypeList, ValueId, ValueKind};

/// What a function calls one of its values or blocks.
#[derive(Clone, Copy)]
pub(super) enum Label {
    Number(u32),
    Name(Name),
}

#[derive(Clone, Copy)]
pub(super) struct Spelling<'a> {
    pub module: &'a Module,
    pub scope: Scope<'a>,
    /// For each of the function's own values.
    pub labels: &'a [Label],
    /// How many constants this one is inside.
    pub depth: u32,
}

impl<'a> Spelling<'a> {
    pub fn of_module(module: &'a Module) -> Self {
        Self {
            module,
            scope: module.scope(),
            labels: &[],
            depth: 0,
        }
    }

    pub fn label(self, label: Label) -> impl Display {
        fmt::from_fn(move |f| match label {
            Label::Number(number) => number.fmt(f),
            Label::Name(name) => Identifier(self.scope.name(name)).fmt(f),
        })
    }

    /// A name of the module. What has none is called by its id.
    pub fn symbol(self, name: Name, id: u32) -> impl Display {
        self.label(if name.is_empty() {
            Label::Number(id)
        } else {
            Label::Name(name)
        })
    }

    pub fn ty(self, id: TypeId) -> impl Display {
        fmt::from_fn(move |f| self.write_type(id, f))
    }

    fn write_type(self, id: TypeId, f: &mut Formatter<'_>) -> fmt::Result {
        match self.scope.ty(id) {
            Type::Void => f.write_str("void"),
            Type::Label => f.write_str("label"),
            Type::Metadata => f.write_str("metadata"),
            Type::Integer { bits } => write!(f, "i{bits}"),
            Type::Float { bits: 16 } => f.write_str("half"),
            Type::Float { bits: 32 } => f.write_str("float"),
            Type::Float { .. } => f.write_str("double"),
            Type::Pointer {
                to,
                space: AddressSpace::PRIVATE,
            } => write!(f, "{}*", self.ty(to)),
            Type::Pointer { to, space } => write!(f, "{} addrspace({})*", self.ty(to), space.0),
            Type::Array { length, element } => write!(f, "[{length} x {}]", self.ty(element)),
            Type::Vector { length, element } => write!(f, "<{length} x {}>", self.ty(element)),
            Type::Struct { name: Some(name), .. } | Type::Opaque { name } => {
                write!(f, "%{}", self.symbol(name, id.0))
            }
            Type::Struct {
                name: None,
                members,
                packed,
            } => self.members(members, packed).fmt(f),
            Type::Exchanged { old } => write!(f, "{{ {}, i1 }}", self.ty(old)),
            Type::Function {
                result,
                parameters,
                variadic,
            } => {
                let dots = if !variadic {
                    ""
                } else if parameters.is_empty() {
                    "..."
                } else {
                    ", ..."
                };
                write!(f, "{} ({}{dots})", self.ty(result), self.types(parameters))
            }
        }
    }

    pub fn types(self, list: TypeList) -> impl Display {
        commas(self.scope.types(list).iter().map(move |&id| self.ty(id)))
    }

    pub fn members(self, members: TypeList, packed: bool) -> impl Display {
        let [open, close] = if packed { ["<{", "}>"] } else { ["{", "}"] };
        let space = if members.is_empty() { "" } else { " " };
        fmt::from_fn(move |f| write!(f, "{open}{space}{}{space}{close}", self.types(members)))
    }

    pub fn type_of(self, id: ValueId) -> impl Display {
        self.ty(self.scope.value(id).ty)
    }

    /// The type that a pointer points to, or a value's own.
    pub fn pointee_of(self, id: ValueId) -> impl Display {
        self.ty(match self.scope.type_of(id) {
            Type::Pointer { to, .. } => to,
            _ => self.scope.value(id).ty,
        })
    }

    /// A value after its type.
    pub fn typed(self, id: ValueId) -> impl Display {
        let star = if matches!(self.scope.value(id).kind, ValueKind::Function(_)) {
            "*"
        } else {
            ""
        };
        fmt::from_fn(move |f| write!(f, "{}{star} {}", self.type_of(id), self.value(id)))
    }

    pub fn typed_list(self, values: &'a [ValueId]) -> impl Display {
        commas(values.iter().map(move |&id| self.typed(id)))
    }

    pub fn value(self, id: ValueId) -> impl Display {
        fmt::from_fn(move |f| {
            Self {
                depth: self.depth + 1,
                ..self
            }
            .write_value(id, f)
        })
    }

    fn write_value(self, id: ValueId, f: &mut Formatter<'_>) -> fmt::Result {
        if self.depth > self.module.limits.type_depth {
            return Err(fmt::Error);
        }
        let value = self.scope.value(id);
        let ty = self.scope.ty(value.ty);
        match value.kind {
            ValueKind::Global(global) => write!(f, "@{}", self.symbol(self.module.global(global).name, id.0)),
            ValueKind::Function(function) => {
                write!(f, "@{}", self.symbol(self.module.function(function).name, id.0))
            }
            ValueKind::Argument(_) | ValueKind::Instruction(_) => {
                write!(
                    f,
                    "%{}",
                    self.label(self.labels[id.index() - self.module.scope().value_count()])
                )
            }
            ValueKind::Undef => f.write_str("undef"),
            ValueKind::Scalar(bits) => scalar(ty, bits).fmt(f),
            ValueKind::Zero if matches!(ty, Type::Pointer { .. }) => f.write_str("null"),
            ValueKind::Zero => f.write_str("zeroinitializer"),
            ValueKind::Aggregate(members) => aggregate(ty, &self.typed_list(self.scope.values(members)), f),
            ValueKind::Data(words) => {
                let (Type::Array { element, .. } | Type::Vector { element, .. }) = ty else {
                    return Err(fmt::Error);
                };
                let item = |&bits: &u64| {
                    fmt::from_fn(move |f| {
                        write!(f, "{} {}", self.ty(element), scalar(self.scope.ty(element), bits))
                    })
                };
                aggregate(ty, &commas(self.scope.words(words).iter().map(item)), f)
            }
            ValueKind::Cast { op, value: from } => {
                write!(f, "{} ({} to {})", op.name(), self.typed(from), self.ty(value.ty))
            }
            ValueKind::Binary { op, lhs, rhs } => {
                let name = op
                    .float_name()
                    .filter(|_| matches!(ty, Type::Float { .. }))
                    .unwrap_or(op.name());
                write!(f, "{name} ({}, {})", self.typed(lhs), self.typed(rhs))
            }
            ValueKind::Gep {
                in_bounds,
                base,
                indices,
            } => {
                let in_bounds = if in_bounds { "inbounds " } else { "" };
                let indices = self.typed_list(self.scope.values(indices));
                write!(
                    f,
                    "getelementptr {in_bounds}({}, {}, {indices})",
                    self.pointee_of(base),
                    self.typed(base)
                )
            }
        }
    }
}

fn aggregate(ty: Type, members: &dyn Display, f: &mut Formatter<'_>) -> fmt::Result {
    match ty {
        Type::Array { .. } => write!(f, "[{members}]"),
        Type::Vector { .. } => write!(f, "<{members}>"),
        Type::Struct { packed: true, .. } => write!(f, "<{{ {members} }}>"),
        _ => write!(f, "{{ {members} }}"),
    }
}

fn scalar(ty: Type, bits: u64) -> impl Display {
    fmt::from_fn(move |f| match ty {
        Type::Integer { bits: 1 } => (bits != 0).fmt(f),
        Type::Integer { bits: width } => ((bits << (64 - width)) as i64 >> (64 - width)).fmt(f),
        Type::Float { bits: 16 } => write!(f, "0xH{bits:04X}"),
        Type::Float { bits: 32 } => float(widened(bits as u32), f),
        _ => float(bits, f),
    })
}

/// A float's bits as a double's. A cast could change a NaN's payload.
fn widened(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if value.is_nan() {
        u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29
    } else {
        f64::from(value).to_bits()
    }
}

/// As C's `%e` if those seven digits are exact, else as the bits.
fn float(bits: u64, f: &mut Formatter<'_>) -> fmt::Result {
    let text = format!("{:.6e}", f64::from_bits(bits));
    let parts = text
        .split_once('e')
        .filter(|_| text.parse::<f64>().map(f64::to_bits) == Ok(bits));
    match parts.map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => write!(f, "{digits}e{exponent:+03}"),
        _ => write!(f, "0x{bits:016X}"),
    }
}
