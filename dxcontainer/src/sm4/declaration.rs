//! Declarations, in the one shape that the decoder and the owned model share.

use super::{
    CustomDataClass, GlobalFlags, InputPrimitive, InterpolationMode, OutputTopology, ResourceDimension,
    ReturnType, SamplerMode, SystemName, TessDomain, TessOutputPrimitive, TessPartitioning, UavFlags,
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
        Self { id: register, first: register, last: register, space: 0 }
    }
}

/// The system value in an input or output register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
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
/// The decoder gives a [`DeclarationView`](super::DeclarationView).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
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
    ConstantBuffer { range: RegisterRange, size: u32, dynamically_indexed: bool },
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
    UavStructured { range: RegisterRange, flags: UavFlags, stride: u32 },
    /// `dcl_tgsm_raw g<id>, <bytes>`.
    SharedRaw { id: u32, bytes: u32 },
    /// `dcl_tgsm_structured g<id>, <stride>, <count>`.
    SharedStructured { id: u32, stride: u32, count: u32 },
    /// `dcl_input` and its `_ps`, `_sgv` and `_siv` forms. The `_ps` forms have an interpolation mode.
    Input { operand: O, interpolation: Option<InterpolationMode>, system_value: Option<SystemValue> },
    /// `dcl_output` and its `_sgv` and `_siv` forms.
    Output { operand: O, system_value: Option<SystemValue> },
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
    Interface { id: u32, dynamically_indexed: bool, array_length: u16, call_sites: u32, tables: W },
    /// Custom data other than the immediate constant buffer. It does not change what the code computes.
    CustomData { class: CustomDataClass, words: W },
}
