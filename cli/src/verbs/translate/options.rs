//! From flags and files to `vsir::Options`.

use std::path::PathBuf;

use vsir::{Options, Target};

use crate::{
    input::{About, Input},
    stop::Result,
    verbs::one_of,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Translation")]
pub struct Flags {
    /// What will consume the output [default: vulkan1.1]
    #[arg(long, ignore_case = true, value_parser = one_of(Target::ALL, Target::name))]
    pub target: Option<Target>,
    /// Match the outputs to this shader's inputs; a shader, or its Interface as JSON
    #[arg(long, value_name = "FILE")]
    next_stage: Option<PathBuf>,
    /// Match a pixel shader's inputs to this mesh shader's outputs; a shader, or its Interface as JSON
    #[arg(long, value_name = "FILE")]
    previous_stage: Option<PathBuf>,
    /// Pack the inputs' Locations from 0; give it for every stage of a pipeline, with --next-stage
    #[arg(long)]
    linked: bool,
    /// Number the bindings through a root signature: text, a container, or RTS0 data
    #[arg(long, value_name = "FILE")]
    root_signature: Option<PathBuf>,
    /// Negate the position's y, in place of a viewport with a negative height
    #[arg(long)]
    flip_y: bool,
    /// Accept a container whose checksum is wrong
    #[arg(long)]
    ignore_checksum: bool,
    /// Leave names out of the output
    #[arg(long)]
    strip: bool,
    /// All the options, as JSON; flags take precedence
    #[arg(long, value_name = "FILE.json")]
    options: Option<PathBuf>,
}

impl Flags {
    /// The files that the options are read from.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [
            &self.options,
            &self.root_signature,
            &self.next_stage,
            &self.previous_stage,
        ]
        .into_iter()
        .flatten()
    }

    pub fn resolve(&self, implied_target: Option<Target>) -> Result<Options> {
        let mut options: Options = match &self.options {
            Some(path) => Input::read(path)?.json()?,
            None => Options::default(),
        };

        options.target = self.target.or(implied_target).unwrap_or(options.target);
        options.linked |= self.linked;
        options.flip_y |= self.flip_y;
        options.ignore_checksum |= self.ignore_checksum;
        options.strip |= self.strip;

        if let Some(path) = &self.root_signature {
            options.root_signature = Some(Input::read(path)?.valid_root_signature(&Default::default())?);
        }
        if let Some(path) = &self.next_stage {
            let input = Input::read_within(path, &options.limits)?;
            options.next_stage = Some(toolkit::stage_interface(&input.bytes, &options).about(&input)?);
        }
        if let Some(path) = &self.previous_stage {
            let input = Input::read_within(path, &options.limits)?;
            options.previous_stage = Some(toolkit::stage_interface(&input.bytes, &options).about(&input)?);
        }
        Ok(options)
    }
}
