//! Hashes the source that decides a translation, for `pack::Key`.
//!
//! A version number is not enough: two Git revisions share one, and a cache would keep a miscompile after its
//! fix. From a registry there are no sibling folders, and none are needed: this crate's version fixes theirs.

#[cfg(not(feature = "bincode"))]
fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}

#[cfg(feature = "bincode")]
fn main() -> std::io::Result<()> {
    use std::path::Path;

    let siblings = [
        "shader-common",
        "dxcontainer",
        "dxil",
        "d3d9",
        "spirv-types",
        "tgsi",
    ];
    let siblings = siblings.map(|folder| Path::new("..").join(folder).join("src"));
    let folders = siblings
        .into_iter()
        .filter(|folder| folder.is_dir())
        .chain(["src".into()]);

    let mut hasher = crc32fast::Hasher::new();
    for folder in folders {
        println!("cargo::rerun-if-changed={}", folder.display());
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry
                .path()
                .extension()
                .is_some_and(|extension| extension == "rs")
            {
                // Git may check lines out with CRLF, which changes no translation.
                hasher.update(
                    std::fs::read_to_string(entry.path())?
                        .replace('\r', "")
                        .as_bytes(),
                );
            }
        }
    }
    println!(
        "cargo::rustc-env=SHADERLITH_SOURCE_HASH={:08x}",
        hasher.finalize()
    );
    Ok(())
}
