//! Loads, stores and atomics on buffers, counters, shared memory and images.

use shader_common::ImageFormat;
use tgsi::{Dst, File, Instruction, Opcode, Target};

use super::{
    Lifter, Sources,
    operands::{own_index, undeclared},
    resources::{IMAGES, is_same_shape, misplaced},
};
use crate::{
    Error, Result,
    ir::{Index, Mask, Op, Operand, Register, Role, SharedMemory},
};

const ZERO: Operand = Operand::u32(0);

/// Where in which resource an instruction works.
#[derive(Clone, Copy)]
enum Place {
    Words {
        object: Operand,
        byte: Operand,
    },
    Texel {
        image: Operand,
        coordinates: Operand,
        sample: Option<Operand>,
    },
    Constants {
        buffer: u16,
        byte: Operand,
    },
}

fn atomic(opcode: Opcode) -> Option<Op> {
    Some(match opcode {
        Opcode::ATOMUADD => Op::AtomicAdd,
        Opcode::ATOMFADD => Op::AtomicFAdd,
        Opcode::ATOMAND => Op::AtomicAnd,
        Opcode::ATOMOR => Op::AtomicOr,
        Opcode::ATOMXOR => Op::AtomicXor,
        Opcode::ATOMUMIN => Op::AtomicUMin,
        Opcode::ATOMUMAX => Op::AtomicUMax,
        Opcode::ATOMIMIN => Op::AtomicIMin,
        Opcode::ATOMIMAX => Op::AtomicIMax,
        Opcode::ATOMXCHG => Op::AtomicExchange,
        Opcode::ATOMCAS => Op::AtomicCompareExchange,
        _ => return None,
    })
}

