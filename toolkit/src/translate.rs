//! From a shader in any form to code in a language.

use shader_common::Interface;
pub use vsir::Language;
use vsir::{Options, Target};

use crate::{Error, ErrorKind, Kind, Result, Source, json};

/// A translated shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    /// A SPIR-V module.
    Spirv(Vec<u32>),
    /// Source text.
    Text(String),
}

impl Code {
    /// The code as a file holds it.
    pub fn into_bytes(self) -> Vec<u8> {
        match self {
            Self::Spirv(words) => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
            Self::Text(text) => text.into_bytes(),
        }
    }
}

/// Code, and all that is needed to build a pipeline around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Translation {
    /// In the translator's language.
    pub code: Code,
    /// Its bindings, inputs, outputs and needs.
    pub interface: Interface,
}

/// Translates many shaders to one language. It keeps its buffers, so use one for each thread.
#[derive(Debug)]
pub struct Translator {
    inner: vsir::Translator,
    language: Language,
}

impl Translator {
    /// A language that implies a target overrides the one in the options.
    pub fn new(mut options: Options, language: Language) -> Self {
        options.target = language.target().unwrap_or(options.target);
        Self {
            inner: vsir::Translator::new(options),
            language,
        }
    }

    /// Its options, to be changed between shaders.
    pub fn options_mut(&mut self) -> &mut Options {
        self.inner.options_mut()
    }

    /// Translates one shader, whose format is recognised from its bytes.
    pub fn translate(&mut self, bytes: &[u8]) -> Result<Translation> {
        let source = Source::evident(bytes);
        let bytes = source.as_ref().map_or(bytes, Source::bytes);
        if let Some(kind @ Kind::CHeader) = source.as_ref().map(Source::kind) {
            return Err(kind.is_not("one shader"));
        }

        let refused = |error| refusal(error, bytes);
        let (code, interface) = match self.language {
            Language::Spirv => {
                let translation = self.inner.translate(bytes).map_err(refused)?;
                (Code::Spirv(translation.spirv), translation.interface)
            }
            #[cfg(feature = "naga")]
            Language::Wgsl if Kind::evident(bytes) == Some(Kind::Spirv) => {
                return through_naga(bytes, self.inner.options());
            }
            Language::Wgsl => {
                let source = self.inner.translate_to_wgsl(bytes).map_err(refused)?;
                (Code::Text(source.text), source.interface)
            }
            Language::Hlsl => {
                let text = self.inner.translate_to_hlsl(bytes).map_err(refused)?;
                // It has the original's registers and signatures.
                let interface = crate::inspect::interfaces(bytes)?.into_iter().next();
                (
                    Code::Text(text),
                    interface.ok_or_else(|| Kind::Container.is_not("one shader"))?,
                )
            }
            other => {
                return Err(Error::new(
                    ErrorKind::Untranslatable,
                    format_args!("{other} is not written here"),
                ));
            }
        };
        Ok(Translation { code, interface })
    }
}

/// A SPIR-V module as WGSL, with the `Interface` of its first entry point.
#[cfg(feature = "naga")]
fn through_naga(bytes: &[u8], options: &Options) -> Result<Translation> {
    let module = spirv_types::Module::parse_with_limits(bytes, &options.limits)?;
    let interface = module.reflect()?.interfaces()?.into_iter().next();
    let interface = interface.ok_or_else(|| Kind::Spirv.is_not("a module that has an entry point"))?;
    let code = Code::Text(vsir::spirv_to_wgsl(module.words())?);
    Ok(Translation { code, interface })
}

/// The translator knows fewer formats than this crate, which can often say what the input is instead.
pub(crate) fn refusal(error: vsir::Error, bytes: &[u8]) -> Error {
    let error = Error::from(error);
    match Kind::evident(bytes) {
        Some(kind) if error.kind() == ErrorKind::Unrecognised => kind.is_not("a shader that is translated"),
        _ => error,
    }
}

/// Whether a file that is met in a folder is one to translate. SPIR-V and packs may be an earlier run's output.
pub fn is_translatable(source: &Source<'_>) -> bool {
    match source.kind() {
        Kind::Container => !source
            .container()
            .is_ok_and(|it| it.format() == dxcontainer::Format::RootSignature),
        Kind::Listing | Kind::DxilListing | Kind::Tgsi(_) | Kind::Direct3d9(_) | Kind::CHeader => true,
        Kind::Spirv | Kind::SpirvText | Kind::RootSignature(_) => false,
        #[cfg(feature = "bincode")]
        Kind::Pack => false,
    }
}

/// The `Interface` of a neighbouring stage, for [`Options::next_stage`]: from its JSON, or by translating it.
pub fn stage_interface(bytes: &[u8], options: &Options) -> Result<Interface> {
    if Kind::evident(bytes).is_none() && json::is_object(bytes) {
        return json::read(bytes);
    }

    let options = Options {
        next_stage: None,
        previous_stage: None,
        runtime_formats: true,
        native_wgsl: true,
        ..options.clone()
    };
    // On wgpu both languages give a stage the same inputs, and WGSL can say more.
    let language = if options.target == Target::Wgpu {
        Language::Wgsl
    } else {
        Language::Spirv
    };
    Ok(Translator::new(options, language).translate(bytes)?.interface)
}
