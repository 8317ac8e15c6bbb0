//! Filtering, as the chapter "Image Operations" of the Vulkan specification has it, in `f32`.

use super::{Coordinates, Encoding, Image, Texel, cube};
use crate::{
    job::{Address, Compare, Filter, Sampler},
    memory::Memory,
};

/// What a sampling instruction asks for.
///
/// Its operands are the image, the sampler, and then the fields of a [`Request`] in order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    pub coordinates: Coordinates,
    pub wanted: Wanted,
    pub lod: Lod,
    pub compares: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Colour,
    /// This channel of the four texels that a linear filter reads.
    Gather(u8),
    /// The level that would be read, and the level of detail before it is clamped.
    Lod,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lod {
    /// [`Request::lod`] is the level.
    Given,
    /// The level follows from the slopes, and [`Request::lod`] is a bias.
    FromSlopes,
}

/// One lane's operands.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    position: [f32; 3],
    layer: f32,
    reference: f32,
    lod: f32,
    least_lod: f32,
    offset: [i32; 3],
    slopes: [[f32; 3]; 2],
}

impl Request {
    pub const WORDS: usize = 16;

    #[inline]
    pub fn new(words: [u32; Self::WORDS]) -> Self {
        let [
            x,
            y,
            z,
            layer,
            reference,
            lod,
            least_lod,
            _,
            _,
            _,
            a,
            b,
            c,
            d,
            e,
            f,
        ] = words.map(f32::from_bits);
        let offset = [words[7], words[8], words[9]].map(u32::cast_signed);
        Self {
            position: [x, y, z],
            layer,
            reference,
            lod,
            least_lod,
            offset,
            slopes: [[a, b, c], [d, e, f]],
        }
    }
}

/// An image with a sampler, and the way in which an instruction uses them.
pub(crate) struct Source<'a> {
    pub image: &'a Image,
    pub memory: &'a Memory,
    pub sampler: &'a Sampler,
    pub sampling: Sampling,
}

/// Where one lane samples, on any level.
struct Spot {
    position: [f32; 3],
    /// For a cube, that of its first face.
    layer: u32,
    face: usize,
    offset: [i32; 3],
    reference: f32,
}

/// The whole part of a number and what is left. Beyond 2^30 nothing is.
#[inline]
fn split(value: f32) -> (i32, f32) {
    const FAR: f32 = (1 << 30) as f32;
    let value = if value.is_nan() {
        0.0
    } else {
        value.clamp(-FAR, FAR)
    };
    let whole = value as i32 - i32::from((value as i32) as f32 > value);
    (whole, value - whole as f32)
}

#[inline]
fn mix(from: Texel, to: Texel, weight: f32) -> Texel {
    std::array::from_fn(|channel| {
        let from = f32::from_bits(from[channel]);
        (from + (f32::from_bits(to[channel]) - from) * weight).to_bits()
    })
}

/// Mixes `at(0)` and `at(1)`. A texel that has no weight is not read, so an infinity there does no harm.
#[inline]
fn between(weight: f32, at: impl Fn(i32) -> Texel) -> Texel {
    if weight == 0.0 {
        at(0)
    } else {
        mix(at(0), at(1), weight)
    }
}

