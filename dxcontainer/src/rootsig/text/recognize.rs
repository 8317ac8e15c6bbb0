//! Tells a root signature from other files.

use shader_common::text::decode;

use super::Keyword;
use crate::rootsig::{Options, load};

/// How a root signature outside a container is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The data of an `RTS0` part.
    Data,
    /// The language, bare or in HLSL.
    Text,
}

/// The form of a file that is a root signature and nothing else. HLSL with code in it is not.
pub fn recognize(file: &[u8]) -> Option<Form> {
    // A version, a count, and the offset of parameters that follow the header.
    if matches!(file, [1..=3, 0, 0, 0, _, _, 0, 0, 24, 0, 0, 0, ..]) {
        return Some(Form::Data);
    }

    let text = decode(file);
    let mut lines = text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with("//"))?;
    let first_word = first.split('(').next().unwrap_or(first).trim_end();
    let is_only_macros = first.starts_with("#define") && !text.contains([';', '{']);

    ((is_element(first_word) || is_only_macros) && mentions_element(&text)).then_some(Form::Text)
}

/// The form of any file from which [`load`] may well get a root signature, or can say what is wrong with one.
pub fn suspect(file: &[u8]) -> Option<Form> {
    let loads = || load(file, &Options::default()).is_ok();
    if starts_as_data(file) {
        return loads().then_some(Form::Data);
    }

    let text = decode(file);
    (mentions_element(&text) || text.contains("#define") && loads()).then_some(Form::Text)
}

/// Whether a file starts with a small word, as the version of `RTS0` data is and no text does.
pub fn starts_as_data(file: &[u8]) -> bool {
    matches!(file, [0..=8, 0, 0, 0, ..])
}

fn mentions_element(text: &str) -> bool {
    let before_brackets = text.rsplit('(').skip(1);
    let mut words =
        before_brackets.filter_map(|it| it.trim_end().rsplit(|c: char| !c.is_alphanumeric()).next());
    !text.contains('\0') && words.any(is_element)
}

/// `Sampler` stands only inside a table.
fn is_element(word: &str) -> bool {
    let mut keywords = Keyword::ALL.iter().filter(|&&it| it != Keyword::Sampler);
    keywords.any(|it| it.name().eq_ignore_ascii_case(word))
}
