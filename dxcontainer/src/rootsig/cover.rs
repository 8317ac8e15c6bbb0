//! Whether a root signature binds all that a shader needs.

use std::collections::{HashMap, HashSet};

use shader_common::{
    Binding, BindingKind, Code, Diagnostic, Interface, Limits, Location, Register, RegisterClass, Stage,
};

use super::{Entry, RootFlags, RootSignature, Site, entry::Registers};
use crate::{Container, ErrorKind, Result, Tag, error::quoted, parts::features::Features};

/// The entries that a stage sees, sorted, each beside the one that reaches furthest among those up to it.
struct Visible(Vec<(Register, Entry)>);

impl Visible {
    fn new(entries: impl Iterator<Item = Entry>) -> Self {
        let mut rows: Vec<_> = entries.map(|entry| (entry.register, entry)).collect();
        rows.sort_by_key(|row| Entry::sort_key(row.0));
        for index in 1..rows.len() {
            let before = rows[index - 1].1;
            if before.is_beside(rows[index].0) && before.end() > rows[index].1.end() {
                rows[index].1 = before;
            }
        }
        Self(rows)
    }

    /// The longest entry that has this register.
    fn holding(&self, register: Register) -> Option<&Entry> {
        let after = self
            .0
            .partition_point(|row| Entry::sort_key(row.0) <= Entry::sort_key(register));
        let entry = &self.0[after.checked_sub(1)?].1;
        (entry.is_beside(register) && entry.end() > register.index.into()).then_some(entry)
    }
}

/// A root signature, prepared for checking entry points against it.
pub(crate) struct Coverage<'a> {
    signature: &'a RootSignature,
    anywhere: Visible,
    by_stage: HashMap<Stage, Visible>,
}

impl RootSignature {
    /// Whether this binds all that each entry point of a container needs, DXIL or shader model 4 and 5.
    /// It fails if the container holds no shader, or one that cannot be read.
    pub fn check_shader(&self, container: &Container<'_>) -> Result<Vec<Diagnostic>> {
        let interfaces = container.interfaces(&Limits::DEFAULT)?;
        if interfaces.is_empty() && container.part(Tag::RDAT).is_none() {
            return Err(ErrorKind::NoShader.into());
        }
        Ok(Coverage::new(self).shaders(&interfaces, Features::of(container)?))
    }

    /// Whether this binds every register that an entry point uses, in a way that suits the resource.
    /// Each finding names the register.
    pub fn check_interface(&self, interface: &Interface) -> Vec<Diagnostic> {
        Coverage::new(self).interface(interface)
    }
}

impl<'a> Coverage<'a> {
    pub(crate) fn new(signature: &'a RootSignature) -> Self {
        Self {
            signature,
            anywhere: Visible::new(signature.entries()),
            by_stage: Default::default(),
        }
    }

    pub(crate) fn shaders(&mut self, interfaces: &[Interface], features: Features) -> Vec<Diagnostic> {
        let mut found: Vec<_> = interfaces
            .iter()
            .flat_map(|interface| self.interface(interface))
            .collect();
        found.extend(self.features(features));
        found
    }

    fn interface(&mut self, interface: &Interface) -> Vec<Diagnostic> {
        let (signature, stage) = (self.signature, interface.stage);
        let entries = signature
            .entries()
            .filter(|entry| entry.visibility.includes(stage));
        self.by_stage
            .entry(stage)
            .or_insert_with(|| Visible::new(entries));

        let used = interface
            .bindings
            .iter()
            .filter(|it| it.used)
            .filter_map(|it| Some((it, it.register?)));
        let counters = used
            .clone()
            .filter(|(_, register)| register.class == RegisterClass::Counter);
        let counted: HashSet<_> = counters
            .map(|(_, it)| Register {
                class: RegisterClass::UnorderedAccess,
                ..it
            })
            .collect();
        let mut found: Vec<_> = used
            .filter(|(_, register)| !matches!(register.class, RegisterClass::Counter | RegisterClass::Driver))
            .filter_map(|(binding, register)| {
                let (code, fault) = self.fault(stage, binding, register, counted.contains(&register))?;
                Some(finding(interface, binding, register, code, &fault))
            })
            .collect();

        let has_attributes =
            stage == Stage::Vertex && interface.inputs.iter().any(|input| input.builtin.is_none());
        if has_attributes {
            found.extend(self.need(
                RootFlags::ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT,
                "reads vertex attributes",
            ));
        }
        found
    }

