//! Root signatures in both forms, and the preprocessor.

use std::path::Path;

use dxcontainer::rootsig::{self, RootSignature, Version};

use super::{must, ok, print, say_all, survives_serde};

pub(crate) fn run(bytes: &[u8]) {
    // Every `#include` finds the input again, so that a file can include itself.
    let read = |_: &Path| Ok(bytes.to_vec());
    let including = rootsig::Options {
        includes: rootsig::Includes {
            read: Some(&read),
            ..Default::default()
        },
        ..Default::default()
    };
    for options in [rootsig::Options::default(), including] {
        if let Some(loaded) = ok(rootsig::load(bytes, &options)) {
            say_all(&loaded.diagnostics);
            root_signature(&loaded.signature);
        }
    }
}

fn root_signature(signature: &RootSignature) {
    say_all(&signature.validate());
    survives_serde(signature);
    print(signature.cost_in_dwords());
    print(signature);
    signature.entries().for_each(|entry| print(entry.end()));
    let printed: RootSignature = must(
        signature.to_hlsl("RS").parse(),
        "compiling a printed root signature",
    );
    assert!(printed == *signature, "printing changes a root signature");
    for &version in Version::ALL {
        let Some(file) = ok(signature.convert(version).and_then(|it| it.to_container())) else {
            continue;
        };
        let loaded = must(
            rootsig::load(&file, &rootsig::Options::default()),
            "reading a root signature",
        );
        assert!(
            loaded.signature.to_container().as_ref() == Ok(&file),
            "a root signature is written otherwise"
        );
    }
}
