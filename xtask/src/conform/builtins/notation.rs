//! The notation of `builtins.tsv`: its types and constants into a module, and a function's code out of one.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use spirv_types::{
    Builder, Id, Instruction, Module, Version,
    builder::Section,
    grammar::{Decoder, ExtSet, Kind, Operand},
    spirv::{AddressingModel, Capability, Decoration, LinkageType, MemoryModel, Op},
};

const HANDLES: [(&str, Op); 7] = [
    ("void", Op::TypeVoid),
    ("bool", Op::TypeBool),
    ("sampler", Op::TypeSampler),
    ("event", Op::TypeEvent),
    ("devevent", Op::TypeDeviceEvent),
    ("queue", Op::TypeQueue),
    ("reserveid", Op::TypeReserveId),
];

/// The words of a column, where `-` means none.
pub fn words(column: &str) -> impl Iterator<Item = &str> {
    column.split_whitespace().filter(|&word| word != "-")
}

fn enumerant(kind: Kind, name: &str) -> Result<u32> {
    let entry = kind.enumerants().iter().find(|entry| entry.name() == name);
    Ok(entry.with_context(|| format!("{name} is no {kind:?}"))?.value())
}

fn enumerant_name(kind: Kind, value: u32) -> String {
    kind.enumerant(value)
        .map_or_else(|| value.to_string(), |entry| entry.name().into())
}

fn declare_type(builder: &mut Builder, text: &str) -> Result<Id> {
    let (op, operands) = if let Some(&(_, op)) = HANDLES.iter().find(|(name, _)| *name == text) {
        (op, vec![])
    } else if let Some((name, inside)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) {
        match (
            name,
            inside.split_once(','),
            &inside.split(',').collect::<Vec<_>>()[..],
        ) {
            ("ptr", Some((class, pointee)), _) => (
                Op::TypePointer,
                vec![
                    enumerant(Kind::StorageClass, class)?,
                    declare_type(builder, pointee)?.0,
                ],
            ),
            ("sampled", ..) => (Op::TypeSampledImage, vec![declare_type(builder, inside)?.0]),
            ("pipe", ..) => (Op::TypePipe, vec![enumerant(Kind::AccessQualifier, inside)?]),
            ("image", _, [dim, depth, arrayed, samples, access]) => {
                let (dim, access) = (
                    enumerant(Kind::Dim, dim)?,
                    enumerant(Kind::AccessQualifier, access)?,
                );
                let void = builder.type_void().0;
                (
                    Op::TypeImage,
                    vec![
                        void,
                        dim,
                        depth.parse()?,
                        arrayed.parse()?,
                        samples.parse()?,
                        0,
                        0,
                        access,
                    ],
                )
            }
            _ => bail!("{text} is no type"),
        }
    } else {
        match text.split_at_checked(1) {
            Some(("i", bits)) => (Op::TypeInt, vec![bits.parse()?, 0]),
            Some(("f", bits)) => (Op::TypeFloat, vec![bits.parse()?]),
            Some(("v", rest)) => {
                let (width, component) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or_default());
                (
                    Op::TypeVector,
                    vec![declare_type(builder, component)?.0, width.parse()?],
                )
            }
            _ => bail!("{text} is no type"),
        }
    };
    Ok(builder.intern(op, None, &operands))
}

fn declare_constant(builder: &mut Builder, ty: &str, value: &str) -> Result<Id> {
    let id = Some(declare_type(builder, ty)?);
    let (op, operands) = match ty {
        "bool" => (
            if value == "0" {
                Op::ConstantFalse
            } else {
                Op::ConstantTrue
            },
            vec![],
        ),
        "f32" => (Op::Constant, vec![value.parse::<f32>()?.to_bits()]),
        "i32" => (Op::Constant, vec![value.parse::<i64>()? as u32]),
        "i64" => (
            Op::Constant,
            value
                .parse::<i64>()
                .map(|bits| vec![bits as u32, (bits >> 32) as u32])?,
        ),
        _ => bail!("a constant of type {ty} cannot be read"),
    };
    Ok(builder.intern(op, id, &operands))
}

/// An empty kernel module with no capability that a call could need.
pub fn empty_module() -> Builder {
    let mut builder = Builder::new(Version::new(1, 4));
    [Capability::Kernel, Capability::Addresses, Capability::Linkage]
        .into_iter()
        .for_each(|c| builder.capability(c));
    builder.memory_model(AddressingModel::Physical64, MemoryModel::OpenCL);
    builder
}

