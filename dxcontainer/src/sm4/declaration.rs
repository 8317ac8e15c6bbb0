//! Declarations, in the one shape that the decoder and the owned model share.

use super::{
    CustomDataClass, GlobalFlags, InputPrimitive, InterpolationMode, Opcode, OperandKind, OutputTopology,
    ResourceDimension, ReturnType, SamplerMode, SystemName, TessDomain, TessOutputPrimitive,
    TessPartitioning, UavFlags,
};

/// The registers that a `cb`, `s`, `t` or `u` declaration covers.
///
/// Before model 5.1 that is one register in space 0, whose number is the id, the first and the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RegisterRange {
    /// The first index of the operands that use the range.
    pub id: u32,
    /// The first register.
    pub first: u32,
    /// The last register, or [`Self::UNBOUNDED`].
    pub last: u32,
    /// The register space.
    pub space: u32,
}

impl RegisterRange {
    /// The last register of a range without an end.
    pub const UNBOUNDED: u32 = u32::MAX;

    /// One register, as models before 5.1 declare it.
    #[inline]
    pub const fn single(register: u32) -> Self {
        Self {
            id: register,
            first: register,
            last: register,
            space: 0,
        }
    }
}

/// The system value in an input or output register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum SystemValue {
    /// `_sgv`: the pipeline makes the value.
    Generated(SystemName),
    /// `_siv`: the pipeline acts on the value.
    Interpreted(SystemName),
}

impl SystemValue {
    /// Which value it is.
    #[inline]
    pub const fn name(self) -> SystemName {
        let (Self::Generated(name) | Self::Interpreted(name)) = self;
        name
    }
}

/// A declaration or a block of custom data, with operands of type `O` and lists of words of type `W`.
///
/// The decoder gives a [`DeclarationView`](super::DeclarationView); the owned model has its
/// [own form](super::model::Declaration).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Declaration<O, W> {
    /// `dcl_globalFlags`.
    GlobalFlags(GlobalFlags),
    /// `dcl_temps`: the number of `r` registers.
    Temps(u32),
    /// `dcl_indexableTemp x<id>[<length>], <components>`.
    IndexableTemp { id: u32, length: u32, components: u32 },
    /// `dcl_immediateConstantBuffer`: four words to a row.
    ImmediateConstantBuffer(W),
    /// `dcl_constantbuffer`: `size` counts rows of 16 bytes.
    ConstantBuffer {
        range: RegisterRange,
        size: u32,
        dynamically_indexed: bool,
    },
    /// `dcl_sampler`.
    Sampler { range: RegisterRange, mode: SamplerMode },
    /// `dcl_resource_*` for a texture or a typed buffer. `samples` is 0 if the source gave no count.
    Resource {
        range: RegisterRange,
        dimension: ResourceDimension,
        samples: u8,
        return_types: [ReturnType; 4],
    },
    /// `dcl_resource_raw`.
    ResourceRaw { range: RegisterRange },
    /// `dcl_resource_structured`: `stride` counts bytes.
    ResourceStructured { range: RegisterRange, stride: u32 },
    /// `dcl_uav_typed_*`.
    UavTyped {
        range: RegisterRange,
        flags: UavFlags,
        dimension: ResourceDimension,
        return_types: [ReturnType; 4],
    },
    /// `dcl_uav_raw`.
    UavRaw { range: RegisterRange, flags: UavFlags },
    /// `dcl_uav_structured`: `stride` counts bytes.
    UavStructured {
        range: RegisterRange,
        flags: UavFlags,
        stride: u32,
    },
    /// `dcl_tgsm_raw g<id>, <bytes>`.
    SharedRaw { id: u32, bytes: u32 },
    /// `dcl_tgsm_structured g<id>, <stride>, <count>`.
    SharedStructured { id: u32, stride: u32, count: u32 },
    /// `dcl_input` and its `_ps`, `_sgv` and `_siv` forms. The `_ps` forms have an interpolation mode.
    Input {
        operand: O,
        interpolation: Option<InterpolationMode>,
        system_value: Option<SystemValue>,
    },
    /// `dcl_output` and its `_sgv` and `_siv` forms.
    Output {
        operand: O,
        system_value: Option<SystemValue>,
    },
    /// `dcl_indexrange`: `count` registers from `operand` on can be indexed.
    IndexRange { operand: O, count: u32 },
    /// `dcl_thread_group`.
    ThreadGroup([u32; 3]),
    /// `dcl_inputprimitive`.
    InputPrimitive(InputPrimitive),
    /// `dcl_outputtopology`.
    OutputTopology(OutputTopology),
    /// `dcl_maxout`.
    MaxOutputVertexCount(u32),
    /// `dcl_gsinstances`.
    GsInstanceCount(u32),
    /// `dcl_stream m<n>`: the outputs and the topology that follow belong to this stream.
    Stream(u32),
    /// `dcl_input_control_point_count`.
    InputControlPointCount(u32),
    /// `dcl_output_control_point_count`.
    OutputControlPointCount(u32),
    /// `dcl_tessellator_domain`.
    TessDomain(TessDomain),
    /// `dcl_tessellator_partitioning`.
    TessPartitioning(TessPartitioning),
    /// `dcl_tessellator_output_primitive`.
    TessOutputPrimitive(TessOutputPrimitive),
    /// `dcl_hs_max_tessfactor`: the `bits` of a float.
    MaxTessFactor { bits: u32 },
    /// `dcl_hs_fork_phase_instance_count`.
    ForkPhaseInstanceCount(u32),
    /// `dcl_hs_join_phase_instance_count`.
    JoinPhaseInstanceCount(u32),
    /// `dcl_function_body fb<n>`.
    FunctionBody(u32),
    /// `dcl_function_table ft<id> = {<bodies>}`: one body for each call site.
    FunctionTable { id: u32, bodies: W },
    /// `dcl_interface fp<id>[<array_length>][<call_sites>] = {<tables>}`.
    Interface {
        id: u32,
        dynamically_indexed: bool,
        array_length: u16,
        call_sites: u32,
        tables: W,
    },
    /// Custom data other than the immediate constant buffer. It does not change what the code computes.
    CustomData { class: CustomDataClass, words: W },
}

