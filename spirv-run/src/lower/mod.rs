//! Turns an entry point into a [`Program`].
//!
//! Each file lowers one family of instructions. Its `lower` gives the scalars of the result, or `None` for
//! an instruction of another family. One that no family knows is refused by name.

mod arithmetic;
mod composite;
mod flow;
mod globals;
mod glsl;
mod group;
mod image;
mod linear;
mod memory;
mod opencl;
mod order;
mod outline;
mod pixel;
mod ray_query;
mod variables;

use std::collections::{HashMap, HashSet};

pub(crate) use arithmetic::is_shift;
pub(crate) use outline::Outline;
pub(crate) use ray_query::RAY_QUERY_BYTES;
use spirv_types::{Instruction, Reflection, grammar::ExtSet, reflect::EntryPoint, spirv::Op};

use self::variables::Variables;
use crate::{
    bind::Binder,
    code::{Builder, Purpose, Scalar, SiteId},
    error::{Error, Result},
    kernel::Kernel,
    lanes::Slot,
    limits,
    program::{Definition, Frame, Program, Site, Symbols, Value},
    shape::{Form, MatrixOrder, ShapeId, Shapes, bits_of},
};

/// What decides the code, beside the module.
pub(crate) struct Setting {
    pub purpose: Purpose,
    pub is_kernel: bool,
    /// Whether the module comes from a translator, which must not lean on what hardware happens to do.
    pub is_translated: bool,
    pub subgroup_size: u32,
    pub group_size: [u32; 3],
    /// Whether the module says which lines its instructions come from.
    pub has_lines: bool,
    /// The bits of the specialization constants that the job sets, by `SpecId`.
    pub constants: HashMap<u32, u64>,
    /// The widths of the floats whose denormals count as 0.
    pub flushed_widths: Vec<u8>,
}

/// The scalars of an instruction's result, or `None` if it is of another family.
type Lowered = Result<Option<Vec<Scalar>>>;

/// An instruction without its result type and id.
#[derive(Clone, Copy)]
struct Inst<'m> {
    op: Op,
    result: Option<(ShapeId, u32)>,
    operands: &'m [u32],
}

impl Inst<'_> {
    fn word(&self, index: usize) -> Result<u32> {
        self.operands
            .get(index)
            .copied()
            .ok_or_else(|| Error::invalid("an operand is missing"))
    }

    fn words_from(&self, index: usize) -> &[u32] {
        self.operands.get(index..).unwrap_or_default()
    }

    fn shape(&self) -> Result<ShapeId> {
        self.result.map(|(shape, _)| shape).ok_or_else(mismatch)
    }
}

#[cold]
fn mismatch() -> Error {
    Error::invalid("the types of the operands and the result do not fit together")
}

struct Lowerer<'a, 'j> {
    outline: &'a Outline<'a>,
    shapes: &'a Shapes,
    setting: &'a Setting,
    binder: &'a mut Binder<'j>,
    code: Builder,
    /// A global that cannot be built fails only where it is used, with this.
    values: HashMap<u32, Result<Value, String>>,
    variables: Variables,
    symbols: Symbols,
    /// The functions that are being inlined.
    calls: HashSet<u32>,
    /// How many scalars have been defined, which costs time even where it makes no code.
    work: u64,
}

