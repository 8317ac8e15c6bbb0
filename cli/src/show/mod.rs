//! The toolkit's answers as tables for a person.

mod collection;
pub mod container;
mod direct3d9;
mod interface;
mod spirv;
pub mod table;

use std::fmt::{self, Display};

use toolkit::Inspection;

use self::table::facts;

pub fn inspection(inspection: &Inspection) -> impl Display {
    fmt::from_fn(move |f| match inspection {
        Inspection::Container(summary) => container::write(f, summary, container::Saved::AsBinary),
        Inspection::Listing(summary) => container::write(f, summary, container::Saved::AsAssembly),
        Inspection::RootSignature(it) => {
            write!(f, "{}", facts("", [("format", it.format.to_string())]))?;
            write!(f, "{}", container::root_signature(&it.root_signature))
        }
        Inspection::D3d9(it) => direct3d9::write_shader(f, it),
        Inspection::Effect(it) => direct3d9::write_effect(f, it),
        Inspection::Spirv(it) => spirv::write(f, it),
        Inspection::Tgsi(it) => {
            let overview = [("format", it.format.to_string()), ("form", it.form.to_string())];
            write!(f, "{}", facts("", overview))?;
            interface::write_all(f, &it.interfaces)
        }
        Inspection::Collection(it) => collection::write(f, it),
        other => interface::write_all(f, other.interfaces()),
    })
}
