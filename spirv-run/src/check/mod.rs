//! The checks. They look at each op after it has run, so a run without them pays nothing.

mod access;
mod finding;
mod shadow;
mod taint;

pub(crate) use finding::{Cause, Fault, Finding, Findings, Sink};

use self::{
    access::Shadows,
    taint::{Taint, Taints},
};
use crate::{
    code::{Action, Op, Purpose},
    kernel::{Class, Kernel, Widths},
    lanes::{self, LANES, Mask, Slot},
    machine::{Batch, Machine, Space, shuffle_source},
    options::Checks,
    outcome::Kind,
};

/// An op that has just run.
pub(crate) struct Step<'a> {
    pub op: &'a Op,
    pub batch: &'a Batch,
    pub space: Space<'a>,
    pub lanes: Mask,
    /// The lanes in which SPIR-V may have left the result open.
    pub open: Mask,
}

#[derive(Clone)]
pub(crate) struct Checker {
    checks: Checks,
    subgroup_size: usize,
    /// One for each batch.
    taints: Vec<Taints>,
    at_launch: Taints,
    /// The slots that a launch resets.
    variables: std::ops::Range<usize>,
    shadows: Shadows,
    /// What the last op did wrong.
    pub faults: Vec<Fault>,
}

impl Checker {
    pub fn new(machine: Machine<'_>) -> Self {
        let Machine {
            program,
            stage,
            options,
            ..
        } = machine;
        let at_launch = Taints::new(&program.code);
        Self {
            checks: options.checks,
            subgroup_size: stage.subgroup_size as usize,
            taints: vec![at_launch.clone(); (stage.unit_size() as usize).div_ceil(LANES)],
            at_launch,
            variables: match program.purpose {
                Purpose::Debugging => 0..program.code.slot_count,
                Purpose::Speed | Purpose::Checks => program.code.variable_slots.clone(),
            },
            shadows: Shadows::new(machine),
            faults: Vec::new(),
        }
    }

    pub fn launch(&mut self, unit: u64) {
        for taints in &mut self.taints {
            taints.0[self.variables.clone()].copy_from_slice(&self.at_launch.0[self.variables.clone()]);
        }
        self.shadows.launch(unit);
    }

    pub fn pass_barrier(&mut self) {
        self.shadows.clock.pass_barrier();
    }

    /// Whether some memory was too large to be watched for races.
    pub fn is_incomplete(&self) -> bool {
        self.shadows.pages_left == 0
    }

    /// Whether a slot of the invocation at `local` holds a value.
    pub fn is_defined(&self, slot: Slot, local: u32) -> bool {
        !lanes::has(
            self.taints[local as usize / LANES].0[slot.index()].lanes,
            local as usize % LANES,
        )
    }

    /// Whether a byte of a shared variable holds a value.
    pub fn is_shared_defined(&self, space: Space<'_>, variable: u32, offset: u32) -> bool {
        self.shadows.is_defined(space, variable, offset)
    }

    fn taints(&mut self, step: &Step<'_>) -> &mut Taints {
        &mut self.taints[step.batch.first as usize / LANES]
    }

    /// Helpers are left out, since nothing that they do is seen.
    fn report(&mut self, step: &Step<'_>, fault: Fault) {
        let lanes = fault.lanes & !step.batch.helpers;
        if lanes != 0 && self.checks.has(fault.cause.kind()) {
            self.faults.push(Fault { lanes, ..fault });
        }
    }

    #[inline]
    fn reaches(&mut self, step: &Step<'_>, taint: Taint, sink: Sink, region: Option<u32>) {
        if taint.lanes != 0 {
            let other = Some((taint.origin.unwrap_or(step.op.site), None));
            self.report(
                step,
                Fault {
                    cause: Cause::Uninitialized(sink),
                    lanes: taint.lanes,
                    region,
                    other,
                },
            );
        }
    }

