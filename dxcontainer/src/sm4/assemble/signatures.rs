//! Signatures for a text that has no tables, or whose tables lack a declared register.
//!
//! The components of a register that hold no system value become one float element, which starts at x and is
//! named after the register. Two stages that use a register therefore agree on it, however each declares it.

use std::collections::{BTreeMap, HashSet};

use shader_common::Stage;

use super::header::Header;
use crate::{
    parts::{
        features::Features,
        signature::{ComponentType, Element, Layout, MinPrecision, Signature, SignatureKind, SystemValue},
    },
    sm4::{
        OperandKind, Program, SystemName, Version,
        spelling::{SPECIAL_OUTPUTS, flip_usage},
        varyings::{Varying, passes_through, varyings},
    },
};

/// What sets the semantic index of a second plain element in a register apart from every first one's.
const REGISTERS: u32 = 32;

/// The declarations of one signature.
#[derive(Default)]
struct Declared {
    /// By stream and register.
    registers: BTreeMap<(u32, u32), Register>,
    /// The operands without a register number.
    special: Vec<OperandKind>,
}

#[derive(Clone, Copy, Default)]
struct Register {
    mask: u8,
    /// The system value in each lane.
    names: [SystemName; 4],
    precision: u8,
}

impl Declared {
    fn add(&mut self, varying: &Varying<'_>) {
        let Varying {
            stream,
            operand,
            name,
            ..
        } = *varying;
        let Some(number) = varying.register() else {
            self.special
                .extend(Some(operand.kind()).filter(|kind| !self.special.contains(kind)));
            return;
        };
        let register = self.registers.entry((stream, number)).or_default();
        register.mask |= operand.mask().bits();
        register.precision = register.precision.max(operand.min_precision().0);
        if name != SystemName::UNDEFINED {
            operand
                .mask()
                .lanes()
                .for_each(|lane| register.names[usize::from(lane)] = name);
        }
    }
}

/// The signatures that the stage has, in the order in which fxc writes them.
pub fn signatures(program: &Program<'_>, header: &Header, features: Features) -> Vec<Signature> {
    let version = program.version();
    let mut declared = <[Declared; 3]>::default();
    varyings(program).for_each(|varying| declared[varying.kind as usize].add(&varying));
    let mut all: Vec<Signature> = Vec::new();
    let order: &[_] = match version.stage() {
        Some(Stage::Hull) => &[
            SignatureKind::Input,
            SignatureKind::Output,
            SignatureKind::PatchConstant,
        ],
        Some(Stage::Domain) => &[
            SignatureKind::Input,
            SignatureKind::PatchConstant,
            SignatureKind::Output,
        ],
        _ => &[SignatureKind::Input, SignatureKind::Output],
    };
    for &kind in order {
        let derived = elements(&declared[kind as usize], kind, version);
        let elements = match header.table(kind) {
            Some(table) => complete(table, derived),
            None if kind == SignatureKind::Output && passes_through(program) => {
                let written = |input: &Element| Element {
                    usage_mask: flip_usage(input.mask, kind, version),
                    ..input.clone()
                };
                all[0].elements.iter().map(written).collect()
            }
            None => derived,
        };
        all.push(Signature::new(kind, elements));
    }

    let has_precision = features.contains(Features::MINIMUM_PRECISION)
        || all.iter().any(|signature| signature.layout == Layout::Full);
    let has_streams = version.stage() == Some(Stage::Geometry) && version.major >= 5;
    for signature in &mut all {
        if has_precision {
            signature.layout = Layout::Full;
        } else if has_streams && signature.kind == SignatureKind::Output {
            signature.layout = Layout::Streams;
        }
    }
    all
}

/// The elements that a signature must have for the code's declarations, with made-up semantics.
pub fn implied_elements(program: &Program<'_>, kind: SignatureKind) -> Vec<Element> {
    let mut declared = Declared::default();
    varyings(program)
        .filter(|varying| varying.kind == kind)
        .for_each(|varying| declared.add(&varying));
    elements(&declared, kind, program.version())
}

fn elements(declared: &Declared, kind: SignatureKind, version: Version) -> Vec<Element> {
    let plain = match (kind, version.stage()) {
        (SignatureKind::Output, Some(Stage::Pixel)) => "SV_Target",
        (SignatureKind::PatchConstant, _) => "PATCH",
        _ => "TEXCOORD",
    };
    let mut elements = Vec::new();
    let mut distances = BTreeMap::new();
    for (&(stream, number), register) in &declared.registers {
        let (mut lane, mut plain_runs) = (0, 0);
        // A position has four components, whichever of them are declared.
        let is_position = register.names.contains(&SystemName::POSITION)
            && register
                .names
                .iter()
                .all(|&name| name == SystemName::POSITION || name == SystemName::UNDEFINED);
        let names = if is_position {
            [SystemName::POSITION; 4]
        } else {
            register.names
        };
        for run in names.chunk_by(|a, b| a == b) {
            let lanes = ((1 << run.len()) - 1) << lane;
            let used = register.mask & lanes;
            lane += run.len();
            let Some(highest) = used.checked_ilog2() else {
                continue;
            };
            let (semantic, mut semantic_index, system_value, component_type) = meaning(run[0]);
            if system_value == SystemValue::NONE {
                semantic_index = number.wrapping_add(REGISTERS * plain_runs);
                plain_runs += 1;
            } else if matches!(
                system_value,
                SystemValue::CLIP_DISTANCE | SystemValue::CULL_DISTANCE
            ) {
                semantic_index = *distances
                    .entry((stream, system_value))
                    .and_modify(|n| *n += 1)
                    .or_insert(0);
            }
            let min_precision = MinPrecision(register.precision.into());
            elements.push(Element {
                semantic: semantic.unwrap_or(plain).to_owned(),
                semantic_index,
                system_value,
                component_type: match min_precision {
                    MinPrecision::I16 => ComponentType::I32,
                    MinPrecision::U16 => ComponentType::U32,
                    _ => component_type,
                },
                register: Some(number),
                mask: if is_position {
                    lanes
                } else {
                    lanes & ((2 << highest) - 1)
                },
                usage_mask: flip_usage(used, kind, version),
                stream,
                min_precision,
            });
        }
    }
    elements.extend(
        declared
            .special
            .iter()
            .filter_map(|&operand| special_element(operand, flip_usage(1, kind, version))),
    );
    elements
}

