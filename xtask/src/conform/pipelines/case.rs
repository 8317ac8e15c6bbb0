//! One draw and its picture: how the stages are translated, and how the pixels are judged.

use std::{fmt, fs, ops::Range};

use anyhow::{Context, Result, ensure};
use ash::vk;
use shader_common::{DriverValueKind, Feature, Interface, Register, Stage};
use vsir::{Options, Target, Translation};

use super::{
    draw::draw,
    pipeline::{SIDE, State},
    vulkan::{Features, Vulkan},
};
use crate::workspace;

const SHADERS: &str = "xtask/src/conform/pipelines/shaders";
const TOLERANCE: f32 = 1e-3;

pub(super) const LAYERS: u32 = 2;
pub(super) const CLEAR: Vector = [0.5, 0.25, 0.125, 2.0];

pub(super) type Vector = [f32; 4];
/// A position and a colour.
pub(super) type Vertex = [Vector; 2];

pub(super) struct Case {
    pub name: &'static str,
    /// Files of `shaders/`, in the pipeline's order.
    pub stages: &'static [&'static str],
    /// Text to replace in them.
    pub edits: &'static [(&'static str, &'static str)],
    pub options: fn(&mut Options),
    /// Whether the case means anything under these choices.
    pub suits: fn(Variant) -> bool,
    pub root_signature: Option<&'static str>,
    /// All root constants that are pushed, in the signature's order.
    pub root_constants: &'static [f32],
    /// A buffer's rows, or the texels of a square texture. Other constant buffers hold zeros.
    pub resources: &'static [(Stage, Register, &'static [Vector])],
    /// If there are any, each texture is a square of these, and each sampler passes what is less.
    pub depths: &'static [f32],
    /// The words of a driver value that has slots.
    pub driver_value: fn(DriverValueKind, u32) -> Option<Vec<u32>>,
    pub topology: vk::PrimitiveTopology,
    pub control_points: u32,
    pub front_face: vk::FrontFace,
    /// Left, top, width and height, in pixels.
    pub viewports: &'static [Vector],
    pub blend: Option<[vk::BlendFactor; 2]>,
    pub vertices: &'static [Vertex],
    pub indices: Option<&'static [u32]>,
    pub base_vertex: u32,
    pub instances: Range<u32>,
    /// The rows of each layer, from the top, with a letter for each pixel. A dot is clear, as is all that follows.
    pub picture: &'static str,
    /// The colour of a letter at a pixel's centre.
    pub paint: fn(char, [f32; 2]) -> Vector,
}

/// The choices that must not change the picture.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    pub target: Target,
    pub linked: bool,
    pub flip_y: bool,
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let linking = if self.linked { "linked" } else { "unlinked" };
        write!(
            f,
            "{}, {linking}, {}",
            self.target,
            if self.flip_y {
                "flip_y"
            } else {
                "negative viewport"
            }
        )
    }
}

fn read(name: &'static str) -> Result<String> {
    fs::read_to_string(workspace::root().join(SHADERS).join(name)).context(name)
}

impl Case {
    pub(super) fn run(&self, vulkan: &mut Vulkan, variant: Variant) -> Result<()> {
        let stages = self.translate(variant)?;
        let mut features: Features = stages
            .iter()
            .flat_map(|stage| &stage.interface.features)
            .copied()
            .collect();
        // To build a scene takes more than to trace it.
        if features.contains(&Feature::RayQuery) {
            features.extend([Feature::BufferDeviceAddress, Feature::KhrBufferDeviceAddress]);
        }
        let viewport = |&[x, top, width, height]: &Vector| {
            let (y, height) = if variant.flip_y {
                (top, height)
            } else {
                (top + height, -height)
            };
            vk::Viewport {
                x,
                y,
                width,
                height,
                min_depth: 0.0,
                max_depth: 1.0,
            }
        };
        let state = State {
            flags: vk::PipelineCreateFlags::empty(),
            topology: self.topology,
            control_points: self.control_points,
            attributes: (size_of::<Vertex>() / size_of::<Vector>()) as u32,
            front_face: self.front_face,
            viewports: &self.viewports.iter().map(viewport).collect::<Vec<_>>(),
            blend: self.blend,
        };
        let instance = vulkan.instance.clone();
        self.judge(&vulkan.validated(&features, |device| draw(&instance, device, self, &stages, &state))?)
    }

