//! Checks declared offsets and strides against a rule.
//!
//! Checking is looser than laying out: gaps and any order of members are legal.

use std::{collections::HashMap, fmt};

use shader_common::text::Printable;
use spirv::Decoration;

use super::{Layout, Mode, Rule, Table};
use crate::{
    Error,
    types::{Member, Node, Type},
};

/// How vectors must be aligned under std140 and std430.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vectors {
    /// To two or four components, as in Vulkan 1.0 and OpenGL.
    Strict,
    /// To one component, if they do not straddle 16 bytes: the relaxed layout of Vulkan 1.1 and later.
    Relaxed,
}

/// A member that breaks a rule.
#[derive(Clone, Copy, Debug)]
pub struct Violation<'t> {
    /// The struct that declares the member.
    pub parent: Type<'t>,
    /// The member.
    pub member: Member<'t>,
    /// Its offset in that struct.
    pub offset: u64,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong with a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Problem {
    #[error("is not aligned to {alignment} bytes")]
    Misaligned { alignment: u64 },
    #[error("has a stride of {stride}, which is not a multiple of {alignment}")]
    MisalignedStride { stride: u64, alignment: u64 },
    #[error("has a stride of {stride}, less than the {element} bytes of an element")]
    ShortStride { stride: u64, element: u64 },
    #[error("overlaps the member before it, which ends at {end}")]
    Overlap { end: u64 },
    #[error("lies in the padding of the member before it, which ends at {end}")]
    InPadding { end: u64 },
    #[error("lies after a runtime array")]
    AfterRuntimeArray,
    #[error("is a vector that straddles a 16-byte boundary")]
    Straddles,
}

impl fmt::Display for Violation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            parent,
            member,
            offset,
            problem,
        } = self;
        write!(
            f,
            "`{}` of `{parent:#}`, at offset {offset}, {problem}",
            Printable(&member.label())
        )
    }
}

impl<'t> Type<'t> {
    /// How the members in [this type's layout](Type::layout), at any depth, break `rule`.
    pub fn violations(self, rule: Rule, vectors: Vectors) -> Result<Vec<Violation<'t>>, Error> {
        let mut checker = Checker::new(rule, vectors);
        checker.check(&self.layout()?);
        Ok(checker.violations)
    }
}

/// The offsets modulo 16 at which something can lie, one bit each.
type Phases = u16;

/// Checks many blocks, and each struct that they share at most once per phase.
pub(crate) struct Checker<'t> {
    rule: Rule,
    is_relaxed: bool,
    /// For each struct: the phases checked, and those at which it breaks the rule.
    seen: HashMap<*const Node, (Phases, Phases)>,
    pub violations: Vec<Violation<'t>>,
}

impl<'t> Checker<'t> {
    pub fn new(rule: Rule, vectors: Vectors) -> Self {
        let is_relaxed = vectors == Vectors::Relaxed && matches!(rule, Rule::Std140 | Rule::Std430);
        Self {
            rule,
            is_relaxed,
            seen: HashMap::new(),
            violations: Vec::new(),
        }
    }

    /// Whether the layout keeps the rule. Violations that are new go to `self.violations`.
    pub fn check(&mut self, layout: &Layout<'t>) -> bool {
        self.inside(layout, 1)
    }

    fn alignment(&self, layout: &Layout<'_>) -> u64 {
        let under_rule = Table::of(layout.ty.types, Mode::Rule(self.rule)).extent(layout.ty, layout.matrix);
        under_rule.map_or(1, |extent| extent.alignment.max(1))
    }

    /// Checks the structs in a layout that starts at any of `phases`.
    fn inside(&mut self, layout: &Layout<'t>, phases: Phases) -> bool {
        if layout.ty.is_struct() {
            let phases = (0..16).filter(|phase| phases >> phase & 1 != 0);
            return phases.filter(|&phase| !self.structure(layout, phase)).count() == 0;
        }
        let Some(element) = layout.element(0).filter(|_| layout.ty.array_element().is_some()) else {
            return true;
        };
        let step = (layout.extent.stride % 16) as u32;
        let count = layout.ty.element_count().map_or(16, |count| count.min(16)) as u32;
        self.inside(
            &element,
            (0..count).fold(0, |all, index| all | phases.rotate_left(index * step)),
        )
    }

