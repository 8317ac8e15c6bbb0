//! Compiles a root signature, checks that it covers a shader, and attaches it, as a build script would.
//!
//! `cargo run -p shaderlith-dxcontainer --example root_signature [ROOT_SIGNATURE SHADER]`

use std::{env, error::Error, fs};

use dxcontainer::{
    Container, ContainerBuf, Tag,
    rootsig::{RootSignature, Version},
    sm4,
};

const HLSL: &str = r#"
#define RS "RootConstants(b0, num32BitConstants = 4), " \
           "DescriptorTable(UAV(u0, numDescriptors = 2))"
"#;

const SHADER: &str = "cs_5_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_uav_raw u1
dcl_thread_group 64, 1, 1
store_raw u1.x, l(0), cb0[0].x
ret";

fn main() -> Result<(), Box<dyn Error>> {
    let (source, file) = match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => (HLSL.into(), sm4::assemble(SHADER)?),
        [source, shader] => (fs::read(source)?, fs::read(shader)?),
        _ => return Err("give a root signature and a compiled shader, or nothing".into()),
    };

    // Text, a container or bare RTS0 data. An error has its line and column, or its byte offset.
    let signature = RootSignature::load(&source)?;
    println!(
        "{}costs {} of 64 dwords",
        signature.to_hlsl("RS"),
        signature.cost_in_dwords()
    );
    let blob = signature.convert(Version::V1_0)?.to_container()?;
    println!("as version 1.0, CreateRootSignature gets {} bytes", blob.len());

    let shader = Container::parse(&file)?;
    let findings = signature.check_shader(&shader)?;
    findings.iter().for_each(|finding| println!("{finding}"));
    if findings.iter().any(|finding| finding.is_error()) {
        return Err("the root signature does not cover the shader".into());
    }

    let mut shipped = ContainerBuf::from(shader);
    shipped.set(Tag::RTS0, signature.to_bytes()?).remove(Tag::ILDB);
    println!(
        "with the root signature and no debug part, the shader has {} bytes",
        shipped.to_bytes()?.len()
    );
    Ok(())
}
