//! Puts a hull shader's phases into the two functions that HLSL has for them.

use shader_common::{Limit, Limits};

use crate::{
    Result,
    ir::{FunctionId, Instruction, Op, Program, Register, Span},
};

/// The code that can stand in the place of a call: that of a function that returns only at its end.
fn inlined<'p>(program: &'p Program, call: &Instruction) -> Option<&'p [Instruction]> {
    let Register::Function(callee) = call
        .operands
        .of(&program.operands)
        .first()
        .filter(|_| call.op == Op::Call)?
        .register
    else {
        return None;
    };
    let mut code = program.functions.get(callee.index())?.of(&program.instructions);
    while let [rest @ .., Instruction { op: Op::Return, .. }] = code {
        code = rest;
    }
    code.iter()
        .all(|instruction| instruction.op != Op::Return)
        .then_some(code)
}

/// Makes this code the entry point, with the phases that it calls in place of the calls.
///
/// A phase's instance number is then a literal, and so is each register that it picks.
pub(super) fn enter_at(program: &mut Program, code: Span, limits: &Limits) -> Result<()> {
    let mut entry = Vec::new();
    for instruction in code.of(&program.instructions) {
        entry.extend_from_slice(inlined(program, instruction).unwrap_or(std::slice::from_ref(instruction)));
        limits.check(Limit::Instructions, entry.len())?;
    }
    let start = program.instructions.len();
    program.instructions.append(&mut entry);
    program.functions[FunctionId::MAIN.index()] = Span::new(start, program.instructions.len());
    Ok(())
}
