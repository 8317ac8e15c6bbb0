//! Builds a program in the manner of Mesa's ureg: code comes first, and declarations follow from it.

use std::collections::{BTreeMap, BTreeSet};

use shader_common::Location;

use crate::{
    Declaration, Dst, Error, ErrorKind, File, Image, Immediate, ImmediateType, Instruction, Interpolation,
    Item, MemoryType, Opcode, Operation, Processor, Program, Property, PropertyName, Register, ReturnType,
    Semantic, SemanticName, Src, Target, View, error::narrow, pool::ImmediatePool,
};

/// The order in which ureg declares files.
const FILE_ORDER: [File; 12] = [
    File::IN,
    File::SV,
    File::OUT,
    File::SAMP,
    File::SVIEW,
    File::IMAGE,
    File::BUFFER,
    File::MEMORY,
    File::CONST,
    File::HWATOMIC,
    File::TEMP,
    File::ADDR,
];

/// Builds a [`Program`].
///
/// Asking for a register declares it, and asking again gives the same one. No call fails: the first mistake
/// is kept, and [`Builder::finish`] returns it.
///
/// ```
/// use tgsi::{Builder, Opcode, Processor, Semantic, SemanticName};
///
/// let mut builder = Builder::new(Processor::Vertex);
/// let position = builder.output(Semantic::new(SemanticName::POSITION, 0));
/// let (attribute, half) = (builder.attribute(0), builder.floats(&[0.5]));
/// builder.emit(Opcode::MUL, &[position.dst()], &[attribute.src(), half]);
/// builder.emit(Opcode::END, &[], &[]);
/// assert!(builder.finish()?.to_string().contains("MUL OUT[0], IN[0], IMM[0].xxxx"));
/// # Ok::<(), tgsi::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Builder {
    code: Program,
    properties: BTreeMap<PropertyName, u32>,
    /// By file, dimension and first register.
    declarations: BTreeMap<(File, Option<u16>, u16), Declaration>,
    by_semantic: BTreeMap<(File, SemanticName, u16), u16>,
    /// The lowest number above all that are taken, in each file.
    next: BTreeMap<File, usize>,
    /// Released temporaries, with whether each is local.
    released: BTreeSet<(bool, u16)>,
    arrays: usize,
    immediates: ImmediatePool,
    /// For each branch, by its number, where it goes.
    labels: BTreeMap<u32, u32>,
    mistake: Option<ErrorKind>,
}

/// A branch whose label can be patched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(u32);

/// Temporaries that can be indexed by an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TemporaryArray {
    first: Register,
    id: u16,
}

impl TemporaryArray {
    /// The element at a fixed position.
    pub fn at(self, position: i16) -> Register {
        Register {
            index: self.first.index.saturating_add(position),
            ..self.first
        }
    }

    /// The element at a position plus one lane of an address register.
    pub fn indexed(self, position: i16, address: Register, lane: crate::Lane) -> Register {
        let element = self.at(position).offset_by(address, lane);
        Register {
            indirect: element.indirect.map(|indirect| crate::Indirect {
                array: self.id,
                ..indirect
            }),
            ..element
        }
    }
}

impl Builder {
    /// A builder for one stage.
    pub fn new(processor: Processor) -> Self {
        // As in ureg, a stage that can come last before rasterising is taken to.
        let has_next = matches!(processor, Processor::Vertex | Processor::TessEvaluation);
        Self {
            code: Program::new(processor),
            properties: has_next
                .then_some((PropertyName::NEXT_SHADER, Processor::Fragment as u32))
                .into_iter()
                .collect(),
            declarations: BTreeMap::new(),
            by_semantic: BTreeMap::new(),
            next: BTreeMap::new(),
            released: BTreeSet::new(),
            arrays: 0,
            immediates: ImmediatePool::default(),
            labels: BTreeMap::new(),
            mistake: None,
        }
    }

    /// Sets a property.
    pub fn property(&mut self, name: PropertyName, value: u32) {
        self.properties.insert(name, value);
    }

    /// Declares registers as given, and returns the first. Declaring them in another way is a mistake.
    pub fn declare(&mut self, declaration: Declaration) -> Register {
        let Declaration {
            file,
            dimension,
            first,
            last,
            ..
        } = declaration;
        if *self
            .declarations
            .entry((file, dimension, first))
            .or_insert(declaration)
            != declaration
        {
            self.fail(ErrorKind::Malformed(
                "a register is declared twice, in different ways",
            ));
        }
        let next = self.next.entry(file).or_default();
        *next = (usize::from(last) + 1).max(*next);
        self.fit(last.into());
        let register = Register::new(file, self.fit(first.into()));
        dimension.map_or(register, |dimension| {
            register.in_dimension(self.fit(dimension.into()))
        })
    }

    /// A vertex shader's input.
    pub fn attribute(&mut self, index: u16) -> Register {
        self.declare(single(File::IN, index))
    }

    /// An input of a stage between the vertex and fragment stages. Choose a vertex with
    /// [`Register::in_dimension`].
    pub fn input(&mut self, semantic: Semantic) -> Register {
        self.with_semantic(File::IN, semantic, None)
    }

