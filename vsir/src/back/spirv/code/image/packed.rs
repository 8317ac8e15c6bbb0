//! Texel buffers on a target that has none: storage buffers whose format the code itself decodes.

use shader_common::ScalarType::{F32, I32, U32};
use spirv_types::spirv::{GlslStd450Op as Glsl, LoopControl, MemorySemantics, Op as Spv, Scope};

use crate::{
    Result,
    back::{
        plan::formats::{Channels, Encoding},
        spirv::{
            code::{
                arithmetic::{float_to_integer, pack_half, unpack_half},
                memory::{Memory, Purpose},
            },
            emitter::Emitter,
            registers::Registers,
            value::{Lane, Lanes, Value},
        },
    },
    ir::{Mask, Op, Operand},
};

/// What a read gives for the channels that a format lacks.
pub(super) fn default_texel(channels: Channels) -> [Lane; 4] {
    let one = if channels.scalar() == F32 {
        1_f32.to_bits()
    } else {
        1
    };
    [0, 0, 0, one].map(Lane::immediate)
}

/// A storage buffer whose elements are one texel each, or one word of several small texels.
pub(super) struct PackedBuffer {
    memory: Memory,
    channels: Channels,
}

impl PackedBuffer {
    pub fn named_by(
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        op: Op,
        object: &Operand,
        channels: Channels,
    ) -> Result<Self> {
        let memory = Memory::named_by(emitter, registers, op, object)?;
        Ok(Self { memory, channels })
    }

    /// How many texels share a word, if several do.
    fn per_word(&self) -> Option<u64> {
        Some(u64::from(32 / self.channels.texel_bits())).filter(|&count| count > 1)
    }

    /// The words of one element.
    fn element_words(&self) -> Mask {
        Mask::run(0, self.memory.layout.stride as u8)
    }

    /// How many texels there are.
    pub fn length(&self, emitter: &mut Emitter) -> Value {
        let elements = self.memory.element_count(emitter);
        self.per_word().map_or(elements, |count| {
            emitter.apply_constant(Spv::IMul, elements, count)
        })
    }

    pub fn read(&self, emitter: &mut Emitter, texel: Value) -> [Lane; 4] {
        let element = self
            .per_word()
            .map_or(texel, |count| emitter.apply_constant(Spv::UDiv, texel, count));
        let mut words = self
            .memory
            .load(emitter, element.lane(0), Lane::ZERO, self.element_words());
        if let Some(count) = self.per_word() {
            let place = emitter.apply_constant(Spv::UMod, texel, count);
            let word = emitter.assemble_lane(words[0], U32);
            let shift = emitter.apply_constant(Spv::IMul, place, self.channels.texel_bits().into());
            words[0] = emitter.apply(Spv::ShiftRightLogical, [word, shift]).lane(0);
        }

        let mut lanes = default_texel(self.channels);
        let mut position = 0;
        for (lane, &bits) in lanes.iter_mut().zip(self.channels.bits) {
            let word = words[position as usize / 32];
            *lane = decode_channel(emitter, word, position % 32, bits, self.channels.encoding);
            position += bits;
        }
        lanes
    }

    pub fn write(&self, emitter: &mut Emitter, texel: Value, lanes: &Lanes) {
        let mut words = [Lane::ZERO; 4];
        let mut position = 0;
        for (&lane, &bits) in lanes.iter().zip(self.channels.bits) {
            let word = &mut words[position as usize / 32];
            if bits == 32 {
                *word = lane;
            } else {
                let field = encode_channel(emitter, lane, bits, self.channels.encoding);
                let operands = [
                    emitter.assemble_lane(*word, U32),
                    emitter.cast(field, U32),
                    emitter.uint(position % 32),
                    emitter.uint(bits),
                ];
                *word = emitter.apply(Spv::BitFieldInsert, operands).lane(0);
            }
            position += bits;
        }

        if let Some(count) = self.per_word() {
            return self.store_in_word(emitter, texel, count, words[0]);
        }
        let mask = self.element_words();
        let stored = words.into_iter().take(mask.count().into()).collect();
        self.memory
            .store(emitter, texel.lane(0), Lane::ZERO, mask, &stored);
    }

