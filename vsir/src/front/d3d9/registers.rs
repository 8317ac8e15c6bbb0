//! The registers that the code writes. Each gets a temporary when it is first named.

use d3d9::{Address, File, Source};

use super::Context;
use crate::ir::{ArrayId, Builder, Index, Operand, Register, TempId, TempLane};

const TEMPS: usize = 32;
const TEXTURES: usize = 8;
const OUTPUTS: usize = 16;
const COLORS: usize = 4;

/// Where each file starts among the slots. The single registers and the spare one come last.
const FIRST_TEXTURE: usize = TEMPS;
const FIRST_OUTPUT: usize = FIRST_TEXTURE + TEXTURES;
const FIRST_COLOR: usize = FIRST_OUTPUT + OUTPUTS;
const FIRST_SINGLE: usize = FIRST_COLOR + COLORS;
const SPARE: usize = FIRST_SINGLE + 7;

pub(super) struct Registers {
    slots: [Option<TempId>; SPARE + 1],
    /// All of `o`, if the code indexes it.
    output_array: Option<ArrayId>,
    /// In a model 1 pixel shader, the colour is `r0`.
    color_is_temp: bool,
}

impl Registers {
    pub fn new(out: &mut Builder, context: Context<'_>) -> Self {
        let output_array = context
            .survey
            .indexes_outputs
            .then(|| out.array(OUTPUTS as u32, 4));
        if let (Some(array), Some(names)) = (output_array, out.register_names()) {
            names.arrays.insert(array, File::Output.name().to_owned());
        }
        Self {
            slots: [None; _],
            output_array,
            color_is_temp: context.is_model_1_pixel(),
        }
    }

    #[cold]
    fn declare(&mut self, out: &mut Builder, slot: usize, register: d3d9::Register) -> TempId {
        let temp = out.temps(1);
        if let Some(names) = out.register_names() {
            names.temps.insert(temp, register.to_string());
        }
        *self.slots[slot].insert(temp)
    }

    /// The temporary of a register that the survey has accepted as one that is written.
    #[inline]
    pub fn temp(&mut self, out: &mut Builder, register: d3d9::Register) -> TempId {
        let number = usize::from(register.number);
        let slot = match register.file {
            File::Temp => number,
            File::PixelColor if self.color_is_temp => {
                return self.temp(out, d3d9::Register::new(File::Temp, 0));
            }
            File::Texture => FIRST_TEXTURE + number,
            File::TexCoordOutput | File::Output => FIRST_OUTPUT + number,
            File::VertexColor | File::PixelColor => FIRST_COLOR + number,
            File::Position => FIRST_SINGLE,
            File::Fog => FIRST_SINGLE + 1,
            File::PointSize => FIRST_SINGLE + 2,
            File::Depth => FIRST_SINGLE + 3,
            File::Address => FIRST_SINGLE + 4,
            File::LoopCounter => FIRST_SINGLE + 5,
            File::Predicate => FIRST_SINGLE + 6,
            File::Input
            | File::Constant
            | File::Integer
            | File::Sampler
            | File::Boolean
            | File::PixelPosition
            | File::Face
            | File::Label => SPARE,
        };
        self.slots[slot].unwrap_or_else(|| self.declare(out, slot, register))
    }

    /// The one register of a file.
    pub fn single(&mut self, out: &mut Builder, file: File) -> Operand {
        Operand::temp(self.temp(out, d3d9::Register::new(file, 0)))
    }

    /// A temporary that lasts from one instruction to the next.
    pub fn spare(&mut self, out: &mut Builder) -> Operand {
        Operand::temp(*self.slots[SPARE].get_or_insert_with(|| out.temps(1)))
    }

    /// A register's number, plus the lane of `a0` or the `aL` that an address names.
    pub fn index(&mut self, out: &mut Builder, number: u16, address: Option<Address>) -> Index {
        let lane = |address: Address| match address.register.file {
            File::LoopCounter => 0,
            _ => address.swizzle.at(0),
        };
        Index {
            offset: number.into(),
            relative: address.map(|address| TempLane::new(self.temp(out, address.register), lane(address))),
        }
    }

    /// Where a register that is written lies.
    #[inline]
    pub fn written(
        &mut self,
        out: &mut Builder,
        register: d3d9::Register,
        address: Option<Address>,
    ) -> Operand {
        match (register.file, self.output_array) {
            (File::Output, Some(array)) => {
                Register::Array(array, self.index(out, register.number, address)).into()
            }
            _ => Operand::temp(self.temp(out, register)),
        }
    }

    /// The lanes of `p0` that a source picks, before any `!`.
    pub fn predicate(&mut self, out: &mut Builder, source: &Source) -> Operand {
        Operand {
            swizzle: source.swizzle,
            ..self.single(out, File::Predicate)
        }
    }
}