impl<O, W> Declaration<O, W> {
    /// The opcode that encodes the declaration.
    pub fn opcode(&self) -> Opcode {
        use Opcode::*;
        let pick = |value: &Option<SystemValue>, [plain, generated, interpreted]: [Opcode; 3]| match value {
            None => plain,
            Some(SystemValue::Generated(_)) => generated,
            Some(SystemValue::Interpreted(_)) => interpreted,
        };
        match self {
            Self::Input {
                interpolation: None,
                system_value,
                ..
            } => pick(system_value, [DclInput, DclInputSgv, DclInputSiv]),
            Self::Input { system_value, .. } => {
                pick(system_value, [DclInputPs, DclInputPsSgv, DclInputPsSiv])
            }
            Self::Output { system_value, .. } => pick(system_value, [DclOutput, DclOutputSgv, DclOutputSiv]),
            Self::ImmediateConstantBuffer(_) | Self::CustomData { .. } => CustomData,
            Self::GlobalFlags(_) => DclGlobalFlags,
            Self::Temps(_) => DclTemps,
            Self::IndexableTemp { .. } => DclIndexableTemp,
            Self::ConstantBuffer { .. } => DclConstantBuffer,
            Self::Sampler { .. } => DclSampler,
            Self::Resource { .. } => DclResource,
            Self::ResourceRaw { .. } => DclResourceRaw,
            Self::ResourceStructured { .. } => DclResourceStructured,
            Self::UavTyped { .. } => DclUavTyped,
            Self::UavRaw { .. } => DclUavRaw,
            Self::UavStructured { .. } => DclUavStructured,
            Self::SharedRaw { .. } => DclTgsmRaw,
            Self::SharedStructured { .. } => DclTgsmStructured,
            Self::IndexRange { .. } => DclIndexRange,
            Self::ThreadGroup(_) => DclThreadGroup,
            Self::InputPrimitive(_) => DclInputPrimitive,
            Self::OutputTopology(_) => DclOutputTopology,
            Self::MaxOutputVertexCount(_) => DclMaxOutputVertexCount,
            Self::GsInstanceCount(_) => DclGsInstanceCount,
            Self::Stream(_) => DclStream,
            Self::InputControlPointCount(_) => DclInputControlPointCount,
            Self::OutputControlPointCount(_) => DclOutputControlPointCount,
            Self::TessDomain(_) => DclTessDomain,
            Self::TessPartitioning(_) => DclTessPartitioning,
            Self::TessOutputPrimitive(_) => DclTessOutputPrimitive,
            Self::MaxTessFactor { .. } => DclHsMaxTessFactor,
            Self::ForkPhaseInstanceCount(_) => DclHsForkPhaseInstanceCount,
            Self::JoinPhaseInstanceCount(_) => DclHsJoinPhaseInstanceCount,
            Self::FunctionBody(_) => DclFunctionBody,
            Self::FunctionTable { .. } => DclFunctionTable,
            Self::Interface { .. } => DclInterface,
        }
    }

