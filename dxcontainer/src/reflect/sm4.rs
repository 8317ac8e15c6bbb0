//! The interface of shader model 4 and 5 code, from its declarations and from what its instructions name.

use std::collections::{BTreeMap, HashMap};

use shader_common::{
    Access, Binding, BindingKind, Interface, Limit, Limits, Register, RegisterClass, SampleType, Stage,
};

use super::{USUAL_ENTRY_POINT, binding, counter, varyings};
use crate::{
    Container, Part, Result,
    bytes::Budget,
    parts::{
        psv::ResourceKind,
        rdef::{BufferKind, RdefView},
    },
    sm4::{
        Declaration, DeclarationView, DecodeError, Instruction, Opcode, Operand, OperandKind, Program,
        ProgramType, RegisterRange, ResourceDimension, ReturnType, SamplerMode, UavFlags,
    },
};

const BYTES_PER_ROW: u64 = 16;

/// A declared range, as operands name it.
type RangeId = (RegisterClass, u32);

/// What the instructions do with one range.
#[derive(Clone, Copy, Default)]
struct Uses {
    reads: bool,
    writes: bool,
    compares: bool,
    counts: bool,
}

struct Declared {
    id: RangeId,
    binding: Binding,
    has_counter: bool,
}

#[derive(Default)]
struct Survey {
    declared: Vec<Declared>,
    uses: HashMap<RangeId, Uses>,
    /// Whether some use cannot be tied to a range, so that any may be used in any way.
    has_unknown_uses: bool,
    modes: varyings::Modes,
    workgroup_size: Option<[u32; 3]>,
}

pub(super) fn interface(container: &Container<'_>, code: Part<'_>, limits: &Limits) -> Result<Interface> {
    let program = Program::parse(code.data, code.offset)?;
    let program_type = program.version().program_type;
    let stage = program
        .stage()
        .or((program_type == ProgramType::LIBRARY).then_some(Stage::Library));
    let stage = stage.ok_or_else(|| code.bad_value(0, "the kind of shader", program_type.0.into()))?;

    let mut survey = Survey::default();
    for (index, instruction) in program.instructions().enumerate() {
        limits.check(Limit::Instructions, index + 1)?;
        let instruction = instruction?;
        match instruction.opcode() {
            Ok(opcode) if opcode.is_declaration() => survey.declare(instruction.declaration()?),
            Ok(opcode) => survey.has_unknown_uses |= survey.note_uses(&instruction, opcode).is_err(),
            Err(_) => survey.has_unknown_uses = true,
        }
        limits.check(Limit::Resources, survey.declared.len())?;
        limits.check(Limit::Registers, survey.modes.len() / 4)?;
    }
    if let Some(rdef) = RdefView::of(container)? {
        survey.name_bindings(
            &rdef,
            Budget::new(Part {
                data: container.as_bytes(),
                ..code
            }),
            limits,
        )?;
    }
    let mut interface = Interface::new(stage, USUAL_ENTRY_POINT);
    interface.workgroup_size = survey.workgroup_size;
    varyings::add(&mut interface, container, &survey.modes, limits)?;
    interface.bindings = survey.into_bindings();
    Ok(interface)
}

impl Survey {
    fn declare(&mut self, declaration: DeclarationView<'_>) {
        use RegisterClass::{ConstantBuffer, Sampler, ShaderResource, UnorderedAccess};
        match declaration {
            Declaration::ConstantBuffer { range, size, .. } => {
                self.range(ConstantBuffer, range, ResourceKind::CBUFFER)
                    .binding
                    .size = Some(u64::from(size) * BYTES_PER_ROW);
            }
            Declaration::Sampler { range, mode } => {
                self.range(Sampler, range, ResourceKind::SAMPLER)
                    .binding
                    .comparison = Some(mode == SamplerMode::COMPARISON);
            }
            Declaration::Resource {
                range,
                dimension,
                return_types,
                ..
            } => {
                self.range(ShaderResource, range, shape(dimension))
                    .binding
                    .sample_type = sample_type(return_types[0]);
            }
            Declaration::UavTyped {
                range,
                dimension,
                return_types,
                ..
            } => {
                self.range(UnorderedAccess, range, shape(dimension))
                    .binding
                    .sample_type = sample_type(return_types[0]);
            }
            Declaration::ResourceRaw { range } | Declaration::ResourceStructured { range, .. } => {
                self.range(ShaderResource, range, ResourceKind::RAW_BUFFER);
            }
            Declaration::UavRaw { range, flags } | Declaration::UavStructured { range, flags, .. } => {
                self.range(UnorderedAccess, range, ResourceKind::RAW_BUFFER)
                    .has_counter = flags.contains(UavFlags::COUNTER);
            }
            Declaration::Input {
                operand,
                interpolation: Some(mode),
                ..
            } if operand.kind() == OperandKind::Input => {
                self.modes.extend(
                    operand
                        .mask()
                        .lanes()
                        .map(|lane| ((operand.index(0), lane), mode)),
                );
            }
            Declaration::ThreadGroup(size) => self.workgroup_size = Some(size),
            _ => {}
        }
    }

    fn range(&mut self, class: RegisterClass, range: RegisterRange, shape: ResourceKind) -> &mut Declared {
        let binding = binding(
            Register {
                class,
                index: range.first,
                space: range.space,
            },
            range.last,
            shape,
        );
        self.declared.push_mut(Declared {
            id: (class, range.id),
            binding,
            has_counter: false,
        })
    }

