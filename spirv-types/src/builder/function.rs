//! Functions, blocks and the instructions inside them.

use spirv::{FunctionControl, Op, StorageClass};

use super::{Builder, Id, Section};

/// Where in the code one function's variables go, and where they start among the waiting words.
#[derive(Clone, Copy, Debug)]
struct Mark {
    code: usize,
    locals: usize,
}

/// Function variables must open a function's first block, but are asked for at any time.
/// They wait here until the module is put together.
#[derive(Clone, Debug, Default)]
pub(super) struct Locals {
    words: Vec<u32>,
    /// One per function that has a body.
    marks: Vec<Mark>,
    awaiting_first_block: bool,
}

impl Locals {
    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.marks.clear();
        self.awaiting_first_block = false;
    }

    pub(super) fn word_count(&self) -> usize {
        self.words.len()
    }

    pub(super) fn splice(&self, code: &[u32], into: &mut Vec<u32>) {
        if self.words.is_empty() {
            return into.extend_from_slice(code);
        }
        let mut copied = 0;
        for (index, mark) in self.marks.iter().enumerate() {
            let end = self
                .marks
                .get(index + 1)
                .map_or(self.words.len(), |next| next.locals);
            into.extend_from_slice(&code[copied..mark.code]);
            into.extend_from_slice(&self.words[mark.locals..end]);
            copied = mark.code;
        }
        into.extend_from_slice(&code[copied..]);
    }
}

impl Builder {
    /// Opens a function. Its `OpFunctionParameter`s, if it has any, come next.
    pub fn begin_function(&mut self, function: Id, returns: Id, parameters: &[Id]) {
        let signature = self.type_function(returns, parameters);
        let operands = [returns.0, function.0, FunctionControl::NONE.bits(), signature.0];
        self.emit(Section::Code, Op::Function, &operands);
        self.locals.awaiting_first_block = true;
    }

    /// Closes a function.
    pub fn end_function(&mut self) {
        self.emit(Section::Code, Op::FunctionEnd, &[]);
    }

    /// Opens a block.
    #[inline]
    pub fn label(&mut self, block: Id) {
        self.emit(Section::Code, Op::Label, &[block.0]);
        if self.locals.awaiting_first_block {
            self.begin_locals();
        }
    }

    /// Makes [`Builder::local_variable`] put its variables here. Needed only after the first label of a
    /// function that was copied rather than opened with [`Builder::begin_function`].
    pub fn begin_locals(&mut self) {
        let code = self.sections[Section::Code as usize].len();
        self.locals.marks.push(Mark {
            code,
            locals: self.locals.words.len(),
        });
        self.locals.awaiting_first_block = false;
    }

    /// A variable of the open function, which must have a block already.
    pub fn local_variable(&mut self, pointee: Id, initializer: Option<Id>) -> Id {
        let (pointer, id) = (self.type_pointer(StorageClass::Function, pointee), self.id());
        let first = (4 + u32::from(initializer.is_some())) << 16 | Op::Variable as u32;
        self.locals
            .words
            .extend([first, pointer.0, id.0, StorageClass::Function as u32]);
        self.locals.words.extend(initializer.map(|value| value.0));
        id
    }

    /// A variable outside functions.
    pub fn global_variable(&mut self, class: StorageClass, pointee: Id, initializer: Option<Id>) -> Id {
        let (pointer, id) = (self.type_pointer(class, pointee), self.id());
        match initializer {
            Some(value) => self.emit(
                Section::Globals,
                Op::Variable,
                &[pointer.0, id.0, class as u32, value.0],
            ),
            None => self.emit(Section::Globals, Op::Variable, &[pointer.0, id.0, class as u32]),
        }
        id
    }

    /// Appends to the code an instruction that has a result type and a result, and gives the result.
    #[inline(always)]
    pub fn value(&mut self, op: Op, result_type: Id, operands: &[u32]) -> Id {
        let id = self.id();
        self.emit_parts(Section::Code, op as u16, &[result_type.0, id.0], operands);
        id
    }

    /// Appends to the code an instruction of an extended set, and gives its result.
    #[inline(always)]
    pub fn extended(&mut self, set: Id, instruction: u32, result_type: Id, operands: &[u32]) -> Id {
        let id = self.id();
        let head = [result_type.0, id.0, set.0, instruction];
        self.emit_parts(Section::Code, Op::ExtInst as u16, &head, operands);
        id
    }
}
