//! Each limit refuses by name, can be changed, and below it the work is in proportion to the input.

mod corpus;
mod readers;
mod shapes;

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use shader_common::{Limit, Limits};

use self::{readers::Reader, shapes::Shape};
use super::{
    Suite, Tally,
    mutations::judge::{Judge, MEMORY_CAP, TIME_CAP},
};

pub(super) const SUITES: &[Suite] = &[
    Suite { name: "limits", run },
    Suite {
        name: "limits-corpus",
        run: corpus::run,
    },
];

/// The cap on time is for optimised code.
const SLOWDOWN: u32 = if cfg!(debug_assertions) { 20 } else { 1 };

/// A refusal has this much less time than work that succeeds.
const REFUSAL_SPEEDUP: u32 = 5;
const REFUSAL_MEMORY_CAP: u64 = 256 << 20;
/// For ten times the input. A vector that doubles can hold twice what it needs; quadratic work would give 100.
const MOST_GROWTH: u64 = 25;

/// What one call gave, and what it cost.
struct Run {
    result: Result<()>,
    time: Duration,
    peak_bytes: u64,
    allocated_bytes: u64,
}

impl Run {
    fn of(reader: Reader, input: &[u8], limits: &Limits) -> Self {
        let (start, mut result) = (Instant::now(), Ok(()));
        let memory = allocation_counter::measure(|| result = reader.read(input, limits));
        Self {
            result,
            time: start.elapsed(),
            peak_bytes: memory.bytes_max,
            allocated_bytes: memory.bytes_total,
        }
    }

    fn within_caps(self) -> Result<Self> {
        let (time, bytes) = match self.result {
            Ok(()) => (*TIME_CAP, MEMORY_CAP),
            Err(_) => (*TIME_CAP / REFUSAL_SPEEDUP, REFUSAL_MEMORY_CAP),
        };
        ensure!(
            self.time <= time * SLOWDOWN && self.peak_bytes <= bytes,
            "it takes {:.1?} and {} MiB",
            self.time,
            self.peak_bytes >> 20
        );
        Ok(self)
    }

    fn refused(self, limit: Limit) -> Result<Self> {
        match &self.result {
            Ok(()) => bail!("it is not refused"),
            Err(error) => ensure!(refusing_limit(error) == Some(limit), "the refusal is: {error:#}"),
        }
        self.within_caps()
    }

    fn accepted(mut self) -> Result<Self> {
        std::mem::replace(&mut self.result, Ok(()))?;
        self.within_caps()
    }
}

/// The limit that a message names.
fn refusing_limit(error: &anyhow::Error) -> Option<Limit> {
    let message = format!("{error:#}");
    Limit::ALL
        .iter()
        .copied()
        .find(|limit| message.contains(&format!("the limit `{}`", limit.name())))
}

/// The worst of all cases, for the report.
#[derive(Default)]
struct Worst {
    time: (Duration, String),
    peak_bytes: (u64, String),
}

impl Worst {
    fn add(&mut self, case: &str, run: &Run) {
        self.time = std::mem::take(&mut self.time).max((run.time, case.to_owned()));
        self.peak_bytes = std::mem::take(&mut self.peak_bytes).max((run.peak_bytes, case.to_owned()));
    }

    fn note(&self, what: &str, tally: &mut Tally) {
        tally.note(format_args!(
            "slowest {what}: {:.2?} ({})",
            self.time.0, self.time.1
        ));
        tally.note(format_args!(
            "largest {what}: {} MiB ({})",
            self.peak_bytes.0 >> 20,
            self.peak_bytes.1
        ));
    }
}

#[derive(Default)]
struct Report {
    tally: Tally,
    refusals: Worst,
    quarters: Worst,
}

