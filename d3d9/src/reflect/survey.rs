//! Fills a [`Survey`]: one pass decodes and takes the declarations, wherever they stand; a second notes uses.

use shader_common::{Dimension, Limit, Limits, Location};

use super::{Constants, Definition, Port, Sampler, Survey};
use crate::{
    Address, Data, Destination, ErrorKind, File, Instruction, Model, Opcode, Register, Result, Semantic,
    Shader, Usage, Version,
};

/// A semantic for each lane of each register.
const MOST_PORTS: usize = 64;
const MOST_TEMPS: u16 = 32;
/// A new survey makes room for the code at once, unless the bytes are so many that they may be something else.
const USUAL_INSTRUCTION_BYTES: usize = 16;
const MOST_RESERVED: usize = 512;

type Noted = Result<(), ErrorKind>;

/// The semantic of a register that has the same in every shader.
fn fixed_semantic(Register { file, number }: Register, version: Version) -> Option<Semantic> {
    let numbered = |usage| Some(Semantic::new(usage, number as u8));
    match file {
        File::Position => Some(Semantic::POSITION),
        File::Fog => Some(Semantic::FOG),
        File::PointSize => Some(Semantic::POINT_SIZE),
        File::Depth => Some(Semantic::DEPTH),
        File::VertexColor | File::PixelColor => numbered(Usage::Color),
        File::Input if version.is_pixel() && version.model.major() < 3 => numbered(Usage::Color),
        File::Texture | File::TexCoordOutput => numbered(Usage::TexCoord),
        _ => None,
    }
}

/// Compilers and drivers are lax about the sizes of files within a major model, and so is this.
fn require(register: Register, version: Version) -> Noted {
    let roomiest = match version.model.major() {
        1 => version.model,
        2 => Model::V2Sw,
        _ => Model::V3Sw,
    };
    let size = match register.file {
        File::Temp => MOST_TEMPS,
        File::Constant => File::MAX_CONSTANTS,
        file => file.size(Version {
            model: roomiest,
            ..version
        }),
    };
    if register.number < size {
        Ok(())
    } else {
        Err(ErrorKind::Register { register, version })
    }
}

impl Constants {
    fn clear(&mut self) {
        self.definitions.clear();
        self.end = 0;
        self.is_indexed = false;
    }

    /// Of two `def`s for one register, the later holds.
    fn sort(&mut self) {
        if !self.definitions.is_sorted_by(|a, b| a.number < b.number) {
            self.definitions.reverse();
            self.definitions.sort_by_key(|it| it.number);
            self.definitions.dedup_by_key(|it| it.number);
        }
    }

    #[inline]
    fn read(&mut self, number: u16, location: Location) {
        if number >= self.end && self.defined(number).is_none() {
            self.end = number + 1;
            self.end_location = location;
        }
    }
}

/// A survey under way.
struct Surveyor<'a> {
    survey: &'a mut Survey,
    version: Version,
    /// One bit for each `v` that has a port.
    known_inputs: u32,
    declares_inputs: bool,
}

impl Survey {
    /// The survey of a shader.
    pub fn of(shader: &Shader<'_>, limits: &Limits) -> Result<Self> {
        let mut survey = Self::default();
        survey.run(shader, limits).map(|()| survey)
    }

    /// Replaces it by the survey of another shader.
    pub fn run(&mut self, shader: &Shader<'_>, limits: &Limits) -> Result<()> {
        self.clear();
        let mut code = std::mem::take(&mut self.code);
        code.reserve((shader.bytes().len() / USUAL_INSTRUCTION_BYTES).min(MOST_RESERVED));
        let mut surveyor = Surveyor {
            survey: self,
            version: shader.version(),
            known_inputs: 0,
            declares_inputs: false,
        };
        let result = surveyor
            .decode(shader, &mut code, limits)
            .and_then(|()| surveyor.note_uses(&code));
        self.code = code;
        result
    }

    fn clear(&mut self) {
        self.code.clear();
        self.inputs.clear();
        self.outputs.clear();
        self.has_pixel_position = false;
        self.has_face = false;
        self.indexes_inputs = false;
        self.indexes_outputs = false;
        self.floats.clear();
        self.integers.clear();
        self.booleans.clear();
        self.samplers.fill(None);
    }
}