/// Opens a function, and gives its id and its parameters'.
pub fn begin_function(builder: &mut Builder, returns: Id, parameters: &[Id]) -> (Id, Vec<u32>) {
    let function = builder.id();
    builder.begin_function(function, returns, parameters);
    (
        function,
        parameters
            .iter()
            .map(|&ty| builder.value(Op::FunctionParameter, ty, &[]).0)
            .collect(),
    )
}

pub fn declare_import(builder: &mut Builder, symbol: &str, returns: Id, parameters: &[Id]) -> Id {
    let (function, _) = begin_function(builder, returns, parameters);
    builder.end_function();
    let target = [function.0, Decoration::LinkageAttributes as u32];
    builder.emit_with_string(
        Section::Annotations,
        Op::Decorate,
        &target,
        symbol,
        &[LinkageType::Import as u32],
    );
    function
}

/// A module whose one function calls an import and returns its result.
pub fn calling_module(symbol: &str, returns: &str, parameters: &str, arguments: &str) -> Result<Vec<u32>> {
    let mut builder = empty_module();
    let result_type = declare_type(&mut builder, returns)?;
    let types = words(parameters)
        .map(|ty| declare_type(&mut builder, ty))
        .collect::<Result<Vec<_>>>()?;
    let import = declare_import(&mut builder, symbol, result_type, &types);
    let (_, passed) = begin_function(&mut builder, result_type, &types);
    let block = builder.id();
    builder.label(block);
    let mut call = vec![import.0];
    for argument in words(arguments) {
        call.push(match argument.split_once(':') {
            Some((ty, value)) => declare_constant(&mut builder, ty, value)?.0,
            None => *passed
                .get(argument.trim_start_matches('a').parse::<usize>()?)
                .context("no such parameter")?,
        });
    }
    let result = builder.value(Op::FunctionCall, result_type, &call);
    match returns {
        "void" => builder.emit(Section::Code, Op::Return, &[]),
        _ => builder.emit(Section::Code, Op::ReturnValue, &[result.0]),
    }
    builder.end_function();
    Ok(builder.finish()?)
}

/// The code of a module's function, one string for each instruction.
pub fn code(module: &Module<'_>) -> Result<Vec<String>> {
    let mut printer = Printer {
        decoder: Decoder::new(module),
        names: HashMap::new(),
        decorations: HashMap::new(),
    };
    let (mut lines, mut parameters, mut results) = (Vec::new(), 0.., 0..);
    let mut is_in_function = false;
    for instruction in module.instructions() {
        let op = instruction.op().context("an unknown opcode")?;
        match (op, instruction.operands) {
            (Op::Function, _) => ensure!(
                !std::mem::replace(&mut is_in_function, true),
                "the import is left"
            ),
            _ if !is_in_function => printer.learn(op, &instruction)?,
            (Op::Label | Op::Return | Op::FunctionEnd, _) => {}
            (Op::FunctionParameter, &[_, id]) => {
                _ = printer
                    .names
                    .insert(id, format!("a{}", parameters.next().unwrap_or(0)))
            }
            (Op::ReturnValue, &[id]) => lines.push(format!("ret {}", printer.name(id)?)),
            _ => {
                if let Some(id) = instruction.result_id() {
                    printer
                        .names
                        .insert(id.0, format!("%{}", results.next().unwrap_or(0)));
                }
                lines.push(printer.line(op, &instruction)?);
            }
        }
    }
    Ok(lines)
}

struct Printer {
    decoder: Decoder,
    names: HashMap<u32, String>,
    decorations: HashMap<u32, Vec<String>>,
}

impl Printer {
    fn name(&self, id: u32) -> Result<&str> {
        Ok(self
            .names
            .get(&id)
            .with_context(|| format!("%{id} is used but not defined"))?)
    }

