//! wgpu has no typed buffers, so the translated code converts their texels itself.

use vsir::{
    FormatChoice, Options, Target,
    shader_common::{ImageFormat, Register, RegisterClass},
};

use crate::{
    GPU,
    compute::{self, Language},
    texel_formats::{Format, Kind},
};

const T0: Register = Register::new(RegisterClass::ShaderResource, 0);
const U0: Register = Register::new(RegisterClass::UnorderedAccess, 0);

const TEXELS: u32 = 56;

/// What each of the 64 invocations reaches for. The last ones would wrap around if made into byte offsets.
fn addresses() -> Vec<u32> {
    (0..TEXELS + 2)
        .chain([1 << 28, 1 << 29, 1 << 30, 1 << 31, (1 << 31) + 1, u32::MAX])
        .collect()
}

#[derive(Debug)]
struct Shader {
    source: String,
    options: Options,
}

/// `code` finds its address in `r0.x` and a value in `r1`, and what it leaves in `r1` is read back.
fn shader(declaration: &str, code: &str, format: Option<FormatChoice>) -> vsir::Result<Shader> {
    let source = format!(
        "cs_5_0
        {declaration}
        dcl_resource_structured t1, 4
        dcl_uav_structured u1, 16
        dcl_input vThreadID.x
        dcl_temps 2
        dcl_thread_group 64, 1, 1
        ld_structured r0.x, vThreadID.x, l(0), t1.xxxx
        ld_structured r1.xyzw, vThreadID.x, l(0), u1.xyzw
        {code}
        store_structured u1.xyzw, vThreadID.x, l(0), r1.xyzw
        ret"
    );
    let options = Options {
        formats: format.into_iter().collect(),
        ..Options::new(Target::Wgpu)
    };
    vsir::translate(source.as_bytes(), &options)?;
    Ok(Shader { source, options })
}

fn typed_shader(register: Register, format: &Format, code: &str) -> vsir::Result<Shader> {
    let opcode = if register == T0 {
        "dcl_resource_buffer"
    } else {
        "dcl_uav_typed_buffer"
    };
    let choice = FormatChoice {
        register,
        format: format.id,
    };
    shader(
        &format!("{opcode} {} {register}", format.return_type()),
        code,
        Some(choice),
    )
}

/// The typed buffer, and each invocation's `r1`.
type Outcome = (Vec<u8>, Vec<[u32; 4]>);

fn run_as(language: Language, shader: &Shader, texels: &[u8], values: &[[u32; 4]]) -> Outcome {
    let texels: Vec<_> = texels
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect();
    let [typed, addresses, values] = [&texels, &addresses(), values.as_flattened()].map(compute::storage);
    compute::run_as(language, &shader.source, &shader.options, |slot| {
        match (slot.register.class, slot.register.index) {
            (_, 0) => Some(typed.as_entire_binding()),
            (RegisterClass::ShaderResource, _) => Some(addresses.as_entire_binding()),
            _ => Some(values.as_entire_binding()),
        }
    });
    (
        GPU.read_buffer(&typed).unwrap(),
        GPU.read_buffer(&values).unwrap(),
    )
}

/// Runs the SPIR-V and the WGSL, which must agree.
fn run(shader: &Shader, texels: &[u8], values: &[[u32; 4]]) -> Outcome {
    let outcome = run_as(Language::Spirv, shader, texels, values);
    assert_eq!(outcome, run_as(Language::Wgsl, shader, texels, values));
    outcome
}

/// Random bits, after texels that have the extremes of each kind of channel.
fn some_texels(format: &Format) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(format.id.0.into());
    let extremes: [u32; 7] = [
        0,
        u32::MAX,
        0x8080_8080,
        0x7f7f_7f7f,
        0x8000_7fff,
        0x7fff_8000,
        0xfc00_7c00,
    ];
    let extremes = extremes.iter().flat_map(|word| word.to_le_bytes().repeat(4));
    extremes
        .skip(12)
        .chain(std::iter::repeat_with(|| random.u8(..)))
        .take(TEXELS as usize * format.bytes())
        .collect()
}

