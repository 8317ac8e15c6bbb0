//! Sampling, texels and sizes of textures.
//!
//! A 1D texture is one row of a 2D texture, since WebGPU's own has neither levels nor layers.

use shader_common::{Dimension, ScalarType, Stage};

use super::{
    Writer,
    demands::{Accessor, Subject},
    expression::Bond,
    helpers::Helper,
    lacks,
    text::{Lanes, Number, Uint, put},
};
use crate::{
    Error, Result,
    back::{
        plan::Form,
        source::tree::{Argument, ExpressionId, Type},
    },
    ir::{Image, ImageOp, Mask, ResourceId, ResourceKind, Role},
};

/// The offsets that WGSL takes, as constants.
const SMALL_OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;

/// The gradients `b` and `c`, in the texels of a flat texture.
const FLAT_LEVEL: &str = "    let dx = b * size;
    let dy = c * size;
";

/// The same on a cube's face, which is 2 wide at a distance of 1.
const CUBE_LEVEL: &str = "    let a = abs(at);
    let axis = select(select(vec3f(1, 0, 0), vec3f(0, 1, 0), a.y >= a.x), vec3f(0, 0, 1), a.z >= max(a.x, a.y));
    let place = at / dot(at, axis);
    let d = 0.5f * size.x / dot(at, axis);
    let dx = (b - place * dot(b, axis)) * d;
    let dy = (c - place * dot(c, axis)) * d;
";

/// A texture, as an instruction names it.
#[derive(Clone, Copy)]
struct Texture<'a> {
    id: ResourceId,
    /// As WGSL has it.
    image: Image,
    is_row: bool,
    is_storage: bool,
    arguments: &'a [Argument],
}

impl Texture<'_> {
    fn subject(&self) -> Subject {
        Subject::Resource(self.id)
    }

    /// How many coordinates WGSL takes, apart from the layer.
    fn axes(&self) -> u8 {
        self.image.axes() + u8::from(self.image.dimension == Dimension::Cube)
    }

    /// How many of those the source gives.
    fn source_axes(&self) -> u8 {
        self.axes() - u8::from(self.is_row)
    }

    fn has_levels(&self) -> bool {
        !self.is_storage && !self.image.multisampled && self.image.dimension != Dimension::Buffer
    }

    fn optional(&self, role: Role) -> Option<ExpressionId> {
        let found = self.arguments.iter().find(|argument| argument.role == role);
        found.map(|argument| argument.value)
    }
}

