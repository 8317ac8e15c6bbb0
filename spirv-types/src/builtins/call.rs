//! One call of a builtin, ready to be lowered.

use super::{Builtin, Error, Signature, Type};
use crate::Id;

/// What is known of an argument before the kernel runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constant {
    /// The bits of a scalar.
    Bits(u64),
    /// The function that a pointer leads to: a block's body, for `enqueue_kernel`.
    Function(Id),
}

/// A value that is passed to a builtin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    /// The value.
    pub id: Id,
    /// Its type, as [`Lowerer::type_id`](super::Lowerer::type_id) gives it.
    pub ty: Id,
    /// Its value, if that is known. Dimensions, memory orders and scopes then need no general code.
    pub constant: Option<Constant>,
}

impl Argument {
    /// A value that only the running kernel knows.
    pub const fn new(id: Id, ty: Id) -> Self {
        Self {
            id,
            ty,
            constant: None,
        }
    }

    /// A scalar constant with these bits.
    pub const fn constant(id: Id, ty: Id, bits: u64) -> Self {
        Self {
            id,
            ty,
            constant: Some(Constant::Bits(bits)),
        }
    }
}

/// A call of a builtin, which a [`Lowerer`](super::Lowerer) turns into instructions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct IncomingCall<'a> {
    /// The name in the source, such as `max`.
    pub name: &'a str,
    /// Its record in the table, such as `u_max`.
    pub builtin: &'static Builtin,
    /// The types in the source. Only they have signs.
    pub parameters: &'a [Type],
    /// The id that the result gets.
    pub result: Id,
    /// The result's type.
    pub result_type: Id,
    /// The arguments.
    pub arguments: &'a [Argument],
}

impl<'a> IncomingCall<'a> {
    /// A call of the builtin with this name in the source and these parameters. Nothing is mangled.
    pub fn new(
        name: &'a str,
        parameters: &'a [Type],
        result: Id,
        result_type: Id,
        arguments: &'a [Argument],
    ) -> Result<Self, Error> {
        Ok(Self {
            name,
            builtin: Builtin::find(name, parameters)?,
            parameters,
            result,
            result_type,
            arguments,
        })
    }

    /// A call of an overload that was looked up before, or that comes from a mangled name.
    pub fn of(signature: &'a Signature, result: Id, result_type: Id, arguments: &'a [Argument]) -> Self {
        let (name, builtin, parameters) = (signature.name(), signature.builtin(), signature.parameters());
        Self {
            name,
            builtin,
            parameters,
            result,
            result_type,
            arguments,
        }
    }

    /// Whether this is one core instruction written as a function, whose arguments are its operands.
    /// That holds for `__spirv_` names, but not for `__spirv_ocl_` ones.
    pub fn is_spirv_op(&self) -> bool {
        self.builtin.name().starts_with("__spirv_")
    }
}
