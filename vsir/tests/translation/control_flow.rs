//! Random nested control flow takes the same path in the structured form, the block form and SPIR-V.

use fastrand::Rng;
use shader_common::Limits;
use vsir::{
    Options, Target,
    ir::{BlockProgram, Flags, Instruction, Op, Operand, Program, Register, Terminator},
    pass::flatten::{Names, flatten},
};

use crate::{execute, validate_with_naga};

/// r0.x is a hash of the path so far, and the other lanes of r0 to r3 are data.
const DATA_TEMPS: u32 = 4;
const MAX_DEPTH: u32 = 5;
const TEMPS: usize = (DATA_TEMPS + 2 * MAX_DEPTH + 1) as usize;
const CONDITION: usize = TEMPS - 1;

struct Generator {
    random: Rng,
    text: String,
    falls_through: bool,
    may_call: bool,
}

impl Generator {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    fn source(&mut self) -> String {
        if self.random.u8(..6) == 0 {
            return format!("({}, {}, 0, 7)", self.random.u32(..), self.random.u8(..));
        }
        let swizzle: String = (0..4)
            .map(|_| self.random.choice(['x', 'y', 'z', 'w']).unwrap())
            .collect();
        format!("r{}.{swizzle}", self.random.u32(..DATA_TEMPS))
    }

    fn work(&mut self) {
        let (op, sources) = self
            .random
            .choice([
                ("mov", 1),
                ("iadd", 2),
                ("xor", 2),
                ("and", 2),
                ("ult", 2),
                ("ilt", 2),
                ("select", 3),
            ])
            .unwrap();
        let mask = self
            .random
            .choice(["x", "y", "w", "xy", "yz", "xzw", "xyzw"])
            .unwrap();
        let sources: Vec<_> = (0..sources).map(|_| self.source()).collect();
        let (temp, step, data) = (self.random.u32(1..DATA_TEMPS), self.random.u32(..), self.source());
        self.line(format!("{op} r{temp}.{mask}, {}", sources.join(", ")));
        self.line(format!(
            "imad r0.x, r0.x, (1664525), ({step})\niadd r0.x, r0.x, {data}"
        ));
    }

    /// An operand that has a few bits of the hash.
    fn condition(&mut self, bits: u32) -> String {
        let shift = self.random.u32(8..28);
        self.line(format!(
            "ushr r{CONDITION}.x, r0.x, ({shift})\nand r{CONDITION}.x, r{CONDITION}.x, ({bits})"
        ));
        format!("r{CONDITION}.x")
    }

    fn conditional(&mut self, op: &str) {
        let (condition, zero) = (self.condition(1), if self.random.bool() { ".zero" } else { "" });
        self.line(format!("{op}{zero} {condition}"));
    }

    fn body(&mut self, depth: u32, in_loop: bool, breakable: bool) {
        for _ in 0..self.random.u8(..5) {
            match self.random.u8(..if depth < MAX_DEPTH { 22 } else { 13 }) {
                0 if breakable => self.line("break"),
                1 if in_loop => self.line("continue"),
                2 if self.random.u8(..3) == 0 => self.leave(),
                3 | 4 if breakable => self.conditional("break_if"),
                5 if in_loop => self.conditional("continue_if"),
                6 if self.may_call => self.line("call f1"),
                13..=16 => self.branch(depth + 1, in_loop, breakable),
                17..=19 => self.repeat(depth + 1),
                20.. => self.switch(depth + 1, in_loop),
                _ => self.work(),
            }
        }
    }

    fn leave(&mut self) {
        self.line("store res1.x, (0), (0), r0.x\nreturn");
    }

    fn branch(&mut self, depth: u32, in_loop: bool, breakable: bool) {
        self.conditional("if");
        self.body(depth, in_loop, breakable);
        if self.random.bool() {
            self.line("else");
            self.body(depth, in_loop, breakable);
        }
        self.line("endif");
    }

