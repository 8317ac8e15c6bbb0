//! Lowers ever larger modules, and reports the time for each call. Only the results are judged, not the times.

use std::{path::Path, time::Instant};

use anyhow::{Result, ensure};
use shader_common::ScalarType;
use spirv_types::{
    Module,
    builder::Section,
    builtins,
    spirv::{Capability, ExecutionModel, Op},
};

use super::notation::{begin_function, declare_import, empty_module};
use crate::conform::Tally;

const BUILTIN_CALLS_PER_FUNCTION: usize = 4;
/// An unoptimised build is too slow for the largest, and its times say little.
const SIZES: &[usize] = if cfg!(debug_assertions) {
    &[100, 1_000]
} else {
    &[100, 1_000, 10_000, 50_000]
};

pub fn run(_corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    for &functions in SIZES {
        let words = chain_of_kernels(functions)?;
        let module = Module::from_words(&words)?;
        let timed = |_| {
            let start = Instant::now();
            std::hint::black_box(builtins::lower(&module)).ok();
            start.elapsed()
        };
        let (best, calls) = (
            (0..5).map(timed).min().unwrap_or_default(),
            functions * BUILTIN_CALLS_PER_FUNCTION,
        );
        let each = best.as_nanos() / calls as u128;
        tally.note(format_args!(
            "{calls} calls in {} bytes: {best:.2?}, {each} ns a call",
            4 * words.len()
        ));
        tally.record(format_args!("{functions} functions"), check(&module, functions));
    }
    Ok(tally)
}

fn check(module: &Module<'_>, functions: usize) -> Result<()> {
    let lowered = builtins::lower(module)?;
    let count = |op| {
        lowered
            .instructions()
            .filter(|instruction| instruction.op() == Some(op))
            .count()
    };
    ensure!(
        count(Op::FunctionCall) == functions - 1 && count(Op::Function) == functions,
        "a builtin is left"
    );
    ensure!(
        count(Op::ExtInst) == functions && count(Op::ConvertUToF) == functions,
        "a call is lost"
    );
    Ok(())
}

/// The shapes that would make a careless pass quadratic: every function is an entry point, calls the one
/// before it, has an import of its own, and has a call that becomes no instruction.
fn chain_of_kernels(functions: usize) -> Result<Vec<u32>> {
    let mut builder = empty_module();
    builder.capability(Capability::Int64);
    let [size, uint, float] =
        [ScalarType::U64, ScalarType::U32, ScalarType::F32].map(|ty| builder.type_scalar(ty));
    let void = builder.type_void();
    let global_id = declare_import(&mut builder, "_Z13get_global_idj", size, &[uint]);
    let same = declare_import(&mut builder, "_Z13convert_ulongm", size, &[size]);
    let to_float = declare_import(&mut builder, "_Z17convert_float_rtzm", float, &[size]);
    let sines: Vec<_> = (0..functions)
        .map(|_| declare_import(&mut builder, "_Z3sinf", float, &[float]))
        .collect();
    let mut previous = None;
    for (at, sine) in sines.into_iter().enumerate() {
        let ((function, _), block) = (begin_function(&mut builder, void, &[]), builder.id());
        builder.label(block);
        let dimension = builder.constant_u32(at as u32 % 3);
        let calls = [(global_id, size), (same, size), (to_float, float), (sine, float)];
        calls.iter().fold(dimension, |value, (callee, ty)| {
            builder.value(Op::FunctionCall, *ty, &[callee.0, value.0])
        });
        if let Some(callee) = previous.replace(function.0) {
            builder.value(Op::FunctionCall, void, &[callee]);
        }
        builder.emit(Section::Code, Op::Return, &[]);
        builder.end_function();
        builder.entry_point(ExecutionModel::Kernel, function, &format!("kernel{at}"), &[]);
    }
    Ok(builder.finish()?)
}
