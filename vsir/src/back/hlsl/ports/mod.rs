//! A stage's inputs and outputs, and how code names them.

mod heading;
mod packing;

use shader_common::{BuiltIn, Interpolation, Sampling, ScalarType, Stage, buffers::Number};

use super::{
    Direct3d, Side,
    buffers::number_name,
    build,
    scope::Identifiers,
    syntax::{Expression, Function, Kind, Type},
};
use crate::{
    Error, Result,
    back::source::names::Name,
    ir::{Declarations, DepthBound, Domain, Place, Varying},
};

/// What holds a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Holder {
    Input,
    Patch,
    /// The outputs of this geometry stream.
    Output(u8),
    /// A mesh shader's outputs for each primitive, apart from its indices.
    Primitive,
    Indices,
    /// It is a parameter by itself.
    Parameter,
    /// An intrinsic gives it.
    Intrinsic(Function),
}

#[derive(Clone, Debug)]
struct Port {
    holder: Holder,
    name: Name,
    ty: Type,
    /// As in [`Number`].
    min_bits: Option<u8>,
    semantic: String,
    /// If it is a row of an array, as tessellation factors are: its place there, and the length.
    element: Option<(u32, u32)>,
    /// Its register and its first lane there.
    order: (u8, u8),
    modifiers: &'static str,
}

impl Port {
    fn type_name(&self) -> [&'static str; 2] {
        [
            number_name(Number {
                scalar: self.ty.scalar,
                min_bits: self.min_bits,
            }),
            self.ty.counts()[2],
        ]
    }
}

/// A struct of ports, and the variable of that type.
#[derive(Clone, Copy, Debug)]
struct Record {
    holder: Holder,
    type_name: Name,
    variable: Name,
}

/// Which function of the module the stage runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Main,
    PatchConstants,
}

pub(super) struct Ports<'a> {
    all: &'a Declarations,
    /// The inputs, then the outputs.
    ports: Vec<Port>,
    records: Vec<Record>,
    /// A geometry shader's streams, by number.
    streams: Vec<(u8, Name)>,
    /// The control points that a patch constant function is given, and that function.
    hull: Option<(Name, Name)>,
    /// A mesh shader's array of indices, and its payload's type and name.
    indices: Option<Name>,
    pub payload: Option<(String, Name)>,
    facts: &'a Direct3d,
}

/// The semantic, name and type of a built-in.
fn system_value(builtin: BuiltIn, all: &Declarations) -> Option<(&'static str, &'static str, ScalarType)> {
    use ScalarType::{Bool, F32, U32};
    Some(match (builtin, all.modes.depth_bound) {
        (BuiltIn::POSITION | BuiltIn::FRAG_COORD, _) => ("SV_Position", "position", F32),
        (BuiltIn::POINT_SIZE, _) => ("PSIZE", "point_size", F32),
        (BuiltIn::CLIP_DISTANCE, _) => ("SV_ClipDistance", "clip_distance", F32),
        (BuiltIn::CULL_DISTANCE, _) => ("SV_CullDistance", "cull_distance", F32),
        (BuiltIn::FRAG_DEPTH, Some(DepthBound::Greater)) => ("SV_DepthGreaterEqual", "depth", F32),
        (BuiltIn::FRAG_DEPTH, Some(DepthBound::Less)) => ("SV_DepthLessEqual", "depth", F32),
        (BuiltIn::FRAG_DEPTH, _) => ("SV_Depth", "depth", F32),
        (BuiltIn::FRAG_STENCIL_REF_EXT, _) => ("SV_StencilRef", "stencil_ref", U32),
        (BuiltIn::FRONT_FACING, _) => ("SV_IsFrontFace", "is_front_face", Bool),
        (BuiltIn::SAMPLE_MASK, _) => ("SV_Coverage", "coverage", U32),
        (BuiltIn::FULLY_COVERED_EXT, _) => ("SV_InnerCoverage", "inner_coverage", U32),
        (BuiltIn::SAMPLE_ID, _) => ("SV_SampleIndex", "sample_index", U32),
        (BuiltIn::PRIMITIVE_ID, _) => ("SV_PrimitiveID", "primitive_id", U32),
        (BuiltIn::VERTEX_INDEX, _) => ("SV_VertexID", "vertex_id", U32),
        (BuiltIn::INSTANCE_INDEX, _) => ("SV_InstanceID", "instance_id", U32),
        (BuiltIn::VIEW_INDEX, _) => ("SV_ViewID", "view_id", U32),
        (BuiltIn::LAYER, _) => ("SV_RenderTargetArrayIndex", "layer", U32),
        (BuiltIn::VIEWPORT_INDEX, _) => ("SV_ViewportArrayIndex", "viewport", U32),
        (BuiltIn::CULL_PRIMITIVE_EXT, _) => ("SV_CullPrimitive", "is_culled", Bool),
        (BuiltIn::BARY_COORD_KHR | BuiltIn::BARY_COORD_NO_PERSP_KHR, _) => {
            ("SV_Barycentrics", "barycentrics", F32)
        }
        (BuiltIn::BASE_VERTEX, _) => ("SV_StartVertexLocation", "start_vertex", ScalarType::I32),
        (BuiltIn::BASE_INSTANCE, _) => ("SV_StartInstanceLocation", "start_instance", U32),
        (BuiltIn::TESS_COORD, _) => ("SV_DomainLocation", "location", F32),
        (BuiltIn::INVOCATION_ID, _) if all.stage == Stage::Hull => {
            ("SV_OutputControlPointID", "point_id", U32)
        }
        (BuiltIn::INVOCATION_ID, _) => ("SV_GSInstanceID", "instance_id", U32),
        (BuiltIn::GLOBAL_INVOCATION_ID, _) => ("SV_DispatchThreadID", "thread_id", U32),
        (BuiltIn::WORKGROUP_ID, _) => ("SV_GroupID", "group_id", U32),
        (BuiltIn::LOCAL_INVOCATION_ID, _) => ("SV_GroupThreadID", "local_id", U32),
        (BuiltIn::LOCAL_INVOCATION_INDEX, _) => ("SV_GroupIndex", "local_index", U32),
        (_, _) => return None,
    })
}