    fn structure(&mut self, layout: &Layout<'t>, phase: u64) -> bool {
        let phase = if self.is_relaxed { phase } else { 0 };
        let (checked, broken) = self.seen.get(&layout.ty.identity()).copied().unwrap_or_default();
        if checked >> phase & 1 != 0 {
            return broken >> phase & 1 == 0;
        }
        let layout = Layout { offset: 0, ..*layout };
        let (mut is_kept, mut previous) = (true, None);
        for (member, placed) in layout.members_by_offset() {
            let start = (phase + placed.offset % 16) % 16;
            let problem = self
                .misplaced(&placed, layout.ty)
                .or_else(|| self.collision(previous.as_ref()?, &placed))
                .or_else(|| self.bad_stride(&placed))
                .or_else(|| self.straddle(&placed, start));
            // A struct that broke the rule at another phase has been reported.
            if let Some(problem) = problem.filter(|_| broken == 0) {
                self.violations.push(Violation {
                    parent: layout.ty,
                    member,
                    offset: placed.offset,
                    problem,
                });
            }
            is_kept &= self.inside(&placed, 1 << start) && problem.is_none();
            previous = Some(placed);
        }
        self.seen.insert(
            layout.ty.identity(),
            (checked | 1 << phase, broken | Phases::from(!is_kept) << phase),
        );
        is_kept
    }

    fn misplaced(&self, member: &Layout<'_>, parent: Type<'_>) -> Option<Problem> {
        let alignment = match self.rule {
            Rule::OpenCl if parent.decorations().has(Decoration::CPacked) => 1,
            _ if self.is_relaxed && member.ty.is_vector() => member.extent.stride,
            _ => self.alignment(member),
        };
        (!member.offset.is_multiple_of(alignment)).then_some(Problem::Misaligned { alignment })
    }

    fn straddle(&self, member: &Layout<'_>, start: u64) -> Option<Problem> {
        let straddles =
            self.is_relaxed && member.ty.is_vector() && start != 0 && member.data_size() > 16 - start;
        straddles.then_some(Problem::Straddles)
    }

    fn collision(&self, previous: &Layout<'_>, member: &Layout<'_>) -> Option<Problem> {
        let end = previous.offset + previous.data_size();
        if previous.ty.is_runtime_array() {
            return Some(Problem::AfterRuntimeArray);
        }
        if member.offset < end {
            return Some(Problem::Overlap { end });
        }
        let has_tail = match self.rule {
            Rule::Scalar => false,
            Rule::OpenCl => true,
            Rule::Std140 | Rule::Std430 => previous.ty.is_composite() && !previous.ty.is_vector(),
        };
        let padded = previous
            .data_size()
            .checked_next_multiple_of(self.alignment(previous))?;
        let end = previous.offset.saturating_add(padded);
        (has_tail && member.offset < end).then_some(Problem::InPadding { end })
    }

    /// Looks at each level of array, and at the matrix below them.
    fn bad_stride(&self, layout: &Layout<'_>) -> Option<Problem> {
        let stride = layout.stride().filter(|_| !layout.ty.is_vector())?;
        let (alignment, first) = (self.alignment(layout), layout.element(0)?);
        let element = match layout.stored_vectors() {
            Some((_, scalars)) => scalars.saturating_mul(first.element(0)?.size()),
            None => first.data_size(),
        };
        if !stride.is_multiple_of(alignment) {
            Some(Problem::MisalignedStride { stride, alignment })
        } else if stride < element {
            Some(Problem::ShortStride { stride, element })
        } else {
            self.bad_stride(&first)
        }
    }
}
