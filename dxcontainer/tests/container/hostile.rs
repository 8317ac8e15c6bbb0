//! Damaged and hostile input gives a result or an error, with work in proportion to its size.

use dxcontainer::{
    CheckOptions, Container, ErrorKind, Part, Tag, check,
    dump::Dump,
    parts::{
        rdef::{Member, Rdef, Type, TypeClass, TypeIndex},
        signature::Signature,
    },
    rootsig::{self, RootSignature},
    scan::scan,
};
use fastrand::Rng;
use shader_common::{Limit, Limits};

use crate::{LIMITS, all_built, built, bytes_of, inputs};

fn limit_of(error: &dxcontainer::Error) -> Limit {
    match error.kind() {
        ErrorKind::Limit(exceeded) => exceeded.limit,
        other => panic!("{other}"),
    }
}

#[test]
fn a_mutated_container_that_reads_is_built_back_to_the_same_parts() {
    let (mut random, files, mut readable) = (Rng::with_seed(6), all_built(), 0);
    for _ in 0..1500 {
        let mut file = random.choice(&files).unwrap().clone();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(..file.len() - 4);
            let word = [0, 1, u32::MAX, 1 << 31, random.u32(..64), random.u32(..)][random.usize(..6)];
            let length = if random.bool() { 1 } else { 4 };
            file[at..at + length].copy_from_slice(&word.to_le_bytes()[..length]);
        }
        let has_error = check(&file, &CheckOptions::default())
            .iter()
            .any(|finding| finding.is_error());
        assert!(scan(&file).count() <= 1);
        let Ok(container) = Container::parse(&file) else {
            continue;
        };
        assert!(container.summary(LIMITS).is_ok() || has_error);
        let rebuilt = Dump::new(&container, LIMITS).unwrap().build(LIMITS).unwrap();
        let rebuilt = Container::parse(&rebuilt)
            .unwrap()
            .parts()
            .map(|part| (part.tag, part.data));
        assert!(rebuilt.eq(container.parts().map(|part| (part.tag, part.data))));
        readable += 1;
    }
    assert!(readable > 1000);
}

#[test]
fn mutated_text_that_parses_prints_back() {
    let pieces = [
        "\"",
        "\\\n",
        "(",
        ")",
        ",",
        "#",
        "##",
        "/*",
        "é",
        "\n#if ",
        "\n#define ",
        " RS ",
        "|",
        "9999999999",
        "\\",
        "\n",
    ];
    let (mut random, files, mut parsed) = (Rng::with_seed(7), inputs("rootsig"), 0);
    for _ in 0..1500 {
        let mut file = random.choice(&files).unwrap().1.clone();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(..file.len());
            file.splice(
                at..file.len().min(at + random.usize(..3)),
                random.choice(pieces).unwrap().bytes(),
            );
        }
        if let Ok(loaded) = rootsig::load(&file, &rootsig::Options::default()) {
            assert_eq!(loaded.signature.to_hlsl("RS").parse(), Ok(loaded.signature));
            parsed += 1;
        }
    }
    assert!(parsed > 25);
}

#[test]
fn macros_cannot_multiply_or_nest_without_bound() {
    let refusal = |source: String| source.parse::<RootSignature>().unwrap_err();
    let doubling: String = (1..64)
        .map(|n| format!("#define M{n} M{0} M{0}\n", n - 1))
        .collect();
    assert!(
        refusal(format!("#define M0\n{doubling}M63"))
            .to_string()
            .contains("out of all proportion")
    );
    assert_eq!(
        limit_of(&refusal(format!("#define F(x) x\n{}", "F(".repeat(300)))),
        Limit::Nesting
    );
    assert_eq!(
        limit_of(&refusal(format!("#if {}", "(".repeat(100_000)))),
        Limit::Nesting
    );
}

#[test]
fn tables_that_share_their_ranges_stop_at_the_limit() {
    let (tables, ranges) = (1000, 1000);
    let payload = 24 + 12 * tables;
    let mut words = vec![2, tables, 24, 0, 0, 0];
    words.extend([0, 0, payload].repeat(tables as usize));
    words.extend([ranges, payload + 8]);
    words.extend([0; 6].repeat(ranges as usize));
    assert_eq!(
        limit_of(&RootSignature::load(&bytes_of(&words)).unwrap_err()),
        Limit::Resources
    );
}

#[test]
fn a_root_signature_at_the_limit_works_and_one_more_entry_does_not() {
    let options = rootsig::Options {
        limits: Limits {
            resources: 20_000,
            ..Limits::DEFAULT
        },
        ..Default::default()
    };
    let compiled = |count| rootsig::compile(&"SRV(t0),".repeat(count), &options);
    assert_eq!(
        compiled(20_000)
            .unwrap()
            .diagnostics
            .iter()
            .filter(|finding| finding.is_error())
            .count(),
        19_999
    );
    assert_eq!(limit_of(&compiled(20_001).unwrap_err()), Limit::Resources);
}

#[test]
fn one_long_name_cannot_be_copied_without_bound() {
    let count = 2000;
    let mut data = bytes_of(
        &[
            &[count, 8][..],
            &[8 + 24 * count, 0, 0, 0, 0, 0].repeat(count as usize),
        ]
        .concat(),
    );
    data.extend([b'x'; 4000].into_iter().chain([0]));
    assert_eq!(
        Signature::parse(Part::new(Tag::ISGN, &data)).unwrap_err().kind(),
        &ErrorKind::Repetitive { tag: Tag::ISGN }
    );
}

