//! What only shader model 6 has, read back as HLSL.

use vsir::{Options, translate_to_hlsl};

use crate::{Source, element, memory::put_member, put, signatures, stages};

fn decompile(source: &Source) -> vsir::Result<String> {
    translate_to_hlsl(&crate::container(&source.text()), &Options::default())
}

#[test]
fn snapshot_a_mesh_shader() {
    insta::assert_snapshot!(decompile(&stages::mesh()).unwrap());
}

#[test]
fn snapshot_a_ray_query_on_a_scene_from_the_heap() {
    insta::assert_snapshot!(decompile(&stages::ray_query()).unwrap());
}

#[test]
fn snapshot_halves_and_wide_words() {
    let code = [
        "%loaded = call %dx.types.ResRet.f16 @RawBufferLoad(%H %in, i32 2, i32 undef, i8 1, i32 2)
        %half = extractvalue %dx.types.ResRet.f16 %loaded, 0
        %square = fmul half %half, %half
        %float = fpext half %square to float
        call void @RawBufferStore(%H %out, i32 8, i32 undef, i64 4294967297, i64 undef, i64 undef, i64 undef, i8 1, i32 8)\n",
        &put(0, "float %float"),
    ];
    insta::assert_snapshot!(decompile(&Source::compute([1, 1], &code.concat())).unwrap());
}

#[test]
fn snapshot_a_loop_that_tests_at_its_end() {
    let code = "br label %body
        body:
        %i = phi i32 [0, %entry], [%next, %body]
        %sum = phi i32 [%id, %entry], [%more, %body]
        %more = mul i32 %sum, %i
        %next = add i32 %i, 1
        %done = icmp eq i32 %next, 8
        br i1 %done, label %end, label %body
        end:\n";
    let source = Source::compute([1, 1], &format!("{code}{}", put(0, "i32 %more")));
    insta::assert_snapshot!(decompile(&source).unwrap());
}

#[test]
fn a_flat_float_keeps_its_own_register() {
    let flat = element(1, "FLAT", "float1", 0, [1, 0]).replace("i8 2, i32 1", "i8 1, i32 1");
    let code = "%flat = call float @LoadInput(i32 1, i32 0, i8 0, i32 undef)
        %sum = fadd float %flat, %u
        %bits = fptoui float %sum to i32
        call void @StoreOutput(i32 0, i32 0, i8 0, i32 %bits)";
    let source = Source {
        signatures: signatures([
            &[element(0, "TEXCOORD", "float2", 0, [0, 0]), flat],
            &[element(0, "SV_Target", "uint4", 16, [0, 0])],
            &[],
        ]),
        ..Source::pixel(code)
    };
    let hlsl = decompile(&source).unwrap();
    assert!(hlsl.contains("nointerpolation float flat : FLAT"), "{hlsl}");
}

#[test]
fn a_coherent_resource_of_the_heap_is_refused_by_name() {
    let code = [
        "%view0 = call %H @CreateHandleFromHeap(i32 %id, i1 false, i1 false)
        %view = call %H @AnnotateHandle(%H %view0, %dx.types.ResourceProperties { i32 20491, i32 0 })\n",
        &put_member(
            0,
            "ResRet.i32",
            0,
            "@RawBufferLoad(%H %view, i32 0, i32 undef, i8 1, i32 4)",
        ),
    ];
    let error = decompile(&Source::compute([1, 1], &code.concat())).unwrap_err();
    assert!(error.to_string().contains("coherent"), "{error}");
}

#[test]
fn a_texel_cannot_be_stored_in_a_uav_that_is_declared_as_constants() {
    let code = "call void @BufferStore(%H %image, i32 1, i32 undef, float 7.0, float 8.0, float 0.0, float 0.0, i8 15)";
    let text = Source::compute([1, 1], code)
        .text()
        .replace("i32 2, i1 false, i1 false", "i32 13, i1 false, i1 false");
    let error = translate_to_hlsl(text.as_bytes(), &Options::default()).unwrap_err();
    assert!(error.to_string().contains("u1 is used as an image"), "{error}");
}
