//! Steps one invocation.
//!
//! A run on one thread always goes the same way. So every command replays the invocation's workgroup from
//! its start, and pauses it at the right place; going back is no different from going on.

mod lines;
mod trace;
mod view;

use std::{
    collections::BTreeMap,
    ops::ControlFlow::{Break, Continue},
};

use spirv_types::shader_common::{Register, Severity};
pub use trace::TracedLine;
pub(crate) use trace::Tracer;
pub use view::Observed;
pub(crate) use view::View;

use self::lines::Visits;
use crate::{
    bind::Object,
    check::{Cause, Checker},
    code::{Action, Purpose, Region, SiteId},
    error::Result,
    job::Job,
    machine::{Budget, Event, Follower, Machine, Worker},
    options::Options,
    outcome::{Place, Report},
    prepare::{Prepared, prepare},
    program::Program,
    report::report,
    shader::Shader,
};

/// Where [`Debugger::resume`] stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breakpoint {
    /// Each time that the invocation comes to this line, or to the first after it that has code.
    Line(u32),
    /// The line of the instruction with this result id.
    Id(u32),
    /// Each time that the invocation makes a NaN.
    Nan,
}

/// Why the invocation has stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It has come to its first line.
    Start,
    /// It has taken the steps that were asked for.
    Step,
    /// It has come to the breakpoint with this number.
    Breakpoint(u32),
    /// It has done something wrong on this line.
    Report(Box<Report>),
    /// It has ended.
    End,
}

/// Where the invocation has stopped, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    /// Why.
    pub reason: Reason,
    /// The line that runs next. For a report or a NaN its own line, and at the end the last that ran.
    pub place: Place,
}

/// How many lines the invocation has come to, and how many findings it has had on the last.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    lines: u64,
    findings: u64,
}

/// The memory and the invocations of a run at one moment.
#[derive(Clone)]
struct State {
    objects: Vec<Object>,
    worker: Worker,
}

/// How far a replay goes.
#[derive(Clone, Copy)]
struct Goal {
    /// It stops at the first line from this one on that is within at most `depth` functions.
    line: u64,
    depth: u32,
    /// Breakpoints and errors after this stop it too.
    heeds_after: Option<Position>,
}

/// A paused run, which follows one invocation. [`Shader::debug`] makes one.
pub struct Debugger {
    shader: Shader,
    options: Options,
    prepared: Prepared,
    invocation: [u32; 3],
    unit: u64,
    local: u32,
    /// As the invocation's workgroup starts.
    start: State,
    now: State,
    position: Position,
    site: SiteId,
    stop: Stop,
    /// With their lines; a NaN's has none.
    breakpoints: BTreeMap<u32, Option<u32>>,
    last_breakpoint: u32,
}

impl Debugger {
    pub(crate) fn new(shader: Shader, job: &Job, options: Options) -> Result<Self> {
        let prepared = prepare(&shader, job, Purpose::Debugging)?;
        let (invocation, unit, local) = prepared.locate(job.follow, "follow")?;
        let start = state_before(&prepared, &options, unit);
        let mut debugger = Self {
            shader,
            options,
            prepared,
            invocation,
            unit,
            local,
            now: start.clone(),
            start,
            position: Position::default(),
            site: SiteId(0),
            stop: Stop {
                reason: Reason::End,
                place: Place::default(),
            },
            breakpoints: BTreeMap::new(),
            last_breakpoint: 0,
        };
        debugger.go_to_start();
        Ok(debugger)
    }

    /// What was made up because the job left it out.
    pub fn made_up(&self) -> Vec<String> {
        self.prepared.notes()
    }

    /// The keys of the job that the shader has no use for.
    pub fn warnings(&self) -> &[String] {
        &self.prepared.warnings
    }

    /// Where the invocation is.
    pub fn stop(&self) -> &Stop {
        &self.stop
    }

    /// Runs `count` lines, into calls.
    pub fn step(&mut self, count: u64) -> &Stop {
        self.replay(Goal {
            line: self.position.lines.saturating_add(count.max(1)),
            depth: u32::MAX,
            heeds_after: Some(self.position),
        })
    }

    /// Runs one line, over calls.
    pub fn step_over(&mut self) -> &Stop {
        let symbols = &self.prepared.program.symbols;
        let depth = symbols.frames[symbols[self.site].frame as usize].depth;
        self.replay(Goal {
            line: self.position.lines + 1,
            depth,
            heeds_after: Some(self.position),
        })
    }

