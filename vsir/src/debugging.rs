//! Translation for a debugger, or for `spirv-run`.

use shader_common::{Location, Stage};

use crate::{Options, Result, Translation, compile, ir::Builder, translator::lift_with};

/// Translates a shader so that it can be stepped in the source's terms.
///
/// Each instruction gets an `OpLine`, with the line that `line_of` gives for its place in `bytes`. Each register
/// has a private variable with the source's name, which is stored to whenever the register is written.
/// In the interface, an input or an output has its own lanes, and not those of a variable that it shares.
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
    let declarations = &program.declarations;
    let sides = [&declarations.inputs, &declarations.outputs].map(|side| {
        let elements = side.iter().filter(|varying| varying.register.is_some());
        elements
            .map(|varying| {
                (
                    varying.semantic.clone(),
                    varying.semantic_index,
                    varying.component,
                    varying.components,
                )
            })
            .collect::<Vec<_>>()
    });

    let mut translation = compile(program, options)?;
    for (entries, elements) in [
        &mut translation.interface.inputs,
        &mut translation.interface.outputs,
    ]
    .into_iter()
    .zip(sides)
    {
        for entry in entries.iter_mut().filter(|entry| entry.location.is_some()) {
            let own = elements.iter().find(|(semantic, index, ..)| {
                *semantic == entry.semantic && Some(*index) == entry.semantic_index
            });
            if let Some(&(.., first, count)) = own {
                entry.component = Some(first.into());
                entry.components = count.into();
            }
        }
    }
    Ok(translation)
}
