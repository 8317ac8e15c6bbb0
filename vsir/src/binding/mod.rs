//! Gives each resource its set and binding.

#[cfg(feature = "sm4")]
mod root_signature;

use shader_common::{Register, RegisterClass, Stage};

use crate::{
    Error, ErrorKind, Options, Result,
    ir::{Declarations, Numbering},
};

/// Vulkan promises only four sets, so the domain stage shares the hull stage's, from this binding on.
const DOMAIN_OFFSET: u32 = 512;
/// All stages share the descriptor heaps: in the set after theirs, or after the root signature's one.
const HEAP_SET: u32 = 4;
#[cfg(feature = "sm4")]
const HEAP_SET_AFTER_ROOT: u32 = 1;
/// The second bindings of registers that need two are numbered from here, in the set of the first.
const TWIN_BASE: u32 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot {
    pub set: u32,
    pub binding: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    not(feature = "sm4"),
    expect(dead_code, reason = "only a root signature makes the last two")
)]
pub(crate) enum Placement {
    Descriptor(Slot),
    /// This many words of the push constants, from this byte on.
    Pushed {
        offset: u32,
        words: u32,
    },
    /// Unused, and not in the root signature.
    Unbound,
}

/// The buffers for placing one shader's resources, and the result.
#[derive(Debug, Default)]
pub(crate) struct Binder {
    placements: Vec<Placement>,
    taken: Vec<(Slot, Register)>,
}

/// The binding of a class's register 0.
const fn base(class: RegisterClass) -> u32 {
    match class {
        RegisterClass::ConstantBuffer => 0,
        RegisterClass::Sampler => 32,
        RegisterClass::ShaderResource => 64,
        RegisterClass::UnorderedAccess => 192,
        RegisterClass::Counter => 256,
        RegisterClass::Driver => 320,
        RegisterClass::Heap => 0,
    }
}

/// The slot with this number among a stage's own. `None` is a number that has overflowed.
fn default_slot(stage: Stage, number: Option<u32>) -> Result<Slot> {
    let (set, offset) = match stage {
        Stage::Pixel => (1, 0),
        Stage::Geometry | Stage::Amplification => (2, 0),
        Stage::Hull => (3, 0),
        Stage::Domain => (3, DOMAIN_OFFSET),
        _ => (0, 0),
    };
    let fits = |&binding: &u32| stage != Stage::Hull || binding < DOMAIN_OFFSET;
    match number.and_then(|number| number.checked_add(offset)).filter(fits) {
        Some(binding) => Ok(Slot { set, binding }),
        None => Err(Error::needs_option(
            "a default binding would be too high",
            "bindings",
        )),
    }
}

#[cfg_attr(not(feature = "sm4"), expect(unused_variables))]
fn heap_slot(register: Register, options: &Options) -> Slot {
    #[cfg(feature = "sm4")]
    if options.root_signature.is_some() {
        return Slot {
            set: HEAP_SET_AFTER_ROOT,
            binding: register.index,
        };
    }
    Slot {
        set: HEAP_SET,
        binding: register.index,
    }
}

/// The slot that the caller has chosen, if any.
fn chosen_slot(register: Register, stage: Stage, options: &Options) -> Option<Slot> {
    let choice = options
        .bindings
        .iter()
        .find(|choice| choice.register == register && choice.stage.is_none_or(|only| only == stage))?;
    Some(Slot {
        set: choice.set,
        binding: choice.binding,
    })
}

fn clash(first: Register, second: Register, Slot { set, binding }: Slot) -> Error {
    ErrorKind::BindingClash {
        first,
        second,
        set,
        binding,
    }
    .into()
}

impl Binder {
    /// One for each resource, in order.
    pub(crate) fn placements(&self) -> &[Placement] {
        &self.placements
    }

    #[cfg_attr(not(feature = "sm4"), expect(unused_variables))]
    pub(crate) fn place(
        &mut self,
        all: &Declarations,
        options: &Options,
        is_used: impl Fn(usize) -> bool,
    ) -> Result<()> {
        self.placements.clear();
        self.taken.clear();
        #[cfg(feature = "sm4")]
        let root = options
            .root_signature
            .as_ref()
            .map(|signature| root_signature::Layout::new(signature, all.stage, options));
        let mut twins = 0;
        let mut numbers = 0..;
        for (at, resource) in all.resources.iter().enumerate() {
            let register = resource.register;
            if let Some(owner) = resource.alias_of {
                self.placements.push(self.placements[owner.index()]);
                continue;
            }
            let is_heap = register.class == RegisterClass::Heap;
            let number = if is_heap { None } else { numbers.next() };
            let placement = match chosen_slot(register, all.stage, options) {
                _ if let Some(Placement::Descriptor(first)) =
                    resource.twin_of.map(|first| self.placements[first.index()]) =>
                {
                    twins += 1;
                    Placement::Descriptor(Slot {
                        binding: TWIN_BASE + twins - 1,
                        ..first
                    })
                }
                Some(slot) => Placement::Descriptor(slot),
                None if is_heap => Placement::Descriptor(heap_slot(register, options)),
                #[cfg(feature = "sm4")]
                None if let Some(root) = &root => root.place(resource, is_used(at))?,
                None if all.numbering == Numbering::InOrder => {
                    Placement::Descriptor(default_slot(all.stage, number)?)
                }
                None if register.space != 0 => Placement::Descriptor(default_slot(
                    all.stage,
                    base(RegisterClass::Driver).checked_add(register.space),
                )?),
                None => Placement::Descriptor(default_slot(
                    all.stage,
                    register.index.checked_add(base(register.class)),
                )?),
            };
            match placement {
                Placement::Descriptor(slot) => self.taken.push((slot, register)),
                Placement::Pushed { .. } if self.placements.contains(&placement) => {
                    return Err(Error::invalid(format!("{register} is declared twice")));
                }
                _ => {}
            }
            self.placements.push(placement);
        }
        self.taken.sort_unstable();
        // A mutable descriptor type lets several of the heaps' kinds share a binding.
        let clashes = |pair: &&[(Slot, Register)]| {
            pair[0].0 == pair[1].0
                && pair
                    .iter()
                    .any(|(_, register)| register.class != RegisterClass::Heap)
        };
        match self.taken.windows(2).find(clashes) {
            Some(pair) => Err(clash(pair[0].1, pair[1].1, pair[0].0)),
            None => Ok(()),
        }
    }

    /// Where the buffer of driver values goes, once the resources have their places.
    pub(crate) fn driver_slot(&self, all: &Declarations, options: &Options) -> Result<Slot> {
        let register = Register::new(RegisterClass::Driver, 0);
        let after = if all.numbering == Numbering::InOrder {
            all.resources.len() as u32
        } else {
            0
        };
        let slot = match chosen_slot(register, all.stage, options) {
            Some(slot) => slot,
            #[cfg(feature = "sm4")]
            None if let Some(signature) = &options.root_signature => {
                root_signature::Layout::new(signature, all.stage, options).driver_slot()?
            }
            None => default_slot(all.stage, Some(base(register.class).max(after)))?,
        };
        self.taken
            .iter()
            .find(|(taken, _)| *taken == slot)
            .map_or(Ok(slot), |&(_, other)| Err(clash(other, register, slot)))
    }
}
