//! `STAT` beside shader model 4 or 5 code: fxc's counts. Beside DXIL the same tag holds a
//! [program](super::program).

use crate::{
    Part, Result, Tag,
    bytes::{Writer, all_words, padded_words},
};

/// How many words shader model 4 compilers write.
const BASIC_WORDS: usize = 29;
const KNOWN_WORDS: usize = 37;

macro_rules! statistics {
    ($($name:ident: $what:literal,)*) => {
        model! {
            /// The `STAT` part. Most fields count the instructions of one kind.
            #[derive(Default)]
            pub struct Statistics {
                $(#[doc = $what] pub $name: u32,)*
                /// Whether the fields from `gs_instances` on are stored even if they are all 0.
                pub extended: bool,
                /// Words after the known ones.
                pub further: Vec<u32>,
            }
        }

        impl Statistics {
            fn from_words([$($name),*]: [u32; KNOWN_WORDS], extended: bool, further: Vec<u32>) -> Self {
                Self { $($name,)* extended, further }
            }

            fn to_words(&self) -> [u32; KNOWN_WORDS] {
                [$(self.$name),*]
            }
        }
    };
}

statistics! {
    instructions: "All instructions.",
    temp_registers: "Temporary registers.",
    defines: "Constant definitions.",
    declarations: "Declarations of inputs and outputs.",
    float: "Floating-point arithmetic.",
    int: "Signed integer arithmetic.",
    uint: "Unsigned integer arithmetic.",
    static_flow: "Static flow control.",
    dynamic_flow: "Dynamic flow control.",
    macros: "Macro instructions.",
    temp_arrays: "Registers in temporary arrays.",
    array_accesses: "Uses of temporary arrays.",
    cut: "`cut`.",
    emit: "`emit`.",
    sample: "Ordinary texture samples.",
    load: "Texture loads.",
    sample_compare: "Samples with a comparison.",
    sample_bias: "Samples with a bias.",
    sample_gradient: "Samples with gradients.",
    mov: "`mov`.",
    movc: "`movc`.",
    conversion: "Conversions between types.",
    word_22: "Its meaning is not known.",
    input_primitive: "The input primitive, as `D3D_PRIMITIVE`.",
    gs_topology: "A geometry shader's output topology, as `D3D_PRIMITIVE_TOPOLOGY`.",
    gs_max_vertices: "The most vertices that a geometry shader emits.",
    word_26: "Its meaning is not known.",
    word_27: "Its meaning is not known.",
    word_28: "Its meaning is not known.",
    gs_instances: "A geometry shader's instances.",
    control_points: "A patch's control points.",
    hs_output_primitive: "The tessellator's output, as `D3D_TESSELLATOR_OUTPUT_PRIMITIVE`.",
    hs_partitioning: "The tessellator's spacing, as `D3D_TESSELLATOR_PARTITIONING`.",
    domain: "The tessellator's domain, as `D3D_TESSELLATOR_DOMAIN`.",
    barriers: "Barriers.",
    atomics: "Atomic operations.",
    stores: "Stores.",
}

impl Statistics {
    /// Reads the part.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        let basic = part.table(0, BASIC_WORDS as u32, 4, "the list of counts")?;
        let further = all_words(part.data.get(4 * KNOWN_WORDS..).unwrap_or_default());
        Ok(Self::from_words(
            padded_words(part.data),
            part.data.len() > basic.len(),
            further,
        ))
    }

    /// The part's data.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (mut out, words) = (Writer::new(Tag::STAT), self.to_words());
        let is_basic =
            !self.extended && self.further.is_empty() && words[BASIC_WORDS..].iter().all(|&word| word == 0);
        out.words(if is_basic { &words[..BASIC_WORDS] } else { &words });
        out.words(&self.further);
        out.finish()
    }
}
