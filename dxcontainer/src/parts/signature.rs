//! Input, output and patch constant signatures.
//!
//! The part is an element count, the offset of the elements, the elements, and their names.
//! [`SignatureView`] borrows it; [`Signature`] owns it and can be written.

use shader_common::{Limit, Limits, ScalarType, open_enum};

use crate::{
    Container, ErrorKind, Name, Part, Result, Tag,
    bytes::{Budget, Writer, padded_words, words},
};

open_enum! {
    /// What an element means to the pipeline (`D3D_NAME`).
    ///
    /// fxc stores `NONE` for a pixel shader's outputs; see [`Element::effective_system_value`].
    pub struct SystemValue(u32) {
        NONE = 0 => "none",
        POSITION = 1 => "position",
        CLIP_DISTANCE = 2 => "clip_distance",
        CULL_DISTANCE = 3 => "cull_distance",
        RENDER_TARGET_ARRAY_INDEX = 4 => "render_target_array_index",
        VIEWPORT_ARRAY_INDEX = 5 => "viewport_array_index",
        VERTEX_ID = 6 => "vertex_id",
        PRIMITIVE_ID = 7 => "primitive_id",
        INSTANCE_ID = 8 => "instance_id",
        IS_FRONT_FACE = 9 => "is_front_face",
        SAMPLE_INDEX = 10 => "sample_index",
        QUAD_EDGE_TESS_FACTOR = 11 => "quad_edge_tess_factor",
        QUAD_INSIDE_TESS_FACTOR = 12 => "quad_inside_tess_factor",
        TRI_EDGE_TESS_FACTOR = 13 => "tri_edge_tess_factor",
        TRI_INSIDE_TESS_FACTOR = 14 => "tri_inside_tess_factor",
        LINE_DETAIL_TESS_FACTOR = 15 => "line_detail_tess_factor",
        LINE_DENSITY_TESS_FACTOR = 16 => "line_density_tess_factor",
        BARYCENTRICS = 23 => "barycentrics",
        SHADING_RATE = 24 => "shading_rate",
        CULL_PRIMITIVE = 25 => "cull_primitive",
        TARGET = 64 => "target",
        DEPTH = 65 => "depth",
        COVERAGE = 66 => "coverage",
        DEPTH_GREATER_EQUAL = 67 => "depth_greater_equal",
        DEPTH_LESS_EQUAL = 68 => "depth_less_equal",
        STENCIL_REF = 69 => "stencil_ref",
        INNER_COVERAGE = 70 => "inner_coverage",
    }
}

/// The semantics that fxc leaves to the name.
const NAMED_ONLY: [(&str, SystemValue); 7] = [
    ("SV_Target", SystemValue::TARGET),
    ("SV_Depth", SystemValue::DEPTH),
    ("SV_Coverage", SystemValue::COVERAGE),
    ("SV_DepthGreaterEqual", SystemValue::DEPTH_GREATER_EQUAL),
    ("SV_DepthLessEqual", SystemValue::DEPTH_LESS_EQUAL),
    ("SV_StencilRef", SystemValue::STENCIL_REF),
    ("SV_InnerCoverage", SystemValue::INNER_COVERAGE),
];

open_enum! {
    /// The type of an element's components (`D3D_REGISTER_COMPONENT_TYPE`).
    pub struct ComponentType(u32) {
        UNKNOWN = 0 => "unknown",
        U32 = 1 => "u32",
        I32 = 2 => "i32",
        F32 = 3 => "f32",
        U16 = 4 => "u16",
        I16 = 5 => "i16",
        F16 = 6 => "f16",
        U64 = 7 => "u64",
        I64 = 8 => "i64",
        F64 = 9 => "f64",
    }
}

