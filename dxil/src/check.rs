//! Judges a module.

use std::collections::HashSet;

use shader_common::{Code, Diagnostic, Limits, Location, Stage};

use crate::{
    BlockId, Body, Error, Module, Op, Operation, Result, ValueId,
    shader::{EntryPoint, ResourceClass, ShaderModel, SignatureKind},
};

const UNREADABLE: Code = Code::new("dxil-unreadable");
const UNKNOWN_OPERATION: Code = Code::new("dxil-unknown-operation");
const ARGUMENTS: Code = Code::new("dxil-arguments");
const MODEL: Code = Code::new("dxil-model");
const ENTRY_POINT: Code = Code::new("dxil-entry-point");
const SIGNATURE: Code = Code::new("dxil-signature");
const RESOURCE_OVERLAP: Code = Code::new("dxil-resource-overlap");
const PHI: Code = Code::new("dxil-phi");

/// Every finding about a `DXIL` part or bare bitcode that is at `offset` in its file.
///
/// All code and all of the shader's metadata must decode. Operations must exist in the shader model, have
/// their arguments and name elements that are there. Elements must fit their registers, ranges of
/// resources must not overlap, and a phi must open its block and name exactly that block's predecessors.
pub fn check(data: &[u8], offset: usize, limits: &Limits) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if let Err(error) =
        Module::parse(data, offset, limits).and_then(|module| check_module(&module, &mut findings))
    {
        findings.push(unreadable(&error));
    }
    findings
}

fn unreadable(error: &Error) -> Diagnostic {
    Diagnostic::error(UNREADABLE, error.location(), error.kind().to_string())
}

struct Checker<'a> {
    module: &'a Module,
    model: ShaderModel,
    /// How many elements each signature has. A library's differ from function to function.
    elements: Option<[usize; 3]>,
    findings: &'a mut Vec<Diagnostic>,
}

fn check_module(module: &Module, findings: &mut Vec<Diagnostic>) -> Result<()> {
    let mut checker = Checker {
        module,
        model: module.shader_model()?,
        elements: None,
        findings,
    };
    let entry = module.entry_point()?;
    if checker.model.stage != Stage::Library {
        checker.entry_point(&entry)?;
    }
    for &class in ResourceClass::ALL {
        checker.ranges(&entry, class)?;
    }

    let mut body = Body::default();
    for function in module.definitions() {
        match module.read_body(function, &mut body) {
            Ok(()) => checker.code(&body),
            Err(error) => checker.findings.push(unreadable(&error)),
        }
    }
    Ok(())
}

