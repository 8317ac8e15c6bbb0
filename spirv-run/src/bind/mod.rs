//! Joins a job's resources to the shader's variables.

mod driver;
mod keys;
mod layouts;
mod object;

use std::collections::{BTreeMap, HashMap};

pub use keys::parse_register;
pub(crate) use keys::{Names, register_key};
pub(crate) use layouts::Layouts;
pub(crate) use object::{Declared, Object};
use spirv_types::{
    Reflection,
    reflect::{EntryPoint, Variable},
    shader_common::{Access, Binding, BindingKind, Interface, Register, RegisterClass},
    spirv::StorageClass,
};

use self::keys::Keys;
use crate::{
    code::Region,
    error::{Error, Result},
    job::{Job, Resource},
    limits,
    shape::{Form, Shapes},
};

/// An unbounded array has at least this many descriptors.
const UNBOUNDED_DESCRIPTORS: u32 = 4096;
/// In a longer array, all that the job leaves out are one resource.
const MOST_MADE_UP: u32 = 8;

/// A resource that the job left out.
#[derive(Clone, Debug)]
pub(crate) struct MadeUp {
    pub key: String,
    pub resource: Resource,
    pub description: String,
    /// It stands for many elements of an array, which a job cannot say.
    pub is_shared: bool,
}

/// Everything that pointers and handles can name.
pub(crate) struct Binder<'j> {
    keys: Keys<'j>,
    layouts: Option<&'j Layouts>,
    /// The first region of each register that is bound.
    pub registers: BTreeMap<Register, u32>,
    pub regions: Vec<Region>,
    pub objects: Vec<Object>,
    pub made_up: Vec<MadeUp>,
    /// For a variable's id: its first region, and how many it has.
    pub variables: HashMap<u32, (u32, u32)>,
    bytes: u64,
    made_up_bytes: u64,
}

/// The variables that share a descriptor.
struct Aliases<'r> {
    variables: Vec<Variable<'r>>,
    names: Names,
    is_used: bool,
    is_writable: bool,
}

impl<'j> Binder<'j> {
    pub fn new(job: &'j Job, layouts: Option<&'j Layouts>) -> Self {
        Self {
            layouts,
            registers: BTreeMap::new(),
            keys: Keys::new(&job.resources),
            regions: vec![Region::Null],
            objects: Vec::new(),
            made_up: Vec::new(),
            variables: HashMap::new(),
            bytes: 0,
            made_up_bytes: 0,
        }
    }

    pub fn region(&mut self, region: Region) -> u32 {
        self.regions.push(region);
        self.regions.len() as u32 - 1
    }

    pub fn add(&mut self, object: Object) -> Result<Region> {
        self.bytes += u64::from(object.memory.bytes());
        limits::RESOURCE_BYTES.check(self.bytes)?;
        self.objects.push(object);
        Ok(Region::Bound(self.objects.len() as u32 - 1))
    }

