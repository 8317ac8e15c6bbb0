//! A file's whole model as JSON, and back. Users keep these files, so every version that was written stays readable.

use dxcontainer::{
    Container,
    rootsig::{Form, RootSignature},
};
use serde::{Deserialize, Serialize};
use shader_common::{Limit, Limits, Location};

use crate::{Error, Kind, Result, Source, Warned, json};

/// The one key that every dump has. It says which model the rest is.
#[derive(Deserialize)]
struct Head {
    format: Model,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Model {
    Dxbc,
    Dxil,
    D3d9,
    D3d9Effect,
    RootSignature,
    Rts0,
    Spirv,
    Tgsi,
}

/// A module's dump with the key `format`. The other crates' dumps have it themselves.
#[derive(Serialize)]
struct SpirvDump {
    format: Model,
    #[serde(flatten)]
    dump: spirv_types::Dump,
}

/// Bare `RTS0` data, which is built bare again.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rts0Dump {
    version: u32,
    format: Model,
    root_signature: RootSignature,
}

const RTS0_DUMP_VERSION: u32 = 1;

/// The JSON from which [`build`] makes the file again.
pub fn dump(bytes: &[u8]) -> Result<Warned<String>> {
    let source = Source::new(bytes)?;
    let text = match source.kind() {
        Kind::Container | Kind::Listing | Kind::DxilListing | Kind::RootSignature(Form::Text) => {
            let bytes = source.to_container()?;
            json::pretty(&dxcontainer::dump::Dump::new(
                &Container::parse(&bytes)?,
                &Limits::DEFAULT,
            )?)
        }
        Kind::RootSignature(Form::Data) => json::pretty(&Rts0Dump {
            version: RTS0_DUMP_VERSION,
            format: Model::Rts0,
            root_signature: source.root_signature()?.signature,
        }),
        Kind::Spirv | Kind::SpirvText => json::pretty(&SpirvDump {
            format: Model::Spirv,
            dump: source.module()?.dump()?,
        }),
        Kind::Direct3d9(_) => json::pretty(&d3d9::Dump::read(source.bytes(), &Limits::DEFAULT)?),
        Kind::Tgsi(_) => json::pretty(&tgsi::Dump::new(source.tgsi()?)),
        other => Err(other.is_not("one shader or root signature")),
    };
    Ok(Warned {
        value: text?,
        warnings: Vec::from_iter(source.checksum_warning()),
    })
}

/// The file that a [`dump`] describes.
pub fn build(dump: &[u8]) -> Result<Vec<u8>> {
    // Every dump that was ever written must open, so these never go down.
    let limits = &Limits::DEFAULT
        .with(Limit::Instructions, 1 << 21)
        .with(Limit::Types, 1 << 20)
        .with(Limit::OutputBytes, 192 << 20);
    Ok(match json::read::<Head>(dump)?.format {
        Model::Dxbc | Model::Dxil | Model::RootSignature => {
            json::read::<dxcontainer::dump::Dump>(dump)?.build(limits)?
        }
        Model::D3d9 | Model::D3d9Effect => json::read::<d3d9::Dump>(dump)?
            .to_bytes(limits)
            .map_err(|error| in_list("code", error.into()))?,
        Model::Rts0 => build_rts0(&json::read(dump)?)?,
        Model::Spirv => json::read::<spirv_types::Dump>(dump)?
            .build_with_limits(limits)
            .map_err(|error| in_list("instructions", error.into()))?
            .to_bytes(),
        Model::Tgsi => json::read::<tgsi::Dump>(dump)?.shader.to_bytes()?,
    })
}

fn build_rts0(dump: &Rts0Dump) -> Result<Vec<u8>> {
    if dump.version != RTS0_DUMP_VERSION {
        let found = dump.version;
        return Err(Error::unreadable(format_args!(
            "this dump has version {found}, not {RTS0_DUMP_VERSION}"
        )));
    }
    Ok(dump.root_signature.to_bytes()?)
}

/// The library's line is a place in the list of instructions, not in the JSON text.
fn in_list(key: &str, error: Error) -> Error {
    let Location::Text { line, column } = error.location() else {
        return error;
    };
    Error::unreadable(format_args!(
        "line {line} of `{key}`, column {column}: {}",
        error.message()
    ))
}
