//! Finding shaders among other bytes.

use dxcontainer::{ContainerBuf, Format, Tag, scan::scan};

use crate::{all_built, built, bytes_of};

const HEADER: [u32; 10] = [
    0x0723_0203,
    0x0001_0300,
    0,
    6,
    0,
    0x0002_0011,
    1,
    0x0003_000e,
    0,
    1,
];
const ENTRY_POINT: [u32; 4] = [0x0004_000f, 5, 3, 0x6d];
const TYPES: [u32; 5] = [0x0002_0013, 1, 0x0003_0021, 2, 1];
const FUNCTION: [u32; 9] = [0x0005_0036, 1, 3, 0, 2, 0x0002_00f8, 4, 0x0001_00fd, 0x0001_0038];

fn module() -> Vec<u32> {
    [&HEADER[..], &ENTRY_POINT, &TYPES, &FUNCTION].concat()
}

fn spans(input: &[u8]) -> Vec<(usize, usize)> {
    scan(input).map(|find| (find.offset, find.bytes.len())).collect()
}

#[test]
fn every_planted_shader_is_found_and_nothing_else() {
    let big_endian = module().iter().flat_map(|word| word.to_be_bytes()).collect();
    let without_functions = bytes_of(&[&HEADER[..], &TYPES].concat());
    let shaders = [
        all_built(),
        vec![bytes_of(&module()), big_endian, without_functions],
    ]
    .concat();
    let decoys: [&[u8]; 3] = [b"DXBC", b"\x03\x02\x23\x07", b"\x07\x23\x02\x03"];
    let (mut random, mut input, mut expected) = (fastrand::Rng::with_seed(5), Vec::new(), Vec::new());
    for _ in 0..1000 {
        for _ in 0..random.u8(..3) {
            input.extend(random.choice(decoys).unwrap());
            input.extend((0..random.u8(..)).map(|_| random.u8(..)));
        }
        let shader = random.choice(&shaders).unwrap();
        expected.push((input.len(), shader.len()));
        input.extend(shader);
    }
    assert_eq!(spans(&input), expected);
}

#[test]
fn shaders_that_are_cut_short_count_as_broken() {
    let (container, module) = (built("pixel_5_0"), bytes_of(&module()));
    let input = [
        &module[..module.len() - 4],
        &module,
        &module[..60],
        &container[..100],
    ]
    .concat();
    let mut finds = scan(&input);
    assert_eq!(
        finds
            .by_ref()
            .map(|find| (find.offset, find.format))
            .collect::<Vec<_>>(),
        [(module.len() - 4, Format::Spirv)]
    );
    assert_eq!(finds.broken_headers(), 3);
}

#[test]
fn only_effects_and_damaged_containers_are_looked_into() {
    let inner = built("pixel_5_0");
    let wrapped = |tag| ContainerBuf::new().set(tag, inner.clone()).to_bytes().unwrap();
    let (outer, nested) = ((0, inner.len() + 44), (44, inner.len()));
    assert_eq!(spans(&wrapped(Tag::LIBF)), [outer]);
    assert_eq!(spans(&wrapped(Tag::FX10)), [outer, nested]);

    let cut_short = [&wrapped(Tag::PRIV)[..50], &inner].concat();
    assert_eq!(spans(&cut_short), [outer, (50, inner.len())]);
}
