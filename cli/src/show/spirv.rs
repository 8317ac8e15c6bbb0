//! What `inspect` says of SPIR-V.

use std::fmt::{self, Formatter};

use spirv_types::ByteOrder;
use toolkit::inspect::SpirvFacts;

use super::{
    interface,
    table::{HEADING, cell, facts},
};

pub fn write(f: &mut Formatter<'_>, it: &SpirvFacts) -> fmt::Result {
    let unusual_order = (it.byte_order != ByteOrder::Little).then_some(it.byte_order);
    let generator = format!("tool {}, version {}", it.generator >> 16, it.generator & 0xffff);
    let overview = [
        ("format", it.format.to_string()),
        ("version", it.spirv_version.clone()),
        ("byte order", cell(unusual_order)),
        ("generator", generator),
        ("capabilities", it.capabilities.join(", ")),
        ("extensions", it.extensions.join(", ")),
    ];
    write!(f, "{}", facts("", overview))?;
    interface::write_all(f, &it.interfaces)?;

    for block in &it.blocks {
        let text = block.to_string();
        let (heading, rows) = text.split_once('\n').unwrap_or((&text, ""));
        write!(f, "\n{HEADING}Layout of {heading}{HEADING:#}\n{rows}")?;
    }
    Ok(())
}
