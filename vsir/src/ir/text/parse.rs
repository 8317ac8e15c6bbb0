//! Parses the structured form.

use std::str::FromStr;

use nom::{
    IResult, Offset, Parser,
    branch::alt,
    bytes::complete::{tag, take_while, take_while1},
    character::complete::{alpha1, char, i64 as integer, one_of, u32 as number},
    combinator::{all_consuming, opt},
    multi::{many_m_n, separated_list0, separated_list1},
    sequence::{delimited, preceded, terminated},
};
use shader_common::{Limit, Limits, Location, Stage, text};

use super::{attributes::Attributes, print::has_mask};
use crate::{
    Error, Result,
    ir::{
        Array, ArrayId, Builder, DriverId, Flags, FunctionId, Index, InputId, Mask, Modifiers, Op, Operand,
        OutputId, Program, Register, Resource, ResourceId, ResourceKind, Role, SharedId, Swizzle, TempId,
        TempLane, verify,
    },
};

/// Several times the longest list of operands that can be printed.
const MAX_OPERANDS_BYTES: usize = 8192;

/// A fault in one line: where it starts, and what was expected there.
type Fault<'a> = (&'a str, &'static str);

/// The program is also [verified](verify). Its instructions have their lines as locations.
/// Each line that is not blank counts against the default limit of instructions.
impl FromStr for Program {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Limits::DEFAULT.check(Limit::InputBytes, text.len())?;
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
        let text = text::with_line_feeds(text.into());
        let lines = (1..).zip(text.lines()).filter_map(|(line, whole)| {
            let code = whole.split(';').next().unwrap_or_default().trim();
            let place = move |at: &str| Location::Text {
                line,
                column: whole[..whole.offset(at)].chars().count() as u32 + 1,
            };
            (!code.is_empty()).then_some((code, place))
        });
        // Counting is far quicker than parsing.
        for (count, (code, place)) in (1..).zip(lines.clone()) {
            let counted = Limits::DEFAULT.check(Limit::Instructions, count);
            counted.map_err(|limit| Error::from(limit).at(place(code)))?;
        }
        let mut reader = Reader::default();
        for (code, place) in lines {
            let fault = |(at, expected)| Error::invalid(format!("expected {expected}")).at(place(at));
            reader.line(code, place(code)).map_err(fault)?;
        }
        let program = reader.builder.ok_or(crate::ErrorKind::Empty)?.finish();
        verify(&program)?;
        Ok(program)
    }
}

#[derive(Default)]
struct Reader {
    builder: Option<Builder>,
    functions: u32,
}

impl Reader {
    fn line<'a>(&mut self, code: &'a str, location: Location) -> Result<(), Fault<'a>> {
        let mut words = code.split_whitespace();
        let head = words.next().unwrap_or(code);
        let Some(builder) = &mut self.builder else {
            let mut builder = Builder::new(Stage::from_name(head).ok_or((head, "a stage"))?);
            set_all(builder.declarations_mut(), words)?;
            self.builder = Some(builder);
            return Ok(());
        };
        if let Some(name) = code.strip_suffix(':') {
            if name != FunctionId(self.functions).to_string() {
                return Err((code, "the next function's name"));
            }
            if self.functions > 0 {
                let function = builder.function();
                builder.begin_function(function);
            }
            self.functions += 1;
            Ok(())
        } else if self.functions > 0 {
            builder.at(location);
            instruction(builder, head, &code[head.len()..])
        } else if code.starts_with('(') {
            table_row(builder, code)
        } else {
            declaration(builder, head, words)
        }
    }
}

fn set_all<'a>(on: &mut impl Attributes, mut words: impl Iterator<Item = &'a str>) -> Result<(), Fault<'a>> {
    words.try_for_each(|word| {
        let (key, value) = word.split_once('=').unwrap_or((word, "true"));
        on.set(key, value).ok_or((
            word,
            "an attribute of this declaration, with a value that suits it",
        ))
    })
}

