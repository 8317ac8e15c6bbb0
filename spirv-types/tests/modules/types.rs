//! Types built by hand, and the rules that lay them out.

use spirv_types::{
    Rule, Types,
    layout::{Problem, Vectors},
    spirv::{Decoration, Dim, StorageClass},
    types::{Image, NewMember, TypeId},
};

type Outcome = Result<(), spirv_types::Error>;

#[test]
fn each_kind_has_a_size_and_a_printed_form() -> Outcome {
    let mut types = Types::new();
    let (void, boolean, int, float) = (types.void()?, types.bool()?, types.int(16)?, types.float(32)?);
    let vector = types.vector(float, 3)?;
    let image = types.image(Image {
        arrayed: true,
        ..Image::new(float, Dim::DimCube)
    })?;
    let row = types.array(int, 3, None)?;
    let expected = [
        (void, "void", 0),
        (boolean, "bool", 1),
        (int, "int16", 2),
        (vector, "float32v3", 12),
        (types.matrix(vector, 2)?, "float32 mat2x3", 24),
        (image, "image Cube Unknown", 8),
        (types.sampler()?, "sampler", 8),
        (types.sampled_image(image)?, "sampled image Cube Unknown", 16),
        (types.array(row, 2, Some(16))?, "int16[3][2]", 32),
        (
            types.array(float, (1 << 30) + 1, None)?,
            "float32[1073741825]",
            (1 << 32) + 4,
        ),
        (types.runtime_array(float, Some(4))?, "float32[]", 0),
        (
            types.structure("", &[NewMember::new("", int), NewMember::new("", float)])?,
            "struct {int16,float32}",
            6,
        ),
        (types.pointer(StorageClass::Uniform, float, None)?, "float32*", 8),
        (
            types.function(void, &[int, boolean])?,
            "void function (int16,bool)",
            0,
        ),
    ];
    for (handle, printed, size) in expected {
        let ty = types.get(handle).unwrap();
        assert_eq!((ty.to_string().as_str(), ty.size()), (printed, Some(size)));
        assert_eq!(ty.is_arrayed(), printed.contains("image").then_some(true), "{ty}");
        assert_eq!(ty.storage_class().is_some(), ty.is_pointer());
        assert_eq!(ty.bit_width().is_some(), ty.is_int());
    }
    let vector = types.get(vector).unwrap();
    assert_eq!(
        (vector.element_offset(2), vector.element_offset(3)),
        (Some(8), None)
    );
    assert_eq!(
        (vector.scalar_type(), vector.element_type(3)),
        (types.get(float), None)
    );
    Ok(())
}

#[test]
fn types_that_spirv_forbids_are_refused() -> Outcome {
    let mut types = Types::new();
    let float = types.float(32)?;
    let pointer = types.pointer(StorageClass::Function, float, None)?;
    assert!(types.vector(pointer, 2).is_err() && types.matrix(float, 2).is_err());
    assert!(types.array(float, 0, None).is_err() && types.int(0).is_err());
    assert!(types.set_pointee(pointer, float).is_err());
    assert!(Types::new().vector(float, 2).is_err());
    Ok(())
}

#[test]
fn the_rules_place_members_as_glslang_does() -> Outcome {
    let mut types = Types::new();
    let (byte, float, double) = (types.uint(8)?, types.float(32)?, types.float(64)?);
    let (vec2, vec3) = (types.vector(float, 2)?, types.vector(float, 3)?);
    let pair = types.structure("Pair", &[NewMember::new("d", double), NewMember::new("f", float)])?;
    let (pairs, floats) = (types.array(pair, 2, None)?, types.array(float, 2, None)?);
    let plain = [
        float,
        vec3,
        float,
        pair,
        float,
        pairs,
        float,
        floats,
        types.matrix(vec2, 2)?,
    ];
    let mut members = plain.map(|ty| NewMember::new("", ty)).to_vec();
    members.push(NewMember::new("", types.matrix(vec3, 2)?).decorated(Decoration::RowMajor, &[]));
    members.push(NewMember::new("", byte));
    let block = types.structure("Block", &members)?;
    for (rule, expected) in [
        (Rule::Std140, [0, 16, 28, 32, 48, 64, 96, 112, 144, 176, 224]),
        (Rule::Std430, [0, 16, 28, 32, 48, 56, 88, 92, 104, 120, 144]),
        (Rule::Scalar, [0, 4, 16, 24, 36, 40, 68, 72, 80, 96, 120]),
        (Rule::OpenCl, [0, 16, 32, 40, 56, 64, 96, 100, 112, 128, 152]),
    ] {
        let layout = types.get(block).unwrap().layout_under(rule)?;
        assert_eq!(
            layout
                .members()
                .map(|(_, member)| member.offset())
                .collect::<Vec<_>>(),
            expected,
            "{rule}"
        );
    }
    let error = types.get(block).unwrap().layout().unwrap_err();
    assert_eq!(
        error.to_string(),
        "`Block` has no layout: its member 0 has no Offset"
    );
    Ok(())
}

