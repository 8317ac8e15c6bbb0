//! Outputs: their variables, and the copies that fill them.

use shader_common::{BuiltIn, Code, DriverValueKind, ScalarType};
use tgsi::{File, Processor, PropertyName, Semantic, SemanticName};

use super::{
    Lifter,
    inputs::{self, Input},
    ports::{self, Port},
};
use crate::{
    Error, Result,
    front::fixed_function::{self, Rasteriser},
    ir::{Flags, Index, Mask, Op, Operand, OutputId, Place, Register, Varying},
};

const COLOR_TARGETS: u16 = 8;
const DISTANCES: u32 = 8;
const EDGE_FLAG: Code = Code::new("edge-flag");

/// One copy from a register to an output.
#[derive(Clone, Copy, Debug)]
pub(super) struct Export {
    output: OutputId,
    lanes: Mask,
    value: Operand,
    conversion: Conversion,
}

impl Export {
    pub(super) fn plain(output: OutputId, lanes: Mask, value: Operand) -> Self {
        Self {
            output,
            lanes,
            value,
            conversion: Conversion::None,
        }
    }
}

/// What happens to a value on its way out.
#[derive(Clone, Copy, Debug)]
enum Conversion {
    None,
    /// Held to 0..=1.
    Saturate,
    /// The layer that the rasteriser gets.
    Layer,
    /// The position that the rasteriser gets.
    Position,
    /// The distance from a user clip plane.
    Plane(u8),
}

/// The stream of each lane. Lanes outside the mask go with the first one in it.
fn streams(port: &Port, semantic: Semantic) -> [u8; 4] {
    let first = port.mask.lanes().next().unwrap_or(0);
    [0, 1, 2, 3].map(|lane| semantic.streams[usize::from(if port.mask.has(lane) { lane } else { first })])
}

fn feeds_clipping(semantic: Semantic) -> bool {
    matches!(semantic.name, SemanticName::CLIPDIST | SemanticName::CLIPVERTEX)
}

