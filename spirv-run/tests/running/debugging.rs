//! Stepping and tracing.

use spirv_run::{
    Breakpoint, Debugger, Job, Observed, Options, Reason, Stop, spirv_types::shader_common::ScalarType,
};

use crate::shader;

fn start(invocation: u32) -> Debugger {
    shader("stepping.spv")
        .debug(
            &Job::new().dispatch([3, 1, 1]).follow([invocation, 0, 0]),
            &Options::default(),
        )
        .unwrap()
}

fn line(stop: &Stop) -> u32 {
    stop.place.line.unwrap()
}

fn number(value: u64) -> Result<Observed, String> {
    Ok(Observed::Number(ScalarType::U32, value))
}

#[test]
fn steps_go_into_calls_over_them_and_back() {
    let mut debugger = start(0);
    assert_eq!(line(debugger.stop()), 9);
    assert_eq!([(); 6].map(|()| line(debugger.step(1))), [10, 11, 12, 5, 6, 11]);
    assert_eq!(line(debugger.back(2)), 5);
    let frames: Vec<_> = debugger
        .backtrace()
        .into_iter()
        .map(|(function, place)| (function, place.line))
        .collect();
    assert_eq!(
        frames,
        [("twice(u1;".to_owned(), Some(5)), ("main".to_owned(), Some(12))]
    );
    assert_eq!(line(debugger.back(1)), 12);
    assert_eq!([(); 4].map(|()| line(debugger.step_over())), [11, 12, 11, 13]);
    assert_eq!(debugger.step(1).reason, Reason::End);
    assert_eq!(line(debugger.back(1)), 13);
}

#[test]
fn values_are_those_of_the_followed_invocation_after_the_groups_before_it() {
    let mut debugger = start(5);
    assert_eq!(debugger.value("ticket"), Ok(Observed::Undefined));
    assert_eq!(debugger.add_breakpoint(Breakpoint::Line(6)), Ok((1, Some(6))));
    assert_eq!(debugger.resume().reason, Reason::Breakpoint(1));
    assert_eq!(
        [
            debugger.value("n"),
            debugger.value("doubled"),
            debugger.value("results[3]")
        ],
        [number(5), number(10), number(12)]
    );
    assert!(
        debugger
            .value("ticket")
            .unwrap_err()
            .starts_with("there is no `ticket` here; there are: n, doubled")
    );

    debugger.delete_breakpoints();
    assert_eq!(debugger.resume().reason, Reason::End);
    assert_eq!(
        debugger.value("sums.yx"),
        Ok(Observed::List(vec![number(5).unwrap(), number(20).unwrap()]))
    );
    assert_eq!(debugger.value("results[ticket]"), number(20));
    assert!(debugger.switch([6, 0, 0]).is_err());
}

#[test]
fn a_loop_on_one_line_is_visited_each_time_round_and_errors_stop() {
    let job = Job::new().constant("FAULT", 5).follow([2, 0, 0]);
    let mut options = Options::default();
    options.max_steps = 500;
    let mut debugger = shader("faults.spv").debug(&job, &options).unwrap();
    debugger.add_breakpoint(Breakpoint::Line(14)).unwrap();
    let values = [(); 3].map(|()| {
        debugger.resume();
        debugger.value("value")
    });
    assert_eq!(values, [number(1), number(2), number(3)]);
    debugger.delete_breakpoints();
    assert!(matches!(debugger.resume().reason, Reason::Report(_)));
}

#[test]
fn a_trace_has_each_line_with_its_stores() {
    let mut lines = Vec::new();
    let note = |line: spirv_run::TracedLine| {
        let names: Vec<_> = line.stores.into_iter().map(|(name, _)| name).collect();
        lines.push(format!("{} {}", line.place.line.unwrap(), names.join(" ")));
    };
    shader("stepping.spv")
        .trace(&Job::new().follow([1, 0, 0]), &Options::default(), note)
        .unwrap();
    assert_eq!(
        lines[..7],
        [
            "9 Results.next ticket",
            "10 sums",
            "11 k",
            "12 param",
            "5 doubled",
            "6 ",
            "12 sums.x"
        ]
    );
    assert_eq!(lines.last().unwrap(), "13 Results.results[1]");
}

#[test]
fn a_module_without_lines_is_stepped_in_its_disassembly() {
    let mut debugger = shader("flow.opt.spv")
        .debug(&Job::new(), &Options::default())
        .unwrap();
    let listing = crate::module("flow.opt.spv").disassemble().unwrap();
    let place = debugger.step(1).place.clone();
    let text = listing
        .lines()
        .nth(place.line.unwrap() as usize - 1)
        .unwrap()
        .trim();
    assert!(
        text.contains("OpLoad") && place.text.as_deref() == Some(text),
        "{place:?}"
    );
    let (id, _) = text.split_once(' ').unwrap();
    assert_eq!(debugger.value(id), Ok(Observed::Undefined));
    debugger.step(1);
    assert_eq!(debugger.value(id), number(0));
}

#[test]
fn a_module_from_assembly_text_is_stepped_in_that_text() {
    let text = include_str!("../inputs/kernel.spvasm");
    let mut debugger = shader("kernel.spvasm")
        .with_source_text(text)
        .debug(&Job::new(), &Options::default())
        .unwrap();
    let place = &debugger.step(1).place;
    assert_eq!(
        (place.line, place.text.as_deref()),
        (Some(31), Some("%id = OpCompositeExtract %ulong %ids 0"))
    );
}