/// Each language is judged alone, since they may give a NaN different bits.
fn check_loads(language: Language, register: Register, code: &str) {
    for format in Format::all() {
        let texels = some_texels(&format);
        let (after, loaded) = run_as(
            language,
            &typed_shader(register, &format, code).unwrap(),
            &texels,
            &[[9; 4]; 64],
        );
        assert_eq!(after, texels);
        for (address, found) in addresses().into_iter().zip(loaded) {
            let expected = format.decode(texels.chunks(format.bytes()).nth(address as usize).unwrap_or(&[]));
            let agree = |(found, expected): (u32, u32)| match format.kind {
                // Division need not be exact.
                Kind::Unorm | Kind::Snorm => found.abs_diff(expected) <= 2,
                Kind::Float if f32::from_bits(expected).is_nan() => f32::from_bits(found).is_nan(),
                _ => found == expected,
            };
            let is_right = found.into_iter().zip(expected).all(agree);
            assert!(
                is_right,
                "{} at {address} gives {found:x?}, not {expected:x?}",
                format.id
            );
        }
    }
}

#[test]
fn every_format_loads_and_gives_zero_out_of_range() {
    for language in [Language::Spirv, Language::Wgsl] {
        check_loads(language, T0, "ld r1.xyzw, r0.xxxx, t0.xyzw");
    }
}

#[test]
fn every_format_loads_through_a_writable_view() {
    for language in [Language::Spirv, Language::Wgsl] {
        check_loads(language, U0, "ld_uav_typed r1.xyzw, r0.xxxx, u0.xyzw");
    }
}

#[test]
fn the_size_counts_texels() {
    for format in Format::all() {
        let shader = typed_shader(T0, &format, "bufinfo r1.x, t0.xxxx").unwrap();
        assert_eq!(
            run(&shader, &some_texels(&format), &[[0; 4]; 64]).1[0][0],
            TEXELS,
            "{}",
            format.id
        );
    }
}

/// Values that the format holds, then values beyond its range.
fn values_to_store(format: &Format) -> Vec<[u32; 4]> {
    let not_nan = |lane: u32| {
        if format.gives_floats() && f32::from_bits(lane).is_nan() {
            0
        } else {
            lane
        }
    };
    let mut values: Vec<_> = some_texels(format)
        .chunks(format.bytes())
        .map(|texel| format.decode(texel).map(not_nan))
        .collect();
    values[..2].copy_from_slice(&match format.kind {
        Kind::Uint | Kind::Sint => [
            [256, 65536, 1 << 31, u32::MAX],
            [-129, -32769, i32::MAX, 4].map(i32::cast_unsigned),
        ],
        Kind::Unorm | Kind::Snorm => [[1.5, -1.5, f32::INFINITY, 0.31], [f32::NAN, 0.71, -1e30, 1e30]]
            .map(|lanes| lanes.map(f32::to_bits)),
        Kind::Float => [
            [-2.0, f32::INFINITY, 0.5, 1024.0],
            [f32::NEG_INFINITY, -0.0, 3.0, 1.0],
        ]
        .map(|lanes| lanes.map(f32::to_bits)),
    });
    values.resize(64, [0x3f00_0000; 4]);
    values
}

#[test]
fn stores_convert_and_clamp_and_do_nothing_out_of_range() {
    for format in Format::all() {
        let shader = typed_shader(U0, &format, "store_uav_typed u0.xyzw, r0.xxxx, r1.xyzw");
        let values = values_to_store(&format);
        let (stored, _) = run(
            &shader.unwrap(),
            &vec![0xa5; TEXELS as usize * format.bytes()],
            &values,
        );
        for (texel, value) in stored.chunks(format.bytes()).zip(values) {
            assert_eq!(texel, format.encode(value), "{} from {value:x?}", format.id);
        }
    }
}

