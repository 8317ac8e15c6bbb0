//! Operations across a subgroup.

use shader_common::{ScalarType, Stage};

use super::{Writer, expression::Bond, helpers::Helper, lacks, text::put};
use crate::{
    Result,
    back::source::tree::{Argument, Type},
    ir::WaveOp,
};

impl Writer<'_> {
    pub(super) fn need_subgroups(&mut self) -> Result<()> {
        if self.plan.stage == Stage::Vertex {
            return Err(lacks("subgroup operations in a vertex shader"));
        }
        self.demands.needs.subgroups = true;
        Ok(())
    }

    pub(super) fn wave(&mut self, op: WaveOp, arguments: &[Argument], ty: Type) -> Result<()> {
        match op {
            WaveOp::Clock => return Err(lacks("the cycle counter")),
            WaveOp::Elect => {
                put!(self.out, "subgroupElect()");
                return self.need_subgroups();
            }
            WaveOp::QuadSwap | WaveOp::QuadRead => return Err(lacks("quad operations")),
            WaveOp::VoteAny => put!(self.out, "subgroupAny("),
            WaveOp::VoteAll => put!(self.out, "subgroupAll("),
            WaveOp::VoteEqual => self.call_helper(Helper::VoteEqual, ty),
            WaveOp::Ballot => put!(self.out, "subgroupBallot("),
            WaveOp::ReadFirst => put!(self.out, "subgroupBroadcastFirst("),
            WaveOp::ReadInvocation => put!(self.out, "subgroupShuffle("),
        }
        self.need_subgroups()?;
        self.expression(arguments[0].value, Bond::Loose)?;
        if let Some(invocation) = arguments.get(1) {
            // A constant that is past the largest subgroup is refused.
            put!(self.out, ", ");
            let own = self.type_of(invocation.value);
            self.wanted_as(own.of(ScalarType::U32), own.scalar, |this| {
                this.operand(invocation.value, &[], Bond::Last)
            })?;
        }
        put!(self.out, ')');
        Ok(())
    }
}
