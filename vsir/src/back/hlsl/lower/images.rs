//! Textures and typed buffers.

use std::fmt::Write;

use shader_common::{Dimension, RegisterClass, ScalarType};

use super::{Lowering, memory::Target, picked};
use crate::{
    Error, Result,
    back::{
        hlsl::{
            build, lacks,
            syntax::{Expression, Function, Kind, Operator, Statement, Type},
        },
        source::tree::{Argument, Object},
    },
    ir::{Image, ImageOp, Resource, ResourceKind, Role, Word},
};

const GATHERS: [&str; 4] = ["GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"];
const COMPARING_GATHERS: [&str; 4] = [
    "GatherCmpRed",
    "GatherCmpGreen",
    "GatherCmpBlue",
    "GatherCmpAlpha",
];

/// An instruction's optional operands.
struct Optional(Vec<(Role, Expression)>);

impl Optional {
    fn take(&mut self, role: Role) -> Option<Expression> {
        let at = self.0.iter().position(|(own, _)| *own == role)?;
        Some(self.0.swap_remove(at).1)
    }

    /// The last arguments of a method. One that is left out before another gets its neutral value.
    fn tail(&mut self, roles: &[Role], image: Image) -> Vec<Expression> {
        let has_offsets = !matches!(image.dimension, Dimension::Cube | Dimension::Buffer);
        let roles = roles.iter().filter(|&&role| role != Role::Offset || has_offsets);
        let mut given: Vec<_> = roles.map(|&role| (role, self.take(role))).collect();
        while given.pop_if(|(_, value)| value.is_none()).is_some() {}
        let neutral = |role| {
            build::constant(
                if role == Role::Offset {
                    Type::new(ScalarType::I32, image.axes())
                } else {
                    Type::FLOAT
                },
                0,
            )
        };
        given
            .into_iter()
            .map(|(role, value)| value.unwrap_or_else(|| neutral(role)))
            .collect()
    }
}

