//! Our reading of each part, put in the shape of LLVM's obj2yaml and compared with that tool's.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use dxcontainer::{
    Container, Part, Tag,
    parts::{
        features::Features,
        hash::ShaderHash,
        program::DxilProgram,
        psv::{self, Psv, StageInfo},
        signature::Signature,
    },
    rootsig::{Parameter, Payload, RootSignature},
};
use serde::Serialize;
use serde_json::{Value, json};

use super::{hex, read, same_name};
use crate::conform::{Tally, tools::read_jsonl};

/// Our name and LLVM's, where they differ by more than case and underscores.
const SYNONYMS: &[(&str, &str)] = &[
    ("none", "Undefined"),
    ("u16", "UInt16"),
    ("i16", "SInt16"),
    ("f16", "Float16"),
    ("u32", "UInt32"),
    ("i32", "SInt32"),
    ("f32", "Float32"),
    ("u64", "UInt64"),
    ("i64", "SInt64"),
    ("f64", "Float64"),
    ("quad_edge_tess_factor", "FinalQuadEdgeTessfactor"),
    ("quad_inside_tess_factor", "FinalQuadInsideTessfactor"),
    ("tri_edge_tess_factor", "FinalTriEdgeTessfactor"),
    ("tri_inside_tess_factor", "FinalTriInsideTessfactor"),
    ("line_detail_tess_factor", "FinalLineDetailTessfactor"),
    ("line_density_tess_factor", "FinalLineDensityTessfactor"),
    ("depth_greater_equal", "DepthGE"),
    ("depth_less_equal", "DepthLE"),
    ("acceleration_structure", "RTAccelerationStructure"),
    ("constants", "Constants32Bit"),
    ("table", "DescriptorTable"),
    ("cbv", "CBuffer"),
    (
        "RAW_AND_STRUCTURED_BUFFERS",
        "ComputeShadersPlusRawAndStructuredBuffers",
    ),
    ("UAVS_64", "Max64UAVs"),
    ("DOUBLE_EXTENSIONS_11_1", "DX11_1_DoubleExtensions"),
    ("SHADER_EXTENSIONS_11_1", "DX11_1_ShaderExtensions"),
    (
        "VIEWPORT_AND_RT_ARRAY_INDEX_FROM_ANY_SHADER",
        "ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer",
    ),
    ("NATIVE_16BIT_OPS", "NativeLowPrecision"),
    (
        "DERIVATIVES_IN_MESH_AND_AMPLIFICATION_SHADERS",
        "DerivativesInMeshAndAmpShaders",
    ),
    (
        "ATOMIC_INT64_ON_DESCRIPTOR_HEAP_RESOURCE",
        "AtomicInt64OnHeapResource",
    ),
    ("SAMPLE_CMP_GRADIENT_OR_BIAS", "SampleCmpWithGradientOrBias"),
];

/// Places in the part, which a model does not keep. The suites that compare bytes cover them.
const OFFSETS: [&str; 3] = ["RootParametersOffset", "StaticSamplersOffset", "RangesOffset"];

pub fn run(corpus: &Path) -> Result<Tally> {
    let (folder, mut tally) = (corpus.join("container"), Tally::default());
    for expected in read_jsonl::<Value>(&folder.join("expected/obj2yaml.jsonl"))? {
        let name = expected["file"].as_str().unwrap_or_default();
        tally.record(name, container(&read(&folder.join(name))?, &expected));
    }
    Ok(tally)
}

fn container(file: &[u8], expected: &Value) -> Result<()> {
    let container = Container::parse(file)?;
    let mut parts: Vec<_> = container
        .parts()
        .map(|it| part(&container, it))
        .collect::<Result<_>>()?;
    if expected["from_padded_copy"] == true {
        // The tool read a copy, in which the header and the sizes are not those of the file.
        parts
            .iter_mut()
            .zip(0..)
            .for_each(|(part, index)| part["Size"] = expected["Parts"][index]["Size"].clone());
    } else {
        let header = json!({
            "Hash": container.stored_checksum().to_string(),
            "Version": {"Major": container.version()[0], "Minor": container.version()[1]},
            "FileSize": container.as_bytes().len(),
            "PartCount": parts.len(),
            "PartOffsets": container.parts().map(|part| part.offset - 8).collect::<Vec<_>>(),
        });
        compare(&header, &expected["Header"], "Header")?;
    }
    compare(&parts.into(), &expected["Parts"], "Parts")
}

