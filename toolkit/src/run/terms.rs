//! The source's words for what the debugger sees: its registers, as its listing spells them.
//!
//! The translation keeps each register that is written in a variable of that name. Constants and buffers are
//! read from their memory.

use shader_common::{Register, RegisterClass, ScalarType};
use spirv_run::{Debugger, Observed, parse_register};

use super::number::Cast;

const LANES: &str = "xyzw";

/// The family of a shader, which decides how its registers are spelt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Family {
    /// Variables, with names and types of their own.
    #[default]
    Spirv,
    Direct3d,
    Direct3d9,
    Tgsi,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Terms {
    pub family: Family,
    /// The listing's lines with the source's names as comments, if there are any.
    pub annotated: Vec<String>,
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

/// The buffer and the first word of Direct3D 9's `c7`, `i0` or `b1`.
pub(super) fn direct3d9_constant(name: &str) -> Option<(Register, usize)> {
    let (file, number) = name.split_at_checked(1)?;
    let number = usize::from(number.parse::<u16>().ok()?);
    let (buffer, words) = match file {
        "c" | "C" => (0, 4),
        "i" | "I" => (1, 4),
        "b" | "B" => (2, 1),
        _ => return None,
    };
    Some((
        Register::new(RegisterClass::ConstantBuffer, buffer),
        words * number,
    ))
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
                let (buffer, first) = direct3d9_constant(&name)?;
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
        joined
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
