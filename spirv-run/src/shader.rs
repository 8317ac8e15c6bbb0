//! The library's front door.

use std::ops::ControlFlow;

use spirv_types::{
    Module,
    shader_common::{Interface, Stage as StageKind, buffers::BufferTypes},
};

use crate::{
    bind::Layouts,
    check::Checker,
    code::{Purpose, SiteId},
    debug::{Debugger, TracedLine, Tracer},
    error::Result,
    job::Job,
    listing::Listing,
    machine::{Budget, Follower, Machine, Worker},
    options::{Checks, Options},
    outcome::{Outcome, Place, Written},
    prepare::{Prepared, prepare},
    program::Program,
    report::report,
    stage::Grid,
};

/// A SPIR-V module that can be run.
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) module: Module<'static>,
    pub(crate) source: Option<Interface>,
    pub(crate) layouts: Option<Layouts>,
    pub(crate) listing: Listing,
}

impl From<Module<'static>> for Shader {
    fn from(module: Module<'static>) -> Self {
        Self {
            listing: Listing::new(&module),
            module,
            source: None,
            layouts: None,
        }
    }
}

impl Shader {
    /// A module from its words.
    pub fn new(words: &[u32]) -> Result<Self> {
        let bytes: Vec<[u8; 4]> = words.iter().map(|word| word.to_le_bytes()).collect();
        Self::from_bytes(bytes.as_flattened())
    }

    /// A module from a file's bytes, in either byte order.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Module::parse(bytes)?.into())
    }

    /// A module that was translated from another format, with the translation's interface.
    ///
    /// A job may then name registers and semantics, and the result has the source's signature. The buffer of
    /// driver values is filled in, and an access outside a resource is only a warning.
    pub fn translated(words: &[u32], interface: &Interface) -> Result<Self> {
        Ok(Self {
            source: Some(interface.clone()),
            ..Self::new(words)?
        })
    }

    /// Gives the source's names and types for what a translated shader's buffers hold. A job's `members`
    /// and [`Debugger::constant`] then use them.
    pub fn set_buffer_types(&mut self, types: &BufferTypes) -> Result<()> {
        self.layouts = Some(Layouts::new(types)?);
        Ok(())
    }

    /// Whether the module says which line of a source each instruction comes from.
    pub fn has_lines(&self) -> bool {
        self.listing.has_lines
    }

    /// Gives the text that the module's lines refer to, in place of any that it carries. For a module without
    /// lines, that is its assembly, with an instruction to a line.
    #[must_use]
    pub fn with_source_text(mut self, text: impl Into<String>) -> Self {
        self.listing.set_text(text.into());
        self
    }

    /// Runs a job with every check.
    pub fn run(&self, job: &Job) -> Result<Outcome> {
        self.run_with(job, &Options::default())
    }

    /// Runs a job.
    pub fn run_with(&self, job: &Job, options: &Options) -> Result<Outcome> {
        let is_checked = options.checks != Checks::NONE;
        let prepared = prepare(
            self,
            job,
            if is_checked {
                Purpose::Checks
            } else {
                Purpose::Speed
            },
        )?;
        let budget = Budget::new(prepared.stage.units());
        let machine = prepared.machine(options, &budget);
        let workers = if is_checked {
            vec![run_checked(machine, None)]
        } else {
            run_unchecked(machine)
        };
        Ok(self.outcome(prepared, &workers, options))
    }

    /// Runs a job, and tells `each_line` of every line that the followed invocation runs.
    pub fn trace(
        &self,
        job: &Job,
        options: &Options,
        mut each_line: impl FnMut(TracedLine),
    ) -> Result<Outcome> {
        let prepared = prepare(self, job, Purpose::Debugging)?;
        let budget = Budget::new(prepared.stage.units());
        let (invocation, unit, local) = prepared.locate(job.follow, "follow")?;
        let mut tracer = Tracer::new(self, invocation, &mut each_line);
        let mut watch = |event, view: &crate::debug::View<'_>| {
            tracer.note(event, view);
            ControlFlow::Continue(())
        };
        let worker = run_checked(
            prepared.machine(options, &budget),
            Some(&mut Follower {
                unit,
                local,
                watch: &mut watch,
            }),
        );
        tracer.flush();
        Ok(self.outcome(prepared, &[worker], options))
    }

    /// Starts to step a job, before the first line of the followed invocation.
    pub fn debug(&self, job: &Job, options: &Options) -> Result<Debugger> {
        Debugger::new(self.clone(), job, options.clone())
    }

    /// `job` with what it leaves out written in: a job to start from.
    pub fn complete(&self, job: &Job) -> Result<Job> {
        let Prepared {
            kind,
            program,
            stage,
            made_up,
            ..
        } = prepare(self, job, Purpose::Speed)?;
        let mut job = job.clone();
        job.resources.extend(
            made_up
                .into_iter()
                .filter(|made_up| !made_up.is_shared)
                .map(|made_up| (made_up.key, made_up.resource)),
        );
        if job.inputs.is_empty() && job.triangles.is_none() {
            job.inputs = stage.default_inputs(&program, self.source.as_ref());
        }
        match stage.grid {
            Grid::Groups(dispatch) if kind == StageKind::Kernel => {
                job.dispatch = None;
                job.global.get_or_insert_with(|| {
                    (0..3)
                        .map(|axis| dispatch.groups[axis] * dispatch.size[axis])
                        .collect()
                });
                job.local = Some(dispatch.size.to_vec());
            }
            Grid::Groups(dispatch) => (job.dispatch, job.global) = (Some(dispatch.groups), None),
            Grid::Vertices { vertices, instances } => {
                (job.vertices, job.instances) = (Some(vertices), Some(instances))
            }
            Grid::Pixels(raster) => job.target = Some(raster.target),
        }
        Ok(job)
    }

    pub(crate) fn place(&self, program: &Program, site: SiteId, invocation: [u32; 3]) -> Place {
        self.listing
            .place(&self.module, program.symbols[site], invocation)
    }

    fn outcome(&self, prepared: Prepared, workers: &[Worker], options: &Options) -> Outcome {
        let made_up = prepared.notes();
        let Prepared {
            kind,
            program,
            objects,
            stage,
            mut warnings,
            ..
        } = prepared;
        // Several workers run only without checks, where the one report is of what ended the run.
        let findings = workers
            .iter()
            .map(|worker| &worker.findings.list)
            .filter(|list| !list.is_empty());
        let findings = findings.min_by_key(|list| [2, 1, 0].map(|axis| list[0].invocation[axis]));
        if workers
            .iter()
            .any(|worker| worker.checker.as_ref().is_some_and(Checker::is_incomplete))
        {
            warnings
                .push("the shader touches too much memory for all of it to be checked for races".to_owned());
        }
        Outcome {
            stage: kind,
            steps: workers.iter().map(|worker| worker.steps).sum(),
            reports: findings
                .into_iter()
                .flatten()
                .map(|finding| report(finding, self, &program, &objects, options))
                .collect(),
            resources: objects
                .into_iter()
                .filter_map(|object| {
                    Some(Written {
                        scalar: object.result?,
                        bytes: object.memory.to_bytes(),
                        key: object.key,
                    })
                })
                .collect(),
            outputs: stage.into_outputs(),
            made_up,
            warnings,
        }
    }
}

