//! Each operation that computes a value from values, with arguments that are loaded and that are constants.

use half::f16;
use spirv_run::Job;

use crate::{Source, put};

/// A value as `arithmetic.txt` writes it.
struct Typed<'a> {
    ty: &'a str,
    width: u32,
    bits: u64,
    /// `=` or `~` stands before it.
    is_marked: bool,
}

impl<'a> Typed<'a> {
    fn parse(text: &'a str) -> Self {
        let (ty, number) = text.trim_start_matches(['=', '~']).split_once(' ').unwrap();
        let (width, bits) = match ty {
            "half" => (16, f16::from_f64(number.parse().unwrap()).to_bits().into()),
            "float" => (32, number.parse::<f32>().unwrap().to_bits().into()),
            "double" => (64, number.parse::<f64>().unwrap().to_bits()),
            _ => (ty[1..].parse().unwrap(), number.parse::<i64>().unwrap() as u64),
        };
        Self {
            ty,
            width,
            bits: bits & u64::MAX >> (64 - width),
            is_marked: text.starts_with(['=', '~']),
        }
    }

    fn as_float(&self, bits: u64) -> f64 {
        match self.ty {
            "half" => f16::from_bits(bits as u16).to_f64(),
            "float" => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn literal(&self) -> String {
        match self.ty {
            "half" => format!("0xH{:04X}", self.bits),
            "float" | "double" => format!("0x{:016X}", self.as_float(self.bits).to_bits()),
            _ => self.bits.to_string(),
        }
    }

    /// Loads argument `at` into `%aN`.
    fn load(&self, at: usize) -> String {
        let Self { ty, width, .. } = self;
        format!(
            "%r{at} = call %dx.types.ResRet.i64 @RawBufferLoad(%H %in, i32 {}, i32 undef, i8 1, i32 8)
            %l{at} = extractvalue %dx.types.ResRet.i64 %r{at}, 0
            %t{at} = trunc i64 %l{at} to i{width}
            %a{at} = bitcast i{width} %t{at} to {ty}\n",
            8 * at
        )
    }
}

/// The code that leaves the result in `%result`.
fn code(operation: &str, arguments: &[Typed<'_>], result: &str, are_loaded: bool) -> String {
    let value = |(at, it): (usize, &Typed<'_>)| {
        if are_loaded && !it.is_marked {
            format!("%a{at}")
        } else {
            it.literal()
        }
    };
    let values: Vec<_> = arguments.iter().enumerate().map(value).collect();
    let typed: Vec<_> = arguments
        .iter()
        .zip(&values)
        .map(|(it, value)| format!("{} {value}", it.ty))
        .collect();
    let all = typed.join(", ");
    let loads: String = arguments
        .iter()
        .enumerate()
        .filter(|_| are_loaded)
        .map(|(at, it)| it.load(at))
        .collect();
    loads
        + &match (operation.split_once('.'), &values[..]) {
            (Some((name, member)), _) => {
                let pair = format!("{{ {result}, {result} }}");
                format!("%pair = call {pair} @{name}({all})\n%result = extractvalue {pair} %pair, {member}")
            }
            _ if operation.starts_with(char::is_uppercase) => {
                format!("%result = call {result} @{operation}({all})")
            }
            (_, [_]) => format!("%result = {operation} {all} to {result}"),
            (_, [_, second]) => format!("%result = {operation} {}, {second}", typed[0]),
            _ => format!("%result = {operation} {all}"),
        }
}

fn cases() -> impl Iterator<Item = [&'static str; 3]> {
    let lines = include_str!("arithmetic.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split(" | ").collect::<Vec<_>>().try_into().unwrap())
}

#[test]
fn every_case_gives_its_value() {
    let mut wrong = Vec::new();
    for case @ [operation, arguments, expected] in cases() {
        let arguments: Vec<_> = arguments.split(", ").map(Typed::parse).collect();
        let expected = Typed::parse(expected);
        let Typed { ty, width, .. } = expected;
        let words: Vec<u32> = arguments
            .iter()
            .flat_map(|it| [it.bits as u32, (it.bits >> 32) as u32])
            .collect();
        for are_loaded in [true, false] {
            let code = code(operation, &arguments, ty, are_loaded);
            let store = put(0, "i64 %wide");
            let code = format!(
                "{code}\n%bits = bitcast {ty} %result to i{width}\n%wide = zext i{width} %bits to i64\n{store}"
            );
            let found = Source::compute([1, 1], &code).words(Job::new().resource("t0", words.clone()), 2);
            let found = u64::from(found[1]) << 32 | u64::from(found[0]);
            let is_near = expected.is_marked
                && (expected.as_float(found) - expected.as_float(expected.bits)).abs() < 0.002;
            if found != expected.bits && !is_near {
                wrong.push(format!("{case:?} gives {found:#x} (loaded: {are_loaded})"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_arithmetic_operation_has_a_case() {
    let numbers = (6..=56)
        .chain([101, 102, 162, 163, 164, 219, 220])
        .chain(124..=134);
    for op in numbers.map(dxil::Op) {
        assert!(
            cases().any(|[operation, ..]| operation.split('.').next() == Some(&op.to_string())),
            "{op}"
        );
    }
}

#[test]
fn minimum_precision_runs_at_32_bits() {
    let code = format!(
        "%sum = fadd half 0xH6800, 0xH3C00\n%wide = fpext half %sum to float\n{}",
        put(0, "float %wide")
    );
    let source = Source {
        flags: 0,
        ..Source::compute([1, 1], &code)
    };
    assert_eq!(source.words(Job::new(), 1), [2049_f32.to_bits()]);
    assert!(!crate::features(&source.translate()).contains(&"shaderFloat16"));
}

/// DXC leaves a sum that starts from a variable with no value as one expression.
#[test]
fn a_constant_expression_is_bounded_by_its_size() {
    let sum = |terms| {
        let sum = (0..terms).fold("float undef".to_owned(), |sum, _| {
            format!("float fadd ({sum}, float 1.5)")
        });
        Source::compute([1, 1], &(put(0, &sum) + &put(1, &sum)))
    };
    assert_eq!(sum(40).words(Job::new(), 2), [60_f32.to_bits(); 2]);

    let tree = (0..7).fold("i32 undef".to_owned(), |half, _| {
        format!("i32 add ({half}, {half})")
    });
    let refusal = Source::compute([1, 1], &put(0, &tree)).refusal();
    assert!(
        refusal.contains("a constant expression of over 64 operations"),
        "{refusal}"
    );
}
