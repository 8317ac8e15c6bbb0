//! Bind groups, from resources that are given by name or by register.

use vsir::shader_common::{Interface, Register, RegisterClass, Stage};
use wgpu::util::DeviceExt;

use crate::{DriverValues, Layout, Result, Slot};

/// What the source shader calls a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key<'a> {
    /// Its name, in every stage.
    Name(&'a str),
    /// Its register in every stage, as in Direct3D 12.
    Register(Register),
    /// Its register in one stage, as in Direct3D 9 and 11.
    InStage(Stage, Register),
}

impl Key<'_> {
    pub(crate) fn fits(self, stage: Stage, register: Option<Register>, name: Option<&str>) -> bool {
        match self {
            Self::Name(wanted) => name == Some(wanted),
            Self::Register(wanted) => register == Some(wanted),
            Self::InStage(wanted_stage, wanted) => stage == wanted_stage && register == Some(wanted),
        }
    }
}

impl<'a> From<&'a str> for Key<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl From<Register> for Key<'_> {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<(Stage, Register)> for Key<'_> {
    fn from((stage, register): (Stage, Register)) -> Self {
        Self::InStage(stage, register)
    }
}

/// Resources on their way into bind groups. What no stage uses is ignored, and a later one replaces an earlier.
#[derive(Debug)]
#[must_use = "`finish` makes the bind groups"]
pub struct Bindings<'a> {
    device: &'a wgpu::Device,
    layout: &'a Layout,
    interfaces: Vec<&'a Interface>,
    resources: Vec<(Key<'a>, wgpu::BindingResource<'a>)>,
    values: DriverValues,
}

impl<'a> Bindings<'a> {
    pub(crate) fn new(device: &'a wgpu::Device, layout: &'a Layout, interfaces: Vec<&'a Interface>) -> Self {
        Self {
            device,
            layout,
            interfaces,
            resources: Vec::new(),
            values: DriverValues::new(),
        }
    }

    /// Binds any resource, such as a part of a buffer.
    pub fn resource(mut self, key: impl Into<Key<'a>>, resource: wgpu::BindingResource<'a>) -> Self {
        self.resources.push((key.into(), resource));
        self
    }

    /// Binds a whole buffer.
    pub fn buffer(self, key: impl Into<Key<'a>>, buffer: &'a wgpu::Buffer) -> Self {
        self.resource(key, buffer.as_entire_binding())
    }

    /// Binds a texture.
    pub fn texture(self, key: impl Into<Key<'a>>, view: &'a wgpu::TextureView) -> Self {
        self.resource(key, wgpu::BindingResource::TextureView(view))
    }

    /// Binds a sampler.
    pub fn sampler(self, key: impl Into<Key<'a>>, sampler: &'a wgpu::Sampler) -> Self {
        self.resource(key, wgpu::BindingResource::Sampler(sampler))
    }

    /// Gives what only the draw knows. Each stage that needs some gets a small buffer of them, unless a buffer is
    /// bound to its `driver` register.
    pub fn driver_values(self, values: DriverValues) -> Self {
        Self { values, ..self }
    }

    /// The bind groups, or an error that names what is missing.
    pub fn finish(self) -> Result<BindGroups> {
        let driver = Register::new(RegisterClass::Driver, 0);
        let mut driver_buffers = Vec::new();
        for interface in &self.interfaces {
            if self.find(interface.stage, driver, None).is_some() {
                continue;
            }
            if let Some(contents) = self.values.to_bytes(interface)? {
                let buffer = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                    label: Some("driver values"),
                    contents: &contents,
                    usage: wgpu::BufferUsages::UNIFORM,
                });
                driver_buffers.push((interface.stage, buffer));
            }
        }

        let find = |slot: &Slot| {
            let made = driver_buffers
                .iter()
                .find(|(stage, _)| (*stage, driver) == (slot.stage, slot.register));
            let made = made.map(|(_, buffer)| buffer.as_entire_binding());
            made.or_else(|| self.find(slot.stage, slot.register, slot.name.as_deref()))
        };
        self.layout.bind(self.device, find).map(BindGroups)
    }

    fn find(
        &self,
        stage: Stage,
        register: Register,
        name: Option<&str>,
    ) -> Option<wgpu::BindingResource<'a>> {
        let found = self
            .resources
            .iter()
            .rfind(|(key, _)| key.fits(stage, Some(register), name));
        found.map(|(_, resource)| resource.clone())
    }
}

/// Bind groups 0, 1 and so on.
#[derive(Clone, Debug)]
pub struct BindGroups(pub Vec<wgpu::BindGroup>);

impl BindGroups {
    /// Sets them all for the draws that follow.
    pub fn set_for_draws(&self, pass: &mut wgpu::RenderPass<'_>) {
        for (set, group) in (0..).zip(&self.0) {
            pass.set_bind_group(set, group, &[]);
        }
    }

    /// Sets them all for the dispatches that follow.
    pub fn set_for_dispatches(&self, pass: &mut wgpu::ComputePass<'_>) {
        for (set, group) in (0..).zip(&self.0) {
            pass.set_bind_group(set, group, &[]);
        }
    }
}
