use spirv_types::builtins;

#[test]
fn snapshot_of_each_input() {
    for (name, module) in crate::inputs() {
        let imports: String = builtins::list(&module)
            .unwrap()
            .iter()
            .map(|import| format!("; {import}\n"))
            .collect();
        let lowered = builtins::lower(&module).unwrap().disassemble().unwrap();
        insta::assert_snapshot!(name, format!("{imports}\n{lowered}"));
    }
}

#[test]
fn snapshot_of_explanations() {
    let names = [
        "_Z5clampDv2_hhh",
        "sub_group_clustered_rotate",
        "_Z10ndrange_2DPKjS0_",
        "__enqueue_kernel_varargs",
    ];
    let explanations = names.map(|name| builtins::explain(name).unwrap().to_string());
    insta::assert_snapshot!("explanations", explanations.join("\n"));
}
