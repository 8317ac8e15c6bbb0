//! Copies a module into a builder, lowering calls on the way.
//!
//! Types and code go first. Only then is it known which ids are gone and which variables each entry point
//! reads, so entry points, names and decorations go second.

use std::{cell::OnceCell, collections::HashMap};

use shader_common::{Limit, Limits};
use spirv::{AddressingModel, BuiltIn, Decoration, Op, StorageClass};

use super::{Import, ImportKind, index::Index, interface::Reads};
use crate::{
    Builder, Id, Instruction, Module, Version,
    builder::Section,
    builtins::{
        Addressing, Argument, Constant, Error, IncomingCall, Lowerer, Reason,
        lower::{BuiltInVariable, Lowered},
    },
    grammar::Decoder,
};

#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub version: Version,
    /// Whether a call that needs no instruction becomes `OpCopyObject`, so that its uses can stay.
    pub copies_values: bool,
}

/// The lowered module. `None` if an instruction that the grammar lacks may use an id that is gone.
pub(super) fn run(
    index: &Index<'_>,
    builtins: &[Import],
    attempt: Attempt,
) -> Result<Option<Vec<u32>>, Error> {
    let mut rewriter = Rewriter::new(index, builtins, attempt)?;
    rewriter.mark_declarations()?;
    rewriter.copy_types_and_code()?;
    rewriter.reads.close();
    for (section, instruction) in
        sections(index.module).take_while(|(section, _)| *section < Section::Globals)
    {
        if section >= Section::EntryPoints {
            rewriter.copy_description(section, &instruction);
        }
    }
    Ok(replace_uses(rewriter.builder.finish()?, &rewriter.aliases))
}

/// Each instruction with its section. One that starts none stays with the instruction before it.
fn sections<'a>(module: &'a Module<'_>) -> impl Iterator<Item = (Section, Instruction<'a>)> {
    module
        .instructions()
        .scan(Section::Capabilities, |current, instruction| {
            if *current != Section::Code {
                *current = instruction
                    .op()
                    .and_then(section_of)
                    .map_or(*current, |section| section.max(*current));
            }
            Some((*current, instruction))
        })
}

fn section_of(op: Op) -> Option<Section> {
    Some(match op {
        Op::Extension => Section::Extensions,
        Op::ExtInstImport => Section::Imports,
        Op::MemoryModel => Section::MemoryModel,
        Op::EntryPoint => Section::EntryPoints,
        Op::ExecutionMode | Op::ExecutionModeId => Section::ExecutionModes,
        Op::Function => Section::Code,
        Op::Line | Op::NoLine => Section::Globals,
        _ if op.is_type() => Section::Globals,
        _ if op.is_debug() => Section::Debug,
        _ if op.is_annotation() => Section::Annotations,
        _ => return None,
    })
}

struct Rewriter<'a> {
    index: &'a Index<'a>,
    builtins: HashMap<u32, &'a Import>,
    attempt: Attempt,
    builder: Builder,
    lowerer: Lowerer,
    /// By id: whether the result has no such id.
    is_gone: Vec<bool>,
    /// The results of calls that became no instruction, and the ids that have their values.
    aliases: HashMap<u32, Id>,
    reads: Reads,
    arguments: Vec<Argument>,
}

impl<'a> Rewriter<'a> {
    fn new(index: &'a Index<'a>, builtins: &'a [Import], attempt: Attempt) -> Result<Self, Error> {
        let module = index.module;
        let model = module
            .instructions()
            .find(|instruction| instruction.op() == Some(Op::MemoryModel));
        let addressing = match model.and_then(|model| AddressingModel::from_u32(*model.operands.first()?)) {
            Some(AddressingModel::Physical32) => Addressing::Physical32,
            Some(AddressingModel::Physical64) => Addressing::Physical64,
            _ => {
                let symbol = builtins.first().map_or("", |import| &import.symbol);
                return Err(
                    Reason::NotAKernel.at(symbol, model.map(|model| model.location()).unwrap_or_default())
                );
            }
        };
        let mut lowerer = Lowerer::new(addressing);
        lowerer.types = index.types.clone();
        lowerer.declared_variables = module
            .instructions()
            .filter_map(|it| built_in_variable(index, &it))
            .collect();
        let mut builder = Builder::new(attempt.version);
        builder.set_generator(module.generator());
        builder.reserve_ids(module.bound());
        Ok(Self {
            index,
            builtins: builtins.iter().map(|import| (import.id.0, import)).collect(),
            attempt,
            builder,
            lowerer,
            is_gone: vec![false; module.bound() as usize],
            aliases: HashMap::new(),
            reads: Reads::default(),
            arguments: Vec::new(),
        })
    }