fn special_element(operand: OperandKind, usage_mask: u8) -> Option<Element> {
    let (semantic, system_value, component_type) = match SPECIAL_OUTPUTS.iter().find(|row| row.0 == operand) {
        Some(&(_, _, semantic, ty)) => (semantic, SystemValue::NONE, ty),
        None if operand == OperandKind::PrimitiveId => {
            ("SV_PrimitiveID", SystemValue::PRIMITIVE_ID, ComponentType::U32)
        }
        None => return None,
    };
    Some(Element {
        semantic: semantic.into(),
        system_value,
        component_type,
        mask: 1,
        usage_mask,
        ..Element::default()
    })
}

/// The semantic, its index, the system value and the type that fxc gives a declaration's name.
fn meaning(name: SystemName) -> (Option<&'static str>, u32, SystemValue, ComponentType) {
    use ComponentType as T;
    use SystemName as N;
    use SystemValue as V;
    let factor = |semantic, first: N, value| (Some(semantic), name.0 - first.0, value, T::F32);
    let same_number = |semantic, ty| (Some(semantic), 0, V(name.0), ty);
    match name {
        N::POSITION => same_number("SV_Position", T::F32),
        N::CLIP_DISTANCE => same_number("SV_ClipDistance", T::F32),
        N::CULL_DISTANCE => same_number("SV_CullDistance", T::F32),
        N::RENDER_TARGET_ARRAY_INDEX => same_number("SV_RenderTargetArrayIndex", T::U32),
        N::VIEWPORT_ARRAY_INDEX => same_number("SV_ViewportArrayIndex", T::U32),
        N::VERTEX_ID => same_number("SV_VertexID", T::U32),
        N::PRIMITIVE_ID => same_number("SV_PrimitiveID", T::U32),
        N::INSTANCE_ID => same_number("SV_InstanceID", T::U32),
        N::IS_FRONT_FACE => same_number("SV_IsFrontFace", T::U32),
        N::SAMPLE_INDEX => same_number("SV_SampleIndex", T::U32),
        N::QUAD_U0_EDGE | N::QUAD_V0_EDGE | N::QUAD_U1_EDGE | N::QUAD_V1_EDGE => {
            factor("SV_TessFactor", N::QUAD_U0_EDGE, V::QUAD_EDGE_TESS_FACTOR)
        }
        N::QUAD_U_INSIDE | N::QUAD_V_INSIDE => factor(
            "SV_InsideTessFactor",
            N::QUAD_U_INSIDE,
            V::QUAD_INSIDE_TESS_FACTOR,
        ),
        N::TRI_U0_EDGE | N::TRI_V0_EDGE | N::TRI_W0_EDGE => {
            factor("SV_TessFactor", N::TRI_U0_EDGE, V::TRI_EDGE_TESS_FACTOR)
        }
        N::TRI_INSIDE => factor("SV_InsideTessFactor", N::TRI_INSIDE, V::TRI_INSIDE_TESS_FACTOR),
        N::LINE_DENSITY => (Some("SV_TessFactor"), 0, V::LINE_DENSITY_TESS_FACTOR, T::F32),
        N::LINE_DETAIL => (Some("SV_TessFactor"), 1, V::LINE_DETAIL_TESS_FACTOR, T::F32),
        _ => (None, 0, V::NONE, T::F32),
    }
}

/// The table's elements, and the derived ones for the declared components that it lacks.
fn complete(table: &[Element], derived: Vec<Element>) -> Vec<Element> {
    let mut covered = BTreeMap::<_, u8>::new();
    let place = |element: &Element| match element.register {
        Some(number) => Ok((element.stream, number)),
        None => Err(element.effective_system_value()),
    };
    table
        .iter()
        .for_each(|element| *covered.entry(place(element)).or_default() |= element.mask);
    let key = |element: &Element| (element.semantic.to_ascii_uppercase(), element.semantic_index);
    let taken: HashSet<_> = table.iter().map(key).collect();

    let mut elements = table.to_vec();
    for mut element in derived {
        element.mask &= !covered.get(&place(&element)).unwrap_or(&0);
        if element.mask != 0 {
            if element.effective_system_value() == SystemValue::NONE && taken.contains(&key(&element)) {
                element.semantic.insert_str(0, "EXTRA_");
            }
            elements.push(element);
        }
    }
    if elements.len() > table.len() {
        elements.sort_by_key(|element| {
            (
                element.stream,
                element.register.unwrap_or(u32::MAX),
                element.mask.trailing_zeros(),
            )
        });
    }
    elements
}