/// All that LLVM shows must be ours too, and a flag that it leaves out must not be set.
fn compare(ours: &Value, expected: &Value, path: &str) -> Result<()> {
    match (ours, expected) {
        (Value::Object(ours), Value::Object(expected)) => {
            for (key, value) in expected
                .iter()
                .filter(|(key, _)| !OFFSETS.contains(&key.as_str()))
            {
                let own = ours.iter().find(|(own, _)| same_name(own, key, SYNONYMS));
                compare(
                    own.map_or(&Value::Null, |own| own.1),
                    value,
                    &format!("{path}.{key}"),
                )?;
            }
            let is_shown = |own: &str| expected.keys().any(|key| same_name(own, key, SYNONYMS));
            if let Some((key, _)) = ours.iter().find(|&(own, value)| value == true && !is_shown(own)) {
                bail!("{path}.{key} is set");
            }
        }
        (Value::Array(ours), Value::Array(expected)) if ours.len() == expected.len() => {
            for (index, (own, value)) in ours.iter().zip(expected).enumerate() {
                compare(own, value, &format!("{path}[{index}]"))?;
            }
        }
        (Value::String(own), Value::String(name))
            if !path.ends_with("Name") && same_name(&own.replace(' ', ""), name, SYNONYMS) => {}
        // Floats are shown with six digits.
        (Value::Number(own), Value::Number(number))
            if own.is_f64()
                && format!("{:.5e}", own.as_f64().unwrap_or(0.0))
                    == format!("{:.5e}", number.as_f64().unwrap_or(0.0)) => {}
        _ => ensure!(ours == expected, "{path} is {ours}, not {expected}"),
    }
    Ok(())
}

fn merged(mut object: Value, more: Value) -> Value {
    more.as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, value)| object[key] = value.clone());
    object
}

/// One key for each flag that is set.
fn flags(flags: impl Serialize) -> Value {
    let names = json!(flags);
    names
        .as_str()
        .unwrap_or_default()
        .split(" | ")
        .filter(|name| !name.is_empty())
        .map(|name| (name, true))
        .collect()
}

fn part(container: &Container<'_>, part: Part<'_>) -> Result<Value> {
    let details = match part.tag {
        Tag::SFI0 => json!({"Flags": flags(Features::parse(part)?)}),
        Tag::HASH => {
            let hash = ShaderHash::parse(part)?;
            json!({"Hash": merged(flags(hash.flags), json!({"Digest": hex(&hash.digest.0)}))})
        }
        Tag::DXIL => {
            let DxilProgram {
                version,
                dxil_version,
                bitcode,
            } = DxilProgram::parse(part)?;
            json!({"Program": {
                "MajorVersion": version.model[0], "MinorVersion": version.model[1], "ShaderKind": version.kind.0,
                "Size": part.data.len() / 4, "DXILSize": bitcode.len(),
                "DXILMajorVersion": dxil_version[0], "DXILMinorVersion": dxil_version[1],
            }})
        }
        Tag::ISG1 | Tag::OSG1 | Tag::PSG1 => {
            json!({"Signature": {"Parameters": signature(&Signature::parse(part)?)}})
        }
        Tag::PSV0 => json!({"PSVInfo": Psv::of(container)?.as_ref().map(psv)}),
        Tag::RTS0 => json!({"RootSignature": root_signature(&RootSignature::parse(part)?)}),
        _ => Value::Null,
    };
    Ok(merged(
        json!({"Name": part.tag, "Size": part.data.len()}),
        details,
    ))
}

fn signature(signature: &Signature) -> Value {
    let elements = signature.elements.iter().map(|it| {
        json!({
            "Stream": it.stream, "Name": it.semantic, "Index": it.semantic_index, "SystemValue": it.system_value,
            "CompType": it.component_type, "Register": it.register.unwrap_or(u32::MAX), "Mask": it.mask,
            "ExclusiveMask": it.usage_mask, "MinPrecision": it.min_precision,
        })
    });
    elements.collect()
}

fn psv(psv: &Psv) -> Value {
    let resources = psv.resources.iter().map(|it| {
        json!({
            "Type": it.resource_type, "Space": it.space, "LowerBound": it.first, "UpperBound": it.last,
            "Kind": it.kind, "Flags": flags(it.flags),
        })
    });
    let dependencies = &psv.dependencies;
    let common = json!({
        "Version": psv.version.min(3), "ShaderStage": psv.stage.kind().0,
        "MinimumWaveLaneCount": psv.wave_lanes[0], "MaximumWaveLaneCount": psv.wave_lanes[1],
        "UsesViewID": u8::from(psv.uses_view_id), "EntryName": psv.entry_point,
        "NumThreadsX": psv.thread_counts[0], "NumThreadsY": psv.thread_counts[1], "NumThreadsZ": psv.thread_counts[2],
        "ResourceStride": if psv.version >= 2 || psv.resources.is_empty() { 24 } else { 16 }, "Resources": resources.collect::<Value>(),
        "SigInputVectors": psv.input_vectors, "SigOutputVectors": psv.output_vectors,
        "SigPatchConstOrPrimVectors": psv.patch_constant_vectors, "SigPrimVectors": psv.patch_constant_vectors,
        "SigInputElements": elements(&psv.inputs), "SigOutputElements": elements(&psv.outputs),
        "SigPatchOrPrimElements": elements(&psv.patch_constants),
        "OutputVectorMasks": dependencies.view_to_outputs, "PatchOrPrimMasks": dependencies.view_to_patch_constants,
        "InputOutputMap": dependencies.inputs_to_outputs, "InputPatchMap": dependencies.inputs_to_patch_constants,
        "PatchOutputMap": dependencies.patch_constants_to_outputs,
    });
    merged(common, stage(psv.stage))
}

