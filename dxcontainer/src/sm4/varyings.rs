//! Which signature each declared input and output belongs to.

use shader_common::{Location, Stage};

use super::{Declaration, Opcode, Operand, OperandKind, Program, SystemName, spelling::SPECIAL_OUTPUTS};
use crate::parts::signature::SignatureKind;

/// A declaration that a signature has an element for.
pub(super) struct Varying<'a> {
    pub location: Location,
    pub kind: SignatureKind,
    pub stream: u32,
    pub operand: Operand<'a>,
    pub name: SystemName,
}

impl Varying<'_> {
    /// The register's number, which follows the vertex's where there is one. `oDepth` and the like have none.
    pub fn register(&self) -> Option<u32> {
        self.operand
            .index_count()
            .checked_sub(1)
            .map(|last| self.operand.index(last))
    }
}

/// Whether this is a hull shader without a control point phase, whose outputs are its inputs.
pub(super) fn passes_through(program: &Program<'_>) -> bool {
    program.stage() == Some(Stage::Hull)
        && !program
            .instructions()
            .flatten()
            .any(|it| it.code() == Opcode::HsControlPointPhase.code())
}

/// The varyings, in the order of the code. Whatever cannot be decoded is left out.
pub(super) fn varyings<'a>(program: &Program<'a>) -> impl Iterator<Item = Varying<'a>> {
    let (stage, passes_through) = (program.stage(), passes_through(program));
    let (mut stream, mut outputs) = (0, SignatureKind::Output);
    program.instructions().flatten().filter_map(move |instruction| {
        let opcode = Opcode::from_code(instruction.code())?;
        match opcode {
            Opcode::HsControlPointPhase => outputs = SignatureKind::Output,
            Opcode::HsForkPhase | Opcode::HsJoinPhase => outputs = SignatureKind::PatchConstant,
            _ => {}
        }
        let declaration = opcode.is_declaration().then(|| instruction.declaration())?.ok()?;
        if let Declaration::Stream(id) = declaration {
            stream = id;
        }
        let (Declaration::Input {
            operand,
            system_value,
            ..
        }
        | Declaration::Output {
            operand,
            system_value,
        }) = declaration
        else {
            return None;
        };
        let kind = match operand.kind() {
            OperandKind::Input | OperandKind::InputControlPoint => SignatureKind::Input,
            OperandKind::PrimitiveId if stage == Some(Stage::Geometry) => SignatureKind::Input,
            OperandKind::OutputControlPoint if passes_through => SignatureKind::Input,
            OperandKind::OutputControlPoint => SignatureKind::Output,
            OperandKind::PatchConstant => SignatureKind::PatchConstant,
            OperandKind::Output => outputs,
            kind if SPECIAL_OUTPUTS.iter().any(|row| row.0 == kind) => SignatureKind::Output,
            _ => return None,
        };
        Some(Varying {
            location: instruction.location(),
            kind,
            stream: if kind == SignatureKind::Output { stream } else { 0 },
            operand,
            name: system_value.map_or(SystemName::UNDEFINED, |value| value.name()),
        })
    })
}
