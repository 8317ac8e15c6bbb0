//! Sizes, and counts of levels and samples.

use shader_common::{Dimension, DriverValueKind, ScalarType::U32};
use spirv_types::spirv::{Capability, Op as Spv};

use super::{BoundImage, optional};
use crate::{
    Result,
    back::spirv::{
        Writer,
        values::{Lane, Lanes, Value},
    },
    ir::{Mask, Op, Operand, Role},
};

/// Far more than a device has images, and few enough to search.
const MAX_DRIVER_VALUES: usize = 1024;

impl BoundImage {
    fn has_levels(&self) -> bool {
        !self.is_storage && !self.image.multisampled && self.image.dimension != Dimension::Buffer
    }
}

impl Writer<'_> {
    /// The level that an instruction names, for an image that has levels.
    pub(super) fn level_operand(&mut self, bound: &BoundImage, sources: &[Operand]) -> Option<Value> {
        bound.has_levels().then(|| {
            self.read(
                optional(sources, Role::Level).unwrap_or(&Operand::u32(0)),
                Mask::X,
                U32,
            )
        })
    }

    fn query(&mut self, op: Spv, bound: &BoundImage, width: u8) -> Result<Value> {
        self.require(Capability::ImageQuery)?;
        let image = self.handle(bound.ty, &bound.descriptor);
        Ok(self.cached_op(op, U32, width, [image.0]))
    }

    fn level_count(&mut self, bound: &BoundImage) -> Result<Value> {
        if bound.has_levels() {
            self.query(Spv::ImageQueryLevels, bound, 1)
        } else {
            Ok(self.uint(1))
        }
    }

    pub(super) fn sample_count(&mut self, bound: &BoundImage) -> Result<Value> {
        if bound.image.multisampled {
            self.query(Spv::ImageQuerySamples, bound, 1)
        } else {
            Ok(self.uint(1))
        }
    }

    /// The size along each axis and the layers, and, unless that is plain, whether the level exists.
    pub(super) fn size_at(
        &mut self,
        bound: &BoundImage,
        level: Option<Value>,
    ) -> Result<(Lanes, Option<Value>)> {
        let (axes, mut has_level) = (bound.image.axes(), None);
        let width = axes + u8::from(bound.image.arrayed);
        let size = match level {
            None => self.query(Spv::ImageQuerySize, bound, width)?,
            Some(mut level) => {
                self.require(Capability::ImageQuery)?;
                if level != self.uint(0) {
                    let levels = self.level_count(bound)?;
                    let exists = *has_level.insert(self.is_below(level, levels));
                    level = self.select_or_zero(exists, level);
                }
                let image = self.handle(bound.ty, &bound.descriptor);
                self.cached_op(Spv::ImageQuerySizeLod, U32, width, [image.0, level.word()])
            }
        };
        if !bound.image.arrayed || self.profile.all_images {
            return Ok((size.lanes(), has_level));
        }
        // naga's size has no layer count, whatever its type says, so only single components can be taken.
        let mut lanes: Lanes = (0..axes)
            .map(|axis| self.assemble_lane(size.lane(axis), U32).lane(0))
            .collect();
        let register = self.program.declarations.resources[bound.id.index()].register;
        if self.driver.values.len() >= MAX_DRIVER_VALUES {
            return Err(self.options.target.lacks("this many arrayed images"));
        }
        lanes.push(self.driver_word(DriverValueKind::LayerCount, Some(register)));
        Ok((lanes, has_level))
    }

    pub(in crate::back::spirv) fn image_query(&mut self, op: Op, sources: &[Operand]) -> Result<[Lane; 4]> {
        let bound = self.bound_image(op, &sources[0])?;
        match (op, self.packed_channels(&bound.image)) {
            (Op::ImageLevels, _) => return Ok([self.level_count(&bound)?.lane(0); 4]),
            (Op::ImageSamples, _) => return Ok([self.sample_count(&bound)?.lane(0); 4]),
            (_, Some(channels)) => return Ok(self.packed_length(&sources[0], channels)?.lanes().padded()),
            _ => {}
        }
        let level = self.level_operand(&bound, sources);
        let (size, has_level) = self.size_at(&bound, level)?;
        let is_source_axis = |&(axis, _): &(u8, &Lane)| !bound.is_row || axis != 1;
        let mut size: Lanes = (0..)
            .zip(size.iter())
            .filter(is_source_axis)
            .map(|(_, &lane)| lane)
            .collect();
        if let Some(has_level) = has_level {
            let value = self.assemble(&size, U32);
            size = self.select_or_zero(has_level, value).lanes();
        }
        Ok(size.padded())
    }
}
