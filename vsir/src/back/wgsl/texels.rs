//! Typed buffers and textures with atomics, which WebGPU lacks: storage buffers whose texels the code itself decodes.
//!
//! Where the format is a driver value, each accessor is a switch over all formats that suit the buffer's type.

use shader_common::{Dimension, DriverValueKind, ImageFormat, ScalarType};

use super::{
    Writer,
    demands::{Accessor, Subject},
    expression::UINT,
    helpers::Helper,
    text::{Indent, Lanes, Number, Uint, put},
};
use crate::{
    Result,
    back::{
        plan::{
            DriverLayout, Form,
            formats::{Channels, Encoding},
        },
        source::tree::Type,
    },
    ir::{Image, Mask, ResourceId, ResourceKind, Swizzle},
};

/// Far more than a device has buffers, and few enough to search.
const MOST_DRIVER_VALUES: usize = 1024;

/// The highest value of a channel's bits.
fn highest(encoding: Encoding, bits: u32) -> u32 {
    let is_signed = matches!(encoding, Encoding::Snorm | Encoding::Sint);
    u32::MAX >> (32 - bits + u32::from(is_signed))
}

fn float(value: u32) -> Number {
    Number(ScalarType::F32, (value as f32).to_bits())
}

/// Each channel's number, its first bit in the texel, and its width.
fn fields(channels: Channels) -> impl Iterator<Item = (u8, u32, u32)> {
    (0..).zip(channels.bits).scan(0, |next, (channel, &bits)| {
        *next += bits;
        Some((channel, *next - bits, bits))
    })
}

