//! Instructions other than declarations.

use super::Printer;
use crate::sm4::{
    Extensions, Form, InfoType, Mask, OperandKind, ResourceDimension, ReturnType, Test, ValueType,
    model::Operation,
    spelling::{Role, SYNC_FLAGS},
};

impl Printer<'_> {
    pub(super) fn operation(&mut self, operation: &Operation) {
        let Operation { opcode, operands, .. } = operation;
        self.mnemonic(operation);

        // Arithmetic is done at the precision of its result, and fxc shows the sources that this converts.
        let destinations = opcode.destinations().len();
        let is_arithmetic = !opcode
            .operand_types()
            .any(|ty| matches!(ty, ValueType::Resource | ValueType::Memory));
        let result = operands
            .iter()
            .take(destinations)
            .find(|it| is_arithmetic && it.kind != OperandKind::Null);
        for (position, (operand, ty)) in operands.iter().zip(opcode.operand_types()).enumerate() {
            self.text(if position == 0 { " " } else { ", " });
            if position < destinations {
                self.operand(operand, Role::Destination, ty);
            } else {
                self.converted_operand(operand, Role::Source, ty, result.unwrap_or(operand).min_precision);
            }
        }
        if opcode.form() == Form::InterfaceCall {
            write!(self, "[{}]", operation.call_site);
        }
    }

    fn mnemonic(
        &mut self,
        &Operation {
            opcode,
            controls,
            ref extensions,
            ..
        }: &Operation,
    ) {
        self.text(opcode.mnemonic());
        match opcode.form() {
            Form::Test => self.text(if controls.test() == Test::Zero {
                "_z"
            } else {
                "_nz"
            }),
            Form::Sync => {
                for (_, name) in SYNC_FLAGS
                    .iter()
                    .filter(|row| controls.sync_flags().contains(row.0))
                {
                    write!(self, "_{name}");
                }
            }
            _ => {}
        }
        if extensions.offsets.is_some() {
            self.text("_aoffimmi");
        }
        if extensions.shape.is_some() || extensions.return_types.is_some() {
            self.text("_indexable");
        }
        // fxc puts the mask before the groups in parentheses, if there are any.
        let has_groups = *extensions != Extensions::default();
        if has_groups {
            self.precise(controls.precise());
            self.groups(extensions);
        }
        let result_type = match opcode.form() {
            Form::ResInfo => controls.resinfo_type(),
            Form::SampleInfo => controls.sample_info_type(),
            _ => InfoType::FLOAT,
        };
        if result_type != InfoType::FLOAT {
            write!(self, "_{result_type}");
        }
        if controls.saturate() && opcode.form() != Form::Sync {
            self.text("_sat");
        }
        if !has_groups {
            self.precise(controls.precise());
        }
    }

    fn precise(&mut self, mask: Mask) {
        match mask {
            Mask::NONE => {}
            Mask::ALL => self.text(" [precise]"),
            _ => write!(self, " [precise({mask})]"),
        }
    }

    fn groups(&mut self, extensions: &Extensions) {
        if let Some([u, v, w]) = extensions.offsets {
            write!(self, "({u},{v},{w})");
        }
        match extensions.shape {
            Some(shape) if shape.stride != 0 || shape.dimension == ResourceDimension::STRUCTURED_BUFFER => {
                write!(self, "({}, stride={})", shape.dimension, shape.stride);
            }
            Some(shape) => write!(self, "({})", shape.dimension),
            None => {}
        }
        if let Some(types) = extensions.return_types {
            self.return_types(types);
        }
    }

    pub(super) fn return_types(&mut self, [x, y, z, w]: [ReturnType; 4]) {
        write!(self, "({x},{y},{z},{w})");
    }
}
