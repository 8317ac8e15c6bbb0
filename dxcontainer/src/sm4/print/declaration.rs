//! Declarations and custom data.

use super::Printer;
use crate::sm4::{
    CustomDataClass, InterpolationMode, OperandKind, RegisterRange, ResourceDimension, UavFlags, ValueType,
    message::{MESSAGE_KINDS, Message},
    model::Declaration,
    spelling::{GLOBAL_FLAGS, IMMEDIATE_CONSTANT_BUFFER, INDEXING, Role, UAV_FLAGS},
};

impl Printer<'_> {
    pub(super) fn declaration(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::ImmediateConstantBuffer(words) => return self.immediate_constant_buffer(words),
            Declaration::CustomData { class, words } if self.message(*class, words).is_some() => return,
            _ => self.text(declaration.opcode().mnemonic()),
        }
        match declaration.range() {
            Some((kind, range)) => self.bound(declaration, kind, range),
            None => self.fields(declaration),
        }
    }

    fn fields(&mut self, declaration: &Declaration) {
        use Declaration as D;
        match declaration {
            D::GlobalFlags(flags) => {
                for (position, row) in GLOBAL_FLAGS
                    .iter()
                    .filter(|row| flags.contains(row.0))
                    .enumerate()
                {
                    write!(self, "{}{}", if position == 0 { " " } else { " | " }, row.1);
                }
            }
            D::Input {
                operand,
                system_value,
                ..
            }
            | D::Output {
                operand,
                system_value,
            } => {
                if let D::Input {
                    interpolation: Some(mode @ InterpolationMode(1..)),
                    ..
                } = declaration
                {
                    write!(self, " {mode}");
                }
                self.text(" ");
                self.operand(operand, Role::Declared, ValueType::Bits);
                system_value
                    .iter()
                    .for_each(|value| write!(self, ", {}", value.name()));
            }
            D::IndexRange { operand, count } => {
                self.text(" ");
                self.operand(operand, Role::Declared, ValueType::Bits);
                write!(self, " {count}");
            }
            D::Temps(count)
            | D::MaxOutputVertexCount(count)
            | D::GsInstanceCount(count)
            | D::InputControlPointCount(count)
            | D::OutputControlPointCount(count)
            | D::ForkPhaseInstanceCount(count)
            | D::JoinPhaseInstanceCount(count) => write!(self, " {count}"),
            D::IndexableTemp {
                id,
                length,
                components,
            } => write!(self, " x{id}[{length}], {components}"),
            D::SharedRaw { id, bytes } => write!(self, " g{id}, {bytes}"),
            D::SharedStructured { id, stride, count } => write!(self, " g{id}, {stride}, {count}"),
            D::ThreadGroup([x, y, z]) => write!(self, " {x}, {y}, {z}"),
            D::InputPrimitive(primitive) => match primitive.control_points() {
                Some(count) => write!(self, " patch{count}"),
                None => write!(self, " {primitive}"),
            },
            D::OutputTopology(topology) => write!(self, " {topology}"),
            D::Stream(id) => write!(self, " m{id}"),
            D::TessDomain(domain) => write!(self, " {domain}"),
            D::TessPartitioning(partitioning) => write!(self, " {partitioning}"),
            D::TessOutputPrimitive(primitive) => write!(self, " {primitive}"),
            D::MaxTessFactor { bits } => {
                self.text(" l(");
                self.value(*bits, ValueType::F32);
                self.text(")");
            }
            D::FunctionBody(id) => write!(self, " fb{id}"),
            D::FunctionTable { id, bodies } => {
                write!(self, " ft{id} = ");
                self.braced(bodies, |printer, body| write!(printer, "fb{body}"));
            }
            D::Interface {
                id,
                dynamically_indexed,
                array_length,
                call_sites,
                tables,
            } => {
                self.text(if *dynamically_indexed {
                    "_dynamicindexed"
                } else {
                    ""
                });
                write!(self, " fp{id}[{array_length}][{call_sites}] = ");
                self.braced(tables, |printer, table| write!(printer, "ft{table}"));
            }
            D::CustomData { class, words } => {
                write!(self, " {class}, ");
                self.braced(words, |printer, word| write!(printer, "{word:#010x}"));
            }
            _ => {}
        }
    }

    fn braced(&mut self, items: &[u32], each: impl FnMut(&mut Self, &u32)) {
        self.text("{");
        self.separated(", ", items, each);
        self.text("}");
    }

    /// A constant buffer, a sampler, a resource or a UAV.
    fn bound(&mut self, declaration: &Declaration, kind: OperandKind, range: RegisterRange) {
        use Declaration as D;
        if let D::Resource { dimension, .. } | D::UavTyped { dimension, .. } = declaration {
            write!(self, "_{dimension}");
        }
        match *declaration {
            D::Resource {
                dimension, samples, ..
            } => {
                let multisampled = [
                    ResourceDimension::TEXTURE_2D_MS,
                    ResourceDimension::TEXTURE_2D_MS_ARRAY,
                ];
                if samples != 0 || multisampled.contains(&dimension) {
                    write!(self, "({samples})");
                }
            }
            D::UavTyped { flags, .. } | D::UavRaw { flags, .. } | D::UavStructured { flags, .. } => {
                self.uav_flags(flags)
            }
            _ => {}
        }
        if let D::Resource { return_types, .. } | D::UavTyped { return_types, .. } = declaration {
            self.text(" ");
            self.return_types(*return_types);
        }

        let has_range = self.version.has_ranges() || range != RegisterRange::single(range.id);
        self.text(" ");
        self.file(kind, has_range || kind == OperandKind::ConstantBuffer);
        match range {
            RegisterRange { id, .. } if !has_range => write!(self, "{id}"),
            RegisterRange {
                id,
                first,
                last: RegisterRange::UNBOUNDED,
                ..
            } => {
                write!(self, "{id}[{first}:*]")
            }
            RegisterRange { id, first, last, .. } => write!(self, "{id}[{first}:{last}]"),
        }
        match *declaration {
            D::ConstantBuffer {
                size,
                dynamically_indexed,
                ..
            } => {
                write!(self, "[{size}], {}", INDEXING[usize::from(dynamically_indexed)].1);
            }
            D::Sampler { mode, .. } => write!(self, ", {mode}"),
            D::ResourceStructured { stride, .. } | D::UavStructured { stride, .. } => {
                write!(self, ", {stride}")
            }
            _ => {}
        }
        if has_range {
            write!(self, ", space={}", range.space);
        }
    }

    fn uav_flags(&mut self, flags: UavFlags) {
        UAV_FLAGS
            .iter()
            .filter(|row| flags.contains(row.0))
            .for_each(|row| write!(self, "_{}", row.1));
    }

    fn immediate_constant_buffer(&mut self, words: &[u32]) {
        write!(self, "{IMMEDIATE_CONSTANT_BUFFER} {{ ");
        let next_row = format!(",\n{:1$}", "", IMMEDIATE_CONSTANT_BUFFER.len() + 3);
        self.separated(&next_row, words.chunks(4), |printer, row| {
            printer.text("{ ");
            printer.separated(", ", row, |printer, &bits| printer.value(bits, ValueType::Bits));
            printer.text("}");
        });
        self.text(" }");
    }

    /// Prints the custom data if it is a `printf` or an `errorf`.
    fn message(&mut self, class: CustomDataClass, words: &[u32]) -> Option<()> {
        let message = (class == CustomDataClass::SHADER_MESSAGE).then(|| Message::read(words))??;
        let (mnemonic, _) = MESSAGE_KINDS.iter().find(|kind| kind.1 == message.id)?;
        write!(self, "{mnemonic} \"{}\"", message.text.escape_ascii());
        for operand in &message.operands {
            self.text(", ");
            self.operand(operand, Role::Source, ValueType::Bits);
        }
        Some(())
    }
}
