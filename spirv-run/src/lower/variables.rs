//! Declares the variables of an invocation and of a workgroup, and keeps track of how they are reached.

use std::collections::{HashMap, HashSet};

use spirv_types::shader_common::{BuiltIn, ScalarType};

use super::{Inst, Lowerer, memory, mismatch, short};
use crate::{
    bind::Object,
    code::{Builder, Region, Role, Scalar},
    error::{Error, Result},
    lanes::Slot,
    limits,
    program::{Named, Port, SharedVariable},
    shape::{Form, Leaf, Placed, ShapeId, Shapes, Wiring, advance},
};

/// A function's variable of at most this many words counts as never written again at each call.
const MOST_RESET_WORDS: usize = 256;

#[derive(Default)]
pub(super) struct Variables {
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub shared: Vec<SharedVariable>,
    /// The length of each array of descriptors, by its first region.
    pub descriptor_counts: HashMap<u32, u32>,
    pub has_narrow_accesses: bool,
    /// Whether a pointer that is chosen at run time reaches an invocation's own variables.
    pub has_loose_private_pointers: bool,
    /// The regions that are written, with `None` for one that is chosen at run time.
    pub written_regions: HashSet<Option<u32>>,
    /// Shared blocks all alias this variable.
    shared_block: Option<u32>,
    private_bytes: u64,
    shared_bytes: u64,
    varying_scalars: u64,
    /// The inputs that we add ourselves.
    hidden: HashMap<BuiltIn, Slot>,
}

impl Variables {
    pub fn add_shared(&mut self, bytes: u32, is_initialized: bool, is_block: bool) -> Result<Region> {
        self.shared_bytes += u64::from(bytes);
        limits::SHARED_BYTES.check(self.shared_bytes)?;
        let next = self.shared.len() as u32;
        let number = if is_block {
            *self.shared_block.get_or_insert(next)
        } else {
            next
        };
        match self.shared.get_mut(number as usize) {
            Some(block) => {
                *block = SharedVariable {
                    bytes: bytes.max(block.bytes),
                    is_initialized: is_initialized || block.is_initialized,
                }
            }
            None => self.shared.push(SharedVariable {
                bytes,
                is_initialized,
            }),
        }
        Ok(Region::Shared(number))
    }

    pub fn add_ports(
        &mut self,
        shapes: &Shapes,
        role: Role,
        variable: u32,
        name: Option<String>,
        shape: ShapeId,
        wiring: Wiring,
    ) -> Result<()> {
        self.varying_scalars += u64::from(shapes[shape].scalars);
        limits::VARYING_SCALARS.check(self.varying_scalars)?;
        let ports = if role == Role::Input {
            &mut self.inputs
        } else {
            &mut self.outputs
        };
        split_into_ports(
            shapes,
            Port {
                name: name.as_deref().map(short),
                wiring,
                vertex: None,
                variable,
                leaves: Vec::new(),
            },
            shape.into(),
            0,
            ports,
        )
        .map(drop)
    }

    /// The first word of a built-in input that the shader need not have declared.
    pub fn hidden_input(
        &mut self,
        code: &mut Builder,
        builtin: BuiltIn,
        scalar: ScalarType,
        count: u32,
    ) -> Slot {
        *self.hidden.entry(builtin).or_insert_with(|| {
            let variable = code.variable(4 * count, Role::Input);
            let leaves = (0..count)
                .map(|index| Leaf {
                    offset: 4 * index,
                    scalar,
                    bytes: 4,
                })
                .collect();
            self.inputs.push(Port {
                name: None,
                wiring: Wiring {
                    builtin: Some(builtin),
                    ..Wiring::default()
                },
                vertex: None,
                variable,
                leaves,
            });
            code.variables()[variable as usize].first
        })
    }

    pub fn mark_addressed(&self, code: &mut Builder, regions: &[Region]) {
        for region in regions.iter().filter(|_| self.has_loose_private_pointers) {
            if let Region::Private(number) = *region {
                code.variables()[number as usize].is_addressed = true;
            }
        }
    }

    pub fn written_objects(&self, regions: &[Region], objects: &[Object]) -> Vec<bool> {
        let any = self.written_regions.contains(&None);
        let mut is_written: Vec<bool> = objects
            .iter()
            .map(|object| any && object.result.is_some())
            .collect();
        for region in self.written_regions.iter().flatten() {
            if let Some(&Region::Bound(number)) = regions.get(*region as usize) {
                is_written[number as usize] = true;
            }
        }
        is_written
    }
}

