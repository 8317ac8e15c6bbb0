//! Tables of blocks, with a row for each member and each gap.

use std::fmt::{self, Formatter};

use shader_common::{Limit, text::Printable};

use super::{Checker, Layout, Rule, Vectors};
use crate::{
    Error, Id, Type,
    budget::Budget,
    reflect::{Block, BlockKind},
};

/// The layouts of some blocks. It prints as tables, and serialises as data.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Report {
    /// One entry per block.
    pub blocks: Vec<BlockReport>,
}

/// The layout of one block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BlockReport {
    /// [`Block::name`].
    pub name: String,
    /// [`Block::id`].
    pub id: Id,
    /// The name of the variable.
    pub variable: Option<String>,
    /// What the block is for.
    pub kind: BlockKind,
    /// The descriptor set.
    pub set: Option<u32>,
    /// The binding number.
    pub binding: Option<u32>,
    /// The rule that it was laid out under; `None` if decorations gave the layout.
    pub rule: Option<Rule>,
    /// The rules that its decorations keep, with [`Vectors::Relaxed`].
    pub satisfies: Vec<Rule>,
    /// [`Layout::block_size`], or under OpenCL's rule [`Layout::size`]. `None` if it has no layout.
    pub size: Option<u64>,
    /// How many of those bytes hold no data.
    pub padding: Option<u64>,
    /// Why it has no layout.
    pub error: Option<String>,
    /// Members and gaps by offset, each struct followed by its own. An array shows its first element's.
    pub rows: Vec<Row>,
}

/// A member, or a gap between members.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Row {
    /// How many structs lie between it and the block.
    pub depth: u32,
    /// The member's name; `None` for a gap.
    pub name: Option<String>,
    /// The path that [`Layout::at`] takes.
    pub path: Option<String>,
    /// The member's type.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: Option<String>,
    /// Bytes from the start of the block.
    pub offset: u64,
    /// Its bytes, with a runtime array counted as empty.
    pub size: u64,
    /// How many of them hold no data.
    pub padding: u64,
    /// The stride of each level of array, outermost first.
    pub array_strides: Vec<u64>,
    /// The stride of the matrix that it is, or that it is an array of.
    pub matrix_stride: Option<u64>,
    /// Whether that matrix is stored row by row.
    pub row_major: Option<bool>,
}

impl Report {
    /// Lays `blocks` out under `rule`, or as their module does. A block that has no layout is listed with
    /// the reason; only a limit fails the call.
    pub fn new(blocks: &[Block<'_>], rule: Option<Rule>) -> Result<Self, Error> {
        let Some(first) = blocks.first() else {
            return Ok(Self { blocks: Vec::new() });
        };
        let mut walk = Walk {
            budget: Budget::new(&first.ty().types.limits),
            rows: Vec::new(),
            count: 0,
        };
        let mut checkers = [Rule::Std140, Rule::Std430, Rule::Scalar]
            .map(|rule| (rule, Checker::new(rule, Vectors::Relaxed)));
        let mut reports = Vec::new();
        for block in blocks {
            let mut report = BlockReport::heading(block, rule);
            walk.budget
                .spend(report.name.len() + report.variable.as_ref().map_or(0, String::len))?;
            match block.ty().layout_with(rule) {
                Ok(layout) => {
                    let size = if layout.rule() == Some(Rule::OpenCl) {
                        layout.size()
                    } else {
                        layout.block_size()
                    };
                    let data = walk.block(&layout, size)?;
                    report.rule = layout.rule();
                    (report.size, report.padding) = (Some(size), Some(size.saturating_sub(data)));
                    report.rows = std::mem::take(&mut walk.rows);
                }
                Err(error) => report.error = Some(error.to_string()),
            }
            walk.budget.spend(report.error.as_ref().map_or(0, String::len))?;
            if let Some(declared) = block.ty().known_layout().filter(|layout| layout.rule().is_none()) {
                let kept = checkers
                    .iter_mut()
                    .filter_map(|(rule, checker)| checker.check(&declared).then_some(*rule));
                report.satisfies = kept.collect();
            }
            reports.push(report);
        }
        Ok(Self { blocks: reports })
    }
}

impl BlockReport {
    fn heading(block: &Block<'_>, rule: Option<Rule>) -> Self {
        let variable = block.variable();
        Self {
            name: block.name().into_owned(),
            id: block.id(),
            variable: variable.and_then(|variable| variable.name()).map(str::to_owned),
            kind: block.kind(),
            set: variable.and_then(|variable| variable.set()),
            binding: variable.and_then(|variable| variable.binding()),
            rule,
            satisfies: Vec::new(),
            size: None,
            padding: None,
            error: None,
            rows: Vec::new(),
        }
    }
}

/// Lists rows. Each method returns how many bytes of data it found.
struct Walk {
    budget: Budget,
    rows: Vec<Row>,
    /// The rows of all blocks so far.
    count: usize,
}

impl Walk {
    fn push(&mut self, row: Row, within: Type<'_>) -> Result<(), Error> {
        self.count += 1;
        within.types.limits.check(Limit::Types, self.count)?;
        let text: usize = [&row.name, &row.path, &row.ty]
            .into_iter()
            .flatten()
            .map(String::len)
            .sum();
        self.budget
            .spend(size_of::<Row>() + text + 8 * row.array_strides.len())?;
        self.rows.push(row);
        Ok(())
    }

    fn block(&mut self, layout: &Layout<'_>, size: u64) -> Result<u64, Error> {
        if layout.ty.is_struct() {
            self.members(layout, size, "", 0)
        } else {
            self.member(layout, size, "", "", 0)
        }
    }

