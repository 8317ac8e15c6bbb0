//! Walks the blocks in their places, and counts the paths that wait.

use super::{Block, Graph, Step, Target, analysis::Analysis};

/// Past this depth, what would nest becomes guarded siblings. Then only loops nest.
const MAX_DEPTH: u32 = 32;

/// How many paths fall out of some code, each having set `next`.
type Waiting = u32;

#[derive(Debug, Default)]
pub(super) struct Emission {
    steps: Vec<Step>,
    /// The blocks that are still to be written, the next one last.
    pending: Vec<Block>,
    /// The targets and positions of the successors of all open switches.
    cases: Vec<(Block, u32)>,
    loops: Vec<Exits>,
    /// By [`Target::number`], how many tests of `next` stand before the target.
    tests_before: Vec<u32>,
    tests: u32,
}

/// What has happened to a loop, by its header.
#[derive(Clone, Copy, Debug, Default)]
struct Exits {
    /// The paths that left it with `break`.
    broke: Waiting,
    /// The paths from inner loops that wait for its next iteration.
    late: Waiting,
}

struct Walk<'a> {
    graph: &'a Graph,
    analysis: &'a Analysis,
    out: &'a mut Emission,
    depth: u32,
    /// A switch is open inside the innermost loop, so `break` would leave only that.
    is_in_switch: bool,
}

impl Emission {
    pub fn run(&mut self, graph: &Graph, analysis: &Analysis) -> &[Step] {
        self.steps.clear();
        self.loops.clear();
        self.loops.resize(graph.blocks.len(), Exits::default());
        self.tests_before.resize(2 * graph.blocks.len(), 0);
        self.tests = 0;

        Walk {
            graph,
            analysis,
            out: self,
            depth: 0,
            is_in_switch: false,
        }
        .alone(0, 1);
        self.drop_unread_stores();
        &self.steps
    }

    /// A path only moves on through the text to its target, so it meets just the tests in between.
    fn drop_unread_stores(&mut self) {
        let mut tests = 0;
        self.steps.retain(|step| {
            tests += u32::from(matches!(step, Step::IfNext(_) | Step::BreakUnlessNext(_)));
            !matches!(step, Step::SetNext(target) if self.tests_before[target.number() as usize] == tests)
        });
    }
}