impl ComponentType {
    /// The same type in the shared vocabulary, unless it is unknown.
    #[inline]
    pub const fn scalar(self) -> Option<ScalarType> {
        Some(match self {
            Self::U32 => ScalarType::U32,
            Self::I32 => ScalarType::I32,
            Self::F32 => ScalarType::F32,
            Self::U16 => ScalarType::U16,
            Self::I16 => ScalarType::I16,
            Self::F16 => ScalarType::F16,
            Self::U64 => ScalarType::U64,
            Self::I64 => ScalarType::I64,
            Self::F64 => ScalarType::F64,
            _ => return None,
        })
    }
}

open_enum! {
    /// The least precision that a driver may use (`D3D_MIN_PRECISION`).
    pub struct MinPrecision(u32) {
        DEFAULT = 0 => "default",
        F16 = 1 => "f16",
        F2_8 = 2 => "f2_8",
        I16 = 4 => "i16",
        U16 = 5 => "u16",
        ANY_16 = 0xf0 => "any16",
        ANY_10 = 0xf1 => "any10",
    }
}

shader_common::named_enum! {
    /// Which of a shader's signatures this is.
    pub enum SignatureKind {
        Input = "input",
        Output = "output",
        /// A hull shader's output and a domain shader's input; a mesh shader's per-primitive output.
        PatchConstant = "patch_constant",
    }
}

shader_common::named_enum! {
    /// Which fields an element's record has. With the kind, this decides the tag.
    pub enum Layout {
        /// `ISGN`, `OSGN` and `PCSG`.
        Basic = "basic",
        /// `OSG5`, which adds the stream.
        Streams = "streams",
        /// `ISG1`, `OSG1` and `PSG1`, which add the stream and the minimum precision.
        Full = "full",
    }
}

shader_common::named_enum! {
    /// What fills the part up to a multiple of four bytes.
    pub enum Padding {
        /// 0xAB, as fxc writes.
        Fxc = "fxc",
        /// Zeros, as DXC writes since 1.7.
        Zeros = "zeros",
        /// Nothing, as in older DXC: later parts are then not aligned.
        None = "none",
    }
}

/// The byte that fxc pads with.
pub(crate) const FXC_PADDING: u8 = 0xab;

impl Layout {
    const fn stride(self) -> usize {
        match self {
            Self::Basic => 24,
            Self::Streams => 28,
            Self::Full => 32,
        }
    }
}

const TAGS: [(Tag, SignatureKind, Layout); 7] = [
    (Tag::ISGN, SignatureKind::Input, Layout::Basic),
    (Tag::OSGN, SignatureKind::Output, Layout::Basic),
    (Tag::PCSG, SignatureKind::PatchConstant, Layout::Basic),
    (Tag::OSG5, SignatureKind::Output, Layout::Streams),
    (Tag::ISG1, SignatureKind::Input, Layout::Full),
    (Tag::OSG1, SignatureKind::Output, Layout::Full),
    (Tag::PSG1, SignatureKind::PatchConstant, Layout::Full),
];

#[inline]
fn classify(tag: Tag) -> Option<(SignatureKind, Layout)> {
    TAGS.iter().find(|row| row.0 == tag).map(|row| (row.1, row.2))
}

impl SignatureKind {
    /// The kind of signature that a part with this tag holds, if it holds one.
    #[inline]
    pub fn of(tag: Tag) -> Option<Self> {
        classify(tag).map(|(kind, _)| kind)
    }
}

model! {
    /// One semantic and the register lanes that carry it. `N` is `String`, or [`Name`] in a view.
    #[derive(Copy, Default)]
    pub struct Element<N = String> {
        /// The semantic without its index, such as `TEXCOORD`.
        pub semantic: N,
        /// The semantic's index.
        pub semantic_index: u32,
        /// The system value, as stored.
        pub system_value: SystemValue,
        /// The type of each lane.
        pub component_type: ComponentType,
        /// The register. Depth, coverage and the like have none.
        pub register: Option<u32>,
        /// The lanes that it occupies; bit 0 is x.
        pub mask: u8,
        /// On an input, the lanes that are always read. On an output, those **never** written.
        pub usage_mask: u8,
        /// The geometry stream.
        pub stream: u32,
        /// The least precision allowed.
        pub min_precision: MinPrecision,
    }

    /// An owned signature.
    pub struct Signature {
        /// Input, output or patch constant.
        pub kind: SignatureKind,
        /// The record's form. A larger one is written if the elements need it.
        pub layout: Layout,
        /// How the part ends.
        pub padding: Padding,
        /// The elements, in order.
        pub elements: Vec<Element>,
    }
}

