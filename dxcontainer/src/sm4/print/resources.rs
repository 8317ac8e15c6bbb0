//! The comments that come from `RDEF`: buffer definitions and resource bindings. The assembler skips them.

use shader_common::{Limit, RegisterClass};

use super::{Printer, tables::one_word};
use crate::{
    Name, Result,
    parts::rdef::{
        BindingFlags, BufferKind, InputType, RdefView, ResourceBinding, ReturnType, TypeClass, TypeOffset,
        TypeView, VariableFlags, VariableView, ViewDimension,
    },
};

/// The column at which `// Offset` starts, unless the declaration is longer.
const COMMENT_COLUMN: usize = 40;

type Binding<'a> = ResourceBinding<Name<'a>>;

impl Printer<'_> {
    pub(super) fn resources(&mut self, rdef: &RdefView<'_>) -> Result<()> {
        if rdef.buffers().len() > 0 {
            self.text("// Buffer Definitions:\n//\n");
            self.buffers(rdef)?;
            self.text("//\n");
        }
        if rdef.bindings().len() > 0 {
            let (id, rule) = if self.version.has_ranges() {
                ("      ID", " -------")
            } else {
                ("", "")
            };
            self.text("// Resource Bindings:\n//\n");
            writeln!(
                self,
                "// Name                                 Type  Format         Dim{id}      HLSL Bind  Count"
            );
            writeln!(
                self,
                "// ------------------------------ ---------- ------- -----------{rule} -------------- ------"
            );
            for binding in rdef.bindings() {
                self.binding(&binding?);
                self.check_size()?;
            }
            self.text("//\n//\n//\n");
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        Ok(self.options.limits.check(Limit::OutputBytes, self.out.len())?)
    }

    fn buffers(&mut self, rdef: &RdefView<'_>) -> Result<()> {
        let mut walk = Walk { rdef, fields: 0 };
        for buffer in rdef.buffers() {
            let buffer = buffer?;
            let keyword = match buffer.kind {
                BufferKind::TBUFFER => "tbuffer",
                BufferKind::INTERFACE_POINTERS => "interfaces",
                BufferKind::ELEMENT => "Resource bind info for",
                _ => "cbuffer",
            };
            write!(self, "// {keyword} {}\n// {{\n//\n", buffer.name);
            for variable in rdef.variables(&buffer) {
                self.variable(&mut walk, &variable?)?;
            }
            self.text("//\n// }\n//\n");
            self.check_size()?;
        }
        Ok(())
    }

    fn variable(&mut self, walk: &mut Walk<'_, '_>, variable: &VariableView<'_>) -> Result<()> {
        self.field(walk, variable.name, variable.ty, variable.offset, 0)?;
        let unused = if variable.flags.contains(VariableFlags::USED) {
            ""
        } else {
            " [unused]"
        };
        writeln!(self, " Size: {:5}{unused}", variable.size);
        for (position, row) in variable.default.unwrap_or_default().chunks(16).enumerate() {
            self.text(if position == 0 { "//      =" } else { "//       " });
            row.as_chunks()
                .0
                .iter()
                .for_each(|&word| write!(self, " {:#010x}", u32::from_le_bytes(word)));
            self.text("\n");
        }
        Ok(())
    }

    /// A variable or a member, up to its offset. The line is left open.
    fn field(
        &mut self,
        walk: &mut Walk<'_, '_>,
        name: Name<'_>,
        ty: TypeOffset,
        offset: u32,
        depth: usize,
    ) -> Result<()> {
        walk.fields += 1;
        self.options.limits.check(Limit::Types, walk.fields)?;
        self.options.limits.check(Limit::TypeDepth, depth)?;
        self.check_size()?;
        let ty = walk.rdef.type_at(ty)?;
        let indent = " ".repeat(3 + 4 * depth);
        let is_struct = matches!(ty.class, TypeClass::STRUCT | TypeClass::INTERFACE_CLASS);
        if is_struct {
            write!(self, "//{indent}{}\n//{indent}{{\n//\n", type_name(&ty));
            for member in walk.rdef.members(&ty) {
                let member = member?;
                self.field(
                    walk,
                    member.name,
                    member.ty,
                    offset.wrapping_add(member.offset),
                    depth + 1,
                )?;
                self.text("\n");
            }
            self.text("//\n");
        }
        let opening = if is_struct { "}".into() } else { type_name(&ty) };
        let array = if ty.elements > 0 {
            format!("[{}]", ty.elements)
        } else {
            String::new()
        };
        let declaration = format!("//{indent}{opening} {name}{array};");
        write!(self, "{declaration:COMMENT_COLUMN$}// Offset: {offset:4}");
        Ok(())
    }

    fn binding(&mut self, binding: &Binding<'_>) {
        let (kind, format, dimension) = columns(binding);
        write!(
            self,
            "// {:30} {kind:>10} {format:>7} {dimension:>11}",
            one_word(&binding.name.to_string())
        );
        let file = match binding.input_type.register_class() {
            Some(RegisterClass::ConstantBuffer) => "cb",
            class => class.map_or("?", RegisterClass::name),
        };
        if self.version.has_ranges() {
            write!(
                self,
                " {:>7}",
                format!("{}{}", file.to_uppercase(), binding.range_id)
            );
        }
        let space = if binding.space != 0 {
            format!(",space{}", binding.space)
        } else {
            String::new()
        };
        let count = if binding.count == 0 {
            "unbounded".into()
        } else {
            binding.count.to_string()
        };
        writeln!(
            self,
            " {:>14} {count:>6}",
            format!("{file}{}{space}", binding.register)
        );
    }
}

