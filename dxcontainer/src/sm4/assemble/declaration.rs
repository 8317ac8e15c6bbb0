//! Declarations.

use nom::{Parser, bytes::complete::tag_no_case, character::complete::digit1, sequence::preceded};

use super::{
    cursor::{Cursor, Parsed, integer, word},
    statement::{suffix, unknown_suffix},
};
use crate::sm4::{
    CustomDataClass, GlobalFlags, InputPrimitive, InterpolationMode, Opcode, OperandKind, OutputTopology,
    RegisterRange, ResourceDimension, SamplerMode, SystemName, SystemValue, TessDomain, TessOutputPrimitive,
    TessPartitioning, UavFlags, ValueType, Version,
    model::{Declaration, EncodeError, Operand},
    spelling::{GLOBAL_FLAGS, INDEXING, Role, UAV_FLAGS, value_of},
};

/// Takes a value of an open set, by name or by number.
macro_rules! open_value {
    ($cursor:expr, $set:ident, $what:literal) => {
        $cursor.name($what, |name| {
            $set::from_name(name).or_else(|| name.parse().ok().map($set))
        })
    };
}

impl<'a> Cursor<'a> {
    pub(super) fn declaration(&mut self, opcode: Opcode, version: Version) -> Parsed<'a, Declaration> {
        use Declaration as D;
        use Opcode::*;
        Ok(match opcode {
            DclInput | DclInputSgv | DclInputSiv | DclInputPs | DclInputPsSgv | DclInputPsSiv => {
                let has_mode = matches!(opcode, DclInputPs | DclInputPsSgv | DclInputPsSiv);
                let interpolation = has_mode.then(|| self.interpolation()).transpose()?;
                D::Input {
                    interpolation,
                    operand: self.declared()?,
                    system_value: self.system_value(opcode)?,
                }
            }
            DclOutput | DclOutputSgv | DclOutputSiv => D::Output {
                operand: self.declared()?,
                system_value: self.system_value(opcode)?,
            },
            DclIndexRange => {
                let operand = self.declared()?;
                self.eat(',');
                D::IndexRange {
                    operand,
                    count: self.number()?,
                }
            }
            DclGlobalFlags => D::GlobalFlags(self.global_flags()?),
            DclTemps => D::Temps(self.number()?),
            DclIndexableTemp => D::IndexableTemp {
                id: self.numbered(OperandKind::IndexableTemp)?,
                length: self.subscript()?,
                components: if self.is_at_end() { 4 } else { self.next_number()? },
            },
            DclTgsmRaw => D::SharedRaw {
                id: self.numbered(OperandKind::SharedMemory)?,
                bytes: self.next_number()?,
            },
            DclTgsmStructured => D::SharedStructured {
                id: self.numbered(OperandKind::SharedMemory)?,
                stride: self.next_number()?,
                count: self.next_number()?,
            },
            DclThreadGroup => D::ThreadGroup([self.number()?, self.next_number()?, self.next_number()?]),
            DclFunctionBody => D::FunctionBody(self.numbered(OperandKind::FunctionBody)?),
            DclFunctionTable => D::FunctionTable {
                id: self.numbered(OperandKind::FunctionTable)?,
                bodies: self.register_list(OperandKind::FunctionBody)?,
            },
            DclInterface => D::Interface {
                dynamically_indexed: self.attached(tag_no_case("_dynamicindexed")).is_some(),
                id: self.numbered(OperandKind::Interface)?,
                array_length: self.subscript()?,
                call_sites: self.subscript()?,
                tables: self.register_list(OperandKind::FunctionTable)?,
            },
            CustomData => self.custom_data()?,
            DclConstantBuffer | DclSampler => self.buffer_or_sampler(opcode, version)?,
            DclResource | DclResourceRaw | DclResourceStructured => self.resource(opcode, version)?,
            DclUavTyped | DclUavRaw | DclUavStructured => self.uav(opcode, version)?,
            _ => self.stage_setting(opcode)?,
        })
    }

    /// The declarations of geometry, hull and domain shaders.
    fn stage_setting(&mut self, opcode: Opcode) -> Parsed<'a, Declaration> {
        use Declaration as D;
        use Opcode::*;
        Ok(match opcode {
            DclInputPrimitive => {
                let patch = preceded(tag_no_case("patch"), integer).map_opt(InputPrimitive::patch);
                D::InputPrimitive(match self.attempt(patch) {
                    Some(patch) => patch,
                    None => open_value!(self, InputPrimitive, "a primitive such as `triangle`")?,
                })
            }
            DclOutputTopology => D::OutputTopology(open_value!(
                self,
                OutputTopology,
                "a topology such as `trianglestrip`"
            )?),
            DclMaxOutputVertexCount => D::MaxOutputVertexCount(self.number()?),
            DclGsInstanceCount => D::GsInstanceCount(self.number()?),
            DclStream => D::Stream(self.numbered(OperandKind::Stream)?),
            DclInputControlPointCount => D::InputControlPointCount(self.number()?),
            DclOutputControlPointCount => D::OutputControlPointCount(self.number()?),
            DclTessDomain => D::TessDomain(open_value!(self, TessDomain, "a domain such as `domain_tri`")?),
            DclTessPartitioning => D::TessPartitioning(open_value!(
                self,
                TessPartitioning,
                "a partitioning such as `partitioning_integer`"
            )?),
            DclTessOutputPrimitive => D::TessOutputPrimitive(open_value!(
                self,
                TessOutputPrimitive,
                "a primitive such as `output_triangle_cw`"
            )?),
            DclHsMaxTessFactor => {
                let is_wrapped = self.attempt(tag_no_case("l(")).is_some();
                let bits = self.value(ValueType::F32)?;
                is_wrapped.then(|| self.symbol("`)`")).transpose()?;
                D::MaxTessFactor { bits }
            }
            DclHsForkPhaseInstanceCount => D::ForkPhaseInstanceCount(self.number()?),
            DclHsJoinPhaseInstanceCount => D::JoinPhaseInstanceCount(self.number()?),
            _ => return Err(self.expected("a declaration")),
        })
    }

    fn declared(&mut self) -> Parsed<'a, Operand> {
        self.operand(Role::Declared, ValueType::Bits)
    }

    /// A register's name and number, as in `g0`.
    fn numbered(&mut self, kind: OperandKind) -> Parsed<'a, u32> {
        let register = preceded(tag_no_case(kind.name()), digit1.map_res(str::parse));
        self.expect("a numbered register of the kind that is declared", register)
    }

    /// `= {fb0, fb1}`.
    fn register_list(&mut self, kind: OperandKind) -> Parsed<'a, Vec<u32>> {
        let mut ids = Vec::new();
        self.symbol("`=`")?;
        self.braced(|cursor| cursor.numbered(kind).map(|id| ids.push(id)))?;
        Ok(ids)
    }

    fn global_flags(&mut self) -> Parsed<'a, GlobalFlags> {
        let mut flags = GlobalFlags::empty();
        while !self.is_at_end() {
            if !flags.is_empty() {
                self.symbol("`|`")?;
            }
            flags |= self.name("a flag such as `refactoringAllowed`", |name| {
                value_of(&GLOBAL_FLAGS, name)
            })?;
        }
        Ok(flags)
    }

    /// The words of a mode. Old listings have none on system values.
    fn interpolation(&mut self) -> Parsed<'a, InterpolationMode> {
        const WORDS: [&str; 5] = ["constant", "linear", "noperspective", "centroid", "sample"];
        let start = *self;
        let mut found = [false; 5];
        while let Some(at) =
            self.attempt(word.map_opt(|it| WORDS.iter().position(|w| w.eq_ignore_ascii_case(it))))
        {
            found[at] = true;
        }
        if found == [false; 5] {
            return Ok(InterpolationMode::UNDEFINED);
        }
        found[1] |= !found[0];
        let words: Vec<_> = WORDS
            .into_iter()
            .zip(found)
            .filter_map(|(word, is_there)| is_there.then_some(word))
            .collect();
        InterpolationMode::from_name(&words.join(" ")).ok_or_else(|| start.expected("one interpolation mode"))
    }

    fn system_value(&mut self, opcode: Opcode) -> Parsed<'a, Option<SystemValue>> {
        use Opcode::*;
        let kind = match opcode {
            DclInputSgv | DclInputPsSgv | DclOutputSgv => SystemValue::Generated,
            DclInputSiv | DclInputPsSiv | DclOutputSiv => SystemValue::Interpreted,
            _ => return Ok(None),
        };
        self.symbol("`,`")?;
        Ok(Some(kind(open_value!(
            self,
            SystemName,
            "a system value such as `position`"
        )?)))
    }

    /// `t3` before model 5.1; from then on `T0[3:5]` or `T0[3:*]`. The space comes later in the line.
    fn range(&mut self, kind: OperandKind, version: Version) -> Parsed<'a, RegisterRange> {
        let mut range = RegisterRange::single(self.numbered(kind)?);
        if version.has_ranges() {
            self.expect(
                "a range such as `[0:3]`, which model 5.1 needs",
                nom::character::complete::char('['),
            )?;
            range.first = self.number()?;
            self.symbol("`:`")?;
            range.last = if self.eat('*') {
                RegisterRange::UNBOUNDED
            } else {
                self.number()?
            };
            self.symbol("`]`")?;
        } else if let mut ahead = *self
            && ahead.eat('[')
            && ahead.attempt(digit1).is_some()
            && ahead.eat(':')
        {
            return Err(self.fault(EncodeError::RangeBeforeModel51));
        }
        Ok(range)
    }

    /// Ends a range's declaration, with `, space=N` or without.
    fn space(&mut self, range: RegisterRange) -> Parsed<'a, RegisterRange> {
        Ok(RegisterRange {
            space: if self.eat(',') {
                self.assignment("space")?
            } else {
                0
            },
            ..range
        })
    }

    fn buffer_or_sampler(&mut self, opcode: Opcode, version: Version) -> Parsed<'a, Declaration> {
        if opcode == Opcode::DclSampler {
            let range = self.range(OperandKind::Sampler, version)?;
            self.symbol("`,`")?;
            let mode = open_value!(self, SamplerMode, "`mode_default` or `mode_comparison`")?;
            return Ok(Declaration::Sampler {
                range: self.space(range)?,
                mode,
            });
        }
        let (range, size) = (
            self.range(OperandKind::ConstantBuffer, version)?,
            self.subscript()?,
        );
        self.symbol("`,`")?;
        let dynamically_indexed = self.name("`immediateIndexed` or `dynamicIndexed`", |name| {
            value_of(&INDEXING, name)
        })?;
        Ok(Declaration::ConstantBuffer {
            range: self.space(range)?,
            size,
            dynamically_indexed,
        })
    }

    fn dimension(&mut self) -> Parsed<'a, ResourceDimension> {
        let dimension =
            suffix.map_opt(|it| ResourceDimension::from_name(it).or(it.parse().ok().map(ResourceDimension)));
        self.attached(dimension)
            .ok_or_else(|| self.expected("a dimension such as `_texture2d`"))
    }

    /// The range, the stride of a structured buffer, and the space.
    fn buffer(
        &mut self,
        kind: OperandKind,
        has_stride: bool,
        version: Version,
    ) -> Parsed<'a, (RegisterRange, u32)> {
        let range = self.range(kind, version)?;
        let stride = if has_stride { self.next_number()? } else { 0 };
        Ok((self.space(range)?, stride))
    }

    fn resource(&mut self, opcode: Opcode, version: Version) -> Parsed<'a, Declaration> {
        if opcode != Opcode::DclResource {
            let has_stride = opcode == Opcode::DclResourceStructured;
            let (range, stride) = self.buffer(OperandKind::Resource, has_stride, version)?;
            return Ok(match has_stride {
                true => Declaration::ResourceStructured { range, stride },
                false => Declaration::ResourceRaw { range },
            });
        }
        let dimension = self.dimension()?;
        let mut ahead = *self;
        let samples = ahead
            .eat('(')
            .then(|| ahead.attempt(integer))
            .flatten()
            .filter(|_| ahead.eat(')'));
        if samples.is_some() {
            *self = ahead;
        }
        let return_types = self.return_types()?;
        let (range, _) = self.buffer(OperandKind::Resource, false, version)?;
        Ok(Declaration::Resource {
            range,
            dimension,
            samples: samples.unwrap_or(0),
            return_types,
        })
    }

    fn uav(&mut self, opcode: Opcode, version: Version) -> Parsed<'a, Declaration> {
        let dimension = (opcode == Opcode::DclUavTyped)
            .then(|| self.dimension())
            .transpose()?;
        let mut flags = UavFlags::empty();
        while let Some(name) = self.attached(suffix) {
            flags |= value_of(&UAV_FLAGS, name).ok_or_else(|| unknown_suffix(name))?;
        }
        let return_types = dimension.map(|_| self.return_types()).transpose()?;
        let has_stride = opcode == Opcode::DclUavStructured;
        let (range, stride) = self.buffer(OperandKind::Uav, has_stride, version)?;
        Ok(match dimension.zip(return_types) {
            Some((dimension, return_types)) => Declaration::UavTyped {
                range,
                flags,
                dimension,
                return_types,
            },
            None if has_stride => Declaration::UavStructured { range, flags, stride },
            None => Declaration::UavRaw { range, flags },
        })
    }

    pub(super) fn immediate_constant_buffer(&mut self) -> Parsed<'a, Declaration> {
        let mut words = Vec::new();
        self.braced(|cursor| {
            let (row, start) = (*cursor, words.len());
            cursor.braced(|cursor| cursor.value(ValueType::Bits).map(|bits| words.push(bits)))?;
            if words.len() - start == 4 {
                Ok(())
            } else {
                Err(row.expected("a row of four values"))
            }
        })?;
        Ok(Declaration::ImmediateConstantBuffer(words))
    }

    fn custom_data(&mut self) -> Parsed<'a, Declaration> {
        let class = open_value!(self, CustomDataClass, "a class such as `opaque`")?;
        let mut words = Vec::new();
        self.symbol("`,`")?;
        self.braced(|cursor| cursor.number().map(|word| words.push(word)))?;
        Ok(Declaration::CustomData { class, words })
    }
}
