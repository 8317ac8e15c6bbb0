//! What Direct3D's views have beyond their memory: counters, formats, and an order among pixels.

use shader_common::{Code, Dimension, ImageFormat, Limits, Location, RegisterClass, ScalarType, Stage};

use super::Table;
use crate::{
    Error, Options, Result,
    ir::{
        Buffer, Builder, ConstantBuffer, Image, Mask, Op, Operand, Register, Resource, ResourceId,
        ResourceKind,
    },
};

/// A buffer that is addressed by the byte.
pub(crate) const RAW: ResourceKind = ResourceKind::Buffer(Buffer::of_words(0));

/// AMD's AGS library declares a UAV in this space. Its atomics there are other instructions in disguise.
const AGS_SPACE: u32 = 0x7fff_0ade;

pub(crate) fn refuse_vendor_extension(register: shader_common::Register) -> Result<()> {
    if register.space == AGS_SPACE && register.class == RegisterClass::UnorderedAccess {
        return Err(Error::unsupported(
            "an intrinsic of AMD's AGS (a UAV in space 0x7fff0ade)",
        ));
    }
    Ok(())
}

#[cold]
pub(crate) fn buffer_feedback() -> Error {
    Error::unsupported("feedback from a tiled raw or structured buffer, which Vulkan does not give,")
}

/// The image that an operand names, if it names one.
pub(crate) fn image_of<'a>(out: &'a mut Builder, view: &Operand) -> Option<&'a mut Image> {
    let Register::Resource(id, _) = view.register else {
        return None;
    };
    match &mut out.declarations_mut().resources[id.index()].kind {
        ResourceKind::Image(image) => Some(image),
        _ => None,
    }
}

/// Gives a UAV the one format that Direct3D 11.0 can load: a single 32-bit channel.
///
/// Later devices load more, and games count on that. So this is only for a target that must have a format.
pub(crate) fn restrict_format(image: &mut Image) {
    image.format = Some(match image.scalar {
        ScalarType::U32 => ImageFormat::R32UI,
        ScalarType::I32 => ImageFormat::R32I,
        _ => ImageFormat::R32F,
    });
}

/// Whether Direct3D defines a sample, a gather, a fetch or a level's query of this texture. It runs the
/// others all the same, and may give anything.
pub(crate) fn is_defined(op: Op, compares: bool, image: &Image) -> bool {
    if op == Op::Fetch {
        return image.dimension != Dimension::Cube;
    }

    let can_filter = image.dimension != Dimension::Buffer && !image.multisampled;
    let can_gather = matches!(image.dimension, Dimension::D2 | Dimension::Cube);
    let can_compare = image.dimension != Dimension::D3 && image.scalar == ScalarType::F32;
    can_filter && (can_gather || op != Op::Gather) && (can_compare || !compares)
}

/// Direct3D lets an index go past a constant buffer's declared rows, into whatever data is bound. A target
/// that wants all of a block to be bound cannot follow, so there the caller is told.
#[inline]
pub(crate) fn warn_of_short_buffers(out: &mut Builder, options: &Options) {
    const SHORT_BUFFER: Code = Code::new("short-constant-buffer");
    if options.target.profile().oversized_blocks || options.whole_constant_buffers {
        return;
    }

    let program = out.close();
    let mut is_indexed = vec![false; program.declarations.resources.len()];
    for operand in &program.operands {
        if let Register::Constant { buffer, row, .. } = operand.register {
            is_indexed[buffer.index()] |= row.relative.is_some();
        }
    }
    for at in (0..is_indexed.len()).filter(|&at| is_indexed[at]) {
        let Resource { register, kind, .. } = program.declarations.resources[at];
        if let ResourceKind::ConstantBuffer(ConstantBuffer { rows }) = kind
            && rows < ConstantBuffer::MAX_ROWS
        {
            let message = format!(
                "an index past the {rows} declared rows of {register} gives 0, and not the bound data; \
                 the option `whole_constant_buffers` reaches all of it"
            );
            program
                .declarations
                .warn(SHORT_BUFFER, Location::Unknown, message);
        }
    }
}

