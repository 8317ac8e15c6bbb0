//! `RDEF`: fxc's names and layouts of the resources that a shader binds. It is often stripped.
//!
//! [`RdefView`] reads records as they are asked for and allocates nothing. [`Rdef`] owns them, can be
//! written, and gives each buffer's [layout](Rdef::layout).

mod buffers;
mod layout;
mod owned;
mod values;
mod view;
mod write;

pub use layout::Field;
pub use owned::{Buffer, Member, Rdef, Type, TypeIndex, Variable};
pub use values::*;
pub use view::{BufferView, MemberView, RdefView, TypeOffset, TypeView, VariableView};

use shader_common::Register;

model! {
    /// A resource, or an array of them, and its registers. `N` is `String`, or [`Name`](crate::Name) in a view.
    #[derive(Copy, Default)]
    pub struct ResourceBinding<N = String> {
        /// The name in the source.
        pub name: N,
        /// What is bound.
        pub input_type: InputType,
        /// What a read gives.
        pub return_type: ReturnType,
        /// The shape.
        pub dimension: ViewDimension,
        /// The samples of a multisampled texture, the stride of a structured buffer, and otherwise 0 or all ones.
        pub samples: u32,
        /// The first register.
        pub register: u32,
        /// How many registers; 0 for an unbounded array.
        pub count: u32,
        /// The flags.
        pub flags: BindingFlags,
        /// The register space. Stored from shader model 5.1.
        pub space: u32,
        /// The number by which the code names the range. Stored from shader model 5.1; before, the register.
        pub range_id: u32,
    }

    /// The `t` or `s` registers that the objects inside a variable take.
    #[derive(Copy)]
    pub struct Slots {
        /// The first register; all ones if there is none.
        pub first: u32,
        /// How many.
        pub count: u32,
    }
}

impl Slots {
    /// No register.
    pub const NONE: Self = Self {
        first: u32::MAX,
        count: 0,
    };
}

impl<N> ResourceBinding<N> {
    /// The first register with its class and space, unless the input type is unknown.
    #[inline]
    pub fn first_register(&self) -> Option<Register> {
        Some(Register {
            class: self.input_type.register_class()?,
            index: self.register,
            space: self.space,
        })
    }
}

/// The sizes of the records, in bytes, which grew with the shader model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Strides {
    buffer: usize,
    binding: usize,
    variable: usize,
    ty: usize,
    member: usize,
}

impl Strides {
    const MODEL_4: Self = Self {
        buffer: 24,
        binding: 32,
        variable: 24,
        ty: 16,
        member: 12,
    };
    const MODEL_5_0: Self = Self {
        variable: 40,
        ty: 36,
        ..Self::MODEL_4
    };
    const MODEL_5_1: Self = Self {
        binding: 40,
        ..Self::MODEL_5_0
    };
}
