use std::{
    io::Read,
    path::{Path, PathBuf},
};

use dxcontainer::{
    ChecksumState, Container, Format,
    scan::{Find, scan},
};
use md5::{Digest, Md5};
use serde::Serialize;
use shader_common::{Limits, text::Printable};
use spirv_types::Module;

use crate::{
    batch::{Batch, Product, Said},
    input::{self, display_name, is_standard},
    output,
    problem::Problem,
    stop::{Result, Stop},
    table::{cell, joined},
    walk::{self, Entry},
};

const EXAMPLES: [&str; 2] = ["scan cache.bin", "scan game/ --extract shaders/"];

/// Find containers and SPIR-V modules inside any file
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES), mut_arg("json", |arg| arg.help("Print one line of JSON for each find")))]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Write each find into this folder. It is named by its hash, so copies become one file
    #[arg(long, value_name = "DIR")]
    extract: Option<PathBuf>,
}

#[derive(Serialize)]
struct Found {
    offset: u64,
    size: usize,
    format: Format,
    /// A container's profile, or the stages of a module.
    stage: Option<String>,
    checksum: Option<ChecksumState>,
    hash: String,
    output: Option<String>,
}

impl Args {
    pub fn run(self) -> Result {
        if self.extract.as_deref().is_some_and(is_standard) {
            return Err(Stop::Usage("`--extract` needs a folder, not `-`"));
        }
        let entries = walk::list(&self.batch.inputs);
        self.extract.as_deref().map(output::create_folder).transpose()?;
        let work = |(): &mut (), entry: &Entry| entry.is_file()?.then(|| self.scan(&entry.path)).transpose();
        let product = if self.extract.is_some() {
            Product::Files
        } else {
            Product::Report
        };
        self.batch.run(&entries, "scanned", product, || Ok(()), work)
    }

    fn scan(&self, path: &Path) -> Result<Said> {
        let mut said = Said::default();
        let broken_headers = each_find(path, Limits::DEFAULT.input_bytes as usize, |offset, find| {
            let found = self.take(offset, find)?;
            said.stdout += &if self.batch.json {
                output::json_line(path, &found)?
            } else {
                found.line(path)
            };
            Ok(())
        })?;
        if broken_headers > 0 {
            let message =
                "some places start as a shader does but hold none: it may be compressed or cut short";
            said.stderr = Problem::warning(message).in_file(path).render();
        } else if said.stdout.is_empty() && !self.batch.is_many() {
            said.stderr = format!("{}: no shader found\n", Printable(&display_name(path)));
        }
        Ok(said)
    }

    fn take(&self, offset: u64, Find { bytes, format, .. }: Find) -> Result<Found> {
        let hash = joined(Md5::digest(bytes).iter().map(|byte| format!("{byte:02x}")), "");
        let extension = match format {
            Format::Dxbc => "dxbc",
            Format::Dxil => "dxil",
            Format::RootSignature => "rootsig",
            Format::Spirv => "spv",
        };
        let path = self
            .extract
            .as_ref()
            .map(|folder| folder.join(&hash).with_extension(extension));
        path.iter()
            .try_for_each(|path| output::write_binary(path, bytes))?;
        let container = Container::parse(bytes).ok();
        Ok(Found {
            offset,
            size: bytes.len(),
            format,
            stage: container.map_or_else(|| stages_of_module(bytes), |container| container.profile()),
            checksum: container.map(|container| container.checksum_state()),
            hash,
            output: path.as_deref().map(display_name),
        })
    }
}

impl Found {
    fn line(&self, path: &Path) -> String {
        let Self {
            offset,
            size,
            format,
            hash,
            ..
        } = self;
        let (name, stage) = (display_name(path), cell(self.stage.as_ref()));
        let note = if self.checksum == Some(ChecksumState::Wrong) {
            "  wrong checksum"
        } else {
            ""
        };
        format!(
            "{}: {offset:#010x} {size:8}  {format:14}  {stage:8}  {hash}{note}\n",
            Printable(&name)
        )
    }
}

fn stages_of_module(bytes: &[u8]) -> Option<String> {
    let reflection = Module::parse(bytes).ok()?.reflect().ok()?;
    let stages: std::collections::BTreeSet<_> =
        reflection.entry_points().filter_map(|it| it.stage()).collect();
    (!stages.is_empty()).then(|| joined(stages, ","))
}

/// Scans a file of any size through a window of twice `largest`, the size up to which no find is missed.
/// Gives the number of broken headers, some of which may be counted twice.
fn each_find(path: &Path, largest: usize, mut visit: impl FnMut(u64, Find) -> Result) -> Result<usize> {
    let unreadable = |error| Problem::unreadable(path, &error);
    let (mut stream, length) = input::open(path).map_err(unreadable)?;
    let mut window = Vec::with_capacity(length.min(2 * largest as u64) as usize);
    let (mut start, mut broken_headers) = (0, 0);
    loop {
        let room = 2 * largest - window.len();
        let is_last = stream
            .by_ref()
            .take(room as u64)
            .read_to_end(&mut window)
            .map_err(unreadable)?
            < room;
        // What starts before `settled` lies wholly in the window. The rest waits for the next one.
        let mut settled = if is_last { window.len() } else { largest };
        let mut finds = scan(&window);
        let mut broken_so_far = 0;
        while let Some(find) = finds.next().filter(|find| find.offset < settled) {
            settled = settled.max(find.offset + find.bytes.len());
            broken_so_far = finds.broken_headers();
            visit(start + find.offset as u64, find)?;
        }
        if is_last {
            return Ok(broken_headers + finds.broken_headers());
        }
        // The window's end may cut one shader short, which is no fault of the file.
        broken_headers += broken_so_far.max(finds.broken_headers().saturating_sub(1));
        window.drain(..settled);
        start += settled as u64;
    }
}

#[cfg(test)]
mod tests {
    use dxcontainer::rootsig::RootSignature;

    use super::*;

    #[test]
    fn finds_do_not_depend_on_where_the_window_is_cut() {
        let blob = "CBV(b0)"
            .parse::<RootSignature>()
            .unwrap()
            .to_container()
            .unwrap();
        let (mut archive, mut planted) = (Vec::new(), Vec::new());
        for gap in 0..40 {
            archive.extend(std::iter::repeat_n(0xaa, gap * 7));
            planted.push(archive.len() as u64);
            archive.extend(&blob);
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &archive).unwrap();
        for largest in (blob.len()..400).chain([archive.len() / 2, archive.len()]) {
            let mut offsets = Vec::new();
            let broken_headers = each_find(file.path(), largest, |offset, find| {
                assert_eq!(find.bytes, blob);
                offsets.push(offset);
                Ok(())
            });
            assert_eq!(
                (broken_headers.unwrap(), &offsets),
                (0, &planted),
                "in a window of twice {largest}"
            );
        }
    }
}