fn is_system(semantic: &str) -> bool {
    semantic
        .get(..3)
        .is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"))
}

/// `SV_IsFrontFace` as `is_front_face`.
fn member_name(semantic: &str) -> String {
    let words = if is_system(semantic) {
        &semantic[3..]
    } else {
        semantic
    };
    let mut name = String::with_capacity(2 * words.len());
    let mut is_after_lower = false;
    for letter in words.chars() {
        if letter.is_ascii_uppercase() && is_after_lower {
            name.push('_');
        }
        is_after_lower = letter.is_ascii_lowercase();
        name.push(letter.to_ascii_lowercase());
    }
    name
}

fn modifiers_of(varying: &Varying) -> &'static str {
    // A position is never corrected for perspective, and need not say so.
    let is_position = varying.place == Place::BuiltIn(BuiltIn::FRAG_COORD);
    let is_linear = varying.interpolation == Some(Interpolation::Linear) && !is_position
        || varying.place == Place::BuiltIn(BuiltIn::BARY_COORD_NO_PERSP_KHR);
    match (varying.interpolation, varying.sampling, is_linear) {
        _ if varying.per_vertex => "nointerpolation ",
        _ if !varying.scalar.is_float() => "",
        (Some(Interpolation::Flat), _, _) => "nointerpolation ",
        (_, Some(Sampling::Centroid), true) => "noperspective centroid ",
        (_, Some(Sampling::Sample), true) => "noperspective sample ",
        (_, Some(Sampling::Centroid), false) => "centroid ",
        (_, Some(Sampling::Sample), false) => "sample ",
        (_, _, true) => "noperspective ",
        (_, _, false) => "",
    }
}