    fn is_gone(&self, id: u32) -> bool {
        self.is_gone.get(id as usize) == Some(&true)
    }

    fn set_gone(&mut self, id: u32, is_gone: bool) {
        if let Some(slot) = self.is_gone.get_mut(id as usize) {
            *slot = is_gone;
        }
    }

    /// Marks the builtins, and those of their function types that nothing else uses: PoCL crashes on some.
    fn mark_declarations(&mut self) -> Result<(), Error> {
        let index = self.index;
        for id in self.builtins.keys().copied().collect::<Vec<_>>() {
            self.set_gone(id, true);
            if let Some((Op::Function, &[_, _, _, ty])) = index.definition(id)
                && let Some((Op::TypeFunction, _)) = index.definition(ty)
            {
                self.set_gone(ty, true);
            }
        }
        let decoder = OnceCell::new();
        for (section, instruction) in sections(index.module) {
            let uses = match (instruction.op(), instruction.operands) {
                _ if matches!(section, Section::Debug | Section::Annotations)
                    || section < Section::EntryPoints =>
                {
                    continue;
                }
                (Some(Op::TypeFunction), [_, uses @ ..]) | (Some(Op::FunctionCall), [_, _, _, uses @ ..]) => {
                    uses.to_vec()
                }
                (Some(Op::Function), &[_, id, _, ty]) if !self.builtins.contains_key(&id) => vec![ty],
                (Some(Op::Function | Op::Constant | Op::Line), _) => continue,
                (_, operands) if operands.iter().any(|&word| self.is_gone(word)) => {
                    used_ids(decoder.get_or_init(|| Decoder::new(index.module)), &instruction)
                }
                _ => continue,
            };
            for id in uses {
                if self.is_gone(id)
                    && let Some(import) = self.builtins.get(&id)
                {
                    // In an instruction that the grammar lacks, the word is far likelier to be a literal.
                    if instruction.grammar().is_some() {
                        return Err(Reason::NotCalled.at(&import.symbol, instruction.location()));
                    }
                } else {
                    self.set_gone(id, false);
                }
            }
        }
        Ok(())
    }

    fn copy_types_and_code(&mut self) -> Result<(), Error> {
        let mut function = Id(0);
        let mut is_in_builtin = false;
        for (section, instruction) in sections(self.index.module) {
            match (instruction.op(), instruction.operands) {
                _ if (Section::EntryPoints..Section::Globals).contains(&section) => continue,
                (Some(Op::TypeFunction), &[id, ..]) if self.is_gone(id) => continue,
                (Some(Op::Function), &[_, id, ..]) => (function, is_in_builtin) = (Id(id), self.is_gone(id)),
                (Some(Op::FunctionCall), &[_, _, callee, ..]) if !is_in_builtin => {
                    match self.builtins.get(&callee) {
                        Some(&import) => {
                            let lowered = self.lower_call(import, function, instruction.operands);
                            lowered.map_err(|reason| reason.at(&import.symbol, instruction.location()))?;
                            self.index
                                .module
                                .limits()
                                .check(Limit::OutputBytes, 4 * self.builder.word_count())?;
                            continue;
                        }
                        None => self.reads.add_call(function, Id(callee)),
                    }
                }
                _ => {}
            }
            if is_in_builtin {
                instruction.result_id().inspect(|id| self.set_gone(id.0, true));
                is_in_builtin = instruction.op() != Some(Op::FunctionEnd);
            } else {
                self.builder
                    .copy(section, instruction.opcode, instruction.operands);
            }
        }
        Ok(())
    }

