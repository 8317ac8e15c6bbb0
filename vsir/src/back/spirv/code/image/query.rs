//! Sizes, and counts of levels and samples.

use shader_common::{Dimension, DriverValueKind, ScalarType::U32};
use spirv_types::spirv::{Capability, Op as Spv};

use super::{BoundImage, optional, packed::PackedBuffer};
use crate::{
    Result,
    back::spirv::{
        emitter::Emitter,
        registers::Registers,
        value::{Lane, Lanes, Value},
    },
    ir::{Mask, Op, Operand, Role},
};

/// Far more than a device has images, and few enough to search.
const MAX_DRIVER_VALUES: usize = 1024;

pub(super) fn size(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    sources: &[Operand],
) -> Result<[Lane; 4]> {
    let bound = BoundImage::named_by(emitter, registers, Op::ImageSize, &sources[0])?;
    if let Some(channels) = bound.packed_channels(emitter) {
        let buffer = PackedBuffer::named_by(emitter, registers, Op::ImageSize, &sources[0], channels)?;
        return Ok(buffer.length(emitter).lanes().padded());
    }

    let level = bound.level_operand(emitter, registers, sources);
    let (mut size, has_level) = bound.size_at(emitter, registers, level)?;
    // The source does not know of a row's height.
    if bound.is_row {
        size = size[..1].iter().chain(&size[2..]).copied().collect();
    }
    if let Some(has_level) = has_level {
        let value = emitter.assemble(&size, U32);
        size = emitter.select_or_zero(has_level, value).lanes();
    }
    Ok(size.padded())
}

impl BoundImage {
    fn has_levels(&self) -> bool {
        !self.is_storage && !self.image.multisampled && self.image.dimension != Dimension::Buffer
    }

    /// The level that an instruction names, for an image that has levels.
    pub(super) fn level_operand(
        &self,
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        sources: &[Operand],
    ) -> Option<Value> {
        self.has_levels().then(|| match optional(sources, Role::Level) {
            Some(level) => registers.read(emitter, level, Mask::X, U32),
            None => emitter.uint(0),
        })
    }

    fn query(&self, emitter: &mut Emitter, op: Spv, width: u8) -> Result<Value> {
        emitter.require(Capability::ImageQuery)?;
        let image = self.handle(emitter);
        Ok(emitter.cached_op(op, U32, width, [image.0]))
    }

    pub(super) fn level_count(&self, emitter: &mut Emitter) -> Result<Value> {
        if self.has_levels() {
            self.query(emitter, Spv::ImageQueryLevels, 1)
        } else {
            Ok(emitter.uint(1))
        }
    }

    pub(super) fn sample_count(&self, emitter: &mut Emitter) -> Result<Value> {
        if self.image.multisampled {
            self.query(emitter, Spv::ImageQuerySamples, 1)
        } else {
            Ok(emitter.uint(1))
        }
    }

    /// The width and height of level 0 of a 2D texture.
    pub(super) fn plane_size(&self, emitter: &mut Emitter) -> Result<Value> {
        emitter.require(Capability::ImageQuery)?;
        let operands = [self.handle(emitter).0, emitter.uint(0).word()];
        let size = emitter.cached_op(
            Spv::ImageQuerySizeLod,
            U32,
            2 + u8::from(self.image.arrayed),
            operands,
        );
        if !self.image.arrayed {
            return Ok(size);
        }
        // A shuffle would see that naga's size has no layer count.
        let sides = [0, 1].map(|axis| emitter.assemble_lane(size.lane(axis), U32).lane(0));
        Ok(emitter.assemble(&Lanes::from_iter(sides), U32))
    }

    /// The size along each axis and the layers, and, unless that is plain, whether the level exists.
    pub(super) fn size_at(
        &self,
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        level: Option<Value>,
    ) -> Result<(Lanes, Option<Value>)> {
        let axes = self.image.axes();
        let width = axes + u8::from(self.image.arrayed);
        let mut has_level = None;
        let size = match level {
            None => self.query(emitter, Spv::ImageQuerySize, width)?,
            Some(level) => {
                emitter.require(Capability::ImageQuery)?;
                // Vulkan leaves the size of a level that is not there undefined.
                if level != emitter.uint(0) {
                    let levels = self.level_count(emitter)?;
                    has_level = Some(emitter.is_below(level, levels));
                }
                let level = emitter.zero_unless(has_level, level);
                let image = self.handle(emitter);
                emitter.cached_op(Spv::ImageQuerySizeLod, U32, width, [image.0, level.word()])
            }
        };
        if !self.image.arrayed || emitter.profile.layer_query {
            return Ok((size.lanes(), has_level));
        }

        // naga's size has no layer count, whatever its type says, so only single components can be taken.
        let mut lanes: Lanes = (0..axes)
            .map(|axis| emitter.assemble_lane(size.lane(axis), U32).lane(0))
            .collect();
        let register = registers.plan.resource(self.id).register;
        let driver = &mut registers.files.driver;
        if driver.layout.values().len() >= MAX_DRIVER_VALUES {
            return Err(emitter.target.lacks("this many arrayed images"));
        }
        lanes.push(driver.word(emitter, DriverValueKind::LayerCount, Some(register)));
        Ok((lanes, has_level))
    }
}