    fn repeat(&mut self, depth: u32) {
        let counter = DATA_TEMPS + depth - 1 + if self.may_call { 0 } else { MAX_DEPTH };
        self.line(format!(
            "mov r{counter}.x, (4)\nloop\niadd r{counter}.x, r{counter}.x, (-1)\nbreak_if.zero r{counter}.x"
        ));
        self.body(depth, true, true);
        self.line("endloop");
    }

    fn switch(&mut self, depth: u32, in_loop: bool) {
        let selector = self.condition(3);
        self.line(format!("switch {selector}"));
        let mut labels = ["case (0)", "case (1)", "case (2)", "case (3)", "default"];
        self.random.shuffle(&mut labels);
        for label in &labels[..self.random.usize(..=5)] {
            self.line(label);
            if self.random.u8(..4) > 0 {
                self.body(depth, in_loop, true);
                if !self.falls_through || self.random.bool() {
                    self.line("break");
                }
            }
        }
        self.line("endswitch");
    }
}

fn generate(seed: u64, falls_through: bool) -> String {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        text: String::new(),
        falls_through,
        may_call: true,
    };
    generator.line(format!("compute temps={TEMPS} workgroup_size=1x1x1"));
    generator
        .line("res0 constant_buffer register=b0 rows=1\nres1 buffer register=u0\nf0:\nmov r0, res0[0][0]");
    (0..3).for_each(|_| generator.body(0, false, false));
    generator.leave();
    generator.line("f1:");
    generator.may_call = false;
    generator.body(1, false, false);
    generator.text
}

/// The registers, the stored word, and the position of each instruction that ran.
#[derive(Debug, Default, PartialEq)]
struct State {
    temps: [[u32; 4]; TEMPS],
    input: u32,
    output: u32,
    path: Vec<usize>,
}

impl State {
    fn read(&self, operand: &Operand, position: u8) -> u32 {
        let lanes = match operand.register {
            Register::Temp(temp) => self.temps[temp.index()],
            Register::Immediate(words) => words,
            _ => [self.input; 4],
        };
        lanes[usize::from(operand.swizzle.at(position))]
    }

    /// Runs an instruction that is no marker, and gives the function that it calls.
    fn execute(&mut self, at: usize, instruction: &Instruction, pool: &[Operand]) -> Option<usize> {
        self.path.push(at);
        let operands = instruction.operands.of(pool);
        let results = [0, 1, 2, 3].map(|lane| {
            let [a, b, c] =
                [1, 2, 3].map(|at| operands.get(at).map_or(0, |operand| self.read(operand, lane)));
            match instruction.op {
                Op::IAdd => a.wrapping_add(b),
                Op::IMad => a.wrapping_mul(b).wrapping_add(c),
                Op::Xor => a ^ b,
                Op::And => a & b,
                Op::UShr => a >> b,
                Op::ULt => u32::from(a < b).wrapping_neg(),
                Op::ILt => u32::from((a as i32) < b as i32).wrapping_neg(),
                Op::Select if a != 0 => b,
                Op::Select | Op::Store => c,
                _ => a,
            }
        });
        match operands[0].register {
            Register::Temp(temp) => operands[0]
                .mask
                .lanes()
                .map(usize::from)
                .for_each(|lane| self.temps[temp.index()][lane] = results[lane]),
            Register::Function(function) => return Some(function.index()),
            _ => self.output = results[0],
        }
        None
    }

