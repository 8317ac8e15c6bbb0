//! Turns the elements of the signatures into varyings.
//!
//! An element's Location is its register. Patch constants, and geometry streams after the first, have
//! registers with the same numbers again, so they take the Locations that are left.

use dxcontainer::parts::signature::SystemValue;
use shader_common::{BuiltIn, ScalarType, Stage, text::Printable};

use super::{
    outputs::Extra,
    system_values::{self, Side},
};
use crate::{
    Error, Options, Result,
    front::fixed_function::Rasteriser,
    ir::{Builder, InputId, Mask, OutputId, Place, TempId, Varying},
};

/// Direct3D has this many input registers, output registers and patch constants.
pub(crate) const REGISTERS: u32 = 32;
const MAX_ELEMENTS: u32 = 4 * REGISTERS;
const STREAMS: usize = 4;

shader_common::named_enum! {
    /// One of the register files that signatures describe.
    pub enum Bank {
        Input = "input",
        Output = "output",
        /// A hull shader's outputs or a domain shader's inputs per patch; a mesh shader's outputs per primitive.
        Patch = "patch_constant",
    }
}

/// Some of a bank's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RegisterSet(u32);

impl RegisterSet {
    /// `count` registers from `first` on, if all of them exist.
    pub(crate) fn range(first: u32, count: u32) -> Option<Self> {
        let exists = first.saturating_add(count) <= REGISTERS;
        exists.then(|| Self((((1_u64 << count) - 1) << first) as u32))
    }

    #[inline]
    pub(crate) fn contains(self, register: u32) -> bool {
        register < REGISTERS && self.0 >> register & 1 != 0
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(super) fn insert(&mut self, register: u32) {
        self.0 |= 1_u32.checked_shl(register).unwrap_or(0);
    }

    pub(super) fn iter(self) -> impl Iterator<Item = u32> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let register = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(register)
        })
    }
}

/// An element as a signature has it. One that spans several registers is a row for each.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// Empty for a register that only the code declares.
    pub semantic: String,
    pub semantic_index: u32,
    pub system_value: SystemValue,
    /// `f32`, `i32` or `u32`: a narrower type travels in a whole lane.
    pub scalar: ScalarType,
    /// Depth, coverage and the like have none.
    pub register: Option<u32>,
    pub lanes: Mask,
    pub stream: u32,
}

/// A row, and the varying that stands for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub bank: Bank,
    pub register: Option<u32>,
    /// Neighbouring lanes, at least one.
    pub lanes: Mask,
    pub stream: u8,
    pub system_value: SystemValue,
    pub semantic_index: u32,
    pub scalar: ScalarType,
    /// Its position among the inputs or among the outputs.
    pub varying: u32,
    /// Where it goes once the code declares it.
    pub place: Place,
    /// For an output that has no register, the temporary that holds it.
    pub temp: Option<TempId>,
}

impl Element {
    pub(crate) fn input(&self) -> InputId {
        InputId(self.varying)
    }

    pub(crate) fn output(&self) -> OutputId {
        OutputId(self.varying)
    }

    #[inline]
    pub(super) fn is_in(&self, bank: Bank, register: u32) -> bool {
        self.register == Some(register) && self.bank == bank
    }

    fn is_distance(&self) -> bool {
        matches!(
            self.place,
            Place::BuiltIn(BuiltIn::CLIP_DISTANCE | BuiltIn::CULL_DISTANCE)
        )
    }
}

/// What is known of one bank's registers.
#[derive(Clone, Debug, Default)]
pub(super) struct Registers {
    elements: u32,

    /// One past the highest register.
    pub count: u32,
    /// The input registers that the code declares.
    pub connected: RegisterSet,
    /// For a register that is just one input, which needs no correction, that input.
    pub plain_inputs: [Option<u16>; REGISTERS as usize],
    /// The temporary that is register 0 of an output bank. The others follow it.
    pub first_temp: TempId,
}

/// A shader's signatures.
#[derive(Debug)]
pub(crate) struct Varyings {
    pub(super) stage: Stage,
    pub(super) elements: Vec<Element>,
    pub(super) banks: [Registers; 3],
    pub(super) extras: Vec<Extra>,
    pub(super) rasteriser: Rasteriser,
    /// Whether the target has the built-in `SamplePosition`.
    pub(super) reads_sample_positions: bool,
    /// The bits of the highest tessellation factor that the hull shader allows itself.
    pub max_tess_factor: Option<u32>,
}

