//! What a finished module needs.

use std::collections::{HashMap, HashSet};

use shader_common::{Feature, FeatureSet};
use spirv::{BuiltIn, Capability, Decoration, ExecutionModel, Op, Scope, StorageClass};

use super::{features_for_extension, needed_in, table};
use crate::{Id, Instruction, Module, Reflection, Types};

/// What the module's capabilities and extensions need. Vulkan judges a module whole, whichever entry point runs.
pub(crate) fn of_module(module: &Module<'_>, reflection: &Reflection) -> FeatureSet {
    let version = module.version();
    let mut features = FeatureSet::default();
    let mut declared = HashSet::new();
    for name in reflection.extensions() {
        features.extend(features_for_extension(name, version));
        declared.insert(name.as_str());
    }

    let mut used = None;
    for capability in reflection.capabilities().iter().filter_map(|it| it.known()) {
        let row = table::capability(capability);
        features.extend(needed_in(row.needs, version));
        // The module may have taken the capability from a vendor's extension, which then stands for the first.
        if !row.extensions.iter().any(|name| declared.contains(name)) {
            features.extend(super::features_for(capability, version));
        }
        if let [first, ..] = *row.one_of {
            let used = used.get_or_insert_with(|| Uses::find(module, reflection.types()));
            features.extend(row.one_of.iter().copied().filter(|&it| used.contains(it)));
            // Declaring the capability takes one of them, even if nothing uses it.
            if !row.one_of.iter().any(|&it| used.contains(it)) {
                features.insert(first);
            }
        }
    }
    features
}

/// A search of the code for what picks between a capability's features. Few modules need it.
struct Uses<'t> {
    types: &'t Types,
    type_of: HashMap<u32, Id>,
    constants: HashMap<u32, u32>,
    found: FeatureSet,
}

impl<'t> Uses<'t> {
    fn find(module: &Module<'_>, types: &'t Types) -> FeatureSet {
        let mut uses = Self {
            types,
            type_of: HashMap::new(),
            constants: HashMap::new(),
            found: FeatureSet::default(),
        };
        for instruction in module.instructions() {
            if let (Some(ty), Some(result)) = (instruction.result_type(), instruction.result_id()) {
                uses.type_of.insert(result.0, ty);
            }
            let feature = uses.feature_of(&instruction);
            uses.found.extend(feature);
        }
        uses.found
    }

    fn feature_of(&mut self, instruction: &Instruction<'_>) -> Option<Feature> {
        const BUILT_IN: u32 = Decoration::BuiltIn as u32;
        match (instruction.op()?, instruction.operands) {
            (Op::Constant, &[_, id, value]) => {
                self.constants.insert(id, value);
                None
            }
            (Op::Capability, &[capability]) => match Capability::from_u32(capability)? {
                Capability::RayQueryKHR => Some(Feature::RayQuery),
                Capability::RayTracingKHR => Some(Feature::RayTraversalPrimitiveCulling),
                _ => None,
            },
            (Op::EntryPoint, &[model, ..]) => match ExecutionModel::from_u32(model)? {
                ExecutionModel::MeshEXT | ExecutionModel::MeshNV => Some(Feature::MeshShader),
                ExecutionModel::TaskEXT | ExecutionModel::TaskNV => Some(Feature::TaskShader),
                _ => None,
            },
            (Op::Decorate, &[_, BUILT_IN, built_in]) | (Op::MemberDecorate, &[_, _, BUILT_IN, built_in]) => {
                (built_in == BuiltIn::PrimitiveShadingRateKHR as u32)
                    .then_some(Feature::PrimitiveFragmentShadingRate)
            }
            (Op::ReadClockKHR, &[_, _, scope]) => match Scope::from_u32(*self.constants.get(&scope)?)? {
                Scope::Device => Some(Feature::ShaderDeviceClock),
                _ => Some(Feature::ShaderSubgroupClock),
            },
            (Op::FmaKHR, &[ty, ..]) => match self.types.find(Id(ty))?.scalar_type()?.bit_width()? {
                16 => Some(Feature::ShaderFmaFloat16),
                32 => Some(Feature::ShaderFmaFloat32),
                _ => Some(Feature::ShaderFmaFloat64),
            },
            (op @ Op::AtomicStore, &[pointer, ..]) => self.atomic(op, pointer),
            (op, &[_, _, pointer, ..]) if instruction.grammar()?.name().starts_with("OpAtomic") => {
                self.atomic(op, pointer)
            }
            _ => None,
        }
    }

    fn atomic(&self, op: Op, pointer: u32) -> Option<Feature> {
        use Feature as F;
        let pointer = self.types.find(*self.type_of.get(&pointer)?)?;
        let scalar = pointer.element_type(0)?.scalar_type()?;
        let (buffer, shared, image) = match (op, scalar.bit_width()?) {
            (Op::AtomicFAddEXT, 16) => (
                F::ShaderBufferFloat16AtomicAdd,
                F::ShaderSharedFloat16AtomicAdd,
                None,
            ),
            (Op::AtomicFAddEXT, 32) => (
                F::ShaderBufferFloat32AtomicAdd,
                F::ShaderSharedFloat32AtomicAdd,
                Some(F::ShaderImageFloat32AtomicAdd),
            ),
            (Op::AtomicFAddEXT, 64) => (
                F::ShaderBufferFloat64AtomicAdd,
                F::ShaderSharedFloat64AtomicAdd,
                None,
            ),
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 16) => (
                F::ShaderBufferFloat16AtomicMinMax,
                F::ShaderSharedFloat16AtomicMinMax,
                None,
            ),
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 32) => (
                F::ShaderBufferFloat32AtomicMinMax,
                F::ShaderSharedFloat32AtomicMinMax,
                Some(F::ShaderImageFloat32AtomicMinMax),
            ),
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 64) => (
                F::ShaderBufferFloat64AtomicMinMax,
                F::ShaderSharedFloat64AtomicMinMax,
                None,
            ),
            (_, 64) if scalar.is_signed().is_some() => (
                F::ShaderBufferInt64Atomics,
                F::ShaderSharedInt64Atomics,
                Some(F::ShaderImageInt64Atomics),
            ),
            _ => return None,
        };
        match pointer.storage_class()?.known()? {
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => Some(shared),
            StorageClass::Image => image,
            _ => Some(buffer),
        }
    }
}
