//! The names of a module's globals, and the types of its constants.

use shader_common::{BuiltIn, ScalarType};

use super::{
    entry::builtin_name,
    reserved::{is_keyword, is_taken},
    text::has_float_literal,
};
use crate::{
    back::{
        plan::{Form, Holder, Plan, scan::Use},
        source::{
            names::{Name, Names, Scope},
            tree::{Place, Tree, Value},
        },
    },
    ir::{self, ResourceId, Span, Varying},
};

const GLOBALS: Scope = Scope(u32::MAX);
const INPUTS: Scope = Scope(u32::MAX - 1);
const OUTPUTS: Scope = Scope(u32::MAX - 2);

/// Some rows of a constant buffer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub rows: Span,
    /// `None` if they are the whole buffer, which is then an array and no structure.
    pub name: Option<Name>,
    /// `f32` if they are only read as floats, and else `u32`, which keeps all bits.
    pub scalar: ScalarType,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Symbol {
    pub name: Name,
    /// For a constant buffer: its members, and the name of its structure if it has one.
    pub members: Span,
    pub structure: Name,
}

#[derive(Debug, Default)]
pub(super) struct Symbols {
    pub names: Names,
    /// One for each resource, input and output.
    pub resources: Vec<Symbol>,
    pub inputs: Vec<Name>,
    pub outputs: Vec<Name>,
    /// The name of a vertex shader's position, if the shader itself has none.
    pub spare_position: Option<Name>,
    /// For each array: it is a table with bits that no float's literal has.
    pub has_odd_floats: Vec<bool>,
    members: Vec<Member>,
}

impl Symbols {
    pub fn assign(&mut self, plan: &Plan<'_>, tree: &Tree) {
        self.names.clear();
        self.members.clear();
        self.resources.clear();
        for id in (0..plan.resources.len() as u32).map(ResourceId) {
            let is_named = plan.use_of(id).contains(Use::NAMED);
            let symbol = if is_named {
                self.resource_symbol(plan, id)
            } else {
                Symbol::default()
            };
            self.resources.push(symbol);
        }

        let all = plan.declarations;
        let strip = plan.options.strip;
        name_varyings(
            &mut self.names,
            INPUTS,
            &all.inputs,
            plan.inputs,
            strip,
            &mut self.inputs,
        );
        name_varyings(
            &mut self.names,
            OUTPUTS,
            &all.outputs,
            plan.outputs,
            strip,
            &mut self.outputs,
        );
        let is_position = |output: &Varying| output.place == ir::Place::BuiltIn(BuiltIn::POSITION);
        let lacks_position =
            plan.stage == shader_common::Stage::Vertex && !all.outputs.iter().any(is_position);
        self.spare_position = lacks_position.then(|| self.names.claim(OUTPUTS, &["position"], is_keyword));

        let is_odd = |rows: Span| {
            !rows
                .of(&all.table_rows)
                .as_flattened()
                .iter()
                .all(|&bits| has_float_literal(bits))
        };
        self.has_odd_floats.clear();
        self.has_odd_floats
            .extend(all.arrays.iter().map(|array| array.table.is_some_and(is_odd)));
        if !self.members.is_empty() {
            self.type_members(tree);
        }
    }

    #[inline]
    pub fn resource(&self, id: ResourceId) -> &str {
        &self.names[self.resources[id.index()].name]
    }

    #[inline]
    pub fn members(&self, id: ResourceId) -> &[Member] {
        self.resources[id.index()].members.of(&self.members)
    }

    /// The position of the member that has a row, among those of its buffer. Past the end, that of the last.
    #[inline]
    pub fn member_at(&self, id: ResourceId, row: u32) -> usize {
        let members = self.members(id);
        members
            .partition_point(|member| member.rows.end <= row)
            .min(members.len() - 1)
    }

    fn resource_symbol(&mut self, plan: &Plan<'_>, id: ResourceId) -> Symbol {
        let resource = plan.resource(id);
        let mut number = itoa::Buffer::new();
        let given = resource.name.as_deref().filter(|_| !plan.options.strip);
        let pieces = match given {
            Some(name) => [without_our_prefix(name), ""],
            None => [
                resource.register.class.name(),
                number.format(resource.register.index),
            ],
        };
        // One register is spelled as a type is.
        let is_reserved = |name: &str| given.is_some() && is_taken(name) || name == "u32";
        let mut symbol = Symbol {
            name: self.names.claim(GLOBALS, &pieces, is_reserved),
            ..Symbol::default()
        };
        if let Form::Rows(rows) = plan.resources[id.index()].form {
            let start = self.members.len();
            self.add_members(plan, id, rows);
            symbol.members = Span::new(start, self.members.len());
            if self.members[start].name.is_some() {
                symbol.structure = self
                    .names
                    .claim(GLOBALS, &[pieces[0], pieces[1], "_Rows"], is_taken);
            }
        }
        symbol
    }

    /// Where every row is picked by a constant, each name that the source has is a member.
    fn add_members(&mut self, plan: &Plan<'_>, id: ResourceId, rows: u32) {
        let scalar = ScalarType::F32;
        let names = &plan.declarations.row_names;
        if !plan.options.strip && !plan.use_of(id).contains(Use::INDEXED) && names.has_any(id, rows) {
            for (rows, name) in names.cover(id, rows) {
                let name = Some(self.names.claim(Scope(id.0), &[name], is_keyword));
                self.members.push(Member { rows, name, scalar });
            }
        } else {
            let rows = Span { start: 0, end: rows };
            self.members.push(Member {
                rows,
                name: None,
                scalar,
            });
        }
    }

    fn type_members(&mut self, tree: &Tree) {
        for expression in &tree.expressions {
            if let Value::Read(Place::Constant { buffer, row, .. }, _) = expression.value
                && expression.ty.scalar != ScalarType::F32
            {
                let first = self.resources[buffer.index()].members.start as usize;
                let at = first + self.member_at(buffer, row.offset);
                self.members[at].scalar = ScalarType::U32;
            }
        }
    }
}

/// The back end's own functions start with `_` and a small letter.
fn without_our_prefix(name: &str) -> &str {
    let plain = name.trim_start_matches(|letter: char| !letter.is_ascii_alphanumeric());
    if plain.starts_with(|first: char| first.is_ascii_lowercase()) {
        plain
    } else {
        name
    }
}

fn name_varyings(
    names: &mut Names,
    scope: Scope,
    varyings: &[Varying],
    holders: &[Holder],
    strip: bool,
    into: &mut Vec<Name>,
) {
    into.clear();
    for (varying, holder) in varyings.iter().zip(holders) {
        let mut number = itoa::Buffer::new();
        let pieces = match (varying.place, varying.semantic.as_deref().filter(|_| !strip)) {
            (ir::Place::BuiltIn(builtin), _) => [builtin_name(builtin), ""],
            (ir::Place::Location(location), None) => ["location", number.format(location)],
            (_, semantic) => [
                semantic.unwrap_or_default(),
                number.format(varying.semantic_index),
            ],
        };
        into.push(match holder.shared_with {
            Some(earlier) => into[usize::from(earlier)],
            // No keyword ends in a digit, or is a built-in.
            None if holder.exists() => names.claim(scope, &pieces, |_| false),
            None => Name::default(),
        });
    }
}
