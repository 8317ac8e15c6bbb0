//! Shader model 4 and 5 code, through the public calls.

mod assembler;
mod decoder;
mod edits;
mod properties;

use std::{fs, path::Path};

use dxcontainer::{
    Container,
    sm4::{self, Assembly, PrintOptions, Program, Words},
};
use shader_common::Limits;

/// The name and the text of each file in `inputs/sm4`.
fn inputs() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/sm4");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut inputs: Vec<_> = paths
        .map(|path| {
            (
                path.file_stem().unwrap().display().to_string(),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect();
    inputs.sort();
    assert!(!inputs.is_empty());
    inputs
}

fn assembly(text: &str) -> Assembly {
    Assembly::parse(text, &Limits::DEFAULT).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

/// The words of the statements, without the program's header.
fn words(version: &str, statements: &str) -> Vec<u32> {
    Words::new(assembly(&format!("{version}\n{statements}")).code())
        .iter()
        .skip(2)
        .collect()
}

/// A `ps_5_0` code part around these words.
fn code(instructions: &[u32]) -> Vec<u8> {
    [0x50, instructions.len() as u32 + 2]
        .iter()
        .chain(instructions)
        .flat_map(|word| word.to_le_bytes())
        .collect()
}

fn print(code: &[u8]) -> String {
    sm4::disassemble_code(&Program::parse(code, 0).unwrap(), &PrintOptions::default()).unwrap()
}

#[test]
fn listing_snapshots() {
    for (name, text) in inputs() {
        let (assembly, file) = (assembly(&text), sm4::assemble(&text).unwrap());
        let container = Container::parse(&file).unwrap();
        let listing = sm4::disassemble(&container, &PrintOptions::default()).unwrap();
        assert_eq!(sm4::assemble(&listing).unwrap(), file, "{name}");

        let tags: Vec<_> = container.parts().map(|part| part.tag.to_string()).collect();
        let mut report = format!("parts: {}\n{listing}", tags.join(" "));
        for mut finding in sm4::check(&container, &Limits::DEFAULT) {
            finding.location = assembly.locate(finding.location);
            report += &format!("{finding}\n");
        }
        insta::assert_snapshot!(name, report);
    }
}
