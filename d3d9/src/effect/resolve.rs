//! Joins an effect's records, pool and blobs.

use std::collections::HashMap;

use shader_common::{Limit, Limits};

use super::{
    Effect, Parameter, Pass, ShaderNumber, State, StateKind, StateValue, Technique, Value,
    file::{Blob, EffectFile, ParameterRecord, PassRecord, Target, TechniqueRecord},
    pool::{Object, Pool},
};
use crate::{
    ErrorKind, Preshader, Result, Shader,
    bytes::{Budget, Region},
};

const SHARED_FLAG: u32 = 1;
const NO_INDEX: u32 = u32::MAX;

/// What a resource's blob holds: a shader or a preshader; a parameter's name; an array's name and a preshader.
const USAGE_CODE: u32 = 0;
const USAGE_PARAMETER: u32 = 1;
const USAGE_ELEMENT: u32 = 2;

impl<'a> Effect<'a> {
    /// Reads an effect, bare or behind XNA's header. Its shaders' tokens are not looked at yet.
    pub fn read(bytes: &'a [u8], limits: &Limits) -> Result<Self> {
        limits.check(Limit::InputBytes, bytes.len())?;
        let file = EffectFile::read(bytes)?;
        let mut effect = Self {
            parameters: Vec::new(),
            techniques: Vec::new(),
            shaders: Vec::new(),
        };

        let mut object = |&(id, Blob { data, .. }): &(u32, Blob<'a>)| {
            (
                id,
                Object {
                    data,
                    shader: effect.add_shader(data).ok(),
                },
            )
        };
        let objects = file.objects.iter().map(&mut object).collect();
        let pool = Pool {
            bytes: file.pool,
            objects,
            limits,
            budget: Budget::for_input(bytes),
        };
        effect.parameters = file
            .records
            .parameters
            .iter()
            .map(|it| parameter(&pool, it))
            .collect::<Result<_>>()?;
        effect.techniques = file
            .records
            .techniques
            .iter()
            .map(|it| technique(&pool, it))
            .collect::<Result<_>>()?;

        for &(target, blob) in &file.resources {
            effect.assign(target, blob.data, limits)?;
        }
        effect.list_shaders_of_passes(&pool)?;
        Ok(effect)
    }

    fn add_shader(&mut self, data: Region<'a>) -> Result<ShaderNumber> {
        self.shaders.push(Shader::in_region(data)?);
        Ok(ShaderNumber(self.shaders.len() as u32 - 1))
    }

    fn state_at(&mut self, target: Target) -> Option<&mut State> {
        let owner = target.pass_or_parameter as usize;
        let states = if target.technique == NO_INDEX {
            let parameter = self.parameters.get_mut(owner)?;
            let Value::Samplers(samplers) = &mut parameter.value else {
                return None;
            };
            let is_element = parameter.elements != 0 && target.element != NO_INDEX;
            samplers.get_mut(if is_element { target.element as usize } else { 0 })?
        } else {
            &mut self
                .techniques
                .get_mut(target.technique as usize)?
                .passes
                .get_mut(owner)?
                .states
        };
        states.get_mut(target.state as usize)
    }

    fn assign(&mut self, target: Target, mut data: Region<'a>, limits: &Limits) -> Result<()> {
        let start = data;
        let no_state = || {
            start.error(ErrorKind::Malformed(
                "a resource is for a state that the effect does not have",
            ))
        };
        let kind = self.state_at(target).ok_or_else(no_state)?.kind;
        let is_shader = [StateKind::VERTEX_SHADER, StateKind::PIXEL_SHADER].contains(&kind);
        let value = match target.usage {
            USAGE_CODE if is_shader => {
                let shader = (!data.bytes.is_empty())
                    .then(|| self.add_shader(data))
                    .transpose()?;
                StateValue::Constant(Value::Shaders(vec![shader]))
            }
            USAGE_CODE if data.bytes.is_empty() => return Ok(()),
            USAGE_CODE => StateValue::Expression(Box::new(Preshader::in_region(data, limits)?)),
            USAGE_PARAMETER => StateValue::Parameter(data.text()),
            USAGE_ELEMENT => {
                let array = Blob::read(&mut data, "an array's name")?.data.text();
                StateValue::Element {
                    array,
                    index: Box::new(Preshader::in_region(data, limits)?),
                }
            }
            other => return Err(data.error(ErrorKind::unknown("usage of a resource", other))),
        };
        self.state_at(target).ok_or_else(no_state)?.value = value;
        Ok(())
    }

    fn list_shaders_of_passes(&mut self, pool: &Pool<'_>) -> Result<()> {
        let named = self
            .parameters
            .iter()
            .filter_map(|it| Some((it.name.as_deref()?, &it.value)));
        let values: HashMap<&str, &Value> = named.collect();
        for pass in self
            .techniques
            .iter_mut()
            .flat_map(|technique| &mut technique.passes)
        {
            for state in &pass.states {
                let list = match state.kind {
                    StateKind::VERTEX_SHADER => &mut pass.vertex_shaders,
                    StateKind::PIXEL_SHADER => &mut pass.pixel_shaders,
                    _ => continue,
                };
                let shaders = selectable(&state.value, &values).unwrap_or_default();
                pool.budget.spend(size_of_val(shaders), pool.bytes)?;
                list.extend(shaders.iter().flatten());
            }
        }
        Ok(())
    }
}

fn selectable<'a>(
    value: &'a StateValue,
    parameters: &HashMap<&str, &'a Value>,
) -> Option<&'a [Option<ShaderNumber>]> {
    let source = match value {
        StateValue::Constant(value) => value,
        _ => *parameters.get(value.parameter_name()?)?,
    };
    let Value::Shaders(shaders) = source else {
        return None;
    };
    match value {
        StateValue::Parameter(name) if name.ends_with(']') => {
            let element: usize = name.trim_end_matches(']').rsplit('[').next()?.parse().ok()?;
            shaders.get(element).map(std::slice::from_ref)
        }
        _ => Some(shaders),
    }
}

fn parameter(pool: &Pool<'_>, record: &ParameterRecord) -> Result<Parameter> {
    Ok(Parameter {
        shared: record.flags & SHARED_FLAG != 0,
        annotations: pool.annotations(&record.annotations)?,
        ..pool.parameter(record.typed)?
    })
}

fn technique(pool: &Pool<'_>, record: &TechniqueRecord) -> Result<Technique> {
    Ok(Technique {
        name: pool.name(record.name)?,
        annotations: pool.annotations(&record.annotations)?,
        passes: record
            .passes
            .iter()
            .map(|record| pass(pool, record))
            .collect::<Result<_>>()?,
    })
}

fn pass(pool: &Pool<'_>, record: &PassRecord) -> Result<Pass> {
    Ok(Pass {
        name: pool.name(record.name)?,
        annotations: pool.annotations(&record.annotations)?,
        states: pool.states(&record.states, 1)?,
        vertex_shaders: Vec::new(),
        pixel_shaders: Vec::new(),
    })
}