    /// What the job has under one of these names.
    pub fn given(&mut self, names: &Names) -> Result<Option<&'j (String, Resource)>> {
        Ok(self.keys.claim(names, Some(1))?.into_values().next())
    }

    pub fn note_made_up(&mut self, key: String, declared: &Declared<'_>) {
        let (resource, description) = declared.made_up();
        self.made_up.push(MadeUp {
            key,
            resource,
            description,
            is_shared: false,
        });
    }

    /// Binds one resource. One that the job lacks goes by `key`.
    pub fn bind(
        &mut self,
        given: Option<&(String, Resource)>,
        key: String,
        declared: &Declared<'_>,
        is_writable: bool,
    ) -> Result<Region> {
        let absent = (key, Resource::default());
        let (key, resource) = given.unwrap_or(&absent);
        if given.is_none() {
            self.made_up_bytes += u64::from(declared.default_bytes());
            limits::MADE_UP_BYTES.check(self.made_up_bytes)?;
            self.note_made_up(key.clone(), declared);
        }
        let object = declared
            .object(resource)
            .map_err(|why| Error::job(format!("resources.{key}"), why))?;
        self.add(Object {
            key: key.clone(),
            result: object.result.filter(|_| is_writable),
            ..object
        })
    }

    /// Binds every variable that has a descriptor, and the push constants.
    pub fn bind_descriptors(
        &mut self,
        reflection: &Reflection,
        entry: EntryPoint<'_>,
        shapes: &Shapes,
        interface: Option<&Interface>,
        target: [u32; 2],
    ) -> Result<()> {
        let mut declared = std::collections::HashSet::new();
        for aliases in aliases(reflection, entry, shapes, interface)? {
            self.bind_aliases(&aliases, shapes)?;
            declared.extend(aliases.names.register);
        }
        if let Some(interface) = interface {
            driver::fill(self, interface, target);
        }
        // A register that the source declares and never uses may have no variable.
        for binding in interface.iter().flat_map(|interface| &interface.bindings) {
            if !binding
                .register
                .is_some_and(|register| declared.contains(&register))
            {
                self.keys.claim(
                    &Names {
                        words: binding.name.iter().cloned().collect(),
                        register: binding.register,
                    },
                    binding.count,
                )?;
            }
        }
        Ok(())
    }

    fn bind_aliases(&mut self, aliases: &Aliases<'_>, shapes: &Shapes) -> Result<()> {
        let layouts = aliases
            .variables
            .iter()
            .filter_map(|variable| variable.ty())
            .map(|ty| {
                let (shape, count) = shapes
                    .descriptors(shapes.of(ty))
                    .unwrap_or((shapes.of(ty), Some(1)));
                (
                    Declared {
                        shapes,
                        placed: shape.into(),
                        repeats: false,
                        source: None,
                        is_register: aliases.names.register.is_some(),
                    },
                    count,
                )
            });
        let Some((declared, count)) = layouts.rev().max_by_key(|(declared, _)| declared.default_bytes())
        else {
            return Ok(());
        };
        let given = self.keys.claim(&aliases.names, count)?;
        if !aliases.is_used && (given.is_empty() || !aliases.is_writable) {
            return Ok(());
        }
        shapes.supported(declared.placed.shape)?;

        let is_array = count != Some(1);
        let count = count.unwrap_or_else(|| {
            given
                .keys()
                .last()
                .map_or(0, |last| last.saturating_add(1))
                .max(UNBOUNDED_DESCRIPTORS)
        });
        limits::DESCRIPTORS.check(self.regions.len() as u64 + u64::from(count))?;
        let first = self.regions.len() as u32;
        self.registers
            .extend(aliases.names.register.map(|register| (register, first)));
        let source = self
            .layouts
            .zip(aliases.names.register)
            .and_then(|(layouts, register)| Some((&layouts.shapes, layouts.block(register)?.into())));
        let declared = Declared { source, ..declared };
        let mut stand_in = None;
        for element in 0..count {
            let given = given.get(&element).copied();
            let region = match stand_in.filter(|_| given.is_none() && count > MOST_MADE_UP) {
                Some(region) => region,
                None => self.bind(
                    given,
                    aliases.names.key(is_array.then_some(element)),
                    &declared,
                    aliases.is_writable,
                )?,
            };
            if given.is_none() && stand_in.is_none() {
                stand_in = Some(region);
                if let Some(made_up) = self.made_up.last_mut() {
                    made_up.is_shared = count > MOST_MADE_UP;
                }
            }
            self.regions.push(region);
        }
        self.variables.extend(
            aliases
                .variables
                .iter()
                .map(|variable| (variable.id().0, (first, count))),
        );
        Ok(())
    }

    fn object_at(&self, register: Register) -> Option<&Object> {
        let Region::Bound(number) = self.regions.get(*self.registers.get(&register)? as usize)? else {
            return None;
        };
        self.objects.get(*number as usize)
    }

    /// Warnings for the keys of the job that nothing has claimed.
    pub fn finish(self) -> Result<(Vec<Object>, Vec<MadeUp>, Vec<String>)> {
        Ok((self.objects, self.made_up, self.keys.unclaimed()?))
    }
}

