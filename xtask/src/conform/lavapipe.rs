//! The two builds of lavapipe that the suites run on. Each forgives faults that the other shows.

use std::{path::PathBuf, process::Command};

use anyhow::{Context, Result};

use crate::workspace;

/// Names a conda environment with `mesa-lavapipe` 26.2 or later, and `vulkan-validation-layers`.
const ENVIRONMENT: &str = "SHADERLITH_MESA";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lavapipe {
    /// The distribution's: Mesa 22.3 on Debian 12. LLVM's optimiser, most of a run's time, is off.
    System,
    /// Mesa 26.2 or later, with its optimiser on.
    Recent,
}

impl Lavapipe {
    /// Makes a program draw with this build.
    pub fn select(self, program: &mut Command) -> Result<()> {
        match self {
            Self::System => program.env_remove("VK_DRIVER_FILES").env("GALLIVM_PERF", "nopt"),
            Self::Recent => program
                .env("VK_DRIVER_FILES", recent_icd()?)
                .env_remove("GALLIVM_PERF"),
        };
        Ok(())
    }
}

/// Where the recent build and its validation layer are installed.
pub fn recent_prefix() -> Result<PathBuf> {
    let prefix = std::env::var_os(ENVIRONMENT).map(PathBuf::from);
    prefix.with_context(|| format!("set {ENVIRONMENT} as docs/conformance.md says"))
}

pub fn recent_icd() -> Result<PathBuf> {
    let folder = recent_prefix()?.join("share/vulkan/icd.d");
    let found = workspace::files(&folder, "json")?.pop();
    found.with_context(|| format!("{} has no driver", folder.display()))
}
