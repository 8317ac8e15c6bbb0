//! Why shaders cannot be used on wgpu.

use vsir::shader_common::{DriverValueKind, Register, Stage};

/// The result of this crate's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why shaders cannot be used on wgpu.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("the {stage} shader: {cause}")]
    Translation { stage: Stage, cause: vsir::Error },
    #[error("a {found} shader was given as the {expected} shader")]
    WrongStage { expected: Stage, found: Stage },
    #[error("there is no {0} shader")]
    NoStage(Stage),
    #[error("wgpu has no {0}: give it the interface of a translation for its target")]
    NotForWgpu(String),
    #[error("nothing is bound to the {stage} shader's {register}{}", named(name))]
    Unbound {
        stage: Stage,
        register: Register,
        name: Option<String>,
    },
    #[error("the {stage} shader needs the driver value `{name}`{}", of(register, slot))]
    NoDriverValue {
        stage: Stage,
        name: DriverValueKind,
        register: Option<Register>,
        slot: Option<u32>,
    },
    #[error("the driver value `{name}` is {} of {}", name.lanes(), name.scalar())]
    WrongDriverValue { name: DriverValueKind },
}

fn named(name: &Option<String>) -> String {
    name.as_ref()
        .map(|name| format!(" ({name:?})"))
        .unwrap_or_default()
}

fn of(register: &Option<Register>, slot: &Option<u32>) -> String {
    match (register, slot) {
        (Some(register), _) => format!(" of {register}"),
        (None, Some(slot)) => format!(" of slot {slot}"),
        (None, None) => String::new(),
    }
}