pub(crate) fn lower(
    outline: &Outline<'_>,
    reflection: &Reflection,
    entry: EntryPoint<'_>,
    shapes: Shapes,
    setting: &Setting,
    binder: &mut Binder<'_>,
) -> Result<Program> {
    let globals = Frame {
        function: String::new(),
        call: SiteId(0),
        depth: 0,
    };
    let mut lowerer = Lowerer {
        outline,
        shapes: &shapes,
        setting,
        binder,
        code: Builder::new(setting.purpose, &setting.flushed_widths),
        values: HashMap::new(),
        variables: Variables::default(),
        symbols: Symbols {
            sites: vec![Site::default()],
            frames: vec![globals],
            ..Symbols::default()
        },
        calls: HashSet::new(),
        work: 0,
    };
    globals::lower_all(&mut lowerer, reflection, entry)?;
    let arguments = globals::kernel_arguments(&mut lowerer, entry.function().0)?;
    flow::inline(&mut lowerer, entry.function().0, arguments, None)?;

    let Lowerer {
        mut code,
        variables,
        mut symbols,
        ..
    } = lowerer;
    symbols.registers.clone_from(&binder.registers);
    variables.mark_addressed(&mut code, &binder.regions);
    let (code, numbers) = code.finish(!setting.is_kernel);
    for Definition { value, .. } in &mut symbols.definitions {
        value.scalars = value
            .scalars
            .iter()
            .map(|scalar| scalar.map(|slot| numbers[slot.index()]))
            .collect();
    }
    Ok(Program {
        purpose: setting.purpose,
        code,
        shapes,
        regions: binder.regions.clone(),
        is_written: variables.written_objects(&binder.regions, &binder.objects),
        shared: variables.shared,
        inputs: variables.inputs,
        outputs: variables.outputs,
        has_narrow_accesses: variables.has_narrow_accesses,
        symbols,
    })
}

