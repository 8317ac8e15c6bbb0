//! The source's names for what an instruction touches, as a comment at the end of its line.

use std::{
    collections::{BTreeMap, HashMap},
    fmt::Write,
};

use shader_common::{
    Limits, Mask, Register, RegisterClass,
    buffers::{BufferTypes, Contents, Element, Member},
};

use super::tables::one_word;
use crate::{
    Container, Result,
    parts::{
        rdef::RdefView,
        signature::{SignatureKind, SignatureView},
    },
    sm4::{
        Components, Declaration, Opcode, OperandKind, RegisterRange, Version,
        model::{Index, Instruction, Operand},
    },
};

const ROW_BYTES: u32 = 16;
const LANE_BYTES: u32 = 4;

/// The elements that can share a register: one for each lane of each stream.
const MOST_SHARERS: usize = 16;

/// A name is cut here, so that a listing grows with its code alone.
const LONGEST_NAME: usize = 100;

struct Resource {
    name: String,
    first: Register,
    /// 0 for an unbounded array.
    count: u32,
}

pub(super) struct Names {
    has_ranges: bool,
    /// By class and first register before model 5.1, and from then on by class and range.
    resources: BTreeMap<(RegisterClass, u32), Resource>,
    types: BufferTypes,
    /// Each constant buffer's place in `types`.
    buffers: HashMap<Register, usize>,
    semantics: HashMap<(SignatureKind, u32), Vec<(Mask, String)>>,
    /// In a hull shader's fork and join phases, `o` registers are patch constants.
    outputs: SignatureKind,
}

impl Names {
    pub(super) fn of(container: &Container<'_>, version: Version, limits: &Limits) -> Result<Self> {
        let mut names = Self {
            has_ranges: version.has_ranges(),
            resources: Default::default(),
            types: container.buffer_types(limits)?,
            buffers: HashMap::new(),
            semantics: HashMap::new(),
            outputs: SignatureKind::Output,
        };
        names.index_buffers();
        names.read_resources(container)?;
        names.read_semantics(container)?;
        Ok(names)
    }

    /// `packoffset` can put variables in any order, and they are searched by offset.
    fn index_buffers(&mut self) {
        for (at, buffer) in self.types.buffers.iter_mut().enumerate() {
            if let (Some(register), Contents::Variables(variables)) = (buffer.register, &mut buffer.contents)
            {
                variables.sort_by_key(|variable| variable.offset);
                self.buffers.insert(register, at);
            }
        }
    }

    fn read_resources(&mut self, container: &Container<'_>) -> Result<()> {
        for binding in RdefView::of(container)?.iter().flat_map(RdefView::bindings) {
            let binding = binding?;
            let Some(first) = binding.first_register() else {
                continue;
            };
            let id = if self.has_ranges {
                binding.range_id
            } else {
                first.index
            };
            let resource = Resource {
                name: shown(&binding.name.to_string()),
                first,
                count: binding.count,
            };
            self.resources.insert((first.class, id), resource);
        }
        Ok(())
    }

    fn read_semantics(&mut self, container: &Container<'_>) -> Result<()> {
        for &kind in SignatureKind::ALL {
            for element in SignatureView::of(container, kind)?.elements() {
                let Some(register) = element.register else {
                    continue;
                };
                let sharers = self.semantics.entry((kind, register)).or_default();
                if sharers.len() < MOST_SHARERS {
                    let name = format!(
                        "{}{}",
                        shown(&element.semantic.to_string()),
                        element.semantic_index
                    );
                    sharers.push((Mask::from_bits(element.mask), name));
                }
            }
        }
        Ok(())
    }

    /// The names of the instruction's operands, in their order and each once.
    pub(super) fn touched_by(&mut self, instruction: &Instruction) -> Vec<String> {
        let mut found = Vec::new();
        match instruction {
            Instruction::Operation(operation) => {
                if matches!(operation.opcode, Opcode::HsForkPhase | Opcode::HsJoinPhase) {
                    self.outputs = SignatureKind::PatchConstant;
                }
                for operand in &operation.operands {
                    self.operand(operand, &mut found);
                }
            }
            Instruction::Declaration(
                Declaration::Input { operand, .. } | Declaration::Output { operand, .. },
            ) => {
                self.operand(operand, &mut found);
            }
            Instruction::Declaration(declaration) => {
                let declared =
                    declared_range(declaration).and_then(|(class, range)| self.resource(class, range.id));
                found.extend(declared.map(|resource| resource.name.clone()));
            }
            Instruction::Words(_) => {}
        }

        let mut distinct = Vec::new();
        for name in found {
            if !distinct.contains(&name) {
                distinct.push(name);
            }
        }
        distinct
    }

