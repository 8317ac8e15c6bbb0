//! Containers, `RDEF` types and root signatures.

use anyhow::Result;
use dxcontainer::{ContainerBuf, Tag, sm4};
use harness::Format::Container;
use shader_common::Limit::*;
use tgsi::to_bytes;

use super::{Endless, Make::*, Reader, Reader::*, Shape, comments, each, links_for};

const RDEF_READERS: &[Reader] = &[ContainerCheck, ContainerSummary];
const NAME_BYTES: usize = 4000;

#[rustfmt::skip]
pub(super) const GROWING: &[Shape] = &[
    Shape { name: "a large part", format: Container, limit: InputBytes, usual: 100_000,
        make: Binary(|size| with_part(Tag::PRIV, vec![7; size])),
        readers: &[ContainerCheck, ContainerSummary, ContainerDump, Translate] },
    Shape { name: "parts", format: Container, limit: Resources, usual: 10,
        make: Binary(|count| Ok(empty_parts(count))),
        readers: &[ContainerCheck, ContainerSummary, ContainerDump] },
    Shape { name: "HLSL around a root signature", format: Container, limit: OutputBytes, usual: 1_000_000,
        make: Text(|size| "f(x);\n".repeat(size / 5 / 56) + "#define RS \"CBV(b0)\""),
        readers: &[RootSignature] },
    Shape { name: "comments above a root signature", format: Container, limit: InputBytes, usual: 20_000,
        make: Text(|size| comments("//", size) + "#define RS \"CBV(b0)\""),
        readers: &[RootSignature] },
    Shape { name: "root parameters", format: Container, limit: Resources, usual: 64,
        make: Both(|count| each(count, |at| format!("SRV(t{at}),"))),
        readers: &[RootSignature] },
    Shape { name: "ranges that all overlap", format: Container, limit: Resources, usual: 64,
        make: Both(|count| format!("DescriptorTable({})", "SRV(t0, numDescriptors = 9),".repeat(count))),
        readers: &[RootSignature] },
    Shape { name: "tables that share their ranges", format: Container, limit: Resources, usual: 64,
        make: Binary(|count| Ok(shared_tables(count.isqrt() + 1))),
        readers: &[RootSignature] },
    Shape { name: "macros within macros", format: Container, limit: Nesting, usual: 8,
        make: Text(|depth| each(depth, |at| format!("#define M{} M{at}\n", at + 1))
            + &format!("#define M0 \"CBV(b0)\"\n[RootSignature(M{depth})]")),
        readers: &[RootSignature] },
    Shape { name: "nested RDEF types", format: Container, limit: TypeDepth, usual: 6,
        make: Binary(|depth| rdef(&(0..depth).map(|at| Vec::from_iter(at.checked_sub(1))).collect::<Vec<_>>(), 1)),
        readers: RDEF_READERS },
    Shape { name: "shared RDEF types", format: Container, limit: Types, usual: 500,
        make: Binary(|count| rdef(&pairs(count), 1)),
        readers: RDEF_READERS },
    Shape { name: "shared RDEF types with a long name", format: Container, limit: OutputBytes, usual: 100_000,
        make: Binary(|size| rdef(&pairs(size / NAME_BYTES + 1), NAME_BYTES)),
        readers: RDEF_READERS },
];

#[rustfmt::skip]
pub(super) const ENDLESS: &[Endless] = &[
    Endless { name: "an RDEF type that holds itself", limit: TypeDepth,
        make: || rdef(&[vec![0]], 1), readers: RDEF_READERS },
    Endless { name: "RDEF types that hold each other", limit: TypeDepth,
        make: || rdef(&[vec![1, 1], vec![0, 0]], 1), readers: RDEF_READERS },
    Endless { name: "RDEF types that double 60 times", limit: Types,
        make: || rdef(&pairs(1 << 60), 1), readers: RDEF_READERS },
    Endless { name: "ten million parts", limit: Resources,
        make: || Ok(empty_parts(10_000_000)), readers: &[ContainerCheck, ContainerSummary, ContainerDump] },
    Endless { name: "macros that double, in a long file", limit: OutputBytes,
        make: || Ok((comments("//", 30 << 20) + &each(60, |at| format!("#define M{} M{at} M{at}\n", at + 1)) + "M60").into()),
        readers: &[RootSignature] },
    Endless { name: "50,000 tables that share 50,000 ranges", limit: Resources,
        make: || with_part(Tag::RTS0, shared_tables(50_000)),
        readers: &[RootSignature, ContainerCheck, ContainerSummary] },
];

fn empty_parts(count: usize) -> Vec<u8> {
    let count = count as u32;
    let header = [
        u32::from_le_bytes(*b"DXBC"),
        0,
        0,
        0,
        0,
        1,
        32 + 12 * count,
        count,
    ];
    let offsets = (0..count).map(|at| 32 + 4 * count + 8 * at);
    let parts = (0..count).flat_map(|_| [u32::from_le_bytes(*b"PRIV"), 0]);
    to_bytes(&header.into_iter().chain(offsets).chain(parts).collect::<Vec<_>>())
}

fn with_part(tag: Tag, data: Vec<u8>) -> Result<Vec<u8>> {
    let shader = sm4::assemble("cs_5_0\ndcl_thread_group 1, 1, 1\nret")?;
    Ok(ContainerBuf::parse(&shader)?.set(tag, data).to_bytes()?)
}

/// `RTS0` data in which this many tables all point at the same list of as many ranges.
fn shared_tables(count: usize) -> Vec<u8> {
    let (length, list) = (count as u32, 24 + 12 * count as u32);
    let header = [2, length, 24, 0, 0, 0];
    let range = [0, 1, 0, 0, 0, u32::MAX];
    to_bytes(
        &[
            &header,
            &[0, 0, list].repeat(count)[..],
            &[length, list + 8],
            &range.repeat(count),
        ]
        .concat(),
    )
}

/// Types whose last spells out to `count` members.
fn pairs(count: usize) -> Vec<Vec<usize>> {
    let links = links_for(count);
    let chain = (0..=links[0]).map(|at| at.checked_sub(1).map_or(vec![], |before| vec![before; 2]));
    chain.chain([links]).collect()
}

/// A shader whose one variable has the last of these types. Each type is given as the types of its members.
/// The words are laid out here, since the crate's writer refuses types that are cyclic or too deep.
fn rdef(types: &[Vec<usize>], name_bytes: usize) -> Result<Vec<u8>> {
    const BUFFER: usize = 28;
    const VARIABLE: usize = BUFFER + 24;
    const TYPES: usize = VARIABLE + 24;
    let type_at = |index: usize| TYPES + 16 * index;
    let name = type_at(types.len()) + 12 * types.iter().map(Vec::len).sum::<usize>();

    let mut words = vec![1, BUFFER, 0, 0, 0x4353_0400, 0, name];
    words.extend([name, 1, VARIABLE, 16, 0, 0]);
    words.extend([name, 0, 16, 0, type_at(types.len() - 1), 0]);
    let mut members_at = type_at(types.len());
    for members in types {
        let class_and_base = if members.is_empty() { 3 << 16 } else { 5 };
        words.extend([class_and_base, 0x1_0001, members.len() << 16, members_at]);
        members_at += 12 * members.len();
    }
    words.extend(
        types
            .iter()
            .flatten()
            .flat_map(|&member| [name, type_at(member), 0]),
    );
    let words: Vec<_> = words.into_iter().map(|word| word as u32).collect();
    with_part(
        Tag::RDEF,
        [to_bytes(&words), vec![b'n'; name_bytes], vec![0]].concat(),
    )
}
