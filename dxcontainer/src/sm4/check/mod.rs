//! What a runtime or a driver would refuse in code that can be decoded.

mod flow;
mod registers;

use std::collections::HashMap;

use flow::Flow;
use registers::Registers;
use shader_common::{Code, Diagnostic, Limit, Limits, Location, Stage};

use super::{
    DecodeError, Instruction, Opcode, Program, Version, features::required_features, varyings::varyings,
};
use crate::{
    Container, Tag,
    parts::{
        features::Features,
        signature::{SignatureKind, SignatureView},
    },
};

/// Everything that [`check_code`] finds in a container's code, the declared registers that its signatures lack
/// (`signature-mismatch`), and the flags that `SFI0` lacks (`missing-feature-flag`). A container without such code has no findings.
pub fn check(container: &Container<'_>, limits: &Limits) -> Vec<Diagnostic> {
    let mut report = Report::default();
    match container
        .sm4_code()
        .map(|part| Program::parse(part.data, part.offset))
    {
        Some(Ok(program)) => {
            code(&program, limits, &mut report);
            feature_flags(container, &program, &mut report);
            // A library function has parameters in the place of signatures.
            if container.part(Tag::LFS0).is_none() {
                signatures(container, &program, &mut report);
            }
        }
        Some(Err(error)) => report.malformed(&error),
        None => {}
    }
    report.finish()
}

/// Direct3D goes by `SFI0` when it decides whether a device can run a shader.
fn feature_flags(container: &Container<'_>, program: &Program<'_>, report: &mut Report) {
    // Compilers differ on the others.
    const CERTAIN: Features = Features::DOUBLES
        .union(Features::DOUBLE_EXTENSIONS_11_1)
        .union(Features::TILED_RESOURCES)
        .union(Features::STENCIL_REF)
        .union(Features::INNER_COVERAGE)
        .union(Features::ROVS);
    report.at = Location::Unknown;
    let Ok(stored) = Features::of(container) else {
        return;
    };
    for (name, _) in (required_features(program) & CERTAIN)
        .difference(stored)
        .iter_names()
    {
        report.warning(
            "missing-feature-flag",
            format!("the code needs {name}, which SFI0 lacks"),
        );
    }
}

/// Checks code on its own. The findings are in the order of the code.
///
/// | Code | Finding |
/// |---|---|
/// | `malformed-code` | An instruction cannot be decoded |
/// | `limit-exceeded` | The code is past one of the `limits`, and the rest of it is not checked |
/// | `nesting` | A construct is not closed, or `else`, `break` or the like is out of place |
/// | `duplicate-case` | A `switch` has a value, or `default`, twice |
/// | `label` | A subroutine is missing, defined twice, or recursive |
/// | `wrong-stage` | The stage does not have the instruction |
/// | `missing-declaration` | The stage needs a declaration, such as `dcl_thread_group` |
/// | `duplicate-declaration` | A resource or an array is declared twice |
/// | `undeclared-register` | A register is used without a declaration |
/// | `operand-kind` | An operand is of the wrong kind, or has the wrong number of indices |
/// | `out-of-range` | A warning: a constant index is outside the declared size or range |
/// | `too-many-findings` | A warning: there are more than the 1,000 errors or 1,000 warnings that are kept |
pub fn check_code(program: &Program<'_>, limits: &Limits) -> Vec<Diagnostic> {
    let mut report = Report::default();
    code(program, limits, &mut report);
    report.finish()
}

/// The findings, and the place that new ones are about.
#[derive(Default)]
struct Report {
    findings: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
    at: Location,
}

/// So many errors are kept, and as many warnings. One instruction can have a dozen.
const MOST_FINDINGS: usize = 1000;

impl Report {
    fn error(&mut self, code: &'static str, message: impl Into<String>) {
        self.error_at(self.at, code, message);
    }

    fn error_at(&mut self, at: Location, code: &'static str, message: impl Into<String>) {
        self.errors += 1;
        if self.errors <= MOST_FINDINGS {
            self.findings
                .push(Diagnostic::error(Code::new(code), at, message));
        }
    }

    fn warning(&mut self, code: &'static str, message: String) {
        self.warnings += 1;
        if self.warnings <= MOST_FINDINGS {
            self.findings
                .push(Diagnostic::warning(Code::new(code), self.at, message));
        }
    }

    fn malformed(&mut self, error: &DecodeError) {
        self.error_at(error.location(), "malformed-code", error.kind().to_string());
    }

    fn finish(mut self) -> Vec<Diagnostic> {
        self.findings.sort_by_key(|finding| finding.location);
        self.findings.dedup();
        let left_out =
            self.errors.saturating_sub(MOST_FINDINGS) + self.warnings.saturating_sub(MOST_FINDINGS);
        if left_out > 0 {
            let message = format!("{left_out} more findings are left out");
            self.findings.push(Diagnostic::warning(
                Code::new("too-many-findings"),
                Location::Unknown,
                message,
            ));
        }
        self.findings
    }
}

