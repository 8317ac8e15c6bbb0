//! Reading, editing and checking whole containers.

use dxcontainer::{
    CheckOptions, Checksum, ChecksumState, Container, ContainerBuf, ErrorKind, Tag, check, sm4::assemble,
};
use shader_common::{Location, Register, RegisterClass};

use crate::{LIMITS, built, bytes_of, error_codes, signature};

fn state(file: &[u8]) -> ChecksumState {
    Container::parse(file).unwrap().checksum_state()
}

/// Two parts in the wrong order with a gap between them, a wrong checksum, and a byte after the end.
fn irregular() -> Vec<u8> {
    let header = bytes_of(&[9, 9, 9, 9, 1, 61, 2, 52, 40]);
    [
        b"DXBC",
        &header[..],
        b"AAAA\x01\0\0\0a---",
        b"BBBB\x01\0\0\0b",
        b"!",
    ]
    .concat()
}

#[test]
fn an_irregular_file_is_kept_until_it_is_edited() {
    let mut container = ContainerBuf::parse(&irregular()).unwrap();
    assert_eq!(container.to_bytes().unwrap(), irregular());

    let rehashed = container.clone().rehash().to_bytes().unwrap();
    assert_eq!(
        (state(&rehashed), &rehashed[20..]),
        (ChecksumState::Valid, &irregular()[20..])
    );

    let edited = container.set(Tag::PRIV, *b"new").to_bytes().unwrap();
    let read = Container::parse(&edited).unwrap();
    assert_eq!(
        read.parts().map(|part| part.data).collect::<Vec<_>>(),
        [&b"b"[..], b"a", b"new"]
    );
    assert_eq!(
        (read.checksum_state(), read.trailing_bytes()),
        (ChecksumState::Valid, &b"!"[..])
    );
}

#[test]
fn a_zero_or_bypass_checksum_survives_edits_but_not_a_rehash() {
    for marker in [Checksum::ZERO, Checksum::BYPASS, Checksum::PREVIEW_BYPASS] {
        let mut file = built("pixel_5_0");
        file[4..20].copy_from_slice(&marker.0);
        let mut container = ContainerBuf::parse(&file).unwrap();
        assert!(container.remove(Tag::RDEF) && !container.remove(Tag::RDEF));
        assert_eq!(container.to_bytes().unwrap()[4..20], marker.0);
        assert_eq!(
            state(&container.rehash().to_bytes().unwrap()),
            ChecksumState::Valid
        );
    }
}

#[test]
fn a_broken_header_is_refused_with_its_place() {
    let with_word = |at: usize, word: u32| {
        let mut file = irregular();
        file[at..at + 4].copy_from_slice(&word.to_le_bytes());
        file
    };
    let cases = [
        (Vec::new(), "the input is empty"),
        (
            b"\x03\x02\x23\x07".to_vec(),
            r"not a container: it starts with `\x03\x02#\x07`, not `DXBC` (at byte 0x0)",
        ),
        (
            b"DXBC..".to_vec(),
            "the container's header is cut short (at byte 0x6)",
        ),
        (
            with_word(24, 99),
            "the container declares 99 bytes but only 62 are there (at byte 0x18)",
        ),
        (
            with_word(28, 8),
            "a table of 8 parts does not fit in a container of 61 bytes (at byte 0x1c)",
        ),
        (
            with_word(36, 4),
            "part 1 is said to start at byte 0x4, outside the container's body (at byte 0x24)",
        ),
        (
            with_word(56, 2),
            "part BBBB declares 2 bytes but 1 remain (at byte 0x34)",
        ),
        (
            with_word(44, 9),
            "the parts overlap: together they are larger than the container (at byte 0x24)",
        ),
    ];
    for (file, message) in cases {
        assert_eq!(Container::parse(&file).unwrap_err().to_string(), message);
        assert_eq!(
            error_codes(&check(&file, &CheckOptions::default())),
            ["unreadable"]
        );
    }
}

#[test]
fn any_tag_prints_and_parses_back() {
    for tag in [Tag::AON9, Tag(*b"a\\x4"), Tag([0, 0x1b, 0xff, b' '])] {
        assert_eq!(tag.to_string().parse(), Ok(tag));
    }
    assert_eq!(
        "RTS".parse::<Tag>().unwrap_err().kind(),
        &ErrorKind::BadTag("RTS".to_owned())
    );
}

