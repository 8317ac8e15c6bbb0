//! The crate's tests, as one program.

mod builder;
mod check;
#[cfg(feature = "serde")]
mod dump;

mod inputs;
mod legacy;

mod random;
mod reports;
mod snapshots;
mod text;
mod tokens;
mod views;

use tgsi::{Limits, Program, Shader};

const LIMITS: Limits = Limits::DEFAULT;

fn parse(text: &str) -> Program {
    tgsi::parse_text(text, &LIMITS).unwrap()
}

fn read(bytes: impl AsRef<[u8]>) -> Shader {
    Shader::read(bytes.as_ref(), &LIMITS).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Shader::read(bytes.as_ref(), &LIMITS).unwrap_err().to_string()
}
