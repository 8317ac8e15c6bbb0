//! The module's identifiers.

use super::reserved::is_reserved;
use crate::back::source::names::{Name, Names, Scope};

/// Variables and functions share one scope, so that no local hides a name of the shader.
#[derive(Debug, Default)]
pub(super) struct Identifiers {
    names: Names,
    /// The structs that have members. Each one's scope is its position, plus one.
    structs: Vec<Name>,
}

impl Identifiers {
    pub(super) fn clear(&mut self) {
        self.names.clear();
        self.structs.clear();
    }

    pub(super) fn global(&mut self, wanted: &str) -> Name {
        self.names.claim(Scope(0), &[wanted], is_reserved)
    }

    /// One of HLSL's own words, which nothing else can be called.
    pub(super) fn keyword(&mut self, word: &str) -> Name {
        self.names.fixed(word)
    }

    /// A member of the struct with this name.
    pub(super) fn member(&mut self, owner: Name, wanted: &str) -> Name {
        // Members come struct by struct, but for a few signatures.
        let recent = self.structs.iter().rev().take(8).position(|&name| name == owner);
        if recent.is_none() {
            self.structs.push(owner);
        }
        let scope = self.structs.len() - recent.unwrap_or(0);
        self.names.claim(Scope(scope as u32), &[wanted], is_reserved)
    }
}

impl std::ops::Index<Name> for Identifiers {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        &self.names[name]
    }
}
