//! Packs that are put together byte by byte as `docs/packs.md` says, so that their checksums hide nothing.

use vsir::{
    Translation,
    pack::{Error, Key, Language, Pack},
    shader_common::{Feature, Interface, Stage},
};

use crate::{PIXEL, pack_of, translation_of};

/// The number 2^64 - 1, and others that no file of these tests can live up to.
const HUGE_COUNTS: [&[u8]; 3] = [
    b"\xfd\xff\xff\xff\xff\xff\xff\xff\xff",
    b"\xfd\x00\x00\x00\x00\x00\x01\x00\x00",
    b"\xfc\xff\xff\xff\x7f",
];

fn number(value: u64) -> Vec<u8> {
    match value {
        0..=250 => vec![value as u8],
        251..=0xffff => [&[251][..], &value.to_le_bytes()[..2]].concat(),
        _ => [&[252][..], &value.to_le_bytes()[..4]].concat(),
    }
}

fn text(text: &str) -> Vec<u8> {
    [number(text.len() as u64), text.into()].concat()
}

/// A record of the index, with a key of sevens.
fn record(name: &str, body: &[u8]) -> Vec<u8> {
    [
        text(name),
        vec![1],
        vec![7; 32],
        number(body.len() as u64),
        number(crc32fast::hash(body).into()),
    ]
    .concat()
}

fn file_with(index_size: u64, index: &[u8], bodies: &[u8]) -> Vec<u8> {
    let header = [
        &b"\x89SLPACK\n"[..],
        &2_u32.to_le_bytes(),
        &(36 + index.len() as u64 + bodies.len() as u64).to_le_bytes(),
        &index_size.to_le_bytes(),
        &crc32fast::hash(index).to_le_bytes(),
    ]
    .concat();
    [
        &header[..],
        &crc32fast::hash(&header).to_le_bytes(),
        index,
        bodies,
    ]
    .concat()
}

fn file(index: &[u8], bodies: &[u8]) -> Vec<u8> {
    file_with(index.len() as u64, index, bodies)
}

fn decode(body: &[u8]) -> Result<Translation, Error> {
    Pack::open(&file(&record("x", body), body))
        .unwrap()
        .get("x")
        .unwrap()
        .translation()
}

fn sections(sections: &[(&str, &[u8])]) -> Vec<u8> {
    let mut body = vec![0];
    for (name, data) in sections {
        body.extend([&text(name), &number(data.len() as u64), *data].concat());
    }
    body
}

/// An interface of version 1, field by field, with one feature.
fn fields(feature: &str) -> [Vec<u8>; 10] {
    let (none, workgroup) = (|| vec![0], vec![1, 64, 2, 1]);
    let features = [number(1), text(feature)].concat();
    [
        text("compute"),
        text("main"),
        workgroup,
        none(),
        none(),
        none(),
        none(),
        none(),
        none(),
        features,
    ]
}

#[test]
fn the_documented_bytes_are_what_is_written_and_read() {
    let mut interface = Interface::new(Stage::Compute, "main");
    interface.workgroup_size = Some([64, 2, 1]);
    interface.features = vec![Feature::ShaderInt64];
    let json = serde_json::to_vec(&interface).unwrap();
    let translation = Translation {
        spirv: vec![0x0723_0203],
        interface,
    };
    let module = [3, 2, 0x23, 7];
    let body = sections(&[("interface", &json), ("spirv", &module)]);
    let mut pack = Pack::new();
    pack.insert("x", Some(Key([7; 32])), &translation);
    assert_eq!(pack.to_bytes(), file(&record("x", &body), &body));
    assert_eq!(decode(&body).as_ref(), Ok(&translation));

    let version_1 = [&fields("shaderInt64").concat()[..], &module].concat();
    assert_eq!(decode(&version_1), Ok(translation));
}

