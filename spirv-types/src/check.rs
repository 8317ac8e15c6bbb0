//! Finds what is wrong with a module's structure and its blocks. This is no validator of the code.

use std::collections::HashSet;

use shader_common::{Code, Diagnostic, Location, text::Printable};
use spirv::{Capability, Op};

use crate::{
    Error, ErrorKind, Id, Instruction, Module, Reflection, Rule, Version,
    grammar::{Decoder, Kind},
    layout::{Checker, Vectors},
    reflect::{BlockKind, PipelineLayout},
};

/// Past this many findings, one more says that the rest are left out.
const MOST_FINDINGS: usize = 1000;
const NEWEST_VERSION: Version = Version::new(1, 6);

#[derive(Default)]
struct Findings(Vec<Diagnostic>);

impl Findings {
    fn error(&mut self, code: &'static str, location: Location, message: impl ToString) {
        self.add(Diagnostic::error, code, location, message);
    }

    fn warning(&mut self, code: &'static str, location: Location, message: impl ToString) {
        self.add(Diagnostic::warning, code, location, message);
    }

    fn add(
        &mut self,
        new: fn(Code, Location, String) -> Diagnostic,
        code: &'static str,
        location: Location,
        message: impl ToString,
    ) {
        if self.0.len() < MOST_FINDINGS {
            return self.0.push(new(Code::new(code), location, message.to_string()));
        }
        // The last finding is as bad as the worst that it stands for.
        let rest = new(
            Code::new("too-many-findings"),
            location,
            "further findings are left out".to_owned(),
        );
        match self.0.get_mut(MOST_FINDINGS) {
            Some(last) => last.severity = last.severity.max(rest.severity),
            None => self.0.push(rest),
        }
    }

    fn failure(&mut self, code: &'static str, error: &Error) {
        let code = if matches!(error.kind(), ErrorKind::Limit(_)) {
            "limit-exceeded"
        } else {
            code
        };
        self.error(code, error.location(), error.kind());
    }
}

impl Module<'_> {
    /// What is wrong with the header, the operands, the ids, the entry points and the blocks' layouts.
    ///
    /// It does not check the types of operations or the control flow, as `spirv-val` does.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut findings = Findings::default();
        self.check_header(&mut findings);
        self.check_instructions(&mut findings);
        match self.reflect() {
            Ok(reflection) => reflection.check_into(&mut findings),
            Err(error)
                if findings
                    .0
                    .iter()
                    .any(|found| found.is_error() && found.location == error.location()) => {}
            Err(error) => findings.failure("invalid-declaration", &error),
        }
        findings.0
    }

    fn check_header(&self, findings: &mut Findings) {
        let version = self.version();
        if version.major != 1 || version.to_word() != self.words()[1] {
            findings.error(
                "invalid-version",
                Location::byte(4),
                format_args!("{:#010x} is no version of SPIR-V", self.words()[1]),
            );
        } else if version > NEWEST_VERSION {
            findings.warning(
                "unknown-version",
                Location::byte(4),
                format_args!("SPIR-V {version} is newer than {NEWEST_VERSION}"),
            );
        }
        if self.schema() != 0 {
            findings.error(
                "invalid-schema",
                Location::byte(16),
                "the header's last word is not 0",
            );
        }
        let count = |op| {
            self.instructions()
                .filter(|instruction| instruction.op() == Some(op))
                .count()
        };
        if count(Op::MemoryModel) != 1 {
            findings.error(
                "memory-model",
                Location::Unknown,
                "a module needs exactly one OpMemoryModel",
            );
        }
    }

    fn check_instructions(&self, findings: &mut Findings) {
        let (decoder, mut defined) = (Decoder::new(self), HashSet::new());
        for instruction in self.instructions() {
            match instruction.result_id() {
                Some(id) if !defined.insert(id) => {
                    findings.error("duplicate-id", instruction.location(), ErrorKind::DuplicateId(id));
                }
                _ => {}
            }
        }
        // An unknown instruction may define either of its first operands.
        let unknown = self
            .instructions()
            .filter(|instruction| instruction.grammar().is_none());
        defined.extend(unknown.flat_map(|instruction| instruction.operands.iter().take(2).copied().map(Id)));

        let mut reported = HashSet::new();
        for instruction in self.instructions() {
            let walked = decoder.for_each_operand(&instruction, |operand| {
                let id = Id(operand.words[0]);
                if !matches!(operand.kind, Kind::Id | Kind::Result | Kind::ResultType) {
                    return;
                }
                if (id.0 == 0 || id.0 >= self.bound()) && reported.insert(id) {
                    let message = format_args!(
                        "{} has {id}, but ids lie between 0 and the bound, {}",
                        name(&instruction),
                        self.bound()
                    );
                    findings.error("id-out-of-bounds", instruction.location(), message);
                } else if !defined.contains(&id) && reported.insert(id) {
                    let message = format_args!("{} uses {id}, which nothing defines", name(&instruction));
                    findings.error("undefined-id", instruction.location(), message);
                }
            });
            match walked.as_ref().map_err(Error::kind) {
                Ok(()) => {}
                Err(kind @ (ErrorKind::UnknownOpcode(_) | ErrorKind::UnknownEnumerant { .. })) => {
                    findings.warning("unknown-instruction", instruction.location(), kind);
                }
                Err(kind) => findings.error("invalid-operands", instruction.location(), kind),
            }
        }
    }
}

