//! `RDEF`, laid out as fxc does: each table, then what its records name, with a type after all that it
//! refers to. Equal strings, lists and default values are stored once.

use std::collections::HashMap;

use shader_common::{Limit, Limits};

use super::{Buffer, Rdef, Slots, Strides, TypeClass, TypeIndex, view::BASIC_HEADER_SIZE};
use crate::{
    Result, Tag,
    bytes::{Writer, from_halves},
    parts::signature::FXC_PADDING,
};

const FULL_HEADER_SIZE: u32 = 60;
const MARKER_5_0: [u8; 4] = *b"RD11";
const MARKER_5_1: [u8; 4] = [0x13, 0x13, 0x44, 0x25];

struct Layout<'a> {
    rdef: &'a Rdef,
    out: Writer<'a>,
    strides: Strides,
    types: HashMap<TypeIndex, u32>,
    blobs: HashMap<Vec<u8>, u32>,
}

impl Rdef {
    /// The part's data. It fails on a type that contains itself, and on a field that the shader model
    /// does not store.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (strides, marker) = match self.model {
            [..5, _] => (Strides::MODEL_4, None),
            [5, 0] => (Strides::MODEL_5_0, Some(MARKER_5_0)),
            _ => (Strides::MODEL_5_1, Some(MARKER_5_1)),
        };
        let mut layout = Layout {
            rdef: self,
            out: Writer::new(Tag::RDEF),
            strides,
            types: HashMap::new(),
            blobs: HashMap::new(),
        };
        layout.out.reserve(1, BASIC_HEADER_SIZE);
        layout.needs_model_5(self.interface_slots != 0, "interface slots")?;
        if let Some(marker) = marker {
            layout.out.words(&[u32::from_le_bytes(marker), FULL_HEADER_SIZE]);
            let Strides {
                buffer,
                binding,
                variable,
                ty,
                member,
            } = strides;
            layout
                .out
                .words(&[buffer, binding, variable, ty, member].map(|size| size as u32));
            layout.out.words(&[self.interface_slots]);
        }
        let bindings = layout.bindings()?;
        let buffers = if self.buffers.is_empty() {
            0
        } else {
            layout.buffers()?
        };

        let mut out = layout.out;
        let creator = out.shared_name(&self.creator)?;
        out.align(FXC_PADDING);
        let target = from_halves(u16::from_be_bytes(self.model), self.program_type.0);
        let (buffer_count, binding_count) = (self.buffers.len() as u32, self.bindings.len() as u32);
        out.patch(
            0,
            &[
                buffer_count,
                buffers,
                binding_count,
                bindings,
                target,
                self.compile_flags,
                creator,
            ],
        );
        out.finish()
    }
}

impl<'a> Layout<'a> {
    fn needs_model_5(&self, is_present: bool, what: &str) -> Result<()> {
        if is_present && self.strides == Strides::MODEL_4 {
            return Err(self.out.refuse(format!("shader model 4 does not store {what}")));
        }
        Ok(())
    }

    fn table(&mut self, count: usize, stride: usize) -> usize {
        self.out.align(FXC_PADDING);
        self.out.reserve(count, stride)
    }

    fn list(&mut self, words: Vec<u32>) -> u32 {
        self.blob(words.into_iter().flat_map(u32::to_le_bytes).collect())
    }

    fn blob(&mut self, bytes: Vec<u8>) -> u32 {
        *self.blobs.entry(bytes).or_insert_with_key(|bytes| {
            self.out.align(FXC_PADDING);
            let start = self.out.position();
            self.out.bytes(bytes);
            start
        })
    }

    fn bindings(&mut self) -> Result<u32> {
        let stride = self.strides.binding;
        let table = self.table(self.rdef.bindings.len(), stride);
        for (index, it) in self.rdef.bindings.iter().enumerate() {
            if it.space != 0 && self.strides != Strides::MODEL_5_1 {
                return Err(self.out.refuse("register spaces need shader model 5.1"));
            }
            let record = [
                self.out.shared_name(&it.name)?,
                it.input_type.0,
                it.return_type.0,
                it.dimension.0,
                it.samples,
                it.register,
                it.count,
                it.flags.bits(),
                it.space,
                it.range_id,
            ];
            self.out.patch(table + index * stride, &record[..stride / 4]);
        }
        Ok(table as u32)
    }