#[test]
fn sections_and_keys_of_a_later_release_are_passed_over() {
    let interface = Interface::new(Stage::Pixel, "main");
    let mut json = serde_json::json!(interface);
    json["later"] = 7.into();
    let body = sections(&[
        ("later", b"?"),
        ("interface", json.to_string().as_bytes()),
        ("spirv", &[]),
    ]);
    assert_eq!(decode(&body).unwrap().interface, interface);

    json["stage"] = "later".into();
    let body = sections(&[("interface", json.to_string().as_bytes()), ("spirv", &[])]);
    assert_eq!(
        decode(&body).unwrap_err().to_string(),
        r#"the pack's entry "x" has a value (unknown variant `later`), which only a newer release knows"#
    );
}

#[test]
fn an_entry_can_hold_text() {
    let interface = Interface::new(Stage::Pixel, "main");
    let mut pack = Pack::new();
    pack.insert_code("x", None, &interface, Language::Wgsl, b"@fragment fn main() {}");

    let file = pack.to_bytes();
    let pack = Pack::open(&file).unwrap();
    let entry = pack.get("x").unwrap();
    assert_eq!(pack.verify(), Ok(()));
    assert_eq!(entry.contents().unwrap().text(), Some("@fragment fn main() {}"));
    assert_eq!(
        entry.translation(),
        Err(Error::OtherLanguage {
            name: "x".into(),
            language: Language::Wgsl
        })
    );
}

#[test]
fn a_huge_length_in_a_body_allocates_nothing_of_its_size() {
    for count in HUGE_COUNTS {
        for field in [0, 1, 4, 5, 6, 7, 8, 9] {
            let mut fields = fields("shaderInt64");
            fields[field] = count.to_vec();
            assert_eq!(
                decode(&fields.concat()),
                Err(Error::DamagedEntry { name: "x".into() })
            );
        }
    }
}

#[test]
fn a_huge_length_in_the_header_or_the_index_is_refused() {
    assert_eq!(
        Pack::open(&file_with(u64::MAX, &[], &[])),
        Err(Error::DamagedHeader)
    );
    for count in HUGE_COUNTS {
        let (long_name, long_body) = ([count, b"x\0\0\0"].concat(), [b"\x01x\0", count, b"\0"].concat());
        assert_eq!(Pack::open(&file(&long_name, &[])), Err(Error::DamagedIndex));
        assert_eq!(Pack::open(&file(&long_body, &[])), Err(Error::DamagedIndex));
    }
}

#[test]
fn an_index_must_be_in_order_and_cover_the_bodies() {
    let index = |names: [&str; 2]| names.map(|name| record(name, b"?")).concat();
    assert_eq!(Pack::open(&file(&index(["a", "b"]), b"??")).unwrap().len(), 2);
    for (names, bodies) in [
        (["b", "a"], "??"),
        (["a", "a"], "??"),
        (["a", "b"], "?"),
        (["a", "b"], "???"),
    ] {
        assert_eq!(
            Pack::open(&file(&index(names), bodies.as_bytes())),
            Err(Error::DamagedIndex)
        );
    }
}

#[test]
fn a_module_is_whole_words() {
    let body = [fields("shaderInt64").concat(), vec![0; 6]].concat();
    assert_eq!(decode(&body), Err(Error::DamagedEntry { name: "x".into() }));
}

#[test]
fn a_value_from_a_later_release_is_named() {
    assert_eq!(
        decode(&fields("shaderInt128").concat()).unwrap_err().to_string(),
        r#"the pack's entry "x" has the feature "shaderInt128", which only a newer release knows"#
    );
}

#[test]
fn any_body_is_refused_or_can_be_stored_again() {
    let whole = pack_of([("x", PIXEL)]).to_bytes();
    let body = &whole[36 + usize::from(whole[20])..];
    let interface_size = body.len() - size_of_val(&translation_of(PIXEL).spirv[..]);
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..3000 {
        let mut body = body.to_vec();
        for _ in 0..random.usize(1..4) {
            let (at, any) = (random.usize(..interface_size), random.u8(..));
            body[at] = [0, b'1', b'a', b'"', 252, any][random.usize(..6)];
        }
        let Ok(translation) = decode(&body) else { continue };
        let mut pack = Pack::new();
        pack.insert("x", None, &translation);
        assert_eq!(pack.get("x").unwrap().translation(), Ok(translation));
        accepted += 1;
    }
    assert!((100..2900).contains(&accepted), "{accepted} were accepted");
}
