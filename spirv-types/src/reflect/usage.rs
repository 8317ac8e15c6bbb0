//! Static use: the global variables that are an id operand somewhere in an entry point's call tree.
//!
//! No list of opcodes decides this. Any word that equals a variable's id is a candidate, and the grammar
//! then says whether that word is an id or a literal.

use spirv::Op;

use super::{comparison, ids::Meaning, reader::Reader};
use crate::{
    Error, ErrorKind, Id, Instruction, Instructions,
    types::{Span, TypeId},
};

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
}

impl CallGraph {
    #[inline]
    fn mention(&mut self, variable: u32) {
        let function = self.functions.len() as u32;
        if std::mem::replace(&mut self.last_mention[variable as usize], function) != function {
            self.mentions.push(Mention::Variable(variable));
        }
    }
}

impl<'m> Reader<'m> {
    pub fn read_code(&mut self, code: Instructions<'m>) -> Result<(), Error> {
        const FUNCTION: u16 = Op::Function as u16;
        const FUNCTION_END: u16 = Op::FunctionEnd as u16;
        const CALL: u16 = Op::FunctionCall as u16;
        let last_mention = vec![0; self.reflection.variables.len()];
        let mut graph = CallGraph { functions: Vec::new(), mentions: Vec::with_capacity(32), last_mention };
        let (mut open, mut compares) = (None, false);
        for instruction in code.clone() {
            match (instruction.opcode, instruction.operands) {
                (FUNCTION, &[_, id, _, ty]) if open.is_none() => {
                    let meaning = Meaning::Function(graph.functions.len() as u32);
                    self.define(id, meaning).map_err(|kind| instruction.error(kind))?;
                    graph.functions.push(Function { ty: self.type_of(ty).ok(), mentions: Span::default() });
                    open = Some((instruction, graph.mentions.len()));
                }
                (FUNCTION_END, _) => {
                    if let Some(((_, start), function)) = open.take().zip(graph.functions.last_mut()) {
                        function.mentions = Span::new(start, graph.mentions.len());
                    }
                }
                (CALL, &[_, _, callee, ..]) => graph.mentions.push(Mention::Callee(callee)),
                (opcode, _) => compares |= comparison::compares_depth(opcode),
            }
            if open.is_some() {
                self.find_variables(&instruction, &mut graph);
            }
        }
        if let Some((function, _)) = open {
            return Err(function.error(ErrorKind::UnterminatedFunction));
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
        if let Meaning::Variable(index) = self.ids.get(id).meaning { Some(index) } else { None }
    }

    #[inline]
    fn find_variables(&self, instruction: &Instruction<'m>, graph: &mut CallGraph) {
        let Some(position) = instruction.operands.iter().position(|&word| self.variable(word).is_some())
        else {
            return;
        };
        let mut mention = |id| self.variable(id).into_iter().for_each(|variable| graph.mention(variable));
        let Some(entry) = instruction.grammar() else {
            // A binding that is wrongly kept costs little, and one that is wrongly dropped crashes.
            return instruction.operands.iter().copied().for_each(mention);
        };
        let candidates = &instruction.operands[position..];
        if instruction.operands.len() <= entry.leading_ids() {
            return candidates.iter().copied().for_each(mention);
        }
        // A switch has only labels and literals after its selector.
        if instruction.opcode != Op::Switch as u16
            && self.decoder.for_each_id(instruction, |_, Id(id)| mention(id)).is_err()
        {
            candidates.iter().copied().for_each(mention);
        }
    }

    fn walk_call_trees(&mut self, graph: CallGraph) -> Result<(), Error> {
        let CallGraph { functions, mentions, last_mention: mut listed_by } = graph;
        listed_by.fill(0);
        let (mut visited_by, mut named_by) = (vec![0; functions.len()], listed_by.clone());
        let mut pending = Vec::new();
        for (index, stamp) in (0..self.reflection.entry_points.len()).zip(1u32..) {
            let is_new =
                |stamps: &mut [u32], at: u32| std::mem::replace(&mut stamps[at as usize], stamp) != stamp;
            let entry = &self.reflection.entry_points[index];
            let Meaning::Function(root) = self.ids.get(entry.function.0).meaning else {
                return Err(Error::new(ErrorKind::NotAFunction(entry.function), entry.location));
            };
            let listed = self.interface_lists[index].iter().filter_map(|&id| self.variable(id));
            let mut listed_once = Vec::with_capacity(self.interface_lists[index].len());
            listed_once.extend(listed.filter(|&variable| is_new(&mut listed_by, variable)));

            let mut named = Vec::with_capacity(named_by.len().min(32));
            let mut next = Some(root).filter(|&root| is_new(&mut visited_by, root));
            while let Some(function) = next {
                let mentions = &mentions[functions[function as usize].mentions.range()];
                self.budget.spend(size_of_val(mentions))?;
                for &mention in mentions {
                    match mention {
                        Mention::Variable(at) => named.extend(is_new(&mut named_by, at).then_some(at)),
                        Mention::Callee(id) => match self.ids.get(id).meaning {
                            Meaning::Function(at) if is_new(&mut visited_by, at) => pending.push(at),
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
