//! Packs constants into as few immediates as ureg would.

use crate::{Immediate, ImmediateType, Lane, Swizzle};

#[derive(Clone, Debug, Default)]
pub(crate) struct ImmediatePool {
    vectors: Vec<Vector>,
}

#[derive(Clone, Copy, Debug)]
struct Vector {
    kind: ImmediateType,
    lanes: [u32; 4],
    used: usize,
}

impl ImmediatePool {
    pub fn len(&self) -> usize {
        self.vectors.len()
    }

    /// The first vector that has the words or room for them, and the swizzle that reads them from it.
    /// Values match by their bits, so 0.0 and -0.0 differ.
    pub fn insert(&mut self, wanted: &Immediate) -> (usize, Swizzle) {
        let mut candidates = self
            .vectors
            .iter_mut()
            .enumerate()
            .filter(|(_, vector)| vector.kind == wanted.kind());
        if let Some(found) = candidates.find_map(|(number, vector)| Some((number, vector.take(wanted)?))) {
            return found;
        }
        let mut vector = Vector {
            kind: wanted.kind(),
            lanes: [0; 4],
            used: 0,
        };
        // An empty vector has room for any immediate.
        let swizzle = vector.take(wanted).unwrap_or_default();
        self.vectors.push(vector);
        (self.vectors.len() - 1, swizzle)
    }

    pub fn immediates(&self) -> impl Iterator<Item = Immediate> {
        self.vectors
            .iter()
            .map(|vector| Immediate::full(vector.kind, vector.lanes))
    }
}

impl Vector {
    /// Takes all of the values or none. Lanes beyond them repeat the first value.
    fn take(&mut self, wanted: &Immediate) -> Option<Swizzle> {
        let (mut trial, width) = (*self, self.kind.words());
        let mut starts = [None; 4];
        for (value, start) in wanted.words().chunks(width).zip(&mut starts) {
            *start = trial.lanes[..trial.used]
                .chunks(width)
                .position(|held| held == value)
                .map(|at| at * width);
            if start.is_none() {
                trial
                    .lanes
                    .get_mut(trial.used..trial.used + width)?
                    .copy_from_slice(value);
                *start = Some(trial.used);
                trial.used += width;
            }
        }
        *self = trial;
        let first = starts[0]?;
        Some(Swizzle::from_lanes(std::array::from_fn(|lane| {
            Lane::from_index(starts[lane / width].unwrap_or(first) + lane % width)
        })))
    }
}
