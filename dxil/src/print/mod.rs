//! A module as text, in LLVM 3.7's syntax.

mod code;
mod summary;
mod text;
mod values;

use std::{collections::HashMap, fmt::Write};

use shader_common::{Limit, Limits};

pub(crate) use self::code::{ORDERINGS, flag_names};
use self::{
    text::{Bounded, Escaped, Identifier},
    values::Spelling,
};
use crate::{
    AddressSpace, Attribute, Body, Error, ErrorKind, FunctionId, Metadata, MetadataId, MetadataList, Module,
    Result, Type, TypeId,
};

/// LLVM's numbers for the attributes that DXIL's functions have.
pub(crate) const ATTRIBUTES: [(u32, &str); 8] = [
    (2, "alwaysinline"),
    (12, "noduplicate"),
    (14, "noinline"),
    (17, "noreturn"),
    (18, "nounwind"),
    (20, "readnone"),
    (21, "readonly"),
    (45, "argmemonly"),
];

/// LLVM's numbers for linkages, but for 0, which is external.
pub(crate) const LINKAGES: [(u8, &str); 6] = [
    (2, "appending"),
    (3, "internal"),
    (9, "private"),
    (16, "weak"),
    (17, "weak_odr"),
    (19, "linkonce_odr"),
];

/// The text of a `DXIL`, `ILDB` or `STAT` part, or of bare bitcode, that is at `offset` in its file.
///
/// Comments list the signatures and resources, and name each operation and its arguments. Debug
/// information and the attributes of parameters and calls are left out.
pub fn disassemble(data: &[u8], offset: usize, limits: &Limits) -> Result<String> {
    Module::parse(data, offset, limits)?.to_text()
}

impl Module {
    /// The text that [`disassemble`] gives.
    pub fn to_text(&self) -> Result<String> {
        let mut nodes = 0..;
        let number = |(item, _): &(Metadata, u32)| match item {
            Metadata::Node { .. } | Metadata::Debug(_) => nodes.next().unwrap_or_default(),
            Metadata::String(_) | Metadata::Value(_) => 0,
        };
        let mut printer = Printer {
            module: self,
            node_numbers: self.contents.metadata.iter().map(number).collect(),
            kinds: self
                .contents
                .attachment_kinds
                .iter()
                .map(|&(kind, name)| (kind, self.scope().name(name)))
                .collect(),
            out: Bounded::new(self.limits.output_bytes as usize),
        };
        match printer.module() {
            Ok(()) => Ok(printer.out.text),
            Err(Stop::Unreadable(error)) => Err(error),
            Err(Stop::Unwritable) => Err(self.fault(
                match self.limits.check(Limit::OutputBytes, printer.out.wanted) {
                    Err(limit) => ErrorKind::Limit(limit),
                    Ok(()) => ErrorKind::Malformed("a constant contains itself, or is nested too deeply"),
                },
            )),
        }
    }
}

enum Stop {
    Unreadable(Error),
    Unwritable,
}

impl From<std::fmt::Error> for Stop {
    fn from(_: std::fmt::Error) -> Self {
        Self::Unwritable
    }
}

type Printed = std::result::Result<(), Stop>;

struct Printer<'a> {
    module: &'a Module,
    node_numbers: Vec<u32>,
    kinds: HashMap<u32, &'a [u8]>,
    out: Bounded,
}

fn linkage(number: u8) -> impl std::fmt::Display {
    let known = LINKAGES.iter().find(|(it, _)| *it == number);
    std::fmt::from_fn(move |f| known.map_or(Ok(()), |(_, name)| write!(f, "{name} ")))
}

fn alignment(stored: u8) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| {
        if stored == 0 {
            Ok(())
        } else {
            write!(f, ", align {}", 1_u32 << (stored - 1))
        }
    })
}

