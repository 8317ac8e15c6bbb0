use shader_common::ScalarType;
use spirv::StorageClass;

use super::*;

fn builder() -> Builder {
    Builder::new(Version::new(1, 3))
}

fn opcodes(words: &[u32]) -> Vec<Op> {
    let next = |&at: &usize| Some(at + (words[at] >> 16) as usize).filter(|&at| at < words.len());
    std::iter::successors(Some(HEADER_WORDS), next)
        .map(|at| Op::from_u32(words[at] & 0xffff).unwrap())
        .collect()
}

#[test]
fn equal_requests_share_an_id_also_after_the_table_grows() {
    let mut builder = builder();
    let first: Vec<Id> = (0..5000).map(|n| builder.constant_u32(n * 7)).collect();
    let words = builder.word_count();
    assert_eq!(
        first,
        (0..5000).map(|n| builder.constant_u32(n * 7)).collect::<Vec<_>>()
    );
    assert_eq!(builder.word_count(), words);
    assert_ne!(builder.constant(ScalarType::F32, 7), first[1]);
}

#[test]
fn a_reset_builder_writes_what_a_new_one_does() {
    let write = |builder: &mut Builder| {
        builder.capability(Capability::Shader);
        let vector = builder.type_vector(ScalarType::F32, 4);
        builder.type_array(vector, 100);
        builder.finish().unwrap()
    };
    let mut used = builder();
    used.constant_u32(100);
    write(&mut used);
    used.reset(Version::new(1, 3));
    assert_eq!(write(&mut used), write(&mut builder()));
}

#[test]
fn late_variables_open_their_own_function() {
    let mut builder = builder();
    let (void, uint) = (builder.type_void(), builder.type_scalar(ScalarType::U32));
    for _ in 0..2 {
        let (function, block) = (builder.id(), builder.id());
        builder.begin_function(function, void, &[]);
        builder.label(block);
        builder.emit(Section::Code, Op::Return, &[]);
        builder.local_variable(uint, None);
        builder.end_function();
    }
    let function = [Op::Function, Op::Label, Op::Variable, Op::Return, Op::FunctionEnd];
    assert!(opcodes(&builder.finish().unwrap()).ends_with(&[function, function].concat()));
}

#[test]
fn copied_declarations_are_found_again() {
    let mut builder = builder();
    builder.reserve_ids(10);
    builder.copy(
        Section::Capabilities,
        Op::Capability as u16,
        &[Capability::Kernel as u32],
    );
    builder.copy(
        Section::Imports,
        Op::ExtInstImport as u16,
        &[3, u32::from_le_bytes(*b"abc\0")],
    );
    builder.copy(Section::Globals, Op::TypeInt as u16, &[7, 32, 0]);
    builder.copy(Section::Globals, Op::Constant as u16, &[7, 8, 5]);
    let words = builder.word_count();
    builder.capability(Capability::Kernel);
    assert_eq!([builder.import("abc"), builder.constant_u32(5)], [Id(3), Id(8)]);
    assert_eq!(builder.word_count(), words);
    assert_eq!(builder.type_pointer(StorageClass::Function, Id(7)), Id(10));
}

#[test]
fn what_spirv_cannot_hold_is_an_error() {
    let mut long = builder();
    long.emit(Section::Code, Op::Switch, &vec![0; MAX_INSTRUCTION_WORDS]);
    assert_eq!(
        long.finish(),
        Err(BuildError::InstructionTooLong {
            opcode: Op::Switch as u16
        })
    );
    let mut many = builder();
    many.ids(u32::MAX);
    assert_eq!(many.finish(), Err(BuildError::TooManyIds));
}

#[test]
fn a_name_in_pieces_is_the_same_name() {
    for middle in (0..40)
        .map(|length| "é".repeat(length / 2) + &"x".repeat(length % 2))
        .chain(["a\0b".into()])
    {
        let (mut whole, mut pieces) = (Builder::new(Version::new(1, 3)), Builder::new(Version::new(1, 3)));
        whole.name(Id(1), &format!("in_{middle}7"));
        pieces.name_from(Id(1), ["in_", &middle, "7"]);
        assert_eq!(pieces.finish(), whole.finish());
    }
}
