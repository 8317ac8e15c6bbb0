//! The shaders that several tests run.

use std::path::Path;

/// The name and the text of each file in `tests/inputs`.
pub fn inputs() -> Vec<(String, String)> {
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs")).unwrap();
    let read = |path: &Path| {
        (
            path.file_stem().unwrap().display().to_string(),
            std::fs::read_to_string(path).unwrap(),
        )
    };
    let mut inputs: Vec<_> = files.map(|entry| read(&entry.unwrap().path())).collect();
    assert!(!inputs.is_empty());
    inputs.sort();
    inputs
}