    pub fn after(&mut self, step: &Step<'_>) {
        let &Step { op, batch, lanes, .. } = step;
        let (results, operands) = step.space.program.code.results_and_operands(op);
        let mut taint = self.taints(step).of(operands, lanes);
        let mut open = step.open & lanes;
        match &op.action {
            Action::AllLanes(_, kernel) => {
                let word = |slot: &Slot, lane: usize| u64::from(batch.slots[slot.index()].0[lane]);
                let values = |lane: usize| {
                    std::array::from_fn(|index| operands.get(index).map_or(0, |slot| word(slot, lane)))
                };
                open = lanes::filter(open, |lane| kernel.apply(values(lane), Widths::WORD).is_none());
                if taint.lanes != 0 {
                    taint = self.refine(step, kernel, operands, taint);
                }
                if kernel.class == Class::Float {
                    let nans = batch.slots[results[0].index()].which(|bits| f32::from_bits(bits).is_nan());
                    self.find_nan(step, nans & lanes & !taint.lanes, Widths::WORD, values);
                }
            }
            Action::EachLane(kernel, widths) if kernel.class == Class::Float => {
                let wide = |halves: &[Slot], lane: usize| {
                    lanes::wide(
                        &batch.slots,
                        halves[0],
                        *halves.get(1).unwrap_or(&Slot::ZERO),
                        lane,
                    )
                };
                let values = |lane: usize| {
                    std::array::from_fn(|index| {
                        operands.chunks(2).nth(index).map_or(0, |pair| wide(pair, lane))
                    })
                };
                let nans = lanes::filter(lanes & !taint.lanes, |lane| {
                    Widths::both(widths.result).float(wide(results, lane)).is_nan()
                });
                self.find_nan(step, nans, *widths, values);
            }
            &Action::Move { is_output } => {
                if is_output {
                    self.reaches(step, taint, Sink::Output, None);
                }
                return self.taints(step).0[results[0].index()].replace(taint, lanes);
            }
            Action::Decide => self.reaches(step, taint, Sink::Branch, None),
            Action::Load(_)
            | Action::Store(_)
            | Action::Atomic(..)
            | Action::ReadTexel
            | Action::WriteTexel => return self.access(step),
            Action::Scan(scan) if taint.lanes != 0 => {
                let size = scan.cluster.map_or(LANES, |size| size as usize);
                let tainted = taint.lanes;
                taint.lanes = lanes::filter(lanes, |lane| {
                    tainted >> (lane - lane % size) & lanes::first(size) != 0
                });
            }
            Action::Shuffle if taint.lanes != 0 => {
                let [value, wanted] =
                    [0, 1].map(|index| self.taints(step).of(&operands[index..=index], lanes));
                let source = |lane: usize| {
                    shuffle_source(lane, batch.slots[operands[1].index()].0[lane], self.subgroup_size)
                };
                taint.lanes = wanted.lanes
                    | lanes::filter(lanes, |lane| {
                        source(lane).is_some_and(|source| lanes::has(value.lanes, source))
                    });
            }
            &Action::QuadPick { keep, set } if taint.lanes != 0 => {
                let tainted = taint.lanes;
                taint.lanes = lanes::filter(lanes, |lane| {
                    lanes::has(tainted, lane & usize::from(keep) | usize::from(set))
                });
            }
            Action::SubgroupBarrier => self
                .shadows
                .clock
                .pass_subgroup_barrier(lanes::each(lanes).map(|lane| batch.first + lane as u32)),
            _ => {}
        }
        self.taints(step).set(
            results,
            taint
                .or(Taint {
                    lanes: open,
                    origin: None,
                })
                .through(op.site),
            lanes,
        );
    }

    /// Leaves out the lanes in which an operand that was never written makes no difference.
    fn refine(&mut self, step: &Step<'_>, kernel: &Kernel, operands: &[Slot], taint: Taint) -> Taint {
        let taints = self.taints(step);
        let lanes_with = |slot: &Slot, value: u32| step.batch.slots[slot.index()].which(|own| own == value);
        match (kernel.class, operands) {
            (Class::Select, &[test, yes, no]) => {
                let refusers = lanes_with(&test, 0);
                taints
                    .of(&[test], step.lanes)
                    .or(taints.of(&[yes], step.lanes & !refusers))
                    .or(taints.of(&[no], step.lanes & refusers))
            }
            (Class::DecidedBy(value), _) => taint.within(!operands.iter().fold(0, |decided, slot| {
                decided | lanes_with(slot, value) & !taints.0[slot.index()].lanes
            })),
            _ => taint,
        }
    }

    #[inline]
    fn find_nan(
        &mut self,
        step: &Step<'_>,
        nans: Mask,
        widths: Widths,
        operands: impl Fn(usize) -> [u64; 4],
    ) {
        if nans != 0 && self.checks.has(Kind::Nan) {
            let lanes = lanes::filter(nans, |lane| {
                !operands(lane)
                    .into_iter()
                    .any(|operand| widths.float(operand).is_nan())
            });
            self.report(
                step,
                Fault {
                    cause: Cause::Nan,
                    lanes,
                    region: None,
                    other: None,
                },
            );
        }
    }
}