fn aliases<'r>(
    reflection: &'r Reflection,
    entry: EntryPoint<'_>,
    shapes: &Shapes,
    interface: Option<&Interface>,
) -> Result<Vec<Aliases<'r>>> {
    let used: std::collections::HashSet<_> = entry.used_variables().map(Variable::id).collect();
    let sources: HashMap<_, &Binding> = interface
        .iter()
        .flat_map(|interface| &interface.bindings)
        .map(|binding| ((binding.set, binding.binding), binding))
        .collect();
    let mut groups: Vec<Aliases<'_>> = Vec::new();
    let mut positions = HashMap::new();
    for variable in reflection.variables() {
        let descriptor = variable.descriptor()?;
        let place = match &descriptor {
            Some(Binding {
                set: Some(set),
                binding: Some(binding),
                ..
            }) => format!("{set}.{binding}"),
            _ if variable.storage_class() == StorageClass::PushConstant => "push".to_owned(),
            _ => continue,
        };
        let source = descriptor
            .as_ref()
            .and_then(|descriptor| sources.get(&(descriptor.set, descriptor.binding)));
        let innermost = variable
            .ty()
            .and_then(|ty| shapes.descriptors(shapes.of(ty)))
            .map(|(shape, _)| &shapes[shape]);

        // A heap puts images, samplers and buffers on one binding, and a default suits only one kind.
        let kind = innermost.and_then(|shape| match shape.form {
            Form::Image(image, _) => Some(Some(image.dim.word())),
            Form::Sampler | Form::AccelerationStructure => Some(None),
            _ => None,
        });
        let position = *positions.entry((place.clone(), kind)).or_insert(groups.len());
        if position == groups.len() {
            let register = source.and_then(|source| source.register);
            let heap = register.filter(|register| register.class == RegisterClass::Heap);
            let names = Names {
                words: heap.map(register_key).into_iter().collect(),
                register,
            };
            groups.push(Aliases {
                variables: Vec::new(),
                names,
                is_used: false,
                is_writable: false,
            });
        }

        let group = &mut groups[position];
        let own_names = [variable.name(), innermost.and_then(|shape| shape.name.as_deref())];
        let names = match source {
            // A texture that is called `s0` must not answer to that sampler's key.
            Some(source) => [
                source
                    .name
                    .as_deref()
                    .filter(|name| parse_register(name).is_none()),
                None,
            ],
            None => own_names,
        };
        group
            .names
            .words
            .extend(names.into_iter().flatten().map(str::to_owned).chain([place]));
        group.variables.push(variable);
        group.is_used |= used.contains(&variable.id());
        group.is_writable |= descriptor.is_some_and(|descriptor| may_write(&descriptor, source.copied()));
    }

    // A block's type may be called as another variable is.
    let first_names: std::collections::HashSet<_> = groups
        .iter()
        .filter_map(|group| group.names.words.first().cloned())
        .collect();
    for Aliases { names, .. } in &mut groups {
        let own = names.words.first().cloned();
        names
            .words
            .retain(|word| own.as_ref() == Some(word) || !first_names.contains(word));
    }
    Ok(groups)
}

fn may_write(descriptor: &Binding, source: Option<&Binding>) -> bool {
    let is_read_only_register = source.and_then(|source| source.register).is_some_and(|register| {
        !matches!(
            register.class,
            RegisterClass::UnorderedAccess | RegisterClass::Counter
        )
    });
    let is_storage = matches!(
        descriptor.kind,
        BindingKind::StorageBuffer | BindingKind::StorageImage | BindingKind::StorageTexelBuffer
    );
    is_storage && descriptor.access != Some(Access::Read) && !is_read_only_register
}
