//! Reads the part of Itanium C++ mangling that OpenCL compilers use.
//!
//! A name is `_Z`, a length, the function's name and its parameter types. The result's type is not in it.
//! Each vector, named type, qualified type and pointer takes the next slot once it is complete, and `S_`,
//! `S0_`, `S1_` and so on refer back to the slots.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{tag, take, take_while},
    character::complete::{self as number, char},
    combinator::{map_opt, opt, value, verify},
    sequence::{delimited, preceded},
};
use shader_common::ScalarType;
use spirv::{AccessQualifier, Dim, StorageClass};

use super::types::{Image, Pointer, Type, Value, WIDTHS};

/// No builtin's name comes near this length.
pub(super) const MAX_SYMBOL_BYTES: usize = 1024;
/// Pointers and qualifiers on one type.
const MAX_DEPTH: usize = 16;

/// A function's name and parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Demangled<'a> {
    /// The name in the source.
    pub name: &'a str,
    /// The types of the parameters.
    pub parameters: Vec<Type>,
    /// Whether `...` follows them.
    pub is_variadic: bool,
}

/// A name is not mangled, or not in the way that OpenCL's builtins are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected} at byte {offset}")]
pub struct DemangleError {
    /// Bytes from the start of the name.
    pub offset: usize,
    /// What would have fitted there.
    pub expected: &'static str,
}

/// Reads a mangled name.
///
/// ```
/// let function = spirv_types::builtins::demangle("_Z5fractDv4_fPU3AS1S_")?;
/// assert_eq!(function.name, "fract");
/// assert_eq!(function.parameters[1].to_string(), "global float4*");
/// # Ok::<(), spirv_types::builtins::DemangleError>(())
/// ```
pub fn demangle(symbol: &str) -> Result<Demangled<'_>, DemangleError> {
    let [likely, other] = Numbering::candidates(symbol);
    demangle_with(symbol, likely).or_else(|error| demangle_with(symbol, other).map_err(|_| error))
}

/// Compilers disagree on the slots of a pointer with no qualifier.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbering {
    /// Clang's for OpenCL C: `private T` takes a slot, though no qualifier is printed.
    PrivateTakesSlot,
    /// The Itanium ABI's.
    Standard,
}

impl Numbering {
    /// Both, the likelier first.
    pub(super) fn candidates(symbol: &str) -> [Self; 2] {
        match function_name(symbol) {
            Some(name) if name.starts_with("__spirv_") => [Self::Standard, Self::PrivateTakesSlot],
            _ => [Self::PrivateTakesSlot, Self::Standard],
        }
    }
}

/// The function's name, even if its parameters cannot be read.
pub(super) fn function_name(symbol: &str) -> Option<&str> {
    preceded(tag("_Z"), identifier)
        .parse(symbol)
        .ok()
        .map(|(_, name)| name)
}

pub(super) fn demangle_with(symbol: &str, numbering: Numbering) -> Result<Demangled<'_>, DemangleError> {
    let error = |rest: &str, expected| DemangleError {
        offset: symbol.len() - rest.len(),
        expected,
    };
    if symbol.len() > MAX_SYMBOL_BYTES {
        return Err(DemangleError {
            offset: MAX_SYMBOL_BYTES,
            expected: "the end of the name",
        });
    }
    let after_prefix = symbol.strip_prefix("_Z").ok_or(error(symbol, "`_Z`"))?;
    let (mut rest, name) =
        identifier(after_prefix).map_err(|_| error(after_prefix, "a length and a name"))?;
    let mut slots = Slots {
        nodes: Vec::new(),
        numbering,
    };
    let mut parameters = Vec::new();
    while !matches!(rest, "" | "z") {
        let (after, node) = slots
            .node(rest, 0)
            .map_err(|_| error(rest, "a parameter's type"))?;
        parameters.push(node.ty);
        rest = after;
    }
    if parameters == [Type::VOID] {
        parameters.clear();
    }
    Ok(Demangled {
        name,
        parameters,
        is_variadic: rest == "z",
    })
}

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// A type, with the qualifiers that wait for a pointer to it.
#[derive(Clone, Copy)]
struct Node {
    ty: Type,
    qualifiers: Qualifiers,
    is_atomic: bool,
    /// `__spirv_Event` and the like are structs, and the pointer to one is the handle.
    awaits_pointer: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Qualifiers {
    class: Option<StorageClass>,
    is_restrict: bool,
    is_volatile: bool,
    is_const: bool,
}

impl Node {
    fn new(ty: impl Into<Type>) -> Self {
        Self {
            ty: ty.into(),
            qualifiers: Qualifiers::default(),
            is_atomic: false,
            awaits_pointer: false,
        }
    }

