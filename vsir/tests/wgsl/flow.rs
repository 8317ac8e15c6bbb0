//! Random programs compute the same as WGSL and as SPIR-V, also where their barriers put them in lockstep.

use fastrand::Rng;
use spirv_run::{Data, Job};
use vsir::Options;

use crate::{run, run_as_spirv, translate, words};

/// r0.x is a hash of all that was seen. r1 and r2 are reused for truths, integers and floats, as fxc reuses
/// registers. r3 holds conditions, and each loop counts in the register of its depth.
const HEAD: &str = "compute temps=12 workgroup_size=4x1x1
in0 place=LocalInvocationIndex components=1 scalar=u32
res0 buffer register=u0 stride=4
x0 length=3 components=4
f0:
imad r0, in0.x, (77777, 5, 7, 9), (12345)
";

/// Where a barrier may be put. It has no effect on the values.
const MARK: &str = "; here";

const DEEPEST: u32 = 4;

#[derive(Clone, Copy)]
struct Place {
    depth: u32,
    in_loop: bool,
    can_break: bool,
    in_routine: bool,
}

struct Generator {
    random: Rng,
    lines: Vec<String>,
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn source(&mut self) -> String {
        let register = self.pick(&["r0", "r1", "r1", "r2", "r2", "x0[1]", "(0, -1, 1.5, 3)"]);
        let swizzle = self.pick(&[".x", ".y", ".w", "", ".yxwz", ".wzxx"]);
        format!(
            "{register}{}",
            if register.starts_with('(') { "" } else { swizzle }
        )
    }

    fn work(&mut self) {
        let to = format!(
            "{}.{}",
            self.pick(&["r1", "r2"]),
            self.pick(&["x", "y", "w", "xy", "yw", "xyzw"])
        );
        let [a, b, c] = [(); 3].map(|()| self.source());
        let line = match self.random.u8(..12) {
            0..=2 => format!("mov {to}, {a}"),
            3 => format!("select {to}, {a}, {b}, {c}"),
            4 => format!("not {to}, {a}"),
            5 => format!("and r3, {a}, (255)\nutof r3, r3\nfmad {to}, -r3, (0.5), r3.yzwx"),
            6 => format!("and r3.y, r0.x, (3)\nmov x0[r3.y].xw, {a}\nmov {to}, x0[r3.y+1]"),
            7 => format!("iadd {to}, -{a}, {b}"),
            _ => format!(
                "{} {to}, {a}, {b}",
                self.pick(&["ult", "ilt", "and", "and", "or", "xor", "ishr"])
            ),
        };
        self.lines.push(line);
        if self.random.bool() {
            let seen = self.source();
            self.lines
                .push(format!("imad r0.x, r0.x, (1664525), {seen}\n{MARK}"));
        }
    }

    /// Writes an instruction whose operand is a few bits of the hash.
    fn on_hash(&mut self, op: &str, bits: u32) {
        let shift = self.random.u32(..20);
        self.lines.push(format!(
            "ushr r3.x, r0.x, ({shift})\nand r3.x, r3.x, ({bits})\n{op} r3.x"
        ));
    }

    fn leave(&mut self) {
        self.lines.push(
            "xor r0.x, r0.x, r1.y\niadd r0.x, r0.x, r2.x\nstore res0.x, in0.x, (0), r0.x\nreturn".into(),
        );
    }

    fn body(&mut self, place: Place) {
        let inner = Place {
            depth: place.depth + 1,
            ..place
        };
        for _ in 0..self.random.u8(1..5) {
            match self.random.u8(..if place.depth < DEEPEST { 21 } else { 14 }) {
                0 if place.can_break => self.lines.push("break".into()),
                1 if place.in_loop => self.on_hash("continue_if", 1),
                2 | 3 if place.can_break => self.on_hash("break_if.zero", 1),
                4 if place.depth > 1 => self.leave(),
                5 if !place.in_routine => self.lines.push("call f1".into()),
                14..=16 => self.branch(inner),
                17 | 18 => self.repeat(inner),
                19.. => self.switch(inner),
                _ => self.work(),
            }
        }
    }

    fn branch(&mut self, place: Place) {
        self.on_hash("if", 1);
        self.body(place);
        if self.random.bool() {
            self.lines.push("else".into());
            if self.random.bool() && place.depth < DEEPEST {
                self.branch(Place {
                    depth: place.depth + 1,
                    ..place
                });
            } else {
                self.body(place);
            }
        }
        self.lines.push("endif".into());
    }

    fn repeat(&mut self, place: Place) {
        let counter = format!(
            "r{}.x",
            3 + place.depth + if place.in_routine { DEEPEST } else { 0 }
        );
        let step = format!("iadd {counter}, {counter}, (1)");
        let is_for = self.random.bool();
        self.lines.push(format!(
            "mov {counter}, (0)\nloop\nuge r3.x, {counter}, (3)\nbreak_if r3.x"
        ));
        self.lines.extend((!is_for).then(|| step.clone()));
        self.body(Place {
            in_loop: !is_for,
            can_break: true,
            ..place
        });
        self.lines.extend(is_for.then_some(step));
        self.lines.push("endloop".into());
    }

