//! Accesses to buffers and shared memory.
//!
//! Either is one array of words. WGSL may send a stray access to any word of it, so each goes through an accessor
//! that gives 0, or does nothing. In a template, `$B` is the array, `$P` its length, `$L` the count of words, `$U`
//! their size and `$W` their type.

use shader_common::{Dimension, ScalarType};

use super::{
    Writer,
    demands::{Accessor, Subject},
    expression::{Bond, UINT},
    lacks,
    text::{Lanes, Uint, put},
};
use crate::{
    Error, Result,
    back::{
        plan::{Form, scan::Use},
        source::tree::{Argument, ExpressionId, Object, Type, Value},
    },
    ir::{AtomicOp, Buffer, Mask, MemoryOp, Op, ResourceKind, SharedMemory, Swizzle, Word},
};

/// The words of a buffer, or of shared memory.
#[derive(Clone, Copy)]
pub(super) struct Words {
    pub scalar: ScalarType,
    pub is_atomic: bool,
    /// The words of an element; 0 if there are no elements.
    stride: u32,
    /// The bytes of a word.
    pub unit: u32,
    /// Two 16-bit words share each item of the array. In shared memory each has its own.
    is_paired: bool,
}

/// A stray element gets a number that no word has, to which a few more can be added.
const ADDRESS: &str = "(element: u32, offset: u32) -> u32 {
    return select(0x80000000u, element * $S + offset / $U, element < $L / $S);
}";

const WORD: &str = "(at: u32) -> $W {
    if at < $L { return $R; }
    return $W();
}";

const SET_WORD: &str = "(at: u32, value: $W) {
    if at < $L { $A; }
}";

/// `$O` is the function.
const ATOMIC: &str = "(at: u32, value: u32) -> u32 {
    if at < $L { return bitcast<u32>($O(&$B[at], bitcast<$W>(value))); }
    return 0u;
}";

/// The word becomes `$O`, a function of `old`. WGSL's exchange may fail for no reason.
const ATOMIC_BY_EXCHANGE: &str = " -> u32 {
    if at >= $P { return 0u; }
    var old = bitcast<u32>(atomicLoad(&$B[at]));
    loop {
        let result = atomicCompareExchangeWeak(&$B[at], bitcast<$W>(old), bitcast<$W>($O));
        if result.exchanged { break; }
        old = bitcast<u32>(result.old_value);
    }
    return old;
}";

const ROW: &str = "(at: u32) -> vec4<$W> {
    return select(vec4<$W>(), $B[min(at, $L - 1u)], at < $L);
}";

