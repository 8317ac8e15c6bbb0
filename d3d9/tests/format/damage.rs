//! Damaged files give errors with their places.

use d3d9::{Effect, ErrorKind, ListingOptions, Location, Program, Shader, preshader::Registers};

use crate::{LIMITS, samples, to_bytes};

fn exercise(shader: &Shader<'_>) {
    _ = shader.check(&LIMITS);
    _ = shader.interface(&LIMITS);
    _ = shader.to_text(
        ListingOptions {
            names: true,
            ..ListingOptions::default()
        },
        &LIMITS,
    );
    if let Ok(Some(preshader)) = shader.preshader(&LIMITS) {
        _ = preshader.run(&preshader.default_inputs(), &mut Registers::default());
    }
    if let Ok(program) = Program::read(shader.bytes(), &LIMITS) {
        assert_eq!(program.to_bytes().unwrap(), shader.bytes());
    }
}

#[test]
fn a_file_that_is_cut_short_says_where() {
    for whole in [samples::tinted(), samples::effect()] {
        for length in (0..whole.len()).step_by(3) {
            let findings = d3d9::check(&whole[..length], &LIMITS);
            let last = findings.last().unwrap();
            assert_eq!(last.code.as_str(), "truncated", "{length}: {last}");
            let (Location::Byte { offset } | Location::Instruction { offset, .. }) = last.location else {
                panic!("{last}")
            };
            assert!(offset as usize <= length);
        }
    }
}

#[test]
fn changed_words_give_errors_or_survive_a_round_trip() {
    let mut random = fastrand::Rng::with_seed(18);
    let whole = samples::effect();
    for _ in 0..600 {
        let mut bytes = whole.clone();
        let words = [0, 1, 5, 0xffff, u32::MAX, random.u32(..), random.u32(..600)];
        let word = random.choice(words).unwrap();
        let at = 4 * random.usize(..bytes.len() / 4);
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        let Ok(effect) = Effect::read(&bytes, &LIMITS) else {
            continue;
        };
        _ = effect.to_text(ListingOptions::default(), &LIMITS);
        effect.shaders.iter().for_each(exercise);
        #[cfg(feature = "serde")]
        assert_eq!(
            d3d9::Dump::read(&bytes, &LIMITS)
                .unwrap()
                .to_bytes(&LIMITS)
                .unwrap(),
            bytes
        );
    }
}

#[test]
fn a_type_that_holds_itself_is_refused() {
    // One entry, whose type at 48 is a struct with two members at 64, both of that type.
    let words = [
        28,
        0,
        0,
        1,
        28,
        0,
        0,
        4,
        2,
        1,
        48,
        0,
        5,
        0,
        2 << 16,
        64,
        4,
        48,
        4,
        48,
    ];
    let bytes = samples::with_comments(
        "vs_1_1 mov oPos, c0",
        &[[b"CTAB".to_vec(), to_bytes(&words)].concat()],
    );
    let shader = Shader::new(&bytes).unwrap();
    let error = shader.constant_table(&LIMITS).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Limit(_)), "{error}");
    assert_eq!(error.location(), Location::byte(60));
    assert_eq!(shader.interface(&LIMITS).unwrap().bindings.len(), 1);
}

#[test]
fn a_huge_array_of_empty_structs_is_refused() {
    let pool = [0, 0, 5, 0, 0, u32::MAX, 0];
    let bytes = to_bytes(&[&[0xfeff_0901, 28][..], &pool, &[1, 0, 0, 0, 4, 0, 0, 0, 0, 0]].concat());
    assert!(
        Effect::read(&bytes, &LIMITS)
            .unwrap_err()
            .to_string()
            .contains("out of all proportion")
    );
}
