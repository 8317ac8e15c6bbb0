//! Prints a DXIL part, or bare bitcode.

use shader_common::Limits;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args_os().skip(1) {
        print!(
            "{}",
            dxil::disassemble(&std::fs::read(path)?, 0, &Limits::DEFAULT)?
        );
    }
    Ok(())
}
