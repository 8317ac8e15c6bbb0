//! Finds the shaders inside any file, edits their assembly, and puts each back into its container.
//!
//! `cargo run -p shaderlith-dxcontainer --example modding [FILE OLD_TEXT NEW_TEXT]`

use std::{env, error::Error, fs};

use dxcontainer::{
    CheckOptions, Container, ContainerBuf, Format,
    scan::scan,
    shader_common::Limits,
    sm4::{self, Assembly, PrintOptions},
};

const SHADER: &str = "ps_4_0
dcl_input_ps linear v1.xyzw
dcl_output o0.xyzw
mul o0.xyzw, v1.xyzw, l(0.5, 0.5, 0.5, 1.0)
ret";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let (cache, old, new) = match &arguments[..] {
        [] => (
            [&b"an engine's header"[..], &sm4::assemble(SHADER)?].concat(),
            "0.500000",
            "0.75",
        ),
        [path, old, new] => (fs::read(path)?, old.as_str(), new.as_str()),
        _ => return Err("give a file, a text to find and one to put in its place, or nothing".into()),
    };

    for find in scan(&cache).filter(|find| find.format == Format::Dxbc) {
        let container = Container::parse(find.bytes)?;
        let tags: Vec<_> = container.parts().map(|part| part.tag.to_string()).collect();
        println!(
            "{:#x}: {} bytes, parts {}",
            find.offset,
            find.bytes.len(),
            tags.join(" ")
        );

        let listing = sm4::disassemble(&container, &PrintOptions::default())?;
        if listing.contains(old) {
            // The other parts keep their bytes, and the checksum is computed anew.
            let mut edited = ContainerBuf::from(container);
            Assembly::parse(listing.replace(old, new), &Limits::DEFAULT)?.replace_code(&mut edited)?;
            let bytes = edited.to_bytes()?;
            let findings = dxcontainer::check(&bytes, &CheckOptions::default());
            println!("  edited: {} bytes, {} findings", bytes.len(), findings.len());
            findings.iter().for_each(|finding| println!("  {finding}"));
        }
    }
    Ok(())
}
