use std::path::PathBuf;

use dxcontainer::rootsig::{Define, Options, RootSignature, Version};
use toolkit::Packaging;

use super::examples;
use crate::{
    input::{About, Input},
    output,
    stop::Result,
};

const EXAMPLES: [&str; 3] = [
    "rootsig compile rs.hlsl --version 1.1 -o rs.bin",
    "rootsig print shader.cso",
    "rootsig convert rs.bin --version 1.0 -o old.bin",
];

/// Compile, print and convert Direct3D 12 root signatures
#[derive(clap::Args)]
#[command(after_help = examples(&EXAMPLES))]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Compile text, bare or in an HLSL macro
    #[command(after_help = examples(&[EXAMPLES[0]]))]
    Compile {
        #[command(flatten)]
        source: Source,
        /// 1.0, 1.1 or 1.2 [default: the one in a comment such as `// rootsig_1_0`, or else 1.1]
        #[arg(long)]
        version: Option<Version>,
        #[command(flatten)]
        destination: Destination,
    },
    /// Print an HLSL `#define` that compiles to the same bytes
    #[command(after_help = examples(&[EXAMPLES[1]]))]
    Print {
        #[command(flatten)]
        source: Source,
        /// The output file
        #[arg(short, long, value_name = "OUT", default_value = "-")]
        output: PathBuf,
    },
    /// Write a root signature in another version
    #[command(after_help = examples(&[EXAMPLES[2]]))]
    Convert {
        #[command(flatten)]
        source: Source,
        /// 1.0, 1.1 or 1.2
        #[arg(long)]
        version: Version,
        #[command(flatten)]
        destination: Destination,
    },
}

#[derive(clap::Args)]
struct Source {
    /// Text, a container that holds a root signature, or bare RTS0 data; `-` for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The macro that holds it, if the text has several
    #[arg(long, value_name = "NAME")]
    define: Option<String>,
    /// Also look for `#include` files in this folder
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,
    /// Define a macro before the first line, by default as 1
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    predefined: Vec<Define>,
}

#[derive(clap::Args)]
struct Destination {
    /// The output file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write the RTS0 data alone, without a container
    #[arg(long)]
    raw: bool,
}

impl Args {
    pub fn run(self) -> Result {
        match self.action {
            Action::Compile {
                source,
                version,
                destination,
            } => {
                output::spare(&destination.output, [&source.input])?;
                let (input, signature) = source.load(version)?;
                output::write_binary(
                    &destination.output,
                    &destination.bytes(&input, &signature, version)?,
                )
            }
            Action::Print { source, output } => {
                output::spare(&output, [&source.input])?;
                let (_, signature) = source.load(None)?;
                output::write_text(&output, &signature.to_hlsl("RS"))
            }
            Action::Convert {
                source,
                version,
                destination,
            } => {
                let (input, signature) = source.load(None)?;

                // The output is the root signature alone, so it is no edit of a shader that holds one.
                if toolkit::Source::evident(&input.bytes).is_some_and(|it| toolkit::is_translatable(&it)) {
                    output::spare(&destination.output, [&source.input])?;
                }
                let bytes = destination.bytes(&input, &signature, Some(version))?;
                input.write_edited(&destination.output, &bytes)
            }
        }
    }
}

impl Source {
    /// Text is compiled for `version`.
    fn load(&self, version: Option<Version>) -> Result<(Input, RootSignature)> {
        let input = Input::read(&self.input)?;
        let options = Options {
            version,
            define: self.define.as_deref(),
            predefined: &self.predefined,
            includes: input.includes(&self.include_folders),
            ..Options::default()
        };
        let signature = input.valid_root_signature(&options)?;
        Ok((input, signature))
    }
}

impl Destination {
    fn bytes(&self, input: &Input, signature: &RootSignature, version: Option<Version>) -> Result<Vec<u8>> {
        input.report(&signature.conversion_warnings(version.unwrap_or(signature.version)))?;
        let packaging = if self.raw {
            Packaging::Raw
        } else {
            Packaging::Container
        };
        toolkit::write_root_signature(signature, version, packaging).about(input)
    }
}
