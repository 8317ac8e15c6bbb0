//! Writes statements and expressions as text.

use std::fmt::{self, Display, Write};

use shader_common::ScalarType;

use super::{
    scope::Identifiers,
    syntax::{Expression, Function, Kind, LocalId, Locals, Operator, Routine, Statement, Type},
};

/// Indenting further would make the text grow faster than the shader.
const MOST_INDENTS: usize = 32;

pub(super) const fn scalar_name(scalar: ScalarType) -> &'static str {
    match (scalar.is_float(), scalar.is_signed(), scalar.bits()) {
        (_, _, None) => "bool",
        (true, _, Some(16)) => "half",
        (true, _, Some(64)) => "double",
        (true, _, _) => "float",
        (_, true, Some(16)) => "int16_t",
        (_, true, Some(64)) => "int64_t",
        (_, true, _) => "int",
        (_, _, Some(16)) => "uint16_t",
        (_, _, Some(64)) => "uint64_t",
        (_, _, _) => "uint",
    }
}

impl Type {
    /// What follows the scalar's name.
    pub(super) fn counts(self) -> [&'static str; 3] {
        const DIGITS: [&str; 5] = ["", "1", "2", "3", "4"];
        let digit = |count: u8| DIGITS[usize::from(count.min(4))];
        match (self.rows, self.width) {
            (0, 1) => [""; 3],
            (0, width) => ["", "", digit(width)],
            (rows, width) => [digit(rows), "x", digit(width)],
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(scalar_name(self.scalar))?;
        self.counts().into_iter().try_for_each(|piece| f.write_str(piece))
    }
}

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grip {
    Choice,
    Logic,
    Comparison,
    /// Shifts and bitwise operators, whose order few readers know. One within another gets parentheses.
    Bits,
    Sum,
    Product,
    Prefix,
    Whole,
}

fn grip_of(operator: Operator) -> Grip {
    use Operator::*;
    match operator {
        Multiply | Divide | Remainder => Grip::Product,
        Add | Subtract => Grip::Sum,
        ShiftLeft | ShiftRight | BitAnd | BitXor | BitOr => Grip::Bits,
        Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual => Grip::Comparison,
        And | Or => Grip::Logic,
    }
}

/// What HLSL does by itself at a place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    /// Nothing: the expression must say its type.
    Exact,
    /// It makes a vector of a scalar, but a literal's spelling picks among overloads.
    Spreads,
    /// It also gives a literal the type that is needed.
    Typed,
    /// It also changes the sign of an integer.
    Assigned,
}

pub(super) struct Printer<'a> {
    pub out: &'a mut String,
    pub names: &'a Identifiers,
    pub locals: &'a Locals,
}

