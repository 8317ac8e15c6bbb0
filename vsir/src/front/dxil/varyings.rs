//! The signatures, the operations that name their elements, and the system values that are operations.

use dxcontainer::{parts::signature::SystemValue as Meaning, sm4::InterpolationMode};
use dxil::{
    Op as Dx,
    shader::{self, EntryPoint, SignatureKind, SystemValue},
};
use shader_common::{BuiltIn, Interpolation, ScalarType, Stage};

use super::{
    Shader,
    quad_order::QuadOrder,
    writer::{Call, Scalar, Slot, Writer, ZERO},
};
use crate::{
    Error, Result,
    front::d3d::{Bank, Fetch, RegisterSet, Row, SystemInput, Varyings, formulas, inputs::Read, unknown},
    ir::{Builder, Domain, Index, InputId, Mask, Op, Operand, OutputId, Place, Register},
};

const BANKS: [(Bank, SignatureKind); 3] = [
    (Bank::Input, SignatureKind::Input),
    (Bank::Output, SignatureKind::Output),
    (Bank::Patch, SignatureKind::PatchOrPrimitive),
];

/// An element, as the code names it: a rectangle of rows and columns.
#[derive(Clone, Copy, Debug)]
struct Element {
    bank: Bank,
    first_register: Option<u32>,
    rows: u32,
    lanes: Mask,
    first_lane: u8,
    stream: u8,
    meaning: Meaning,
    interpolation: InterpolationMode,
    is_signed: bool,
    /// Its first row's position among the inputs or the outputs. The other rows follow.
    first_varying: u32,
    is_connected: bool,
}

#[derive(Debug, Default)]
pub(super) struct Signatures {
    pub varyings: Varyings,
    pub quad_order: Option<QuadOrder>,
    /// For each bank, by id.
    elements: [Vec<Element>; 3],
}

/// What a row means, as the signature parts number it. They tell the tessellation factors apart.
fn meaning(value: SystemValue, row: u32, domain: Option<Domain>) -> Meaning {
    match (value, domain) {
        (SystemValue::VERTEX_ID, _) => Meaning::VERTEX_ID,
        (SystemValue::INSTANCE_ID, _) => Meaning::INSTANCE_ID,
        (SystemValue::POSITION, _) => Meaning::POSITION,
        (SystemValue::RENDER_TARGET_ARRAY_INDEX, _) => Meaning::RENDER_TARGET_ARRAY_INDEX,
        (SystemValue::VIEWPORT_ARRAY_INDEX, _) => Meaning::VIEWPORT_ARRAY_INDEX,
        (SystemValue::CLIP_DISTANCE, _) => Meaning::CLIP_DISTANCE,
        (SystemValue::CULL_DISTANCE, _) => Meaning::CULL_DISTANCE,
        (SystemValue::PRIMITIVE_ID, _) => Meaning::PRIMITIVE_ID,
        (SystemValue::SAMPLE_INDEX, _) => Meaning::SAMPLE_INDEX,
        (SystemValue::IS_FRONT_FACE, _) => Meaning::IS_FRONT_FACE,
        (SystemValue::COVERAGE, _) => Meaning::COVERAGE,
        (SystemValue::INNER_COVERAGE, _) => Meaning::INNER_COVERAGE,
        (SystemValue::TARGET, _) => Meaning::TARGET,
        (SystemValue::DEPTH, _) => Meaning::DEPTH,
        (SystemValue::DEPTH_LESS_EQUAL, _) => Meaning::DEPTH_LESS_EQUAL,
        (SystemValue::DEPTH_GREATER_EQUAL, _) => Meaning::DEPTH_GREATER_EQUAL,
        (SystemValue::STENCIL_REF, _) => Meaning::STENCIL_REF,
        (SystemValue::BARYCENTRICS, _) => Meaning::BARYCENTRICS,
        (SystemValue::SHADING_RATE, _) => Meaning::SHADING_RATE,
        (SystemValue::CULL_PRIMITIVE, _) => Meaning::CULL_PRIMITIVE,
        (SystemValue::TESS_FACTOR, Some(Domain::Isolines)) if row == 0 => Meaning::LINE_DENSITY_TESS_FACTOR,
        (SystemValue::TESS_FACTOR, Some(Domain::Isolines)) => Meaning::LINE_DETAIL_TESS_FACTOR,
        (SystemValue::TESS_FACTOR, Some(Domain::Triangles)) => Meaning::TRI_EDGE_TESS_FACTOR,
        (SystemValue::TESS_FACTOR, _) => Meaning::QUAD_EDGE_TESS_FACTOR,
        (SystemValue::INSIDE_TESS_FACTOR, Some(Domain::Triangles)) => Meaning::TRI_INSIDE_TESS_FACTOR,
        (SystemValue::INSIDE_TESS_FACTOR, _) => Meaning::QUAD_INSIDE_TESS_FACTOR,
        _ => Meaning::NONE,
    }
}

