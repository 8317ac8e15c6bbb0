//! Static use: the global variables that are an id operand somewhere in an entry point's call tree.
//!
//! No list of opcodes decides this. Any word that equals a variable's id is a candidate, and the grammar
//! then says whether that word is an id or a literal.

use spirv::Op;

use super::{VariableData, comparison, ids::Meaning, reader::Reader};
use crate::{
    Error, ErrorKind, Id, Instruction, Instructions,
    types::{Span, TypeId},
};

const FUNCTION: u16 = Op::Function as u16;
const FUNCTION_END: u16 = Op::FunctionEnd as u16;
const CALL: u16 = Op::FunctionCall as u16;

/// Which variables the code is searched for.
#[derive(Clone, Copy)]
pub(super) enum Search {
    All,
    /// Those that a lone entry point lists are used whatever the code says, so they may be missed.
    Unlisted,
}

struct Function {
    ty: Option<TypeId>,
    /// Its stretch of [`CallGraph::mentions`].
    mentions: Span,
}

#[derive(Clone, Copy)]
enum Mention {
    /// By index.
    Variable(u32),
    /// By id, since a call may come before the definition.
    Callee(u32),
}

struct CallGraph {
    functions: Vec<Function>,
    mentions: Vec<Mention>,
    /// For each variable, the number of the last function that mentioned it, from 1.
    last_mention: Vec<u32>,
    /// By id, the variables that the function in hand has yet to mention. The last entry stands for all
    /// higher ids.
    wanted: Vec<bool>,
    /// How many entries of `wanted` are set.
    wanted_count: usize,
}

impl CallGraph {
    fn new(variables: &[VariableData], code: &[u32]) -> Self {
        let ids = || variables.iter().map(|variable| variable.id.0 as usize);
        let last = ids().max().unwrap_or(0).min(4 * code.len()) + 1;
        let mut wanted: Vec<_> = (0..last + 1).map(|_| false).collect();
        let wanted_count = ids()
            .filter(|&id| !std::mem::replace(&mut wanted[id.min(last)], true))
            .count();
        // With room for what `walk_call_trees` keeps there next.
        let mut last_mention = Vec::with_capacity(2 * variables.len() + 8);
        last_mention.resize(variables.len(), 0);
        Self {
            functions: Vec::new(),
            mentions: Vec::new(),
            last_mention,
            wanted,
            wanted_count,
        }
    }

    /// How many of `words` are left at the first that may be a wanted variable.
    #[inline]
    fn left_at_candidate(&self, words: &[u32]) -> usize {
        let Some(last) = self.wanted.len().checked_sub(1).filter(|_| self.wanted_count > 0) else {
            return 0;
        };
        let is_wanted = |word: &u32| self.wanted[(*word as usize).min(last)];
        let clear = words
            .as_chunks::<8>()
            .0
            .iter()
            .take_while(|chunk| !chunk.iter().fold(false, |any, word| any | is_wanted(word)));
        let words = &words[8 * clear.count()..];
        words.iter().position(is_wanted).map_or(0, |at| words.len() - at)
    }

    fn set_wanted(&mut self, id: u32, is_wanted: bool) {
        if (id as usize) < self.wanted.len() - 1 {
            let was_wanted = std::mem::replace(&mut self.wanted[id as usize], is_wanted);
            self.wanted_count = self.wanted_count + usize::from(is_wanted) - usize::from(was_wanted);
        }
    }

    fn mention(&mut self, variable: u32, id: u32) {
        let function = self.functions.len() as u32;
        if std::mem::replace(&mut self.last_mention[variable as usize], function) != function {
            self.mentions.push(Mention::Variable(variable));
            self.set_wanted(id, false);
        }
    }

    /// Ends the last function, whose mentions begin at `start`.
    fn close(&mut self, start: usize, variables: &[VariableData]) {
        for at in start..self.mentions.len() {
            if let Mention::Variable(variable) = self.mentions[at] {
                self.set_wanted(variables[variable as usize].id.0, true);
            }
        }
        if let Some(function) = self.functions.last_mut() {
            function.mentions = Span::new(start, self.mentions.len());
        }
    }
}

/// Goes to the end of a function, if it has one. Returns whether it compares depths.
#[inline]
fn read_calls(rest: &mut Instructions<'_>, mentions: &mut Vec<Mention>) -> Option<bool> {
    let mut compares = false;
    loop {
        let instruction = rest.next()?;
        match (instruction.opcode, instruction.operands) {
            (FUNCTION_END, _) => return Some(compares),
            (CALL, &[_, _, callee, ..]) => mentions.push(Mention::Callee(callee)),
            (opcode, _) => compares |= comparison::compares_depth(opcode),
        }
    }
}

