//! The three forms in which Direct3D 9 code is stored, and the calls that take any of them.

use shader_common::{Diagnostic, Limit, Limits};

use crate::{Assembly, Effect, Result, Shader, Version, effect, text};

shader_common::named_enum! {
    /// The forms in which Direct3D 9 code is stored.
    pub enum Form {
        /// One shader's tokens.
        Shader = "shader",
        /// A compiled `fx_2_0` effect, bare or behind XNA's header.
        Effect = "effect",
        /// One shader's assembly.
        Text = "text",
    }
}

impl Form {
    /// The form that a file's first word tells: a shader or an effect.
    #[inline]
    pub fn of_binary(bytes: &[u8]) -> Option<Self> {
        match u32::from_le_bytes(*bytes.first_chunk()?) {
            effect::MAGIC | effect::XNA_MAGIC => Some(Self::Effect),
            token => Version::from_token(token).map(|_| Self::Shader),
        }
    }
}

/// The form of a file, if it is Direct3D 9 code. A recognised file can still be faulty.
pub fn recognize(bytes: &[u8]) -> Option<Form> {
    Form::of_binary(bytes).or_else(|| text::is_assembly(bytes).then_some(Form::Text))
}

/// Every finding about a file of any form. What cannot be read is a finding too.
pub fn check(bytes: &[u8], limits: &Limits) -> Vec<Diagnostic> {
    let findings = || -> Result<Vec<Diagnostic>> {
        limits.check(Limit::InputBytes, bytes.len())?;
        Ok(match recognize(bytes) {
            Some(Form::Effect) => Effect::read(bytes, limits)?.check(limits),
            Some(Form::Text) => Assembly::parse(bytes, limits)?.check(limits),
            Some(Form::Shader) | None => Shader::new(bytes)?.check(limits),
        })
    };
    findings().unwrap_or_else(|error| vec![error.into()])
}
