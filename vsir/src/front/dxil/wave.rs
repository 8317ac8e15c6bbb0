//! Wave and quad operations.
//!
//! In a pixel shader, Direct3D keeps helper lanes out of wave operations, and Vulkan may let them in. So a
//! helper is fed the operation's identity, and is the first lane only where no other is active. That last
//! rule lets helpers leave a loop on `WaveReadLaneFirst`.

use dxil::Op as Dx;
use shader_common::BuiltIn;

use super::{
    stage,
    writer::{Call, ONES, Scalar, Slot, Writer, ZERO},
};
use crate::{
    Result,
    front::d3d::{Varyings, unknown},
    ir::{Flags, Mask, Op, Operand},
};

/// No wave has more lanes.
const MAX_LANES: u32 = 128;

pub(super) fn is_quad(op: Dx) -> bool {
    matches!(op, Dx::QUAD_READ_LANE_AT | Dx::QUAD_OP | Dx::QUAD_VOTE)
}

pub(super) fn quad(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Operand> {
    let modes = &mut writer.out.declarations_mut().modes;
    if writer.shader.model >= super::quad_order::FIRST_MODEL
        && matches!(modes.workgroup_size, [x, y, _] if (x | y) % 2 == 0)
    {
        stage::form_quads(writer.shader.stage, modes);
    }

    let ty = writer.scalar_of(call.arguments[0])?;
    let [value, second] = writer.read_all(call.arguments)?;
    Ok(match (call.op, second.as_u32()) {
        (Dx::QUAD_READ_LANE_AT, _) => writer.on_bits(Op::QuadRead, ty, &[value, second]),
        (Dx::QUAD_OP, Some(..3)) => writer.on_bits(Op::QuadSwap, ty, &[value, second]),
        (Dx::QUAD_VOTE, Some(kind @ ..2)) => (0..2).fold(value, |vote, direction| {
            let other = writer.word(Op::QuadSwap, &[vote, Operand::u32(direction)]);
            writer.word(if kind == 0 { Op::Or } else { Op::And }, &[vote, other])
        }),
        _ => {
            return Err(unknown(
                "a kind of quad operation",
                writer.constant(call.arguments[1])?,
            ));
        }
    })
}

/// A way to combine the lanes' values.
#[derive(Clone, Copy, Debug)]
struct Reduction {
    op: Op,
    ty: Scalar,
    value: Operand,
}

impl Reduction {
    /// The value that changes nothing.
    fn identity(&self) -> Operand {
        let float = |number: f64| {
            if self.ty.is_wide() {
                Scalar::DOUBLE.constant(number.to_bits())
            } else {
                Operand::f32(number as f32)
            }
        };
        let integer = if self.ty.is_wide() {
            Scalar::LONG
        } else {
            Scalar::WORD
        };
        let sign = 1 << (integer.bits() - 1);
        match self.op {
            Op::WaveFMul => float(1.0),
            Op::WaveFMin => float(f64::INFINITY),
            Op::WaveFMax => float(f64::NEG_INFINITY),
            Op::WaveIMul => integer.constant(1),
            Op::WaveIMin => integer.constant(sign - 1),
            Op::WaveIMax => integer.constant(sign),
            Op::WaveUMin | Op::WaveAnd => ONES,
            _ => ZERO,
        }
    }
}

pub(super) struct Wave<'a, 'w> {
    pub writer: &'a mut Writer<'w>,
    pub varyings: &'a Varyings,
}

impl Wave<'_, '_> {
    /// `None` if the operation is no wave operation.
    pub fn lift(&mut self, call: &Call<'_>) -> Result<Option<Slot>> {
        let value = match call.op {
            Dx::WAVE_GET_LANE_INDEX => self.lane_index(),
            Dx::WAVE_GET_LANE_COUNT => self
                .varyings
                .builtin_input(self.writer.out, BuiltIn::SUBGROUP_SIZE, 1)
                .splat(0),
            Dx::WAVE_IS_FIRST_LANE if self.writer.shader.hides_helpers => {
                let lanes = [self.first_true_lane(), self.lane_index()];
                self.writer.word(Op::IEq, &lanes)
            }
            Dx::WAVE_IS_FIRST_LANE => self.writer.word(Op::Elect, &[]),
            Dx::WAVE_ANY_TRUE | Dx::WAVE_ALL_TRUE => {
                let condition = self.writer.read(call.arguments[0])?;
                self.vote(call.op == Dx::WAVE_ALL_TRUE, condition)
            }
            Dx::WAVE_ACTIVE_ALL_EQUAL => {
                let (ty, value) = self.argument(call)?;
                let first = self.read_first(ty, value);
                let is_equal = self.writer.convert(
                    if ty.is_float() { Op::FEq } else { Op::IEq },
                    ty,
                    Scalar::BOOL,
                    &[value, first],
                );
                self.vote(true, is_equal)
            }
            Dx::WAVE_READ_LANE_AT => {
                let sources: [Operand; 2] = self.writer.read_all(call.arguments)?;
                self.writer.on_bits(
                    Op::ReadInvocation,
                    self.writer.scalar_of(call.arguments[0])?,
                    &sources,
                )
            }
            Dx::WAVE_READ_LANE_FIRST => {
                let value = self.writer.read(call.arguments[0])?;
                self.read_first(self.writer.scalar_of(call.arguments[0])?, value)
            }
            Dx::WAVE_ACTIVE_OP | Dx::WAVE_ACTIVE_BIT | Dx::WAVE_ALL_BIT_COUNT => {
                let reduction = self.reduction(call)?;
                self.reduce(reduction, Flags::empty())
            }
            Dx::WAVE_PREFIX_OP | Dx::WAVE_PREFIX_BIT_COUNT => {
                let reduction = self.reduction(call)?;
                self.reduce(reduction, Flags::PREFIX)
            }
            Dx::WAVE_MULTI_PREFIX_OP | Dx::WAVE_MULTI_PREFIX_BIT_COUNT => self.multi_prefix(call)?,
            Dx::WAVE_ACTIVE_BALLOT | Dx::WAVE_MATCH => {
                let lanes = if call.op == Dx::WAVE_MATCH {
                    self.matching_lanes(call)?
                } else {
                    let condition = self.writer.read(call.arguments[0])?;
                    self.ballot(condition)
                };
                return Ok(Some(self.writer.members(call, 4, |_, word| lanes.splat(word))));
            }
            _ => return Ok(None),
        };
        Ok(Some(value.into()))
    }

    /// The first argument with no junk bits, so that it can be compared.
    fn argument(&mut self, call: &Call<'_>) -> Result<(Scalar, Operand)> {
        Ok((
            self.writer.scalar_of(call.arguments[0])?,
            self.writer.read_extended(call.arguments[0], true)?,
        ))
    }

    fn lane_index(&mut self) -> Operand {
        self.varyings
            .builtin_input(self.writer.out, BuiltIn::SUBGROUP_LOCAL_INVOCATION_ID, 1)
            .splat(0)
    }

    fn unless_helper(&mut self, ty: Scalar, value: Operand, for_helpers: Operand) -> Operand {
        if !self.writer.shader.hides_helpers {
            return value;
        }
        let is_helper = self.writer.word(Op::IsHelper, &[]);
        self.writer
            .on_bits(Op::Select, ty, &[is_helper, for_helpers, value])
    }

    /// The first active lane that is no helper, or else the first helper.
    fn first_true_lane(&mut self) -> Operand {
        let lane = self.lane_index();
        let demoted = self.writer.word(Op::Or, &[lane, Operand::u32(MAX_LANES)]);
        let rank = self.unless_helper(Scalar::WORD, lane, demoted);
        let first = self.writer.word(Op::WaveUMin, &[rank]);
        self.writer.word(Op::And, &[first, Operand::u32(MAX_LANES - 1)])
    }

    fn read_first(&mut self, ty: Scalar, mut value: Operand) -> Operand {
        if self.writer.shader.hides_helpers {
            let lane = self.first_true_lane();
            value = self.writer.on_bits(Op::ReadInvocation, ty, &[value, lane]);
        }
        // After a shuffle this changes no value, but tells the driver that it is uniform.
        self.writer.on_bits(Op::ReadFirst, ty, &[value])
    }

    fn vote(&mut self, needs_all: bool, condition: Operand) -> Operand {
        let condition = self.unless_helper(Scalar::BOOL, condition, if needs_all { ONES } else { ZERO });
        self.writer
            .word(if needs_all { Op::VoteAll } else { Op::VoteAny }, &[condition])
    }

    fn ballot(&mut self, condition: Operand) -> Operand {
        let condition = self.unless_helper(Scalar::BOOL, condition, ZERO);
        self.writer
            .emit(Op::Ballot, Flags::empty(), Mask::ALL, &[condition])
    }

    fn reduction(&mut self, call: &Call<'_>) -> Result<Reduction> {
        use Op::{
            WaveAnd, WaveFAdd, WaveFMax, WaveFMin, WaveFMul, WaveIAdd, WaveIMax, WaveIMin, WaveIMul, WaveOr,
            WaveUMax, WaveUMin, WaveXor,
        };
        let ty = self.writer.scalar_of(call.arguments[0])?;
        let [add, multiply] = if ty.is_float() {
            [WaveFAdd, WaveFMul]
        } else {
            [WaveIAdd, WaveIMul]
        };
        let (choices, kind): (&[Op], u32) = match (call.op, call.arguments) {
            (Dx::WAVE_ACTIVE_BIT, &[_, kind]) => (&[WaveAnd, WaveOr, WaveXor], self.writer.constant(kind)?),
            (Dx::WAVE_MULTI_PREFIX_OP, &[.., kind, _]) => (
                &[add, WaveAnd, WaveOr, WaveXor, multiply],
                self.writer.constant(kind)?,
            ),
            (Dx::WAVE_ACTIVE_OP | Dx::WAVE_PREFIX_OP, &[_, kind, is_unsigned]) => {
                let [min, max] = match self.writer.constant(is_unsigned)? {
                    _ if ty.is_float() => [WaveFMin, WaveFMax],
                    0 => [WaveIMin, WaveIMax],
                    _ => [WaveUMin, WaveUMax],
                };
                (&[add, multiply, min, max], self.writer.constant(kind)?)
            }
            _ => {
                return Ok(Reduction {
                    op: Op::WaveCount,
                    ty: Scalar::WORD,
                    value: self.writer.read(call.arguments[0])?,
                });
            }
        };

        let op = *choices
            .get(kind as usize)
            .ok_or_else(|| unknown("a kind of wave operation", kind))?;
        let mut value = self.writer.read(call.arguments[0])?;
        if matches!(op, WaveIMin | WaveIMax | WaveUMin | WaveUMax) {
            value = self.writer.extend(value, ty, matches!(op, WaveIMin | WaveIMax));
        }
        Ok(Reduction { op, ty, value })
    }

    /// Narrow types are combined at 32 bits, and the halves of a 64-bit value apart where they can be.
    fn reduce(&mut self, reduction: Reduction, mut flags: Flags) -> Operand {
        let Reduction { op, ty, value } = reduction;
        let value = self.unless_helper(ty, value, reduction.identity());
        flags.set(
            Flags::WIDE,
            ty.is_wide() && !matches!(op, Op::WaveAnd | Op::WaveOr | Op::WaveXor),
        );
        let result = ty.element(self.writer.emit(op, flags, ty.mask(), &[value]), 0);
        if ty.is_float() {
            self.writer.narrow(result, ty)
        } else {
            result
        }
    }

    /// Runs `body` once for each distinct `key` in the wave, and tells it whether that is this lane's own.
    /// A lane leaves after its own turn, so it keeps what `body` gave then.
    fn for_each_group(
        &mut self,
        key: Operand,
        lanes: Mask,
        body: impl FnOnce(&mut Self, Operand) -> Operand,
    ) -> Operand {
        self.writer.out.emit(Op::Loop, &[]);
        let first = self.writer.emit(Op::ReadFirst, Flags::empty(), lanes, &[key]);
        let are_equal = self.writer.emit(Op::IEq, Flags::empty(), lanes, &[key, first]);
        let is_own = lanes.lanes().skip(1).fold(are_equal.splat(0), |all, lane| {
            self.writer.word(Op::And, &[all, are_equal.splat(lane)])
        });
        let result = body(self, is_own);
        self.writer.out.emit(Op::BreakIf, &[is_own]);
        self.writer.out.emit(Op::EndLoop, &[]);
        result
    }

    fn matching_lanes(&mut self, call: &Call<'_>) -> Result<Operand> {
        let (ty, value) = self.argument(call)?;
        Ok(self.for_each_group(value, ty.mask(), Self::ballot))
    }

    fn multi_prefix(&mut self, call: &Call<'_>) -> Result<Operand> {
        let reduction = self.reduction(call)?;
        // The bits of lanes that are not active mean nothing, so they must not tell groups apart.
        let masks = [self.writer.read_vector(&call.arguments[1..5])?, self.ballot(ONES)];
        let group = self.writer.emit(Op::And, Flags::empty(), Mask::ALL, &masks);
        Ok(self.for_each_group(group, Mask::ALL, |wave, is_own| {
            let value = wave.writer.on_bits(
                Op::Select,
                reduction.ty,
                &[is_own, reduction.value, reduction.identity()],
            );
            wave.reduce(Reduction { value, ..reduction }, Flags::PREFIX)
        }))
    }
}
