//! From the model to words. Where the format leaves a choice, this makes fxc's.

use super::{Declaration, Instruction, Operand, Operation};
use crate::sm4::{
    self, Components, Controls, CustomDataClass, Extensions, Form, MAX_INDEX_DEPTH, Opcode, OperandKind,
    RegisterRange, ReturnType, Swizzle, SystemValue, UavFlags, Version,
    decode::bytes_of,
    token::{EXTENDED, pack_return_types},
};

const MAX_LENGTH: usize = 127;

/// A model that the format cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum EncodeError {
    #[error("{0} is out of range")]
    OutOfRange(&'static str),
    #[error("`{opcode}` takes {} operands, not {found}", opcode.operand_types().count())]
    OperandCount { opcode: Opcode, found: usize },
    #[error("`{0}` is a declaration, not an operation")]
    NotAnOperation(Opcode),
    #[error("register ranges and spaces need shader model 5.1")]
    RangeBeforeModel51,
    #[error("there are more words than the length field can count")]
    TooLong,
    #[error("the words are not one whole instruction")]
    NotOneInstruction,
    #[error("instruction {index}: {cause}")]
    Instruction { index: usize, cause: Box<EncodeError> },
}

type Result<T = ()> = std::result::Result<T, EncodeError>;

/// `value` at bit `low`, if it fits `width` bits.
fn field(value: impl TryInto<u32>, low: u32, width: u32, what: &'static str) -> Result<u32> {
    match value.try_into() {
        Ok(value) if u64::from(value) >> width == 0 => Ok(value << low),
        _ => Err(EncodeError::OutOfRange(what)),
    }
}

fn return_types(types: [ReturnType; 4]) -> Result<u32> {
    pack_return_types(types).ok_or(EncodeError::OutOfRange("a return type"))
}

pub(in crate::sm4) fn version_word(version: Version) -> Result<u32> {
    if !matches!(version.major, 4 | 5) {
        return Err(EncodeError::OutOfRange("the shader model"));
    }
    let minor = field(version.minor, 0, 4, "the shader model")?;
    Ok(u32::from(version.program_type.0) << 16 | u32::from(version.major) << 4 | minor)
}

impl Instruction {
    /// Appends the words to `out`.
    pub(in crate::sm4) fn encode(&self, version: Version, out: &mut Vec<u32>) -> Result {
        let start = out.len();
        let mut writer = Writer { out, start, version };
        match self {
            Self::Operation(operation) => writer.operation(operation),
            Self::Declaration(declaration) => writer.declaration(declaration),
            Self::Words(words) => {
                sm4::Instruction::alone(&bytes_of(words)).ok_or(EncodeError::NotOneInstruction)?;
                out.extend(words);
                Ok(())
            }
        }
    }
}

impl Operand {
    /// Appends the words to `out`.
    pub(in crate::sm4) fn encode(&self, out: &mut Vec<u32>, depth: usize) -> Result {
        if depth > MAX_INDEX_DEPTH {
            return Err(EncodeError::OutOfRange("the nesting of relative indices"));
        }
        if self.kind.is_immediate() && (!self.indices.is_empty() || self.components == Components::None) {
            return Err(EncodeError::OutOfRange("the shape of an immediate"));
        }
        let mut token = (self.kind as u32) << 12 | field(self.indices.len(), 20, 2, "the number of indices")?;
        token |= match self.components {
            Components::None => 0,
            Components::Scalar => 1,
            Components::Mask(mask) => 2 | u32::from(mask.bits()) << 4,
            Components::Swizzle(swizzle) => 2 | 1 << 2 | u32::from(swizzle.bits()) << 4,
            Components::Select(lane) => 2 | 2 << 2 | field(lane, 4, 2, "a component")?,
        };
        for (index, low) in self.indices.iter().zip([22, 25, 28]) {
            token |= index
                .relative
                .as_ref()
                .map_or(0, |_| if index.constant == 0 { 2 } else { 3 })
                << low;
        }
        let extension = (self.modifier as u32) << 6
            | field(self.min_precision.0, 14, 3, "a minimum precision")?
            | u32::from(self.non_uniform) << 17;
        match extension {
            0 => out.push(token),
            _ => out.extend([token | EXTENDED, extension | 1]),
        }
        out.extend(self.stored_values());
        for index in &self.indices {
            if index.constant != 0 || index.relative.is_none() {
                out.push(index.constant);
            }
            if let Some(relative) = &index.relative {
                relative.encode(out, depth + 1)?;
            }
        }
        Ok(())
    }
}

