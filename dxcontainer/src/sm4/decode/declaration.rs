//! The layout of each declaration.

use super::{Instruction, Operand, Operands, Words};
use crate::sm4::{
    Controls, CustomDataClass, Declaration, DecodeError, DecodeErrorKind, GlobalFlags, InputPrimitive,
    InterpolationMode, Opcode, OperandKind, OutputTopology, RegisterRange, ResourceDimension, SamplerMode,
    SystemName, SystemValue, TessDomain, TessOutputPrimitive, TessPartitioning, UavFlags,
    token::{bits, return_types},
};

/// A declaration that borrows from the code.
pub type DeclarationView<'a> = Declaration<Operand<'a>, Words<'a>>;

impl<'a> Instruction<'a> {
    /// The fields of an instruction whose opcode [is a declaration](Opcode::is_declaration).
    #[inline(always)]
    pub fn declaration(&self) -> Result<DeclarationView<'a>, DecodeError> {
        Reader {
            opcode: self.opcode()?,
            token: self.token,
            operands: self.operands(),
        }
        .declaration()
    }
}

struct Reader<'a> {
    opcode: Opcode,
    token: u32,
    operands: Operands<'a>,
}

type Decoded<'a> = Result<DeclarationView<'a>, DecodeError>;

impl<'a> Reader<'a> {
    #[inline(always)]
    fn declaration(&mut self) -> Decoded<'a> {
        use Declaration as D;
        use Opcode::*;
        Ok(match self.opcode {
            DclInput | DclInputSgv | DclInputSiv | DclInputPs | DclInputPsSgv | DclInputPsSiv => D::Input {
                operand: self.operands.read()?,
                interpolation: matches!(self.opcode, DclInputPs | DclInputPsSgv | DclInputPsSiv)
                    .then(|| InterpolationMode(self.field(4))),
                system_value: self.system_value()?,
            },
            DclOutput | DclOutputSgv | DclOutputSiv => D::Output {
                operand: self.operands.read()?,
                system_value: self.system_value()?,
            },
            DclConstantBuffer => self.constant_buffer()?,
            DclSampler => self.bound(OperandKind::Sampler)?,
            DclResource | DclResourceRaw | DclResourceStructured => self.bound(OperandKind::Resource)?,
            DclUavTyped | DclUavRaw | DclUavStructured => self.bound(OperandKind::Uav)?,
            DclGlobalFlags => D::GlobalFlags(GlobalFlags::from_bits_retain(self.token & Controls::BITS)),
            DclTemps => D::Temps(self.word()?),
            DclIndexableTemp => D::IndexableTemp {
                id: self.word()?,
                length: self.word()?,
                components: self.word()?,
            },
            DclTgsmRaw => D::SharedRaw {
                id: self.number(OperandKind::SharedMemory)?,
                bytes: self.word()?,
            },
            DclTgsmStructured => D::SharedStructured {
                id: self.number(OperandKind::SharedMemory)?,
                stride: self.word()?,
                count: self.word()?,
            },
            DclIndexRange => D::IndexRange {
                operand: self.operands.read()?,
                count: self.word()?,
            },
            DclThreadGroup => D::ThreadGroup([self.word()?, self.word()?, self.word()?]),
            DclInputPrimitive => D::InputPrimitive(InputPrimitive(self.field(6))),
            DclOutputTopology => D::OutputTopology(OutputTopology(self.field(7))),
            DclMaxOutputVertexCount => D::MaxOutputVertexCount(self.word()?),
            DclGsInstanceCount => D::GsInstanceCount(self.word()?),
            DclStream => D::Stream(self.number(OperandKind::Stream)?),
            DclInputControlPointCount => D::InputControlPointCount(self.field(6).into()),
            DclOutputControlPointCount => D::OutputControlPointCount(self.field(6).into()),
            DclTessDomain => D::TessDomain(TessDomain(self.field(2))),
            DclTessPartitioning => D::TessPartitioning(TessPartitioning(self.field(3))),
            DclTessOutputPrimitive => D::TessOutputPrimitive(TessOutputPrimitive(self.field(3))),
            DclHsMaxTessFactor => D::MaxTessFactor { bits: self.word()? },
            DclHsForkPhaseInstanceCount => D::ForkPhaseInstanceCount(self.word()?),
            DclHsJoinPhaseInstanceCount => D::JoinPhaseInstanceCount(self.word()?),
            DclFunctionBody => D::FunctionBody(self.word()?),
            DclFunctionTable => {
                let (id, count) = (self.word()?, self.word()?);
                D::FunctionTable {
                    id,
                    bodies: self.operands.words(count)?,
                }
            }
            DclInterface => self.interface()?,
            CustomData => match CustomDataClass(self.token >> 11) {
                CustomDataClass::IMMEDIATE_CONSTANT_BUFFER => {
                    D::ImmediateConstantBuffer(self.operands.rest())
                }
                class => D::CustomData {
                    class,
                    words: self.operands.rest(),
                },
            },
            other => return Err(self.operands.error(DecodeErrorKind::NotADeclaration(other))),
        })
    }

    #[inline(always)]
    fn word(&mut self) -> Result<u32, DecodeError> {
        self.operands.word()
    }

    /// The lowest `width` bits of the controls.
    #[inline(always)]
    fn field(&self, width: u32) -> u8 {
        bits(self.token, 11, width) as u8
    }

    #[inline(always)]
    fn system_value(&mut self) -> Result<Option<SystemValue>, DecodeError> {
        use Opcode::*;
        Ok(match self.opcode {
            DclInputSgv | DclInputPsSgv | DclOutputSgv => Some(SystemValue::Generated(self.system_name()?)),
            DclInputSiv | DclInputPsSiv | DclOutputSiv => Some(SystemValue::Interpreted(self.system_name()?)),
            _ => None,
        })
    }

    #[inline(always)]
    fn system_name(&mut self) -> Result<SystemName, DecodeError> {
        Ok(SystemName(bits(self.word()?, 0, 16)))
    }

    /// An operand of this kind, with constant indices as many as one of `index_counts`.
    #[inline(always)]
    fn register(&mut self, kind: OperandKind, index_counts: [usize; 2]) -> Result<Operand<'a>, DecodeError> {
        let operand = self.operands.read()?;
        if operand.kind() != kind || operand.has_relative() || !index_counts.contains(&operand.index_count())
        {
            return Err(self
                .operands
                .error(DecodeErrorKind::DeclarationOperand(self.opcode)));
        }
        Ok(operand)
    }

    fn number(&mut self, kind: OperandKind) -> Result<u32, DecodeError> {
        Ok(self.register(kind, [1, 1])?.index(0))
    }

    /// The range of `operand`. Model 5.1 gives it three indices, and ends the declaration with the space.
    #[inline(always)]
    fn range(&mut self, operand: &Operand<'_>) -> Result<RegisterRange, DecodeError> {
        let id = operand.index(0);
        if operand.index_count() < 3 {
            return Ok(RegisterRange::single(id));
        }
        Ok(RegisterRange {
            id,
            first: operand.index(1),
            last: operand.index(2),
            space: self.word()?,
        })
    }

    #[inline(always)]
    fn constant_buffer(&mut self) -> Decoded<'a> {
        let operand = self.register(OperandKind::ConstantBuffer, [2, 3])?;
        let size = if operand.index_count() == 3 {
            self.word()?
        } else {
            operand.index(1)
        };
        Ok(Declaration::ConstantBuffer {
            range: self.range(&operand)?,
            size,
            dynamically_indexed: self.field(1) != 0,
        })
    }

    /// A sampler, a resource or a UAV.
    #[inline(always)]
    fn bound(&mut self, kind: OperandKind) -> Decoded<'a> {
        use Declaration as D;
        use Opcode::*;
        let operand = self.register(kind, [1, 3])?;
        let detail = if matches!(self.opcode, DclSampler | DclResourceRaw | DclUavRaw) {
            0
        } else {
            self.word()?
        };
        let range = self.range(&operand)?;
        let flags = UavFlags::from_bits_truncate(self.token);
        let dimension = ResourceDimension(self.field(5));
        Ok(match self.opcode {
            DclSampler => D::Sampler {
                range,
                mode: SamplerMode(self.field(4)),
            },
            DclResource => {
                let samples = bits(self.token, 16, 7) as u8;
                D::Resource {
                    range,
                    dimension,
                    samples,
                    return_types: return_types(detail),
                }
            }
            DclResourceRaw => D::ResourceRaw { range },
            DclResourceStructured => D::ResourceStructured {
                range,
                stride: detail,
            },
            DclUavTyped => D::UavTyped {
                range,
                flags,
                dimension,
                return_types: return_types(detail),
            },
            DclUavRaw => D::UavRaw { range, flags },
            _ => D::UavStructured {
                range,
                flags,
                stride: detail,
            },
        })
    }

    fn interface(&mut self) -> Decoded<'a> {
        let (id, call_sites, lengths) = (self.word()?, self.word()?, self.word()?);
        Ok(Declaration::Interface {
            id,
            dynamically_indexed: self.field(1) != 0,
            array_length: (lengths >> 16) as u16,
            call_sites,
            tables: self.operands.words(bits(lengths, 0, 16))?,
        })
    }
}
