//! Each line that one invocation runs, with what it stores.

use super::{Observed, View, lines::Visits};
use crate::{machine::Event, outcome::Place, program::Line, shader::Shader};

/// A line that has run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TracedLine {
    /// Which line.
    pub place: Place,
    /// How many calls it is within; 0 in the entry point.
    pub depth: u32,
    /// What it stored, in order: a variable with its members and indices, and the value.
    pub stores: Vec<(String, Observed)>,
}

pub(crate) struct Tracer<'a> {
    shader: &'a Shader,
    invocation: [u32; 3],
    visits: Visits,
    open: Option<(Option<Line>, TracedLine)>,
    each_line: &'a mut dyn FnMut(TracedLine),
}

impl<'a> Tracer<'a> {
    pub fn new(shader: &'a Shader, invocation: [u32; 3], each_line: &'a mut dyn FnMut(TracedLine)) -> Self {
        Self {
            shader,
            invocation,
            visits: Visits::default(),
            open: None,
            each_line,
        }
    }

    pub fn note(&mut self, event: Event, view: &View<'_>) {
        let symbols = &view.program().symbols;
        let site = symbols[view.site];
        let begins = match event {
            Event::Line { starts_loop } => self.visits.is_new(symbols, view.site, starts_loop),
            // After a call, the caller's line goes on.
            Event::Stored { .. } => self.open.as_ref().is_some_and(|(line, _)| *line != site.line),
            Event::Found(_) => false,
        };
        if begins {
            self.flush();
            let place = self.shader.place(view.program(), view.site, self.invocation);
            let depth = symbols.frames[site.frame as usize].depth.saturating_sub(1);
            self.open = Some((
                site.line,
                TracedLine {
                    place,
                    depth,
                    stores: Vec::new(),
                },
            ));
        }
        if let (
            Event::Stored {
                placed,
                offset,
                region,
            },
            Some((_, line)),
        ) = (event, &mut self.open)
        {
            match &self.shader.source {
                Some(_) if !view.is_in_source(region) => {}
                Some(_) => line
                    .stores
                    .extend(view.stored_in_register(region, offset, placed)),
                None => line.stores.extend(view.stored(region, offset, placed)),
            }
        }
    }

    pub fn flush(&mut self) {
        self.open
            .take()
            .into_iter()
            .for_each(|(_, line)| (self.each_line)(line));
    }
}