    /// Goes by the markers alone, searching for the next one as it needs it.
    fn run_structured(&mut self, program: &Program, function: usize) {
        let (code, range) = (&program.instructions, program.functions[function].range());
        let nesting = |at: usize| match code[at].op {
            Op::If | Op::Loop | Op::Switch => 1,
            Op::EndIf | Op::EndLoop | Op::EndSwitch => -1,
            _ => 0,
        };
        // The markers of the constructs around `from`, forwards or backwards.
        let outwards = |from: usize, step: isize| {
            let (mut at, mut depth) = (from, 0);
            std::iter::from_fn(move || {
                loop {
                    at = at.wrapping_add_signed(step);
                    let is_inside = depth > 0;
                    depth = (depth + nesting(at) * step).max(0);
                    if !is_inside && depth == 0 {
                        return Some(at);
                    }
                }
            })
        };
        let find = |from, step, ops: &[Op]| {
            outwards(from, step)
                .find(|&at| ops.contains(&code[at].op))
                .unwrap()
        };
        let mut at = range.start;
        while at < range.end {
            let value = |at: usize| {
                code[at]
                    .operands
                    .of(&program.operands)
                    .first()
                    .map_or(1, |operand| self.read(operand, 0))
            };
            let holds = (value(at) != 0) != code[at].flags.contains(Flags::ZERO);
            match code[at].op {
                Op::If if !holds => at = find(at, 1, &[Op::Else, Op::EndIf]),
                Op::Else => at = find(at, 1, &[Op::EndIf]),
                Op::Break | Op::BreakIf if holds => at = find(at, 1, &[Op::EndLoop, Op::EndSwitch]),
                Op::Continue | Op::ContinueIf | Op::EndLoop if holds => at = find(at, -1, &[Op::Loop]),
                Op::Switch => {
                    let is_chosen = |&label: &usize| {
                        code[label].op == Op::EndSwitch
                            || code[label].op == Op::Case && value(label) == value(at)
                    };
                    let label = outwards(at, 1).find(is_chosen).unwrap();
                    at = if code[label].op == Op::Case {
                        label
                    } else {
                        find(at, 1, &[Op::Default, Op::EndSwitch])
                    };
                }
                Op::Return => return,
                op if op.is_marker() => {}
                _ => self
                    .execute(at, &code[at], &program.operands)
                    .into_iter()
                    .for_each(|callee| self.run_structured(program, callee)),
            }
            at += 1;
        }
    }

    fn run_blocks(&mut self, program: &BlockProgram, function: usize) {
        let blocks = program.functions[function].of(&program.blocks);
        let mut block = &blocks[0];
        loop {
            for at in block.instructions.range() {
                self.execute(at, &program.instructions[at], &program.operands)
                    .into_iter()
                    .for_each(|callee| self.run_blocks(program, callee));
            }
            let value = block
                .terminator
                .operand()
                .map_or(0, |id| self.read(&program.operands[id.index()], 0));
            let next = match block.terminator {
                Terminator::Branch(target) => target,
                Terminator::BranchIf {
                    if_true, if_false, ..
                } => {
                    if value != 0 {
                        if_true
                    } else {
                        if_false
                    }
                }
                Terminator::Switch { cases, default, .. } => cases
                    .of(&program.cases)
                    .iter()
                    .find(|case| case.value == value)
                    .map_or(default, |case| case.target),
                Terminator::Return => return,
                Terminator::Unreachable => panic!("{} was reached", block.label),
            };
            block = blocks.iter().find(|block| block.label == next).unwrap();
        }
    }
}

#[test]
fn every_form_takes_the_same_path_and_the_module_is_valid() {
    let mut steps = 0;
    for seed in 0..150 {
        // naga has no case that falls through.
        let target = if seed % 2 == 0 {
            Target::Wgpu
        } else {
            Target::Vulkan11
        };
        let text = generate(seed, target != Target::Wgpu);
        let program: Program = text.parse().unwrap();
        let blocks = flatten(program.clone(), Names::Given, &Limits::default()).unwrap();
        let translation = vsir::compile(program.clone(), &Options::new(target)).unwrap();
        if target == Target::Wgpu {
            assert_eq!(
                validate_with_naga(&translation),
                Ok(()),
                "seed {seed}:\n{program}"
            );
        }
        for input in [1, 0x1234_5678, 0xfedc_ba98] {
            let [mut structured, mut flat] = [(); 2].map(|()| State {
                input,
                ..State::default()
            });
            structured.run_structured(&program, 0);
            flat.run_blocks(&blocks, 0);
            assert_eq!(structured, flat, "seed {seed}:\n{blocks}");
            assert_eq!(
                execute(&translation, &[input; 4], &[0]),
                [structured.output],
                "seed {seed}:\n{program}"
            );
            steps += structured.path.len();
        }
    }
    assert!(steps > 10_000, "the programs do too little: {steps} steps");
}
