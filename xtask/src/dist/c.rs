//! The C library, laid out as build systems expect it. The folder can be moved afterwards.

use std::{env::consts::DLL_EXTENSION, fs, path::Path};

use anyhow::{Context, Result};

use super::Built;
use crate::workspace;

/// Structs and enums may grow in any minor release, so both numbers are in the shared library's name.
const ABI: &str = concat!(
    env!("CARGO_PKG_VERSION_MAJOR"),
    ".",
    env!("CARGO_PKG_VERSION_MINOR")
);

pub fn install(prefix: &Path) -> Result<()> {
    anyhow::ensure!(
        cfg!(unix),
        "this task knows Unix's layout. Elsewhere, take bindings/c/include and the libraries of \
         `cargo rustc -p shaderlith-c --profile dist --crate-type staticlib,cdylib`"
    );
    let shared = if cfg!(target_os = "macos") {
        format!("libshaderlith.{ABI}.dylib")
    } else {
        format!("libshaderlith.so.{ABI}")
    };
    let naming = if cfg!(target_os = "macos") {
        "-install_name,@rpath/"
    } else {
        "-soname,"
    };
    let link_argument = format!("-Clink-arg=-Wl,{naming}{shared}");
    let arguments = [
        "--profile=dist",
        "--crate-type=staticlib,cdylib",
        "--",
        "--print=native-static-libs",
        &link_argument,
    ];
    let built = Built::with(workspace::cargo(), &arguments)?;

    let source = workspace::root().join("bindings/c");
    let lib = prefix.join("lib");
    put(
        &prefix.join("include/shaderlith.h"),
        fs::read(source.join("include/shaderlith.h"))?,
    )?;
    put(&lib.join("libshaderlith.a"), fs::read(built.file("a")?)?)?;
    put(&lib.join(&shared), fs::read(built.file(DLL_EXTENSION)?)?)?;

    #[cfg(unix)]
    {
        let link = lib.join("libshaderlith").with_extension(DLL_EXTENSION);
        let _ = fs::remove_file(&link);
        std::os::unix::fs::symlink(&shared, link)?;
    }

    let system_libraries = built
        .notes
        .iter()
        .find_map(|note| note.strip_prefix("native-static-libs: "));
    let system_libraries = system_libraries.context("rustc did not name the system's libraries")?;
    for (folder, name, separator) in [
        ("pkgconfig", "shaderlith.pc", " "),
        ("cmake/shaderlith", "shaderlith-config.cmake", ";"),
        ("cmake/shaderlith", "shaderlith-config-version.cmake", ";"),
    ] {
        let text = fs::read_to_string(source.join(format!("package/{name}.in")))?
            .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
            .replace("@ABI@", ABI)
            .replace("@SHARED@", &shared)
            .replace(
                "@SYSTEM_LIBRARIES@",
                &system_libraries.replace(" -", &format!("{separator}-")),
            );
        put(&lib.join(folder).join(name), text)?;
    }
    println!("the C library is installed in {}", prefix.display());
    Ok(())
}

/// Replaces a file by a new one. Writing into a library would break the programs that have it loaded.
fn put(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let _ = fs::remove_file(path);
    let folder = path.parent().unwrap_or(path);
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(path, contents));
    written.with_context(|| format!("cannot write {}", path.display()))
}