/// A narrower type travels in a whole lane.
fn lane_type(element: &shader::Element<'_>) -> Result<ScalarType> {
    match element.component_type.scalar() {
        Some(ScalarType::F16 | ScalarType::F32) => Ok(ScalarType::F32),
        Some(ScalarType::I16 | ScalarType::I32) => Ok(ScalarType::I32),
        Some(ScalarType::Bool | ScalarType::U16 | ScalarType::U32) => Ok(ScalarType::U32),
        _ => Err(Error::unsupported(format!(
            "the signature's {}, of type {},",
            element.semantic.escape_ascii(),
            element.component_type
        ))),
    }
}

impl Signatures {
    pub fn declare(&mut self, shader: &Shader<'_>, entry: &EntryPoint<'_>, out: &mut Builder) -> Result<()> {
        self.varyings.reset(shader.stage);
        self.elements.iter_mut().for_each(Vec::clear);
        let has_third_bank = matches!(shader.stage, Stage::Hull | Stage::Domain | Stage::Mesh);
        for (bank, kind) in &BANKS[..2 + usize::from(has_third_bank)] {
            for element in entry.signature(*kind)? {
                let element = element?;
                self.add(*bank, &element, out)
                    .map_err(|error| error.at(element.location()))?;
            }
        }
        self.varyings.max_tess_factor = entry.hull()?.map(|hull| hull.max_factor.to_bits());
        self.varyings.place(out, shader.options)?;

        // These make a pixel shader run for each sample, whether or not it reads them.
        for element in self.elements[Bank::Input as usize]
            .iter_mut()
            .filter(|_| shader.stage == Stage::Pixel)
        {
            if element.meaning == Meaning::SAMPLE_INDEX
                || matches!(
                    element.interpolation,
                    InterpolationMode::LINEAR_SAMPLE | InterpolationMode::NOPERSPECTIVE_SAMPLE
                )
            {
                element.connect_input(&mut self.varyings, out);
            }
        }
        Ok(())
    }

    fn add(&mut self, bank: Bank, element: &shader::Element<'_>, out: &mut Builder) -> Result<()> {
        /// Far more than any semantic has. Every row keeps a copy.
        const MAX_SEMANTIC_BYTES: usize = 4096;
        let first_lane = element.start.map_or(0, |(_, lane)| lane);
        let fits = element.rows > 0 && element.columns > 0 && first_lane.saturating_add(element.columns) <= 4;
        if !fits
            || element.semantic.len() > MAX_SEMANTIC_BYTES
            || element.id as usize != self.elements[bank as usize].len()
        {
            return Err(Error::invalid(format!(
                "an element of the {bank} signature has a shape, a name or an id that none can have"
            )));
        }

        let domain = out.declarations().modes.domain;
        let scalar = lane_type(element)?;
        let mut added = Element {
            bank,
            first_register: element.start.map(|(register, _)| register),
            rows: element.rows,
            lanes: Mask::run(first_lane, element.columns),
            first_lane,
            stream: element.stream as u8,
            meaning: meaning(element.system_value, 0, domain),
            interpolation: InterpolationMode(element.interpolation.0),
            is_signed: scalar == ScalarType::I32,
            first_varying: 0,
            is_connected: false,
        };
        for row in 0..element.rows {
            let row_element = Row {
                semantic: String::from_utf8_lossy(element.semantic).into_owned(),
                semantic_index: element.semantic_index(row)?,
                system_value: meaning(element.system_value, row, domain),
                scalar,
                register: added.first_register.map(|first| first.saturating_add(row)),
                lanes: added.lanes,
                stream: element.stream,
            };
            added.first_varying = self.varyings.add(out, bank, row_element)?.varying - row;
        }
        self.elements[bank as usize].push(added);
        Ok(())
    }