fn run(_corpus: &Path) -> Result<Tally> {
    let mut report = Report::default();
    for shape in shapes::GROWING.iter().copied().flatten() {
        report.growth(shape).with_context(|| shape.name)?;
        report.at_the_default(shape).with_context(|| shape.name)?;
    }
    for endless in shapes::ENDLESS.iter().copied().flatten() {
        let input = (endless.make)().with_context(|| endless.name)?;
        endless
            .readers
            .iter()
            .for_each(|&reader| report.refusal(endless.name, reader, &input, endless.limit));
    }
    for flood in shapes::floods::FLOODS {
        let case = format!("a flood of {:?}, {:?}", flood.piece, flood.reader);
        let run = Run::of(flood.reader, &flood.make(), &Limits::DEFAULT);
        report.refusals.add(&case, &run);
        report.tally.record(case, run.within_caps().map(drop));
    }
    let Report {
        mut tally,
        refusals,
        quarters,
    } = report;
    refusals.note("refusal", &mut tally);
    quarters.note("input of a quarter of a limit", &mut tally);
    tally.note(format_args!(
        "the caps are {:?} and {} MiB",
        *TIME_CAP * SLOWDOWN,
        MEMORY_CAP >> 20
    ));
    Ok(tally)
}

impl Report {
    fn growth(&mut self, shape: &Shape) -> Result<()> {
        let lowered = Limits::DEFAULT.with(shape.limit, shape.usual as u32);
        for ((name, usual), (_, tenfold)) in shape
            .inputs(shape.usual)?
            .iter()
            .zip(shape.inputs(10 * shape.usual)?)
        {
            for &reader in shape.readers {
                let case = format!("{name}, {reader:?}");
                self.tally.record(
                    format_args!("{case}, ten times the usual"),
                    in_proportion(reader, usual, &tenfold),
                );
                let refused = Run::of(reader, &tenfold, &lowered).refused(shape.limit);
                self.tally
                    .record(format_args!("{case}, under a lower limit"), refused.map(drop));
            }
            let fault = Judge::default().run(shape.format, tenfold.into())?.fault;
            self.tally.record(
                format_args!("{name}, through the harness"),
                fault.map_or(Ok(()), |it| bail!(it)),
            );
        }
        Ok(())
    }

    fn at_the_default(&mut self, shape: &Shape) -> Result<()> {
        let allowed = Limits::DEFAULT.get(shape.limit) as usize;
        for (name, input) in shape.inputs(allowed + 1)? {
            shape
                .readers
                .iter()
                .for_each(|&reader| self.refusal(&name, reader, &input, shape.limit));
        }
        // A refusal can come before the work. This does all of it, so a quadratic step would meet the cap.
        for (name, input) in shape.inputs(allowed / 4)? {
            for &reader in shape.readers {
                let (case, run) = (
                    format!("{name}, {reader:?}"),
                    Run::of(reader, &input, &Limits::DEFAULT),
                );
                self.quarters.add(&case, &run);
                self.tally.record(
                    format_args!("{case}, a quarter of the limit"),
                    run.accepted().map(drop),
                );
            }
        }
        Ok(())
    }

    fn refusal(&mut self, name: &str, reader: Reader, input: &[u8], limit: Limit) {
        let (case, run) = (
            format!("{name}, {reader:?}"),
            Run::of(reader, input, &Limits::DEFAULT),
        );
        self.refusals.add(&case, &run);
        self.tally.record(
            format_args!("{case}, past `{}`", limit.name()),
            run.refused(limit).map(drop),
        );
    }
}

fn in_proportion(reader: Reader, usual: &[u8], tenfold: &[u8]) -> Result<()> {
    let allocated = |input| {
        Run::of(reader, input, &Limits::DEFAULT)
            .accepted()
            .map(|run| run.allocated_bytes)
    };
    let (usual, tenfold) = (allocated(usual)?, allocated(tenfold)?);
    ensure!(
        tenfold <= usual * MOST_GROWTH,
        "allocation grows from {usual} to {tenfold} bytes"
    );
    Ok(())
}
