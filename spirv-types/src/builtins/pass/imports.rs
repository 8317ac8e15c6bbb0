//! Which functions a module imports, and which of them are builtins.

use std::{collections::HashMap, fmt};

use shader_common::{ScalarType, text::Printable};
use spirv::{Decoration, LinkageType, Op};

use super::index::Index;
use crate::{
    Id,
    builtins::{
        Builtin, Signature, Type, Value,
        demangle::{MAX_SYMBOL_BYTES, function_name},
    },
};

/// A function that a module declares with `Import` linkage. It prints as one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The function's id.
    pub id: Id,
    /// The name that it is linked by.
    pub symbol: String,
    /// Whether it is a builtin.
    pub kind: ImportKind,
    /// How many calls of it the module has.
    pub calls: usize,
}

/// What an imported function is.
#[derive(Clone, Debug)]
pub enum ImportKind {
    /// A builtin of the table.
    Builtin(Signature),
    /// Its name is reserved for builtins, but it fits no record. A call of it cannot be lowered.
    UnknownBuiltin,
    /// The program's own, or a vendor's. The pass leaves it alone.
    Foreign,
}

impl fmt::Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", Printable(&self.symbol))?;
        match &self.kind {
            ImportKind::Builtin(signature) => write!(f, "{signature}, {}", signature.builtin().group()),
            ImportKind::UnknownBuiltin => f.write_str("an unknown builtin"),
            ImportKind::Foreign => f.write_str("not a builtin"),
        }?;
        write!(
            f,
            ", {} call{}",
            self.calls,
            if self.calls == 1 { "" } else { "s" }
        )
    }
}

pub(super) fn find(index: &Index<'_>) -> Vec<Import> {
    let mut symbols = HashMap::new();
    let mut calls = HashMap::<u32, usize>::new();
    let mut imports = Vec::new();
    // The imported function that is open, and its parameters so far.
    let mut open: Option<(Id, String, Vec<Type>)> = None;
    for instruction in index.module.instructions() {
        match (instruction.op(), instruction.operands) {
            (Some(Op::Decorate), &[target, decoration, .., linkage])
                if decoration == Decoration::LinkageAttributes as u32
                    && linkage == LinkageType::Import as u32 =>
            {
                symbols.extend(instruction.string(2).map(|(symbol, _)| (target, symbol)));
            }
            (Some(Op::Function), &[_, id, ..]) => {
                open = symbols.remove(&id).map(|name| (Id(id), name, Vec::new()))
            }
            (Some(Op::FunctionParameter), &[ty, ..]) => {
                open.iter_mut()
                    .for_each(|(_, _, parameters)| parameters.push(index.types.get(Id(ty))));
            }
            (Some(Op::Label), _) => open = None,
            (Some(Op::FunctionEnd), _) => {
                imports.extend(open.take().map(|(id, symbol, parameters)| Import {
                    id,
                    kind: classify(&symbol, parameters),
                    symbol,
                    calls: 0,
                }))
            }
            (Some(Op::FunctionCall), &[_, _, callee, ..]) => *calls.entry(callee).or_default() += 1,
            _ => {}
        }
    }
    for import in &mut imports {
        import.calls = calls.get(&import.id.0).copied().unwrap_or_default();
    }
    imports
}

fn classify(symbol: &str, mut declared: Vec<Type>) -> ImportKind {
    let name = function_name(symbol).unwrap_or(symbol);
    let is_reserved =
        name.starts_with("__spirv_") || name.starts_with("__") && !Builtin::named(name).is_empty();
    if name != symbol
        && let Ok(signature) = Signature::from_mangled(symbol)
    {
        return ImportKind::Builtin(signature);
    }
    // An unmangled `sin` is C's, and tells nothing of signs. But these names need no mangling, and
    // C++ templates give `__spirv_` names one that is not read here: the declaration has their types.
    if (is_reserved || symbol == "printf") && name.len() <= MAX_SYMBOL_BYTES {
        // The rest of `printf`'s declaration only mirrors the arguments of a call.
        if let (true, Some(Type::Pointer(format))) = (name.ends_with("printf"), declared.first_mut()) {
            format.pointee = Value::number(ScalarType::I8, 1);
            declared.truncate(1);
        }
        if let Ok(signature) = Signature::new(name, declared) {
            return ImportKind::Builtin(signature);
        }
    }
    if is_reserved {
        ImportKind::UnknownBuiltin
    } else {
        ImportKind::Foreign
    }
}
