//! Finds what the grammar allows but a consumer cannot run. `docs/tgsi.md` lists the codes.

mod flow;
mod registers;

use shader_common::{Code, Diagnostic, Location};

use self::{flow::Flow, registers::Registers};
use crate::{
    ErrorKind, Instruction, Mask, Opcode, Processor, Program, PropertyName, Target, Trailer, legacy,
    rewrite::is_older,
};

/// A hostile program can have a fault in every operand. After this many findings, one more says so.
const MOST_FINDINGS: usize = 1000;

#[derive(Default)]
struct Findings {
    kept: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Findings {
    fn error(&mut self, code: &'static str, location: Location, message: impl std::fmt::Display) {
        self.add(true, || {
            Diagnostic::error(Code::new(code), location, message.to_string())
        });
    }

    fn warning(&mut self, code: &'static str, location: Location, message: impl std::fmt::Display) {
        self.add(false, || {
            Diagnostic::warning(Code::new(code), location, message.to_string())
        });
    }

    /// Errors and warnings are counted apart, so that warnings never hide an error.
    fn add(&mut self, is_error: bool, finding: impl FnOnce() -> Diagnostic) {
        let count = if is_error {
            &mut self.errors
        } else {
            &mut self.warnings
        };
        *count += 1;
        if *count <= MOST_FINDINGS {
            self.kept.push(finding());
        }
    }

    fn finish(mut self) -> Vec<Diagnostic> {
        self.kept.sort_by_key(|finding| finding.location);
        let left_out = self.errors + self.warnings - self.kept.len();
        if left_out > 0 {
            let message = format!("{left_out} more findings are left out");
            self.kept.push(Diagnostic::warning(
                Code::new("too-many-findings"),
                Location::Unknown,
                message,
            ));
        }
        self.kept
    }
}

impl Program {
    /// Every fault of the program, in the order of the input.
    pub fn check(&self) -> Vec<Diagnostic> {
        self.check_into(Findings::default())
    }

    fn check_into(&self, mut findings: Findings) -> Vec<Diagnostic> {
        properties(self, &mut findings);
        let registers = Registers::new(self, &mut findings);
        let mut flow = Flow::new(self);
        for (item, location) in self.instructions() {
            instruction(&item, self.processor, location, &mut findings);
            registers.check(&item, location, &mut findings);
            flow.step(&item, location, &mut findings);
        }
        flow.finish(&mut findings);
        if !self.verbatim.trailing.is_empty() {
            let count = self.verbatim.trailing.len();
            findings.warning(
                "trailing-words",
                Location::Unknown,
                format_args!("{count} words follow the body"),
            );
        }
        findings.finish()
    }
}

impl legacy::Program {
    /// Every fault of the program. What is valid but cannot be upgraded is a warning.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut findings = Findings::default();
        let upgraded = self.upgrade_with(None, |refusal| {
            match refusal.kind() {
                ErrorKind::NotUpgradable(_) => {
                    findings.warning("not-upgradable", refusal.location(), refusal.kind())
                }
                _ => findings.add(true, || refusal.into()),
            }
            Ok(())
        });
        match upgraded {
            Ok(program) => {
                // An expansion can name one faulty operand several times.
                let mut all = program.check_into(findings);
                all.dedup();
                all
            }
            Err(error) => {
                findings.add(true, || error.into());
                findings.finish()
            }
        }
    }
}

fn properties(program: &Program, findings: &mut Findings) {
    for (property, location) in program
        .properties()
        .iter()
        .filter(|(property, _)| property.name.name().is_none())
    {
        findings.warning(
            "unknown-name",
            *location,
            format_args!("the property {} is not known", property.name),
        );
    }
    let needed: &[_] = match program.processor {
        Processor::Geometry => &[
            PropertyName::GS_INPUT_PRIMITIVE,
            PropertyName::GS_OUTPUT_PRIMITIVE,
            PropertyName::GS_MAX_OUTPUT_VERTICES,
        ],
        Processor::TessControl => &[PropertyName::TCS_VERTICES_OUT],
        Processor::TessEvaluation => &[PropertyName::TES_PRIM_MODE],
        _ => &[],
    };
    for name in needed.iter().filter(|&&name| program.property(name).is_none()) {
        findings.warning(
            "missing-property",
            Location::Unknown,
            format_args!("the stage needs the property {name}"),
        );
    }
}

fn instruction(item: &Instruction<'_>, processor: Processor, location: Location, findings: &mut Findings) {
    let opcode = item.op.opcode;
    let Some(info) = opcode.info() else {
        return findings.error(
            "unknown-name",
            location,
            format_args!("the opcode {opcode} is not known"),
        );
    };
    if !item.has_operands_of(info) {
        let (rule, dst, src) = (info.operand_count_error(), item.dst.len(), item.src.len());
        findings.error(
            "operand-count",
            location,
            format_args!("{rule}, not {dst} and {src}"),
        );
    }
    if is_older(item) {
        let form = if opcode.is_removed() {
            ""
        } else {
            " without a stream"
        };
        findings.warning(
            "removed-opcode",
            location,
            format_args!("Mesa no longer reads {opcode}{form}"),
        );
    }
    let target = item.op.texture.map_or(Target::UNKNOWN, |texture| texture.target);
    if info.trailer == Trailer::Target && target.dimension().is_none() {
        findings.error(
            "missing-target",
            location,
            format_args!("{opcode} has no known texture target"),
        );
    }
    let only_stage = match opcode {
        Opcode::KILL | Opcode::KILL_IF | Opcode::DEMOTE | Opcode::FBFETCH => Processor::Fragment,
        Opcode::INTERP_CENTROID | Opcode::INTERP_SAMPLE | Opcode::INTERP_OFFSET => Processor::Fragment,
        Opcode::EMIT | Opcode::ENDPRIM => Processor::Geometry,
        _ => processor,
    };
    if only_stage != processor {
        findings.error(
            "wrong-stage",
            location,
            format_args!("{opcode} belongs in {only_stage}, not in {processor}"),
        );
    }
    if item.dst.iter().any(|dst| dst.mask == Mask::NONE) {
        findings.warning("empty-mask", location, format_args!("{opcode} writes no lane"));
    }
}
