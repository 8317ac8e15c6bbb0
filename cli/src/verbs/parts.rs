use std::path::{Path, PathBuf};

use dxcontainer::{Container, ContainerBuf, ErrorKind, PartSummary, Tag};
use serde::Serialize;
use shader_common::text;

use super::{examples, inspect};
use crate::{
    batch::{Batch, Said},
    input::Input,
    kind::{Kind, is_rts0},
    output,
    problem::Problem,
    stop::{About, Result},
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
            Action::List(batch) => {
                batch.each("listed", |kind| kind == Kind::Container, |it| list(it, &batch))
            }
            Action::Extract { files, tag } => {
                let input = Input::read(&files.input)?;
                let part = input
                    .saved_container()
                    .about(&input)?
                    .require(tag)
                    .about(&input)?;
                output::write_binary(&files.output, part.data)
            }
            Action::Set { files, tag, data } => files.edit(|container| {
                container.set(tag, part_data(tag, &data)?);
                Ok(())
            }),
            Action::Strip { files, tags } => files.edit(|container| {
                tags.iter()
                    .try_for_each(|&tag| strip(container, tag, &files.input))
            }),
            Action::Rehash(files) => files.edit(|container| {
                container.rehash();
                Ok(())
            }),
        }
    }
}

impl Files {
    fn edit(&self, change: impl FnOnce(&mut ContainerBuf) -> Result) -> Result {
        let input = Input::read(&self.input)?;
        let mut container = input.editable_container().about(&input)?;
        change(&mut container).about(&input)?;
        output::write_binary(&self.output, &container.to_bytes().about(&input)?)
    }
}

fn list(input: &Input, batch: &Batch) -> Result<Said> {
    let parts = input.saved_container()?.parts();
    let parts: Vec<_> = parts
        .map(|it| PartSummary {
            tag: it.tag,
            offset: it.offset,
            size: it.data.len(),
        })
        .collect();
    if batch.json {
        return output::json_line(&input.path, &Listed { parts }).map(Said::from);
    }
    Ok(batch.titled(input, inspect::container::parts("", &parts).to_string()))
}

/// A binary root signature keeps its bytes, and text is compiled.
fn part_data(tag: Tag, path: &Path) -> Result<Vec<u8>> {
    let input = Input::read(path)?;
    if tag != Tag::RTS0 || is_rts0(&input.bytes) {
        Ok(input.bytes)
    } else if text::decode(&input.bytes).trim().is_empty() {
        Err(Problem::new("the input is empty")
            .with_help("`rootsig compile` makes an empty root signature of it"))
        .about(&input)
    } else if input.bytes.starts_with(&Container::MAGIC) {
        Ok(Container::parse(&input.bytes)
            .and_then(|it| it.require(tag))
            .about(&input)?
            .data
            .to_vec())
    } else {
        input
            .valid_root_signature(&Default::default())?
            .to_bytes()
            .about(&input)
    }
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
