//! Finds the resources of a job that belong to a variable, and those that belong to none.

use std::collections::{BTreeMap, HashMap};

use spirv_types::shader_common::{Register, RegisterClass};

use crate::{
    error::{Error, Result, listed},
    job::Resource,
};

/// The register that a job's key names, such as `t3` or `u1,space2`, in either letter case.
pub fn parse_register(key: &str) -> Option<Register> {
    let key = key.to_ascii_lowercase();
    let (register, space) = match key.split_once(',') {
        Some((register, space)) => (register, space.trim().strip_prefix("space")?.parse().ok()?),
        None => (&key[..], 0),
    };
    let (class, index) = register
        .trim()
        .split_at_checked(register.trim().find(|c: char| c.is_ascii_digit())?)?;
    Some(Register {
        class: RegisterClass::from_name(class)?,
        index: index.parse().ok()?,
        space,
    })
}

/// The key of a register.
pub(crate) fn register_key(register: Register) -> String {
    register.to_string().replace(' ', "")
}

fn is_binding(key: &str) -> bool {
    key.split_once('.')
        .is_some_and(|(set, binding)| set.parse::<u32>().is_ok() && binding.parse::<u32>().is_ok())
}

/// `lights[2]` is element 2 of `lights`, and `lights` its element 0.
fn split_index(key: &str) -> (&str, u32) {
    let indexed = key.strip_suffix(']').and_then(|key| key.rsplit_once('['));
    indexed
        .and_then(|(base, index)| Some((base, index.trim().parse().ok()?)))
        .unwrap_or((key, 0))
}

/// All the keys that one descriptor, or one array of them, answers to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// Its names and its set and binding, the best for a result first.
    pub words: Vec<String>,
    pub register: Option<Register>,
}

impl Names {
    /// The key of an element for which the job has none.
    pub fn key(&self, element: Option<u32>) -> String {
        match (
            self.words
                .first()
                .filter(|word| !is_binding(word) || self.register.is_none()),
            self.register,
            element,
        ) {
            (Some(word), _, Some(element)) => format!("{word}[{element}]"),
            (Some(word), _, None) => word.clone(),
            (None, Some(register), _) => register_key(Register {
                index: register.index.saturating_add(element.unwrap_or(0)),
                ..register
            }),
            (None, None, _) => String::new(),
        }
    }
}

pub(super) struct Keys<'j> {
    resources: &'j [(String, Resource)],
    by_word: HashMap<&'j str, Vec<(u32, usize)>>,
    by_register: BTreeMap<(RegisterClass, u32, u32, usize), usize>,
    is_claimed: Vec<bool>,
    known: Vec<String>,
}

impl<'j> Keys<'j> {
    pub fn new(resources: &'j [(String, Resource)]) -> Self {
        let mut by_word: HashMap<_, Vec<_>> = HashMap::new();
        let mut by_register = BTreeMap::new();
        for (position, (key, _)) in resources.iter().enumerate() {
            let (word, element) = split_index(key);
            by_word.entry(word).or_default().push((element, position));
            // fxc names each texture of an array apart, as in `shadows[1]`.
            if word != key {
                by_word.entry(key.as_str()).or_default().push((0, position));
            }
            // A heap's number tells its kind, and its elements go by name.
            let register = parse_register(key).filter(|register| register.class != RegisterClass::Heap);
            if let Some(Register { class, index, space }) = register {
                by_register.insert((class, space, index, position), position);
            }
        }
        Self {
            resources,
            by_word,
            by_register,
            is_claimed: vec![false; resources.len()],
            known: Vec::new(),
        }
    }

    /// The job's keys and resources for an array of `count` descriptors, by element.
    pub fn claim(
        &mut self,
        names: &Names,
        count: Option<u32>,
    ) -> Result<BTreeMap<u32, &'j (String, Resource)>> {
        self.known.extend(
            names
                .words
                .iter()
                .cloned()
                .chain(names.register.map(register_key)),
        );
        let by_word = names
            .words
            .iter()
            .filter_map(|word| self.by_word.get(&word[..]))
            .flatten()
            .copied();
        let by_register = names
            .register
            .into_iter()
            .flat_map(|Register { class, index, space }| {
                let last = count.map_or(u32::MAX, |count| index.saturating_add(count.saturating_sub(1)));
                let within = self
                    .by_register
                    .range((class, space, index, 0)..=(class, space, last, usize::MAX));
                within.map(move |(&(_, _, found, _), &position)| (found - index, position))
            });

        let mut claimed = BTreeMap::new();
        for (element, position) in by_word.chain(by_register) {
            let given = &self.resources[position];
            let fail = |why: String| Err(Error::job(format!("resources.{}", given.0), why));
            if let Some(count) = count.filter(|&count| element >= count) {
                return fail(format!("the shader has only {count} there"));
            }
            if let Some(other) = claimed
                .insert(element, given)
                .filter(|&other| !std::ptr::eq(other, given))
            {
                return fail(format!("it is the same resource as `{}`", other.0));
            }
            self.is_claimed[position] = true;
        }
        Ok(claimed)
    }

    /// A place that the shader lacks is a warning, so that one job serves several shaders. A name is an error.
    pub fn unclaimed(mut self) -> Result<Vec<String>> {
        let unclaimed = self
            .resources
            .iter()
            .zip(self.is_claimed)
            .filter(|(_, is_claimed)| !is_claimed);
        let mut seen = std::collections::HashSet::new();
        self.known.retain(|name| seen.insert(name.clone()));
        let judge = |((key, _), _): (&(String, Resource), bool)| {
            if is_binding(split_index(key).0) || parse_register(key).is_some() || key == "push" {
                return Ok(format!("the shader has no resource `{key}`"));
            }
            Err(Error::job(
                format!("resources.{key}"),
                format!("the shader has no such resource; it has: {}", listed(&self.known)),
            ))
        };
        unclaimed.map(judge).collect()
    }
}