    fn buffers(&mut self) -> Result<u32> {
        let table = self.table(self.rdef.buffers.len(), self.strides.buffer);
        for (index, it) in self.rdef.buffers.iter().enumerate() {
            let name = self.out.shared_name(&it.name)?;
            let record = [
                name,
                it.variables.len() as u32,
                self.variables(it)?,
                it.size,
                it.flags.bits(),
                it.kind.0,
            ];
            self.out.patch(table + index * self.strides.buffer, &record);
        }
        Ok(table as u32)
    }

    fn variables(&mut self, buffer: &'a Buffer) -> Result<u32> {
        let stride = self.strides.variable;
        let table = self.table(buffer.variables.len(), stride);
        for (index, it) in buffer.variables.iter().enumerate() {
            self.needs_model_5(
                [it.textures, it.samplers] != [Slots::NONE; 2],
                "a variable's textures and samplers",
            )?;
            let (name, ty) = (self.out.shared_name(&it.name)?, self.ty(it.ty, 1)?);
            let default = match &it.default {
                Some(bytes) if bytes.0.len() != it.size as usize => {
                    return Err(self.out.refuse(format!(
                        "the default of {:?} is not of the variable's size",
                        it.name
                    )));
                }
                Some(bytes) => self.blob(bytes.0.clone()),
                None => 0,
            };
            let record = [
                name,
                it.offset,
                it.size,
                it.flags.bits(),
                ty,
                default,
                it.textures.first,
                it.textures.count,
                it.samplers.first,
                it.samplers.count,
            ];
            self.out.patch(table + index * stride, &record[..stride / 4]);
        }
        Ok(table as u32)
    }

    fn ty(&mut self, index: TypeIndex, depth: usize) -> Result<u32> {
        if let Some(&offset) = self.types.get(&index) {
            return Ok(offset);
        }
        Limits::DEFAULT.check(Limit::TypeDepth, depth)?;
        let ty = self
            .rdef
            .ty(index)
            .ok_or_else(|| self.out.refuse(format!("there is no type {}", index.0)))?;
        let count =
            u16::try_from(ty.members.len()).map_err(|_| self.out.refuse("a type has too many members"))?;
        let name = ty
            .name
            .as_deref()
            .map_or(Ok(0), |name| self.out.shared_name(name))?;
        let subtype = ty.subtype.map_or(Ok(0), |index| self.ty(index, depth + 1))?;
        let base_class = ty.base_class.map_or(Ok(0), |index| self.ty(index, depth + 1))?;
        let interfaces: Vec<_> = ty
            .interfaces
            .iter()
            .map(|&index| self.ty(index, depth + 1))
            .collect::<Result<_>>()?;
        let interfaces = if interfaces.is_empty() {
            0
        } else {
            self.list(interfaces)
        };
        self.needs_model_5(
            name | subtype | base_class | interfaces != 0,
            "a type's name, classes and interfaces",
        )?;

        let mut members = Vec::new();
        for member in &ty.members {
            members.extend([
                self.out.shared_name(&member.name)?,
                self.ty(member.ty, depth + 1)?,
                member.offset,
            ]);
        }
        let has_table = count != 0 || matches!(ty.class, TypeClass::STRUCT | TypeClass::INTERFACE_CLASS);
        let members = if has_table { self.list(members) } else { 0 };
        let record = [
            from_halves(ty.class.0, ty.base.0),
            from_halves(ty.rows, ty.columns),
            from_halves(ty.elements, count),
            members,
            subtype,
            base_class,
            ty.interfaces.len() as u32,
            interfaces,
            name,
        ];
        let offset = self.table(1, self.strides.ty);
        self.out.patch(offset, &record[..self.strides.ty / 4]);
        self.types.insert(index, offset as u32);
        Ok(offset as u32)
    }
}
