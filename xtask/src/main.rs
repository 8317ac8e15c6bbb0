//! The project's own tasks: `cargo xtask --help` lists them.

mod bench;
mod conform;
mod dist;
mod fuzz;
mod naga;
mod package;
mod snapshots;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs the unit, property, doc and snapshot tests of every crate. Needs Rust alone.
    Test,
    /// Compares each crate's printers with its snapshots, and finds orphaned ones.
    Snapshots(snapshots::Arguments),
    /// Runs the conformance suites over the corpora.
    Conform(conform::Arguments),
    /// Makes seeds for the fuzz targets, or replays an input.
    #[command(subcommand)]
    Fuzz(fuzz::Task),
    /// Measures our speed beside the peers'.
    Bench(bench::Arguments),
    /// Checks each feature alone, and builds each crate from its own archive.
    Package,
    /// Builds the C library or the npm package.
    #[command(subcommand)]
    Dist(dist::Task),
    /// Builds the playground, and serves it on localhost.
    Playground(dist::Playground),
    /// Rewrites a SPIR-V module as wgpu does, so that the result can be run.
    Naga(naga::Arguments),
}

fn main() -> ExitCode {
    run(Task::parse()).map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(task: Task) -> anyhow::Result<()> {
    match task {
        Task::Test => snapshots::test_everything(),
        Task::Snapshots(arguments) => snapshots::run(&arguments),
        Task::Conform(arguments) => conform::run(&arguments),
        Task::Fuzz(task) => fuzz::run(&task),
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Package => package::run(),
        Task::Dist(task) => dist::run(&task),
        Task::Playground(playground) => playground.run(),
        Task::Naga(arguments) => naga::run(&arguments),
    }
}
