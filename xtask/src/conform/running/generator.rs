//! Random compute shaders in WGSL, whose results are the same on every device.
//!
//! Variables are integers. Floats live within one expression, and have so few bits that nothing rounds.

use std::fmt::Write;

use fastrand::Rng;

/// Not a multiple of a batch, so that the last one is partly empty.
pub const GROUP_SIZE: usize = 96;
pub const VARIABLES: usize = 6;
pub const COUNTERS: usize = 8;
const FUNCTIONS: usize = 3;

#[derive(Clone, Copy)]
struct Scope {
    depth: u32,
    in_loop: bool,
    /// How many functions may be called.
    callees: usize,
    is_main: bool,
}

struct Generator {
    random: Rng,
    text: String,
    counters: u32,
}

/// Binding 0 holds the first value of each variable and then its last. Binding 1 holds atomic counters.
pub fn shader(seed: u64) -> String {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        text: String::new(),
        counters: 0,
    };
    generator.line(format_args!(
        "@group(0) @binding(0) var<storage, read_write> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> counters: array<atomic<u32>, {COUNTERS}>;
var<workgroup> ring: array<u32, {GROUP_SIZE}>;
struct Pair {{ a: u32, b: vec3<u32> }}
var<private> pairs: array<Pair, 2>;"
    ));
    (0..FUNCTIONS).for_each(|number| generator.function(number));
    generator.main();
    generator.text
}

impl Generator {
    fn line(&mut self, line: std::fmt::Arguments<'_>) {
        _ = writeln!(self.text, "{line}");
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn variable(&mut self) -> String {
        format!("v{}", self.random.usize(..VARIABLES))
    }

    fn function(&mut self, number: usize) {
        self.line(format_args!(
            "fn f{number}(a: u32, out: ptr<function, u32>) -> u32 {{ var table: array<u32, 4>;"
        ));
        for variable in 0..VARIABLES {
            self.line(format_args!(
                "var v{variable} = a * {}u + *out;",
                2 * variable + 1
            ));
        }
        self.block(Scope {
            depth: 2,
            in_loop: false,
            callees: number,
            is_main: false,
        });
        self.line(format_args!("*out ^= v1; return v0 + table[v2 & 3u]; }}"));
    }

    fn main(&mut self) {
        self.line(format_args!(
            "@compute @workgroup_size({GROUP_SIZE})
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) local: u32) {{
var table: array<u32, 4>;"
        ));
        for variable in 0..VARIABLES {
            self.line(format_args!(
                "var v{variable} = values[id.x * {VARIABLES}u + {variable}u];"
            ));
        }
        for _ in 0..3 {
            self.block(Scope {
                depth: 3,
                in_loop: false,
                callees: FUNCTIONS,
                is_main: true,
            });
            let [sent, received, sender] = [(); 3].map(|()| self.variable());
            self.line(format_args!("ring[local] = {sent}; workgroupBarrier(); {received} ^= ring[{sender} % {GROUP_SIZE}u]; workgroupBarrier();"));
        }
        for variable in 0..VARIABLES {
            let rest = format!(
                "table[{}] + pairs[{}].a + pairs[{}].b[{}]",
                variable % 4,
                variable % 2,
                variable % 2,
                variable % 3
            );
            self.line(format_args!(
                "values[id.x * {VARIABLES}u + {variable}u] = v{variable} + {rest};"
            ));
        }
        self.line(format_args!("}}"));
    }

    fn block(&mut self, scope: Scope) {
        (0..self.random.u32(1..5)).for_each(|_| self.statement(scope));
    }

    fn statement(&mut self, scope: Scope) {
        let target = self.variable();
        let [value, other] = [3, 1].map(|depth| self.integer(depth));
        let test = self.test(2);
        match self.random.u32(..if scope.depth == 0 { 9 } else { 14 }) {
            0 => self.line(format_args!("table[{other} & 3u] += {value};")),
            1 => self.line(format_args!(
                "pairs[{other} & 1u].b[{target} % 3u] = {value}; pairs[0].a += pairs[1].b.y;"
            )),
            2 => {
                let partner = self.variable();
                self.line(format_args!(
                    "{{ let old = {target}; {target} = {partner}; {partner} = old; }}"
                ));
            }
            3 if scope.callees > 0 => {
                let callee = self.random.usize(..scope.callees);
                self.line(format_args!("{{ var out = {other}; let result = f{callee}({value}, &out); {target} += result ^ out; }}"));
            }
            4 if scope.in_loop => {
                let exit = self.pick(&["break", "continue"]);
                self.line(format_args!("if {test} {{ {target} += 1u; {exit}; }}"));
            }
            5 if !scope.is_main => self.line(format_args!("if {test} {{ return {value}; }}")),
            // Each counter sees one operation, so that their order makes no difference.
            6 if scope.is_main => {
                let counter = self.random.usize(..COUNTERS);
                let operation = ["atomicAdd", "atomicMax", "atomicXor", "atomicMin"][counter % 4];
                self.line(format_args!("{operation}(&counters[{counter}], {value});"));
            }
            7 if scope.is_main && !scope.in_loop => {
                let operation = self.pick(&[
                    "subgroupAdd",
                    "subgroupMax",
                    "subgroupXor",
                    "subgroupExclusiveAdd",
                    "subgroupInclusiveMul",
                    "subgroupBroadcastFirst",
                ]);
                self.line(format_args!(
                    "{target} += {operation}({value}) + subgroupBallot({test}).x;"
                ));
            }
            choice @ 9.. => self.construct(
                choice,
                Scope {
                    depth: scope.depth - 1,
                    ..scope
                },
            ),
            _ => self.line(format_args!("{target} = {target} * 5u + {value};")),
        }
    }

    fn construct(&mut self, choice: u32, scope: Scope) {
        let value = self.integer(1);
        let test = self.test(2);
        self.counters += 1;
        let counter = format!("k{}", self.counters);
        match choice {
            9 | 10 => {
                self.line(format_args!("if {test} {{"));
                self.block(scope);
                self.line(format_args!("}} else {{"));
                (0..choice - 9).for_each(|_| self.block(scope));
            }
            11 | 12 => {
                let target = self.variable();
                self.line(format_args!("for (var {counter} = {value} & 3u; {counter} < 4u; {counter}++) {{ {target} += {counter};"));
                self.block(Scope {
                    in_loop: true,
                    ..scope
                });
            }
            _ => {
                self.line(format_args!("switch {value} % 6u {{"));
                for case in ["case 0u, 3u", "default", "case 4u"] {
                    self.line(format_args!("{case}: {{"));
                    self.block(scope);
                    self.line(format_args!("}}"));
                }
            }
        }
        self.line(format_args!("}}"));
    }

    fn integer(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.variable();
        }
        let [a, b] = [(); 2].map(|()| self.integer(depth - 1));
        match self.random.u32(..14) {
            0..=2 => format!(
                "({a} {} {b})",
                self.pick(&["+", "-", "*", "&", "|", "^", "/", "%"])
            ),
            3 => format!(
                "({a} {} {}u)",
                self.pick(&["+", "*", "^", "/", "%"]),
                self.random.u32(1..) >> self.random.u32(..31) | 1
            ),
            4 => format!("({a} {} ({b} & 31u))", self.pick(&["<<", ">>"])),
            5 => format!(
                "u32(i32({a}) {} {}u)",
                self.pick(&["<<", ">>"]),
                self.random.u32(..32)
            ),
            6 => format!("u32(i32({a}) / (i32({b}) >> 20u))"),
            7 => format!("u32({}(i32({a}), i32({b})))", self.pick(&["min", "max"])),
            8 => format!(
                "{}({a})",
                self.pick(&[
                    "countOneBits",
                    "reverseBits",
                    "firstLeadingBit",
                    "firstTrailingBit",
                    "~"
                ])
            ),
            9 => format!("select({a}, {b}, {})", self.test(depth - 1)),
            10 => format!(
                "insertBits({a}, extractBits({b}, {} & 15u, 9u), 3u, {} & 15u)",
                self.variable(),
                self.variable()
            ),
            11 => format!(
                "(table[{a} & 3u] + vec4({a}, {b}, 1u, 2u).wzxy[{} & 3u])",
                self.variable()
            ),
            _ => format!("u32(i32({} * 256.0))", self.float(2)),
        }
    }

