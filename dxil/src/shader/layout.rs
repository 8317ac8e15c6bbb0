//! Where a buffer's variables lie, from `dx.typeAnnotations`.

use std::collections::HashMap;

use shader_common::{Limit, Register};

use super::{ComponentType, Resource, ResourceClass, ResourceKind};
use crate::{ErrorKind, Module, Node, Result, Type, TypeId};

mod tag {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT_TYPE: u32 = 7;
    pub const USED: u32 = 9;
}

const ROW_MAJOR: u32 = 1;
/// Each array element and each row or column of a matrix starts a row of this size.
const ROW_BYTES: u64 = 16;

/// A constant buffer or a `tbuffer`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BufferLayout {
    /// Its name.
    pub name: String,
    /// Its first register.
    pub register: Register,
    /// Bytes up to the end of its last variable.
    pub size: u32,
    /// Its variables, each followed by its members.
    pub fields: Vec<Field>,
}

/// A variable, or a member inside one. An array of structs lists the members of its first element.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Field {
    /// 0 for a variable, 1 for its members, and so on.
    pub depth: u32,
    /// The name, without that of the struct around it.
    pub name: String,
    /// The type as HLSL spells it, without an array's length.
    pub type_name: String,
    /// An array's length, over all its dimensions.
    pub elements: Option<u32>,
    /// Bytes from the buffer's start.
    pub offset: u64,
    /// Bytes from its start to the end of its last component.
    pub size: u64,
    /// Whether the shader reads the variable that it belongs to, where the compiler says.
    pub used: Option<bool>,
}

struct Walk<'a> {
    module: &'a Module,
    /// For each struct: its size, then a list of tags per member.
    structs: HashMap<TypeId, Node<'a>>,
    native_16_bit: bool,
    fields: Vec<Field>,
    fields_spent: usize,
    bytes_spent: usize,
}

impl Module {
    /// The constant buffers whose variables this module describes. Newer compilers do that only in the
    /// module of the `STAT` part.
    pub fn buffer_layouts(&self) -> Result<Vec<BufferLayout>> {
        let entry = self.entry_point()?;
        let mut walk = Walk {
            module: self,
            structs: self.struct_annotations()?,
            native_16_bit: entry.flags()?.native_16_bit(),
            fields: Vec::new(),
            fields_spent: 0,
            bytes_spent: 0,
        };
        let resources = entry
            .resources(ResourceClass::ConstantBuffer)?
            .chain(entry.resources(ResourceClass::ShaderResource)?);
        resources
            .filter_map(|resource| resource.and_then(|it| walk.buffer(&it)).transpose())
            .collect()
    }

    fn struct_annotations(&self) -> Result<HashMap<TypeId, Node<'_>>> {
        let mut structs = HashMap::new();
        let lists = self
            .named_metadata("dx.typeAnnotations")
            .into_iter()
            .flat_map(Node::nodes);
        // The list that starts with 0 is of structs; the other is of functions.
        if let Some(list) = lists.flatten().find(|list| list.u32(0) == Ok(0)) {
            for field in (2..list.fields().len()).step_by(2) {
                structs.insert(self.scope().value(list.value(field - 1)?).ty, list.node(field)?);
            }
        }
        Ok(structs)
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The size of `count` items that each start a row. The last is not padded.
fn repeat(size: u64, count: u32) -> u64 {
    size.div_ceil(ROW_BYTES)
        .saturating_mul(ROW_BYTES)
        .saturating_mul(count.saturating_sub(1).into())
        .saturating_add(size)
}

impl<'a> Walk<'a> {
    fn buffer(&mut self, resource: &Resource<'_>) -> Result<Option<BufferLayout>> {
        let has_variables = matches!(
            resource.properties.kind,
            ResourceKind::CBUFFER | ResourceKind::TBUFFER
        );
        let Some(ty) = resource
            .ty
            .filter(|ty| has_variables && self.structs.contains_key(ty))
        else {
            return Ok(None);
        };
        self.spend(resource.name.len())?;
        let size = self.members(ty, 0, 0, None)? as u32;
        Ok(Some(BufferLayout {
            name: text(resource.name),
            register: resource.register,
            size,
            fields: std::mem::take(&mut self.fields),
        }))
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.fields_spent += 1;
        self.bytes_spent += bytes;
        let limits = &self.module.limits;
        let checked = limits
            .check(Limit::Types, self.fields_spent)
            .and(limits.check(Limit::OutputBytes, self.bytes_spent));
        checked.map_err(|limit| self.module.fault(ErrorKind::Limit(limit)))
    }

