//! A vertex or pixel shader's inputs and outputs, as a job and a result name them.

use std::collections::{HashMap, HashSet};

use spirv_types::shader_common::{BuiltIn, ScalarType, Varying};

use crate::{
    error::{Error, Result, listed},
    job::Job,
    kernel::convert,
    memory::from_bytes,
    program::Port,
    shape::bits_of,
};

/// One scalar of a port.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    pub port: usize,
    pub leaf: usize,
}

/// A signature element of the source, or else a port.
pub(super) struct Element {
    /// What a job may call it. A result uses the first.
    pub keys: Vec<String>,
    pub name: Option<String>,
    pub location: Option<u32>,
    pub builtin: Option<BuiltIn>,
    pub scalar: ScalarType,
    /// `None` for a component that the module has no variable for.
    pub cells: Vec<Option<Cell>>,
}

/// The elements of `source`, and one for each port that those leave out.
pub(super) fn elements(ports: &[Port], source: &[Varying]) -> Vec<Element> {
    let mut by_place = HashMap::new();
    for (port, Port { wiring, leaves, .. }) in ports.iter().enumerate().rev() {
        let place = wiring.builtin.ok_or(wiring.location);
        by_place.extend(
            (0..leaves.len()).map(|leaf| ((place, wiring.component + leaf as u32), Cell { port, leaf })),
        );
    }

    // The distances of several elements follow each other in one array.
    let mut taken: HashMap<BuiltIn, u32> = HashMap::new();
    let mut elements = Vec::new();
    for varying in source {
        let Some(semantic) = &varying.semantic else {
            continue;
        };
        let first = match varying.builtin {
            Some(builtin @ (BuiltIn::CLIP_DISTANCE | BuiltIn::CULL_DISTANCE)) => {
                let taken = taken.entry(builtin).or_default();
                std::mem::replace(taken, taken.saturating_add(varying.components))
            }
            Some(_) => 0,
            None => varying.component.unwrap_or(0),
        };
        let place = varying.builtin.ok_or(varying.location);
        let cells: Vec<_> = (0..varying.components.min(8))
            .map(|lane| by_place.get(&(place, first.saturating_add(lane))).copied())
            .collect();
        let index = varying.semantic_index.unwrap_or(0);
        let keys = [
            Some(format!("{semantic}{index}")),
            (index == 0).then(|| semantic.clone()),
            varying.location.filter(|_| first == 0).map(|at| at.to_string()),
        ];
        let scalar = cells
            .iter()
            .flatten()
            .next()
            .map_or(varying.scalar, |cell| ports[cell.port].leaves[cell.leaf].scalar);
        elements.push(Element {
            keys: keys.into_iter().flatten().collect(),
            name: None,
            location: varying.location,
            builtin: varying.builtin,
            scalar,
            cells,
        });
    }

    let named: HashSet<usize> = elements
        .iter()
        .flat_map(|element| &element.cells)
        .flatten()
        .map(|cell| cell.port)
        .collect();
    for (number, port) in ports
        .iter()
        .enumerate()
        .filter(|(number, _)| !named.contains(number))
    {
        let place = match (
            port.wiring.builtin,
            port.wiring.location.unwrap_or(0),
            port.wiring.component,
            port.wiring.index,
        ) {
            (Some(builtin), ..) => builtin.to_string(),
            (None, location, 0, 0) => location.to_string(),
            (None, location, component, 0) => format!("{location}.{component}"),
            (None, location, _, index) => format!("{location},index{index}"),
        };
        elements.push(Element {
            keys: [place].into_iter().chain(port.name.clone()).collect(),
            name: port.name.clone(),
            location: port.wiring.location,
            builtin: port.wiring.builtin,
            scalar: port.leaves[0].scalar,
            cells: (0..port.leaves.len())
                .map(|leaf| Some(Cell { port: number, leaf }))
                .collect(),
        });
    }
    elements
}

/// Where one scalar of an input comes from.
pub(super) struct Feed {
    pub cell: Cell,
    /// Its bits at each vertex, or once for all.
    pub values: Vec<u64>,
    /// For one that the job leaves out: its place in its element.
    pub made_up: Option<usize>,
}

impl Feed {
    pub fn at(&self, vertex: usize) -> u64 {
        self.values.get(vertex).copied().unwrap_or(self.values[0])
    }
}

/// 0, 0, 0, 1.
pub(super) fn default_component(scalar: ScalarType, component: usize) -> u64 {
    match component {
        3 if scalar.is_float() => convert::from_f64(1.0, bits_of(scalar)),
        _ => (component == 3).into(),
    }
}

