//! The debugger's commands, and their answers as JSON and as text.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer, ser::SerializeMap};
use shader_common::text::Printable;
use spirv_run::{Breakpoint, Debugger, Observed, Place, Reason, Stop};

use super::{
    number::{Cast, Shown},
    result::{JsonPlace, JsonReport},
    terms::Terms,
};

/// `list` shows this many lines on each side.
const LIST_CONTEXT: u32 = 5;

const HELP: &str = "\
step [N]          run N lines, into calls                  (s)
next [N]          run N lines, over calls                  (n)
back [N]          go back N lines
continue          run to a breakpoint, an error or the end (c)
break LINE        stop at a line; also `%ID`, or `nan`     (b)
delete [N]        delete one breakpoint, or all            (d)
switch X [Y [Z]]  go to the start of another invocation
print WHAT[,f|i|u|x]
                  a variable, `%ID` or a register          (p)
locals            every variable or register in use
where             the running functions                    (bt)
list [LINE]       the source around a line                 (l)
quit              end the session                          (q)";

/// A shader that is being stepped. [`Runner::debug`](super::Runner::debug) starts one.
pub struct Session {
    pub(super) debugger: Debugger,
    pub(super) terms: Terms,
}

/// The answer to one command. It serialises as one JSON object, and displays as lines for people.
#[derive(Clone, Debug)]
pub struct Answer(Said);

#[derive(Clone, Debug)]
enum Said {
    Stop(Box<Stop>),
    Breakpoint(u32, Option<u32>),
    Value(Observed, Cast),
    Locals(Observed, Cast),
    Frames(Vec<(String, Place)>),
    /// Numbered lines, and the one that runs next.
    Lines(Vec<(u32, String)>, Option<u32>),
    Help,
    Done,
    Error(String),
}

impl Session {
    /// The typed debugger.
    pub fn debugger(&mut self) -> &mut Debugger {
        &mut self.debugger
    }

    /// Where the invocation is.
    pub fn stop(&self) -> Answer {
        Answer(Said::Stop(Box::new(self.debugger.stop().clone())))
    }

    /// Carries out one line of input. `None` is the answer to `quit`.
    pub fn answer(&mut self, line: &str) -> Option<Answer> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let verb = verb.to_ascii_lowercase();
        (!matches!(&verb[..], "quit" | "q" | "exit"))
            .then(|| Answer(self.carry_out(&verb, rest.trim()).unwrap_or_else(Said::Error)))
    }

    fn carry_out(&mut self, verb: &str, rest: &str) -> Result<Said, String> {
        let debugger = &mut self.debugger;
        let count = || {
            if rest.is_empty() {
                Ok(1)
            } else {
                number::<std::num::NonZeroU64>(rest).map(u64::from)
            }
        };
        let stop = match verb {
            "step" | "s" => debugger.step(count()?),
            "next" | "n" => {
                for _ in 0..count()? {
                    if debugger.step_over().reason != Reason::Step {
                        break;
                    }
                }
                debugger.stop()
            }
            "back" => debugger.back(count()?),
            "continue" | "c" if rest.is_empty() => debugger.resume(),
            "switch" => {
                let given: Vec<u32> = rest
                    .split([' ', ',', '\t'])
                    .filter(|part| !part.is_empty())
                    .map(number)
                    .collect::<Result<_, _>>()?;
                if given.is_empty() || given.len() > 3 {
                    return Err("`switch` takes one to three numbers".to_owned());
                }
                let invocation = std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(0));
                debugger
                    .switch(invocation)
                    .map_err(|_| format!("the job has no invocation {invocation:?}"))?
            }
            _ => return self.look(verb, rest),
        };
        Ok(Said::Stop(Box::new(stop.clone())))
    }

    /// The commands that do not move the invocation.
    fn look(&mut self, verb: &str, rest: &str) -> Result<Said, String> {
        let Self { debugger, terms } = self;
        Ok(match (verb, rest) {
            ("break" | "b", _) => {
                let breakpoint = match rest.strip_prefix('%') {
                    Some(id) => Breakpoint::Id(number(id)?),
                    None if rest.eq_ignore_ascii_case("nan") => Breakpoint::Nan,
                    None => {
                        Breakpoint::Line(number(rest).map_err(|_| "`break` takes a line, `%ID` or `nan`")?)
                    }
                };
                debugger
                    .add_breakpoint(breakpoint)
                    .map(|(number, line)| Said::Breakpoint(number, line))?
            }
            ("delete" | "d", "") => {
                debugger.delete_breakpoints();
                Said::Done
            }
            ("delete" | "d", _) if debugger.delete_breakpoint(number(rest)?) => Said::Done,
            ("delete" | "d", _) => return Err(format!("there is no breakpoint {rest}")),
            ("print" | "p", "") => return Err("`print` takes a variable or a register".to_owned()),
            ("print" | "p", _) => {
                let (what, cast) = split_cast(rest)?;
                let (value, own_cast) = terms.value(debugger, what)?;
                Said::Value(value, cast.unwrap_or(own_cast))
            }
            ("locals", "") => Said::Locals(Observed::Members(terms.locals(debugger)), terms.guessed_cast()),
            ("where" | "bt", "") => Said::Frames(debugger.backtrace()),
            ("list" | "l", _) => {
                let current = debugger.stop().place.line;
                let middle = if rest.is_empty() {
                    current.unwrap_or(1)
                } else {
                    number(rest)?
                };
                let lines = middle.saturating_sub(LIST_CONTEXT)..=middle.saturating_add(LIST_CONTEXT);
                let lines: Vec<_> = lines
                    .filter_map(|line| {
                        Some((line, terms.annotated(line).or(debugger.text(line))?.to_owned()))
                    })
                    .collect();
                if lines.is_empty() {
                    return Err(format!("the shader does not carry the text of line {middle}"));
                }
                Said::Lines(lines, current)
            }
            ("help" | "h" | "?", _) => Said::Help,
            ("locals" | "where" | "bt" | "continue" | "c", _) => {
                return Err(format!("`{verb}` takes nothing"));
            }
            _ => return Err(format!("there is no command `{verb}`; `help` lists them")),
        })
    }
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse()
        .map_err(|_| format!("expected a count or a number, not `{text}`"))
}

