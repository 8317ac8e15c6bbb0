//! Runs and steps a shader of any format on the CPU.
//!
//! ```
//! let shader = b"cs_5_0\ndcl_uav_raw u0\ndcl_thread_group 1, 1, 1\nstore_raw u0.x, l(4), l(7)\nret\n";
//! let finished = toolkit::run(shader, br#"{"resources": {"u0": {"u32": 0, "count": 2}}}"#)?;
//! assert_eq!(finished.outcome.resources[0].to_vec::<u32>(), [0, 7]);
//! # Ok::<(), toolkit::Error>(())
//! ```

mod direct3d9;
mod job;
mod lines;
mod number;
mod picture;
mod result;
mod session;
mod terms;
mod write_job;

use std::{borrow::Cow, io};

pub use job::{Files, read_job};
pub use picture::png;
pub use result::Finished;
pub use session::{Answer, Session};
use shader_common::{
    Register,
    text::{self, Printable},
};
use spirv_run::{Job, Options, Shader, TracedLine};
use spirv_types::builtins;
pub use write_job::write_job;

use self::{
    lines::Listing,
    number::Shown,
    terms::{Family, Terms},
};
use crate::{Error, ErrorKind, Kind, Result, Source, layout, translate};

/// Runs a shader on a job's JSON with every check. The job cannot name files.
pub fn run(shader: &[u8], job: &[u8]) -> Result<Finished> {
    let no_files = &mut |_: &str| Err(io::Error::other("this job cannot name files"));
    let job = read_job(job, no_files).map_err(Error::about_other_input)?;
    Runner::new(shader, &vsir::Options::default())?.run(&job, &Options::default())
}

/// A shader that is ready to run. An error that is the job's fault is [about the other
/// input](Error::is_about_other_input).
#[derive(Clone, Debug)]
pub struct Runner {
    shader: Shader,
    terms: Terms,
    /// The registers and the sizes of a Direct3D 9 shader's buffers.
    constant_files: Vec<(Register, u64)>,
}

impl Runner {
    /// Reads SPIR-V, or translates any other shader with these options.
    pub fn new(bytes: &[u8], options: &vsir::Options) -> Result<Self> {
        let source = Source::new(bytes)?;
        match source.kind() {
            Kind::Spirv | Kind::SpirvText => Self::of_module(&source),
            Kind::DxilListing => Self::of_dxil_text(source.bytes(), options),
            _ => Self::translating(&source, options),
        }
    }

    /// Bitcode has no lines, so the text is stepped in the listing of what it assembles to.
    fn of_dxil_text(text: &[u8], options: &vsir::Options) -> Result<Self> {
        let container = crate::assemble(text)?.value;
        // A byte of that container is no place for the caller, and the text's own error names none.
        Self::translating(&Source::new(&container)?, options)
            .map_err(|error| vsir::translate(text, options).err().map_or(error, Into::into))
    }

    /// A kernel's calls to OpenCL's builtins are lowered first.
    fn of_module(source: &Source<'_>) -> Result<Self> {
        let module = source.module()?;
        let lowered = builtins::lower(&module)?;
        let is_own_text = source.kind().is_text() && lowered.words() == module.words();
        let mut shader = Shader::from(lowered);
        if is_own_text && !shader.has_lines() {
            shader = shader.with_source_text(text::with_line_feeds(text::decode(source.bytes())));
        }
        Ok(Self {
            shader,
            terms: Terms::default(),
            constant_files: Vec::new(),
        })
    }

