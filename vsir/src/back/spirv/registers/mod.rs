//! Gives untyped registers typed SPIR-V values.
//!
//! Each lane of each temporary remembers where its bits are: in an immediate, or in a component of some
//! SPIR-V value. A move only copies that knowledge. Casts, extracts and shuffles are written when an
//! operation needs them, and variables are touched only where control flow joins. Code for an operation
//! calls [`Registers::read`] and [`Registers::write`], and sees none of this.

mod arrays;
mod constants;
mod descriptor;
mod driver;
mod temps;
mod varyings;

use shader_common::{
    ScalarType::{self, I32, I64, U32},
    Stage,
};
use spirv_types::{builder::Id, spirv::GlslStd450Op as Glsl};

use self::{arrays::Arrays, temps::Temps};
pub use self::{descriptor::Descriptor, driver::DriverBuffer, varyings::spread};
use super::{
    emitter::Emitter,
    globals::Globals,
    value::{Lane, Lanes, Value, is_wide},
};
use crate::{
    Error, Result,
    back::plan::Plan,
    ir::{Index, Mask, Modifiers, Operand, Register},
};

const SIGN: Modifiers = Modifiers::ABS.union(Modifiers::NEGATE);

/// The state of the registers that have any, in buffers that are kept between shaders.
#[derive(Debug, Default)]
pub struct RegisterFiles {
    temps: Temps,
    pub arrays: Arrays,
    pub driver: DriverBuffer,
}

/// Reads sources and writes destinations, whatever their register.
pub struct Registers<'a> {
    pub plan: &'a Plan<'a>,
    pub globals: &'a Globals,
    pub files: &'a mut RegisterFiles,
    /// The position of the program's block that is being written.
    pub position: u32,
    /// The variable for the invocation's number in its patch or workgroup, if the program declares none.
    invocation_number: Option<Id>,
    /// A fault met while reading an operand. Reading cannot fail, which keeps it fast, so this waits for
    /// the instruction's end.
    failure: Option<Error>,
}

impl<'a> Registers<'a> {
    pub fn new(plan: &'a Plan<'a>, globals: &'a Globals, files: &'a mut RegisterFiles) -> Self {
        files.temps.reset(plan.declarations.temps);
        files.arrays.reset(plan.declarations);
        files.driver.clear();
        Self {
            plan,
            globals,
            files,
            position: 0,
            invocation_number: None,
            failure: None,
        }
    }

    /// A source at some positions, as one value.
    pub fn read(
        &mut self,
        emitter: &mut Emitter,
        source: &Operand,
        positions: Mask,
        scalar: ScalarType,
    ) -> Value {
        // One lane of a temporary is the most common source of all.
        if let Register::Temp(temp) = source.register
            && positions.count() == 1
            && !source.modifiers.intersects(SIGN)
        {
            let lane = source.swizzle.packed(positions).at(0);
            let lane = self.files.temps.read(temp, Mask::lane(lane))[usize::from(lane)];
            return emitter.assemble_lane(lane, scalar);
        }
        self.read_any(emitter, source, positions, scalar)
    }

    #[inline(never)]
    fn read_any(
        &mut self,
        emitter: &mut Emitter,
        source: &Operand,
        positions: Mask,
        scalar: ScalarType,
    ) -> Value {
        let lanes = match self.at_hand(source, positions) {
            Some(lanes) => lanes,
            None => self.fetch(emitter, source, positions, scalar),
        };
        emitter.assemble(&lanes, scalar)
    }

    /// A source's lanes after its modifiers, which take them for `scalar`s. Immediates stay immediates.
    pub fn lanes(
        &mut self,
        emitter: &mut Emitter,
        source: &Operand,
        positions: Mask,
        scalar: ScalarType,
    ) -> Lanes {
        match self.at_hand(source, positions) {
            Some(lanes) => lanes,
            None => self.fetch(emitter, source, positions, scalar),
        }
    }

    /// A source's lanes, if it is one that a second look costs no new instruction.
    pub fn peek(&mut self, emitter: &mut Emitter, source: &Operand, positions: Mask) -> Option<Lanes> {
        if matches!(source.register, Register::Input(..)) && self.plan.stage == Stage::Compute {
            return Some(self.fetch(emitter, source, positions, U32));
        }
        self.at_hand(source, positions)
    }

    /// A source's first position, as an integer.
    #[inline]
    pub fn integer(&mut self, emitter: &mut Emitter, source: &Operand) -> Lane {
        self.lanes(emitter, source, Mask::X, U32).repeated()[0]
    }

    /// An index's value.
    #[inline]
    pub fn index(&mut self, emitter: &mut Emitter, index: Index) -> Lane {
        let Some(relative) = index.relative else {
            return Lane::immediate(index.offset);
        };
        let lane = relative.lane();
        let lanes = self.files.temps.read(relative.temp(), Mask::lane(lane));
        emitter.offset(lanes[usize::from(lane)], index.offset)
    }

    /// Writes one lane for each lane of the destination's mask.
    #[inline(always)]
    pub fn write(&mut self, emitter: &mut Emitter, destination: &Operand, lanes: &Lanes) {
        match destination.register {
            Register::Temp(temp) => self.files.temps.write(temp, destination.mask, lanes),
            Register::Output(output, vertex) => {
                self.write_output(emitter, output, vertex, destination.mask, lanes)
            }
            Register::Array(array, row) => {
                let row = self.index(emitter, row);
                self.files
                    .arrays
                    .write(emitter, self.plan, array, row, destination.mask, lanes);
            }
            // The first keeps nothing, and the verifier lets no other be a destination.
            Register::Null
            | Register::Immediate(_)
            | Register::Input(..)
            | Register::Constant { .. }
            | Register::Driver(..)
            | Register::Resource(..)
            | Register::Shared(_)
            | Register::Function(_) => {}
        }
    }

