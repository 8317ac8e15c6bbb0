//! Buffers, textures and samplers.

use shader_common::{Location, Register, RegisterClass};

use super::{ComponentType, ResourceKind};
use crate::{Node, Result, Scope, Type, TypeId};

shader_common::named_enum! {
    /// A family of resources, in the order of their numbers in the code.
    pub enum ResourceClass {
        ShaderResource = "srv",
        UnorderedAccess = "uav",
        ConstantBuffer = "cbv",
        Sampler = "sampler",
    }
}

impl ResourceClass {
    /// The class with this number in `createHandle`.
    pub fn from_code(code: u64) -> Option<Self> {
        Self::ALL.get(usize::try_from(code).ok()?).copied()
    }

    /// The registers that it is bound to.
    pub const fn register_class(self) -> RegisterClass {
        match self {
            Self::ShaderResource => RegisterClass::ShaderResource,
            Self::UnorderedAccess => RegisterClass::UnorderedAccess,
            Self::ConstantBuffer => RegisterClass::ConstantBuffer,
            Self::Sampler => RegisterClass::Sampler,
        }
    }
}

/// What a resource is, apart from where it is bound. What does not apply to its kind is zero or false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Properties {
    /// Its family.
    pub class: ResourceClass,
    /// Its shape.
    pub kind: ResourceKind,
    /// The type of a texel's channels.
    pub component_type: ComponentType,
    /// How many channels the shader's type has; 0 where the file does not say.
    pub channels: u8,
    /// The bytes of a structured buffer's element, or of a whole constant buffer.
    pub bytes: u32,
    /// `globallycoherent`.
    pub coherent: bool,
    /// Overlapping pixels reach it in order.
    pub rasterizer_ordered: bool,
    /// The structured buffer has a counter.
    pub has_counter: bool,
    /// The sampler compares depths.
    pub comparison: bool,
}

impl Properties {
    const fn new(class: ResourceClass, kind: ResourceKind) -> Self {
        Self {
            class,
            kind,
            component_type: ComponentType::INVALID,
            channels: 0,
            bytes: 0,
            coherent: false,
            rasterizer_ordered: false,
            has_counter: false,
            comparison: false,
        }
    }

    /// From the two words that `annotateHandle` takes.
    pub fn from_annotation([basic, extra]: [u32; 2]) -> Self {
        let kind = ResourceKind(basic as u8);
        let bit = |number: u32| basic >> number & 1 != 0;
        let class = match kind {
            ResourceKind::CBUFFER => ResourceClass::ConstantBuffer,
            ResourceKind::SAMPLER => ResourceClass::Sampler,
            _ if bit(12) => ResourceClass::UnorderedAccess,
            _ => ResourceClass::ShaderResource,
        };
        let mut properties = Self {
            rasterizer_ordered: bit(13),
            coherent: bit(14),
            ..Self::new(class, kind)
        };
        match kind {
            ResourceKind::SAMPLER => properties.comparison = bit(15),
            ResourceKind::CBUFFER | ResourceKind::TBUFFER | ResourceKind::STRUCTURED_BUFFER => {
                properties.bytes = extra;
                properties.has_counter = bit(15);
            }
            _ if kind.dimension().is_some() => {
                properties.component_type = ComponentType(extra as u8);
                properties.channels = (extra >> 8) as u8;
            }
            _ => {}
        }
        properties
    }
}

/// A range of registers that holds one resource, or an array of them.
#[derive(Clone, Copy, Debug)]
pub struct Resource<'a> {
    /// Its number within its class, by which `createHandle` names it.
    pub id: u32,
    /// Its name. Newer compilers leave this empty, but for the `STAT` part.
    pub name: &'a [u8],
    /// Its first register.
    pub register: Register,
    /// How many registers; `None` for an unbounded array.
    pub count: Option<u32>,
    /// What it is.
    pub properties: Properties,
    /// The type that HLSL declared one of them with.
    pub ty: Option<TypeId>,
    location: Location,
}

const COMPONENT_TYPE_TAG: u32 = 0;
const STRIDE_TAG: u32 = 1;

impl<'a> Resource<'a> {
    pub(super) fn read(node: Node<'a>, class: ResourceClass) -> Result<Self> {
        let scope = node.module.scope();
        let symbol = node.get(1).and_then(|_| node.value(1).ok());
        let ty = symbol.and_then(|symbol| match scope.type_of(symbol) {
            Type::Pointer { to, .. } => Some(without_arrays(scope, to)),
            _ => None,
        });
        let mut properties = properties(node, class)?;
        if properties.kind.dimension().is_some() {
            properties.channels = ty.map_or(0, |ty| channels(scope, ty));
        }
        Ok(Self {
            id: node.u32(0)?,
            name: node.string(2)?,
            register: Register {
                class: class.register_class(),
                space: node.u32(3)?,
                index: node.u32(4)?,
            },
            count: Some(node.u32(5)?).filter(|&count| count != u32::MAX),
            properties,
            ty,
            location: node.location(),
        })
    }

    /// Where its metadata is.
    pub fn location(&self) -> Location {
        self.location
    }
}

fn properties(node: Node<'_>, class: ResourceClass) -> Result<Properties> {
    let first = node.u32(6)?;
    let mut properties = Properties::new(class, ResourceKind(first as u8));
    let tags = match class {
        ResourceClass::ConstantBuffer => {
            return Ok(Properties {
                bytes: first,
                ..Properties::new(class, ResourceKind::CBUFFER)
            });
        }
        ResourceClass::Sampler => {
            return Ok(Properties {
                comparison: first == 1,
                ..Properties::new(class, ResourceKind::SAMPLER)
            });
        }
        ResourceClass::ShaderResource => node.node(8)?,
        ResourceClass::UnorderedAccess => {
            properties.coherent = node.u32(7)? != 0;
            properties.has_counter = node.u32(8)? != 0;
            properties.rasterizer_ordered = node.u32(9)? != 0;
            node.node(10)?
        }
    };
    properties.component_type = ComponentType(tags.tagged_u32(COMPONENT_TYPE_TAG)?.unwrap_or_default() as u8);
    properties.bytes = tags.tagged_u32(STRIDE_TAG)?.unwrap_or_default();
    Ok(properties)
}

fn without_arrays(scope: Scope<'_>, mut ty: TypeId) -> TypeId {
    while let Type::Array { element, .. } = scope.ty(ty) {
        ty = element;
    }
    ty
}

/// A texture's type is a struct whose first member is a texel.
fn channels(scope: Scope<'_>, ty: TypeId) -> u8 {
    let Type::Struct { members, .. } = scope.ty(ty) else {
        return 0;
    };
    match scope.types(members).first().map(|&texel| scope.ty(texel)) {
        Some(Type::Vector {
            length: length @ 1..=4,
            ..
        }) => length as u8,
        Some(Type::Integer { .. } | Type::Float { .. }) => 1,
        _ => 0,
    }
}