impl<'a> Lowering<'_, 'a> {
    fn resource(&self, target: &Target) -> Result<&'a Resource> {
        self.module
            .all
            .resources
            .get(target.position)
            .ok_or_else(|| Error::invalid("shared memory is no resource"))
    }

    pub(super) fn image(&mut self, op: ImageOp, ty: Type, arguments: &[Argument]) -> Result<Expression> {
        if op == ImageOp::Resident {
            return Ok(build::call(
                ty,
                Function::CheckAccessFullyMapped,
                self.values(arguments)?,
            ));
        }
        let target = self.target(arguments[0])?;
        let resource = self.resource(&target)?;
        let ResourceKind::Image(image) = resource.kind else {
            return Err(Error::invalid("an operand is no image"));
        };
        let fixed = arguments
            .iter()
            .take_while(|argument| argument.role == Role::Fixed)
            .count();
        let mut operands = self.values(&arguments[..fixed])?;
        let roles = arguments[fixed..].iter().map(|argument| argument.role);
        let mut optional = Optional(roles.zip(self.values(&arguments[fixed..])?).collect());
        let texel = self.module.globals.objects[target.position].texel;
        let has_levels =
            !resource.is_writable() && !image.multisampled && image.dimension != Dimension::Buffer;

        Ok(match op {
            ImageOp::Sample => sample(image, texel, operands, optional),
            ImageOp::Gather => {
                let channel = usize::from(self.target(arguments[1])?.lanes.at(0));
                let reference = optional.take(Role::Reference);
                let name = match (channel, &reference, optional.0.is_empty()) {
                    (0, None, true) => "Gather",
                    (0, Some(_), true) => "GatherCmp",
                    (_, None, _) => GATHERS[channel],
                    (_, Some(_), _) => COMPARING_GATHERS[channel],
                };
                operands.extend(reference);
                operands.extend(optional.tail(&[Role::Offset, Role::Status], image));
                build::method(ty, name, operands)
            }
            ImageOp::Fetch if self.module.globals.objects[target.position].layout.is_some() => {
                let address = self.address(Word::Bits32, 0, operands.pop(), 16);
                self.read_words(target.position, &target.value, &address, &[0, 1, 2, 3], ty.scalar)
            }
            ImageOp::Fetch if image.dimension == Dimension::Cube => return Err(lacks("a load from a cube")),
            ImageOp::Fetch if texel.scalar.bits() == Some(64) => build::reinterpret(
                fetch(image, texel, has_levels, operands, optional),
                ScalarType::U32,
            ),
            ImageOp::Fetch => fetch(image, texel, has_levels, operands, optional),
            ImageOp::ImageSize => {
                let level = optional.take(Role::Level).filter(|_| has_levels);
                build::first(self.dimensions(&target, level)?, ty.width)
            }
            ImageOp::ImageLevels if has_levels => build::swizzle(self.dimensions(&target, None)?, &[3]),
            ImageOp::ImageSamples if image.multisampled => {
                build::swizzle(self.dimensions(&target, None)?, &[3])
            }
            ImageOp::ImageLevels | ImageOp::ImageSamples => build::uint(1),
            ImageOp::QueryLevel => {
                let level = |name| build::method(Type::FLOAT, name, operands.clone());
                build::compose([
                    level("CalculateLevelOfDetail"),
                    level("CalculateLevelOfDetailUnclamped"),
                ])
            }
            ImageOp::WriteTexel | ImageOp::Resident => return Err(lacks("a store within an expression")),
        })
    }

    pub(super) fn write_texel(&mut self, arguments: &[Argument]) -> Result<()> {
        let target = self.target(arguments[0])?;
        let texel = self.module.globals.objects[target.position].texel;
        let coordinates = self.value(arguments[1].value)?;
        let channels = self.value(arguments[2].value)?;
        let value = if texel.scalar.bits() == Some(64) {
            build::reinterpret(build::first(channels, 2), texel.scalar)
        } else {
            build::first(channels, texel.width)
        };
        let mut texels = target.value;
        if let Some(sample) = arguments.iter().find(|argument| argument.role == Role::Sample) {
            let samples = build::member(texels, self.module.names.keyword("sample"), Type::OPAQUE);
            texels = build::index(samples, self.value(sample.value)?, Type::OPAQUE);
        }
        self.body.push(Statement::Assign([
            build::index(texels, coordinates, texel),
            value,
        ]));
        Ok(())
    }

    /// The size along each axis and the layers, and in w the levels or the samples.
    ///
    /// `GetDimensions` is a statement, so each resource gets a function around it.
    pub(super) fn dimensions(&mut self, target: &Target, level: Option<Expression>) -> Result<Expression> {
        let resource = self.resource(target)?;
        let image = if let ResourceKind::Image(image) = resource.kind {
            Some(image)
        } else {
            None
        };
        let has_levels = image.is_some_and(|it| {
            !resource.is_writable() && !it.multisampled && it.dimension != Dimension::Buffer
        });
        let mut arguments = Vec::new();
        if let (Object::Resource { element, .. }, true) = (target.object, resource.count != Some(1)) {
            arguments.push(self.subscript(element)?);
        }
        arguments.extend(has_levels.then(|| level.unwrap_or(build::uint(0))));

        let module = &mut *self.module;
        let name = *module.queries.entry(target.position).or_insert_with(|| {
            let own = module.names[module.globals.objects[target.position].name].to_owned();
            let name = module.names.global(&format!("{own}_dimensions"));
            let [size, index, level] = ["size", "index", "level"].map(|word| if word == own { format!("{word}_") } else { word.to_owned() });
            let has_stride = matches!(resource.kind, ResourceKind::Buffer(buffer) if buffer.stride > 0);
            let axes = image.map_or(1, |image| image.axes() + u8::from(image.arrayed));
            let has_fourth = has_levels || has_stride || image.is_some_and(|image| image.multisampled);

            let lanes = "xyz".chars().take(axes.into()).chain(has_fourth.then_some('w'));
            let given = has_levels.then(|| level.clone());
            let passed: Vec<_> = given.into_iter().chain(lanes.map(|lane| format!("{size}.{lane}"))).collect();
            let is_array = resource.count != Some(1);
            let parameters: Vec<_> = [(is_array, &index), (has_levels, &level)].iter().filter(|it| it.0).map(|it| format!("uint {}", it.1)).collect();
            let object = if resource.register.class == RegisterClass::Heap {
                format!("{own}(NonUniformResourceIndex({index}))")
            } else if is_array {
                format!("{own}[NonUniformResourceIndex({index})]")
            } else {
                own
            };
            _ = writeln!(
                module.query_text,
                "uint4 {}({})\n{{\n    uint4 {size} = 0;\n    {object}.GetDimensions({});\n    return {size};\n}}\n",
                &module.names[name], parameters.join(", "), passed.join(", ")
            );
            name
        });
        Ok(Expression::new(
            Type::UINT.wide(4),
            Kind::Routine(name),
            arguments,
        ))
    }
}