fn name(instruction: &Instruction<'_>) -> &'static str {
    instruction
        .grammar()
        .map_or("an instruction", |entry| entry.name())
}

impl Reflection {
    /// The part of [`Module::check`] that specialization can change: entry points, and blocks' layouts.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut findings = Findings::default();
        self.check_into(&mut findings);
        findings.0
    }

    fn check_into(&self, findings: &mut Findings) {
        let may_lack_entry = [Capability::Linkage, Capability::GraphARM].map(Into::into);
        if self.entry_points().len() == 0
            && !self.capabilities().iter().any(|has| may_lack_entry.contains(has))
        {
            findings.error(
                "no-entry-point",
                Location::Unknown,
                "the module has no entry point, and no Linkage capability",
            );
        }
        match self.interfaces() {
            Err(error) => findings.failure("invalid-interface", &error),
            Ok(interfaces) => {
                let conflicts = interfaces
                    .iter()
                    .filter_map(|interface| PipelineLayout::merge([interface]).err());
                conflicts.for_each(|error| findings.warning("binding-conflict", Location::Unknown, error));
            }
        }
        for variable in self
            .variables()
            .filter(|variable| variable.binding().is_some() && variable.descriptor_kind().is_none())
        {
            let message = format_args!(
                "{} has a binding, but no Vulkan descriptor fits it",
                variable.id()
            );
            findings.warning("no-descriptor", variable.location(), message);
        }
        self.check_blocks(findings);
    }

    /// Tries each block against the rule that it needs by default, then those that features allow.
    fn check_blocks(&self, findings: &mut Findings) {
        let rules = [Rule::Std140, Rule::Std430, Rule::Scalar];
        let mut checkers = rules.map(|rule| Checker::new(rule, Vectors::Relaxed));
        let mut seen = HashSet::new();
        for block in self.blocks() {
            let is_uniform = block.kind() == BlockKind::UniformBuffer;
            if block.kind() == BlockKind::Struct || !seen.insert((block.ty().handle(), is_uniform)) {
                continue;
            }
            let layout = match block.layout() {
                Ok(layout) => layout,
                Err(error) => {
                    findings.warning("no-layout", error.location(), error.kind());
                    continue;
                }
            };
            checkers.iter_mut().for_each(|checker| checker.violations.clear());
            let [std140, std430, scalar] = &mut checkers;
            let (feature, usual) = match (is_uniform && !std140.check(&layout), std430.check(&layout)) {
                (false, true) => continue,
                (true, true) => ("uniformBufferStandardLayout", std140),
                _ if !scalar.check(&layout) => {
                    for violation in scalar.violations.drain(..) {
                        findings.error("invalid-layout", violation.parent.location(), violation);
                    }
                    continue;
                }
                _ if block.kind() == BlockKind::Workgroup => {
                    ("workgroupMemoryExplicitLayoutScalarBlockLayout", std430)
                }
                _ => ("scalarBlockLayout", std430),
            };
            let example = usual
                .violations
                .first()
                .map(|first| format!(": {first}"))
                .unwrap_or_default();
            let name = block.name();
            let message = format_args!(
                "block `{}` needs the feature {feature}{example}",
                Printable(&name)
            );
            findings.warning("layout-needs-feature", block.ty().location(), message);
        }
    }
}