/// Writes one instruction, which begins at `out[start]`.
struct Writer<'a> {
    out: &'a mut Vec<u32>,
    start: usize,
    version: Version,
}

impl Writer<'_> {
    fn operation(&mut self, operation: &Operation) -> Result {
        let Operation {
            opcode,
            controls,
            extensions,
            call_site,
            operands,
            spare,
        } = operation;
        if opcode.is_declaration() {
            return Err(EncodeError::NotAnOperation(*opcode));
        }
        if operands.len() != opcode.operand_types().count() {
            return Err(EncodeError::OperandCount {
                opcode: *opcode,
                found: operands.len(),
            });
        }
        if controls.0 & !Controls::BITS != 0
            || (opcode.has_long_form() && *extensions != Extensions::default())
        {
            return Err(EncodeError::OutOfRange("a control"));
        }
        self.out.push(opcode.code() | controls.0);
        self.extensions(extensions)?;
        if opcode.form() == Form::InterfaceCall {
            self.out.push(*call_site);
        }
        operands
            .iter()
            .try_for_each(|operand| operand.encode(self.out, 0))?;
        self.out.extend(spare);
        self.set_length(*opcode)
    }

    fn extensions(&mut self, extensions: &Extensions) -> Result {
        if let Some(offsets) = extensions.offsets {
            if offsets.iter().any(|offset| !(-8..8).contains(offset)) {
                return Err(EncodeError::OutOfRange("a texel offset (-8 to 7)"));
            }
            let [u, v, w] = offsets.map(|offset| offset as u32 & 15);
            self.extend_opcode(1 | u << 9 | v << 13 | w << 17);
        }
        if let Some(shape) = extensions.shape {
            let dimension = field(shape.dimension.0, 6, 5, "the dimension")?;
            self.extend_opcode(2 | dimension | field(shape.stride, 11, 12, "the stride")?);
        }
        if let Some(types) = extensions.return_types {
            self.extend_opcode(3 | return_types(types)? << 6);
        }
        Ok(())
    }

    fn extend_opcode(&mut self, word: u32) {
        if let Some(last) = self.out.last_mut() {
            *last |= EXTENDED;
        }
        self.out.push(word);
    }

    fn set_length(&mut self, opcode: Opcode) -> Result {
        let length = self.out.len() - self.start;
        if opcode == Opcode::CustomData || (length > MAX_LENGTH && opcode.has_long_form()) {
            self.out.insert(
                self.start + 1,
                u32::try_from(length + 1).map_err(|_| EncodeError::TooLong)?,
            );
            self.out[self.start] |= if opcode == Opcode::CustomData { 0 } else { EXTENDED };
        } else if length > MAX_LENGTH {
            return Err(EncodeError::TooLong);
        } else {
            self.out[self.start] |= (length as u32) << 24;
        }
        Ok(())
    }

    fn declaration(&mut self, declaration: &Declaration) -> Result {
        let opcode = declaration.opcode();
        self.out.push(opcode.code() | controls(declaration)?);
        let range = declaration.range();
        if let Some((kind, range)) = range {
            self.range(kind, range, declaration)?;
        }
        self.fields(declaration)?;
        if let Some((_, range)) = range.filter(|_| self.version.has_ranges()) {
            self.out.push(range.space);
        }
        self.set_length(opcode)
    }

    fn range(&mut self, kind: OperandKind, range: RegisterRange, declaration: &Declaration) -> Result {
        let all = Components::Swizzle(Swizzle::IDENTITY);
        let operand = match declaration {
            _ if self.version.has_ranges() => {
                Operand::register(kind, &[range.id, range.first, range.last], all)
            }
            _ if range != RegisterRange::single(range.id) => return Err(EncodeError::RangeBeforeModel51),
            Declaration::ConstantBuffer { size, .. } => Operand::register(kind, &[range.id, *size], all),
            _ => Operand::register(kind, &[range.id], Components::None),
        };
        operand.encode(self.out, 0)
    }

    /// The words after the opcode word and after a range's operand.
    fn fields(&mut self, declaration: &Declaration) -> Result {
        use Declaration as D;
        let numbered = |kind, id| Operand::register(kind, &[id], Components::None);
        match declaration {
            D::Input {
                operand,
                system_value,
                ..
            }
            | D::Output {
                operand,
                system_value,
            } => {
                let name = system_value
                    .map(SystemValue::name)
                    .map(|name| field(name.0, 0, 16, "the system value"));
                self.operand_and(operand, name.transpose()?.as_slice())?;
            }
            D::IndexRange { operand, count } => self.operand_and(operand, &[*count])?,
            D::SharedRaw { id, bytes } => {
                self.operand_and(&numbered(OperandKind::SharedMemory, *id), &[*bytes])?
            }
            D::SharedStructured { id, stride, count } => {
                self.operand_and(&numbered(OperandKind::SharedMemory, *id), &[*stride, *count])?;
            }
            D::Stream(id) => self.operand_and(&numbered(OperandKind::Stream, *id), &[])?,
            D::ConstantBuffer { size, .. } => self.out.extend(self.version.has_ranges().then_some(size)),
            D::Resource {
                return_types: types, ..
            }
            | D::UavTyped {
                return_types: types, ..
            } => {
                self.out.push(return_types(*types)?);
            }
            D::ResourceStructured { stride: word, .. }
            | D::UavStructured { stride: word, .. }
            | D::Temps(word)
            | D::MaxOutputVertexCount(word)
            | D::GsInstanceCount(word)
            | D::MaxTessFactor { bits: word }
            | D::ForkPhaseInstanceCount(word)
            | D::JoinPhaseInstanceCount(word)
            | D::FunctionBody(word) => self.out.push(*word),
            D::IndexableTemp {
                id,
                length,
                components,
            } => self.out.extend([id, length, components]),
            D::ThreadGroup(size) => self.out.extend(size),
            D::ImmediateConstantBuffer(words) | D::CustomData { words, .. } => self.out.extend(words),
            D::FunctionTable { id, bodies } => {
                self.out.extend(
                    [*id, field(bodies.len(), 0, 32, "the number of bodies")?]
                        .iter()
                        .chain(bodies),
                );
            }
            D::Interface {
                id,
                array_length,
                call_sites,
                tables,
                ..
            } => {
                let lengths =
                    u32::from(*array_length) << 16 | field(tables.len(), 0, 16, "the number of tables")?;
                self.out.extend([*id, *call_sites, lengths].iter().chain(tables));
            }
            _ => {}
        }
        Ok(())
    }

    fn operand_and(&mut self, operand: &Operand, words: &[u32]) -> Result {
        operand.encode(self.out, 0)?;
        self.out.extend(words);
        Ok(())
    }
}

