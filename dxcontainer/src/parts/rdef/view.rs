//! `RDEF`, read in place.

use super::{
    BaseType, BindingFlags, BufferFlags, BufferKind, InputType, ProgramType, ResourceBinding, ReturnType,
    Slots, Strides, TypeClass, VariableFlags, ViewDimension,
};
use crate::{
    Container, Name, Part, Result, Tag,
    bytes::{halves, padded_words, words},
};

/// The header that every shader model has.
pub(super) const BASIC_HEADER_SIZE: usize = 28;

/// An `RDEF` part whose header and two main tables are in bounds.
#[derive(Clone, Copy, Debug)]
pub struct RdefView<'a> {
    pub(super) part: Part<'a>,
    pub(super) strides: Strides,
    bindings: &'a [u8],
    buffers: &'a [u8],
    creator: u32,
    /// The kind of program.
    pub program_type: ProgramType,
    /// The shader model's major and minor number.
    pub model: [u8; 2],
    /// The `D3DCOMPILE_*` flags that fxc was given.
    pub compile_flags: u32,
    /// How many class interface slots the shader has.
    pub interface_slots: u32,
}

/// A constant buffer, a texture buffer, or the element of a structured buffer.
#[derive(Clone, Copy, Debug)]
pub struct BufferView<'a> {
    /// The name, which is that of its binding too.
    pub name: Name<'a>,
    /// The size in bytes.
    pub size: u32,
    /// The flags.
    pub flags: BufferFlags,
    /// What the variables describe.
    pub kind: BufferKind,
    variables: &'a [u8],
}

/// A variable of a buffer.
#[derive(Clone, Copy, Debug)]
pub struct VariableView<'a> {
    /// The name.
    pub name: Name<'a>,
    /// Bytes from the buffer's start.
    pub offset: u32,
    /// The size in bytes.
    pub size: u32,
    /// The flags.
    pub flags: VariableFlags,
    /// The type, for [`RdefView::type_at`].
    pub ty: TypeOffset,
    /// The initial value's bytes.
    pub default: Option<&'a [u8]>,
    /// The textures inside it.
    pub textures: Slots,
    /// The samplers inside it.
    pub samplers: Slots,
}

/// Where a type is in its part. Types can be shared, and in a damaged file cyclic: bound any walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeOffset(pub(super) u32);

/// A type.
#[derive(Clone, Copy, Debug)]
pub struct TypeView<'a> {
    /// The name. Stored from shader model 5.
    pub name: Option<Name<'a>>,
    /// The form.
    pub class: TypeClass,
    /// The component or object type.
    pub base: BaseType,
    /// A matrix's rows; otherwise 1.
    pub rows: u16,
    /// A matrix's columns, a vector's components, or all the components of a struct.
    pub columns: u16,
    /// An array's length; 0 if it is no array.
    pub elements: u16,
    /// For classes and interfaces: the offsets of the subtype and the base class, and the count and
    /// offset of the interfaces.
    pub(super) linkage: [u32; 4],
    members: &'a [u8],
}

/// A member of a struct.
#[derive(Clone, Copy, Debug)]
pub struct MemberView<'a> {
    /// The name.
    pub name: Name<'a>,
    /// The type, for [`RdefView::type_at`].
    pub ty: TypeOffset,
    /// Bytes from the struct's start.
    pub offset: u32,
}

impl<'a> RdefView<'a> {
    /// Reads the header.
    #[inline]
    pub fn parse(part: Part<'a>) -> Result<Self> {
        let [
            buffer_count,
            buffers,
            binding_count,
            bindings,
            target,
            compile_flags,
            creator,
        ] = part.read(0, "the header", words)?;
        let [model, program_type] = halves(target);
        let model = model.to_be_bytes();
        let (strides, interface_slots) = if model[0] >= 5 {
            stored_strides(part)?
        } else {
            (Strides::MODEL_4, 0)
        };
        Ok(Self {
            part,
            strides,
            bindings: part.table(
                bindings as usize,
                binding_count,
                strides.binding,
                "the binding table",
            )?,
            buffers: part.table(buffers as usize, buffer_count, strides.buffer, "the buffer table")?,
            creator,
            program_type: ProgramType(program_type),
            model,
            compile_flags,
            interface_slots,
        })
    }

    /// A container's `RDEF` part, if it has one.
    #[inline]
    pub fn of(container: &Container<'a>) -> Result<Option<Self>> {
        container.part(Tag::RDEF).map(Self::parse).transpose()
    }