/// Counts the fields printed, because types that share their members can expand without bound.
struct Walk<'r, 'a> {
    rdef: &'r RdefView<'a>,
    fields: usize,
}

fn type_name(ty: &TypeView<'_>) -> String {
    let TypeView {
        base, rows, columns, ..
    } = ty;
    let named = |keyword: &str| match ty.name {
        Some(name) => format!("{keyword} {name}"),
        None => keyword.to_owned(),
    };
    match ty.class {
        TypeClass::VECTOR => format!("{base}{columns}"),
        TypeClass::MATRIX_ROWS => format!("row_major {base}{rows}x{columns}"),
        TypeClass::MATRIX_COLUMNS => format!("{base}{rows}x{columns}"),
        TypeClass::STRUCT | TypeClass::INTERFACE_CLASS => named("struct"),
        TypeClass::INTERFACE_POINTER => named("interface"),
        _ => base.to_string(),
    }
}

/// The `Type`, `Format` and `Dim` columns.
fn columns(binding: &Binding<'_>) -> (&'static str, String, String) {
    let (kind, format, access) = match binding.input_type {
        InputType::TEXTURE => return ("texture", texel_format(binding), dimension(binding)),
        InputType::UAV_TYPED => return ("UAV", texel_format(binding), dimension(binding)),
        InputType::CBUFFER => ("cbuffer", "NA", "NA"),
        InputType::TBUFFER => ("tbuffer", "NA", "NA"),
        InputType::SAMPLER if binding.flags.contains(BindingFlags::COMPARISON_SAMPLER) => {
            ("sampler_c", "NA", "NA")
        }
        InputType::SAMPLER => ("sampler", "NA", "NA"),
        InputType::STRUCTURED => ("texture", "struct", "r/o"),
        InputType::RAW => ("texture", "byte", "r/o"),
        InputType::UAV_RAW => ("UAV", "byte", "r/w"),
        InputType::UAV_STRUCTURED => ("UAV", "struct", "r/w"),
        InputType::UAV_APPEND => ("UAV", "struct", "append"),
        InputType::UAV_CONSUME => ("UAV", "struct", "consume"),
        InputType::UAV_STRUCTURED_WITH_COUNTER => ("UAV", "struct", "r/w+cnt"),
        _ => ("unknown", "NA", "NA"),
    };
    (kind, format.into(), access.into())
}

fn texel_format(binding: &Binding<'_>) -> String {
    let components = BindingFlags::TEXTURE_COMPONENT_0 | BindingFlags::TEXTURE_COMPONENT_1;
    match (binding.return_type, (binding.flags & components).bits() >> 2) {
        (ReturnType::NONE, _) => "NA".into(),
        (ty, 0) => ty.to_string(),
        (ty, more) => format!("{ty}{}", more + 1),
    }
}

fn dimension(binding: &Binding<'_>) -> String {
    let samples = if matches!(binding.samples, 0 | u32::MAX) {
        String::new()
    } else {
        binding.samples.to_string()
    };
    match binding.dimension {
        ViewDimension::BUFFER => "buf".into(),
        ViewDimension::TEXTURE_2D_MS => format!("2dMS{samples}"),
        ViewDimension::TEXTURE_2D_MS_ARRAY => format!("2darrayMS{samples}"),
        other => other.to_string().replace("texture", ""),
    }
}
