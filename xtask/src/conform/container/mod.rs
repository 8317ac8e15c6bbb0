//! Containers, their parts, root signatures and the scanner, against `container/` and `dxbc/` of the corpus.

mod obj2yaml;
mod rdat;
mod rootsig;
mod scan;
mod whole;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Suite;

pub(super) const SUITES: &[Suite] = &[
    Suite {
        name: "rootsig-pairs",
        run: rootsig::pairs,
    },
    Suite {
        name: "rootsig-texts",
        run: rootsig::texts,
    },
    Suite {
        name: "rootsig-written",
        run: rootsig::written,
    },
    Suite {
        name: "rootsig-binary",
        run: rootsig::binary,
    },
    Suite {
        name: "rootsig-bind",
        run: rootsig::bind,
    },
    Suite {
        name: "rootsig-convert",
        run: rootsig::convert,
    },
    Suite {
        name: "rootsig-print",
        run: rootsig::print,
    },
    Suite {
        name: "checksums",
        run: whole::checksums,
    },
    Suite {
        name: "containers",
        run: whole::containers,
    },
    Suite {
        name: "obj2yaml",
        run: obj2yaml::run,
    },
    Suite {
        name: "rdat",
        run: rdat::run,
    },
    Suite {
        name: "container-dump",
        run: whole::dump,
    },
    Suite {
        name: "container-reflect",
        run: whole::reflect,
    },
    Suite {
        name: "scan",
        run: scan::run,
    },
];

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| path.display().to_string())
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn same_bytes(ours: &[u8], expected: &[u8]) -> Result<()> {
    let at = ours.iter().zip(expected).take_while(|(a, b)| a == b).count();
    ensure!(
        ours == expected,
        "{} bytes for {}, which differ from byte {at} on",
        ours.len(),
        expected.len()
    );
    Ok(())
}

/// Whether two tools mean the same name, whatever their letter case and underscores.
fn same_name(ours: &str, theirs: &str, synonyms: &[(&str, &str)]) -> bool {
    let plain = |name: &str| name.replace('_', "").to_ascii_lowercase();
    plain(ours) == plain(theirs) || synonyms.contains(&(ours, theirs))
}
