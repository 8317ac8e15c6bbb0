//! What `inspect` says of TGSI.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use shader_common::Interface;
use tgsi::Form;

use super::interface;
use crate::{
    input::Input,
    stop::Result,
    table::{cell, facts},
};

#[derive(Serialize)]
pub struct Facts {
    format: &'static str,
    form: Option<Form>,
    interfaces: [Interface; 1],
}

impl Facts {
    pub fn of(input: &Input) -> Result<Self> {
        Ok(Self {
            format: "tgsi",
            form: tgsi::recognize(&input.bytes),
            interfaces: [input.tgsi()?.interface()?],
        })
    }
}

impl Display for Facts {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}",
            facts(
                "",
                [("format", self.format.to_owned()), ("form", cell(self.form))]
            )
        )?;
        interface::write_all(f, &self.interfaces)
    }
}
