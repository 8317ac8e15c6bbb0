//! Buffers as typed values.

use spirv_types::{Rule, Value};

use crate::reflect;

#[test]
fn a_row_major_matrix_is_given_by_column_and_stored_by_row() {
    let reflection = reflect("scene.frag");
    let matrix = reflection
        .block("scene")
        .unwrap()
        .layout()
        .unwrap()
        .at("uv_transform")
        .unwrap();
    let mut buffer = [0xff; 120];
    matrix.write(&mut buffer, [[1, 2, 3], [4, 5, 6]]).unwrap();
    let float_at = |offset: usize| f32::from_le_bytes(buffer[offset..][..4].try_into().unwrap());
    assert_eq!(
        [80, 84, 96, 100, 112, 116].map(float_at),
        [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]
    );
    assert_eq!(buffer[88..96], [0xff; 8]);
    assert_eq!(
        matrix.read(&buffer).unwrap().to_string(),
        "[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]"
    );
}

#[test]
fn a_runtime_array_is_as_long_as_the_data() {
    let reflection = reflect("scene.frag");
    let tiles = reflection.block("Tiles").unwrap().layout().unwrap();
    let buffer: Vec<u8> = [u32::MAX, 0, 1, 2, 3, 4, 5]
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .collect();
    let value = tiles.read(&buffer).unwrap();
    assert_eq!(value.to_string(), "{count: 4294967295, tiles: [[1, 2], [3, 4]]}");
    assert_eq!(
        format!("{value:#}"),
        "{\n  count: 4294967295,\n  tiles: [\n    [1, 2],\n    [3, 4]\n  ]\n}"
    );
    assert_eq!(
        tiles.read(&buffer[..8]).unwrap().member("tiles"),
        Some(&Value::List(Vec::new()))
    );
    assert_eq!(
        tiles.read(&buffer[..3]).unwrap_err().to_string(),
        "the data has 3 bytes but 8 are needed"
    );
    #[cfg(feature = "serde")]
    assert_eq!(
        serde_json::to_string(&value).unwrap(),
        r#"{"count":4294967295,"tiles":[[1,2],[3,4]]}"#
    );
}

#[test]
fn narrow_numbers_keep_their_sign_and_a_failed_write_changes_nothing() {
    let reflection = reflect("scalar.comp");
    let track = reflection.block("track").unwrap().layout().unwrap();
    let mut buffer = [0; 64];
    let change = |last: i32| Value::Struct(vec![("bias".into(), 0.333.into()), ("last".into(), last.into())]);
    assert_eq!(
        track.write(&mut buffer, change(128)).unwrap_err().to_string(),
        "128 does not fit `int8`"
    );
    assert_eq!(buffer, [0; 64]);
    track.write(&mut buffer, change(-128)).unwrap();
    assert_eq!(track.at("last").unwrap().read(&buffer), Ok(Value::Int(-128)));
    assert_eq!(
        track.at("bias").unwrap().read(&buffer),
        Ok(Value::Float(1364.0 / 4096.0))
    );
    assert!(track.at("axis").unwrap().write(&mut buffer, [1.0, 2.0]).is_err());
}

#[test]
fn what_is_read_writes_back_under_every_rule() {
    let mut random = fastrand::Rng::with_seed(5);
    for name in crate::inputs() {
        let reflection = reflect(&name);
        for (block, &rule) in reflection
            .blocks()
            .iter()
            .flat_map(|block| Rule::ALL.iter().map(move |rule| (block, rule)))
        {
            let layout = block.ty().layout_under(rule).unwrap();
            // Without the top bit of any exponent there is no NaN, which would not equal itself.
            let buffer: Vec<u8> = (0..layout.block_size() + 40)
                .map(|_| random.u8(..) & 0xbf)
                .collect();
            let (value, mut copy) = (layout.read(&buffer).unwrap(), vec![0; buffer.len()]);
            layout.write(&mut copy, value.clone()).unwrap();
            assert_eq!(layout.read(&copy).unwrap(), value, "{name} under {rule}");
        }
    }
}
