//! WGSL from SPIR-V, written by naga. From any other format, [`translate_to_wgsl`](crate::translate_to_wgsl) does better.

use std::{iter, thread};

use naga::{
    Expression, Handle,
    valid::{Capabilities, ValidationFlags, Validator},
};
use shader_common::{Interface, Sampling, Varying};

use crate::{Target, Translation};

/// Direct3D and OpenGL let a pixel shader sample inside any branch. WGSL does so only when told to.
const ALLOW_ANY_DERIVATIVES: &str = "diagnostic(off, derivative_uniformity);\n\n";

/// How deep an expression may nest before it gets a `let` of its own.
const EXPRESSION_DEPTH: u8 = 12;

/// How deep WGSL's specification promises that braces may nest.
const BRACE_DEPTH: i32 = 127;

/// naga recurses through nested control flow, with frames that a thread's usual stack has no room for.
const STACK_BYTES: usize = 64 << 20;

/// Why a translation has no WGSL form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WgslError {
    /// The translation is for Vulkan. naga might take it, but would change what it computes.
    #[error("WGSL needs a translation for the wgpu target: set the option `target`")]
    WrongTarget,
    /// naga does not take the module.
    #[error("naga refuses the module: {0}")]
    Refused(String),
    /// wgpu takes the module as SPIR-V, but WGSL has no words for some of it.
    #[error("WGSL cannot express this shader: {0}")]
    Inexpressible(String),
}

impl Translation {
    /// The module as WGSL, with the same entry point and [`interface`](Self::interface).
    /// The translation must have been made for [`Target::Wgpu`].
    ///
    /// This is for SPIR-V whose source is gone, as in a pack. A browser may refuse what naga writes, so prefer
    /// [`translate_to_wgsl`](crate::translate_to_wgsl).
    ///
    /// ```
    /// # #[cfg(feature = "sm4")] {
    /// let options = vsir::Options::new(vsir::Target::Wgpu);
    /// let wgsl = vsir::translate(b"cs_5_0\ndcl_thread_group 8, 8, 1\nret\n", &options)?.to_wgsl()?;
    /// assert!(wgsl.contains("@workgroup_size(8, 8, 1)"));
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_wgsl(&self) -> Result<String, WgslError> {
        let (generator, for_wgpu) = (self.spirv.get(2), Target::Wgpu.profile().generator);
        if generator != Some(&for_wgpu) {
            return Err(WgslError::WrongTarget);
        }
        on_large_stack(|| through_naga(&self.spirv, Some(&self.interface)))
    }
}

/// Any SPIR-V module that naga takes, as WGSL.
pub fn spirv_to_wgsl(words: &[u32]) -> Result<String, WgslError> {
    let reflection = spirv_types::Module::from_words(words)
        .ok()
        .and_then(|module| module.reflect().ok());
    let interfaces = reflection
        .and_then(|reflection| reflection.interfaces().ok())
        .unwrap_or_default();
    let only = if let [only] = &interfaces[..] {
        Some(only)
    } else {
        None
    };
    on_large_stack(|| through_naga(words, only))
}

fn on_large_stack(work: impl Fn() -> Result<String, WgslError> + Sync) -> Result<String, WgslError> {
    thread::scope(|scope| {
        match thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, &work)
        {
            Ok(worker) => worker
                .join()
                .unwrap_or_else(|_| Err(WgslError::Refused("it panicked".into()))),
            // WebAssembly has no threads.
            Err(_) => work(),
        }
    })
}

/// `interface` is that of the module's entry point, if it has only one.
fn through_naga(words: &[u32], interface: Option<&Interface>) -> Result<String, WgslError> {
    let as_in_wgpu = naga::front::spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: true,
        block_ctx_dump_prefix: None,
    };
    let mut module = naga::front::spv::Frontend::new(words.iter().copied(), &as_in_wgpu)
        .parse()
        .map_err(|error| WgslError::Refused(with_causes(&error)))?;
    if let Some(interface) = interface {
        restore_sampling(&mut module, interface);
        free_name(&mut module.types, &interface.entry_point);
    }
    module
        .functions
        .iter_mut()
        .for_each(|(_, function)| break_up_expressions(function));

    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| WgslError::Refused(with_causes(error.as_inner())))?;
    let mut text = naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())
        .map_err(|error| WgslError::Inexpressible(with_causes(&error)))?;
    if nests_too_deep(&text) {
        return Err(WgslError::Inexpressible(format!(
            "its blocks nest more than {BRACE_DEPTH} deep"
        )));
    }
    if module
        .entry_points
        .iter()
        .any(|entry| entry.stage == naga::ShaderStage::Fragment)
    {
        text.insert_str(0, ALLOW_ANY_DERIVATIVES);
    }
    Ok(text)
}

