//! Pixels: which a triangle covers, and how its vertices weigh there.

use spirv_types::shader_common::BuiltIn;

use crate::{
    error::{Error, Result},
    job::Job,
    lanes::{self, LANES, Mask},
    limits,
};

/// A batch is a square of this many pixels a side, in quads.
const TILE: u32 = 8;

#[derive(Clone)]
pub(crate) struct Raster {
    pub target: [u32; 2],
    /// Three for each triangle, or the target's four corners.
    pub vertices: Vec<[f32; 4]>,
    has_triangles: bool,
    /// OpenGL's execution modes.
    pub counts_from_bottom: bool,
    pub has_whole_centres: bool,
}

/// One primitive over one tile.
pub(super) struct Fragments {
    pub covered: Mask,
    /// The number of the first of its vertices, and how many it has.
    pub first: usize,
    pub count: usize,
    primitive: u32,
    is_front: bool,
    origin: [u32; 2],
    /// Each vertex's weight in each lane: on the screen, and with perspective.
    pub linear: [[f64; LANES]; 4],
    pub perspective: [[f64; LANES]; 4],
    inverse_w: [f64; LANES],
}

#[inline]
fn place_in_tile(lane: u32) -> [u32; 2] {
    [lane / 4 % 4 * 2 + lane % 2, lane / 16 * 2 + lane / 2 % 2]
}

/// Twice the area between an edge and a point. It is positive if they go round clockwise.
#[inline]
fn edge(from: [f64; 2], to: [f64; 2], point: [f64; 2]) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}

