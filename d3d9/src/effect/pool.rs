//! The names, types and values in an effect's pool.

use std::collections::HashMap;

use nom::number::complete::le_u32;
use shader_common::{Limit, Limits};

use super::{
    Parameter, ShaderNumber, State, StateKind, StateValue, Value,
    file::{StateRecord, Typed, state_record},
};
use crate::{
    ErrorKind, Float, Result,
    bytes::{Budget, Region, repeated, words},
    constants::{BaseType, Class},
};

const TYPE: &str = "a type in the effect's pool";
const VALUE: &str = "a value in the effect's pool";

/// What an object id stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Object<'a> {
    pub data: Region<'a>,
    pub shader: Option<ShaderNumber>,
}

pub(crate) struct Pool<'a> {
    pub bytes: Region<'a>,
    pub objects: HashMap<u32, Object<'a>>,
    pub limits: &'a Limits,
    pub budget: Budget,
}

impl Pool<'_> {
    pub fn name(&self, offset: u32) -> Result<Option<String>> {
        let mut rest = self.bytes.after(offset as usize);
        let length = rest.word("a name in the effect's pool")? as usize;
        let name = rest.take("a name in the effect's pool", length)?;
        self.budget.spend(length, name)?;
        Ok(Some(name.text()).filter(|text| !text.is_empty()))
    }

    pub fn parameter(&self, typed: Typed) -> Result<Parameter> {
        self.nested_parameter(typed, 1)
    }

    pub fn annotations(&self, annotations: &[Typed]) -> Result<Vec<Parameter>> {
        annotations.iter().map(|&typed| self.parameter(typed)).collect()
    }

    pub fn states(&self, records: &[StateRecord], depth: usize) -> Result<Vec<State>> {
        let state = |record: &StateRecord| {
            Ok(State {
                kind: StateKind(record.kind),
                index: record.index,
                value: StateValue::Constant(self.nested_parameter(record.typed, depth)?.value),
            })
        };
        records.iter().map(state).collect()
    }

    fn nested_parameter(&self, [type_offset, value_offset]: Typed, depth: usize) -> Result<Parameter> {
        let mut parameter = self.declaration(&mut self.bytes.after(type_offset as usize), depth)?;
        parameter.value = self.value(&parameter, &mut self.bytes.after(value_offset as usize), depth)?;
        Ok(parameter)
    }

    /// A type with its name and semantic. A struct's members follow it in place.
    fn declaration(&self, rest: &mut Region<'_>, depth: usize) -> Result<Parameter> {
        let start = *rest;
        self.limits
            .check(Limit::TypeDepth, depth)
            .map_err(|limit| start.error(limit))?;
        self.budget.spend(size_of::<Parameter>(), start)?;
        let [base, class, name, semantic, elements] = rest.parse(TYPE, words)?;
        let mut parameter = Parameter {
            name: self.name(name)?,
            semantic: self.name(semantic)?,
            class: Class(class),
            base: BaseType(base),
            elements,
            rows: 0,
            columns: 0,
            members: Vec::new(),
            shared: false,
            value: Value::None,
            annotations: Vec::new(),
        };
        match parameter.class {
            Class::VECTOR => [parameter.columns, parameter.rows] = rest.parse(TYPE, words)?,
            Class::SCALAR | Class::MATRIX_ROWS | Class::MATRIX_COLUMNS => {
                [parameter.rows, parameter.columns] = rest.parse(TYPE, words)?;
            }
            Class::STRUCT => {
                let count = rest.word(TYPE)?;
                parameter.members = (0..count)
                    .map(|_| self.declaration(rest, depth + 1))
                    .collect::<Result<_>>()?;
            }
            Class::OBJECT => {}
            _ => return Err(start.error(ErrorKind::unknown("parameter class", class))),
        }
        Ok(parameter)
    }

    fn value(&self, declared: &Parameter, rest: &mut Region<'_>, depth: usize) -> Result<Value> {
        let elements = declared.elements.max(1);
        self.budget.spend(Budget::RECORD, *rest)?;
        match declared.class {
            Class::STRUCT => {
                let mut element = || {
                    self.budget.spend(Budget::RECORD, *rest)?;
                    declared
                        .members
                        .iter()
                        .map(|member| self.value(member, rest, depth + 1))
                        .collect()
                };
                Ok(Value::Structs(
                    (0..elements).map(|_| element()).collect::<Result<_>>()?,
                ))
            }
            Class::OBJECT if declared.base.is_sampler() => {
                let mut sampler = || {
                    self.budget.spend(Budget::RECORD, *rest)?;
                    let count = rest.word(VALUE)?;
                    let mut records = rest.parse(VALUE, repeated(count, state_record))?;
                    // The stage is that of the shader that uses the sampler, and fxc leaves a placeholder.
                    records.iter_mut().for_each(|record| record.index = 0);
                    self.states(&records, depth + 1)
                };
                Ok(Value::Samplers(
                    (0..elements).map(|_| sampler()).collect::<Result<_>>()?,
                ))
            }
            Class::OBJECT => self.objects(declared.base, &self.words(rest, elements)?),
            _ => {
                let count = elements
                    .saturating_mul(declared.rows)
                    .saturating_mul(declared.columns);
                let numbers = self.words(rest, count)?.into_iter();
                Ok(match declared.base {
                    BaseType::BOOL => Value::Booleans(numbers.map(|word| word != 0).collect()),
                    BaseType::FLOAT => Value::Floats(numbers.map(Float).collect()),
                    _ => Value::Integers(numbers.map(u32::cast_signed).collect()),
                })
            }
        }
    }

    fn words(&self, rest: &mut Region<'_>, count: u32) -> Result<Vec<u32>> {
        let words = rest.parse(VALUE, repeated(count, le_u32))?;
        self.budget.spend(size_of::<String>() * words.len(), *rest)?;
        Ok(words)
    }

    fn objects(&self, base: BaseType, ids: &[u32]) -> Result<Value> {
        let objects = ids.iter().map(|id| self.objects.get(id));
        let string = |object: Option<&Object<'_>>| {
            let data = object.map_or(Region::default(), |object| object.data);
            self.budget.spend(data.bytes.len(), data).map(|()| data.text())
        };
        Ok(match base {
            BaseType::STRING => Value::Strings(objects.map(string).collect::<Result<_>>()?),
            BaseType::VERTEX_SHADER | BaseType::PIXEL_SHADER => {
                Value::Shaders(objects.map(|it| it?.shader).collect())
            }
            _ => Value::None,
        })
    }
}
