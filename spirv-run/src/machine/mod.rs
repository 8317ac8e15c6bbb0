//! Runs a [`Program`]: a unit of work at a time, in batches of 64 invocations.
//!
//! A unit is a workgroup, 64 vertices, or a tile of pixels. A batch runs until all its lanes have ended or
//! wait at a barrier, and then the unit's next batch does.

mod access;
mod batch;
mod budget;
mod execute;

use std::ops::ControlFlow::{self, Break, Continue};

pub(crate) use access::{Place, Space};
pub(crate) use batch::Batch;
pub(crate) use budget::Budget;
pub(crate) use execute::shuffle_source;

use self::{
    batch::Parked,
    execute::{Active, Surroundings},
};
use crate::{
    bind::Object,
    check::{Cause, Checker, Fault, Finding, Findings, Step},
    code::{Action, Block, Exit, Op, SiteId},
    debug::View,
    lanes::{self, LANES, Mask},
    memory::Memory,
    options::Options,
    program::Program,
    shape::Placed,
    stage::Stage,
};

/// What all workers of a run share.
#[derive(Clone, Copy)]
pub(crate) struct Machine<'a> {
    pub program: &'a Program,
    pub objects: &'a [Object],
    pub stage: &'a Stage,
    pub options: &'a Options,
    pub budget: &'a Budget,
}

/// What happens to the invocation that is followed.
pub(crate) enum Event {
    Line {
        starts_loop: bool,
    },
    Stored {
        placed: Placed,
        offset: u32,
        region: u32,
    },
    Found(Finding),
}

/// Watches one invocation, and may pause the run.
pub(crate) struct Follower<'a> {
    pub unit: u64,
    /// Its place in the unit.
    pub local: u32,
    pub watch: &'a mut dyn FnMut(Event, &View<'_>) -> ControlFlow<()>,
}

/// One thread's state.
#[derive(Clone)]
pub(crate) struct Worker {
    pub batches: Vec<Batch>,
    pub shared: Vec<Memory>,
    published: Vec<u64>,
    pub checker: Option<Checker>,
    pub findings: Findings,
    /// The steps of all invocations together.
    pub steps: u64,
    /// The steps of batches that the budget has not been paid for.
    debt: u64,
}

/// A worker on one unit.
struct Shift<'a, 'f> {
    machine: Machine<'a>,
    worker: &'a mut Worker,
    unit: u64,
    follower: Option<&'a mut Follower<'f>>,
}

impl Worker {
    pub fn new(Machine { program, stage, .. }: Machine<'_>, checker: Option<Checker>) -> Self {
        Self {
            batches: (0..stage.unit_size())
                .step_by(LANES)
                .map(|first| Batch::new(&program.code, first))
                .collect(),
            shared: program
                .shared
                .iter()
                .map(|variable| Memory::zeros(variable.bytes))
                .collect(),
            published: vec![0; stage.unit_size() as usize],
            checker,
            findings: Findings::default(),
            steps: 0,
            debt: 0,
        }
    }

    /// Runs units until none is left, as one of `threads` workers.
    pub fn run_all(&mut self, machine: Machine<'_>, threads: usize, mut follower: Option<&mut Follower<'_>>) {
        for unit in std::iter::from_fn(|| machine.budget.take(threads)).flatten() {
            if self.run_unit(machine, unit, follower.as_deref_mut()).is_break() {
                return machine.budget.stop();
            }
        }
    }

    /// Breaks if the run must end, or if the follower pauses it.
    pub fn run_unit(
        &mut self,
        machine: Machine<'_>,
        unit: u64,
        follower: Option<&mut Follower<'_>>,
    ) -> ControlFlow<()> {
        let mut shift = Shift {
            machine,
            worker: self,
            unit,
            follower: follower.filter(|follower| follower.unit == unit),
        };
        (0..machine.stage.passes()).try_for_each(|pass| shift.run_pass(pass))
    }
}

impl Shift<'_, '_> {
    fn run_pass(&mut self, pass: u32) -> ControlFlow<()> {
        let Machine { program, stage, .. } = self.machine;
        let mut is_launched = false;
        for batch in &mut self.worker.batches {
            is_launched |= stage.launch(program, self.unit, pass, batch);
        }
        self.worker.debt += 1;
        self.settle(0, SiteId(0), 1)?;
        if !is_launched {
            return Continue(());
        }

        let shared_slots: u64 = program
            .shared
            .iter()
            .map(|variable| u64::from(variable.bytes) / 256)
            .sum();
        self.worker.debt +=
            shared_slots + self.worker.batches.len() as u64 * (16 + program.code.variable_slots.len() as u64);
        self.worker.shared.iter_mut().for_each(Memory::clear);
        if let Some(checker) = &mut self.worker.checker {
            checker.launch(self.unit);
        }
        loop {
            (0..self.worker.batches.len()).try_for_each(|batch| self.run_batch(batch))?;
            if !self.pass_barrier()? {
                break;
            }
        }
        self.worker
            .batches
            .iter()
            .for_each(|batch| stage.collect(program, self.unit, batch));
        Continue(())
    }

