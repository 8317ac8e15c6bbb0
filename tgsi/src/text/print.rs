//! A program as Mesa prints it.

use std::fmt;

use super::sink::{FloatStyle, Sink};
use crate::{
    Declaration, File, Immediate, ImmediateType, Index, Instruction, InterpolationLocation, Item, Memory,
    Opcode, PipeFormat, Processor, Program, Property, Register, Semantic, SemanticName, Target, Trailer,
};

impl Program {
    /// The text, as Mesa prints it.
    pub fn to_text(&self, floats: FloatStyle) -> String {
        let mut text = String::new();
        self.write_text(floats, &mut text);
        text
    }

    /// Appends the text to a string.
    pub fn write_text(&self, floats: FloatStyle, text: &mut String) {
        text.reserve(32 * (self.declarations().len() + 2 * self.instructions().len()));
        let out = &mut Sink(text);
        out.text(self.processor.name());
        out.char('\n');
        let (mut immediates, mut instructions, mut depth) = (0u32, 0, 0);
        for (item, _) in self.items() {
            match &item {
                Item::Declaration(item) => declaration(out, item, self.processor),
                Item::Property(item) => property(out, item),
                Item::Immediate(item) => {
                    out.text("IMM");
                    out.bracketed(immediates);
                    immediate(out, item, floats);
                    immediates += 1;
                }
                Item::Instruction(item) => {
                    // Mesa does not indent the body of a switch.
                    let opcode = item.op.opcode;
                    depth -= isize::from(opcode.closes_block() && opcode != Opcode::ENDSWITCH);
                    out.line_start(instructions, depth);
                    depth += isize::from(opcode.opens_block() && opcode != Opcode::SWITCH);
                    instruction(out, item);
                    instructions += 1;
                }
            }
            out.char('\n');
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(FloatStyle::Exact))
    }
}

impl fmt::Display for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        instruction(&mut Sink(&mut text), self);
        f.pad(&text)
    }
}

pub(crate) fn register_text(item: &Register) -> String {
    let mut text = String::new();
    register(&mut Sink(&mut text), item);
    text
}

fn property(out: &mut Sink<'_>, &Property { name, value }: &Property) {
    out.text("PROPERTY ");
    out.name(name.name(), name.0);
    out.char(' ');
    match name.value_name(value) {
        Some(name) => out.text(name),
        None => out.signed(value.cast_signed()),
    }
}

fn declaration(out: &mut Sink<'_>, item: &Declaration, processor: Processor) {
    out.text("DCL ");
    out.name(item.file.name(), item.file.0);
    let per_patch = processor != Processor::Geometry
        && item.semantic.is_some_and(|semantic| semantic.name.is_per_patch());
    out.text_if(processor.has_vertex_arrays(item.file) && !per_patch, "[]");
    if let Some(dimension) = item.dimension {
        out.bracketed(dimension);
    }
    out.range(item.first, item.last);
    out.mask(item.mask);
    if let Some(array) = item.array {
        out.text(", ARRAY(");
        out.signed(array);
        out.char(')');
    }
    out.text_if(item.local, ", LOCAL");
    if let Some(item) = item.semantic {
        semantic(out, item);
    }
    resource(out, item);
    if let Some(interpolation) = item.interpolation {
        if processor == Processor::Fragment && item.file == File::IN {
            out.attribute(interpolation.mode.name(), interpolation.mode.0);
        }
        if interpolation.location != InterpolationLocation::CENTER {
            out.attribute(interpolation.location.name(), interpolation.location.0);
        }
    }
    out.text_if(item.invariant, ", INVARIANT");
}

fn semantic(out: &mut Sink<'_>, Semantic { name, index, streams }: Semantic) {
    out.attribute(name.name(), name.0);
    if index != 0 || matches!(name, SemanticName::GENERIC | SemanticName::TEXCOORD) {
        out.bracketed(index);
    }
    if streams != [0; 4] {
        let [x, y, z, w] = streams;
        out.display(format_args!(", STREAM({x}, {y}, {z}, {w})"));
    }
}