    /// The element that a call names, and the row and the lane within it.
    fn locate<'a>(
        elements: &'a mut [Vec<Element>; 3],
        writer: &mut Writer<'_>,
        bank: Bank,
        call: &Call<'_>,
    ) -> Result<(&'a mut Element, Operand, u8)> {
        let id = writer.constant(call.arguments[0])?;
        let element = elements[bank as usize].get_mut(id as usize);
        let element =
            element.ok_or_else(|| Error::invalid(format!("the {bank} signature has no element {id}")))?;
        let lane = element.first_lane + writer.lane(call.arguments[2])?;
        if lane > 3 || !element.lanes.has(lane) {
            return Err(Error::invalid(format!(
                "element {id} of the {bank} signature has no such column"
            )));
        }
        Ok((element, writer.read(call.arguments[1])?, lane))
    }

    pub fn load(&mut self, writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Operand> {
        let bank = match call.op {
            Dx::LOAD_OUTPUT_CONTROL_POINT => Bank::Output,
            Dx::LOAD_PATCH_CONSTANT => Bank::Patch,
            _ => Bank::Input,
        };
        let (element, row, lane) = Self::locate(&mut self.elements, writer, bank, call)?;
        if self.varyings.is_input(bank) && !element.is_connected {
            element.connect_input(&mut self.varyings, writer.out);
        }

        let mut read = Read {
            bank,
            vertex: None,
            lanes: Mask::lane(lane),
            fetch: Fetch::Declared,
        };
        let [first, second] = writer.read_all(&call.arguments[3..])?;
        match call.op {
            Dx::LOAD_PATCH_CONSTANT => {}
            Dx::EVAL_CENTROID => read.fetch = Fetch::Centroid,
            Dx::EVAL_SAMPLE_INDEX => read.fetch = Fetch::Sample(first),
            Dx::EVAL_SNAPPED => {
                let offset = writer.vector(&[first, second]);
                read.fetch = Fetch::Offset(formulas::snapped_offset(writer.out, offset));
            }
            Dx::ATTRIBUTE_AT_VERTEX => {
                element.keep_vertices(writer.out);
                let vertex = writer.extend(first, writer.scalar_of(call.arguments[3])?, false);
                read.vertex = Some(writer.index(vertex));
            }
            _ => read.vertex = Some(writer.index(first)),
        }

        let value = Operand::new(element.read(&self.varyings, writer, row, &read)?).splat(lane);
        let value = if matches!(value.register, Register::Input(..)) {
            value
        } else {
            writer.copy(Scalar::WORD, value)
        };
        Ok(writer.narrow(value, writer.result_of(call)?))
    }

    pub fn store(&mut self, writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Slot> {
        let bank = if matches!(call.op, Dx::STORE_OUTPUT | Dx::STORE_VERTEX_OUTPUT) {
            Bank::Output
        } else {
            Bank::Patch
        };
        let is_meshs = matches!(call.op, Dx::STORE_VERTEX_OUTPUT | Dx::STORE_PRIMITIVE_OUTPUT);
        if self.varyings.is_input(bank) || is_meshs != (writer.shader.stage == Stage::Mesh) {
            return Err(Error::invalid(format!(
                "a {} shader cannot use {}",
                writer.shader.stage, call.op
            )));
        }
        let (element, row, lane) = Self::locate(&mut self.elements, writer, bank, call)?;
        let value = writer.read_extended(call.arguments[3], element.is_signed)?;
        let mask = Mask::lane(lane);
        if is_meshs {
            let vertex = writer.read(call.arguments[4])?;
            element.store_in_mesh(&self.varyings, writer, row, vertex, value.masked(mask));
            return Ok(Slot::Nothing);
        }

        let Some(first) = element.first_register else {
            let temp = self.varyings.system_output(writer.out, element.meaning)?;
            writer
                .out
                .emit(Op::Mov, &[Operand::temp(temp).masked(mask), value]);
            return Ok(Slot::Nothing);
        };
        if !std::mem::replace(&mut element.is_connected, true) {
            for register in first..first + element.rows {
                self.varyings
                    .connect_output(writer.out, bank, register, element.stream);
            }
        }
        match row.as_u32() {
            Some(row) => {
                let temp = (row < element.rows).then(|| self.varyings.output_temp(bank, first + row));
                if let Some(temp) = temp.flatten() {
                    writer
                        .out
                        .emit(Op::Mov, &[Operand::temp(temp).masked(mask), value]);
                }
            }
            None => {
                let number = writer.word(Op::IAdd, &[row, Operand::u32(first)]);
                self.varyings.write_indexed(
                    writer.out,
                    bank,
                    number,
                    element.registers(),
                    value.masked(mask),
                );
            }
        }
        Ok(Slot::Nothing)
    }

    pub fn emit(&self, writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Slot> {
        let stream = writer.constant(call.arguments[0])?;
        if call.op != Dx::CUT_STREAM {
            self.varyings.emit_vertex(writer.out, stream);
        }
        if call.op != Dx::EMIT_STREAM {
            writer.out.emit(Op::EndPrimitive, &[Operand::u32(stream)]);
        }
        Ok(Slot::Nothing)
    }

    /// `None` if the operation reads no system value.
    pub fn system_value(&self, writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Option<Operand>> {
        let builtin = |writer: &mut Writer<'_>, builtin| {
            Ok(Some(self.varyings.builtin_input(writer.out, builtin, 1).splat(0)))
        };
        let input = match call.op {
            Dx::SAMPLE_INDEX => return builtin(writer, BuiltIn::SAMPLE_ID),
            Dx::VIEW_ID => return builtin(writer, BuiltIn::VIEW_INDEX),
            Dx::START_VERTEX_LOCATION => return builtin(writer, BuiltIn::BASE_VERTEX),
            Dx::START_INSTANCE_LOCATION => return builtin(writer, BuiltIn::BASE_INSTANCE),
            Dx::COVERAGE => SystemInput::Coverage,
            Dx::INNER_COVERAGE => SystemInput::InnerCoverage,
            Dx::THREAD_ID => SystemInput::ThreadId,
            Dx::GROUP_ID => SystemInput::GroupId,
            Dx::THREAD_ID_IN_GROUP => SystemInput::ThreadIdInGroup,
            Dx::FLATTENED_THREAD_ID_IN_GROUP => SystemInput::FlattenedThreadIdInGroup,
            Dx::GS_INSTANCE_ID => SystemInput::GsInstanceId,
            Dx::DOMAIN_LOCATION => SystemInput::DomainLocation,
            Dx::OUTPUT_CONTROL_POINT_ID => SystemInput::OutputControlPointId,
            Dx::PRIMITIVE_ID => SystemInput::PrimitiveId,
            _ => return Ok(None),
        };
        let lane = call
            .arguments
            .first()
            .map_or(Ok(0), |&component| writer.lane(component))?;
        if let Some(id) = self
            .quad_order
            .as_ref()
            .and_then(|order| order.read(writer, &self.varyings, input, lane))
        {
            return Ok(Some(id));
        }
        let value = self.varyings.system_input(writer.out, input).splat(lane);
        Ok(Some(if matches!(value.register, Register::Input(..)) {
            value
        } else {
            writer.copy(Scalar::WORD, value)
        }))
    }
}

impl Element {
    fn registers(&self) -> RegisterSet {
        self.first_register
            .and_then(|first| RegisterSet::range(first, self.rows))
            .unwrap_or_default()
    }

    fn connect_input(&mut self, varyings: &mut Varyings, out: &mut Builder) {
        self.is_connected = true;
        let mode = (out.declarations().stage == Stage::Pixel).then_some(self.interpolation);
        if let Some(first) = self.first_register {
            for register in first..first + self.rows {
                varyings.connect_input(out, self.bank, register, self.lanes, mode);
            }
        } else if self.meaning == Meaning::SAMPLE_INDEX {
            varyings.builtin_input(out, BuiltIn::SAMPLE_ID, 1);
        } else if self.meaning == Meaning::BARYCENTRICS {
            let (interpolation, sampling) = self
                .interpolation
                .meaning()
                .unwrap_or((Interpolation::Flat, None));
            let is_linear = interpolation == Interpolation::Linear;
            let input = &mut out.declarations_mut().inputs[self.first_varying as usize];
            input.place = Place::BuiltIn(if is_linear {
                BuiltIn::BARY_COORD_NO_PERSP_KHR
            } else {
                BuiltIn::BARY_COORD_KHR
            });
            input.components = 3;
            input.sampling = sampling;
        }
    }

    /// Makes a pixel shader's input an array of the three vertices' values, with all else in its registers.
    fn keep_vertices(&self, out: &mut Builder) {
        let registers = self.registers();
        for input in &mut out.declarations_mut().inputs {
            let is_beside = input
                .register
                .is_some_and(|register| registers.contains(register.into()));
            input.per_vertex |= is_beside && input.whole.is_some();
        }
    }

    fn read(
        &self,
        varyings: &Varyings,
        writer: &mut Writer<'_>,
        row: Operand,
        read: &Read,
    ) -> Result<Register> {
        Ok(match (self.first_register, row.as_u32()) {
            (Some(_), Some(row)) if row >= self.rows => ZERO.register,
            (Some(first), Some(row)) => varyings.read(writer.out, first + row, read),
            (Some(first), None) => {
                let index = writer.out.index(row, first);
                varyings.read_indexed(writer.out, index, self.registers(), read)
            }
            (None, _) => match self.meaning {
                Meaning::BARYCENTRICS if self.bank == Bank::Input => {
                    let value = Operand::temp(writer.out.scratch());
                    read.fetch.emit(
                        writer.out,
                        value.masked(read.lanes),
                        Operand::input(InputId(self.first_varying)),
                    );
                    value.register
                }
                Meaning::SAMPLE_INDEX => varyings.builtin_input(writer.out, BuiltIn::SAMPLE_ID, 1).register,
                Meaning::PRIMITIVE_ID => {
                    varyings
                        .system_input(writer.out, SystemInput::PrimitiveId)
                        .register
                }
                Meaning::COVERAGE => varyings.system_input(writer.out, SystemInput::Coverage).register,
                Meaning::INNER_COVERAGE => {
                    varyings
                        .system_input(writer.out, SystemInput::InnerCoverage)
                        .register
                }
                other => return Err(unknown("an input that has no register", other)),
            },
        })
    }

    /// Any invocation may write any vertex or primitive, so a mesh shader's stores go straight to the outputs.
    fn store_in_mesh(
        &self,
        varyings: &Varyings,
        writer: &mut Writer<'_>,
        row: Operand,
        vertex: Operand,
        value: Operand,
    ) {
        let vertex: Index = writer.index(vertex);
        let mask = value.mask;
        let mut value = value.masked(Mask::ALL);
        if self.meaning == Meaning::RENDER_TARGET_ARRAY_INDEX {
            value = varyings.guard_layer(writer.out, mask, value);
        }
        for candidate in (0..self.rows).filter(|&candidate| row.as_u32().is_none_or(|row| row == candidate)) {
            let store = [
                Operand::new(Register::Output(OutputId(self.first_varying + candidate), vertex)).masked(mask),
                value,
            ];
            if row.as_u32().is_some() {
                return writer.out.emit(Op::Mov, &store);
            }
            let is_it = writer.word(Op::IEq, &[row, Operand::u32(candidate)]);
            writer.out.emit(Op::If, &[is_it]);
            writer.out.emit(Op::Mov, &store);
            writer.out.emit(Op::EndIf, &[]);
        }
    }
}
