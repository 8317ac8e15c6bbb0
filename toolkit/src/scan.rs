//! Finds shaders inside a stream of any length.

use std::{
    collections::BTreeSet,
    io::{self, Read},
};

use dxcontainer::{ChecksumState, Container};
use md5::{Digest, Md5};
use serde::Serialize;
use shader_common::Limits;
use spirv_types::Module;

use crate::{Format, c_array};

/// A shader inside another file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Find<'a> {
    /// Where it starts in the stream. For a C array, that is the place of its opening brace.
    pub offset: u64,
    /// How many bytes it has.
    pub size: usize,
    /// What it is.
    pub format: Format,
    /// A Direct3D shader's profile, or the stages of a module.
    pub stage: Option<String>,
    /// How a container's checksum stands.
    pub checksum: Option<ChecksumState>,
    /// The MD5 of its bytes, in hexadecimal.
    pub hash: String,
    /// All of it.
    #[serde(skip)]
    pub bytes: &'a [u8],
}

impl<'a> Find<'a> {
    fn new(offset: u64, found: dxcontainer::scan::Find<'a>) -> Self {
        let bytes = found.bytes;
        let container = Container::parse(bytes).ok();
        Self {
            offset,
            size: bytes.len(),
            format: found.format.into(),
            stage: container.map_or_else(|| stages_of_module(bytes), |it| it.profile()),
            checksum: container.map(|it| it.checksum_state()),
            hash: hash(bytes),
            bytes,
        }
    }

    fn of_direct3d9(offset: u64, found: d3d9::Find<'a>) -> Self {
        Self {
            offset,
            size: found.bytes.len(),
            format: Format::D3d9,
            stage: Some(found.version.to_string()),
            checksum: None,
            hash: hash(found.bytes),
            bytes: found.bytes,
        }
    }
}

fn hash(bytes: &[u8]) -> String {
    format!("{:032x}", u128::from_be_bytes(Md5::digest(bytes).into()))
}

fn stages_of_module(bytes: &[u8]) -> Option<String> {
    let reflection = Module::parse(bytes).ok()?.reflect().ok()?;
    let stages: BTreeSet<_> = reflection.entry_points().filter_map(|it| it.stage()).collect();
    let names: Vec<_> = stages.iter().map(|stage| stage.name()).collect();
    (!names.is_empty()).then(|| names.join(","))
}

/// Hands each shader in `stream` to `visit`, in order. The outer error is the stream's, and the inner `visit`'s.
///
/// It gives the number of places that start as a shader does and hold none, as in a compressed archive.
pub fn scan<E>(
    stream: impl Read,
    visit: impl FnMut(Find<'_>) -> Result<(), E>,
) -> io::Result<Result<usize, E>> {
    scan_in_windows(stream, Limits::DEFAULT.input_bytes as usize, visit)
}

/// The window has twice `largest`, the size up to which no find is missed.
fn scan_in_windows<E>(
    mut stream: impl Read,
    largest: usize,
    mut visit: impl FnMut(Find<'_>) -> Result<(), E>,
) -> io::Result<Result<usize, E>> {
    let mut window = Vec::new();
    let mut start = 0;
    let mut broken_headers = 0;
    loop {
        let room = 2 * largest - window.len();
        let is_last = stream.by_ref().take(room as u64).read_to_end(&mut window)? < room;
        if start == 0
            && let Err(error) = arrays(&window, &mut visit)
        {
            return Ok(Err(error));
        }

        // What starts before `settled` lies wholly in the window. The rest waits for the next one.
        let mut settled = if is_last { window.len() } else { largest };
        let mut finds = dxcontainer::scan::scan(&window);
        let mut broken_so_far = 0;
        let mut gap_start = 0;
        loop {
            // Direct3D 9 code is looked for between the other finds, so not in a container's `Aon9` part.
            let next = finds.next();
            // A find within the one before it has no gap.
            let gap = window
                .get(gap_start..next.as_ref().map_or(window.len(), |it| it.offset))
                .unwrap_or_default();
            for found in d3d9::scan(gap) {
                let offset = gap_start + found.offset;
                if offset >= settled {
                    break;
                }
                settled = settled.max(offset + found.bytes.len());
                if let Err(error) = visit(Find::of_direct3d9(start + offset as u64, found)) {
                    return Ok(Err(error));
                }
            }

            let Some(found) = next.filter(|it| it.offset < settled) else {
                break;
            };
            gap_start = gap_start.max(found.offset + found.bytes.len());
            settled = settled.max(gap_start);
            broken_so_far = finds.broken_headers();
            if let Err(error) = visit(Find::new(start + found.offset as u64, found)) {
                return Ok(Err(error));
            }
        }
        if is_last {
            return Ok(Ok(broken_headers + finds.broken_headers()));
        }

        // The window's end may cut one shader short, which is no fault of the file.
        broken_headers += broken_so_far.max(finds.broken_headers().saturating_sub(1));
        window.drain(..settled);
        start += settled as u64;
    }
}

fn arrays<E>(text: &[u8], visit: &mut impl FnMut(Find<'_>) -> Result<(), E>) -> Result<(), E> {
    for array in c_array::shaders(text) {
        let offset = array.offset as u64;
        if d3d9::Form::of_binary(&array.bytes).is_some() {
            d3d9::scan(&array.bytes).try_for_each(|found| visit(Find::of_direct3d9(offset, found)))?;
        } else {
            dxcontainer::scan::scan(&array.bytes).try_for_each(|found| visit(Find::new(offset, found)))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use dxcontainer::{ContainerBuf, Tag, rootsig::RootSignature};

    use super::*;

    #[test]
    fn a_container_within_one_of_a_wrong_checksum_is_found() {
        let inner = "CBV(b0)"
            .parse::<RootSignature>()
            .unwrap()
            .to_container()
            .unwrap();
        let mut outer = ContainerBuf::default()
            .set(Tag::PRIV, inner.clone())
            .to_bytes()
            .unwrap();
        outer[4] ^= 1;

        let mut sizes = Vec::new();
        let scanned = scan(&outer[..], |find| {
            sizes.push(find.bytes.len());
            Ok::<_, ()>(())
        });
        assert_eq!(scanned.unwrap(), Ok(0));
        assert_eq!(sizes, [outer.len(), inner.len()]);
    }

    #[test]
    fn finds_do_not_depend_on_where_the_window_is_cut() {
        let signature: RootSignature = "CBV(b0)".parse().unwrap();
        let blob = signature.to_container().unwrap();

        let mut archive = Vec::new();
        let mut planted = Vec::new();
        for gap in 0..40 {
            archive.extend(std::iter::repeat_n(0xaa, gap * 7));
            planted.push(archive.len() as u64);
            archive.extend(&blob);
        }

        for largest in (blob.len()..400).chain([archive.len() / 2, archive.len()]) {
            let mut offsets = Vec::new();
            let broken_headers = scan_in_windows(&archive[..], largest, |find| {
                assert_eq!(find.bytes, blob);
                offsets.push(find.offset);
                Ok::<_, ()>(())
            });
            assert_eq!(broken_headers.unwrap(), Ok(0), "in a window of twice {largest}");
            assert_eq!(offsets, planted, "in a window of twice {largest}");
        }
    }
}
