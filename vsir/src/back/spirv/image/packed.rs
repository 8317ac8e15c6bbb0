//! Texel buffers on a target that has none: storage buffers whose format the code itself decodes.

use shader_common::ScalarType::{F32, I32, U32};
use spirv_types::spirv::{GlslStd450Op as Glsl, LoopControl, Op as Spv, Scope};

use super::formats::{Channels, Encoding};
use crate::{
    Result,
    back::spirv::{
        Writer,
        memory::Memory,
        values::{Lane, Lanes, Value},
    },
    ir::{Image, Mask, Op, Operand},
};

/// The greatest value of a normalised channel.
fn scale(encoding: Encoding, bits: u32) -> f64 {
    f64::from((1_u32 << (bits - u32::from(encoding == Encoding::Snorm))) - 1)
}

/// What a read gives for the channels that a format lacks.
pub(super) fn default_texel(channels: Channels) -> [Lane; 4] {
    let one = if channels.scalar() == F32 {
        1_f32.to_bits()
    } else {
        1
    };
    [0, 0, 0, one].map(Lane::immediate)
}

impl Writer<'_> {
    /// The channels of an image that has become a storage buffer.
    pub(super) fn packed_channels(&self, image: &Image) -> Option<Channels> {
        let is_packed = image.dimension == shader_common::Dimension::Buffer && !self.profile.all_images;
        image.format.filter(|_| is_packed).and_then(Channels::of)
    }

    pub(super) fn packed_length(&mut self, object: &Operand, channels: Channels) -> Result<Value> {
        let memory = self.memory(Op::ImageSize, object)?;
        let (count, per_word) = (self.element_count(&memory), 32 / channels.texel_bits());
        Ok(if per_word > 1 {
            self.apply_constant(Spv::IMul, count, per_word.into())
        } else {
            count
        })
    }

    pub(super) fn read_packed(
        &mut self,
        object: &Operand,
        channels: Channels,
        texel: Value,
    ) -> Result<[Lane; 4]> {
        let (memory, texel_bits) = (self.memory(Op::Fetch, object)?, channels.texel_bits());
        let per_word = u64::from(32 / texel_bits);
        let element = if per_word > 1 {
            self.apply_constant(Spv::UDiv, texel, per_word)
        } else {
            texel
        };
        let mut words = self.load_words(
            &memory,
            element.lane(0),
            Lane::ZERO,
            Mask::run(0, memory.layout.stride as u8),
        );
        if per_word > 1 {
            let place = self.apply_constant(Spv::UMod, texel, per_word);
            let (word, shift) = (
                self.assemble_lane(words[0], U32),
                self.apply_constant(Spv::IMul, place, texel_bits.into()),
            );
            words[0] = self.apply(Spv::ShiftRightLogical, [word, shift]).lane(0);
        }
        let (mut lanes, mut position) = (default_texel(channels), 0);
        for (lane, &bits) in lanes.iter_mut().zip(channels.bits) {
            *lane = self.decode_channel(
                words[position as usize / 32],
                position % 32,
                bits,
                channels.encoding,
            );
            position += bits;
        }
        Ok(lanes)
    }

    fn decode_channel(&mut self, word: Lane, offset: u32, bits: u32, encoding: Encoding) -> Lane {
        if bits == 32 {
            return word;
        }
        let is_signed = matches!(encoding, Encoding::Snorm | Encoding::Sint);
        let (op, scalar) = if is_signed {
            (Spv::BitFieldSExtract, I32)
        } else {
            (Spv::BitFieldUExtract, U32)
        };
        let operands = [
            self.assemble_lane(word, scalar),
            self.uint(offset),
            self.uint(bits),
        ];
        let field = self.apply(op, operands);
        match encoding {
            Encoding::Uint | Encoding::Sint => field.lane(0),
            // The small floats are halves without their sign and their lowest bits.
            Encoding::Float => {
                let half = if bits < 16 {
                    self.apply_constant(Spv::ShiftLeftLogical, field, (15 - bits).into())
                } else {
                    field
                };
                self.unpack_half(half.lane(0))
            }
            Encoding::Unorm | Encoding::Snorm => {
                let number = self.op(
                    if is_signed {
                        Spv::ConvertSToF
                    } else {
                        Spv::ConvertUToF
                    },
                    F32,
                    1,
                    &[field.word()],
                );
                let (scale, lowest) = (
                    self.float_like(number, scale(encoding, bits)),
                    self.float_like(number, -1.0),
                );
                let scaled = self.apply(Spv::FDiv, [number, scale]);
                if is_signed {
                    self.glsl(Glsl::FMax, [scaled, lowest])
                } else {
                    scaled
                }
                .lane(0)
            }
        }
    }

    pub(super) fn write_packed(
        &mut self,
        object: &Operand,
        channels: Channels,
        texel: Value,
        lanes: &Lanes,
    ) -> Result<()> {
        let memory = self.memory(Op::WriteTexel, object)?;
        let (mut words, mut position) = ([Lane::ZERO; 4], 0);
        for (&lane, &bits) in lanes.iter().zip(channels.bits) {
            let word = &mut words[position as usize / 32];
            *word = if bits == 32 {
                lane
            } else {
                let field = self.encode_channel(lane, bits, channels.encoding);
                let operands = [
                    self.assemble_lane(*word, U32),
                    self.cast(field, U32),
                    self.uint(position % 32),
                    self.uint(bits),
                ];
                self.apply(Spv::BitFieldInsert, operands).lane(0)
            };
            position += bits;
        }
        if channels.texel_bits() < 32 {
            self.store_in_word(&memory, texel, channels.texel_bits(), words[0]);
            return Ok(());
        }
        let count = memory.layout.stride as usize;
        self.store_words(
            &memory,
            texel.lane(0),
            Lane::ZERO,
            Mask::run(0, count as u8),
            &words[..count].iter().copied().collect(),
        );
        Ok(())
    }

    /// Other invocations may be writing the rest of the word, so it is swapped until it holds the texel.
    fn store_in_word(&mut self, memory: &Memory, texel: Value, bits: u32, field: Lane) {
        let per_word = u64::from(32 / bits);
        let element = self.apply_constant(Spv::UDiv, texel, per_word);
        let Some(address) = self.address(memory, element.lane(0), Lane::ZERO, false) else {
            return;
        };
        let place = self.apply_constant(Spv::UMod, texel, per_word);
        let offset = self.apply_constant(Spv::IMul, place, bits.into());
        let (field, bits) = (self.assemble_lane(field, U32), self.uint(bits));
        let (scope, relaxed) = (self.uint(Scope::Device as u32).word(), self.uint(0).word());
        self.only_if(address.is_inside, |this| {
            let pointer = this.memory_pointer(memory, &address.path, 1).0;
            let [header, test, swap, done] = [(); 4].map(|()| this.out.id());
            this.code(Spv::Branch, &[header.0]);
            this.begin_block(header);
            this.code(Spv::LoopMerge, &[done.0, swap.0, LoopControl::NONE.bits()]);
            this.code(Spv::Branch, &[test.0]);
            this.begin_block(test);
            let old = this.op(Spv::AtomicLoad, U32, 1, &[pointer, scope, relaxed]);
            let new = this.apply(Spv::BitFieldInsert, [old, field, offset, bits]);
            // WGSL's swap may fail for no reason, so its result proves nothing.
            let is_there = this.compare(Spv::IEqual, old, new);
            this.code(Spv::BranchConditional, &[is_there.word(), done.0, swap.0]);
            this.begin_block(swap);
            let operands = [pointer, scope, relaxed, relaxed, new.word(), old.word()];
            this.op(Spv::AtomicCompareExchange, U32, 1, &operands);
            this.code(Spv::Branch, &[header.0]);
            this.begin_block(done);
        });
    }

    /// A channel's bits. Values outside its range are clamped, as Direct3D does.
    fn encode_channel(&mut self, lane: Lane, bits: u32, encoding: Encoding) -> Value {
        let half_range = 1_i64 << (bits - 1);
        match encoding {
            Encoding::Float if bits == 16 => self.pack_halves(lane, Lane::ZERO),
            Encoding::Float => {
                let (value, half) = (self.assemble_lane(lane, F32), self.pack_halves(lane, Lane::ZERO));
                let is_negative = self.compare_constant(Spv::FOrdLessThan, value, 0);
                let (zero, field) = (
                    self.uint(0),
                    self.apply_constant(Spv::ShiftRightLogical, half, (15 - bits).into()),
                );
                self.select(is_negative, zero, field)
            }
            Encoding::Uint => self.clamp_index(lane, (1 << bits) - 1),
            Encoding::Sint => {
                let value = self.assemble_lane(lane, I32);
                let (low, high) = (
                    self.constant_like(value, -half_range as u64),
                    self.constant_like(value, (half_range - 1) as u64),
                );
                self.glsl(Glsl::SClamp, [value, low, high])
            }
            Encoding::Unorm | Encoding::Snorm => {
                let (value, limit) = (self.assemble_lane(lane, F32), scale(encoding, bits));
                let factor = self.float_like(value, limit);
                let scaled = self.apply(Spv::FMul, [value, factor]);
                let rounded = self.glsl(Glsl::RoundEven, [scaled]);
                let number = self.float_to_integer(rounded, I32);
                let low = if encoding == Encoding::Snorm {
                    -(limit as i64)
                } else {
                    0
                };
                let (low, high) = (
                    self.constant_like(number, low as u64),
                    self.constant_like(number, limit as u64),
                );
                self.glsl(Glsl::SClamp, [number, low, high])
            }
        }
    }
}
