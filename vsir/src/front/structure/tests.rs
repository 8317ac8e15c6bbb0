//! Runs random graphs, and their steps, and compares the paths.

use shader_common::Limits;

use super::{Block, Graph, Step, Structurer};

/// How many blocks a run may pass, since a graph need not end.
const FUEL: usize = 200;

type Shape = Vec<Vec<Block>>;

fn graph(shape: &Shape) -> Graph {
    let mut graph = Graph::default();
    for (block, successors) in shape.iter().enumerate() {
        graph.push(successors.iter().copied(), successors.len() > 2 || block % 5 == 4);
    }
    graph
}

fn structure(shape: &Shape) -> crate::Result<Vec<Step>> {
    Structurer::default()
        .run(&graph(shape), &Limits::DEFAULT)
        .map(<[Step]>::to_vec)
}

/// The blocks and edges that a run passes, as the steps that stand for them.
fn run_graph(shape: &Shape, seed: u64) -> Vec<Step> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut trace = vec![Step::Code(0)];
    let mut from = 0;
    while trace.len() < FUEL && !shape[from as usize].is_empty() {
        let successors = &shape[from as usize];
        let to = successors[random.usize(..successors.len())];
        trace.extend([Step::Edge { from, to }, Step::Code(to)]);
        from = to;
    }
    trace
}

/// The position of the first step after `at` that `is_wanted` and is in no construct opened since.
fn find(steps: &[Step], at: usize, is_wanted: impl Fn(Step) -> bool) -> usize {
    let mut depth = 0_i32;
    let mut lowest = 0;
    for (position, &step) in steps.iter().enumerate().skip(at + 1) {
        if depth == lowest && is_wanted(step) {
            return position;
        }
        depth += i32::from(matches!(
            step,
            Step::If { .. } | Step::IfNext(_) | Step::Loop | Step::Switch(_)
        ));
        depth -= i32::from(matches!(step, Step::EndIf | Step::EndLoop | Step::EndSwitch));
        lowest = lowest.min(depth);
    }
    panic!("the steps do not nest");
}

fn run_steps(shape: &Shape, steps: &[Step], seed: u64) -> Vec<Step> {
    let mut random = fastrand::Rng::with_seed(seed);
    let loop_ends: Vec<_> = (0..steps.len())
        .filter(|&at| steps[at] == Step::Loop)
        .map(|at| (find(steps, at, |step| step == Step::EndLoop), at))
        .collect();
    let start_of = |end: usize| loop_ends.iter().find(|pair| pair.0 == end).unwrap().1;
    let other_arm = |at| find(steps, at, |step| matches!(step, Step::Else | Step::EndIf));
    let exit = |at| find(steps, at, |step| matches!(step, Step::EndLoop | Step::EndSwitch));

    let mut trace = Vec::new();
    let mut next = None;
    let mut choice = 0;
    let mut at = 0;
    while trace.len() < FUEL || matches!(trace.last(), Some(Step::Edge { .. })) {
        match steps[at] {
            Step::Return => break,
            step @ Step::Edge { .. } => trace.push(step),
            Step::Code(block) => {
                trace.push(Step::Code(block));
                choice = random.usize(..shape[block as usize].len().max(1)) as u32;
            }
            Step::If { first, .. } if first != (choice == 0) => at = other_arm(at),
            Step::IfNext(target) if next != Some(target) => at = other_arm(at),
            Step::Else => at = other_arm(at),
            Step::Switch(block) => {
                at = find(steps, at, |step| {
                    step == Step::Case {
                        block,
                        successor: choice,
                    }
                })
            }
            Step::Break => at = exit(at),
            Step::BreakUnlessNext(target) if next != Some(target) => at = exit(at),
            Step::Continue => at = start_of(find(steps, at, |step| step == Step::EndLoop)),
            Step::EndLoop => at = start_of(at),
            Step::SetNext(target) => next = Some(target),
            _ => {}
        }
        at += 1;
    }
    trace
}

/// Structures a reducible graph, and checks the paths and the size.
fn check(shape: &Shape) -> Vec<Step> {
    let steps = structure(shape).unwrap_or_else(|error| panic!("{error}: {shape:?}"));
    for seed in 0..6 {
        assert_eq!(
            run_steps(shape, &steps, seed),
            run_graph(shape, seed),
            "{shape:?}\n{steps:?}"
        );
    }
    let mut blocks: Vec<_> = steps
        .iter()
        .filter_map(|step| {
            if let Step::Code(block) = step {
                Some(block)
            } else {
                None
            }
        })
        .collect();
    blocks.sort_unstable();
    assert!(
        blocks.windows(2).all(|pair| pair[0] != pair[1]),
        "a block is written twice: {shape:?}"
    );
    assert!(steps.len() <= 6 * (shape.len() + shape.iter().map(Vec::len).sum::<usize>()));
    steps
}