    /// The flags that a shader's `SFI0` part asks for.
    fn features(&self, features: Features) -> impl Iterator<Item = Diagnostic> {
        let needs = [
            (
                Features::RESOURCE_DESCRIPTOR_HEAP_INDEXING,
                RootFlags::CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED,
                "indexes the resource heap",
            ),
            (
                Features::SAMPLER_DESCRIPTOR_HEAP_INDEXING,
                RootFlags::SAMPLER_HEAP_DIRECTLY_INDEXED,
                "indexes the sampler heap",
            ),
        ];
        needs
            .into_iter()
            .filter(move |need| features.contains(need.0))
            .filter_map(|(_, flag, why)| self.need(flag, why))
    }

    fn need(&self, flag: RootFlags, why: &str) -> Option<Diagnostic> {
        let (name, _) = (flag - self.signature.flags).iter_names().next()?;
        let message = format!("the shader {why}, but the root signature lacks {name}");
        Some(Diagnostic::warning(
            Code::new("missing-root-flag"),
            Location::Unknown,
            message,
        ))
    }

    fn fault(
        &self,
        stage: Stage,
        binding: &Binding,
        register: Register,
        has_counter: bool,
    ) -> Option<(&'static str, String)> {
        if let Some((name, _)) = (self.signature.flags & deny_flag(stage)).iter_names().next() {
            return Some(("root-access-denied", format!("but the root signature has {name}")));
        }
        let Some(entry) = self.by_stage.get(&stage)?.holding(register) else {
            let fault = match self.anywhere.holding(register) {
                Some(it) => format!("which {} binds only for {} shaders", it.site, it.visibility),
                None => "which the root signature does not bind".to_owned(),
            };
            return Some((UNBOUND, fault));
        };
        // An unbounded array needs only its first register.
        if u64::from(register.index) + u64::from(binding.count.unwrap_or(1)) > entry.end() {
            let bound = Registers(entry.register, entry.count);
            return Some((
                UNBOUND,
                format!(
                    "which must lie in one range, but {} binds only {bound}",
                    entry.site
                ),
            ));
        }
        let is_address = matches!(entry.site, Site::Parameter(_));
        let what = match binding.kind {
            _ if has_counter => "a UAV with a counter",
            BindingKind::UniformBuffer | BindingKind::StorageBuffer | BindingKind::AccelerationStructure => {
                return None;
            }
            _ => "a texture or a typed buffer",
        };
        is_address.then(|| {
            (
                "root-descriptor-type",
                format!("{what}, which needs a table; {} is a root descriptor", entry.site),
            )
        })
    }
}

const UNBOUND: &str = "register-not-bound";

fn finding(
    interface: &Interface,
    binding: &Binding,
    register: Register,
    code: &'static str,
    fault: &str,
) -> Diagnostic {
    let (stage, registers) = (interface.stage, Registers(register, binding.count));
    let name = binding
        .name
        .as_deref()
        .map(|name| format!(" ({})", quoted(name)))
        .unwrap_or_default();
    let message = format!(
        "the {stage} shader {} uses {registers}{name}, {fault}",
        quoted(&interface.entry_point)
    );
    let has_one_signature = stage == Stage::Compute || !deny_flag(stage).is_empty();
    if code == UNBOUND && !has_one_signature {
        Diagnostic::warning(
            Code::new(code),
            Location::Unknown,
            message + "; a second, local or global, root signature must",
        )
    } else {
        Diagnostic::error(Code::new(code), Location::Unknown, message)
    }
}

fn deny_flag(stage: Stage) -> RootFlags {
    match stage {
        Stage::Vertex => RootFlags::DENY_VERTEX_SHADER_ROOT_ACCESS,
        Stage::Hull => RootFlags::DENY_HULL_SHADER_ROOT_ACCESS,
        Stage::Domain => RootFlags::DENY_DOMAIN_SHADER_ROOT_ACCESS,
        Stage::Geometry => RootFlags::DENY_GEOMETRY_SHADER_ROOT_ACCESS,
        Stage::Pixel => RootFlags::DENY_PIXEL_SHADER_ROOT_ACCESS,
        Stage::Amplification => RootFlags::DENY_AMPLIFICATION_SHADER_ROOT_ACCESS,
        Stage::Mesh => RootFlags::DENY_MESH_SHADER_ROOT_ACCESS,
        _ => RootFlags::empty(),
    }
}
