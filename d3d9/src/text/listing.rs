//! A whole shader, as fxc lists it.

use std::fmt::{self, Write};

use shader_common::{Limit, Limits};

use super::{names::Names, write_words_line};
use crate::{ConstantTable, ErrorKind, FloatStyle, Opcode, Result, Shader, Token};

/// How a listing looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ListingOptions {
    /// How floats are printed.
    pub floats: FloatStyle,
    /// Whether a comment after each instruction names its constants, samplers and semantics.
    pub names: bool,
}

const INDENT: usize = 4;
const INDENT_PER_LEVEL: usize = 2;
/// Deeper code is indented no further, so that the text stays in proportion to the tokens.
const MOST_LEVELS: usize = 32;

impl Shader<'_> {
    /// The listing, with the constant table and any preshader in comments. It assembles to the same tokens,
    /// comments aside.
    pub fn to_text(&self, options: ListingOptions, limits: &Limits) -> Result<String> {
        let mut text = String::with_capacity(4 * self.bytes().len().min(1 << 20));
        self.write_text(&mut text, options, limits)?;
        Ok(text)
    }

    pub(crate) fn write_text(
        &self,
        text: &mut String,
        options: ListingOptions,
        limits: &Limits,
    ) -> Result<()> {
        let table = self.constant_table(limits);
        let unwritable = |fmt::Error| ErrorKind::Malformed("the listing could not be formatted");
        self.write_header(text, &table, limits).map_err(unwritable)?;

        let names = options
            .names
            .then(|| Names::new(self, table.ok().flatten(), limits));
        let mut code = Code {
            text,
            options,
            names,
            level: 0,
            shader: self,
        };
        for token in self.tokens() {
            let token = token?;
            if token.comment().is_none() {
                code.write_line(&token).map_err(unwritable)?;
                limits.check(Limit::OutputBytes, code.text.len())?;
            }
        }
        Ok(())
    }

    /// A comment that cannot be read is no reason to withhold the code.
    fn write_header(
        &self,
        text: &mut String,
        table: &Result<Option<ConstantTable>>,
        limits: &Limits,
    ) -> fmt::Result {
        match self.preshader(limits) {
            Ok(None) => {}
            Ok(Some(preshader)) => write_commented(text, &preshader.to_string())?,
            Err(error) => writeln!(text, "// The preshader cannot be read: {error}\n")?,
        }
        match table {
            Ok(None) => {}
            Ok(Some(table)) => write_commented(text, &table.to_string())?,
            Err(error) => writeln!(text, "// The constant table cannot be read: {error}\n")?,
        }
        writeln!(text, "{:INDENT$}{}", "", self.version())
    }
}

fn write_commented(text: &mut String, lines: &str) -> fmt::Result {
    text.push_str("//\n");
    for line in lines.lines() {
        writeln!(text, "//{}{line}", if line.is_empty() { "" } else { " " })?;
    }
    // fxc closes the comment only if there is more than the line that names it.
    text.write_str(if lines.lines().count() > 1 { "//\n\n" } else { "" })
}

struct Code<'a> {
    text: &'a mut String,
    shader: &'a Shader<'a>,
    options: ListingOptions,
    names: Option<Names>,
    level: usize,
}

impl Code<'_> {
    fn write_line(&mut self, token: &Token<'_>) -> fmt::Result {
        use Opcode::{Else, EndIf, EndLoop, EndRep, If, IfCompare, Loop, Rep};
        let version = self.shader.version();
        let exact = token.exact();
        let opcode = exact.as_ref().map(|instruction| instruction.opcode);
        if matches!(opcode, Some(Else | EndIf | EndLoop | EndRep)) {
            self.level = self.level.saturating_sub(1);
        }
        let indent = INDENT + INDENT_PER_LEVEL * self.level.min(MOST_LEVELS);
        self.text.extend(std::iter::repeat_n(' ', indent));
        self.level += usize::from(matches!(opcode, Some(If | IfCompare | Else | Loop | Rep)));

        if let Some(instruction) = exact {
            write!(self.text, "{}", instruction.styled(version, self.options.floats))?;
            let names = self
                .names
                .as_ref()
                .map_or(Vec::new(), |names| names.of(&instruction));
            if !names.is_empty() {
                write!(self.text, "  // {}", names.join(", "))?;
            }
        } else {
            write_words_line(self.text, token.words())?;
            match token.decode() {
                Ok(instruction) => write!(self.text, "  // {}", instruction.display(version))?,
                Err(error) => write!(self.text, "  // {}", error.kind())?,
            }
        }
        self.text.write_char('\n')
    }
}
