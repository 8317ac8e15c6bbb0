//! Typed variables, expressions and statements: all that a source back end has to spell.
//!
//! - Nothing is converted silently. Where types differ there is a [`Value::Cast`].
//! - No integer is ever held in a float, where a device might change its bits.
//! - A variable is always assigned whole, and is declared in a block that holds all its uses.
//! - An expression has one user, and only one at the root of a statement can have an effect. So operands may be
//!   evaluated in any order. They are a few dozen levels deep at most, so recursion over them is safe.
//! - Statements are a flat list, in which [`Action::End`] closes a block.
//! - Operations keep the meaning that the [table](Op) gives them. Guards are the back end's to add.
//! - A 64-bit value is always a scalar.
//!
//! The arrays also hold expressions and variables that nothing uses any more.

use std::ops;

use shader_common::{Location, ScalarType};

use crate::ir::{
    ArrayId, DriverId, Flags, FunctionId, InputId, Mask, Op, OutputId, ResourceId, Role, SharedId, Span,
    Swizzle,
};

/// A variable in a [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VariableId(pub u32);

/// An expression in a [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ExpressionId(pub u32);

/// A scalar, or a vector of 2 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Type {
    pub scalar: ScalarType,
    pub width: u8,
}

impl Type {
    pub(crate) const fn new(scalar: ScalarType, width: u8) -> Self {
        Self { scalar, width }
    }

    /// The type that has the same width, and another scalar.
    pub(crate) const fn of(self, scalar: ScalarType) -> Self {
        Self { scalar, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// It gets its one value where it is declared.
    Fixed,
    /// It belongs to one function, and is assigned after it is declared.
    Local,
    /// Several functions share it. It starts as zero, and no statement declares it.
    Global,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub ty: Type,
    pub storage: Storage,
    /// Precise arithmetic is assigned to it.
    pub precise: bool,
    /// Its one value is floats that are rounded to halves.
    pub holds_halves: bool,
    /// How many expressions name it.
    pub reads: u32,
}

/// A position in an array: a number, to which an integer of either sign may be added. The sum wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Subscript {
    pub offset: u32,
    pub relative: Option<ExpressionId>,
}

/// A register that is no variable.
///
/// Only lanes that it has are named, and a fixed row of an array is within that array. An input or an output
/// is connected to something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// An input and its vertex. It is read as the [type that it has](super::operands::scalar_of).
    Input(InputId, Subscript),
    /// An output, likewise.
    Output(OutputId, Subscript),
    /// A row of an array, which is read as its type in [`Tree::arrays`].
    Array(ArrayId, Subscript),
    /// A row of a constant buffer. It is read as whichever 32-bit number its user wants.
    Constant {
        buffer: ResourceId,
        element: Subscript,
        row: Subscript,
        non_uniform: bool,
    },
    /// A driver value and its slot. It is read as whichever 32-bit number its user wants.
    Driver(DriverId, Subscript),
}

/// What an operation works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Object {
    Resource {
        id: ResourceId,
        element: Subscript,
        non_uniform: bool,
    },
    Shared(SharedId),
    Function(FunctionId),
}