impl AsRef<[u8]> for Name<'_> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<N: AsRef<[u8]>> Element<N> {
    /// The system value, also where fxc leaves it to the semantic: `SV_Target`, `SV_Depth` and the like.
    #[inline]
    pub fn effective_system_value(&self) -> SystemValue {
        if self.system_value != SystemValue::NONE {
            return self.system_value;
        }
        let named = NAMED_ONLY
            .iter()
            .find(|row| row.0.as_bytes().eq_ignore_ascii_case(self.semantic.as_ref()));
        named.map_or(SystemValue::NONE, |row| row.1)
    }

    fn with_semantic<M>(&self, semantic: M) -> Element<M> {
        Element {
            semantic,
            semantic_index: self.semantic_index,
            system_value: self.system_value,
            component_type: self.component_type,
            register: self.register,
            mask: self.mask,
            usage_mask: self.usage_mask,
            stream: self.stream,
            min_precision: self.min_precision,
        }
    }
}

/// A signature whose elements and names are all in bounds. It allocates nothing.
#[derive(Clone, Copy, Debug)]
pub struct SignatureView<'a> {
    part: Part<'a>,
    kind: SignatureKind,
    layout: Layout,
    records: &'a [u8],
    count: usize,
}

impl<'a> SignatureView<'a> {
    /// Reads a part with any of the seven signature tags.
    #[inline(always)]
    pub fn parse(part: Part<'a>) -> Result<Self> {
        let Some((kind, layout)) = classify(part.tag) else {
            return Err(part.error(
                0,
                ErrorKind::WrongPart {
                    tag: part.tag,
                    expected: "a signature",
                },
            ));
        };
        let [count, offset] = part.read(0, "the header", words)?;
        let records = part.table(offset as usize, count, layout.stride(), "the element table")?;
        Limits::DEFAULT.check(Limit::Registers, count as usize)?;
        let view = Self {
            part,
            kind,
            layout,
            records,
            count: count as usize,
        };
        // In a part too short for an overlong name, every name that starts before the last NUL is sound.
        let last_nul = part
            .data
            .iter()
            .rposition(|&byte| byte == 0)
            .filter(|_| part.data.len() <= Name::MAX_LEN);
        for record in view.each_record() {
            let [name] = padded_words(view.split_stream(record).0);
            if last_nul.is_none_or(|last| name as usize > last) {
                part.name(name)?;
            }
        }
        Ok(view)
    }

    /// A container's signature of this kind, under whichever tag. It is empty if there is no such part.
    #[inline(always)]
    pub fn of(container: &Container<'a>, kind: SignatureKind) -> Result<Self> {
        match container
            .parts()
            .find(|part| SignatureKind::of(part.tag) == Some(kind))
        {
            Some(part) => Self::parse(part),
            None => Ok(Self {
                part: Part::new(Tag([0; 4]), &[]),
                kind,
                layout: Layout::Basic,
                records: &[],
                count: 0,
            }),
        }
    }

    /// Input, output or patch constant.
    #[inline]
    pub const fn kind(&self) -> SignatureKind {
        self.kind
    }

    /// How many elements there are.
    #[inline]
    pub const fn len(&self) -> usize {
        self.count
    }