impl Writer<'_> {
    /// What an operand names, and its swizzle.
    pub(super) fn subject(&self, object: ExpressionId) -> Result<(Subject, Swizzle)> {
        if let Value::Object(Object::Resource { id, .. }, swizzle) = self.tree[object].value {
            Ok((Subject::Resource(id), swizzle))
        } else if let Value::Object(Object::Shared(id), swizzle) = self.tree[object].value {
            Ok((Subject::Shared(id), swizzle))
        } else {
            Err(Error::invalid("an operand is no resource"))
        }
    }

    #[cold]
    pub(super) fn misuse(&self, op: impl Into<Op>, subject: Subject) -> Error {
        let op = op.into();
        Error::invalid(match subject {
            Subject::Resource(id) => {
                format!(
                    "`{op}` does not suit what {} is declared as",
                    self.plan.resource(id).register
                )
            }
            Subject::Shared(_) => format!("`{op}` does not suit shared memory"),
        })
    }

    pub(super) fn words(&self, subject: Subject) -> Words {
        let (how, layout, plain, needs_atomics) = match subject {
            Subject::Shared(id) => {
                let SharedMemory { stride, word, .. } = self.plan.declarations.shared[id.index()];
                let plain = if word == Word::Bits32 {
                    self.tree.shared[id.index()]
                } else {
                    ScalarType::U32
                };
                (
                    self.plan.scan.shared[id.index()],
                    Buffer { stride, word },
                    plain,
                    false,
                )
            }
            Subject::Resource(id) => {
                let resource = self.plan.resource(id);
                let layout = if let ResourceKind::Buffer(buffer) = resource.kind {
                    buffer
                } else {
                    Buffer::default()
                };
                // Only atomics are sure to see other workgroups' writes, or to leave the rest of a word alone.
                let needs_atomics = resource.coherent
                    || resource.volatile
                    || layout.word == Word::Bits16
                    || self.has_small_texels(id);
                (self.plan.use_of(id), layout, ScalarType::U32, needs_atomics)
            }
        };
        let is_atomic = how.intersects(Use::ATOMIC) || needs_atomics && how.contains(Use::WRITTEN);
        let is_signed = how.contains(Use::SIGNED_ATOMIC) && !how.contains(Use::UNSIGNED_ATOMIC);
        let scalar = match (is_atomic, is_signed) {
            (false, _) => plain,
            (true, true) => ScalarType::I32,
            (true, false) => ScalarType::U32,
        };
        let unit = layout.word.bytes();
        Words {
            scalar,
            is_atomic,
            stride: layout.stride / unit,
            unit,
            is_paired: unit == 2 && matches!(subject, Subject::Resource(_)),
        }
    }

    pub(super) fn put_subject(&mut self, subject: Subject) {
        match subject {
            Subject::Resource(id) => put!(self.out, self.symbols.resource(id)),
            Subject::Shared(id) => put!(self.out, "shared", id.0),
        }
    }

    /// Writes the length of its array.
    pub(super) fn put_length(&mut self, subject: Subject) {
        match subject {
            Subject::Shared(id) => {
                let memory = &self.plan.declarations.shared[id.index()];
                put!(self.out, Uint(memory.bytes / memory.word.bytes()))
            }
            Subject::Resource(id) if let Form::Rows(rows) = self.plan.resources[id.index()].form => {
                put!(self.out, Uint(rows))
            }
            Subject::Resource(id) => put!(self.out, "arrayLength(&", self.symbols.resource(id), ')'),
        }
    }

    fn put_accessor(&mut self, subject: Subject, accessor: Accessor) {
        put!(self.out, accessor.key().1);
        if let Accessor::Load(words) | Accessor::Store(words) = accessor {
            put!(self.out, words);
        } else if let Accessor::Atomic(op) = accessor {
            put!(self.out, Op::from(op).info().name);
        }
        put!(self.out, '_');
        self.put_subject(subject);
    }

    /// Writes an accessor's name and the bracket after it.
    pub(super) fn call_accessor(&mut self, subject: Subject, accessor: Accessor) {
        self.demands.accessor(subject, accessor);
        self.put_accessor(subject, accessor);
        put!(self.out, '(');
    }

    /// A buffer of words, or shared memory.
    fn plain_memory(&self, op: impl Into<Op>, object: ExpressionId) -> Result<(Subject, Swizzle)> {
        let (subject, swizzle) = self.subject(object)?;
        match subject {
            Subject::Shared(_) if self.plan.stage != shader_common::Stage::Compute => {
                Err(Error::invalid("only a compute shader has shared memory"))
            }
            Subject::Resource(id) if !matches!(self.plan.resource(id).kind, ResourceKind::Buffer(_)) => {
                Err(self.misuse(op, subject))
            }
            Subject::Resource(_) | Subject::Shared(_) if self.words(subject).unit == 8 => {
                Err(lacks("64-bit integers"))
            }
            Subject::Resource(_) | Subject::Shared(_) => Ok((subject, swizzle)),
        }
    }

    /// Writes the number of the word that is `skipped` words after a byte of an element.
    fn address(&mut self, subject: Subject, [element, byte]: [ExpressionId; 2], skipped: u8) -> Result<()> {
        let Words { stride, unit, .. } = self.words(subject);
        let fixed = self
            .words_of(byte)
            .map(|words| words[0] / unit + u32::from(skipped));
        if stride != 0 {
            self.call_accessor(subject, Accessor::Address);
            self.reinterpreted(element, ScalarType::U32, Bond::Loose)?;
            put!(self.out, ", ");
            match fixed {
                Some(word) => put!(self.out, Uint(word.saturating_mul(unit))),
                None => self.reinterpreted(byte, ScalarType::U32, Bond::Last)?,
            }
            put!(self.out, ')');
        } else if let Some(word) = fixed {
            put!(self.out, Uint(word));
        } else {
            self.reinterpreted(byte, ScalarType::U32, Bond::Product)?;
            put!(self.out, " / ", Uint(unit));
        }
        if fixed.is_none() && skipped != 0 {
            put!(self.out, " + ", Uint(skipped.into()));
        }
        Ok(())
    }

    pub(super) fn memory(&mut self, op: MemoryOp, arguments: &[Argument], ty: Type) -> Result<()> {
        let (subject, swizzle) = self.plain_memory(op, arguments[0].value)?;
        let words = self.words(subject);
        let place = || [arguments[1].value, arguments[2].value];
        // The words that are touched, counted from the first of them.
        let touched = |width| {
            let all = swizzle.lanes_at(Mask::run(0, width));
            let skipped = all.lanes().next().unwrap_or(0);
            (skipped, Mask::from_bits(all.bits() >> skipped))
        };
        match op {
            MemoryOp::Load => self.wanted_as(ty, words.scalar, |this| {
                let (skipped, mask) = touched(ty.width);
                let rank = |at| Some((mask & Mask::run(0, swizzle.at(at).wrapping_sub(skipped))).count());
                this.gathered(
                    ty.of(words.scalar),
                    [0, 1, 2, 3].map(rank),
                    mask.count(),
                    |this| {
                        this.call_accessor(
                            subject,
                            if mask == Mask::X {
                                Accessor::Word
                            } else {
                                Accessor::Load(mask)
                            },
                        );
                        this.address(subject, place(), skipped)?;
                        put!(this.out, ')');
                        Ok(())
                    },
                )
            })?,
            MemoryOp::Store => {
                let (skipped, mask) = touched(self.type_of(arguments[3].value).width);
                self.call_accessor(
                    subject,
                    if mask == Mask::X {
                        Accessor::SetWord
                    } else {
                        Accessor::Store(mask)
                    },
                );
                self.address(subject, place(), skipped)?;
                put!(self.out, ", ");
                self.reinterpreted(arguments[3].value, words.scalar, Bond::Last)?;
                put!(self.out, ')');
            }
            MemoryOp::BufferSize => {
                self.call_accessor(subject, Accessor::Size);
                put!(self.out, ')');
            }
        }
        Ok(())
    }

    pub(super) fn atomic(&mut self, op: AtomicOp, arguments: &[Argument], ty: Type) -> Result<()> {
        let (subject, _) = self.subject(arguments[0].value)?;
        let image = self.image_of(subject).map(|(_, image)| image);
        let is_texture = image.is_some_and(|image| image.dimension != Dimension::Buffer);
        if is_texture && !self.is_flattened(subject) {
            return Err(if self.plan.options.textures_as_buffers {
                lacks("atomics on multisampled or cube images")
            } else {
                Error::needs_option(
                    "WebGPU has atomics on buffers, but not on textures",
                    "textures_as_buffers",
                )
            });
        }
        if image.is_none() {
            self.plain_memory(op, arguments[0].value)?;
        } else if self
            .channels_of(subject)
            .is_none_or(|channels| channels.bits != [32])
        {
            return Err(Error::invalid("atomics need a format of one 32-bit channel"));
        }

        self.wanted_as(ty, UINT.scalar, |this| {
            this.call_accessor(subject, Accessor::Atomic(op));
            if is_texture {
                this.call_accessor(subject, Accessor::Address);
                this.reinterpreted(arguments[1].value, ScalarType::U32, Bond::Last)?;
                put!(this.out, ')');
            } else if image.is_some() {
                this.reinterpreted(arguments[1].value, ScalarType::U32, Bond::Loose)?;
            } else {
                this.address(subject, [arguments[1].value, arguments[2].value], 0)?;
            }
            for argument in &arguments[3..] {
                put!(this.out, ", ");
                this.reinterpreted(argument.value, ScalarType::U32, Bond::Loose)?;
            }
            put!(this.out, ')');
            Ok(())
        })
    }

    /// Writes the accessors that were called, and those that they call.
    pub(super) fn accessors(&mut self) -> Result<()> {
        let mut next = 0;
        while let Some(&(subject, accessor)) = self.demands.accessors.get(next) {
            next += 1;
            put!(self.out, "\nfn ");
            self.put_accessor(subject, accessor);
            match (accessor, self.image_of(subject)) {
                (Accessor::Row, _) => self.fill(ROW, subject, ""),
                (Accessor::Address, None) => self.fill(ADDRESS, subject, ""),
                (Accessor::Word, _) => self.fill(WORD, subject, ""),
                (Accessor::SetWord, _) => self.fill(SET_WORD, subject, ""),
                (Accessor::Load(mask), _) => self.define_load(subject, mask),
                (Accessor::Store(mask), _) => self.define_store(subject, mask),
                (Accessor::Atomic(op), _) => self.define_atomic(subject, op),
                (Accessor::SetBits, _) => {
                    put!(self.out, "(at: u32, value: u32, offset: u32, size: u32)");
                    self.fill(
                        ATOMIC_BY_EXCHANGE,
                        subject,
                        "insertBits(old, value, offset, size)",
                    );
                }
                (_, Some((id, image))) if image.dimension == Dimension::Buffer => {
                    self.define_for_texels(id, &image, accessor)?
                }
                (_, Some((id, image))) if self.is_flattened(subject) => {
                    self.define_for_flattened(id, &image, accessor)?
                }
                (_, Some((id, image))) => self.define_for_image(id, &image, accessor),
                (_, None) if self.words(subject).stride == 0 => {
                    self.fill("() -> u32 {\n    return $U * $L;\n}", subject, "")
                }
                (_, None) => self.fill("() -> u32 {\n    return $L / $S;\n}", subject, ""),
            }
            put!(self.out, '\n');
        }
        Ok(())
    }

    fn fill(&mut self, template: &str, subject: Subject, operation: &str) {
        let words = self.words(subject);
        let scalar = match subject {
            Subject::Resource(id) => self
                .symbols
                .members(id)
                .first()
                .map_or(words.scalar, |rows| rows.scalar),
            Subject::Shared(_) => words.scalar,
        };
        let mut pieces = template.split('$');
        put!(self.out, pieces.next());
        for (key, rest) in pieces.map(|piece| piece.split_at(1)) {
            match key {
                "B" => self.put_subject(subject),
                "L" if words.is_paired => self.fill("2u * $P", subject, ""),
                "L" | "P" => self.put_length(subject),
                "U" => put!(self.out, Uint(words.unit)),
                "W" => put!(self.out, scalar),
                "S" => put!(self.out, Uint(words.stride)),
                "R" if words.is_paired && words.is_atomic => self.fill(
                    "extractBits(atomicLoad(&$B[at / 2u]), at % 2u * 16u, 16u)",
                    subject,
                    "",
                ),
                "R" if words.is_paired => {
                    self.fill("extractBits($B[at / 2u], at % 2u * 16u, 16u)", subject, "")
                }
                "A" if words.is_paired => {
                    self.call_accessor(subject, Accessor::SetBits);
                    put!(self.out, "at / 2u, value, at % 2u * 16u, 16u)");
                }
                "A" if words.unit == 2 => self.fill("$B[at] = value & 0xffffu", subject, ""),
                "R" if words.is_atomic => self.fill("atomicLoad(&$B[at])", subject, ""),
                "R" => self.fill("$B[at]", subject, ""),
                "A" if words.is_atomic => self.fill("atomicStore(&$B[at], value)", subject, ""),
                "A" => self.fill("$B[at] = value", subject, ""),
                _ => put!(self.out, operation),
            }
            put!(self.out, rest);
        }
    }

    fn define_load(&mut self, subject: Subject, mask: Mask) {
        let ty = Type::new(self.words(subject).scalar, mask.count());
        put!(self.out, "(at: u32) -> ", ty, " {\n    return ", ty, '(');
        for word in mask.lanes() {
            put!(self.out, (word > 0).then_some(", "));
            self.call_accessor(subject, Accessor::Word);
            put!(self.out, "at + ", Uint(word.into()), ')');
        }
        put!(self.out, ");\n}");
    }

    fn define_store(&mut self, subject: Subject, mask: Mask) {
        put!(
            self.out,
            "(at: u32, value: ",
            Type::new(self.words(subject).scalar, mask.count()),
            ") {\n"
        );
        for (component, word) in (0..).zip(mask.lanes()) {
            put!(self.out, "    ");
            self.call_accessor(subject, Accessor::SetWord);
            put!(
                self.out,
                "at + ",
                Uint(word.into()),
                ", value",
                Lanes(Swizzle::splat(component), 1),
                ");\n"
            );
        }
        put!(self.out, '}');
    }

    fn define_atomic(&mut self, subject: Subject, op: AtomicOp) {
        const BY_VALUE: &str = "(at: u32, value: u32)";
        let is_signed = self.words(subject).scalar == ScalarType::I32;
        let (parameters, operation) = match op {
            AtomicOp::AtomicAdd => (None, "atomicAdd"),
            AtomicOp::AtomicAnd => (None, "atomicAnd"),
            AtomicOp::AtomicOr => (None, "atomicOr"),
            AtomicOp::AtomicXor => (None, "atomicXor"),
            AtomicOp::AtomicExchange => (None, "atomicExchange"),
            AtomicOp::AtomicUMin => (None, "atomicMin"),
            AtomicOp::AtomicUMax => (None, "atomicMax"),
            AtomicOp::AtomicIMin if is_signed => (None, "atomicMin"),
            AtomicOp::AtomicIMax if is_signed => (None, "atomicMax"),
            AtomicOp::AtomicIMin => (Some(BY_VALUE), "min(bitcast<i32>(old), bitcast<i32>(value))"),
            AtomicOp::AtomicIMax => (Some(BY_VALUE), "max(bitcast<i32>(old), bitcast<i32>(value))"),
            AtomicOp::AtomicFAdd => (Some(BY_VALUE), "bitcast<f32>(old) + bitcast<f32>(value)"),
            AtomicOp::AtomicCompareExchange => (
                Some("(at: u32, value: u32, a: u32)"),
                "select(old, value, old == a)",
            ),
        };
        put!(self.out, parameters);
        self.fill(
            if parameters.is_some() {
                ATOMIC_BY_EXCHANGE
            } else {
                ATOMIC
            },
            subject,
            operation,
        );
    }
}
