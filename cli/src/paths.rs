//! What a path on the command line stands for.

use std::path::{Path, PathBuf, is_separator};

/// Whether the path is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn is_folder(path: &Path) -> bool {
    !is_standard(path) && path.is_dir()
}

/// Whether an output is meant as a folder, which need not exist yet.
pub fn names_folder(output: &Path) -> bool {
    is_folder(output) || output.to_string_lossy().ends_with(is_separator)
}

pub fn display_name(path: &Path) -> String {
    if is_standard(path) {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
}

pub fn with_suffix(mut path: PathBuf, suffix: &str) -> PathBuf {
    path.as_mut_os_string().push(suffix);
    path
}

/// Whether writing `output` would replace the file that `input` reads, under whatever names.
pub fn would_replace(output: &Path, input: &Path) -> bool {
    // Standard input may have been redirected from the file.
    let input = if is_standard(input) {
        Path::new("/dev/stdin")
    } else {
        input
    };
    !is_standard(output) && output.is_file() && is_same_file(output, input)
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize()
        .is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
