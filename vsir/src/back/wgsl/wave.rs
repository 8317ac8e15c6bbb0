//! Operations across a subgroup.

use shader_common::{ScalarType, Stage};

use super::{Writer, expression::Bond, helpers::Helper, lacks, text::put};
use crate::{
    Error, Result,
    back::source::tree::{Argument, ExpressionId, Type},
    ir::{Flags, ReduceOp, WaveOp},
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
        self.need_subgroups()?;
        let mut invocation = arguments.get(1).map(|second| second.value);
        match op {
            WaveOp::Clock => return Err(lacks("the cycle counter")),
            WaveOp::Elect => {
                // naga has no `subgroupElect`.
                put!(self.out, "(subgroupExclusiveAdd(1u) == 0u)");
                return Ok(());
            }
            WaveOp::VoteAny => put!(self.out, "subgroupAny("),
            WaveOp::VoteAll => put!(self.out, "subgroupAll("),
            WaveOp::VoteEqual => self.call_helper(Helper::VoteEqual, ty),
            WaveOp::Ballot => put!(self.out, "subgroupBallot("),
            WaveOp::ReadFirst => put!(self.out, "subgroupBroadcastFirst("),
            WaveOp::ReadInvocation => put!(self.out, "subgroupShuffle("),
            WaveOp::QuadRead => self.call_helper(Helper::QuadRead, ty),
            WaveOp::QuadSwap => match invocation.take().and_then(|direction| self.words_of(direction)) {
                Some([0, ..]) => put!(self.out, "quadSwapX("),
                Some([1, ..]) => put!(self.out, "quadSwapY("),
                Some([2, ..]) => put!(self.out, "quadSwapDiagonal("),
                Some(_) | None => return Err(Error::invalid("a quad has no such direction")),
            },
        }
        self.expression(arguments[0].value, Bond::Loose)?;
        if let Some(invocation) = invocation {
            // A constant that is past the largest subgroup is refused.
            put!(self.out, ", ");
            let own = self.type_of(invocation);
            self.wanted_as(own.of(ScalarType::U32), own.scalar, |this| {
                this.operand(invocation, &[], Bond::Last)
            })?;
        }
        put!(self.out, ')');
        Ok(())
    }

    pub(super) fn reduction(&mut self, op: ReduceOp, flags: Flags, value: ExpressionId) -> Result<()> {
        self.need_subgroups()?;
        let name = match op {
            ReduceOp::WaveFAdd | ReduceOp::WaveIAdd | ReduceOp::WaveCount => "Add",
            ReduceOp::WaveFMul | ReduceOp::WaveIMul => "Mul",
            ReduceOp::WaveFMin | ReduceOp::WaveIMin | ReduceOp::WaveUMin => "Min",
            ReduceOp::WaveFMax | ReduceOp::WaveIMax | ReduceOp::WaveUMax => "Max",
            ReduceOp::WaveAnd => "And",
            ReduceOp::WaveOr => "Or",
            ReduceOp::WaveXor => "Xor",
        };
        let is_prefix = flags.contains(Flags::PREFIX);
        if is_prefix && !matches!(name, "Add" | "Mul") {
            return Err(lacks("a prefix over a wave that is neither a sum nor a product"));
        }
        let counts = op == ReduceOp::WaveCount;
        put!(
            self.out,
            "subgroup",
            is_prefix.then_some("Exclusive"),
            name,
            '(',
            counts.then_some("u32(")
        );
        self.last_argument(value)?;
        put!(self.out, counts.then_some(')'));
        Ok(())
    }
}
