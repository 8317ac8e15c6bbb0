//! Every model through JSON and bincode.

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};
use spirv_types::{ByteOrder, Rule, Value, layout::Report, reflect::PipelineLayout};

use crate::{inputs, module, reflect};

fn through_json<T: Serialize + DeserializeOwned>(model: &T) -> T {
    serde_json::from_str(&serde_json::to_string(model).unwrap()).unwrap()
}

fn through_bincode<T: Serialize + DeserializeOwned>(model: &T) -> Result<T, bincode::error::DecodeError> {
    let bytes = bincode::serde::encode_to_vec(model, bincode::config::standard()).unwrap();
    bincode::serde::decode_from_slice(&bytes, bincode::config::standard()).map(|(model, _)| model)
}

fn survives<T: Serialize + DeserializeOwned + PartialEq + Debug>(model: &T) {
    assert_eq!(
        (&through_json(model), &through_bincode(model).unwrap()),
        (model, model)
    );
}

#[test]
fn all_that_is_made_from_a_module_survives() {
    for name in inputs() {
        let module = module(&name).with_byte_order(ByteOrder::Big);
        let (dump, reflection) = (module.dump().unwrap(), module.reflect().unwrap());
        survives(&dump);
        assert_eq!(
            through_json(&dump).build().unwrap().to_bytes(),
            module.to_bytes(),
            "{name}"
        );
        survives(&module.check());
        survives(&reflection.interfaces().unwrap());
        for rule in Rule::ALL.iter().copied().map(Some).chain([None]) {
            survives(&Report::new(&reflection.blocks(), rule).unwrap());
        }
    }
}

#[test]
fn a_pipeline_layout_survives() {
    let stages = ["scene.vert", "scene.frag"].map(|name| reflect(name).interface("main").unwrap());
    let pipeline = PipelineLayout::merge(&stages).unwrap();
    assert!(!pipeline.bindings.is_empty() && !pipeline.push_constants.is_empty());
    survives(&pipeline);
}

#[test]
fn a_value_is_the_same_after_bincode_and_writes_the_same_bytes_after_json() {
    let mut random = fastrand::Rng::with_seed(12);
    for name in inputs() {
        for block in reflect(&name).blocks() {
            let layout = block.ty().layout_under(Rule::Std430).unwrap();
            // Without the top bit of any exponent there is no NaN, which would not equal itself.
            let buffer: Vec<u8> = (0..layout.block_size() + 40)
                .map(|_| random.u8(..) & 0xbf)
                .collect();
            let (value, mut copy) = (layout.read(&buffer).unwrap(), vec![0; buffer.len()]);
            assert_eq!(through_bincode(&value).unwrap(), value);
            // Not as text, which serde_json by default reads to within a double's last bit.
            let plain: Value = serde_json::from_value(serde_json::to_value(&value).unwrap()).unwrap();
            layout.write(&mut copy, plain).unwrap();
            assert_eq!(layout.read(&copy).unwrap(), value, "{name}");
        }
    }
    assert_eq!(
        through_json(&Value::from([f32::NAN, f32::NEG_INFINITY])).to_string(),
        "[NaN, -inf]"
    );
}

#[test]
fn a_stored_value_cannot_nest_without_bound() {
    let deep = (0..200).fold(Value::Bool(true), |inner, _| Value::List(vec![inner]));
    assert!(
        through_bincode(&deep)
            .unwrap_err()
            .to_string()
            .contains("`type_depth`")
    );
}