fn code(program: &Program<'_>, limits: &Limits, report: &mut Report) {
    let version = program.version();
    let (mut flow, mut registers) = (Flow::default(), Registers::new(version));
    let mut missing = required_declarations(version).to_vec();
    for (count, instruction) in (1..).zip(program.instructions()) {
        let instruction = match instruction {
            Ok(instruction) => instruction,
            Err(error) => return report.malformed(&error),
        };
        report.at = instruction.location();
        missing.retain(|opcode| opcode.code() != instruction.code());
        if let Err(error) = one(&instruction, version, &mut flow, &mut registers, report) {
            report.malformed(&error);
        }
        if let Err(error) = limits
            .check(Limit::Instructions, count)
            .and(limits.check(Limit::Nesting, flow.depth()))
        {
            return report.findings.push(Diagnostic::error(
                Code::new("limit-exceeded"),
                report.at,
                error.to_string(),
            ));
        }
    }
    flow.finish(report);
    for opcode in missing {
        report.error_at(
            Location::Unknown,
            "missing-declaration",
            format!("{version} needs `{opcode}`"),
        );
    }
}

fn one(
    instruction: &Instruction<'_>,
    version: Version,
    flow: &mut Flow,
    registers: &mut Registers,
    report: &mut Report,
) -> Result<(), DecodeError> {
    let opcode = instruction.opcode()?;
    let stages = stages(opcode);
    if !stages.is_empty()
        && version
            .stage()
            .is_some_and(|stage| stage != Stage::Library && !stages.contains(&stage))
    {
        report.error("wrong-stage", format!("{version} has no `{opcode}`"));
    }
    if opcode.is_declaration() {
        registers.declare(&instruction.declaration()?, report);
        return Ok(());
    }
    let mut reader = instruction.operands();
    let operands = instruction.extensions().and_then(|_| {
        opcode
            .operand_types()
            .map(|_| reader.read())
            .collect::<Result<Vec<_>, _>>()
    });
    flow.step(opcode, operands.as_deref().unwrap_or_default(), report);
    registers.step(opcode, &operands?, report);
    Ok(())
}

/// The stages that have an instruction. Empty if all do.
fn stages(opcode: Opcode) -> &'static [Stage] {
    use Opcode::*;
    match opcode {
        Discard | DerivRtx | DerivRty | DerivRtxCoarse | DerivRtxFine | DerivRtyCoarse | DerivRtyFine
        | Sample | SampleB | SampleC | Lod | SampleClampFeedback | SampleBClampFeedback
        | SampleCClampFeedback | EvalSnapped | EvalSampleIndex | EvalCentroid | DclInputPs
        | DclInputPsSgv | DclInputPsSiv => &[Stage::Pixel],
        Emit
        | Cut
        | EmitThenCut
        | EmitStream
        | CutStream
        | EmitThenCutStream
        | DclStream
        | DclInputPrimitive
        | DclOutputTopology
        | DclMaxOutputVertexCount
        | DclGsInstanceCount => &[Stage::Geometry],
        HsDecls
        | HsControlPointPhase
        | HsForkPhase
        | HsJoinPhase
        | DclOutputControlPointCount
        | DclTessPartitioning
        | DclTessOutputPrimitive
        | DclHsMaxTessFactor
        | DclHsForkPhaseInstanceCount
        | DclHsJoinPhaseInstanceCount => &[Stage::Hull],
        DclInputControlPointCount | DclTessDomain => &[Stage::Hull, Stage::Domain],
        DclThreadGroup | DclTgsmRaw | DclTgsmStructured => &[Stage::Compute],
        _ => &[],
    }
}

fn required_declarations(version: Version) -> &'static [Opcode] {
    use Opcode::*;
    match version.stage() {
        Some(Stage::Compute) => &[DclThreadGroup],
        Some(Stage::Geometry) => &[DclInputPrimitive, DclMaxOutputVertexCount],
        Some(Stage::Domain) => &[DclTessDomain],
        Some(Stage::Hull) => &[DclTessDomain, DclTessPartitioning, DclTessOutputPrimitive],
        _ => &[],
    }
}

fn signatures(container: &Container<'_>, program: &Program<'_>, report: &mut Report) {
    let mut lanes = HashMap::<_, u8>::new();
    for &kind in SignatureKind::ALL {
        // A signature that cannot be read is a finding about that part, not about the code.
        let Ok(signature) = SignatureView::of(container, kind) else {
            return;
        };
        for element in signature.elements() {
            *lanes.entry((kind, element.stream, element.register)).or_default() |= element.mask;
        }
    }
    for varying in varyings(program) {
        let Some(register) = varying.register() else {
            continue;
        };
        let present = lanes
            .get(&(varying.kind, varying.stream, Some(register)))
            .unwrap_or(&0);
        let absent = super::Mask::from_bits(varying.operand.mask().bits() & !present);
        if absent != super::Mask::NONE {
            let (kind, file) = (varying.kind.name().replace('_', " "), varying.operand.kind());
            let message = format!("the {kind} signature has no element for `{file}{register}.{absent}`");
            report.error_at(varying.location, "signature-mismatch", message);
        }
    }
}
