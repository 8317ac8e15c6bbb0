//! Temporaries keep their values through any control flow.
//!
//! Each random program runs twice: on temporaries, whose values the back end tracks, and on the rows of an
//! indexable array, which are always in memory.

use fastrand::Rng;
use vsir::Options;

use crate::{execute, translate};

/// More than one word of the liveness sets holds.
const REGISTERS: u32 = 20;
/// More loops than are searched for what they write.
const DEEPEST: u32 = 6;

struct Writer {
    rng: Rng,
    /// `#n#` stands for register n.
    text: String,
    registers: u32,
    may_call: bool,
}

impl Writer {
    fn lane(&mut self) -> String {
        format!(
            "#{}#.{}",
            self.rng.u32(..self.registers),
            ["x", "y"][self.rng.usize(..2)]
        )
    }

    /// Leaves a condition in `r21.x`.
    fn condition(&mut self) {
        let lane = self.lane();
        self.text += &format!("and r21.x, {lane}, l({})\n", 1 << self.rng.u32(..3));
    }

    fn body(&mut self, depth: u32, in_loop: bool) {
        for _ in 0..self.rng.u32(1..4) {
            match self.rng.u32(..if depth < DEEPEST { 12 } else { 7 }) {
                0 if in_loop => {
                    self.condition();
                    self.text += ["breakc_nz r21.x\n", "continuec_z r21.x\n"][self.rng.usize(..2)];
                }
                1 if self.may_call => self.text += "call l0\n",
                0..7 => {
                    let [to, a, b] = [(); 3].map(|()| self.lane());
                    self.text += &format!(
                        "imad {to}, {a}, l(3), {b}\niadd {to}, {to}, l({})\n",
                        self.rng.u32(1..99)
                    );
                }
                7 | 8 => self.branch(depth + 1, in_loop),
                9 => self.switch(depth + 1, in_loop),
                _ => {
                    // All loops share one count, so that the program ends.
                    self.text += "loop\niadd r20.x, r20.x, l(1)\nand r21.x, r20.x, l(3)\nbreakc_z r21.x\n";
                    self.text += "ult r21.x, r20.x, l(60)\nbreakc_z r21.x\n";
                    self.body(depth + 1, true);
                    self.text += "endloop\n";
                }
            }
        }
    }

    fn branch(&mut self, depth: u32, in_loop: bool) {
        self.condition();
        self.text += "if_nz r21.x\n";
        self.body(depth, in_loop);
        if self.rng.bool() {
            self.text += "else\n";
            self.body(depth, in_loop);
        }
        if in_loop && self.rng.u32(..4) == 0 {
            self.text += "break\n";
        }
        self.text += "endif\n";
    }

    fn switch(&mut self, depth: u32, in_loop: bool) {
        self.condition();
        self.text += "switch r21.x\n";
        for label in ["case l(0)\n", "case l(2)\n", "default\n"] {
            self.text += label;
            self.body(depth, in_loop);
            if self.rng.bool() {
                self.text += "break\n";
            }
        }
        self.text += "endswitch\n";
    }
}

fn program(seed: u64) -> String {
    let registers = if seed.is_multiple_of(4) { REGISTERS } else { 3 };
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        text: String::new(),
        registers,
        may_call: seed.is_multiple_of(5),
    };
    for _ in 0..3 {
        writer.body(0, false);
    }
    for register in 0..registers {
        writer.text += &format!("store_raw u0.xy, l({}), #{register}#.xyxx\n", 8 * register);
    }
    writer.text += "ret\n";
    if std::mem::take(&mut writer.may_call) {
        writer.text += "label l0\n";
        writer.body(DEEPEST - 2, false);
        writer.text += "ret\n";
    }
    writer.text
}

fn run(code: &str, spell: impl Fn(&str) -> String) -> Vec<u32> {
    let pieces = code.split('#').enumerate();
    let code: String = pieces
        .map(|(at, piece)| {
            if at % 2 == 1 {
                spell(piece)
            } else {
                piece.to_owned()
            }
        })
        .collect();
    let head = "cs_5_0\ndcl_uav_raw u0\ndcl_temps 22\ndcl_indexableTemp x0[20], 2\ndcl_thread_group 1, 1, 1";
    let translation = translate(&format!("{head}\n{code}"), &Options::default());
    execute(&translation, &[], &[0; 2 * REGISTERS as usize])
}

#[test]
fn tracked_values_are_those_that_memory_would_hold() {
    let mut results = 0;
    for seed in 0..60 {
        let code = program(seed);
        let tracked = run(&code, |number| format!("r{number}"));
        assert_eq!(
            tracked,
            run(&code, |number| format!("x0[{number}]")),
            "seed {seed}:\n{code}"
        );
        results += tracked.iter().filter(|&&word| word != 0).count();
    }
    assert!(results > 100, "{results}");
}
