//! Mistakes that other reflectors have made in public, each with the right value.

use shader_common::{BindingKind, PushConstants, Stage};
use spirv_types::{
    ByteOrder, ErrorKind, Module, Reflection,
    reflect::{PipelineLayout, Specialization},
    rustgen,
    spirv::Op,
};

use crate::{module, reflect, shader, with_block};

fn size(reflection: &Reflection, block: &str) -> u64 {
    reflection.block(block).unwrap().layout().unwrap().block_size()
}

fn specialized(overrides: Specialization) -> Reflection {
    module("lengths.comp").reflect_specialized(&overrides).unwrap()
}

#[test]
fn buffer_addresses_take_eight_bytes() {
    let pushed = reflect("references.comp")
        .interface("main")
        .unwrap()
        .push_constants;
    assert_eq!(pushed, Some(PushConstants { offset: 0, size: 16 }));
}

#[test]
fn a_block_that_points_to_itself_has_a_size_and_prints() {
    let reflection = reflect("references.comp");
    assert_eq!((size(&reflection, "Ring"), size(&reflection, "Tree")), (8, 28));
    assert_eq!(
        reflection.block("Ring").unwrap().ty().to_string(),
        "struct {Ring*}"
    );
    assert_eq!(
        reflection.block("Tree").unwrap().ty().to_string(),
        "struct {struct {Ring*}*,Tree*[2],float32}"
    );
}

#[test]
fn push_constants_are_not_padded_to_sixteen() {
    let compute = &reflect("pipeline.spvasm").interfaces().unwrap()[1];
    assert_eq!(compute.push_constants, Some(PushConstants { offset: 0, size: 4 }));
}

#[test]
fn each_entry_points_range_runs_from_its_lowest_member_to_its_highest() {
    let vertex = &reflect("pipeline.spvasm").interfaces().unwrap()[0];
    assert_eq!(vertex.push_constants, Some(PushConstants { offset: 4, size: 16 }));
}

#[test]
fn a_blocks_size_comes_from_its_highest_member_not_its_last() {
    let offsets = "OpMemberDecorate %Block 0 Offset 16 OpMemberDecorate %Block 1 Offset 0";
    let reflection = with_block(offsets, "%Block = OpTypeStruct %uint %uint")
        .reflect()
        .unwrap();
    assert_eq!(reflection.interface("main").unwrap().bindings[0].size, Some(20));
    assert_eq!(reflection.block("Block").unwrap().ty().size(), Some(20));
}

#[test]
fn a_length_is_a_specialization_constants_value_not_its_id() {
    let reflection = reflect("lengths.comp");
    let array = reflection
        .block("plain")
        .unwrap()
        .layout()
        .unwrap()
        .at("u")
        .unwrap();
    assert_eq!((array.ty().element_count(), array.stride()), (Some(1), Some(16)));
    assert_eq!(size(&reflection, "derived"), 24);

    let reflection = specialized(Specialization::new().with(1, 5).with(2, 3).with(99, 1));
    assert_eq!(
        (size(&reflection, "plain"), size(&reflection, "derived")),
        (80, 32)
    );
    let interface = reflection.interface("main").unwrap();
    assert_eq!(
        interface
            .bindings
            .iter()
            .find(|found| found.binding == Some(4))
            .unwrap()
            .count,
        Some(6)
    );
}

#[test]
fn a_length_may_be_a_part_of_the_workgroup_size() {
    for (overrides, x) in [
        (Specialization::new(), 1),
        (Specialization::new().with(0, 64), 64),
    ] {
        let reflection = specialized(overrides);
        let tile = reflection
            .variables()
            .find(|variable| variable.name() == Some("tile"))
            .unwrap();
        assert_eq!(tile.ty().unwrap().element_count(), Some(x.into()));
        assert_eq!(
            reflection.interface("main").unwrap().workgroup_size,
            Some([x, 4, 1])
        );
    }
}

#[test]
fn overrides_that_break_a_block_are_named() {
    let failure = |overrides| {
        module("lengths.comp")
            .reflect_specialized(&overrides)
            .unwrap_err()
            .kind()
            .to_string()
    };
    assert_eq!(
        failure(Specialization::new().with(2, 0)),
        "an array's length is not known: its expression divides by zero"
    );
    assert_eq!(
        failure(Specialization::new().with(1, -1)),
        "an array's length is not known: it is below 1"
    );
    assert_eq!(
        failure(Specialization::new().with(2, -1)),
        "-1 does not fit `uint32`"
    );
    let found = specialized(Specialization::new().with(1, 2)).check();
    assert_eq!(
        found[0].message,
        "`after` of `Frozen`, at offset 4, overlaps the member before it, which ends at 8"
    );
}

