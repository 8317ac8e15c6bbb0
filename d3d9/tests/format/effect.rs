//! Effects and their dumps.

use d3d9::{
    Effect,
    effect::{ShaderNumber, StateValue, Value},
    preshader::Registers,
};

use crate::{LIMITS, samples, to_bytes};

#[test]
fn passes_list_the_shaders_that_they_can_select() {
    let bytes = samples::effect();
    let effect = Effect::read(&bytes, &LIMITS).unwrap();
    let [first, second] = &effect.techniques[0].passes[..] else {
        panic!()
    };
    assert_eq!(first.vertex_shaders, [0, 1].map(ShaderNumber));
    assert_eq!(first.pixel_shaders, [ShaderNumber(2)]);
    assert_eq!(
        (&second.name, &second.vertex_shaders[..]),
        (&None, &[ShaderNumber(1)][..])
    );
    assert_eq!(effect.check(&LIMITS), []);

    let offsets: Vec<usize> = effect.shaders.iter().map(|shader| shader.offset()).collect();
    assert_eq!(
        d3d9::scan(&bytes).map(|find| find.offset).collect::<Vec<_>>(),
        offsets
    );

    let StateValue::Element { index, .. } = &first.states[0].value else {
        panic!()
    };
    let mut registers = Registers::default();
    index.run(&index.default_inputs(), &mut registers).unwrap();
    assert_eq!(registers.floats[0][0], 1.0);
}

/// <https://github.com/icculus/mojoshader/issues/8>
#[test]
fn structs_nest() {
    let bytes = samples::effect();
    let effect = Effect::read(&bytes, &LIMITS).unwrap();
    let outer = effect.parameter("outer").unwrap();
    assert_eq!(outer.members[0].members[0].type_name(), "bool2");
    let element = |on: [bool; 2], count| {
        vec![
            Value::Structs(vec![vec![Value::Booleans(on.into())]]),
            Value::Integers(vec![count]),
        ]
    };
    assert_eq!(
        outer.value,
        Value::Structs(vec![element([true, false], 7), element([false, true], 8)])
    );
}

/// <https://github.com/flibitijibibo/FNA-MGHistory/issues/302>
#[test]
fn xna_header_is_passed_over() {
    let bare = samples::effect();
    let wrapped = [to_bytes(&[0xbcf0_0bcf, 8]), bare.clone()].concat();
    let (bare, wrapped) = (
        Effect::read(&bare, &LIMITS).unwrap(),
        Effect::read(&wrapped, &LIMITS).unwrap(),
    );
    assert_eq!(wrapped.techniques, bare.techniques);
    assert_eq!(wrapped.shaders[0].offset(), bare.shaders[0].offset() + 8);
}

#[cfg(feature = "serde")]
mod dumps {
    use d3d9::Dump;

    use super::*;

    fn build(json: &str) -> d3d9::Result<Vec<u8>> {
        serde_json::from_str::<Dump>(json).unwrap().to_bytes(&LIMITS)
    }

    #[test]
    fn json_and_bincode_give_the_same_bytes() {
        let wrapped = [to_bytes(&[0xbcf0_0bcf, 12, 5]), samples::effect(), vec![1]].concat();
        for bytes in [samples::tinted(), samples::effect(), wrapped] {
            let dump = Dump::read(&bytes, &LIMITS).unwrap();
            assert_eq!(build(&serde_json::to_string(&dump).unwrap()).unwrap(), bytes);
            let config = bincode::config::standard();
            let encoded = bincode::serde::encode_to_vec(&dump, config).unwrap();
            assert_eq!(
                bincode::serde::decode_from_slice::<Dump, _>(&encoded, config)
                    .unwrap()
                    .0,
                dump
            );
        }
    }

    #[test]
    fn shaders_and_defaults_can_be_edited() {
        let json = serde_json::to_string(&Dump::read(&samples::effect(), &LIMITS).unwrap()).unwrap();
        let edited = json
            .replace("\"mov oPos, v0\"", "\"nop\", \"mov oPos, -v0\"")
            .replace("[1.0,0.5,", "[3,0.5,");
        let bytes = build(&edited).unwrap();
        let effect = Effect::read(&bytes, &LIMITS).unwrap();
        assert_eq!(effect.shaders[0].instructions().count(), 3);
        assert_eq!(effect.parameters[0].value.to_string(), "{ 3, 0.5, 0.25, 1 }");

        let error = build(&json.replace("[1.0,0.5,", "[0.5,")).unwrap_err();
        assert!(
            error.to_string().contains("the pool's size has changed"),
            "{error}"
        );
    }

    /// What users have stored must keep opening.
    #[test]
    fn version_1_opens() {
        let shader = r#"{"code": ["ps_2_0", ".comment 01020304", "mov oC0, c0"], "trailing": ""}"#;
        let json = format!(r#"{{"version": 1, "format": "d3d9", "content": {{"shader": {shader}}}}}"#);
        assert_eq!(
            build(&json).unwrap(),
            samples::with_comments("ps_2_0 mov oC0, c0", &[vec![1, 2, 3, 4]])
        );
        let stored = build(include_str!("../dumps/effect-1.json")).unwrap();
        assert_eq!(Effect::read(&stored, &LIMITS).unwrap().shaders.len(), 3);
    }
}