    fn note_uses(&mut self, instruction: &Instruction<'_>, opcode: Opcode) -> Result<(), DecodeError> {
        let (mut operands, mnemonic) = (instruction.operands(), opcode.mnemonic());
        let counts = matches!(opcode, Opcode::ImmAtomicAlloc | Opcode::ImmAtomicConsume);
        let is_atomic = mnemonic.contains("atomic") && !counts;
        let reads = is_atomic || mnemonic.starts_with("ld");
        let compares = mnemonic.split('_').any(|piece| piece == "c");
        for position in 0..opcode.operand_types().count() {
            let is_store = position == 0 && mnemonic.starts_with("store");
            let uses = Uses {
                reads,
                writes: is_atomic || is_store,
                compares,
                counts,
            };
            self.note_operand(&operands.read()?, uses);
        }
        Ok(())
    }

    /// The decoder bounds how deep indices nest.
    fn note_operand(&mut self, operand: &Operand<'_>, new: Uses) {
        for index in (0..operand.index_count()).filter_map(|position| operand.relative(position)) {
            self.note_operand(&index, Uses::default());
        }
        let class = match operand.kind() {
            OperandKind::ConstantBuffer => RegisterClass::ConstantBuffer,
            OperandKind::Sampler => RegisterClass::Sampler,
            OperandKind::Resource => RegisterClass::ShaderResource,
            OperandKind::Uav => RegisterClass::UnorderedAccess,
            _ => return,
        };
        // Class instances choose their registers as the shader runs.
        self.has_unknown_uses |= operand.relative(0).is_some();
        let uses = self.uses.entry((class, operand.index(0))).or_default();
        uses.reads |= new.reads;
        uses.writes |= new.writes;
        uses.compares |= new.compares;
        uses.counts |= new.counts;
    }

    fn name_bindings(&mut self, rdef: &RdefView<'_>, mut budget: Budget<'_>, limits: &Limits) -> Result<()> {
        limits.check(Limit::Resources, rdef.bindings().len().max(rdef.buffers().len()))?;
        let mut sizes = HashMap::new();
        for buffer in rdef.buffers() {
            let buffer = buffer?;
            sizes.extend((buffer.kind == BufferKind::CBUFFER).then_some((buffer.name, buffer.size)));
        }
        let key = |register: Register| (register.class, register.space, register.index);
        let mut known = BTreeMap::new();
        for binding in rdef.bindings() {
            let binding = binding?;
            known.extend(binding.first_register().map(|register| (key(register), binding)));
        }
        for Declared {
            binding, has_counter, ..
        } in &mut self.declared
        {
            let Some((class, space, index)) = binding.register.map(key) else {
                continue;
            };
            let Some((_, source)) = known.range((class, space, 0)..=(class, space, index)).next_back() else {
                continue;
            };
            let (name, element) = (budget.string(source.name)?, index - source.register);
            // Before model 5.1 an array is declared register by register.
            binding.name = match source.count {
                count @ 2.. if binding.count == Some(1) && element < count => {
                    Some(format!("{name}[{element}]"))
                }
                _ if element == 0 => Some(name),
                _ => continue,
            };
            *has_counter |= source.input_type.has_counter();
            if let (RegisterClass::ConstantBuffer, Some(&size)) = (class, sizes.get(&source.name)) {
                binding.size = Some(size.into());
            }
        }
        Ok(())
    }

    fn into_bindings(self) -> Vec<Binding> {
        let mut bindings = Vec::new();
        for Declared {
            id,
            mut binding,
            has_counter,
        } in self.declared
        {
            binding.used = self.has_unknown_uses || self.uses.contains_key(&id);
            let uses = self.uses.get(&id).copied().unwrap_or_default();
            if binding.kind == BindingKind::SampledImage {
                binding.comparison = Some(uses.compares);
                binding.sample_type = if uses.compares {
                    Some(SampleType::Depth)
                } else {
                    binding.sample_type
                };
            }
            if id.0 == RegisterClass::UnorderedAccess && uses.reads != uses.writes && !self.has_unknown_uses {
                binding.access = Some(if uses.reads { Access::Read } else { Access::Write });
            }
            let counter = (id.0 == RegisterClass::UnorderedAccess && (has_counter || uses.counts))
                .then(|| counter(&binding));
            bindings.push(binding);
            bindings.extend(counter);
        }
        bindings
    }
}

fn shape(dimension: ResourceDimension) -> ResourceKind {
    match dimension {
        ResourceDimension::BUFFER => ResourceKind::TYPED_BUFFER,
        // The textures have the same names in both sets.
        other => other
            .name()
            .and_then(ResourceKind::from_name)
            .unwrap_or(ResourceKind::INVALID),
    }
}

fn sample_type(returned: ReturnType) -> Option<SampleType> {
    match returned {
        ReturnType::UNORM | ReturnType::SNORM | ReturnType::FLOAT => Some(SampleType::Float),
        ReturnType::SINT => Some(SampleType::Sint),
        ReturnType::UINT | ReturnType::MIXED | ReturnType::DOUBLE => Some(SampleType::Uint),
        _ => None,
    }
}
