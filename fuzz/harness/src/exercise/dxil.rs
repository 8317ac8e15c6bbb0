//! DXIL: a container, a part, bare bitcode, or its text.

use dxcontainer::{Container, ContainerBuf, Tag};
use dxil::{Module, bitstream::Tree};

use super::{LIMITS, must, ok, print, say_all, translation};
use crate::Translated;

pub(crate) fn run(bytes: &[u8], translated: &mut Vec<Translated>) {
    if let Ok(container) = Container::parse(bytes) {
        container.parts().for_each(|each| part(each.data));
        return translation::source(bytes, translated);
    }
    let assembled = ok(dxil::assemble(bytes, LIMITS));
    let data = assembled.as_deref().unwrap_or(bytes);
    part(data);
    if let Some(container) = in_container(data) {
        translation::source(&container, translated);
    }
}

pub(crate) fn in_container(part: &[u8]) -> Option<Vec<u8>> {
    ContainerBuf::default().set(Tag::DXIL, part).to_bytes().ok()
}

fn part(data: &[u8]) {
    say_all(&dxil::check(data, 0, LIMITS));
    if let Some(tree) = ok(Tree::parse(data, 0, LIMITS)) {
        must(tree.to_bytes(), "writing a tree that was read");
    }
    if let Some(module) = ok(Module::parse(data, 0, LIMITS)) {
        ok(module.variables());
        ok(module.to_text()).into_iter().for_each(print);
    }
}
