//! Turns the elements of the signatures into varyings.
//!
//! An element's Location is its register. Patch constants follow the control points' Locations, and each
//! geometry stream follows the one before it.

use dxcontainer::{
    Name,
    parts::signature::{self, ComponentType, SignatureKind, SignatureView, SystemValue},
};
use shader_common::{BuiltIn, ScalarType, Stage};

use super::Lifter;
use crate::{
    Error, Result,
    ir::{InputId, Mask, OutputId, Place, TempId, Varying},
};

/// Direct3D has this many `v` and `o` registers.
pub(super) const REGISTERS: usize = 32;
const MAX_ELEMENTS: usize = 4 * REGISTERS;
const STREAMS: u32 = 4;

/// One of the register files that signatures describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bank {
    Input,
    Output,
    /// A hull shader's outputs, or a domain shader's inputs.
    Patch,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Element {
    pub bank: Bank,
    pub register: Option<u8>,
    pub lanes: Mask,
    pub stream: u8,
    pub system_value: SystemValue,
    /// Its position among the inputs or among the outputs.
    pub varying: u32,
    /// Where it goes once the code declares it.
    pub place: Place,
    /// For an output that has no register, the temporary that holds it.
    pub temp: Option<TempId>,
}

impl Element {
    pub(super) fn input(&self) -> InputId {
        InputId(self.varying)
    }

    pub(super) fn output(&self) -> OutputId {
        OutputId(self.varying)
    }
}

/// What is known of one bank's registers.
#[derive(Clone, Debug, Default)]
pub(super) struct Registers {
    /// Its elements are these of the table.
    pub elements: std::ops::Range<usize>,
    /// One bit for each register that the code declares, and for each in an index range.
    pub declared: u32,
    pub indexed: u32,
    /// For a register that is just one plain input, that input's position plus 1.
    pub plain_input: [u8; REGISTERS],
    /// The temporary that is register 0 of an output bank, and how many registers there are.
    pub temps: (TempId, u32),
}

#[derive(Debug, Default)]
pub(super) struct Varyings {
    banks: [Registers; 3],
    /// The stream that output declarations are for.
    pub stream: u8,
    pub point_size: Option<OutputId>,
}

impl std::ops::Index<Bank> for Varyings {
    type Output = Registers;

    fn index(&self, bank: Bank) -> &Registers {
        &self.banks[bank as usize]
    }
}

impl std::ops::IndexMut<Bank> for Varyings {
    fn index_mut(&mut self, bank: Bank) -> &mut Registers {
        &mut self.banks[bank as usize]
    }
}

type Source<'a> = signature::Element<Name<'a>>;

fn register_count(signature: &SignatureView<'_>, stream: u32) -> u32 {
    let registers = signature
        .elements()
        .filter(|element| element.stream == stream)
        .filter_map(|element| element.register);
    registers
        .map(|register| register.min(REGISTERS as u32) + 1)
        .max()
        .unwrap_or(0)
}

fn lanes_of(element: &Source<'_>) -> Mask {
    let bits = element.mask & 15;
    if element.register.is_none() || bits == 0 {
        return Mask::X;
    }
    let first = bits.trailing_zeros() as u8;
    Mask::run(first, 8 - bits.leading_zeros() as u8 - first)
}

/// A clip or cull element's place in its array: they follow each other by semantic index.
fn distance_offset(signature: &SignatureView<'_>, element: &Source<'_>) -> u8 {
    let order = |each: &Source<'_>| (each.semantic_index, each.register, each.mask);
    let earlier = signature.elements().filter(|other| {
        (other.system_value, other.stream) == (element.system_value, element.stream)
            && order(other) < order(element)
    });
    earlier.fold(0_u8, |sum, other| sum.saturating_add(lanes_of(&other).count()))
}

