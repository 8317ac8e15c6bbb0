//! The pass over a module: find its imports, replace the calls of those that are builtins, and remove them.

mod imports;
mod index;
mod interface;
mod rewrite;

pub use imports::{Import, ImportKind};

use self::{index::Index, rewrite::Attempt};
use super::{Error, Reason};
use crate::Module;

/// The functions that a module imports, in its order: builtins, and its own.
pub fn list(module: &Module<'_>) -> Result<Vec<Import>, Error> {
    Ok(imports::find(&Index::new(module)?))
}

/// The module with instructions in place of each call of an imported builtin.
///
/// The builtins' declarations go, with their names, decorations and function types. Other imports and
/// functions that have a body stay. Ids keep their numbers. The version rises to 1.3 if a call needs that.
/// A module with no builtin to lower comes back word for word, so a second run changes nothing.
pub fn lower(module: &Module<'_>) -> Result<Module<'static>, Error> {
    let index = Index::new(module)?;
    let mut builtins = imports::find(&index);
    builtins.retain(|import| match import.kind {
        ImportKind::Builtin(_) => true,
        ImportKind::UnknownBuiltin => import.calls > 0,
        ImportKind::Foreign => false,
    });
    let words = if builtins.is_empty() {
        module.words().to_vec()
    } else {
        rewrite(&index, &builtins)?
    };
    // The limits on input do not bind the result, which may be larger.
    let limits = shader_common::Limits {
        input_bytes: u32::MAX,
        instructions: u32::MAX,
        ..*module.limits()
    };
    Ok(Module::new(words.into(), &limits)?.with_byte_order(module.byte_order()))
}

/// Few modules need a higher version or copies, so the first attempt has neither. There are at most three.
fn rewrite(index: &Index<'_>, builtins: &[Import]) -> Result<Vec<u32>, Error> {
    let mut attempt = Attempt {
        version: index.module.version(),
        copies_values: false,
    };
    loop {
        match rewrite::run(index, builtins, attempt) {
            Ok(Some(words)) => return Ok(words),
            Ok(None) => attempt.copies_values = true,
            Err(Error::Call {
                reason: Reason::NeedsVersion(version),
                ..
            }) => attempt.version = version,
            Err(error) => return Err(error),
        }
    }
}
