//! Each input as text, findings, interface and modern program.

use std::fmt::Write;

use tgsi::{FloatStyle, Interface, Shader};

use crate::{inputs::inputs, read};

#[test]
fn snapshot_of_each_input() {
    for (name, text) in inputs() {
        let shader = read(text);
        let mut out = shader.to_text(FloatStyle::Exact);
        writeln!(out, "\n== findings").unwrap();
        shader
            .check()
            .iter()
            .for_each(|finding| writeln!(out, "{finding}").unwrap());
        write!(out, "\n== interface\n{}", summary(&shader.interface().unwrap())).unwrap();
        let modern = Shader::Modern(shader.clone().into_modern().unwrap());
        if modern != shader {
            write!(out, "\n== modern\n{}", modern.to_text(FloatStyle::Exact)).unwrap();
        }
        insta::with_settings!({ snapshot_path => "../snapshots", prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name, out);
        });
    }
}

/// One line for each entry, without the fields that say nothing.
fn summary(interface: &Interface) -> String {
    let line = |role: &str, entry: String| {
        let fields = entry
            .split_once(" { ")
            .unwrap()
            .1
            .trim_end_matches(" }")
            .split(", ");
        let telling = fields.filter(|field| {
            ![": None", ": false", "stream: 0"]
                .iter()
                .any(|end| field.ends_with(end))
        });
        format!(
            "{role} {}\n",
            telling.collect::<Vec<_>>().join(", ").replace("Some", "")
        )
    };
    let head = format!("{}, workgroup {:?}\n", interface.stage, interface.workgroup_size);
    let inputs = interface
        .inputs
        .iter()
        .map(|entry| line("in", format!("{entry:?}")));
    let outputs = interface
        .outputs
        .iter()
        .map(|entry| line("out", format!("{entry:?}")));
    let bindings = interface.bindings.iter().map(|entry| {
        let mut rest = entry.clone();
        line(&rest.register.take().unwrap().to_string(), format!("{rest:?}"))
    });
    [head]
        .into_iter()
        .chain(inputs)
        .chain(outputs)
        .chain(bindings)
        .collect()
}
