//! Small functions for what has no intrinsic. Only those that the code calls are written.

use std::fmt::Write;

use shader_common::ScalarType;

use super::syntax::{Function, Kind, Routine, Type};

/// HLSL 2018 has the operators for vectors, and HLSL 2021 the functions.
const FOR_VECTORS: [(Function, &str); 3] = [
    (
        Function::Select,
        "#define select(condition, yes, no) ((condition) ? (yes) : (no))\n",
    ),
    (Function::AndEach, "#define and(a, b) ((a) && (b))\n"),
    (Function::OrEach, "#define or(a, b) ((a) || (b))\n"),
];

/// The definition of a helper for the type that overloads it. `$T` is that type, and `$U` its unsigned twin.
fn definition(function: Function, scalar: ScalarType) -> Option<&'static str> {
    Some(match (function, scalar) {
        (Function::ExtractBits, _) => {
            "\
// The field of `width` bits at `offset`. It ends at bit 31 at the latest.
$T extract_bits($T value, $U offset, $U width)
{
    offset &= 31;
    width = min(width & 31, 32 - offset);
    return (value << $T((32 - offset - width) & 31) >> $T((32 - width) & 31)) * $T(width != 0);
}
"
        }
        (Function::InsertBits, _) => {
            "\
// Puts the low `width` bits of `field` into `value`, at `offset`.
$T insert_bits($T value, $T field, $U offset, $U width)
{
    $U mask = ((($U)1 << (width & 31)) - 1) << (offset & 31);
    return (value & ~mask) | ((field << (offset & 31)) & mask);
}
"
        }
        (Function::MultiplyHigh, ScalarType::U32) => {
            "\
// The high 32 bits of the product.
$T multiply_high($T a, $T b)
{
    $T middle = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
    $T carry = ((a & 0xffff) * (b >> 16) + (middle & 0xffff)) >> 16;
    return (a >> 16) * (b >> 16) + (middle >> 16) + carry;
}
"
        }
        (Function::MultiplyHigh, _) => {
            "\
$T multiply_high($T a, $T b)
{
    return $T(multiply_high($U(a), $U(b))) - ((a >> 31) & b) - ((b >> 31) & a);
}
"
        }
        (Function::MulZero, _) => {
            "\
// Direct3D 9's product: 0 times anything is 0, even an infinity or a NaN.
$T mul_zero($T a, $T b)
{
    return select(b == 0.0, 0.0, a) * select(a == 0.0, 0.0, b);
}
"
        }
        (Function::DotZero, _) => {
            "\
// Direct3D 9's dot product, in which 0 times anything is 0.
float dot_zero($T a, $T b)
{
    return dot(select(b == 0.0, 0.0, a), select(a == 0.0, 0.0, b));
}
"
        }
        (Function::SplitWords, ScalarType::F64) => {
            "\
uint2 split_words(double value)
{
    uint low, high;
    asuint(value, low, high);
    return uint2(low, high);
}
"
        }
        (Function::SplitWords, _) => {
            "\
uint2 split_words(uint64_t value)
{
    return uint2(uint(value), uint(value >> 32));
}
"
        }
        (Function::JoinWords, _) => {
            "\
uint64_t join_words(uint2 words)
{
    return (uint64_t(words.y) << 32) | words.x;
}
"
        }
        (Function::MakeRay, _) => {
            "\
RayDesc make_ray(float3 origin, float nearest, float3 direction, float farthest)
{
    RayDesc ray = {origin, nearest, direction, farthest};
    return ray;
}
"
        }
        (_, _) => return None,
    })
}

/// Writes all that the routines call and HLSL lacks.
pub(super) fn write(out: &mut String, routines: &[Routine]) {
    let mut called: Vec<(Function, Type)> = Vec::new();
    let mut note = |function, ty| {
        if !called.contains(&(function, ty)) {
            called.push((function, ty));
        }
    };
    let statements = routines.iter().flat_map(|routine| &routine.body);
    for root in statements.flat_map(|statement| statement.expressions()) {
        root.visit(&mut |part| match part.shape() {
            (Kind::Call(Function::MultiplyHigh), _) => {
                note(Function::MultiplyHigh, part.ty.of(ScalarType::U32));
                note(Function::MultiplyHigh, part.ty);
            }
            (Kind::Call(function @ (Function::MulZero | Function::DotZero)), [first, ..]) => {
                note(Function::Select, first.ty);
                note(function, first.ty);
            }
            // `asdouble` does that.
            (Kind::Call(Function::JoinWords), _) if part.ty.scalar.is_float() => {}
            (Kind::Call(function), [first, ..]) if function >= Function::Select => note(function, first.ty),
            (_, _) => {}
        });
    }

    let is_called = |wanted| called.iter().any(|&(function, _)| function == wanted);
    let macros: String = FOR_VECTORS
        .iter()
        .filter(|row| is_called(row.0))
        .map(|row| row.1)
        .collect();
    if !macros.is_empty() {
        _ = writeln!(out, "#if __HLSL_VERSION < 2021\n{macros}#endif\n");
    }
    // Overloads stand together, under one comment. The sort is stable, so each still follows what it calls.
    called.sort_by_key(|&(function, _)| function);
    let mut previous = None;
    for &(function, ty) in &called {
        if let Some(text) = definition(function, ty.scalar) {
            let is_overload = previous.replace(function) == Some(function);
            let text = text
                .split_once('\n')
                .filter(|(first, _)| is_overload && first.starts_with("//"))
                .map_or(text, |(_, code)| code);
            let text = text.replace("$T", &ty.to_string());
            _ = writeln!(out, "{}", text.replace("$U", &ty.of(ScalarType::U32).to_string()));
        }
    }
}
