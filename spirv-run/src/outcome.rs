//! What a run gives back.

use std::{fmt, sync::Arc};

use spirv_types::shader_common::{BuiltIn, ScalarType, Severity, Stage, named_enum, text::Printable};

use crate::{job::Element, memory::from_bytes, shape::bits_of};

/// What a shader wrote, and what it did wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The entry point's stage.
    pub stage: Stage,
    /// How many instructions all invocations ran together.
    pub steps: u64,
    /// Every buffer and image that the shader may write.
    pub resources: Vec<Written>,
    /// A vertex or pixel shader's outputs.
    pub outputs: Vec<Output>,
    /// One for each kind and line.
    pub reports: Vec<Report>,
    /// What was made up because the job left it out.
    pub made_up: Vec<String>,
    /// The keys of the job that the shader has no use for, and the checks that were cut short.
    pub warnings: Vec<String>,
}

impl Outcome {
    /// A resource, by the job's key, or by the shader's name for it if the job had none.
    pub fn resource(&self, key: &str) -> Option<&Written> {
        self.resources.iter().find(|resource| resource.key == key)
    }

    /// An output, by its [key](Output::key) in either letter case, or by its name.
    pub fn output(&self, key: &str) -> Option<&Output> {
        self.outputs
            .iter()
            .find(|output| output.key.eq_ignore_ascii_case(key) || output.name.as_deref() == Some(key))
    }

    /// The reports that are errors.
    pub fn errors(&self) -> impl Iterator<Item = &Report> {
        self.reports
            .iter()
            .filter(|report| report.severity == Severity::Error)
    }
}

/// A buffer or an image after a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Written {
    /// The job's key, or else the shader's name for it.
    pub key: String,
    /// The job's type, or else the shader's, or else `u32`.
    pub scalar: ScalarType,
    /// All of it.
    pub bytes: Vec<u8>,
}

impl Written {
    /// The bytes as numbers of any type.
    pub fn to_vec<T: Element>(&self) -> Vec<T> {
        self.bytes
            .chunks_exact(size_of::<T>())
            .map(|bytes| T::from_bits(from_bytes(bytes)))
            .collect()
    }

    /// The bits of each number of the type [`Self::scalar`].
    pub fn bits(&self) -> impl ExactSizeIterator<Item = u64> + Clone {
        self.bytes
            .chunks_exact((bits_of(self.scalar) / 8).into())
            .map(from_bytes)
    }
}

/// One output of every vertex, instance by instance, or of every pixel, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// The semantic and its index (`SV_Target0`); for plain SPIR-V the location or the built-in's name.
    pub key: String,
    /// The variable's name, for plain SPIR-V.
    pub name: Option<String>,
    /// Its Location, unless it is a built-in.
    pub location: Option<u32>,
    /// The built-in that it is.
    pub builtin: Option<BuiltIn>,
    /// The type of each component.
    pub scalar: ScalarType,
    /// How many components it has.
    pub components: usize,
    pub(crate) words: Vec<u32>,
    pub(crate) is_written: Arc<[bool]>,
}

impl Output {
    /// How many vertices or pixels there are.
    pub fn invocations(&self) -> usize {
        self.is_written.len()
    }

    /// The bits of one invocation's components. `None` if it was discarded or not covered.
    pub fn bits(&self, invocation: usize) -> Option<impl ExactSizeIterator<Item = u64> + Clone> {
        let halves = usize::from(bits_of(self.scalar).div_ceil(32));
        let width = self.components * halves;
        let join = |halves: &[u32]| {
            halves
                .iter()
                .rev()
                .fold(0, |value: u64, &half| value << 32 | u64::from(half))
        };
        self.is_written.get(invocation)?.then(|| {
            self.words[invocation * width..][..width]
                .chunks_exact(halves)
                .map(join)
        })
    }

    /// One invocation's components, with their bits taken as `T`. `None` if it was discarded or not covered.
    pub fn get<T: Element>(&self, invocation: usize) -> Option<Vec<T>> {
        Some(self.bits(invocation)?.map(T::from_bits).collect())
    }
}

named_enum! {
    /// What a report is about.
    pub enum Kind {
        /// An index has left its array, or an access its buffer or image.
        OutOfBounds = "out_of_bounds",
        /// A value that was never written has reached a buffer, an image, an output, an address or a branch.
        Uninitialized = "uninitialized",
        /// Two invocations touch one byte with no barrier between, and one of them writes.
        DataRace = "data_race",
        /// A workgroup's invocations do not all reach the same barrier. The run ends.
        DivergentBarrier = "divergent_barrier",
        /// An invocation, or the whole run, has used up its steps. The run ends.
        StepLimit = "step_limit",
        /// An operation has made a NaN from operands that were none.
        Nan = "nan",
    }
}

/// A place in the source, as one invocation comes to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The source file, if the module names one.
    pub file: Option<String>,
    /// The line that the module states. For a module that states none, the line of its disassembly.
    pub line: Option<u32>,
    /// The text of that line, if the module has it.
    pub text: Option<String>,
    /// How many instructions come before it in the module.
    pub instruction: u32,
    /// The global id; x, y, 0 of a pixel; or vertex, instance, 0.
    pub invocation: [u32; 3],
}

/// Something that a shader did wrong, and that a driver would hide.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// What it is about.
    pub kind: Kind,
    /// A NaN is a warning, and so is an access out of bounds that the source's format defines.
    pub severity: Severity,
    /// Where, and the first invocation that did it.
    pub place: Place,
    /// How often it happened on this line.
    pub count: u64,
    /// The job's key or the variable's name.
    pub resource: Option<String>,
    /// The other access of a race, or where a value that was never written was read.
    pub other: Option<Place>,
    /// What happened.
    pub message: String,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.place.line {
            write!(f, "line {line}, ")?;
        }
        write!(
            f,
            "invocation {:?}: {}",
            self.place.invocation,
            Printable(&self.message)
        )
    }
}
