//! Writes expressions: their brackets, literals, casts and registers.

use shader_common::{DriverValueKind, Register, ScalarType};

use super::{
    Writer,
    demands::{Accessor, Subject},
    helpers::Helper,
    lacks,
    text::{Lanes, Number, Uint, has_float_literal, put},
};
use crate::{
    Result,
    back::{
        plan::DriverLayout,
        source::tree::{Expression, ExpressionId, Place, Subscript, Type, Value},
    },
    ir::{ArrayId, Class, DriverId, Flags, Op, ResourceId, Span, Swizzle},
};

/// How loosely an expression binds. One that is looser than its place allows gets brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bond {
    Primary,
    Unary,
    Product,
    Sum,
    /// Shifts, bitwise operations and comparisons, which WGSL does not order among themselves.
    Loose,
    /// `a < b`. A `>` after it, even in the next argument, would make it a template.
    Last,
}

pub(super) const UINT: Type = Type::new(ScalarType::U32, 1);

impl Writer<'_> {
    #[inline]
    pub(super) fn type_of(&self, id: ExpressionId) -> Type {
        self.tree[id].ty
    }

    /// The words of a literal.
    #[inline]
    pub(super) fn words_of(&self, id: ExpressionId) -> Option<[u32; 4]> {
        if let Value::Literal(words) = self.tree[id].value {
            Some(words)
        } else {
            None
        }
    }

    /// Writes something that binds like this, in brackets if it must be.
    #[inline]
    pub(super) fn bracketed(
        &mut self,
        own: Bond,
        allowed: Bond,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let needs_brackets = own > allowed;
        put!(self.out, needs_brackets.then_some('('));
        write(self)?;
        put!(self.out, needs_brackets.then_some(')'));
        Ok(())
    }

    pub(super) fn expression(&mut self, id: ExpressionId, allowed: Bond) -> Result<()> {
        let Expression { ty, value } = self.tree[id];
        if ty.scalar.bits() == Some(64) {
            return Err(lacks(if ty.scalar.is_float() {
                "doubles"
            } else {
                "64-bit integers"
            }));
        }
        match value {
            Value::Literal(words) => self.literal(ty, words, allowed),
            Value::Variable(variable) => put!(self.out, variable),
            Value::Read(place, lanes) => self.read(place, lanes, ty)?,
            Value::Swizzle(whole, lanes) => {
                self.expression(whole, Bond::Primary)?;
                put!(self.out, Lanes(lanes, ty.width));
            }
            Value::Splat(only) => {
                put!(self.out, ty, '(');
                self.last_argument(only)?;
            }
            Value::Compose(parts) => {
                put!(self.out, ty, '(');
                self.list(parts)?;
            }
            Value::Cast(from) => self.cast(from, ty, allowed)?,
            Value::Negate(only) => self.negation(only, allowed)?,
            Value::Abs(only) => {
                put!(self.out, "abs(");
                self.operand(only, &[], Bond::Last)?;
                put!(self.out, ')');
            }
            Value::Saturate(only) => {
                self.call_helper(Helper::Saturate, ty);
                self.last_argument(only)?;
            }
            Value::Subtract(first, second) => self.infix(first, " - ", second, Bond::Sum, allowed)?,
            Value::Operation { op, flags, arguments } => self.operation(op, flags, arguments, ty, allowed)?,
            Value::Object(..) => return Err(crate::Error::invalid("a resource is used as a value")),
        }
        Ok(())
    }

    #[inline]
    fn operation(&mut self, op: Op, flags: Flags, arguments: Span, ty: Type, allowed: Bond) -> Result<()> {
        let arguments = arguments.of(&self.tree.arguments);
        if flags.contains(Flags::PRECISE) {
            self.demands.warn(
                "lost-precise",
                "WGSL has no `precise`, so a driver may fuse or reorder this arithmetic",
            );
        }
        match op.class() {
            Class::Arithmetic(op) if flags.contains(Flags::HALF) && ty.scalar == ScalarType::F32 => {
                // `f16` would need a feature, and leaves overflow open.
                self.call_helper(Helper::FromHalf, ty);
                self.call_helper(Helper::NearestHalf, ty.of(ScalarType::U32));
                self.arithmetic(op, arguments, ty, Bond::Last)?;
                put!(self.out, "))");
                Ok(())
            }
            Class::Arithmetic(op) => self.arithmetic(op, arguments, ty, allowed),
            Class::Memory(op) => self.memory(op, arguments, ty),
            Class::Atomic(op) => self.atomic(op, arguments, ty),
            Class::Image(op) => self.image(op, arguments, ty),
            Class::Wave(op) => self.wave(op, arguments, ty),
            Class::Reduce(op) => self.reduction(op, flags, arguments[0].value),
            Class::Mesh(_) => Err(lacks("mesh shading")),
            Class::RayQuery(_) => Err(lacks("ray queries")),
            Class::Call(_) => {
                self.call(arguments[0].value);
                Ok(())
            }
            Class::Sync(_) => Err(lacks("rasterizer-ordered views")),
            Class::Interpolate(_) => Err(lacks("interpolation at a chosen place")),
            Class::Pixel(_) => Err(lacks("asking whether an invocation is a helper")),
            Class::Geometry(_) | Class::Flow(_) => self.plan.only_in(&[], op),
        }
    }

    /// Writes an argument, and the comma after it.
    #[inline]
    pub(super) fn argument(&mut self, id: ExpressionId) -> Result<()> {
        self.expression(id, Bond::Loose)?;
        put!(self.out, ", ");
        Ok(())
    }

    /// Writes an argument, and the bracket after it.
    #[inline]
    pub(super) fn last_argument(&mut self, id: ExpressionId) -> Result<()> {
        self.expression(id, Bond::Last)?;
        put!(self.out, ')');
        Ok(())
    }

    fn list(&mut self, parts: Span) -> Result<()> {
        let Some((last, others)) = parts.of(&self.tree.arguments).split_last() else {
            return Ok(());
        };
        others.iter().try_for_each(|part| self.argument(part.value))?;
        self.last_argument(last.value)
    }

    /// Whether WGSL takes it for a constant expression.
    #[inline]
    pub(super) fn is_constant(&self, id: ExpressionId) -> bool {
        let value = &self.tree[id].value;
        if let Value::Splat(only) | Value::Swizzle(only, _) = *value {
            self.is_constant(only)
        } else if let Value::Compose(parts) = *value {
            parts
                .of(&self.tree.arguments)
                .iter()
                .all(|part| self.is_constant(part.value))
        } else {
            matches!(value, Value::Literal(_))
        }
    }

    /// Writes an operation's first operand. If it and the others are constants, it goes through a call.
    #[inline]
    pub(super) fn operand(&mut self, id: ExpressionId, others: &[ExpressionId], allowed: Bond) -> Result<()> {
        if self.is_constant(id) && others.iter().all(|&other| self.is_constant(other)) {
            self.call_helper(Helper::Runtime, self.type_of(id));
            self.last_argument(id)
        } else {
            self.expression(id, allowed)
        }
    }

    /// Writes a number that no later operation may take for a constant.
    pub(super) fn runtime(&mut self, scalar: ScalarType, bits: u32) {
        self.call_helper(Helper::Runtime, Type::new(scalar, 1));
        put!(self.out, Number(scalar, bits), ')');
    }

    #[inline]
    pub(super) fn literal(&mut self, ty: Type, words: [u32; 4], allowed: Bond) {
        let own = &words[..ty.width.into()];
        if ty.scalar == ScalarType::F32 && !own.iter().all(|&bits| has_float_literal(bits)) {
            put!(self.out, "bitcast<", ty, ">(");
            self.call_helper(Helper::Runtime, ty.of(ScalarType::U32));
            self.literal(ty.of(ScalarType::U32), words, Bond::Last);
            put!(self.out, "))");
        } else if ty.width == 1 {
            let has_sign = matches!(ty.scalar, ScalarType::F32 | ScalarType::I32) && words[0] >> 31 != 0;
            let needs_brackets = has_sign && allowed < Bond::Unary;
            put!(
                self.out,
                needs_brackets.then_some('('),
                Number(ty.scalar, words[0]),
                needs_brackets.then_some(')')
            );
        } else {
            put!(self.out, ty, '(', Number(ty.scalar, words[0]));
            if own.iter().any(|&bits| bits != words[0]) {
                own[1..]
                    .iter()
                    .for_each(|&bits| put!(self.out, ", ", Number(ty.scalar, bits)));
            }
            put!(self.out, ')');
        }
    }

    fn cast(&mut self, from: ExpressionId, to: Type, allowed: Bond) -> Result<()> {
        let source = self.type_of(from);
        if to.scalar == ScalarType::Bool {
            return self.bracketed(Bond::Loose, allowed, |this| {
                this.operand(from, &[], Bond::Sum)?;
                put!(this.out, " != ");
                this.literal(source, [0; 4], Bond::Sum);
                Ok(())
            });
        }
        if source.scalar == ScalarType::Bool {
            put!(self.out, "select(");
            for bits in [0, u32::MAX] {
                self.literal(to, [bits; 4], Bond::Loose);
                put!(self.out, ", ");
            }
        } else {
            put!(self.out, "bitcast<", to, ">(");
        }
        self.operand(from, &[], Bond::Last)?;
        put!(self.out, ')');
        Ok(())
    }

    pub(super) fn negation(&mut self, only: ExpressionId, allowed: Bond) -> Result<()> {
        let (sign, own, inner) = if self.type_of(only).scalar == ScalarType::U32 {
            ("0u - ", Bond::Sum, Bond::Product)
        } else {
            ("-", Bond::Unary, Bond::Primary)
        };
        self.bracketed(own, allowed, |this| {
            put!(this.out, sign);
            this.operand(only, &[], inner)
        })
    }

    /// Writes the same bits as another type of the same width.
    #[inline]
    pub(super) fn reinterpreted(
        &mut self,
        id: ExpressionId,
        scalar: ScalarType,
        allowed: Bond,
    ) -> Result<()> {
        let ty = self.type_of(id);
        if ty.scalar == scalar {
            self.expression(id, allowed)
        } else if let Some(words) = self.words_of(id) {
            self.literal(ty.of(scalar), words, allowed);
            Ok(())
        } else if let Value::Cast(original) = self.tree[id].value
            && self.type_of(original) == ty.of(scalar)
        {
            self.expression(original, allowed)
        } else {
            self.cast(id, ty.of(scalar), allowed)
        }
    }

    /// Writes what has the type `own`, cast to the one that is wanted.
    #[inline]
    pub(super) fn wanted_as(
        &mut self,
        wanted: Type,
        own: ScalarType,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if wanted.scalar == own {
            return write(self);
        }
        put!(self.out, "bitcast<", wanted, ">(");
        write(self)?;
        put!(self.out, ')');
        Ok(())
    }

    /// Writes some neighbouring components of a vector. Asked for all its parts, it may write the vector again.
    pub(super) fn components(&mut self, id: ExpressionId, first: u8, count: u8) -> Result<()> {
        let Expression { ty, value } = self.tree[id];
        let part = Type::new(ty.scalar, count);
        let picks = [0, 1, 2, 3].map(|at| (first + at).min(3));
        if count == ty.width {
            return self.expression(id, Bond::Loose);
        }
        if let Value::Literal(words) = value {
            self.literal(part, picks.map(|at| words[usize::from(at)]), Bond::Loose);
        } else if let Value::Read(place, lanes) = value {
            self.read(place, lanes.then(picks), part)?;
        } else if let Value::Swizzle(whole, lanes) = value {
            self.expression(whole, Bond::Primary)?;
            put!(self.out, Lanes(lanes.then(picks), count));
        } else if let Some((inner, first)) = self.part_with(value, first, count) {
            self.components(inner, first, count)?;
        } else {
            self.expression(id, Bond::Primary)?;
            put!(self.out, Lanes(Swizzle::new(picks), count));
        }
        Ok(())
    }

    /// The one part of a composed vector that has all these components, and where they start in it.
    fn part_with(&self, value: Value, mut first: u8, count: u8) -> Option<(ExpressionId, u8)> {
        let Value::Compose(parts) = value else {
            return None;
        };
        for part in parts.of(&self.tree.arguments) {
            let width = self.type_of(part.value).width;
            if first < width {
                return (first + count <= width).then_some((part.value, first));
            }
            first -= width;
        }
        None
    }

    /// Writes a subscript's sum as a `u32`.
    pub(super) fn subscript(&mut self, Subscript { offset, relative }: Subscript) -> Result<()> {
        let Some(relative) = relative else {
            put!(self.out, Uint(offset));
            return Ok(());
        };
        if self.is_constant(relative) {
            self.wanted_as(UINT, self.type_of(relative).scalar, |this| {
                this.operand(relative, &[], Bond::Sum)
            })?;
        } else {
            self.reinterpreted(relative, ScalarType::U32, Bond::Sum)?;
        }
        if offset != 0 {
            put!(self.out, " + ", Uint(offset));
        }
        Ok(())
    }

    #[inline]
    fn read(&mut self, place: Place, lanes: Swizzle, ty: Type) -> Result<()> {
        match place {
            Place::Input(id, _) => self.read_input(id, lanes, ty),
            Place::Output(id, _) => self.read_output(id, lanes, ty),
            Place::Array(id, row) => self.read_array(id, row, lanes, ty),
            Place::Constant { buffer, row, .. } => self.read_constant(buffer, row, lanes, ty),
            Place::Driver(id, slot) => self.read_driver(id, slot, lanes, ty),
        }
    }

    #[inline]
    fn read_constant(&mut self, buffer: ResourceId, row: Subscript, lanes: Swizzle, ty: Type) -> Result<()> {
        let member = self.symbols.members(buffer)[self.symbols.member_at(buffer, row.offset)];
        let is_fixed = row.relative.is_none();
        if is_fixed && row.offset >= member.rows.end {
            self.call_helper(Helper::Runtime, ty);
            put!(self.out, ty, "())");
            return Ok(());
        }
        self.wanted_as(ty, member.scalar, |this| {
            if is_fixed {
                put!(this.out, this.symbols.resource(buffer));
                if let Some(name) = member.name {
                    put!(this.out, '.', &this.symbols.names[name]);
                }
                if member.name.is_none() || member.rows.range().len() > 1 {
                    put!(this.out, '[', row.offset - member.rows.start, ']');
                }
            } else {
                this.call_accessor(Subject::Resource(buffer), Accessor::Row);
                this.subscript(row)?;
                put!(this.out, ')');
            }
            put!(this.out, Lanes(lanes, ty.width).within(4));
            Ok(())
        })
    }

    fn read_array(&mut self, id: ArrayId, row: Subscript, lanes: Swizzle, ty: Type) -> Result<()> {
        let array = &self.plan.declarations.arrays[id.index()];
        self.demands.arrays[id.index()] = true;
        self.wanted_as(ty, self.scalar_of_array(id), |this| {
            put!(this.out, 'x', id.0, '[');
            if row.relative.is_some() {
                put!(this.out, "min(");
                this.subscript(row)?;
                put!(this.out, ", ", Uint(array.length), ')');
            } else {
                put!(this.out, row.offset);
            }
            put!(this.out, ']', Lanes(lanes, ty.width).within(array.components));
            Ok(())
        })
    }

    fn read_driver(&mut self, id: DriverId, slot: Subscript, lanes: Swizzle, ty: Type) -> Result<()> {
        let value = self.plan.declarations.driver_values[id.index()];
        let slots = value.kind.has_slots().then_some(value.slots);
        let offset = self.demands.driver.place(value.kind, None, slots);
        let (row, first) = (
            offset / DriverLayout::ROW_BYTES,
            (offset % DriverLayout::ROW_BYTES / 4) as u8,
        );

        self.wanted_as(ty, ScalarType::U32, |this| {
            let picked = [0, 1, 2, 3].map(|at| Some(lanes.at(at)).filter(|&lane| lane < value.kind.lanes()));
            this.gathered(
                ty.of(ScalarType::U32),
                picked.map(|lane| lane.map(|lane| first + lane)),
                4,
                |this| {
                    put!(this.out, "driver[");
                    if slots.is_some() && slot.relative.is_some() {
                        put!(this.out, Uint(row), " + min(");
                        this.subscript(slot)?;
                        put!(this.out, ", ", Uint(value.slots - 1), ')');
                    } else {
                        put!(
                            this.out,
                            row + slots.map_or(0, |slots| slot.offset.min(slots - 1))
                        );
                    }
                    put!(this.out, ']');
                    Ok(())
                },
            )
        })
    }

    /// Writes a driver value that is one word.
    pub(super) fn driver_word(&mut self, kind: DriverValueKind, register: Option<Register>) {
        let offset = self.demands.driver.place(kind, register, None);
        let lane = Swizzle::splat((offset % DriverLayout::ROW_BYTES / 4) as u8);
        put!(
            self.out,
            "driver[",
            offset / DriverLayout::ROW_BYTES,
            ']',
            Lanes(lane, 1)
        );
    }

    /// Writes these components of a value that has `width` of them. `None` is zero.
    #[inline]
    pub(super) fn gathered(
        &mut self,
        ty: Type,
        picked: [Option<u8>; 4],
        width: u8,
        whole: impl Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let own = &picked[..ty.width.into()];
        if own.iter().all(Option::is_some) && (width > 1 || ty.width == 1) {
            whole(self)?;
            put!(
                self.out,
                Lanes(Swizzle::new(picked.map(|at| at.unwrap_or(0))), ty.width).within(width)
            );
            return Ok(());
        }
        self.one_by_one(ty, picked, |this, component| {
            whole(this)?;
            put!(this.out, Lanes(Swizzle::splat(component), 1).within(width));
            Ok(())
        })
    }

    /// Makes a vector of components that are written one at a time. `None` is zero.
    pub(super) fn one_by_one(
        &mut self,
        ty: Type,
        picked: [Option<u8>; 4],
        write: impl Fn(&mut Self, u8) -> Result<()>,
    ) -> Result<()> {
        put!(self.out, ty, '(');
        for (at, component) in picked[..ty.width.into()].iter().enumerate() {
            put!(self.out, (at > 0).then_some(", "));
            match *component {
                Some(component) => write(self, component)?,
                None => self.runtime(ty.scalar, 0),
            }
        }
        put!(self.out, ')');
        Ok(())
    }
}
