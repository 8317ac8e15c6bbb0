//! What `inspect` says of a file with several shaders.

use std::fmt::{self, Formatter};

use toolkit::inspect::CollectionFacts;

use super::table::{Table, facts};

pub fn write(f: &mut Formatter<'_>, it: &CollectionFacts) -> fmt::Result {
    let overview = [
        ("format", it.format.to_string()),
        ("entries", it.entries.len().to_string()),
    ];
    write!(f, "{}", facts("", overview))?;

    let rows = it.entries.iter().zip(&it.interfaces).map(|(entry, interface)| {
        [
            entry.name.clone(),
            interface.stage.to_string(),
            entry.size.to_string(),
            interface.inputs.len().to_string(),
            interface.outputs.len().to_string(),
            interface.bindings.len().to_string(),
        ]
    });
    let labels = ["name", "stage", ">size", ">inputs", ">outputs", ">bindings"];
    write!(f, "{}", Table::new("Entries", labels, rows))
}