fn sample(image: Image, texel: Type, mut operands: Vec<Expression>, mut optional: Optional) -> Expression {
    let reference = optional.take(Role::Reference);
    let bias = optional.take(Role::Bias);
    let mut level = optional.take(Role::Level);
    let gradients = [Role::GradientX, Role::GradientY].map(|role| optional.take(role));
    let is_at_zero = reference.is_some() && level.take_if(|level| level.constant() == Some(0)).is_some();
    let name = match (&reference, &bias, &level, &gradients[0]) {
        _ if is_at_zero => "SampleCmpLevelZero",
        (None, Some(_), _, _) => "SampleBias",
        (None, _, Some(_), _) => "SampleLevel",
        (None, _, _, Some(_)) => "SampleGrad",
        (None, _, _, _) => "Sample",
        (Some(_), Some(_), _, _) => "SampleCmpBias",
        (Some(_), _, Some(_), _) => "SampleCmpLevel",
        (Some(_), _, _, Some(_)) => "SampleCmpGrad",
        (Some(_), _, _, _) => "SampleCmp",
    };
    let tail: &[Role] = if is_at_zero || level.is_some() {
        &[Role::Offset, Role::Status]
    } else {
        &[Role::Offset, Role::MinLevel, Role::Status]
    };
    let ty = if reference.is_some() { Type::FLOAT } else { texel };
    operands.extend([reference, bias, level].into_iter().chain(gradients).flatten());
    operands.extend(optional.tail(tail, image));
    build::method(ty, name, operands)
}

fn fetch(
    image: Image,
    texel: Type,
    has_levels: bool,
    mut operands: Vec<Expression>,
    mut optional: Optional,
) -> Expression {
    let mut coordinates = operands[1].take();
    let object = operands[0].take();
    let level = optional.take(Role::Level).unwrap_or(build::uint(0));
    if !has_levels && !image.multisampled {
        if let Some(offset) = optional.take(Role::Offset) {
            let offset = picked(
                build::reinterpret(offset, coordinates.ty.scalar),
                &[0, 1, 2][..coordinates.ty.width.into()],
            );
            coordinates = build::infix(Operator::Add, coordinates, offset);
        }
        return match optional.take(Role::Status) {
            Some(status) => build::method(texel, "Load", [object, coordinates, status]),
            None => build::index(object, coordinates, texel),
        };
    }

    let signed = |value| build::reinterpret(value, ScalarType::I32);
    let mut operands = if image.multisampled {
        vec![
            object,
            signed(coordinates),
            signed(optional.take(Role::Sample).unwrap_or(build::uint(0))),
        ]
    } else {
        vec![object, build::compose([signed(coordinates), signed(level)])]
    };
    operands.extend(optional.tail(&[Role::Offset, Role::Status], image));
    build::method(texel, "Load", operands)
}
