//! DXIL, written as text, translated and run on the CPU. Expected values are worked out from DXIL's specification.

mod arithmetic;
mod flow;
mod hlsl;
mod images;
mod memory;
mod reports;
mod stages;
mod waves;

use dxcontainer::{ContainerBuf, Tag};
use shader_common::Limits;
use spirv_run::{Data, Job, Outcome};
use vsir::{Options, Translation};

const NATIVE_16_BIT: u64 = 1 << 23;

/// A shader's text, in pieces. The handles `%in` (t0), `%out` (u0), `%constants` (b0), `%texture` (t1),
/// `%image` (u1) and `%sampler` (s0) are made for the code.
#[derive(Clone)]
struct Source {
    stage: &'static str,
    /// What stands before the entry point.
    globals: String,
    code: String,
    flags: u64,
    /// Tags and values for the entry point's properties, each after a comma.
    properties: String,
    signatures: String,
}

impl Source {
    fn new(stage: &'static str, code: impl Into<String>) -> Self {
        Self {
            stage,
            globals: String::new(),
            code: code.into(),
            flags: NATIVE_16_BIT,
            properties: String::new(),
            signatures: "null".into(),
        }
    }

    /// `%id` is the invocation's index.
    fn compute([x, y]: [u32; 2], code: &str) -> Self {
        let properties = format!(", i32 4, !{{i32 {x}, i32 {y}, i32 1}}");
        Self {
            properties,
            ..Self::new(
                "cs",
                format!("%id = call i32 @FlattenedThreadIdInGroup()\n{code}"),
            )
        }
    }

    /// `%u` and `%v` are `TEXCOORD0`. Element 0 of the outputs is a target of four unsigned integers.
    fn pixel(code: &str) -> Self {
        let inputs = ["u", "v"].iter().zip(0..).map(|(name, column)| {
            format!("%{name} = call float @LoadInput(i32 0, i32 0, i8 {column}, i32 undef)\n")
        });
        let signatures = signatures([
            &[element(0, "TEXCOORD", "float2", 0, [1, 0])],
            &[element(0, "SV_Target", "uint4", 16, [0, 0])],
            &[],
        ]);
        Self {
            signatures,
            ..Self::new("ps", inputs.collect::<String>() + code)
        }
    }

    fn with_globals(self, globals: &str) -> Self {
        Self {
            globals: globals.into(),
            ..self
        }
    }

