//! Functions and their instructions.

use std::fmt::{self, Display, Formatter, Write};

use super::{
    Printed, Printer, Stop, alignment, linkage,
    text::{Identifier, commas},
    values::{Label, Spelling},
};
use crate::{
    BinaryOp, BlockId, Body, FunctionId, Instruction, MathFlags, MemoryAccess, Module, Operation, Type,
    ValueId, ValueKind,
};

/// LLVM's atomic orderings, by their numbers.
pub(crate) const ORDERINGS: [&str; 7] = [
    "",
    "unordered",
    "monotonic",
    "acquire",
    "release",
    "acq_rel",
    "seq_cst",
];

/// What a function calls its values and its blocks. Those with no name share one numbering.
struct Labels {
    values: Vec<Label>,
    blocks: Vec<Label>,
}

impl Labels {
    fn new(module: &Module, body: &Body) -> Self {
        let first = module.scope().value_count();
        let mut values = vec![Label::Number(0); body.table.values.len()];
        let mut blocks = vec![Label::Number(0); body.block_count()];
        for &(value, name) in body
            .value_names
            .iter()
            .filter(|(value, _)| value.index() >= first)
        {
            values[value.index() - first] = Label::Name(name);
        }
        for &(block, name) in &body.block_names {
            blocks[block.index()] = Label::Name(name);
        }

        let mut numbers = 0..;
        let mut number = |label: &mut Label| {
            if let Label::Number(number) = label {
                *number = numbers.next().unwrap_or_default();
            }
        };
        let arguments = body
            .table
            .values
            .iter()
            .take_while(|value| matches!(value.kind, ValueKind::Argument(_)));
        values[..arguments.count()].iter_mut().for_each(&mut number);
        for (block, label) in (0..).map(BlockId).zip(&mut blocks) {
            number(label);
            for result in body.instructions()[body.block(block)]
                .iter()
                .filter_map(|it| it.result)
            {
                number(&mut values[result.index() - first]);
            }
        }
        Self { values, blocks }
    }
}

impl Printer<'_> {
    pub(super) fn function(&mut self, id: FunctionId, body: &mut Body) -> Printed {
        let module = self.module;
        let function = module.function(id);
        let spelling = Spelling::of_module(module);
        let Type::Function {
            result, parameters, ..
        } = spelling.scope.ty(function.ty)
        else {
            return Err(Stop::Unwritable);
        };
        let keyword = if function.has_body() { "define" } else { "declare" };
        let name = spelling.symbol(function.name, id.0 + module.globals().len() as u32);
        write!(
            self.out,
            "{keyword} {}{} @{name}",
            linkage(function.linkage),
            spelling.ty(result)
        )?;
        let attributes = fmt::from_fn(|f| match module.attributes(id) {
            [] => Ok(()),
            _ => write!(f, " #{}", function.attributes - 1),
        });
        if !function.has_body() {
            return Ok(writeln!(
                self.out,
                "({}){attributes}",
                spelling.types(parameters)
            )?);
        }

        module.read_body(id, body).map_err(Stop::Unreadable)?;
        let labels = Labels::new(module, body);
        let code = Code {
            spelling: Spelling {
                scope: module.scope_of(body),
                labels: &labels.values,
                ..spelling
            },
            body,
            blocks: &labels.blocks,
        };
        let arguments = (spelling.scope.value_count() as u32..).take(parameters.len());
        writeln!(
            self.out,
            "({}){attributes} {{",
            commas(arguments.map(|id| code.spelling.typed(ValueId(id))))
        )?;
        self.blocks(&code)?;
        Ok(writeln!(self.out, "}}")?)
    }

    fn blocks(&mut self, code: &Code<'_>) -> fmt::Result {
        let mut attachments = code.body.attachments().iter().peekable();
        for (block, &label) in (0..).map(BlockId).zip(code.blocks) {
            if block.0 != 0 || matches!(label, Label::Name(_)) {
                writeln!(
                    self.out,
                    "{}{}:",
                    if block.0 == 0 { "" } else { "\n" },
                    code.spelling.label(label)
                )?;
            }
            for index in code.body.block(block) {
                let instruction = &code.body.instructions()[index];
                write!(
                    self.out,
                    "  {}",
                    fmt::from_fn(|f| code.instruction(instruction, f))
                )?;
                while let Some(attachment) = attachments.next_if(|it| it.instruction.index() == index) {
                    if let (Some(kind), Some(_)) = (self.kinds.get(&attachment.kind), attachment.node) {
                        write!(self.out, ", !{} ", Identifier(kind))?;
                        self.metadata(attachment.node)?;
                    }
                }
                if let Some(info) = self
                    .module
                    .op(code.body, &instruction.operation)
                    .and_then(|(op, _)| op.info())
                {
                    write!(
                        self.out,
                        "  ; {}({})",
                        info.name,
                        info.arguments().collect::<Vec<_>>().join(",")
                    )?;
                }
                writeln!(self.out)?;
            }
        }
        Ok(())
    }
}

