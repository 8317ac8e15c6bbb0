//! Rust structs with the layout of a module's blocks.
//!
//! Each struct is `#[repr(C)]`, has no padding but its explicit fields, and comes with compile-time
//! assertions of its size and offsets. The code needs only `core`, and can be `include!`d. With the
//! crate bytemuck, `bytemuck::bytes_of` gives a struct's bytes: see [`Bytemuck`].
//!
//! | In the block | In Rust |
//! |---|---|
//! | vector | `[f32; 3]` |
//! | matrix | an array of its columns, or of its rows if it is row-major |
//! | array with a stride above its elements' size | `[Padded<T, BYTES>; N]` |
//! | array whose last padding holds the next member | `Trimmed`, with the last element apart |
//! | struct whose tail holds the next member | a struct without that tail, named `…Packed` if the whole one is needed too |
//! | runtime array | `[T; 0]`, where its elements start |
//! | pointer; bool; float under 32 bits | the unsigned integer with its bits |

mod identifier;
mod item;

use std::collections::{BTreeSet, HashMap, HashSet};

use self::item::{ALLOWED, PADDED, TRIMMED, UNALIGNED, declaration, describe, pod_impls, with_padding};
use crate::{
    Error, ErrorKind, Layout, Rule,
    budget::Budget,
    distinct::Distinct,
    reflect::Block,
    types::{Node, TypeKind},
};

/// rustc refuses types near its address space's size.
const MOST_BYTES: u64 = 1 << 40;

/// When the structs implement bytemuck's `Pod` and `Zeroable`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bytemuck {
    /// If the crate that holds them has a feature called `bytemuck`, and it is on.
    #[default]
    AsFeature,
    /// Always, so the crate must depend on bytemuck.
    Always,
}

