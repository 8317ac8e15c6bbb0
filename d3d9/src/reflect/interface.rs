//! A survey in the terms of every other format: bindings, inputs and outputs.

use shader_common::{
    Binding, BindingKind, BuiltIn, Interface, Interpolation, Limits, RegisterClass, SampleType, SampledPair,
    Sampling, ScalarType, Varying,
};

use super::{Constants, Port, SAMPLERS, Survey};
use crate::{
    File, Result, Semantic, Shader, Version,
    constants::{RegisterSet, TableView},
};

/// How many `c` registers a relative read can reach, unless the caller says otherwise.
pub const DEFAULT_CONSTANTS: u16 = 256;

const ROW_BYTES: u32 = 16;

/// The uniform buffers that hold a shader's constants, in the order of their registers `b0` to `b2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantBuffer {
    /// `cN` is four floats at byte 16N.
    Floats,
    /// `iN` is four signed integers at byte 16N.
    Integers,
    /// `bN` is a word at byte 4N, which is true unless it is 0.
    Booleans,
}

impl ConstantBuffer {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Floats, Self::Integers, Self::Booleans];

    /// Its register in an `Interface`.
    pub const fn register(self) -> shader_common::Register {
        shader_common::Register::new(RegisterClass::ConstantBuffer, self as u32)
    }

    /// The registers that it holds.
    pub const fn set(self) -> RegisterSet {
        match self {
            Self::Floats => RegisterSet::FLOAT,
            Self::Integers => RegisterSet::INTEGER,
            Self::Booleans => RegisterSet::BOOLEAN,
        }
    }

    /// The 16-byte rows that hold some registers.
    pub const fn rows(self, first: u32, count: u32) -> std::ops::Range<u32> {
        let bytes = self.set().register_bytes();
        first * bytes / ROW_BYTES..((first + count) * bytes).div_ceil(ROW_BYTES)
    }
}

impl Survey {
    /// How the code uses the registers of one buffer.
    #[inline]
    pub const fn constants(&self, buffer: ConstantBuffer) -> &Constants {
        match buffer {
            ConstantBuffer::Floats => &self.floats,
            ConstantBuffer::Integers => &self.integers,
            ConstantBuffer::Booleans => &self.booleans,
        }
    }

    /// How many 16-byte rows a buffer needs, if the file of `c` registers has `file_size`. It is 0 if none is read.
    pub fn rows(&self, buffer: ConstantBuffer, file_size: u16) -> u32 {
        let constants = self.constants(buffer);
        let end = if constants.is_indexed {
            file_size.max(constants.end)
        } else {
            constants.end
        };
        buffer.rows(0, end.into()).end
    }
}

/// Gives `found` the number and the name of each sampler that a table names. An array's get their indices.
pub fn sampler_names(table: &TableView<'_>, mut found: impl FnMut(usize, String)) {
    for entry in table.entries().filter(|entry| entry.set == RegisterSet::SAMPLER) {
        let Ok(name) = entry.name().map(String::from_utf8_lossy) else {
            continue;
        };
        for (element, number) in (usize::from(entry.index)..SAMPLERS)
            .take(entry.count.into())
            .enumerate()
        {
            found(
                number,
                if entry.count == 1 {
                    name.as_ref().to_owned()
                } else {
                    format!("{name}[{element}]")
                },
            );
        }
    }
}

impl Port {
    /// The built-in that it is, if it is one.
    pub fn builtin(&self) -> Option<BuiltIn> {
        match (self.register.file, self.semantic) {
            (File::Depth, _) => Some(BuiltIn::FRAG_DEPTH),
            (File::Position | File::Output, Semantic::POSITION) => Some(BuiltIn::POSITION),
            (File::PointSize | File::Output, Semantic::POINT_SIZE) => Some(BuiltIn::POINT_SIZE),
            _ => None,
        }
    }

    /// Its Location, unless it is a built-in or its semantic needs the stages to be linked.
    pub fn location(&self, version: Version) -> Option<u32> {
        match self.register.file {
            File::PixelColor => Some(self.register.number.into()),
            File::Input if !version.is_pixel() => Some(self.register.number.into()),
            _ => self.semantic.location().filter(|_| self.builtin().is_none()),
        }
    }

