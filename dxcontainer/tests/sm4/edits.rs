//! A listing that is edited and put back, and spellings of other tools.

use dxcontainer::{
    Container, ContainerBuf, Tag,
    parts::features::Features,
    sm4::{self, PrintOptions},
};
use shader_common::Limits;

use crate::{assembly, words};

const UNORM_LOAD: &str = "cs_5_0
dcl_uav_typed_buffer (unorm,unorm,unorm,unorm) u0
dcl_temps 1
dcl_thread_group 1, 1, 1
ld_uav_typed r0.x, l(0), u0.xyzw
ret";

fn listing(container: &ContainerBuf) -> String {
    let file = container.to_bytes().unwrap();
    sm4::disassemble(&Container::parse(&file).unwrap(), &PrintOptions::default()).unwrap()
}

fn flags(container: &ContainerBuf) -> Features {
    Features::of(&Container::parse(&container.to_bytes().unwrap()).unwrap()).unwrap()
}

#[test]
fn a_listing_gives_back_its_containers_flags() {
    let mut container = assembly(UNORM_LOAD).to_container().unwrap();
    assert_eq!(flags(&container), Features::TYPED_UAV_LOAD_ADDITIONAL_FORMATS);
    for bits in [0, 0x800, 0x1001, 1 << 63 | 1 << 14, u64::MAX] {
        container.set(Tag::SFI0, bits.to_le_bytes());
        let again = assembly(&listing(&container));
        assert_eq!(flags(&again.to_container().unwrap()).bits(), bits);
        let mut same = container.clone();
        assert_eq!(again.replace_code(&mut same).unwrap(), []);
        assert_eq!(same.to_bytes(), container.to_bytes());
    }
}

#[test]
fn an_edit_gets_the_flags_that_it_needs_and_no_others() {
    let mut container = assembly(UNORM_LOAD).to_container().unwrap();
    container.set(Tag::SFI0, [0; 8]);
    let edited = assembly(&listing(&container).replace("\nret", "\ndmov r0.xy, d(1.0l)\nret"));
    assert_eq!(flags(&edited.to_container().unwrap()), Features::DOUBLES);
    edited.replace_code(&mut container).unwrap();
    assert_eq!(flags(&container), Features::DOUBLES);

    let file = container.set(Tag::SFI0, [0; 8]).to_bytes().unwrap();
    let findings = sm4::check(&Container::parse(&file).unwrap(), &Limits::DEFAULT);
    assert_eq!(findings[0].message, "the code needs DOUBLES, which SFI0 lacks");
}

#[test]
fn an_edited_table_is_a_warning() {
    let mut container = assembly("vs_5_0\ndcl_input v0.xy\nret").to_container().unwrap();
    let text = listing(&container);
    for (old, new) in [("TEXCOORD", "POSITION"), ("float", "uint"), ("xy  ", "xyz ")] {
        let warnings = assembly(&text.replacen(old, new, 1))
            .replace_code(&mut container)
            .unwrap();
        assert_eq!(
            warnings[0].to_string(),
            "warning[signature-kept]: this table differs from the container's input \
            signature, which is kept; to change it, assemble a new container (at line 2, column 1)"
        );
    }
    assert_eq!(listing(&container), text);
}

#[test]
fn each_double_is_a_number_or_two_words() {
    let values = |text: &str| words("cs_5_0", &format!("dmov r0.xyzw, d({text})")).split_off(4);
    let third_and_two = [0x5555_5555, 0x3fd5_5555, 0, 0x4000_0000];
    assert_eq!(values("0x55555555, 0x3fd55555, 2.000000l"), third_and_two);
    assert_eq!(values("0x3fd5555555555555, 0x0,0x40000000"), third_and_two);
    assert_eq!(
        values("0x55555555, 0x3fd55555, 0x00000000, 0x40000000"),
        third_and_two
    );
    assert_eq!(values("0x0000000000000001, 0x0000000000000002"), [1, 0, 2, 0]);
    assert_eq!(values("0x0, 0x40000000"), values("2.0l"));
}

#[test]
fn offsets_need_no_suffix() {
    for (bare, operands) in [
        ("sample_l(0,1,-2)", "r0, v0, t0, s0, l(0)"),
        ("ld(1, 2, 0)", "r0, v0, t0"),
        (
            "gather4_c_indexable(1,1,0)(texture2d)(float,float,float,float)",
            "r0, v0, t0, s0.x, l(0)",
        ),
        ("sample_cl_s(1,0,0)", "r0, r1.x, v0, t0, s0, l(0)"),
    ] {
        let announced = bare.replacen('(', "_aoffimmi(", 1);
        assert_eq!(
            words("ps_5_0", &format!("{bare} {operands}")),
            words("ps_5_0", &format!("{announced} {operands}"))
        );
    }
    assert!(sm4::assemble("ps_5_0\nmov(0,1,0) r0, r1").is_err());
}
