//! From a container to the [`Interface`] of each entry point, without translating anything.

mod dxil;
mod names;
mod sm4;
mod varyings;

use shader_common::{
    Access, Binding, BindingKind, Dimension, Interface, Limit, Limits, Register, RegisterClass,
};

pub use self::names::{NamedRange, counter_name};
use crate::{Container, ErrorKind, Part, Result, Tag, bytes::words, parts::psv::ResourceKind};

/// What an entry point is called where the container does not say.
const USUAL_ENTRY_POINT: &str = "main";

impl Container<'_> {
    /// One interface for each entry point: one for a shader, one per function for a library, and none
    /// for a container without code.
    ///
    /// Nothing is translated, so bindings have registers but no set or number, and a varying's location
    /// is its register. Shader model 4 and 5 code is read from its declarations, with names
    /// from `RDEF` if that is there, and described as its translation is. DXIL is read from `PSV0`, the signatures and `RDAT`, which do
    /// not hold buffer sizes or sample types.
    pub fn interfaces(&self, limits: &Limits) -> Result<Vec<Interface>> {
        self.check_size(limits)?;
        if let Some(code) = self.sm4_code() {
            return Ok(vec![sm4::interface(self, code, limits)?]);
        }
        if [Tag::DXIL, Tag::PSV0, Tag::RDAT]
            .into_iter()
            .any(|tag| self.part(tag).is_some())
        {
            return dxil::interfaces(self, limits);
        }
        let mut name_bytes = 0_usize;
        let functions = self.parts().filter(|part| part.tag == Tag::LIBF).map(|part| {
            let interface = library_function(part, limits).map_err(|error| error.shifted(part.offset))?;
            let semantics = interface
                .inputs
                .iter()
                .chain(&interface.outputs)
                .map(|it| &it.semantic);
            let names = interface
                .bindings
                .iter()
                .map(|it| &it.name)
                .chain(semantics)
                .flatten();
            name_bytes = names.map(String::len).fold(name_bytes, usize::saturating_add);
            limits.check(Limit::OutputBytes, name_bytes)?;
            Ok(interface)
        });
        functions.collect()
    }
}

/// An fxc library has each function in a container of its own.
fn library_function(part: Part<'_>, limits: &Limits) -> Result<Interface> {
    let function = Container::parse(part.data)?;
    let mut interface = sm4::interface(&function, function.sm4_code().ok_or(ErrorKind::NoShader)?, limits)?;
    if let Some(signature) = function.part(Tag::LFS0) {
        // The first parameter is the return value, under the function's name.
        let [_, parameters] = signature.read(0, "the header", words)?;
        let [name] = signature.read(parameters as usize, "a parameter", words)?;
        interface.entry_point = signature.name(name)?.to_str().into_owned();
    }
    Ok(interface)
}

/// The binding for the registers from `register` to `last`, as far as the resource's shape decides it.
fn binding(register: Register, last: u32, shape: ResourceKind) -> Binding {
    use ResourceKind as Shape;
    let is_writable = register.class == RegisterClass::UnorderedAccess;
    let dimension = match shape {
        Shape::TYPED_BUFFER | Shape::TBUFFER => Some(Dimension::Buffer),
        Shape::TEXTURE_1D | Shape::TEXTURE_1D_ARRAY => Some(Dimension::D1),
        Shape::TEXTURE_2D | Shape::TEXTURE_2D_ARRAY | Shape::TEXTURE_2D_MS | Shape::TEXTURE_2D_MS_ARRAY => {
            Some(Dimension::D2)
        }
        Shape::FEEDBACK_TEXTURE_2D | Shape::FEEDBACK_TEXTURE_2D_ARRAY => Some(Dimension::D2),
        Shape::TEXTURE_3D => Some(Dimension::D3),
        Shape::TEXTURE_CUBE | Shape::TEXTURE_CUBE_ARRAY => Some(Dimension::Cube),
        _ => None,
    };
    let kind = match (register.class, shape, dimension) {
        (RegisterClass::ConstantBuffer, ..) => BindingKind::UniformBuffer,
        (RegisterClass::Sampler, ..) => BindingKind::Sampler,
        (_, Shape::RAW_BUFFER | Shape::STRUCTURED_BUFFER, _) => BindingKind::StorageBuffer,
        (_, Shape::ACCELERATION_STRUCTURE, _) => BindingKind::AccelerationStructure,
        (.., Some(Dimension::Buffer)) if is_writable => BindingKind::StorageTexelBuffer,
        (.., Some(Dimension::Buffer)) => BindingKind::UniformTexelBuffer,
        _ if is_writable => BindingKind::StorageImage,
        _ => BindingKind::SampledImage,
    };
    let is_arrayed = matches!(
        shape,
        Shape::TEXTURE_1D_ARRAY
            | Shape::TEXTURE_2D_ARRAY
            | Shape::TEXTURE_2D_MS_ARRAY
            | Shape::TEXTURE_CUBE_ARRAY
            | Shape::FEEDBACK_TEXTURE_2D_ARRAY
    );
    let is_image = dimension.is_some_and(|dimension| dimension != Dimension::Buffer);
    let read_only = (kind == BindingKind::StorageBuffer).then_some(Access::Read);
    Binding {
        size: (kind == BindingKind::StorageBuffer).then_some(0),
        register: Some(register),
        count: (last != u32::MAX).then(|| last.saturating_sub(register.index) + 1),
        dimension,
        arrayed: is_image.then_some(is_arrayed),
        multisampled: is_image.then_some(matches!(shape, Shape::TEXTURE_2D_MS | Shape::TEXTURE_2D_MS_ARRAY)),
        access: if is_writable {
            Some(Access::ReadWrite)
        } else {
            read_only
        },
        ..Binding::new(kind)
    }
}

/// The binding of a UAV's counter.
fn counter(uav: &Binding) -> Binding {
    Binding {
        name: uav.name.as_deref().map(counter_name),
        size: Some(0),
        register: uav.register.map(|register| Register {
            class: RegisterClass::Counter,
            ..register
        }),
        count: uav.count,
        used: uav.used,
        access: Some(Access::ReadWrite),
        ..Binding::new(BindingKind::StorageBuffer)
    }
}
