//! Inputs to start from: one file in every form that a format takes.

use dxcontainer::{
    Container, Tag, rootsig,
    sm4::{self, PrintOptions},
};
use serde::Serialize;
use shader_common::{ImageFormat, Register, RegisterClass, Stage, text};
use spirv_types::{Module, builtins};
use tgsi::{FloatStyle, Shader};
use vsir::{
    BindingChoice, FormatChoice, Options, Target,
    pack::{Key, Pack},
};

use crate::{
    Format,
    exercise::{LIMITS, json::SHADERS},
};

impl Format {
    /// The inputs of this format that can be made from a file of any kind. There may be none.
    pub fn seeds(self, file: &[u8]) -> Vec<Vec<u8>> {
        let forms = match self {
            Self::Container => vec![container(file), bare_root_signature(file)],
            Self::Rootsig => vec![root_signature_text(file)],
            Self::Effect => vec![effect(file)],
            Self::Source => [sm4_forms, dxil_forms, d3d9_forms, tgsi_forms]
                .iter()
                .find_map(|forms| forms(file))
                .unwrap_or_default(),
            Self::Sm4 => sm4_forms(file).unwrap_or_default(),
            Self::Dxil => dxil_forms(file).unwrap_or_default(),
            Self::D3d9 => d3d9_forms(file).unwrap_or_default(),
            Self::Spirv => spirv_forms(file).unwrap_or_default(),
            Self::Tgsi => tgsi_forms(file).unwrap_or_default(),
            Self::Vsir => vec![vsir_text(file)],
            Self::Pack => vec![pack(file)],
            Self::Json => vec![dump(file), options(file)],
            Self::Run => vec![runnable(file)],
        };
        forms.into_iter().flatten().collect()
    }
}

fn runnable(file: &[u8]) -> Option<Vec<u8>> {
    let is_job = toolkit::run::read_job(file, &mut |_| Ok(Vec::new())).is_ok();
    (is_job || toolkit::run::Runner::new(file, &Options::default()).is_ok()).then(|| file.to_vec())
}

type Forms = Vec<Option<Vec<u8>>>;

fn container(file: &[u8]) -> Option<Vec<u8>> {
    let built = || {
        serde_json::from_slice::<dxcontainer::dump::Dump>(file)
            .ok()?
            .build(LIMITS)
            .ok()
    };
    (Container::parse(file).ok().map(|_| file.to_vec()))
        .or_else(|| sm4::assemble(file).ok())
        .or_else(built)
        .or_else(|| root_signature(file)?.to_container().ok())
}

/// The container, and the text.
fn dxil_forms(file: &[u8]) -> Option<Forms> {
    let part = match Container::parse(file) {
        Ok(container) => container.part(Tag::DXIL)?.data.to_vec(),
        Err(_) => dxil::assemble(file, LIMITS).ok()?,
    };
    let text = dxil::disassemble(&part, 0, LIMITS).ok().map(String::into_bytes);
    Some(vec![crate::exercise::dxil::in_container(&part), text])
}

fn root_signature(file: &[u8]) -> Option<rootsig::RootSignature> {
    rootsig::load(file, &rootsig::Options::default())
        .ok()
        .map(|loaded| loaded.signature)
}

fn root_signature_text(file: &[u8]) -> Option<Vec<u8>> {
    root_signature(file).map(|it| {
        if file.contains(&0) {
            it.to_hlsl("RS").into()
        } else {
            file.to_vec()
        }
    })
}

fn bare_root_signature(file: &[u8]) -> Option<Vec<u8>> {
    Some(
        Container::parse(&container(file)?)
            .ok()?
            .part(Tag::RTS0)?
            .data
            .to_vec(),
    )
}

fn sm4_forms(file: &[u8]) -> Option<Forms> {
    let binary = container(file)?;
    let listing = sm4::disassemble(&Container::parse(&binary).ok()?, &PrintOptions::default()).ok()?;
    Some(vec![
        Some(binary),
        Some(if sm4::is_listing(file) {
            file.to_vec()
        } else {
            listing.into()
        }),
    ])
}

