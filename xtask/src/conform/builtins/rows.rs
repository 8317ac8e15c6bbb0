//! Each row of `builtins.tsv` becomes a module with one call, which the pass lowers.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use spirv_types::{
    Module, builtins,
    spirv::{Capability, Op},
};

use super::notation;
use crate::conform::{Tally, tools::read_tsv};

#[derive(serde::Deserialize)]
struct Row {
    id: String,
    mangled: String,
    spv_return: String,
    spv_params: String,
    args: String,
    expect: String,
    expect_caps: String,
}

/// Any module has these, or has them for the types of the call, whatever the pass does.
#[rustfmt::skip]
const GIVEN_CAPABILITIES: [&str; 15] = [
    "Kernel", "Addresses", "Linkage", "Int8", "Int16", "Int64", "Float16", "Float16Buffer", "Float64",
    "Vector16", "GenericPointer", "ImageBasic", "ImageReadWrite", "Sampled1D", "SampledBuffer",
];
/// The bits of memory semantics that name local and global memory.
const STORAGE_CLASS_BITS: u32 = 0x300;
const ORDER_BITS: u32 = 0x1f;

pub fn code(corpus: &Path) -> Result<Tally> {
    each_row(corpus, |row, lowered| {
        let (found, expected) = (
            notation::code(lowered)?,
            row.expect.split(" ; ").collect::<Vec<_>>(),
        );
        let is_same =
            found.len() == expected.len() && found.iter().zip(expected).all(|(f, e)| is_equivalent(f, e));
        ensure!(
            is_same,
            "expected `{}` but found `{}`",
            row.expect,
            found.join(" ; ")
        );
        Ok(())
    })
}

/// The pass must declare what the table lists for the instructions, and no more: a device may refuse more.
pub fn capabilities(corpus: &Path) -> Result<Tally> {
    each_row(corpus, |row, lowered| {
        let declared = lowered
            .instructions()
            .filter(|instruction| instruction.op() == Some(Op::Capability));
        let declared = declared.filter_map(|instruction| Capability::from_u32(instruction.operands[0]));
        let is_wanted = |name: &String| !GIVEN_CAPABILITIES.contains(&name.as_str());
        let found: BTreeSet<_> = declared
            .map(|capability| format!("{capability:?}"))
            .filter(is_wanted)
            .collect();
        let mut expected: BTreeSet<_> = notation::words(&row.expect_caps)
            .map(String::from)
            .filter(is_wanted)
            .collect();
        // The table lists it for two built-ins that the specification grants to any kernel.
        if row.expect.contains("BuiltIn(") {
            expected.remove("DeviceEnqueue");
        }
        ensure!(found == expected, "expected {expected:?} but found {found:?}");
        Ok(())
    })
}

fn each_row(corpus: &Path, check: fn(&Row, &Module<'_>) -> Result<()>) -> Result<Tally> {
    let rows: Vec<Row> = read_tsv(&corpus.join("builtins/builtins.tsv"))?;
    let lower_and_check = |row: &Row| {
        let words = notation::calling_module(&row.mangled, &row.spv_return, &row.spv_params, &row.args)?;
        check(row, &builtins::lower(&Module::from_words(&words)?)?)
    };
    let results: Vec<_> = rows.par_iter().map(lower_and_check).collect();
    let mut tally = Tally::default();
    for (row, result) in rows.iter().zip(results) {
        tally.record(format_args!("row {} ({})", row.id, row.mangled), result);
    }
    Ok(tally)
}

/// Whether an instruction is the expected one, or differs only in the ways that the corpus allows: a wider
/// memory scope, a stronger order, storage-class bits on an atomic, and any value for an undefined one.
fn is_equivalent(found: &str, expected: &str) -> bool {
    let (found, expected): (Vec<_>, Vec<_>) = (found.split(' ').collect(), expected.split(' ').collect());
    let (op, first_operand) = match expected[..] {
        [_, "=", op, ..] => (op, 4),
        _ => (expected[0], 1),
    };
    let is_atomic = op.starts_with("OpAtomic");
    let scope_position = match op {
        "OpMemoryBarrier" => Some(first_operand),
        _ => (is_atomic || op == "OpControlBarrier").then_some(first_operand + 1),
    };
    let semantics_count = if op == "OpAtomicCompareExchange" { 2 } else { 1 };
    let number = |token: &str| token.strip_prefix("i32:")?.parse::<u32>().ok();
    let fits = |(at, (found, expected)): (usize, (&&str, &&str))| {
        match (
            scope_position.and_then(|scope| at.checked_sub(scope)),
            number(found),
            number(expected),
        ) {
            // Scopes are numbered from the widest.
            (Some(0), Some(found), Some(expected)) => found <= expected,
            (Some(after), Some(found), Some(expected)) if after <= semantics_count => {
                let ignored = ORDER_BITS | if is_atomic { STORAGE_CLASS_BITS } else { 0 };
                found & !ignored == expected & !ignored
                    && is_as_strong(found & ORDER_BITS, expected & ORDER_BITS)
            }
            _ => {
                found == expected
                    || expected
                        .strip_suffix("undef")
                        .is_some_and(|ty| found.starts_with(ty))
            }
        }
    };
    found.len() == expected.len() && found.iter().zip(&expected).enumerate().all(fits)
}

/// Acquire is 2, Release 4, AcquireRelease 8 and SequentiallyConsistent 16.
fn is_as_strong(found: u32, expected: u32) -> bool {
    found == expected || matches!((found, expected), (2 | 4 | 8 | 16, 0) | (8 | 16, 2 | 4) | (16, 8))
}