/// The bits of each component, for each vertex.
type Rows = Vec<Vec<u64>>;

/// What the job gives for an element: its key, and a row of components for each vertex.
fn rows<'j>(job: &'j Job, element: &Element, is_claimed: &mut [bool]) -> Result<Option<(&'j str, Rows)>> {
    let matches = |key: &str| element.keys.iter().any(|own| own.eq_ignore_ascii_case(key));
    let mut found = job
        .inputs
        .iter()
        .zip(is_claimed)
        .filter(|((key, _), _)| matches(key));
    let Some(((key, data), is_claimed)) = found.next() else {
        return Ok(None);
    };
    *is_claimed = true;
    let fail = |why: String| Error::job(format!("inputs.{key}"), why);
    if let Some(((other, _), _)) = found.next() {
        return Err(fail(format!("it is the same input as `{other}`")));
    }

    let given = data.scalar.unwrap_or(element.scalar);
    let bytes = data.to_bytes(given).map_err(fail)?;
    let convert = |bits: u64| match element.scalar {
        own if bits_of(own) == bits_of(given) => Ok(bits),
        own if given.is_float() => crate::Number::Float(convert::to_f64(bits, bits_of(given))).to_bits(own),
        own if given.is_signed() => {
            crate::Number::from(crate::kernel::sign_extend(bits, bits_of(given))).to_bits(own)
        }
        own => crate::Number::from(bits).to_bits(own),
    };
    let numbers: Vec<u64> = bytes
        .chunks_exact((bits_of(given) / 8).into())
        .map(from_bytes)
        .map(convert)
        .collect::<Result<_, _>>()
        .map_err(fail)?;
    let width = element.cells.len().max(1);
    if numbers.is_empty() || (numbers.len() > width && !numbers.len().is_multiple_of(width)) {
        return Err(fail(format!(
            "it has {width} component(s) for each vertex, but {} numbers are given",
            numbers.len()
        )));
    }
    Ok(Some((key, numbers.chunks(width).map(<[u64]>::to_vec).collect())))
}

/// The feeds of all inputs but the built-ins that `is_system` claims and the job leaves alone.
pub(super) struct Feeds {
    pub feeds: Vec<Feed>,
    /// The key and the vertices of each input that has more than one.
    pub counts: Vec<(String, usize)>,
    pub warnings: Vec<String>,
}

impl Feeds {
    pub fn new(job: &Job, elements: &[Element], is_system: impl Fn(BuiltIn) -> bool) -> Result<Self> {
        let mut is_claimed = vec![false; job.inputs.len()];
        let mut given = Vec::new();
        let mut feeds = Vec::new();
        let mut counts = Vec::new();
        for element in elements {
            let rows = rows(job, element, &mut is_claimed)?;
            counts.extend(
                rows.iter()
                    .filter(|(_, rows)| rows.len() > 1)
                    .map(|(key, rows)| ((*key).to_owned(), rows.len())),
            );
            for (component, cell) in element
                .cells
                .iter()
                .enumerate()
                .filter_map(|(component, cell)| Some((component, (*cell)?)))
            {
                let default = default_component(element.scalar, component);
                match &rows {
                    Some((_, rows)) => {
                        let values = rows
                            .iter()
                            .map(|row| row.get(component).copied().unwrap_or(default))
                            .collect();
                        given.push(Feed {
                            cell,
                            values,
                            made_up: None,
                        });
                    }
                    None if element.builtin.is_some_and(&is_system) => {}
                    None if element.builtin.is_some() => feeds.push(Feed {
                        cell,
                        values: vec![0],
                        made_up: None,
                    }),
                    None => feeds.push(Feed {
                        cell,
                        values: vec![default],
                        made_up: Some(component),
                    }),
                }
            }
        }
        // Where elements share a variable, what the job gives is written last.
        feeds.append(&mut given);

        let mut warnings = Vec::new();
        for ((key, _), _) in job
            .inputs
            .iter()
            .zip(is_claimed)
            .filter(|(_, is_claimed)| !is_claimed)
        {
            if !key.ends_with(|last: char| last.is_ascii_digit()) {
                let known = listed(
                    elements
                        .iter()
                        .flat_map(|element| element.name.iter().chain(element.keys.first())),
                );
                return Err(Error::job(
                    format!("inputs.{key}"),
                    format!("the shader has no such input; it has: {known}"),
                ));
            }
            warnings.push(format!("the shader has no input `{key}`"));
        }
        Ok(Self {
            feeds,
            counts,
            warnings,
        })
    }
}
