//! Runs one input under the caps, and validates what it translates to.

use std::{
    cell::Cell,
    collections::HashSet,
    hash::{BuildHasher, Hash, RandomState},
    panic,
    sync::{Arc, LazyLock, Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};
use harness::{Format, Translated};
use vsir::Target;

use crate::{conform::tools, naga};

/// What one case may take. A machine that is slow or busy can raise it with `SHADERLITH_SECONDS`.
pub static TIME_CAP: LazyLock<Duration> = LazyLock::new(|| {
    let seconds = std::env::var("SHADERLITH_SECONDS").map_or(Ok(5), |seconds| seconds.parse());
    Duration::from_secs(seconds.expect("SHADERLITH_SECONDS is a whole number"))
});
pub const MEMORY_CAP: u64 = 1 << 30;

/// A thread cannot be stopped, so one that runs for this many caps ends the whole run.
const HANG_CAPS: u32 = 4;

/// What Rust gives a new thread.
const STACK_BYTES: usize = 2 << 20;

/// How the fault of a panic starts. Its place follows.
pub(super) const PANIC: &str = "panic at ";

pub fn format_named(name: &str) -> Result<Format> {
    let names = || Format::ALL.map(|format| format.to_string()).join(", ");
    Format::ALL
        .into_iter()
        .find(|format| format.to_string() == name)
        .with_context(|| format!("the formats are: {}", names()))
}

pub struct Verdict {
    pub fault: Option<String>,
    pub is_translated: bool,
    pub input_bytes: usize,
    pub time: Duration,
    pub peak_bytes: u64,
}

#[derive(Default)]
pub struct Judge {
    hasher: RandomState,
    seen: Mutex<HashSet<u64>>,
}

const THREAD_NAME: &str = "harness";

thread_local!(static LAST_PANIC: Cell<Option<String>> = const { Cell::new(None) });

/// From now on a panic in the harness goes into its verdict, and not to the terminal.
pub fn capture_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| match info.location() {
        Some(place) if thread::current().name() == Some(THREAD_NAME) => {
            LAST_PANIC.set(Some(format!(
                "{PANIC}{place}: {:.300}",
                info.payload_as_str().unwrap_or_default()
            )));
        }
        _ => usual(info),
    }));
}

impl Judge {
    /// How many different modules have been validated.
    pub fn validated(&self) -> usize {
        self.seen.lock().expect("no holder panics").len()
    }

    /// Fails only if the run cannot go on.
    pub fn run(&self, format: Format, input: Arc<[u8]>) -> Result<Verdict> {
        let (input_bytes, (sender, receiver)) = (input.len(), mpsc::channel());
        thread::Builder::new()
            .name(THREAD_NAME.to_owned())
            .stack_size(STACK_BYTES)
            .spawn(move || {
                let (start, mut outcome) = (Instant::now(), None);
                let memory = allocation_counter::measure(|| {
                    outcome = panic::catch_unwind(|| format.exercise(&input)).ok();
                });
                let outcome =
                    outcome.ok_or_else(|| LAST_PANIC.take().unwrap_or_else(|| "it panics".to_owned()));
                sender.send((outcome, start.elapsed(), memory.bytes_max))
            })?;
        let (outcome, time, peak_bytes) = receiver.recv_timeout(*TIME_CAP * HANG_CAPS).context("it hangs")?;

        let is_translated = outcome.as_ref().is_ok_and(|all| !all.is_empty());
        let fault = match outcome {
            Err(panic) => Some(panic),
            Ok(_) if time > *TIME_CAP => Some(format!("it takes {time:.1?}")),
            Ok(_) if peak_bytes > MEMORY_CAP => Some(format!("it needs {} MiB", peak_bytes >> 20)),
            Ok(all) => all
                .into_iter()
                .find_map(|it| self.validate(it).err())
                .map(|error| format!("{error:#}")),
        };
        Ok(Verdict {
            fault,
            is_translated,
            input_bytes,
            time,
            peak_bytes,
        })
    }

    fn is_new(&self, output: impl Hash) -> bool {
        self.seen
            .lock()
            .expect("no holder panics")
            .insert(self.hasher.hash_one(output))
    }

    fn validate(&self, output: Translated) -> Result<()> {
        match output {
            Translated::Wgsl(text) if self.is_new(&text) => {
                in_naga(move || naga::read_wgsl(&text)).context("WGSL")
            }
            Translated::Spirv(target, translation) if self.is_new((target, &translation.spirv)) => {
                tools::validate(&translation, target).context(target)?;
                if target == Target::Wgpu {
                    in_naga(move || naga::accept(&translation.spirv_bytes()).map(drop)).context(target)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

fn in_naga(read: impl FnOnce() -> Result<()> + Send + 'static) -> Result<()> {
    let naga = thread::Builder::new().stack_size(naga::STACK_BYTES).spawn(read)?;
    naga.join()
        .map_err(|_| anyhow!("naga panicked"))?
        .context("naga refuses it")
}
