//! Constants, global variables, and a kernel's arguments.

use std::collections::HashMap;

use spirv_types::{
    Reflection,
    reflect::{EntryPoint, Variable},
    spirv::{Decoration, Op, SamplerAddressingMode, StorageClass},
};

use super::{Inst, Lowerer, memory, mismatch, variables};
use crate::{
    bind::{Declared, Names, Object},
    code::{Role, Scalar},
    error::{Error, Result},
    job::{Address, Filter, Resource, Sampler},
    lanes::Slot,
    limits,
    memory::{Memory, from_bytes},
    program::{Named, Value},
    shape::{Form, MatrixOrder, ShapeId, Wiring, bits_of},
};

pub(super) fn lower_all(
    lowerer: &mut Lowerer<'_, '_>,
    reflection: &Reflection,
    entry: EntryPoint<'_>,
) -> Result<()> {
    let is_used: std::collections::HashSet<_> =
        entry.used_variables().map(|variable| variable.id().0).collect();
    let variables: HashMap<u32, Variable<'_>> = reflection
        .variables()
        .map(|variable| (variable.id().0, variable))
        .collect();
    let outline = lowerer.outline;
    for instruction in &outline.instructions[..outline.globals] {
        let Some(id) = instruction
            .result_id()
            .filter(|_| instruction.result_type().is_some())
            .map(|id| id.0)
        else {
            continue;
        };
        let lowered = lowerer
            .decode(instruction)
            .and_then(|inst| match variables.get(&id) {
                // A kernel's constant may hold the address of a variable that the code never names.
                Some(_) if !is_used.contains(&id) && !lowerer.setting.is_kernel => Ok(()),
                Some(&variable) => global(lowerer, &inst, variable, is_used.contains(&id)),
                None => constant(lowerer, &inst, id),
            });
        match lowered {
            Err(Error::Unsupported { what, .. }) => _ = lowerer.values.insert(id, Err(what)),
            other => other.map_err(|error| error.at(instruction.location()))?,
        }
    }
    Ok(())
}

fn constant(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>, id: u32) -> Result<()> {
    let chosen = lowerer
        .outline
        .decoration(id, Decoration::SpecId)
        .and_then(|id| lowerer.setting.constants.get(&id))
        .copied();
    let bits = lowerer.result_bits(inst)?;
    let mut number = |stated: u64| vec![lowerer.code.constant(chosen.unwrap_or(stated), bits)];
    let scalars = match inst.op {
        Op::ConstantTrue | Op::SpecConstantTrue => number(1),
        Op::ConstantFalse | Op::SpecConstantFalse => number(0),
        Op::Constant | Op::SpecConstant => {
            number(u64::from(inst.word(0)?) | u64::from(inst.word(1).unwrap_or(0)) << 32)
        }
        Op::ConstantNull => lowerer.filled(inst.shape()?, Slot::ZERO)?,
        Op::ConstantSampler => vec![literal_sampler(lowerer, inst)?],
        Op::SpecConstantOp => {
            let op = Op::from_u32(inst.word(0)?)
                .filter(|&op| op != Op::ControlBarrier)
                .ok_or_else(mismatch)?;
            return lowerer.instruction(&Inst {
                op,
                operands: inst.words_from(1),
                ..*inst
            });
        }
        // Debug information may name what is declared later, and has no value.
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => return Ok(()),
        _ => return lowerer.instruction(inst),
    };
    lowerer.define_result(inst, scalars)
}