    fn pointer_to(self) -> Self {
        let Qualifiers {
            class,
            is_const,
            is_volatile,
            ..
        } = self.qualifiers;
        let pointee = match self.ty {
            handle if self.awaits_pointer => return Self::new(handle),
            Type::Value(value) => value,
            Type::Pointer(_) => Value::Unknown,
        };
        let class = class.unwrap_or(StorageClass::Function);
        Self::new(Type::Pointer(Pointer {
            class,
            pointee,
            is_const,
            is_volatile,
            is_atomic: self.is_atomic,
        }))
    }
}

struct Slots {
    nodes: Vec<Node>,
    numbering: Numbering,
}

impl Slots {
    fn node<'a>(&mut self, input: &'a str, depth: usize) -> Parsed<'a, Node> {
        if depth > MAX_DEPTH {
            return Err(nom::Err::Error(()));
        }
        if let Ok((rest, value)) = builtin_type(input) {
            return Ok((rest, Node::new(value)));
        }
        if input.starts_with('S') {
            return map_opt(back_reference, |slot| self.nodes.get(slot).copied()).parse(input);
        }
        let (rest, node) = self.compound(input, depth + 1)?;
        self.nodes.push(node);
        Ok((rest, node))
    }

    /// A type that takes a slot.
    fn compound<'a>(&mut self, input: &'a str, depth: usize) -> Parsed<'a, Node> {
        if let Some(input) = input.strip_prefix('P') {
            let (rest, pointee) = self.node(input, depth)?;
            if self.numbering == Numbering::PrivateTakesSlot && pointee.qualifiers == Qualifiers::default() {
                let class = Some(StorageClass::Function);
                self.nodes.push(Node {
                    qualifiers: Qualifiers {
                        class,
                        ..pointee.qualifiers
                    },
                    ..pointee
                });
            }
            return Ok((rest, pointee.pointer_to()));
        }
        if let Some(input) = input.strip_prefix("U7_Atomic") {
            let (rest, inner) = self.node(input, depth)?;
            return Ok((
                rest,
                Node {
                    is_atomic: true,
                    ..inner
                },
            ));
        }
        if let Ok((input, qualifiers)) = qualifiers(input) {
            let (rest, inner) = self.node(input, depth)?;
            return Ok((rest, Node { qualifiers, ..inner }));
        }
        alt((vector.map(Node::new), identifier.map(named_type))).parse(input)
    }
}

fn identifier(input: &str) -> Parsed<'_, &str> {
    verify(number::u16, |&length| length > 0)
        .flat_map(take)
        .parse(input)
}

fn scalar(input: &str) -> Parsed<'_, ScalarType> {
    let letter = map_opt(number::anychar, |letter| match letter {
        'b' => Some(ScalarType::Bool),
        'a' | 'c' => Some(ScalarType::I8),
        'h' => Some(ScalarType::U8),
        's' => Some(ScalarType::I16),
        't' => Some(ScalarType::U16),
        'i' => Some(ScalarType::I32),
        'j' => Some(ScalarType::U32),
        'l' | 'x' => Some(ScalarType::I64),
        'm' | 'y' => Some(ScalarType::U64),
        'f' => Some(ScalarType::F32),
        'd' => Some(ScalarType::F64),
        _ => None,
    });
    alt((letter, value(ScalarType::F16, alt((tag("Dh"), tag("DF16_")))))).parse(input)
}

fn builtin_type(input: &str) -> Parsed<'_, Value> {
    alt((
        value(Value::Void, char('v')),
        scalar.map(|scalar| Value::number(scalar, 1)),
    ))
    .parse(input)
}

fn vector(input: &str) -> Parsed<'_, Value> {
    let width = verify(number::u8, |width| WIDTHS[1..].contains(width));
    (delimited(tag("Dv"), width, char('_')), scalar)
        .map(|(width, scalar)| Value::number(scalar, width))
        .parse(input)
}

