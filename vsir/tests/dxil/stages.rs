//! Signatures, system values, linking, and what is refused.

use shader_common::{BindingKind, Mesh, MeshTopology};
use spirv_run::Job;
use vsir::Options;

use crate::{Source, element, features, listing, put, signatures};

pub fn mesh() -> Source {
    let code = "call void @SetMeshOutputCounts(i32 3, i32 1)
        %id = call i32 @FlattenedThreadIdInGroup()
        %payload = call %Payload* @GetMeshPayload()
        %at = getelementptr %Payload, %Payload* %payload, i32 0, i32 1
        %value = load float, float* %at
        call void @StoreVertexOutput(i32 0, i32 0, i8 3, float 1.0, i32 %id)
        call void @StoreVertexOutput(i32 1, i32 0, i8 1, float %value, i32 %id)
        call void @StorePrimitiveOutput(i32 0, i32 0, i8 0, i32 7, i32 0)
        call void @EmitIndices(i32 0, i32 0, i32 1, i32 2)";
    let vertices = [
        element(0, "SV_Position", "float4", 3, [0, 0]),
        element(1, "TEXCOORD", "float2", 0, [1, 2]),
    ];
    Source {
        properties: ", i32 9, !{!{i32 3, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 8}".into(),
        signatures: signatures([&[], &vertices, &[element(0, "MATERIAL", "uint1", 0, [0, 0])]]),
        ..Source::new("ms", code).with_globals("%Payload = type { i32, float }")
    }
}

#[test]
fn a_pixel_shader_follows_its_mesh_shader_by_semantic() {
    let translation = mesh().translate();
    assert_eq!(translation.spirv[1], 0x0001_0400);
    assert!(features(&translation).contains(&"VK_KHR_spirv_1_4"));
    let mesh_interface = translation.interface;
    assert_eq!(
        mesh_interface.mesh,
        Some(Mesh {
            max_vertices: 3,
            max_primitives: 1,
            topology: MeshTopology::Triangles
        })
    );
    assert_eq!(
        (mesh_interface.payload_size, mesh_interface.workgroup_size),
        (Some(8), Some([3, 1, 1]))
    );

    let code = "%material = call i32 @LoadInput(i32 1, i32 0, i8 0, i32 undef)
        %y = fptoui float %v to i32
        call void @StoreOutput(i32 0, i32 0, i8 0, i32 %material)
        call void @StoreOutput(i32 0, i32 0, i8 1, i32 %y)";
    let inputs = [
        element(0, "texcoord", "float2", 0, [0, 0]),
        element(1, "MATERIAL", "uint1", 0, [1, 1]),
    ];
    let pixel = Source {
        signatures: signatures([&inputs, &[element(0, "SV_Target", "uint4", 16, [0, 0])], &[]]),
        ..Source::pixel(code)
    };
    let linked = pixel
        .translate_with(&Options {
            previous_stage: Some(mesh_interface),
            ..Options::default()
        })
        .unwrap();
    let places: Vec<_> = linked
        .interface
        .inputs
        .iter()
        .map(|it| (it.location, it.component, it.per_primitive))
        .collect();
    assert_eq!(places, [(Some(1), Some(2), false), (Some(2), Some(0), true)]);
    let outcome = crate::run(
        &linked,
        &Job::new()
            .input("texcoord0", [1.0_f32, 5.0])
            .input("MATERIAL0", [7_u32]),
        code,
    );
    assert_eq!(
        outcome.output("SV_Target0").unwrap().get::<u32>(0).unwrap()[..2],
        [7, 5]
    );

    let error = mesh()
        .translate_with(&Options {
            next_stage: Some(linked.interface),
            ..Options::default()
        })
        .unwrap_err();
    assert!(error.to_string().contains("--previous-stage"), "{error}");
}

#[test]
fn a_dxbc_vertex_shader_links_with_a_dxil_pixel_shader() {
    let options = Options {
        linked: true,
        ..Options::default()
    };
    let pixel =
        Source::pixel("%x = fptoui float %u to i32\ncall void @StoreOutput(i32 0, i32 0, i8 0, i32 %x)");
    let pixel = pixel.translate_with(&options).unwrap().interface;
    let vertex = "vs_5_0\ndcl_output_siv o0.xyzw, position\ndcl_output o1.xy\nmov o0.xyzw, l(0, 0, 0, 1.0)\nmov o1.xy, l(2.0, 3.0, 0, 0)\nret";
    let vertex = vsir::translate(
        vertex.as_bytes(),
        &Options {
            next_stage: Some(pixel.clone()),
            ..options
        },
    )
    .unwrap()
    .interface;
    assert_eq!(
        (vertex.outputs[1].location, pixel.inputs[0].location),
        (Some(0), Some(0))
    );
    assert_eq!(vertex.warnings, []);
}

