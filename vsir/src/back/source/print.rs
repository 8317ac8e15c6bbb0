//! A plain text of the tree, for its tests.

use std::fmt::{self, Display, Formatter};

use shader_common::ScalarType;

use super::tree::{Action, Assignment, ExpressionId, Object, Place, Storage, Subscript, Tree, Type, Value};
use crate::ir::{Role, Span, Swizzle};

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.width {
            1 => write!(f, "{}", self.scalar),
            width => write!(f, "{}x{width}", self.scalar),
        }
    }
}

fn lanes(swizzle: Swizzle, count: u8) -> String {
    (0..count)
        .map(|at| ['x', 'y', 'z', 'w'][usize::from(swizzle.at(at))])
        .collect()
}

impl Tree {
    fn subscript(&self, Subscript { offset, relative }: Subscript) -> String {
        relative.map_or(format!("[{offset}]"), |added| {
            format!("[{} + {offset}]", self.text(added))
        })
    }

    fn place(&self, place: Place) -> String {
        match place {
            Place::Input(id, _) => id.to_string(),
            Place::Output(id, _) => id.to_string(),
            Place::Driver(id, _) => id.to_string(),
            Place::Array(id, row) => format!("{id}{}", self.subscript(row)),
            Place::Constant { buffer, row, .. } => format!("{buffer}{}", self.subscript(row)),
        }
    }

    fn list(&self, arguments: Span) -> String {
        let texts = arguments.of(&self.arguments).iter().map(|argument| {
            let role = if argument.role == Role::Fixed {
                String::new()
            } else {
                format!("{}=", argument.role)
            };
            role + &self.text(argument.value)
        });
        texts.collect::<Vec<_>>().join(", ")
    }

    fn text(&self, id: ExpressionId) -> String {
        let ty = self[id].ty;
        match self[id].value {
            Value::Literal(words) => {
                let number = |&word: &u32| match ty.scalar == ScalarType::F32 {
                    true => format!("{:?}", f32::from_bits(word)),
                    false => word.cast_signed().to_string(),
                };
                let numbers: Vec<_> = words[..ty.width.into()].iter().map(number).collect();
                numbers.join("|")
            }
            Value::Variable(variable) => format!("v{}", variable.0),
            Value::Read(place, swizzle) => format!("{}.{}", self.place(place), lanes(swizzle, ty.width)),
            Value::Swizzle(whole, swizzle) => format!("{}.{}", self.text(whole), lanes(swizzle, ty.width)),
            Value::Splat(only) => format!("{ty}({})", self.text(only)),
            Value::Compose(parts) => format!("{ty}({})", self.list(parts)),
            Value::Cast(only) => format!("as_{ty}({})", self.text(only)),
            Value::Negate(only) => format!("-{}", self.text(only)),
            Value::Abs(only) => format!("abs({})", self.text(only)),
            Value::Saturate(only) => format!("sat({})", self.text(only)),
            Value::Subtract(first, second) => format!("sub({}, {})", self.text(first), self.text(second)),
            Value::Operation { op, arguments, .. } => format!("{op}({})", self.list(arguments)),
            Value::Object(Object::Resource { id, .. }, _) => id.to_string(),
            Value::Object(Object::Shared(id), _) => id.to_string(),
            Value::Object(Object::Function(id), _) => id.to_string(),
        }
    }

    fn assignment(&self, Assignment { variable, value }: Assignment) -> String {
        format!("v{} = {}", variable.0, self.text(value))
    }

    fn definition(&self, assignment: Assignment) -> String {
        format!("{} {}", self[assignment.variable].ty, self.assignment(assignment))
    }

    fn line(&self, action: Action) -> String {
        match action {
            Action::Define(assignment) => self.definition(assignment),
            Action::Declare(variable) => format!("{} v{}", self[variable].ty, variable.0),
            Action::Assign(assignment) => self.assignment(assignment),
            Action::Write(place, mask, value) => {
                format!("{}.{mask} = {}", self.place(place), self.text(value))
            }
            Action::Run(value) => self.text(value),
            Action::If(condition) => format!("if {} {{", self.text(condition)),
            Action::ElseIf(condition) => format!("}} else if {} {{", self.text(condition)),
            Action::While(condition) => format!("while {} {{", self.text(condition)),
            Action::For {
                start,
                condition,
                step,
            } => {
                let start = start.map(|start| self.definition(start)).unwrap_or_default();
                format!(
                    "for {start}; {}; {} {{",
                    self.text(condition),
                    self.assignment(step)
                )
            }
            Action::Switch(value) => format!("switch {} {{", self.text(value)),
            Action::Case(labels) => format!("case {:?} {{", labels.of(&self.labels)),
            Action::Else => "} else {".into(),
            Action::Loop => "loop {".into(),
            Action::End => "}".into(),
            Action::Discard => "discard".into(),
            Action::Break => "break".into(),
            Action::Continue => "continue".into(),
            Action::Return => "return".into(),
        }
    }
}

impl Display for Tree {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (number, variable) in self.variables.iter().enumerate() {
            if variable.storage == Storage::Global {
                writeln!(f, "global {} v{number}", variable.ty)?;
            }
        }
        for function in &self.functions {
            if self.functions.len() > 1 {
                writeln!(f, "{}:", function.id)?;
            }
            let mut depth = 0;
            for statement in function.statements.of(&self.statements) {
                let line = self.line(statement.action);
                depth -= usize::from(line.starts_with('}'));
                writeln!(f, "{}{line}", "  ".repeat(depth))?;
                depth += usize::from(line.ends_with('{'));
            }
        }
        Ok(())
    }
}
