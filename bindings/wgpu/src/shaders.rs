//! The translated and linked stages of one pipeline, before there is a device.

use vsir::{
    Options, Source,
    shader_common::{Interface, Stage},
};

use crate::{Error, Key, Layout, Program, Result, needs};

/// The stages of one pipeline as WGSL. They tell what to ask of a device, and are then loaded onto it.
#[derive(Clone, Debug)]
pub struct Shaders {
    stages: Vec<Source>,
    nearest_samplers: Vec<Key<'static>>,
}

impl Shaders {
    /// Translates and links a vertex and a pixel shader, each in any format that [`vsir`] takes.
    pub fn render(vertex: &[u8], pixel: &[u8], options: &Options) -> Result<Self> {
        // wgpu wants each output to have its input's type and interpolation, which only the pixel shader states.
        let mut options = Options {
            linked: true,
            ..options.clone()
        };
        let pixel = translate(Stage::Pixel, pixel, &options)?;

        options.next_stage = Some(pixel.interface.clone());
        let vertex = translate(Stage::Vertex, vertex, &options)?;
        Ok(Self::from_sources(vec![vertex, pixel]))
    }

    /// Translates a vertex shader that draws depths alone.
    pub fn depth_only(vertex: &[u8], options: &Options) -> Result<Self> {
        let no_inputs = Interface::new(Stage::Pixel, "main");
        let options = Options {
            linked: true,
            next_stage: Some(no_inputs),
            ..options.clone()
        };
        Ok(Self::from_sources(vec![translate(
            Stage::Vertex,
            vertex,
            &options,
        )?]))
    }

    /// Translates a compute shader.
    pub fn compute(shader: &[u8], options: &Options) -> Result<Self> {
        Ok(Self::from_sources(vec![translate(
            Stage::Compute,
            shader,
            options,
        )?]))
    }

    /// Takes stages that are translated and linked already, in the pipeline's order.
    pub fn from_sources(stages: Vec<Source>) -> Self {
        Self {
            stages,
            nearest_samplers: Vec::new(),
        }
    }

    /// Promises that the sampler bound to `key` takes the nearest texel. Textures that meet no other kind can
    /// then have formats that wgpu does not filter: depths, and floats of 32 bits.
    #[must_use]
    pub fn nearest(mut self, key: impl Into<Key<'static>>) -> Self {
        self.nearest_samplers.push(key.into());
        self
    }

    /// The WGSL and the interface of each stage.
    pub fn stages(&self) -> &[Source] {
        &self.stages
    }

    /// The features that the device must have.
    pub fn features(&self) -> wgpu::Features {
        self.stages
            .iter()
            .map(needs::features)
            .fold(wgpu::Features::empty(), wgpu::Features::union)
    }

    /// wgpu's default limits, raised where the shaders need more.
    pub fn limits(&self) -> wgpu::Limits {
        let mut limits = wgpu::Limits::default();
        for stage in &self.stages {
            needs::raise_limits(&mut limits, stage);
        }
        limits
    }

    /// A request for a device that has those features and limits.
    pub fn device_descriptor(&self) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            required_features: self.features(),
            required_limits: self.limits(),
            ..Default::default()
        }
    }

    /// Makes the modules and the layouts.
    pub fn load(&self, device: &wgpu::Device) -> Result<Program> {
        let interfaces: Vec<_> = self.stages.iter().map(|stage| &stage.interface).collect();
        let layout = Layout::with_nearest(device, &interfaces, &self.nearest_samplers)?;
        Program::new(device, &self.stages, layout)
    }
}

fn translate(stage: Stage, bytes: &[u8], options: &Options) -> Result<Source> {
    // In a browser wgpu hands the text on, and elsewhere naga reads it.
    let options = Options {
        native_wgsl: !cfg!(target_family = "wasm"),
        ..options.clone()
    };
    let source =
        vsir::translate_to_wgsl(bytes, &options).map_err(|cause| Error::Translation { stage, cause })?;
    if source.interface.stage != stage {
        return Err(Error::WrongStage {
            expected: stage,
            found: source.interface.stage,
        });
    }
    Ok(source)
}
