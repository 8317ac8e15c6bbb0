//! From the text that [`disassemble`](crate::disassemble) prints back to bitcode.
//!
//! The text is read once into records whose operands may still be names. [`encode`] then numbers those.

mod code;
mod encode;
mod items;
mod lex;
mod values;

use foldhash::HashMap;
use shader_common::{Limit, Limits, Location, text};

use self::lex::Lexer;
use crate::{ErrorKind, Module, Result};

/// Whether a file looks like DXIL's text.
pub fn is_listing(file: &[u8]) -> bool {
    let text = text::with_line_feeds(text::decode(file));
    text.lines()
        .any(|line| line.trim_start().starts_with("!dx.shaderModel"))
}

/// The data of a `DXIL` part, from text in LLVM 3.7's syntax.
///
/// A function that is called need not be declared, nor DXC's `%dx.types` defined. Debug information cannot
/// be written, and the attributes of calls and parameters are dropped.
pub fn assemble(file: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    limits
        .check(Limit::InputBytes, file.len())
        .map_err(|limit| ErrorKind::from(limit).at(Location::Unknown))?;
    let text = text::with_line_feeds(text::decode(file));
    // Counting is far quicker than parsing.
    let instructions = text.lines().filter(|line| is_instruction(line.trim_start()));
    limits
        .check(Limit::Instructions, instructions.count())
        .map_err(|limit| ErrorKind::from(limit).at(Location::Unknown))?;
    let mut parser = Parser {
        lexer: Lexer::new(&text),
        limits,
        depth: 0,
        records: 0,
        items: 0,
        draft: Draft::default(),
    };
    parser.module()?;
    let bitcode = encode::encode(&parser.draft, &parser.lexer)?.to_bytes()?;

    // A byte of the bitcode is no place in the text.
    let model = Module::parse(&bitcode, 0, limits).and_then(|module| module.shader_model());
    Ok(crate::part::wrap(
        &bitcode,
        model.map_err(|error| error.kind().clone().at(Location::Unknown))?,
    ))
}

fn is_instruction(line: &str) -> bool {
    let has_result = line.starts_with('%') && line.contains(" = ") && !line.contains(" = type ");
    has_result
        || ["br ", "call ", "store "]
            .iter()
            .any(|word| line.starts_with(word))
}

/// So many items of lists count as one instruction.
const ITEMS_EACH: usize = 4;

struct Parser<'a> {
    lexer: Lexer<'a>,
    limits: &'a Limits,
    /// How many types, constants or nodes are open.
    depth: u32,
    records: usize,
    /// Those of all lists.
    items: usize,
    draft: Draft,
}

impl Parser<'_> {
    /// Reads something that may contain more of its kind.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        self.check(Limit::TypeDepth, self.depth as usize)?;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn check(&self, limit: Limit, count: usize) -> Result<()> {
        self.limits
            .check(limit, count)
            .map_err(|limit| self.lexer.fault(limit.into()))
    }

    fn count_record(&mut self) -> Result<()> {
        self.records += 1;
        self.check(Limit::Instructions, self.records)
    }

    /// Items with commas between them, up to a closing mark.
    fn list<T>(
        &mut self,
        close: &'static str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.lexer.eat(close) {
            if !items.is_empty() {
                self.lexer.expect(",")?;
            }
            items.push(item(self)?);
            self.items += 1;
            self.check(Limit::Instructions, items.len().max(self.items / ITEMS_EACH))?;
        }
        Ok(items)
    }
}

/// A name, and where in the text it is used. Equal names are equal wherever they stand.
#[derive(Clone, Debug)]
struct Symbol {
    name: Vec<u8>,
    at: usize,
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Symbol {}

impl std::hash::Hash for Symbol {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Value {
    Global(Symbol),
    Local(Symbol),
    /// By its position. All constants are the module's.
    Constant(usize),
}

type TypeNumber = u64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Operand {
    Number(u64),
    Absolute(Value),
    /// One more than that, where 0 means none.
    Present(Value),
    Relative(Value),
    /// Relative, and followed by its type if it refers forwards.
    Typed(Value, TypeNumber),
    /// Relative, with a sign, as a phi has it.
    Signed(Value),
    Block(Symbol),
    /// One more than a metadata id.
    Field(MetadataRef),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum MetadataRef {
    Id(usize),
    Numbered(Symbol),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Record {
    code: u32,
    operands: Vec<Operand>,
}

impl Record {
    fn of_numbers(code: u32, numbers: impl IntoIterator<Item = u64>) -> Self {
        Self {
            code,
            operands: numbers.into_iter().map(Operand::Number).collect(),
        }
    }
}

/// Items in the order in which they were first met, each once.
#[derive(Debug)]
struct Pool<T> {
    items: Vec<T>,
    positions: HashMap<T, usize>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            positions: HashMap::default(),
        }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Pool<T> {
    fn intern(&mut self, item: T) -> usize {
        *self.positions.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct TypeRecord {
    code: u32,
    operands: Vec<u64>,
    name: Option<Vec<u8>>,
}

#[derive(Debug)]
struct Instruction {
    record: Record,
    result: Option<Symbol>,
    attachments: Vec<(usize, MetadataRef)>,
}

#[derive(Debug, Default)]
struct Code {
    arguments: Vec<Symbol>,
    blocks: Vec<Symbol>,
    instructions: Vec<Instruction>,
}

#[derive(Debug)]
struct Function {
    name: Symbol,
    record: Record,
    code: Option<Code>,
}

/// A module whose names are not numbered yet.
#[derive(Debug, Default)]
struct Draft {
    /// The triple and the data layout.
    targets: Vec<Record>,
    types: Pool<TypeRecord>,
    named_types: HashMap<Vec<u8>, TypeNumber>,
    globals: Vec<(Symbol, Record)>,
    functions: Vec<Function>,
    /// Each function that is called, with the type that the call gives it.
    callees: Pool<(Symbol, TypeNumber)>,
    constants: Pool<(TypeNumber, Record)>,
    /// The attributes of each list, by its number.
    attributes: Vec<(u64, Vec<u64>)>,
    metadata: Vec<Record>,
    /// The strings and values among the metadata.
    leaves: HashMap<Record, usize>,
    numbered_nodes: HashMap<Vec<u8>, usize>,
    named_metadata: Vec<(Vec<u8>, Vec<MetadataRef>)>,
    attachment_kinds: Pool<Vec<u8>>,
}
