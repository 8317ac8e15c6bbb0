//! Operands and numbers.

use super::Printer;
use crate::sm4::{
    Components, Mask, MinPrecision, Modifier, OperandKind, ValueType,
    model::{Index, Operand},
    spelling::Role,
};

/// fxc prints integers up to this magnitude in decimal, and larger ones in hex.
const LARGEST_DECIMAL: u32 = 10_000;

impl Printer<'_> {
    /// An operand that no instruction converts to another precision.
    pub(super) fn operand(&mut self, operand: &Operand, role: Role, ty: ValueType) {
        self.converted_operand(operand, role, ty, operand.min_precision);
    }

    pub(super) fn converted_operand(
        &mut self,
        operand: &Operand,
        role: Role,
        ty: ValueType,
        to: MinPrecision,
    ) {
        let (opening, closing) = match operand.modifier {
            Modifier::None => ("", ""),
            Modifier::Neg => ("-", ""),
            Modifier::Abs => ("|", "|"),
            Modifier::AbsNeg => ("-|", "|"),
        };
        self.text(opening);
        if operand.kind.is_immediate() {
            self.immediate(operand, ty);
        } else {
            self.register(operand);
            self.components(operand.components, role);
        }
        match operand.min_precision {
            from if from != to => write!(self, " {{{from} as {to}}}"),
            MinPrecision::DEFAULT => {}
            precision => write!(self, " {{{precision}}}"),
        }
        if operand.non_uniform {
            self.text(" { nonuniform }");
        }
        self.text(closing);
    }

    /// The name of a register file. Model 5.1 writes its ranges in capitals.
    pub(super) fn file(&mut self, kind: OperandKind, is_capital: bool) {
        let start = self.out.len();
        self.text(kind.name());
        if is_capital {
            self.out[start..].make_ascii_uppercase();
        }
    }

    fn register(&mut self, operand: &Operand) {
        use OperandKind::*;
        let is_range =
            matches!(operand.kind, ConstantBuffer | Sampler | Resource | Uav) && self.version.has_ranges();
        self.file(operand.kind, is_range);
        let has_number = match operand.kind {
            Input => operand.indices.len() == 1,
            ImmediateConstantBuffer | InputControlPoint | OutputControlPoint | This => false,
            _ => true,
        };
        for (position, Index { constant, relative }) in operand.indices.iter().enumerate() {
            match relative {
                None if position == 0 && has_number => write!(self, "{constant}"),
                None => write!(self, "[{constant}]"),
                Some(relative) => {
                    self.text("[");
                    self.operand(relative, Role::Source, ValueType::I32);
                    write!(self, " + {}]", *constant as i32);
                }
            }
        }
    }

    fn components(&mut self, components: Components, role: Role) {
        match (components, role) {
            (Components::None | Components::Scalar, _) => {}
            (Components::Select(lane), _) => write!(self, ".{}", Mask::lane(lane)),
            (_, Role::Source) => write!(self, ".{}", components.swizzle()),
            // Without letters, an empty mask would read as a full one.
            (Components::Mask(Mask::NONE), _) => self.text("._"),
            _ => write!(self, ".{}", components.mask()),
        }
    }

    fn immediate(&mut self, operand: &Operand, ty: ValueType) {
        let values = operand.stored_values();
        write!(self, "{}(", operand.kind);
        if operand.kind == OperandKind::Immediate64 {
            self.separated(", ", values.as_chunks().0, |printer, &[low, high]| {
                printer.double(u64::from(high) << 32 | u64::from(low));
            });
        } else {
            let separator = if ty == ValueType::Bits { "," } else { ", " };
            self.separated(separator, values, |printer, &bits| printer.value(bits, ty));
        }
        self.text(")");
    }

    pub(super) fn value(&mut self, bits: u32, ty: ValueType) {
        let looks_like_float = f32::from_bits(bits).is_normal() || bits == (-0.0_f32).to_bits();
        if ty == ValueType::F32 || (ty == ValueType::Bits && looks_like_float) {
            self.float(bits);
        } else if (bits as i32).unsigned_abs() <= LARGEST_DECIMAL {
            write!(self, "{}", bits as i32);
        } else {
            write!(self, "{bits:#010x}");
        }
    }

    fn float(&mut self, bits: u32) {
        let (value, start) = (f32::from_bits(bits), self.out.len());
        if value.is_finite() && !self.options.hex_floats {
            write!(self, "{value:.6}");
        }
        if self.out[start..].parse().map(f32::to_bits) != Ok(bits) {
            self.out.truncate(start);
            write!(self, "{bits:#010x}");
        }
    }

    fn double(&mut self, bits: u64) {
        let value = f64::from_bits(bits);
        let digits = format!("{value:.6}");
        if value.is_finite() && !self.options.hex_floats && digits.parse().map(f64::to_bits) == Ok(bits) {
            write!(self, "{digits}l");
        } else {
            write!(self, "{bits:#018x}");
        }
    }
}