    fn text(&self) -> String {
        let Self {
            stage,
            globals,
            code,
            flags,
            properties,
            signatures,
        } = self;
        let handles = [
            ("in", 0, 0),
            ("out", 1, 0),
            ("constants", 2, 0),
            ("texture", 0, 1),
            ("image", 1, 1),
            ("sampler", 3, 0),
        ]
        .map(|(name, class, id)| {
            format!("%{name} = call %H @CreateHandle(i8 {class}, i32 {id}, i32 {id}, i1 false)\n")
        })
        .concat();
        let range =
            |id: u32, rest: &str| format!(r#"!{{i32 {id}, i8* undef, !"", i32 0, i32 {id}, i32 1, {rest}}}"#);
        let floats = "!{i32 0, i32 9}";
        let resources = [
            range(0, "i32 11, i32 0, null") + ", " + &range(1, &format!("i32 2, i32 0, {floats}")),
            range(0, "i32 11, i1 false, i1 false, i1 false, null")
                + ", "
                + &range(1, &format!("i32 2, i1 false, i1 false, i1 false, {floats}")),
            range(0, "i32 64, null"),
            range(0, "i32 0, null"),
        ]
        .map(|list| format!("!{{{list}}}"))
        .join(", ");
        let code = spell_operations(&format!(
            "{globals}\ndefine void @main() {{\nentry:\n{handles}{code}\nret void\n}}"
        ));
        format!(
            r#"{code}
            !dx.shaderModel = !{{!{{!"{stage}", i32 6, i32 8}}}}
            !dx.entryPoints = !{{!{{void ()* @main, !"main", {signatures}, !{{{resources}}}, !{{i32 0, i64 {flags}{properties}}}}}}}"#
        )
    }

    fn translate_with(&self, options: &Options) -> vsir::Result<Translation> {
        vsir::translate(&container(&self.text()), options)
    }

    fn translate(&self) -> Translation {
        self.translate_with(&Options::default())
            .unwrap_or_else(|error| panic!("{error}\n{}", self.code))
    }

    fn refusal(&self) -> String {
        self.translate_with(&Options::default())
            .expect_err(&self.code)
            .to_string()
    }

    fn run(&self, job: &Job) -> Outcome {
        run(&self.translate(), job, &self.code)
    }

    /// The first words of `%out`.
    fn words(&self, job: Job, count: usize) -> Vec<u32> {
        self.run(&job.resource("u0", Data::zeros::<u32>(count)))
            .resource("u0")
            .expect("u0 is written")
            .to_vec()
    }
}

fn container(text: &str) -> Vec<u8> {
    let part =
        dxil::assemble(text.as_bytes(), &Limits::DEFAULT).unwrap_or_else(|error| panic!("{error}\n{text}"));
    ContainerBuf::default().set(Tag::DXIL, part).to_bytes().unwrap()
}

fn run(translation: &Translation, job: &Job, about: &str) -> Outcome {
    let shader = spirv_run::Shader::translated(&translation.spirv, &translation.interface);
    let outcome = shader
        .and_then(|shader| shader.run(job))
        .unwrap_or_else(|error| panic!("{error}\n{about}"));
    assert!(
        outcome.errors().next().is_none(),
        "{:?}\n{about}",
        outcome.errors().next()
    );
    outcome
}

/// Lets `@Sin(` stand for a function and its operation's number, and `%H` for the type of handles.
fn spell_operations(code: &str) -> String {
    let spell = |(position, piece): (usize, &str)| {
        let call = piece
            .split_once('(')
            .and_then(|(name, rest)| Some((dxil::Op::from_name(name)?, rest)));
        match call {
            _ if position == 0 => piece.to_owned(),
            Some((op, rest)) => format!(
                "@dx.op.{position}(i32 {}{}{rest}",
                op.0,
                if rest.starts_with(')') { "" } else { ", " }
            ),
            None => format!("@{piece}"),
        }
    };
    code.replace("%H ", "%dx.types.Handle ")
        .split('@')
        .enumerate()
        .map(spell)
        .collect()
}

/// Writes a 32-bit value to a word of `%out`.
fn put(word: u32, value: &str) -> String {
    put_at(&(4 * word).to_string(), value)
}

fn put_at(byte: &str, value: &str) -> String {
    let ty = value.split(' ').next().unwrap();
    format!(
        "call void @RawBufferStore(%H %out, i32 {byte}, i32 undef, {value}, {ty} undef, {ty} undef, {ty} undef, i8 1, i32 4)\n"
    )
}

/// Writes a 32-bit value to the invocation's own word of `%out`.
fn put_own(value: &str) -> String {
    format!("\n%own = shl i32 %id, 2\n{}", put_at("%own", value))
}

/// An element of one row, such as a `float2`, at a register and a lane.
fn element(id: u32, semantic: &str, ty: &str, system_value: u8, [register, lane]: [i32; 2]) -> String {
    let (name, columns) = ty.split_at(ty.len() - 1);
    let (component, interpolation) = if name == "float" { (9, 2) } else { (5, 1) };
    format!(
        r#"!{{i32 {id}, !"{semantic}", i8 {component}, i8 {system_value}, !{{i32 0}}, i8 {interpolation}, i32 1, i8 {columns}, i32 {register}, i8 {lane}, null}}"#
    )
}

fn signatures(banks: [&[String]; 3]) -> String {
    format!(
        "!{{{}}}",
        banks.map(|bank| format!("!{{{}}}", bank.join(", "))).join(", ")
    )
}

fn listing(translation: &Translation) -> String {
    spirv_types::Module::parse(&translation.spirv_bytes())
        .unwrap()
        .disassemble()
        .unwrap()
}

fn features(translation: &Translation) -> Vec<&'static str> {
    translation
        .interface
        .features
        .iter()
        .map(|feature| feature.name())
        .collect()
}
