//! Writes functions and their statements.

use std::ops::Range;

use shader_common::{ScalarType, Stage};

use super::{
    Writer,
    expression::{Bond, UINT},
    helpers::Helper,
    lacks,
    outline::effect_of,
    text::{Indent, Lanes, Number, Uint, put},
};
use crate::{
    Result,
    back::source::tree::{
        Action, Assignment, ExpressionId, Function, Object, Place, Storage, Subscript, Value,
    },
    ir::{ArrayId, Flags, FunctionId, Mask, Op, Span},
};

impl Writer<'_> {
    /// Writes the entry point, and then what it calls.
    pub(super) fn functions(&mut self) -> Result<()> {
        for function in self.tree.functions.iter().rev() {
            put!(self.out, '\n');
            if function.id == FunctionId::MAIN {
                self.open_entry_point();
            } else {
                put!(self.out, "fn routine", function.id.0);
                self.parameters();
                put!(self.out, " {\n");
            }
            self.out.depth = 1;
            if self.outline.is_in_lockstep {
                self.in_lockstep(function)?;
            } else {
                self.statements(function, function.statements.range())?;
            }
            if function.id == FunctionId::MAIN {
                self.leave_entry_point(true);
            }
            self.close_block();
        }
        Ok(())
    }

    pub(super) fn call(&mut self, callee: ExpressionId) {
        if let Value::Object(Object::Function(id), _) = self.tree[callee].value {
            put!(self.out, "routine", id.0);
            self.pass_inputs();
        }
    }

    pub(super) fn open_block(&mut self) {
        put!(self.out, " {\n");
        self.out.depth += 1;
    }

    pub(super) fn close_block(&mut self) {
        self.out.depth -= 1;
        put!(self.out, Indent, "}\n");
    }

    /// Writes some statements, whose blocks all close among them.
    pub(super) fn statements(&mut self, function: &Function, positions: Range<usize>) -> Result<()> {
        for at in positions {
            let location = self.tree.statements[at].location;
            self.demands.location = location;
            self.statement(function, at).map_err(|error| error.at(location))?;
            self.check_length()?;
        }
        Ok(())
    }

    #[inline]
    fn statement(&mut self, function: &Function, at: usize) -> Result<()> {
        let action = self.tree.statements[at].action;
        match action {
            Action::Define(assignment) => {
                let is_fixed = self.tree[assignment.variable].storage == Storage::Fixed;
                put!(self.out, Indent, if is_fixed { "let " } else { "var " });
                self.assignment(assignment, ";\n")?;
            }
            Action::Declare(variable) => put!(
                self.out,
                Indent,
                "var ",
                variable,
                ": ",
                self.tree[variable].ty,
                ";\n"
            ),
            Action::Assign(assignment) => {
                put!(self.out, Indent);
                self.assignment(assignment, ";\n")?;
            }
            Action::Write(Place::Output(id, _), mask, value) => self.write_output(id, mask, value)?,
            Action::Write(Place::Array(id, row), mask, value) => self.write_array(id, row, mask, value)?,
            Action::Write(..) => return Err(crate::Error::invalid("the destination cannot be written")),
            Action::Run(value) => self.run(action, value)?,
            Action::Discard => {
                self.plan.only_in(&[Stage::Pixel], Op::DiscardIf)?;
                if self.outline.notes_discards {
                    put!(self.out, Indent, "_is_discarded = true;\n");
                }
                put!(self.out, Indent, "discard;\n");
            }
            Action::If(condition) => self.header("if ", condition)?,
            Action::While(condition) => self.header("while ", condition)?,
            Action::Switch(selector) => self.header("switch ", selector)?,
            Action::ElseIf(condition) => {
                self.out.depth -= 1;
                self.header("} else if ", condition)?;
            }
            Action::Else => {
                self.out.depth -= 1;
                put!(self.out, Indent, "} else");
                self.open_block();
            }
            Action::Loop => {
                put!(self.out, Indent, "loop");
                self.open_block();
            }
            Action::For {
                start,
                condition,
                step,
            } => self.for_header(start, condition, step)?,
            Action::Case(labels) => {
                self.case(labels, self.selector_of(at));
                self.open_block();
            }
            Action::End => self.end(at),
            Action::Break if self.ends_case(at) => {}
            Action::Break => put!(self.out, Indent, "break;\n"),
            Action::Continue => put!(self.out, Indent, "continue;\n"),
            Action::Return if function.id == FunctionId::MAIN => self.leave_entry_point(false),
            Action::Return => put!(self.out, Indent, "return;\n"),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn assignment(&mut self, Assignment { variable, value }: Assignment, end: &str) -> Result<()> {
        put!(self.out, variable, " = ");
        self.expression(value, Bond::Last)?;
        put!(self.out, end);
        Ok(())
    }

    pub(super) fn header(&mut self, keyword: &str, value: ExpressionId) -> Result<()> {
        put!(self.out, Indent, keyword);
        self.expression(value, Bond::Last)?;
        self.open_block();
        Ok(())
    }

    fn for_header(
        &mut self,
        start: Option<Assignment>,
        condition: ExpressionId,
        step: Assignment,
    ) -> Result<()> {
        put!(self.out, Indent, "for (");
        if let Some(start) = start {
            put!(self.out, "var ");
            self.assignment(start, "")?;
        }
        put!(self.out, "; ");
        self.expression(condition, Bond::Last)?;
        put!(self.out, "; ");
        self.assignment(step, ")")?;
        self.open_block();
        Ok(())
    }

    /// The type that a case's switch looks at.
    pub(super) fn selector_of(&self, case: usize) -> ScalarType {
        let switch = self.tree.statements[self.outline.extents[case].switch as usize].action;
        if let Action::Switch(selector) = switch {
            self.type_of(selector).scalar
        } else {
            ScalarType::U32
        }
    }

    /// Writes a case up to its block.
    pub(super) fn case(&mut self, labels: Span, scalar: ScalarType) {
        let labels = labels.of(&self.tree.labels);
        put!(self.out, Indent, (labels != [None]).then_some("case "));
        for (at, label) in labels.iter().enumerate() {
            put!(self.out, (at > 0).then_some(", "));
            match *label {
                Some(value) => put!(self.out, Number(scalar, value)),
                None => put!(self.out, "default"),
            }
        }
    }

    fn opener_of(&self, end: usize) -> usize {
        self.outline.extents[end].partner as usize
    }

    fn ends_case(&self, at: usize) -> bool {
        let action = |at: usize| self.tree.statements[at].action;
        action(at + 1) == Action::End && matches!(action(self.opener_of(at + 1)), Action::Case(_))
    }

    /// WGSL refuses a loop that has no way out. And `discard` is none, since the pixel goes on as a helper.
    fn end(&mut self, at: usize) {
        let opener = self.opener_of(at);
        if self.tree.statements[opener].action == Action::Loop && !self.outline.extents[opener].is_left {
            let is_over = if self.outline.notes_discards {
                "_is_discarded"
            } else {
                "false"
            };
            put!(self.out, Indent, "continuing { break if ", is_over, "; }\n");
        }
        self.close_block();
    }

    fn run(&mut self, action: Action, value: ExpressionId) -> Result<()> {
        match effect_of(self.tree, action) {
            Some((Op::Barrier, flags)) => return self.barrier(flags),
            Some((op, _)) if op.info().result.is_some() => put!(self.out, Indent, "_ = "),
            Some(_) | None => put!(self.out, Indent),
        }
        self.expression(value, Bond::Last)?;
        put!(self.out, ";\n");
        Ok(())
    }

    /// Every barrier of WGSL waits. One that need not does no harm by it, since all invocations are made to reach it.
    fn barrier(&mut self, flags: Flags) -> Result<()> {
        let orders_resources = flags.intersects(Flags::GROUP | Flags::DEVICE);
        if flags.contains(Flags::WAIT) {
            self.plan.only_in(&[Stage::Compute], Op::Barrier)?;
        }
        if self.plan.stage != Stage::Compute {
            return if orders_resources {
                Err(lacks("a memory barrier outside a compute shader"))
            } else {
                Ok(())
            };
        }
        if flags.contains(Flags::DEVICE) && self.outline.has_coherent {
            self.demands.warn(
                "barrier-scope",
                "WGSL's barriers order memory within a workgroup, and not across the device",
            );
        }

        if flags.contains(Flags::SHARED) || !orders_resources {
            put!(self.out, Indent, "workgroupBarrier();\n");
        }
        if orders_resources {
            put!(self.out, Indent, "storageBarrier();\n");
        }
        if orders_resources && self.outline.has_storage_images {
            put!(self.out, Indent, "textureBarrier();\n");
        }
        Ok(())
    }

    fn write_array(&mut self, id: ArrayId, row: Subscript, mask: Mask, value: ExpressionId) -> Result<()> {
        let array = &self.plan.declarations.arrays[id.index()];
        let scalar = self.scalar_of_array(id);
        self.demands.arrays[id.index()] = true;
        let put_row = |this: &mut Self| {
            if row.relative.is_none() {
                put!(this.out, row.offset);
                return Ok(());
            }
            this.call_helper(Helper::WrittenRow, UINT);
            this.subscript(row)?;
            put!(this.out, ", ", Uint(array.length), ')');
            Ok::<(), crate::Error>(())
        };

        if mask.count() == 1 || mask.count() == array.components {
            put!(self.out, Indent, 'x', id.0, '[');
            put_row(self)?;
            put!(self.out, ']', Lanes::of(mask).within(array.components), " = ");
            self.reinterpreted(value, scalar, Bond::Last)?;
            put!(self.out, ";\n");
            return Ok(());
        }
        self.with_value(value, scalar, |this| {
            put!(this.out, Indent, "let at = ");
            put_row(this)?;
            put!(this.out, ";\n");
            for (at, lane) in (0..).zip(mask.lanes()) {
                put!(this.out, Indent, 'x', id.0, "[at]", Lanes::of(Mask::lane(lane)));
                put!(this.out, " = value", Lanes::of(Mask::lane(at)), ";\n");
            }
            Ok(())
        })
    }
}