impl Lifter<'_> {
    pub(super) fn declare_outputs(&mut self) -> Result<()> {
        self.tables.exports.clear();
        self.tables.shared_outputs.clear();
        self.tables.locations.reset(self.options.next_stage.is_some());
        self.gather_ports(File::OUT)?;
        self.each_port(|this, port| {
            let semantic = port.semantic(File::OUT)?;
            this.check_split(port, File::OUT, |first| this.can_join(first, port, semantic))?;
            match this.processor {
                Processor::Fragment => this.fragment_output(port, semantic),
                Processor::TessControl => this.shared_output(port, semantic),
                _ => this.vertex_output(port, semantic),
            }
        })?;
        self.repeat_position()?;
        if !self.is_rasterized() {
            return Ok(());
        }

        self.rasteriser = Rasteriser::new(self.options);
        self.declare_distances()?;
        self.declare_user_planes();
        if self.port_of(SemanticName::PSIZE).is_none()
            && let Some(size) = self.rasteriser.point_size(self.out)
        {
            self.tables
                .exports
                .push(Export::plain(size, Mask::X, Operand::f32(1.0)));
        }
        self.options
            .stream_output
            .as_ref()
            .map_or(Ok(()), |wanted| self.declare_captures(wanted))
    }

    /// Declares the unconverted position, where a later shader may look for it.
    fn repeat_position(&mut self) -> Result<()> {
        let semantic = Semantic::new(SemanticName::POSITION, 0);
        if let Some(port) = self.port_of(SemanticName::POSITION)
            && self.has_located_position(File::OUT)
        {
            let place =
                self.tables
                    .locations
                    .take(semantic, File::OUT, self.out.declarations().outputs.len())?;
            let varying = self.varying_for(semantic, File::OUT, place, 4);
            self.export(varying, self.register_of(&port), Conversion::None);
        }
        Ok(())
    }

    /// Whether a second register can fill lanes of the variables that the first one has for a semantic.
    fn can_join(&self, first: &Port, second: &Port, semantic: Semantic) -> bool {
        let is_located = self.built_in(semantic, File::OUT).is_none() && !feeds_clipping(semantic);
        let first_streams = streams(first, first.semantic.unwrap_or(semantic));
        let is_same_stream = |lane: usize| first_streams[lane] == semantic.streams[lane];
        match self.processor {
            Processor::TessControl => true,
            Processor::Fragment => false,
            _ => is_located && second.mask.lanes().map(usize::from).all(is_same_stream),
        }
    }

    fn port_of(&self, name: SemanticName) -> Option<Port> {
        self.tables
            .ports
            .iter()
            .flatten()
            .find(|port| port.semantic.is_some_and(|it| it.name == name))
            .copied()
    }

    pub(super) fn register_of(&self, port: &Port) -> Operand {
        let register = self
            .tables
            .registers
            .direct(File::OUT, port.register.cast_signed());
        register.map_or(Operand::u32(0), Operand::new)
    }

    fn export(&mut self, varying: Varying, value: Operand, conversion: Conversion) -> OutputId {
        let lanes = varying.lanes();
        let output = self.out.output(varying);
        self.tables.exports.push(Export {
            output,
            lanes,
            value,
            conversion,
        });
        output
    }

    fn fragment_output(&mut self, port: &Port, semantic: Semantic) -> Result<()> {
        let value = self.register_of(port);
        if semantic.name == SemanticName::COLOR {
            return self.color_output(semantic, value);
        }
        let (lane, conversion) = match semantic.name {
            SemanticName::POSITION => (2, Conversion::Saturate),
            SemanticName::STENCIL => (1, Conversion::None),
            _ => (0, Conversion::None),
        };
        let (place, _) = self.built_in(semantic, File::OUT).ok_or_else(|| {
            Error::invalid(format!(
                "a fragment shader cannot have the output {}",
                semantic.name
            ))
        })?;
        self.export(
            self.varying_for(semantic, File::OUT, place, 1),
            value.splat(lane),
            conversion,
        );
        Ok(())
    }

    fn color_output(&mut self, semantic: Semantic, value: Operand) -> Result<()> {
        let options = &self.options.tgsi;
        let is_color = |port: &&Port| {
            port.semantic
                .is_some_and(|other| other.name == SemanticName::COLOR)
        };
        let goes_everywhere = self.properties.is_set(PropertyName::FS_COLOR0_WRITES_ALL_CBUFS)
            && semantic.index == 0
            && self.tables.ports.iter().flatten().filter(is_color).count() == 1;
        let end = if goes_everywhere {
            options.color_targets.max(1)
        } else {
            u32::from(semantic.index) + 1
        };
        if end > COLOR_TARGETS.into() {
            return Err(Error::invalid(format!(
                "there are at most {COLOR_TARGETS} colour targets, not {end}"
            )));
        }
        for index in semantic.index..end as u16 {
            let scalar = ports::listed_type(&options.target_types, index, "tgsi.target_types")?;
            let target = Varying::new(Place::Location(index.into()), scalar, 4);
            let is_clamped = options.clamp_color && scalar.is_float();
            let conversion = if is_clamped {
                Conversion::Saturate
            } else {
                Conversion::None
            };
            self.export(
                ports::named(Semantic { index, ..semantic }, target),
                value,
                conversion,
            );

            // OpenGL skips the test for a target of integers.
            if options.alpha_test && index == 0 && scalar.is_float() {
                self.tested_color = Some(value);
            }
        }
        Ok(())
    }

    /// A control shader's output, which is read and written in place.
    fn shared_output(&mut self, port: &Port, semantic: Semantic) -> Result<()> {
        let output = match self.tables.locations.find(semantic) {
            Some(known) => OutputId(known as u32),
            None => {
                let varying = self.new_output(port, semantic)?;
                self.out.output(varying)
            }
        };
        inputs::put(
            &mut self.tables.shared_outputs,
            port.register,
            Input::plain(Operand::output(output)),
        );
        Ok(())
    }

    fn new_output(&mut self, port: &Port, semantic: Semantic) -> Result<Varying> {
        let next = self.out.declarations().outputs.len();
        let (place, lanes) = match self.built_in(semantic, File::OUT) {
            Some(built_in) => built_in,

            None if semantic.name == SemanticName::EDGEFLAG => {
                self.out.warn(
                    EDGE_FLAG,
                    "EDGEFLAG has no effect: Vulkan draws every edge of a polygon's outline",
                );
                (Place::Nowhere, 1)
            }
            None => (self.tables.locations.take(semantic, File::OUT, next)?, 4),
        };
        Ok(Varying {
            invariant: port.invariant,
            ..self.varying_for(semantic, File::OUT, place, lanes)
        })
    }

    fn vertex_output(&mut self, port: &Port, semantic: Semantic) -> Result<()> {
        let value = self.register_of(port);
        if let Some(first) = self.tables.locations.find(semantic) {
            self.add_lanes(first, port.mask, value);
            return Ok(());
        }
        // wgpu has too few Locations to offer these to a consumer that may not want them.
        let is_optional = feeds_clipping(semantic);
        if is_optional && !self.options.target.profile().components && self.options.next_stage.is_none() {
            return Ok(());
        }

        let whole = self.new_output(port, semantic)?;
        let streams = if self.processor == Processor::Geometry {
            streams(port, semantic)
        } else {
            [0; 4]
        };
        let is_color = matches!(semantic.name, SemanticName::COLOR | SemanticName::BCOLOR);
        let conversion = match semantic.name {
            SemanticName::POSITION => Conversion::Position,
            SemanticName::LAYER => Conversion::Layer,
            _ if is_color && self.options.tgsi.clamp_color => Conversion::Saturate,
            _ => Conversion::None,
        };
        if streams == [streams[0]; 4] || !matches!(whole.place, Place::Location(_)) {
            self.export(
                Varying {
                    stream: streams[0],
                    ..whole
                },
                value,
                conversion,
            );
        } else {
            self.export_by_stream(&whole, streams, value, conversion);
        }

        Ok(())
    }

    /// Lets a second register fill some lanes of the semantic whose varyings start at `first`.
    fn add_lanes(&mut self, first: usize, mask: Mask, value: Operand) {
        let outputs = &self.out.declarations().outputs[first..];
        let pieces = (first as u32..)
            .zip(outputs)
            .take_while(|(_, piece)| piece.place == outputs[0].place);
        let first_export = self
            .tables
            .exports
            .iter()
            .find(|export| export.output.index() == first);
        let conversion = first_export.map_or(Conversion::None, |export| export.conversion);
        self.tables.exports.extend(pieces.map(|(at, piece)| Export {
            output: OutputId(at),
            lanes: piece.lanes() & mask,
            value,
            conversion,
        }));
    }

    /// A variable has one stream. Unlinked, the streams share the Location; the link gives each its own.
    fn export_by_stream(
        &mut self,
        whole: &Varying,
        streams: [u8; 4],
        value: Operand,
        conversion: Conversion,
    ) {
        let mut component = 0;
        for run in streams.chunk_by(PartialEq::eq) {
            let stream = run[0];
            let components = run.len() as u8;
            if !self.tables.locations.are_packed {
                self.export(
                    Varying {
                        stream,
                        component,
                        components,
                        ..whole.clone()
                    },
                    value,
                    conversion,
                );
            } else if !streams[..component.into()].contains(&stream) {
                self.export(
                    Varying {
                        stream,
                        ..whole.clone()
                    },
                    value,
                    conversion,
                );
            }
            component += components;
        }
    }

    /// `CLIPDIST` holds the clip distances, then the cull distances.
    fn declare_distances(&mut self) -> Result<()> {
        let counts = [
            PropertyName::NUM_CLIPDIST_ENABLED,
            PropertyName::NUM_CULLDIST_ENABLED,
        ];
        let (clips, end) = match counts.map(|name| self.properties.value(name)) {
            [0, 0] => (DISTANCES, DISTANCES),
            [clips, culls] if clips.saturating_add(culls) <= DISTANCES => (clips, clips + culls),
            [clips, _] => return Err(self.bad_property(counts[usize::from(clips <= DISTANCES)])),
        };
        self.each_port(|this, port| {
            let Some(semantic) = port.semantic.filter(|it| it.name == SemanticName::CLIPDIST) else {
                return Ok(());
            };
            let start = 4 * u32::from(semantic.index);
            if start >= DISTANCES {
                return Err(Error::invalid(format!(
                    "there is no CLIPDIST[{}]",
                    semantic.index
                )));
            }
            for (builtin, from, to) in [
                (BuiltIn::CLIP_DISTANCE, 0, clips),
                (BuiltIn::CULL_DISTANCE, clips, end),
            ] {
                let first = from.max(start);
                let last = to.min(start + 4);
                if first < last {
                    let varying = Varying {
                        component: (first - start) as u8,
                        element: (first - from) as u8,
                        ..this.varying_for(semantic, File::OUT, Place::BuiltIn(builtin), (last - first) as u8)
                    };
                    this.export_distances(varying, port, start);
                }
            }
            Ok(())
        })
    }

    /// Vulkan cannot switch a clip distance off, so a disabled one is written as 0.
    fn export_distances(&mut self, varying: Varying, port: &Port, start: u32) {
        let clips = varying.place == Place::BuiltIn(BuiltIn::CLIP_DISTANCE);
        let enabled = self.options.tgsi.clip_planes.filter(|_| clips).unwrap_or(u8::MAX);
        let disabled = varying.lanes() & !Mask::from_bits(enabled >> start);
        let output = self.export(varying, self.register_of(port), Conversion::None);
        if !disabled.is_empty() {
            self.tables
                .exports
                .push(Export::plain(output, disabled, Operand::u32(0)));
        }
    }

    /// A shader that writes no distances is clipped against the enabled planes, which are driver values.
    fn declare_user_planes(&mut self) {
        let Some(enabled) = self.options.tgsi.clip_planes else {
            return;
        };
        let has_none = [
            PropertyName::VS_PROHIBIT_UCPS,
            PropertyName::VS_WINDOW_SPACE_POSITION,
        ];
        if self.port_of(SemanticName::CLIPDIST).is_some()
            || has_none.iter().any(|&name| self.properties.is_set(name))
        {
            return;
        }
        let vertex = self
            .port_of(SemanticName::CLIPVERTEX)
            .or_else(|| self.port_of(SemanticName::POSITION));
        let Some(vertex) = vertex.map(|port| self.register_of(&port)) else {
            return;
        };
        for (element, plane) in (0..).zip((0..DISTANCES as u8).filter(|plane| enabled >> plane & 1 != 0)) {
            let distance = Varying::new(Place::BuiltIn(BuiltIn::CLIP_DISTANCE), ScalarType::F32, 1);
            self.export(Varying { element, ..distance }, vertex, Conversion::Plane(plane));
        }
    }

    /// Copies the registers to the outputs of one stream.
    pub(super) fn copy_outputs(&mut self, stream: u32) {
        if let Some(color) = self.tested_color {
            let clamp = if self.options.tgsi.clamp_color {
                Flags::SAT
            } else {
                Flags::empty()
            };
            let alpha = self.out.compute_with(Op::Mov, clamp, Mask::X, &[color.splat(3)]);
            let threshold = fixed_function::driver_word(self.out, DriverValueKind::AlphaThreshold);
            fixed_function::alpha_test(self.out, alpha, threshold);
        }

        // Two shaders that compute the same position must still agree after it is converted.
        self.flags = Flags::PRECISE;
        for at in 0..self.tables.exports.len() {
            let Export {
                output,
                lanes,
                value,
                conversion,
            } = self.tables.exports[at];
            if u32::from(self.out.declarations().outputs[output.index()].stream) != stream || lanes.is_empty()
            {
                continue;
            }
            let value = match conversion {
                Conversion::None => value,
                Conversion::Saturate => self.out.compute_with(Op::Mov, Flags::SAT, lanes, &[value]),
                Conversion::Layer => self.rasteriser.layer(self.out, lanes, value),
                Conversion::Position => self.position(value),
                Conversion::Plane(plane) => {
                    let planes = self.out.driver_value(DriverValueKind::ClipPlane, DISTANCES);
                    self.scalar(
                        Op::Dot4,
                        &[value, Register::Driver(planes, Index::at(plane.into())).into()],
                    )
                }
            };
            self.out
                .emit(Op::Mov, &[Operand::output(output).masked(lanes), value]);
        }
    }
}