/// An operand of an operation, or a part of a vector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Argument {
    pub role: Role,
    pub value: ExpressionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    /// The bits of each component; of a 64-bit scalar, the low word and the high word. True is all ones.
    Literal([u32; 4]),
    Variable(VariableId),
    /// For each component, the lane of the register that the swizzle names.
    Read(Place, Swizzle),
    /// For each component, the component of a vector that the swizzle names.
    Swizzle(ExpressionId, Swizzle),
    /// A scalar in every component.
    Splat(ExpressionId),
    /// The components of these [`Tree::arguments`], one after the other.
    Compose(Span),
    /// The same bits as another type.
    ///
    /// A bool is made from an integer, and is true unless that is 0. It becomes an integer that is all ones or
    /// 0. A 64-bit scalar may become two `u32`, low word first, and be made from two.
    Cast(ExpressionId),
    /// The opposite sign. An unsigned integer becomes its two's complement.
    Negate(ExpressionId),
    /// The absolute value of a float or a signed integer.
    Abs(ExpressionId),
    /// Clamps a float to 0..=1. NaN gives 0.
    Saturate(ExpressionId),
    /// The first minus the second.
    Subtract(ExpressionId, ExpressionId),
    /// An operation that is neither a plain `mov` nor a marker, on some [`Tree::arguments`]: its sources, then its
    /// optional operands.
    ///
    /// - Lane by lane, all have the result's width. Sources of either sign have the same type, but a count may
    ///   have either sign. `and`, `or`, `xor` and `not` may also work on bools.
    /// - Coordinates have as many components as the image needs. They, and addresses, may have either sign.
    /// - What the table puts in every lane is one scalar. Other results have their natural width: a texel is
    ///   four channels in their own order, and an image's size has one component for each axis and the layers.
    /// - `load` and `store` have any 32-bit numbers in a buffer, and the type in [`Tree::shared`] in shared memory.
    /// - Interpolation takes all lanes of its input.
    /// - With [`Flags::HALF`] the sources are halves already, and only the result is to be rounded. A `mov` does
    ///   just that.
    /// - A status is a [`Value::Variable`] that the operation assigns.
    Operation {
        op: Op,
        flags: Flags,
        arguments: Span,
    },
    /// An operand of an operation. Its type means nothing.
    ///
    /// For `load` and `store`, the swizzle names the word of each component. For the sampler of a `gather`, it
    /// names the channel first.
    Object(Object, Swizzle),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expression {
    pub ty: Type,
    pub value: Value,
}

/// A variable, and the value that it gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Assignment {
    pub variable: VariableId,
    pub value: ExpressionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Declares a variable with its first value.
    Define(Assignment),
    /// Declares a variable that is zero.
    Declare(VariableId),
    Assign(Assignment),
    /// Gives the lanes of an output or of an array's row the components of a value, in order.
    Write(Place, Mask, ExpressionId),
    /// Runs a [`Value::Operation`] that has no result, or whose result is not needed.
    Run(ExpressionId),
    Discard,
    If(ExpressionId),
    /// Closes a block of an `if`, and opens the next.
    ElseIf(ExpressionId),
    /// Closes a block of an `if`, and opens the last.
    Else,
    /// Opens what repeats until it is left. There may be no way out.
    Loop,
    While(ExpressionId),
    /// A loop that has no `continue`. `start` declares its variable.
    For {
        start: Option<Assignment>,
        condition: ExpressionId,
        step: Assignment,
    },
    /// Opens a switch on an integer of either sign. It holds only cases, one of which is the default.
    Switch(ExpressionId),
    /// Opens a block for these [`Tree::labels`]. Its end cannot be reached.
    Case(Span),
    End,
    Break,
    Continue,
    /// Leaves the function, as its end does.
    Return,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement {
    pub action: Action,
    /// Where in the source it came from.
    pub location: Location,
}

/// A function that is called.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Function {
    pub id: FunctionId,
    pub statements: Span,
}

/// A statement that may yet be folded away.
#[derive(Clone, Copy, Debug)]
pub(super) struct Draft {
    pub action: Option<Action>,
    pub location: Location,
    /// Its expressions are those since the draft before it, up to this one.
    pub expressions_end: u32,
}

/// A program's code. Its declarations stay in the [`Program`](crate::ir::Program).
#[derive(Debug, Default)]
pub(crate) struct Tree {
    /// Each comes before its callers, so the entry point is the last.
    pub functions: Vec<Function>,
    pub statements: Vec<Statement>,
    pub variables: Vec<Variable>,
    pub expressions: Vec<Expression>,
    pub arguments: Vec<Argument>,
    /// The values of cases. `None` is the default.
    pub labels: Vec<Option<u32>>,
    /// What each array holds: `f32`, `i32` or `u32`.
    pub arrays: Vec<ScalarType>,
    /// What each piece of shared memory holds, likewise.
    pub shared: Vec<ScalarType>,
    /// Until the last step, `functions` point into these.
    pub(super) drafts: Vec<Draft>,
}

impl Tree {
    pub(super) fn clear(&mut self) {
        self.functions.clear();
        self.statements.clear();
        self.variables.clear();
        self.expressions.clear();
        self.arguments.clear();
        self.labels.clear();
        self.arrays.clear();
        self.shared.clear();
        self.drafts.clear();
    }