impl Prepared {
    pub fn machine<'a>(&'a self, options: &'a Options, budget: &'a Budget) -> Machine<'a> {
        Machine {
            program: &self.program,
            objects: &self.objects,
            stage: &self.stage,
            options,
            budget,
        }
    }

    /// An invocation, or else the first, with its unit and its place there.
    pub fn locate(&self, invocation: Option<[u32; 3]>, key: &str) -> Result<([u32; 3], u64, u32)> {
        let invocation = invocation.unwrap_or_else(|| self.stage.first_invocation());
        let missing = || crate::Error::job(key, format!("the job has no invocation {invocation:?}"));
        self.stage
            .locate(invocation)
            .map(|(unit, local)| (invocation, unit, local))
            .ok_or_else(missing)
    }

    /// A sentence on each thing that was made up.
    pub fn notes(&self) -> Vec<String> {
        self.made_up
            .iter()
            .map(|made_up| format!("`{}` is {}", made_up.key, made_up.description))
            .collect()
    }
}

fn run_checked(machine: Machine<'_>, follower: Option<&mut Follower<'_>>) -> Worker {
    let mut worker = Worker::new(machine, Some(Checker::new(machine)));
    worker.run_all(machine, 1, follower);
    worker
}

fn run_unchecked(machine: Machine<'_>) -> Vec<Worker> {
    let work = |threads: usize| {
        let mut worker = Worker::new(machine, None);
        worker.run_all(machine, threads, None);
        worker
    };
    #[cfg(feature = "threads")]
    if machine.stage.units() > 1 {
        let cores = machine
            .options
            .threads
            .or_else(|| std::thread::available_parallelism().ok());
        let threads = cores.map_or(1, usize::from).min(machine.stage.units() as usize);
        return std::thread::scope(|scope| {
            // A thread that cannot be started leaves its share to the others.
            let start = |_| {
                std::thread::Builder::new()
                    .spawn_scoped(scope, move || work(threads))
                    .ok()
            };
            let others: Vec<_> = (1..threads).filter_map(start).collect();
            let own = work(threads);
            let join = |other: std::thread::ScopedJoinHandle<'_, Worker>| {
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            others.into_iter().map(join).chain([own]).collect()
        });
    }
    vec![work(1)]
}
