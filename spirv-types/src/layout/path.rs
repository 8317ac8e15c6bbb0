//! Paths such as `lights[2].color`.

use nom::{
    IResult, Parser,
    character::complete::{char, space0, u64 as number},
    sequence::delimited,
};
use shader_common::text::Printable;

use super::Layout;
use crate::{Error, ErrorKind};

fn subscript(path: &str) -> IResult<&str, u64, ()> {
    delimited((char('['), space0), number, (space0, char(']'))).parse(path)
}

impl Layout<'_> {
    /// The part that `path` names, such as `lights[2].color`.
    ///
    /// A subscript picks an element, a matrix's column, a vector's component or a struct's member. A member
    /// with no name is `_` and its index. A vector's components are also `x`, `y`, `z` and `w`.
    pub fn at(&self, path: &str) -> Result<Self, Error> {
        let (mut layout, mut rest) = (*self, path.trim());
        while !rest.is_empty() {
            (layout, rest) = layout.step(rest).map_err(|why| ErrorKind::Path {
                path: path.to_owned(),
                why,
            })?;
        }
        Ok(layout)
    }

    /// The offset of the part that [`Layout::at`] finds.
    pub fn offset_of(&self, path: &str) -> Result<u64, Error> {
        self.at(path).map(|part| part.offset)
    }

    fn step<'p>(&self, path: &'p str) -> Result<(Self, &'p str), String> {
        let ty = self.ty;
        if path.starts_with('[') {
            let (rest, index) = subscript(path).map_err(|_| "a subscript is a number in brackets")?;
            let element = self
                .element(index)
                .ok_or_else(|| format!("`{ty:#}` has no element {index}"))?;
            return Ok((element, rest));
        }
        let path = path.strip_prefix('.').unwrap_or(path);
        // Compilers put dots and brackets in names, so the longest name that fits wins.
        let after = |name: &str| {
            path.strip_prefix(name)
                .filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        let members = ty
            .members()
            .filter_map(|member| Some((member.index(), after(&member.label())?)));
        let lanes = ["x", "y", "z", "w"]
            .into_iter()
            .enumerate()
            .filter(|_| ty.is_vector());
        let found = members.chain(lanes.filter_map(|(index, name)| Some((index, after(name)?))));
        let found = found.min_by_key(|(_, rest)| rest.len());
        found
            .and_then(|(index, rest)| Some((self.element(index as u64)?, rest)))
            .ok_or_else(|| {
                let name = path.split(['.', '[']).next().unwrap_or(path);
                format!("`{ty:#}` has no member `{}`", Printable(name))
            })
    }
}