fn sample_rdef() -> Rdef {
    Rdef::parse(
        Container::parse(&built("pixel_5_0"))
            .unwrap()
            .part(Tag::RDEF)
            .unwrap(),
    )
    .unwrap()
}

#[test]
fn shared_types_stay_small_until_they_are_spelled_out() {
    let pair_of = |index| Type {
        class: TypeClass::STRUCT,
        members: vec![
            Member {
                name: "m".to_owned(),
                offset: 0,
                ty: TypeIndex(index)
            };
            2
        ],
        ..Type::default()
    };
    let rdef = Rdef {
        types: (1..100).map(pair_of).chain([Type::default()]).collect(),
        ..sample_rdef()
    };
    assert_eq!(
        Rdef::parse(Part::new(Tag::RDEF, &rdef.to_bytes().unwrap())).unwrap(),
        rdef
    );
    assert_eq!(
        limit_of(
            &rdef
                .layout(&Limits {
                    types: 5000,
                    ..Limits::DEFAULT
                })
                .unwrap_err()
        ),
        Limit::Types
    );
}

#[test]
fn a_type_that_contains_itself_reads_but_is_neither_laid_out_nor_written() {
    let mut data = sample_rdef().to_bytes().unwrap();
    let word = |data: &[u8], at: usize| u32::from_le_bytes(data[at..at + 4].try_into().unwrap()) as usize;
    let first_variable = word(&data, word(&data, 4) + 8);
    let first_member = word(&data, word(&data, first_variable + 16) + 12);
    data.copy_within(first_variable + 16..first_variable + 20, first_member + 4);

    let cyclic = Rdef::parse(Part::new(Tag::RDEF, &data)).unwrap();
    assert_eq!(cyclic.types[0].members[0].ty, TypeIndex(0));
    assert_eq!(limit_of(&cyclic.layout(LIMITS).unwrap_err()), Limit::TypeDepth);
    assert_eq!(limit_of(&cyclic.to_bytes().unwrap_err()), Limit::TypeDepth);
}

/// Hashing each of these would take hours.
#[test]
fn containers_nested_in_each_other_are_scanned_in_one_pass() {
    let count = 50_000;
    let header = |left: u32| {
        [
            u32::from_le_bytes(*b"DXBC"),
            7,
            7,
            7,
            7,
            1,
            44 * left,
            1,
            36,
            0,
            44 * (left - 1),
        ]
    };
    assert_eq!(
        scan(&bytes_of(&(1..=count).rev().flat_map(header).collect::<Vec<_>>())).count(),
        count as usize
    );
}

#[test]
fn a_range_of_an_unknown_type_prints_back_and_is_not_valid() {
    let words = [2, 1, 24, 0, 0, 0, 0, 0, 36, 1, 44, 7, 2, 3, 0, 0, u32::MAX];
    let signature = RootSignature::parse(Part::new(Tag::RTS0, &bytes_of(&words))).unwrap();
    assert_eq!(
        signature.to_string(),
        "DescriptorTable(RANGE_TYPE_7(t3, numDescriptors = 2))"
    );
    assert_eq!(crate::error_codes(&signature.validate()), ["unknown-value"]);
    assert_eq!(signature.to_string().parse(), Ok(signature));
}

#[test]
fn tokens_of_hlsl_count_as_output() {
    let limits = Limits {
        output_bytes: 30_000,
        ..Limits::DEFAULT
    };
    let compiled = |code: &str| {
        let source = format!("#define RS \"CBV(b0)\"\n#define TEN ;;;;;;;;;;\n{code}");
        rootsig::compile(
            &source,
            &rootsig::Options {
                limits,
                ..Default::default()
            },
        )
    };
    assert!(compiled(&";".repeat(100)).is_ok());
    for code in [
        ";".repeat(1000),
        "TEN ".repeat(100),
        "\n".repeat(10_000),
        "\\\n".repeat(10_000),
    ] {
        assert_eq!(limit_of(&compiled(&code).unwrap_err()), Limit::OutputBytes);
    }
}

#[test]
fn a_dump_is_refused_for_too_many_parts_or_instructions() {
    let file = built("pixel_5_0");
    for limit in [Limit::Resources, Limit::Instructions] {
        let limits = LIMITS.with(limit, 3);
        assert_eq!(
            limit_of(&Dump::new(&Container::parse(&file).unwrap(), &limits).unwrap_err()),
            limit
        );
        let found = check(
            &file,
            &CheckOptions {
                limits,
                ..Default::default()
            },
        );
        assert_eq!(crate::error_codes(&found), ["limit-exceeded"]);
    }
}

#[test]
fn findings_in_code_stop_at_a_thousand() {
    let file = dxcontainer::sm4::assemble(format!("vs_4_0\n{}", "mov r0.x, l(0)\n".repeat(1200))).unwrap();
    let found = check(&file, &CheckOptions::default());
    assert_eq!(
        (found.len(), &*found[1000].message),
        (1001, "200 more findings are left out")
    );
}

#[test]
fn tables_in_a_listing_meet_a_limit() {
    let rows = format!("// Input signature:\n{}", "// A 0 x 0 NONE float x\n".repeat(10));
    let data = format!("dcl_immediateConstantBuffer {{ {} }}", "{0, 0, 0, 0},".repeat(20));
    for (table, limit) in [(rows, Limit::Registers), (data, Limit::Instructions)] {
        let parsed =
            |most| dxcontainer::sm4::Assembly::parse(format!("vs_4_0\n{table}"), &LIMITS.with(limit, most));
        assert!(parsed(10).is_ok());
        assert!(parsed(9).unwrap_err().to_string().contains(limit.name()));
    }
}