    /// Goes back `count` lines, or to the first.
    pub fn back(&mut self, count: u64) -> &Stop {
        // From within a line, or from the end, the first step back is to that line's start.
        let from = self.position.lines + u64::from(self.position.findings > 0);
        self.replay(Goal {
            line: from.saturating_sub(count),
            depth: u32::MAX,
            heeds_after: None,
        })
    }

    /// Runs to a breakpoint, to an error of this invocation, or to its end.
    pub fn resume(&mut self) -> &Stop {
        self.replay(Goal {
            line: u64::MAX,
            depth: 0,
            heeds_after: Some(self.position),
        })
    }

    /// Goes to the start of another invocation. Breakpoints stay.
    pub fn switch(&mut self, invocation: [u32; 3]) -> Result<&Stop> {
        let (_, unit, local) = self.prepared.locate(Some(invocation), "switch")?;
        if unit != self.unit {
            self.start = state_before(&self.prepared, &self.options, unit);
        }
        (self.invocation, self.unit, self.local) = (invocation, unit, local);
        self.go_to_start();
        Ok(&self.stop)
    }

    /// Gives the breakpoint's number, which counts up from 1, and its line. The error says why it has none.
    pub fn add_breakpoint(&mut self, breakpoint: Breakpoint) -> Result<(u32, Option<u32>), String> {
        let program = &self.prepared.program;
        let line = match breakpoint {
            Breakpoint::Nan => None,
            Breakpoint::Line(wanted) => {
                let marks = program
                    .code
                    .ops
                    .iter()
                    .filter(|op| matches!(op.action, Action::Line { .. }));
                let line = marks
                    .filter_map(|op| self.line(op.site))
                    .filter(|&line| line >= wanted)
                    .min();
                Some(line.ok_or(format!("there is no code on line {wanted} or after it"))?)
            }
            Breakpoint::Id(id) => {
                let definition = program
                    .symbols
                    .definitions
                    .iter()
                    .find(|definition| definition.id == id);
                Some(
                    definition
                        .and_then(|definition| self.line(definition.site))
                        .ok_or(format!("no instruction of the code defines %{id}"))?,
                )
            }
        };
        self.last_breakpoint += 1;
        self.breakpoints.insert(self.last_breakpoint, line);
        Ok((self.last_breakpoint, line))
    }

    /// False if there is no breakpoint with this number.
    pub fn delete_breakpoint(&mut self, number: u32) -> bool {
        self.breakpoints.remove(&number).is_some()
    }

    /// Deletes every breakpoint.
    pub fn delete_breakpoints(&mut self) {
        self.breakpoints.clear();
    }

    /// A variable or `%ID`, with any members, indices and swizzle, as in `lights[1].colour.xy`. The error
    /// says what is not there.
    pub fn value(&self, path: &str) -> Result<Observed, String> {
        self.view().value(path)
    }

    /// The names of the running function's variables.
    pub fn locals(&self) -> Vec<&str> {
        self.view().names(false)
    }

    /// The names of the globals that are no resource, input or output: a translated shader's registers.
    pub fn registers(&self) -> Vec<&str> {
        self.view().registers()
    }

    /// As [`Self::value`], for a buffer or a constant that [`Shader::set_buffer_types`] has named. `None` if
    /// there is no such name.
    pub fn constant(&self, path: &str) -> Option<Result<Observed, String>> {
        self.view().constant(self.shader.layouts.as_ref()?, path)
    }

    /// A word of what is bound to a translated shader's register, if it has that many.
    pub fn word(&self, register: Register, index: usize) -> Option<u32> {
        let program = &self.prepared.program;
        let Region::Bound(number) = program
            .regions
            .get(*program.symbols.registers.get(&register)? as usize)?
        else {
            return None;
        };
        Some(
            self.now.objects[*number as usize]
                .memory
                .words()
                .get(index)?
                .load(std::sync::atomic::Ordering::Relaxed),
        )
    }

    /// Each running function's name and place, from the innermost.
    pub fn backtrace(&self) -> Vec<(String, Place)> {
        let program = &self.prepared.program;
        let frame = |site: SiteId| {
            Some(&program.symbols.frames[program.symbols[site].frame as usize])
                .filter(|frame| frame.depth > 0)
        };
        let sites = std::iter::successors(Some(self.site), |&site| frame(site).map(|frame| frame.call));
        sites
            .map_while(|site| {
                Some((
                    frame(site)?.function.clone(),
                    self.shader.place(program, site, self.invocation),
                ))
            })
            .collect()
    }

