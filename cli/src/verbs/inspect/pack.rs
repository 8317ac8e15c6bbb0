//! What `inspect` says of a shader pack.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use shader_common::Interface;
use vsir::pack::Pack;

use crate::{
    stop::Result,
    table::{Table, facts},
};

#[derive(Serialize)]
pub struct Facts {
    format: &'static str,
    entries: Vec<Entry>,
    /// One for each entry.
    interfaces: Vec<Interface>,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    key: Option<String>,
    /// The bytes of SPIR-V.
    size: usize,
}

impl Facts {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        let mut facts = Self {
            format: "pack",
            entries: Vec::new(),
            interfaces: Vec::new(),
        };
        for entry in Pack::open(bytes)?.entries() {
            let translation = entry.translation()?;
            let (name, key) = (entry.name().to_owned(), entry.key().map(|key| key.to_string()));
            facts.entries.push(Entry {
                name,
                key,
                size: size_of_val(&translation.spirv[..]),
            });
            facts.interfaces.push(translation.interface);
        }
        Ok(facts)
    }
}

impl Display for Facts {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let overview = [
            ("format", self.format.to_owned()),
            ("entries", self.entries.len().to_string()),
        ];
        let rows = self.entries.iter().zip(&self.interfaces).map(|(entry, it)| {
            let numbers = [entry.size, it.inputs.len(), it.outputs.len(), it.bindings.len()];
            let [size, inputs, outputs, bindings] = numbers.map(|number| number.to_string());
            [
                entry.name.clone(),
                it.stage.to_string(),
                size,
                inputs,
                outputs,
                bindings,
            ]
        });
        let labels = ["name", "stage", ">size", ">inputs", ">outputs", ">bindings"];
        write!(
            f,
            "{}{}",
            facts("", overview),
            Table::new("Entries", labels, rows)
        )
    }
}