/// By the definition: removing loops on one block, and merging a block into its only predecessor, leaves one.
fn is_reducible(shape: &Shape) -> bool {
    let mut reached = vec![0];
    let mut edges = std::collections::BTreeSet::new();
    while let Some(from) = reached.pop() {
        reached.extend(
            shape[from as usize]
                .iter()
                .filter(|&&to| edges.insert((from, to))),
        );
    }
    loop {
        edges.retain(|(from, to)| from != to);
        let is_only =
            |&&(_, to): &&(Block, Block)| to != 0 && edges.iter().filter(|edge| edge.1 == to).count() == 1;
        let Some(&(into, merged)) = edges.iter().find(is_only) else {
            return edges.is_empty();
        };
        let renamed = |block| if block == merged { into } else { block };
        edges = edges
            .iter()
            .map(|&(from, to)| (renamed(from), renamed(to)))
            .collect();
    }
}

fn random_shape(random: &mut fastrand::Rng) -> Shape {
    let count = random.u32(1..18);
    let back_edges = random.u32(0..30);
    let successors = |block: Block| {
        let degree = [0, 1, 1, 2, 2, 2, 2, 2, 3, 5][random.usize(usize::from(block < 3)..10)];
        let mut target = || match random.u32(..100) {
            _ if block + 1 == count => random.u32(..count),
            roll if roll < back_edges => random.u32(..=block),
            _ => random.u32(block + 1..count.min(block + 5)),
        };
        (0..if block + 1 == count { degree % 2 } else { degree })
            .map(|_| target())
            .collect()
    };
    (0..count).map(successors).collect()
}

#[test]
fn random_graphs_keep_their_paths_or_are_irreducible() {
    let mut random = fastrand::Rng::with_seed(17);
    let mut counts = [0; 2];
    for _ in 0..1500 {
        let shape = random_shape(&mut random);
        let is_reducible = is_reducible(&shape);
        counts[usize::from(is_reducible)] += 1;
        if is_reducible {
            check(&shape);
        } else {
            let error = structure(&shape).expect_err(&format!("{shape:?}"));
            assert!(error.to_string().contains("irreducible"), "{error}");
        }
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

fn depth(steps: &[Step]) -> i32 {
    let change = |step: &Step| match step {
        Step::If { .. } | Step::IfNext(_) | Step::Loop | Step::Switch(_) => 1,
        Step::EndIf | Step::EndLoop | Step::EndSwitch => -1,
        _ => 0,
    };
    let depths = steps.iter().scan(0, |depth, step| {
        *depth += change(step);
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

#[test]
fn plain_shapes_need_no_variable() {
    let diamond = vec![vec![1, 2], vec![3], vec![3], vec![]];
    let counted_loop = vec![vec![1], vec![2, 3], vec![1], vec![]];
    let two_back_edges = vec![vec![1], vec![2, 4], vec![1, 3], vec![1], vec![]];
    let endless = vec![vec![1], vec![1]];
    for shape in [diamond, counted_loop, two_back_edges, endless] {
        assert!(
            !check(&shape).iter().any(|step| matches!(step, Step::SetNext(_))),
            "{shape:?}"
        );
    }
}

#[test]
fn a_header_may_end_in_a_switch_and_a_return_may_leave_two_loops() {
    check(&vec![vec![1], vec![1, 2, 3, 2], vec![1], vec![]]);
    check(&vec![
        vec![1],
        vec![2, 6],
        vec![3, 5],
        vec![2, 7],
        vec![],
        vec![1],
        vec![],
        vec![],
    ]);
}

#[test]
fn deep_branches_become_siblings() {
    // Each test nests in the one before, and has a join of its own.
    let count = 300;
    let tests = (0..count).map(|level| vec![level + 1, 2 * count - level]);
    let joins = (count..2 * count).map(|block| vec![block + 1]);
    let steps = check(&tests.chain(joins).chain([vec![]]).collect());
    assert!(depth(&steps) < 40);
}

#[test]
fn early_returns_do_not_nest() {
    let count = 100;
    let tests = (0..count).map(|level| vec![level + 1, count + 1 + level]);
    let shape: Shape = tests.chain((0..=count).map(|_| vec![])).collect();
    check(&shape);

    // `graph` makes some branches switches, whose cases do nest.
    let mut branches = Graph::default();
    for successors in shape {
        branches.push(successors, false);
    }
    assert_eq!(
        depth(Structurer::default().run(&branches, &Limits::DEFAULT).unwrap()),
        1
    );
}

#[test]
fn loops_nest_up_to_the_limit() {
    let nested = |count: u32| -> Shape {
        let headers = (0..count).map(|level| vec![level + 1]);
        let latches = (count..2 * count).map(|block| vec![2 * count - 1 - block, block + 1]);
        headers.chain(latches).chain([vec![]]).collect()
    };
    check(&nested(200));
    assert!(
        structure(&nested(300))
            .unwrap_err()
            .to_string()
            .contains("nesting")
    );
}