fn resource(out: &mut Sink<'_>, item: &Declaration) {
    if let Some(image) = item.image {
        out.attribute(image.target.name(), image.target.0);
        out.attribute(image.format.name(), image.format.0);
        out.text_if(image.writable, ", WR");
        out.text_if(image.raw, ", RAW");
    }
    out.text_if(item.atomic && item.file == File::BUFFER, ", ATOMIC");
    if item.file == File::MEMORY {
        out.attribute(item.memory.name(), item.memory.0);
    }
    if let Some(view) = item.view {
        out.attribute(view.target.name(), view.target.0);
        let count = if view.return_types == [view.return_types[0]; 4] {
            1
        } else {
            4
        };
        view.return_types[..count]
            .iter()
            .for_each(|lane| out.attribute(lane.name(), lane.0));
    }
}

fn immediate(out: &mut Sink<'_>, item: &Immediate, floats: FloatStyle) {
    let kind = item.kind();
    out.char(' ');
    out.name(kind.name(), kind.0);
    out.text(" {");
    for (position, words) in item.words().chunks(kind.words()).enumerate() {
        out.text_if(position > 0, ", ");
        let bits = words.iter().rfold(0, |high, &word| high << 32 | u64::from(word));
        match kind {
            ImmediateType::FLT32 => out.float(bits as u32, floats),
            ImmediateType::FLT64 => out.double(bits, floats),
            ImmediateType::INT32 => out.signed(bits as i32),
            ImmediateType::INT64 => out.signed(bits.cast_signed()),
            _ => out.unsigned(bits),
        }
    }
    out.char('}');
}

#[inline]
fn instruction(out: &mut Sink<'_>, item: &Instruction<'_>) {
    let (op, info) = (&item.op, item.op.opcode.info());
    out.name(info.map(|info| info.name), op.opcode.0);
    out.text_if(op.saturate, "_SAT");
    out.text_if(op.precise, "_PRECISE");
    for (position, dst) in item.dst.iter().enumerate() {
        out.text_if(position > 0, ",");
        out.char(' ');
        register(out, &dst.register);
        out.mask(dst.mask);
    }
    for (position, src) in item.src.iter().enumerate() {
        out.text_if(position + item.dst.len() > 0, ",");
        out.char(' ');
        out.text_if(src.negate, "-");
        out.text_if(src.absolute, "|");
        register(out, &src.register);
        out.swizzle(src.swizzle);
        out.text_if(src.absolute, "|");
    }
    let trailer = info.map(|info| info.trailer);
    if let Some(texture) = op.texture.filter(|_| trailer != Some(Trailer::Offsets)) {
        out.attribute(texture.target.name(), texture.target.0);
    }
    for offset in item.offsets {
        out.attribute(offset.file.name(), offset.file.0);
        out.bracketed(offset.index);
        out.lanes(offset.lanes);
    }
    if let Some(item) = op.memory {
        memory(out, item);
    }
    if let Some(label) = op.label.filter(|_| trailer == Some(Trailer::Label)) {
        out.text(" :");
        out.signed(label);
    }
}

fn memory(out: &mut Sink<'_>, mut item: Memory) {
    for (keyword, _) in item.qualifiers().into_iter().filter(|(_, is_set)| **is_set) {
        out.text(", ");
        out.text(keyword);
    }
    if item.target != Target::BUFFER {
        out.attribute(item.target.name(), item.target.0);
    }
    if item.format != PipeFormat::NONE {
        out.attribute(item.format.name(), item.format.0);
    }
}

#[inline]
fn register(out: &mut Sink<'_>, item: &Register) {
    out.name(item.file.name(), item.file.0);
    if let Some(dimension) = item.dimension {
        bracket(out, dimension);
    }
    bracket(
        out,
        Index {
            index: item.index,
            indirect: item.indirect,
        },
    );
}

#[inline]
fn bracket(out: &mut Sink<'_>, Index { index, indirect }: Index) {
    let Some(address) = indirect else {
        return out.bracketed(index);
    };
    out.char('[');
    out.name(address.file.name(), address.file.0);
    out.bracketed(address.index);
    out.lanes([address.lane]);
    out.offset(index);
    out.char(']');
    if address.array != 0 {
        out.char('(');
        out.signed(address.array);
        out.char(')');
    }
}