    /// The kind and the range of registers, if this declares a constant buffer, sampler, resource or UAV.
    pub fn range(&self) -> Option<(OperandKind, RegisterRange)> {
        match *self {
            Self::ConstantBuffer { range, .. } => Some((OperandKind::ConstantBuffer, range)),
            Self::Sampler { range, .. } => Some((OperandKind::Sampler, range)),
            Self::Resource { range, .. }
            | Self::ResourceRaw { range }
            | Self::ResourceStructured { range, .. } => Some((OperandKind::Resource, range)),
            Self::UavTyped { range, .. } | Self::UavRaw { range, .. } | Self::UavStructured { range, .. } => {
                Some((OperandKind::Uav, range))
            }
            _ => None,
        }
    }

    /// The same declaration, with its operand and its list of words converted.
    pub(super) fn map<P, X>(
        self,
        convert: impl FnOnce(O) -> P,
        list: impl FnOnce(W) -> X,
    ) -> Declaration<P, X> {
        macro_rules! convert_and_copy {
            ($($variant:ident $fields:tt)*) => {
                match self {
                    Self::Input { operand, interpolation, system_value } => {
                        Declaration::Input { operand: convert(operand), interpolation, system_value }
                    }
                    Self::Output { operand, system_value } => {
                        Declaration::Output { operand: convert(operand), system_value }
                    }
                    Self::IndexRange { operand, count } => {
                        Declaration::IndexRange { operand: convert(operand), count }
                    }
                    Self::ImmediateConstantBuffer(words) => Declaration::ImmediateConstantBuffer(list(words)),
                    Self::CustomData { class, words } => {
                        Declaration::CustomData { class, words: list(words) }
                    }
                    Self::FunctionTable { id, bodies } => {
                        Declaration::FunctionTable { id, bodies: list(bodies) }
                    }
                    Self::Interface { id, dynamically_indexed, array_length, call_sites, tables } => {
                        let tables = list(tables);
                        Declaration::Interface { id, dynamically_indexed, array_length, call_sites, tables }
                    }
                    $(Self::$variant $fields => Declaration::$variant $fields,)*
                }
            };
        }
        convert_and_copy! {
            GlobalFlags(flags) Temps(count) IndexableTemp { id, length, components }
            ConstantBuffer { range, size, dynamically_indexed } Sampler { range, mode }
            Resource { range, dimension, samples, return_types }
            ResourceRaw { range } ResourceStructured { range, stride }
            UavTyped { range, flags, dimension, return_types }
            UavRaw { range, flags } UavStructured { range, flags, stride }
            SharedRaw { id, bytes } SharedStructured { id, stride, count } ThreadGroup(size)
            InputPrimitive(primitive) OutputTopology(topology) MaxOutputVertexCount(count)
            GsInstanceCount(count) Stream(id) InputControlPointCount(count) OutputControlPointCount(count)
            TessDomain(domain) TessPartitioning(partitioning) TessOutputPrimitive(primitive)
            MaxTessFactor { bits } ForkPhaseInstanceCount(count) JoinPhaseInstanceCount(count)
            FunctionBody(id)
        }
    }
}