fn declaration<'a>(
    builder: &mut Builder,
    head: &'a str,
    words: impl Iterator<Item = &'a str>,
) -> Result<(), Fault<'a>> {
    fn with<'a, T: Attributes>(mut blank: T, words: impl Iterator<Item = &'a str>) -> Result<T, Fault<'a>> {
        set_all(&mut blank, words).map(|()| blank)
    }
    let mut words = words.peekable();
    let (prefix, written) = whole((alpha1, number), head, "a declaration")?;
    let all = builder.declarations_mut();
    let given = match prefix {
        InputId::PREFIX => builder.input(with(Attributes::blank(), words)?).0,
        OutputId::PREFIX => builder.output(with(Attributes::blank(), words)?).0,
        SharedId::PREFIX => builder.shared(with(Attributes::blank(), words)?).0,
        ResourceId::PREFIX => {
            let kind = words
                .next()
                .and_then(ResourceKind::from_keyword)
                .ok_or((head, "a resource's kind after this"))?;
            builder
                .resource(with(
                    Resource {
                        kind,
                        ..Resource::blank()
                    },
                    words,
                )?)
                .0
        }
        ArrayId::PREFIX if words.next_if_eq(&"table").is_some() => builder.table([]).0,
        ArrayId::PREFIX => {
            let array: Array = with(Attributes::blank(), words)?;
            builder.array(array.length, array.components).0
        }
        DriverId::PREFIX => {
            all.driver_values.push(with(Attributes::blank(), words)?);
            all.driver_values.len() as u32 - 1
        }
        _ => return Err((head, "a declaration")),
    };
    if given == written {
        Ok(())
    } else {
        Err((head, "declarations to be numbered from 0, in order"))
    }
}

fn table_row<'a>(builder: &mut Builder, code: &'a str) -> Result<(), Fault<'a>> {
    let all = builder.declarations_mut();
    let Some(Array {
        length,
        table: Some(rows),
        ..
    }) = all.arrays.last_mut()
    else {
        return Err((code, "a table before its rows"));
    };
    all.table_rows.push(whole(immediate, code, "one word or four")?);
    (*length, rows.end) = (*length + 1, rows.end + 1);
    Ok(())
}

/// A listing that is copied from a web page has spaces that do not break.
fn blanks(text: &str) -> IResult<&str, &str> {
    take_while(char::is_whitespace)(text)
}

fn instruction<'a>(builder: &mut Builder, head: &'a str, rest: &'a str) -> Result<(), Fault<'a>> {
    let mut names = head.split('.');
    let op = names
        .next()
        .and_then(Op::from_name)
        .ok_or((head, "an operation"))?;
    let flag = |name: &'a str| Flags::from_name(&name.to_ascii_uppercase()).ok_or((name, "a flag"));
    let flags = names.map(flag).collect::<Result<Flags, _>>()?;
    if rest.len() > MAX_OPERANDS_BYTES {
        return Err((head, "a shorter line"));
    }
    let written = whole(
        separated_list0(char(','), delimited(blanks, operand, blanks)),
        rest,
        "an operand",
    )?;
    if written.len() > op.info().fixed_operands() + op.info().roles.len() {
        return Err((head, "fewer operands"));
    }
    let with_letters = |(position, (mut operand, letters)): (usize, (Operand, Option<&'a str>))| {
        let Some(letters) = letters else {
            return Ok(operand);
        };
        let lanes: Vec<u8> = letters.chars().filter_map(lane).collect();
        match lanes[..] {
            _ if has_mask(op, position, operand.role) => {
                operand.mask = lanes
                    .iter()
                    .fold(Mask::NONE, |mask, &lane| mask | Mask::lane(lane));
            }
            [x] => operand.swizzle = Swizzle::splat(x),
            [x, y, z, w] => operand.swizzle = Swizzle::new([x, y, z, w]),
            _ => return Err((letters, "a swizzle of one lane or four")),
        }
        Ok(operand)
    };
    builder.emit_with(
        op,
        flags,
        &written
            .into_iter()
            .enumerate()
            .map(with_letters)
            .collect::<Result<Vec<_>, _>>()?,
    );
    Ok(())
}

fn whole<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
    text: &'a str,
    expected: &'static str,
) -> Result<T, Fault<'a>> {
    all_consuming(parser)
        .parse(text)
        .map(|(_, value)| value)
        .map_err(|error| match error {
            nom::Err::Error(error) | nom::Err::Failure(error) => {
                (error.input.trim_start_matches([' ', ',']), expected)
            }
            nom::Err::Incomplete(_) => (text, expected),
        })
}

