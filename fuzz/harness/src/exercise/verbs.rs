//! Each verb, as the command and the bindings call it. A format that the toolkit recognises is thereby fuzzed.

use super::{ok, say_all, to_json};

pub(crate) fn run(bytes: &[u8]) {
    say_all(&toolkit::check(bytes, &Default::default()));
    ok(toolkit::inspect(bytes))
        .iter()
        .for_each(|it| drop(to_json(it)));
    ok(toolkit::layout(bytes, &Default::default()))
        .iter()
        .for_each(|it| drop(to_json(it)));
    ok(toolkit::members(bytes));

    if let Some(listing) = ok(toolkit::disassemble(bytes, &Default::default())) {
        say_all(&listing.warnings);
    }
    if let Some(assembled) = ok(toolkit::assemble(bytes)) {
        say_all(&assembled.warnings);
    }

    let scanned = toolkit::scan(bytes, |find| serde_json::to_vec(&find).map(drop));
    assert!(matches!(scanned, Ok(Ok(_))), "bytes in memory cannot be scanned");
}
