//! Buffers, images and samplers: first what is declared, then what the code adds to that.

use std::collections::{BTreeMap, BTreeSet};

use shader_common::{Access, Binding, BindingKind, Dimension, RegisterClass, SampleType};

use crate::{Declaration, File, Instruction, Opcode, OperandType, Program, Register, ReturnType, Target};

/// Images and buffers share the class `u`: buffers start here.
const FIRST_BUFFER: u32 = 32;
const CONSTANT_BYTES: u64 = 16;
const COUNTER_BYTES: u64 = 4;

impl File {
    /// The Direct3D-style register of a resource in this file. For `CONST` and `HWATOMIC`, `number` is
    /// the buffer's.
    pub fn resource_register(self, number: u16) -> Option<shader_common::Register> {
        let (class, first) = match self {
            Self::CONST | Self::CONSTBUF => (RegisterClass::ConstantBuffer, 0),
            Self::SAMP => (RegisterClass::Sampler, 0),
            Self::SVIEW => (RegisterClass::ShaderResource, 0),
            Self::IMAGE => (RegisterClass::UnorderedAccess, 0),
            Self::BUFFER => (RegisterClass::UnorderedAccess, FIRST_BUFFER),
            Self::HWATOMIC => (RegisterClass::Counter, 0),
            _ => return None,
        };
        Some(shader_common::Register::new(class, first + u32::from(number)))
    }
}

#[derive(Default)]
struct Bindings {
    by_number: BTreeMap<(File, u16), Binding>,
    /// The files in which an indirect operand can reach any resource.
    indexed: BTreeSet<File>,
}

pub(super) fn of(program: &Program) -> Vec<Binding> {
    let mut all = Bindings::default();
    program
        .declarations()
        .iter()
        .for_each(|(declaration, _)| all.declare(declaration));
    program
        .instructions()
        .for_each(|(instruction, _)| all.note_uses(&instruction));
    let finish = |((file, number), binding): ((File, u16), Binding)| Binding {
        register: file.resource_register(number),
        used: binding.used || all.indexed.contains(&file),
        ..binding
    };
    let mut bindings: Vec<_> = all.by_number.into_iter().map(finish).collect();
    bindings.sort_by_key(|binding| binding.register);
    bindings
}

impl Bindings {
    fn declare(&mut self, item: &Declaration) {
        let binding = match (item.file, item.image, item.view) {
            (File::CONST, ..) => {
                return self.grow(item, Binding::new(BindingKind::UniformBuffer), CONSTANT_BYTES);
            }
            (File::HWATOMIC, ..) => return self.grow(item, storage_buffer(), COUNTER_BYTES),
            (File::BUFFER, ..) => storage_buffer(),
            (File::SAMP, ..) => Binding {
                comparison: Some(false),
                ..Binding::new(BindingKind::Sampler)
            },
            (File::SVIEW, _, Some(view)) => sampled(view.target, view.return_types[0]),
            (File::IMAGE, Some(image), _) => Binding {
                sample_type: image.format.sample_type(),
                format: image.format.image_format(),
                access: Some(if image.writable {
                    Access::ReadWrite
                } else {
                    Access::Read
                }),
                ..shaped(
                    image.target,
                    BindingKind::StorageImage,
                    BindingKind::StorageTexelBuffer,
                )
            },
            _ => return,
        };
        for number in item.range() {
            self.by_number.insert(
                (item.file, number),
                Binding {
                    used: false,
                    ..binding.clone()
                },
            );
        }
    }

    /// Makes the buffer that a declaration lies in large enough for it.
    fn grow(&mut self, item: &Declaration, new: Binding, register_bytes: u64) {
        let binding = self
            .by_number
            .entry((item.file, item.dimension.unwrap_or(0)))
            .or_insert(Binding { used: false, ..new });
        binding.size = binding
            .size
            .max(Some((u64::from(item.last) + 1) * register_bytes));
    }

    fn note_uses(&mut self, item: &Instruction<'_>) {
        let target = item.op.texture.map_or(Target::UNKNOWN, |texture| texture.target);
        let compares = target.is_shadow() || matches!(item.op.opcode, Opcode::SAMPLE_C | Opcode::SAMPLE_C_LZ);
        let names_view = item
            .op
            .opcode
            .info()
            .is_some_and(|info| info.src.contains(&OperandType::View));
        let only_asks = matches!(
            item.op.opcode,
            Opcode::TXF | Opcode::TXF_LZ | Opcode::TXQ | Opcode::TXQS
        );
        for register in item.registers() {
            register
                .addresses()
                .for_each(|address| self.note_use(Register::new(address.file, address.index), false));
            if register.file != File::SAMP || names_view || item.op.texture.is_none() {
                self.note_use(register, compares);
                continue;
            }
            // Such an opcode reads the view with the sampler's number, which older programs do not declare.
            if let Ok(number) = u16::try_from(register.index) {
                self.by_number
                    .entry((File::SVIEW, number))
                    .or_insert_with(|| sampled(target, ReturnType::FLOAT));
            }
            self.note_use(
                Register {
                    file: File::SVIEW,
                    ..register
                },
                compares && !only_asks,
            );
            if !only_asks {
                self.note_use(register, compares);
            }
        }
    }

    fn note_use(&mut self, register: Register, compares: bool) {
        let (file, number, indirect) = match (register.file, register.dimension.unwrap_or_default()) {
            (file @ (File::CONST | File::HWATOMIC), buffer) => (file, buffer.index, buffer.indirect),
            (File::CONSTBUF, _) => (File::CONST, register.index, register.indirect),
            (file @ (File::SAMP | File::SVIEW | File::IMAGE | File::BUFFER), _) => {
                (file, register.index, register.indirect)
            }
            _ => return,
        };
        if indirect.is_some() {
            self.indexed.insert(file);
        }
        let Some(binding) = u16::try_from(number)
            .ok()
            .and_then(|number| self.by_number.get_mut(&(file, number)))
        else {
            return;
        };
        binding.used = true;
        if compares && binding.comparison.is_some() {
            binding.comparison = Some(true);
            binding.sample_type = binding.sample_type.and(Some(SampleType::Depth));
        }
    }
}

fn storage_buffer() -> Binding {
    Binding {
        access: Some(Access::ReadWrite),
        ..Binding::new(BindingKind::StorageBuffer)
    }
}

fn shaped(target: Target, image: BindingKind, buffer: BindingKind) -> Binding {
    let is_image = target.dimension() != Some(Dimension::Buffer);
    Binding {
        dimension: target.dimension(),
        arrayed: is_image.then_some(target.is_array()),
        multisampled: is_image.then_some(target.is_multisampled()),
        ..Binding::new(if is_image { image } else { buffer })
    }
}

fn sampled(target: Target, return_type: ReturnType) -> Binding {
    let sample_type = match return_type {
        _ if target.is_shadow() => SampleType::Depth,
        ReturnType::SINT => SampleType::Sint,
        ReturnType::UINT => SampleType::Uint,
        _ => SampleType::Float,
    };
    Binding {
        sample_type: Some(sample_type),
        comparison: (target != Target::BUFFER).then_some(target.is_shadow()),
        ..shaped(target, BindingKind::SampledImage, BindingKind::UniformTexelBuffer)
    }
}
