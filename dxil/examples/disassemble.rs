//! Prints a DXIL part, or bare bitcode, with the layouts of its constant buffers.

use shader_common::Limits;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args_os().skip(1) {
        let module = dxil::Module::parse(&std::fs::read(path)?, 0, &Limits::DEFAULT)?;
        print!("{}", module.to_text()?);
        for buffer in module.buffer_layouts()? {
            println!("; {} at {}", buffer.name, buffer.register);
            for field in buffer.fields {
                println!(
                    ";   {} {} at {}, {} bytes",
                    field.type_name, field.name, field.offset, field.size
                );
            }
        }
    }
    Ok(())
}