    /// Whether there is no element.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// The element at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Element<Name<'a>>> {
        self.element(self.each_record().nth(index)?).ok()
    }

    /// The elements, in order.
    #[inline]
    pub fn elements(&self) -> impl Iterator<Item = Element<Name<'a>>> + Clone + use<'a> {
        let view = *self;
        self.each_record()
            .map_while(move |record| view.element(record).ok())
    }

    /// Unlike `chunks_exact`, this does not divide.
    #[inline]
    fn each_record(&self) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        let (mut rest, stride) = (self.records, self.layout.stride());
        std::iter::from_fn(move || rest.split_off(..stride))
    }

    #[inline]
    fn split_stream<'r>(&self, record: &'r [u8]) -> (&'r [u8], u32) {
        match words(record) {
            Ok((rest, [stream])) if self.layout != Layout::Basic => (rest, stream),
            _ => (record, 0),
        }
    }

    #[inline(always)]
    fn element(&self, record: &[u8]) -> Result<Element<Name<'a>>> {
        let (record, stream) = self.split_stream(record);
        let [
            name,
            semantic_index,
            system_value,
            component_type,
            register,
            masks,
            precision,
        ] = padded_words(record);
        Ok(Element {
            semantic: self.part.name(name)?,
            semantic_index,
            system_value: SystemValue(system_value),
            component_type: ComponentType(component_type),
            register: (register != u32::MAX).then_some(register),
            mask: masks as u8,
            usage_mask: (masks >> 8) as u8,
            stream,
            min_precision: MinPrecision(precision),
        })
    }

    /// An owned copy.
    pub fn to_signature(&self) -> Result<Signature> {
        let mut budget = Budget::new(self.part);
        let elements = self
            .elements()
            .map(|element| Ok(element.with_semantic(budget.string(element.semantic)?)));
        let padding = match self.part.data {
            data if !data.len().is_multiple_of(4) => Padding::None,
            [.., 0, 0] if !self.is_empty() => Padding::Zeros,
            _ => Padding::Fxc,
        };
        Ok(Signature {
            kind: self.kind,
            layout: self.layout,
            padding,
            elements: elements.collect::<Result<_>>()?,
        })
    }
}

impl Signature {
    /// A signature as fxc would write it, in the smallest layout that holds the elements.
    pub fn new(kind: SignatureKind, elements: Vec<Element>) -> Self {
        let mut signature = Self {
            kind,
            layout: Layout::Basic,
            padding: Padding::Fxc,
            elements,
        };
        signature.layout = signature.written_form().1;
        signature
    }

    /// Reads a part with any of the seven signature tags.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        SignatureView::parse(part)?.to_signature()
    }

    /// The tag that [`to_bytes`](Self::to_bytes) writes for.
    pub fn tag(&self) -> Tag {
        self.written_form().0
    }

    fn written_form(&self) -> (Tag, Layout) {
        let needs = |element: &Element| match element {
            Element {
                min_precision: MinPrecision(1..),
                ..
            } => Layout::Full,
            Element { stream: 1.., .. } => Layout::Streams,
            _ => Layout::Basic,
        };
        let least = self.elements.iter().map(needs).fold(self.layout, Layout::max);
        // Every kind has a row with the full layout, so one always matches.
        let row = TAGS
            .iter()
            .find(|row| row.1 == self.kind && row.2 >= least)
            .unwrap_or(&TAGS[4]);
        (row.0, row.2)
    }

    /// The part's data. Equal names share one string.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (tag, layout) = self.written_form();
        let mut out = Writer::new(tag);
        out.words(&[self.elements.len() as u32, 8]);
        let table = out.reserve(self.elements.len(), layout.stride());
        for (index, element) in self.elements.iter().enumerate() {
            let record = [
                element.stream,
                out.shared_name(&element.semantic)?,
                element.semantic_index,
                element.system_value.0,
                element.component_type.0,
                element.register.unwrap_or(u32::MAX),
                u32::from_le_bytes([element.mask, element.usage_mask, 0, 0]),
                element.min_precision.0,
            ];
            let first = usize::from(layout == Layout::Basic);
            out.patch(
                table + index * layout.stride(),
                &record[first..][..layout.stride() / 4],
            );
        }
        match self.padding {
            Padding::Fxc => out.align(FXC_PADDING),
            Padding::Zeros => out.align(0),
            Padding::None => {}
        }
        out.finish()
    }
}
