//! Modern tokens: a header, then items. `stream` holds what the 2009 format shares with them.

mod read;
mod release;
pub(crate) mod stream;
mod words;
mod write;

use shader_common::{Limits, Location};
pub(crate) use stream::Verbatim;

use self::stream::Words;
use crate::{Error, ErrorKind, Item, Processor, Program, budget::Budget, rewrite::is_older};

const HEADER_WORDS: usize = 2;

impl Program {
    /// Replaces the program by the one in `bytes`: little-endian tokens of Mesa 21 or later.
    ///
    /// On failure the program is left empty.
    pub fn read_tokens(&mut self, bytes: &[u8], limits: &Limits) -> Result<(), Error> {
        self.clear();
        self.read_stream(bytes, limits).inspect_err(|_| self.clear())
    }

    fn read_stream(&mut self, bytes: &[u8], limits: &Limits) -> Result<(), Error> {
        let mut budget = Budget::new(limits, bytes.len())?;
        let stream = stream::split(bytes, 0)?;
        self.processor = Processor::from_number(stream.processor).ok_or_else(|| {
            ErrorKind::out_of_range("the processor", stream.processor).at(Location::byte(4))
        })?;
        self.verbatim.trailing = stream.trailing;
        let read = stream::read_items(
            stream.body,
            HEADER_WORDS,
            &mut budget,
            |input, location, budget, usual| {
                let (rest, ()) = read::item(input, self, location)?;
                if let Some(item) = self.last_item() {
                    budget.item(&item).map_err(stream::failure)?;
                    write::item(&item, usual).map_err(stream::failure)?;
                    // From text, it would be given its stream. So its own words are kept.
                    if is_older_item(&item) {
                        usual.clear();
                    }
                }
                Ok((rest, ()))
            },
        );
        if let Some(refusal) = release::foreign_opcodes(stream.body)
            && (read.is_err() || !release::has_end(self))
        {
            return Err(refusal.at(Location::byte(4 * HEADER_WORDS + stream.body.len() - 4)));
        }
        self.verbatim.items = read?;
        if release::is_in_older_order(self) {
            self.processor = release::in_older_order(self.processor);
            self.verbatim.older_stage_order = true;
        }
        Ok(())
    }

    /// Whether it has an older instruction that was not read from tokens.
    pub(crate) fn has_older_text(&self) -> bool {
        self.items().enumerate().any(|(number, (item, _))| {
            is_older_item(&item)
                && self
                    .verbatim
                    .words_of(number, |bytes| decodes_to(bytes, &item))
                    .is_none()
        })
    }

    /// The tokens. A program that was read from tokens gives the same ones again.
    ///
    /// Fails on a removed opcode, and on a value that does not fit its field.
    pub fn to_tokens(&self) -> Result<Vec<u32>, Error> {
        let is_older = |it: &Processor| {
            self.verbatim.older_stage_order && release::in_older_order(*it) == self.processor
        };
        let numbered_as = Processor::ALL
            .iter()
            .copied()
            .find(is_older)
            .unwrap_or(self.processor);
        let mut words = vec![0, numbered_as as u32];
        for (number, (item, location)) in self.items().enumerate() {
            match self.verbatim.words_of(number, |bytes| decodes_to(bytes, &item)) {
                Some(original) => words.extend(original),
                None => write::item(&item, &mut words).map_err(|kind| kind.at(location))?,
            }
        }
        words[0] = stream::header(words.len() - HEADER_WORDS)?;
        words.extend(&self.verbatim.trailing);
        Ok(words)
    }
}

fn is_older_item(item: &Item<'_>) -> bool {
    matches!(item, Item::Instruction(instruction) if is_older(instruction))
}

fn decodes_to(bytes: Words<'_>, item: &Item<'_>) -> bool {
    let mut scratch = Program::default();
    matches!(read::item(bytes, &mut scratch, Location::Unknown), Ok(([], ())))
        && scratch.last_item() == Some(*item)
}

/// Whether the bytes start like modern tokens. There is no magic number, so either the header's size must
/// be the file's, or the first item must be one that a compiler could have written.
pub(crate) fn is_plausible(bytes: &[u8]) -> bool {
    let Ok((body, (header, processor))) = stream::head(bytes) else {
        return false;
    };
    if header.header_size != 2 || header.body_size == 0 || Processor::from_number(processor).is_none() {
        return false;
    }
    let mut scratch = Program::default();
    let first = read::item(body, &mut scratch, Location::Unknown)
        .ok()
        .and_then(|_| scratch.last_item());
    let is_sensible = first.is_some_and(|item| match item {
        Item::Declaration(declaration) => {
            declaration.file != crate::File::NULL
                && declaration.file.name().is_some()
                && declaration.first <= declaration.last
        }
        Item::Immediate(immediate) => immediate.kind().name().is_some(),
        Item::Property(property) => property.name.name().is_some(),
        Item::Instruction(instruction) => instruction
            .op
            .opcode
            .info()
            .is_some_and(|info| instruction.has_operands_of(info)),
    });
    if body.len() == header.body_size as usize * 4 {
        return is_sensible || header.body_size > 2;
    }
    let mut usual = Vec::new();
    is_sensible
        && first.is_some_and(|item| write::item(&item, &mut usual).is_ok())
        && body.starts_with(&stream::to_bytes(&usual))
}