/// Adds a port for each built-in and each vector in `placed`, and gives the Location after them.
fn split_into_ports(
    shapes: &Shapes,
    port: Port,
    placed: Placed,
    offset: u32,
    ports: &mut Vec<Port>,
) -> Result<Option<u32>> {
    let mut location = port.wiring.location;
    match &shapes[placed.shape].form {
        _ if shapes[placed.shape].scalars == 0 => {}
        Form::Struct(members) if port.wiring.builtin.is_none() => {
            for member in members {
                let wiring = Wiring {
                    location: member.wiring.location.or(location),
                    is_flat: member.wiring.is_flat || port.wiring.is_flat,
                    is_linear: member.wiring.is_linear || port.wiring.is_linear,
                    ..member.wiring
                };
                let name =
                    Some(short(&port.name.as_ref().map_or(member.name.clone(), |name| {
                        format!("{name}.{}", member.name)
                    })));
                location = split_into_ports(
                    shapes,
                    Port {
                        name,
                        wiring,
                        ..port.clone()
                    },
                    member.placed,
                    advance(offset, 1, member.offset),
                    ports,
                )?;
            }
        }
        Form::Array { .. } | Form::Matrix { .. } if port.wiring.builtin.is_none() => {
            for (index, (part, within)) in (0..).map_while(|index| Some((index, shapes.part(placed, index)?)))
            {
                let mut element = port.clone();
                element.wiring.is_per_vertex = false;
                if port.wiring.is_per_vertex {
                    element.vertex = Some(index);
                } else {
                    element.name = port.name.as_ref().map(|name| format!("{name}[{index}]"));
                    element.wiring.location = location;
                }
                location = split_into_ports(shapes, element, part, advance(offset, 1, within), ports)?;
            }
        }
        _ if port.wiring.builtin.is_none() && location.is_none() => {
            return Err(Error::invalid(format!(
                "`{}` has neither a Location nor a BuiltIn",
                port.name.unwrap_or_default()
            )));
        }
        _ => {
            let leaves = shapes.leaves(placed)?.into_iter().map(|leaf| Leaf {
                offset: advance(offset, 1, leaf.offset),
                ..leaf
            });
            ports.push(Port {
                leaves: leaves.collect(),
                ..port
            });
            location =
                location.map(|location| location.saturating_add(shapes[placed.shape].bytes.div_ceil(16)));
        }
    }
    Ok(location)
}

/// A variable's name, or for a block without one its type's, or else its id.
pub(super) fn name_of(lowerer: &Lowerer<'_, '_>, id: u32, pointee: ShapeId) -> String {
    let of_block = lowerer.shapes[pointee]
        .name
        .as_ref()
        .filter(|_| lowerer.shapes[pointee].is_block);
    lowerer
        .outline
        .names
        .get(&id)
        .or(of_block)
        .map_or_else(|| format!("%{id}"), |name| short(name))
}

pub(super) fn name(lowerer: &mut Lowerer<'_, '_>, region: u32, name: String, shape: ShapeId) {
    let is_named = !name.starts_with('%');
    lowerer.symbols.variables.entry(region).or_insert(Named {
        name,
        placed: shape.into(),
        is_named,
        repeats: false,
        first_store: None,
    });
}

/// Declares a variable of one invocation. Gives its number and a pointer to it.
pub(super) fn private(
    lowerer: &mut Lowerer<'_, '_>,
    own_name: String,
    shape: ShapeId,
    role: Role,
) -> Result<(u32, Scalar)> {
    let bytes = lowerer.shapes[shape].bytes;
    lowerer.variables.private_bytes += u64::from(bytes);
    limits::PRIVATE_BYTES.check(lowerer.variables.private_bytes)?;
    let number = lowerer.code.variable(bytes, role);
    let region = lowerer.binder.region(Region::Private(number));
    name(lowerer, region, own_name, shape);
    Ok((number, Scalar::pair(Slot::ZERO, lowerer.code.word(region).low)))
}

/// Lowers an `OpVariable` of one invocation, and gives its number.
pub(super) fn define_private(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>, role: Role) -> Result<u32> {
    let (shape, id) = inst.result.ok_or_else(mismatch)?;
    let pointee = memory::pointee(lowerer.shapes, shape)?;
    let (number, pointer) = private(lowerer, name_of(lowerer, id, pointee), pointee, role)?;
    lowerer.define_result(inst, vec![pointer])?;

    let slots = lowerer.code.variables()[number as usize].slots();
    if let Some(&initializer) = inst.operands.get(1) {
        memory::store(lowerer, &lowerer.value(id)?, &lowerer.value(initializer)?.scalars)?;
    } else if lowerer.calls.len() > 1 && slots.len() <= MOST_RESET_WORDS {
        slots.for_each(|slot| lowerer.code.write(Slot(slot as u32), Slot::UNDEFINED));
    }
    Ok(number)
}
