use std::path::PathBuf;

use dxcontainer::{
    Container, Format, rootsig,
    sm4::{self, PrintOptions},
};
use tgsi::FloatStyle;
use vsir::{
    ir::Dot,
    pass::{flatten, flatten::Names},
};

use crate::{
    input::Input,
    kind::Kind,
    output,
    problem::Problem,
    stop::{About, Result},
};

const EXAMPLES: [&str; 2] = [
    "disasm ps.dxbc > ps.asm",
    "disasm ps.dxbc --as dot | dot -Tsvg > ps.svg",
];

/// Print DXBC, TGSI or SPIR-V as text, or show the steps of a translation
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    /// A shader, or `-` for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// What to print
    #[arg(long = "as", value_enum, ignore_case = true, default_value_t)]
    view: View,
    /// Print every float of DXBC or TGSI as its bits, not only those that decimals would change
    #[arg(long)]
    hex_floats: bool,
    /// The options of `translate`, for the views other than `source`
    #[arg(long, value_name = "FILE.json")]
    options: Option<PathBuf>,
    /// The output file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum View {
    /// The format's own text
    #[default]
    Source,
    /// Structured VSIR
    Vsir,
    /// VSIR in block form
    Blocks,
    /// The graph of the blocks, for Graphviz
    Dot,
}

impl Args {
    pub fn run(self) -> Result {
        let mut options: vsir::Options = match &self.options {
            Some(path) => Input::read(path)?.json()?,
            None => vsir::Options::default(),
        };
        options.ignore_checksum = true;
        let input = Input::read_within(&self.input, &options.limits)?;
        let structured = || vsir::lift(&input.bytes, &options);
        let blocks = || flatten(structured()?, Names::Given, &options.limits);
        let text = match self.view {
            View::Source => self.source(&input).about(&input)?,
            View::Vsir => structured().about(&input)?.to_string(),
            View::Blocks => blocks().about(&input)?.to_string(),
            View::Dot => Dot(&blocks().about(&input)?).to_string(),
        };
        output::write_text(&self.output, &text)
    }

    fn source(&self, input: &Input) -> Result<String> {
        match input.kind()? {
            Kind::Spirv | Kind::SpirvText => Ok(input.module()?.disassemble()?),
            Kind::Tgsi => {
                let shader = input.tgsi()?;
                input.report(&shader.unlisted())?;
                Ok(shader.to_text(if self.hex_floats {
                    FloatStyle::Hex
                } else {
                    FloatStyle::Exact
                }))
            }
            _ => self.container(&Container::parse(&input.container()?)?),
        }
    }

    fn container(&self, container: &Container) -> Result<String> {
        match container.format() {
            Format::Dxil => Err(Problem::new(
                "this is DXIL (shader model 6), whose bitcode is not disassembled",
            )
            .with_help("`shaderlith inspect` shows its interface, and `dxc -dumpbin` its code")
            .into()),
            Format::RootSignature => Ok(rootsig::load(container.as_bytes(), &rootsig::Options::default())?
                .signature
                .to_hlsl("RS")),
            _ => {
                let options = PrintOptions {
                    hex_floats: self.hex_floats,
                    ..PrintOptions::default()
                };
                Ok(sm4::disassemble(container, &options)?)
            }
        }
    }
}
