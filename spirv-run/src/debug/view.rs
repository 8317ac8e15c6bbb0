//! Looks at the variables and values of one invocation.

use std::cell::Cell;

use spirv_types::shader_common::{Register, ScalarType};

use crate::{
    bind::{Layouts, Object, register_key},
    code::{Region, Role, Scalar, SiteId},
    error::listed,
    lanes::{self, LANES},
    machine::{Batch, Place, Space, Worker},
    memory::fits,
    program::{Definition, Program},
    shape::{Form, Placed, ShapeId, Shapes, advance},
};

/// No more parts than this are shown of one value. Its other elements are left out, and can be asked for.
const MOST_PARTS: usize = 8192;
const SWIZZLES: [&str; 2] = ["xyzw", "rgba"];

/// A value, as the debugger sees it.
#[derive(Clone, Debug, PartialEq)]
pub enum Observed {
    /// It was never written.
    Undefined,
    /// A number, by its type and its bits. A pointer or a handle is a `u64`.
    Number(ScalarType, u64),
    /// A vector, a matrix's columns or an array.
    List(Vec<Observed>),
    /// A struct.
    Members(Vec<(String, Observed)>),
}

/// A value that has not been read yet.
#[derive(Clone, Copy)]
enum Cursor<'a> {
    Memory {
        region: u32,
        offset: u32,
        placed: Placed,
    },
    Slots(ShapeId, &'a [Scalar]),
}

impl Cursor<'_> {
    fn shape(self) -> ShapeId {
        match self {
            Self::Memory { placed, .. } => placed.shape,
            Self::Slots(shape, _) => shape,
        }
    }
}

pub(crate) struct View<'a> {
    space: Space<'a>,
    /// The module's types, or the source's for its buffers.
    shapes: &'a Shapes,
    worker: &'a Worker,
    local: u32,
    /// What runs next, or has just run.
    pub site: SiteId,
    parts_left: Cell<usize>,
}

impl<'a> View<'a> {
    pub fn new(
        program: &'a Program,
        objects: &'a [Object],
        worker: &'a Worker,
        local: u32,
        site: SiteId,
    ) -> Self {
        Self {
            space: Space {
                program,
                objects,
                shared: &worker.shared,
            },
            shapes: &program.shapes,
            worker,
            local,
            site,
            parts_left: Cell::new(0),
        }
    }

