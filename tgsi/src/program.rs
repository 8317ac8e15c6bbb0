//! The model of a modern program: a few flat arrays.

use shader_common::Location;

use crate::{
    Declaration, Dst, File, Immediate, Instruction, Item, MemoryType, Operation, Processor, Property,
    PropertyName, Src, TextureOffset, token::Verbatim,
};

/// A modern TGSI program.
///
/// Items keep their order and their place in the input. Two programs are equal if their processors and
/// items are, wherever those came from. Reading into a program again reuses its buffers.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The stage.
    pub processor: Processor,
    order: Vec<Kind>,
    declarations: Vec<(Declaration, Location)>,
    immediates: Vec<(Immediate, Location)>,
    properties: Vec<(Property, Location)>,
    instructions: Vec<Stored>,
    // Readers push an instruction's operands here, then call `close_instruction`.
    pub(crate) dst: Vec<Dst>,
    pub(crate) src: Vec<Src>,
    pub(crate) offsets: Vec<TextureOffset>,
    pub(crate) verbatim: Verbatim,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Declaration,
    Immediate,
    Property,
    Instruction,
}

#[derive(Clone, Copy, Debug)]
struct Stored {
    op: Operation,
    location: Location,
    /// Where its destinations, sources and offsets end. They start where the previous instruction's end.
    ends: [usize; 3],
}

impl Program {
    /// A program with no items.
    pub fn new(processor: Processor) -> Self {
        Self {
            processor,
            ..Self::default()
        }
    }

    /// Removes every item and keeps the buffers.
    pub fn clear(&mut self) {
        self.order.clear();
        self.declarations.clear();
        self.immediates.clear();
        self.properties.clear();
        self.instructions.clear();
        self.dst.clear();
        self.src.clear();
        self.offsets.clear();
        self.verbatim = Verbatim::default();
    }

    /// Appends an item. To edit a program, push its items and your own into a new one.
    #[inline]
    pub fn push(&mut self, item: Item<'_>, location: Location) {
        let kind = match item {
            Item::Declaration(declaration) => {
                self.declarations.push((declaration, location));
                Kind::Declaration
            }
            Item::Immediate(immediate) => {
                self.immediates.push((immediate, location));
                Kind::Immediate
            }
            Item::Property(property) => {
                self.properties.push((property, location));
                Kind::Property
            }
            Item::Instruction(instruction) => {
                self.dst.extend_from_slice(instruction.dst);
                self.src.extend_from_slice(instruction.src);
                self.offsets.extend_from_slice(instruction.offsets);
                return self.close_instruction(instruction.op, location);
            }
        };
        self.order.push(kind);
    }

    /// Appends the instruction whose operands were pushed since the last one.
    #[inline]
    pub(crate) fn close_instruction(&mut self, op: Operation, location: Location) {
        self.instructions.push(Stored {
            op,
            location,
            ends: [self.dst.len(), self.src.len(), self.offsets.len()],
        });
        self.order.push(Kind::Instruction);
    }

    /// All items, in order.
    pub fn items(&self) -> impl Iterator<Item = (Item<'_>, Location)> {
        let mut declarations = self.declarations.iter();
        let mut immediates = self.immediates.iter();
        let mut properties = self.properties.iter();
        let mut instructions = self.instructions();
        self.order.iter().map_while(move |kind| match kind {
            Kind::Declaration => declarations
                .next()
                .map(|&(item, at)| (Item::Declaration(item), at)),
            Kind::Immediate => immediates.next().map(|&(item, at)| (Item::Immediate(item), at)),
            Kind::Property => properties.next().map(|&(item, at)| (Item::Property(item), at)),
            Kind::Instruction => instructions
                .next()
                .map(|(item, at)| (Item::Instruction(item), at)),
        })
    }

    pub(crate) fn last_item(&self) -> Option<Item<'_>> {
        Some(match self.order.last()? {
            Kind::Declaration => Item::Declaration(self.declarations.last()?.0),
            Kind::Immediate => Item::Immediate(self.immediates.last()?.0),
            Kind::Property => Item::Property(self.properties.last()?.0),
            Kind::Instruction => Item::Instruction(self.instructions().next_back()?.0),
        })
    }

    /// The declarations, in order.
    pub fn declarations(&self) -> &[(Declaration, Location)] {
        &self.declarations
    }

    /// The immediates: `IMM[n]` is at `n`.
    pub fn immediates(&self) -> &[(Immediate, Location)] {
        &self.immediates
    }

    /// The properties, in order.
    pub fn properties(&self) -> &[(Property, Location)] {
        &self.properties
    }

    /// The value of a property. If it is set twice, the later value holds.
    pub fn property(&self, name: PropertyName) -> Option<u32> {
        self.properties
            .iter()
            .rfind(|(property, _)| property.name == name)
            .map(|(property, _)| property.value)
    }

    /// The address space of `MEMORY[index]`, if it is declared.
    ///
    /// Mesa's compiler declares shared memory as `MEMORY[1]` and then accesses `MEMORY[0]`, so an undeclared
    /// `MEMORY[0]` is shared memory wherever that is declared.
    pub fn memory_type(&self, index: u16) -> Option<MemoryType> {
        let mut declared = self
            .declarations
            .iter()
            .map(|(item, _)| item)
            .filter(|item| item.file == File::MEMORY);
        let own = declared.clone().find(|item| item.range().contains(&index));
        own.or_else(|| declared.find(|item| index == 0 && item.memory == MemoryType::SHARED))
            .map(|item| item.memory)
    }

    /// The instructions, in order.
    pub fn instructions(
        &self,
    ) -> impl ExactSizeIterator<Item = (Instruction<'_>, Location)> + DoubleEndedIterator + Clone {
        (0..self.instructions.len()).map(|number| self.view(number))
    }

    /// The instruction with this number, as a label counts them.
    pub fn instruction(&self, number: usize) -> Option<(Instruction<'_>, Location)> {
        (number < self.instructions.len()).then(|| self.view(number))
    }

    #[inline]
    fn view(&self, number: usize) -> (Instruction<'_>, Location) {
        let Stored { op, location, ends } = self.instructions[number];
        let starts = number
            .checked_sub(1)
            .map_or([0; 3], |previous| self.instructions[previous].ends);
        let instruction = Instruction {
            op,
            dst: &self.dst[starts[0]..ends[0]],
            src: &self.src[starts[1]..ends[1]],
            offsets: &self.offsets[starts[2]..ends[2]],
        };
        (instruction, location)
    }

    /// The label of each instruction, in order.
    pub(crate) fn labels_mut(&mut self) -> impl Iterator<Item = &mut Option<u32>> {
        self.instructions.iter_mut().map(|stored| &mut stored.op.label)
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.processor == other.processor
            && self
                .items()
                .map(|(item, _)| item)
                .eq(other.items().map(|(item, _)| item))
    }
}

impl Eq for Program {}