struct Code<'a> {
    spelling: Spelling<'a>,
    body: &'a Body,
    blocks: &'a [Label],
}

/// The names of the bits of [`MathFlags`], for each kind of operation that has any.
pub(crate) fn flag_names(op: Option<BinaryOp>, is_float: bool) -> &'static [&'static str] {
    match op {
        _ if is_float => &["fast", "nnan", "ninf", "nsz", "arcp"],
        Some(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl) => &["nuw", "nsw"],
        Some(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::LShr | BinaryOp::AShr) => &["exact"],
        _ => &[],
    }
}

fn flags(flags: MathFlags, op: Option<BinaryOp>, is_float: bool) -> impl Display {
    // `fast` implies the others.
    let bits = if is_float && flags.is_fast() { 1 } else { flags.0 };
    fmt::from_fn(move |f| {
        let names = flag_names(op, is_float).iter().enumerate();
        names
            .filter(|(bit, _)| bits >> bit & 1 != 0)
            .try_for_each(|(_, name)| write!(f, " {name}"))
    })
}

fn volatile(access: MemoryAccess) -> &'static str {
    if access.volatile { " volatile" } else { "" }
}

fn ordering(number: u8) -> impl Display {
    let name = ORDERINGS.get(usize::from(number)).filter(|name| !name.is_empty());
    fmt::from_fn(move |f| name.map_or(Ok(()), |name| write!(f, " {name}")))
}

fn plain_access(access: MemoryAccess) -> (impl Display, impl Display) {
    let atomic = if access.ordering == 0 { "" } else { " atomic" };
    let before = fmt::from_fn(move |f| write!(f, "{atomic}{}", volatile(access)));
    (
        before,
        fmt::from_fn(move |f| write!(f, "{}{}", ordering(access.ordering), alignment(access.alignment))),
    )
}