impl Writer<'_> {
    /// The channels of an image whose format is known.
    pub(super) fn channels_of(&self, subject: Subject) -> Option<Channels> {
        Channels::of(self.image_of(subject)?.1.format?)
    }

    /// Whether it is a typed buffer in which several texels may share a word.
    pub(super) fn has_small_texels(&self, id: ResourceId) -> bool {
        let subject = Subject::Resource(id);
        self.image_of(subject)
            .is_some_and(|(_, image)| image.dimension == Dimension::Buffer)
            && self
                .channels_of(subject)
                .is_none_or(|channels| channels.texel_bits() < 32)
    }

    /// Writes all of an accessor that follows its name.
    pub(super) fn define_for_texels(
        &mut self,
        id: ResourceId,
        image: &Image,
        accessor: Accessor,
    ) -> Result<()> {
        let subject = Subject::Resource(id);
        let texel = Type::new(image.scalar, 4);
        let result = if accessor == Accessor::Texel {
            put!(self.out, "(at: u32) -> ", texel, " {\n");
            Some(texel)
        } else if accessor == Accessor::SetTexel {
            put!(self.out, "(at: u32, value: ", texel, ") {\n");
            None
        } else {
            put!(self.out, "() -> u32 {\n");
            Some(UINT)
        };

        self.out.depth = 1;
        match self.channels_of(subject) {
            Some(channels) => self.for_format(subject, channels, accessor),
            None => self.for_any_format(id, image.scalar, accessor, result)?,
        }
        self.out.depth = 0;
        put!(self.out, '}');
        Ok(())
    }

    /// Whether it is a texture that is bound as a buffer.
    pub(super) fn is_flattened(&self, subject: Subject) -> bool {
        matches!(subject, Subject::Resource(id)
            if matches!(self.plan.resources[id.index()].form, Form::Image(image, Some(_)) if image.dimension != Dimension::Buffer))
    }

    /// As [`Self::define_for_texels`], for such a texture. Its texels are single words, row by row.
    pub(super) fn define_for_flattened(
        &mut self,
        id: ResourceId,
        image: &Image,
        accessor: Accessor,
    ) -> Result<()> {
        let subject = Subject::Resource(id);
        let is_row = matches!(self.plan.resource(id).kind, ResourceKind::Image(source) if source.dimension == Dimension::D1);
        let axes =
            Mask::run(0, image.axes() - u8::from(is_row)) | if image.arrayed { Mask::Z } else { Mask::NONE };
        let at = Type::new(ScalarType::U32, axes.count());
        let texel = Type::new(image.scalar, 4);

        if accessor == Accessor::Size {
            self.check_driver_values()?;
            let offset = self.demands.driver.place(
                DriverValueKind::ImageSize,
                Some(self.plan.resource(id).register),
                None,
            );
            put!(
                self.out,
                "() -> ",
                at,
                " {\n    return driver[",
                offset / DriverLayout::ROW_BYTES,
                ']',
                Lanes::of(axes)
            );
        } else if accessor == Accessor::Address {
            put!(self.out, "(at: ", at, ") -> u32 {\n    let size = ");
            self.call_accessor(subject, Accessor::Size);
            let number = [
                "at",
                "at.x + size.x * at.y",
                "at.x + size.x * (at.y + size.y * at.z)",
            ][usize::from(at.width) - 1];
            put!(
                self.out,
                ");\n    return select(0x80000000u, ",
                number,
                ", ",
                (at.width > 1).then_some("all"),
                "(at < size))"
            );
        } else if accessor == Accessor::Texel {
            put!(
                self.out,
                "(at: ",
                at,
                ") -> ",
                texel,
                " {\n    return ",
                texel,
                "(bitcast<",
                image.scalar,
                ">("
            );
            self.call_accessor(subject, Accessor::Word);
            self.call_accessor(subject, Accessor::Address);
            put!(self.out, "at))), 0, 0, 1)");
        } else {
            put!(self.out, "(at: ", at, ", value: ", texel, ") {\n    ");
            self.call_accessor(subject, Accessor::SetWord);
            self.call_accessor(subject, Accessor::Address);
            let word = self.words(subject).scalar;
            put!(self.out, "at), bitcast<", word, ">(value.x))");
        }
        put!(self.out, ";\n}");
        Ok(())
    }

    fn check_driver_values(&self) -> Result<()> {
        let fits = self.demands.driver.values().len() < MOST_DRIVER_VALUES;
        self.plan
            .options
            .target
            .demand(fits, "this many buffers of unknown format or size")
    }

    fn for_any_format(
        &mut self,
        id: ResourceId,
        scalar: ScalarType,
        accessor: Accessor,
        result: Option<Type>,
    ) -> Result<()> {
        self.check_driver_values()?;
        put!(self.out, "    switch ");
        self.driver_word(DriverValueKind::Format, Some(self.plan.resource(id).register));
        put!(self.out, " {\n");
        self.out.depth = 3;
        for (ImageFormat(number), channels) in
            Channels::all().filter(|(_, channels)| channels.scalar() == scalar)
        {
            put!(self.out, "        case ", Uint(number), " {\n");
            self.for_format(Subject::Resource(id), channels, accessor);
            put!(self.out, "        }\n");
        }
        put!(self.out, "        default {}\n    }\n");
        if let Some(result) = result {
            put!(self.out, "    return ", result, "();\n");
        }
        Ok(())
    }

    fn for_format(&mut self, subject: Subject, channels: Channels, accessor: Accessor) {
        let bits = channels.texel_bits();
        if accessor == Accessor::Size {
            put!(self.out, Indent, "return ");
            self.put_length(subject);
            put!(
                self.out,
                if bits < 32 { " * " } else { " / " },
                Uint(bits.max(32) / bits.min(32)),
                ";\n"
            );
            return;
        }

        // No buffer has 2^29 texels of several words, so a higher number can be cut before it overflows.
        put!(self.out, Indent, "let place = ");
        match bits {
            ..32 => put!(self.out, "at / ", Uint(32 / bits)),
            32 => put!(self.out, "at"),
            _ => put!(self.out, "min(at, 0x20000000u) * ", Uint(bits / 32)),
        }
        put!(self.out, ";\n");
        if bits < 32 {
            put!(
                self.out,
                Indent,
                "let offset = at % ",
                Uint(32 / bits),
                " * ",
                Uint(bits),
                ";\n"
            );
        }
        if accessor == Accessor::Texel {
            self.decode(subject, channels);
        } else {
            self.encode(subject, channels);
        }
    }

    fn decode(&mut self, subject: Subject, channels: Channels) {
        let scalar = channels.scalar();
        let words = channels.whole_word_bytes() / 4;
        put!(
            self.out,
            Indent,
            "let word = bitcast<",
            Type::new(ScalarType::U32, words as u8),
            ">("
        );
        let all = Mask::run(0, words as u8);
        self.call_accessor(
            subject,
            if words == 1 {
                Accessor::Word
            } else {
                Accessor::Load(all)
            },
        );
        put!(
            self.out,
            "place))",
            (channels.texel_bits() < 32).then_some(" >> offset"),
            ";\n"
        );

        put!(self.out, Indent, "return ", Type::new(scalar, 4), '(');
        for (channel, first, bits) in fields(channels) {
            put!(self.out, (channel > 0).then_some(", "));
            let word = || Lanes(Swizzle::splat((first / 32) as u8), 1).within(words as u8);
            if bits == 32 {
                put!(self.out, "bitcast<", scalar, ">(word", word(), ')');
                continue;
            }
            let (before, signed, after) = match channels.encoding {
                Encoding::Uint => ("", false, None),
                Encoding::Sint => ("", true, None),
                Encoding::Unorm => ("f32(", false, Some("")),
                Encoding::Snorm => ("max(f32(", true, Some(", -1.0f)")),
                Encoding::Float => {
                    self.call_helper(Helper::FromHalf, Type::new(scalar, 1));
                    ("", false, None)
                }
            };
            let own = if signed { ScalarType::I32 } else { ScalarType::U32 };
            put!(
                self.out,
                before,
                "extractBits(bitcast<",
                own,
                ">(word",
                word(),
                "), ",
                Uint(first % 32),
                ", ",
                Uint(bits),
                ')'
            );
            if let Some(after) = after {
                put!(self.out, ") / ", float(highest(channels.encoding, bits)), after);
            } else if channels.encoding == Encoding::Float {
                // The small floats are halves without their sign and their lowest bits.
                put!(self.out, " << ", Uint(15_u32.saturating_sub(bits)), ')');
            }
        }
        for channel in channels.bits.len()..4 {
            put!(self.out, ", ", scalar, if channel == 3 { "(1)" } else { "()" });
        }
        put!(self.out, ");\n");
    }

    fn encode(&mut self, subject: Subject, channels: Channels) {
        let texel_bits = channels.texel_bits();
        let word_type = self.words(subject).scalar;
        for word in 0..texel_bits.div_ceil(32) {
            put!(self.out, Indent);
            if texel_bits < 32 {
                self.call_accessor(subject, Accessor::SetBits);
                put!(self.out, "place, (");
            } else {
                self.call_accessor(subject, Accessor::SetWord);
                put!(self.out, "place + ", Uint(word), ", bitcast<", word_type, ">(");
            }
            for (channel, first, bits) in fields(channels).filter(|&(_, first, _)| first / 32 == word) {
                put!(self.out, (first % 32 != 0).then_some(" | "), '(');
                self.encode_channel(channel, bits, channels.encoding);
                put!(self.out, " << ", Uint(first % 32), ')');
            }
            put!(self.out, ')');
            if texel_bits < 32 {
                put!(self.out, ", offset, ", Uint(texel_bits));
            }
            put!(self.out, ");\n");
        }
    }

    /// Writes a channel's bits. Values outside its range are clamped, as Direct3D does.
    fn encode_channel(&mut self, channel: u8, bits: u32, encoding: Encoding) {
        let lane = || Lanes(Swizzle::splat(channel), 1);
        if bits == 32 {
            return put!(self.out, "bitcast<u32>(value", lane(), ')');
        }
        let top = highest(encoding, bits);
        put!(self.out, "extractBits(");
        match encoding {
            Encoding::Uint => put!(self.out, "min(value", lane(), ", ", Uint(top), ')'),
            Encoding::Sint => put!(
                self.out,
                "bitcast<u32>(clamp(value",
                lane(),
                ", -",
                top + 1,
                "i, ",
                top,
                "i))"
            ),
            Encoding::Unorm | Encoding::Snorm => {
                put!(self.out, "bitcast<u32>(clamp(");
                self.call_helper(Helper::ToSigned, Type::new(ScalarType::I32, 1));
                let lowest = if encoding == Encoding::Snorm { top } else { 0 };
                put!(
                    self.out,
                    "round(value",
                    lane(),
                    " * ",
                    float(top),
                    ")), -",
                    lowest,
                    "i, ",
                    top,
                    "i))"
                );
            }
            Encoding::Float => {
                self.call_helper(Helper::NearestHalf, UINT);
                if bits == 16 {
                    put!(self.out, "value", lane(), ')');
                } else {
                    put!(
                        self.out,
                        "select(value",
                        lane(),
                        ", 0.0f, value",
                        lane(),
                        " < 0.0f)) >> ",
                        Uint(15 - bits)
                    );
                }
            }
        }
        put!(self.out, ", 0u, ", Uint(bits), ')');
    }
}