impl Checker<'_> {
    fn error(&mut self, code: Code, location: Location, message: impl Into<String>) {
        self.findings.push(Diagnostic::error(code, location, message));
    }

    fn entry_point(&mut self, entry: &EntryPoint<'_>) -> Result<()> {
        if !entry
            .function
            .is_some_and(|function| self.module.function(function).has_body())
        {
            self.error(ENTRY_POINT, entry.location(), "the entry point has no code");
        }
        let has_properties = match self.model.stage {
            Stage::Compute => entry.threads()?.is_some(),
            Stage::Geometry => entry.geometry()?.is_some(),
            Stage::Hull => entry.hull()?.is_some(),
            Stage::Domain => entry.domain()?.is_some(),
            Stage::Mesh => entry.mesh()?.is_some(),
            Stage::Amplification => entry.amplification()?.is_some(),
            _ => true,
        };
        if !has_properties {
            self.error(
                ENTRY_POINT,
                entry.location(),
                format!(
                    "the entry point does not say how its {} stage runs",
                    self.model.stage
                ),
            );
        }

        let mut counts = [0; 3];
        for (&kind, count) in SignatureKind::ALL.iter().zip(&mut counts) {
            for element in entry.signature(kind)? {
                let element = element?;
                let (row, column) = element.start.unwrap_or_default();
                if element.id as usize != *count {
                    self.error(
                        SIGNATURE,
                        element.location(),
                        format!("element {count} has the id {}", element.id),
                    );
                }
                if row.saturating_add(element.rows) > 32 || column.saturating_add(element.columns) > 4 {
                    self.error(
                        SIGNATURE,
                        element.location(),
                        format!("element {count} does not fit 32 registers of 4 lanes"),
                    );
                }
                *count += 1;
            }
        }
        self.elements = Some(counts);
        Ok(())
    }

    fn ranges(&mut self, entry: &EntryPoint<'_>, class: ResourceClass) -> Result<()> {
        let mut resources = entry.resources(class)?.collect::<Result<Vec<_>>>()?;
        // A library may leave the register to the linker.
        resources.retain(|resource| resource.register.index != u32::MAX);
        resources.sort_by_key(|resource| (resource.register.space, resource.register.index));
        for [before, after] in resources.array_windows() {
            let reaches = before.count.is_none_or(|count| {
                after.register.index - before.register.index.min(after.register.index) < count
            });
            if before.register.space == after.register.space && reaches {
                let message = format!(
                    "the ranges that start at {} and at {} overlap",
                    before.register, after.register
                );
                self.error(RESOURCE_OVERLAP, after.location(), message);
            }
        }
        Ok(())
    }

    fn code(&mut self, body: &Body) {
        let blocks = (0..body.block_count() as u32).map(BlockId);
        let edges: HashSet<_> = blocks
            .clone()
            .flat_map(|from| body.successors(from).map(move |to| (from, to)))
            .collect();
        let mut predecessors = vec![0; body.block_count()];
        edges.iter().for_each(|(_, to)| predecessors[to.index()] += 1);

        for block in blocks {
            let mut is_start = true;
            for index in body.block(block) {
                let operation = &body.instructions()[index].operation;
                if let Operation::Phi { incoming } = *operation {
                    let named: HashSet<_> = body
                        .edges(incoming)
                        .iter()
                        .map(|edge| (edge.block, block))
                        .collect();
                    if !is_start || named.len() != predecessors[block.index()] || !named.is_subset(&edges) {
                        self.error(
                            PHI,
                            body.location(index),
                            "a phi must open its block, and have a value for each predecessor",
                        );
                    }
                    continue;
                }
                is_start = false;
                if let Some((op, arguments)) = self.module.op(body, operation) {
                    self.call(body, op, arguments, body.location(index));
                }
            }
        }
    }

    fn call(&mut self, body: &Body, op: Op, arguments: &[ValueId], location: Location) {
        let Some(info) = op.info() else {
            return self.findings.push(Diagnostic::warning(
                UNKNOWN_OPERATION,
                location,
                format!("{op} is unknown"),
            ));
        };
        if arguments.len() != info.argument_count {
            return self.error(
                ARGUMENTS,
                location,
                format!(
                    "{op} takes {} arguments, not {}",
                    info.argument_count,
                    arguments.len()
                ),
            );
        }
        if self.model.major == 6 && self.model.minor < info.first_model.into() {
            self.error(
                MODEL,
                location,
                format!(
                    "{op} needs shader model 6.{}, and this is {}",
                    info.first_model, self.model
                ),
            );
        }

        let kind = match op {
            Op::LOAD_INPUT
            | Op::EVAL_SNAPPED
            | Op::EVAL_SAMPLE_INDEX
            | Op::EVAL_CENTROID
            | Op::ATTRIBUTE_AT_VERTEX => SignatureKind::Input,
            Op::STORE_OUTPUT | Op::LOAD_OUTPUT_CONTROL_POINT | Op::STORE_VERTEX_OUTPUT => {
                SignatureKind::Output
            }
            Op::LOAD_PATCH_CONSTANT | Op::STORE_PATCH_CONSTANT | Op::STORE_PRIMITIVE_OUTPUT => {
                SignatureKind::PatchOrPrimitive
            }
            _ => return,
        };
        let id = self.module.scope_of(body).scalar(arguments[0]);
        if self
            .elements
            .is_some_and(|counts| id.is_none_or(|id| id >= counts[kind as usize] as u64))
        {
            self.error(
                SIGNATURE,
                location,
                format!("{op} names no element of the {kind} signature"),
            );
        }
    }
}