fn elements(elements: &[psv::Element]) -> Value {
    let elements = elements.iter().map(|it| {
        json!({
            "Name": it.semantic, "Indices": it.indices, "StartRow": it.start_row, "Cols": it.columns,
            "StartCol": it.start_column, "Allocated": it.allocated, "Kind": it.kind, "ComponentType": it.component_type,
            "Interpolation": it.interpolation, "DynamicMask": it.dynamic_mask, "Stream": it.stream,
        })
    });
    elements.collect()
}

fn stage(stage: StageInfo) -> Value {
    match stage {
        StageInfo::Vertex { writes_position } => json!({"OutputPositionPresent": u8::from(writes_position)}),
        StageInfo::Hull {
            input_control_points,
            output_control_points,
            domain,
            output_primitive,
        } => json!({
            "InputControlPointCount": input_control_points, "OutputControlPointCount": output_control_points,
            "TessellatorDomain": domain.0, "TessellatorOutputPrimitive": output_primitive.0,
        }),
        StageInfo::Domain {
            input_control_points,
            writes_position,
            domain,
        } => json!({
            "InputControlPointCount": input_control_points, "OutputPositionPresent": u8::from(writes_position),
            "TessellatorDomain": domain.0,
        }),
        StageInfo::Geometry {
            input_primitive,
            output_topology,
            stream_mask,
            writes_position,
            max_vertices,
        } => json!({
            "InputPrimitive": input_primitive.0, "OutputTopology": output_topology.0, "OutputStreamMask": stream_mask,
            "OutputPositionPresent": u8::from(writes_position), "MaxVertexCount": max_vertices,
        }),
        StageInfo::Pixel {
            writes_depth,
            per_sample,
        } => {
            json!({"DepthOutput": u8::from(writes_depth), "SampleFrequency": u8::from(per_sample)})
        }
        StageInfo::Mesh {
            group_shared_bytes,
            view_dependent_bytes,
            payload_bytes,
            max_vertices,
            max_primitives,
            topology,
        } => json!({
            "GroupSharedBytesUsed": group_shared_bytes, "GroupSharedBytesDependentOnViewID": view_dependent_bytes,
            "PayloadSizeInBytes": payload_bytes, "MaxOutputVertices": max_vertices,
            "MaxOutputPrimitives": max_primitives, "MeshOutputTopology": topology.0,
        }),
        StageInfo::Amplification { payload_bytes } => json!({"PayloadSizeInBytes": payload_bytes}),
        StageInfo::Compute | StageInfo::Other { .. } => Value::Null,
    }
}

fn root_signature(signature: &RootSignature) -> Value {
    let samplers = signature.static_samplers.iter().map(|it| {
        let fields = json!({
            "Filter": it.filter, "AddressU": it.address[0], "AddressV": it.address[1], "AddressW": it.address[2],
            "MipLODBias": it.mip_lod_bias, "MaxAnisotropy": it.max_anisotropy, "ComparisonFunc": it.comparison,
            "BorderColor": it.border_color, "MinLOD": it.min_lod, "MaxLOD": it.max_lod,
            "ShaderRegister": it.register, "RegisterSpace": it.space, "ShaderVisibility": it.visibility,
        });
        merged(fields, flags(it.flags))
    });
    let fields = json!({
        "Version": signature.version as u32 + 1,
        "NumRootParameters": signature.parameters.len(), "NumStaticSamplers": signature.static_samplers.len(),
        "Parameters": signature.parameters.iter().map(parameter).collect::<Value>(),
        "Samplers": samplers.collect::<Value>(),
    });
    merged(fields, flags(signature.flags))
}

fn parameter(parameter: &Parameter) -> Value {
    let payload = match &parameter.payload {
        Payload::Constants(it) => {
            json!({"Constants": {"Num32BitValues": it.count, "RegisterSpace": it.space, "ShaderRegister": it.register}})
        }
        Payload::Cbv(it) | Payload::Srv(it) | Payload::Uav(it) => {
            json!({"Descriptor": merged(flags(it.flags), json!({"RegisterSpace": it.space, "ShaderRegister": it.register}))})
        }
        Payload::Table(ranges) => {
            let shown = ranges.iter().map(|it| {
                let fields = json!({
                    "RangeType": it.range_type, "NumDescriptors": it.count.map_or(-1, i64::from),
                    "BaseShaderRegister": it.register, "RegisterSpace": it.space,
                    "OffsetInDescriptorsFromTableStart": it.offset.unwrap_or(u32::MAX),
                });
                merged(fields, flags(it.flags))
            });
            json!({"Table": {"NumRanges": ranges.len(), "Ranges": shown.collect::<Value>()}})
        }
    };
    merged(
        json!({"ParameterType": parameter.parameter_type(), "ShaderVisibility": parameter.visibility}),
        payload,
    )
}