impl Printer<'_> {
    /// Lets `write!` take a printer, with no result to handle: writing to a string cannot fail.
    fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        _ = self.out.write_fmt(text);
    }

    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    #[inline]
    fn pieces<const N: usize>(&mut self, pieces: [&str; N]) {
        self.out.extend(pieces);
    }

    fn type_name(&mut self, ty: Type) {
        self.text(scalar_name(ty.scalar));
        self.pieces(ty.counts());
    }

    fn indent(&mut self, depth: usize) {
        self.out
            .extend(std::iter::repeat_n("    ", depth.min(MOST_INDENTS)));
    }

    fn line(&mut self, depth: usize, text: &str) {
        self.indent(depth);
        self.text(text);
        self.text("\n");
    }

    pub(super) fn routine(&mut self, routine: &Routine) {
        self.pieces([&routine.heading, "\n{\n"]);
        for variable in &routine.objects {
            self.pieces(["    ", variable, ";\n"]);
        }
        let mut depth = 1;
        let mut rest = &routine.body[..];
        while let [statement, after @ ..] = rest {
            rest = after;
            if matches!(statement, Statement::End | Statement::Else | Statement::ElseIf(_)) {
                depth -= 1;
                self.line(depth, "}");
            }
            if *statement == Statement::End {
                continue;
            }

            self.indent(depth);
            let opens = self.statement(statement, depth);
            match (statement, rest) {
                (
                    Statement::If(_),
                    [
                        jump @ (Statement::Break | Statement::Continue | Statement::Discard),
                        Statement::End,
                        after @ ..,
                    ],
                ) => {
                    self.text(" ");
                    self.statement(jump, depth);
                    self.text(";\n");
                    rest = after;
                }
                (_, _) if opens => {
                    self.text("\n");
                    self.line(depth, "{");
                    depth += 1;
                }
                (_, _) => self.text(";\n"),
            }
        }
        self.text("}\n");
    }

    /// Writes a statement without its end, and says whether it opens a block.
    fn statement(&mut self, statement: &Statement, depth: usize) -> bool {
        match statement {
            Statement::Declare(local) => self.declaration(*local),
            Statement::Define(local, value) => self.definition(*local, value),
            Statement::Assign([target, value]) => self.assignment(target, value),
            Statement::Run(value) => self.value(value, Context::Exact),
            Statement::If(condition) => self.header("if", condition),
            Statement::ElseIf(condition) => self.header("else if", condition),
            Statement::While(condition) => self.header("while", condition),
            Statement::Switch(selector) => self.header("switch", selector),
            Statement::For(local, parts) => self.counted_loop(*local, parts),
            Statement::Case(labels) => self.labels(labels, depth),
            Statement::Else => self.text("else"),
            Statement::Loop => self.text("while (true)"),
            Statement::End => {}
            Statement::Discard => self.text("discard"),
            Statement::Break => self.text("break"),
            Statement::Continue => self.text("continue"),
            Statement::Return(None) => self.text("return"),
            Statement::Return(Some(value)) => {
                self.text("return ");
                self.value(value, Context::Assigned);
            }
        }
        !statement.is_straight()
            && !matches!(
                statement,
                Statement::Discard | Statement::Break | Statement::Continue | Statement::Return(_)
            )
    }

    fn header(&mut self, keyword: &str, value: &Expression) {
        self.pieces([keyword, " ("]);
        self.value(value, Context::Exact);
        self.text(")");
    }

    fn labels(&mut self, labels: &[Option<Expression>], depth: usize) {
        for (position, label) in labels.iter().enumerate() {
            if position > 0 {
                self.text("\n");
                self.indent(depth);
            }
            match label {
                Some(value) => {
                    self.text("case ");
                    self.value(value, Context::Typed);
                }
                None => self.text("default"),
            }
            self.text(":");
        }
    }

    fn counted_loop(&mut self, local: Option<LocalId>, parts: &[Expression]) {
        self.text("for (");
        if let Some(local) = local {
            self.definition(local, &parts[3]);
        }
        self.text("; ");
        self.value(&parts[0], Context::Exact);
        self.text("; ");
        self.assignment(&parts[1], &parts[2]);
        self.text(")");
    }

    fn declaration(&mut self, id: LocalId) {
        let local = self.locals[id];
        self.text(if local.precise { "precise " } else { "" });
        self.type_name(local.ty);
        self.text(" ");
        self.local(id);
    }

    fn local(&mut self, id: LocalId) {
        let names = self.names;
        self.text(&names[self.locals[id].name.unwrap_or_default()]);
    }

    fn definition(&mut self, local: LocalId, value: &Expression) {
        self.declaration(local);
        self.text(" = ");
        self.value(value, Context::Assigned);
    }

    fn assignment(&mut self, target: &Expression, value: &Expression) {
        use Operator::*;
        self.value(target, Context::Exact);
        let change = match value.shape() {
            (Kind::Infix(operator), _) if grip_of(operator) < Grip::Bits => None,
            (Kind::Infix(operator), [same, by]) if same == target => Some((operator, by)),
            (Kind::Infix(operator @ (Add | Multiply | BitAnd | BitOr | BitXor)), [by, same])
                if same == target =>
            {
                Some((operator, by))
            }
            (_, _) => None,
        };
        match change {
            Some((operator @ (Add | Subtract), by)) if by.ty.is_word() && by.constant() == Some(1) => {
                write!(self, "{operator}{operator}")
            }
            Some((operator, by)) => {
                write!(self, " {operator}= ");
                self.value(by, Context::Typed);
            }
            None => {
                self.text(" = ");
                self.value(value, Context::Assigned);
            }
        }
    }

    fn value(&mut self, value: &Expression, context: Context) {
        self.operand(value, Grip::Choice, context);
    }

    /// Writes an expression, in parentheses unless it holds together at least as tightly as `needed`.
    fn operand(&mut self, value: &Expression, needed: Grip, context: Context) {
        match value.shape() {
            (Kind::Splat, [scalar]) if context != Context::Exact => {
                return self.operand(scalar, needed, context);
            }
            (Kind::Convert, [source])
                if context == Context::Assigned && value.ty.is_word() && source.ty.is_word() =>
            {
                return self.operand(source, needed, Context::Spreads);
            }
            (_, _) => {}
        }
        let grip = match value.shape() {
            (Kind::Choice, _) => Grip::Choice,
            (Kind::Infix(operator), _) => grip_of(operator),
            (Kind::Negate | Kind::Not | Kind::Literal(_), _) => Grip::Prefix,
            (Kind::Splat, [scalar]) if !scalar.is_path() => Grip::Prefix,
            (Kind::Convert, _) if value.ty.rows > 0 => Grip::Prefix,
            (_, _) => Grip::Whole,
        };
        if grip < needed {
            self.text("(");
        }
        self.bare(value, context);
        if grip < needed {
            self.text(")");
        }
    }

    fn bare(&mut self, value: &Expression, context: Context) {
        let names = self.names;
        let ty = value.ty;
        let operands = &value.operands[..];
        match value.kind {
            Kind::Literal(words) => self.literal(value, words, context),
            Kind::Local(id) => self.local(id),
            Kind::Global(name) | Kind::Memory(name) => self.text(&names[name]),
            Kind::Member(name) => {
                self.operand(&operands[0], Grip::Whole, Context::Exact);
                self.pieces([".", &names[name]]);
            }
            Kind::Index => {
                self.operand(&operands[0], Grip::Whole, Context::Exact);
                self.text("[");
                let position = &operands[1];
                self.value(
                    position,
                    if position.ty.width > 1 {
                        Context::Exact
                    } else {
                        Context::Assigned
                    },
                );
                self.text("]");
            }
            Kind::Descriptor => {
                self.value(&operands[0], Context::Exact);
                self.arguments(&operands[1..], Context::Assigned);
            }
            Kind::Swizzle(lanes) => self.swizzle(&operands[0], &lanes[..ty.width.into()]),
            Kind::Splat if operands[0].is_path() => {
                let (whole, lanes) = super::build::picks(value);
                self.swizzle(whole, &lanes);
            }
            Kind::Splat => self.cast(ty, &operands[0]),
            Kind::Convert if ty.rows > 0 => self.cast(ty, &operands[0]),
            Kind::Convert => {
                self.type_name(ty);
                self.arguments(operands, Context::Exact);
            }
            Kind::Construct => self.construct(ty, operands),
            Kind::Negate => self.prefix("-", &operands[0]),
            Kind::Not => self.prefix(
                if ty.scalar == ScalarType::Bool { "!" } else { "~" },
                &operands[0],
            ),
            Kind::Infix(operator) => self.infix(operator, &operands[0], &operands[1]),
            Kind::Choice => self.choice(&operands[0], &operands[1], &operands[2], context),
            Kind::Call(Function::JoinWords) if ty.scalar.is_float() => {
                let word = |lane| super::build::swizzle(operands[0].clone(), &[lane]);
                self.call(Function::AsDouble, &[word(0), word(1)]);
            }
            Kind::Call(function) => self.call(function, operands),
            Kind::Method(name) => {
                self.operand(&operands[0], Grip::Whole, Context::Exact);
                self.pieces([".", name]);
                self.arguments(&operands[1..], Context::Exact);
            }
            Kind::Routine(name) => {
                self.text(&names[name]);
                self.arguments(operands, Context::Exact);
            }
        }
    }

    fn swizzle(&mut self, whole: &Expression, lanes: &[u8]) {
        self.operand(whole, Grip::Whole, Context::Exact);
        self.text(".");
        self.out
            .extend(lanes.iter().map(|&lane| char::from(b"xyzw"[usize::from(lane)])));
    }

    fn cast(&mut self, ty: Type, value: &Expression) {
        write!(self, "({ty})");
        self.operand(value, Grip::Whole, Context::Exact);
    }

    fn prefix(&mut self, symbol: &str, value: &Expression) {
        self.text(symbol);
        self.operand(value, Grip::Whole, Context::Exact);
    }

    fn infix(&mut self, operator: Operator, left: &Expression, right: &Expression) {
        let grip = grip_of(operator);
        let (for_left, for_right) = match grip {
            Grip::Product => (Grip::Product, Grip::Prefix),
            Grip::Sum => (Grip::Sum, Grip::Product),
            Grip::Logic if left.kind == Kind::Infix(operator) => (Grip::Logic, Grip::Comparison),
            Grip::Logic => (Grip::Comparison, Grip::Comparison),
            Grip::Bits if left.kind == Kind::Infix(operator) => (Grip::Bits, Grip::Prefix),
            Grip::Bits => (Grip::Prefix, Grip::Prefix),
            Grip::Choice | Grip::Comparison | Grip::Prefix | Grip::Whole => (Grip::Sum, Grip::Sum),
        };
        // A shift takes its type from its left operand alone, and two literals have no type between them.
        let is_shift = matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
        let left_context = if is_shift || is_untyped(right) {
            Context::Exact
        } else {
            Context::Typed
        };
        self.operand(left, for_left, left_context);
        self.pieces([" ", operator.name(), " "]);
        self.operand(right, for_right, Context::Typed);
    }

    fn choice(&mut self, condition: &Expression, yes: &Expression, no: &Expression, context: Context) {
        let is_typed = context == Context::Assigned || !is_untyped(yes) || !is_untyped(no);
        let context = if is_typed { Context::Typed } else { Context::Exact };
        self.operand(condition, Grip::Logic, Context::Exact);
        self.text(" ? ");
        self.operand(yes, Grip::Logic, context);
        self.text(" : ");
        self.value(no, context);
    }

    fn call(&mut self, function: Function, operands: &[Expression]) {
        use Function::{Clamp, Lerp, Max, Min, Pow, Select};
        let spreads = matches!(function, Clamp | Lerp | Max | Min | Pow | Select)
            && !operands.iter().all(Expression::is_uniform);
        self.text(function.name());
        self.arguments(operands, if spreads { Context::Spreads } else { Context::Exact });
    }

    fn arguments(&mut self, operands: &[Expression], context: Context) {
        self.text("(");
        for (position, operand) in operands.iter().enumerate() {
            if position > 0 {
                self.text(", ");
            }
            self.value(operand, context);
        }
        self.text(")");
    }

    fn construct(&mut self, ty: Type, parts: &[Expression]) {
        self.type_name(ty);
        self.text("(");
        for (position, part) in parts.iter().enumerate() {
            if position > 0 {
                self.text(", ");
            }
            if let Kind::Literal(words) = part.kind {
                self.numbers(part.ty, words);
            } else {
                self.value(
                    part,
                    if part.ty.width == 1 {
                        Context::Assigned
                    } else {
                        Context::Exact
                    },
                );
            }
        }
        self.text(")");
    }

    fn literal(&mut self, value: &Expression, words: [u32; 4], context: Context) {
        if value.ty.scalar.bits() == Some(64) {
            self.wide_number(value.ty.scalar, u64::from(words[1]) << 32 | u64::from(words[0]));
        } else if value.ty.width == 1 || value.is_uniform() && context != Context::Exact {
            self.number(value.ty.scalar, words[0], context);
        } else {
            self.type_name(value.ty);
            self.text("(");
            self.numbers(value.ty, words);
            self.text(")");
        }
    }

    pub(super) fn numbers(&mut self, ty: Type, words: [u32; 4]) {
        for (position, &word) in words[..ty.width.into()].iter().enumerate() {
            if position > 0 {
                self.text(", ");
            }
            self.number(ty.scalar, word, Context::Typed);
        }
    }

    fn number(&mut self, scalar: ScalarType, word: u32, context: Context) {
        let signed = word.cast_signed();
        if scalar == ScalarType::Bool {
            write!(self, "{}", word != 0);
        } else if scalar == ScalarType::F16 {
            self.half(f32::from_bits(word));
        } else if scalar == ScalarType::U16 {
            write!(self, "uint16_t({word})");
        } else if scalar.is_float() {
            self.float(word);
        } else if scalar.is_signed() && signed == i32::MIN {
            self.text("int(0x80000000u)");
        } else if scalar.is_signed() && (signed < 0 || !is_pattern(word)) {
            self.text(itoa::Buffer::new().format(signed));
        } else {
            // Without its suffix, a literal with the top bit set could be taken for a 64-bit one.
            let needs_suffix =
                signed < 0 || !scalar.is_signed() && matches!(context, Context::Exact | Context::Spreads);
            let suffix = if needs_suffix { "u" } else { "" };
            if is_pattern(word) {
                write!(self, "{word:#x}{suffix}");
            } else {
                self.pieces([itoa::Buffer::new().format(word), suffix]);
            }
        }
    }

    pub(super) fn float(&mut self, bits: u32) {
        let value = f32::from_bits(bits);
        if !value.is_normal() && value != 0.0 {
            return write!(self, "asfloat({bits:#010x}u)");
        }
        if value.abs() < 1e6 && value == value.trunc() {
            let sign = if value.is_sign_negative() { "-" } else { "" };
            return self.pieces([sign, itoa::Buffer::new().format(value.abs() as u32), ".0"]);
        }
        // DXC reads a literal as a double first, and for a few of the shortest spellings that rounds otherwise.
        let mut digits = zmij::Buffer::new();
        match digits.format_finite(value) {
            shortest if shortest.parse::<f64>().map(|wide| wide as f32) == Ok(value) => self.text(shortest),
            _ => write!(self, "{:?}", f64::from(value)),
        }
    }

    fn half(&mut self, value: f32) {
        let half = half::f16::from_f32(value);
        if half.is_normal() || value == 0.0 {
            write!(self, "{value:?}h");
        } else {
            write!(self, "asfloat16(uint16_t({:#x}))", half.to_bits());
        }
    }

    fn wide_number(&mut self, scalar: ScalarType, bits: u64) {
        let value = f64::from_bits(bits);
        if !scalar.is_float() {
            write!(self, "{}({bits:#x}ull)", scalar_name(scalar));
        } else if value.is_normal() || bits == 0 {
            write!(self, "{value:?}L");
        } else {
            write!(self, "asdouble({:#x}u, {:#x}u)", bits as u32, bits >> 32);
        }
    }
}

/// Whether DXC would give it a literal's type, which is as wide as it likes.
fn is_untyped(value: &Expression) -> bool {
    match value.shape() {
        (Kind::Literal(_), _) => value.ty.width == 1 || value.is_uniform(),
        (Kind::Splat, [scalar]) => is_untyped(scalar),
        (Kind::Choice, [_, yes, no]) => is_untyped(yes) && is_untyped(no),
        (_, _) => false,
    }
}

/// Whether an integer reads better as bits than as a count.
fn is_pattern(word: u32) -> bool {
    let is_mask = (word >> word.trailing_zeros().min(31))
        .checked_add(1)
        .is_none_or(u32::is_power_of_two);
    word > 0xffff && !word.is_multiple_of(1000) || word > 4096 && is_mask
}
