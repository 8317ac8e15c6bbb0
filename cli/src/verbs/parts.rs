use std::path::{Path, PathBuf};

use dxcontainer::{ContainerBuf, ErrorKind, Part, PartSummary, Tag};
use serde::Serialize;
use toolkit::{Kind, Source};

use super::examples;
use crate::{
    batch::{Batch, Said},
    input::{About, Input},
    output,
    problem::Problem,
    show,
    stop::Result,
};

const EXAMPLES: [&str; 5] = [
    "parts list shader.cso",
    "parts extract shader.cso RTS0 -o rs.rts0",
    "parts set shader.cso RTS0 rs.hlsl -o new.cso",
    "parts strip shader.cso ILDB STAT -o ship.cso",
    "parts rehash edited.cso -o edited.cso",
];

/// List, extract, replace or strip a container's parts, or recompute its checksum
#[derive(clap::Args)]
#[command(after_help = examples(&EXAMPLES))]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the parts
    #[command(after_help = examples(&[EXAMPLES[0]]))]
    List(Batch),
    /// Write the data of one part
    #[command(after_help = examples(&[EXAMPLES[1]]))]
    Extract {
        #[command(flatten)]
        files: Files,
        /// The part's four characters, such as RDEF
        tag: Tag,
    },
    /// Replace a part, or add it at the end
    #[command(after_help = examples(&[EXAMPLES[2]]))]
    Set {
        #[command(flatten)]
        files: Files,
        /// The part's four characters, such as PRIV
        tag: Tag,
        /// The part's data; for RTS0, a root signature in any form
        data: PathBuf,
    },
    /// Remove parts
    #[command(after_help = examples(&[EXAMPLES[3]]))]
    Strip {
        #[command(flatten)]
        files: Files,
        /// The parts' four characters, such as ILDB
        #[arg(value_name = "TAG", required = true)]
        tags: Vec<Tag>,
    },
    /// Compute the checksum, also in place of a zero or a bypass value
    #[command(after_help = examples(&[EXAMPLES[4]]))]
    Rehash(Files),
}

#[derive(clap::Args)]
struct Files {
    /// A container, or `-` for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The output file, which may be the input
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

#[derive(Serialize)]
struct Listed {
    parts: Vec<PartSummary>,
}

impl Args {
    pub fn run(self) -> Result {
        match self.action {
            Action::List(batch) => batch.each("listed", &|source| source.kind() == Kind::Container, |it| {
                list(it, &batch)
            }),
            Action::Extract { files, tag } => {
                output::spare(&files.output, [&files.input])?;
                let input = Input::read(&files.input)?;
                output::write_binary(&files.output, &extract(&input, tag).about(&input)?)
            }
            Action::Set { files, tag, data } => files.edit(|container| {
                output::spare(&files.output, [&data])?;
                let data = Input::read(&data)?;
                let options = dxcontainer::rootsig::Options {
                    includes: data.includes(&[]),
                    ..Default::default()
                };
                container.set(tag, data.accept(toolkit::part_data(tag, &data.bytes, &options))?);
                Ok(())
            }),
            Action::Strip { files, tags } => files.edit(|container| {
                tags.iter()
                    .try_for_each(|&tag| strip(container, tag, &files.input))
            }),
            Action::Rehash(files) => {
                // A wrong checksum needs no warning here: it is what the user asks to put right.
                let input = Input::read(&files.input)?;
                let mut container = toolkit::edit(&input.bytes).about(&input)?.value;
                input.write_edited(&files.output, &container.rehash().to_bytes().about(&input)?)
            }
        }
    }
}

impl Files {
    fn edit(&self, change: impl FnOnce(&mut ContainerBuf) -> Result) -> Result {
        let input = Input::read(&self.input)?;
        let mut container = input.accept(toolkit::edit(&input.bytes))?;
        change(&mut container).about(&input)?;
        input.write_edited(&self.output, &container.to_bytes().about(&input)?)
    }
}

fn list(input: &Input, batch: &Batch) -> Result<Said> {
    let source = Source::new(&input.bytes)?;
    let summarise = |part: Part| PartSummary {
        tag: part.tag,
        offset: part.offset,
        size: part.data.len(),
    };
    let parts: Vec<_> = source.container()?.parts().map(summarise).collect();

    if batch.json {
        return output::json_line(&input.path, &Listed { parts }).map(Said::from);
    }
    Ok(batch.titled(input, show::container::parts("", &parts).to_string()))
}

fn extract(input: &Input, tag: Tag) -> Result<Vec<u8>> {
    Ok(Source::new(&input.bytes)?
        .container()?
        .require(tag)?
        .data
        .to_vec())
}

/// A build may strip parts that only some of its shaders have. A tag that nobody knows is more likely a
/// typing error, which would ship the part that was meant.
fn strip(container: &mut ContainerBuf, tag: Tag, path: &Path) -> Result {
    if container.remove(tag) {
        return Ok(());
    }
    let missing = ErrorKind::MissingPart(tag);
    if tag.description().is_none() {
        return Err(Problem::new(missing)
            .with_help("`parts list` shows the tags; letter case matters")
            .into());
    }
    output::tell(&Problem::warning(missing).in_file(path).render());
    Ok(())
}