fn literal_sampler(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<Scalar> {
    let address = match SamplerAddressingMode::from_u32(inst.word(0)?).ok_or_else(mismatch)? {
        SamplerAddressingMode::None | SamplerAddressingMode::ClampToEdge => Address::Clamp,
        SamplerAddressingMode::Clamp => Address::Border,
        SamplerAddressingMode::Repeat => Address::Repeat,
        SamplerAddressingMode::RepeatMirrored => Address::Mirror,
    };
    let filter = if inst.word(2)? == 0 {
        Filter::Nearest
    } else {
        Filter::Linear
    };
    let sampler = Sampler {
        address,
        filter,
        normalized: inst.word(1)? != 0,
        ..Sampler::nearest()
    };
    let region = lowerer.binder.add(Object {
        sampler,
        ..Object::default()
    })?;
    let region = lowerer.binder.region(region);
    Ok(Scalar::filled(lowerer.code.word(region).low, 64))
}

fn global(
    lowerer: &mut Lowerer<'_, '_>,
    inst: &Inst<'_>,
    variable: Variable<'_>,
    is_used: bool,
) -> Result<()> {
    let (shape, id) = inst.result.ok_or_else(mismatch)?;
    let pointee = memory::pointee(lowerer.shapes, shape)?;
    let initializer = inst.operands.get(1).map(|&id| lowerer.value(id)).transpose()?;
    let name = variables::name_of(lowerer, id, pointee);
    let region = match (
        lowerer.binder.variables.get(&id),
        variable.storage_class().known(),
    ) {
        (Some(&(first, count)), _) => {
            let element = lowerer
                .shapes
                .descriptors(pointee)
                .map_or(pointee, |(element, _)| element);
            lowerer.variables.descriptor_counts.insert(first, count);
            variables::name(lowerer, first, name, element);
            first
        }
        (_, Some(StorageClass::Private)) => {
            return variables::define_private(lowerer, inst, Role::Local).map(drop);
        }
        (_, Some(class @ (StorageClass::Input | StorageClass::Output))) => {
            let role = if class == StorageClass::Input {
                Role::Input
            } else {
                Role::Output
            };
            let number = variables::define_private(lowerer, inst, role)?;
            let wiring = Wiring::of(variable.decorations());
            let name = variable.name().map(str::to_owned);
            return if is_used {
                lowerer
                    .variables
                    .add_ports(lowerer.shapes, role, number, name, pointee, wiring)
            } else {
                Ok(())
            };
        }
        (_, Some(StorageClass::Workgroup)) => {
            let shape = &lowerer.shapes[pointee];
            let region = lowerer
                .variables
                .add_shared(shape.bytes, initializer.is_some(), shape.is_block)?;
            let region = lowerer.binder.region(region);
            variables::name(lowerer, region, name, pointee);
            region
        }
        (_, Some(StorageClass::UniformConstant | StorageClass::CrossWorkgroup))
            if lowerer.setting.is_kernel =>
        {
            let region = program_scope(lowerer, pointee, initializer, name.clone())?;
            variables::name(lowerer, region, name, pointee);
            region
        }
        _ => {
            return Err(Error::unsupported(format!(
                "the {} variable `{name}`, which has no binding",
                variable.storage_class()
            )));
        }
    };
    let pointer = Scalar::pair(Slot::ZERO, lowerer.code.word(region).low);
    lowerer.define_result(inst, vec![pointer])
}

/// A kernel's variable that all work-items share.
fn program_scope(
    lowerer: &mut Lowerer<'_, '_>,
    shape: ShapeId,
    initializer: Option<Value>,
    key: String,
) -> Result<u32> {
    limits::RESOURCE_BYTES.check(lowerer.shapes[shape].bytes.into())?;
    let memory = Memory::zeros(lowerer.shapes[shape].bytes);
    if let Some(Value { scalars, .. }) = initializer {
        let words = scalars.iter().flat_map(|scalar| scalar.words());
        for (part, word) in memory::parts(&lowerer.shapes.leaves(shape.into())?)
            .into_iter()
            .zip(words)
        {
            memory.write(part.offset, part.bytes, lowerer.code.word_of(word).unwrap_or(0));
        }
    }
    let region = lowerer.binder.add(Object {
        key,
        memory,
        ..Object::default()
    })?;
    Ok(lowerer.binder.region(region))
}

pub(super) fn kernel_arguments(lowerer: &mut Lowerer<'_, '_>, function: u32) -> Result<Vec<Value>> {
    let outline = lowerer.outline;
    let parameters = outline
        .functions
        .get(&function)
        .map_or(&[][..], |function| &function.parameters);
    let argument = |(index, &(ty, id)): (usize, &(u32, u32))| {
        let shape = lowerer.shapes.find(ty)?;
        let words = outline
            .names
            .get(&id)
            .cloned()
            .into_iter()
            .chain([format!("arg{index}")])
            .collect();
        let scalars = kernel_argument(
            lowerer,
            shape,
            &Names {
                words,
                register: None,
            },
        )?;
        Ok(Value {
            shape,
            scalars: scalars.into(),
            order: MatrixOrder::default(),
        })
    };
    parameters.iter().enumerate().map(argument).collect()
}

fn kernel_argument(lowerer: &mut Lowerer<'_, '_>, shape: ShapeId, names: &Names) -> Result<Vec<Scalar>> {
    let shapes = lowerer.shapes;
    let given = lowerer.binder.given(names)?;
    let key = given.map_or_else(|| names.key(None), |(key, _)| key.clone());
    let declared = |shape: ShapeId, repeats: bool| Declared {
        shapes,
        placed: shape.into(),
        repeats,
        is_register: false,
        source: None,
    };
    let (class, pointee) = match shapes[shape].form {
        Form::Pointer { class, pointee, .. } => (class, shapes.supported(pointee)?),
        Form::Image(..) | Form::Sampler => {
            let is_writable = matches!(shapes[shape].form, Form::Image(image, _) if image.access.is_some_and(|access| access.word() != 0));
            let region = lowerer
                .binder
                .bind(given, key, &declared(shape, false), is_writable)?;
            let region = lowerer.binder.region(region);
            return Ok(vec![Scalar::filled(lowerer.code.word(region).low, 64)]);
        }
        _ => return by_value(lowerer, given, key, &declared(shape, false)),
    };

    let region = match class.known() {
        // A struct that is passed by value.
        Some(StorageClass::Function) => {
            let scalars = by_value(lowerer, given, key.clone(), &declared(pointee, false))?;
            let (_, pointer) = variables::private(lowerer, key, pointee, Role::Local)?;
            memory::store_leaves(lowerer, pointer, class, &shapes.leaves(pointee.into())?, &scalars);
            return Ok(vec![pointer]);
        }
        Some(StorageClass::Workgroup) => {
            let bytes = contents(lowerer, given, key.clone(), &declared(pointee, true))?.len();
            lowerer.variables.add_shared(bytes as u32, false, false)?
        }
        _ => lowerer.binder.bind(
            given,
            key.clone(),
            &declared(pointee, true),
            class != StorageClass::UniformConstant,
        )?,
    };
    let region = lowerer.binder.region(region);
    lowerer.symbols.variables.insert(
        region,
        Named {
            name: key,
            placed: pointee.into(),
            is_named: true,
            repeats: true,
            first_store: None,
        },
    );
    Ok(vec![Scalar::pair(Slot::ZERO, lowerer.code.word(region).low)])
}

fn contents(
    lowerer: &mut Lowerer<'_, '_>,
    given: Option<&(String, Resource)>,
    key: String,
    declared: &Declared<'_>,
) -> Result<Vec<u8>> {
    let absent = Resource::default();
    let contents = declared.contents(&given.map_or(&absent, |(_, resource)| resource).data);
    let (bytes, _) = contents.map_err(|why| Error::job(format!("resources.{key}"), why))?;
    if given.is_none() {
        lowerer.binder.note_made_up(key, declared);
    }
    Ok(bytes)
}

fn by_value(
    lowerer: &mut Lowerer<'_, '_>,
    given: Option<&(String, Resource)>,
    key: String,
    declared: &Declared<'_>,
) -> Result<Vec<Scalar>> {
    let leaves = lowerer.shapes.leaves(declared.placed)?;
    let bytes = contents(lowerer, given, key.clone(), declared)?;
    let scalar = |leaf: &crate::shape::Leaf| {
        let too_short = || {
            Error::job(
                format!("resources.{key}"),
                format!("the argument takes more than {} bytes", bytes.len()),
            )
        };
        let own = bytes
            .get(leaf.offset as usize..)
            .and_then(|rest| rest.get(..leaf.bytes.into()))
            .ok_or_else(too_short)?;
        Ok(lowerer.code.constant(from_bytes(own), bits_of(leaf.scalar)))
    };
    leaves.iter().map(scalar).collect()
}
