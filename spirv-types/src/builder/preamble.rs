//! What comes before the types: capabilities, extensions, entry points, names and decorations.

use spirv::{AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, MemoryModel, Op};

use super::{BuildError, Builder, Id, MAX_INSTRUCTION_WORDS, Section};

/// Longer names are cut: they only help a reader, and must not make a module fail or swell.
const MAX_NAME_BYTES: usize = 1024;

/// A literal string's whole words, and its last one. It ends at the first NUL, as any reader would have it.
#[inline]
fn string_words(text: &str) -> (impl ExactSizeIterator<Item = u32> + '_, u32) {
    // Names are short, and seldom have one: test four bytes at a time.
    let has_no_nul = |bytes: &&[u8; 4]| {
        let word = u32::from_le_bytes(**bytes);
        word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 == 0
    };
    let clear = 4 * text
        .as_bytes()
        .as_chunks()
        .0
        .iter()
        .take_while(has_no_nul)
        .count();
    let end = clear
        + text.as_bytes()[clear..]
            .iter()
            .take_while(|&&byte| byte != 0)
            .count();
    let (whole, rest) = text.as_bytes()[..end].as_chunks::<4>();
    let last = rest
        .iter()
        .rev()
        .fold(0, |word, &byte| word << 8 | u32::from(byte));
    (whole.iter().map(|&bytes| u32::from_le_bytes(bytes)), last)
}

impl Builder {
    /// Declares a capability, once.
    #[inline]
    pub fn capability(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
            self.emit(Section::Capabilities, Op::Capability, &[capability as u32]);
        }
    }

    /// The capabilities declared so far.
    pub fn capabilities(&self) -> &[Capability] {
        &self.capabilities
    }

    /// Declares an extension, once.
    pub fn extension(&mut self, name: &str) {
        if self.find_string(Section::Extensions, 1, name).is_none() {
            self.emit_with_string(Section::Extensions, Op::Extension, &[], name, &[]);
        }
    }

    /// Imports an extended instruction set, once.
    pub fn import(&mut self, name: &str) -> Id {
        if let Some(instruction) = self.find_string(Section::Imports, 2, name) {
            return Id(instruction[1]);
        }
        let id = self.id();
        self.emit_with_string(Section::Imports, Op::ExtInstImport, &[id.0], name, &[]);
        id
    }

    /// Sets the memory model.
    pub fn memory_model(&mut self, addressing: AddressingModel, memory: MemoryModel) {
        self.sections[Section::MemoryModel as usize].clear();
        self.emit(
            Section::MemoryModel,
            Op::MemoryModel,
            &[addressing as u32, memory as u32],
        );
    }

    /// Declares an entry point. `interface` holds the words of its variables' ids.
    pub fn entry_point(&mut self, model: ExecutionModel, function: Id, name: &str, interface: &[u32]) {
        self.emit_with_string(
            Section::EntryPoints,
            Op::EntryPoint,
            &[model as u32, function.0],
            name,
            interface,
        );
    }

    /// Gives an entry point an execution mode.
    #[inline(always)]
    pub fn execution_mode(&mut self, function: Id, mode: ExecutionMode, literals: &[u32]) {
        self.emit_parts(
            Section::ExecutionModes,
            Op::ExecutionMode as u16,
            &[function.0, mode as u32],
            literals,
        );
    }

    /// Names an id. Only the first 1,024 bytes are kept.
    pub fn name(&mut self, target: Id, name: &str) {
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        self.emit_with_string(Section::Debug, Op::Name, &[target.0], name, &[]);
    }

    /// As [`Builder::name`], for a name that is these pieces joined. A short one is never put together as text.
    #[inline]
    pub fn name_from(&mut self, target: Id, pieces: [&str; 3]) {
        const SHORT: usize = 32;
        let (mut bytes, mut length) = ([0; SHORT], 0);
        for piece in pieces {
            for &byte in piece.as_bytes() {
                if byte == 0 || length >= SHORT - 1 {
                    return self.name(target, &pieces.concat());
                }
                (bytes[length], length) = (byte, length + 1);
            }
        }
        let (debug, count) = (&mut self.sections[Section::Debug as usize], 3 + length / 4);
        let words = debug.append(2 + SHORT / 4);
        (words[0], words[1]) = ((count as u32) << 16 | Op::Name as u32, target.0);
        words[2..]
            .iter_mut()
            .zip(bytes.as_chunks().0)
            .for_each(|(word, &bytes)| *word = u32::from_le_bytes(bytes));
        debug.give_back(2 + SHORT / 4 - count);
    }

    /// Names a struct's member. Only the first 1,024 bytes are kept.
    pub fn member_name(&mut self, target: Id, member: u32, name: &str) {
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        self.emit_with_string(Section::Debug, Op::MemberName, &[target.0, member], name, &[]);
    }

    /// Decorates an id.
    #[inline(always)]
    pub fn decorate(&mut self, target: Id, decoration: Decoration, literals: &[u32]) {
        self.emit_parts(
            Section::Annotations,
            Op::Decorate as u16,
            &[target.0, decoration as u32],
            literals,
        );
    }

    /// Decorates a struct's member.
    #[inline(always)]
    pub fn decorate_member(&mut self, target: Id, member: u32, decoration: Decoration, literals: &[u32]) {
        let head = [target.0, member, decoration as u32];
        self.emit_parts(Section::Annotations, Op::MemberDecorate as u16, &head, literals);
    }

    /// Appends an instruction that has a literal string between other operands.
    #[inline(always)]
    pub fn emit_with_string(&mut self, section: Section, op: Op, before: &[u32], text: &str, after: &[u32]) {
        let (whole, last) = string_words(text);
        let (first_at, last_at) = (1 + before.len(), 1 + before.len() + whole.len());
        let count = last_at + 1 + after.len();
        if count > MAX_INSTRUCTION_WORDS {
            self.error = Some(BuildError::InstructionTooLong { opcode: op as u16 });
            return;
        }
        let words = self.sections[section as usize].append(count);
        words[0] = (count as u32) << 16 | op as u32;
        words[1..first_at].copy_from_slice(before);
        words[first_at..]
            .iter_mut()
            .zip(whole)
            .for_each(|(place, word)| *place = word);
        words[last_at] = last;
        words[last_at + 1..].copy_from_slice(after);
    }

    /// The section's instruction whose words from `skip` on spell `text`.
    fn find_string(&self, section: Section, skip: usize, text: &str) -> Option<&[u32]> {
        let mut rest = self.sections[section as usize].words();
        while let Some(first) = rest.first() {
            let (instruction, after) = rest.split_at((first >> 16) as usize);
            let (whole, last) = string_words(text);
            if instruction.iter().skip(skip).copied().eq(whole.chain([last])) {
                return Some(instruction);
            }
            rest = after;
        }
        None
    }
}
