//! Random graphs with phis, run as SPIR-V and evaluated directly.

use std::fmt::Write;

use spirv_run::Job;

use crate::{Source, put_own};

const INVOCATIONS: u32 = 8;
/// After this many blocks, only first successors are taken, and those lead forwards.
const FUEL: u32 = 30;

struct Graph {
    successors: Vec<Vec<usize>>,
    /// For each block, an earlier one through which every path to it leads.
    dominators: Vec<usize>,
}

impl Graph {
    fn random(random: &mut fastrand::Rng) -> Self {
        let count = random.usize(3..14);
        let successors = |block: usize| {
            let others = (0..[0, 1, 1, 1, 3][random.usize(..5)])
                .map(|_| random.usize(block.saturating_sub(3).max(1)..count));
            if block + 1 == count {
                vec![]
            } else {
                [block + 1].into_iter().chain(others).collect()
            }
        };
        let mut graph = Self {
            successors: (0..count).map(successors).collect(),
            dominators: Vec::new(),
        };
        graph.dominators = (0..count)
            .map(|block| (0..block).rfind(|&by| !graph.reaches(block, by)).unwrap_or(0))
            .collect();
        graph
    }

    fn reaches(&self, target: usize, avoided: usize) -> bool {
        let mut seen = vec![false; self.successors.len()];
        let mut open = vec![0];
        while let Some(block) = open.pop() {
            if block != avoided && !std::mem::replace(&mut seen[block], true) {
                open.extend(&self.successors[block]);
            }
        }
        seen[target]
    }

    /// Each block mixes its number, two phis that swap on every edge, and its dominator's latest result.
    fn evaluate(&self, id: u32) -> u32 {
        let mut results = vec![0_u32; self.successors.len()];
        let [mut block, mut fuel] = [0, 0];
        let [mut state, mut other] = [id, 7];
        loop {
            let inherited = if block == 0 {
                0
            } else {
                results[self.dominators[block]]
            };
            let mixed = state.wrapping_mul(2_654_435_761).wrapping_add(block as u32) ^ other ^ inherited;
            results[block] = mixed;
            fuel += 1;
            let successors = &self.successors[block];
            if successors.is_empty() {
                return mixed;
            }
            block = successors[if fuel < FUEL as usize {
                (mixed >> 9) as usize % successors.len()
            } else {
                0
            }];
            [state, other] = [mixed, state];
        }
    }

    fn code(&self) -> Result<String, std::fmt::Error> {
        let mut code = String::from(
            "%state0 = add i32 %id, 0\n%other0 = add i32 7, 0\n%fuel0 = add i32 0, 0\nbr label %b0\n",
        );
        for (b, successors) in self.successors.iter().enumerate() {
            writeln!(code, "b{b}:")?;
            for (phi, source) in [("state", "mixed"), ("other", "state"), ("fuel", "spent")]
                .into_iter()
                .filter(|_| b > 0)
            {
                let from = (0..self.successors.len()).filter(|&from| self.successors[from].contains(&b));
                let incoming: Vec<_> = from
                    .map(|from| format!("[ %{source}{from}, %b{from} ]"))
                    .collect();
                writeln!(code, "%{phi}{b} = phi i32 {}", incoming.join(", "))?;
            }
            let inherited = if b == 0 {
                "0".into()
            } else {
                format!("%mixed{}", self.dominators[b])
            };
            writeln!(
                code,
                "%p{b} = mul i32 %state{b}, 2654435761\n%q{b} = add i32 %p{b}, {b}\n%r{b} = xor i32 %q{b}, %other{b}"
            )?;
            writeln!(
                code,
                "%mixed{b} = xor i32 %r{b}, {inherited}\n%spent{b} = add i32 %fuel{b}, 1"
            )?;
            writeln!(
                code,
                "%h{b} = lshr i32 %mixed{b}, 9\n%m{b} = urem i32 %h{b}, {}",
                successors.len().max(1)
            )?;
            writeln!(
                code,
                "%f{b} = icmp ult i32 %spent{b}, {FUEL}\n%way{b} = select i1 %f{b}, i32 %m{b}, i32 0"
            )?;
            match successors[..] {
                [] => code += &put_own(&format!("i32 %mixed{b}")),
                [only] => writeln!(code, "br label %b{only}")?,
                [first, second] => writeln!(
                    code,
                    "%c{b} = icmp eq i32 %way{b}, 0\nbr i1 %c{b}, label %b{first}, label %b{second}"
                )?,
                [default, ref others @ ..] => {
                    // Every other switch is on 64 bits.
                    let ty = ["i32", "i64"][b % 2];
                    let cases: String = (1..)
                        .zip(others)
                        .map(|(value, to)| format!("{ty} {value}, label %b{to} "))
                        .collect();
                    writeln!(
                        code,
                        "%w{b} = zext i32 %way{b} to {ty}\nswitch {ty} %w{b}, label %b{default} [ {cases} ]"
                    )?;
                }
            }
        }
        Ok(code)
    }
}

#[test]
fn random_graphs_compute_the_same_values() {
    let mut random = fastrand::Rng::with_seed(66);
    let mut run = 0;
    for _ in 0..150 {
        let graph = Graph::random(&mut random);
        let source = Source::compute([INVOCATIONS, 1], &graph.code().unwrap());
        if source.translate_with(&Default::default()).is_err() {
            assert!(source.refusal().contains("irreducible"), "{}", source.refusal());
            continue;
        }
        let expected: Vec<_> = (0..INVOCATIONS).map(|id| graph.evaluate(id)).collect();
        assert_eq!(
            source.words(Job::new(), INVOCATIONS as usize),
            expected,
            "{:?}",
            graph.successors
        );
        run += 1;
    }
    assert!(run > 40, "{run}");
}