    /// Other invocations may be writing the rest of the word, so it is swapped until it holds the texel.
    fn store_in_word(&self, emitter: &mut Emitter, texel: Value, per_word: u64, field: Lane) {
        let element = emitter.apply_constant(Spv::UDiv, texel, per_word);
        let Some(address) = self
            .memory
            .address(emitter, element.lane(0), Lane::ZERO, Purpose::Writing)
        else {
            return;
        };
        let place = emitter.apply_constant(Spv::UMod, texel, per_word);
        let offset = emitter.apply_constant(Spv::IMul, place, self.channels.texel_bits().into());
        let field = emitter.assemble_lane(field, U32);
        let bits = emitter.uint(self.channels.texel_bits());
        let scope = emitter.uint(Scope::Device as u32).word();
        let relaxed = emitter.uint(MemorySemantics::RELAXED.bits()).word();

        emitter.only_if(address.is_inside, |emitter| {
            let pointer = self.memory.pointer(emitter, &address.path, 1).0;
            let [header, test, swap, done] = [(); 4].map(|()| emitter.module.id());
            emitter.code(Spv::Branch, &[header.0]);

            emitter.begin_block(header);
            emitter.code(Spv::LoopMerge, &[done.0, swap.0, LoopControl::NONE.bits()]);
            emitter.code(Spv::Branch, &[test.0]);

            // WGSL's swap may fail for no reason, so its result proves nothing. A fresh load does.
            emitter.begin_block(test);
            let old = emitter.op(Spv::AtomicLoad, U32, 1, &[pointer, scope, relaxed]);
            let new = emitter.apply(Spv::BitFieldInsert, [old, field, offset, bits]);
            let is_there = emitter.compare(Spv::IEqual, old, new);
            emitter.code(Spv::BranchConditional, &[is_there.word(), done.0, swap.0]);

            emitter.begin_block(swap);
            let operands = [pointer, scope, relaxed, relaxed, new.word(), old.word()];
            emitter.op(Spv::AtomicCompareExchange, U32, 1, &operands);
            emitter.code(Spv::Branch, &[header.0]);

            emitter.begin_block(done);
        });
    }
}

/// The greatest value of a normalised channel.
fn scale(encoding: Encoding, bits: u32) -> f64 {
    let magnitude_bits = bits - u32::from(encoding == Encoding::Snorm);
    f64::from((1_u32 << magnitude_bits) - 1)
}

fn decode_channel(emitter: &mut Emitter, word: Lane, offset: u32, bits: u32, encoding: Encoding) -> Lane {
    if bits == 32 {
        return word;
    }
    let is_signed = matches!(encoding, Encoding::Snorm | Encoding::Sint);
    let extract = if is_signed {
        Spv::BitFieldSExtract
    } else {
        Spv::BitFieldUExtract
    };
    let word = emitter.assemble_lane(word, if is_signed { I32 } else { U32 });
    let operands = [word, emitter.uint(offset), emitter.uint(bits)];
    let field = emitter.apply(extract, operands);

    match encoding {
        Encoding::Uint | Encoding::Sint => field.lane(0),
        Encoding::Float if bits == 16 => unpack_half(emitter, field.lane(0)),
        // The small floats are halves without their sign and their lowest bits.
        Encoding::Float => {
            let half = emitter.apply_constant(Spv::ShiftLeftLogical, field, (15 - bits).into());
            unpack_half(emitter, half.lane(0))
        }
        Encoding::Unorm | Encoding::Snorm => {
            let convert = if is_signed {
                Spv::ConvertSToF
            } else {
                Spv::ConvertUToF
            };
            let number = emitter.op(convert, F32, 1, &[field.word()]);
            let scale = emitter.float_like(number, scale(encoding, bits));
            let lowest = emitter.float_like(number, -1.0);
            let mut scaled = emitter.apply(Spv::FDiv, [number, scale]);
            // The two lowest signed codes both mean -1.
            if is_signed {
                scaled = emitter.glsl(Glsl::FMax, [scaled, lowest]);
            }
            scaled.lane(0)
        }
    }
}

/// A channel's bits. Values outside its range are clamped, as Direct3D does.
fn encode_channel(emitter: &mut Emitter, lane: Lane, bits: u32, encoding: Encoding) -> Value {
    match encoding {
        Encoding::Float if bits == 16 => pack_half(emitter, lane),
        Encoding::Float => {
            let value = emitter.assemble_lane(lane, F32);
            let half = pack_half(emitter, lane);
            let is_negative = emitter.compare_constant(Spv::FOrdLessThan, value, 0);
            let zero = emitter.uint(0);
            let field = emitter.apply_constant(Spv::ShiftRightLogical, half, (15 - bits).into());
            emitter.select(is_negative, zero, field)
        }
        Encoding::Uint => emitter.clamp_index(lane, (1 << bits) - 1),
        Encoding::Sint => {
            let value = emitter.assemble_lane(lane, I32);
            let half_range = 1_i64 << (bits - 1);
            clamp_signed(emitter, value, -half_range, half_range - 1)
        }
        Encoding::Unorm | Encoding::Snorm => {
            let value = emitter.assemble_lane(lane, F32);
            let highest = scale(encoding, bits);
            let factor = emitter.float_like(value, highest);
            let scaled = emitter.apply(Spv::FMul, [value, factor]);
            let rounded = emitter.glsl(Glsl::RoundEven, [scaled]);

            let number = float_to_integer(emitter, rounded, I32);
            let lowest = if encoding == Encoding::Snorm {
                -highest
            } else {
                0.0
            };
            clamp_signed(emitter, number, lowest as i64, highest as i64)
        }
    }
}

fn clamp_signed(emitter: &mut Emitter, value: Value, lowest: i64, highest: i64) -> Value {
    let lowest = emitter.constant_like(value, lowest as u64);
    let highest = emitter.constant_like(value, highest as u64);
    emitter.glsl(Glsl::SClamp, [value, lowest, highest])
}
