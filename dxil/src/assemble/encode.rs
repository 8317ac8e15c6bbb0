//! Numbers a draft's names, and lays its records out in blocks.

use foldhash::{HashMap, HashSet};

use super::{
    Code, Draft, MetadataRef, Operand, Record, Symbol, Value,
    items::{function_record, letters},
    lex::Lexer,
    values::signed,
};
use crate::{
    ErrorKind, Result,
    bitstream::{self, Block, Item, Tree},
    code::{attribute, block, constant, function, metadata, module, symbol, ty},
};

fn record(code: u32, operands: impl IntoIterator<Item = u64>) -> Item {
    Item::Record(bitstream::Record {
        code,
        operands: operands.into_iter().collect(),
        abbreviation: None,
    })
}

fn block(id: u32, items: Vec<Item>) -> Option<Item> {
    (!items.is_empty()).then_some(Item::Block(Block { id, width: 3, items }))
}

/// Numbers stand for what has no name.
fn name_record(code: u32, number: u64, symbol: &Symbol) -> Option<Item> {
    let is_name = !symbol.name.iter().all(u8::is_ascii_digit);
    is_name.then(|| record(code, [number].into_iter().chain(letters(&symbol.name))))
}

type Numbers<'a> = HashMap<&'a Symbol, u64>;

struct Encoder<'a> {
    draft: &'a Draft,
    lexer: &'a Lexer<'a>,
    globals: Numbers<'a>,
    locals: Numbers<'a>,
    blocks: Numbers<'a>,
    /// The number that the next instruction's result gets.
    next_value: u64,
}

pub(super) fn encode(draft: &Draft, lexer: &Lexer<'_>) -> Result<Tree> {
    let mut declared: HashSet<&Symbol> = draft.functions.iter().map(|function| &function.name).collect();
    let undeclared = draft
        .callees
        .items
        .iter()
        .filter(|(name, _)| declared.insert(name));
    let implied: Vec<_> = undeclared
        .map(|(name, ty)| (name, function_record(*ty, true, 0, 0)))
        .collect();
    let symbols: Vec<(&Symbol, &Record)> = (draft.globals.iter().map(|(name, record)| (name, record)))
        .chain(
            draft
                .functions
                .iter()
                .map(|function| (&function.name, &function.record)),
        )
        .chain(implied.iter().map(|(name, record)| (*name, record)))
        .collect();

    let mut encoder = Encoder {
        draft,
        lexer,
        globals: Numbers::default(),
        locals: Numbers::default(),
        blocks: Numbers::default(),
        next_value: 0,
    };
    encoder.globals = encoder.number(symbols.iter().map(|(name, _)| *name), 0)?;

    let mut items = vec![record(module::VERSION, [1])];
    items.extend(attributes(draft).into_iter().flatten());
    items.extend(types(draft));
    for each in draft
        .targets
        .iter()
        .chain(symbols.iter().map(|(_, record)| *record))
    {
        items.push(encoder.record(each)?);
    }
    items.extend(encoder.constants()?);
    items.extend(encoder.metadata()?);
    let names = (0..)
        .zip(&symbols)
        .filter_map(|(number, (name, _))| name_record(symbol::VALUE, number, name));
    items.extend(block(block::SYMBOLS, names.collect()));
    for code in draft
        .functions
        .iter()
        .filter_map(|function| function.code.as_ref())
    {
        items.extend(encoder.function(code)?);
    }
    Ok(Tree {
        blocks: vec![Block {
            id: block::MODULE,
            width: 3,
            items,
        }],
        trailing: Vec::new(),
    })
}

/// Each list has one group, whose number is one more than its own.
fn attributes(draft: &Draft) -> [Option<Item>; 2] {
    let group = |(list, operands): &(u64, Vec<u64>)| {
        record(
            attribute::GROUP,
            [list + 1, attribute::FUNCTION_SLOT]
                .into_iter()
                .chain(operands.iter().copied()),
        )
    };
    let present: HashSet<u64> = draft.attributes.iter().map(|(list, _)| *list).collect();
    let count = present.iter().max().map_or(0, |last| last + 1);
    let lists = (0..count).map(|list| record(attribute::LIST, present.contains(&list).then_some(list + 1)));
    [
        block(
            block::ATTRIBUTE_GROUPS,
            draft.attributes.iter().map(group).collect(),
        ),
        block(block::ATTRIBUTE_LISTS, lists.collect()),
    ]
}

fn types(draft: &Draft) -> Option<Item> {
    let mut items = vec![record(ty::COUNT, [draft.types.items.len() as u64])];
    for each in &draft.types.items {
        items.extend(each.name.as_ref().map(|name| record(ty::NAME, letters(name))));
        items.push(record(each.code, each.operands.iter().copied()));
    }
    block(block::TYPES, items)
}

