//! Shader model 6 code.

use harness::Format::Dxil;
use shader_common::Limit::*;

use super::{Endless, Make::*, Reader, Reader::*, Shape, comments, each};

const READERS: &[Reader] = &[DxilCheck, DxilPrint, Translate];

#[rustfmt::skip]
pub(super) const GROWING: &[Shape] = &[
    Shape { name: "comments", format: Dxil, limit: InputBytes, usual: 100_000,
        make: Text(|size| comments(";", size) + &shader("", "", 0)),
        readers: READERS },
    Shape { name: "straight code", format: Dxil, limit: Instructions, usual: 5_000,
        make: Both(|count| shader("", &each(count, |at| format!("%v{} = mul i32 %v{at}, %v0\n", at + 1)), count)),
        readers: &[DxilCheck, DxilPrint, Translate, Wgsl, Hlsl] },
    Shape { name: "one branch after another", format: Dxil, limit: Instructions, usual: 5_000,
        make: Both(|count| shader("", &each(count.div_ceil(5), diamond), count.div_ceil(5))),
        readers: &[Translate, Wgsl, Hlsl] },
    Shape { name: "nested loops", format: Dxil, limit: Nesting, usual: 8,
        make: Both(|depth| shader("", &nest(depth), 0)),
        readers: &[Translate, Hlsl] },
    Shape { name: "nested arrays", format: Dxil, limit: TypeDepth, usual: 4,
        make: Both(|depth| shader(&format!("@deep = external global {}i32{}\n", "[1 x ".repeat(depth), "]".repeat(depth)), "", 0)),
        readers: READERS },
    Shape { name: "a local array", format: Dxil, limit: Registers, usual: 100,
        make: Both(|count| shader("", &local_array(count), 1)),
        readers: &[Translate, Wgsl, Hlsl] },
];

#[rustfmt::skip]
pub(super) const ENDLESS: &[Endless] = &[
    Endless { name: "dxil: an array of four billion words", limit: Registers,
        make: || Ok(shader("", &local_array(4_000_000_000), 1).into()),
        readers: &[Translate] },
];

/// Five instructions that make the next value.
fn diamond(at: usize) -> String {
    let (before, next) = (
        if at == 0 {
            "start".to_owned()
        } else {
            format!("join{}", at - 1)
        },
        at + 1,
    );
    format!(
        "%c{at} = icmp ult i32 %v{at}, 9\nbr i1 %c{at}, label %then{at}, label %join{at}
then{at}:\n%s{at} = mul i32 %v{at}, %v0\nbr label %join{at}
join{at}:\n%v{next} = phi i32 [ %v{at}, %{before} ], [ %s{at}, %then{at} ]\n"
    )
}

fn nest(depth: usize) -> String {
    let opened = |at| format!("br label %in{at}\nin{at}:\n%c{at} = icmp ugt i32 %v0, {at}\n");
    let closed = |at| {
        format!(
            "{}br i1 %c{1}, label %in{1}, label %out{1}\nout{1}:\n",
            store(0),
            depth - 1 - at
        )
    };
    each(depth, opened) + &each(depth, closed)
}

fn local_array(count: usize) -> String {
    format!(
        "%a = alloca [{count} x i32]\n%p = getelementptr [{count} x i32], [{count} x i32]* %a, i32 0, i32 %v0
store i32 7, i32* %p\n%v1 = load i32, i32* %p\n"
    )
}

fn store(value: usize) -> String {
    format!(
        "call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %u, i32 0, i32 undef, i32 %v{value}, \
         i32 undef, i32 undef, i32 undef, i8 1, i32 4)\n"
    )
}

/// The code starts from a value that is not known in `%v0`, and the one with the number `result` is stored.
fn shader(globals: &str, code: &str, result: usize) -> String {
    format!(
        r#"%Out = type {{ i32 }}
{globals}define void @main() {{
start:
%u = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
%v0 = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
{code}{}ret void
}}
!dx.shaderModel = !{{!{{!"cs", i32 6, i32 2}}}}
!dx.entryPoints = !{{!{{void ()* @main, !"main", null, !{{null, !{{!0}}, null, null}}, !{{i32 4, !{{i32 8, i32 1, i32 1}}}}}}}}
!0 = !{{i32 0, %Out* undef, !"results", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}}
"#,
        store(result)
    )
}
