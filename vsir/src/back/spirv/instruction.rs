//! Sends each instruction to the code that writes it, and writes those that concern the invocation itself.

use shader_common::{
    ScalarType::{Bool, F32, U32},
    Stage,
};
use spirv_types::spirv::{Capability, Op as Spv, Scope};

use super::{
    Writer,
    values::{Lane, Lanes, Value, pick},
};
use crate::{
    Error, Result,
    ir::{Flags, FunctionId, Instruction, Mask, Op, Operand, Register},
};

const STREAMS: u32 = 4;

impl Writer<'_> {
    #[inline]
    pub(super) fn instruction(&mut self, instruction: &Instruction, operands: &[Operand]) -> Result<()> {
        let Instruction { op, flags, .. } = *instruction;
        if op.is_arithmetic() {
            self.arithmetic(instruction, operands);
            return Ok(());
        }
        self.access(op, flags, operands)
    }

    #[inline(never)]
    fn access(&mut self, op: Op, flags: Flags, operands: &[Operand]) -> Result<()> {
        let (Some(_), [destination, sources @ ..]) = (op.info().result, operands) else {
            return self.effect(op, flags, operands);
        };
        // An instruction may have effects even if it keeps no lane.
        let positions = if destination.mask.is_empty() {
            Mask::X
        } else {
            destination.mask
        };
        let mut lanes = self.result(op, sources, positions)?;
        if flags.contains(Flags::SAT) {
            lanes = self.saturate(&lanes, F32);
        }
        self.write(destination, &lanes);
        Ok(())
    }

    fn result(&mut self, op: Op, sources: &[Operand], positions: Mask) -> Result<Lanes> {
        let everywhere = |lane: Lane| Lanes::splat(lane, positions.count());
        let through_swizzle = |lanes: [Lane; 4]| pick(&lanes, sources[0].swizzle, positions);
        let in_place = |value: Value| pick(&value.lanes().padded(), crate::ir::Swizzle::IDENTITY, positions);
        Ok(match op {
            Op::Load => self.load_operation(sources, positions)?,
            Op::Sample => through_swizzle(self.sample(sources)?),
            Op::Gather => through_swizzle(self.gather(sources)?),
            Op::Fetch => through_swizzle(self.fetch_texel(sources)?),
            Op::QueryLevel => through_swizzle(self.query_level(sources)?),
            Op::ImageSize | Op::ImageLevels | Op::ImageSamples => {
                through_swizzle(self.image_query(op, sources)?)
            }
            Op::BufferSize => everywhere(self.buffer_size(&sources[0])?.lane(0)),
            Op::AtCentroid | Op::AtSample | Op::AtOffset => self.interpolate(op, sources, positions)?,
            Op::Resident => {
                self.require(Capability::SparseResidency)?;
                let status = self.read(&sources[0], Mask::X, U32);
                everywhere(
                    self.op(Spv::ImageSparseTexelsResident, Bool, 1, &[status.word()])
                        .lane(0),
                )
            }
            Op::IsHelper => {
                self.only_in(&[Stage::Pixel], op)?;
                self.require(Capability::DemoteToHelperInvocation)?;
                everywhere(self.op(Spv::IsHelperInvocationEXT, Bool, 1, &[]).lane(0))
            }
            Op::Clock => {
                self.require(Capability::ShaderClockKHR)?;
                let scope = self.uint(Scope::Subgroup as u32);
                in_place(self.op(Spv::ReadClockKHR, U32, 2, &[scope.word()]))
            }
            Op::Ballot => in_place(self.vote(op, &sources[0])?),
            Op::VoteAny | Op::VoteAll | Op::VoteEqual => everywhere(self.vote(op, &sources[0])?.lane(0)),
            Op::ReadFirst | Op::ReadInvocation => self.broadcast(sources, positions)?.lanes(),
            _ => everywhere(self.atomic(op, sources)?),
        })
    }

    fn effect(&mut self, op: Op, flags: Flags, sources: &[Operand]) -> Result<()> {
        match (op, sources.first().map(|source| source.register)) {
            (Op::Store, _) => self.store_operation(sources),
            (Op::WriteTexel, _) => self.write_texel(sources),
            (Op::Barrier, _) => self.barrier(flags),
            (Op::BeginInterlock | Op::EndInterlock, _) => self.interlock(op),
            (Op::DiscardIf, _) => self.discard(flags, &sources[0]),
            (Op::EmitVertex | Op::EndPrimitive, _) => {
                self.geometry_output(op, sources[0].as_u32().unwrap_or(0))
            }
            (Op::Call, Some(Register::Function(FunctionId::MAIN))) => {
                Err(Error::invalid("a function calls itself"))
            }
            (Op::Call, Some(Register::Function(function))) => {
                self.save_temps(self.position);
                let void = self.out.type_void();
                self.out
                    .value(Spv::FunctionCall, void, &[self.function_id(function).0]);
                self.forget_values();
                Ok(())
            }
            _ => Err(Error::invalid(format!("`{op}` is inside a block"))),
        }
    }

    fn discard(&mut self, flags: Flags, condition: &Operand) -> Result<()> {
        self.only_in(&[Stage::Pixel], Op::DiscardIf)?;
        let mut condition = self.read(condition, Mask::X, Bool);
        if flags.contains(Flags::ZERO) {
            condition = self.apply(Spv::LogicalNot, [condition]);
        }
        // Ending the invocation is the same unless its neighbours still need it, and needs no extension.
        if self.profile.demote && (self.scan.needs_helpers || self.profile.version.minor >= 6) {
            self.require(Capability::DemoteToHelperInvocation)?;
            self.only_if(Some(condition), |this| {
                this.code(Spv::DemoteToHelperInvocation, &[])
            });
        } else {
            let merge = self.begin_if(condition);
            self.code(Spv::Kill, &[]);
            self.begin_block(merge);
        }
        Ok(())
    }

    fn geometry_output(&mut self, op: Op, stream: u32) -> Result<()> {
        self.only_in(&[Stage::Geometry], op)?;
        if stream >= STREAMS {
            return Err(Error::invalid(format!("there is no stream {stream}")));
        }
        let [plain, streamed] = if op == Op::EmitVertex {
            [Spv::EmitVertex, Spv::EmitStreamVertex]
        } else {
            [Spv::EndPrimitive, Spv::EndStreamPrimitive]
        };
        if stream == 0 && !self.out.capabilities().contains(&Capability::GeometryStreams) {
            self.code(plain, &[]);
        } else {
            self.require(Capability::GeometryStreams)?;
            let stream = self.uint(stream);
            self.code(streamed, &[stream.word()]);
        }
        Ok(())
    }

    fn vote(&mut self, op: Op, condition: &Operand) -> Result<Value> {
        let (capability, op, scalar, width) = match op {
            Op::VoteAny => (Capability::GroupNonUniformVote, Spv::GroupNonUniformAny, Bool, 1),
            Op::VoteAll => (Capability::GroupNonUniformVote, Spv::GroupNonUniformAll, Bool, 1),
            Op::VoteEqual => (
                Capability::GroupNonUniformVote,
                Spv::GroupNonUniformAllEqual,
                Bool,
                1,
            ),
            _ => (
                Capability::GroupNonUniformBallot,
                Spv::GroupNonUniformBallot,
                U32,
                4,
            ),
        };
        self.require(capability)?;
        let operands = [
            self.uint(Scope::Subgroup as u32).word(),
            self.read(condition, Mask::X, Bool).word(),
        ];
        Ok(self.op(op, scalar, width, &operands))
    }

    fn broadcast(&mut self, sources: &[Operand], positions: Mask) -> Result<Value> {
        let (scope, value) = (
            self.uint(Scope::Subgroup as u32).word(),
            self.read(&sources[0], positions, U32),
        );
        let Some(invocation) = sources.get(1) else {
            self.require(Capability::GroupNonUniformBallot)?;
            return Ok(self.op(
                Spv::GroupNonUniformBroadcastFirst,
                U32,
                value.width,
                &[scope, value.word()],
            ));
        };
        // Before SPIR-V 1.5 a broadcast's source must be a constant; a shuffle's need not be.
        self.require(Capability::GroupNonUniformShuffle)?;
        let invocation = self.read(invocation, Mask::X, U32);
        Ok(self.op(
            Spv::GroupNonUniformShuffle,
            U32,
            value.width,
            &[scope, value.word(), invocation.word()],
        ))
    }
}
