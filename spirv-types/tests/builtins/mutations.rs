//! Damaged names and modules give a result or an error, never a panic.

use fastrand::Rng;
use spirv_types::{
    Module,
    builtins::{self, Builtin, ImportKind},
};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "v", "b", "c", "i", "j", "j", "m", "m", "f", "f", "d", "Dh", "z", "Dv4_f", "Dv2_i", "Dv16_h", "Dv3_", "P", "Pi",
    "PU3AS1", "PU3AS4", "VU7_Atomic", "K", "S_", "S0_", "SZZZZZZZZZZZZZZZ_", "9ocl_event", "11ocl_sampler",
    "14ocl_image2d_ro", "12memory_order", "P13__spirv_Event", "4Pair", "99", "é",
];

#[test]
fn any_parameters_after_any_name() {
    let (mut rng, mut explained) = (Rng::with_seed(7), 0);
    for _ in 0..60_000 {
        let mut name = rng.choice(Builtin::all()).unwrap().spelling().to_owned();
        name += rng
            .choice(["", "", "", "", "_Rint4", "_Rfloat_sat_rte", "_ToLocal"])
            .unwrap();
        let mut symbol = format!("_Z{}{name}", name.len());
        symbol.extend((0..rng.usize(..6)).map(|_| *rng.choice(PIECES).unwrap()));
        match builtins::explain(&symbol) {
            Ok(explanation) => {
                assert!(explanation.to_string().contains(&name));
                explained += 1;
            }
            Err(error) => assert!(error.to_string().contains(&name), "{symbol}: {error}"),
        }
    }
    assert!(explained > 300, "only {explained} names reached the lowering");
}

#[test]
fn any_words_in_any_input() {
    let (mut rng, mut lowered) = (Rng::with_seed(10), 0);
    let inputs = crate::inputs();
    for _ in 0..20_000 {
        let (_, module) = rng.choice(&inputs).unwrap();
        let mut words = module.words().to_vec();
        for _ in 0..rng.usize(1..4) {
            let (at, other) = (rng.usize(1..words.len()), rng.usize(..words.len()));
            words[at] = match rng.u8(..6) {
                0 => words[at] ^ 1 << rng.u32(..32),
                1 => words[other],
                2 => words[at] & !0xffff | rng.u32(..400),
                3 => u32::MAX,
                _ => rng.u32(..module.bound() + 2),
            };
        }
        let Ok(damaged) = Module::from_words(&words) else {
            continue;
        };
        if let Ok(result) = builtins::lower(&damaged) {
            let left = builtins::list(&result).unwrap();
            assert!(
                !left
                    .iter()
                    .any(|import| matches!(import.kind, ImportKind::Builtin(_))),
                "{words:x?}"
            );
            lowered += 1;
        }
    }
    assert!(lowered > 2_000, "only {lowered} modules were lowered");
}