#[test]
fn nested_arrays_keep_both_strides() {
    let reflection = reflect("lengths.comp");
    let grid = reflection
        .block("strided")
        .unwrap()
        .layout()
        .unwrap()
        .at("grid")
        .unwrap();
    assert_eq!(
        (grid.stride(), grid.element(0).unwrap().stride()),
        (Some(48), Some(16))
    );
    assert_eq!(grid.offset_of("[1][2]").unwrap(), 48 + 48 + 32);
}

#[test]
fn generated_rust_follows_the_array_stride() {
    let reflection = reflect("lengths.comp");
    let block = reflection.block("Strided").unwrap();
    assert_eq!(
        (block.offset_of("a[1]").unwrap(), block.offset_of("b").unwrap()),
        (16, 32)
    );
    let source = rustgen::generate(&[block], None).unwrap();
    assert!(source.contains("pub a: [Padded<[f32; 3], 4>; 2],"), "{source}");
    assert!(source.contains("offset_of!(Strided, b) == 32"), "{source}");
}

#[test]
fn use_is_seen_through_any_opcode_and_a_later_callee_but_not_in_literals() {
    let interfaces = reflect("pipeline.spvasm").interfaces().unwrap();
    let used = |entry: usize| {
        interfaces[entry]
            .bindings
            .iter()
            .map(|found| found.used)
            .collect::<Vec<_>>()
    };
    assert_eq!((used(0), used(1)), (vec![false; 3], vec![true, true, false]));
}

#[test]
fn big_endian_strings_are_read_from_swapped_words() {
    let bytes = module("scene.frag").with_byte_order(ByteOrder::Big).to_bytes();
    assert!(bytes.windows(4).any(|word| word == b"LSLG"));
    let swapped = Module::parse(&bytes).unwrap();
    let import = swapped
        .instructions()
        .find(|found| found.op() == Some(Op::ExtInstImport))
        .unwrap();
    assert_eq!(import.string(1).unwrap().0, "GLSL.std.450");
    assert_eq!(
        swapped.reflect().unwrap().interface("main"),
        reflect("scene.frag").interface("main")
    );
}

#[test]
fn a_name_that_stages_share_is_refused_not_guessed() {
    let error = reflect("pipeline.spvasm").interface("main").unwrap_err();
    assert_eq!(
        error.to_string(),
        "more than one entry point is named `main`: choose among `Vertex`, `GLCompute`"
    );
}

#[test]
fn stages_merge_into_one_layout() {
    let mut stages = ["scene.vert", "scene.frag"].map(|name| reflect(name).interface("main").unwrap());
    let layout = PipelineLayout::merge(&stages).unwrap();
    let slots: Vec<_> = layout
        .bindings
        .iter()
        .map(|found| (found.set, found.binding))
        .collect();
    assert_eq!(slots, [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (1, 3), (2, 0)]);
    assert_eq!(
        (layout.bindings[0].size, &layout.bindings[0].stages),
        (Some(256), &[Stage::Vertex, Stage::Pixel].into())
    );
    let ranges: Vec<_> = layout
        .push_constants
        .iter()
        .map(|range| (range.offset, range.size, range.stages.len()))
        .collect();
    assert_eq!(ranges, [(0, 12, 1), (16, 20, 1)]);

    stages[1]
        .bindings
        .iter_mut()
        .filter(|found| found.kind == BindingKind::Sampler)
        .for_each(|found| found.binding = Some(1));
    assert_eq!(
        PipelineLayout::merge(&stages).unwrap().bindings[3].kind,
        BindingKind::CombinedImageSampler
    );
    stages[0].bindings[0].kind = BindingKind::StorageBuffer;
    assert!(matches!(
        PipelineLayout::merge(&stages).unwrap_err().kind(),
        ErrorKind::BindingConflict {
            set: 0,
            binding: 0,
            ..
        }
    ));
}

#[test]
fn an_override_leaves_other_placeholders_alone() {
    let globals = "%n = OpSpecConstant %uint 0 %m = OpSpecConstant %uint 1 %a = OpTypeArray %float %n";
    let module = shader("OpDecorate %n SpecId 0 OpDecorate %m SpecId 1", globals);
    let works = |id| {
        module
            .reflect_specialized(&Specialization::new().with(id, 0))
            .is_ok()
    };
    assert_eq!([0, 1].map(works), [false, true]);
}

#[test]
fn blocks_of_two_modules_each_get_their_struct() {
    let [first, second] = ["%float", "%uint"].map(|member| {
        let module = with_block(
            "OpMemberDecorate %Block 0 Offset 0",
            &format!("%Block = OpTypeStruct {member}"),
        );
        module.reflect().unwrap()
    });
    let source = rustgen::generate(&[&first, &second].map(|it| it.block("Block").unwrap()), None).unwrap();
    assert!(source.contains(": f32,") && source.contains(": u32,"), "{source}");
}
