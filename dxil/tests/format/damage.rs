//! A damaged module gives an error with its byte, and never a panic.

use dxil::Module;
use shader_common::{Limit, Location};

use crate::{LIMITS, MEMORY, TINTED, assemble};

const OFFSET: usize = 100;

fn read_all(data: &[u8]) -> dxil::Result<()> {
    dxil::check(data, OFFSET, LIMITS);
    let module = Module::parse(data, OFFSET, LIMITS)?;
    module.variables()?;
    module.to_text().map(drop)
}

fn assert_located(error: &dxil::Error, data: &[u8]) {
    let is_inside = matches!(error.location(), Location::Byte { offset } if (OFFSET..=OFFSET + data.len().max(16)).contains(&(offset as usize)));
    assert!(is_inside, "{error}");
}

#[test]
fn every_truncation_is_an_error() {
    let data = assemble(MEMORY);
    for length in 0..data.len() {
        assert_located(&read_all(&data[..length]).unwrap_err(), &data);
    }
}

#[test]
fn flipped_bits_never_panic() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut errors = 0;
    for original in [TINTED, MEMORY].map(assemble) {
        for _ in 0..600 {
            let mut data = original.clone();
            data[random.usize(..original.len())] ^= 1 << random.u8(..8);
            if let Err(error) = read_all(&data) {
                assert_located(&error, &data);
                errors += 1;
            }
        }
    }
    assert!(errors > 100, "{errors}");
}

#[test]
fn limits_are_named() {
    for (limit, value) in [
        (Limit::Instructions, 20),
        (Limit::Types, 3),
        (Limit::TypeDepth, 1),
        (Limit::OutputBytes, 100),
        (Limit::InputBytes, 100),
    ] {
        let error = dxil::disassemble(&assemble(MEMORY), 0, &LIMITS.with(limit, value)).unwrap_err();
        assert!(
            error.to_string().contains(&format!("`{}`", limit.name())),
            "{error}"
        );
    }
}
