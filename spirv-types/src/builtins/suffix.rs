//! What a `__spirv_` name says after its instruction, as in `__spirv_ConvertFToS_Rint4_sat_rtz`.

use spirv::{FPRoundingMode, StorageClass};

use super::types::Number;

pub(super) const ROUNDINGS: [(&str, FPRoundingMode); 4] = [
    ("rte", FPRoundingMode::RTE),
    ("rtz", FPRoundingMode::RTZ),
    ("rtp", FPRoundingMode::RTP),
    ("rtn", FPRoundingMode::RTN),
];

/// How a conversion treats what its result cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Modifiers {
    pub saturate: bool,
    pub rounding: Option<FPRoundingMode>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Suffix {
    pub returns: Option<Number>,
    pub modifiers: Modifiers,
    pub class: Option<StorageClass>,
}

impl Suffix {
    /// The name as the table spells it, and the rest. `None` if the rest means nothing.
    pub(super) fn split(name: &str) -> Option<(&str, Self)> {
        let Some(after_prefix) = name.strip_prefix("__spirv_") else {
            return Some((name, Self::default()));
        };
        // Extended instructions have underscores in their names, but no capital letters.
        let separator = if after_prefix.starts_with("ocl_") {
            "_R"
        } else {
            "_"
        };
        let length = after_prefix.find(separator).unwrap_or(after_prefix.len());
        let (spelling, rest) = name.split_at(name.len() - after_prefix.len() + length);
        let mut suffix = Self::default();
        rest.split('_').skip(1).try_for_each(|part| suffix.add(part))?;
        Some((spelling, suffix))
    }

    pub(super) fn of(name: &str) -> Self {
        Self::split(name).unwrap_or_default().1
    }

    fn add(&mut self, part: &str) -> Option<()> {
        match (part, part.strip_prefix('R')) {
            ("sat", _) => self.modifiers.saturate = true,
            ("ToGlobal", _) => self.class = Some(StorageClass::CrossWorkgroup),
            ("ToLocal", _) => self.class = Some(StorageClass::Workgroup),
            ("ToPrivate", _) => self.class = Some(StorageClass::Function),
            (_, Some(returns)) => self.returns = Some(Number::from_name(returns)?),
            _ => self.modifiers.rounding = Some(ROUNDINGS.iter().find(|(name, _)| *name == part)?.1),
        }
        Some(())
    }
}