impl<'m> Reader<'m> {
    pub fn read_code(&mut self, code: Instructions<'m>, search: Search) -> Result<(), Error> {
        let mut graph = CallGraph::new(&self.reflection.variables, code.words());
        if let (Search::Unlisted, [listed]) = (search, &self.interface_lists[..]) {
            listed.iter().for_each(|&id| graph.set_wanted(id, false));
        }
        let (mut rest, mut compares) = (code.clone(), false);
        while let Some(instruction) = rest.next() {
            if let (FUNCTION, &[_, id, _, ty]) = (instruction.opcode, instruction.operands) {
                let meaning = Meaning::Function(graph.functions.len() as u32);
                self.define(id, meaning)
                    .map_err(|error| error.at(instruction.location()))?;
                graph.functions.push(Function {
                    ty: self.type_of(ty).ok(),
                    mentions: Span::default(),
                });
                let start = graph.mentions.len();
                let words = rest.words();
                let Some(has_comparison) = read_calls(&mut rest, &mut graph.mentions) else {
                    return Err(instruction.error(ErrorKind::UnterminatedFunction));
                };
                compares |= has_comparison;
                self.read_variables(&words[..words.len() - rest.words().len()], &mut graph);
                graph.close(start, &self.reflection.variables);
            }
        }
        if compares {
            for id in comparison::compared(code) {
                if let Meaning::Variable(index) = self.ids.get(id).meaning {
                    self.reflection.variables[index as usize].is_compared = true;
                }
            }
        }
        self.walk_call_trees(graph)
    }

    fn variable(&self, id: u32) -> Option<u32> {
        if let Meaning::Variable(index) = self.ids.get(id).meaning {
            Some(index)
        } else {
            None
        }
    }

    /// Searches a function's words without regard to instructions, and frames one only around a candidate.
    fn read_variables(&self, mut body: &[u32], graph: &mut CallGraph) {
        while let left @ 1.. = graph.left_at_candidate(body) {
            while let Some((instruction, rest)) = body
                .first()
                .and_then(|first| body.split_at_checked((first >> 16) as usize))
            {
                body = rest;
                if rest.len() < left {
                    let (opcode, operands) = (instruction[0] as u16, &instruction[1..]);
                    self.read_operands(
                        &Instruction {
                            opcode,
                            operands,
                            offset: 0,
                            index: 0,
                        },
                        graph,
                    );
                    break;
                }
            }
        }
    }

    fn read_operands(&self, instruction: &Instruction<'_>, graph: &mut CallGraph) {
        let mut mention = |id| {
            self.variable(id)
                .into_iter()
                .for_each(|variable| graph.mention(variable, id))
        };
        let is_all_ids = instruction
            .grammar()
            .is_some_and(|entry| instruction.operands.len() <= entry.leading_ids());
        // A switch has only labels and literals after its selector.
        if instruction.opcode == Op::Switch as u16 {
            return;
        }
        // Of what the grammar cannot tell, all counts: a binding wrongly kept costs little, and one wrongly
        // dropped crashes.
        if is_all_ids
            || self
                .decoder
                .for_each_id(instruction, |_, Id(id)| mention(id))
                .is_err()
        {
            instruction.operands.iter().copied().for_each(mention);
        }
    }

    fn walk_call_trees(&mut self, graph: CallGraph) -> Result<(), Error> {
        let CallGraph {
            functions,
            mentions,
            last_mention: mut stamps,
            ..
        } = graph;
        // For each variable and function, the number of the last entry point that came to it.
        let variables = stamps.len();
        stamps.clear();
        stamps.resize(2 * variables + functions.len(), 0);
        let (listed_by, rest) = stamps.split_at_mut(variables);
        let (named_by, visited_by) = rest.split_at_mut(variables);
        let mut pending = Vec::new();
        for (index, stamp) in (0..self.reflection.entry_points.len()).zip(1u32..) {
            let is_new =
                |stamps: &mut [u32], at: u32| std::mem::replace(&mut stamps[at as usize], stamp) != stamp;
            let entry = &self.reflection.entry_points[index];
            let Meaning::Function(root) = self.ids.get(entry.function.0).meaning else {
                return Err(Error::new(
                    ErrorKind::NotAFunction(entry.function),
                    entry.location,
                ));
            };
            let listed = self.interface_lists[index]
                .iter()
                .filter_map(|&id| self.variable(id));
            let mut listed_once = Vec::with_capacity(self.interface_lists[index].len());
            listed_once.extend(listed.filter(|&variable| is_new(listed_by, variable)));

            let mut named = Vec::new();
            let mut next = Some(root).filter(|&root| is_new(visited_by, root));
            while let Some(function) = next {
                let mentions = &mentions[functions[function as usize].mentions.range()];
                self.budget.spend(size_of_val(mentions))?;
                for &mention in mentions {
                    match mention {
                        Mention::Variable(at) => named.extend(is_new(named_by, at).then_some(at)),
                        Mention::Callee(id) => match self.ids.get(id).meaning {
                            Meaning::Function(at) if is_new(visited_by, at) => pending.push(at),
                            _ => {}
                        },
                    }
                }
                next = pending.pop();
            }
            named.sort_unstable();
            let entry = &mut self.reflection.entry_points[index];
            (entry.listed, entry.named, entry.ty) = (listed_once, named, functions[root as usize].ty);
        }
        Ok(())
    }
}
