//! Names each variable after where it goes, or else after where it comes from.

use std::borrow::Cow;

use foldhash::HashMap;
use shader_common::ScalarType;

use crate::back::hlsl::{
    build,
    scope::Identifiers,
    syntax::{Expression, Function, Kind, LocalId, Locals, Routine, Statement},
};
use crate::back::source::tree::Storage;

const COUNTERS: [&str; 3] = ["i", "j", "k"];
/// A longer name of a resource would make each line that uses its texels too long to read.
const LONGEST_PREFIX: usize = 14;

struct Namer<'a> {
    locals: &'a mut Locals,
    names: &'a mut Identifiers,
    /// How often each stem has been used.
    counts: HashMap<String, u32>,
}

pub(in crate::back::hlsl) fn assign(routines: &[Routine], locals: &mut Locals, names: &mut Identifiers) {
    let has_globals = locals.0.iter().any(|local| local.storage == Storage::Global);
    let mut namer = Namer {
        locals,
        names,
        counts: HashMap::default(),
    };
    let statements = || routines.iter().flat_map(|routine| &routine.body);

    let counters = statements().filter_map(|statement| match (statement, statement.expressions()) {
        (
            Statement::For(..),
            [
                _,
                Expression {
                    kind: Kind::Local(local),
                    ty,
                    ..
                },
                ..,
            ],
        ) if ty.is_word() && ty.width == 1 => Some(*local),
        (_, _) => None,
    });
    for (counter, stem) in counters.zip(COUNTERS.into_iter().cycle()) {
        namer.name(counter, stem);
    }
    for statement in statements() {
        if let Statement::Assign(
            [
                Expression {
                    kind: Kind::Member(member),
                    ..
                },
                value,
            ],
        ) = statement
            && let Kind::Local(local) = value.kind
        {
            let stem = namer.names[*member].to_owned();
            namer.name(local, &stem);
        }
    }
    let following = statements().skip(1).map(Some).chain([None]);
    for (statement, next) in statements().zip(following) {
        if let Statement::Define(local, value) = statement {
            let stem = namer.origin(value);
            namer.name(*local, &stem);
        } else if let Statement::Declare(local) = statement {
            // An atomic operation gives the value from before it.
            namer.name(
                *local,
                if matches!(next, Some(Statement::Run(_))) {
                    "before"
                } else {
                    "v"
                },
            );
        } else if let Statement::For(Some(local), _) = statement {
            namer.name(*local, "step");
        }
        // What is left is shared between functions, and no statement declares it.
        for root in statement.expressions().iter().filter(|_| has_globals) {
            root.each_local(&mut |local| namer.name(local, "shared_value"));
        }
    }
}

impl Namer<'_> {
    fn name(&mut self, local: LocalId, stem: &str) {
        if self.locals[local].name.is_some() {
            return;
        }
        let count = match self.counts.get_mut(stem) {
            Some(count) => count,
            None => self.counts.entry(stem.to_owned()).or_default(),
        };
        *count += 1;
        let separator = if stem.ends_with(|last: char| last.is_ascii_digit()) {
            "_"
        } else {
            ""
        };
        let name = if *count == 1 && stem != "v" {
            self.names.global(stem)
        } else {
            self.names
                .global(&[stem, separator, itoa::Buffer::new().format(*count)].concat())
        };
        self.locals[local].name = Some(name);
    }

    fn origin(&self, value: &Expression) -> Cow<'static, str> {
        let (whole, _) = build::picks(value);
        let stem = match whole.shape() {
            (Kind::Member(name), _) => return self.names[name].to_owned().into(),
            (Kind::Method(method), _) if method.ends_with("Counter") => "slot",
            (Kind::Method("Proceed"), _) => "has_candidate",
            (Kind::Method(method), _) if method.starts_with("Candidate") => "candidate",
            (Kind::Method(method), _) if method.starts_with("Committed") => "hit",
            (
                Kind::Method(_) | Kind::Index,
                [
                    Expression {
                        kind: Kind::Global(name) | Kind::Memory(name),
                        ..
                    },
                    ..,
                ],
            ) => {
                let part = if whole.kind == Kind::Index || whole.operands.len() == 2 && whole.ty.is_word() {
                    "item"
                } else {
                    "texel"
                };
                let resource = &self.names[*name];
                if resource.len() <= LONGEST_PREFIX {
                    return [resource, "_", part].concat().into();
                }
                part
            }
            (Kind::Routine(_), _) => "size",
            (Kind::Call(Function::Mul), _) => "transformed",
            (Kind::Call(Function::Normalize), _) => "direction",
            (Kind::Call(Function::Length), _) => "magnitude",
            (Kind::Call(Function::Lerp), _) => "blend",
            (_, _) if value.ty.scalar == ScalarType::Bool => "test",
            (_, _) => "v",
        };
        stem.into()
    }
}
