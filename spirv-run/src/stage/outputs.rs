//! Gathers what each vertex or pixel leaves in its outputs.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::varyings::Element;
use crate::{
    code::Action, error::Result, limits, machine::Batch, outcome::Output, program::Program, shape::bits_of,
};

pub(super) struct Outputs {
    /// Each element with its words, invocation after invocation.
    elements: Vec<(Element, Vec<AtomicU32>)>,
    is_written: Vec<AtomicBool>,
}

fn words_in_row(element: &Element) -> usize {
    element.cells.len() * usize::from(bits_of(element.scalar).div_ceil(32))
}

impl Outputs {
    pub fn new(program: &Program, mut elements: Vec<Element>, invocations: u64) -> Result<Self> {
        // A block of built-ins declares more than a shader writes.
        let code = &program.code;
        let is_move = |op: &&crate::code::Op| matches!(op.action, Action::Move { is_output: true });
        let moved: std::collections::HashSet<_> = code
            .ops
            .iter()
            .filter(is_move)
            .map(|op| code.slots(op)[0])
            .collect();
        elements.retain(|element| {
            let is_written = |cell: &super::varyings::Cell| {
                let port = &program.outputs[cell.port];
                let variable = &code.variables[port.variable as usize];
                variable.is_addressed
                    || moved.contains(&variable.first.plus(port.leaves[cell.leaf].offset / 4))
            };
            element.builtin.is_none() || element.cells.iter().flatten().any(is_written)
        });

        let row: usize = elements.iter().map(words_in_row).sum();
        limits::OUTPUT_BYTES.check(invocations * (4 * row as u64 + 1))?;
        let with_words = |element: Element| {
            let words = (0..invocations as usize * words_in_row(&element))
                .map(|_| AtomicU32::new(0))
                .collect();
            (element, words)
        };
        Ok(Self {
            elements: elements.into_iter().map(with_words).collect(),
            is_written: (0..invocations).map(|_| false.into()).collect(),
        })
    }

    /// `rows` has each lane that counts, with the number of its vertex or pixel.
    pub fn collect(&self, program: &Program, batch: &Batch, rows: &[(usize, usize)]) {
        rows.iter()
            .for_each(|&(_, row)| self.is_written[row].store(true, Relaxed));
        for (element, words) in &self.elements {
            let width = words_in_row(element);
            let halves = usize::from(bits_of(element.scalar).div_ceil(32));
            for (component, cell) in element.cells.iter().enumerate() {
                let Some(cell) = cell else { continue };
                let port = &program.outputs[cell.port];
                let variable = &program.code.variables[port.variable as usize];
                for &(lane, row) in rows {
                    let value = batch.read_leaf(variable, lane, port.leaves[cell.leaf]);
                    for half in 0..halves {
                        words[row * width + component * halves + half]
                            .store((value >> (32 * half)) as u32, Relaxed);
                    }
                }
            }
        }
    }

    pub fn finish(self) -> Vec<Output> {
        let is_written: std::sync::Arc<[bool]> =
            self.is_written.into_iter().map(AtomicBool::into_inner).collect();
        let output = |(element, words): (Element, Vec<AtomicU32>)| Output {
            components: element.cells.len(),
            key: element.keys[0].clone(),
            name: element.name,
            location: element.location,
            builtin: element.builtin,
            scalar: element.scalar,
            words: words.into_iter().map(AtomicU32::into_inner).collect(),
            is_written: is_written.clone(),
        };
        self.elements.into_iter().map(output).collect()
    }
}