    fn float(&mut self, depth: u32) -> String {
        if depth == 0 {
            return format!("(f32(i32({}) >> 28u) * 0.25)", self.variable());
        }
        let [a, b, c] = [depth - 1, depth - 1, 0].map(|depth| self.float(depth));
        match self.random.u32(..6) {
            0 | 1 => format!("({a} {} {b})", self.pick(&["+", "-", "*"])),
            2 => format!(
                "{}({a})",
                self.pick(&[
                    "floor", "ceil", "trunc", "round", "fract", "abs", "sign", "saturate"
                ])
            ),
            3 => format!("{}({a}, {b})", self.pick(&["min", "max", "step"])),
            4 => format!("fma({a}, {c}, {b})"),
            _ => format!("dot(mat2x2(vec2({a}, 1.0), vec2(0.5, {b})) * vec2({c}, 2.0), vec2(1.0, -0.5))"),
        }
    }

    fn test(&mut self, depth: u32) -> String {
        let order = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match self.random.u32(..if depth == 0 { 3 } else { 5 }) {
            0 => format!("(({} & 3u) {order} 1u)", self.variable()),
            1 => format!("(i32({}) {order} i32({}))", self.variable(), self.variable()),
            2 => format!("({} {order} {})", self.float(1), self.float(0)),
            _ => format!(
                "({} {} !{})",
                self.test(depth - 1),
                self.pick(&["&&", "||", "!="]),
                self.test(depth - 1)
            ),
        }
    }
}
