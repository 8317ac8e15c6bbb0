//! Block 8, and the records of globals, functions and their names.

use shader_common::{Limit, Limits};

use super::{Decoded, Filling, attributes, constants, each_record, first, metadata, types};
use crate::{
    AddressSpace, ErrorKind, Function, FunctionId, Global, GlobalId, Module, Name, Result, Type, ValueId,
    ValueKind,
    bitstream::{Cursor, Entry, Header},
    code::{block, module, symbol},
    module::Contents,
    table::EMPTY,
};

impl Module {
    /// As [`parse`](Self::parse), into this module's buffers. After an error it is empty.
    pub fn read(&mut self, data: &[u8], offset: usize, limits: &Limits) -> Result<()> {
        self.read_parts(data, offset, limits, Parts::All)
    }

    /// As [`read`](Self::read), but faster: it leaves out attributes and the names of globals and functions.
    pub fn read_metadata(&mut self, data: &[u8], offset: usize, limits: &Limits) -> Result<()> {
        self.read_parts(data, offset, limits, Parts::Metadata)
    }

    fn read_parts(&mut self, data: &[u8], offset: usize, limits: &Limits, parts: Parts) -> Result<()> {
        self.contents.clear();
        let (bitcode, base) = crate::part::bitcode(data, offset)?;
        self.base = base;
        self.limits = *limits;
        limits
            .check(Limit::InputBytes, bitcode.len())
            .map_err(|limit| self.fault(limit))?;
        self.bitcode.clear();
        self.bitcode.extend_from_slice(bitcode);

        let mut cursor = Cursor::new(bitcode, base, &mut self.buffers)?;
        read(&mut cursor, &mut self.contents, limits, parts).inspect_err(|_| self.contents.clear())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Parts {
    All,
    Metadata,
}

fn enter_module(cursor: &mut Cursor<'_>) -> Result<()> {
    loop {
        match cursor.next()? {
            Entry::Block(header) if header.id == block::MODULE => return cursor.enter(header),
            Entry::Block(header) => cursor.skip(header),
            _ => return Err(cursor.fault(ErrorKind::Malformed("the bitcode holds no module"))),
        }
    }
}

fn read(cursor: &mut Cursor<'_>, contents: &mut Contents, limits: &Limits, parts: Parts) -> Result<()> {
    enter_module(cursor)?;
    let mut table = Filling::new(&EMPTY, &mut contents.table);
    let mut symbols = Symbols {
        globals: &mut contents.globals,
        functions: &mut contents.functions,
        next_body: 0,
    };
    let mut metadata = metadata::Sink {
        metadata: &mut contents.metadata,
        fields: &mut contents.node_fields,
        named: &mut contents.named_metadata,
        kinds: &mut contents.attachment_kinds,
    };
    let mut version = 0;

    loop {
        let header = match cursor.next()? {
            Entry::End => break,
            Entry::Abbreviation(_) => continue,
            Entry::Block(header) => header,
            Entry::Record(code) => {
                let operands = cursor.operands();
                match code {
                    module::VERSION => version = operands.first().copied().unwrap_or_default(),
                    module::TRIPLE => contents.triple = table.name(operands),
                    module::DATA_LAYOUT => contents.data_layout = table.name(operands),
                    _ => symbols
                        .declare(code, operands, version, &mut table, limits)
                        .map_err(|kind| cursor.fault(kind))?,
                }
                continue;
            }
        };
        if header.id == block::FUNCTION {
            symbols.define(header).map_err(|kind| cursor.fault(kind))?;
            cursor.skip(header);
            continue;
        }
        if parts == Parts::Metadata
            && matches!(
                header.id,
                block::SYMBOLS | block::ATTRIBUTE_GROUPS | block::ATTRIBUTE_LISTS
            )
        {
            cursor.skip(header);
            continue;
        }
        cursor.enter(header)?;
        match header.id {
            // Later records make types of their own, so the file's must all come first.
            block::TYPES if !table.inner.types.is_empty() => {
                return Err(cursor.fault(ErrorKind::Malformed("the types come after their first use")));
            }
            block::TYPES => types::read(cursor, &mut table, &mut contents.type_depths, limits)?,
            block::CONSTANTS => constants::read(cursor, &mut table, limits)?,
            block::METADATA => metadata.read(cursor, &mut table, limits)?,
            block::SYMBOLS => each_record(cursor, |code, operands| symbols.name(code, operands, &mut table))?,
            block::ATTRIBUTE_GROUPS if contents.attribute_groups.is_empty() => {
                attributes::read_groups(
                    cursor,
                    &mut table,
                    &mut contents.attributes,
                    &mut contents.attribute_groups,
                )?;
            }
            block::ATTRIBUTE_LISTS => {
                attributes::read_lists(cursor, &contents.attribute_groups, &mut contents.attribute_lists)?
            }
            _ => while cursor.next_record()?.is_some() {},
        }
    }

    table.check_references().map_err(|kind| cursor.fault(kind))?;
    if symbols.functions[symbols.next_body..]
        .iter()
        .any(Function::has_body)
    {
        return Err(cursor.fault(ErrorKind::Malformed("a function's code is missing")));
    }
    contents.truth = table.push_type(Type::Integer { bits: 1 });
    Ok(())
}

struct Symbols<'a> {
    globals: &'a mut Vec<Global>,
    functions: &'a mut Vec<Function>,
    /// Bodies come in the order of the functions that have one.
    next_body: usize,
}

impl Symbols<'_> {
    fn declare(
        &mut self,
        code: u32,
        operands: &[u64],
        version: u64,
        table: &mut Filling<'_>,
        limits: &Limits,
    ) -> Decoded {
        match code {
            // Version 0 has absolute operands, and version 2 a string table.
            module::GLOBAL | module::FUNCTION if version != 1 => {
                return Err(ErrorKind::NotDxil {
                    what: "bitcode of version",
                    number: version,
                });
            }
            module::GLOBAL => self.global(operands, table)?,
            module::FUNCTION => self.function(operands, table)?,
            module::ALIAS | module::OLD_ALIAS => {
                return Err(ErrorKind::NotDxil {
                    what: "module record",
                    number: code.into(),
                });
            }
            _ => {}
        }
        Ok(limits.check(Limit::Instructions, table.inner.values.len())?)
    }