    fn switch(&mut self, place: Place) {
        self.on_hash("switch", 3);
        let mut labels = ["case (0)", "case (1)", "case (2)", "default"];
        self.random.shuffle(&mut labels);
        for label in &labels[..self.random.usize(..=4)] {
            self.lines.push((*label).into());
            if self.random.u8(..4) > 0 {
                self.body(Place {
                    can_break: true,
                    ..place
                });
                self.lines
                    .extend((self.random.u8(..4) > 0).then(|| "break".into()));
            }
        }
        self.lines.push("endswitch".into());
    }
}

fn generate(seed: u64) -> String {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        lines: Vec::new(),
    };
    let top = Place {
        depth: 0,
        in_loop: false,
        can_break: false,
        in_routine: false,
    };
    generator.body(top);
    generator.body(top);
    generator.leave();
    generator.lines.push("f1:".into());
    generator.body(Place {
        depth: 2,
        in_routine: true,
        ..top
    });
    format!("{HEAD}{}", generator.lines.join("\n"))
}

fn job() -> Job {
    Job::new().resource("u0", Data::zeros::<u32>(4))
}

#[test]
fn random_programs_keep_their_values() {
    let options = Options::default();
    let mut in_lockstep = 0;
    for seed in 0..60 {
        let program = generate(seed);
        let expected = words(&run_as_spirv(&program, &options, &job()), "u0");
        let program = program.replace(MARK, if seed % 3 == 0 { "barrier.wait.shared" } else { "" });
        let source = translate(&program, &options);
        in_lockstep += usize::from(source.text.contains("_skip"));
        assert_eq!(
            words(&run(&source, &job()), "u0"),
            expected,
            "seed {seed}:\n{program}\n{}",
            source.text
        );
    }
    assert!(in_lockstep >= 5, "only {in_lockstep} programs are in lockstep");
}

fn compute(code: &str) -> vsir::Source {
    let head = "cs_5_0\ndcl_constantbuffer cb0[1], immediateIndexed\ndcl_uav_raw u0\ndcl_tgsm_raw g0, 16
        dcl_input vThreadIDInGroupFlattened\ndcl_input vThreadGroupID.x\ndcl_temps 2\ndcl_thread_group 4, 1, 1
        ishl r0.x, vThreadIDInGroupFlattened.x, l(2)";
    translate(
        &format!("{head}\n{}", code.replace("; ", "\n")),
        &Options::default(),
    )
}

#[test]
fn a_barrier_under_a_uniform_condition_stays_as_it_is() {
    let source = compute(
        "if_z vThreadGroupID.x; loop; uge r1.x, r1.y, cb0[0].x; breakc_nz r1.x; sync_g_t; iadd r1.y, r1.y, l(1); endloop; endif",
    );
    assert!(
        source.text.contains("workgroupBarrier()") && !source.text.contains("_skip"),
        "{}",
        source.text
    );
}

#[test]
fn a_barrier_waits_only_for_those_that_have_not_returned() {
    let source = compute(
        "ieq r1.x, r0.x, l(12); retc_nz r1.x; store_raw g0.x, r0.x, r0.x; sync_g_t
        ld_raw r1.x, l(8), g0.xxxx; if_nz r1.x; sync_g_t; iadd r1.x, r1.x, r0.x; store_raw u0.x, r0.x, r1.x; endif",
    );
    assert!(source.text.contains("_skip"));
    assert_eq!(words(&run(&source, &job()), "u0"), [8, 12, 16, 0]);
}

#[test]
fn branches_may_nest_deeper_than_a_browser_allows() {
    let source = compute(&format!(
        "{}store_raw u0.x, r0.x, l(7){}",
        "if_nz r0.x; ".repeat(200),
        "; endif".repeat(200)
    ));
    assert!(
        source
            .text
            .lines()
            .all(|line| !line.starts_with(&"    ".repeat(30)))
    );
    assert_eq!(words(&run(&source, &job()), "u0"), [0, 7, 7, 7]);
}

#[test]
fn a_function_that_is_called_only_after_a_return_is_left_out() {
    let shader =
        "cs_5_0\ndcl_constantbuffer CB0[1], immediateIndexed\ndcl_uav_raw u0\ndcl_thread_group 1, 1, 1
        call l0\nret\ncall l1\nret
        label l0\nstore_raw u0.x, l(0), l(7)\nret
        label l1\nstore_raw u0.x, l(0), cb0[0].x\nret";
    let source = translate(shader, &Options::default());
    let job = Job::new().resource("u0", Data::zeros::<u32>(1));
    assert_eq!(words(&run(&source, &job), "u0"), [7]);
}