impl Printer<'_> {
    fn module(&mut self) -> Printed {
        let scope = self.module.scope();
        summary::write(self.module, &mut self.out)?;
        writeln!(
            self.out,
            "target datalayout = \"{}\"",
            Escaped(scope.name(self.module.contents.data_layout))
        )?;
        writeln!(
            self.out,
            "target triple = \"{}\"",
            Escaped(scope.name(self.module.contents.triple))
        )?;
        self.section(Self::named_types)?;
        self.section(Self::globals)?;

        let mut body = Body::default();
        for function in (0..self.module.functions().len() as u32).map(FunctionId) {
            writeln!(self.out)?;
            self.function(function, &mut body)?;
        }
        self.section(Self::attributes)?;
        self.section(Self::named_metadata)?;
        self.section(Self::nodes)
    }

    /// Puts a blank line before what `write` writes, if that is anything.
    fn section(&mut self, write: fn(&mut Self) -> Printed) -> Printed {
        writeln!(self.out)?;
        let start = self.out.text.len();
        write(self)?;
        if self.out.text.len() == start {
            self.out.text.pop();
        }
        Ok(())
    }

    fn named_types(&mut self) -> Printed {
        let spelling = Spelling::of_module(self.module);
        for id in (0..spelling.scope.type_count() as u32).map(TypeId) {
            match spelling.scope.ty(id) {
                Type::Struct {
                    name: Some(_),
                    members,
                    packed,
                } => {
                    writeln!(
                        self.out,
                        "{} = type {}",
                        spelling.ty(id),
                        spelling.members(members, packed)
                    )?;
                }
                Type::Opaque { .. } => writeln!(self.out, "{} = type opaque", spelling.ty(id))?,
                _ => {}
            }
        }
        Ok(())
    }

    fn globals(&mut self) -> Printed {
        let spelling = Spelling::of_module(self.module);
        for global in self.module.globals() {
            let external = if global.initializer.is_none() && global.linkage == 0 {
                "external "
            } else {
                ""
            };
            write!(
                self.out,
                "{} = {external}{}",
                spelling.value(global.value),
                linkage(global.linkage)
            )?;
            if global.space != AddressSpace::PRIVATE {
                write!(self.out, "addrspace({}) ", global.space.0)?;
            }
            write!(
                self.out,
                "{} {}",
                if global.constant { "constant" } else { "global" },
                spelling.ty(global.pointee)
            )?;
            if let Some(initializer) = global.initializer {
                write!(self.out, " {}", spelling.value(initializer))?;
            }
            writeln!(self.out, "{}", alignment(global.alignment))?;
        }
        Ok(())
    }

    fn attributes(&mut self) -> Printed {
        let contents = &self.module.contents;
        let scope = self.module.scope();
        for (number, list) in contents
            .attribute_lists
            .iter()
            .enumerate()
            .filter(|(_, list)| list.length != 0)
        {
            write!(self.out, "attributes #{number} = {{")?;
            for &attribute in list.of(&contents.attributes) {
                match attribute {
                    Attribute::Known(code, _) => match ATTRIBUTES.iter().find(|(known, _)| *known == code) {
                        Some((_, name)) => write!(self.out, " {name}")?,
                        None => write!(self.out, " attribute{code}")?,
                    },
                    Attribute::Text(key, value) if value.is_empty() => {
                        write!(self.out, " \"{}\"", Escaped(scope.name(key)))?
                    }
                    Attribute::Text(key, value) => {
                        write!(
                            self.out,
                            " \"{}\"=\"{}\"",
                            Escaped(scope.name(key)),
                            Escaped(scope.name(value))
                        )?;
                    }
                }
            }
            writeln!(self.out, " }}")?;
        }
        Ok(())
    }

    fn named_metadata(&mut self) -> Printed {
        for &(name, nodes, _) in &self.module.contents.named_metadata {
            write!(self.out, "!{} = ", Identifier(self.module.scope().name(name)))?;
            self.fields(nodes)?;
        }
        Ok(())
    }

    fn nodes(&mut self) -> Printed {
        for (index, &(item, _)) in self.module.contents.metadata.iter().enumerate() {
            let number = self.node_numbers[index];
            match item {
                Metadata::Node { fields, distinct } => {
                    write!(
                        self.out,
                        "!{number} = {}",
                        if distinct { "distinct " } else { "" }
                    )?;
                    self.fields(fields)?;
                }
                Metadata::Debug(code) => {
                    writeln!(self.out, "!{number} = !{{}}  ; debug information, record {code}")?
                }
                Metadata::String(_) | Metadata::Value(_) => {}
            }
        }
        Ok(())
    }

    fn fields(&mut self, fields: MetadataList) -> Printed {
        self.out.write_str("!{")?;
        for (position, &field) in self.module.node(fields, 0).fields().iter().enumerate() {
            self.out.write_str(if position == 0 { "" } else { ", " })?;
            self.metadata(field)?;
        }
        Ok(writeln!(self.out, "}}")?)
    }

    fn metadata(&mut self, id: Option<MetadataId>) -> std::fmt::Result {
        let Some(id) = id else {
            return self.out.write_str("null");
        };
        match self.module.metadata(id) {
            Metadata::String(text) => write!(self.out, "!\"{}\"", Escaped(self.module.scope().name(text))),
            Metadata::Value(value) => write!(self.out, "{}", Spelling::of_module(self.module).typed(value)),
            Metadata::Node { .. } | Metadata::Debug(_) => {
                write!(self.out, "!{}", self.node_numbers[id.index()])
            }
        }
    }
}
