//! Abbreviations, which the assembler does not write.

use dxil::bitstream::{Block, Field, Item, Record, Tree};

use crate::LIMITS;

fn record(code: u32, operands: &[u64], abbreviation: Option<u32>) -> Item {
    Item::Record(Record {
        code,
        operands: operands.to_vec(),
        abbreviation,
    })
}

fn tree(items: Vec<Item>) -> Tree {
    Tree {
        blocks: vec![Block {
            id: 8,
            width: 4,
            items,
        }],
        trailing: Vec::new(),
    }
}

#[test]
fn bits_are_written_from_the_lowest_up() {
    // The id 3 in four bits, then the code 1, the count 1 and the operand 1 in six bits each.
    let bytes = tree(vec![record(1, &[1], None)]).to_bytes().unwrap();
    assert_eq!(bytes, *b"BC\xC0\xDE\x21\x10\0\0\x01\0\0\0\x13\x04\x01\0");
}

#[test]
fn every_kind_of_field_comes_back() {
    let shared = vec![
        record(1, &[11], None),
        Item::Abbreviation(vec![Field::Literal(7), Field::Array, Field::Char6]),
    ];
    let inner = vec![
        Item::Abbreviation(vec![
            Field::Fixed(3),
            Field::Fixed(0),
            Field::Vbr(0),
            Field::Vbr(32),
            Field::Blob,
        ]),
        record(7, &b"dx.op_9".map(u64::from), Some(4)),
        record(5, &[0, 0, u64::MAX, 1, 2, 255], Some(5)),
        record(9, &[u64::MAX, 0, 1 << 32], None),
    ];
    let original = tree(vec![
        Item::Block(Block {
            id: 0,
            width: 2,
            items: shared,
        }),
        Item::Block(Block {
            id: 11,
            width: 3,
            items: inner,
        }),
    ]);
    assert_eq!(
        Tree::parse(&original.to_bytes().unwrap(), 0, LIMITS).unwrap(),
        original
    );
}

#[test]
fn an_edit_that_outgrows_its_abbreviation_is_written_in_full() {
    let with = |abbreviation| {
        tree(vec![
            Item::Abbreviation(vec![Field::Literal(1), Field::Fixed(2)]),
            record(1, &[4], abbreviation),
        ])
    };
    assert_eq!(
        Tree::parse(&with(Some(4)).to_bytes().unwrap(), 0, LIMITS).unwrap(),
        with(None)
    );
}

#[test]
fn operands_that_cost_no_bits_are_counted() {
    let items = vec![
        Item::Abbreviation(vec![Field::Literal(1), Field::Array, Field::Fixed(0)]),
        record(1, &[0; 100_000], Some(4)),
    ];
    let error = Tree::parse(&tree(items).to_bytes().unwrap(), 0, LIMITS).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("more operands than the bitcode has room for"),
        "{error}"
    );
}
