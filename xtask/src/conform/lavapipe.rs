//! The two builds of lavapipe that the suites run on. Each forgives faults that the other shows.

use std::process::Command;

use anyhow::{Context, Result};

/// Names the ICD file of the recent build.
const RECENT: &str = "SHADERLITH_LAVAPIPE";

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

pub fn recent_icd() -> Result<std::ffi::OsString> {
    std::env::var_os(RECENT).with_context(|| {
        format!("set {RECENT} to the ICD file of lavapipe 26.2 or later (conda-forge's mesa-lavapipe)")
    })
}
