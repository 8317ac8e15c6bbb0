//! What Direct3D would refuse in a shader that can be read.
//!
//! `operands` judges one instruction at a time, and `flow` how they nest and call each other. Limits that
//! depend on the device, such as instruction slots, are not judged.

mod flow;
mod operands;

use shader_common::{Code, Diagnostic, Limit, Limits, Location};

use self::flow::Flow;
use crate::{ErrorKind, File, Shader, Token, Version, reflect::Survey};

/// More findings than this say nothing new.
const MOST_FINDINGS: usize = 1000;

/// The findings so far, and the place of the next.
struct Report {
    findings: Vec<Diagnostic>,
    location: Location,
    version: Version,
}

impl Report {
    fn error(&mut self, code: &'static str, message: impl Into<String>) {
        self.findings
            .push(Diagnostic::error(Code::new(code), self.location, message));
    }

    fn warning(&mut self, code: &'static str, message: impl Into<String>) {
        self.findings
            .push(Diagnostic::warning(Code::new(code), self.location, message));
    }

    fn token(&mut self, token: &Token<'_>, flow: &mut Flow) {
        let instruction = match token.decode() {
            Ok(instruction) => instruction,
            Err(error) => return self.findings.push(error.into()),
        };
        if !instruction.words(self.version).into_iter().eq(token.words()) {
            self.warning("reserved-bits", "the tokens have bits that mean nothing");
        }
        operands::check(&instruction, self);
        flow.step(&instruction, self);
    }

    /// The survey stops at its first fault, which has most often been reported already.
    fn whole(&mut self, shader: &Shader<'_>, limits: &Limits) {
        self.location = Location::Unknown;
        let survey = match Survey::of(shader, limits) {
            Ok(survey) => survey,
            Err(error)
                if self
                    .findings
                    .iter()
                    .any(|it| it.is_error() && it.location == error.location()) =>
            {
                return;
            }
            Err(error) => return self.findings.push(error.into()),
        };
        let (is_written, what) = if self.version.is_pixel() {
            let first_color = crate::Register::new(File::PixelColor, 0);
            (
                survey.outputs.iter().any(|port| port.register == first_color),
                "`oC0`",
            )
        } else {
            (
                survey
                    .outputs
                    .iter()
                    .any(|port| port.semantic == crate::Semantic::POSITION),
                "a position",
            )
        };
        if !is_written {
            self.warning("no-output", format!("the shader does not write {what}"));
        }
    }
}

impl Shader<'_> {
    /// Every finding, in the order of the code.
    pub fn check(&self, limits: &Limits) -> Vec<Diagnostic> {
        let mut report = Report {
            findings: Vec::new(),
            location: Location::Unknown,
            version: self.version(),
        };
        // Direct3D passes over comments, so a bad one does not stop the shader.
        for error in [self.constant_table(limits).err(), self.preshader(limits).err()]
            .into_iter()
            .flatten()
        {
            report.location = error.location();
            report.warning("bad-comment", error.kind().to_string());
        }

        let mut flow = Flow::new(limits);
        for (count, token) in self.tokens().enumerate() {
            let counted = |token: Token<'_>| {
                limits
                    .check(Limit::Instructions, count)
                    .map_err(|it| ErrorKind::from(it).at(token.location))
            };
            match token.and_then(|token| counted(token).map(|()| token)) {
                Ok(token) if token.comment().is_some() => {}
                Ok(token) if report.findings.len() < MOST_FINDINGS => {
                    report.location = token.location;
                    report.token(&token, &mut flow);
                }
                Ok(_) => {
                    report.error(
                        "too-many-findings",
                        format!("checking stops after {MOST_FINDINGS} findings"),
                    );
                    return report.findings;
                }
                Err(error) => {
                    report.findings.push(error.into());
                    return report.findings;
                }
            }
        }
        flow.finish(&mut report);
        report.whole(self, limits);
        report.findings
    }
}