impl Walk<'_> {
    fn push(&mut self, step: Step) {
        self.out.steps.push(step);
    }

    fn test(&mut self, step: Step) {
        self.out.tests += 1;
        self.push(step);
    }

    fn reach(&mut self, target: Target) {
        self.out.tests_before[target.number() as usize] = self.out.tests;
    }

    /// Writes a block and all that is placed under it.
    fn alone(&mut self, block: Block, waiting: Waiting) -> Waiting {
        let base = self.out.pending.len();
        self.out.pending.push(block);
        self.sequence(base, waiting)
    }

    /// Writes the pending blocks above `base`, one after another.
    fn sequence(&mut self, base: usize, mut waiting: Waiting) -> Waiting {
        while self.out.pending.len() > base
            && let Some(block) = self.out.pending.pop()
        {
            let own = self.analysis[block].paths;
            waiting -= own;
            if waiting == 0 {
                waiting = self.node(block);
                continue;
            }
            self.test(Step::IfNext(Target::Block(block)));
            self.depth += 1;
            waiting += if self.depth < MAX_DEPTH {
                self.alone(block, own)
            } else {
                self.node(block)
            };
            self.depth -= 1;
            self.push(Step::EndIf);
        }
        waiting
    }

    /// Writes a block, or the whole loop that it heads.
    fn node(&mut self, block: Block) -> Waiting {
        self.reach(Target::Block(block));
        if !self.analysis[block].is_header {
            return self.block(block);
        }
        self.out.pending.extend(self.analysis.after(block));
        self.push(Step::Loop);
        let was_in_switch = std::mem::take(&mut self.is_in_switch);
        self.depth += 1;

        let base = self.out.pending.len();
        let waiting = self.block(block);
        let waiting = self.sequence(base, waiting);
        let Exits { broke, late } = self.out.loops[block as usize];
        let leaving = waiting - late;
        if leaving > 0 && late > 0 {
            self.test(Step::BreakUnlessNext(Target::Again(block)));
        } else if leaving > 0 {
            self.push(Step::Break);
        } else if self.out.steps.last() == Some(&Step::Continue) {
            self.out.steps.pop();
        }

        self.reach(Target::Again(block));
        self.depth -= 1;
        self.is_in_switch = was_in_switch;
        self.push(Step::EndLoop);
        leaving + broke
    }

    fn block(&mut self, block: Block) -> Waiting {
        self.push(Step::Code(block));
        self.out.pending.extend(self.analysis.joins(block));
        match *self.graph.successors(block) {
            [] => {
                self.push(Step::Return);
                0
            }
            [only, ref others @ ..] if others.iter().all(|&other| other == only) => self.go_on(block, only),
            [first, second] if !self.graph.is_switch(block) => self.branch(block, first, second),
            _ => self.switch(block),
        }
    }

    /// The lighter arm comes first. If nothing falls out of it, the other need not nest.
    fn branch(&mut self, block: Block, first: Block, second: Block) -> Waiting {
        let first_is_lighter = self.weight(block, first) <= self.weight(block, second);
        let [lighter, heavier] = if first_is_lighter {
            [first, second]
        } else {
            [second, first]
        };
        self.push(Step::If {
            block,
            first: first_is_lighter,
        });
        let mut waiting = self.arm(block, lighter);
        if waiting == 0 {
            self.push(Step::EndIf);
            return self.go_on(block, heavier);
        }
        self.push(Step::Else);
        waiting += self.arm(block, heavier);
        self.push(Step::EndIf);
        waiting
    }

    fn weight(&self, from: Block, to: Block) -> u32 {
        let innermost = self.analysis.innermost_loop(from);
        if self.analysis[to].is_inline && self.is_forward(from, to) {
            1 + self.analysis[to].size
        } else {
            u32::from(innermost != Some(to) && innermost == self.analysis[to].outer_loop())
        }
    }

    /// No case falls through: a target that two arms share is a join, and follows the switch.
    fn switch(&mut self, block: Block) -> Waiting {
        let start = self.out.cases.len();
        self.out
            .cases
            .extend(self.graph.successors(block).iter().copied().zip(0..));
        self.out.cases[start..].sort_unstable();
        let end = self.out.cases.len();

        self.push(Step::Switch(block));
        let was_in_switch = std::mem::replace(&mut self.is_in_switch, true);
        let mut waiting = 0;
        for at in start..end {
            let (target, successor) = self.out.cases[at];
            self.push(Step::Case { block, successor });
            if at + 1 < end && self.out.cases[at + 1].0 == target {
                continue;
            }
            waiting += self.arm(block, target);
            if !matches!(self.out.steps.last(), Some(Step::Continue | Step::Return)) {
                self.push(Step::Break);
            }
        }
        self.is_in_switch = was_in_switch;
        self.push(Step::EndSwitch);
        self.out.cases.truncate(start);
        waiting
    }

    fn arm(&mut self, from: Block, to: Block) -> Waiting {
        if self.depth >= MAX_DEPTH || !self.is_inline(from, to) {
            return self.go_on(from, to);
        }
        self.depth += 1;
        let waiting = self.edge(from, to);
        let waiting = self.alone(to, waiting);
        self.depth -= 1;
        waiting
    }

    /// Takes an edge, and leaves an inline target to the sequence around it.
    fn go_on(&mut self, from: Block, to: Block) -> Waiting {
        if self.is_inline(from, to) {
            self.out.pending.push(to);
        }
        self.edge(from, to)
    }

    fn is_forward(&self, from: Block, to: Block) -> bool {
        self.analysis[to].order > self.analysis[from].order
    }

    fn is_inline(&self, from: Block, to: Block) -> bool {
        self.analysis[to].is_inline && self.is_forward(from, to)
    }

    fn edge(&mut self, from: Block, to: Block) -> Waiting {
        self.push(Step::Edge { from, to });
        let innermost = self.analysis.innermost_loop(from);
        if innermost == Some(to) {
            self.push(Step::Continue);
            return 0;
        }

        let is_forward = self.is_forward(from, to);
        self.push(Step::SetNext(if is_forward {
            Target::Block(to)
        } else {
            Target::Again(to)
        }));
        self.out.loops[to as usize].late += u32::from(!is_forward);
        match innermost {
            Some(header) if !self.is_in_switch && self.analysis[to].outer_loop() != innermost => {
                self.out.loops[header as usize].broke += 1;
                self.push(Step::Break);
                0
            }
            _ => 1,
        }
    }
}