    fn varying(&self, version: Version) -> Varying {
        let builtin = self.builtin();
        let is_scalar = builtin.is_some_and(|builtin| builtin != BuiltIn::POSITION);
        let is_interpolated = version.is_pixel() && !self.register.file.is_output();
        Varying {
            semantic: Some(self.semantic.usage.name().to_owned()),
            semantic_index: Some(self.semantic.index.into()),
            location: self.location(version),
            component: builtin.is_none().then_some(0),
            builtin,
            interpolation: is_interpolated.then_some(Interpolation::Perspective),
            sampling: self.centroid.then_some(Sampling::Centroid),
            ..Varying::new(ScalarType::F32, if is_scalar { 1 } else { 4 })
        }
    }
}

/// One varying for each semantic, although several registers can have lanes of it.
fn varyings(ports: &[Port], version: Version) -> Vec<Varying> {
    let key = |port: &Port| (port.semantic, port.location(version));
    let is_first = |&(at, port): &(usize, &Port)| ports[..at].iter().all(|other| key(other) != key(port));
    ports
        .iter()
        .enumerate()
        .filter(is_first)
        .map(|(_, port)| port.varying(version))
        .collect()
}

fn system_input(name: &str, builtin: BuiltIn, varying: Varying) -> Varying {
    Varying {
        semantic: Some(name.to_owned()),
        semantic_index: Some(0),
        builtin: Some(builtin),
        ..varying
    }
}

impl Shader<'_> {
    /// The inputs, outputs and resources that its code has. A translation's options can add to them.
    pub fn interface(&self, limits: &Limits) -> Result<Interface> {
        let version = self.version();
        let survey = Survey::of(self, limits)?;
        let mut interface = Interface::new(version.stage(), "main");
        interface.inputs = varyings(&survey.inputs, version);
        interface.outputs = varyings(&survey.outputs, version);
        if survey.has_pixel_position {
            interface.inputs.push(system_input(
                "VPOS",
                BuiltIn::FRAG_COORD,
                Varying::new(ScalarType::F32, 4),
            ));
        }
        if survey.has_face {
            interface.inputs.push(system_input(
                "VFACE",
                BuiltIn::FRONT_FACING,
                Varying::new(ScalarType::Bool, 1),
            ));
        }

        for buffer in ConstantBuffer::ALL {
            let size = u64::from(ROW_BYTES * survey.rows(buffer, DEFAULT_CONSTANTS));
            let binding = Binding {
                register: Some(buffer.register()),
                size: Some(size),
                ..Binding::new(BindingKind::UniformBuffer)
            };
            interface.bindings.extend((size != 0).then_some(binding));
        }
        self.add_samplers(&survey, &mut interface);
        Ok(interface)
    }

    fn add_samplers(&self, survey: &Survey, interface: &mut Interface) {
        let mut names = [const { None }; SAMPLERS];
        if let Ok(Some(table)) = self.constant_table_view() {
            sampler_names(&table, |number, name| names[number] = Some(name));
        }
        for ((number, sampler), name) in (0..).zip(survey.samplers).zip(names) {
            let Some(sampler) = sampler else { continue };
            let binding = |class, kind| Binding {
                name: name.clone(),
                register: Some(shader_common::Register::new(class, number)),
                used: sampler.used,
                comparison: Some(false),
                ..Binding::new(kind)
            };
            let first = interface.bindings.len();
            interface
                .sampled_pairs
                .extend(sampler.used.then_some(SampledPair {
                    sampler: first,
                    image: first + 1,
                }));
            interface
                .bindings
                .push(binding(RegisterClass::Sampler, BindingKind::Sampler));
            interface.bindings.push(Binding {
                dimension: Some(sampler.likely_dimension()),
                arrayed: Some(false),
                multisampled: Some(false),
                sample_type: Some(SampleType::Float),
                ..binding(RegisterClass::ShaderResource, BindingKind::SampledImage)
            });
        }
    }
}