impl Lifter<'_> {
    /// `LOAD`, `RESQ` and the atomics.
    pub(super) fn access(&mut self, item: &Instruction<'_>, sources: &Sources) -> Result<()> {
        let opcode = item.op.opcode;
        let register = &item.src[0].register;
        let address = if opcode == Opcode::RESQ { ZERO } else { sources[1] };
        self.each_place(item, register, address, |this, place| {
            match (opcode, place) {
                (Opcode::LOAD, Place::Words { object, byte }) => this.finish(Op::Load, &[object, ZERO, byte]),
                (
                    Opcode::LOAD,
                    Place::Texel {
                        image,
                        coordinates,
                        sample,
                    },
                ) => {
                    let operands = [image, coordinates, sample.unwrap_or(ZERO).with_role(Role::Sample)];
                    this.finish(Op::Fetch, &operands[..2 + usize::from(sample.is_some())]);
                }
                (Opcode::LOAD, Place::Constants { buffer, byte }) => this.load_constants(buffer, byte)?,
                (Opcode::RESQ, Place::Words { object, .. }) => this.finish(Op::BufferSize, &[object]),
                (Opcode::RESQ, Place::Texel { image, .. }) => this.query_image(image),
                (_, Place::Words { object, byte }) => this.atomic(opcode, [object, ZERO, byte], sources)?,
                (
                    _,
                    Place::Texel {
                        image,
                        coordinates,
                        sample,
                    },
                ) => {
                    this.atomic(opcode, [image, coordinates, sample.unwrap_or(ZERO)], sources)?;
                }
                (_, Place::Constants { .. }) => return Err(misplaced(opcode, register)),
            }
            Ok(())
        })
    }

    pub(super) fn store(
        &mut self,
        item: &Instruction<'_>,
        to: &Dst,
        &[address, value, ..]: &Sources,
    ) -> Result<()> {
        self.each_place(item, &to.register, address, |this, place| {
            match place {
                Place::Words { object, byte } => {
                    this.out
                        .emit(Op::Store, &[object.masked(to.mask), ZERO, byte, value]);
                }
                Place::Texel {
                    image,
                    coordinates,
                    sample,
                } => {
                    let operands = [
                        image,
                        coordinates,
                        value,
                        sample.unwrap_or(ZERO).with_role(Role::Sample),
                    ];
                    this.out
                        .emit(Op::WriteTexel, &operands[..3 + usize::from(sample.is_some())]);
                }
                Place::Constants { .. } => return Err(misplaced(item.op.opcode, &to.register)),
            }
            Ok(())
        })
    }

    fn each_place(
        &mut self,
        item: &Instruction<'_>,
        register: &tgsi::Register,
        address: Operand,
        mut body: impl FnMut(&mut Self, Place) -> Result<()>,
    ) -> Result<()> {
        let file = register.file;
        let memory = item.op.memory.unwrap_or_default();
        let byte = match file {
            File::MEMORY => {
                let object = self.shared_memory(register)?;
                return body(
                    self,
                    Place::Words {
                        object,
                        byte: address,
                    },
                );
            }
            File::HWATOMIC => self.counter_offset(register)?,
            File::BUFFER | File::IMAGE | File::CONSTBUF => address,
            _ => return Err(misplaced(item.op.opcode, register)),
        };
        let suits = |this: &Self, number| file != File::IMAGE || this.image_suits(item, register, number);
        self.each_resource(register, suits, |this, number| {
            let declared = this.resource(file, number)?;
            if file != File::CONSTBUF {
                let resource = &mut this.out.declarations_mut().resources[declared.id.index()];
                resource.coherent |= memory.coherent || memory.volatile;
                resource.volatile |= memory.volatile;
                resource.aliased |= !memory.restrict;
            }
            let object = Operand::resource(declared.id);
            let sample = address.splat(3);
            let place = match file {
                File::CONSTBUF => Place::Constants { buffer: number, byte },
                File::IMAGE => {
                    let sample = declared.target.is_multisampled().then_some(sample);
                    Place::Texel {
                        image: object,
                        coordinates: address,
                        sample,
                    }
                }
                _ => Place::Words { object, byte },
            };
            body(this, place)
        })
    }

    /// Whether an indirect index can mean this image. Mesa counts it from `IMAGE[0]`, whatever that is.
    fn image_suits(&self, item: &Instruction<'_>, register: &tgsi::Register, number: u16) -> bool {
        let memory = item.op.memory.unwrap_or_default();
        let target_at = |number| Some(self.tables.resources.get(File::IMAGE, number)?.target);
        // A target that is left out reads as `BUFFER`.
        let is_stated = memory.target != Target::BUFFER
            || (0..IMAGES).any(|number| target_at(number) == Some(Target::BUFFER));
        let wanted = if is_stated {
            Some(memory.target)
        } else {
            target_at(register.index.cast_unsigned())
        };
        let format = self.image_at(File::IMAGE, number).and_then(|image| image.format);
        let format_suits = |format| match memory.format.image_format() {
            Some(stated) => stated == format,
            None => {
                atomic(item.op.opcode).is_none()
                    || matches!(format, ImageFormat::R32UI | ImageFormat::R32I | ImageFormat::R32F)
            }
        };
        wanted
            .zip(target_at(number))
            .is_none_or(|(a, b)| is_same_shape(a, b))
            && format.is_none_or(format_suits)
    }

    /// A counter is found by its register. Mesa repeats its offset in the address operand, which is not added.
    fn counter_offset(&mut self, register: &tgsi::Register) -> Result<Operand> {
        let slot = self.index(own_index(register))?;
        if slot.relative.is_none() {
            return Ok(Operand::u32(slot.offset.saturating_mul(4)));
        }
        let slot = self.out.index_value(slot);
        let slot = self.scalar(Op::UMin, &[slot, Operand::u32(u32::MAX / 4)]);
        Ok(self.scalar(Op::Shl, &[slot, Operand::u32(2)]))
    }

    fn shared_memory(&mut self, register: &tgsi::Register) -> Result<Operand> {
        let number = register.index.cast_unsigned();
        if register.indirect.is_some()
            || !self
                .tables
                .resources
                .shared
                .numbers()
                .any(|shared| shared == number)
        {
            return Err(match self.program.memory_type(number) {
                _ if register.indirect.is_some() => Error::unsupported("an indirect number in MEMORY"),
                Some(kind) => Error::unsupported(format!("{register}, which is {kind} memory,")),
                None => undeclared(register),
            });
        }
        let bytes = self
            .options
            .tgsi
            .shared_memory_bytes
            .checked_next_multiple_of(4)
            .filter(|&bytes| bytes > 0);
        let bytes = bytes
            .ok_or_else(|| Error::needs_option("shared memory needs a size", "tgsi.shared_memory_bytes"))?;
        let memory = *self.shared_memory.get_or_insert_with(|| {
            self.out.shared(SharedMemory {
                bytes,
                ..SharedMemory::default()
            })
        });
        Ok(Register::Shared(memory).into())
    }

    fn atomic(&mut self, opcode: Opcode, [object, b, c]: [Operand; 3], sources: &Sources) -> Result<()> {
        match atomic(opcode).ok_or_else(|| Error::unsupported(opcode.to_string()))? {
            op @ Op::AtomicCompareExchange => self.finish(op, &[object, b, c, sources[3], sources[2]]),
            op => self.finish(op, &[object, b, c, sources[2]]),
        }
        Ok(())
    }

    /// The size, with the number of samples in w.
    fn query_image(&mut self, image: Operand) {
        let mut lanes = [self.step(Op::ImageSize, Mask::ALL, &[image]); 4];
        if self.result.mask.has(3) {
            lanes[3] = self.scalar(Op::ImageSamples, &[image]);
        }
        let answer = self.vector(lanes);
        self.finish(Op::Mov, &[answer]);
    }

    /// Words of a constant buffer, which need not start on a row.
    fn load_constants(&mut self, buffer: u16, byte: Operand) -> Result<()> {
        let mut words = [ZERO; 4];
        for lane in self.result.mask.lanes() {
            words[usize::from(lane)] = match byte.as_u32().map(|byte| byte / 4 + u32::from(lane)) {
                Some(word) => self
                    .constant_row(buffer, Index::at(word / 4))?
                    .splat(word as u8 & 3),
                None => self.constant_word(buffer, byte, lane)?,
            };
        }
        let words = self.vector(words);
        self.finish(Op::Mov, &[words]);
        Ok(())
    }

    fn constant_word(&mut self, buffer: u16, byte: Operand, words_further: u8) -> Result<Operand> {
        let first = self.scalar(Op::UShr, &[byte, Operand::u32(2)]);
        let word = self.scalar(Op::IAdd, &[first, Operand::u32(words_further.into())]);
        let row = self.scalar(Op::UShr, &[word, Operand::u32(2)]);
        let row = self.out.index(row, 0);
        let row = self.constant_row(buffer, row)?;
        let [is_odd, is_high] = [1, 2].map(|bit| self.scalar(Op::And, &[word, Operand::u32(bit)]));
        let half = self.step(Op::Select, Mask::XY, &[is_high, row.swizzled([2, 3, 2, 3]), row]);
        Ok(self.scalar(Op::Select, &[is_odd, half.splat(1), half]))
    }
}
