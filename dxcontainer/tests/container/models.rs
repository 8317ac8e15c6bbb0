//! The dump, and through it every part's model and writer.

use dxcontainer::{
    Container, ContainerBuf, Part, Tag,
    dump::{Content, Dump},
    parts::{psv::Psv, rdef::Rdef, statistics::Statistics},
};
use serde_json::{Value, json};

use crate::{LIMITS, all_built, built, bytes_of, dumped, inputs, survives_serde};

/// Builds a container's JSON with the value at `pointer` replaced.
fn edited(file: &[u8], pointer: &str, value: Value) -> Result<Vec<u8>, String> {
    let mut json = json!(dumped(file));
    *json.pointer_mut(pointer).unwrap() = value;
    let dump: Dump = serde_json::from_value(json).map_err(|error| error.to_string())?;
    dump.build(LIMITS).map_err(|error| error.to_string())
}

#[test]
fn a_built_container_dumps_as_it_was_written() {
    for (name, json) in inputs("dumps") {
        assert_eq!(
            dumped(&built(&name)),
            serde_json::from_slice(&json).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn dumps_and_summaries_survive_json_and_bincode() {
    for file in all_built() {
        survives_serde(dumped(&file));
        survives_serde(Container::parse(&file).unwrap().summary(LIMITS).unwrap());
    }
}

#[test]
fn an_edit_shows_in_its_part_and_in_no_other() {
    let cases = [
        (
            "pixel_5_0",
            0,
            "rdef/buffers/0/variables/1/name",
            json!("a_longer_name"),
        ),
        ("pixel_5_0", 1, "signature/elements/1/semantic", json!("COLOR")),
        ("pixel_5_0", 3, "assembly/15", json!("mov oDepth, l(1.000000)")),
        ("hull_6_0", 4, "psv/resources/1/last", json!(6)),
        (
            "hull_6_0",
            5,
            "root_signature/parameters/0/visibility",
            json!("hull"),
        ),
        (
            "library_6_8",
            1,
            "rdat/functions/1/extension/node/attributes/1/num_threads",
            json!([64]),
        ),
    ];
    for (name, index, key, value) in cases {
        let (before, pointer) = (built(name), format!("/parts/{index}/content/{key}"));
        let after = edited(&before, &pointer, value.clone()).unwrap();
        assert_eq!(json!(dumped(&after)).pointer(&pointer), Some(&value));
        let parts = Container::parse(&before)
            .unwrap()
            .parts()
            .zip(Container::parse(&after).unwrap().parts());
        parts
            .zip(0..)
            .for_each(|((old, new), at)| assert_eq!(old.data == new.data, at != index));
    }
}

#[test]
fn an_edit_that_cannot_show_is_refused() {
    let cases = [
        ("pixel_5_0", "/version", json!(2), "this dump is of version 2"),
        (
            "pixel_5_0",
            "/parts/0/content/rdef/bindings/0/space",
            json!(1),
            "spaces need shader model 5.1",
        ),
        (
            "pixel_5_0",
            "/parts/0/content/rdef/buffers/0/variables/0/type",
            json!(9),
            "there is no type 9",
        ),
        (
            "pixel_5_0",
            "/parts/2/content/signature/elements/0/stream",
            json!(1),
            "call for the tag OSG5",
        ),
        (
            "pixel_5_0",
            "/parts/3/content/assembly/2",
            json!("  frob"),
            "line 3 of the code in part SHEX, column 3",
        ),
        (
            "hull_6_0",
            "/parts/4/content/psv/version",
            json!(2),
            "version 2 cannot hold",
        ),
        (
            "hull_6_0",
            "/parts/4/content/psv/input_vectors",
            json!(2),
            "has 4 words and needs 8",
        ),
        (
            "hull_6_0",
            "/parts/5/content/root_signature/version",
            json!("1.0"),
            "need version 1.1",
        ),
    ];
    for (name, pointer, value, cause) in cases {
        let message = edited(&built(name), pointer, value).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn unusual_padding_is_built_back_until_the_part_is_edited() {
    let padded = [&bytes_of(&[3 << 16])[..], b"abc\0\xee\xee\xee\xee"].concat();
    let file = ContainerBuf::new().set(Tag::ILDN, padded).to_bytes().unwrap();
    assert_eq!(dumped(&file).build(LIMITS).unwrap(), file);
    let renamed = edited(&file, "/parts/0/content/debug_name/name", json!("xyz")).unwrap();
    assert_eq!(
        Container::parse(&renamed).unwrap().part(Tag::ILDN).unwrap().data,
        b"\0\0\x03\0xyz\0"
    );
}

#[test]
fn a_later_psv_is_read_as_far_as_it_is_known_and_dumped_as_bytes() {
    let mut words = [0; 19];
    (words[0], words[7], words[10]) = (60, 5, 64);
    let data = bytes_of(&words);
    let psv = Psv::parse(Part::new(Tag::PSV0, &data), None).unwrap();
    assert_eq!(
        (psv.version, psv.thread_counts[0], psv.has_newer_fields),
        (4, 64, true)
    );
    let file = ContainerBuf::new().set(Tag::PSV0, data).to_bytes().unwrap();
    assert!(matches!(dumped(&file).parts[0].content, Content::Bytes(_)));
}

#[test]
fn statistics_keep_their_length() {
    for length in [29, 37, 40] {
        let data = bytes_of(&(1..=length).collect::<Vec<_>>());
        let statistics = Statistics::parse(Part::new(Tag::STAT, &data)).unwrap();
        assert_eq!((statistics.instructions, statistics.gs_max_vertices), (1, 26));
        assert_eq!(statistics.to_bytes().unwrap(), data);
        survives_serde(Content::Statistics(statistics.into()));
    }
}

#[test]
fn members_whose_offsets_count_from_the_buffer_are_laid_out_where_they_are() {
    let mut rdef = Rdef::parse(
        Container::parse(&built("pixel_5_0"))
            .unwrap()
            .part(Tag::RDEF)
            .unwrap(),
    )
    .unwrap();
    let offsets = |rdef: &Rdef| -> Vec<_> {
        rdef.layout(LIMITS).unwrap()[0]
            .iter()
            .map(|field| field.offset)
            .collect()
    };
    rdef.buffers[0].variables[0].offset = 208;
    assert_eq!(offsets(&rdef), [208, 208, 224, 96]);
    rdef.types[0]
        .members
        .iter_mut()
        .for_each(|member| member.offset += 208);
    assert_eq!(offsets(&rdef), [208, 208, 224, 96]);
}

#[test]
fn longer_records_give_model_5_0_no_spaces_or_ranges() {
    let file = built("pixel_5_0");
    let original = Rdef::parse(Container::parse(&file).unwrap().part(Tag::RDEF).unwrap()).unwrap();
    let mut newer = Rdef {
        model: [5, 1],
        ..original.clone()
    };
    (newer.bindings[0].space, newer.bindings[0].range_id) = (3, 9);
    let mut data = newer.to_bytes().unwrap();
    // The model's minor number.
    data[16] = 0;
    assert_eq!(Rdef::parse(Part::new(Tag::RDEF, &data)).unwrap(), original);
}