#[test]
fn each_way_to_break_a_rule_is_found() -> Outcome {
    let mut types = Types::new();
    let float = types.float(32)?;
    let vec3 = types.vector(float, 3)?;
    let inner = types.structure("Inner", &[NewMember::new("v", vec3).at(0)])?;
    let (tight, short) = (types.array(float, 2, Some(4))?, types.array(vec3, 2, Some(8))?);
    let open = types.runtime_array(float, Some(4))?;
    let mut problems = |members: &[(TypeId, u32)], rule, vectors| {
        let members: Vec<_> = members
            .iter()
            .map(|&(ty, offset)| NewMember::new("", ty).at(offset))
            .collect();
        let block = types.structure("Block", &members).unwrap();
        let violations = types.get(block).unwrap().violations(rule, vectors).unwrap();
        violations
            .iter()
            .map(|violation| violation.problem)
            .collect::<Vec<_>>()
    };
    use {Problem::*, Rule::*, Vectors::*};
    assert_eq!(problems(&[(vec3, 4), (float, 0)], Std430, Relaxed), []);
    assert_eq!(
        problems(&[(vec3, 4)], Std430, Strict),
        [Misaligned { alignment: 16 }]
    );
    assert_eq!(problems(&[(vec3, 8)], Std430, Relaxed), [Straddles]);
    assert_eq!(
        problems(&[(tight, 0)], Std140, Relaxed),
        [MisalignedStride {
            stride: 4,
            alignment: 16
        }]
    );
    assert_eq!(
        problems(&[(short, 0)], Scalar, Strict),
        [ShortStride {
            stride: 8,
            element: 12
        }]
    );
    assert_eq!(
        problems(&[(float, 8), (vec3, 0)], Scalar, Strict),
        [Overlap { end: 12 }]
    );
    assert_eq!(
        problems(&[(inner, 0), (float, 12)], Std430, Relaxed),
        [InPadding { end: 16 }]
    );
    assert_eq!(problems(&[(inner, 0), (float, 12)], Scalar, Strict), []);
    assert_eq!(
        problems(&[(open, 0), (float, 16)], Scalar, Strict),
        [AfterRuntimeArray]
    );
    Ok(())
}

#[test]
fn paths_find_parts_or_say_why_not() {
    let reflection = crate::reflect("scene.frag");
    let scene = reflection.block("scene").unwrap();
    let offset = |path| scene.offset_of(path).map_err(|error| error.to_string());
    assert_eq!(offset("lights[2].color"), Ok(240));
    assert_eq!(offset("lights[ 2 ].color.z"), Ok(248));
    assert_eq!(
        (offset("view[1][2]"), offset("uv_transform[1][2]")),
        (Ok(24), Ok(80 + 2 * 16 + 4))
    );
    assert_eq!(
        offset("lights[3]").unwrap_err(),
        "cannot follow `lights[3]`: `Light[3]` has no element 3"
    );
    assert_eq!(
        offset("light").unwrap_err(),
        "cannot follow `light`: `Scene` has no member `light`"
    );
    assert_eq!(
        reflection.block("Tiles").unwrap().offset_of("tiles[1000].y"),
        Ok(8012)
    );
    assert_eq!(
        crate::reflect("kernel.spvasm").blocks()[1].offset_of("a.b"),
        Ok(4)
    );
}

#[test]
fn a_second_stride_is_refused() -> Outcome {
    let mut types = Types::new();
    let float = types.float(32)?;
    let array = types.runtime_array(float, Some(4))?;
    assert!(types.decorate(array, Decoration::ArrayStride, &[16]).is_err());
    Ok(())
}
