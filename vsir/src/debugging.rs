//! Translation for a debugger, or for `spirv-run`.

use shader_common::{Location, Stage};

use crate::{Options, Result, Translation, compile, ir::Builder, translator::lift_with};

/// Translates a shader so that it can be stepped in the source's terms.
///
/// Each instruction gets an `OpLine`, with the line that `line_of` gives for its place in `bytes`. Each register
/// has a private variable with the source's name, which is stored to whenever the register is written.
/// [`Bounds::Auto`](crate::Bounds::Auto) guards in the code.
pub fn translate_for_debugging(
    bytes: &[u8],
    options: &Options,
    line_of: impl Fn(Location) -> Option<u32>,
) -> Result<Translation> {
    let mut builder = Builder::new(Stage::Vertex);
    builder.declarations_mut().register_names = Some(Box::default());
    let mut program = lift_with(builder, bytes, options)?;
    for instruction in &mut program.instructions {
        instruction.location = line_of(instruction.location)
            .map_or(Location::Unknown, |line| Location::Text { line, column: 1 });
    }
    compile(program, options)
}
