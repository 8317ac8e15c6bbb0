//! A 2009 program as the era's Mesa prints it, and what that listing leaves out.

use std::fmt;

use shader_common::{Code, Diagnostic};

use super::{
    Declaration, File, Index, Instruction, Item, Mnemonics, Modulate, Processor, Program, Saturate, Src,
    Target, VERSION,
};
use crate::{FloatStyle, Lane, Mask, SemanticName, text::sink::Sink};

impl Program {
    /// The era's listing. It has no spelling for some words: [`Self::unlisted`] tells which.
    pub fn to_text(&self, floats: FloatStyle, mnemonics: Mnemonics) -> String {
        let mut text = String::new();
        let out = &mut Sink(&mut text);
        out.display(format_args!(
            "{}{}.{}\n",
            self.processor, VERSION.major, VERSION.minor
        ));
        let (mut instructions, mut depth) = (0, 0);
        for item in &self.items {
            match item {
                Item::Declaration(item) => declaration(out, item, self.processor),
                Item::Immediate(item) => {
                    out.text("IMM FLT32 { ");
                    for (position, &bits) in item.words().iter().enumerate() {
                        out.text_if(position > 0, ", ");
                        out.float(bits, floats);
                    }
                    out.text(" }");
                }
                Item::Instruction(item) => {
                    let nesting = item.opcode.nests_like();
                    depth -= isize::from(nesting.closes_block());
                    out.line_start(instructions, depth);
                    depth += isize::from(nesting.opens_block());
                    instruction(out, item, mnemonics);
                    instructions += 1;
                }
            }
            out.char('\n');
        }
        text
    }

    /// A warning for each instruction whose listing leaves out a part of its meaning.
    pub fn unlisted(&self) -> Vec<Diagnostic> {
        let warning = |(instruction, location)| {
            let message = format!("the 2009 listing cannot show {}", unlisted_part(instruction)?);
            Some(Diagnostic::warning(Code::new("not-listed"), location, message))
        };
        self.instructions().filter_map(warning).collect()
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(FloatStyle::default(), Mnemonics::default()))
    }
}

fn unlisted_part(item: &Instruction) -> Option<&'static str> {
    let hides_signs = |src: &Src| {
        src.selectors
            .is_some_and(|word| word.is_identity() && word.negate != Mask::NONE)
    };
    let parts = [
        (
            item.nv.is_some(),
            "this instruction's precision and condition codes",
        ),
        (
            item.dst.iter().any(|dst| dst.condition.is_some()),
            "this destination's condition code",
        ),
        (
            item.predicate.is_some() || item.dst.iter().any(|dst| dst.predicate.is_some()),
            "this predicate",
        ),
        (
            item.src.iter().any(|src| src.dimension.is_some()),
            "this source's dimension",
        ),
        (
            item.src.iter().any(hides_signs),
            "the negated lanes of this source",
        ),
        (item.has_unknown_words(), "an extension word of an unknown kind"),
    ];
    parts
        .into_iter()
        .find_map(|(is_present, part)| is_present.then_some(part))
}

impl Instruction {
    pub(super) fn has_unknown_words(&self) -> bool {
        !self.unknown.is_empty()
            || self.dst.iter().any(|dst| !dst.unknown.is_empty())
            || self.src.iter().any(|src| !src.unknown.is_empty())
    }
}

fn declaration(out: &mut Sink<'_>, item: &Declaration, processor: Processor) {
    out.text("DCL ");
    out.name(item.file.name(), item.file.0);
    out.range(item.first, item.last);
    out.mask(item.mask);
    if let Some(semantic) = item.semantic {
        out.attribute(semantic.name.name(), semantic.name.0);
        if semantic.index != 0 || semantic.name == SemanticName::GENERIC {
            out.bracketed(semantic.index);
        }
    }
    if processor == Processor::FRAG && item.file == File::IN {
        out.attribute(item.interpolation.name(), item.interpolation.0);
    }
    out.text_if(item.centroid, ", CENTROID");
    out.text_if(item.invariant, ", INVARIANT");
}

fn instruction(out: &mut Sink<'_>, item: &Instruction, mnemonics: Mnemonics) {
    out.name(item.opcode.mnemonic(mnemonics), item.opcode.0);
    if item.saturate != Saturate::NONE {
        out.display(format_args!("_{}", item.saturate));
    }
    for (position, dst) in item.dst.iter().enumerate() {
        out.text(if position > 0 { ", " } else { " " });
        register(out, dst.file, dst.register);
        if dst.modulate != Modulate::X1 {
            out.display(format_args!("_{}", dst.modulate));
        }
        out.mask(dst.mask);
    }
    for (position, operand) in item.src.iter().enumerate() {
        out.text(if position + item.dst.len() > 0 { ", " } else { " " });
        src(out, operand);
    }
    if item.target != Target::UNKNOWN {
        out.attribute(item.target.name(), item.target.0);
    }
    if item.opcode.has_label() {
        out.text(" :");
        out.signed(item.label);
    }
}

fn src(out: &mut Sink<'_>, item: &Src) {
    let modifiers = item.modifiers.unwrap_or_default();
    let wrappers = [
        (modifiers.negate, "-(", ")"),
        (modifiers.absolute, "|", "|"),
        (modifiers.scale_2x, "2*(", ")"),
        (modifiers.bias, "(", ")-.5"),
        (modifiers.complement, "1-(", ")"),
        (item.negate, "-", ""),
    ];
    wrappers
        .iter()
        .for_each(|&(is_set, opener, _)| out.text_if(is_set, opener));
    register(out, item.file, item.register);
    out.swizzle(item.swizzle);
    if let Some(word) = item.selectors.filter(|word| !word.is_identity()) {
        out.char('.');
        for (lane, selector) in Lane::XYZW.into_iter().zip(word.selectors()) {
            out.text_if(word.negate.has(lane as u8), "-");
            out.name(selector.name(), selector.0);
        }
    }
    wrappers
        .iter()
        .rev()
        .for_each(|&(is_set, _, closer)| out.text_if(is_set, closer));
}

fn register(out: &mut Sink<'_>, file: File, Index { index, indirect }: Index) {
    out.name(file.name(), file.0);
    let Some(address) = indirect else {
        return out.bracketed(index);
    };
    out.char('[');
    out.name(address.file.name(), address.file.0);
    out.bracketed(address.index);
    out.lanes([address.swizzle.get(Lane::X)]);
    out.offset(index);
    out.char(']');
}
