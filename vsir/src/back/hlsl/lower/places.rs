//! Reads and writes what is no variable: inputs, outputs, arrays, constants and driver values.

use shader_common::{DriverValueKind, ScalarType};

use super::{Lowering, picked};
use crate::{
    Result,
    back::{
        hlsl::{
            buffers::{Access, Address},
            build::{self, Lanes},
            lacks, shorts,
            syntax::{Expression, Function, Kind, Operator, Statement, Type},
        },
        source::tree::{ExpressionId, Object, Place, Subscript},
    },
    ir::{Mask, Word},
};

/// A 16-bit input fills its lane, as its sign says.
fn at_full_width(value: Expression) -> Expression {
    if value.ty.scalar == ScalarType::I16 {
        build::convert(value, ScalarType::I32)
    } else {
        shorts::widen(value)
    }
}

impl Lowering<'_, '_> {
    pub(super) fn subscript(&mut self, Subscript { offset, relative }: Subscript) -> Result<Expression> {
        let Some(relative) = relative else {
            return Ok(build::uint(offset));
        };
        let relative = self.value(relative)?;
        let offset = build::constant(relative.ty, offset);
        Ok(build::infix(Operator::Add, relative, offset))
    }

    /// All lanes of a place that is not in a buffer, and the lane of its register that is the first of them.
    fn whole(&mut self, place: Place) -> Result<(Expression, u8)> {
        let all = self.module.all;
        let globals = self.module.globals;
        Ok(match place {
            Place::Input(id, vertex) => {
                let vertex = self.subscript(vertex)?;
                (
                    self.module.ports.input(id.index(), vertex),
                    all.inputs[id.index()].component,
                )
            }
            Place::Output(id, vertex) => {
                let vertex = self.subscript(vertex)?;
                (
                    self.module.ports.output(id.index(), vertex, self.entry),
                    all.outputs[id.index()].component,
                )
            }
            Place::Array(id, row) => {
                let array = &all.arrays[id.index()];
                let name = globals.arrays[id.index()];
                let scalar = *self.module.arrays[id.index()].get_or_insert(self.tree.arrays[id.index()]);
                let rows = Expression::leaf(
                    Type::OPAQUE,
                    if array.table.is_some() {
                        Kind::Global(name)
                    } else {
                        Kind::Memory(name)
                    },
                );
                (
                    build::index(rows, self.subscript(row)?, Type::new(scalar, array.components)),
                    0,
                )
            }
            Place::Driver(id, slot) => {
                let kind = all.driver_values[id.index()].kind;
                let ty = Type::new(kind.scalar(), kind.lanes());
                let value = Expression::leaf(ty, Kind::Global(globals.driver_values[id.index()]));
                if matches!(
                    kind,
                    DriverValueKind::ClassInstance | DriverValueKind::FunctionTable
                ) {
                    return Err(lacks("class linkage"));
                } else if kind == DriverValueKind::SampleCount {
                    (build::call(ty, Function::GetRenderTargetSampleCount, []), 0)
                } else if kind.has_slots() {
                    (
                        build::index(
                            Expression {
                                ty: Type::OPAQUE,
                                ..value
                            },
                            self.subscript(slot)?,
                            ty,
                        ),
                        0,
                    )
                } else {
                    (value, 0)
                }
            }
            Place::Constant { .. } => return Err(lacks("a write to a constant buffer")),
        })
    }

    pub(super) fn read(&mut self, place: Place, lanes: &[u8], scalar: ScalarType) -> Result<Expression> {
        if let Place::Constant {
            buffer,
            element,
            row,
            non_uniform,
        } = place
        {
            let element = self.object(Object::Resource {
                id: buffer,
                element,
                non_uniform,
            })?;
            let relative = row.relative.map(|relative| self.value(relative)).transpose()?;
            let address = self.address(
                Word::Bits32,
                16 * i64::from(row.offset.cast_signed()),
                relative,
                16,
            );
            return Ok(self.read_words(buffer.index(), &element, &address, lanes, scalar));
        }
        let (whole, first) = self.whole(place)?;
        let lanes: Lanes = lanes.iter().map(|lane| lane.wrapping_sub(first)).collect();
        Ok(build::reinterpret(picked(at_full_width(whole), &lanes), scalar))
    }

    pub(super) fn write(&mut self, place: Place, mask: Mask, value: ExpressionId) -> Result<()> {
        let value = self.value(value)?;
        let (whole, first) = self.whole(place)?;
        let lanes: Lanes = mask.lanes().map(|lane| lane.saturating_sub(first)).collect();
        let value = match whole.ty.scalar {
            scalar if !whole.ty.is_short() => build::reinterpret(value, scalar),
            scalar if scalar.is_float() => shorts::narrow(build::reinterpret(value, ScalarType::F32)),
            scalar => shorts::from_bits(build::reinterpret(value, ScalarType::U32), scalar),
        };
        self.body
            .push(Statement::Assign([build::swizzle(whole, &lanes), value]));
        Ok(())
    }

    /// The variable for each of these words after an address, in the buffer at this position.
    pub(super) fn words(
        &mut self,
        buffer: usize,
        element: &Expression,
        address: &Address,
        lanes: &[u8],
        access: Access,
    ) -> Vec<Expression> {
        let globals = self.module.globals;
        let layout = globals.objects[buffer].layout.as_ref();
        let word = |&lane: &u8| globals.layouts.word(layout?, element, address.word(lane), access);
        lanes.iter().map(word).collect::<Option<_>>().unwrap_or_else(|| {
            // This text is thrown away, and the buffer gets a plainer layout.
            self.module.misfits.push(buffer);
            vec![build::uint(0); lanes.len()]
        })
    }

    pub(super) fn read_words(
        &mut self,
        buffer: usize,
        element: &Expression,
        address: &Address,
        lanes: &[u8],
        scalar: ScalarType,
    ) -> Expression {
        // Most reads are within one vector, which is then looked up once.
        let lowest = lanes.iter().copied().min().unwrap_or(0);
        let mut first = self
            .words(buffer, element, address, &[lowest], Access::Read)
            .swap_remove(0);
        if lanes.iter().all(|&lane| lane == lowest) {
            return build::splat(build::reinterpret(first, scalar), lanes.len() as u8);
        }
        if let (Kind::Swizzle([start, ..]), [vector]) = (first.kind, &mut first.operands[..])
            && vector.kind != Kind::Call(Function::SplitWords)
            && lanes.iter().all(|lane| start + lane - lowest < vector.ty.width)
        {
            let lanes: Lanes = lanes.iter().map(|lane| start + lane - lowest).collect();
            return build::reinterpret(build::swizzle(vector.take(), &lanes), scalar);
        }

        let words = self.words(buffer, element, address, lanes, Access::Read);
        let runs = words.chunk_by(|one, other| one.ty == other.ty);
        build::compose(runs.map(|run| build::reinterpret(build::compose(run.iter().cloned()), scalar)))
    }
}