impl Default for Varyings {
    fn default() -> Self {
        Self {
            stage: Stage::Vertex,
            elements: Vec::new(),
            banks: Default::default(),
            extras: Vec::new(),
            rasteriser: Rasteriser::default(),
            reads_sample_positions: false,
            max_tess_factor: None,
        }
    }
}

/// The lanes from the first of a mask to its last, since a variable has no gaps.
fn span(row: &Row) -> Mask {
    match (row.register, row.lanes.lanes().next(), row.lanes.lanes().last()) {
        (Some(_), Some(first), Some(last)) => Mask::run(first, last + 1 - first),
        _ => Mask::X,
    }
}

impl Varyings {
    /// Starts another shader.
    pub(crate) fn reset(&mut self, stage: Stage) {
        self.stage = stage;
        self.elements.clear();
        self.banks = Default::default();
        self.extras.clear();
        self.rasteriser = Rasteriser::default();
        self.max_tess_factor = None;
    }

    #[inline]
    pub(crate) fn is_input(&self, bank: Bank) -> bool {
        bank == Bank::Input || bank == Bank::Patch && self.stage == Stage::Domain
    }

    #[inline]
    pub(super) fn bank(&self, bank: Bank) -> &Registers {
        &self.banks[bank as usize]
    }

    pub(super) fn side(&self, bank: Bank) -> Side {
        Side {
            stage: self.stage,
            bank,
            is_input: self.is_input(bank),
        }
    }

    /// The lanes of a register that the rows so far have.
    pub(crate) fn lanes_in(&self, bank: Bank, register: u32, stream: u32) -> Mask {
        let is_there =
            |element: &&Element| element.is_in(bank, register) && u32::from(element.stream) == stream;
        self.elements
            .iter()
            .filter(is_there)
            .fold(Mask::NONE, |lanes, element| lanes | element.lanes)
    }

    /// The position of the element that is this system value and has no register.
    pub(super) fn unregistered(&self, bank: Bank, value: SystemValue) -> Option<usize> {
        let is_it = |element: &Element| {
            element.bank == bank && element.register.is_none() && element.system_value == value
        };
        self.elements.iter().position(is_it)
    }

    /// Adds a row of a signature. Its varying is connected to nothing yet.
    #[inline]
    pub(crate) fn add(&mut self, out: &mut Builder, bank: Bank, row: Row) -> Result<Element> {
        let side = self.side(bank);
        let registers = &mut self.banks[bank as usize];
        let end = row.register.map_or(0, |register| register.saturating_add(1));
        if registers.elements == MAX_ELEMENTS {
            return Err(Error::invalid(format!(
                "the {bank} signature has more than {MAX_ELEMENTS} elements"
            )));
        }
        if end > REGISTERS || row.stream as usize >= STREAMS {
            return Err(Error::invalid(format!(
                "the signature's {} has a register or a stream that does not exist",
                Printable(&row.semantic)
            )));
        }

        registers.elements += 1;
        registers.count = registers.count.max(end);

        let lanes = span(&row);
        let varying = Varying {
            semantic: Some(row.semantic).filter(|name| !name.is_empty()),
            register: row.register.map(|register| register as u8),
            semantic_index: row.semantic_index,
            component: lanes.lanes().next().unwrap_or(0),
            per_vertex: side.has_vertices() && row.register.is_some(),
            patch: bank == Bank::Patch && self.stage != Stage::Mesh,
            per_primitive: bank == Bank::Patch && self.stage == Stage::Mesh,
            stream: row.stream as u8,
            ..Varying::new(Place::Nowhere, row.scalar, lanes.count())
        };
        let element = Element {
            bank,
            register: row.register,
            lanes,
            stream: varying.stream,
            system_value: row.system_value,
            semantic_index: row.semantic_index,
            scalar: row.scalar,
            varying: if side.is_input {
                out.input(varying).0
            } else {
                out.output(varying).0
            },
            place: Place::Nowhere,
            temp: None,
        };
        self.elements.push(element);
        Ok(element)
    }

    /// Decides where each element goes, once all have been added, and makes the outputs' temporaries.
    pub(crate) fn place(&mut self, out: &mut Builder, options: &Options) -> Result<()> {
        for at in 0..self.elements.len() {
            self.elements[at].place = self.place_of(&self.elements[at], options);
        }
        if matches!(
            self.stage,
            Stage::Hull | Stage::Domain | Stage::Geometry | Stage::Mesh
        ) {
            self.separate_locations();
        }
        for element in &self.elements {
            self.describe(out, element);
        }

        for bank in [Bank::Output, Bank::Patch] {
            if !self.is_input(bank) {
                let registers = &mut self.banks[bank as usize];
                registers.first_temp = out.temps(registers.count);
            }
        }
        self.reads_sample_positions = options.target.profile().sample_positions;

        if !matches!(self.stage, Stage::Pixel | Stage::Mesh) && !out.stays_on_direct3d {
            self.repeat_outputs(out, options);
        }
        if options.is_rasterized(self.stage) {
            self.rasteriser = Rasteriser::new(options);
            if let Some(wanted) = &options.stream_output {
                if self.stage == Stage::Mesh {
                    return Err(Error::invalid("a mesh shader has no stream output"));
                }
                self.capture(out, wanted)?;
            }
        }
        Ok(())
    }