fn d3d9_forms(file: &[u8]) -> Option<Forms> {
    let other = match d3d9::recognize(file)? {
        d3d9::Form::Shader => d3d9::Shader::new(file)
            .ok()?
            .to_text(Default::default(), LIMITS)
            .ok()
            .map(Vec::from),
        d3d9::Form::Text => d3d9::Assembly::parse(file, LIMITS)
            .ok()
            .map(d3d9::Assembly::into_bytes),
        d3d9::Form::Effect => return None,
    };
    Some(vec![Some(file.to_vec()), other])
}

fn effect(file: &[u8]) -> Option<Vec<u8>> {
    let built = || {
        serde_json::from_slice::<d3d9::Dump>(file)
            .ok()?
            .to_bytes(LIMITS)
            .ok()
    };
    built()
        .into_iter()
        .chain([file.to_vec()])
        .find(|bytes| d3d9::Form::of_binary(bytes) == Some(d3d9::Form::Effect))
}

fn module(file: &[u8]) -> Option<Module<'static>> {
    Module::parse(file)
        .or_else(|_| Module::assemble(&text::decode(file)))
        .ok()
}

fn spirv_forms(file: &[u8]) -> Option<Forms> {
    let module = module(file)?;
    let text = if Module::has_magic(file) {
        module.disassemble().ok().map(Vec::from)
    } else {
        Some(file.into())
    };
    let names = builtins::list(&module)
        .unwrap_or_default()
        .into_iter()
        .map(|it| Some(it.symbol.into()));
    Some([Some(module.to_bytes()), text].into_iter().chain(names).collect())
}

fn tgsi_shader(file: &[u8]) -> Option<Shader> {
    let dumped = || {
        serde_json::from_slice::<tgsi::Dump>(file)
            .ok()
            .map(|dump| dump.shader)
    };
    Shader::read(file, LIMITS).ok().or_else(dumped)
}

fn tgsi_forms(file: &[u8]) -> Option<Forms> {
    let shader = tgsi_shader(file)?;
    Some(vec![
        shader.to_bytes().ok(),
        Some(shader.to_text(FloatStyle::Exact).into()),
    ])
}

fn any_checksum() -> Options {
    Options {
        ignore_checksum: true,
        ..Options::default()
    }
}

fn vsir_text(file: &[u8]) -> Option<Vec<u8>> {
    let program = vsir::lift(file, &any_checksum()).or_else(|_| text::decode(file).parse());
    Some(program.ok()?.to_string().into())
}

fn pack(file: &[u8]) -> Option<Vec<u8>> {
    let mut pack = Pack::new();
    pack.insert(
        "first",
        None,
        &vsir::translate(SHADERS[0].as_bytes(), &any_checksum()).ok()?,
    );
    pack.insert(
        "second",
        Some(Key::new(file, &any_checksum())),
        &vsir::translate(file, &any_checksum()).ok()?,
    );
    Some(pack.to_bytes())
}

fn json(model: &impl Serialize) -> Option<Vec<u8>> {
    serde_json::to_vec(model).ok()
}

fn dump(file: &[u8]) -> Option<Vec<u8>> {
    if let Ok(dump) = d3d9::Dump::read(file, LIMITS) {
        return json(&dump);
    }
    if let Some(bytes) = container(file) {
        return json(&dxcontainer::dump::Dump::new(&Container::parse(&bytes).ok()?, LIMITS).ok()?);
    }
    tgsi_shader(file).map_or_else(
        || json(&module(file)?.dump().ok()?),
        |it| json(&tgsi::Dump::new(it)),
    )
}

/// Options that have the file as their root signature, or as their next stage.
fn options(file: &[u8]) -> Option<Vec<u8>> {
    let root_signature = root_signature(file);
    let translation = vsir::translate(file, &any_checksum()).ok();
    let next_stage = translation
        .map(|it| it.interface)
        .filter(|it| it.stage != Stage::Vertex);
    if root_signature.is_none() && next_stage.is_none() {
        return None;
    }
    let register = Register::new(RegisterClass::UnorderedAccess, 0);
    json(&Options {
        root_signature,
        next_stage,
        bindings: vec![BindingChoice {
            register,
            stage: Some(Stage::Compute),
            set: 1,
            binding: 7,
        }],
        formats: vec![FormatChoice {
            register,
            format: ImageFormat::RGBA8,
        }],
        ..Options::new(Target::ALL[file.len() % Target::ALL.len()])
    })
}