fn lane(letter: char) -> Option<u8> {
    let lane = shader_common::Lane::from_letter(letter.try_into().ok()?)?;
    Some(lane as u8)
}

/// An operand, and the letters after its dot.
fn operand(text: &str) -> IResult<&str, (Operand, Option<&str>)> {
    let role = terminated(
        take_while1(|c: char| c.is_ascii_lowercase() || c == '_'),
        char('='),
    )
    .map_opt(Role::from_name);
    let letters = preceded(char('.'), take_while1(|c| c == '_' || lane(c).is_some()));
    let mark = |c| opt(char(c)).map(|found| found.is_some());
    let (text, (role, negate, abs, register, non_uniform, letters)) =
        (opt(role), mark('-'), mark('|'), register, mark('!'), opt(letters)).parse(text)?;
    let (text, _) = tag(if abs { "|" } else { "" }).parse(text)?;
    let mut operand = Operand::new(register).with_role(role.unwrap_or(Role::Fixed));
    operand.modifiers.set(Modifiers::NEGATE, negate);
    operand.modifiers.set(Modifiers::ABS, abs);
    operand.modifiers.set(Modifiers::NON_UNIFORM, non_uniform);
    Ok((text, (operand, letters)))
}

fn register(text: &str) -> IResult<&str, Register> {
    let named = (
        alpha1,
        number,
        many_m_n(0, 2, delimited(char('['), index, char(']'))),
    )
        .map_opt(|(prefix, n, indices)| {
            let first = indices.first().copied().unwrap_or_default();
            Some(match (prefix, &indices[..]) {
                (TempId::PREFIX, []) => Register::Temp(TempId(n)),
                (SharedId::PREFIX, []) => Register::Shared(SharedId(n)),
                (FunctionId::PREFIX, []) => Register::Function(FunctionId(n)),
                (ArrayId::PREFIX, [_]) => Register::Array(ArrayId(n), first),
                (InputId::PREFIX, [] | [_]) => Register::Input(InputId(n), first),
                (OutputId::PREFIX, [] | [_]) => Register::Output(OutputId(n), first),
                (DriverId::PREFIX, [] | [_]) => Register::Driver(DriverId(n), first),
                (ResourceId::PREFIX, [] | [_]) => Register::Resource(ResourceId(n), first),
                (ResourceId::PREFIX, &[element, row]) => Register::Constant {
                    buffer: ResourceId(n),
                    element,
                    row,
                },
                _ => return None,
            })
        });
    alt((
        tag("null").map(|_| Register::Null),
        immediate.map(Register::Immediate),
        named,
    ))
    .parse(text)
}

fn index(text: &str) -> IResult<&str, Index> {
    let relative = (
        tag(TempId::PREFIX),
        number,
        char('.'),
        one_of("xyzw").map_opt(lane),
        opt(integer),
    );
    let relative = relative.map(|(_, temp, _, lane, offset)| Index {
        offset: offset.unwrap_or(0) as u32,
        relative: Some(TempLane::new(TempId(temp), lane)),
    });
    alt((relative, number.map(Index::at))).parse(text)
}

fn immediate(text: &str) -> IResult<&str, [u32; 4]> {
    let word =
        take_while1(|c: char| c.is_ascii_alphanumeric() || "+-.".contains(c)).map_opt(
            |text: &str| match text.strip_prefix("0x") {
                Some(digits) => u32::from_str_radix(digits, 16).ok(),
                None if text.contains(['.', 'e']) => text.parse().ok().map(f32::to_bits),
                None => text.parse().ok().or(text.parse().ok().map(i32::cast_unsigned)),
            },
        );
    let words = delimited(
        char('('),
        separated_list1(char(','), delimited(blanks, word, blanks)),
        char(')'),
    );
    words
        .map_opt(|words| {
            if let [word] = words[..] {
                Some([word; 4])
            } else {
                words.try_into().ok()
            }
        })
        .parse(text)
}
