//! Writes HLSL that a person can read, edit and compile again.
//!
//! The program must have been lifted to stay on Direct3D, so that its system values mean what they did.
//!
//! | Module | Does |
//! |---|---|
//! | [`facts`] | Holds what the shader says to Direct3D beyond its program |
//! | [`phases`] | Makes two entry points of a hull shader |
//! | [`usage`] | Finds how the code uses each resource |
//! | [`globals`], [`buffers`], [`ports`] | Declare resources, variables and signatures, and find the path to each |
//! | [`lower`] | Spells the source tree in [`syntax`], through the constructors of [`build`] and [`shorts`] |
//! | [`tidy`] | Finds intrinsics, folds and splits statements, and names variables |
//! | [`print`], [`helpers`] | Write the text |

mod buffers;
mod build;
mod facts;
mod globals;
mod helpers;
mod lower;
mod phases;
mod ports;
mod print;
mod reserved;
mod scope;
mod shorts;
mod syntax;
mod tidy;
mod usage;

use std::{collections::HashMap, fmt::Write};

use shader_common::{Limit, Limits, Stage};

pub(crate) use self::facts::{Direct3d, NarrowElement, Range, Side, View};
use self::{
    buffers::Detail,
    globals::Globals,
    lower::{Lowering, Module},
    ports::{Entry, Ports},
    print::Printer,
    scope::Identifiers,
    syntax::{Expression, Locals, Routine, Statement},
    usage::Usages,
};
use super::source::{
    Planter, Style,
    tree::{Storage, Tree},
};
use crate::{
    Error, Result,
    ir::{Declarations, Denormals, Flags, Program, ResourceId},
};

/// The tree folds generously, so that an idiom's parts meet. Long statements are split afterwards.
const STYLE: Style = Style { columns: 400 };

/// The back end's buffers, for reuse.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    planter: Planter,
    names: Identifiers,
    text: String,
}

#[cold]
fn lacks(what: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("{what}, as HLSL,"))
}

/// Refuses the declarations that would change if they were written.
fn check_declarations(all: &Declarations, facts: &Direct3d) -> Result<()> {
    // A payload is declared as words.
    if all
        .shared
        .iter()
        .any(|shared| shared.payload && shared.bytes != all.modes.payload_bytes.max(4))
    {
        return Err(lacks("a payload with 16-bit or 64-bit members"));
    }
    // DXC drops that word from the function that takes a resource out of a heap.
    let is_coherent =
        |(id, view): (&ResourceId, &View)| all.resources[id.index()].coherent && !view.is_ordered;
    if facts.heap_views.iter().any(is_coherent) {
        return Err(lacks("a `globallycoherent` resource of a heap"));
    }
    Ok(())
}

/// The text for a program whose markers nest. A hull shader's last function makes its patch constants.
pub(crate) fn write(
    program: &mut Program,
    facts: &Direct3d,
    buffers: &mut Buffers,
    limits: &Limits,
) -> Result<String> {
    let Buffers { planter, names, text } = buffers;
    let stage = program.declarations.stage;
    check_declarations(&program.declarations, facts)?;
    limits.check(Limit::Registers, program.declarations.register_temps())?;
    if facts.is_strict {
        program
            .instructions
            .iter_mut()
            .for_each(|instruction| instruction.flags.remove(Flags::PRECISE));
    }

    let mut patch_tree = None;
    if let (Stage::Hull, &[_, .., patch]) = (stage, &program.functions[..]) {
        let main = program.functions[0];
        phases::enter_at(program, patch, limits)?;
        patch_tree = Some(std::mem::take(planter.grow(program, STYLE)?));
        phases::enter_at(program, main, limits)?;
    } else if stage == Stage::Amplification {
        phases::enter_at(program, program.functions[0], limits)?;
    }
    let main_tree = &*planter.grow(program, STYLE)?;
    let patch_tree = patch_tree.as_ref().map(|tree| (Entry::PatchConstants, tree));
    let trees: Vec<_> = patch_tree.into_iter().chain([(Entry::Main, main_tree)]).collect();
    let all = &program.declarations;
    let mut usages = Usages::new(all);
    trees.iter().for_each(|(_, tree)| usages.add(tree));

    // Each attempt makes every buffer that did not fit one step plainer, so there are three at most.
    let mut details = vec![Detail::Described; all.resources.len() + all.shared.len()];
    for plainer in [Detail::Fields, Detail::Words, Detail::Words] {
        match attempt(all, facts, &trees, &usages, &details, names, text)? {
            Ok(()) => {
                limits.check(Limit::OutputBytes, text.len())?;
                return Ok(text.clone());
            }
            Err(misfits) => misfits.into_iter().for_each(|buffer| details[buffer] = plainer),
        }
    }
    Err(lacks(
        "an access that no one type of its buffer allows, such as both a signed and an unsigned minimum",
    ))
}