impl Code<'_> {
    fn block(&self, block: BlockId) -> impl Display {
        self.spelling.label(self.blocks[block.index()])
    }

    fn is_float(&self, value: ValueId) -> bool {
        let scope = self.spelling.scope;
        match scope.type_of(value) {
            Type::Vector { element, .. } => matches!(scope.ty(element), Type::Float { .. }),
            ty => matches!(ty, Type::Float { .. }),
        }
    }

    fn instruction(&self, instruction: &Instruction, f: &mut Formatter<'_>) -> fmt::Result {
        let spelling = self.spelling;
        let scope = spelling.scope;
        let typed = |value| spelling.typed(value);
        let ty = fmt::from_fn(|f| match instruction.result {
            Some(result) => spelling.type_of(result).fmt(f),
            None => f.write_str("void"),
        });
        if let Some(result) = instruction.result {
            write!(f, "{} = ", spelling.value(result))?;
        }
        match instruction.operation {
            Operation::Binary {
                op,
                lhs,
                rhs,
                flags: bits,
            } => {
                let is_float = self.is_float(lhs);
                let name = op.float_name().filter(|_| is_float).unwrap_or(op.name());
                write!(
                    f,
                    "{name}{} {}, {}",
                    flags(bits, Some(op), is_float),
                    typed(lhs),
                    spelling.value(rhs)
                )
            }
            Operation::Compare {
                predicate,
                lhs,
                rhs,
                flags: bits,
            } => {
                let name = if predicate.is_float() { "fcmp" } else { "icmp" };
                let flags = flags(bits, None, predicate.is_float());
                write!(
                    f,
                    "{name}{flags} {} {}, {}",
                    predicate.name(),
                    typed(lhs),
                    spelling.value(rhs)
                )
            }
            Operation::Cast { op, value } => write!(f, "{} {} to {ty}", op.name(), typed(value)),
            Operation::Select {
                condition,
                if_true,
                if_false,
            } => {
                write!(
                    f,
                    "select {}, {}, {}",
                    typed(condition),
                    typed(if_true),
                    typed(if_false)
                )
            }
            Operation::ExtractValue { aggregate, indices } => {
                write!(
                    f,
                    "extractvalue {}, {}",
                    typed(aggregate),
                    commas(scope.words(indices).iter())
                )
            }
            Operation::InsertValue {
                aggregate,
                value,
                indices,
            } => {
                write!(
                    f,
                    "insertvalue {}, {}, {}",
                    typed(aggregate),
                    typed(value),
                    commas(scope.words(indices).iter())
                )
            }
            Operation::ExtractElement { vector, index } => {
                write!(f, "extractelement {}, {}", typed(vector), typed(index))
            }
            Operation::InsertElement { vector, value, index } => {
                write!(
                    f,
                    "insertelement {}, {}, {}",
                    typed(vector),
                    typed(value),
                    typed(index)
                )
            }
            Operation::ShuffleVector { first, second, mask } => {
                write!(
                    f,
                    "shufflevector {}, {}, {}",
                    typed(first),
                    typed(second),
                    typed(mask)
                )
            }
            Operation::Call { callee, arguments } => {
                write!(
                    f,
                    "call {ty} {}({})",
                    spelling.value(callee),
                    self.arguments(callee, scope.values(arguments))
                )
            }
            Operation::Phi { incoming } => {
                let edges = self.body.edges(incoming).iter();
                let pairs = edges.map(|edge| {
                    fmt::from_fn(|f| {
                        write!(
                            f,
                            "[ {}, %{} ]",
                            spelling.value(edge.value),
                            self.block(edge.block)
                        )
                    })
                });
                write!(f, "phi {ty} {}", commas(pairs))
            }
            Operation::Alloca {
                pointee,
                count,
                alignment: stored,
            } if scope.scalar(count) == Some(1) => {
                write!(f, "alloca {}{}", spelling.ty(pointee), alignment(stored))
            }
            Operation::Alloca {
                pointee,
                count,
                alignment: stored,
            } => {
                write!(
                    f,
                    "alloca {}, {}{}",
                    spelling.ty(pointee),
                    typed(count),
                    alignment(stored)
                )
            }
            Operation::Gep {
                in_bounds,
                base,
                indices,
            } => {
                let in_bounds = if in_bounds { " inbounds" } else { "" };
                let indices = spelling.typed_list(scope.values(indices));
                write!(
                    f,
                    "getelementptr{in_bounds} {}, {}, {indices}",
                    spelling.pointee_of(base),
                    typed(base)
                )
            }
            Operation::Load { pointer, access } => {
                let (before, after) = plain_access(access);
                write!(f, "load{before} {ty}, {}{after}", typed(pointer))
            }
            Operation::Store {
                pointer,
                value,
                access,
            } => {
                let (before, after) = plain_access(access);
                write!(f, "store{before} {}, {}{after}", typed(value), typed(pointer))
            }
            Operation::Atomic {
                op,
                pointer,
                value,
                access,
            } => {
                write!(
                    f,
                    "atomicrmw{} {} {}, {}{}",
                    volatile(access),
                    op.name(),
                    typed(pointer),
                    typed(value),
                    ordering(access.ordering)
                )
            }
            Operation::CompareExchange {
                pointer,
                expected,
                value,
                access,
            } => {
                let order = ordering(access.ordering);
                write!(
                    f,
                    "cmpxchg{} {}, {}, {}{order}{order}",
                    volatile(access),
                    typed(pointer),
                    typed(expected),
                    typed(value)
                )
            }
            Operation::Fence { ordering: number } => write!(f, "fence{}", ordering(number)),
            Operation::Branch { target } => write!(f, "br label %{}", self.block(target)),
            Operation::BranchIf {
                condition,
                if_true,
                if_false,
            } => {
                write!(
                    f,
                    "br {}, label %{}, label %{}",
                    typed(condition),
                    self.block(if_true),
                    self.block(if_false)
                )
            }
            Operation::Switch {
                selector,
                default,
                cases,
            } => {
                writeln!(f, "switch {}, label %{} [", typed(selector), self.block(default))?;
                for case in self.body.edges(cases) {
                    writeln!(f, "    {}, label %{}", typed(case.value), self.block(case.block))?;
                }
                f.write_str("  ]")
            }
            Operation::Return { value: Some(value) } => write!(f, "ret {}", typed(value)),
            Operation::Return { value: None } => f.write_str("ret void"),
            Operation::Unreachable => f.write_str("unreachable"),
        }
    }

    /// The arguments that are metadata were not kept, so they are shown as empty nodes.
    fn arguments(&self, callee: ValueId, arguments: &[ValueId]) -> impl Display {
        let scope = self.spelling.scope;
        let parameters = match scope.type_of(callee) {
            Type::Function { parameters, .. } => scope.types(parameters),
            _ => &[],
        };
        fmt::from_fn(move |f| {
            let mut kinds = parameters.iter().map(|&parameter| scope.ty(parameter));
            let mut arguments = arguments.iter();
            for position in 0.. {
                let separator = if position == 0 { "" } else { ", " };
                if kinds.next() == Some(Type::Metadata) {
                    write!(f, "{separator}metadata !{{}}")?;
                } else if let Some(&argument) = arguments.next() {
                    write!(f, "{separator}{}", self.spelling.typed(argument))?;
                } else {
                    break;
                }
            }
            Ok(())
        })
    }
}