fn split_cast(text: &str) -> Result<(&str, Option<Cast>), String> {
    let Some((what, letter)) = text
        .rsplit_once(',')
        .filter(|(_, letter)| !letter.contains("space"))
    else {
        return Ok((text, None));
    };
    let cast = match &letter.trim().to_ascii_lowercase()[..] {
        "f" => Cast::Float,
        "i" | "d" => Cast::Signed,
        "u" => Cast::Unsigned,
        "x" => Cast::Hex,
        other => return Err(format!("there is no cast `{other}`; there are f, i, u and x")),
    };
    Ok((what.trim(), Some(cast)))
}

impl Answer {
    /// Whether the command was refused.
    pub fn is_error(&self) -> bool {
        matches!(self.0, Said::Error(_))
    }
}

#[derive(Serialize)]
struct JsonStop {
    stop: &'static str,
    #[serde(flatten)]
    place: JsonPlace,
    #[serde(skip_serializing_if = "Option::is_none")]
    breakpoint: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<JsonReport>,
}

#[derive(Serialize)]
struct JsonFrame<'a> {
    function: &'a str,
    #[serde(flatten)]
    place: JsonPlace,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    line: u32,
    text: &'a str,
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if let Said::Stop(stop) = &self.0 {
            let (name, breakpoint, report) = match &stop.reason {
                Reason::Start => ("switch", None, None),
                Reason::Step => ("step", None, None),
                Reason::Breakpoint(number) => ("breakpoint", Some(*number), None),
                Reason::Report(report) => ("report", None, Some(JsonReport::from(&**report))),
                Reason::End => ("end", None, None),
            };
            return JsonStop {
                stop: name,
                place: (&stop.place).into(),
                breakpoint,
                report,
            }
            .serialize(to);
        }
        let mut map = to.serialize_map(None)?;
        match &self.0 {
            Said::Breakpoint(number, _) => map.serialize_entry("breakpoint", number)?,
            Said::Value(value, cast) => map.serialize_entry("value", &Shown(value, *cast))?,
            Said::Locals(locals, cast) => map.serialize_entry("locals", &Shown(locals, *cast))?,
            Said::Frames(frames) => {
                let frames: Vec<_> = frames
                    .iter()
                    .map(|(function, place)| JsonFrame {
                        function,
                        place: place.into(),
                    })
                    .collect();
                map.serialize_entry("frames", &frames)?;
            }
            Said::Lines(lines, _) => map.serialize_entry(
                "lines",
                &Vec::from_iter(lines.iter().map(|(line, text)| JsonLine { line: *line, text })),
            )?,
            Said::Help => map.serialize_entry("help", HELP)?,
            Said::Error(message) => map.serialize_entry("error", message)?,
            Said::Stop(_) | Said::Done => {}
        }
        map.end()
    }
}

/// A line's number and its text.
pub(super) fn numbered(line: Option<u32>, text: &str) -> String {
    format!(
        "{:>5} | {}",
        line.map_or("?".to_owned(), |line| line.to_string()),
        Printable(&text.replace('\t', "    "))
    )
}

impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |place: &Place| numbered(place.line, place.text.as_deref().unwrap_or_default());
        match &self.0 {
            Said::Stop(stop) => {
                match &stop.reason {
                    Reason::End => return writeln!(f, "invocation {:?} has ended", stop.place.invocation),
                    Reason::Start => writeln!(f, "invocation {:?}", stop.place.invocation)?,
                    Reason::Breakpoint(number) => writeln!(f, "breakpoint {number}")?,
                    Reason::Report(report) => writeln!(f, "{}: {}", report.kind, Printable(&report.message))?,
                    Reason::Step => {}
                }
                writeln!(f, "{}", quoted(&stop.place))
            }
            Said::Breakpoint(number, Some(line)) => writeln!(f, "breakpoint {number} at line {line}"),
            Said::Breakpoint(number, None) => writeln!(f, "breakpoint {number} at each new NaN"),
            Said::Value(Observed::Undefined, _) => writeln!(f, "never written"),
            Said::Locals(Observed::Members(locals), cast) => locals
                .iter()
                .try_for_each(|(name, value)| writeln!(f, "{} = {}", Printable(name), Shown(value, *cast))),
            Said::Value(value, cast) | Said::Locals(value, cast) => writeln!(f, "{}", Shown(value, *cast)),
            Said::Frames(frames) => frames.iter().try_for_each(|(function, place)| {
                writeln!(f, "in {}\n{}", Printable(function), quoted(place))
            }),
            Said::Lines(lines, current) => lines.iter().try_for_each(|(line, text)| {
                writeln!(
                    f,
                    "{}{}",
                    if Some(*line) == *current { '>' } else { ' ' },
                    numbered(Some(*line), text)
                )
            }),
            Said::Help => writeln!(f, "{HELP}"),
            Said::Done => Ok(()),
            Said::Error(message) => writeln!(f, "{}", Printable(message)),
        }
    }
}
