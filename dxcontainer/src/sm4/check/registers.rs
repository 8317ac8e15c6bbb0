//! Operands against their declarations, and against what their instruction takes.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use shader_common::Stage;

use super::Report;
use crate::sm4::{
    Declaration, DeclarationView, Modifier, Opcode, Operand, OperandKind, RegisterRange, ValueType, Version,
};

/// How a `t`, `u` or `g` register is addressed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Typed,
    Raw,
    Structured,
}

/// What is known of a declared register.
#[derive(Clone, Default)]
struct Declared {
    /// The rows of an array or a constant buffer.
    length: Option<u32>,
    /// The registers of a model 5.1 range.
    range: Option<RangeInclusive<u32>>,
    layout: Option<Layout>,
}

type Table = HashMap<(OperandKind, u32), Declared>;

pub struct Registers {
    version: Version,
    shared: Table,
    /// The arrays, inputs and outputs, of which each hull phase has its own.
    local: Table,
    temps: u32,
}

impl Registers {
    pub fn new(version: Version) -> Self {
        Self {
            version,
            shared: Table::default(),
            local: Table::default(),
            temps: 0,
        }
    }

    pub fn declare(&mut self, declaration: &DeclarationView<'_>, report: &mut Report) {
        use Declaration as D;
        let sized = |length| Declared {
            length: Some(length),
            ..Declared::default()
        };
        let laid_out = |layout| Declared {
            layout: Some(layout),
            ..Declared::default()
        };
        let mut declared = match *declaration {
            D::Temps(count) => return self.temps = count,
            D::Input { operand, .. } | D::Output { operand, .. } => {
                return self.declare_varying(declaration, &operand, report);
            }
            // A size of 0 leaves a constant buffer's size open.
            D::ConstantBuffer {
                size: length @ 1.., ..
            }
            | D::IndexableTemp { length, .. } => sized(length),
            D::ImmediateConstantBuffer(words) => sized((words.len() / 4) as u32),
            D::Resource { .. } | D::UavTyped { .. } => laid_out(Layout::Typed),
            D::ResourceRaw { .. } | D::UavRaw { .. } | D::SharedRaw { .. } => laid_out(Layout::Raw),
            D::ResourceStructured { .. } | D::UavStructured { .. } | D::SharedStructured { .. } => {
                laid_out(Layout::Structured)
            }
            _ => Declared::default(),
        };
        let key = match (*declaration, declaration.range()) {
            (_, Some((kind, RegisterRange { id, first, last, .. }))) => {
                declared.range = self.version.has_ranges().then_some(first..=last);
                (kind, id)
            }
            (D::IndexableTemp { id, .. }, _) => (OperandKind::IndexableTemp, id),
            (D::ImmediateConstantBuffer(_), _) => (OperandKind::ImmediateConstantBuffer, 0),
            (D::SharedRaw { id, .. } | D::SharedStructured { id, .. }, _) => (OperandKind::SharedMemory, id),
            (D::Stream(id), _) => (OperandKind::Stream, id),
            (D::FunctionBody(id), _) => (OperandKind::FunctionBody, id),
            (D::Interface { id, .. }, _) => (OperandKind::Interface, id),
            _ => return,
        };
        let table = if key.0 == OperandKind::IndexableTemp {
            &mut self.local
        } else {
            &mut self.shared
        };
        if table.insert(key, declared).is_some() {
            report.error(
                "duplicate-declaration",
                format!("{} is declared twice", name(key)),
            );
        }
    }

    fn declare_varying(
        &mut self,
        declaration: &DeclarationView<'_>,
        operand: &Operand<'_>,
        report: &mut Report,
    ) {
        let is_output = matches!(declaration, Declaration::Output { .. });
        let wanted = if is_output { Class::Output } else { Class::Input };
        if class(operand.kind()) != wanted || operand.has_relative() {
            report.error(
                "operand-kind",
                format!("`{}` cannot declare `{}`", declaration.opcode(), operand.kind()),
            );
        }
        self.indices(operand, report);
        self.local
            .extend(key(operand).map(|key| (key, Declared::default())));
    }