/// On reading SPIR-V, naga forgets `Centroid` and `Sample` where the interpolation is the default one.
fn restore_sampling(module: &mut naga::Module, interface: &Interface) {
    let restore = |binding: &mut Option<naga::Binding>, varyings: &[Varying]| {
        let Some(naga::Binding::Location {
            location, sampling, ..
        }) = binding
        else {
            return;
        };
        match varyings
            .iter()
            .filter(|it| it.location == Some(*location))
            .find_map(|it| it.sampling)
        {
            Some(Sampling::Centroid) => *sampling = Some(naga::Sampling::Centroid),
            Some(Sampling::Sample) => *sampling = Some(naga::Sampling::Sample),
            None => {}
        }
    };
    for naga::EntryPoint { function, .. } in &mut module.entry_points {
        function
            .arguments
            .iter_mut()
            .for_each(|input| restore(&mut input.binding, &interface.inputs));
        // A vertex shader that has a varying also has a position, and so returns a structure.
        let Some(result) = &function.result else { continue };
        let mut outputs = module.types[result.ty].clone();
        if let naga::TypeInner::Struct { members, .. } = &mut outputs.inner {
            members
                .iter_mut()
                .for_each(|output| restore(&mut output.binding, &interface.outputs));
        }
        if module.types.get(&outputs).is_none() {
            module.types.replace(result.ty, outputs);
        }
    }
}

/// naga names types first, so a buffer called `main` would make the entry point `main_1`.
fn free_name(types: &mut naga::UniqueArena<naga::Type>, entry_point: &str) {
    let is_rival = |name: &str| name.trim_matches(|c: char| !c.is_ascii_alphabetic()) == entry_point;
    let rivals = types
        .iter()
        .filter(|(_, ty)| ty.name.as_deref().is_some_and(is_rival));
    for (handle, mut ty) in rivals
        .map(|(handle, ty)| (handle, ty.clone()))
        .collect::<Vec<_>>()
    {
        // The arena must not get a type that it already has.
        while types.get(&ty).is_some() {
            ty.name.get_or_insert_default().push_str("Block");
        }
        types.replace(handle, ty);
    }
}

/// naga writes a chain of values that are used once as one expression, by recursion. A long one would overflow
/// the stack here, and pass the nesting limits of WGSL's parsers.
fn break_up_expressions(function: &mut naga::Function) {
    let mut depths: Vec<u8> = Vec::with_capacity(function.expressions.len());
    for (handle, expression) in function.expressions.iter() {
        let of = |operand: &Handle<Expression>| depths.get(operand.index()).copied().unwrap_or(0);
        let depth = match expression {
            Expression::Binary { left, right, .. } => of(left).max(of(right)) + 1,
            Expression::Select {
                condition,
                accept,
                reject,
            } => of(condition).max(of(accept)).max(of(reject)) + 1,
            Expression::Math {
                arg,
                arg1,
                arg2,
                arg3,
                ..
            } => {
                [arg1, arg2, arg3]
                    .into_iter()
                    .flatten()
                    .map(of)
                    .fold(of(arg), u8::max)
                    + 1
            }
            Expression::Compose { components, .. } => components.iter().map(of).max().unwrap_or(0) + 1,
            Expression::Unary { expr: operand, .. }
            | Expression::As { expr: operand, .. }
            | Expression::Derivative { expr: operand, .. }
            | Expression::Relational {
                argument: operand, ..
            }
            | Expression::Splat { value: operand, .. }
            | Expression::Swizzle { vector: operand, .. } => of(operand) + 1,
            // These may be pointers, which are better left in place.
            Expression::AccessIndex { base, .. } => of(base),
            Expression::Access { base, index } => of(base).max(of(index)),
            _ => 0,
        };
        if depth == EXPRESSION_DEPTH {
            function.named_expressions.insert(handle, "partial".to_owned());
        }
        depths.push(depth % EXPRESSION_DEPTH);
    }
}

fn nests_too_deep(text: &str) -> bool {
    let mut depth = 0;
    text.bytes().any(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth > BRACE_DEPTH
    })
}

/// naga's outer errors say only which function is at fault.
fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