impl Lifter<'_> {
    pub(super) fn read_signatures(&mut self) -> Result<()> {
        self.read_signature(Bank::Input, SignatureKind::Input, 0)?;
        self.read_signature(Bank::Output, SignatureKind::Output, 0)?;
        if matches!(self.stage, Stage::Hull | Stage::Domain) {
            let control_points = if self.stage == Stage::Hull {
                Bank::Output
            } else {
                Bank::Input
            };
            self.read_signature(
                Bank::Patch,
                SignatureKind::PatchConstant,
                self.varyings[control_points].temps.1,
            )?;
        }
        if self.options.point_size && self.options.is_rasterized(self.stage) {
            self.varyings.point_size = Some(self.out.output(Varying::new(
                Place::BuiltIn(BuiltIn::POINT_SIZE),
                ScalarType::F32,
                1,
            )));
        }
        Ok(())
    }

    pub(super) fn is_input(&self, bank: Bank) -> bool {
        bank == Bank::Input || bank == Bank::Patch && self.stage == Stage::Domain
    }

    fn read_signature(&mut self, bank: Bank, kind: SignatureKind, first_location: u32) -> Result<()> {
        let signature = &SignatureView::of(&self.container, kind)?;
        if signature.len() > MAX_ELEMENTS {
            return Err(Error::invalid(format!(
                "the {} signature has more than {MAX_ELEMENTS} elements",
                signature.kind()
            )));
        }
        let (start, mut registers) = (self.tables.elements.len(), 0);
        for element in signature.elements() {
            if element
                .register
                .is_some_and(|register| register >= REGISTERS as u32)
                || element.stream >= STREAMS
            {
                return Err(Error::invalid(format!(
                    "the signature's {} has a register or a stream that does not exist",
                    element.semantic
                )));
            }
            registers = registers.max(element.register.map_or(0, |register| register + 1));
            let earlier_streams: u32 = (0..element.stream)
                .map(|stream| register_count(signature, stream))
                .sum();
            self.add_element(bank, signature, &element, first_location + earlier_streams)?;
        }
        self.varyings[bank].elements = start..self.tables.elements.len();
        let temps = self.out.temps(if self.is_input(bank) { 0 } else { registers });
        self.varyings[bank].temps = (temps, registers);
        Ok(())
    }

    fn add_element(
        &mut self,
        bank: Bank,
        signature: &SignatureView<'_>,
        element: &Source<'_>,
        first_location: u32,
    ) -> Result<()> {
        let (is_input, lanes, stream) = (self.is_input(bank), lanes_of(element), element.stream as u8);
        let system_value = if element.register.is_none() {
            element.effective_system_value()
        } else {
            element.system_value
        };
        let mut builtin = self.builtin(bank, system_value, element.semantic_index);
        if let Some((wanted, _)) = builtin {
            // A built-in can be in only one stream.
            let is_taken = |other: &Element| {
                other.bank == bank && other.stream != stream && other.place == Place::BuiltIn(wanted)
            };
            builtin = builtin
                .filter(|_| self.stage != Stage::Geometry || !self.tables.elements.iter().any(is_taken));
        }
        let place = match (builtin, element.register) {
            (Some((builtin, _)), _) => Place::BuiltIn(builtin),
            (None, Some(register)) => Place::Location(first_location + register),
            (None, None) => Place::Nowhere,
        };
        let is_distance = matches!(
            system_value,
            SystemValue::CLIP_DISTANCE | SystemValue::CULL_DISTANCE
        );
        let has_vertices = if is_input {
            self.stage != Stage::Vertex && self.stage != Stage::Pixel
        } else {
            self.stage == Stage::Hull
        };
        let scalar = match element.component_type {
            ComponentType::U32 | ComponentType::U16 => ScalarType::U32,
            ComponentType::I32 | ComponentType::I16 => ScalarType::I32,
            ComponentType::F32 | ComponentType::F16 | ComponentType::UNKNOWN => ScalarType::F32,
            other => {
                return Err(Error::unsupported(format!(
                    "the signature's {}, of type {other},",
                    element.semantic
                )));
            }
        };
        // The next stage may read any output, but an unwritten render target must stay as it is.
        // Distances are all there or none is, so that their array is the same in every stage.
        let is_always_there = is_distance && builtin.is_some() || !is_input && self.stage != Stage::Pixel;
        let component = lanes.lanes().next().unwrap_or(0);
        let first_element = match system_value {
            _ if is_distance => distance_offset(signature, element),
            SystemValue::POSITION => component,
            _ => builtin.map_or(0, |(_, at)| at),
        };
        let is_also_plain =
            is_distance && builtin.is_some() && !is_input && self.is_read_at_a_location(element);
        let (semantic, all) = (
            element.semantic.to_str().into_owned(),
            self.out.declarations_mut(),
        );
        let varyings = if is_input {
            &mut all.inputs
        } else {
            &mut all.outputs
        };
        let (varying, register) = (
            varyings.len() as u32,
            element.register.map(|register| register as u8),
        );
        varyings.push(Varying {
            semantic: Some(semantic),
            semantic_index: element.semantic_index,
            component,
            element: first_element,
            per_vertex: has_vertices && bank != Bank::Patch && element.register.is_some(),
            patch: bank == Bank::Patch,
            stream,
            invariant: place == Place::BuiltIn(BuiltIn::POSITION) && self.stage != Stage::Hull,
            ..Varying::new(
                if is_always_there { place } else { Place::Nowhere },
                scalar,
                lanes.count(),
            )
        });
        self.tables.elements.push(Element {
            bank,
            register,
            lanes,
            stream,
            system_value,
            varying,
            place,
            temp: None,
        });
        if let (true, Some(register)) = (is_also_plain, element.register) {
            self.copy_last_output(Place::Location(first_location + register));
        }
        Ok(())
    }

    /// Gives the latest element a second output, in another place.
    fn copy_last_output(&mut self, place: Place) {
        if let Some(&last) = self.tables.elements.last() {
            let copy = Varying {
                place,
                ..self.out.declarations().outputs[last.output().index()].clone()
            };
            self.tables.elements.push(Element {
                varying: self.out.output(copy).0,
                place,
                ..last
            });
        }
    }

    /// Whether the next stage takes this element as an ordinary varying, as wgpu's pixel shaders take distances.
    fn is_read_at_a_location(&self, element: &Source<'_>) -> bool {
        self.options
            .next_stage
            .iter()
            .flat_map(|next| &next.inputs)
            .any(|input| {
                let is_same = input
                    .semantic
                    .as_ref()
                    .is_some_and(|name| element.semantic.eq_ignore_ascii_case(name));
                is_same && input.semantic_index == Some(element.semantic_index) && input.location.is_some()
            })
    }

    /// The built-in that a system value is here, and the element of it. Elsewhere it is an ordinary varying.
    fn builtin(&self, bank: Bank, value: SystemValue, semantic_index: u32) -> Option<(BuiltIn, u8)> {
        let (is_input, stage) = (self.is_input(bank), self.stage);
        let is_pixel_input = is_input && stage == Stage::Pixel;
        let is_between_stages =
            bank != Bank::Patch && stage != if is_input { Stage::Vertex } else { Stage::Pixel };
        let meets_rasteriser = is_pixel_input || !is_input && self.options.is_rasterized(stage);
        let index = semantic_index.min(u8::MAX.into()) as u8;
        let builtin = match value {
            SystemValue::POSITION if is_pixel_input => BuiltIn::FRAG_COORD,
            SystemValue::POSITION if is_between_stages => BuiltIn::POSITION,
            SystemValue::CLIP_DISTANCE | SystemValue::CULL_DISTANCE
                if is_input && !self.options.target.profile().components =>
            {
                return None;
            }
            SystemValue::CLIP_DISTANCE if is_between_stages => BuiltIn::CLIP_DISTANCE,
            SystemValue::CULL_DISTANCE if is_between_stages => BuiltIn::CULL_DISTANCE,
            SystemValue::RENDER_TARGET_ARRAY_INDEX if meets_rasteriser => BuiltIn::LAYER,
            SystemValue::VIEWPORT_ARRAY_INDEX if meets_rasteriser => BuiltIn::VIEWPORT_INDEX,
            SystemValue::VERTEX_ID if is_input && stage == Stage::Vertex => BuiltIn::VERTEX_INDEX,
            SystemValue::INSTANCE_ID if is_input && stage == Stage::Vertex => BuiltIn::INSTANCE_INDEX,
            SystemValue::PRIMITIVE_ID if is_pixel_input || !is_input && stage == Stage::Geometry => {
                BuiltIn::PRIMITIVE_ID
            }
            SystemValue::IS_FRONT_FACE if is_pixel_input => BuiltIn::FRONT_FACING,
            SystemValue::SAMPLE_INDEX if is_pixel_input => BuiltIn::SAMPLE_ID,
            _ if bank != Bank::Patch => return None,
            SystemValue::QUAD_EDGE_TESS_FACTOR | SystemValue::TRI_EDGE_TESS_FACTOR => {
                return Some((BuiltIn::TESS_LEVEL_OUTER, index));
            }
            SystemValue::QUAD_INSIDE_TESS_FACTOR | SystemValue::TRI_INSIDE_TESS_FACTOR => {
                return Some((BuiltIn::TESS_LEVEL_INNER, index));
            }
            SystemValue::LINE_DENSITY_TESS_FACTOR => BuiltIn::TESS_LEVEL_OUTER,
            SystemValue::LINE_DETAIL_TESS_FACTOR => return Some((BuiltIn::TESS_LEVEL_OUTER, 1)),
            _ => return None,
        };
        Some((builtin, 0))
    }

    /// The elements that are in one register.
    pub(super) fn elements_in(&self, bank: Bank, register: u32) -> impl Iterator<Item = usize> + use<'_> {
        let is_in = move |&at: &usize| {
            self.tables.elements[at]
                .register
                .is_some_and(|own| u32::from(own) == register)
        };
        self.varyings[bank].elements.clone().filter(is_in)
    }
}
