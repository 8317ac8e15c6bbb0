//! Edits of one value in a JSON document.

use fastrand::Rng;
use serde_json::Value;

use super::{another_number, edit_list, text};

/// Gives nothing if the input is not a JSON object.
pub(super) fn edit(input: &str, donor: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut root = serde_json::from_str(input).ok().filter(Value::is_object)?;
    let donor = serde_json::from_slice(donor).unwrap_or(Value::Null);
    let pointer = random.choice(pointers(&root))?;
    let alike = |root: &Value, random: &mut Rng| {
        let found: Vec<_> = pointers(root)
            .into_iter()
            .filter(|it| key(it) == key(&pointer))
            .collect();
        root.pointer(&random.choice(found)?).cloned()
    };
    let other = alike(&donor, random).or_else(|| alike(&root, random))?;
    match root.pointer_mut(&pointer)? {
        value if random.u8(..4) == 0 => *value = other,
        Value::Bool(value) => *value ^= true,
        Value::Number(value) => *value = another_number(value.as_u64().unwrap_or(0) as u32, random).into(),
        Value::String(value) => *value = text::edit(value, other.as_str().unwrap_or_default(), random),
        Value::Array(items) => edit_list(items, other.as_array().map_or(&[], Vec::as_slice), random),
        Value::Object(fields) => drop(fields.remove(&random.choice(fields.keys())?.clone())),
        null => *null = other,
    }
    serde_json::to_vec(&root).ok()
}

/// The last key in a pointer, whatever indices follow it.
fn key(pointer: &str) -> Option<&str> {
    pointer.rsplit('/').find(|step| step.parse::<usize>().is_err())
}

/// The JSON pointer of every value.
fn pointers(root: &Value) -> Vec<String> {
    let (mut found, mut waiting) = (Vec::new(), vec![(String::new(), root)]);
    while let Some((pointer, value)) = waiting.pop() {
        match value {
            Value::Array(items) => {
                waiting.extend(
                    items
                        .iter()
                        .enumerate()
                        .map(|(at, it)| (format!("{pointer}/{at}"), it)),
                );
            }
            Value::Object(fields) => {
                waiting.extend(fields.iter().map(|(key, it)| (format!("{pointer}/{key}"), it)))
            }
            _ => {}
        }
        found.push(pointer);
    }
    found
}