impl Source<'_> {
    pub fn sample(&self, request: &Request) -> Texel {
        let mut request = *request;
        let spot = self.place(&mut request);
        let wanted_lod = self.sampler.lod_bias
            + request.lod
            + match self.sampling.lod {
                Lod::Given => 0.0,
                // One level leaves nothing to choose.
                Lod::FromSlopes if self.image.levels.len() == 1 && self.sampling.wanted != Wanted::Lod => 0.0,
                Lod::FromSlopes => self.lod_of(request.slopes),
            };
        let lod = wanted_lod
            .max(request.least_lod)
            .max(0.0)
            .min((self.image.levels.len() - 1) as f32);
        let lod = if self.sampler.mip == Filter::Nearest || self.image.format.is_integer() {
            libm::ceilf(lod - 0.5).abs()
        } else {
            lod
        };
        match self.sampling.wanted {
            Wanted::Lod => [lod.to_bits(), wanted_lod.to_bits(), 0, 0],
            Wanted::Gather(channel) => self.gather(&spot, channel),
            Wanted::Colour => {
                let (level, weight) = split(lod);
                between(weight, |next| self.filter(&spot, (level + next) as u32))
            }
        }
    }

    /// Chooses the layer and the face. A cube's slopes become those on that face.
    fn place(&self, request: &mut Request) -> Spot {
        let Coordinates {
            is_cube, is_arrayed, ..
        } = self.sampling.coordinates;
        let faces = if is_cube { 6 } else { 1 };
        let last_layer = (self.image.levels[0].size[2] / faces).saturating_sub(1);
        let layer = if is_arrayed {
            (libm::rintf(request.layer) as u32).min(last_layer) * faces
        } else {
            0
        };
        let is_unorm = self.image.format.encoding == Encoding::Unorm;
        let reference = if is_unorm {
            request.reference.clamp(0.0, 1.0)
        } else {
            request.reference
        };
        let mut spot = Spot {
            position: request.position,
            layer,
            face: 0,
            offset: request.offset,
            reference,
        };
        if is_cube {
            spot.face = cube::face(request.position);
            spot.position = cube::project(spot.face, request.position);
            request.slopes = request
                .slopes
                .map(|slope| cube::project_slope(spot.face, request.position, slope));
        }
        spot
    }

    fn lod_of(&self, slopes: [[f32; 3]; 2]) -> f32 {
        let size = self.image.levels[0].size;
        let [along_x, along_y] = slopes.map(|slope| {
            let axes = slope
                .into_iter()
                .zip(size)
                .take(self.sampling.coordinates.axes.into());
            axes.map(|(rate, length)| rate * length as f32)
                .map(|texels| texels * texels)
                .sum::<f32>()
        });
        0.5 * libm::log2f(along_x.max(along_y))
    }

    /// The texel that a filter starts at on each axis, and the weight of the next one.
    #[inline]
    fn footprint(&self, spot: &Spot, level: u32, filter: Filter) -> [(i32, f32); 3] {
        let size = self.image.levels[level as usize].size;
        let mut footprint = [(0, 0.0); 3];
        for (axis, place) in footprint
            .iter_mut()
            .enumerate()
            .take(self.sampling.coordinates.axes.into())
        {
            let scale = if self.sampler.normalized {
                size[axis] as f32
            } else {
                1.0
            };
            let (first, weight) = match filter {
                Filter::Linear => split(spot.position[axis] * scale - 0.5),
                Filter::Nearest => (split(spot.position[axis] * scale).0, 0.0),
            };
            let first = match filter {
                Filter::Nearest if self.sampling.coordinates.is_cube => {
                    first.max(0).min(size[axis] as i32 - 1)
                }
                _ => first.wrapping_add(spot.offset[axis]),
            };
            *place = (first, weight);
        }
        footprint
    }

    fn filter(&self, spot: &Spot, level: u32) -> Texel {
        let filter = if self.image.format.is_integer() {
            Filter::Nearest
        } else {
            self.sampler.filter
        };
        let [(x, along_x), (y, along_y), (z, along_z)] = self.footprint(spot, level, filter);
        between(along_z, |dz| {
            between(along_y, |dy| {
                between(along_x, |dx| {
                    self.texel(
                        spot,
                        level,
                        [x.wrapping_add(dx), y.wrapping_add(dy), z.wrapping_add(dz)],
                    )
                })
            })
        })
    }

    fn gather(&self, spot: &Spot, channel: u8) -> Texel {
        let [(x, _), (y, _), _] = self.footprint(spot, 0, Filter::Linear);
        [(0, 1), (1, 1), (1, 0), (0, 0)].map(|(dx, dy)| {
            self.texel(spot, 0, [x.wrapping_add(dx), y.wrapping_add(dy), 0])[usize::from(channel % 4)]
        })
    }

    /// A texel at any coordinates, after the depth test if there is one.
    #[inline]
    fn texel(&self, spot: &Spot, level: u32, at: [i32; 3]) -> Texel {
        let texel = if self.sampling.coordinates.is_cube {
            self.cube_texel(spot, level, [at[0], at[1]])
        } else {
            self.wrapped_texel(spot, level, at)
        };
        if !self.sampling.compares {
            return texel;
        }
        let depth = f32::from_bits(texel[0]);
        let passes = match self.sampler.compare {
            Compare::Never => false,
            Compare::Less => spot.reference < depth,
            Compare::Equal => spot.reference == depth,
            Compare::LessEqual => spot.reference <= depth,
            Compare::Greater => spot.reference > depth,
            Compare::NotEqual => spot.reference != depth,
            Compare::GreaterEqual => spot.reference >= depth,
            Compare::Always => true,
        };
        [f32::from(passes).to_bits(); 4]
    }

    #[inline]
    fn wrapped_texel(&self, spot: &Spot, level: u32, at: [i32; 3]) -> Texel {
        let size = self.image.levels[level as usize].size.map(u32::cast_signed);
        let mut wrapped = [0, 0, spot.layer];
        for axis in 0..usize::from(self.sampling.coordinates.axes).min(3) {
            let length = size[axis].max(1);
            wrapped[axis] = match self.sampler.address {
                _ if (0..length).contains(&at[axis]) => at[axis],
                Address::Repeat => at[axis].rem_euclid(length),
                Address::Mirror => at[axis]
                    .rem_euclid(2 * length)
                    .min((!at[axis]).rem_euclid(2 * length)),
                Address::Clamp => at[axis].clamp(0, length - 1),
                Address::Border => -1,
            } as u32;
        }
        self.read(wrapped, level)
    }

    /// Cubes are seamless. The texel beyond a corner is the mean of the three that meet there.
    fn cube_texel(&self, spot: &Spot, level: u32, at: [i32; 2]) -> Texel {
        let size = self.image.levels[level as usize].size[0].max(1);
        let [x, y] = at.map(|at| at.clamp(0, size as i32 - 1));
        let on = |(face, [x, y]): (usize, [u32; 2])| self.read([x, y, spot.layer + face as u32], level);
        let own = || on((spot.face, [x as u32, y as u32]));
        let beyond = |at: [i32; 2]| on(cube::across_edge(spot.face, at, size));
        match (x == at[0], y == at[1]) {
            (true, true) => own(),
            (false, false) if self.image.format.is_integer() => own(),
            (false, false) => mix(own(), mix(beyond([at[0], y]), beyond([x, at[1]]), 0.5), 2.0 / 3.0),
            _ => beyond(at),
        }
    }

    #[inline]
    fn read(&self, at: [u32; 3], level: u32) -> Texel {
        let format = &self.image.format;
        self.image
            .offset(at, level, 0)
            .map_or_else(|| format.zero(), |offset| format.read(self.memory, offset))
    }
}