    /// Starts a block, or the code after a call.
    #[inline]
    pub fn begin_segment(&mut self, emitter: &mut Emitter) {
        self.files.temps.begin_segment(emitter, self.plan.scan);
    }

    /// Ends a block, or the code before a call.
    #[inline]
    pub fn end_segment(&mut self, emitter: &mut Emitter) {
        self.files.temps.end_segment(emitter, self.plan.scan);
    }

    /// Ends the translation after this instruction. Until then the lane stands in for what is missing.
    #[cold]
    pub fn fail(&mut self, error: Error) -> Lane {
        self.failure.get_or_insert(error);
        Lane::ZERO
    }

    /// The first fault since the last call.
    #[inline]
    pub fn check(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// A source's lanes at some positions, if they need no instruction.
    #[inline(always)]
    fn at_hand(&self, source: &Operand, positions: Mask) -> Option<Lanes> {
        let swizzle = source.swizzle;
        if source.modifiers.intersects(SIGN) {
            None
        } else if let Register::Temp(temp) = source.register {
            let all = self.files.temps.read(temp, swizzle.lanes_at(positions));
            Some(Lanes::pick(all, swizzle, positions))
        } else if let Register::Immediate(words) = &source.register {
            Some(Lanes::pick_with(
                |lane| Lane::immediate(words[lane]),
                swizzle,
                positions,
            ))
        } else {
            None
        }
    }

    /// As [`Registers::lanes`], for a source that may need instructions.
    #[inline(never)]
    fn fetch(
        &mut self,
        emitter: &mut Emitter,
        source: &Operand,
        positions: Mask,
        scalar: ScalarType,
    ) -> Lanes {
        let all = self.register_lanes(emitter, source, source.swizzle.lanes_at(positions));
        if source.modifiers.intersects(SIGN) {
            let lanes = Lanes::pick(&all, source.swizzle, positions);
            return modify(emitter, &lanes, source.modifiers, scalar);
        }
        Lanes::pick(&all, source.swizzle, positions)
    }

    /// A register's four lanes, of which those in `wanted` are right.
    #[inline(always)]
    fn register_lanes(&mut self, emitter: &mut Emitter, source: &Operand, wanted: Mask) -> [Lane; 4] {
        match source.register {
            Register::Temp(temp) => *self.files.temps.read(temp, wanted),
            Register::Immediate(words) => words.map(Lane::immediate),
            Register::Constant { buffer, element, row } => {
                let non_uniform = source.modifiers.contains(Modifiers::NON_UNIFORM);
                self.constant_row(emitter, buffer, element, non_uniform, row, wanted)
            }
            Register::Input(input, vertex) => self.read_input(emitter, input, vertex, wanted),
            Register::Output(output, vertex) => self.read_output(emitter, output, vertex, wanted),
            Register::Array(array, row) => {
                let row = self.index(emitter, row);
                self.files.arrays.read(emitter, self.plan, array, row)
            }
            Register::Driver(value, slot) => {
                let value = self.plan.declarations.driver_values[value.index()];
                let slot = self.index(emitter, slot);
                self.files.driver.read(emitter, value, slot)
            }
            // The verifier lets none of these be a value.
            Register::Null | Register::Resource(..) | Register::Shared(_) | Register::Function(_) => {
                [Lane::ZERO; 4]
            }
        }
    }
}

/// Takes the absolute value and negates, as the modifiers say: as floats if `scalar` is one, else as signed.
pub fn modify(emitter: &mut Emitter, lanes: &Lanes, modifiers: Modifiers, scalar: ScalarType) -> Lanes {
    let signed = if scalar.is_float() {
        scalar
    } else if is_wide(scalar) {
        I64
    } else {
        I32
    };
    if let Some(words) = lanes.as_immediates().filter(|_| !is_wide(scalar)) {
        let fold = |&word: &u32| Lane::immediate(modify_word(word, modifiers, scalar.is_float()));
        return words[..lanes.len()].iter().map(fold).collect();
    }

    // Negation gives the same bits for either sign, so it needs no cast.
    let is_absolute = modifiers.contains(Modifiers::ABS);
    let stays_unsigned = !is_absolute && signed == I32 && lanes.scalar() != Some(I32);
    let mut value = emitter.assemble(lanes, if stays_unsigned { U32 } else { signed });
    if is_absolute {
        value = emitter.glsl(if signed.is_float() { Glsl::FAbs } else { Glsl::SAbs }, [value]);
    }
    if modifiers.contains(Modifiers::NEGATE) {
        value = emitter.negate(value);
    }
    value.lanes()
}

fn modify_word(mut word: u32, modifiers: Modifiers, is_float: bool) -> u32 {
    const SIGN_BIT: u32 = 1 << 31;
    if modifiers.contains(Modifiers::ABS) {
        word = if is_float {
            word & !SIGN_BIT
        } else {
            (word as i32).unsigned_abs()
        };
    }
    if modifiers.contains(Modifiers::NEGATE) {
        word = if is_float {
            word ^ SIGN_BIT
        } else {
            word.wrapping_neg()
        };
    }
    word
}