    fn translating(source: &Source<'_>, options: &vsir::Options) -> Result<Self> {
        // The result has positions as the source wrote them, and no output that it lacks.
        let mut options = vsir::Options {
            flip_y: false,
            point_size: false,
            ..options.clone()
        };
        options.tgsi.depth_range = vsir::DepthRange::ZeroToOne;
        // The runner's own bounds checks give a report where a guard in the code would give none.
        if options.bounds == vsir::Bounds::Auto {
            options.bounds = vsir::Bounds::Device;
        }
        let refusal = |error| translate::refusal(error, source.bytes());
        let listing = match Listing::of(source) {
            Ok(listing) => listing,
            Err(unlisted) => {
                return Err(vsir::translate(source.bytes(), &options)
                    .err()
                    .map_or(unlisted, refusal));
            }
        };
        let translation =
            vsir::translate_for_debugging(source.bytes(), &options, |location| listing.line_of(location))
                .map_err(refusal)?;

        let family = Family::of(source);
        let results = if family == Family::Dxil {
            listing.results()
        } else {
            Vec::new()
        };
        let mut shader =
            Shader::translated(&translation.spirv, &translation.interface)?.with_source_text(listing.text);
        // Names are a help. A shader whose description of its buffers is damaged still runs.
        if let Ok(Some(types)) = layout::buffer_types(source) {
            _ = shader.set_buffer_types(&types);
        }
        let annotated = listing
            .annotated
            .iter()
            .flat_map(|text| text.lines())
            .map(str::to_owned)
            .collect();
        let constant_files = translation
            .interface
            .bindings
            .iter()
            .filter_map(|binding| binding.register.zip(binding.size))
            .collect();
        Ok(Self {
            shader,
            terms: Terms {
                family,
                annotated,
                results,
            },
            constant_files,
        })
    }

    /// Runs a job.
    pub fn run(&self, job: &Job, options: &Options) -> Result<Finished> {
        Ok(finished(
            self.shader.run_with(&*self.adapted(job)?, options)?,
            job,
        ))
    }

    /// Runs a job, and gives `each_line` the text for every line that the followed invocation runs.
    pub fn trace(&self, job: &Job, options: &Options, mut each_line: impl FnMut(&str)) -> Result<Finished> {
        Ok(finished(
            self.shader.trace(&*self.adapted(job)?, options, |line| {
                each_line(&self.traced(line))
            })?,
            job,
        ))
    }

    /// Starts to step a job.
    pub fn debug(&self, job: &Job, options: &Options) -> Result<Session> {
        Ok(Session {
            debugger: self.shader.debug(&*self.adapted(job)?, options)?,
            terms: self.terms.clone(),
        })
    }

    /// `job` with what it leaves out written in: a job to start from.
    pub fn complete(&self, job: &Job) -> Result<Job> {
        Ok(self.shader.complete(&*self.adapted(job)?)?)
    }

    fn adapted<'j>(&self, job: &'j Job) -> Result<Cow<'j, Job>> {
        Ok(match self.terms.family {
            Family::Direct3d9 => Cow::Owned(direct3d9::gather_constants(job, &self.constant_files)?),
            _ => Cow::Borrowed(job),
        })
    }

    fn traced(&self, line: TracedLine) -> String {
        let text = line
            .place
            .line
            .and_then(|number| self.terms.annotated(number))
            .or(line.place.text.as_deref())
            .unwrap_or_default();
        let mut traced = session::numbered(
            line.place.line,
            &format!("{}{}", "  ".repeat(line.depth as usize), text.trim()),
        ) + "\n";
        for (name, value) in self.terms.stores(line.stores) {
            traced += &format!(
                "{:>5} |     {} = {}\n",
                "",
                Printable(&name),
                Shown(&value, self.terms.guessed_cast())
            );
        }
        traced
    }
}

fn finished(outcome: spirv_run::Outcome, job: &Job) -> Finished {
    Finished {
        outcome,
        target: job.target.unwrap_or(Job::DEFAULT_TARGET),
    }
}

impl From<spirv_run::Error> for Error {
    fn from(error: spirv_run::Error) -> Self {
        use spirv_run::Error as Cause;
        let kind = match error {
            Cause::Module(error) => return error.into(),
            Cause::Job { .. } => return Self::about_other_input(Self::unreadable(error)),
            Cause::Unsupported { .. } => ErrorKind::Untranslatable,
            Cause::TooLarge { .. } => ErrorKind::LimitExceeded,
            _ => ErrorKind::Unreadable,
        };
        Self::new(kind, &error).at(error.location())
    }
}
