//! Containers, their parts and the scanner.

use dxcontainer::{
    CheckOptions, ChecksumState, Container, ContainerBuf, Part, Result, Tag,
    dump::Dump,
    parts::{
        debug_name::DebugName,
        features::Features,
        hash::ShaderHash,
        program::DxilProgram,
        psv::Psv,
        rdat::Rdat,
        rdef::Rdef,
        signature::{Padding, Signature, SignatureKind},
        statistics::Statistics,
        version::CompilerVersion,
    },
    rootsig::RootSignature,
    scan::scan,
};

use super::{LIMITS, must, ok, say_all, survives_serde};

/// One that reaches every kind of register, to check shaders against.
const ROOT_SIGNATURE: &str = "CBV(b0), SRV(t0), UAV(u0), RootConstants(b1, num32BitConstants = 4),
    DescriptorTable(SRV(t1, numDescriptors = unbounded), visibility = SHADER_VISIBILITY_PIXEL),
    StaticSampler(s0)";

pub(crate) fn run(bytes: &[u8]) {
    for find in scan(bytes) {
        assert!(
            bytes[find.offset..].starts_with(find.bytes),
            "a find is not where it is said to be"
        );
    }
    super::rootsig::run(bytes);
    let Some(container) = ok(Container::parse(bytes)) else {
        return;
    };
    let other: RootSignature = must(ROOT_SIGNATURE.parse(), "the sample root signature");
    say_all(&dxcontainer::check(
        bytes,
        &CheckOptions {
            root_signature: Some(&other),
            limits: *LIMITS,
            ..CheckOptions::default()
        },
    ));
    ok(container.interfaces(LIMITS)).iter().for_each(survives_serde);
    container.parts().for_each(|it| part(it, &container));
    edit(bytes);

    let Some(dump) = ok(Dump::new(&container, LIMITS)) else {
        return;
    };
    survives_serde(&dump);
    let built = must(dump.build(LIMITS), "building a dump");
    let built = must(Container::parse(&built), "reading a built dump");
    let content = |part: Part<'_>| (part.tag, part.data.to_vec());
    assert!(
        built.parts().map(content).eq(container.parts().map(content)),
        "a dump builds other parts"
    );
}

fn edit(bytes: &[u8]) {
    let mut owned = must(ContainerBuf::parse(bytes), "copying a container");
    assert!(
        must(owned.to_bytes(), "writing a container") == bytes,
        "a container is written otherwise"
    );
    owned.remove(Tag::RDEF);
    let edited = must(
        owned.set(Tag::PRIV, *b"odd").rehash().to_bytes(),
        "writing an edited container",
    );
    let edited = must(Container::parse(&edited), "reading an edited container");
    assert_eq!(edited.checksum_state(), ChecksumState::Valid);
}

fn part(part: Part<'_>, container: &Container<'_>) {
    match part.tag {
        Tag::DXIL | Tag::ILDB | Tag::STAT if DxilProgram::is_in(part) => {
            rewrite(
                part,
                |it| DxilProgram::parse(it).map(DxilProgram::into_owned),
                DxilProgram::to_bytes,
            );
        }
        Tag::STAT => rewrite(part, Statistics::parse, Statistics::to_bytes),
        Tag::SFI0 => rewrite(part, Features::parse, |it| Ok(it.to_bytes())),
        Tag::HASH => rewrite(part, ShaderHash::parse, ShaderHash::to_bytes),
        Tag::ILDN => rewrite(part, DebugName::parse, DebugName::to_bytes),
        Tag::VERS => rewrite(part, CompilerVersion::parse, CompilerVersion::to_bytes),
        Tag::RDAT => rewrite(part, Rdat::parse, Rdat::to_bytes),
        Tag::RTS0 => rewrite(part, RootSignature::parse, RootSignature::to_bytes),
        Tag::PSV0 => {
            let kind = ok(Psv::of(container)).flatten().map(|psv| psv.stage.kind());
            rewrite(part, |it| Psv::parse(it, kind), Psv::to_bytes);
        }
        Tag::RDEF => {
            rewrite(part, Rdef::parse, Rdef::to_bytes);
            ok(Rdef::parse(part).and_then(|rdef| rdef.layout(LIMITS)));
        }
        tag if SignatureKind::of(tag).is_some() => {
            // How a part was padded cannot be told where it needs no padding.
            let read = |it: Part<'_>| {
                Ok(Signature {
                    padding: Padding::Fxc,
                    ..Signature::parse(it)?
                })
            };
            rewrite(part, read, Signature::to_bytes);
        }
        _ => {}
    }
}

/// What is written from a part's model must read as that model.
fn rewrite<T: PartialEq>(
    part: Part<'_>,
    read: impl Fn(Part<'_>) -> Result<T>,
    write: impl Fn(&T) -> Result<Vec<u8>>,
) {
    let Some(model) = ok(read(part)) else { return };
    let Some(written) = ok(write(&model)) else { return };
    let again = must(
        read(Part::new(part.tag, &written)),
        &format!("reading a written {}", part.tag),
    );
    assert!(again == model, "writing changes the model of {}", part.tag);
}