impl<'a> Ports<'a> {
    pub(super) fn new(all: &'a Declarations, facts: &'a Direct3d, names: &mut Identifiers) -> Result<Self> {
        let mut ports = Self {
            all,
            ports: Vec::with_capacity(all.inputs.len() + all.outputs.len()),
            records: Vec::new(),
            streams: Vec::new(),
            hull: None,
            indices: (all.stage == Stage::Mesh).then(|| names.global("out_indices")),
            payload: None,
            facts,
        };
        let has_vertices = !matches!(all.stage, Stage::Vertex | Stage::Pixel);
        for varying in &all.inputs {
            let holder = match varying.place {
                Place::BuiltIn(BuiltIn::SUBGROUP_SIZE) => Holder::Intrinsic(Function::WaveGetLaneCount),
                Place::BuiltIn(BuiltIn::SUBGROUP_LOCAL_INVOCATION_ID) => {
                    Holder::Intrinsic(Function::WaveGetLaneIndex)
                }
                Place::Nowhere | Place::Location(_) | Place::BuiltIn(_) if varying.patch => Holder::Patch,
                Place::Nowhere | Place::Location(_) | Place::BuiltIn(_)
                    if has_vertices && !varying.per_vertex =>
                {
                    Holder::Parameter
                }
                Place::Nowhere | Place::Location(_) | Place::BuiltIn(_) => Holder::Input,
            };
            ports.add(varying, holder, Side::Input, names)?;
        }
        for varying in &all.outputs {
            let holder = if varying.patch {
                Holder::Patch
            } else if matches!(
                varying.place,
                Place::BuiltIn(BuiltIn::PRIMITIVE_LINE_INDICES_EXT | BuiltIn::PRIMITIVE_TRIANGLE_INDICES_EXT)
            ) {
                Holder::Indices
            } else if varying.per_primitive {
                Holder::Primitive
            } else {
                Holder::Output(varying.stream)
            };
            ports.add(varying, holder, Side::Output, names)?;
        }
        ports.keep_registers();

        // These stages must name their vertices, even if those hold nothing.
        if has_vertices && !all.stage.has_workgroup() {
            ports.record(Holder::Input, names);
        }
        if all.stage == Stage::Geometry {
            ports.record(Holder::Output(0), names);
            for stream in
                (0..4).filter(|&stream| ports.records.iter().any(|it| it.holder == Holder::Output(stream)))
            {
                let name = if stream == 0 {
                    "stream".to_owned()
                } else {
                    format!("stream{stream}")
                };
                ports.streams.push((stream, names.global(&name)));
            }
        }
        ports.hull =
            (all.stage == Stage::Hull).then(|| (names.global("points"), names.global("patch_constants")));
        Ok(ports)
    }

    fn record(&mut self, holder: Holder, names: &mut Identifiers) -> Option<usize> {
        let (type_name, variable) = match holder {
            Holder::Input => ("Input", "input"),
            Holder::Patch => ("Patch", "patch"),
            Holder::Output(_) if self.all.stage == Stage::Mesh => ("Vertex", "out_vertices"),
            Holder::Primitive => ("Primitive", "out_primitives"),
            Holder::Output(0) => ("Output", "output"),
            Holder::Output(1) => ("Output1", "output1"),
            Holder::Output(2) => ("Output2", "output2"),
            Holder::Output(_) => ("Output3", "output3"),
            Holder::Indices | Holder::Parameter | Holder::Intrinsic(_) => return None,
        };
        self.records
            .iter()
            .position(|record| record.holder == holder)
            .or_else(|| {
                self.records.push(Record {
                    holder,
                    type_name: names.global(type_name),
                    variable: names.global(variable),
                });
                Some(self.records.len() - 1)
            })
    }

