//! Reads a module into a [`Reflection`]: the annotations, then the globals, then the code.

use shader_common::{FeatureSet, Limit};
use spirv::{AddressingModel, Capability, ExecutionMode, MemoryModel, Op};

use super::{
    EntryPointData, Reflection, Specialization,
    annotations::{Annotations, Described},
    constants::Constant,
    ids::{Ids, Meaning},
    usage::Search,
};
use crate::{
    Error, ErrorKind, Id, Instruction, Instructions, Module, Types,
    budget::Budget,
    grammar::{Decoder, Open},
    types::{DecorationStore, Span, Unevaluated},
};

const GLSL: [u32; 4] = [
    u32::from_le_bytes(*b"GLSL"),
    u32::from_le_bytes(*b".std"),
    u32::from_le_bytes(*b".450"),
    0,
];

pub(super) struct Reader<'m> {
    pub words: &'m [u32],
    pub reflection: Reflection,
    pub overrides: &'m Specialization,
    pub ids: Ids,
    pub annotations: Annotations<'m>,
    pub constants: Vec<Constant<'m>>,
    /// The constant decorated `BuiltIn WorkgroupSize`, which outranks the execution modes.
    pub workgroup_size: Option<u32>,
    /// Knows the imports alone: no other context changes which operands can name a variable.
    pub decoder: Decoder,
    pub budget: Budget,
    /// The `LocalSize` and `LocalSizeId` modes, each with its function.
    local_sizes: Vec<(u32, ExecutionMode, [u32; 3])>,
    /// Each `OpEntryPoint`'s interface.
    pub interface_lists: Vec<&'m [u32]>,
}

pub(super) fn read(
    module: &Module<'_>,
    overrides: &Specialization,
    search: Search,
) -> Result<Reflection, Error> {
    let mut reader = Reader::new(module, overrides);
    let (mut globals, code) = reader.read_preamble(module)?;
    while let Some(instruction) = globals.next().filter(|next| next.opcode != Op::Function as u16) {
        reader
            .read_global(&instruction, &globals)
            .map_err(|error| error.at(instruction.location()))?;
    }
    reader.read_code(code, search)?;
    reader.find_workgroup_sizes();
    reader.reflection.types.names = reader.annotations.into_names();
    reader.reflection.features = crate::features::of_module(module, &reader.reflection);

    // glslang can put one SpecId on several constants; a named one is kept.
    let constants = &mut reader.reflection.specialization_constants;
    constants.sort_by_key(|constant| (constant.id, constant.name.is_none()));
    constants.dedup_by_key(|constant| constant.id);
    Ok(reader.reflection)
}

impl<'m> Reader<'m> {
    fn new(module: &'m Module<'m>, overrides: &'m Specialization) -> Self {
        // A guess at how many things are declared, which spares most modules all regrowth.
        let guess = (module.words().len() / 4).min(128);
        let mut types = Types::new();
        types.limits = *module.limits();
        types.nodes.reserve(guess / 2);
        types.members.reserve(guess / 4);
        let reflection = Reflection {
            version: module.version(),
            types,
            variables: Vec::with_capacity(guess / 8),
            entry_points: Vec::new(),
            specialization_constants: Vec::new(),
            capabilities: Vec::new(),
            extensions: Vec::new(),
            features: FeatureSet::default(),
        };
        Self {
            words: module.words(),
            reflection,
            overrides,
            ids: Ids::new(module),
            annotations: Annotations::with_capacity(guess),
            constants: Vec::with_capacity(guess / 8),
            workgroup_size: None,
            decoder: Decoder::default(),
            budget: Budget::new(module.limits()),
            local_sizes: Vec::new(),
            interface_lists: Vec::new(),
        }
    }

    /// Reads all that describes a later declaration, wherever it stands before the code. Returns the
    /// instructions from the first that is something else, and those from the first function.
    fn read_preamble(
        &mut self,
        module: &'m Module<'m>,
    ) -> Result<(Instructions<'m>, Instructions<'m>), Error> {
        let (mut rest, mut globals, mut groups) = (module.instructions(), None, Vec::new());
        let code = loop {
            let here = rest.clone();
            let Some(instruction) = rest.next().filter(|next| next.opcode != Op::Function as u16) else {
                break here;
            };
            // Types, constants and variables: one test that rarely changes its answer is quicker than a jump.
            if (Op::TypeVoid as u16..=Op::Variable as u16).contains(&instruction.opcode) {
                globals.get_or_insert(here);
                continue;
            }
            let mut annotate = |target, member, is_name, words| {
                self.annotations
                    .add(&mut self.ids, target, member, is_name, words);
            };
            match (instruction.op(), instruction.operands) {
                (Some(Op::Name), [target, name @ ..]) => annotate(*target, None, true, name),
                (Some(Op::MemberName), [target, member, name @ ..]) => {
                    annotate(*target, Some(*member), true, name)
                }
                (Some(Op::Decorate | Op::DecorateId | Op::DecorateString), [target, decoration @ ..]) => {
                    annotate(*target, None, false, decoration);
                }
                (
                    Some(Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT),
                    [target, member, decoration @ ..],
                ) => annotate(*target, Some(*member), false, decoration),
                (Some(Op::GroupDecorate | Op::GroupMemberDecorate), _) => groups.push(instruction),
                (Some(op @ (Op::Capability | Op::Extension | Op::ExtInstImport | Op::MemoryModel)), _)
                | (Some(op @ (Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId)), _) => {
                    self.read_mode_setting(op, &instruction)
                        .map_err(|error| error.at(instruction.location()))?;
                }
                (Some(Op::Source | Op::SourceExtension | Op::String | Op::ModuleProcessed), _) => {}
                _ => _ = globals.get_or_insert(here),
            }
        };
        for group in &groups {
            let applied =
                self.annotations
                    .apply_group(&mut self.ids, group, module.limits(), &mut self.budget);
            applied.map_err(|kind| group.error(kind))?;
        }
        self.reflection.types.decorations = DecorationStore::with_capacity(self.annotations.len());
        Ok((globals.unwrap_or_else(|| code.clone()), code))
    }

