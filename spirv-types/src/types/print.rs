//! The printed form of a type.

use std::fmt::{self, Formatter};

use shader_common::text::Printable;

use super::{Type, TypeId, TypeKind};
use crate::grammar;

/// Past this many types, the rest is `...`: shared types can make the whole form exponentially long.
const MOST_TYPES: u32 = 1 << 16;
/// The same for the brief form, which is a table's cell.
const MOST_BRIEF_TYPES: u32 = 32;
/// Pointers can chain further than types can nest.
const MOST_LEVELS: usize = 256;

/// One name may be printed for each use of its type, so a huge one is cut.
fn shortened(name: &str) -> Printable<'_> {
    Printable(&name[..name.floor_char_boundary(256)])
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_brief = f.alternate();
        let left = if is_brief { MOST_BRIEF_TYPES } else { MOST_TYPES };
        Printer {
            f,
            is_brief,
            left,
            open: Vec::new(),
        }
        .print(*self)
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{self:#}")
    }
}

struct Printer<'a, 'f> {
    f: &'a mut Formatter<'f>,
    is_brief: bool,
    left: u32,
    /// The types being printed, outermost first.
    open: Vec<TypeId>,
}

impl Printer<'_, '_> {
    fn print(&mut self, ty: Type<'_>) -> fmt::Result {
        if self.left == 0 || self.open.len() == MOST_LEVELS {
            return self.f.write_str("...");
        }
        self.left -= 1;
        if ty.is_struct() && (self.is_brief || self.open.contains(&ty.handle())) {
            return self.struct_name(ty);
        }
        self.open.push(ty.handle());
        self.structure(ty)?;
        self.open.pop();
        Ok(())
    }

    fn struct_name(&mut self, ty: Type<'_>) -> fmt::Result {
        match (ty.name(), ty.id()) {
            (Some(name), _) => write!(self.f, "{}", shortened(name)),
            (None, Some(id)) => write!(self.f, "struct {id}"),
            (None, None) => self.f.write_str("struct"),
        }
    }

    fn then(&mut self, inner: Type<'_>, suffix: fmt::Arguments<'_>) -> fmt::Result {
        self.print(inner)?;
        self.f.write_fmt(suffix)
    }

    fn list<'t>(&mut self, types: impl Iterator<Item = Type<'t>>, close: &str) -> fmt::Result {
        for (index, ty) in types.enumerate() {
            self.f.write_str(if index == 0 { "" } else { "," })?;
            let is_cut = self.left == 0;
            self.print(ty)?;
            if is_cut {
                break;
            }
        }
        self.f.write_str(close)
    }

    fn structure(&mut self, ty: Type<'_>) -> fmt::Result {
        let at = |handle| ty.types.at(handle);
        let number = |known: Option<u64>| known.map_or_else(|| "?".to_owned(), |known| known.to_string());
        match ty.kind() {
            TypeKind::Vector { component, count } => self.then(at(component), format_args!("v{count}")),
            TypeKind::Matrix { column, columns } => {
                let (column, rows) = (at(column), number(at(column).element_count()));
                self.then(
                    column.scalar_type().unwrap_or(column),
                    format_args!(" mat{columns}x{rows}"),
                )
            }
            TypeKind::SampledImage { image } => {
                self.f.write_str("sampled ")?;
                self.print(at(image))
            }
            TypeKind::Array { element, length } => {
                self.then(at(element), format_args!("[{}]", number(length.value().ok())))
            }
            TypeKind::RuntimeArray { element } => self.then(at(element), format_args!("[]")),
            TypeKind::Struct => {
                self.f.write_str("struct {")?;
                self.list(ty.members().map(|member| member.ty()), "}")
            }
            TypeKind::Pointer {
                pointee: Some(pointee),
                ..
            } => self.then(at(pointee), format_args!("*")),
            TypeKind::Function { result } => {
                self.then(at(result), format_args!(" function ("))?;
                self.list(ty.parameters(), ")")
            }
            TypeKind::CooperativeMatrix {
                component,
                rows,
                columns,
                ..
            } => {
                let [rows, columns] = [rows, columns].map(|count| number(count.map(u64::from)));
                self.then(at(component), format_args!(" coopmat{rows}x{columns}"))
            }
            TypeKind::Tensor { element, .. } => self.then(at(element), format_args!(" tensor")),
            _ => self.leaf(ty),
        }
    }

    fn leaf(&mut self, ty: Type<'_>) -> fmt::Result {
        let f = &mut *self.f;
        match ty.kind() {
            TypeKind::Void => f.write_str("void"),
            TypeKind::Bool => f.write_str("bool"),
            TypeKind::Int { width, signed: false } if self.is_brief => write!(f, "uint{width}"),
            TypeKind::Int { width, .. } => write!(f, "int{width}"),
            TypeKind::Float {
                width,
                encoding: None,
            } => write!(f, "float{width}"),
            TypeKind::Float {
                width,
                encoding: Some(encoding),
            } => write!(f, "float{width}<{encoding}>"),
            TypeKind::Image(image) => write!(f, "image {} {}", image.dim, image.format),
            TypeKind::Sampler => f.write_str("sampler"),
            TypeKind::Pointer { .. } => f.write_str("untyped*"),
            TypeKind::AccelerationStructure => f.write_str("acceleration structure"),
            TypeKind::RayQuery => f.write_str("ray query"),
            TypeKind::Opaque => write!(f, "opaque {}", shortened(ty.name().unwrap_or("struct"))),
            TypeKind::Event => f.write_str("event"),
            TypeKind::DeviceEvent => f.write_str("device event"),
            TypeKind::ReserveId => f.write_str("reserve id"),
            TypeKind::Queue => f.write_str("queue"),
            TypeKind::Pipe { access } => write!(f, "pipe {access}"),
            TypeKind::PipeStorage => f.write_str("pipe storage"),
            TypeKind::NamedBarrier => f.write_str("named barrier"),
            TypeKind::Other { opcode } => match grammar::instruction(opcode) {
                Some(entry) => f.write_str(entry.name()),
                None => write!(f, "type with opcode {opcode}"),
            },
            _ => Ok(()),
        }
    }
}
