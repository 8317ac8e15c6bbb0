//! An entry point that is ready to run: its code, and what ties that to the module and to the job.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use spirv_types::shader_common::Register;

use crate::{
    code::{Code, Purpose, Region, Scalar, SiteId},
    shape::{Leaf, MatrixOrder, Placed, ShapeId, Shapes, Wiring},
};

pub(crate) struct Program {
    pub purpose: Purpose,
    pub code: Code,
    pub shapes: Shapes,
    pub regions: Vec<Region>,
    pub shared: Vec<SharedVariable>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub symbols: Symbols,
    /// Whether some load or store is narrower than a word.
    pub has_narrow_accesses: bool,
    /// For each object, whether some op may write it.
    pub is_written: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct SharedVariable {
    pub bytes: u32,
    /// Whether it has an initializer, which can only be 0.
    pub is_initialized: bool,
}

/// A built-in, or what a variable has at one Location.
#[derive(Clone, Debug)]
pub(crate) struct Port {
    pub name: Option<String>,
    pub wiring: Wiring,
    /// For an input that is read at a vertex and not interpolated: which one.
    pub vertex: Option<u32>,
    /// Its place in [`Code::variables`].
    pub variable: u32,
    pub leaves: Vec<Leaf>,
}

/// The result of an instruction.
#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub shape: ShapeId,
    pub scalars: Arc<[Scalar]>,
    /// For a pointer: how the matrices that it points at are stored.
    pub order: MatrixOrder,
}

/// What leads from the code back to the source.
#[derive(Default)]
pub(crate) struct Symbols {
    pub sites: Vec<Site>,
    pub frames: Vec<Frame>,
    /// The variable that each region is, where that has a type.
    pub variables: HashMap<u32, Named>,
    /// The region of each register of a translated shader.
    pub registers: BTreeMap<Register, u32>,
    /// Only for debugging.
    pub definitions: Vec<Definition>,
}

impl std::ops::Index<SiteId> for Symbols {
    type Output = Site;

    fn index(&self, site: SiteId) -> &Site {
        &self.sites[site.0 as usize]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Site {
    /// How many instructions come before it in the module.
    pub instruction: u32,
    pub opcode: u16,
    pub line: Option<Line>,
    pub frame: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Line {
    /// The id of the file's name or of its `DebugSource`, or [`Line::LISTING`].
    pub file: u32,
    pub number: u32,
}

impl Line {
    /// The disassembly, which is the source of a module without lines. `number` then counts instructions.
    pub const LISTING: u32 = 0;
}

/// One inlining of a function. Frame 0 holds the globals, and frame 1 is the entry point.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub function: String,
    pub call: SiteId,
    pub depth: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub name: String,
    /// False if the name is only its id.
    pub is_named: bool,
    pub placed: Placed,
    /// Whether it is a kernel's argument, which points at any number of `placed`.
    pub repeats: bool,
    /// The first place in the code that stores to it, which tells apart locals that share a name.
    pub first_store: Option<SiteId>,
}

pub(crate) struct Definition {
    pub id: u32,
    pub name: Option<String>,
    pub site: SiteId,
    pub value: Value,
}
