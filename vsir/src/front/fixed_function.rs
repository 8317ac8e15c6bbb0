//! What the sources' APIs do around a shader, and Vulkan leaves to the shader itself.

use shader_common::{BuiltIn, DriverValueKind, ScalarType, Stage};

use crate::{
    Options, Target,
    ir::{Builder, Declarations, Index, Mask, Op, Operand, OutputId, Place, Register, Topology, Varying},
};

/// What Vulkan promises to all the vertices of one geometry shader's invocation.
const GEOMETRY_COMPONENTS: u64 = 1024;

/// A driver value of one word, in every lane.
pub(crate) fn driver_word(out: &mut Builder, kind: DriverValueKind) -> Operand {
    Operand::new(Register::Driver(out.driver_value(kind, 1), Index::ZERO)).splat(0)
}

/// What a stage must add for the rasteriser. The default, for a stage that is not the last, adds nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rasteriser {
    always_sizes_points: bool,
    can_size_points: bool,
    guards_layer: bool,
}

impl Rasteriser {
    /// For the last stage before rasterising.
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            always_sizes_points: options.point_size,
            can_size_points: options.target != Target::Wgpu,
            guards_layer: options.guard_layer,
        }
    }

    /// The output for a point size, if the shader must write one. It is declared when it is first asked for.
    pub(crate) fn point_size(self, out: &mut Builder) -> Option<OutputId> {
        let place = Place::BuiltIn(BuiltIn::POINT_SIZE);
        let all = out.declarations();
        if out.stays_on_direct3d
            || !(self.always_sizes_points || self.can_size_points && may_draw_points(all))
        {
            return None;
        }
        Some(
            match all.outputs.iter().rposition(|output| output.place == place) {
                Some(at) => OutputId(at as u32),
                None => out.output(Varying::new(place, ScalarType::F32, 1)),
            },
        )
    }

    /// A layer past the target's last is layer 0 in Direct3D. Vulkan may drop the primitive, or do worse.
    #[cfg_attr(
        not(any(feature = "sm4", feature = "tgsi")),
        allow(dead_code, reason = "Direct3D 9 has no layers")
    )]
    pub(crate) fn layer(self, out: &mut Builder, lanes: Mask, layer: Operand) -> Operand {
        if !self.guards_layer {
            return layer;
        }
        let layers = driver_word(out, DriverValueKind::TargetLayers);
        let exists = out.compute(Op::ULt, lanes, &[layer, layers]);
        out.compute(Op::And, lanes, &[exists, layer])
    }
}

/// Points have no size in Vulkan unless it is written, and only the draw knows a vertex shader's topology.
///
/// Later stages get a size of 1 on a device that has not enabled `shaderTessellationAndGeometryPointSize`.
/// So they write one only where they are known to make points, and have room for it.
fn may_draw_points(all: &Declarations) -> bool {
    let components = || (4 * all.outputs.len() as u64 + 1) * u64::from(all.modes.output_vertices);
    let has_size = || {
        all.outputs
            .iter()
            .any(|output| output.place == Place::BuiltIn(BuiltIn::POINT_SIZE))
    };
    match all.stage {
        Stage::Vertex => true,
        Stage::Domain => all.modes.point_mode,
        Stage::Geometry => {
            all.modes.topology == Some(Topology::Points)
                && (has_size() || components() <= GEOMETRY_COMPONENTS)
        }
        _ => false,
    }
}

/// Discards the pixel unless the driver value `alpha_function` holds between two floats, each in lane x.
#[cfg(any(feature = "d3d9", feature = "tgsi"))]
pub(crate) fn alpha_test(out: &mut Builder, alpha: Operand, reference: Operand) {
    // Less 1, a function is the set of outcomes that pass. A NaN passes where both sides of it would.
    const LESS: Operand = Operand::u32(1);
    const EQUAL: Operand = Operand::u32(2);
    const GREATER: Operand = Operand::u32(4);
    const UNORDERED: Operand = Operand::u32(5);

    let function = driver_word(out, DriverValueKind::AlphaFunction);
    let passing = out.compute(Op::IAdd, Mask::X, &[function, Operand::u32(u32::MAX)]);

    let mut outcome = UNORDERED;
    for (op, sources, its_outcome) in [
        (Op::FLt, [alpha, reference], LESS),
        (Op::FEq, [alpha, reference], EQUAL),
        (Op::FLt, [reference, alpha], GREATER),
    ] {
        let holds = out.compute(op, Mask::X, &sources);
        outcome = out.compute(Op::Select, Mask::X, &[holds, its_outcome, outcome]);
    }

    let passed = out.compute(Op::And, Mask::X, &[passing, outcome]);
    let fails = out.compute(Op::INe, Mask::X, &[passed, outcome]);
    out.emit(Op::DiscardIf, &[fails]);
}
