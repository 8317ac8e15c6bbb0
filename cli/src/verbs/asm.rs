use std::path::{Path, PathBuf};

use dxcontainer::{
    Container, ContainerBuf,
    sm4::{self, Assembly},
};
use shader_common::{Limits, Severity};
use tgsi::Form;

use crate::{
    input::Input,
    kind::Kind,
    output,
    stop::{About, Result},
};

const EXAMPLES: [&str; 2] = [
    "asm ps.asm -o ps.dxbc",
    "asm edited.asm --into ps.dxbc -o new.dxbc",
];

/// Assemble shader model 4 or 5 assembly, TGSI text or SPIR-V assembly
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    /// The text, or `-` for standard input
    #[arg(value_name = "TEXT")]
    input: PathBuf,
    /// The output file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Take every part but the code from this container
    #[arg(long, value_name = "CONTAINER")]
    into: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result {
        let input = Input::read(&self.input)?;
        let bytes = match &self.into {
            Some(container) => replace_code(&input, container),
            None => assemble(&input),
        };
        output::write_binary(&self.output, &bytes.about(&input)?)
    }
}

fn assemble(input: &Input) -> Result<Vec<u8>> {
    let is_tgsi_text = matches!(tgsi::recognize(&input.bytes), Some(Form::Text | Form::LegacyText));
    match input.kind().ok() {
        Some(Kind::Tgsi) if is_tgsi_text => Ok(input.tgsi()?.to_bytes()?),
        Some(Kind::SpirvText) => Ok(input.module()?.to_bytes()),
        // The assembler can tell what a text of no known kind lacks.
        Some(Kind::Listing) | None => {
            let assembly = input.assembly()?;
            checked(&assembly.to_container()?, &assembly, input)
        }
        Some(other) => Err(other.is_not("assembly text").into()),
    }
}

fn replace_code(input: &Input, container: &Path) -> Result<Vec<u8>> {
    if let Some(other) = Kind::evident(&input.bytes).filter(|&kind| kind != Kind::Listing) {
        return Err(other
            .is_not("the shader model 4 or 5 assembly that `--into` needs")
            .into());
    }
    let (assembly, original) = (input.assembly()?, Input::read(container)?);
    let mut container = original.editable_container().about(&original)?;
    assembly.replace_code(&mut container).about(&original)?;
    checked(&container, &assembly, input)
}

/// The container's bytes, once what `check` would find in its code is shown. Those are warnings here: the bytes
/// are what the text says, and a signature that no longer fits can be replaced afterwards.
fn checked(container: &ContainerBuf, assembly: &Assembly, text: &Input) -> Result<Vec<u8>> {
    let bytes = container.to_bytes()?;
    let mut findings = sm4::check(&Container::parse(&bytes)?, &Limits::DEFAULT);
    for finding in &mut findings {
        (finding.severity, finding.location) = (Severity::Warning, assembly.locate(finding.location));
    }
    text.report(&findings)?;
    Ok(bytes)
}
