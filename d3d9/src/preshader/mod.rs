//! Preshaders: arithmetic on uniforms that fxc moved out of an effect's shader, for the host to run.
//!
//! One is a version token, then comments: `CTAB` for its inputs, `CLIT` for its literals and `FXLC` for its code.

mod print;
mod read;
mod run;

pub use self::run::Registers;
use crate::ConstantTable;

shader_common::open_enum! {
    /// What a preshader's instruction does.
    pub struct Operation(u16) {
        MOV = 0x100 => "mov",
        NEG = 0x101 => "neg",
        RCP = 0x103 => "rcp",
        FRC = 0x104 => "frc",
        EXP = 0x105 => "exp",
        LOG = 0x106 => "log",
        RSQ = 0x107 => "rsq",
        SIN = 0x108 => "sin",
        COS = 0x109 => "cos",
        ASIN = 0x10a => "asin",
        ACOS = 0x10b => "acos",
        ATAN = 0x10c => "atan",
        MIN = 0x200 => "min",
        MAX = 0x201 => "max",
        LT = 0x202 => "lt",
        GE = 0x203 => "ge",
        ADD = 0x204 => "add",
        MUL = 0x205 => "mul",
        ATAN2 = 0x206 => "atan2",
        DIV = 0x208 => "div",
        CMP = 0x300 => "cmp",
        MOVC = 0x301 => "movc",
        DOT = 0x500 => "dot",
        NOISE = 0x502 => "noise",
        /// The dot product of the first half of its scalar sources with the second.
        DOT_SCALARS = 0x70e => "d3ds_dotswiz",
    }
}

shader_common::open_enum! {
    /// Where a preshader's operand lies.
    pub struct Table(u32) {
        LITERAL = 1 => "literal",
        /// The registers that its own constant table names.
        INPUT = 2 => "input",
        /// The shader's `c` registers, or the value of an effect's state.
        FLOAT = 4 => "float",
        /// The shader's `b` registers.
        BOOLEAN = 5 => "boolean",
        /// The shader's `i` registers.
        INTEGER = 6 => "integer",
        TEMP = 7 => "temp",
    }
}

model! {
    /// A program that computes some of a shader's constants from an effect's parameters. It prints as fxc
    /// lists it.
    pub struct Preshader {
        /// The parameters that it reads, in `c` registers of its own.
        pub inputs: ConstantTable,
        /// The bits of its 64-bit literals.
        pub literals: Vec<u64>,
        /// Its code, which has no branch.
        pub instructions: Vec<Instruction>,
    }

    /// One step of a preshader.
    pub struct Instruction {
        /// What it does.
        pub operation: Operation,
        /// How many neighbouring lanes of each operand it takes, up to 4.
        pub lanes: u8,
        /// The first source is one lane, which serves for all.
        pub scalar: bool,
        /// What it reads.
        pub sources: Vec<Operand>,
        /// What it writes.
        pub destination: Operand,
    }

    /// The first lane that an instruction reads or writes.
    #[derive(Copy)]
    pub struct Operand {
        /// The lane.
        pub lane: Lane,
        /// A lane that holds how many registers further on it lies.
        pub index: Option<Lane>,
    }

    /// One number in a table.
    #[derive(Copy)]
    pub struct Lane {
        /// The table.
        pub table: Table,
        /// Four times the register, plus the lane within it.
        pub offset: u32,
    }
}

impl Preshader {
    /// The first four bytes of the comment that holds one.
    pub const TAG: &'static [u8; 4] = b"PRES";
}

impl Instruction {
    /// How many lanes it reads of the source at a position.
    fn read_lanes(&self, position: usize) -> u8 {
        if self.scalar && position == 0 {
            1
        } else {
            self.lanes
        }
    }
}