#[test]
fn an_invocation_knows_its_place() {
    let code =
        "%a = call i32 @ThreadId(i32 0)\n%b = call i32 @GroupId(i32 0)\n%c = call i32 @ThreadIdInGroup(i32 1)
        %ab = call i32 @UMad(i32 %b, i32 10, i32 %a)\n%abc = call i32 @UMad(i32 %c, i32 100, i32 %ab)
        %word = call i32 @UMad(i32 %b, i32 4, i32 %id)\n%byte = shl i32 %word, 2\n";
    let source = Source::compute([2, 2], &format!("{code}{}", crate::put_at("%byte", "i32 %abc")));
    assert_eq!(
        source.words(Job::new().dispatch([2, 1, 1]), 8),
        [0, 1, 100, 101, 12, 13, 112, 113]
    );
}

pub fn ray_query() -> Source {
    let code = "%scene0 = call %H @CreateHandleFromHeap(i32 0, i1 false, i1 false)
        %scene = call %H @AnnotateHandle(%H %scene0, %dx.types.ResourceProperties { i32 16, i32 0 })
        %query = call i32 @AllocateRayQuery(i32 1)
        call void @RayQuery_TraceRayInline(i32 %query, %H %scene, i32 4, i32 255, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 1.0, float 9.0)
        %more = call i1 @RayQuery_Proceed(i32 %query)
        %instance = call i32 @RayQuery_CommittedInstanceID(i32 %query)\n";
    Source::compute([1, 1], &format!("{code}{}", put(0, "i32 %instance")))
}

#[test]
fn its_text_translates_as_its_bytes_do() {
    let from_text = vsir::translate(mesh().text().as_bytes(), &Options::default()).unwrap();
    assert_eq!(from_text.spirv, mesh().translate().spirv);
}

#[test]
fn a_ray_query_reads_its_hit() {
    let translation = ray_query().translate();
    assert_eq!(
        translation
            .interface
            .bindings
            .last()
            .map(|it| (it.kind, it.binding)),
        Some((BindingKind::AccelerationStructure, Some(8)))
    );
    assert!(features(&translation).contains(&"rayQuery"));
    assert!(listing(&translation).contains("OpRayQueryGetIntersectionInstanceCustomIndexKHR"));
}

#[test]
fn what_cannot_be_translated_is_named() {
    for (code, name) in [
        ("call void @helper()", "a call between functions (of `helper`)"),
        (
            "%x = call i32 @GetRemainingRecursionLevels()",
            "GetRemainingRecursionLevels, of work graphs,",
        ),
        (
            "%x = call i32 @HitObject_MakeNop()",
            "HitObject_MakeNop, of shader model 6.9",
        ),
        ("%x = call float @RayTMin()", "RayTMin, of libraries,"),
        ("%x = fadd <2 x float> undef, undef", "a vector as one value"),
        (
            "br i1 undef, label %a, label %b\na: br label %b\nb: br i1 undef, label %a, label %c\nc:",
            "irreducible",
        ),
        (
            "%r = call %dx.types.ResRet.i32 @BufferLoad(%H %in, i32 0, i32 undef)\n%s = extractvalue %dx.types.ResRet.i32 %r, 4",
            "feedback from a tiled raw or structured buffer",
        ),
    ] {
        let refusal = Source::compute([1, 1], code).refusal();
        assert!(refusal.contains(name) && refusal.contains("at byte"), "{refusal}");
    }
    assert!(Source::new("lib", "").refusal().contains("a library (lib_6_8)"));
}

#[test]
fn damaged_code_is_translated_or_refused() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut translator = vsir::Translator::new(Options {
        ignore_checksum: true,
        ..Options::default()
    });
    let mut counts = [0; 2];
    for original in [mesh().text(), include_str!("memory.ll").into()].map(|text| crate::container(&text)) {
        for _ in 0..800 {
            let mut bytes = original.clone();
            bytes[random.usize(..original.len())] ^= 1 << random.u8(..8);
            counts[usize::from(translator.translate(&bytes).is_ok())] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}