    fn global(&mut self, operands: &[u64], table: &mut Filling<'_>) -> Decoded {
        let [ty, flags, initializer, linkage, alignment] = first(operands)?;
        let ty = table.type_id(ty)?;
        let (pointee, space) = match table.scope().ty(ty) {
            _ if flags & 2 != 0 => (ty, AddressSpace((flags >> 2) as u32)),
            Type::Pointer { to, space } => (to, space),
            _ => return Err(ErrorKind::Malformed("a global variable's type is no pointer")),
        };
        let pointer = table.push_type(Type::Pointer { to: pointee, space });
        self.globals.push(Global {
            name: Name::default(),
            value: table.push_value(pointer, ValueKind::Global(GlobalId(self.globals.len() as u32))),
            pointee,
            space,
            constant: flags & 1 != 0,
            initializer: initializer.checked_sub(1).map(|value| table.value_id(value)),
            linkage: linkage as u8,
            alignment: alignment as u8 & 31,
        });
        Ok(())
    }

    fn function(&mut self, operands: &[u64], table: &mut Filling<'_>) -> Decoded {
        let [ty, _convention, is_declaration, linkage, attributes] = first(operands)?;
        let mut ty = table.type_id(ty)?;
        if let Type::Pointer { to, .. } = table.scope().ty(ty) {
            ty = to;
        }
        if !matches!(table.scope().ty(ty), Type::Function { .. }) {
            return Err(ErrorKind::Malformed(
                "a function's type is not that of a function",
            ));
        }
        table.push_value(ty, ValueKind::Function(FunctionId(self.functions.len() as u32)));
        self.functions.push(Function {
            name: Name::default(),
            ty,
            linkage: linkage as u8,
            is_operation: false,
            attributes: attributes as u32,
            body: (is_declaration == 0).then(Header::default),
        });
        Ok(())
    }

    fn define(&mut self, header: Header) -> Decoded {
        let waiting = self.functions[self.next_body..]
            .iter()
            .position(Function::has_body);
        self.next_body +=
            waiting.ok_or(ErrorKind::Malformed("there is code that belongs to no function"))? + 1;
        self.functions[self.next_body - 1].body = Some(header);
        Ok(())
    }

    fn name(&mut self, code: u32, operands: &[u64], table: &mut Filling<'_>) -> Decoded {
        if code != symbol::VALUE {
            return Ok(());
        }
        let [number] = first(operands)?;
        if number >= table.scope().value_count() as u64 {
            return Err(ErrorKind::NoSuch {
                what: "value",
                number,
            });
        }
        let name = table.name(&operands[1..]);
        match table.scope().value(ValueId(number as u32)).kind {
            ValueKind::Global(global) => self.globals[global.index()].name = name,
            ValueKind::Function(function) => {
                let function = &mut self.functions[function.index()];
                function.name = name;
                function.is_operation =
                    !function.has_body() && table.scope().name(name).starts_with(b"dx.op.");
            }
            _ => {}
        }
        Ok(())
    }
}
