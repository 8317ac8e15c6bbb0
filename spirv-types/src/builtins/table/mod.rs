//! The one table of builtins. Families of names are spelled out by rule when it is first used.

mod arithmetic;
mod collective;
mod handles;
mod memory;
mod rule;
mod spirv_names;

use std::{collections::HashMap, ops::Range, sync::LazyLock};

use shader_common::ScalarType::{self, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};

pub(super) use self::rule::{Atomic, ByKind, ImageSize, Rule, Variable};
use super::{
    Error, Type,
    pattern::{Form, Generic, Param, Returns},
    suffix::Suffix,
    types::WIDTHS,
};

shader_common::named_enum! {
    /// Where the instruction that does a builtin's work is defined.
    #[non_exhaustive]
    pub enum InstructionSet {
        Core = "core",
        OpenClStd = "OpenCL.std",
    }
}

shader_common::named_enum! {
    /// A family of builtins.
    #[non_exhaustive]
    pub enum Group {
        Math = "math",
        Integer = "integer",
        Common = "common",
        Geometric = "geometric",
        Relational = "relational",
        Conversion = "conversion",
        BitField = "bit field",
        DotProduct = "integer dot product",
        Shuffle = "shuffle",
        VectorData = "vector load and store",
        WorkItem = "work-item",
        Barrier = "barrier and fence",
        Atomic1 = "OpenCL 1 atomic",
        Atomic2 = "OpenCL 2 atomic",
        AddressSpace = "address space",
        AsyncCopy = "async copy",
        WorkGroup = "work-group",
        SubGroup = "sub-group",
        Image = "image",
        Pipe = "pipe",
        Enqueue = "enqueue",
        Clock = "clock",
        Printf = "printf",
        SpirvOp = "SPIR-V instruction",
    }
}

/// A record of the table: overloads that share a name and a lowering.
#[derive(Clone, Debug)]
pub struct Builtin {
    name: String,
    spelling: String,
    group: Group,
    pub(super) form: Form,
    pub(super) rule: Rule,
}

impl Builtin {
    /// Every record, by spelling.
    pub fn all() -> &'static [Self] {
        &TABLE.records
    }

    /// The record for a function's name in the source and its parameters.
    pub fn find(name: &str, parameters: &[Type]) -> Result<&'static Self, Error> {
        match Self::named(name) {
            [] => Err(Error::UnknownName { name: name.into() }),
            records => records
                .iter()
                .find(|record| record.form.matches(parameters))
                .ok_or_else(|| Error::UnknownOverload {
                    name: name.into(),
                    parameters: parameters.into(),
                }),
        }
    }

    /// The records for a function's name in the source, whatever their parameters.
    pub(super) fn named(name: &str) -> &'static [Self] {
        let range = Suffix::split(name).and_then(|(spelling, _)| TABLE.by_spelling.get(spelling));
        range.map_or(&[], |range| &TABLE.records[range.clone()])
    }

    /// The record's name. For an extended instruction it is the instruction's: `u_max`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name in the source: `max`.
    pub fn spelling(&self) -> &str {
        &self.spelling
    }

    /// Where its instruction is defined.
    pub fn set(&self) -> InstructionSet {
        match self.rule {
            Rule::Extended { .. } => InstructionSet::OpenClStd,
            _ => InstructionSet::Core,
        }
    }

    /// Its family.
    pub fn group(&self) -> Group {
        self.group
    }

    /// The fewest arguments that it takes.
    pub fn min_arguments(&self) -> usize {
        self.form.required
    }

    /// The most arguments that it takes, if there is a most.
    pub fn max_arguments(&self) -> Option<usize> {
        (!self.form.is_variadic).then_some(self.form.params.len())
    }

    /// Lets the last `count` parameters be left out.
    fn optional(&mut self, count: usize) -> &mut Self {
        self.form.required -= count;
        self
    }

    fn spelled(&mut self, spelling: impl Into<String>) -> &mut Self {
        self.spelling = spelling.into();
        self
    }
}

struct Table {
    records: Vec<Builtin>,
    by_spelling: HashMap<String, Range<usize>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut rows = Rows {
        records: Vec::new(),
        group: Group::Math,
    };
    arithmetic::add(&mut rows);
    memory::add(&mut rows);
    collective::add(&mut rows);
    handles::add(&mut rows);
    spirv_names::add(&mut rows);

    let mut records = rows.records;
    records.sort_by(|a, b| a.spelling.cmp(&b.spelling));
    let mut by_spelling = HashMap::with_capacity(records.len());
    for (at, record) in records.iter().enumerate() {
        by_spelling.entry(record.spelling.clone()).or_insert(at..at).end = at + 1;
    }
    Table { records, by_spelling }
});

/// The table while it is written.
struct Rows {
    records: Vec<Builtin>,
    /// The group of the rows that come next.
    group: Group,
}

impl Rows {
    fn add(
        &mut self,
        name: impl Into<String>,
        generic: Generic,
        params: &[Param],
        returns: Returns,
        rule: Rule,
    ) -> &mut Builtin {
        let name = name.into();
        let form = Form {
            generic,
            params: params.into(),
            required: params.len(),
            is_variadic: false,
            is_signless: name.starts_with("__"),
            returns,
        };
        self.records.push_mut(Builtin {
            spelling: name.clone(),
            name,
            group: self.group,
            form,
            rule,
        })
    }

    /// Adds a record that has no generic type.
    fn plain(
        &mut self,
        name: impl Into<String>,
        params: &[Param],
        returns: Returns,
        rule: Rule,
    ) -> &mut Builtin {
        self.add(name, NUMBERS, params, returns, rule)
    }
}

const fn any_width(scalars: &'static [ScalarType]) -> Generic {
    Generic {
        scalars,
        widths: WIDTHS,
    }
}

const fn scalars_of(generic: Generic) -> Generic {
    Generic {
        widths: &[1],
        ..generic
    }
}

const FLOATS: Generic = any_width(&[F16, F32, F64]);
const SIGNED: Generic = any_width(&[I8, I16, I32, I64]);
const UNSIGNED: Generic = any_width(&[U8, U16, U32, U64]);
const INTEGERS: Generic = any_width(&[I8, I16, I32, I64, U8, U16, U32, U64]);
const NUMBERS: Generic = any_width(&[I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64]);

const VOID: Returns = Returns::Exactly(Type::VOID);
const BOOL: Returns = Returns::Exactly(Type::scalar(ScalarType::Bool));
const INT: Returns = Returns::Exactly(Type::scalar(I32));
const UINT: Returns = Returns::Exactly(Type::scalar(U32));
const BALLOT: Returns = Returns::Exactly(Type::vector(U32, 4));