    /// The compiler's name and version.
    pub fn creator(&self) -> Result<Name<'a>> {
        self.part.name(self.creator)
    }

    /// The bound resources.
    #[inline]
    pub fn bindings(
        &self,
    ) -> impl ExactSizeIterator<Item = Result<ResourceBinding<Name<'a>>>> + Clone + use<'a> {
        let part = self.part;
        let has_ranges = self.model >= [5, 1] && self.strides.binding >= Strides::MODEL_5_1.binding;
        self.bindings
            .chunks_exact(self.strides.binding)
            .map(move |record| {
                let [
                    name,
                    input,
                    returns,
                    dimension,
                    samples,
                    register,
                    count,
                    flags,
                    space,
                    id,
                ] = padded_words(record);
                Ok(ResourceBinding {
                    name: part.name(name)?,
                    input_type: InputType(input),
                    return_type: ReturnType(returns),
                    dimension: ViewDimension(dimension),
                    samples,
                    register,
                    count,
                    flags: BindingFlags::from_bits_retain(flags),
                    space: if has_ranges { space } else { 0 },
                    range_id: if has_ranges { id } else { register },
                })
            })
    }

    /// The buffers that have a layout.
    #[inline]
    pub fn buffers(&self) -> impl ExactSizeIterator<Item = Result<BufferView<'a>>> + Clone + use<'a> {
        let (part, stride) = (self.part, self.strides.variable);
        self.buffers.chunks_exact(self.strides.buffer).map(move |record| {
            let [name, count, variables, size, flags, kind] = padded_words(record);
            Ok(BufferView {
                name: part.name(name)?,
                size,
                flags: BufferFlags::from_bits_retain(flags),
                kind: BufferKind(kind),
                variables: part.table(variables as usize, count, stride, "a variable table")?,
            })
        })
    }

    /// The variables of one of this part's buffers.
    #[inline]
    pub fn variables(
        &self,
        buffer: &BufferView<'a>,
    ) -> impl ExactSizeIterator<Item = Result<VariableView<'a>>> + Clone + use<'a> {
        let (part, has_slots) = (self.part, self.strides.variable >= Strides::MODEL_5_0.variable);
        buffer
            .variables
            .chunks_exact(self.strides.variable)
            .map(move |record| {
                let [
                    name,
                    offset,
                    size,
                    flags,
                    ty,
                    default,
                    texture,
                    textures,
                    sampler,
                    samplers,
                ] = padded_words(record);
                let slots = |first, count| {
                    if has_slots {
                        Slots { first, count }
                    } else {
                        Slots::NONE
                    }
                };
                let default =
                    (default != 0).then(|| part.table(default as usize, size, 1, "a default value"));
                Ok(VariableView {
                    name: part.name(name)?,
                    offset,
                    size,
                    flags: VariableFlags::from_bits_retain(flags),
                    ty: TypeOffset(ty),
                    default: default.transpose()?,
                    textures: slots(texture, textures),
                    samplers: slots(sampler, samplers),
                })
            })
    }

    /// The type of a variable or a member.
    #[inline]
    pub fn type_at(&self, offset: TypeOffset) -> Result<TypeView<'a>> {
        let record = self.part.table(offset.0 as usize, 1, self.strides.ty, "a type")?;
        let [kind, shape, counts, members, linkage @ .., name] = padded_words::<9>(record);
        let ([class, base], [rows, columns], [elements, count]) =
            (halves(kind), halves(shape), halves(counts));
        Ok(TypeView {
            name: (name != 0).then(|| self.part.name(name)).transpose()?,
            class: TypeClass(class),
            base: BaseType(base),
            rows,
            columns,
            elements,
            linkage,
            members: self.part.table(
                members as usize,
                count.into(),
                self.strides.member,
                "a member table",
            )?,
        })
    }

    /// The members of one of this part's types.
    #[inline]
    pub fn members(
        &self,
        ty: &TypeView<'a>,
    ) -> impl ExactSizeIterator<Item = Result<MemberView<'a>>> + Clone + use<'a> {
        let part = self.part;
        ty.members.chunks_exact(self.strides.member).map(move |record| {
            let [name, ty, offset] = padded_words(record);
            Ok(MemberView {
                name: part.name(name)?,
                ty: TypeOffset(ty),
                offset,
            })
        })
    }
}

/// From shader model 5 the header gives each record's size, and the number of interface slots.
#[inline]
fn stored_strides(part: Part<'_>) -> Result<(Strides, u32)> {
    let [_marker, _header, sizes @ .., slots] = part.read(BASIC_HEADER_SIZE, "the header", words::<8>)?;
    let least = Strides::MODEL_4;
    let stride = |index: usize, least: usize| match sizes[index] {
        size if size as usize >= least => Ok(size as usize),
        size => Err(part.bad_value(BASIC_HEADER_SIZE + 8 + 4 * index, "a record's size", size)),
    };
    let strides = Strides {
        buffer: stride(0, least.buffer)?,
        binding: stride(1, least.binding)?,
        variable: stride(2, least.variable)?,
        ty: stride(3, least.ty)?,
        member: stride(4, least.member)?,
    };
    Ok((strides, slots))
}