    /// A fragment shader's input.
    pub fn fragment_input(&mut self, semantic: Semantic, interpolation: Interpolation) -> Register {
        self.with_semantic(File::IN, semantic, Some(interpolation))
    }

    /// A system value.
    pub fn system_value(&mut self, name: SemanticName) -> Register {
        self.with_semantic(File::SV, Semantic::new(name, 0), None)
    }

    /// An output.
    pub fn output(&mut self, semantic: Semantic) -> Register {
        self.with_semantic(File::OUT, semantic, None)
    }

    /// One row of a constant buffer. Neighbouring rows share a declaration.
    pub fn constant(&mut self, buffer: u16, row: u16) -> Register {
        self.declare(Declaration {
            dimension: Some(buffer),
            ..single(File::CONST, row)
        })
    }

    /// One counter of an atomic counter buffer.
    pub fn counter(&mut self, buffer: u16, slot: u16) -> Register {
        self.declare(Declaration {
            dimension: Some(buffer),
            ..single(File::HWATOMIC, slot)
        })
    }

    /// A sampler.
    pub fn sampler(&mut self, index: u16) -> Register {
        self.declare(single(File::SAMP, index))
    }

    /// A sampler view.
    pub fn view(&mut self, index: u16, target: Target, return_type: ReturnType) -> Register {
        let view = Some(View {
            target,
            return_types: [return_type; 4],
        });
        self.declare(Declaration {
            view,
            ..single(File::SVIEW, index)
        })
    }

    /// An image.
    pub fn image(&mut self, index: u16, image: Image) -> Register {
        self.declare(Declaration {
            image: Some(image),
            ..single(File::IMAGE, index)
        })
    }

    /// A storage buffer.
    pub fn buffer(&mut self, index: u16) -> Register {
        self.declare(single(File::BUFFER, index))
    }

    /// The register of an address space.
    pub fn memory(&mut self, memory: MemoryType) -> Register {
        self.declare(Declaration {
            memory,
            ..single(File::MEMORY, memory.0.into())
        })
    }

    /// A new address register.
    pub fn address(&mut self) -> Register {
        let index = self.next_in(File::ADDR);
        self.declare(single(File::ADDR, index))
    }

    /// The lowest released temporary, or a new one.
    pub fn temporary(&mut self) -> Register {
        self.take_temporary(false)
    }

    /// The same among the temporaries that are declared `LOCAL`.
    pub fn local_temporary(&mut self) -> Register {
        self.take_temporary(true)
    }

    /// Lets a temporary be given out again. Other registers are left alone.
    pub fn release(&mut self, register: Register) {
        let declared = self
            .declarations
            .get(&(register.file, None, register.index.cast_unsigned()));
        if let Some(declaration) =
            declared.filter(|declared| declared.file == File::TEMP && declared.array.is_none())
        {
            self.released.insert((declaration.local, declaration.first));
        }
    }

    /// New temporaries in a row, with an array number of their own.
    pub fn temporary_array(&mut self, length: std::num::NonZeroU16) -> TemporaryArray {
        self.arrays += 1;
        let (id, first) = (self.fit(self.arrays).cast_unsigned(), self.next_in(File::TEMP));
        let range = first..=first.saturating_add(length.get() - 1);
        TemporaryArray {
            first: self.declare(Declaration {
                array: Some(id),
                ..Declaration::new(File::TEMP, range)
            }),
            id,
        }
    }

    /// One to four floats. Lanes beyond them repeat the first.
    pub fn floats(&mut self, values: &[f32]) -> Src {
        self.immediate(
            ImmediateType::FLT32,
            &values.iter().map(|value| value.to_bits()).collect::<Vec<_>>(),
        )
    }

    /// One to four signed integers.
    pub fn ints(&mut self, values: &[i32]) -> Src {
        self.immediate(
            ImmediateType::INT32,
            &values
                .iter()
                .map(|value| value.cast_unsigned())
                .collect::<Vec<_>>(),
        )
    }

    /// One to four unsigned integers.
    pub fn uints(&mut self, values: &[u32]) -> Src {
        self.immediate(ImmediateType::UINT32, values)
    }

    /// One or two doubles.
    pub fn doubles(&mut self, values: &[f64]) -> Src {
        let halves = values
            .iter()
            .flat_map(|value| [value.to_bits() as u32, (value.to_bits() >> 32) as u32]);
        self.immediate(ImmediateType::FLT64, &halves.collect::<Vec<_>>())
    }

    /// Up to four words of any type, from the first immediate of that type that has them or has room for
    /// them.
    pub fn immediate(&mut self, kind: ImmediateType, words: &[u32]) -> Src {
        match Immediate::new(kind, words) {
            Ok(wanted) if self.immediates.len() <= i16::MAX as usize => {
                let (number, swizzle) = self.immediates.insert(&wanted);
                return Src {
                    swizzle,
                    ..Register::new(File::IMM, self.fit(number)).src()
                };
            }
            Ok(_) => self.fail(ErrorKind::out_of_range(
                "the number of immediates",
                self.immediates.len(),
            )),
            Err(mistake) => self.fail(mistake),
        }
        Src::default()
    }