    fn add(&mut self, varying: &Varying, holder: Holder, side: Side, names: &mut Identifiers) -> Result<()> {
        let neighbours = if side == Side::Input {
            &self.all.inputs
        } else {
            &self.all.outputs
        };
        let own = varying.semantic.as_deref();
        let builtin = if let Place::BuiltIn(builtin) = varying.place {
            Some(builtin)
        } else {
            None
        };
        let system = builtin.and_then(|builtin| system_value(builtin, self.all));
        let is_target = self.all.stage == Stage::Pixel && holder != Holder::Input && builtin.is_none();
        // The distances to Direct3D 9's clip planes have no semantic of their own.
        let mut index = if own.is_some() {
            varying.semantic_index
        } else {
            varying.semantic_index.max(varying.element.into())
        };
        let (semantic, mut name) = match (own, system, builtin) {
            (Some(own), _, _) if is_system(own) => (own, member_name(own)),
            (_, Some((semantic, name, _)), _) => (semantic, name.to_owned()),
            (_, _, _) if is_target => ("SV_Target", "target".to_owned()),
            (_, _, Some(builtin)) if !matches!(holder, Holder::Intrinsic(_) | Holder::Indices) => {
                return Err(super::lacks(format!("the built-in {builtin}")));
            }
            (Some(own), _, _) => (own, member_name(own)),
            (None, _, _) => {
                index = 4 * u32::from(varying.register.unwrap_or(0)) + u32::from(varying.component);
                ("UNLISTED", format!("unlisted{index}"))
            }
        };
        let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        if !semantic.chars().all(is_word)
            || !semantic.starts_with(|letter: char| is_word(letter) && !letter.is_ascii_digit())
        {
            return Err(Error::unsupported(format!(
                "the semantic `{}`, which is no identifier of HLSL,",
                semantic.escape_debug()
            )));
        }

        let mut ty = Type::new(varying.scalar, varying.components);
        match system {
            Some((_, _, scalar)) if own.is_none() || scalar == ScalarType::Bool => ty.scalar = scalar,
            Some(_) | None => {}
        }
        let narrow = self
            .facts
            .narrow_type(side, varying)
            .filter(|_| ty.scalar != ScalarType::Bool);
        ty.scalar = narrow.map_or(ty.scalar, |number| number.scalar);
        if builtin == Some(BuiltIn::TESS_COORD) && self.all.modes.domain != Some(Domain::Triangles) {
            ty.width = 2;
        }

        let is_kin = |other: &&Varying| {
            own.is_some()
                && other.semantic == varying.semantic
                && other.stream == varying.stream
                && other.patch == varying.patch
                && other.per_primitive == varying.per_primitive
        };
        let kin = neighbours.iter().filter(is_kin).count() as u32;
        let is_factors = holder == Holder::Patch && is_system(semantic) && kin > 1;
        let element = match is_factors {
            true => Some((index, kin)),
            false if kin > 1 && self.is_packed(side) => packing::array_of(varying, neighbours),
            false => None,
        };
        // An array has the index of its first row.
        index -= element.map_or(0, |(position, _)| position);
        let has_index = index > 0 || kin > element.map_or(1, |(_, length)| length);
        if has_index && own.is_some() {
            name += itoa::Buffer::new().format(index);
        }
        let record = self.record(holder, names);
        let semantic = if has_index {
            [semantic, itoa::Buffer::new().format(index)].concat()
        } else {
            semantic.to_owned()
        };
        let is_of_array = |port: &&Port| {
            element.is_some()
                && port.element.is_some()
                && (port.holder, &port.semantic) == (holder, &semantic)
        };
        let earlier = self.ports.iter().find(is_of_array);
        let name = match (earlier, record) {
            _ if let (Holder::Indices, Some(indices)) = (holder, self.indices) => indices,
            (Some(earlier), _) => earlier.name,
            (None, Some(record)) => names.member(self.records[record].type_name, &name),
            (None, None) => names.global(&name),
        };
        self.ports.push(Port {
            holder,
            name,
            ty,
            min_bits: narrow.and_then(|number| number.min_bits),
            semantic,
            element,
            order: (
                varying.register.unwrap_or(u8::MAX),
                if varying.register.is_some() {
                    varying.component
                } else {
                    0
                },
            ),
            modifiers: if self.all.stage == Stage::Pixel && holder == Holder::Input {
                modifiers_of(varying)
            } else {
                ""
            },
        });
        Ok(())
    }

    /// Only a vertex shader's inputs and a pixel shader's outputs are never packed.
    fn is_packed(&self, side: Side) -> bool {
        !matches!(
            (self.all.stage, side),
            (Stage::Vertex, Side::Input) | (Stage::Pixel, Side::Output)
        )
    }

    fn keep_registers(&mut self) {
        let [packs_inputs, packs_outputs] = [Side::Input, Side::Output].map(|side| self.is_packed(side));
        let (inputs, outputs) = self.ports.split_at_mut(self.all.inputs.len());
        if packs_inputs {
            let is_read =
                |varying: &Varying| self.all.stage == Stage::Pixel && varying.place != Place::Nowhere;
            packing::infer_modifiers(inputs, &self.all.inputs, is_read);
        }
        if packs_outputs {
            packing::infer_modifiers(outputs, &self.all.outputs, |_| false);
        }
    }

    fn find(&self, holder: Holder) -> Option<Record> {
        self.records
            .iter()
            .copied()
            .find(|record| record.holder == holder)
    }

    fn whole(&self, port: &Port, holder: Expression) -> Expression {
        match port.element {
            Some((index, _)) => build::index(
                build::member(holder, port.name, Type::OPAQUE),
                build::uint(index),
                port.ty,
            ),
            None => build::member(holder, port.name, port.ty),
        }
    }