impl<'a> Lowerer<'a, '_> {
    fn decode(&self, instruction: &Instruction<'a>) -> Result<Inst<'a>> {
        let (Some(op), Some(grammar)) = (instruction.op(), instruction.grammar()) else {
            return Err(Error::unsupported(format!(
                "the instruction with opcode {}",
                instruction.opcode
            )));
        };
        match instruction.operands {
            operands if !grammar.has_result_type() => Ok(Inst {
                op,
                result: None,
                operands,
            }),
            &[ty, id, ref operands @ ..] => {
                let shape = self.shapes.find(ty).map_err(|error| match error {
                    Error::Unsupported { what, .. } => {
                        Error::unsupported(format!("{}, with {what}", grammar.name()))
                    }
                    other => other,
                })?;
                limits::VALUE_SCALARS.check(self.shapes[shape].scalars.into())?;
                Ok(Inst {
                    op,
                    result: Some((shape, id)),
                    operands,
                })
            }
            _ => Err(Error::invalid("a result is missing")),
        }
    }

    /// Lowers an instruction that is no part of control flow.
    fn instruction(&mut self, inst: &Inst<'_>) -> Result<()> {
        if memory::lower_pointer(self, inst)? {
            return self.check_size();
        }
        let families: [fn(&mut Lowerer<'_, '_>, &Inst<'_>) -> Lowered; 9] = [
            memory::lower,
            composite::lower,
            arithmetic::lower,
            |lowerer, inst| lowerer.extended(inst),
            linear::lower,
            image::lower,
            pixel::lower,
            group::lower,
            ray_query::lower,
        ];
        for family in families {
            if let Some(scalars) = family(self, inst)? {
                return self.define_result(inst, scalars);
            }
        }
        Err(Error::unsupported(format!("the instruction Op{:?}", inst.op)))
    }

    fn extended(&mut self, inst: &Inst<'_>) -> Lowered {
        if !matches!(inst.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR) {
            return Ok(None);
        }
        let (set, name) = self
            .outline
            .imports
            .get(&inst.word(0)?)
            .ok_or_else(|| Error::invalid("the instruction set is not imported"))?;
        let number = inst.word(1)?;
        let call = Inst {
            operands: inst.words_from(2),
            ..*inst
        };
        let scalars = match set {
            ExtSet::Glsl => glsl::lower(self, number, &call)?,
            ExtSet::OpenCl => opencl::lower(self, number, &call)?,
            ExtSet::Other => None,
            _ => Some(Vec::new()),
        };
        let refuse = || {
            let instruction = set
                .instruction(number)
                .map_or(number.to_string(), |entry| entry.name().to_owned());
            Error::unsupported(format!("the instruction {instruction} of {name}"))
        };
        scalars.ok_or_else(refuse).map(Some)
    }

    fn check_size(&self) -> Result<()> {
        limits::CODE.check(
            self.code
                .size()
                .max(self.symbols.sites.len() as u64)
                .max(self.work / 4),
        )
    }

    fn define_result(&mut self, inst: &Inst<'_>, scalars: Vec<Scalar>) -> Result<()> {
        if let Some((shape, id)) = inst.result {
            if scalars.len() != self.shapes[shape].scalars as usize {
                return Err(mismatch());
            }
            self.define(
                id,
                Value {
                    shape,
                    scalars: scalars.into(),
                    order: MatrixOrder::default(),
                },
            );
        }
        self.check_size()
    }

    fn define(&mut self, id: u32, value: Value) {
        self.work += value.scalars.len() as u64;
        if self.setting.purpose == Purpose::Debugging {
            let name = self.outline.names.get(&id).map(|name| short(name));
            self.symbols.definitions.push(Definition {
                id,
                name,
                site: self.code.site,
                value: value.clone(),
            });
        }
        self.values.insert(id, Ok(value));
    }

    fn value(&self, id: u32) -> Result<Value> {
        match self.values.get(&id) {
            Some(Ok(value)) => Ok(value.clone()),
            Some(Err(what)) => Err(Error::unsupported(what.clone())),
            None => Err(Error::invalid(format!("%{id} is used where it has no value"))),
        }
    }

    fn operand(&self, inst: &Inst<'_>, index: usize) -> Result<Value> {
        self.value(inst.word(index)?)
    }

    /// The scalars of an operand, of which there is at least one.
    fn scalars(&self, inst: &Inst<'_>, index: usize) -> Result<Vec<Scalar>> {
        Some(self.operand(inst, index)?.scalars.to_vec())
            .filter(|scalars| !scalars.is_empty())
            .ok_or_else(mismatch)
    }

    /// An operand's first scalar.
    fn scalar(&self, inst: &Inst<'_>, index: usize) -> Result<Scalar> {
        self.operand(inst, index)?
            .scalars
            .first()
            .copied()
            .ok_or_else(mismatch)
    }

    fn constant(&self, inst: &Inst<'_>, index: usize) -> Result<u64> {
        self.code
            .value_of(self.scalar(inst, index)?)
            .ok_or_else(|| Error::invalid("an operand is not a constant"))
    }

    /// The width of the numbers in a type, or in its first member.
    fn bits(&self, shape: ShapeId) -> u8 {
        match &self.shapes[shape].form {
            Form::Struct(members) => members
                .first()
                .map_or(32, |member| self.bits(member.placed.shape)),
            _ => self.shapes.scalar(shape).map_or(64, bits_of),
        }
    }

    fn result_bits(&self, inst: &Inst<'_>) -> Result<u8> {
        Ok(self.bits(inst.shape()?))
    }

    /// A value of a type, whose words are all `slot`.
    fn filled(&self, shape: ShapeId, slot: Slot) -> Result<Vec<Scalar>> {
        Ok(self
            .shapes
            .leaves(shape.into())?
            .iter()
            .map(|leaf| Scalar::filled(slot, bits_of(leaf.scalar)))
            .collect())
    }

    /// A kernel on each component of the instruction's operands.
    fn each(&mut self, kernel: &'static Kernel, inst: &Inst<'_>) -> Result<Vec<Scalar>> {
        let operands = (0..kernel.operands.into())
            .map(|index| self.scalars(inst, index))
            .collect::<Result<Vec<_>>>()?;
        let operands: Vec<&[Scalar]> = operands.iter().map(Vec::as_slice).collect();
        let bits = self.result_bits(inst)?;
        Ok(self.code.map(kernel, bits, &operands))
    }
}

/// A name, cut to a length at which a copy for each inlining does no harm.
fn short(name: &str) -> String {
    name[..name.floor_char_boundary(128)].to_owned()
}