impl Surveyor<'_> {
    fn decode(
        &mut self,
        shader: &Shader<'_>,
        code: &mut Vec<(Instruction, Location)>,
        limits: &Limits,
    ) -> Result<()> {
        let mut count = 0;
        for token in shader.tokens() {
            let token = token?;
            if token.comment().is_some() {
                continue;
            }
            count += 1;
            limits
                .check(Limit::Instructions, count)
                .map_err(|limit| ErrorKind::from(limit).at(token.location))?;

            // Decoding in place spares a copy of each instruction.
            let (instruction, _) = code.push_mut((Instruction::new(Opcode::Nop), token.location));
            token.decode_into(instruction)?;
            if instruction.opcode.is_declaration() {
                self.declare(instruction)
                    .map_err(|kind| kind.at(token.location))?;
                code.pop();
            }
        }
        self.survey.floats.sort();
        self.survey.integers.sort();
        self.survey.booleans.sort();
        Ok(())
    }

    fn declare(&mut self, instruction: &Instruction) -> Noted {
        let Some(destination @ Destination { register, .. }) = instruction.destination else {
            return Ok(());
        };
        require(register, self.version)?;
        let survey = &mut *self.survey;
        let defined = |value| Definition {
            number: register.number,
            value,
        };
        match (instruction.opcode, register.file, instruction.data) {
            (Opcode::Def, File::Constant, Data::Vector(value)) => {
                survey.floats.definitions.push(defined(value))
            }
            (Opcode::DefI, File::Integer, Data::Vector(value)) => {
                survey.integers.definitions.push(defined(value))
            }
            (_, File::Boolean, Data::Boolean(value)) => {
                survey.booleans.definitions.push(defined([value.into(); 4]))
            }
            (_, File::Sampler, Data::Texture(texture)) => {
                survey.samplers[usize::from(register.number)] = Some(Sampler {
                    dimension: texture.dimension(),
                    used: false,
                });
            }
            (Opcode::Dcl, File::PixelPosition, _) => survey.has_pixel_position = true,
            (Opcode::Dcl, File::Face, _) => survey.has_face = true,
            (_, File::Input | File::Texture | File::Output, Data::Semantic(written)) => {
                self.declares_inputs |= register.file == File::Input;
                self.add_port(
                    destination,
                    fixed_semantic(register, self.version).unwrap_or(written),
                )?;
            }
            _ => return Err(self.misused(register)),
        }
        Ok(())
    }

    #[cold]
    fn misused(&self, register: Register) -> ErrorKind {
        ErrorKind::Register {
            register,
            version: self.version,
        }
    }

    fn add_port(
        &mut self,
        Destination {
            register,
            mask,
            centroid,
            ..
        }: Destination,
        semantic: Semantic,
    ) -> Noted {
        let is_output = register.file.is_output();
        let ports = if is_output {
            &mut self.survey.outputs
        } else {
            &mut self.survey.inputs
        };
        if let Some(port) = ports
            .iter_mut()
            .find(|port| (port.register, port.semantic) == (register, semantic))
        {
            port.mask |= mask;
            return Ok(());
        }
        if ports.len() == MOST_PORTS {
            return Err(ErrorKind::Malformed(
                "there are more semantics than registers have lanes",
            ));
        }
        if register.file == File::Input {
            if !self.version.is_pixel() && self.known_inputs >> register.number & 1 != 0 {
                return Err(ErrorKind::Malformed("a vertex attribute has two semantics"));
            }
            self.known_inputs |= 1 << register.number;
        }
        let centroid = self.version.is_pixel() && !is_output && (centroid || semantic.usage == Usage::Color);
        ports.push(Port {
            register,
            mask,
            semantic,
            centroid,
        });
        Ok(())
    }

    /// Notes the use of an input or an output that needs no `dcl`, or has one.
    fn use_port(&mut self, register: Register) -> Noted {
        require(register, self.version)?;
        let is_direct3d8 = self.version.model.major() == 1 && !self.declares_inputs;
        let semantic = fixed_semantic(register, self.version)
            .or_else(|| Semantic::of_direct3d8_input(register.number).filter(|_| is_direct3d8));
        match semantic {
            Some(semantic) => self.add_port(Destination::new(register), semantic),
            None if self.survey.outputs.iter().any(|port| port.register == register) => Ok(()),
            None => Err(ErrorKind::Undeclared(register)),
        }
    }

    fn note_uses(&mut self, code: &[(Instruction, Location)]) -> Result<()> {
        if self.version.is_pixel() && self.version.model.major() == 1 {
            self.use_implied_output(File::PixelColor, Semantic::new(Usage::Color, 0))?;
        }
        code.iter()
            .try_for_each(|(instruction, at)| self.instruction(instruction, *at).map_err(|kind| kind.at(*at)))
    }

    fn use_implied_output(&mut self, file: File, semantic: Semantic) -> Noted {
        self.add_port(Destination::new(Register::new(file, 0)), semantic)
    }

    #[inline]
    fn instruction(&mut self, instruction: &Instruction, location: Location) -> Noted {
        for source in &instruction.sources {
            self.read(source.register, source.address, location)?;
        }
        if let Some(predicate) = instruction.predicate {
            if predicate.register.file != File::Predicate {
                return Err(self.misused(predicate.register));
            }
            self.read(predicate.register, predicate.address, location)?;
        }
        if let (Some((_, rows)), Some(first)) = (instruction.opcode.matrix(), instruction.sources.get(1)) {
            for row in 1..rows {
                let register = Register::new(first.register.file, first.register.number + u16::from(row));
                self.read(register, first.address, location)?;
            }
        }

        let Some(Destination {
            register, address, ..
        }) = instruction.destination
        else {
            return Ok(());
        };
        if instruction.opcode.is_texture_instruction() && self.version.model.major() == 1 {
            self.model_1_texture(instruction.opcode, register)?;
        }
        match instruction.opcode {
            Opcode::TexKill => self.read(register, address, location),
            _ => self.write(register, address),
        }
    }

    /// In model 1, the destination's number is also that of a sampler, and up to 1.3 of a coordinate.
    fn model_1_texture(&mut self, opcode: Opcode, destination: Register) -> Noted {
        use Opcode::*;
        let file = if self.version.has_texture_stages() {
            File::Texture
        } else {
            File::Temp
        };
        let stages = File::Texture.size(self.version);
        if opcode != TexKill && (destination.file != file || destination.number >= stages) {
            return Err(self.misused(destination));
        }
        if file == File::Texture && !matches!(opcode, TexReg2Ar | TexReg2Gb | TexReg2Rgb) {
            self.use_port(Register::new(File::Texture, destination.number))?;
        }
        let dimension = match opcode {
            TexM3x3Tex | TexM3x3Spec | TexM3x3VSpec => Some(Dimension::Cube),
            Tex | TexLd | TexBem | TexBemL | TexReg2Ar | TexReg2Gb | TexReg2Rgb | TexM3x2Tex | TexDp3Tex => {
                None
            }
            TexM3x2Depth | TexDepth => return self.use_implied_output(File::Depth, Semantic::DEPTH),
            _ => return Ok(()),
        };
        self.survey.samplers[usize::from(destination.number)] = Some(Sampler {
            dimension,
            used: true,
        });
        Ok(())
    }

    fn address(&self, Address { register, .. }: Address) -> Noted {
        match register.file {
            File::Address | File::LoopCounter => require(register, self.version),
            _ => Err(self.misused(register)),
        }
    }

    #[inline(always)]
    fn read(&mut self, register: Register, address: Option<Address>, location: Location) -> Noted {
        match (register.file, address) {
            (File::Temp, None) if register.number < MOST_TEMPS => Ok(()),
            (File::Constant, None) if register.number < File::MAX_CONSTANTS => {
                self.survey.floats.read(register.number, location);
                Ok(())
            }
            (File::Input, None)
                if self
                    .known_inputs
                    .checked_shr(register.number.into())
                    .is_some_and(|it| it & 1 != 0) =>
            {
                Ok(())
            }
            _ => self.read_rarer(register, address, location),
        }
    }

    fn read_rarer(&mut self, register: Register, address: Option<Address>, location: Location) -> Noted {
        if let Some(address) = address {
            match register.file {
                File::Constant => self.survey.floats.is_indexed = true,
                File::Input if self.version.model.major() == 3 => self.survey.indexes_inputs = true,
                _ => {
                    return Err(ErrorKind::Malformed(
                        "only `c`, and in model 3 `v`, can be read relatively",
                    ));
                }
            }
            return self.address(address);
        }
        require(register, self.version)?;
        match register.file {
            File::Texture if self.version.has_texture_stages() => {}
            File::Input | File::Texture => self.use_port(register)?,
            File::Integer => self.survey.integers.read(register.number, location),
            File::Boolean => self.survey.booleans.read(register.number, location),
            File::Sampler => {
                self.survey.samplers[usize::from(register.number)]
                    .get_or_insert_default()
                    .used = true
            }
            File::PixelPosition => self.survey.has_pixel_position = true,
            File::Face => self.survey.has_face = true,
            File::Label | File::LoopCounter | File::Predicate => {}
            _ => return Err(self.misused(register)),
        }
        Ok(())
    }

    #[inline]
    fn write(&mut self, register: Register, address: Option<Address>) -> Noted {
        match (register.file, address) {
            (File::Temp, None) if register.number < MOST_TEMPS => Ok(()),
            (File::Output, Some(address)) => {
                self.survey.indexes_outputs = true;
                require(register, self.version).and_then(|()| self.address(address))
            }
            (_, Some(_)) => Err(ErrorKind::Malformed("only `o` can be written relatively")),
            (File::Address | File::Predicate, _) => require(register, self.version),
            (File::Texture, _) if self.version.has_texture_stages() => require(register, self.version),
            (file, _) if file.is_output() => self.use_port(register),
            _ => Err(self.misused(register)),
        }
    }
}
