//! A stage's inputs and outputs: their structs, the entry point's heading, and how code names them.

use std::fmt::Write;

use shader_common::{BuiltIn, Interpolation, Sampling, ScalarType, Stage, SubgroupSize};

use super::{
    Direct3d, build,
    scope::Identifiers,
    syntax::{Expression, Function, Kind, Type},
};
use crate::{
    Error, Result,
    back::source::names::Name,
    ir::{Declarations, DepthBound, Domain, Place, Primitive, Spacing, Topology, Varying, Winding},
};

/// What holds a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Holder {
    Input,
    Patch,
    /// The outputs of this geometry stream.
    Output(u8),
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
    semantic: String,
    /// Its place, and the length, of the array that tessellation factors are.
    element: Option<(u32, u32)>,
    /// Its register and its first lane there.
    order: (u8, u8),
    modifiers: &'static str,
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
        (BuiltIn::BARY_COORD_KHR, _) => ("SV_Barycentrics", "barycentrics", F32),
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
    let mut name = String::new();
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
    let is_linear = varying.interpolation == Some(Interpolation::Linear) && !is_position;
    match (varying.interpolation, varying.sampling, is_linear) {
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
    pub(super) fn new(all: &'a Declarations, names: &mut Identifiers) -> Result<Self> {
        let mut ports = Self {
            all,
            ports: Vec::new(),
            records: Vec::new(),
            streams: Vec::new(),
            hull: None,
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
            ports.add(varying, holder, &all.inputs, names)?;
        }
        for varying in &all.outputs {
            let holder = if varying.patch {
                Holder::Patch
            } else {
                Holder::Output(varying.stream)
            };
            ports.add(varying, holder, &all.outputs, names)?;
        }
        ports.keep_registers();

        // These stages must name their vertices, even if those hold nothing.
        if has_vertices && all.stage != Stage::Compute {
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
            Holder::Input => ("Input".to_owned(), "input".to_owned()),
            Holder::Patch => ("Patch".to_owned(), "patch".to_owned()),
            Holder::Output(0) => ("Output".to_owned(), "output".to_owned()),
            Holder::Output(stream) => (format!("Output{stream}"), format!("output{stream}")),
            Holder::Parameter | Holder::Intrinsic(_) => return None,
        };
        self.records
            .iter()
            .position(|record| record.holder == holder)
            .or_else(|| {
                self.records.push(Record {
                    holder,
                    type_name: names.global(&type_name),
                    variable: names.global(&variable),
                });
                Some(self.records.len() - 1)
            })
    }

    fn add(
        &mut self,
        varying: &Varying,
        holder: Holder,
        neighbours: &[Varying],
        names: &mut Identifiers,
    ) -> Result<()> {
        if varying.per_vertex && self.all.stage == Stage::Pixel {
            return Err(super::lacks("`GetAttributeAtVertex`"));
        }
        let own = varying.semantic.as_deref();
        let builtin = if let Place::BuiltIn(builtin) = varying.place {
            Some(builtin)
        } else {
            None
        };
        let system = builtin.and_then(|builtin| system_value(builtin, self.all));
        let is_target = self.all.stage == Stage::Pixel && holder != Holder::Input && builtin.is_none();
        let mut index = varying.semantic_index;
        let (semantic, mut name) = match (own, system, builtin) {
            (Some(own), _, _) if is_system(own) => (own, member_name(own)),
            (_, Some((semantic, name, _)), _) => (semantic, name.to_owned()),
            (_, _, _) if is_target => ("SV_Target", "target".to_owned()),
            (_, _, Some(builtin)) if !matches!(holder, Holder::Intrinsic(_)) => {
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
        if builtin == Some(BuiltIn::TESS_COORD) && self.all.modes.domain != Some(Domain::Triangles) {
            ty.width = 2;
        }

        let is_kin = |other: &&Varying| {
            own.is_some()
                && other.semantic == varying.semantic
                && other.stream == varying.stream
                && other.patch == varying.patch
        };
        let kin = neighbours.iter().filter(is_kin).count() as u32;
        let is_factors = holder == Holder::Patch && is_system(semantic) && kin > 1;
        let has_index = !is_factors && (index > 0 || kin > 1);
        if has_index && own.is_some() {
            name += &index.to_string();
        }
        let record = self.record(holder, names);
        let earlier = self
            .ports
            .iter()
            .find(|port| is_factors && port.element.is_some() && port.semantic == semantic);
        let name = match (earlier, record) {
            (Some(earlier), _) => earlier.name,
            (None, Some(record)) => names.member(self.records[record].type_name, &name),
            (None, None) => names.global(&name),
        };
        self.ports.push(Port {
            holder,
            name,
            ty,
            semantic: if has_index {
                format!("{semantic}{index}")
            } else {
                semantic.to_owned()
            },
            element: is_factors.then_some((index, kin)),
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

    /// A compiler packs only what is interpolated alike, so an unused input must say what its neighbour does.
    fn keep_registers(&mut self) {
        for (at, varying) in self.all.inputs.iter().enumerate() {
            if varying.place == Place::Nowhere && varying.register.is_some() && varying.scalar.is_float() {
                let mut inputs = self.all.inputs.iter().zip(&self.ports);
                let used = inputs
                    .find(|(other, _)| other.register == varying.register && other.place != Place::Nowhere);
                self.ports[at].modifiers =
                    used.filter(|_| self.all.stage == Stage::Pixel)
                        .map_or("", |(other, port)| {
                            if other.scalar.is_float() {
                                port.modifiers
                            } else {
                                "nointerpolation "
                            }
                        });
            }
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
                Holder::Input | Holder::Patch | Holder::Output(_) | Holder::Parameter => {
                    Expression::leaf(port.ty, Kind::Global(port.name))
                }
            };
        };
        let variable = Expression::leaf(Type::OPAQUE, Kind::Global(record.variable));
        let is_per_vertex = self.all.inputs[at].per_vertex;
        self.whole(
            port,
            if is_per_vertex {
                build::index(variable, vertex, Type::OPAQUE)
            } else {
                variable
            },
        )
    }

    /// All lanes of an output. A patch constant function reads those of this vertex.
    pub(super) fn output(&self, at: usize, vertex: Expression, entry: Entry) -> Expression {
        let port = &self.ports[self.all.inputs.len() + at];
        match (self.hull, entry, port.holder) {
            (Some((points, _)), Entry::PatchConstants, Holder::Output(_)) => {
                let points = Expression::leaf(Type::OPAQUE, Kind::Global(points));
                self.whole(port, build::index(points, vertex, Type::OPAQUE))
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
            Entry::Main => matches!(record.holder, Holder::Output(_)),
            Entry::PatchConstants => record.holder == Holder::Patch,
        })
    }

    /// The declarations of those.
    pub(super) fn variables(&self, entry: Entry, names: &Identifiers) -> Vec<String> {
        self.filled(entry)
            .map(|it| format!("{} {}", &names[it.type_name], &names[it.variable]))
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

    /// Each parameter's declaration, its name and its semantic.
    fn parameters(&self, entry: Entry, names: &Identifiers) -> Vec<(String, Name, &str)> {
        let modes = &self.all.modes;
        let points = if modes.input_vertices == 0 {
            32
        } else {
            modes.input_vertices
        };
        let mut parameters = Vec::new();
        for record in &self.records {
            let ty = &names[record.type_name];
            let name = &names[record.variable];
            let declaration = match (record.holder, self.all.stage, modes.primitive) {
                (Holder::Input, Stage::Hull, _) => format!("InputPatch<{ty}, {points}> {name}"),
                (Holder::Input, Stage::Domain, _) => format!("const OutputPatch<{ty}, {points}> {name}"),
                (Holder::Input, Stage::Geometry, primitive) => {
                    let primitive = primitive.unwrap_or(Primitive::Point);
                    format!(
                        "{} {ty} {name}[{}]",
                        primitive_name(primitive),
                        primitive.vertices()
                    )
                }
                (Holder::Input, _, _) | (Holder::Patch, Stage::Domain, _) => format!("{ty} {name}"),
                (_, _, _) => continue,
            };
            parameters.push((declaration, record.variable, ""));
        }
        if let (Some((name, _)), Some(record), Entry::PatchConstants) =
            (self.hull, self.find(Holder::Output(0)), entry)
        {
            let ty = &names[record.type_name];
            parameters.push((
                format!(
                    "const OutputPatch<{ty}, {}> {}",
                    modes.output_vertices, &names[name]
                ),
                name,
                "",
            ));
        }
        let is_given = |port: &&Port| {
            port.holder == Holder::Parameter
                && (entry == Entry::Main || port.semantic != "SV_OutputControlPointID")
        };
        for port in self.ports.iter().filter(is_given) {
            parameters.push((
                format!("{} {}", port.ty, &names[port.name]),
                port.name,
                &*port.semantic,
            ));
        }
        for (&(_, name), record) in self
            .streams
            .iter()
            .filter_map(|it| Some((it, self.find(Holder::Output(it.0))?)))
        {
            let kind = match modes.topology {
                Some(Topology::TriangleStrip) => "Triangle",
                Some(Topology::LineStrip) => "Line",
                Some(Topology::Points) | None => "Point",
            };
            parameters.push((
                format!(
                    "inout {kind}Stream<{}> {}",
                    &names[record.type_name], &names[name]
                ),
                name,
                "",
            ));
        }
        parameters
    }

    /// The heading of a subroutine, which is handed all that its entry point has, and the arguments of a call.
    pub(super) fn subroutine(
        &self,
        name: Name,
        entry: Entry,
        names: &Identifiers,
    ) -> (String, Vec<Expression>) {
        let own = self
            .parameters(entry, names)
            .into_iter()
            .map(|(declaration, name, _)| (declaration, name));
        let outputs = self.variables(entry, names).into_iter().zip(self.filled(entry));
        let (declarations, arguments): (Vec<_>, Vec<_>) = own
            .chain(outputs.map(|(declaration, record)| (format!("inout {declaration}"), record.variable)))
            .map(|(declaration, name)| (declaration, Expression::leaf(Type::OPAQUE, Kind::Memory(name))))
            .unzip();
        (
            format!("void {}({})", &names[name], declarations.join(", ")),
            arguments,
        )
    }

    /// An entry point's attributes and signature. `is_bare` says that it returns [`Self::only_output`].
    pub(super) fn heading(
        &self,
        entry: Entry,
        is_bare: bool,
        facts: &Direct3d,
        names: &Identifiers,
    ) -> String {
        let with_semantic = |(declaration, _, semantic): (String, Name, &str)| {
            if semantic.is_empty() {
                declaration
            } else {
                format!("{declaration} : {semantic}")
            }
        };
        let parameters: Vec<_> = self
            .parameters(entry, names)
            .into_iter()
            .map(with_semantic)
            .collect();
        let parameters = parameters.join(", ");
        let returned = self.filled(entry).next().filter(|_| self.streams.is_empty());
        let returned = returned.map_or("void", |record| &names[record.type_name]);
        let attributes = self.attributes(facts, names);
        match (self.hull, entry, self.ports.last()) {
            (Some((_, name)), Entry::PatchConstants, _) => {
                format!("{returned} {}({parameters})", &names[name])
            }
            (_, _, Some(port)) if is_bare => {
                format!("{attributes}{} main({parameters}) : {}", port.ty, port.semantic)
            }
            (_, _, _) => format!("{attributes}{returned} main({parameters})"),
        }
    }

    fn attributes(&self, facts: &Direct3d, names: &Identifiers) -> String {
        let modes = &self.all.modes;
        let stage = self.all.stage;
        let mut attributes = Vec::new();
        if stage == Stage::Compute {
            let [x, y, z] = modes.workgroup_size;
            attributes.push(format!("numthreads({x}, {y}, {z})"));
        }
        attributes.extend(modes.subgroup_size.map(wave_size));
        attributes
            .extend((stage == Stage::Pixel && modes.early_tests).then(|| "earlydepthstencil".to_owned()));
        if stage == Stage::Geometry {
            attributes.push(format!("maxvertexcount({})", modes.output_vertices));
            attributes.extend((modes.invocations > 1).then(|| format!("instance({})", modes.invocations)));
        }
        attributes.extend(modes.domain.map(|domain| match domain {
            Domain::Isolines => "domain(\"isoline\")".to_owned(),
            Domain::Triangles => "domain(\"tri\")".to_owned(),
            Domain::Quads => "domain(\"quad\")".to_owned(),
        }));
        if let Some((_, function)) = self.hull {
            let partitioning = match modes.spacing {
                Some(Spacing::FractionalOdd) => "fractional_odd",
                Some(Spacing::FractionalEven) => "fractional_even",
                Some(Spacing::Equal) | None if facts.has_powers_of_two => "pow2",
                Some(Spacing::Equal) | None => "integer",
            };
            let topology = match (modes.point_mode, modes.domain, modes.winding) {
                (true, _, _) => "point",
                (_, Some(Domain::Isolines), _) => "line",
                (_, _, Some(Winding::CounterClockwise)) => "triangle_ccw",
                (_, _, _) => "triangle_cw",
            };
            attributes.push(format!("partitioning(\"{partitioning}\")"));
            attributes.push(format!("outputtopology(\"{topology}\")"));
            attributes.push(format!("outputcontrolpoints({})", modes.output_vertices));
            attributes.push(format!("patchconstantfunc(\"{}\")", &names[function]));
            attributes.extend(
                facts
                    .max_tess_factor
                    .map(|factor| format!("maxtessfactor({factor:?})")),
            );
        }
        attributes
            .iter()
            .map(|attribute| format!("[{attribute}]\n"))
            .collect()
    }

    /// Writes the structs. Members stand in the order of their registers, from which a compiler packs them again.
    pub(super) fn write(&self, out: &mut String, is_bare: bool, names: &Identifiers) {
        for record in self
            .records
            .iter()
            .filter(|record| !is_bare || record.holder == Holder::Input)
        {
            let is_first = |port: &&Port| {
                port.holder == record.holder && port.element.is_none_or(|(index, _)| index == 0)
            };
            let mut members: Vec<_> = self.ports.iter().filter(is_first).collect();
            members.sort_by_key(|port| port.order);
            _ = writeln!(out, "struct {}\n{{", &names[record.type_name]);
            for port in members {
                let length = port
                    .element
                    .map(|(_, length)| format!("[{length}]"))
                    .unwrap_or_default();
                _ = writeln!(
                    out,
                    "    {}{} {}{length} : {};",
                    port.modifiers, port.ty, &names[port.name], port.semantic
                );
            }
            out.push_str("};\n\n");
        }
    }
}

fn wave_size(SubgroupSize { min, max, preferred }: SubgroupSize) -> String {
    match preferred {
        _ if min == max => format!("WaveSize({min})"),
        Some(preferred) => format!("WaveSize({min}, {max}, {preferred})"),
        None => format!("WaveSize({min}, {max})"),
    }
}

fn primitive_name(primitive: Primitive) -> &'static str {
    match primitive {
        Primitive::Point => "point",
        Primitive::Line => "line",
        Primitive::Triangle => "triangle",
        Primitive::LineWithAdjacency => "lineadj",
        Primitive::TriangleWithAdjacency => "triangleadj",
    }
}
