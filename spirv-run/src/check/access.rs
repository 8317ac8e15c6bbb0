//! Checks an access to memory: its bounds, what it reads and writes, and whom it races with.

use super::{
    Cause, Checker, Fault, Sink, Step,
    shadow::{Cell, Clock, Content, MOST_PAGES, Shadow},
    taint::Taint,
};
use crate::{
    code::{Action, Part, Region, Role, Variable},
    kernel::{integer::OUTSIDE, ones},
    lanes::{self, LANES, Lanes, Mask},
    machine::{Machine, Space},
    memory::fits,
    outcome::Kind,
};

#[derive(Clone)]
pub(super) struct Shadows {
    pub clock: Clock,
    shared: Vec<Shadow>,
    objects: Vec<Shadow>,
    pub pages_left: usize,
    /// How many workgroups have started. Cells of shared memory from another are stale.
    launch: u32,
}

impl Shadows {
    pub fn new(
        Machine {
            program,
            objects,
            stage,
            ..
        }: Machine<'_>,
    ) -> Self {
        Self {
            clock: Clock::new(stage.unit_size(), stage.subgroup_size),
            shared: vec![Shadow::default(); program.shared.len()],
            objects: vec![Shadow::default(); objects.len()],
            pages_left: MOST_PAGES,
            launch: 0,
        }
    }

    pub fn launch(&mut self, unit: u64) {
        self.launch = self.launch.wrapping_add(1);
        self.clock.launch(unit);
    }

    pub fn is_defined(&self, space: Space<'_>, variable: u32, offset: u32) -> bool {
        let cell = self.shared[variable as usize]
            .get((offset >> cell_shift(space, Region::Shared(variable))) as usize);
        match cell
            .filter(|cell| cell.launch == self.launch)
            .map_or(Content::Unwritten, |cell| cell.content)
        {
            Content::Unwritten => space.program.shared[variable as usize].is_initialized,
            content => content == Content::Defined,
        }
    }
}

/// The logarithm of the bytes in a cell.
fn cell_shift(space: Space<'_>, region: Region) -> u32 {
    let image = if let Region::Bound(number) = region {
        space.objects[number as usize].image.as_ref()
    } else {
        None
    };
    match image {
        Some(image) => image.format.bytes.min(4).ilog2(),
        None if space.program.has_narrow_accesses => 0,
        None => 2,
    }
}

/// One part of an access, in the lanes that share a region and stay within it.
struct Touch<'a> {
    region: u32,
    lanes: Mask,
    offsets: &'a Lanes,
    part: Part,
    writes: bool,
    is_atomic: bool,
    /// What a plain write leaves there.
    values: Option<&'a Lanes>,
    /// The taint of what is written.
    taint: Taint,
}

