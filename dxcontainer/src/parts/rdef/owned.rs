//! `RDEF`, owned. Types lie in one flat list, so that shared and cyclic ones cost no more than others.

use super::{
    BaseType, BufferFlags, BufferKind, BufferView, ProgramType, RdefView, ResourceBinding, Slots, Strides,
    TypeClass, TypeOffset, VariableFlags,
};
use crate::{
    Bytes, Part, Result,
    bytes::{Budget, all_words},
};
use foldhash::HashMap;

/// A place in [`Rdef::types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TypeIndex(pub u32);

model! {
    /// An owned `RDEF` part.
    pub struct Rdef {
        /// The kind of program.
        pub program_type: ProgramType,
        /// The shader model's major and minor number, which decide what fields are stored.
        pub model: [u8; 2],
        /// The `D3DCOMPILE_*` flags that fxc was given.
        pub compile_flags: u32,
        /// The compiler's name and version.
        pub creator: String,
        /// How many class interface slots the shader has.
        pub interface_slots: u32,
        /// The bound resources.
        pub bindings: Vec<ResourceBinding>,
        /// The buffers that have a layout.
        pub buffers: Vec<Buffer>,
        /// Every type that a variable leads to.
        pub types: Vec<Type>,
    }

    /// A constant buffer, a texture buffer, or the element of a structured buffer.
    pub struct Buffer {
        /// The name, which is that of its binding too.
        pub name: String,
        /// What the variables describe.
        pub kind: BufferKind,
        /// The size in bytes.
        pub size: u32,
        /// The flags.
        pub flags: BufferFlags,
        /// The variables.
        pub variables: Vec<Variable>,
    }

    /// A variable of a buffer.
    pub struct Variable {
        /// The name.
        pub name: String,
        /// Bytes from the buffer's start.
        pub offset: u32,
        /// The size in bytes.
        pub size: u32,
        /// The flags.
        pub flags: VariableFlags,
        /// The type.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub ty: TypeIndex,
        /// The initial value: `size` bytes.
        pub default: Option<Bytes>,
        /// The textures inside it. Stored from shader model 5.
        pub textures: Slots,
        /// The samplers inside it. Stored from shader model 5.
        pub samplers: Slots,
    }

    /// A type.
    #[derive(Default)]
    pub struct Type {
        /// The name. Stored from shader model 5, as are the last three fields.
        pub name: Option<String>,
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
        /// A struct's members.
        pub members: Vec<Member>,
        /// What an interface pointer points to.
        pub subtype: Option<TypeIndex>,
        /// The class that a class inherits from.
        pub base_class: Option<TypeIndex>,
        /// The interfaces that a class implements.
        pub interfaces: Vec<TypeIndex>,
    }

    /// A member of a struct.
    pub struct Member {
        /// The name.
        pub name: String,
        /// Bytes from the struct's start, or in some class instances from the buffer's.
        pub offset: u32,
        /// The type.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub ty: TypeIndex,
    }
}

struct Reader<'a> {
    view: RdefView<'a>,
    budget: Budget<'a>,
    /// The types that have been named so far, in the order of their indices.
    queue: Vec<TypeOffset>,
    indices: HashMap<TypeOffset, TypeIndex>,
}

impl Rdef {
    /// Reads the part.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        RdefView::parse(part)?.to_rdef()
    }

    /// The type at an index.
    pub fn ty(&self, index: TypeIndex) -> Option<&Type> {
        self.types.get(index.0 as usize)
    }
}

impl RdefView<'_> {
    /// An owned copy.
    pub fn to_rdef(&self) -> Result<Rdef> {
        let mut reader = Reader {
            view: *self,
            budget: Budget::new(self.part),
            queue: Vec::new(),
            indices: HashMap::default(),
        };
        let bindings = self.bindings().map(|binding| {
            let ResourceBinding {
                name,
                input_type,
                return_type,
                dimension,
                samples,
                register,
                count,
                flags,
                space,
                range_id,
            } = binding?;
            let name = reader.budget.string(name)?;
            Ok(ResourceBinding {
                name,
                input_type,
                return_type,
                dimension,
                samples,
                register,
                count,
                flags,
                space,
                range_id,
            })
        });
        let bindings = bindings.collect::<Result<_>>()?;
        let buffers = self
            .buffers()
            .map(|buffer| reader.buffer(&buffer?))
            .collect::<Result<_>>()?;
        let mut types = Vec::new();
        while let Some(&offset) = reader.queue.get(types.len()) {
            types.push(reader.ty(offset)?);
        }
        Ok(Rdef {
            program_type: self.program_type,
            model: self.model,
            compile_flags: self.compile_flags,
            creator: reader.budget.string(self.creator()?)?,
            interface_slots: self.interface_slots,
            bindings,
            buffers,
            types,
        })
    }
}

impl<'a> Reader<'a> {
    fn index(&mut self, offset: TypeOffset) -> TypeIndex {
        *self.indices.entry(offset).or_insert_with(|| {
            self.queue.push(offset);
            TypeIndex(self.queue.len() as u32 - 1)
        })
    }

    fn buffer(&mut self, buffer: &BufferView<'a>) -> Result<Buffer> {
        let variables = self.view.variables(buffer).map(|variable| {
            let variable = variable?;
            self.budget.spend(Strides::MODEL_5_0.variable)?;
            Ok(Variable {
                name: self.budget.string(variable.name)?,
                offset: variable.offset,
                size: variable.size,
                flags: variable.flags,
                ty: self.index(variable.ty),
                default: variable
                    .default
                    .map(|bytes| self.budget.bytes(bytes))
                    .transpose()?,
                textures: variable.textures,
                samplers: variable.samplers,
            })
        });
        let variables = variables.collect::<Result<_>>()?;
        let name = self.budget.string(buffer.name)?;
        Ok(Buffer {
            name,
            kind: buffer.kind,
            size: buffer.size,
            flags: buffer.flags,
            variables,
        })
    }

    fn ty(&mut self, offset: TypeOffset) -> Result<Type> {
        let ty = self.view.type_at(offset)?;
        let [subtype, base_class, interface_count, interfaces] = ty.linkage;
        let interfaces =
            self.view
                .part
                .table(interfaces as usize, interface_count, 4, "a list of interfaces")?;
        self.budget.spend(Strides::MODEL_5_0.ty + interfaces.len())?;
        let members = self.view.members(&ty).map(|member| {
            let member = member?;
            self.budget.spend(Strides::MODEL_5_0.member)?;
            Ok(Member {
                name: self.budget.string(member.name)?,
                offset: member.offset,
                ty: self.index(member.ty),
            })
        });
        Ok(Type {
            members: members.collect::<Result<_>>()?,
            name: ty.name.map(|name| self.budget.string(name)).transpose()?,
            class: ty.class,
            base: ty.base,
            rows: ty.rows,
            columns: ty.columns,
            elements: ty.elements,
            subtype: (subtype != 0).then(|| self.index(TypeOffset(subtype))),
            base_class: (base_class != 0).then(|| self.index(TypeOffset(base_class))),
            interfaces: all_words(interfaces)
                .into_iter()
                .map(|offset| self.index(TypeOffset(offset)))
                .collect(),
        })
    }
}