    /// Lets the parked lanes go on. False if there are none.
    fn pass_barrier(&mut self) -> ControlFlow<(), bool> {
        let batches = &self.worker.batches;
        let Some(first) = batches.iter().find_map(|batch| batch.parked.first().copied()) else {
            return Continue(false);
        };
        if self.worker.checker.is_some() && self.machine.options.checks.has(crate::Kind::DivergentBarrier) {
            let arrived = |batch: &Batch| {
                batch
                    .parked
                    .iter()
                    .filter(|parked| parked.resume == first.resume)
                    .fold(0, |all: Mask, parked| all | parked.lanes)
            };
            let missing = batches
                .iter()
                .map(|batch| batch.launched & !arrived(batch))
                .enumerate()
                .find(|&(_, lanes)| lanes != 0);
            if let Some((batch, lanes)) = missing {
                return self.end_run(batch, first.site, lanes, Cause::DivergentBarrier);
            }
        }
        for batch in &mut self.worker.batches {
            while let Some(parked) = batch.parked.pop() {
                batch.wait(parked.resume, parked.lanes);
            }
        }
        if let Some(checker) = &mut self.worker.checker {
            checker.pass_barrier();
        }
        Continue(true)
    }

    fn run_batch(&mut self, number: usize) -> ControlFlow<()> {
        let Machine {
            program,
            stage,
            options,
            ..
        } = self.machine;
        while let Some((block, lanes)) = self.worker.batches[number].next() {
            let block = &program.code.blocks[block as usize];
            let ops = &program.code.ops[block.ops.clone()];
            let active = Active {
                lanes,
                reach: if stage.has_quads() {
                    whole_quads(lanes)
                } else {
                    lanes
                },
            };
            if self.worker.checker.is_some() {
                ops.iter()
                    .try_for_each(|op| self.run_checked(op, number, active))?;
            } else {
                let (mut surroundings, batch) = self.parts(number);
                ops.iter()
                    .for_each(|op| _ = surroundings.execute(op, batch, active));
            }

            let batch = &mut self.worker.batches[number];
            leave(program, block, batch, lanes);
            let exhausted = batch.count_steps(block.steps, lanes, options.max_steps);
            self.worker.steps += u64::from(block.steps) * u64::from((lanes & !batch.helpers).count_ones());
            self.worker.debt += u64::from(block.cost);
            if exhausted != 0 {
                return self.end_run(number, block.exit_site, exhausted, Cause::StepLimit);
            }
            self.settle(number, block.exit_site, lanes)?;
        }
        Continue(())
    }

    #[inline]
    fn parts(&mut self, batch: usize) -> (Surroundings<'_>, &mut Batch) {
        let Machine {
            program,
            objects,
            stage,
            ..
        } = self.machine;
        let Worker {
            batches,
            shared,
            published,
            ..
        } = self.worker;
        let space = Space {
            program,
            objects,
            shared,
        };
        (
            Surroundings {
                space,
                subgroup_size: stage.subgroup_size as usize,
                published,
            },
            &mut batches[batch],
        )
    }

    #[inline]
    fn settle(&mut self, batch: usize, site: SiteId, lanes: Mask) -> ControlFlow<()> {
        let Machine { budget, options, .. } = self.machine;
        if self.worker.debt < budget::INSTALMENT {
            return Continue(());
        }
        if !budget.pay(std::mem::take(&mut self.worker.debt), options) {
            return self.end_run(batch, site, lanes & lanes.wrapping_neg(), Cause::Budget);
        }
        if budget.is_stopped() {
            Break(())
        } else {
            Continue(())
        }
    }

    #[cold]
    fn end_run<T>(&mut self, batch: usize, site: SiteId, lanes: Mask, cause: Cause) -> ControlFlow<(), T> {
        let fault = Fault {
            cause,
            lanes,
            region: None,
            other: None,
        };
        let finding = self.record(batch, site, &fault, lanes);
        _ = self.tell(site, Event::Found(finding));
        Break(())
    }