impl Checker {
    pub(super) fn access(&mut self, step: &Step<'_>) {
        let &Step { op, batch, space, .. } = step;
        let (results, operands) = space.program.code.results_and_operands(op);
        let (pointer, values) = operands.split_at(2);
        let address = self.taints(step).of(pointer, step.lanes);
        self.reaches(step, address, Sink::Address, None);
        self.taints(step).set(results, Taint::default(), step.lanes);

        let offsets = &batch.slots[pointer[0].index()];
        let writes = matches!(
            op.action,
            Action::Store(_) | Action::WriteTexel | Action::Atomic(Some(_), _)
        );
        let mut regions = space.by_region(pointer[1], step.lanes);
        while let Some((region, lanes)) = regions.next(batch) {
            let place = space.place(region);
            let lanes = if writes {
                place.writers(batch, lanes)
            } else {
                lanes
            };
            let mut outside = 0;
            let mut touch = |this: &mut Self, part: Part, values: Option<&Lanes>, taint: Taint| {
                let room = place.bytes().checked_sub(part.bytes.into());
                let within = room.map_or(0, |room| {
                    lanes & offsets.which(|offset| offset.wrapping_add(part.offset) <= room)
                });
                outside |= lanes & !within;
                let is_atomic = matches!(op.action, Action::Atomic(..));
                this.touch(
                    step,
                    &Touch {
                        region,
                        lanes: within,
                        offsets,
                        part,
                        writes,
                        is_atomic,
                        values,
                        taint,
                    },
                )
            };
            match &op.action {
                Action::Load(parts) => {
                    for (&part, result) in parts.iter().zip(results) {
                        let read = touch(self, part, None, Taint::default());
                        self.taints(step).0[result.index()].replace(read.through(op.site), lanes);
                    }
                }
                Action::Store(parts) => {
                    for (&part, &value) in parts.iter().zip(values) {
                        let taint = self.taints(step).of(&[value], lanes);
                        touch(self, part, Some(&batch.slots[value.index()]), taint);
                    }
                }
                Action::Atomic(kernel, widths) => {
                    let taint = self.taints(step).of(values, lanes);
                    let overwrites =
                        kernel.is_some_and(|kernel| kernel.class == crate::kernel::Class::Overwrite);
                    for (result, offset) in results.iter().zip([0, 4]) {
                        let part = Part {
                            offset,
                            bytes: (widths.result / 8).min(4),
                        };
                        let old = self.peek(step, region, offsets, part, lanes).through(op.site);
                        touch(self, part, None, if overwrites { taint } else { taint.or(old) });
                        self.taints(step).0[result.index()].replace(old, lanes);
                    }
                }
                _ => {
                    let format = space
                        .object(region)
                        .and_then(|object| object.image.as_ref())
                        .map(|image| image.format);
                    let channels = &values[..format.map_or(0, |format| format.channels()).min(values.len())];
                    let taint = self.taints(step).of(channels, lanes);
                    let bytes = format.map_or(4, |format| format.bytes);
                    let mut words = [Lanes::ZERO; 4];
                    for (lane, format) in
                        lanes::each(lanes).filter_map(|lane| Some((lane, format.filter(|_| writes)?)))
                    {
                        let texel = format.encode(std::array::from_fn(|channel| {
                            batch.slots[values[channel].index()].0[lane]
                        }));
                        words
                            .iter_mut()
                            .zip(texel)
                            .for_each(|(word, value)| word.0[lane] = value);
                    }
                    for (offset, values) in (0..bytes).step_by(4).zip(&words) {
                        touch(
                            self,
                            Part {
                                offset,
                                bytes: bytes.min(4) as u8,
                            },
                            Some(values),
                            taint,
                        );
                    }
                }
            }
            if let Some(first) = lanes::each(outside & !batch.helpers).next() {
                let offset = Some(offsets.0[first])
                    .filter(|offset| !(OUTSIDE..OUTSIDE + OUTSIDE / 2).contains(offset));
                self.report(
                    step,
                    Fault {
                        cause: Cause::Outside { writes, offset },
                        lanes: outside,
                        region: Some(region),
                        other: None,
                    },
                );
            }
        }
    }

    /// The taint of what an atomic finds. Only shared memory can have any.
    fn peek(&self, step: &Step<'_>, region: u32, offsets: &Lanes, part: Part, lanes: Mask) -> Taint {
        let Region::Shared(variable) = step.space.region(region) else {
            return Taint::default();
        };
        let bytes = step.space.place(region).bytes();
        let is_undefined =
            |offset: u32| fits(offset, 1, bytes) && !self.shadows.is_defined(step.space, variable, offset);
        Taint {
            lanes: lanes::filter(lanes, |lane| {
                is_undefined(offsets.0[lane].wrapping_add(part.offset))
            }),
            origin: None,
        }
    }

    /// Gives the taint of what is read.
    fn touch(&mut self, step: &Step<'_>, touch: &Touch<'_>) -> Taint {
        let program = step.space.program;
        match step.space.region(touch.region) {
            Region::Null => Taint::default(),
            Region::Private(number) => {
                self.touch_private(step, &program.code.variables[number as usize], touch)
            }
            Region::Shared(_) => self.touch_cells(step, touch),
            Region::Bound(number) => {
                self.reaches(
                    step,
                    touch.taint.within(touch.lanes),
                    Sink::Resource,
                    Some(touch.region),
                );
                let can_race = program.is_written[number as usize] && self.checks.has(Kind::DataRace);
                if can_race {
                    self.touch_cells(step, touch)
                } else {
                    Taint::default()
                }
            }
        }
    }