    pub(super) fn contents(&self, stage: Stage, register: Register) -> &[Vector] {
        let found = self
            .resources
            .iter()
            .find(|entry| (entry.0, entry.1) == (stage, register));
        found.map_or(&[], |entry| entry.2)
    }

    pub(super) fn mesh_shader(&self) -> Option<&'static str> {
        self.stages.iter().copied().find(|name| name.ends_with(".ms.ll"))
    }

    /// A pixel shader is linked to the mesh shader before it.
    fn mesh_interface(&self, target: Target) -> Result<Option<Interface>> {
        let Some(name) = self.mesh_shader() else {
            return Ok(None);
        };
        Ok(Some(
            vsir::translate(read(name)?.as_bytes(), &Options::new(target))?.interface,
        ))
    }

    /// From the last stage to the first, since a linked stage needs the one after it.
    fn translate(
        &self,
        Variant {
            target,
            linked,
            flip_y,
        }: Variant,
    ) -> Result<Vec<Translation>> {
        let (mut stages, mut unused_edits) = (Vec::<Translation>::new(), self.edits.to_vec());
        let root_signature = self.root_signature.map(str::parse).transpose()?;
        for name in self.stages.iter().rev() {
            let text = read(name)?;
            unused_edits.retain(|(old, _)| !text.contains(old));
            let text = self
                .edits
                .iter()
                .fold(text, |text, (old, new)| text.replace(old, new));
            let next = stages.first().map(|next| &next.interface);
            let mut options = Options {
                flip_y,
                linked,
                // Only a Direct3D shader that flips y must be told that another stage follows.
                rasterized: !flip_y
                    || linked
                    || name.ends_with(".tgsi")
                    || next.is_none_or(|next| next.stage == Stage::Pixel),
                next_stage: next.filter(|_| linked).cloned(),
                previous_stage: if next.is_none() {
                    self.mesh_interface(target)?
                } else {
                    None
                },
                root_signature: root_signature.clone(),
                ..Options::new(target)
            };
            (self.options)(&mut options);
            stages.insert(0, vsir::translate(text.as_bytes(), &options).context(name)?);
        }
        ensure!(
            unused_edits.is_empty(),
            "these edits change nothing: {unused_edits:?}"
        );
        Ok(stages)
    }

    fn judge(&self, pixels: &[Vector]) -> Result<()> {
        let side = SIDE as usize;
        ensure!(
            self.picture.split_whitespace().all(|row| row.len() == side),
            "the picture has a ragged row"
        );
        let letters = self
            .picture
            .split_whitespace()
            .flat_map(str::chars)
            .chain(std::iter::repeat('.'));
        let (mut first_fault, mut map) = (None, String::new());
        for (at, (found, letter)) in pixels.iter().zip(letters).enumerate() {
            let (x, y, layer) = (at % side, at / side % side, at / side / side);
            let wanted = if letter == '.' {
                CLEAR
            } else {
                (self.paint)(letter, [x, y].map(|at| at as f32 + 0.5))
            };
            let is_right = found
                .iter()
                .zip(wanted)
                .all(|(found, wanted)| (found - wanted).abs() <= TOLERANCE);
            if !is_right && first_fault.is_none() {
                first_fault = Some(format!(
                    "pixel ({x}, {y}) of layer {layer} is {found:?}, not {wanted:?}"
                ));
            }
            map.push_str(if x == 0 { " " } else { "" });
            map.push(match is_right {
                true => letter,
                false if *found == CLEAR => '-',
                false => '!',
            });
        }
        first_fault.map_or(Ok(()), |fault| {
            Err(anyhow::anyhow!("{fault} (- is missing, ! is wrong):\n   {map}"))
        })
    }
}