impl<'a> Encoder<'a> {
    fn number(&self, symbols: impl Iterator<Item = &'a Symbol>, first: u64) -> Result<Numbers<'a>> {
        let mut numbers = Numbers::default();
        for (symbol, number) in symbols.zip(first..) {
            if numbers.insert(symbol, number).is_some() {
                return Err(self
                    .lexer
                    .fault_at(symbol.at, ErrorKind::Malformed("this name is defined twice")));
            }
        }
        Ok(numbers)
    }

    fn find(&self, numbers: &Numbers<'_>, symbol: &Symbol, what: &'static str) -> Result<u64> {
        numbers
            .get(symbol)
            .copied()
            .ok_or_else(|| self.lexer.fault_at(symbol.at, ErrorKind::Undefined(what)))
    }

    fn value(&self, value: &Value) -> Result<u64> {
        match value {
            Value::Global(symbol) => self.find(&self.globals, symbol, "global or function"),
            Value::Local(symbol) => self.find(&self.locals, symbol, "value"),
            Value::Constant(position) => Ok((self.globals.len() + position) as u64),
        }
    }

    fn metadata_id(&self, reference: &MetadataRef) -> Result<u64> {
        match reference {
            MetadataRef::Id(id) => Ok(*id as u64),
            MetadataRef::Numbered(symbol) => {
                let id = self.draft.numbered_nodes.get(&symbol.name);
                id.map(|&id| id as u64)
                    .ok_or_else(|| self.lexer.fault_at(symbol.at, ErrorKind::Undefined("node")))
            }
        }
    }

    fn record(&self, draft: &Record) -> Result<Item> {
        let distance = |value| Result::<i64>::Ok(self.next_value as i64 - self.value(value)? as i64);
        let mut numbers = Vec::with_capacity(draft.operands.len());
        for operand in &draft.operands {
            numbers.push(match operand {
                Operand::Number(number) => *number,
                Operand::Absolute(value) => self.value(value)?,
                Operand::Present(value) => self.value(value)? + 1,
                Operand::Relative(value) | Operand::Typed(value, _) => (distance(value)? as u32).into(),
                Operand::Signed(value) => signed(distance(value)?),
                Operand::Block(symbol) => self.find(&self.blocks, symbol, "block")?,
                Operand::Field(reference) => self.metadata_id(reference)? + 1,
            });
            if let Operand::Typed(value, ty) = operand
                && distance(value)? <= 0
            {
                numbers.push(*ty);
            }
        }
        Ok(record(draft.code, numbers))
    }

    fn constants(&self) -> Result<Option<Item>> {
        let mut items = Vec::new();
        for run in self.draft.constants.items.chunk_by(|a, b| a.0 == b.0) {
            items.push(record(constant::SET_TYPE, [run[0].0]));
            for (_, constant) in run {
                items.push(self.record(constant)?);
            }
        }
        Ok(block(block::CONSTANTS, items))
    }

    fn metadata(&self) -> Result<Option<Item>> {
        let mut items = self
            .draft
            .metadata
            .iter()
            .map(|each| self.record(each))
            .collect::<Result<Vec<_>>>()?;
        for (name, nodes) in &self.draft.named_metadata {
            let ids = nodes
                .iter()
                .map(|node| self.metadata_id(node))
                .collect::<Result<Vec<_>>>()?;
            items.extend([
                record(metadata::NAME, letters(name)),
                record(metadata::NAMED_NODE, ids),
            ]);
        }
        let kinds = (0..).zip(&self.draft.attachment_kinds.items);
        items.extend(
            kinds.map(|(kind, name)| record(metadata::KIND, [kind].into_iter().chain(letters(name)))),
        );
        Ok(block(block::METADATA, items))
    }

    fn function(&mut self, code: &'a Code) -> Result<Option<Item>> {
        let first = (self.globals.len() + self.draft.constants.items.len()) as u64;
        let values = || {
            code.arguments
                .iter()
                .chain(code.instructions.iter().filter_map(|it| it.result.as_ref()))
        };
        self.locals = self.number(values(), first)?;
        self.blocks = self.number(code.blocks.iter(), 0)?;
        self.next_value = first + code.arguments.len() as u64;

        let mut items = vec![record(function::BLOCK_COUNT, [code.blocks.len() as u64])];
        let mut attachments = Vec::new();
        for (position, instruction) in (0..).zip(&code.instructions) {
            items.push(self.record(&instruction.record)?);
            self.next_value += u64::from(instruction.result.is_some());
            for (kind, node) in &instruction.attachments {
                attachments.push(record(
                    metadata::ATTACHMENT,
                    [position, *kind as u64, self.metadata_id(node)?],
                ));
            }
        }

        let value_names = (first..)
            .zip(values())
            .filter_map(|(number, name)| name_record(symbol::VALUE, number, name));
        let block_names = (0..)
            .zip(&code.blocks)
            .filter_map(|(number, name)| name_record(symbol::BLOCK, number, name));
        items.extend(block(block::SYMBOLS, value_names.chain(block_names).collect()));
        items.extend(block(block::ATTACHMENTS, attachments));
        Ok(block(block::FUNCTION, items))
    }
}