    fn members(&mut self, parent: &Layout<'_>, size: u64, path: &str, depth: u32) -> Result<u64, Error> {
        let members = parent.members_by_offset();
        let (mut end, mut data) = (parent.offset, 0u64);
        for (index, (member, layout)) in members.iter().enumerate() {
            self.gap(end, layout.offset, depth, parent.ty)?;
            // Under the scalar rule, the next member may start in this one's tail.
            let limit = members
                .get(index + 1)
                .map_or(parent.offset + size, |(_, next)| next.offset);
            let room = limit.saturating_sub(layout.offset).max(layout.data_size());
            let (size, name) = (layout.block_size().max(layout.size()).min(room), member.label());
            let path = if path.is_empty() {
                name.to_string()
            } else {
                format!("{path}.{name}")
            };
            data = data.saturating_add(self.member(layout, size, &name, &path, depth)?);
            end = end.max(layout.offset + size);
        }
        self.gap(end, parent.offset + size, depth, parent.ty)?;
        Ok(data)
    }

    fn gap(&mut self, start: u64, end: u64, depth: u32, within: Type<'_>) -> Result<(), Error> {
        match end.saturating_sub(start) {
            0 => Ok(()),
            size => self.push(
                Row {
                    depth,
                    offset: start,
                    size,
                    padding: size,
                    ..Row::default()
                },
                within,
            ),
        }
    }

    fn member(
        &mut self,
        layout: &Layout<'_>,
        size: u64,
        name: &str,
        path: &str,
        depth: u32,
    ) -> Result<u64, Error> {
        let (mut inner, mut count, mut array_strides) = (*layout, 1u64, Vec::new());
        while let Some(element) = inner.ty.array_element().and_then(|_| inner.element(0)) {
            count = count.saturating_mul(inner.ty.element_count().unwrap_or(0));
            array_strides.push(inner.extent.stride);
            inner = element;
        }
        let inner_path = path.to_owned() + &"[0]".repeat(array_strides.len());
        let inner_size = array_strides
            .last()
            .map_or(size, |&stride| stride.min(u64::MAX - inner.offset));
        let row = Row {
            depth,
            name: Some(name.to_owned()),
            path: Some(path.to_owned()),
            ty: Some(format!("{:#}", layout.ty)),
            offset: layout.offset,
            size,
            padding: 0,
            array_strides,
            matrix_stride: inner.stride().filter(|_| inner.ty.is_matrix()),
            row_major: inner.is_row_major(),
        };
        let at = self.rows.len();
        self.push(row, layout.ty)?;
        let each = match inner.element(0) {
            _ if inner.ty.is_struct() => self.members(&inner, inner_size, &inner_path, depth + 1)?,
            Some(column) if inner.ty.is_matrix() => {
                let scalars = inner
                    .stored_vectors()
                    .map_or(0, |(vectors, length)| vectors * length);
                column
                    .element(0)
                    .map_or(0, |scalar| scalar.size().saturating_mul(scalars))
            }
            _ => inner.data_size(),
        };
        let data = each.saturating_mul(count);
        self.rows[at].padding = size.saturating_sub(data);
        Ok(data)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, block) in self.blocks.iter().enumerate() {
            write!(f, "{}{block}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl fmt::Display for BlockReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}",
            self.kind.name().replace('_', " "),
            Printable(&self.name)
        )?;
        if let Some(variable) = self.variable.as_ref().filter(|&variable| *variable != self.name) {
            write!(f, " ({})", Printable(variable))?;
        }
        if let (Some(set), Some(binding)) = (self.set, self.binding) {
            write!(f, ", set {set}, binding {binding}")?;
        }
        if let Some(error) = &self.error {
            return writeln!(f, ": {}", Printable(error));
        }
        write!(
            f,
            ": {} bytes, {} of padding",
            self.size.unwrap_or(0),
            self.padding.unwrap_or(0)
        )?;
        let kept: Vec<_> = self.satisfies.iter().map(|rule| rule.name()).collect();
        match self.rule {
            Some(rule) => writeln!(f, ", under {rule}")?,
            None if kept.is_empty() => writeln!(f, ", fits no rule")?,
            None => writeln!(f, ", fits {}", kept.join(", "))?,
        }
        // One long name must not widen every line.
        let width = self
            .rows
            .iter()
            .map(|row| row.label().chars().count())
            .fold(6, usize::max)
            .min(48);
        writeln!(f, "  offset    size  padding  {:width$}  type", "member")?;
        self.rows.iter().try_for_each(|row| row.print(f, width))
    }
}

impl Row {
    fn label(&self) -> String {
        "  ".repeat(self.depth as usize) + &Printable(self.name.as_deref().unwrap_or("~~~~")).to_string()
    }

    fn print(&self, f: &mut Formatter<'_>, width: usize) -> fmt::Result {
        let padding = if self.padding == 0 {
            String::new()
        } else {
            self.padding.to_string()
        };
        let Some(ty) = &self.ty else {
            return writeln!(f, "{:8} {:7} {padding:>8}  {}", self.offset, "", self.label());
        };
        write!(
            f,
            "{:8} {:7} {padding:>8}  {:width$}  {}",
            self.offset,
            self.size,
            self.label(),
            Printable(ty)
        )?;
        for stride in &self.array_strides {
            write!(f, ", stride {stride}")?;
        }
        if let Some(stride) = self.matrix_stride {
            write!(
                f,
                ", {} stride {stride}",
                if self.row_major == Some(true) {
                    "row"
                } else {
                    "column"
                }
            )?;
        }
        writeln!(f)
    }
}