    /// Appends an instruction. Pass an [`Operation`] rather than an [`Opcode`] to saturate, or to give
    /// more words.
    pub fn emit(&mut self, op: impl Into<Operation>, dst: &[Dst], src: &[Src]) {
        self.instruction(Instruction::new(op, dst, src));
    }

    /// Appends a texture instruction.
    pub fn texture(&mut self, opcode: Opcode, target: Target, dst: Dst, src: &[Src]) {
        self.emit(
            Operation {
                texture: Some(target.into()),
                ..opcode.into()
            },
            &[dst],
            src,
        );
    }

    /// Appends any instruction.
    pub fn instruction(&mut self, instruction: Instruction<'_>) {
        if let Some(info) = instruction
            .op
            .opcode
            .info()
            .filter(|info| !instruction.has_operands_of(info))
        {
            self.fail(info.operand_count_error());
        }
        self.code.push(Item::Instruction(instruction), Location::Unknown);
    }

    /// Appends an instruction whose label is 0 until it is patched.
    pub fn branch(&mut self, opcode: Opcode, src: &[Src]) -> Label {
        let label = Label(self.next_instruction());
        self.emit(
            Operation {
                label: Some(0),
                ..opcode.into()
            },
            &[],
            src,
        );
        label
    }

    /// The number that the next instruction will have.
    pub fn next_instruction(&self) -> u32 {
        self.code.instructions().len() as u32
    }

    /// Points a branch at the instruction with this number.
    pub fn patch(&mut self, label: Label, instruction: u32) {
        self.labels.insert(label.0, instruction);
    }

    /// The program, with removed opcodes rewritten; or the first mistake. `END` is the caller's to emit.
    pub fn finish(mut self) -> Result<Program, Error> {
        self.mistake.take().map_or(Ok(()), Err)?;
        for (label, number) in self.code.labels_mut().zip(0..) {
            *label = self.labels.get(&number).copied().or(*label);
        }
        let properties = self
            .properties
            .iter()
            .map(|(&name, &value)| Item::Property(Property { name, value }));
        let items = (properties.chain(self.merged_declarations().into_iter().map(Item::Declaration)))
            .chain(self.immediates.immediates().map(Item::Immediate))
            .chain(self.code.items().map(|(item, _)| item));
        let mut program = Program::new(self.code.processor);
        items.for_each(|item| program.push(item, Location::Unknown));
        program.modernize()?;
        Ok(program)
    }

    /// The tokens of [`Builder::finish`]'s program.
    pub fn finish_tokens(self) -> Result<Vec<u32>, Error> {
        self.finish()?.to_tokens()
    }

    /// In ureg's order, with neighbours that differ in nothing else as one range.
    fn merged_declarations(&self) -> Vec<Declaration> {
        let mut all: Vec<_> = self.declarations.values().copied().collect();
        all.sort_by_key(|declaration| FILE_ORDER.iter().position(|&file| file == declaration.file));
        all.dedup_by(|next, kept| {
            let merges = matches!(kept.file, File::CONST | File::TEMP | File::ADDR)
                && kept.array.is_none()
                && next.first <= kept.last.saturating_add(1)
                && *kept
                    == Declaration {
                        first: kept.first,
                        last: kept.last,
                        ..*next
                    };
            if merges {
                kept.last = kept.last.max(next.last);
            }
            merges
        });
        all
    }

    fn with_semantic(
        &mut self,
        file: File,
        semantic: Semantic,
        interpolation: Option<Interpolation>,
    ) -> Register {
        let free = self.next_in(file);
        let index = *self
            .by_semantic
            .entry((file, semantic.name, semantic.index))
            .or_insert(free);
        self.declare(Declaration {
            semantic: Some(semantic),
            interpolation,
            ..single(file, index)
        })
    }

    fn take_temporary(&mut self, local: bool) -> Register {
        let reused = self
            .released
            .range((local, 0)..=(local, u16::MAX))
            .next()
            .map(|&(_, index)| index);
        let index = reused.unwrap_or_else(|| self.next_in(File::TEMP));
        self.released.remove(&(local, index));
        self.declare(Declaration {
            local,
            ..single(File::TEMP, index)
        })
    }

    fn next_in(&self, file: File) -> u16 {
        self.next
            .get(&file)
            .map_or(0, |&next| next.try_into().unwrap_or(u16::MAX))
    }

    /// Operands have a signed 16-bit index.
    fn fit(&mut self, number: usize) -> i16 {
        narrow("a register's number", number)
            .map_err(|mistake| self.fail(mistake))
            .unwrap_or(0)
    }

    fn fail(&mut self, mistake: ErrorKind) {
        self.mistake.get_or_insert(mistake);
    }
}

fn single(file: File, index: u16) -> Declaration {
    Declaration::new(file, index..=index)
}