impl Writer<'_> {
    /// The image that something is, as WGSL has it.
    pub(super) fn image_of(&self, subject: Subject) -> Option<(ResourceId, Image)> {
        if let Subject::Resource(id) = subject
            && let Form::Image(image, _) = self.plan.resources[id.index()].form
        {
            return Some((id, image));
        }
        None
    }

    fn texture<'t>(&self, id: ResourceId, image: Image, arguments: &'t [Argument]) -> Texture<'t> {
        let resource = self.plan.resource(id);
        Texture {
            id,
            image,
            is_row: matches!(resource.kind, ResourceKind::Image(source) if source.dimension != image.dimension),
            is_storage: resource.is_writable(),
            arguments,
        }
    }

    pub(super) fn image(&mut self, op: ImageOp, arguments: &[Argument], ty: Type) -> Result<()> {
        // WebGPU has no tiled resources, so every texel is mapped, and a status can stay as it is.
        if op == ImageOp::Resident {
            self.runtime(ScalarType::Bool, u32::MAX);
            return Ok(());
        }
        let (subject, _) = self.subject(arguments[0].value)?;
        let (id, image) = self.image_of(subject).ok_or_else(|| self.misuse(op, subject))?;
        let texture = self.texture(id, image, arguments);
        let name = self.symbols.resource(id);
        match op {
            ImageOp::Sample => self.sample(&texture)?,
            ImageOp::Gather => self.gather(&texture)?,
            ImageOp::Fetch | ImageOp::WriteTexel => self.texel(op, &texture)?,
            ImageOp::QueryLevel => {
                self.plan.only_in(&[Stage::Pixel], op)?;
                self.sampler_of(op, &texture)?;
                self.call_helper(Helper::Levels, ty);
                self.level_of_detail(&texture)?;
                put!(self.out, ", textureNumLevels(", name, "))");
            }
            ImageOp::ImageSize => {
                self.call_accessor(subject, Accessor::Size);
                if texture.has_levels() {
                    self.uint_or_zero(texture.optional(Role::Level))?;
                }
                put!(self.out, ')');
            }
            ImageOp::ImageLevels if texture.has_levels() => put!(self.out, "textureNumLevels(", name, ')'),
            ImageOp::ImageSamples if image.multisampled => put!(self.out, "textureNumSamples(", name, ')'),
            ImageOp::ImageLevels | ImageOp::ImageSamples | ImageOp::Resident => {
                self.runtime(ScalarType::U32, 1)
            }
        }
        Ok(())
    }

    fn uint_or_zero(&mut self, value: Option<ExpressionId>) -> Result<()> {
        match value {
            Some(value) => self.reinterpreted(value, ScalarType::U32, Bond::Loose)?,
            None => put!(self.out, Uint(0)),
        }
        Ok(())
    }

    fn sampler_of(&self, op: ImageOp, texture: &Texture<'_>) -> Result<ResourceId> {
        let can_compare = texture.image.scalar == ScalarType::F32 && texture.image.dimension != Dimension::D3;
        if !texture.has_levels() || texture.optional(Role::Reference).is_some() && !can_compare {
            return Err(self.misuse(op, texture.subject()));
        }
        match self.subject(texture.arguments[1].value)?.0 {
            Subject::Resource(id) if matches!(self.plan.resources[id.index()].form, Form::Sampler) => Ok(id),
            other @ (Subject::Resource(_) | Subject::Shared(_)) => Err(self.misuse(op, other)),
        }
    }

    /// Writes the components of a value that lie along the axes. A row has `second` along y.
    fn along_axes(&mut self, texture: &Texture<'_>, value: ExpressionId, second: f32) -> Result<()> {
        put!(self.out, texture.is_row.then_some("vec2f("));
        self.components(value, 0, texture.source_axes())?;
        if texture.is_row {
            put!(self.out, ", ", Number(ScalarType::F32, second.to_bits()), ')');
        }
        Ok(())
    }

    /// Writes the arguments from the texture to the reference. The coordinates may be moved by some texels.
    fn sampling(&mut self, op: ImageOp, texture: &Texture<'_>, moved_by: Option<ExpressionId>) -> Result<()> {
        let sampler = self.sampler_of(op, texture)?;
        let name = self.symbols.resource(texture.id);
        let coordinates = texture.arguments[2].value;
        put!(self.out, name, ", ", self.symbols.resource(sampler), ", ");
        self.along_axes(texture, coordinates, 0.5)?;
        if let Some(offset) = moved_by {
            put!(self.out, " + vec2f(");
            self.last_argument(offset)?;
            put!(self.out, " / vec2f(textureDimensions(", name, "))");
        }
        if texture.image.arrayed {
            put!(self.out, ", ");
            self.call_helper(Helper::Layer, Type::new(ScalarType::F32, 1));
            self.components(coordinates, texture.source_axes(), 1)?;
            put!(self.out, ')');
        }
        if let Some(reference) = texture.optional(Role::Reference) {
            put!(self.out, ", ");
            self.expression(reference, Bond::Loose)?;
        }
        Ok(())
    }

    /// An offset that WGSL can take as it is, or else one that it cannot.
    fn offset(&self, texture: &Texture<'_>) -> Result<(Option<[u32; 4]>, Option<ExpressionId>)> {
        let Some(offset) = texture.optional(Role::Offset) else {
            return Ok((None, None));
        };
        let is_small = |word: &u32| SMALL_OFFSETS.contains(&word.cast_signed());
        match self.words_of(offset) {
            Some([0, 0, 0, 0]) => Ok((None, None)),
            _ if texture.image.dimension == Dimension::Cube => {
                Err(Error::invalid("a cube has no texel offsets"))
            }
            Some(words) if words.iter().all(is_small) => Ok((Some(words), None)),
            Some(_) | None => Ok((None, Some(offset))),
        }
    }

    fn end_sampling(&mut self, texture: &Texture<'_>, offset: Option<[u32; 4]>) {
        if let Some(words) = offset {
            put!(self.out, ", ");
            self.literal(Type::new(ScalarType::I32, texture.axes()), words, Bond::Last);
        }
        put!(self.out, ')');
    }

    fn sample(&mut self, texture: &Texture<'_>) -> Result<()> {
        if texture.image.scalar != ScalarType::F32 {
            return Err(lacks("sampling an integer texture"));
        }
        let (offset, None) = self.offset(texture)? else {
            return Err(lacks("a sample's offset that is not a constant from -8 to 7"));
        };
        let is_set = |&value: &ExpressionId| self.words_of(value) != Some([0; 4]);
        let [bias, level, dx, dy] =
            [Role::Bias, Role::Level, Role::GradientX, Role::GradientY].map(|role| texture.optional(role));
        let bias = bias.filter(is_set);
        let lowest = texture.optional(Role::MinLevel).filter(is_set);
        let gradients = dx.zip(dy);
        if [bias, level, dx].iter().flatten().count() > 1 || dx.is_some() != dy.is_some() {
            return Err(Error::invalid(
                "a sample takes one of a bias, a level, or two gradients",
            ));
        }
        let is_implicit = self.is_pixel() && level.is_none() && gradients.is_none();
        let compares = texture.optional(Role::Reference).is_some();
        if compares && bias.or(dx).or(lowest).or(level.filter(is_set)).is_some() {
            return Err(lacks("a depth comparison at a chosen level"));
        }
        self.demands.derivatives |= is_implicit;

        let name = match (compares, is_implicit) {
            (true, true) => "textureSampleCompare(",
            (true, false) => "textureSampleCompareLevel(",
            _ if lowest.is_some() => "textureSampleLevel(",
            _ if gradients.is_some() => "textureSampleGrad(",
            (false, true) if bias.is_some() => "textureSampleBias(",
            (false, true) => "textureSample(",
            (false, false) => "textureSampleLevel(",
        };
        put!(self.out, name);
        self.sampling(ImageOp::Sample, texture, None)?;
        if let Some(lowest) = lowest {
            self.clamped_level(texture, bias.or(level), lowest)?;
        } else if let Some((dx, dy)) = gradients {
            for gradient in [dx, dy] {
                put!(self.out, ", ");
                self.along_axes(texture, gradient, 0.0)?;
            }
        } else if let Some(number) = bias.or(level).filter(|_| !compares) {
            // A constant bias past its range is refused.
            put!(self.out, ", ");
            if is_implicit {
                self.operand(number, &[], Bond::Loose)?
            } else {
                self.expression(number, Bond::Loose)?
            }
        } else if !compares && !is_implicit {
            put!(self.out, ", 0.0f");
        }
        self.end_sampling(texture, offset);
        Ok(())
    }

    /// Writes the level of a sample that has a lowest level.
    fn clamped_level(
        &mut self,
        texture: &Texture<'_>,
        added: Option<ExpressionId>,
        lowest: ExpressionId,
    ) -> Result<()> {
        put!(self.out, ", max(");
        if texture.optional(Role::GradientX).is_some()
            || self.is_pixel() && texture.optional(Role::Level).is_none()
        {
            self.level_of_detail(texture)?;
        } else {
            self.runtime(ScalarType::F32, 0);
        }
        if let Some(added) = added {
            put!(self.out, " + ");
            self.expression(added, Bond::Product)?;
        }
        put!(self.out, ", ");
        self.last_argument(lowest)
    }

    /// Writes the level that the gradients ask for, before any clamp.
    fn level_of_detail(&mut self, texture: &Texture<'_>) -> Result<()> {
        self.demands.warn(
            "level-computed",
            "WGSL cannot ask for the level of detail, so it is computed, without the sampler's anisotropy and clamps",
        );
        let coordinates = texture.arguments[2].value;
        self.call_accessor(texture.subject(), Accessor::Level);
        self.along_axes(texture, coordinates, 0.5)?;
        for (role, derivative) in [(Role::GradientX, "dpdxCoarse("), (Role::GradientY, "dpdyCoarse(")] {
            let gradient = texture.optional(role);
            self.demands.derivatives |= gradient.is_none();
            put!(self.out, ", ", if gradient.is_none() { derivative } else { "(" });
            self.along_axes(texture, gradient.unwrap_or(coordinates), 0.0)?;
            put!(self.out, ')');
        }
        put!(self.out, ')');
        Ok(())
    }

    fn gather(&mut self, texture: &Texture<'_>) -> Result<()> {
        if texture.is_row || !matches!(texture.image.dimension, Dimension::D2 | Dimension::Cube) {
            return Err(self.misuse(ImageOp::Gather, texture.subject()));
        }
        let (offset, moved_by) = self.offset(texture)?;
        if texture.optional(Role::Reference).is_some() {
            put!(self.out, "textureGatherCompare(");
        } else {
            let (_, channels) = self.subject(texture.arguments[1].value)?;
            put!(self.out, "textureGather(", u32::from(channels.at(0)), ", ");
        }
        self.sampling(ImageOp::Gather, texture, moved_by)?;
        self.end_sampling(texture, offset);
        Ok(())
    }

    /// Calls the accessor that reads or writes a texel. It takes the source's own coordinates.
    fn texel(&mut self, op: ImageOp, texture: &Texture<'_>) -> Result<()> {
        let sample = texture.optional(Role::Sample);
        if texture.image.dimension == Dimension::Cube || sample.is_some() && !texture.image.multisampled {
            return Err(self.misuse(op, texture.subject()));
        }
        let is_read = op == ImageOp::Fetch;
        let coordinates = texture.arguments[1].value;
        let ty = self.type_of(coordinates).of(ScalarType::U32);
        self.call_accessor(
            texture.subject(),
            if is_read {
                Accessor::Texel
            } else {
                Accessor::SetTexel
            },
        );
        match texture
            .optional(Role::Offset)
            .filter(|&offset| self.words_of(offset) != Some([0; 4]))
        {
            None => self.reinterpreted(coordinates, ScalarType::U32, Bond::Loose)?,
            Some(offset) => {
                let own = self.type_of(coordinates).scalar;
                self.wanted_as(ty, own, |this| this.operand(coordinates, &[offset], Bond::Sum))?;
                put!(self.out, " + ", ty, '(');
                self.reinterpreted(offset, ScalarType::U32, Bond::Loose)?;
                put!(self.out, texture.image.arrayed.then_some(", 0u"), ')');
            }
        }
        if !is_read {
            put!(self.out, ", ");
            return self.last_argument(texture.arguments[2].value);
        }
        if texture.has_levels() || texture.image.multisampled {
            put!(self.out, ", ");
            self.uint_or_zero(if texture.has_levels() {
                texture.optional(Role::Level)
            } else {
                sample
            })?;
        }
        put!(self.out, ')');
        Ok(())
    }

    /// Writes all of an accessor that follows its name.
    pub(super) fn define_for_image(&mut self, id: ResourceId, image: &Image, accessor: Accessor) {
        let texture = self.texture(id, *image, &[]);
        if accessor == Accessor::Size {
            self.define_size(&texture);
        } else if accessor == Accessor::Level {
            let vector = Type::new(ScalarType::F32, texture.axes());
            let size = Type::new(ScalarType::F32, image.axes());
            put!(
                self.out,
                "(at: ",
                vector,
                ", b: ",
                vector,
                ", c: ",
                vector,
                ") -> f32 {\n"
            );
            put!(
                self.out,
                "    let size = ",
                size,
                "(textureDimensions(",
                self.symbols.resource(id),
                "));\n"
            );
            put!(
                self.out,
                if image.dimension == Dimension::Cube {
                    CUBE_LEVEL
                } else {
                    FLAT_LEVEL
                },
                "    return 0.5f * "
            );
            self.call_helper(Helper::Log2, Type::new(ScalarType::F32, 1));
            put!(self.out, "max(dot(dx, dx), dot(dy, dy)));\n}");
        } else {
            self.define_texel(&texture, accessor == Accessor::Texel);
        }
    }

    fn define_size(&mut self, texture: &Texture<'_>) {
        let name = self.symbols.resource(texture.id);
        let axes = texture.image.axes() - u8::from(texture.is_row);
        let ty = Type::new(ScalarType::U32, axes + u8::from(texture.image.arrayed));
        put!(
            self.out,
            '(',
            texture.has_levels().then_some("level: u32"),
            ") -> ",
            ty,
            " {\n"
        );
        if texture.has_levels() {
            put!(
                self.out,
                "    if level >= textureNumLevels(",
                name,
                ") { return ",
                ty,
                "(); }\n"
            );
        }
        put!(
            self.out,
            "    return ",
            ty,
            "(textureDimensions(",
            name,
            texture.has_levels().then_some(", level"),
            ')'
        );
        put!(self.out, texture.is_row.then_some(".x"));
        if texture.image.arrayed {
            put!(self.out, ", textureNumLayers(", name, ')');
        }
        put!(self.out, ");\n}");
    }

    fn define_texel(&mut self, texture: &Texture<'_>, is_read: bool) {
        let Image {
            scalar,
            arrayed,
            multisampled,
            ..
        } = texture.image;
        let name = self.symbols.resource(texture.id);
        let axes = texture.source_axes();
        let ty = Type::new(ScalarType::U32, axes + u8::from(arrayed));
        let texel = Type::new(scalar, 4);
        let level = (texture.has_levels() || multisampled).then_some(", level");

        put!(self.out, "(at: ", ty);
        if is_read {
            put!(self.out, level.map(|_| ", level: u32"), ") -> ", texel);
        } else {
            put!(self.out, ", value: ", texel, ')');
        }
        put!(self.out, " {\n    if ", (ty.width > 1).then_some("all"), "(at < ");
        self.call_accessor(texture.subject(), Accessor::Size);
        put!(self.out, texture.has_levels().then_some("level"), "))");
        if multisampled {
            put!(self.out, " && level < textureNumSamples(", name, ')');
        }

        put!(
            self.out,
            if is_read {
                " { return textureLoad("
            } else {
                " { textureStore("
            },
            name,
            ", "
        );
        put!(
            self.out,
            texture.is_row.then_some("vec2u("),
            "at",
            Lanes::of(Mask::run(0, axes)).within(ty.width)
        );
        put!(self.out, texture.is_row.then_some(", 0u)"));
        if arrayed {
            put!(self.out, ", at", Lanes::of(Mask::lane(axes)));
        }
        if !is_read {
            return put!(self.out, ", value); }\n}");
        }
        // A stray read has the alpha of a format that has none.
        let lacks_alpha = self
            .channels_of(texture.subject())
            .is_some_and(|channels| channels.bits.len() < 4);
        put!(
            self.out,
            level,
            "); }\n    return ",
            texel,
            if lacks_alpha { "(0, 0, 0, 1)" } else { "()" },
            ";\n}"
        );
    }
}