    pub fn step(&mut self, opcode: Opcode, operands: &[Operand<'_>], report: &mut Report) {
        if matches!(
            opcode,
            Opcode::HsControlPointPhase | Opcode::HsForkPhase | Opcode::HsJoinPhase
        ) {
            (self.local, self.temps) = (Table::default(), 0);
        }
        for (position, (operand, ty)) in operands.iter().zip(opcode.operand_types()).enumerate() {
            let is_written = position < opcode.destinations().len();
            if let Err(wanted) = self.fits(operand, opcode, ty, is_written) {
                report.error(
                    "operand-kind",
                    format!("operand {} of `{opcode}` must be {wanted}", position + 1),
                );
            }
            self.usage(operand, report);
        }
    }

    /// If the instruction cannot take the operand, what it takes.
    fn fits(
        &self,
        operand: &Operand<'_>,
        opcode: Opcode,
        ty: ValueType,
        is_written: bool,
    ) -> Result<(), &'static str> {
        use OperandKind as K;
        let kind = operand.kind();
        let (fits, wanted) = match ty {
            ValueType::Resource => (matches!(kind, K::Resource | K::Uav | K::Rasterizer), "a resource"),
            ValueType::Sampler => (kind == K::Sampler, "a sampler"),
            ValueType::Memory if is_written => {
                (matches!(kind, K::Uav | K::SharedMemory), "a `u` or `g` register")
            }
            ValueType::Memory => (
                matches!(kind, K::Resource | K::Uav | K::SharedMemory),
                "a `t`, `u` or `g` register",
            ),
            ValueType::Label => (matches!(kind, K::Label | K::FunctionBody), "a label"),
            ValueType::Stream => (kind == K::Stream, "a stream"),
            ValueType::Interface => (kind == K::Interface, "an interface"),
            _ if is_written => {
                let is_writable = kind == K::Null || matches!(class(kind), Class::Temporary | Class::Output);
                (
                    is_writable && operand.modifier() == Modifier::None,
                    "a temporary or an output, without a modifier",
                )
            }
            _ => (
                matches!(class(kind), Class::Temporary | Class::Input | Class::Constant),
                "a value that can be read",
            ),
        };
        if !fits {
            return Err(wanted);
        }
        let declared = key(operand).and_then(|key| self.shared.get(&key)?.layout);
        match (declared, layout(opcode)) {
            (Some(declared), Some((needed, wanted))) if declared != needed => Err(wanted),
            _ => Ok(()),
        }
    }

    /// The recursion is bounded: the decoder refuses deeply nested indices.
    fn usage(&self, operand: &Operand<'_>, report: &mut Report) {
        use OperandKind as K;
        for relative in (0..3).filter_map(|n| operand.relative(n)) {
            if !matches!(
                class(relative.kind()),
                Class::Temporary | Class::Input | Class::Constant
            ) {
                report.error(
                    "operand-kind",
                    format!("`{}` cannot be an index", relative.kind()),
                );
            }
            self.usage(&relative, report);
        }
        let Some(key) = key(operand).filter(|_| self.indices(operand, report)) else {
            return;
        };
        match (key, self.local.get(&key).or_else(|| self.shared.get(&key))) {
            (_, Some(declared)) => bounds(operand, key, declared, report),
            ((K::Temp, number), _) if number < self.temps => {}
            ((K::Immediate32 | K::Immediate64 | K::Null | K::Rasterizer | K::Label | K::This, _), _) => {}
            _ => report.error("undeclared-register", format!("{} is not declared", name(key))),
        }
    }

