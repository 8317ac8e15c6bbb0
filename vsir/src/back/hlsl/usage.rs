//! How the code uses each resource, which decides its declaration where the shader describes none.

use std::collections::BTreeMap;

use shader_common::{RegisterClass, ScalarType};

use crate::{
    back::source::tree::{Action, Assignment, ExpressionId, Object, Place, Storage, Tree, Value},
    ir::{Declarations, Op, ResourceKind, Role, Word},
};

#[derive(Clone, Debug, Default)]
pub(super) struct Usage {
    /// One past the highest channel of a texel that is read.
    pub channels: u8,
    pub has_atomics: bool,
    pub has_signed_atomics: bool,
    /// Whether some access takes its words for floats, and whether some takes them for integers.
    pub has_floats: bool,
    pub has_integers: bool,
    /// The widths of the words that it is read in, by their [`Word`].
    pub widths: [bool; Word::ALL.len()],
    /// For the 32-bit words of an element that are named by a literal: whether all accesses take them for floats.
    pub words: BTreeMap<u32, bool>,
}

/// One entry for each resource, and then for each piece of shared memory.
pub(super) struct Usages<'a> {
    declarations: &'a Declarations,
    all: Vec<Usage>,
    /// For each variable of the tree in hand, one past its highest component that is read.
    widths: Vec<u8>,
}

impl<'a> Usages<'a> {
    pub(super) fn new(declarations: &'a Declarations) -> Self {
        Self {
            declarations,
            all: vec![Usage::default(); declarations.resources.len() + declarations.shared.len()],
            widths: Vec::new(),
        }
    }

    /// The position of an object's entry. A buffer has one, in however many widths it is read.
    pub(super) fn position(&self, object: Object) -> Option<usize> {
        let resources = &self.declarations.resources;
        match object {
            Object::Resource { id, .. } => {
                let own = &resources[id.index()];
                let first = own.alias_of.filter(|_| own.register.class != RegisterClass::Heap);
                Some(first.unwrap_or(id).index())
            }
            Object::Shared(id) => Some(resources.len() + id.index()),
            Object::Function(_) => None,
        }
    }

    /// The words that an access to an object counts in.
    pub(super) fn word(&self, object: Object) -> Word {
        if let Object::Shared(id) = object {
            self.declarations.shared[id.index()].word
        } else if let Object::Resource { id, .. } = object
            && let ResourceKind::Buffer(buffer) = self.declarations.resources[id.index()].kind
        {
            buffer.word
        } else {
            Word::Bits32
        }
    }

    pub(super) fn add(&mut self, tree: &Tree) {
        self.widths = vec![0; tree.variables.len()];
        // Backwards, so that a variable's reads are known before its definition.
        for statement in tree.statements.iter().rev() {
            if let Action::Define(Assignment { variable, value }) = statement.action
                && tree[variable].storage == Storage::Fixed
            {
                self.expression(tree, value, self.widths[variable.0 as usize]);
            } else {
                statement.action.roots(|root| self.expression(tree, root, 4));
            }
        }
    }

    /// `width` is one past the highest of its components that is read.
    fn expression(&mut self, tree: &Tree, id: ExpressionId, width: u8) {
        let ty = tree[id].ty;
        let value = tree[id].value;
        if let Value::Swizzle(whole, lanes) = value {
            let highest = (0..ty.width)
                .map(|position| lanes.at(position))
                .max()
                .unwrap_or(0);
            return self.expression(tree, whole, highest + 1);
        }
        if let Value::Variable(variable) = value {
            self.widths[variable.0 as usize] = self.widths[variable.0 as usize].max(width);
        } else if let Value::Read(Place::Constant { buffer, .. }, _) = value {
            self.all[buffer.index()].note(ty.scalar);
        } else if let Value::Operation { op, arguments, .. } = value {
            self.operation(tree, id, op, arguments.of(&tree.arguments), width);
        }
        tree.operands(id, |operand| self.expression(tree, operand, 4));
    }

    fn operation(
        &mut self,
        tree: &Tree,
        id: ExpressionId,
        op: Op,
        arguments: &[crate::back::source::tree::Argument],
        width: u8,
    ) {
        let Some(Value::Object(object, lanes)) = arguments.first().map(|first| tree[first.value].value)
        else {
            return;
        };
        let word = self.word(object);
        let Some(usage) = self.position(object).map(|position| &mut self.all[position]) else {
            return;
        };
        usage.widths[word as usize] |= op != Op::BufferSize;
        let compares = arguments.iter().any(|argument| argument.role == Role::Reference);
        if matches!(op, Op::Sample | Op::Fetch) && !compares {
            usage.channels = usage.channels.max(width.min(4));
        } else if op == Op::Gather {
            let Value::Object(_, channel) = tree[arguments[1].value].value else {
                return;
            };
            usage.channels = usage.channels.max(channel.at(0) + 1);
        } else if op.is_atomic() {
            usage.has_atomics = true;
            usage.has_integers = true;
            usage.has_signed_atomics |= matches!(op, Op::AtomicIMin | Op::AtomicIMax);
        } else if matches!(op, Op::Load | Op::Store) {
            let ty = if op == Op::Load {
                tree[id].ty
            } else {
                tree[arguments[3].value].ty
            };
            let is_literal = op == Op::Store && matches!(tree[arguments[3].value].value, Value::Literal(_));
            if is_literal || word != Word::Bits32 {
                return;
            }
            usage.note(ty.scalar);
            if let Value::Literal([offset, ..]) = tree[arguments[2].value].value {
                for position in 0..ty.width {
                    *usage
                        .words
                        .entry(offset / 4 + u32::from(lanes.at(position)))
                        .or_insert(true) &= ty.scalar.is_float();
                }
            }
        }
    }
}

impl Usage {
    fn note(&mut self, scalar: ScalarType) {
        self.has_floats |= scalar.is_float();
        self.has_integers |= !scalar.is_float();
    }

    pub(super) fn has(&self, word: Word) -> bool {
        self.widths[word as usize]
    }

    /// The one type that can hold all of its words. Bits are safe in an integer, and not in a float.
    pub(super) fn scalar(&self) -> ScalarType {
        match (self.has_signed_atomics, self.has_floats && !self.has_integers) {
            (true, _) => ScalarType::I32,
            (_, true) => ScalarType::F32,
            (_, _) => ScalarType::U32,
        }
    }
}

impl std::ops::Index<usize> for Usages<'_> {
    type Output = Usage;

    fn index(&self, position: usize) -> &Usage {
        &self.all[position]
    }
}
