//! Values for serde: plain in formats that people read, and with their variants in the others.

use std::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, Error, Unexpected},
};
use shader_common::{Limit, Limits};

use super::Value;

/// A value without its parts, which follow it. The list is flat so that reading it can bound the depth.
#[derive(Serialize, Deserialize)]
enum Node {
    Bool(bool),
    Int(i64),
    Uint(u64),
    Float(f32),
    Double(f64),
    Pointer(u64),
    List(usize),
    Struct(Vec<String>),
}

impl Value {
    fn to_nodes(&self, nodes: &mut Vec<Node>) {
        nodes.push(match *self {
            Self::Bool(value) => Node::Bool(value),
            Self::Int(value) => Node::Int(value),
            Self::Uint(value) => Node::Uint(value),
            Self::Float(value) => Node::Float(value),
            Self::Double(value) => Node::Double(value),
            Self::Pointer(address) => Node::Pointer(address),
            Self::List(ref elements) => Node::List(elements.len()),
            Self::Struct(ref members) => Node::Struct(members.iter().map(|(name, _)| name.clone()).collect()),
        });
        (0..)
            .map_while(|index| self.element(index))
            .for_each(|part| part.to_nodes(nodes));
    }

    fn from_nodes<E: Error>(nodes: &mut impl Iterator<Item = Node>, depth: usize) -> Result<Self, E> {
        Limits::DEFAULT
            .check(Limit::TypeDepth, depth)
            .map_err(E::custom)?;
        let node = nodes
            .next()
            .ok_or_else(|| E::custom("a value lacks some of its parts"))?;
        let mut part = || Self::from_nodes(nodes, depth + 1);
        Ok(match node {
            Node::Bool(value) => Self::Bool(value),
            Node::Int(value) => Self::Int(value),
            Node::Uint(value) => Self::Uint(value),
            Node::Float(value) => Self::Float(value),
            Node::Double(value) => Self::Double(value),
            Node::Pointer(address) => Self::Pointer(address),
            Node::List(count) => Self::List((0..count).map(|_| part()).collect::<Result<_, E>>()?),
            Node::Struct(names) => Self::Struct(
                names
                    .into_iter()
                    .map(|name| Ok((name, part()?)))
                    .collect::<Result<_, E>>()?,
            ),
        })
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if !to.is_human_readable() {
            let mut nodes = Vec::new();
            self.to_nodes(&mut nodes);
            return nodes.serialize(to);
        }
        match self {
            Self::Bool(value) => to.serialize_bool(*value),
            Self::Int(value) => to.serialize_i64(*value),
            Self::Uint(value) | Self::Pointer(value) => to.serialize_u64(*value),
            Self::Float(value) if value.is_finite() => to.serialize_f32(*value),
            Self::Double(value) if value.is_finite() => to.serialize_f64(*value),
            Self::Float(_) | Self::Double(_) => to.collect_str(self),
            Self::List(elements) => to.collect_seq(elements),
            Self::Struct(members) => to.collect_map(members.iter().map(|(name, value)| (name, value))),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            return from.deserialize_any(Plain);
        }
        Self::from_nodes(&mut Vec::deserialize(from)?.into_iter(), 0)
    }
}

struct Plain;

impl<'de> de::Visitor<'de> for Plain {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a truth value, a number, \"NaN\", \"inf\", \"-inf\", a list or a map")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Int(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Uint(value))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Double(value))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        let value = text.parse().ok().filter(|value: &f64| !value.is_finite());
        value
            .map(Value::Double)
            .ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Value::Struct)
    }
}