    /// The text of a line of the file that the invocation is in.
    pub fn text(&self, line: u32) -> Option<&str> {
        self.shader.listing.text(
            &self.shader.module,
            self.prepared.program.symbols[self.site].line?,
            line,
        )
    }

    fn view(&self) -> View<'_> {
        View::new(
            &self.prepared.program,
            &self.now.objects,
            &self.now.worker,
            self.local,
            self.site,
        )
    }

    fn line(&self, site: SiteId) -> Option<u32> {
        self.prepared.program.symbols[site]
            .line
            .map(|line| self.shader.listing.number(&self.shader.module, line))
    }

    fn go_to_start(&mut self) {
        if self
            .replay(Goal {
                line: 1,
                depth: u32::MAX,
                heeds_after: None,
            })
            .reason
            == Reason::Step
        {
            self.stop.reason = Reason::Start;
        }
    }

    fn breakpoint_at(&self, line: Option<u32>) -> Option<Reason> {
        self.breakpoints
            .iter()
            .find(|&(_, &own)| own == line)
            .map(|(&number, _)| Reason::Breakpoint(number))
    }

    fn replay(&mut self, goal: Goal) -> &Stop {
        let State { objects, mut worker } = self.start.clone();
        let program = &self.prepared.program;
        let mut visits = Visits::default();
        let mut position = Position::default();
        let mut site = SiteId(0);
        let mut reason = None;
        let mut watch = |event: Event, view: &View<'_>| {
            let is_heeded = |position: Position| goal.heeds_after.is_some_and(|after| position > after);
            reason = match event {
                Event::Line { starts_loop } if visits.is_new(&program.symbols, view.site, starts_loop) => {
                    position = Position {
                        lines: position.lines + 1,
                        findings: 0,
                    };
                    let depth = program.symbols.frames[program.symbols[view.site].frame as usize].depth;
                    let breakpoint = || {
                        self.line(view.site)
                            .and_then(|line| self.breakpoint_at(Some(line)))
                            .filter(|_| is_heeded(position))
                    };
                    (position.lines >= goal.line && depth <= goal.depth)
                        .then_some(Reason::Step)
                        .or_else(breakpoint)
                }
                Event::Found(finding) => {
                    position.findings += 1;
                    match finding.cause {
                        _ if !is_heeded(position) => None,
                        Cause::Nan => self.breakpoint_at(None),
                        _ => Some(report(&finding, &self.shader, program, &objects, &self.options))
                            .filter(|report| report.severity == Severity::Error)
                            .map(|report| Reason::Report(Box::new(report))),
                    }
                }
                Event::Line { .. } | Event::Stored { .. } => return Continue(()),
            };
            site = view.site;
            if reason.is_some() { Break(()) } else { Continue(()) }
        };
        let budget = Budget::new(1);
        let machine = Machine {
            objects: &objects,
            ..self.prepared.machine(&self.options, &budget)
        };
        _ = worker.run_unit(
            machine,
            self.unit,
            Some(&mut Follower {
                unit: self.unit,
                local: self.local,
                watch: &mut watch,
            }),
        );

        position.findings += u64::from(reason.is_none());
        self.stop = Stop {
            reason: reason.unwrap_or(Reason::End),
            place: self.shader.place(program, site, self.invocation),
        };
        self.position = position;
        self.site = site;
        self.now = State { objects, worker };
        &self.stop
    }
}

/// Runs the units before `unit`, if the shader can see what they write.
fn state_before(prepared: &Prepared, options: &Options, unit: u64) -> State {
    let objects = prepared.objects.clone();
    let budget = Budget::new(if reads_what_it_writes(&prepared.program) {
        unit
    } else {
        0
    });
    let machine = Machine {
        objects: &objects,
        ..prepared.machine(options, &budget)
    };
    let mut worker = Worker::new(machine, Some(Checker::new(machine)));
    worker.run_all(machine, 1, None);
    State { objects, worker }
}

fn reads_what_it_writes(program: &Program) -> bool {
    let reads = program.code.ops.iter().filter(|op| {
        matches!(
            op.action,
            Action::Load(_) | Action::Atomic(..) | Action::ReadTexel
        )
    });
    let mut regions = reads.map(|op| {
        program
            .code
            .constants
            .get(program.code.results_and_operands(op).1[1].index())
    });
    regions.any(
        |region| match region.map(|&region| program.regions.get(region as usize)) {
            Some(Some(&Region::Bound(number))) => program.is_written[number as usize],
            Some(_) => false,
            None => program.is_written.contains(&true),
        },
    )
}
