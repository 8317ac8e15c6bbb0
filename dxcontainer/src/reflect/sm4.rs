//! The interface of shader model 4 and 5 code, from its declarations and from what its instructions name.

use std::collections::{BTreeSet, HashMap};

use shader_common::{
    Binding, Interface, Limit, Limits, Register, RegisterClass, SampleType, SampledPair, Stage, Usage,
};

use super::{USUAL_ENTRY_POINT, binding, counter, varyings};
use crate::{
    Container, Part, Result,
    bytes::Budget,
    parts::{psv::ResourceKind, rdef::RdefView},
    sm4::{
        Declaration, DeclarationView, DecodeError, Instruction, Opcode, Operand, OperandKind, Program,
        ProgramType, RegisterRange, ResourceDimension, ReturnType, SamplerMode, UavFlags,
    },
};

const BYTES_PER_ROW: u64 = 16;

/// A declared range, as operands name it.
type RangeId = (RegisterClass, u32);

struct Declared {
    id: RangeId,
    binding: Binding,
    has_counter: bool,
}

#[derive(Default)]
struct Survey {
    declared: Vec<Declared>,
    /// A UAV's counter is here under the class of counters.
    uses: HashMap<RangeId, Usage>,
    /// The ids of each texture and sampler that meet in an instruction.
    pairs: BTreeSet<(u32, u32)>,
    /// Whether a class instance reads its data, which may be in any constant buffer.
    chooses_constants: bool,
    /// Whether some instruction cannot be read, so that any range may be used in any way.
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
            program.version().has_ranges(),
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
    interface.sampled_pairs = survey.sampled_pairs();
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
        let mnemonic = opcode.mnemonic();
        let counts = matches!(opcode, Opcode::ImmAtomicAlloc | Opcode::ImmAtomicConsume);
        let has_atomics = mnemonic.contains("atomic");
        let compares = mnemonic.split('_').any(|piece| piece == "c");

        let mut operands = instruction.operands();
        let mut texture = None;
        for position in 0..opcode.operand_types().count() {
            let is_store = position == 0 && mnemonic.starts_with("store");
            let usage = Usage {
                is_named: true,
                is_read: has_atomics || mnemonic.starts_with("ld"),
                is_written: has_atomics || is_store,
                has_atomics,
                compares,
                filters: !compares && opcode != Opcode::Lod,
            };
            let operand = operands.read()?;
            self.note_operand(&operand, usage, counts);

            let id = (!operand.is_relative(0)).then(|| operand.index(0));
            match operand.kind() {
                OperandKind::Resource => texture = id,
                OperandKind::Sampler => self.pairs.extend(texture.zip(id)),
                _ => {}
            }
        }
        Ok(())
    }

    /// `counts` says that a UAV stands for its counter. The decoder bounds how deep indices nest.
    fn note_operand(&mut self, operand: &Operand<'_>, usage: Usage, counts: bool) {
        for index in (0..operand.index_count()).filter_map(|position| operand.relative(position)) {
            self.note_operand(
                &index,
                Usage {
                    is_named: true,
                    ..Usage::default()
                },
                false,
            );
        }

        let class = match operand.kind() {
            OperandKind::ConstantBuffer => RegisterClass::ConstantBuffer,
            OperandKind::Sampler => RegisterClass::Sampler,
            OperandKind::Resource => RegisterClass::ShaderResource,
            OperandKind::Uav if counts => RegisterClass::Counter,
            OperandKind::Uav => RegisterClass::UnorderedAccess,
            _ => return,
        };
        // A class instance's textures and samplers are not among the declared ones.
        if operand.relative(0).is_some() {
            self.chooses_constants |= class == RegisterClass::ConstantBuffer;
            return;
        }
        let known = self.uses.entry((class, operand.index(0))).or_default();
        *known = known.union(usage);
    }

    fn name_bindings(
        &mut self,
        rdef: &RdefView<'_>,
        has_ranges: bool,
        mut budget: Budget<'_>,
        limits: &Limits,
    ) -> Result<()> {
        limits.check(Limit::Resources, rdef.bindings().len())?;
        let positions = self.positions();
        for source in rdef.bindings() {
            let source = source?;
            for range in source.ranges(has_ranges) {
                let declared = positions
                    .get(&(range.class, range.id))
                    .map(|&at| &mut self.declared[at]);
                if let Some(declared) = declared.filter(|it| it.binding.name.is_none()) {
                    budget.string(source.name)?;
                    declared.binding.name = Some(range.name());
                    declared.has_counter |= source.input_type.has_counter();
                }
            }
        }
        Ok(())
    }

    /// Where each range is among the declared ones, and so among the bindings.
    fn positions(&self) -> HashMap<RangeId, usize> {
        self.declared
            .iter()
            .enumerate()
            .map(|(at, it)| (it.id, at))
            .collect()
    }

    fn sampled_pairs(&self) -> Vec<SampledPair> {
        let positions = self.positions();
        let pair = |&(texture, sampler): &(u32, u32)| {
            Some(SampledPair {
                image: *positions.get(&(RegisterClass::ShaderResource, texture))?,
                sampler: *positions.get(&(RegisterClass::Sampler, sampler))?,
            })
        };
        let mut pairs: Vec<_> = self.pairs.iter().filter_map(pair).collect();
        pairs.sort_unstable();
        pairs
    }

    fn usage_of(&self, id: RangeId) -> Usage {
        let unknown = self.has_unknown_uses;
        let is_writable = matches!(id.0, RegisterClass::UnorderedAccess | RegisterClass::Counter);
        let assumed = Usage {
            is_named: unknown || self.chooses_constants && id.0 == RegisterClass::ConstantBuffer,
            is_read: unknown,
            is_written: unknown && is_writable,
            ..Usage::default()
        };
        self.uses.get(&id).map_or(assumed, |usage| usage.union(assumed))
    }

    fn into_bindings(mut self) -> Vec<Binding> {
        let mut bindings = Vec::new();
        let mut counters = Vec::new();
        for Declared {
            id,
            mut binding,
            has_counter,
        } in std::mem::take(&mut self.declared)
        {
            binding.apply_usage(self.usage_of(id));

            // Append buffers do not declare their counter.
            let counter_id = (RegisterClass::Counter, id.1);
            let has_counter = id.0 == RegisterClass::UnorderedAccess
                && (has_counter || self.uses.contains_key(&counter_id));
            let counter = has_counter.then(|| Binding {
                used: self.usage_of(counter_id).is_named,
                ..counter(&binding)
            });
            bindings.push(binding);
            counters.extend(counter);
        }
        bindings.append(&mut counters);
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