/// Writes the text; or else gives the buffers whose layouts have no path for some access.
fn attempt(
    all: &Declarations,
    facts: &Direct3d,
    trees: &[(Entry, &Tree)],
    usages: &Usages,
    details: &[Detail],
    names: &mut Identifiers,
    out: &mut String,
) -> Result<Result<(), Vec<usize>>> {
    names.clear();
    out.clear();
    let globals = Globals::new(all, facts, usages, details, names);
    let mut ports = Ports::new(all, facts, names)?;
    let payload = globals.payload().filter(|_| all.stage == Stage::Mesh);
    ports.payload = payload.map(|(ty, name)| (globals.layouts.type_name(ty, names).concat(), name));
    let mut module = Module {
        all,
        usages,
        globals: &globals,
        ports: &ports,
        names,
        locals: Locals::default(),
        arrays: vec![None; all.arrays.len()],
        queries: HashMap::new(),
        query_text: String::new(),
        misfits: Vec::new(),
    };

    let mut routines = Vec::new();
    let mut is_bare = false;
    for (entry, tree) in trees {
        let mut own = Lowering::run(&mut module, tree, *entry)?;
        let only_output = ports.only_output().filter(|_| own.len() == 1);
        if let Some(main) = own.last_mut() {
            is_bare = add_returns(&mut main.body, ports.result(*entry), only_output);
            main.heading = ports.heading(*entry, is_bare, module.names);
            if !is_bare {
                main.objects.extend(ports.variables(*entry, module.names));
            }
        }
        routines.append(&mut own);
    }
    let Module {
        mut locals,
        arrays,
        query_text,
        misfits,
        ..
    } = module;
    if !misfits.is_empty() {
        return Ok(Err(misfits));
    }
    for routine in &mut routines {
        tidy::run(&mut routine.body, &mut locals, names);
    }
    tidy::names::assign(&routines, &mut locals, names);

    let advice = if facts.is_strict {
        " Its arithmetic is strict, so compile it with /Gis."
    } else {
        ""
    };
    out.extend(["// Decompiled from ", &facts.profile, ".", advice, "\n"]);
    let denormals = all.modes.denormals.map(|mode| match mode {
        Denormals::Preserve => "-denorm preserve",
        Denormals::Flush => "-denorm ftz",
    });
    let flags: Vec<_> = facts
        .has_16_bit_types
        .then_some("-enable-16bit-types")
        .into_iter()
        .chain(denormals)
        .collect();
    if !flags.is_empty() {
        _ = writeln!(out, "// Compile it with {}.", flags.join(" "));
    }
    out.push('\n');
    globals.write(out, &arrays, names);
    ports.write(out, is_bare, names);
    write_code(out, &routines, &query_text, &locals, names);
    Ok(Ok(()))
}

fn write_code(out: &mut String, routines: &[Routine], queries: &str, locals: &Locals, names: &Identifiers) {
    let start = out.len();
    for local in locals.0.iter().filter(|local| local.storage == Storage::Global) {
        if let Some(name) = local.name {
            _ = writeln!(
                out,
                "static {}{} {};",
                if local.precise { "precise " } else { "" },
                local.ty,
                &names[name]
            );
        }
    }
    if out.len() > start {
        out.push('\n');
    }
    helpers::write(out, routines);
    out.push_str(queries);
    for routine in routines {
        Printer { out, names, locals }.routine(routine);
        out.push('\n');
    }
    out.pop();
}

/// Makes an entry point return its result. Says whether that is its only output, and not a struct.
fn add_returns(
    body: &mut Vec<Statement>,
    result: Option<Expression>,
    only_output: Option<Expression>,
) -> bool {
    let Some(result) = result else {
        return false;
    };
    body.push(Statement::Return(None));
    let is_output = |target: &Expression| target.has(&|part| *part == result);
    let sets_output =
        |statement: &Statement| matches!(statement, Statement::Assign([target, _]) if is_output(target));
    let returns_it = |pair: &[Statement]| matches!(pair, [Statement::Assign([target, _]), Statement::Return(_)] if Some(target) == only_output.as_ref());
    let returns = body
        .iter()
        .filter(|statement| matches!(statement, Statement::Return(_)))
        .count();
    let is_bare = body.windows(2).filter(|pair| returns_it(pair)).count() == returns
        && body.iter().filter(|statement| sets_output(statement)).count() == returns;

    let mut value = result.clone();
    body.retain_mut(|statement| {
        if let Statement::Return(returned) = statement {
            *returned = Some(value.clone());
        } else if let Statement::Assign([target, assigned]) = statement
            && is_bare
            && is_output(target)
        {
            value = assigned.take();
            return false;
        }
        true
    });
    is_bare
}