#[test]
fn rival_stores_to_a_small_texel_leave_one_of_their_values() {
    let format = Format::all()
        .find(|format| format.id == ImageFormat::R8UI)
        .unwrap();
    let code = "and r0.x, vThreadID.x, l(1)\nstore_uav_typed u0.xyzw, r0.xxxx, r1.xyzw";
    let one_bit_each: Vec<_> = (0..64).map(|at| [1 << (at / 2 % 8); 4]).collect();
    let shader = typed_shader(U0, &format, code).unwrap();
    let (stored, _) = run_as(Language::Spirv, &shader, &[0xa5; 4], &one_bit_each);
    assert!(
        stored[0].is_power_of_two() && stored[1].is_power_of_two(),
        "{stored:x?}"
    );
    assert_eq!(stored[2..], [0xa5; 2]);
}

#[test]
fn atomics_need_no_format_and_do_nothing_out_of_range() {
    type Operation = fn(u32, u32) -> u32;
    let operations: [(&str, &str, Operation); 11] = [
        ("uint", "iadd r1.x, u0, r0.x, r1.x", u32::wrapping_add),
        ("sint", "iadd r1.x, u0, r0.x, r1.x", u32::wrapping_add),
        ("uint", "and r1.x, u0, r0.x, r1.x", |old, value| old & value),
        ("uint", "or r1.x, u0, r0.x, r1.x", |old, value| old | value),
        ("uint", "xor r1.x, u0, r0.x, r1.x", |old, value| old ^ value),
        ("uint", "umin r1.x, u0, r0.x, r1.x", u32::min),
        ("uint", "umax r1.x, u0, r0.x, r1.x", u32::max),
        ("sint", "imin r1.x, u0, r0.x, r1.x", |old, value| {
            old.cast_signed().min(value.cast_signed()).cast_unsigned()
        }),
        ("sint", "imax r1.x, u0, r0.x, r1.x", |old, value| {
            old.cast_signed().max(value.cast_signed()).cast_unsigned()
        }),
        ("uint", "exch r1.x, u0, r0.x, r1.x", |_, value| value),
        ("uint", "cmp_exch r1.x, u0, r0.x, l(7), r1.x", |old, value| {
            if old == 7 { value } else { old }
        }),
    ];
    let mut random = fastrand::Rng::with_seed(8);
    let before: Vec<_> = (0..TEXELS)
        .map(|at| if at % 3 == 0 { 7 } else { random.u32(..) })
        .collect();
    let values: Vec<_> = (0..64).map(|_| [random.u32(..); 4]).collect();
    for (ty, instruction, operation) in operations {
        let declaration = format!("dcl_uav_typed_buffer ({ty},{ty},{ty},{ty}) u0");
        let shader = shader(&declaration, &format!("imm_atomic_{instruction}"), None).unwrap();
        let (after, results) = run(&shader, bytemuck::cast_slice(&before), &values);
        let expected = before
            .iter()
            .zip(&values)
            .flat_map(|(&old, value)| operation(old, value[0]).to_le_bytes());
        assert_eq!(after, expected.collect::<Vec<_>>(), "{instruction}");
        assert!(
            results.iter().zip(&before).all(|(result, &old)| result[0] == old),
            "{instruction}"
        );
    }
}

#[test]
fn a_missing_or_unfitting_format_is_an_error() {
    let load = |format| {
        shader(
            "dcl_resource_buffer (uint,uint,uint,uint) t0",
            "ld r1.xyzw, r0.xxxx, t0.xyzw",
            format,
        )
    };
    let missing = load(None).unwrap_err().to_string();
    assert!(
        missing.contains("t0") && missing.contains("`formats`"),
        "{missing}"
    );
    let unfitting = load(Some(FormatChoice {
        register: T0,
        format: ImageFormat::RGBA8,
    }))
    .unwrap_err()
    .to_string();
    assert!(
        unfitting.contains("t0") && unfitting.contains("rgba8"),
        "{unfitting}"
    );
}