fn back_reference(input: &str) -> Parsed<'_, usize> {
    let digits = take_while(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    map_opt(
        delimited(char('S'), digits, char('_')),
        |digits: &str| match digits {
            "" => Some(0),
            _ => usize::from_str_radix(digits, 36).ok()?.checked_add(1),
        },
    )
    .parse(input)
}

/// One or more qualifiers, which share a slot.
fn qualifiers(input: &str) -> Parsed<'_, Qualifiers> {
    let space = map_opt(preceded(char('U'), identifier), |name| match name {
        "AS0" | "CLprivate" => Some(StorageClass::Function),
        "AS1" | "CLglobal" => Some(StorageClass::CrossWorkgroup),
        "AS2" | "CLconstant" => Some(StorageClass::UniformConstant),
        "AS3" | "CLlocal" => Some(StorageClass::Workgroup),
        "AS4" | "CLgeneric" => Some(StorageClass::Generic),
        _ => None,
    });
    let flag = |letter| opt(char(letter)).map(|found| found.is_some());
    // SPIR 1.2 has `const` and `volatile` before the address space, and some tools `K` before `V`.
    let flags = || (flag('r'), flag('V'), flag('K'), flag('V'));
    let all = (flags(), opt(space), flags()).map(|(before, class, after)| Qualifiers {
        class,
        is_restrict: before.0 || after.0,
        is_volatile: before.1 || before.3 || after.1 || after.3,
        is_const: before.2 || after.2,
    });
    verify(all, |found| *found != Qualifiers::default()).parse(input)
}

fn named_type(name: &str) -> Node {
    if let Some(handle) = name.strip_prefix("__spirv_").and_then(spirv_handle) {
        return Node {
            awaits_pointer: true,
            ..Node::new(handle)
        };
    }
    Node::new(match name {
        "ocl_sampler" => Value::Sampler,
        "ocl_event" => Value::Event,
        "ocl_clkevent" => Value::DeviceEvent,
        "ocl_queue" => Value::Queue,
        "ocl_reserveid" => Value::ReserveId,
        "ndrange_t" => Value::NdRange,
        "memory_order" => Value::MemoryOrder,
        "memory_scope" => Value::MemoryScope,
        _ => opencl_image(name).map_or(Value::Unknown, |(_, image)| Value::Image(image)),
    })
}

fn opencl_image(name: &str) -> Parsed<'_, Image> {
    let dim = alt((
        value(Dim::DimBuffer, tag("1d_buffer")),
        value(Dim::Dim1D, tag("1d")),
        value(Dim::Dim2D, tag("2d")),
        value(Dim::Dim3D, tag("3d")),
    ));
    let flag = |text| opt(tag(text)).map(|found| found.is_some());
    let access = alt((
        value(AccessQualifier::ReadOnly, tag("_ro")),
        value(AccessQualifier::WriteOnly, tag("_wo")),
        value(AccessQualifier::ReadWrite, tag("_rw")),
    ));
    (
        tag("ocl_image"),
        dim,
        flag("_array"),
        flag("_msaa"),
        flag("_depth"),
        access,
        nom::combinator::eof,
    )
        .map(|(_, dim, arrayed, multisampled, depth, access, _)| Image {
            dim,
            depth,
            arrayed,
            multisampled,
            access,
        })
        .parse(name)
}

/// The handle that a name such as `Image__void_1_0_0_0_0_0_0` spells with the operands of its type.
fn spirv_handle(name: &str) -> Option<Value> {
    let (kind, operands) = name.split_once("__").unwrap_or((name, ""));
    let operands: Vec<u32> = operands
        .split('_')
        .filter_map(|operand| operand.parse().ok())
        .collect();
    Some(match (kind, operands.as_slice()) {
        ("Sampler", []) => Value::Sampler,
        ("Event", []) => Value::Event,
        ("DeviceEvent", []) => Value::DeviceEvent,
        ("Queue", []) => Value::Queue,
        ("ReserveId", []) => Value::ReserveId,
        ("Pipe", &[access]) => Value::Pipe(AccessQualifier::from_u32(access)?),
        ("Image", operands) => Value::Image(Image::from_operands(operands)?),
        ("SampledImage", operands) => Value::SampledImage(Image::from_operands(operands)?),
        _ => return None,
    })
}
