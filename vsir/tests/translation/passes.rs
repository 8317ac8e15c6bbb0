//! Each file of `inputs/passes/PASS` goes through that pass, and the text after it is a snapshot.

use vsir::{
    Options, Target,
    ir::{self, Program},
    pass,
};

use crate::inputs;

fn check(pass: &str, run: impl Fn(&mut Program)) {
    for (name, text) in inputs(&format!("passes/{pass}")) {
        let mut program: Program = text.parse().unwrap_or_else(|error| panic!("{name}: {error}"));
        ir::verify(&program).unwrap();
        run(&mut program);
        ir::verify(&program).unwrap();
        insta::assert_snapshot!(format!("{pass}-{name}"), program);
    }
}

#[test]
fn derivatives() {
    let options = Options::new(Target::Wgpu);
    check("derivatives", |program| {
        assert!(pass::derivatives::hoist_derivatives(program, &options))
    });
}

#[test]
fn wgpu() {
    check("wgpu", pass::wgpu::adapt);
}

#[test]
fn link() {
    let consumer =
        "ps_5_0\ndcl_input_ps linear v2.x\ndcl_input_ps linear centroid v5.xy\ndcl_input_ps constant v7.x";
    let linked = Options {
        linked: true,
        ..Options::default()
    };
    let options = Options {
        next_stage: Some(crate::translate(consumer, &linked).interface),
        ..linked
    };
    check("link", |program| {
        pass::link::link(&mut program.declarations, &options).unwrap()
    });
}
