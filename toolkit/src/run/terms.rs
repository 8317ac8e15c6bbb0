//! The source's words for what the debugger sees: its registers, as its listing spells them.
//!
//! The translation keeps each register that is written in a variable of that name. Constants and buffers are
//! read from their memory.

use shader_common::{Register, RegisterClass, ScalarType};
use spirv_run::{Debugger, Observed, parse_register};

use super::{direct3d9, number::Cast};
use crate::{Kind, Source};

const LANES: &str = "xyzw";

/// The family of a shader, which decides how its registers are spelt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Family {
    /// Variables, with names and types of their own.
    #[default]
    Spirv,
    Direct3d,
    Direct3d9,
    Dxil,
    Tgsi,
}

impl Family {
    /// For a shader that is translated.
    pub fn of(source: &Source<'_>) -> Self {
        match source.kind() {
            Kind::Tgsi(_) => Self::Tgsi,
            Kind::Container
                if source
                    .container()
                    .is_ok_and(|container| container.format() == dxcontainer::Format::Dxil) =>
            {
                Self::Dxil
            }
            Kind::Container | Kind::Listing => Self::Direct3d,
            _ => Self::Direct3d9,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Terms {
    pub family: Family,
    /// The listing's lines with the source's names as comments, if there are any.
    pub annotated: Vec<String>,
    /// For DXIL: how the listing spells each instruction's result. Its variable is `#` and that number.
    pub results: Vec<String>,
}

/// Words in a buffer.
struct Words {
    buffer: Register,
    first: usize,
    count: usize,
    cast: Cast,
}

/// `CONST[1][2]` as `("CONST", [1, 2])`.
fn split_indices(text: &str) -> Option<(&str, Vec<u32>)> {
    let mut parts = text.split('[');
    let name = parts.next()?.trim();
    Some((
        name,
        parts
            .map(|index| index.trim_end().strip_suffix(']')?.trim().parse().ok())
            .collect::<Option<_>>()?,
    ))
}

/// `TEMP[4..9]` as `("TEMP", 4..=9)`.
fn split_range(name: &str) -> Option<(&str, std::ops::RangeInclusive<u32>)> {
    let (file, range) = name.strip_suffix(']')?.split_once('[')?;
    let (first, last) = range.split_once("..")?;
    Some((file, first.parse().ok()?..=last.parse().ok()?))
}

impl Terms {
    /// A value, and how it is shown if the command has no cast.
    pub fn value(&self, debugger: &Debugger, what: &str) -> Result<(Observed, Cast), String> {
        if self.family == Family::Spirv {
            return Ok((debugger.value(what)?, Cast::None));
        }
        if let Some(constant) = debugger.constant(what) {
            return Ok((constant?, Cast::None));
        }
        if let Some(number) = self.results.iter().position(|result| result == what) {
            let value = debugger
                .value(&format!("#{number}"))
                .map_err(|_| format!("`{what}` is no number; print what is extracted or loaded from it"))?;
            return Ok((as_scalar(value), Cast::Guess));
        }
        let (register, letters) = what.split_once('.').unwrap_or((what, ""));
        let (whole, cast) = match self.variable(debugger, register) {
            Some(value) => (value?, Cast::Float),
            None => self.in_buffer(debugger, register).ok_or_else(|| {
                format!("there is no register or constant `{register}`; `locals` lists the registers that are written")
            })??,
        };
        let lane = |letter: char| match (
            &whole,
            [LANES, "rgba"]
                .iter()
                .find_map(|lanes| lanes.find(letter.to_ascii_lowercase())),
        ) {
            (Observed::List(lanes), Some(lane)) => lanes.get(lane).cloned(),
            (Observed::Number(..), Some(0)) => Some(whole.clone()),
            _ => None,
        };
        let mut lanes: Vec<Observed> = letters
            .chars()
            .map(lane)
            .collect::<Option<_>>()
            .ok_or(format!("`{register}` has no lanes `{letters}`"))?;
        Ok((
            if letters.is_empty() {
                whole
            } else if lanes.len() == 1 {
                lanes.remove(0)
            } else {
                Observed::List(lanes)
            },
            cast,
        ))
    }

    /// A register that the translation keeps in a variable, in either letter case.
    fn variable(&self, debugger: &Debugger, register: &str) -> Option<Result<Observed, String>> {
        let (file, indices) = split_indices(register)?;
        let spelt: String = indices
            .iter()
            .fold(file.to_owned(), |name, index| format!("{name}[{index}]"));
        let path = |name: &str| match (split_range(name), &indices[..]) {
            (Some((own, range)), [index]) if own.eq_ignore_ascii_case(file) && range.contains(index) => {
                Some(format!("{name}[{}]", index - range.start()))
            }
            _ if name.eq_ignore_ascii_case(&spelt) => Some(name.to_owned()),
            _ => name
                .eq_ignore_ascii_case(file)
                .then(|| format!("{name}{}", &spelt[file.len()..])),
        };
        debugger
            .registers()
            .into_iter()
            .find_map(path)
            .map(|path| debugger.value(&path))
    }

    fn words(&self, register: &str) -> Option<Words> {
        let row = |buffer: u32, row: u32| Words {
            buffer: Register::new(RegisterClass::ConstantBuffer, buffer),
            first: 4 * row as usize,
            count: 4,
            cast: Cast::Float,
        };
        let (name, indices) = split_indices(register)?;
        let name = name.to_ascii_lowercase();
        Some(match (self.family, &name[..], &indices[..]) {
            (Family::Tgsi, "const", &[index]) => row(0, index),
            (Family::Tgsi, "const", &[buffer, index]) => row(buffer, index),
            (Family::Direct3d9, _, []) => {
                let (buffer, first) = direct3d9::constant(&name)?;
                let (count, cast) =
                    [(4, Cast::Float), (4, Cast::Signed), (1, Cast::Unsigned)][buffer.index as usize];
                Words {
                    buffer,
                    first,
                    count,
                    cast,
                }
            }
            (_, _, &[index]) if name.starts_with("cb") => Words {
                buffer: parse_register(&name[1..])?,
                ..row(0, index)
            },
            (_, _, &[index]) => Words {
                buffer: parse_register(&name)?,
                first: index as usize,
                count: 1,
                cast: Cast::Float,
            },
            _ => return None,
        })
    }

    fn in_buffer(&self, debugger: &Debugger, register: &str) -> Option<Result<(Observed, Cast), String>> {
        let Words {
            buffer,
            first,
            count,
            cast,
        } = self.words(register)?;
        let word = |index: usize| {
            debugger
                .word(buffer, index)
                .map(|word| Observed::Number(ScalarType::U32, word.into()))
        };
        let mut words: Vec<Observed> = (first..first + count).map_while(word).collect();
        Some(match words.len() {
            0 => Err(format!("`{register}` lies outside what is bound to `{buffer}`")),
            _ if count == 1 => Ok((words.remove(0), cast)),
            _ => Ok((Observed::List(words), cast)),
        })
    }

    /// The variables of the running function, or the registers that have been written.
    pub fn locals(&self, debugger: &Debugger) -> Vec<(String, Observed)> {
        let is_unwritten = |value: &Observed| matches!(value, Observed::List(lanes) if lanes.iter().all(|lane| *lane == Observed::Undefined));
        let mut names = if self.family == Family::Spirv {
            debugger.locals()
        } else {
            debugger.registers()
        };
        if self.family != Family::Spirv {
            names.sort_by_key(|name| {
                (
                    name.trim_end_matches(|last: char| last.is_ascii_digit() || last == ']'),
                    name.len(),
                    *name,
                )
            });
        }
        let values = names
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), debugger.value(name).ok()?)));
        values
            .filter(|(_, value)| self.family == Family::Spirv || !is_unwritten(value))
            .map(|local| self.spelt(local))
            .collect()
    }

    /// How values are shown for which nobody has chosen a cast.
    pub fn guessed_cast(&self) -> Cast {
        if self.family == Family::Spirv {
            Cast::None
        } else {
            Cast::Guess
        }
    }

    pub fn annotated(&self, line: u32) -> Option<&str> {
        self.annotated
            .get((line as usize).checked_sub(1)?)
            .map(String::as_str)
    }

    /// A line's stores as the source would name them. The lanes of one register are joined.
    pub fn stores(&self, stores: Vec<(String, Observed)>) -> Vec<(String, Observed)> {
        if self.family == Family::Spirv {
            return stores;
        }
        let mut joined: Vec<(String, Observed)> = Vec::new();
        for (path, value) in stores {
            let path = in_file(&path).unwrap_or(path);
            let lane = path
                .rsplit_once('.')
                .filter(|(_, lane)| lane.len() == 1 && LANES.contains(lane));
            match (joined.last_mut(), lane) {
                (Some((last, values)), Some((register, lane)))
                    if last
                        .rsplit_once('.')
                        .is_some_and(|(own, lanes)| own == register && !lanes.contains(lane)) =>
                {
                    *last += lane;
                    match values {
                        Observed::List(values) => values.push(value),
                        first => *first = Observed::List(vec![first.clone(), value]),
                    }
                }
                _ => joined.push((path, value)),
            }
        }
        joined.into_iter().map(|store| self.spelt(store)).collect()
    }

    /// A value of DXIL under the name that the listing has for it. Any other stays as it is.
    fn spelt(&self, (name, value): (String, Observed)) -> (String, Observed) {
        let number = name
            .strip_prefix('#')
            .and_then(|rest| rest.split('.').next()?.parse::<usize>().ok());
        match number.and_then(|number| self.results.get(number)) {
            Some(result) => (result.clone(), as_scalar(value)),
            None => (name, value),
        }
    }
}

/// A value of DXIL, from the one or two lanes that hold it.
fn as_scalar(value: Observed) -> Observed {
    let Observed::List(lanes) = &value else {
        return value;
    };
    match lanes[..] {
        [Observed::Number(_, low), Observed::Number(_, high), ..] => {
            Observed::Number(ScalarType::U64, high << 32 | low)
        }
        _ => lanes.first().cloned().unwrap_or(Observed::Undefined),
    }
}

/// `TEMP[4..9][1].x` as `TEMP[5].x`.
fn in_file(path: &str) -> Option<String> {
    let (name, rest) = path.split_at(path.find("][")? + 1);
    let (file, range) = split_range(name)?;
    let (row, lanes) = rest[1..].split_once(']')?;
    Some(format!(
        "{file}[{}]{lanes}",
        range.start().checked_add(row.parse().ok()?)?
    ))
}