    /// Lists a struct's members, and gives its size. Types nest no deeper than `Limits::type_depth`.
    fn members(&mut self, ty: TypeId, start: u64, depth: u32, used: Option<bool>) -> Result<u64> {
        let scope = self.module.scope();
        let (Type::Struct { members, .. }, Some(&node)) = (scope.ty(ty), self.structs.get(&ty)) else {
            return Ok(0);
        };
        // An empty struct has one member in LLVM, and none here.
        for (field, &member) in (1..node.fields().len()).zip(scope.types(members)) {
            self.field(member, node.node(field)?, start, depth, used)?;
        }
        node.u64(0)
    }

    fn field(
        &mut self,
        mut ty: TypeId,
        tags: Node<'a>,
        start: u64,
        depth: u32,
        used: Option<bool>,
    ) -> Result<()> {
        let scope = self.module.scope();
        let matrix = tags.tagged_node(tag::MATRIX)?;
        let mut elements: Option<u32> = None;
        while let Type::Array { length, element } = scope.ty(ty) {
            // A matrix may be spelled as an array of vectors.
            if matrix.is_some() && matches!(scope.ty(element), Type::Vector { .. }) {
                break;
            }
            elements = Some(elements.unwrap_or(1).saturating_mul(length));
            ty = element;
        }

        let name = text(
            tags.tagged(tag::NAME)
                .map_or(Ok(&[][..]), |field| tags.string(field))?,
        );
        let offset = start + u64::from(tags.tagged_u32(tag::OFFSET)?.unwrap_or_default());
        let used = if depth == 0 {
            tags.tagged_u32(tag::USED)?.map(|used| used != 0)
        } else {
            used
        };
        let index = self.fields.len();
        self.spend(name.len())?;
        self.fields.push(Field {
            depth,
            name,
            type_name: String::new(),
            elements,
            offset,
            size: 0,
            used,
        });

        let (component, bytes) = self.component(ComponentType(
            tags.tagged_u32(tag::COMPONENT_TYPE)?.unwrap_or_default() as u8,
        ));
        let (type_name, size) = match (matrix, scope.ty(ty)) {
            (Some(matrix), _) => {
                let [rows, columns] = [matrix.u32(0)?, matrix.u32(1)?];
                if matrix.u32(2)? == ROW_MAJOR {
                    (
                        format!("row_major {component}{rows}x{columns}"),
                        repeat(bytes * u64::from(columns), rows),
                    )
                } else {
                    (
                        format!("{component}{rows}x{columns}"),
                        repeat(bytes * u64::from(rows), columns),
                    )
                }
            }
            (None, Type::Struct { name, .. }) => {
                let name = text(name.map_or(b"struct", |name| scope.name(name)));
                let name = name
                    .trim_start_matches("hostlayout.")
                    .trim_start_matches("struct.")
                    .trim_start_matches("class.");
                (name.to_owned(), self.members(ty, offset, depth + 1, used)?)
            }
            (None, Type::Vector { length, .. }) => {
                (format!("{component}{length}"), bytes * u64::from(length))
            }
            (None, _) => (component, bytes),
        };
        self.bytes_spent += type_name.len();
        self.fields[index].type_name = type_name;
        self.fields[index].size = repeat(size, elements.unwrap_or(1));
        Ok(())
    }

    /// A component's name and its bytes.
    fn component(&self, ty: ComponentType) -> (String, u64) {
        let minimum = match ty {
            _ if self.native_16_bit => None,
            ComponentType::F16 => Some("min16float"),
            ComponentType::I16 => Some("min16int"),
            ComponentType::U16 => Some("min16uint"),
            _ => None,
        };
        let bits = ty.scalar().and_then(|scalar| scalar.bits()).unwrap_or(32);
        let bits = if self.native_16_bit { bits } else { bits.max(32) };
        (
            minimum.map_or_else(|| ty.to_string(), str::to_owned),
            u64::from(bits / 8),
        )
    }
}
