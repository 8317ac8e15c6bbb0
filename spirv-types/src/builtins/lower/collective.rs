//! Work-item queries, broadcasts and async copies.

use shader_common::ScalarType;
use spirv::{BuiltIn, Capability, Decoration, LinkageType, Op, Scope, StorageClass};

use super::{
    BuiltInVariable,
    emitter::{Emitter, Operand, Outcome, Typed},
};
use crate::{
    Version,
    builder::Section,
    builtins::{Number, Reason, Type, table::Variable},
};

impl Emitter<'_> {
    pub(super) fn work_item(
        &mut self,
        variable: Variable,
        dimension: Option<Operand>,
    ) -> Result<Outcome, Reason> {
        let size = self.lowerer.addressing.size_type();
        let number = match variable {
            Variable::PerDimension(built_in, otherwise) => {
                return self.per_dimension(built_in, otherwise, dimension.ok_or(Reason::ArgumentCount)?);
            }
            Variable::Size(_) => Number::new(size, 1),
            Variable::Uint(_) => Number::new(ScalarType::U32, 1),
            Variable::Mask(_) => {
                self.require_version(Version::new(1, 3))?;
                self.require(Capability::GroupNonUniformBallot);
                Number::new(ScalarType::U32, 4)
            }
        };
        Ok(self.load(variable.built_in(), number))
    }

    fn per_dimension(
        &mut self,
        built_in: BuiltIn,
        otherwise: u64,
        dimension: Operand,
    ) -> Result<Outcome, Reason> {
        if dimension.bits().is_some_and(|dimension| dimension > 2) {
            return Ok(Outcome::Existing(self.size(otherwise)));
        }
        let load = self.load(built_in, Number::new(self.lowerer.addressing.size_type(), 3));
        let vector = self.emit(load);
        let number = vector.number()?.with_width(1);
        let component = self.typed(number);
        if let Some(dimension) = dimension.bits() {
            return Ok(Outcome::value(
                Op::CompositeExtract,
                component,
                [vector.id.0, dimension as u32],
            ));
        }
        // An index past the vector is undefined even if its result is not used.
        let (bool, three) = (self.typed(Type::scalar(ScalarType::Bool)), self.uint(3));
        let exists = self.value(Op::ULessThan, bool, &[dimension.id.0, three.id.0]);
        let zero = self.uint(0);
        let index = self.value(
            Op::Select,
            dimension.typed,
            &[exists.id.0, dimension.id.0, zero.id.0],
        );
        let found = self.value(Op::VectorExtractDynamic, component, &[vector.id.0, index.id.0]);
        Ok(Outcome::value(
            Op::Select,
            component,
            [exists.id.0, found.id.0, self.constant(number, otherwise).id.0],
        ))
    }

    /// Reads a built-in variable. The module's own is used if it has one, even with integers of another size.
    fn load(&mut self, built_in: BuiltIn, number: Number) -> Outcome {
        let known = self
            .lowerer
            .variables
            .iter()
            .position(|variable| variable.built_in == built_in);
        let at = known.unwrap_or_else(|| {
            let fits = |own: &&BuiltInVariable| own.built_in == built_in && own.pointee.width == number.width;
            let own = self.lowerer.declared_variables.iter().find(fits).copied();
            let variable = own.unwrap_or_else(|| self.declare_variable(built_in, number));
            self.lowerer.variables.push(variable);
            self.lowerer.variables.len() - 1
        });
        self.lowerer.variables_read |= 1 << at;
        let variable = self.lowerer.variables[at];
        Outcome::value(Op::Load, self.typed(variable.pointee), [variable.id.0])
    }

    /// Drivers that translate back to LLVM expect the import, with this name.
    fn declare_variable(&mut self, built_in: BuiltIn, pointee: Number) -> BuiltInVariable {
        let (class, ty) = (StorageClass::Input, self.typed(pointee).id);
        let id = self.builder.global_variable(class, ty, None);
        self.require(Capability::Linkage);
        self.builder.decorate(id, Decoration::BuiltIn, &[built_in as u32]);
        self.builder.decorate(id, Decoration::Constant, &[]);
        let (target, name) = (
            [id.0, Decoration::LinkageAttributes as u32],
            format!("__spirv_BuiltIn{built_in:?}"),
        );
        self.builder.emit_with_string(
            Section::Annotations,
            Op::Decorate,
            &target,
            &name,
            &[LinkageType::Import as u32],
        );
        BuiltInVariable {
            built_in,
            id,
            class,
            pointee,
        }
    }

    pub(super) fn broadcast(
        &mut self,
        scope: Scope,
        value: Operand,
        place: &[Operand],
    ) -> Result<Outcome, Reason> {
        let place = match *place {
            [index] => index,
            _ => {
                let (vector, ids) = (
                    self.size_type(place.len() as u8),
                    place.iter().map(|index| index.id.0),
                );
                self.value(Op::CompositeConstruct, vector, &ids.collect::<Vec<_>>())
            }
        };
        let scope = self.uint(scope as u32);
        self.instruction(Op::GroupBroadcast, value.typed, &[scope, value, place])
    }

    /// Before SPIR-V 1.5 a broadcast's index must be a constant. A shuffle does the same with any index.
    pub(super) fn non_uniform_broadcast(
        &mut self,
        value: Operand,
        index: Operand,
    ) -> Result<Outcome, Reason> {
        let is_allowed = index.bits().is_some() || self.builder.version() >= Version::new(1, 5);
        let op = if is_allowed {
            Op::GroupNonUniformBroadcast
        } else {
            Op::GroupNonUniformShuffle
        };
        let scope = self.uint(Scope::Subgroup as u32);
        self.instruction(op, value.typed, &[scope, value, index])
    }

    pub(super) fn async_copy(
        &mut self,
        result: Typed,
        mut operands: Vec<Operand>,
    ) -> Result<Outcome, Reason> {
        if let [_destination, _source, _count, _event] = operands[..] {
            operands.insert(3, self.size(1));
        }
        operands.insert(0, self.uint(Scope::Workgroup as u32));
        self.instruction(Op::GroupAsyncCopy, result, &operands)
    }
}
