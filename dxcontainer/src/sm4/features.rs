//! The optional features that code needs, for its `SFI0` part.

use std::collections::HashSet;

use shader_common::Stage;

use crate::{
    parts::features::Features,
    sm4::{
        Declaration, DeclarationView, GlobalFlags, Instruction, Opcode, OperandKind, Program, ReturnType,
        SystemName, UavFlags, ValueType,
    },
};

/// The UAV slots that every Direct3D 11 device has.
const BASIC_UAV_SLOTS: u32 = 8;

pub fn required_features(program: &Program<'_>) -> Features {
    let mut scan = Scan {
        program,
        features: Features::empty(),
        normalised_uavs: HashSet::new(),
        uavs: 0,
    };
    for instruction in program.instructions().flatten() {
        match instruction.opcode() {
            Ok(opcode) if opcode.is_declaration() => instruction
                .declaration()
                .iter()
                .for_each(|it| scan.declaration(it)),
            Ok(opcode) => scan.operation(opcode, &instruction),
            Err(_) => {}
        }
    }
    scan.features
}

struct Scan<'p, 'a> {
    program: &'p Program<'a>,
    features: Features,
    /// The ids of the UAVs that are declared `unorm` or `snorm`, which no 32-bit format is.
    normalised_uavs: HashSet<u32>,
    uavs: u32,
}

impl Scan<'_, '_> {
    fn need(&mut self, feature: Features, is_needed: bool) {
        if is_needed {
            self.features |= feature;
        }
    }

    fn declaration(&mut self, declaration: &DeclarationView<'_>) {
        let (stage, version) = (self.program.stage(), self.program.version());
        match *declaration {
            Declaration::GlobalFlags(flags) => {
                let buffers = flags.contains(GlobalFlags::RAW_AND_STRUCTURED_BUFFERS);
                self.need(Features::RAW_AND_STRUCTURED_BUFFERS, buffers);
                self.need(Features::DOUBLES, flags.contains(GlobalFlags::DOUBLES));
                self.need(
                    Features::MINIMUM_PRECISION,
                    flags.contains(GlobalFlags::MIN_PRECISION),
                );
                self.need(
                    Features::DOUBLE_EXTENSIONS_11_1,
                    flags.contains(GlobalFlags::DOUBLE_EXTENSIONS),
                );
                self.need(
                    Features::SHADER_EXTENSIONS_11_1,
                    flags.contains(GlobalFlags::SHADER_EXTENSIONS),
                );
            }
            Declaration::UavTyped { range, flags, .. }
            | Declaration::UavRaw { range, flags }
            | Declaration::UavStructured { range, flags, .. } => {
                self.uavs = self.uavs.saturating_add(1);
                self.need(Features::ROVS, flags.contains(UavFlags::RASTERIZER_ORDERED));
                self.need(
                    Features::UAVS_AT_EVERY_STAGE,
                    !matches!(stage, Some(Stage::Pixel | Stage::Compute)),
                );
                let slots = if version.has_ranges() {
                    self.uavs
                } else {
                    range.last.saturating_add(1)
                };
                self.need(Features::UAVS_64, slots > BASIC_UAV_SLOTS);
                if let Declaration::UavTyped {
                    return_types: [ReturnType::UNORM | ReturnType::SNORM, ..],
                    ..
                } = declaration
                {
                    self.normalised_uavs.insert(range.id);
                }
            }
            Declaration::Input { operand, .. } => {
                self.need(
                    Features::INNER_COVERAGE,
                    operand.kind() == OperandKind::InnerCoverage,
                );
            }
            Declaration::Output {
                operand,
                system_value,
            } => {
                self.need(Features::STENCIL_REF, operand.kind() == OperandKind::StencilRef);
                let picks_view = matches!(
                    system_value.map(|value| value.name()),
                    Some(SystemName::RENDER_TARGET_ARRAY_INDEX | SystemName::VIEWPORT_ARRAY_INDEX)
                );
                let is_early = matches!(stage, Some(Stage::Vertex | Stage::Domain));
                self.need(
                    Features::VIEWPORT_AND_RT_ARRAY_INDEX_FROM_ANY_SHADER,
                    picks_view && is_early,
                );
            }
            _ => {}
        }
    }

    fn operation(&mut self, opcode: Opcode, instruction: &Instruction<'_>) {
        use Opcode::*;
        self.need(
            Features::DOUBLES,
            opcode.operand_types().any(|ty| ty == ValueType::F64),
        );
        self.need(
            Features::DOUBLE_EXTENSIONS_11_1,
            matches!(opcode, DDiv | DFma | DRcp | DtoI | DtoU | ItoD | UtoD),
        );
        self.need(Features::SHADER_EXTENSIONS_11_1, opcode == Msad);
        self.need(
            Features::TILED_RESOURCES,
            (Gather4Feedback..=CheckAccessFullyMapped).contains(&opcode),
        );
        if matches!(opcode, LdUavTyped | LdUavTypedFeedback) {
            let mut reader = instruction.operands();
            let operands: Vec<_> = opcode.operand_types().map_while(|_| reader.read().ok()).collect();
            if let [result, .., uav] = operands[..] {
                let reads_past_x = result
                    .mask()
                    .lanes()
                    .any(|lane| uav.swizzle().lanes()[usize::from(lane)] != 0);
                let is_normalised = self.normalised_uavs.contains(&uav.index(0));
                self.need(
                    Features::TYPED_UAV_LOAD_ADDITIONAL_FORMATS,
                    reads_past_x || is_normalised,
                );
            }
        }
    }
}