    fn operand(&self, operand: &Operand, found: &mut Vec<String>) {
        use OperandKind as Kind;
        match operand.kind {
            Kind::Input | Kind::InputControlPoint => self.varying(SignatureKind::Input, operand, found),
            Kind::Output => self.varying(self.outputs, operand, found),
            Kind::OutputControlPoint => self.varying(SignatureKind::Output, operand, found),
            Kind::PatchConstant => self.varying(SignatureKind::PatchConstant, operand, found),
            Kind::Sampler => found.extend(self.element(RegisterClass::Sampler, operand)),
            Kind::Resource => found.extend(self.element(RegisterClass::ShaderResource, operand)),
            Kind::Uav => found.extend(self.element(RegisterClass::UnorderedAccess, operand)),
            Kind::ConstantBuffer => found.extend(
                lanes(operand)
                    .lanes()
                    .filter_map(|lane| self.constant(operand, lane)),
            ),
            _ => {}
        }
    }

    fn varying(&self, kind: SignatureKind, operand: &Operand, found: &mut Vec<String>) {
        let sharers = operand
            .indices
            .last()
            .and_then(|register| self.semantics.get(&(kind, register.constant)));
        let touched = sharers
            .into_iter()
            .flatten()
            .filter(|(mask, _)| !(*mask & lanes(operand)).is_empty());
        found.extend(touched.map(|(_, name)| name.clone()));
    }

    /// The resource that an operand's first index means. Before model 5.1 that may lie inside an array.
    fn resource(&self, class: RegisterClass, id: u32) -> Option<&Resource> {
        let (&(_, start), resource) = self.resources.range((class, 0)..=(class, id)).next_back()?;
        (start == id || (!self.has_ranges && id - start < resource.count)).then_some(resource)
    }

    fn element(&self, class: RegisterClass, operand: &Operand) -> Option<String> {
        let resource = self.resource(class, operand.indices.first()?.constant)?;
        let Index { constant, relative } = operand.indices.get(usize::from(self.has_ranges))?;
        Some(match relative {
            _ if resource.count == 1 => resource.name.clone(),
            Some(_) => format!("{}[]", resource.name),
            None => format!(
                "{}[{}]",
                resource.name,
                constant.wrapping_sub(resource.first.index)
            ),
        })
    }

    /// The path to the variable in one lane of a constant buffer's row, such as `lights[1].colour`.
    fn constant(&self, operand: &Operand, lane: u8) -> Option<String> {
        let resource = self.resource(RegisterClass::ConstantBuffer, operand.indices.first()?.constant)?;
        let Contents::Variables(variables) =
            &self.types.buffers[*self.buffers.get(&resource.first)?].contents
        else {
            return None;
        };
        let row = operand.indices.last()?;
        let mut offset = row.constant.checked_mul(ROW_BYTES)? + u32::from(lane) * LANE_BYTES;

        // A register that is added to the row picks an element of the outermost array.
        let mut is_indexed = row.relative.is_some();
        let mut members = variables.as_slice();
        let mut path = String::new();
        loop {
            let member = member_at(members, offset)?;
            offset -= member.offset;
            path += &shown(&member.name);

            for array in &member.ty.arrays {
                let index = offset
                    .checked_div(array.stride)
                    .filter(|&index| index < array.length)?;
                offset %= array.stride;
                if std::mem::take(&mut is_indexed) {
                    path += "[]";
                } else {
                    write!(path, "[{index}]").ok()?;
                }
            }

            let size = match member.ty.element {
                Element::Struct(inner) => {
                    members = &self.types.structs.get(inner)?.members;
                    path.push('.');
                    continue;
                }
                Element::Scalar(number) => number.size(),
                Element::Vector(number, length) => number.size() * u32::from(length),
                Element::Matrix(matrix) => matrix.stride.saturating_mul(matrix.stored_vectors().0.into()),
            };
            return (offset < size).then_some(path);
        }
    }
}

/// The last member that starts at or before `offset`.
fn member_at(members: &[Member], offset: u32) -> Option<&Member> {
    let before = members[..members.partition_point(|member| member.offset <= offset)].last();
    before.filter(|member| member.offset <= offset)
}

fn lanes(operand: &Operand) -> Mask {
    match operand.components {
        Components::Mask(mask) => mask,
        components => components.swizzle().lanes_at(Mask::ALL),
    }
}

fn shown(name: &str) -> String {
    one_word(&name[..name.floor_char_boundary(LONGEST_NAME)])
}

fn declared_range<O, W>(declaration: &Declaration<O, W>) -> Option<(RegisterClass, RegisterRange)> {
    use Declaration as D;
    Some(match *declaration {
        D::ConstantBuffer { range, .. } => (RegisterClass::ConstantBuffer, range),
        D::Sampler { range, .. } => (RegisterClass::Sampler, range),
        D::Resource { range, .. } | D::ResourceRaw { range } | D::ResourceStructured { range, .. } => {
            (RegisterClass::ShaderResource, range)
        }
        D::UavTyped { range, .. } | D::UavRaw { range, .. } | D::UavStructured { range, .. } => {
            (RegisterClass::UnorderedAccess, range)
        }
        _ => return None,
    })
}