    /// Names what an instruction outside functions declares.
    fn learn(&mut self, op: Op, instruction: &Instruction<'_>) -> Result<()> {
        let handle = HANDLES.iter().find(|(_, handle)| *handle == op);
        let (id, name) = match (op, instruction.operands) {
            (_, &[id]) if let Some((name, _)) = handle => (id, name.to_string()),
            (Op::Decorate, &[id, decoration, built_in]) if decoration == Decoration::BuiltIn as u32 => (
                id,
                format!("BuiltIn({})", enumerant_name(Kind::BuiltIn, built_in)),
            ),
            (Op::Decorate, &[id, decoration, ref mode @ ..]) => {
                let mode: String = mode
                    .iter()
                    .map(|&m| format!(" {}", enumerant_name(Kind::FPRoundingMode, m)))
                    .collect();
                let text = format!("[{}{mode}]", enumerant_name(Kind::Decoration, decoration));
                self.decorations.entry(id).or_default().push(text);
                return Ok(());
            }
            (Op::TypeInt, &[id, bits, 0]) => (id, format!("i{bits}")),
            (Op::TypeFloat, &[id, bits]) => (id, format!("f{bits}")),
            (Op::TypeVector, &[id, component, width]) => (id, format!("v{width}{}", self.name(component)?)),
            (Op::TypePointer, &[id, class, pointee]) => (
                id,
                format!(
                    "ptr({},{})",
                    enumerant_name(Kind::StorageClass, class),
                    self.name(pointee)?
                ),
            ),
            (Op::TypeImage, &[id, _, dim, depth, arrayed, samples, _, _, access]) => {
                let (dim, access) = (
                    enumerant_name(Kind::Dim, dim),
                    enumerant_name(Kind::AccessQualifier, access),
                );
                (id, format!("image({dim},{depth},{arrayed},{samples},{access})"))
            }
            (Op::TypeSampledImage, &[id, image]) => (id, format!("sampled({})", self.name(image)?)),
            (Op::TypePipe, &[id, access]) => (
                id,
                format!("pipe({})", enumerant_name(Kind::AccessQualifier, access)),
            ),
            (_, &[ty, id, ref value @ ..]) if op.is_constant() => (
                id,
                format!("{}:{}", self.name(ty)?, self.constant(op, self.name(ty)?, value)?),
            ),
            _ => return Ok(()),
        };
        self.names.insert(id, name);
        Ok(())
    }

    fn constant(&self, op: Op, ty: &str, value: &[u32]) -> Result<String> {
        Ok(match (op, ty, value) {
            (Op::ConstantNull | Op::ConstantFalse, ..) => "0".into(),
            (Op::ConstantTrue, ..) => "1".into(),
            (Op::Constant, "i8", &[bits]) if bits <= 0xff => (bits as i8).to_string(),
            (Op::Constant, "i16", &[bits]) if bits <= 0xffff => (bits as i16).to_string(),
            (Op::Constant, "i32", &[bits]) => (bits as i32).to_string(),
            (Op::Constant, "i64", &[low, high]) => {
                (i64::from(high as i32) << 32 | i64::from(low)).to_string()
            }
            (Op::Constant, "f32", &[bits]) => f32::from_bits(bits).to_string(),
            (Op::ConstantComposite, _, [first, rest @ ..]) if rest.iter().all(|id| id == first) => {
                self.name(*first)?.rsplit(':').next().unwrap_or_default().into()
            }
            (Op::ConstantSampler, _, &[addressing, normalized, filter]) => {
                let addressing = enumerant_name(Kind::SamplerAddressingMode, addressing);
                format!(
                    "{{{addressing},{normalized},{}}}",
                    enumerant_name(Kind::SamplerFilterMode, filter)
                )
            }
            _ => bail!("{op:?} of {ty} has no notation"),
        })
    }

    fn line(&self, op: Op, instruction: &Instruction<'_>) -> Result<String> {
        let mut operands = Vec::new();
        self.decoder
            .for_each_operand(instruction, |operand| operands.push(operand))?;
        let mut tokens = vec![format!("Op{op:?}")];
        for Operand { kind, words, .. } in operands {
            let word = words[0];
            match kind {
                Kind::Result => tokens.insert(0, format!("{} =", self.name(word)?)),
                Kind::Id if self.decoder.import(Id(word)) == Some(ExtSet::OpenCl) => {}
                Kind::Id | Kind::ResultType => tokens.push(self.name(word)?.into()),
                Kind::ExtInst => {
                    tokens.push(ExtSet::OpenCl.instruction(word).context("unknown")?.name().into())
                }
                _ if kind.is_mask() && word != 0 => {
                    let bits = (0..32).map(|bit| word & 1 << bit).filter(|&bit| bit != 0);
                    tokens.push(
                        bits.map(|bit| enumerant_name(kind, bit))
                            .collect::<Vec<_>>()
                            .join("|"),
                    );
                }
                _ => tokens.push(enumerant_name(kind, word)),
            }
        }
        let decorations = instruction.result_id().and_then(|id| self.decorations.get(&id.0));
        tokens.extend(decorations.into_iter().flatten().cloned());
        Ok(tokens.join(" "))
    }
}
