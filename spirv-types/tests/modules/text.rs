//! Assembly as other tools print it and as editors save it. The expected words are those of spirv-as.

use spirv_types::Module;

fn constant(ty: &str, value: &str) -> Option<u64> {
    let module = Module::assemble(&format!("%1 = {ty}\n%2 = OpConstant %1 {value}")).ok()?;
    let words = &module.instructions().last()?.operands[2..];
    Some(
        words
            .iter()
            .rev()
            .fold(0, |bits, &word| bits << 32 | u64::from(word)),
    )
}

#[test]
fn hexadecimal_numbers_give_their_bits() {
    let cases = [
        ("OpTypeFloat 32", "0x1.8p+1", 0x4040_0000),
        ("OpTypeFloat 32", "0X.CP2", 0x4040_0000),
        ("OpTypeFloat 32", "0x1p+128", 0x7f80_0000),
        ("OpTypeFloat 32", "-0x1.8p+128", 0xffc0_0000),
        ("OpTypeFloat 32", "0x1p-149", 1),
        ("OpTypeFloat 32", "0x1.fffffcp-127", 0x007f_ffff),
        ("OpTypeFloat 32", "0x1p-150", 0),
        ("OpTypeFloat 32", "-0x0p+0", 0x8000_0000),
        ("OpTypeFloat 32", "0x1.ffffffffffffffffffffp+0", 0x3fff_ffff),
        ("OpTypeFloat 16", "0x1.554p-2", 0x3555),
        ("OpTypeFloat 16", "0x1p+16", 0x7c00),
        ("OpTypeFloat 64", "0x1p+1024", 0x7ff << 52),
        ("OpTypeFloat 64", "0x1p-1074", 1),
        ("OpTypeFloat 16 BFloat16KHR", "0x1.8p+0", 0x3fc0),
        ("OpTypeFloat 8 Float8E4M3EXT", "0x1.cp+8", 0x7e),
        ("OpTypeFloat 8 Float8E5M2EXT", "1.5", 0x3e),
        ("OpTypeInt 16 1", "0xffff", 0xffff_ffff),
        ("OpTypeInt 32 1", "-0x2", 0xffff_fffe),
    ];
    for (ty, value, bits) in cases {
        assert_eq!(constant(ty, value), Some(bits), "{value}");
    }
    for refused in ["0x1p+129", "0xp0", "0x1.8", "0x1p"] {
        assert_eq!(constant("OpTypeFloat 32", refused), None, "{refused}");
    }
}

#[test]
fn older_names_give_the_same_words() {
    let words = |text: &str| Module::assemble(text).unwrap().to_bytes();
    assert_eq!(
        words(
            r#"OpCapability ShaderNonUniformEXT OpDecorateStringGOOGLE %2 HlslSemanticGOOGLE "A" OpStore %1 %2 NonPrivatePointerKHR|Volatile"#
        ),
        words(
            r#"OpCapability ShaderNonUniform OpDecorateString %2 UserSemantic "A" OpStore %1 %2 NonPrivatePointer|Volatile"#
        ),
    );
}

#[test]
fn a_carriage_return_ends_a_line_but_stays_in_a_string() {
    let text =
        "building\n; SPIR-V\n; Version: 1.2\nOpCapability Shader ; all\n!0x10000\n%1 = OpTypeFloat 32\n";
    let saved = text.replace('\n', "\r");
    assert_eq!(
        Module::assemble(&saved).unwrap().to_bytes(),
        Module::assemble(text).unwrap().to_bytes()
    );

    let error = Module::assemble("OpCapability Shader\n; note\rOpWrong").unwrap_err();
    assert!(error.to_string().ends_with("(at line 3, column 1)"), "{error}");
    let module = Module::assemble("OpName %1 \"a\rb\"\n").unwrap();
    assert_eq!(module.instructions().next().unwrap().string(1).unwrap().0, "a\rb");
}
