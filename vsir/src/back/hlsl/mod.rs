//! Writes HLSL that a person can read, edit and compile again.
//!
//! The program must have been lifted to stay on Direct3D, so that its system values mean what they did.
//!
//! | Module | Does |
//! |---|---|
//! | [`phases`] | Makes two entry points of a hull shader |
//! | [`usage`] | Finds how the code uses each resource |
//! | [`globals`], [`buffers`], [`ports`] | Declare resources, variables and signatures, and find the path to each |
//! | [`lower`] | Spells the source tree in [`syntax`], through the constructors of [`build`] |
//! | [`tidy`] | Finds intrinsics, folds and splits statements, and names variables |
//! | [`print`], [`helpers`] | Write the text |

mod buffers;
mod build;
mod globals;
mod helpers;
mod lower;
mod phases;
mod ports;
mod print;
mod reserved;
mod scope;
mod syntax;
mod tidy;
mod usage;

use std::{collections::HashMap, fmt::Write};

use shader_common::{Limit, Limits, Register, RegisterClass, Stage, buffers::BufferTypes};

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
    ir::{Declarations, Denormals, Flags, Program, ResourceKind, Word},
};

/// The tree folds generously, so that an idiom's parts meet. Long statements are split afterwards.
const STYLE: Style = Style { columns: 400 };

/// What a shader says to Direct3D, and VSIR has no need of.
#[derive(Clone, Debug, Default)]
pub(crate) struct Direct3d {
    /// The original's profile, such as `ps_5_0`.
    pub profile: String,
    pub buffers: BufferTypes,
    pub views: HashMap<Register, View>,
    /// Whether its model has register spaces.
    pub has_spaces: bool,
    /// Whether all of its arithmetic is precise, which a compiler's flag says better than a word on each line.
    pub is_strict: bool,
    /// Whether a hull shader's partitioning is `pow2`.
    pub has_powers_of_two: bool,
    pub max_tess_factor: Option<f32>,
}

/// What a resource's type says beyond its shape.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct View {
    pub is_ordered: bool,
    pub range: Option<Range>,
    pub samples: Option<u32>,
}

shader_common::named_enum! {
    /// The floats that a normalised format holds.
    pub(crate) enum Range { Unsigned = "unorm", Signed = "snorm", }
}

#[cold]
fn lacks(what: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("{what}, as HLSL,"))
}

/// Refuses the parts of shader model 6 that have no spelling here.
fn refuse_unwritten(program: &Program) -> Result<()> {
    let all = &program.declarations;
    if matches!(all.stage, Stage::Mesh | Stage::Amplification) {
        return Err(lacks(format_args!("a shader of the {} stage", all.stage)));
    }
    for resource in &all.resources {
        match resource.kind {
            _ if resource.register.class == RegisterClass::Heap => return Err(lacks("a descriptor heap")),
            ResourceKind::AccelerationStructure(_) => return Err(lacks("a ray query")),
            ResourceKind::Buffer(buffer) if buffer.word != Word::Bits32 => {
                return Err(lacks(format_args!("a buffer of {}-bit words", buffer.word)));
            }
            ResourceKind::Image(image) if image.scalar.bits() == Some(64) => {
                return Err(lacks("an image of 64-bit texels"));
            }
            _ if resource.alias_of.is_some() => return Err(lacks("a resource that is used as two types")),
            ResourceKind::ConstantBuffer(_)
            | ResourceKind::Buffer(_)
            | ResourceKind::Image(_)
            | ResourceKind::Sampler(_) => {}
        }
    }
    if let Some(shared) = all.shared.iter().find(|shared| shared.word != Word::Bits32) {
        return Err(lacks(format_args!("shared memory of {}-bit words", shared.word)));
    }
    match program
        .instructions
        .iter()
        .find(|instruction| instruction.flags.contains(Flags::HALF))
    {
        Some(instruction) => Err(lacks("arithmetic on 16-bit floats").at(instruction.location)),
        None => Ok(()),
    }
}

/// The text for a program whose markers nest. A hull shader's last function makes its patch constants.
pub(crate) fn write(program: &mut Program, facts: &Direct3d, limits: &Limits) -> Result<String> {
    let stage = program.declarations.stage;
    refuse_unwritten(program)?;
    limits.check(Limit::Registers, program.declarations.register_temps())?;
    if facts.is_strict {
        program
            .instructions
            .iter_mut()
            .for_each(|instruction| instruction.flags.remove(Flags::PRECISE));
    }

    let mut planter = Planter::default();
    let mut trees = Vec::new();
    if let (Stage::Hull, &[main, .., patch]) = (stage, &program.functions[..]) {
        phases::enter_at(program, patch, limits)?;
        trees.push((
            Entry::PatchConstants,
            std::mem::take(planter.grow(program, STYLE)?),
        ));
        phases::enter_at(program, main, limits)?;
    }
    trees.push((Entry::Main, std::mem::take(planter.grow(program, STYLE)?)));

    let all = &program.declarations;
    let mut usages = Usages::new(all);
    trees.iter().for_each(|(_, tree)| usages.add(tree));

    // Each attempt makes every buffer that did not fit one step plainer, so there are three at most.
    let mut details = vec![Detail::Described; all.resources.len() + all.shared.len()];
    for plainer in [Detail::Fields, Detail::Words, Detail::Words] {
        match attempt(all, facts, &trees, &usages, &details)? {
            Ok(text) => {
                limits.check(Limit::OutputBytes, text.len())?;
                return Ok(text);
            }
            Err(misfits) => misfits.into_iter().for_each(|buffer| details[buffer] = plainer),
        }
    }
    Err(lacks(
        "an access that no one type of its buffer allows, such as both a signed and an unsigned minimum",
    ))
}

/// The text; or else the buffers whose layouts have no path for some access.
fn attempt(
    all: &Declarations,
    facts: &Direct3d,
    trees: &[(Entry, Tree)],
    usages: &Usages,
    details: &[Detail],
) -> Result<Result<String, Vec<usize>>> {
    let mut names = Identifiers::default();
    let globals = Globals::new(all, facts, usages, details, &mut names);
    let ports = Ports::new(all, &mut names)?;
    let mut module = Module {
        all,
        usages,
        globals: &globals,
        ports: &ports,
        names: &mut names,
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
            main.heading = ports.heading(*entry, is_bare, facts, module.names);
            main.outputs = if is_bare {
                Vec::new()
            } else {
                ports.variables(*entry, module.names)
            };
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
        tidy::run(&mut routine.body, &mut locals, &names);
    }
    tidy::names::assign(&routines, &mut locals, &mut names);

    let advice = if facts.is_strict {
        " Its arithmetic is strict, so compile it with /Gis."
    } else {
        ""
    };
    let mut out = format!("// Decompiled from {}.{advice}\n", facts.profile);
    match all.modes.denormals {
        Some(Denormals::Preserve) => out.push_str("// Compile it with -denorm preserve.\n\n"),
        Some(Denormals::Flush) => out.push_str("// Compile it with -denorm ftz.\n\n"),
        None => out.push('\n'),
    }
    globals.write(&mut out, &arrays, &names);
    ports.write(&mut out, is_bare, &names);
    write_code(&mut out, &routines, &query_text, &locals, &names);
    Ok(Ok(out))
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