/// What a declaration keeps in its opcode word.
fn controls(declaration: &Declaration) -> Result<u32> {
    use Declaration as D;
    let uav = |flags: UavFlags| (flags & UavFlags::all()).bits();
    match *declaration {
        D::GlobalFlags(flags) => Ok(flags.bits() & Controls::BITS),
        D::ConstantBuffer {
            dynamically_indexed, ..
        }
        | D::Interface {
            dynamically_indexed, ..
        } => Ok(u32::from(dynamically_indexed) << 11),
        D::Sampler { mode, .. } => field(mode.0, 11, 4, "the sampler mode"),
        D::Resource {
            dimension, samples, ..
        } => Ok(field(dimension.0, 11, 5, "the dimension")? | field(samples, 16, 7, "the sample count")?),
        D::UavTyped { dimension, flags, .. } => Ok(field(dimension.0, 11, 5, "the dimension")? | uav(flags)),
        D::UavRaw { flags, .. } | D::UavStructured { flags, .. } => Ok(uav(flags)),
        D::Input {
            interpolation: Some(mode),
            ..
        } => field(mode.0, 11, 4, "the interpolation mode"),
        D::InputPrimitive(primitive) => field(primitive.0, 11, 6, "the primitive"),
        D::OutputTopology(topology) => field(topology.0, 11, 7, "the topology"),
        D::InputControlPointCount(count) | D::OutputControlPointCount(count) => {
            field(count, 11, 6, "the number of control points")
        }
        D::TessDomain(domain) => field(domain.0, 11, 2, "the domain"),
        D::TessPartitioning(partitioning) => field(partitioning.0, 11, 3, "the partitioning"),
        D::TessOutputPrimitive(primitive) => field(primitive.0, 11, 3, "the primitive"),
        D::ImmediateConstantBuffer(_) => Ok(CustomDataClass::IMMEDIATE_CONSTANT_BUFFER.0 << 11),
        D::CustomData { class, .. } => field(class.0, 11, 21, "the class"),
        _ => Ok(0),
    }
}