#[test]
fn check_reports_each_damaged_part_at_its_place_in_the_file() {
    let mut container = ContainerBuf::parse(&built("pixel_5_0")).unwrap();
    let file = container
        .set(Tag::ISGN, bytes_of(&[9, 8]))
        .set(Tag::SFI0, [0; 7])
        .to_bytes()
        .unwrap();
    let offset = |tag| Container::parse(&file).unwrap().part(tag).unwrap().offset;
    let places: Vec<_> = check(&file, &CheckOptions::default())
        .iter()
        .map(|finding| finding.location)
        .collect();
    assert_eq!(
        places,
        [
            Location::byte(offset(Tag::ISGN) + 8),
            Location::byte(offset(Tag::SFI0))
        ]
    );
}

#[test]
fn check_names_the_register_that_a_given_root_signature_lacks() {
    let given = signature("CBV(b0), StaticSampler(s0), DescriptorTable(SRV(t2), UAV(u1))");
    let found = check(
        &built("pixel_5_0"),
        &CheckOptions {
            root_signature: Some(&given),
            ..Default::default()
        },
    );
    let messages: Vec<_> = found.iter().map(|finding| &finding.message).collect();
    assert_eq!(
        messages,
        ["the pixel shader `main` uses t3 (`Cascades[1]`), which the root signature does not bind"]
    );
}

#[test]
fn reflection_needs_no_rdef() {
    let mut container = ContainerBuf::parse(&built("pixel_5_0")).unwrap();
    container.remove(Tag::RDEF);
    let [interface] = &Container::parse(&container.to_bytes().unwrap())
        .unwrap()
        .interfaces(LIMITS)
        .unwrap()[..]
    else {
        panic!()
    };
    let registers: Vec<_> = interface
        .bindings
        .iter()
        .map(|binding| binding.register.unwrap().to_string())
        .collect();
    assert_eq!(registers, ["b0", "s0", "t2", "t3", "u1", "counter1"]);
    assert_eq!(
        (interface.bindings[0].size, &interface.bindings[0].name),
        (Some(16), &None)
    );
}

#[test]
fn model_5_1_ranges_keep_their_space_and_count() {
    let file = assemble("cs_5_1\ndcl_resource_raw T0[4:*], space=3\ndcl_uav_raw U0[2:5], space=1\ndcl_thread_group 8, 4, 1\nret").unwrap();
    let interface = Container::parse(&file)
        .unwrap()
        .interfaces(LIMITS)
        .unwrap()
        .remove(0);
    let count = |class, index, space| interface.binding(Register { class, index, space }).unwrap().count;
    assert_eq!(count(RegisterClass::ShaderResource, 4, 3), None);
    assert_eq!(count(RegisterClass::UnorderedAccess, 2, 1), Some(4));
    assert_eq!(interface.workgroup_size, Some([8, 4, 1]));
}

#[test]
fn only_a_comparison_makes_a_texture_a_depth_texture() {
    for (mnemonic, compares) in [
        ("sample_cl_s", false),
        ("sample_c_lz_s", true),
        ("gather4_c_s", true),
    ] {
        let declarations =
            "dcl_sampler s0, mode_default\ndcl_resource_texture2d (float,float,float,float) t0";
        let file = assemble(format!(
            "ps_5_0\n{declarations}\n{mnemonic} r0.x, r0.y, r0.xy, t0.x, s0, r0.z"
        ))
        .unwrap();
        let interface = Container::parse(&file)
            .unwrap()
            .interfaces(LIMITS)
            .unwrap()
            .remove(0);
        assert_eq!(interface.bindings[1].comparison, Some(compares), "{mnemonic}");
    }
}

#[test]
fn check_reads_the_code_of_library_functions() {
    let function = assemble("ps_5_0\nbreak\nret").unwrap();
    let library = ContainerBuf::new().set(Tag::LIBF, function).to_bytes().unwrap();
    let found = check(&library, &CheckOptions::default());
    assert_eq!(error_codes(&found), ["nesting"]);
    let Location::Instruction { offset, .. } = found[0].location else {
        panic!("{found:?}")
    };
    assert_eq!(
        library[offset as usize..][..4],
        [2, 0, 0, 1],
        "the word of `break`"
    );
}

#[test]
fn check_says_when_a_root_signature_had_nothing_to_cover() {
    let given = signature("CBV(b0)");
    let options = CheckOptions {
        root_signature: Some(&given),
        ..Default::default()
    };
    assert_eq!(
        check(&given.to_container().unwrap(), &options)[0].code.as_str(),
        "no-shader"
    );
}
