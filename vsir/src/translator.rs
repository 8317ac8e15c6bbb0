//! The way from bytes to code: a front end, the passes, a back end.

use std::borrow::Cow;

use shader_common::{Interface, Limit, Stage};

use crate::{
    Bounds, Format, Options, Result, Source, Target,
    back::{source::Planter, spirv::Backend, wgsl},
    front::Frontends,
    ir::{self, BlockProgram, Builder, Program},
    pass::{
        derivatives::Hoister,
        flatten::{Flattener, Names},
        follow, link, resource_arrays, wgpu,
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

/// Translates one shader to WGSL, for WebGPU and wgpu. The options' target is taken to be [`Target::Wgpu`].
///
/// ```
/// # #[cfg(feature = "sm4")] {
/// let wgsl = vsir::translate_to_wgsl(b"cs_5_0\ndcl_thread_group 8, 8, 1\nret\n", &vsir::Options::default())?;
/// assert!(wgsl.text.contains("@workgroup_size(8, 8, 1)"));
/// assert_eq!(wgsl.interface.workgroup_size, Some([8, 8, 1]));
/// # }
/// # Ok::<(), vsir::Error>(())
/// ```
pub fn translate_to_wgsl(bytes: &[u8], options: &Options) -> Result<Source> {
    Buffers::default().translate(bytes, &for_wgpu(options))
}

fn for_wgpu(options: &Options) -> Cow<'_, Options> {
    let mut options = Cow::Borrowed(options);
    if options.target != Target::Wgpu {
        options.to_mut().target = Target::Wgpu;
    }
    options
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
pub fn compile(program: Program, options: &Options) -> Result<Translation> {
    compile_to(program, options)
}

/// As [`compile`], to WGSL. The program must have been lifted for [`Target::Wgpu`].
pub fn compile_to_wgsl(program: Program, options: &Options) -> Result<Source> {
    compile_to(program, &for_wgpu(options))
}

fn compile_to<T: Output>(mut program: Program, options: &Options) -> Result<T> {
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
    T::compile(&mut Compiler::default(), &mut program, options, false)
}

/// Translates many shaders. It keeps its buffers, so that a warm one allocates only what it returns.
#[derive(Debug)]
pub struct Translator {
    options: Options,
    buffers: Box<Buffers>,
    /// Made when it is first needed.
    #[cfg(feature = "sm4")]
    decompiler: Option<Box<crate::hlsl::Decompiler>>,
}

impl Translator {
    /// A translator that has these options.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            buffers: Box::default(),
            #[cfg(feature = "sm4")]
            decompiler: None,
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

    /// As [`translate`](Self::translate), to WGSL. The options' target is taken to be [`Target::Wgpu`].
    pub fn translate_to_wgsl(&mut self, bytes: &[u8]) -> Result<Source> {
        self.buffers.translate(bytes, &for_wgpu(&self.options))
    }

    /// As [`translate_to_hlsl`](crate::translate_to_hlsl).
    #[cfg(feature = "sm4")]
    pub fn translate_to_hlsl(&mut self, bytes: &[u8]) -> Result<String> {
        self.decompiler.get_or_insert_default().run(bytes, &self.options)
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
    fn translate<T: Output>(&mut self, bytes: &[u8], options: &Options) -> Result<T> {
        options.limits.check(Limit::InputBytes, bytes.len())?;
        let format = Format::of(bytes)?;
        self.frontends.run(format, bytes, options, &mut self.builder)?;
        let program = self.builder.close();
        debug_assert_eq!(ir::verify(program).map_err(|error| error.to_string()), Ok(()));
        let is_trusted = matches!(
            format,
            Format::Container | Format::Assembly | Format::DxilAssembly
        );
        let locate = |at| self.frontends.locate(at);
        let mut translation = T::compile(&mut self.compiler, program, options, is_trusted)
            .map_err(|error| error.relocated(locate))?;
        for warning in &mut translation.interface_mut().warnings {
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
    /// Made when it is first needed.
    wgsl: Option<Box<(Planter, wgsl::Backend)>>,
}

impl Default for Compiler {
    fn default() -> Self {
        Self {
            hoister: Hoister::default(),
            flattener: Flattener::default(),
            blocks: BlockProgram::empty(Stage::Vertex),
            backend: Backend::default(),
            wgsl: None,
        }
    }
}

impl Compiler {
    /// Runs the passes, which leave the program in `blocks`. Gives whether the code must guard its accesses.
    #[inline(always)]
    fn prepare(&mut self, program: &mut Program, options: &Options, is_trusted: bool) -> Result<bool> {
        if options.target == Target::Wgpu {
            wgpu::adapt(program);
        }
        self.hoister.run(program, options);
        if let Some(previous) = &options.previous_stage {
            follow::follow(program, previous)?;
        }
        link::link(&mut program.declarations, options)?;
        let names = if options.block_names {
            Names::Given
        } else {
            Names::Omitted
        };
        self.flattener
            .run(program, &mut self.blocks, names, &options.limits)?;
        Ok(match options.bounds {
            Bounds::Auto => !(is_trusted && options.target.profile().robust_access),
            bounds => bounds == Bounds::Code,
        })
    }
}

/// What a back end gives.
trait Output: Sized {
    fn compile(
        compiler: &mut Compiler,
        program: &mut Program,
        options: &Options,
        is_trusted: bool,
    ) -> Result<Self>;

    fn interface_mut(&mut self) -> &mut Interface;
}

impl Output for Translation {
    #[inline(always)]
    fn compile(
        compiler: &mut Compiler,
        program: &mut Program,
        options: &Options,
        is_trusted: bool,
    ) -> Result<Self> {
        let guards = compiler.prepare(program, options, is_trusted)?;
        let translation = compiler.backend.run(&mut compiler.blocks, options, guards);
        compiler.blocks.trade_pools(program);
        translation
    }

    fn interface_mut(&mut self) -> &mut Interface {
        &mut self.interface
    }
}

impl Output for Source {
    fn compile(
        compiler: &mut Compiler,
        program: &mut Program,
        options: &Options,
        is_trusted: bool,
    ) -> Result<Self> {
        options
            .limits
            .check(Limit::Registers, program.declarations.register_temps())?;
        resource_arrays::split(program, options)?;
        wgpu::drop_point_size(&mut program.declarations);
        let guards = compiler.prepare(program, options, is_trusted)?;

        // The tree is made from the structured form, and the plan from the blocks. They share one set of pools.
        let (planter, backend) = &mut **compiler.wgsl.get_or_insert_default();
        compiler.blocks.trade_pools(program);
        let tree = planter.grow(program, wgsl::STYLE)?;
        compiler.blocks.trade_pools(program);
        let source = backend.run(&mut compiler.blocks, tree, options, guards);
        compiler.blocks.trade_pools(program);
        source
    }

    fn interface_mut(&mut self) -> &mut Interface {
        &mut self.interface
    }
}
