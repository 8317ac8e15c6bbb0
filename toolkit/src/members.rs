//! Files that hold several shaders, and count as a folder of them.

use std::borrow::Cow;

use crate::{Kind, Result, Source, c_array, direct3d9};

/// One of the shaders in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member<'a> {
    /// What the file calls it.
    pub name: Option<String>,
    /// The shader, which every call takes.
    pub bytes: Cow<'a, [u8]>,
}

/// The shaders of a file that holds several, in its order. `None` for any other file.
pub fn members(bytes: &[u8]) -> Result<Option<Vec<Member<'_>>>> {
    let Some(source) = Source::evident(bytes) else {
        return Ok(None);
    };
    Ok(match source.kind() {
        Kind::CHeader => Some(arrays(bytes).collect()),
        Kind::Direct3d9(d3d9::Form::Effect) => Some(direct3d9::members(source.bytes())?),
        _ => None,
    })
}

pub(crate) fn arrays(header: &[u8]) -> impl Iterator<Item = Member<'static>> {
    c_array::shaders(header).map(|array| Member {
        name: Some(array.name),
        bytes: array.bytes.into(),
    })
}