    /// Records a fault, and gives it as the first of `lanes` has it.
    fn record(&mut self, batch: usize, site: SiteId, fault: &Fault, lanes: Mask) -> Finding {
        let Machine { program, stage, .. } = self.machine;
        let first = self.worker.batches[batch].first;
        let finding = |lanes: Mask| {
            let invocations = lanes::each(lanes).map(|lane| stage.invocation(self.unit, first + lane as u32));
            Finding::new(
                fault,
                site,
                invocations.min_by_key(|&[x, y, z]| [z, y, x]).unwrap_or_default(),
                stage,
            )
        };
        self.worker.findings.add(
            finding(fault.lanes),
            &program.symbols,
            (self.worker.steps, fault.lanes),
        );
        finding(lanes)
    }

    fn run_checked(&mut self, op: &Op, number: usize, active: Active) -> ControlFlow<()> {
        let (mut surroundings, batch) = self.parts(number);
        let open = surroundings.execute(op, batch, active);

        let Machine { program, objects, .. } = self.machine;
        let Worker {
            batches,
            shared,
            checker: Some(checker),
            ..
        } = self.worker
        else {
            return Continue(());
        };
        let batch = &batches[number];
        checker.after(&Step {
            op,
            batch,
            space: Space {
                program,
                objects,
                shared,
            },
            lanes: active.lanes,
            open,
        });
        if checker.faults.is_empty() && self.follower.is_none() {
            return Continue(());
        }

        let followed = self
            .follower
            .as_ref()
            .and_then(|follower| follower.local.checked_sub(batch.first));
        let followed =
            followed.map_or(0, |lane| Mask::unbounded_shl(1, lane)) & active.lanes & !batch.helpers;
        let operand = |index: usize| {
            batch.slots[program.code.slots(op)[index].index()].0[followed.trailing_zeros() as usize]
        };
        let event = match op.action {
            _ if followed == 0 => None,
            Action::Line { starts_loop } => Some(Event::Line { starts_loop }),
            Action::Stored(placed) => Some(Event::Stored {
                placed,
                offset: operand(0),
                region: operand(1),
            }),
            _ => None,
        };
        for fault in std::mem::take(&mut checker.faults) {
            let finding = self.record(number, op.site, &fault, fault.lanes & followed);
            if fault.lanes & followed != 0 {
                self.tell(op.site, Event::Found(finding))?;
            }
        }
        event.map_or(Continue(()), |event| self.tell(op.site, event))
    }

    fn tell(&mut self, site: SiteId, event: Event) -> ControlFlow<()> {
        let Some(follower) = &mut self.follower else {
            return Continue(());
        };
        (follower.watch)(
            event,
            &View::new(
                self.machine.program,
                self.machine.objects,
                self.worker,
                follower.local,
                site,
            ),
        )
    }
}

pub(crate) fn whole_quads(lanes: Mask) -> Mask {
    const FIRSTS: Mask = Mask::MAX / 15;
    ((lanes | lanes >> 1 | lanes >> 2 | lanes >> 3) & FIRSTS) * 15
}

/// Sends the lanes on from the end of a block.
#[inline]
fn leave(program: &Program, block: &Block, batch: &mut Batch, lanes: Mask) {
    let decider = || program.code.slots(&program.code.ops[block.ops.end - 1]);
    match &block.exit {
        Exit::Jump(target) => batch.wait(*target, lanes),
        Exit::Branch { yes, no } => {
            let refusers = lanes & batch.slots[decider()[0].index()].which(|test| test == 0);
            batch.wait(*no, refusers);
            batch.wait(*yes, lanes & !refusers);
        }
        Exit::Switch { cases, default } => {
            let [low, high] = [0, 1].map(|half| batch.slots[decider()[half].index()]);
            let mut left = lanes;
            while let Some(lane) = lanes::each(left).next() {
                let same =
                    left & low.which(|word| word == low.0[lane]) & high.which(|word| word == high.0[lane]);
                let selector = u64::from(low.0[lane]) | u64::from(high.0[lane]) << 32;
                let case = cases.binary_search_by_key(&selector, |&(value, _)| value);
                batch.wait(case.map_or(*default, |case| cases[case].1), same);
                left &= !same;
            }
        }
        Exit::Barrier(resume) => batch.parked.push(Parked {
            lanes,
            site: block.exit_site,
            resume: *resume,
        }),
        Exit::Return => {}
        Exit::Kill => batch.killed |= lanes,
    }
}
