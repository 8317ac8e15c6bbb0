//! What modules need of a device. The expected names are from the Vulkan specification's appendix on SPIR-V.

use spirv_types::Module;

fn needs(version: &str, preamble: &str, globals: &str, code: &str) -> Vec<&'static str> {
    let text = format!(
        "; Version: {version}
         OpCapability Shader
         {preamble}
         OpMemoryModel Logical GLSL450
         OpEntryPoint GLCompute %main \"main\"
         %void = OpTypeVoid
         %signature = OpTypeFunction %void
         %uint = OpTypeInt 32 0
         %one = OpConstant %uint 1
         {globals}
         %main = OpFunction %void None %signature
         %start = OpLabel
         {code}
         OpReturn
         OpFunctionEnd"
    );
    let reflection = Module::assemble(&text).unwrap().reflect().unwrap();
    let features = reflection.interface("main").unwrap().features;
    features.iter().map(|feature| feature.name()).collect()
}

#[test]
fn an_extension_is_listed_until_it_is_core() {
    let half = "OpCapability Float16 OpCapability StorageBuffer16BitAccess";
    assert_eq!(
        needs("1.3", half, "", ""),
        [
            "shaderFloat16",
            "storageBuffer16BitAccess",
            "VK_KHR_shader_float16_int8"
        ]
    );
    assert_eq!(
        needs("1.5", half, "", ""),
        ["shaderFloat16", "storageBuffer16BitAccess"]
    );
}

#[test]
fn an_extension_comes_with_those_that_it_depends_on() {
    let mut found = needs(
        "1.5",
        r#"OpCapability RayQueryKHR OpExtension "SPV_KHR_ray_query""#,
        "",
        "",
    );
    found.sort_unstable();
    assert_eq!(
        found,
        [
            "VK_KHR_acceleration_structure",
            "VK_KHR_deferred_host_operations",
            "VK_KHR_ray_query",
            "accelerationStructure",
            "rayQuery",
        ]
    );
}

#[test]
fn a_vendors_extension_stands_for_the_common_one() {
    let preamble = r#"OpCapability FragmentBarycentricKHR OpExtension "SPV_NV_fragment_shader_barycentric""#;
    assert_eq!(
        needs("1.3", preamble, "", ""),
        ["fragmentShaderBarycentric", "VK_NV_fragment_shader_barycentric"]
    );
}

#[test]
fn the_code_picks_between_a_capabilitys_features() {
    let globals = "%long = OpTypeInt 64 0 %pointer = OpTypePointer Workgroup %long %cell = OpVariable %pointer Workgroup";
    let code = "%old = OpAtomicIIncrement %long %cell %one %one";
    assert_eq!(
        needs("1.5", "OpCapability Int64Atomics", globals, code),
        ["shaderSharedInt64Atomics"]
    );

    let clock = r#"OpCapability ShaderClockKHR OpExtension "SPV_KHR_shader_clock""#;
    let found = needs(
        "1.5",
        clock,
        "%pair = OpTypeVector %uint 2",
        "%now = OpReadClockKHR %pair %one",
    );
    assert_eq!(found, ["shaderDeviceClock", "VK_KHR_shader_clock"]);
}