/// The Rust source for `blocks`, laid out under `rule` or as their module does.
///
/// Fails if a block has no layout, or if its members overlap.
pub fn generate(blocks: &[Block<'_>], rule: Option<Rule>) -> Result<String, Error> {
    generate_with(blocks, rule, Bytemuck::default())
}

/// As [`generate`], with a say in what the structs implement.
pub fn generate_with(blocks: &[Block<'_>], rule: Option<Rule>, bytemuck: Bytemuck) -> Result<String, Error> {
    let Some(first) = blocks.first() else {
        return Ok(String::new());
    };
    let mut generator = Generator {
        budget: Budget::new(&first.ty().types.limits),
        names: Distinct::default(),
        structs: HashMap::new(),
        shapes: HashMap::new(),
        struct_names: Vec::new(),
        context: String::new(),
        helpers: BTreeSet::new(),
        items: Vec::new(),
    };
    identifier::RESERVED_TYPES
        .iter()
        .for_each(|&name| _ = generator.names.claim(name.to_owned()));
    let mut aliased = HashSet::new();
    for block in blocks {
        let layout = block.ty().layout_with(rule)?;
        generator.context = block.name().into_owned();
        if block.ty().is_struct() {
            generator.structure(&layout, Tail::Padded, Some(&block.name()))?;
        } else if aliased.insert((block.ty().identity(), block.id())) {
            // A buffer that is nothing but a runtime array is a slice of its elements.
            let spelled = match (layout.ty().is_runtime_array(), layout.stride(), layout.element(0)) {
                (true, Some(stride), Some(first)) => {
                    generator.context += "Element";
                    let element = generator.fit(&first, stride)?;
                    generator.strided(element, stride)
                }
                _ => generator.spell(&layout, Tail::Padded)?,
            };
            let name = generator.names.claim(identifier::legal(&block.name()));
            generator
                .items
                .push(format!("{ALLOWED}\npub type {name} = {};\n", spelled.ty));
        }
    }
    generator
        .items
        .extend(pod_impls(&generator.struct_names, bytemuck));
    Ok(generator
        .items
        .iter()
        .map(String::as_str)
        .chain(generator.helpers)
        .collect::<Vec<_>>()
        .join("\n"))
}

/// Whether a type may go on past its last byte of data.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tail {
    Padded,
    Cut,
}

/// A Rust type.
#[derive(Clone)]
struct Spelled {
    ty: String,
    /// A constant expression for its value with all bytes zero.
    zero: String,
    size: u64,
    alignment: u64,
    /// Whether it ends with a runtime array.
    is_open: bool,
}

impl Spelled {
    fn bytes(count: u64) -> Self {
        Self {
            ty: "u8".to_owned(),
            zero: "0".to_owned(),
            size: 1,
            alignment: 1,
            is_open: false,
        }
        .times(count)
    }

    fn times(self, count: u64) -> Self {
        let (ty, zero) = (
            format!("[{}; {count}]", self.ty),
            format!("[{}; {count}]", self.zero),
        );
        Self {
            ty,
            zero,
            size: self.size.saturating_mul(count),
            ..self
        }
    }
}

struct Field {
    name: String,
    offset: u64,
    spelled: Spelled,
    /// What its Rust type does not show. Padding has none.
    doc: Option<String>,
}

struct Generator {
    budget: Budget,
    names: Distinct,
    structs: HashMap<(*const Node, Tail), Spelled>,
    /// Compilers repeat a struct for each place that it is in. This has each by its name and its declaration.
    shapes: HashMap<(Option<String>, String), Spelled>,
    struct_names: Vec<String>,
    /// The name of the block or the member in hand, for a struct that has neither a name nor an id.
    context: String,
    helpers: BTreeSet<&'static str>,
    items: Vec<String>,
}

fn refusal(layout: &Layout<'_>, why: &'static str) -> Error {
    Error::new(
        ErrorKind::NotRust {
            what: format!("`{:#}`", layout.ty()),
            why,
        },
        layout.ty().location(),
    )
}

fn scalar(layout: &Layout<'_>) -> Result<Spelled, Error> {
    let size = layout.size();
    let (letter, zero) = match layout.ty().kind() {
        _ if !matches!(size, 1 | 2 | 4 | 8) => return Err(refusal(layout, "no number has its width")),
        TypeKind::Float {
            width: 32 | 64,
            encoding: None,
        } => ('f', "0.0"),
        TypeKind::Int { signed: true, .. } => ('i', "0"),
        _ => ('u', "0"),
    };
    Ok(Spelled {
        ty: format!("{letter}{}", 8 * size),
        zero: zero.to_owned(),
        size,
        alignment: size,
        is_open: false,
    })
}

impl Generator {
    /// A type for `layout` that takes at most `room` bytes.
    fn fit(&mut self, layout: &Layout<'_>, room: u64) -> Result<Spelled, Error> {
        if layout.data_size() > room {
            return Err(refusal(layout, "it overlaps what comes after it"));
        }
        if layout.block_size().max(layout.size()) <= room {
            let padded = self.spell(layout, Tail::Padded)?;
            // Rust may add to a struct's size to keep its alignment.
            if padded.size <= room {
                return Ok(padded);
            }
        }
        self.spell(layout, Tail::Cut)
    }

    fn spell(&mut self, layout: &Layout<'_>, tail: Tail) -> Result<Spelled, Error> {
        let ty = layout.ty();
        if layout
            .block_size()
            .max(layout.data_size())
            .max(layout.stride().unwrap_or(0))
            > MOST_BYTES
        {
            return Err(refusal(layout, "it is too large"));
        }
        let spelled = match (layout.stride(), layout.element(0)) {
            _ if ty.is_struct() => self.structure(layout, tail, None)?,
            (Some(_), Some(component)) if ty.is_vector() => {
                scalar(&component)?.times(ty.element_count().unwrap_or(1))
            }
            (Some(stride), Some(first)) => match (layout.stored_vectors(), first.element(0)) {
                (Some((count, length)), Some(component)) => {
                    let vector = scalar(&component)?.times(length);
                    if vector.size > stride {
                        return Err(refusal(layout, "its columns or rows overlap"));
                    }
                    let last = (tail == Tail::Cut && vector.size != stride).then(|| vector.clone());
                    self.array(vector, stride, count, last)
                }
                _ => {
                    let (element, count) = (self.fit(&first, stride)?, ty.element_count().unwrap_or(0));
                    let is_trimmed = tail == Tail::Cut && count > 0 && first.data_size() != stride;
                    let last = is_trimmed
                        .then(|| self.fit(&first, first.data_size()))
                        .transpose()?;
                    Spelled {
                        is_open: ty.is_runtime_array(),
                        ..self.array(element, stride, count, last)
                    }
                }
            },
            _ => scalar(layout)?,
        };
        self.budget.spend(spelled.ty.len() + spelled.zero.len())?;
        Ok(spelled)
    }

    /// An element with the padding up to the next.
    fn strided(&mut self, mut element: Spelled, stride: u64) -> Spelled {
        if !stride.is_multiple_of(element.alignment) {
            self.helpers.insert(UNALIGNED);
            let (ty, zero) = (
                format!("Unaligned<{}>", element.ty),
                format!("Unaligned({})", element.zero),
            );
            element = Spelled {
                ty,
                zero,
                alignment: 1,
                ..element
            };
        }
        if stride > element.size {
            self.helpers.insert(PADDED);
            let ty = format!("Padded<{}, {}>", element.ty, stride - element.size);
            element = Spelled {
                ty,
                zero: format!("Padded::new({})", element.zero),
                size: stride,
                ..element
            };
        }
        element
    }

    /// `count` elements at `stride`, of which the last may have a shorter type.
    fn array(&mut self, element: Spelled, stride: u64, count: u64, last: Option<Spelled>) -> Spelled {
        let element = self.strided(element, stride);
        let Some(last) = last else {
            return element.times(count);
        };
        self.helpers.insert(TRIMMED);
        let ty = format!("Trimmed<{}, {}, {}>", element.ty, count - 1, last.ty);
        let first = element.times(count - 1);
        let zero = format!("Trimmed {{ first: {}, last: {} }}", first.zero, last.zero);
        Spelled {
            ty,
            zero,
            size: first.size + last.size,
            alignment: 1,
            is_open: false,
        }
    }

    fn structure(
        &mut self,
        layout: &Layout<'_>,
        tail: Tail,
        block_name: Option<&str>,
    ) -> Result<Spelled, Error> {
        let ty = layout.ty();
        if let Some(done) = self.structs.get(&(ty.identity(), tail)) {
            return Ok(done.clone());
        }
        let context = self.context.clone();
        let mut names = Distinct::default();
        let fields = self.fields(layout, tail, &mut names)?;
        let end = fields.last().map_or(0, |last| last.offset + last.spelled.size);
        let alignment = fields
            .iter()
            .map(|field| field.spelled.alignment)
            .fold(1, u64::max);
        // A runtime array's elements must follow the struct at once.
        let is_open = fields.last().is_some_and(|last| last.spelled.is_open);
        let size = if tail == Tail::Cut || is_open {
            end
        } else {
            end.max(layout.size())
        };
        let is_packed = fields
            .iter()
            .any(|field| !field.offset.is_multiple_of(field.spelled.alignment))
            || (!size.is_multiple_of(alignment)
                && (tail == Tail::Cut || is_open || layout.rule() == Some(Rule::OpenCl)));
        let alignment = if is_packed { 1 } else { alignment };
        let size = size.next_multiple_of(alignment);

        let wanted = ty.name().or(block_name.filter(|name| !name.starts_with('%')));
        let fields = with_padding(fields, size, &mut names);
        let shape = (
            wanted.map(str::to_owned),
            declaration("", is_packed, size, &fields),
        );
        if let Some(same) = self.shapes.get(&shape).cloned() {
            self.budget.spend(shape.1.len())?;
            self.structs.insert((ty.identity(), tail), same.clone());
            return Ok(same);
        }
        let mut wanted = match (wanted, ty.id()) {
            (Some(name), _) => identifier::legal(name),
            (None, Some(id)) => format!("Struct{}", id.0),
            (None, None) => identifier::legal(&context),
        };
        if tail == Tail::Cut && self.structs.contains_key(&(ty.identity(), Tail::Padded)) {
            wanted += "Packed";
        }
        let name = self.names.claim(wanted);
        self.struct_names.push(name.clone());
        let item = declaration(&name, is_packed, size, &fields);
        self.budget.spend(item.len())?;
        self.items.push(item);
        let spelled = Spelled {
            zero: format!("{name}::ZERO"),
            ty: name,
            size,
            alignment,
            is_open,
        };
        self.structs.insert((ty.identity(), tail), spelled.clone());
        self.shapes.insert(shape, spelled.clone());
        Ok(spelled)
    }

    fn fields(&mut self, layout: &Layout<'_>, tail: Tail, names: &mut Distinct) -> Result<Vec<Field>, Error> {
        let members = layout.members_by_offset();
        let end = if tail == Tail::Cut {
            layout.offset() + layout.data_size()
        } else {
            u64::MAX
        };
        let mut fields = Vec::new();
        for (index, (member, placed)) in members.iter().enumerate() {
            let limit = members.get(index + 1).map_or(end, |(_, next)| next.offset());
            self.context = member.label().into_owned();
            let spelled = self.fit(placed, limit - placed.offset())?;
            let offset = placed.offset() - layout.offset();
            let name = names.claim(identifier::legal(&member.label()));
            fields.push(Field {
                name,
                offset,
                spelled,
                doc: Some(describe(placed, offset)),
            });
        }
        Ok(fields)
    }
}
