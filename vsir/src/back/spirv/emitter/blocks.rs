//! Blocks, and the branches that guard one instruction.

use spirv_types::{
    builder::Id,
    spirv::{Op, SelectionControl},
};

use super::Emitter;
use crate::back::spirv::value::Value;

impl Emitter {
    pub fn begin_block(&mut self, label: Id) {
        self.module.label(label);
        self.current_label = label;
    }

    pub fn current_label(&self) -> Id {
        self.current_label
    }

    /// Says where the paths from the branch that follows meet again.
    pub fn selection_merge(&mut self, merge: Id) {
        self.code(Op::SelectionMerge, &[merge.0, SelectionControl::NONE.bits()]);
    }

    /// Opens a block that runs if the condition holds, and gives the label at which the paths meet.
    ///
    /// The block dominates nothing after it, so no operand may be read and no result cached inside it.
    pub fn begin_if(&mut self, condition: Value) -> Id {
        let inside = self.module.id();
        let merge = self.module.id();
        self.selection_merge(merge);
        self.code(Op::BranchConditional, &[condition.word(), inside.0, merge.0]);
        self.begin_block(inside);
        merge
    }

    /// Writes `body` so that it runs only if the condition, if there is one, holds.
    pub fn only_if<T>(&mut self, condition: Option<Value>, body: impl FnOnce(&mut Self) -> T) -> T {
        let merge = condition.map(|condition| self.begin_if(condition));
        let result = body(self);
        if let Some(merge) = merge {
            self.code(Op::Branch, &[merge.0]);
            self.begin_block(merge);
        }
        result
    }

    /// As [`Emitter::only_if`], for a value that is zero where `body` does not run.
    pub fn value_if(&mut self, condition: Option<Value>, body: impl FnOnce(&mut Self) -> Value) -> Value {
        let before = self.current_label;
        let (value, inside) = self.only_if(condition, |this| (body(this), this.current_label));
        if condition.is_none() {
            return value;
        }
        let zero = self.constant_like(value, 0);
        let operands = [value.word(), inside.0, zero.word(), before.0];
        self.op(Op::Phi, value.scalar, value.width, &operands)
    }
}
