//! A builtin with the types of its parameters.

use std::fmt;

use shader_common::text::Printable;

use super::{
    Builtin, Error,
    demangle::{Numbering, demangle_with},
    types::{Addressing, List, Type},
};

/// One overload of a builtin. It prints as `max(uint4, uint)`.
#[derive(Clone, Debug)]
pub struct Signature {
    name: String,
    builtin: &'static Builtin,
    parameters: Vec<Type>,
}

impl Signature {
    /// The overload with this name in the source, and these parameters.
    pub fn new(name: &str, parameters: Vec<Type>) -> Result<Self, Error> {
        Ok(Self {
            builtin: Builtin::find(name, &parameters)?,
            name: name.into(),
            parameters,
        })
    }

    /// The overload that a mangled name stands for.
    pub fn from_mangled(symbol: &str) -> Result<Self, Error> {
        let read = |numbering| match demangle_with(symbol, numbering) {
            Ok(function) => Self::new(function.name, function.parameters),
            Err(cause) => Err(Error::Demangle {
                symbol: symbol.into(),
                cause,
            }),
        };
        let [likely, other] = Numbering::candidates(symbol);
        read(likely).or_else(|error| read(other).map_err(|_| error))
    }

    /// The name in the source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its record in the table.
    pub fn builtin(&self) -> &'static Builtin {
        self.builtin
    }

    /// The types of the parameters.
    pub fn parameters(&self) -> &[Type] {
        &self.parameters
    }

    /// The type of the result. `None` for a `__spirv_` name that leaves it to the call.
    pub fn result(&self, addressing: Addressing) -> Option<Type> {
        self.builtin.form.result(&self.name, &self.parameters, addressing)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", Printable(&self.name), List(&self.parameters))
    }
}
