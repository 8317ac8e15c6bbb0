//! The way from bytes to SPIR-V: a front end, the passes, the back end.

use shader_common::{Interface, Limit, Stage};

use crate::{
    Bounds, Format, Options, Result, Target,
    back::spirv::Backend,
    front::Frontends,
    ir::{self, BlockProgram, Builder, Program},
    pass::{
        derivatives::Hoister,
        flatten::{Flattener, Names},
        link, wgpu,
    },
};

/// A SPIR-V module, and all that is needed to build a pipeline around it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Translation {
    /// The module. Its one entry point is `main`.
    pub spirv: Vec<u32>,
    /// Its bindings, inputs, outputs and needs.
    pub interface: Interface,
}

impl Translation {
    /// The module as a `.spv` file holds it.
    pub fn spirv_bytes(&self) -> Vec<u8> {
        self.spirv.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}

/// Translates one shader, whose format is recognised from its bytes. For many, a [`Translator`] is faster.
pub fn translate(bytes: &[u8], options: &Options) -> Result<Translation> {
    Buffers::default().translate(bytes, options)
}

/// Runs only the front end, and gives the structured program.
pub fn lift(bytes: &[u8], options: &Options) -> Result<Program> {
    lift_with(Builder::new(Stage::Vertex), bytes, options)
}

pub(crate) fn lift_with(mut builder: Builder, bytes: &[u8], options: &Options) -> Result<Program> {
    options.limits.check(Limit::InputBytes, bytes.len())?;
    let mut frontends = Frontends::default();
    frontends.run(Format::of(bytes)?, bytes, options, &mut builder)?;
    let mut program = builder.finish();
    program
        .instructions
        .iter_mut()
        .for_each(|instruction| instruction.location = frontends.locate(instruction.location));
    Ok(program)
}

/// Verifies a program that was built or parsed, and translates it. [`Bounds::Auto`] guards in the code.
pub fn compile(mut program: Program, options: &Options) -> Result<Translation> {
    ir::verify(&program)?;
    let has_captures = program
        .declarations
        .outputs
        .iter()
        .any(|output| output.capture.is_some());
    if options.stream_output.is_some() && options.is_rasterized(program.declarations.stage) && !has_captures {
        return Err(crate::Error::invalid(
            "`stream_output` is for a front end: give it to `lift`, or set each output's `capture`",
        ));
    }
    Compiler::default().run(&mut program, options, false)
}

/// Translates many shaders. It keeps its buffers, so that a warm one allocates only what it returns.
#[derive(Debug)]
pub struct Translator {
    options: Options,
    buffers: Box<Buffers>,
}

impl Translator {
    /// A translator that has these options.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            buffers: Box::default(),
        }
    }

    /// Its options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Its options, to be changed between shaders.
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.options
    }

    /// Translates one shader, whose format is recognised from its bytes.
    /// The result does not depend on what was translated before.
    pub fn translate(&mut self, bytes: &[u8]) -> Result<Translation> {
        self.buffers.translate(bytes, &self.options)
    }
}

#[derive(Debug)]
struct Buffers {
    frontends: Frontends,
    builder: Builder,
    compiler: Compiler,
}

impl Default for Buffers {
    fn default() -> Self {
        Self {
            frontends: Frontends::default(),
            builder: Builder::new(Stage::Vertex),
            compiler: Compiler::default(),
        }
    }
}

impl Buffers {
    fn translate(&mut self, bytes: &[u8], options: &Options) -> Result<Translation> {
        options.limits.check(Limit::InputBytes, bytes.len())?;
        let format = Format::of(bytes)?;
        self.frontends.run(format, bytes, options, &mut self.builder)?;
        let program = self.builder.close();
        debug_assert_eq!(ir::verify(program).map_err(|error| error.to_string()), Ok(()));
        let is_trusted = matches!(format, Format::Container | Format::Assembly);
        let locate = |at| self.frontends.locate(at);
        let mut translation = self
            .compiler
            .run(program, options, is_trusted)
            .map_err(|error| error.relocated(locate))?;
        for warning in &mut translation.interface.warnings {
            warning.location = locate(warning.location);
        }
        Ok(translation)
    }
}

/// All that follows the front end.
#[derive(Debug)]
struct Compiler {
    hoister: Hoister,
    flattener: Flattener,
    blocks: BlockProgram,
    backend: Backend,
}

impl Default for Compiler {
    fn default() -> Self {
        Self {
            hoister: Hoister::default(),
            flattener: Flattener::default(),
            blocks: BlockProgram::empty(Stage::Vertex),
            backend: Backend::default(),
        }
    }
}

impl Compiler {
    #[inline(always)]
    fn run(&mut self, program: &mut Program, options: &Options, is_trusted: bool) -> Result<Translation> {
        if options.target == Target::Wgpu {
            wgpu::adapt(program);
        }
        self.hoister.run(program, options);
        link::link(&mut program.declarations, options)?;
        let names = if options.block_names {
            Names::Given
        } else {
            Names::Omitted
        };
        self.flattener
            .run(program, &mut self.blocks, names, &options.limits)?;
        let guards = match options.bounds {
            Bounds::Auto => !(is_trusted && options.target.profile().robust_access),
            bounds => bounds == Bounds::Code,
        };
        let translation = self.backend.run(&mut self.blocks, options, guards);
        self.blocks.trade_pools(program);
        translation
    }
}
