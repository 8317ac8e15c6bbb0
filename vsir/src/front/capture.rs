//! Declares the outputs that stream output captures.
//!
//! Vulkan captures whole variables, as they are stored. An entry that wants just that marks the variable.
//! Any other gets an output of its own, which the front end fills from the source's register: a part of an
//! output, one that is captured twice, or a built-in, whose value may be converted on its way out.
//! [`link`](crate::pass::link) gives those outputs their Locations.

use shader_common::ScalarType;

use crate::{
    Result, StreamOutput, StreamOutputEntry,
    ir::{Builder, Capture, Mask, OutputId, Place, Varying},
};

/// An output that is only there to be captured.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extra {
    pub output: OutputId,
    pub lanes: Mask,
    /// For each of those lanes, the lane of the source's register that it takes.
    pub sources: [u8; 4],
}

/// Packs the extra outputs, so that they take few Locations.
#[derive(Debug)]
pub(crate) struct Captures<'a> {
    strides: &'a [u32],
    /// The stream of the latest extra output, and the lane after its last.
    latest: Option<(u8, u8)>,
}

impl<'a> Captures<'a> {
    pub(crate) fn new(wanted: &'a StreamOutput) -> Result<Self> {
        wanted.check()?;
        Ok(Self {
            strides: &wanted.strides,
            latest: None,
        })
    }

    /// Captures one entry of the output that has `lanes` of its register. `own` is that output's varying.
    pub(crate) fn declare(
        &mut self,
        out: &mut Builder,
        entry: &StreamOutputEntry,
        lanes: Mask,
        own: Option<OutputId>,
    ) -> Result<Option<Extra>> {
        if entry.component.saturating_add(entry.components) > lanes.count().into() {
            return Err(entry.fault("goes past that output's last component"));
        }
        if entry.stream != 0 && out.declarations().stage != shader_common::Stage::Geometry {
            return Err(entry.fault("names a stream, which only a geometry shader has"));
        }
        let first = lanes.lanes().next().unwrap_or(0) + entry.component as u8;
        let count = entry.components as u8;
        let stream = entry.stream as u8;
        let capture = Some(Capture {
            buffer: entry.buffer,
            offset: entry.offset,
            stride: self.strides[entry.buffer as usize],
        });

        if let Some(own) = own.map(|id| &mut out.declarations_mut().outputs[id.index()]) {
            let is_its_variable = own.whole.is_none() || own.components == 4;
            let is_wanted = own.lanes() == Mask::run(first, count) && own.stream == stream;
            if matches!(own.place, Place::Location(_))
                && is_its_variable
                && is_wanted
                && own.capture.is_none()
            {
                own.capture = capture;
                return Ok(None);
            }
        }

        let component = match self.latest {
            Some((latest, end)) if latest == stream && end + count <= 4 => end,
            _ => 0,
        };
        self.latest = Some((stream, component + count));
        // As integers, all bits arrive, and outputs of any type can share a Location.
        let output = out.output(Varying {
            component,
            stream,
            capture,
            ..Varying::new(Place::Nowhere, ScalarType::U32, count)
        });
        Ok(Some(Extra {
            output,
            lanes: Mask::run(component, count),
            sources: [0, 1, 2, 3].map(|lane| (4 + lane + first - component) % 4),
        }))
    }
}