    /// All lanes of an input.
    pub(super) fn input(&self, at: usize, vertex: Expression) -> Expression {
        let port = &self.ports[at];
        let Some(record) = self.find(port.holder) else {
            return match port.holder {
                Holder::Intrinsic(function) => build::call(port.ty, function, []),
                Holder::Input
                | Holder::Patch
                | Holder::Output(_)
                | Holder::Primitive
                | Holder::Indices
                | Holder::Parameter => Expression::leaf(port.ty, Kind::Global(port.name)),
            };
        };
        let variable = Expression::leaf(Type::OPAQUE, Kind::Global(record.variable));
        let value = match (self.all.inputs[at].per_vertex, self.all.stage) {
            (true, Stage::Pixel) => build::call(
                port.ty,
                Function::GetAttributeAtVertex,
                [self.whole(port, variable), vertex],
            ),
            (true, _) => self.whole(port, build::index(variable, vertex, Type::OPAQUE)),
            (false, _) => self.whole(port, variable),
        };
        // The code works on a minimum precision type at full precision.
        match (port.min_bits, port.ty.scalar) {
            (None, _) => value,
            (Some(_), scalar) if scalar.is_float() => Expression::new(port.ty, Kind::Convert, [value]),
            (Some(_), scalar) => {
                let ty = port.ty.of(if scalar.is_signed() {
                    ScalarType::I16
                } else {
                    ScalarType::U16
                });
                Expression { ty, ..value }
            }
        }
    }

    /// All lanes of an output. A patch constant function reads those of this vertex.
    pub(super) fn output(&self, at: usize, vertex: Expression, entry: Entry) -> Expression {
        let port = &self.ports[self.all.inputs.len() + at];
        match (self.hull, entry, port.holder) {
            (Some((points, _)), Entry::PatchConstants, Holder::Output(_)) => {
                let points = Expression::leaf(Type::OPAQUE, Kind::Global(points));
                self.whole(port, build::index(points, vertex, Type::OPAQUE))
            }
            (_, _, Holder::Indices) => build::index(
                Expression::leaf(Type::OPAQUE, Kind::Memory(port.name)),
                vertex,
                port.ty,
            ),
            (_, _, holder) if let (Stage::Mesh, Some(array)) = (self.all.stage, self.variable(holder)) => {
                self.whole(port, build::index(array, vertex, Type::OPAQUE))
            }
            (_, _, holder) => self.whole(port, self.variable(holder).unwrap_or(vertex)),
        }
    }

    fn variable(&self, holder: Holder) -> Option<Expression> {
        self.find(holder)
            .map(|record| Expression::leaf(Type::OPAQUE, Kind::Memory(record.variable)))
    }

    /// A geometry shader's stream, and the vertex that goes to it.
    pub(super) fn stream(&self, number: u32) -> Option<[Expression; 2]> {
        let &(stream, name) = self
            .streams
            .iter()
            .find(|&&(stream, _)| u32::from(stream) == number)?;
        Some([
            Expression::leaf(Type::OPAQUE, Kind::Memory(name)),
            self.variable(Holder::Output(stream))?,
        ])
    }

    /// The structs that an entry point fills in.
    fn filled(&self, entry: Entry) -> impl Iterator<Item = Record> {
        self.records.iter().copied().filter(move |record| match entry {
            Entry::Main => matches!(record.holder, Holder::Output(_)) && self.all.stage != Stage::Mesh,
            Entry::PatchConstants => record.holder == Holder::Patch,
        })
    }

    /// The declarations of those.
    pub(super) fn variables(&self, entry: Entry, names: &Identifiers) -> Vec<String> {
        self.filled(entry)
            .map(|it| [&names[it.type_name], " ", &names[it.variable]].concat())
            .collect()
    }

    /// What an entry point returns.
    pub(super) fn result(&self, entry: Entry) -> Option<Expression> {
        self.variable(
            self.filled(entry)
                .next()
                .filter(|_| self.streams.is_empty())?
                .holder,
        )
    }

    /// The one output, if the entry point could return it without a struct.
    pub(super) fn only_output(&self) -> Option<Expression> {
        let is_alone = self.all.outputs.len() == 1 && matches!(self.all.stage, Stage::Vertex | Stage::Pixel);
        is_alone.then(|| self.output(0, build::uint(0), Entry::Main))
    }
}
