//! Each kind of report, with its line and its invocation.

use spirv_run::{Checks, Job, Kind, Options, Report, spirv_types::shader_common::Severity};

use crate::{run, shader};

fn job(fault: i32) -> Job {
    Job::new().constant("FAULT", fault).resource("Values", [0u32; 4])
}

fn reports(fault: i32, checks: Checks) -> Vec<Report> {
    let mut options = Options::with_checks(checks);
    options.max_steps = 1000;
    shader("faults.spv")
        .run_with(&job(fault), &options)
        .unwrap()
        .reports
}

#[test]
fn a_sound_job_has_no_report_although_it_copies_what_was_never_written() {
    assert_eq!(
        run(&shader("faults.spv"), &job(0)).resources[0].to_vec::<u32>(),
        [3, 2, 1, 0]
    );
}

#[test]
fn each_fault_has_its_report() {
    use {Kind::*, Severity::*};
    let faults = [
        (1, Uninitialized, Error, 19, 0, 1, Some(11)),
        (2, DataRace, Error, 11, 0, 4, Some(9)),
        (3, OutOfBounds, Error, 12, 2, 2, None),
        (4, DivergentBarrier, Error, 13, 0, 2, None),
        (5, StepLimit, Error, 14, 2, 1, None),
        (6, Nan, Warning, 15, 0, 1, None),
        (7, Uninitialized, Error, 19, 0, 1, Some(16)),
        (8, Uninitialized, Warning, 19, 2, 2, Some(17)),
        (9, Uninitialized, Error, 19, 0, 4, Some(8)),
    ];
    for (fault, kind, severity, line, invocation, count, other) in faults {
        let found = reports(fault, Checks::ALL);
        let [report] = &found[..] else {
            panic!("fault {fault}: {found:?}")
        };
        let other_line = report.other.as_ref().and_then(|other| other.line);
        let got = (
            report.kind,
            report.severity,
            report.place.line,
            report.place.invocation,
            report.count,
            other_line,
        );
        assert_eq!(
            got,
            (kind, severity, Some(line), [invocation, 0, 0], count, other),
            "fault {fault}"
        );
        assert_eq!(
            reports(fault, Checks::ALL.without(kind)).len(),
            usize::from(kind == StepLimit),
            "fault {fault}"
        );
        assert_eq!(
            reports(fault, Checks::NONE).len(),
            usize::from(kind == StepLimit),
            "fault {fault}"
        );
    }
}

#[test]
fn a_report_speaks_of_the_source() {
    let report = &reports(3, Checks::ALL)[0];
    assert_eq!(
        report.to_string(),
        "line 12, invocation [2, 0, 0]: reads at byte 16 of `Values`, which has 16"
    );
    assert_eq!(
        report.place.text.as_deref(),
        Some("if (FAULT == 3) value = values[l + 2u];")
    );
    assert_eq!(report.place.file.as_deref(), Some("faults.comp"));
}

#[test]
fn workgroups_race_whatever_barriers_they_have_unless_they_write_the_same() {
    let outcome = shader("faults.spv").run(&job(0).dispatch([2, 1, 1])).unwrap();
    assert_eq!(outcome.reports, []);
    let outcome = shader("faults.spv")
        .run(&job(3).resource("9.9", [0u32]).dispatch([2, 1, 1]))
        .unwrap();
    let race = outcome
        .reports
        .iter()
        .find(|report| report.kind == Kind::DataRace)
        .unwrap();
    assert_eq!(
        (race.place.invocation, race.other.as_ref().unwrap().invocation),
        ([4, 0, 0], [2, 0, 0])
    );
}

#[test]
fn a_huge_dispatch_ends_at_the_budget() {
    let mut options = Options::with_checks(Checks::NONE);
    options.max_total_steps = 1_000_000;
    let outcome = shader("squares.spv")
        .run_with(&Job::new().dispatch([1 << 26, 1, 1]), &options)
        .unwrap();
    assert!(
        outcome.reports[0].message.contains("`max_total_steps`"),
        "{:?}",
        outcome.reports
    );
}
