//! Turns each instruction of a program into any number of modern ones.
//!
//! `Program::modernize` and the upgrade of 2009 programs both emit through a [`Rewriter`], which adds the
//! temporaries and constants that they ask for and keeps labels and source locations right.

mod removed;

use shader_common::{Limit, Limits, Location};

use crate::{
    Declaration, Dst, Error, ErrorKind, File, Immediate, ImmediateType, Instruction, Item, Opcode, Operation,
    Program, Register, Src, error::narrow, pool::ImmediatePool,
};

/// More temporaries, and more immediates, than any rewrite adds.
const HEADROOM: usize = 64;

impl Program {
    /// Rewrites removed opcodes, and `EMIT` and `ENDPRIM` without a stream, as modern instructions.
    /// Returns whether there were any; if not, the program is untouched and nothing is allocated.
    ///
    /// It adds no more instructions than the default [`Limits`] allow a program to have.
    pub fn modernize(&mut self) -> Result<bool, Error> {
        let limits = room_to_grow(self.instructions().len());
        self.modernize_within(&limits)
    }

    pub(crate) fn modernize_within(&mut self, limits: &Limits) -> Result<bool, Error> {
        if !self.instructions().any(|(instruction, _)| is_older(&instruction)) {
            return Ok(false);
        }
        let mut head = Self::new(self.processor);
        let others = self
            .items()
            .filter(|(item, _)| !matches!(item, Item::Instruction(_)));
        others.for_each(|(item, location)| head.push(item, location));
        let used = self
            .instructions()
            .flat_map(|(item, at)| item.registers().map(move |register| (register, at)));
        let mut rewriter = Rewriter::new(head, used)?;
        for (instruction, location) in self.instructions() {
            rewriter.begin(location);
            rewriter.lower(instruction).map_err(|kind| kind.at(location))?;
            rewriter.check_size(limits)?;
        }
        *self = rewriter.finish();
        Ok(true)
    }
}

/// The limits for a rewrite whose caller gave none.
pub(crate) fn room_to_grow(instructions: usize) -> Limits {
    let instructions = Limits::DEFAULT
        .instructions
        .saturating_add(instructions.try_into().unwrap_or(u32::MAX));
    Limits {
        instructions,
        ..Limits::DEFAULT
    }
}

pub(crate) fn is_older(instruction: &Instruction<'_>) -> bool {
    let opcode = instruction.op.opcode;
    opcode.is_removed() || opcode.takes_stream() && instruction.src.is_empty()
}

pub(crate) struct Rewriter {
    /// The items that are not instructions. They go first, so that new immediates get the next numbers.
    head: Program,
    code: Program,
    constants: ImmediatePool,
    /// Added temporaries start at `first_added`, and those below `first_scratch` outlive an instruction.
    first_added: i16,
    first_scratch: i16,
    next_scratch: i16,
    end_added: i16,
    /// For each original instruction, the number of the first that it became.
    starts: Vec<u32>,
    location: Location,
    precise: bool,
}

impl Rewriter {
    /// `used` is every register that the original code names: none of them may come to mean an added one.
    pub fn new(head: Program, used: impl Iterator<Item = (Register, Location)>) -> Result<Self, Error> {
        let temporaries = head
            .declarations()
            .iter()
            .filter(|(declaration, _)| declaration.file == File::TEMP);
        let mut free = temporaries
            .map(|(declaration, _)| usize::from(declaration.last) + 1)
            .max()
            .unwrap_or(0);
        for (register, location) in used.filter(|(register, _)| register.indirect.is_none()) {
            let end = usize::try_from(register.index).map_or(0, |index| index + 1);
            if register.file == File::TEMP {
                free = free.max(end);
            } else if register.file == File::IMM && end > head.immediates().len() {
                return Err(ErrorKind::UnknownName {
                    set: "immediate",
                    name: register.to_string(),
                }
                .at(location));
            }
        }
        narrow::<i16>("the number of temporaries", free + HEADROOM)?;
        narrow::<i16>("the number of immediates", head.immediates().len() + HEADROOM)?;
        let free = free as i16;
        Ok(Self {
            head,
            code: Program::default(),
            constants: ImmediatePool::default(),
            first_added: free,
            first_scratch: free,
            next_scratch: free,
            end_added: free,
            starts: Vec::new(),
            location: Location::Unknown,
            precise: false,
        })
    }

    /// Starts the next original instruction, and frees the scratch registers of the last one.
    pub fn begin(&mut self, location: Location) {
        self.starts.push(self.code.instructions().len() as u32);
        self.next_scratch = self.first_scratch;
        self.location = location;
    }

    pub fn check_size(&self, limits: &Limits) -> Result<(), Error> {
        let checked = limits.check(Limit::Instructions, self.code.instructions().len());
        checked.map_err(|limit| ErrorKind::from(limit).at(self.location))
    }

    /// A temporary for the whole program. Ask before the first `begin`.
    pub fn lasting(&mut self) -> Register {
        self.first_scratch += 1;
        self.scratch()
    }

    /// A temporary until the next `begin`.
    pub fn scratch(&mut self) -> Register {
        self.next_scratch += 1;
        self.end_added = self.end_added.max(self.next_scratch);
        Register::new(File::TEMP, self.next_scratch - 1)
    }

    /// A float in all four lanes.
    pub fn constant(&mut self, value: f32) -> Src {
        self.constant_of(ImmediateType::FLT32, value.to_bits())
    }

    fn constant_of(&mut self, kind: ImmediateType, bits: u32) -> Src {
        let (number, swizzle) = self.constants.insert(&Immediate::full(kind, [bits; 4]));
        Src {
            swizzle,
            ..Register::new(File::IMM, (self.head.immediates().len() + number) as i16).src()
        }
    }

    /// Emits a modern instruction as it is. Its label counts original instructions.
    pub fn push(&mut self, instruction: Instruction<'_>) {
        self.code.push(Item::Instruction(instruction), self.location);
    }

    /// Emits a modern opcode with one destination.
    pub fn emit(&mut self, opcode: Opcode, dst: Dst, src: &[Src]) {
        self.push(Instruction::new(
            Operation {
                precise: self.precise,
                ..opcode.into()
            },
            &[dst],
            src,
        ));
    }

    pub fn finish(mut self) -> Program {
        let end = self.code.instructions().len() as u32;
        for label in self.code.labels_mut().flatten() {
            *label = self.starts.get(*label as usize).copied().unwrap_or(end);
        }
        if self.end_added > self.first_added {
            let added = self.first_added.cast_unsigned()..=self.end_added.cast_unsigned() - 1;
            self.head.push(
                Item::Declaration(Declaration::new(File::TEMP, added)),
                Location::Unknown,
            );
        }
        for immediate in self.constants.immediates() {
            self.head.push(Item::Immediate(immediate), Location::Unknown);
        }
        self.code
            .items()
            .for_each(|(item, location)| self.head.push(item, location));
        self.head
    }
}