/// Which way a counter goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// Gives the value from before the step.
    Up,
    /// Gives the value from after the step.
    Down,
}

impl Step {
    pub(crate) fn emit(self, out: &mut Builder, destination: Operand, counter: Operand) {
        let zero = Operand::u32(0);
        match self {
            Self::Up => out.emit(
                Op::AtomicAdd,
                &[destination, counter, zero, zero, Operand::u32(1)],
            ),
            Self::Down => {
                let minus_one = Operand::u32(u32::MAX);
                let old = out.compute(Op::AtomicAdd, Mask::X, &[counter, zero, zero, minus_one]);
                out.emit(Op::IAdd, &[destination, old.splat(0), minus_one]);
            }
        }
    }
}

/// The UAVs' counters. Each is a buffer of one word, with a binding of its own.
#[derive(Debug, Default)]
pub(crate) struct Counters {
    /// By the UAV's id.
    by_owner: Table<ResourceId>,
}

impl Counters {
    /// Starts another shader.
    pub(crate) fn clear(&mut self) {
        self.by_owner.clear();
    }

    /// Steps the counter of the UAV that `view` names.
    pub(crate) fn step(
        &mut self,
        out: &mut Builder,
        destination: Operand,
        view: Operand,
        step: Step,
        limits: &Limits,
    ) -> Result<()> {
        let Register::Resource(owner, element) = view.register else {
            return Err(Error::invalid("only a buffer has a counter"));
        };
        let register = Register::Resource(self.counter_of(out, owner, limits)?, element);
        let counter = Operand { register, ..view };

        step.emit(out, destination, counter);
        Ok(())
    }

    /// Append buffers do not declare their counter, so it is declared when it is first used.
    pub(crate) fn counter_of(
        &mut self,
        out: &mut Builder,
        owner: ResourceId,
        limits: &Limits,
    ) -> Result<ResourceId> {
        if let Some(counter) = self.by_owner.get(owner.0) {
            return Ok(counter);
        }

        let view = &out.declarations().resources[owner.index()];
        if !matches!(view.kind, ResourceKind::Buffer(_)) {
            return Err(Error::invalid("only a buffer has a counter"));
        }
        if !view.is_writable() {
            return Err(Error::invalid("only a UAV has a counter"));
        }

        let register = shader_common::Register {
            class: RegisterClass::Counter,
            ..view.register
        };
        let counter = out.resource(Resource {
            count: view.count,
            ..Resource::new(register, RAW)
        });
        self.by_owner.insert(owner.0, counter, limits)?;
        Ok(counter)
    }

    /// Names each counter after its UAV.
    pub(crate) fn name(&self, resources: &mut [Resource]) {
        for (owner, counter) in self.by_owner.iter() {
            let name = resources[owner as usize].name.as_ref();
            resources[counter.index()].name = name.map(|name| dxcontainer::counter_name(name));
        }
    }
}

/// Rasterizer-ordered views. Vulkan orders one stretch of the entry point, so that is made the whole of it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Interlock {
    is_open: bool,
}

impl Interlock {
    /// Makes a UAV rasterizer-ordered, before any code is written. Outside pixel shaders it means nothing.
    pub(crate) fn order(&mut self, out: &mut Builder, view: ResourceId) -> Result<()> {
        if out.declarations().stage != Stage::Pixel {
            return Ok(());
        }
        out.declarations_mut().resources[view.index()].coherent = true;
        self.open(out)
    }

    /// Starts the ordered stretch, unless it has been started.
    pub(crate) fn open(&mut self, out: &mut Builder) -> Result<()> {
        if !self.is_open {
            if out.instruction_count() > 0 {
                return Err(Error::invalid(
                    "a rasterizer-ordered view is declared after the code has begun",
                ));
            }
            out.emit(Op::BeginInterlock, &[]);
            self.is_open = true;
        }
        Ok(())
    }

    /// Goes before each return from the entry point.
    pub(crate) fn leave(self, out: &mut Builder) {
        if self.is_open {
            out.emit(Op::EndInterlock, &[]);
        }
    }
}