    #[inline]
    pub(crate) fn add(&mut self, ty: Type, value: Value) -> ExpressionId {
        self.expressions.push(Expression { ty, value });
        ExpressionId(self.expressions.len() as u32 - 1)
    }

    /// Adds arguments that have no role.
    #[inline]
    pub(crate) fn add_arguments(&mut self, values: &[ExpressionId]) -> Span {
        let start = self.arguments.len();
        let role = Role::Fixed;
        self.arguments
            .extend(values.iter().map(|&value| Argument { role, value }));
        Span::new(start, self.arguments.len())
    }

    /// Adds an operation that has no flags.
    pub(crate) fn add_operation(&mut self, op: Op, ty: Type, sources: &[ExpressionId]) -> ExpressionId {
        let arguments = self.add_arguments(sources);
        let flags = Flags::empty();
        self.add(ty, Value::Operation { op, flags, arguments })
    }

    pub(super) fn add_variable(&mut self, ty: Type, storage: Storage) -> VariableId {
        self.variables.push(Variable {
            ty,
            storage,
            precise: false,
            holds_halves: false,
            reads: 0,
        });
        VariableId(self.variables.len() as u32 - 1)
    }

    /// Calls `visit` with each direct operand of an expression, subscripts included.
    pub(crate) fn operands(&self, expression: ExpressionId, mut visit: impl FnMut(ExpressionId)) {
        match self[expression].value {
            Value::Literal(_) | Value::Variable(_) => {}
            Value::Read(place, _) => place.subscripts().for_each(visit),
            Value::Swizzle(only, _)
            | Value::Splat(only)
            | Value::Cast(only)
            | Value::Negate(only)
            | Value::Abs(only)
            | Value::Saturate(only) => visit(only),
            Value::Subtract(first, second) => [first, second].into_iter().for_each(visit),
            Value::Compose(arguments) | Value::Operation { arguments, .. } => {
                for argument in arguments.of(&self.arguments) {
                    visit(argument.value);
                }
            }
            Value::Object(Object::Resource { element, .. }, _) => {
                element.relative.into_iter().for_each(visit)
            }
            Value::Object(Object::Shared(_) | Object::Function(_), _) => {}
        }
    }
}

impl Place {
    /// The expressions that pick its row, vertex, slot or buffer.
    pub(crate) fn subscripts(self) -> impl Iterator<Item = ExpressionId> {
        let both = match self {
            Self::Input(_, only) | Self::Output(_, only) | Self::Array(_, only) | Self::Driver(_, only) => {
                [only.relative, None]
            }
            Self::Constant { element, row, .. } => [element.relative, row.relative],
        };
        both.into_iter().flatten()
    }
}

impl Action {
    /// Calls `visit` with the root of each of its expressions.
    pub(crate) fn roots(self, mut visit: impl FnMut(ExpressionId)) {
        match self {
            Self::Define(Assignment { value, .. })
            | Self::Assign(Assignment { value, .. })
            | Self::Run(value)
            | Self::If(value)
            | Self::ElseIf(value)
            | Self::While(value)
            | Self::Switch(value) => visit(value),
            Self::Write(place, _, value) => place.subscripts().chain([value]).for_each(visit),
            Self::For {
                start,
                condition,
                step,
            } => {
                let start = start.map(|start| start.value);
                start.into_iter().chain([condition, step.value]).for_each(visit);
            }
            Self::Declare(_)
            | Self::Discard
            | Self::Else
            | Self::Loop
            | Self::Case(_)
            | Self::End
            | Self::Break
            | Self::Continue
            | Self::Return => {}
        }
    }
}

impl ops::Index<ExpressionId> for Tree {
    type Output = Expression;

    #[inline]
    fn index(&self, id: ExpressionId) -> &Expression {
        &self.expressions[id.0 as usize]
    }
}

impl ops::IndexMut<ExpressionId> for Tree {
    #[inline]
    fn index_mut(&mut self, id: ExpressionId) -> &mut Expression {
        &mut self.expressions[id.0 as usize]
    }
}

impl ops::Index<VariableId> for Tree {
    type Output = Variable;

    #[inline]
    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }
}

impl ops::IndexMut<VariableId> for Tree {
    #[inline]
    fn index_mut(&mut self, id: VariableId) -> &mut Variable {
        &mut self.variables[id.0 as usize]
    }
}
