//! The bits of each kind of modern token.

use crate::{
    File, ImmediateType, InterpolationLocation, InterpolationMode, Lane, Mask, MemoryType, Opcode,
    PipeFormat, PropertyName, ReturnType, SemanticName, Swizzle, Target,
};

crate::bits::bitfields! {
    pub(super) struct Declaration {
        kind: u8 = 0..=3,
        size: u8 = 4..=11,
        file: File = 12..=15,
        mask: Mask = 16..=19,
        has_dimension: bool = 20..=20,
        has_semantic: bool = 21..=21,
        has_interpolation: bool = 22..=22,
        invariant: bool = 23..=23,
        local: bool = 24..=24,
        has_array: bool = 25..=25,
        atomic: bool = 26..=26,
        memory: MemoryType = 27..=28,
    }
    pub(super) struct Range {
        first: u16 = 0..=15,
        last: u16 = 16..=31,
    }
    pub(super) struct DeclaredDimension {
        index: u16 = 0..=15,
    }
    pub(super) struct Interpolation {
        mode: InterpolationMode = 0..=3,
        location: InterpolationLocation = 4..=5,
    }
    pub(super) struct Semantic {
        name: SemanticName = 0..=7,
        index: u16 = 8..=23,
        stream_x: u8 = 24..=25,
        stream_y: u8 = 26..=27,
        stream_z: u8 = 28..=29,
        stream_w: u8 = 30..=31,
    }
    pub(super) struct Image {
        target: Target = 0..=7,
        raw: bool = 8..=8,
        writable: bool = 9..=9,
        format: PipeFormat = 10..=19,
    }
    pub(super) struct View {
        target: Target = 0..=7,
        x: ReturnType = 8..=13,
        y: ReturnType = 14..=19,
        z: ReturnType = 20..=25,
        w: ReturnType = 26..=31,
    }
    pub(super) struct Array {
        id: u16 = 0..=9,
    }
    pub(super) struct Immediate {
        kind: u8 = 0..=3,
        size: u16 = 4..=17,
        data_type: ImmediateType = 18..=21,
    }
    pub(super) struct Property {
        kind: u8 = 0..=3,
        size: u8 = 4..=11,
        name: PropertyName = 12..=19,
    }
    /// Unlike the other items', an instruction's size leaves out its first word.
    pub(super) struct Instruction {
        kind: u8 = 0..=3,
        size: u8 = 4..=11,
        opcode: Opcode = 12..=19,
        saturate: bool = 20..=20,
        dst_count: u8 = 21..=22,
        src_count: u8 = 23..=26,
        has_label: bool = 27..=27,
        has_texture: bool = 28..=28,
        has_memory: bool = 29..=29,
        precise: bool = 30..=30,
    }
    pub(super) struct Label {
        label: u32 = 0..=23,
    }
    pub(super) struct Texture {
        target: Target = 0..=7,
        offset_count: u8 = 8..=11,
        return_type: ReturnType = 12..=14,
    }
    pub(super) struct Offset {
        index: i16 = 0..=15,
        file: File = 16..=19,
        x: Lane = 20..=21,
        y: Lane = 22..=23,
        z: Lane = 24..=25,
    }
    pub(super) struct Memory {
        coherent: bool = 0..=0,
        restrict: bool = 1..=1,
        volatile: bool = 2..=2,
        stream_cache_policy: bool = 3..=3,
        target: Target = 4..=11,
        format: PipeFormat = 12..=21,
    }
    pub(super) struct Dst {
        file: File = 0..=3,
        mask: Mask = 4..=7,
        has_indirect: bool = 8..=8,
        has_dimension: bool = 9..=9,
        index: i16 = 10..=25,
    }
    pub(super) struct Src {
        file: File = 0..=3,
        has_indirect: bool = 4..=4,
        has_dimension: bool = 5..=5,
        index: i16 = 6..=21,
        swizzle: Swizzle = 22..=29,
        absolute: bool = 30..=30,
        negate: bool = 31..=31,
    }
    pub(super) struct Indirect {
        file: File = 0..=3,
        index: i16 = 4..=19,
        lane: Lane = 20..=21,
        array: u16 = 22..=31,
    }
    pub(super) struct Dimension {
        has_indirect: bool = 0..=0,
        has_dimension: bool = 1..=1,
        index: i16 = 16..=31,
    }
}