    fn read_mode_setting(&mut self, op: Op, instruction: &Instruction<'m>) -> Result<(), Error> {
        let reflection = &mut self.reflection;
        let string = |position| {
            instruction
                .string(position)
                .ok_or_else(|| Error::from(ErrorKind::UnterminatedString))
        };
        match (op, instruction.operands) {
            (Op::Capability, &[capability, ..]) => {
                reflection.capabilities.push(Open::new(capability));
                reflection.types.is_kernel |= capability == Capability::Kernel as u32;
            }
            (Op::Extension, _) => reflection.extensions.push(string(0)?.0),
            // The decoder takes an unknown set's operands for ids, as all of this set's are.
            (Op::ExtInstImport, [_, name @ ..]) if name == GLSL => {}
            (Op::ExtInstImport, _) => self.decoder.learn(instruction),
            (Op::MemoryModel, &[addressing, memory, ..]) => {
                reflection.types.pointer_bytes = if addressing == AddressingModel::Physical32 as u32 {
                    4
                } else {
                    8
                };
                // A shader may declare the Kernel capability too.
                reflection.types.is_kernel &= memory == MemoryModel::OpenCL as u32;
            }
            (Op::EntryPoint, &[model, function, ..]) => {
                let (name, after) = string(2)?;
                reflection
                    .types
                    .limits
                    .check(Limit::Resources, reflection.entry_points.len() + 1)?;
                let location = instruction.location();
                reflection.entry_points.push(EntryPointData::new(
                    name,
                    Open::new(model),
                    Id(function),
                    location,
                ));
                self.interface_lists.push(&instruction.operands[after..]);
            }
            (Op::ExecutionMode | Op::ExecutionModeId, &[function, mode, ref rest @ ..]) => {
                if let (Some(mode @ (ExecutionMode::LocalSize | ExecutionMode::LocalSizeId)), &[x, y, z]) =
                    (ExecutionMode::from_u32(mode), rest)
                {
                    self.local_sizes.push((function, mode, [x, y, z]));
                }
            }
            _ => return Err(missing_operand(instruction)),
        }
        Ok(())
    }

    fn find_workgroup_sizes(&mut self) {
        self.local_sizes
            .sort_by_key(|&(function, mode, _)| (function, mode != ExecutionMode::LocalSizeId));
        for index in 0..self.reflection.entry_points.len() {
            let function = self.reflection.entry_points[index].function.0;
            let first = self.local_sizes.partition_point(|&(other, ..)| other < function);
            let mode = self
                .local_sizes
                .get(first)
                .filter(|&&(other, ..)| other == function);
            let size = match (self.workgroup_size, mode) {
                (Some(constant), _) => Some(self.lanes(constant).and_then(|lanes| three(&lanes))),
                (None, Some((_, ExecutionMode::LocalSize, size))) => Some(Ok(*size)),
                (None, Some((_, _, ids))) => {
                    let lanes: Result<Vec<_>, _> = ids.iter().map(|&id| self.scalar(id)).collect();
                    Some(lanes.and_then(|lanes| three(&lanes)))
                }
                (None, None) => None,
            };
            let entry = &mut self.reflection.entry_points[index];
            entry.workgroup_size = size;
            entry.has_local_size_id = matches!(mode, Some((_, ExecutionMode::LocalSizeId, _)));
        }
    }

    /// Gives an id its meaning, which it must not have yet.
    #[inline]
    pub fn define(&mut self, id: u32, meaning: Meaning) -> Result<(), Error> {
        match std::mem::replace(&mut self.ids.get_mut(id).meaning, meaning) {
            Meaning::Nothing | Meaning::MaybeType(_) => Ok(()),
            _ => Err(ErrorKind::DuplicateId(Id(id)).into()),
        }
    }

    /// Takes an id's name and decorations, and gives `members` theirs.
    #[inline]
    pub fn describe(&mut self, id: u32, members: Span) -> Described {
        match self.ids.get(id).annotations {
            0 => Described::default(),
            head => self
                .annotations
                .describe(head, members, &mut self.reflection.types),
        }
    }
}

fn three(lanes: &[u64]) -> Result<[u32; 3], Unevaluated> {
    match lanes.iter().map(|&lane| u32::try_from(lane)).collect::<Vec<_>>()[..] {
        [Ok(x), Ok(y), Ok(z)] => Ok([x, y, z]),
        _ => Err(Unevaluated::NotConstant),
    }
}

#[cold]
pub(super) fn missing_operand(instruction: &Instruction<'_>) -> Error {
    ErrorKind::MissingOperand(
        instruction
            .grammar()
            .map_or("an instruction", |entry| entry.name()),
    )
    .into()
}