    /// Whether the operand has as many indices as its register file.
    fn indices(&self, operand: &Operand<'_>, report: &mut Report) -> bool {
        use OperandKind::*;
        let range = usize::from(self.version.has_ranges());
        let has_vertices = matches!(
            self.version.stage(),
            Some(Stage::Geometry | Stage::Hull | Stage::Domain)
        );
        let expected = match operand.kind() {
            Input => 1 + usize::from(has_vertices),
            Sampler | Resource | Uav => 1 + range,
            ConstantBuffer => 2 + range,
            IndexableTemp | InputControlPoint | OutputControlPoint | Interface => 2,
            Temp
            | Output
            | ImmediateConstantBuffer
            | Label
            | Stream
            | FunctionBody
            | FunctionTable
            | FunctionInput
            | FunctionOutput
            | PatchConstant
            | This
            | SharedMemory => 1,
            _ => 0,
        };
        let (kind, found) = (operand.kind(), operand.index_count());
        if found != expected {
            report.error(
                "operand-kind",
                format!(
                    "in {}, `{kind}` takes {expected} indices, not {found}",
                    self.version
                ),
            );
        }
        found == expected
    }
}

#[derive(PartialEq, Eq)]
enum Class {
    Temporary,
    Input,
    Output,
    Constant,
    Other,
}

fn class(kind: OperandKind) -> Class {
    use OperandKind::*;
    match kind {
        Temp | IndexableTemp => Class::Temporary,
        Immediate32 | Immediate64 | ConstantBuffer | ImmediateConstantBuffer | This => Class::Constant,
        Output | Depth | DepthGreaterEqual | DepthLessEqual | OutputCoverage | StencilRef
        | FunctionOutput => Class::Output,
        Sampler | Resource | Uav | SharedMemory | Label | Null | Rasterizer | Stream | FunctionBody
        | FunctionTable | Interface => Class::Other,
        _ => Class::Input,
    }
}

/// The layout of memory that an instruction needs, and its description.
fn layout(opcode: Opcode) -> Option<(Layout, &'static str)> {
    use Opcode::*;
    match opcode {
        LdRaw | LdRawFeedback | StoreRaw => Some((Layout::Raw, "declared raw")),
        LdStructured | LdStructuredFeedback | StoreStructured => {
            Some((Layout::Structured, "declared structured"))
        }
        BufInfo => None,
        _ if opcode == StoreUavTyped || opcode.sources().contains(&ValueType::Resource) => {
            Some((Layout::Typed, "declared typed"))
        }
        _ => None,
    }
}

/// The register that the operand names, unless that is only known when the shader runs.
fn key(operand: &Operand<'_>) -> Option<(OperandKind, u32)> {
    let position = match operand.kind() {
        OperandKind::ImmediateConstantBuffer => return Some((operand.kind(), 0)),
        kind if class(kind) == Class::Input => operand.index_count().saturating_sub(1),
        _ => 0,
    };
    operand
        .relative(position)
        .is_none()
        .then(|| (operand.kind(), operand.index(position)))
}

fn name((kind, number): (OperandKind, u32)) -> String {
    let has_number = number != 0 || kind.name().len() <= 2 || kind == OperandKind::PatchConstant;
    if has_number {
        format!("`{kind}{number}`")
    } else {
        format!("`{kind}`")
    }
}

fn bounds(operand: &Operand<'_>, key: (OperandKind, u32), declared: &Declared, report: &mut Report) {
    let constant = |n| operand.relative(n).is_none().then(|| operand.index(n));
    if let Some((range, register)) = declared
        .range
        .as_ref()
        .zip(constant(1))
        .filter(|(range, it)| !range.contains(it))
    {
        let message = format!(
            "register {register} is outside {}, which is {}:{}",
            name(key),
            range.start(),
            range.end()
        );
        report.warning("out-of-range", message);
    }
    let row = operand.index_count().checked_sub(1).and_then(constant);
    if let Some((row, length)) = row.zip(declared.length).filter(|(row, length)| row >= length) {
        report.warning(
            "out-of-range",
            format!("index {row} is past the end of {}, which has {length}", name(key)),
        );
    }
}
