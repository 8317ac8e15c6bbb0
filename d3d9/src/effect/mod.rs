//! Compiled effects (`fx_2_0`), as D3DX, XNA and FNA load them.
//!
//! `file` has the layout and `pool` the types and values. `resolve` joins them into an [`Effect`].

pub(crate) mod file;
pub(crate) mod pool;
mod print;
mod resolve;
mod state;

use shader_common::{Code, Diagnostic, Limits, Location, buffers::BufferTypes, text::Printable};

pub(crate) use self::file::{MAGIC, XNA_MAGIC};
pub use self::state::StateKind;
use crate::{
    Float, Preshader, Shader,
    constants::{BaseType, Class, type_name},
};

/// An effect's parameters, techniques and shaders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect<'a> {
    /// Its global variables.
    pub parameters: Vec<Parameter>,
    /// Its ways to draw.
    pub techniques: Vec<Technique>,
    /// Its shaders, in the file's order. A [`ShaderNumber`] is a position here.
    pub shaders: Vec<Shader<'a>>,
}

/// A position in [`Effect::shaders`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ShaderNumber(pub u32);

model! {
    /// A global variable, an annotation, or a member of a struct.
    pub struct Parameter {
        /// Its name.
        pub name: Option<String>,
        /// Its semantic, by which a program can find it.
        pub semantic: Option<String>,
        /// Its shape.
        pub class: Class,
        /// What it is made of.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub base: BaseType,
        /// The length of an array, or 0.
        pub elements: u32,
        /// Its rows. An object or a struct has none.
        pub rows: u32,
        /// Its columns.
        pub columns: u32,
        /// A struct's members. Their values are in the struct's.
        pub members: Vec<Parameter>,
        /// Whether effects in one pool share it.
        pub shared: bool,
        /// Its initial value.
        pub value: Value,
        /// What its source says of it in angle brackets.
        pub annotations: Vec<Parameter>,
    }

    /// The value of a parameter or a state. Arrays and matrices are packed, element by element.
    pub enum Value {
        /// A texture, which only the program can set, or the place of a member's value.
        None,
        /// Booleans.
        Booleans(Vec<bool>),
        /// Integers, and the constants of render states.
        Integers(Vec<i32>),
        /// Floats.
        Floats(Vec<Float>),
        /// Strings.
        Strings(Vec<String>),
        /// Shaders, of which any can be null.
        Shaders(Vec<Option<ShaderNumber>>),
        /// The states of each sampler.
        Samplers(Vec<Vec<State>>),
        /// For each element of a struct, its members' values.
        Structs(Vec<Vec<Value>>),
    }

    /// A way to draw.
    pub struct Technique {
        /// Its name.
        pub name: Option<String>,
        /// What its source says of it in angle brackets.
        pub annotations: Vec<Parameter>,
        /// Its draws, in order.
        pub passes: Vec<Pass>,
    }

    /// The states of one draw.
    pub struct Pass {
        /// Its name.
        pub name: Option<String>,
        /// What its source says of it in angle brackets.
        pub annotations: Vec<Parameter>,
        /// What it sets.
        pub states: Vec<State>,
        /// The vertex shaders that it can select.
        pub vertex_shaders: Vec<ShaderNumber>,
        /// The pixel shaders that it can select.
        pub pixel_shaders: Vec<ShaderNumber>,
    }

    /// One assignment in a pass or a sampler.
    pub struct State {
        /// What is set.
        pub kind: StateKind,
        /// Which stage, light or register, for the kinds that have several.
        pub index: u32,
        /// What it is set to.
        pub value: StateValue,
    }

    /// Where a state's value comes from.
    pub enum StateValue {
        /// It is fixed.
        Constant(Value),
        /// It is that of the parameter with this name, which can end in an index such as `[2]`.
        Parameter(String),
        /// A preshader computes it.
        Expression(Box<Preshader>),
        /// A preshader picks it from an array. XNA's stock effects choose their shaders so.
        Element {
            /// The array's name.
            array: String,
            /// What computes the index.
            index: Box<Preshader>,
        },
    }
}

impl Parameter {
    /// The type in HLSL, without an array's length.
    pub fn type_name(&self) -> String {
        type_name(self.class, self.base, self.rows, self.columns)
    }
}

impl StateValue {
    /// The name of the parameter that it is, or is an element of.
    fn parameter_name(&self) -> Option<&str> {
        match self {
            Self::Parameter(name) | Self::Element { array: name, .. } => name.split(['[', '.']).next(),
            Self::Constant(_) | Self::Expression(_) => None,
        }
    }
}

impl Effect<'_> {
    /// The parameter with this name.
    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters
            .iter()
            .find(|parameter| parameter.name.as_deref() == Some(name))
    }

    /// Each shader's [buffers](crate::ConstantTable::buffer_types), with names such as `shader3_float_constants`.
    pub fn buffer_types(&self, limits: &Limits) -> crate::Result<BufferTypes> {
        let mut types = BufferTypes::default();
        for (number, shader) in self.shaders.iter().enumerate() {
            let table = shader.constant_table(limits)?.unwrap_or_default();
            table.add_buffer_types(&mut types, &format!("shader{number}_"));
        }
        Ok(types)
    }

    /// Every finding about its shaders, and each state that names no parameter.
    pub fn check(&self, limits: &Limits) -> Vec<Diagnostic> {
        let mut findings: Vec<Diagnostic> = self
            .shaders
            .iter()
            .flat_map(|shader| shader.check(limits))
            .collect();
        let names: std::collections::HashSet<&str> = self
            .parameters
            .iter()
            .filter_map(|it| it.name.as_deref())
            .collect();
        let of_passes = self
            .techniques
            .iter()
            .flat_map(|it| &it.passes)
            .map(|pass| &pass.states);
        let of_samplers = self
            .parameters
            .iter()
            .flat_map(|parameter| match &parameter.value {
                Value::Samplers(samplers) => samplers.as_slice(),
                _ => &[],
            });
        for state in of_passes.chain(of_samplers).flatten() {
            if let Some(name) = state.value.parameter_name().filter(|name| !names.contains(name)) {
                let message = format!(
                    "`{}` is set to `{}`, which is no parameter",
                    state.kind,
                    Printable(name)
                );
                findings.push(Diagnostic::error(
                    Code::new("unknown-parameter"),
                    Location::Unknown,
                    message,
                ));
            }
        }
        findings
    }
}
