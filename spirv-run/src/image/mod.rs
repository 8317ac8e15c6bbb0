//! Images: where each texel lies, and how they are sampled.

mod cube;
mod format;
mod sample;

pub(crate) use format::{Encoding, Format, Texel};
pub(crate) use sample::{Lod, Request, Sampling, Source, Wanted};
use spirv_types::{spirv::Dim, types};

/// The coordinates that an image type takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Coordinates {
    /// How many axes a layer or a face has.
    pub axes: u8,
    pub is_cube: bool,
    pub is_arrayed: bool,
}

impl Coordinates {
    pub fn of(image: &types::Image) -> Self {
        let axes = match image.dim.known() {
            Some(Dim::Dim1D | Dim::DimBuffer) => 1,
            Some(Dim::Dim3D) => 3,
            _ => 2,
        };
        Self {
            axes,
            is_cube: image.dim == Dim::DimCube,
            is_arrayed: image.arrayed,
        }
    }

    /// How many numbers place a sample within a layer.
    pub fn position(self) -> usize {
        usize::from(self.axes) + usize::from(self.is_cube)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    /// Width, height, and depth or layers.
    pub size: [u32; 3],
    start: u32,
}

/// The layout of an image's memory: by level, sample, layer and row.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub format: Format,
    pub levels: Vec<Level>,
    pub samples: u32,
    pub bytes: u64,
}

impl Image {
    /// Check `bytes` against the limit before anything else is used.
    pub fn new(format: Format, mut size: [u32; 3], is_3d: bool, levels: u32, samples: u32) -> Self {
        let mut image = Self {
            format,
            levels: Vec::new(),
            samples,
            bytes: 0,
        };
        for _ in 0..levels {
            image.levels.push(Level {
                size,
                start: image.bytes as u32,
            });
            let factors = size.into_iter().chain([samples, format.bytes]);
            image.bytes = image
                .bytes
                .saturating_add(factors.map(u64::from).fold(1, u64::saturating_mul));
            size[..if is_3d { 3 } else { 2 }]
                .iter_mut()
                .for_each(|length| *length = (*length / 2).max(1));
        }
        image
    }

    /// Where a texel starts, if the image has it.
    #[inline]
    pub fn offset(&self, [x, y, z]: [u32; 3], level: u32, sample: u32) -> Option<u32> {
        let &Level {
            size: [width, height, depth],
            start,
        } = self.levels.get(level as usize)?;
        (x < width && y < height && z < depth && sample < self.samples)
            .then(|| start + (((sample * depth + z) * height + y) * width + x) * self.format.bytes)
    }
}
