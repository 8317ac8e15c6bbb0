//! Buffers, images and samplers. Each register is a binding of its own, so an indirect number is a switch.

use shader_common::{SampleType, ScalarType};
use tgsi::{Declaration, File, MemoryType, PipeFormat, ReturnType, Target};

use super::{
    Lifter,
    operands::{Choices, undeclared},
};
use crate::{
    Error, Result,
    ir::{Buffer, ConstantBuffer, Image, Resource, ResourceId, ResourceKind, Sampler},
};

pub(super) const IMAGES: u16 = 32;

/// The files of resources, and how many of each fit between the default bindings.
const FILES: [(File, u16); 6] = [
    (File::CONST, 32),
    (File::SAMP, 32),
    (File::SVIEW, Choices::END),
    (File::IMAGE, IMAGES),
    (File::BUFFER, 32),
    (File::HWATOMIC, 64),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Declared {
    pub id: ResourceId,
    /// Of a view or an image.
    pub target: Target,
    /// Of a constant buffer.
    pub rows: u32,
    /// An instruction has relied on the target.
    is_used: bool,
}

#[derive(Debug, Default)]
pub(super) struct Resources {
    /// By number, for each of [`FILES`].
    by_file: [Vec<Option<Declared>>; FILES.len()],
    /// The numbers in `MEMORY` that are shared memory.
    pub shared: Choices,
}

#[inline]
fn position(file: File) -> Option<usize> {
    let file = if file == File::CONSTBUF { File::CONST } else { file };
    FILES.iter().position(|&(known, _)| known == file)
}

impl Resources {
    #[inline]
    pub(super) fn get(&self, file: File, number: u16) -> Option<Declared> {
        *self.by_file[position(file)?].get(usize::from(number))?
    }

    fn entry(&mut self, file: File, number: u16) -> Result<&mut Option<Declared>> {
        let at = position(file).ok_or_else(|| Error::invalid(format!("{file} holds no resources")))?;
        let (_, most) = FILES[at];
        if number >= most {
            return Err(Error::unsupported(format!(
                "{file}[{number}], which is past the {most} that have bindings,"
            )));
        }
        let table = &mut self.by_file[at];
        table.resize(table.len().max(usize::from(number) + 1), None);
        Ok(&mut table[usize::from(number)])
    }
}

fn image_of(target: Target, scalar: ScalarType) -> Result<Image> {
    let dimension = target
        .dimension()
        .ok_or_else(|| Error::invalid(format!("no texture has the target {target}")))?;
    Ok(Image {
        arrayed: target.is_array(),
        multisampled: target.is_multisampled(),
        ..Image::new(dimension, scalar)
    })
}

/// Whether one view can serve both targets.
pub(super) fn is_same_shape(a: Target, b: Target) -> bool {
    (a.dimension(), a.is_array(), a.is_multisampled()) == (b.dimension(), b.is_array(), b.is_multisampled())
}

fn scalar_of(format: PipeFormat) -> ScalarType {
    match format.sample_type() {
        Some(SampleType::Sint) => ScalarType::I32,
        Some(SampleType::Uint) => ScalarType::U32,
        _ => ScalarType::F32,
    }
}

impl Lifter<'_> {
    pub(super) fn declare_resources(&mut self) -> Result<()> {
        self.tables.resources.by_file.iter_mut().for_each(Vec::clear);
        let mut has_memory = false;
        for (item, location) in self.program.declarations() {
            has_memory |= item.file == File::MEMORY;
            self.declare_resource(item).map_err(|error| error.at(*location))?;
        }
        let is_shared = |&number: &u16| self.program.memory_type(number) == Some(MemoryType::SHARED);
        self.tables.resources.shared =
            Choices::among((0..Choices::END).take_while(|_| has_memory).filter(is_shared));

        if [File::SAMP, File::SVIEW]
            .into_iter()
            .any(|file| self.tables.registers.is_indexed(file))
        {
            self.settle_views()?;
        }
        Ok(())
    }

    fn declare_resource(&mut self, item: &Declaration) -> Result<()> {
        let file = item.file;
        let buffer = ResourceKind::Buffer(Buffer::default());
        match (file, item.view, item.image) {
            (File::CONST, ..) => {
                self.declare_constants(item.dimension.unwrap_or(0), u32::from(item.last) + 1)
            }
            (File::HWATOMIC, ..) => self.add(file, item.dimension.unwrap_or(0), buffer, Target::BUFFER),
            (File::BUFFER, ..) => item
                .range()
                .try_for_each(|number| self.add(file, number, buffer, Target::BUFFER)),
            (File::SAMP, ..) => {
                let sampler = ResourceKind::Sampler(Sampler::default());
                item.range()
                    .try_for_each(|number| self.add(file, number, sampler, Target::UNKNOWN))
            }
            (File::SVIEW, Some(view), _) => item
                .range()
                .try_for_each(|number| self.declare_view(number, view.target, view.return_types[0])),
            (File::IMAGE, _, Some(image)) => item
                .range()
                .try_for_each(|number| self.declare_image(number, image)),
            _ if file.name().is_none() => Err(Error::unsupported(format!("the register file {file}"))),
            _ => Ok(()),
        }
    }

    /// Declares a resource, unless its number has one. A view or an image must then be the same.
    fn add(&mut self, file: File, number: u16, kind: ResourceKind, target: Target) -> Result<()> {
        if let (ResourceKind::Image(new), Some(old)) = (kind, self.image_at(file, number))
            && new != old
        {
            return Err(Error::invalid(format!(
                "{file}[{number}] is declared twice, in different ways"
            )));
        }
        if let (entry @ None, Some(register)) = (
            self.tables.resources.entry(file, number)?,
            file.resource_register(number),
        ) {
            let id = self.out.resource(Resource::new(register, kind));
            *entry = Some(Declared {
                id,
                target,
                rows: 0,
                is_used: false,
            });
        }
        Ok(())
    }

    fn declare_constants(&mut self, buffer: u16, rows: u32) -> Result<()> {
        if rows > ConstantBuffer::MAX_ROWS {
            let most = ConstantBuffer::MAX_ROWS;
            return Err(Error::unsupported(format!(
                "a constant buffer of more than {most} registers"
            )));
        }
        self.add(
            File::CONST,
            buffer,
            ResourceKind::ConstantBuffer(ConstantBuffer { rows }),
            Target::BUFFER,
        )?;
        if let Some(declared) = self.tables.resources.entry(File::CONST, buffer)? {
            declared.rows = declared.rows.max(rows);
            self.out.declarations_mut().resources[declared.id.index()].kind =
                ResourceKind::ConstantBuffer(ConstantBuffer { rows: declared.rows });
        }
        Ok(())
    }

    fn declare_view(&mut self, number: u16, target: Target, returns: ReturnType) -> Result<()> {
        let scalar = match returns {
            ReturnType::SINT => ScalarType::I32,
            ReturnType::UINT => ScalarType::U32,
            _ => ScalarType::F32,
        };
        self.add(
            File::SVIEW,
            number,
            ResourceKind::Image(image_of(target, scalar)?),
            target,
        )
    }

    fn declare_image(&mut self, number: u16, image: tgsi::Image) -> Result<()> {
        if image.raw {
            return Err(Error::unsupported("a RAW image"));
        }
        // With no format of its own, an image has the type of the view that the caller will bind.
        let register = File::IMAGE.resource_register(number);
        let chosen = self
            .options
            .formats
            .iter()
            .find(|choice| Some(choice.register) == register);
        let chosen = chosen
            .filter(|_| image.format == PipeFormat::NONE)
            .and_then(|choice| {
                PipeFormat::KNOWN
                    .iter()
                    .copied()
                    .find(|format| format.image_format() == Some(choice.format))
            });
        let shape = image_of(image.target, scalar_of(chosen.unwrap_or(image.format)))?;
        let kind = ResourceKind::Image(Image {
            format: image.format.image_format(),
            ..shape
        });
        self.add(File::IMAGE, number, kind, image.target)
    }

    pub(super) fn resource(&self, file: File, number: u16) -> Result<Declared> {
        let found = self.tables.resources.get(file, number);
        found.ok_or_else(|| undeclared(&tgsi::Register::new(file, number.cast_signed())))
    }

    /// What a declared view or image is.
    pub(super) fn image_at(&self, file: File, number: u16) -> Option<Image> {
        let declared = self.tables.resources.get(file, number)?;
        match self.out.declarations().resources[declared.id.index()].kind {
            ResourceKind::Image(image) => Some(image),
            _ => None,
        }
    }

    /// The view that goes with a sampler. Older programs declare none, and drivers go by the instruction.
    pub(super) fn view_as(&mut self, number: u16, target: Target) -> Result<ResourceId> {
        if self.tables.resources.get(File::SVIEW, number).is_none() {
            self.resource(File::SAMP, number)?;
            self.declare_view(number, target, ReturnType::FLOAT)?;
        }
        let view = self.resource(File::SVIEW, number)?;
        if !is_same_shape(view.target, target) {
            if view.is_used {
                return Err(Error::unsupported(format!(
                    "using SVIEW[{number}] both as {} and as {target}",
                    view.target
                )));
            }
            if let ResourceKind::Image(image) =
                &mut self.out.declarations_mut().resources[view.id.index()].kind
            {
                *image = image_of(target, image.scalar)?;
            }
        }
        let target = if is_same_shape(view.target, target) {
            view.target
        } else {
            target
        };
        *self.tables.resources.entry(File::SVIEW, number)? = Some(Declared {
            target,
            is_used: true,
            ..view
        });
        Ok(view.id)
    }

    /// The declared numbers in an operand's file that `suits` accepts.
    pub(super) fn choices_in(
        &self,
        register: &tgsi::Register,
        suits: impl Fn(u16) -> bool,
    ) -> Result<Choices> {
        let is_declared = |&number: &u16| self.tables.resources.get(register.file, number).is_some();
        let choices = Choices::among(
            (0..Choices::END)
                .filter(is_declared)
                .filter(|&number| suits(number)),
        );
        if choices.is_empty() {
            Err(undeclared(register))
        } else {
            Ok(choices)
        }
    }

    /// Runs `body` for the resource that an operand names: once, or for each that an indirect index can suit.
    pub(super) fn each_resource(
        &mut self,
        register: &tgsi::Register,
        suits: impl Fn(&Self, u16) -> bool,
        mut body: impl FnMut(&mut Self, u16) -> Result<()>,
    ) -> Result<()> {
        let number = match register.file {
            File::HWATOMIC => register.dimension.unwrap_or_default(),
            _ => super::operands::own_index(register),
        };
        if number.indirect.is_none() {
            return body(self, number.index.cast_unsigned());
        }
        let choices = self.choices_in(register, |number| suits(self, number))?;
        let index = self.index(number)?;
        let selector = self.out.index_value(index);
        self.switch_among(selector, choices, body)
    }
}

/// The error for an operand that stands where a resource belongs.
#[cold]
pub(super) fn misplaced(opcode: tgsi::Opcode, register: &tgsi::Register) -> Error {
    match register.file {
        File::TEMP | File::CONST | File::IN | File::OUT | File::IMM | File::SV | File::ADDR => {
            Error::unsupported(format!("{opcode} through the bindless handle in {register}"))
        }
        _ => Error::invalid(format!("{opcode} cannot use {register} in this position")),
    }
}
