use std::path::PathBuf;

use dxcontainer::rootsig::{Options, RootSignature, Version};

use super::examples;
use crate::{
    input::Input,
    output,
    stop::{About, Result},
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
        let (Action::Compile { source, .. } | Action::Print { source, .. } | Action::Convert { source, .. }) =
            &self.action;
        let input = Input::read(&source.input)?;
        let options = Options {
            define: source.define.as_deref(),
            ..Options::default()
        };
        self.act(&input, options).about(&input)
    }

    fn act(&self, input: &Input, options: Options) -> Result {
        match &self.action {
            &Action::Compile {
                version,
                ref destination,
                ..
            } => {
                let signature = input.valid_root_signature(&Options { version, ..options })?;
                destination.write(&signature, version.unwrap_or(signature.version))
            }
            Action::Convert {
                version, destination, ..
            } => destination.write(&input.valid_root_signature(&options)?, *version),
            Action::Print { output, .. } => {
                output::write_text(output, &input.valid_root_signature(&options)?.to_hlsl("RS"))
            }
        }
    }
}

impl Destination {
    fn write(&self, signature: &RootSignature, version: Version) -> Result {
        let converted = signature.convert(version)?;
        let bytes = if self.raw {
            converted.to_bytes()?
        } else {
            converted.to_container()?
        };
        output::write_binary(&self.output, &bytes)
    }
}