    fn touch_private(&mut self, step: &Step<'_>, variable: &Variable, touch: &Touch<'_>) -> Taint {
        if variable.role == Role::Output {
            self.reaches(step, touch.taint.within(touch.lanes), Sink::Output, None);
        }
        let taints = &mut self.taints(step).0[variable.slots()];
        // Nearly always the whole variable has been written, and there is nothing to follow.
        if touch.taint.lanes == 0
            && taints.len() <= LANES
            && taints.iter().all(|taint| taint.lanes & touch.lanes == 0)
        {
            return Taint::default();
        }
        let mut read = Taint::default();
        for lane in lanes::each(touch.lanes) {
            let word = &mut taints[touch.offsets.0[lane].wrapping_add(touch.part.offset) as usize / 4];
            // A word has one taint for all its bytes, and counts as written if any is.
            if touch.writes && (touch.part.bytes == 4 || !lanes::has(touch.taint.lanes, lane)) {
                word.replace(touch.taint, 1 << lane);
            }
            read = read.or(word.within(1 << lane));
        }
        read
    }

    fn touch_cells(&mut self, step: &Step<'_>, touch: &Touch<'_>) -> Taint {
        let &Step { op, batch, space, .. } = step;
        let region = space.region(touch.region);
        let shift = cell_shift(space, region);
        let Shadows {
            clock,
            shared,
            objects,
            pages_left,
            launch,
        } = &mut self.shadows;
        let (shadow, launch, is_initialized) = match region {
            Region::Shared(number) => (
                &mut shared[number as usize],
                *launch,
                space.program.shared[number as usize].is_initialized,
            ),
            Region::Bound(number) => (&mut objects[number as usize], 0, true),
            Region::Null | Region::Private(_) => return Taint::default(),
        };

        let mut read = Taint::default();
        for within in (0..u32::from(touch.part.bytes)).step_by(1 << shift) {
            for lane in lanes::each(touch.lanes & !batch.helpers) {
                let offset = touch.offsets.0[lane].wrapping_add(touch.part.offset) + within;
                let Some(cell) = shadow.cell((offset >> shift) as usize, pages_left) else {
                    continue;
                };
                if cell.launch != launch {
                    *cell = Cell::default();
                    cell.launch = launch;
                }
                let now = clock.access(batch.first + lane as u32, op.site, touch.is_atomic);
                let rival = if touch.writes {
                    let is_undefined =
                        lanes::has(touch.taint.lanes, lane) && matches!(region, Region::Shared(_));
                    cell.content = if is_undefined {
                        Content::Undefined(touch.taint.origin.unwrap_or(op.site))
                    } else {
                        Content::Defined
                    };
                    clock.write(
                        cell,
                        now,
                        touch
                            .values
                            .map(|values| values.0[lane] >> (8 * within) & ones(8 << shift) as u32),
                    )
                } else {
                    match cell.content {
                        Content::Undefined(origin) => {
                            read = read.or(Taint {
                                lanes: 1 << lane,
                                origin: Some(origin),
                            })
                        }
                        Content::Unwritten if !is_initialized => {
                            read = read.or(Taint {
                                lanes: 1 << lane,
                                origin: None,
                            })
                        }
                        Content::Unwritten | Content::Defined => {}
                    }
                    clock.read(cell, now)
                };
                if let Some((rival, other_writes)) = rival.filter(|_| self.checks.has(Kind::DataRace)) {
                    let cause = Cause::Race {
                        writes: touch.writes,
                        other_writes,
                    };
                    let other = Some((rival.site(), Some(rival.invocation())));
                    self.faults.push(Fault {
                        cause,
                        lanes: 1 << lane,
                        region: Some(touch.region),
                        other,
                    });
                }
            }
        }
        read
    }
}
