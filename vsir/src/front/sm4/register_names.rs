//! Names the registers for a debugger, as a listing spells them.

use dxcontainer::sm4::{self, OperandKind as Kind};
use shader_common::Stage;

use super::Lifter;
use crate::{
    front::d3d::Bank,
    ir::{Mask, Operand},
};

impl Lifter<'_> {
    /// For after an input's declaration.
    #[cold]
    pub(super) fn show_input(&mut self, operand: &sm4::Operand<'_>) {
        let name = match operand.kind() {
            _ if !matches!(self.stage, Stage::Vertex | Stage::Pixel | Stage::Compute) => return,
            Kind::Input => format!("v{}", operand.index(0)),
            kind => kind.to_string(),
        };
        // What cannot be read is refused where the code reads it.
        if let Ok(value) = self.value(operand) {
            let lanes = Some(operand.mask())
                .filter(|lanes| !lanes.is_empty())
                .unwrap_or(Mask::X);
            self.out.show(name, Operand::new(value.register), lanes);
        }
    }

    /// For after an output's declaration.
    #[cold]
    pub(super) fn name_output(&mut self, operand: &sm4::Operand<'_>) {
        let (temp, name) = match operand.kind() {
            Kind::Output => (
                self.tables.varyings.output_temp(Bank::Output, operand.index(0)),
                format!("o{}", operand.index(0)),
            ),
            kind => (self.special_output(kind).ok(), kind.to_string()),
        };
        self.out
            .register_names()
            .into_iter()
            .zip(temp)
            .for_each(|(names, temp)| _ = names.temps.insert(temp, name.clone()));
    }

    /// For the end of the program.
    pub(super) fn name_registers(&mut self) {
        let Some(names) = self.out.register_names() else {
            return;
        };
        let counted = (0..).map_while(|number| Some((number, self.temps.get(number)?)));
        names.temps.extend(
            counted
                .chain(self.tables.uncounted_temps.iter())
                .map(|(number, temp)| (temp, format!("r{number}"))),
        );
        names.arrays.extend(
            self.tables
                .arrays
                .iter()
                .map(|(number, array)| (array, format!("x{number}"))),
        );
        names
            .arrays
            .extend(self.immediate_constants.map(|table| (table, "icb".to_owned())));
        names.shared.extend(
            self.tables
                .shared
                .iter()
                .map(|(number, memory)| (memory, format!("g{number}"))),
        );
    }
}
