//! Tells the tokens of other releases from Mesa 22.3's, which no word of them says.

use crate::{ErrorKind, File, Opcode, Processor, Program, PropertyName, SemanticName};

/// virglrenderer's `END`: opcode 98, a bit higher in the word than Mesa has it.
const VIRGL_END: u32 = 98 << 13 | 2;

/// `END` before Mesa closed the gaps in its opcodes. In 22.3 it is `ENDLOOP`, with which no program ends.
const OLD_END: u32 = 101 << 12 | 2;

/// The refusal of a body that ends as another numbering's programs do. Its opcodes would all be misread.
pub(super) fn foreign_opcodes(body: &[u8]) -> Option<ErrorKind> {
    match u32::from_le_bytes(*body.last_chunk()?) {
        VIRGL_END => Some(ErrorKind::OtherRelease("virglrenderer")),
        OLD_END => Some(ErrorKind::OtherRelease("an older Mesa")),
        _ => None,
    }
}

pub(super) fn has_end(program: &Program) -> bool {
    program
        .instructions()
        .any(|(instruction, _)| instruction.op.opcode == Opcode::END)
}

/// The stage that Mesa 21 meant by the number that 22.3 gives to `stage`. Their opcodes are the same.
pub(super) fn in_older_order(stage: Processor) -> Processor {
    match stage {
        Processor::TessControl => Processor::Fragment,
        Processor::TessEvaluation => Processor::Geometry,
        Processor::Geometry => Processor::TessControl,
        Processor::Fragment => Processor::TessEvaluation,
        Processor::Vertex | Processor::Compute => stage,
    }
}

/// Whether the program shows nothing of the stage that its number names, and something of the older order's.
pub(super) fn is_in_older_order(program: &Program) -> bool {
    // Other stages pick vertices too, but a fragment shader never does.
    let could_be_control = program.processor == Processor::TessControl && picks_a_vertex(program);
    !shows(program, program.processor)
        && shows(program, in_older_order(program.processor))
        && !could_be_control
}

/// Whether the program has something that only this stage has.
fn shows(program: &Program, stage: Processor) -> bool {
    let has = |name| program.property(name).is_some();
    match stage {
        Processor::Geometry => has(PropertyName::GS_INPUT_PRIMITIVE),
        Processor::TessEvaluation => has(PropertyName::TES_PRIM_MODE),
        Processor::TessControl => has(PropertyName::TCS_VERTICES_OUT),
        Processor::Fragment => has_fragment_ports(program),
        Processor::Vertex | Processor::Compute => false,
    }
}

fn picks_a_vertex(program: &Program) -> bool {
    program.instructions().any(|(instruction, _)| {
        let sources = instruction.src.iter().map(|it| it.register);
        let mut registers = sources.chain(instruction.dst.iter().map(|it| it.register));
        registers.any(|it| matches!(it.file, File::IN | File::OUT) && it.dimension.is_some())
    })
}

/// A fragment shader needs no property, so its declarations must tell.
fn has_fragment_ports(program: &Program) -> bool {
    let is_colour = |name| matches!(name, SemanticName::COLOR | SemanticName::POSITION);
    program.property(PropertyName::TES_PRIM_MODE).is_none()
        && program.declarations().iter().any(|(declaration, _)| {
            declaration.interpolation.is_some()
                || declaration.file == File::OUT && declaration.semantic.is_some_and(|it| is_colour(it.name))
        })
}