    pub fn program(&self) -> &'a Program {
        self.space.program
    }

    fn batch(&self) -> (&'a Batch, usize) {
        (
            &self.worker.batches[self.local as usize / LANES],
            self.local as usize % LANES,
        )
    }

    fn slots(&self, scalar: Scalar) -> Option<u64> {
        let (batch, lane) = self.batch();
        let is_defined = self
            .worker
            .checker
            .as_ref()
            .is_none_or(|checker| scalar.words().all(|word| checker.is_defined(word, self.local)));
        is_defined.then(|| lanes::wide(&batch.slots, scalar.low, scalar.high, lane))
    }

    fn memory(&self, region: u32, offset: u32, bytes: u8) -> Option<u64> {
        let (batch, lane) = self.batch();
        let place = self.space.place(region);
        let checker = self
            .worker
            .checker
            .as_ref()
            .filter(|_| fits(offset, bytes.into(), place.bytes()))?;
        let is_defined = match (self.space.region(region), place) {
            (_, Place::Private(variable)) => checker.is_defined(variable.first.plus(offset / 4), self.local),
            (Region::Shared(number), _) => checker.is_shared_defined(self.space, number, offset),
            _ => true,
        };
        is_defined.then(|| place.read_wide(batch, lane, offset, bytes))
    }

    /// What a definition is, or for a pointer what it points at.
    fn cursor(&self, definition: &'a Definition) -> Cursor<'a> {
        let value = &definition.value;
        match (
            &self.shapes[value.shape].form,
            value.scalars.first().and_then(|&address| self.slots(address)),
        ) {
            (&Form::Pointer { pointee, .. }, Some(address)) => Cursor::Memory {
                region: (address >> 32) as u32,
                offset: address as u32,
                placed: Placed {
                    shape: pointee,
                    order: value.order,
                },
            },
            _ => Cursor::Slots(value.shape, &value.scalars),
        }
    }

    fn part(&self, cursor: Cursor<'a>, index: u32) -> Option<Cursor<'a>> {
        let shapes = self.shapes;
        match cursor {
            Cursor::Slots(shape, scalars) => {
                let (part, first) = shapes.component(shape, index)?;
                Some(Cursor::Slots(part, scalars.get(first as usize..)?))
            }
            Cursor::Memory {
                region,
                offset,
                placed,
            } => {
                let (part, within) = shapes.part(placed, index)?;
                let is_bound = matches!(self.space.region(region), Region::Bound(_));
                if let Some((_, each)) = shapes
                    .descriptors(part.shape)
                    .filter(|_| is_bound && shapes.sequence(placed).is_some())
                {
                    let region = advance(region, index, each?);
                    return self.space.object(region).map(|_| Cursor::Memory {
                        region,
                        offset,
                        placed: part,
                    });
                }
                let offset = advance(offset, 1, within);
                let is_endless = shapes
                    .sequence(placed)
                    .is_some_and(|sequence| sequence.count.is_none());
                (!is_endless || offset < self.space.place(region).bytes()).then_some(Cursor::Memory {
                    region,
                    offset,
                    placed: part,
                })
            }
        }
    }

    fn observe(&self, cursor: Cursor<'a>) -> Observed {
        self.parts_left.set(MOST_PARTS);
        self.read(cursor)
    }

    fn read(&self, cursor: Cursor<'a>) -> Observed {
        let shape = &self.shapes[cursor.shape()];
        let take_one = || {
            self.parts_left
                .get()
                .checked_sub(1)
                .map(|left| self.parts_left.set(left))
        };
        let parts = (0..)
            .map_while(|index| take_one().and_then(|()| self.part(cursor, index)))
            .map(|part| self.read(part));
        let scalar = match &shape.form {
            Form::Struct(members) => {
                return Observed::Members(
                    members
                        .iter()
                        .map(|member| member.name.clone())
                        .zip(parts)
                        .collect(),
                );
            }
            Form::Vector { .. } | Form::Matrix { .. } | Form::Array { .. } => {
                return Observed::List(parts.collect());
            }
            Form::Scalar(scalar) => *scalar,
            _ => ScalarType::U64,
        };
        let bits = match cursor {
            _ if !matches!(shape.form, Form::Scalar(_) | Form::Pointer { .. }) => None,
            Cursor::Memory { region, offset, .. } => {
                self.memory(region, offset, shape.bytes.clamp(1, 8) as u8)
            }
            Cursor::Slots(_, scalars) => scalars.first().and_then(|&scalar| self.slots(scalar)),
        };
        bits.map_or(Observed::Undefined, |bits| Observed::Number(scalar, bits))
    }

    /// What was just stored there, and its name with members and indices.
    pub fn stored(&self, region: u32, offset: u32, placed: Placed) -> Option<(String, Observed)> {
        let shapes = self.shapes;
        let symbols = &self.program().symbols;
        let variable = symbols.variables.get(&region);
        let mut path = variable
            .map(|variable| variable.name.clone())
            .or_else(|| self.space.object(region).map(|object| object.key.clone()))?;
        let mut left = offset;
        let mut whole = variable.map(|variable| variable.placed);
        if let Some(bytes) = whole
            .map(|whole| shapes[whole.shape].bytes)
            .filter(|_| variable.is_some_and(|variable| variable.repeats))
        {
            path += &format!("[{}]", left / bytes.max(1));
            left %= bytes.max(1);
        }
        while let Some(outer) = whole.filter(|whole| whole.shape != placed.shape) {
            let Some((index, part, start)) = shapes.part_at(outer, left) else {
                break;
            };
            path += &match &shapes[outer.shape].form {
                Form::Struct(members) => format!(".{}", members[index as usize].name),
                Form::Vector { count: ..=4, .. } => format!(".{}", &SWIZZLES[0][index as usize..][..1]),
                _ => format!("[{index}]"),
            };
            left = left.saturating_sub(start);
            whole = Some(part);
        }
        Some((
            path,
            self.observe(Cursor::Memory {
                region,
                offset,
                placed,
            }),
        ))
    }

    /// As [`Self::stored`], but a translated shader's buffer goes by its register and the word's number.
    pub fn stored_in_register(&self, region: u32, offset: u32, placed: Placed) -> Option<(String, Observed)> {
        let (path, value) = self.stored(region, offset, placed)?;
        let register = self
            .program()
            .symbols
            .registers
            .iter()
            .filter(|&(_, &first)| first <= region)
            .max_by_key(|&(_, &first)| first);
        let element = |(register, &first): (&Register, &u32)| {
            let register = Register {
                index: register.index.saturating_add(region - first),
                ..*register
            };
            format!("{}[{}]", register_key(register), offset / 4)
        };
        Some((
            register
                .filter(|_| self.space.object(region).is_some())
                .map_or(path, element),
            value,
        ))
    }

    /// The definitions of one frame.
    fn in_frame(&self, frame: u32) -> impl DoubleEndedIterator<Item = &'a Definition> + Clone {
        let symbols = &self.program().symbols;
        symbols
            .definitions
            .iter()
            .filter(move |definition| symbols[definition.site].frame == frame)
    }

    fn frame(&self) -> u32 {
        self.program().symbols[self.site].frame
    }

    /// Of the locals with one name, the one in scope is taken to be the last that the code has stored to.
    fn rank(&self, definition: &'a Definition) -> Option<u32> {
        let Cursor::Memory { region, .. } = self.cursor(definition) else {
            return Some(definition.site.0);
        };
        self.program()
            .symbols
            .variables
            .get(&region)?
            .first_store
            .map(|site| site.0)
            .filter(|&site| site <= self.site.0)
    }

    fn find(&self, name: &str) -> Option<Cursor<'a>> {
        let shapes = self.shapes;
        let symbols = &self.program().symbols;
        let is_name = self
            .in_frame(0)
            .any(|definition| definition.name.as_deref() == Some(name));
        if let Some(id) = name
            .strip_prefix('%')
            .and_then(|id| id.parse::<u32>().ok())
            .filter(|_| !is_name)
        {
            let mut nearest_first = self.in_frame(self.frame()).chain(&symbols.definitions);
            return nearest_first
                .find(|definition| definition.id == id)
                .map(|definition| self.cursor(definition));
        }
        let named = |frame: u32| {
            let candidates = self.in_frame(frame).rev().filter(|definition| {
                definition
                    .name
                    .as_deref()
                    .is_some_and(|own| own == name || Some(own) == name.strip_prefix('%'))
            });
            candidates
                .max_by_key(|definition| self.rank(definition))
                .map(|definition| self.cursor(definition))
        };
        // A block's members, or its type, stand for a variable that has no name.
        let in_block = |cursor: Cursor<'a>| {
            let shape = Some(&shapes[cursor.shape()]).filter(|shape| shape.is_block)?;
            if shape.name.as_deref() == Some(name) {
                Some(cursor)
            } else {
                self.member(cursor, name)
            }
        };
        named(self.frame()).or_else(|| named(0)).or_else(|| {
            self.in_frame(0)
                .map(|definition| self.cursor(definition))
                .find_map(in_block)
        })
    }

    fn member(&self, cursor: Cursor<'a>, name: &str) -> Option<Cursor<'a>> {
        let index = self
            .shapes
            .members_of(cursor.shape())
            .iter()
            .position(|member| member.name == name)?;
        self.part(cursor, index as u32)
    }

    /// A variable or `%ID`, with any members, indices and swizzle. The error says what is not there.
    pub fn value(&self, path: &str) -> Result<Observed, String> {
        // A name may itself have brackets or dots in it, so the longest that there is wins.
        let ends = path
            .match_indices(['.', '['])
            .map(|(at, _)| at)
            .chain([path.len()])
            .take(64)
            .collect::<Vec<_>>();
        let Some((cursor, rest)) = ends
            .iter()
            .rev()
            .find_map(|&end| Some((self.find(path[..end].trim())?, &path[end..])))
        else {
            return Err(format!(
                "there is no `{}` here; there are: {}",
                &path[..ends[0]],
                listed(self.names(true))
            ));
        };
        self.follow(cursor, path, rest)
    }

    /// As [`Self::value`], for a buffer or a constant by the source's name for it. `None` if there is none.
    pub fn constant(mut self, layouts: &'a Layouts, path: &str) -> Option<Result<Observed, String>> {
        self.shapes = &layouts.shapes;
        let (name, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        let cursor = layouts.blocks.iter().find_map(|(register, own_name, shape)| {
            let region = *self.program().symbols.registers.get(register)?;
            let block = Cursor::Memory {
                region,
                offset: 0,
                placed: (*shape).into(),
            };
            if own_name == name {
                Some(block)
            } else {
                self.member(block, name)
            }
        })?;
        Some(self.follow(cursor, path, rest))
    }

    /// Goes on from `cursor` through `rest`, which is the end of `path`.
    fn follow<'p>(
        &self,
        mut cursor: Cursor<'a>,
        path: &'p str,
        mut rest: &'p str,
    ) -> Result<Observed, String> {
        while !rest.is_empty() {
            let seen = &path[..path.len() - rest.len()];
            if let Some((index, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                cursor = self
                    .index(index.trim())
                    .and_then(|index| self.element(cursor, index))
                    .ok_or(format!("`{seen}` has no element {index}"))?;
                rest = after;
                continue;
            }
            let name = rest
                .strip_prefix('.')
                .ok_or(format!("expected `.` or `[` after `{seen}`"))?;
            let name = &name[..name.find(['.', '[']).unwrap_or(name.len())];
            rest = &rest[1 + name.len()..];
            cursor = match (self.member(cursor, name), self.swizzle(cursor, name).as_deref()) {
                (Some(part), _) | (None, Some(&[part])) => part,
                (None, Some(parts)) if rest.is_empty() => {
                    return Ok(Observed::List(
                        parts.iter().map(|&part| self.observe(part)).collect(),
                    ));
                }
                _ => return Err(format!("`{seen}` has no member `{name}`")),
            };
        }
        Ok(self.observe(cursor))
    }

    /// A number, or a variable that holds one.
    fn index(&self, text: &str) -> Option<u32> {
        text.parse()
            .ok()
            .or_else(|| match self.observe(self.find(text)?) {
                Observed::Number(scalar, bits) if !scalar.is_float() => bits.try_into().ok(),
                _ => None,
            })
    }

    /// An element of a composite, or of what a kernel's argument points at.
    fn element(&self, cursor: Cursor<'a>, index: u32) -> Option<Cursor<'a>> {
        let shapes = self.shapes;
        let symbols = &self.program().symbols;
        match cursor {
            Cursor::Memory {
                region,
                offset,
                placed,
            } if symbols
                .variables
                .get(&region)
                .is_some_and(|whole| whole.repeats && whole.placed.shape == placed.shape) =>
            {
                Some(Cursor::Memory {
                    region,
                    offset: advance(offset, index, shapes[placed.shape].bytes),
                    placed,
                })
            }
            // The source indexes a buffer whose block is nothing but an array.
            _ if shapes[cursor.shape()].is_block && shapes.members_of(cursor.shape()).len() == 1 => {
                self.part(self.part(cursor, 0)?, index)
            }
            _ => shapes
                .sequence(cursor.shape().into())
                .and_then(|_| self.part(cursor, index)),
        }
    }

    fn swizzle(&self, cursor: Cursor<'a>, letters: &str) -> Option<Vec<Cursor<'a>>> {
        let is_vector = matches!(self.shapes[cursor.shape()].form, Form::Vector { .. });
        let component = |letter: char| {
            self.part(
                cursor,
                SWIZZLES
                    .iter()
                    .find_map(|names| names.find(letter.to_ascii_lowercase()))? as u32,
            )
        };
        (is_vector && !letters.is_empty()).then(|| letters.chars().map(component).collect())?
    }

    /// Whether the source of a translated shader knows this region: it is a resource, or a register with a name.
    pub fn is_in_source(&self, region: u32) -> bool {
        let is_named = self
            .program()
            .symbols
            .variables
            .get(&region)
            .is_some_and(|variable| variable.is_named);
        self.space.object(region).is_some() || (is_named && self.is_internal(region))
    }

    fn is_internal(&self, region: u32) -> bool {
        match self.space.place(region) {
            Place::Private(variable) => variable.role == Role::Local,
            _ => matches!(self.space.region(region), Region::Shared(_)),
        }
    }

    /// The names of the globals that are no resource, input or output.
    pub fn registers(&self) -> Vec<&'a str> {
        let is_internal = |definition: &&'a Definition| matches!(self.cursor(definition), Cursor::Memory { region, .. } if self.is_internal(region));
        self.in_frame(0)
            .filter(|definition| definition.name.is_some())
            .filter(is_internal)
            .filter_map(|definition| definition.name.as_deref())
            .collect()
    }

    /// The names of the function's variables, and perhaps the globals after them.
    pub fn names(&self, with_globals: bool) -> Vec<&'a str> {
        let globals = self.in_frame(0).filter(|_| with_globals);
        let mut seen = std::collections::HashSet::new();
        self.in_frame(self.frame())
            .chain(globals)
            .filter_map(|definition| definition.name.as_deref())
            .filter(|name| seen.insert(*name))
            .collect()
    }
}
