//! An effect's listing: its parameters, then its techniques, each shader at the place that holds it.

use std::fmt::{self, Display, Formatter, Write};

use shader_common::{Limit, Limits, text::Printable};

use super::{Effect, Parameter, ShaderNumber, State, StateValue, Technique, Value};
use crate::{ListingOptions, Preshader, Result, constants::Class};

fn write_list<T>(
    f: &mut Formatter<'_>,
    items: &[T],
    write: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    if let [only] = items {
        return write(f, only);
    }
    f.write_char('{')?;
    for (at, item) in items.iter().enumerate() {
        f.write_str(if at == 0 { " " } else { ", " })?;
        write(f, item)?;
    }
    f.write_str(" }")
}

/// Prints on one line, as an initialiser.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("null"),
            Self::Booleans(items) => write_list(f, items, |f, item| item.fmt(f)),
            Self::Integers(items) => write_list(f, items, |f, item| item.fmt(f)),
            Self::Floats(items) => write_list(f, items, |f, item| item.fmt(f)),
            Self::Strings(items) => write_list(f, items, |f, item| write!(f, "\"{}\"", item.escape_debug())),
            Self::Shaders(items) => write_list(f, items, |f, item| match item {
                Some(ShaderNumber(number)) => write!(f, "shader {number}"),
                None => f.write_str("null"),
            }),
            Self::Samplers(items) => write_list(f, items, |f, states| {
                f.write_str("sampler_state {")?;
                states.iter().try_for_each(|state| write!(f, " {state};"))?;
                f.write_str(" }")
            }),
            Self::Structs(items) => {
                write_list(f, items, |f, members| write_list(f, members, |f, it| it.fmt(f)))
            }
        }
    }
}

fn write_expression(f: &mut Formatter<'_>, preshader: &Preshader) -> fmt::Result {
    f.write_str("preshader(")?;
    for (at, input) in preshader.inputs.constants.iter().enumerate() {
        write!(
            f,
            "{}c{}: {}",
            if at == 0 { "" } else { ", " },
            input.index,
            Printable(&input.name)
        )?;
    }
    f.write_str(") {")?;
    preshader
        .instructions
        .iter()
        .try_for_each(|it| write!(f, " {};", preshader.line(it)))?;
    f.write_str(" }")
}

impl State {
    fn target(&self) -> impl Display {
        fmt::from_fn(move |f| match self.index {
            0 | u32::MAX => write!(f, "{}", self.kind),
            index => write!(f, "{}[{index}]", self.kind),
        })
    }
}

/// Prints on one line, as an assignment.
impl Display for State {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} = ", self.target())?;
        match &self.value {
            StateValue::Constant(value) => value.fmt(f),
            StateValue::Parameter(name) => write!(f, "<{}>", Printable(name)),
            StateValue::Expression(preshader) => write_expression(f, preshader),
            StateValue::Element { array, index } => {
                write!(f, "{}[", Printable(array))?;
                write_expression(f, index)?;
                f.write_char(']')
            }
        }
    }
}

fn name(name: &Option<String>) -> Printable<'_> {
    Printable(name.as_deref().unwrap_or_default())
}

fn annotations(annotations: &[Parameter]) -> impl Display {
    fmt::from_fn(move |f| {
        if annotations.is_empty() {
            return Ok(());
        }
        f.write_str(" <")?;
        annotations
            .iter()
            .try_for_each(|annotation| write!(f, " {annotation};"))?;
        f.write_str(" >")
    })
}

impl Parameter {
    fn declaration(&self) -> impl Display {
        fmt::from_fn(move |f| {
            write!(
                f,
                "{}{}",
                if self.shared { "shared " } else { "" },
                self.type_name()
            )?;
            if self.class == Class::STRUCT {
                f.write_str(" {")?;
                self.members
                    .iter()
                    .try_for_each(|member| write!(f, " {};", member as &dyn Display))?;
                f.write_str(" }")?;
            }
            write!(f, " {}", name(&self.name))?;
            if self.elements != 0 {
                write!(f, "[{}]", self.elements)?;
            }
            if self.semantic.is_some() {
                write!(f, " : {}", name(&self.semantic))?;
            }
            annotations(&self.annotations).fmt(f)
        })
    }
}

/// Prints on one line, as a declaration. A value of all zeros is left out.
impl Display for Parameter {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.declaration().fmt(f)?;
        if self.value.is_blank() {
            Ok(())
        } else {
            write!(f, " = {}", self.value)
        }
    }
}

impl Value {
    fn is_blank(&self) -> bool {
        match self {
            Self::None => true,
            Self::Floats(items) => items.len() > 1 && items.iter().all(|item| item.0 == 0),
            Self::Structs(items) => items.iter().flatten().all(Self::is_blank),
            _ => false,
        }
    }
}

struct Listing<'a> {
    effect: &'a Effect<'a>,
    options: ListingOptions,
    limits: &'a Limits,
    text: String,
    /// A shader that a bad file holds in many places is listed at the first.
    is_listed: Vec<bool>,
}

impl Listing<'_> {
    fn line(&mut self, indent: usize, line: impl Display) -> Result<()> {
        self.text += &format!("{:indent$}{line}\n", "");
        Ok(self.limits.check(Limit::OutputBytes, self.text.len())?)
    }

    /// The code of the shaders that a value holds.
    fn shaders(&mut self, indent: usize, value: &Value) -> Result<()> {
        let Value::Shaders(shaders) = value else {
            return Ok(());
        };
        shaders
            .iter()
            .flatten()
            .try_for_each(|&number| self.shader(indent, number))
    }

    fn shader(&mut self, indent: usize, ShaderNumber(number): ShaderNumber) -> Result<()> {
        let Some(is_listed @ false) = self.is_listed.get_mut(number as usize) else {
            return Ok(());
        };
        *is_listed = true;
        let code = self.effect.shaders[number as usize].to_text(self.options, self.limits)?;
        self.line(indent, format_args!("asm {{  // shader {number}"))?;
        code.lines()
            .try_for_each(|line| self.line(if line.is_empty() { 0 } else { indent }, line))?;
        self.line(indent, "}")
    }

    fn technique(&mut self, technique: &Technique) -> Result<()> {
        let (title, notes) = (name(&technique.name), annotations(&technique.annotations));
        self.line(0, format_args!("\ntechnique {title}{notes}\n{{"))?;
        for pass in &technique.passes {
            self.line(
                4,
                format_args!("pass {}{}", name(&pass.name), annotations(&pass.annotations)),
            )?;
            self.line(4, "{")?;
            for state in &pass.states {
                self.line(8, format_args!("{state};"))?;
                if let StateValue::Constant(value) = &state.value {
                    self.shaders(12, value)?;
                }
            }
            self.line(4, "}")?;
        }
        self.line(0, "}")
    }
}

impl Effect<'_> {
    /// The listing: parameters, then techniques and passes with their states and shaders.
    pub fn to_text(&self, options: ListingOptions, limits: &Limits) -> Result<String> {
        let is_listed = vec![false; self.shaders.len()];
        let mut listing = Listing {
            effect: self,
            options,
            limits,
            text: String::new(),
            is_listed,
        };
        for parameter in &self.parameters {
            listing.line(0, format_args!("{parameter};"))?;
            listing.shaders(4, &parameter.value)?;
        }
        self.techniques
            .iter()
            .try_for_each(|technique| listing.technique(technique))?;
        // Those in annotations and in state blocks.
        (0..self.shaders.len() as u32).try_for_each(|number| listing.shader(0, ShaderNumber(number)))?;
        Ok(listing.text)
    }
}
