//! The text of a stage's structs, and of its functions' headings.

use shader_common::{MeshTopology, Stage, SubgroupSize};

use super::{Entry, Holder, Port, Ports};
use crate::{
    back::{
        hlsl::{
            scope::Identifiers,
            syntax::{Expression, Kind, Type},
        },
        source::names::Name,
    },
    ir::{Domain, Primitive, Spacing, Topology, Winding},
};

impl Ports<'_> {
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
                (Holder::Output(_), Stage::Mesh, _) => {
                    format!("out vertices {ty} {name}[{}]", modes.output_vertices)
                }
                (Holder::Primitive, _, _) => {
                    format!("out primitives {ty} {name}[{}]", modes.output_primitives)
                }
                (Holder::Input, _, _) | (Holder::Patch, Stage::Domain, _) => [ty, " ", name].concat(),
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
        if let Some(name) = self.indices.filter(|_| modes.output_primitives > 0) {
            let corners = if modes.mesh_topology == Some(MeshTopology::Lines) {
                2
            } else {
                3
            };
            parameters.push((
                format!(
                    "out indices uint{corners} {}[{}]",
                    &names[name], modes.output_primitives
                ),
                name,
                "",
            ));
        }
        parameters.extend(
            self.payload
                .iter()
                .map(|(ty, name)| (format!("in payload {ty} {}", &names[*name]), *name, "")),
        );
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
    pub(in crate::back::hlsl) fn subroutine(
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
    pub(in crate::back::hlsl) fn heading(&self, entry: Entry, is_bare: bool, names: &Identifiers) -> String {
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
        let attributes = self.attributes(names);
        match (self.hull, entry, self.ports.last()) {
            (Some((_, name)), Entry::PatchConstants, _) => {
                format!("{returned} {}({parameters})", &names[name])
            }
            (_, _, Some(port)) if is_bare => {
                let [scalar, count] = port.type_name();
                [
                    &attributes,
                    scalar,
                    count,
                    " main(",
                    &parameters,
                    ") : ",
                    &port.semantic,
                ]
                .concat()
            }
            (_, _, _) => [&attributes, returned, " main(", &parameters, ")"].concat(),
        }
    }

    fn attributes(&self, names: &Identifiers) -> String {
        let facts = self.facts;
        let modes = &self.all.modes;
        let stage = self.all.stage;
        let mut attributes = Vec::new();
        if stage.has_workgroup() {
            let [x, y, z] = modes.workgroup_size;
            attributes.push(format!("numthreads({x}, {y}, {z})"));
        }
        attributes.extend(modes.mesh_topology.map(|topology| {
            format!(
                "outputtopology(\"{}\")",
                if topology == MeshTopology::Lines {
                    "line"
                } else {
                    "triangle"
                }
            )
        }));
        attributes.extend(
            facts
                .includes_helper_lanes
                .then(|| "WaveOpsIncludeHelperLanes".to_owned()),
        );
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
    pub(in crate::back::hlsl) fn write(&self, out: &mut String, is_bare: bool, names: &Identifiers) {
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
            out.extend(["struct ", &names[record.type_name], "\n{\n"]);
            for port in members {
                let length = port
                    .element
                    .map(|(_, length)| format!("[{length}]"))
                    .unwrap_or_default();
                // Of an array, the code may read only a later row.
                let rows = self.ports.iter().filter(|row| row.name == port.name);
                let modifiers = rows
                    .map(|row| row.modifiers)
                    .max_by_key(|it| it.len())
                    .unwrap_or_default();
                let [scalar, count] = port.type_name();
                out.extend([
                    "    ",
                    modifiers,
                    scalar,
                    count,
                    " ",
                    &names[port.name],
                    &length,
                    " : ",
                    &port.semantic,
                    ";\n",
                ]);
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