    fn lower_call(&mut self, import: &Import, caller: Id, operands: &[u32]) -> Result<(), Reason> {
        let ImportKind::Builtin(signature) = &import.kind else {
            return Err(Reason::Unknown);
        };
        let &[result_type, result, _, ref arguments @ ..] = operands else {
            return Err(Reason::ArgumentCount);
        };
        self.arguments.clear();
        for &id in arguments {
            let argument = self.index.argument(id).ok_or(Reason::NotAValue(Id(id)))?;
            if let Some(Constant::Function(body)) = argument.constant {
                self.reads.add_call(caller, body);
            }
            self.arguments.push(Argument {
                id: self.aliases.get(&id).copied().unwrap_or(argument.id),
                ..argument
            });
        }
        let call = IncomingCall::of(signature, Id(result), Id(result_type), &self.arguments);
        match self.lowerer.lower_or_alias(&mut self.builder, &call)? {
            Lowered::Defined => {}
            Lowered::SameAs(value) if self.attempt.copies_values => {
                self.builder
                    .emit(Section::Code, Op::CopyObject, &[result_type, result, value.0]);
            }
            Lowered::SameAs(value) => {
                self.aliases.insert(result, value);
                self.set_gone(result, true);
            }
            Lowered::Void => self.set_gone(result, true),
        }
        self.reads
            .add_reads(caller, std::mem::take(&mut self.lowerer.variables_read));
        Ok(())
    }

    /// Copies an entry point, a name or a decoration, with what is true of it now.
    fn copy_description(&mut self, section: Section, instruction: &Instruction<'_>) {
        let mut operands = instruction.operands.to_vec();
        match (instruction.op(), instruction.operands) {
            (Some(Op::Name | Op::Decorate | Op::DecorateId | Op::DecorateString), &[id, ..])
                if self.is_gone(id) =>
            {
                return;
            }
            (Some(Op::GroupDecorate), _) => {
                operands.retain(|&id| !self.is_gone(id));
                if operands.len() < 2 {
                    return;
                }
            }
            (Some(Op::EntryPoint), &[_, function, ..]) => {
                let listed = instruction
                    .string(2)
                    .map_or(&[][..], |(_, end)| &instruction.operands[end..]);
                let (reads, lists_all) = (
                    self.reads.of(Id(function)),
                    self.attempt.version >= Version::new(1, 4),
                );
                for (bit, variable) in self.lowerer.variables.iter().enumerate() {
                    let belongs =
                        reads >> bit & 1 == 1 && (lists_all || variable.class == StorageClass::Input);
                    if belongs && !listed.contains(&variable.id.0) {
                        operands.push(variable.id.0);
                    }
                }
            }
            _ => {}
        }
        self.builder.copy(section, instruction.opcode, &operands);
    }
}

/// The variable of integers that an instruction decorates as a built-in.
fn built_in_variable(index: &Index<'_>, instruction: &Instruction<'_>) -> Option<BuiltInVariable> {
    let (Some(Op::Decorate), &[id, decoration, built_in]) = (instruction.op(), instruction.operands) else {
        return None;
    };
    let built_in = BuiltIn::from_u32(built_in).filter(|_| decoration == Decoration::BuiltIn as u32)?;
    let (Op::Variable, &[ty, ..]) = index.definition(id)? else {
        return None;
    };
    let ty = index.types.get(Id(ty));
    let pointee = ty.element().filter(|number| number.is_integer())?;
    Some(BuiltInVariable {
        built_in,
        id: Id(id),
        class: ty.as_pointer()?.class,
        pointee,
    })
}

/// The ids that an instruction uses, or all its words if the grammar cannot tell.
fn used_ids(decoder: &Decoder, instruction: &Instruction<'_>) -> Vec<u32> {
    let mut ids = Vec::new();
    match decoder.for_each_id(instruction, |_, id| ids.push(id.0)) {
        Ok(()) => ids,
        Err(_) => instruction.operands.to_vec(),
    }
}

/// Puts each alias's value in its place. This waits for the end, since `OpPhi` uses ids before they are defined.
fn replace_uses(mut words: Vec<u32>, aliases: &HashMap<u32, Id>) -> Option<Vec<u32>> {
    if aliases.is_empty() {
        return Some(words);
    }
    let limits = Limits {
        input_bytes: u32::MAX,
        instructions: u32::MAX,
        ..Limits::DEFAULT
    };
    let module = Module::from_words_with_limits(&words, &limits).ok()?;
    let decoder = Decoder::new(&module);
    let mut edits = Vec::new();
    for instruction in module
        .instructions()
        .filter(|it| it.operands.iter().any(|word| aliases.contains_key(word)))
    {
        let first_operand = instruction.offset as usize / 4 + 1;
        let edit = |position, id: Id| {
            edits.extend(
                aliases
                    .get(&id.0)
                    .map(|value| (first_operand + position, value.0)),
            )
        };
        decoder.for_each_id(&instruction, edit).ok()?;
    }
    edits.into_iter().for_each(|(at, id)| words[at] = id);
    Some(words)
}