    fn place_of(&self, element: &Element, options: &Options) -> Place {
        // A built-in can be in only one stream. The first one keeps it.
        let is_free = |&place: &Place| {
            let has_it = |other: &Element| {
                other.bank == element.bank && other.stream != element.stream && other.place == place
            };
            self.stage != Stage::Geometry || !self.elements.iter().any(has_it)
        };
        let builtin = system_values::builtin(element.system_value, self.side(element.bank), options);
        let builtin = builtin.map(Place::BuiltIn).filter(is_free);
        builtin
            .or(element.register.map(Place::Location))
            .unwrap_or(Place::Nowhere)
    }

    /// Moves each register of the patch constants, or of a later stream, to the lowest free Location.
    ///
    /// Direct3D gives a hull shader and its domain shader the same two signatures, so they come to the same result.
    fn separate_locations(&mut self) {
        let vertices = if self.stage == Stage::Domain {
            Bank::Input
        } else {
            Bank::Output
        };
        // One set of registers for each stream, then one for the patch constants.
        let group_of = |element: &Element| match element.bank {
            Bank::Patch => Some(STREAMS),
            bank => (bank == vertices).then_some(element.stream.into()),
        };
        let mut groups = [RegisterSet::default(); STREAMS + 1];
        for element in &self.elements {
            if let (Some(group), Place::Location(register)) = (group_of(element), element.place) {
                groups[group].insert(register);
            }
        }

        // A mesh shader's primitives follow all of its vertices' registers.
        let first = if self.stage == Stage::Mesh {
            self.bank(Bank::Output).count
        } else {
            0
        };
        let mut free = (first..).filter(|&location| !groups[0].contains(location));
        let mut locations = [[0; REGISTERS as usize]; STREAMS + 1];
        for (registers, locations) in groups.iter().zip(&mut locations).skip(1) {
            for (register, location) in registers.iter().zip(&mut free) {
                locations[register as usize] = location;
            }
        }
        for element in &mut self.elements {
            if let (Some(group @ 1..), Place::Location(register)) = (group_of(element), element.place) {
                element.place = Place::Location(locations[group][register as usize]);
            }
        }
    }

    /// Fills in what an element's place says about its varying.
    fn describe(&self, out: &mut Builder, element: &Element) {
        let is_input = self.is_input(element.bank);
        let all = out.declarations_mut();
        let varyings = if is_input {
            &mut all.inputs
        } else {
            &mut all.outputs
        };
        let varying = &mut varyings[element.varying as usize];

        varying.element = match element.system_value {
            SystemValue::CLIP_DISTANCE | SystemValue::CULL_DISTANCE => self.distance_offset(element),
            SystemValue::POSITION => varying.component,
            value if element.bank == Bank::Patch && matches!(element.place, Place::BuiltIn(_)) => {
                system_values::factor_element(value, element.semantic_index)
            }
            _ => 0,
        };
        // A mesh shader is linked by semantic, so each of its elements is a variable.
        if matches!(element.place, Place::Location(_)) && self.stage != Stage::Mesh {
            varying.whole = self.carrier(element);
        }
        varying.invariant = element.place == Place::BuiltIn(BuiltIn::POSITION) && self.stage != Stage::Hull;

        // The next stage may read any output, but an unwritten render target must stay as it is.
        // Distances are all there or none is, so that their array is the same in every stage.
        if element.is_distance() || !is_input && self.stage != Stage::Pixel {
            varying.place = element.place;
        }
    }

    /// A clip or cull element's place in its array: they follow each other by semantic index.
    fn distance_offset(&self, element: &Element) -> u8 {
        let array = |each: &Element| (each.bank, each.system_value, each.stream);
        let order = |each: &Element| (each.semantic_index, each.register, each.lanes.bits());
        let is_earlier = |other: &&Element| array(other) == array(element) && order(other) < order(element);
        let earlier = self.elements.iter().filter(is_earlier);
        earlier.fold(0_u8, |sum, other| sum.saturating_add(other.lanes.count()))
    }
}