impl Raster {
    pub fn new(job: &Job) -> Result<Self> {
        let target = job.target.unwrap_or(Job::DEFAULT_TARGET);
        if target.contains(&0) {
            return Err(Error::job(
                "target",
                "the width and the height must be at least 1",
            ));
        }
        let [across, down] = target.map(|length| u64::from(length.div_ceil(TILE)));
        limits::INVOCATIONS.check((across * down).saturating_mul(LANES as u64))?;
        let [width, height] = target.map(|length| length as f32);
        let corners =
            [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]].map(|[x, y]| [x, y, 0.0, 1.0]);
        if job
            .triangles
            .as_ref()
            .is_some_and(|vertices| !vertices.len().is_multiple_of(3))
        {
            return Err(Error::job("triangles", "each triangle has three vertices"));
        }
        let vertices = job.triangles.clone().unwrap_or(corners.to_vec());
        Ok(Self {
            target,
            vertices,
            has_triangles: job.triangles.is_some(),
            counts_from_bottom: false,
            has_whole_centres: false,
        })
    }

    pub fn tiles(&self) -> u64 {
        self.target
            .iter()
            .map(|length| u64::from(length.div_ceil(TILE)))
            .product()
    }

    pub fn primitives(&self) -> u32 {
        (self.vertices.len() / 3) as u32
    }

    pub fn pixel(&self, tile: u64, lane: u32) -> [u32; 2] {
        let across = self.target[0].div_ceil(TILE);
        let [x, y] = place_in_tile(lane);
        [tile as u32 % across * TILE + x, tile as u32 / across * TILE + y]
    }

    pub fn locate(&self, [x, y]: [u32; 2]) -> Option<(u64, u32)> {
        let lane = (0..LANES as u32).find(|&lane| place_in_tile(lane) == [x % TILE, y % TILE])?;
        (x < self.target[0] && y < self.target[1])
            .then(|| ((y / TILE * self.target[0].div_ceil(TILE) + x / TILE).into(), lane))
    }

    /// `None` if the primitive covers no pixel of the tile.
    pub(super) fn fragments(&self, tile: u64, primitive: u32) -> Option<Fragments> {
        let origin = self.pixel(tile, 0);
        let first = 3 * primitive as usize;
        let count = if self.has_triangles { 3 } else { 4 };
        let vertices = &self.vertices[first..first + count];
        let misses = |axis: usize| {
            vertices.iter().all(|vertex| vertex[axis] < origin[axis] as f32)
                || vertices
                    .iter()
                    .all(|vertex| vertex[axis] > (origin[axis] + TILE) as f32)
        };
        if misses(0) || misses(1) {
            return None;
        }

        let centres: [[f64; 2]; LANES] = std::array::from_fn(|lane| {
            let [x, y] = place_in_tile(lane as u32);
            [f64::from(origin[0] + x) + 0.5, f64::from(origin[1] + y) + 0.5]
        });
        let [width, height] = self.target.map(f64::from);
        let covered = lanes::filter(Mask::MAX, |lane| {
            centres[lane][0] < width && centres[lane][1] < height
        });
        let zeros = [[0.0; LANES]; 4];
        let mut fragments = Fragments {
            covered,
            first,
            count,
            primitive,
            is_front: true,
            origin,
            linear: zeros,
            perspective: zeros,
            inverse_w: [1.0; LANES],
        };
        if self.has_triangles {
            fragments.cover(vertices, &centres);
        } else {
            // The corners are a strip of two triangles, which run as one primitive.
            for (lane, [x, y]) in centres.into_iter().enumerate() {
                let [u, v] = [x / width, y / height];
                let weights = if u + v <= 1.0 {
                    [1.0 - u - v, u, v, 0.0]
                } else {
                    [0.0, 1.0 - v, 1.0 - u, u + v - 1.0]
                };
                fragments
                    .linear
                    .iter_mut()
                    .zip(weights)
                    .for_each(|(vertex, weight)| vertex[lane] = weight);
            }
            fragments.perspective = fragments.linear;
        }
        (fragments.covered != 0).then_some(fragments)
    }

    #[inline]
    pub(super) fn builtin(&self, builtin: BuiltIn, fragments: &Fragments, lane: u32) -> Option<[u32; 4]> {
        let at = lane as usize % LANES;
        let [x, y] = [0, 1].map(|axis| (fragments.origin[axis] + place_in_tile(lane)[axis]) as f32 + 0.5);
        let is_covered = lanes::has(fragments.covered, at);
        let weights =
            |weights: &[[f64; LANES]; 4]| [0, 1, 2, 3].map(|vertex| (weights[vertex][at] as f32).to_bits());
        Some(match builtin {
            BuiltIn::FRAG_COORD => {
                let vertices = &self.vertices[fragments.first..][..fragments.count];
                let depth: f64 = vertices
                    .iter()
                    .zip(&fragments.linear)
                    .map(|(vertex, weights)| f64::from(vertex[2]) * weights[at])
                    .sum();
                let y = if self.counts_from_bottom {
                    self.target[1] as f32 - y
                } else {
                    y
                };
                let shift = if self.has_whole_centres { 0.5 } else { 0.0 };
                [x - shift, y - shift, depth as f32, fragments.inverse_w[at] as f32].map(f32::to_bits)
            }
            BuiltIn::POINT_COORD => {
                [x / self.target[0] as f32, y / self.target[1] as f32, 0.0, 0.0].map(f32::to_bits)
            }
            BuiltIn::SAMPLE_POSITION => [0.5f32.to_bits(); 4],
            BuiltIn::FRONT_FACING => [fragments.is_front.into(); 4],
            BuiltIn::HELPER_INVOCATION => [(!is_covered).into(); 4],
            BuiltIn::SAMPLE_MASK | BuiltIn::FULLY_COVERED_EXT => [is_covered.into(), 0, 0, 0],
            BuiltIn::PRIMITIVE_ID => [fragments.primitive; 4],
            BuiltIn::BARY_COORD_KHR => weights(&fragments.perspective),
            BuiltIn::BARY_COORD_NO_PERSP_KHR => weights(&fragments.linear),
            _ => return None,
        })
    }

    /// Whether [`Self::builtin`] knows it.
    pub fn has_builtin(&self, builtin: BuiltIn) -> bool {
        let whole = Self {
            has_triangles: false,
            vertices: vec![[0.0, 0.0, 0.0, 1.0]; 4],
            ..*self
        };
        whole
            .fragments(0, 0)
            .and_then(|fragments| whole.builtin(builtin, &fragments, 0))
            .is_some()
    }
}

impl Fragments {
    fn cover(&mut self, vertices: &[[f32; 4]], centres: &[[f64; 2]; LANES]) {
        let corners = [0, 1, 2].map(|vertex| [vertices[vertex][0], vertices[vertex][1]].map(f64::from));
        let area = edge(corners[0], corners[1], corners[2]);
        self.is_front = area > 0.0;
        self.inverse_w = [0.0; LANES];
        if !area.is_normal() {
            self.covered = 0;
        }
        for vertex in 0..3 {
            let [from, to] =
                if self.is_front { [1, 2] } else { [2, 1] }.map(|next| corners[(vertex + next) % 3]);
            let is_top_or_left = to[1] < from[1] || (to[1] == from[1] && to[0] > from[0]);
            self.linear[vertex] = centres.map(|centre| edge(from, to, centre) / area.abs());
            let weights = &self.linear[vertex];
            self.covered = lanes::filter(self.covered, |lane| {
                weights[lane] > 0.0 || (weights[lane] == 0.0 && is_top_or_left)
            });
            self.perspective[vertex] = weights.map(|weight| weight / f64::from(vertices[vertex][3]));
            self.inverse_w
                .iter_mut()
                .zip(self.perspective[vertex])
                .for_each(|(sum, weight)| *sum += weight);
        }
        for weights in &mut self.perspective[..3] {
            weights
                .iter_mut()
                .zip(self.inverse_w)
                .for_each(|(weight, sum)| *weight /= sum);
        }
    }
}
