//! The verbs on Direct3D 9 shaders, their assembly, and effects.

use d3d9::{
    Assembly, Effect, Form, ListingOptions, Preshader, Program, Shader, Version,
    constants::Constant,
    effect::{Parameter, Technique},
};
use serde::Serialize;
use shader_common::{Interface, Limits, Severity, buffers::BufferTypes};

use crate::{Error, Format, Inspection, Kind, Member, Result, Source, Warned};

const LIMITS: &Limits = &Limits::DEFAULT;

/// A Direct3D 9 shader or its assembly.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct D3d9Facts {
    /// [`Format::D3d9`].
    pub format: Format,
    /// Such as `ps_2_x`.
    pub profile: Version,
    /// The compiler, if there is a constant table to name it.
    pub creator: Option<String>,
    /// Its entry point.
    pub interfaces: [Interface; 1],
    /// The constant table's entries, in its order.
    pub constants: Vec<Constant>,
    /// What the host must compute of its constants.
    pub preshader: Option<Preshader>,
}

/// A compiled Direct3D 9 effect.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EffectFacts {
    /// [`Format::D3d9Effect`].
    pub format: Format,
    /// Its shaders, in the file's order.
    pub shaders: Vec<EffectShader>,
    /// One for each shader.
    pub interfaces: Vec<Interface>,
    /// Its global variables.
    pub parameters: Vec<Parameter>,
    /// Its ways to draw.
    pub techniques: Vec<Technique>,
}

/// A shader in an effect.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EffectShader {
    /// Where it starts in the file.
    pub offset: usize,
    /// How many bytes it has.
    pub size: usize,
    /// Such as `ps_2_x`.
    pub profile: Version,
    /// The constant table's entries, in its order.
    pub constants: Vec<Constant>,
    /// What the host must compute of its constants.
    pub preshader: Option<Preshader>,
}

/// Calls `verb` on a shader, which may have to be assembled first.
fn with_shader<T>(bytes: &[u8], form: Form, verb: impl FnOnce(Shader<'_>) -> d3d9::Result<T>) -> Result<T> {
    if form != Form::Text {
        return Ok(verb(Shader::new(bytes)?)?);
    }
    let assembly = Assembly::parse(bytes, LIMITS)?;
    Ok(verb(Shader::new(assembly.bytes())?).map_err(|error| assembly.relocate(error))?)
}

pub(crate) fn inspect(bytes: &[u8], form: Form) -> Result<Inspection> {
    if form == Form::Effect {
        return Ok(Inspection::Effect(Box::new(effect_facts(Effect::read(
            bytes, LIMITS,
        )?)?)));
    }
    with_shader(bytes, form, |shader| {
        let table = shader.constant_table(LIMITS)?;
        Ok(Inspection::D3d9(Box::new(D3d9Facts {
            format: Format::D3d9,
            profile: shader.version(),
            creator: table.as_ref().map(|table| table.creator.clone()),
            interfaces: [shader.interface(LIMITS)?],
            constants: table.unwrap_or_default().constants,
            preshader: shader.preshader(LIMITS)?,
        })))
    })
}

fn effect_facts(effect: Effect<'_>) -> d3d9::Result<EffectFacts> {
    let facts = |shader: &Shader<'_>| {
        Ok(EffectShader {
            offset: shader.offset(),
            size: shader.bytes().len(),
            profile: shader.version(),
            constants: shader.constant_table(LIMITS)?.unwrap_or_default().constants,
            preshader: shader.preshader(LIMITS)?,
        })
    };
    Ok(EffectFacts {
        format: Format::D3d9Effect,
        shaders: effect.shaders.iter().map(facts).collect::<d3d9::Result<_>>()?,
        interfaces: effect
            .shaders
            .iter()
            .map(|it| it.interface(LIMITS))
            .collect::<d3d9::Result<_>>()?,
        parameters: effect.parameters,
        techniques: effect.techniques,
    })
}

pub(crate) fn disassemble(bytes: &[u8], form: Form, options: ListingOptions) -> Result<String> {
    match form {
        Form::Effect => Ok(Effect::read(bytes, LIMITS)?.to_text(options, LIMITS)?),
        Form::Shader | Form::Text => with_shader(bytes, form, |shader| shader.to_text(options, LIMITS)),
    }
}

pub(crate) fn buffer_types(bytes: &[u8], form: Form) -> Result<BufferTypes> {
    match form {
        Form::Effect => Ok(Effect::read(bytes, LIMITS)?.buffer_types(LIMITS)?),
        Form::Shader | Form::Text => with_shader(bytes, form, |shader| {
            Ok(shader.constant_table(LIMITS)?.unwrap_or_default().buffer_types())
        }),
    }
}

pub(crate) fn members(effect: &[u8]) -> Result<Vec<Member<'static>>> {
    let member = |shader: &Shader<'_>| Member {
        name: None,
        bytes: shader.bytes().to_vec().into(),
    };
    Ok(Effect::read(effect, LIMITS)?.shaders.iter().map(member).collect())
}

/// What `check` would find is only a warning here: the bytes are what the text says.
pub(crate) fn assemble(text: &[u8]) -> Result<Warned<Vec<u8>>> {
    let assembly = Assembly::parse(text, LIMITS)?;
    let mut warnings = assembly.check(LIMITS);
    warnings
        .iter_mut()
        .for_each(|warning| warning.severity = Severity::Warning);
    warnings.dedup();
    Ok(Warned {
        value: assembly.into_bytes(),
        warnings,
    })
}

/// Gives `shader` new code, and keeps its comments.
pub(crate) fn assemble_into(text: &[u8], shader: &[u8]) -> Result<Warned<Vec<u8>>> {
    let code = assemble(text)?;
    let old = || -> Result<Program> {
        let source = Source::new(shader)?;
        match source.kind() {
            Kind::Direct3d9(Form::Shader) => Ok(Program::read(source.bytes(), LIMITS)?),
            other => Err(other.is_not("one Direct3D 9 shader")),
        }
    };
    let mut program = old().map_err(Error::about_other_input)?;
    program.replace_code(Program::read(&code.value, LIMITS)?);
    Ok(Warned {
        value: program.to_bytes()?,
        ..code
    })
}
