//! The contents of a stage's `driver` buffer.

use vsir::shader_common::{DriverValue, DriverValueKind, Interface, Register, RegisterClass, ScalarType};

use crate::{Error, Result};

/// A type that driver values are made of.
pub trait Word: Copy {
    /// Its name in an `Interface`.
    const SCALAR: ScalarType;

    /// Its bits.
    fn bits(self) -> u32;
}

impl Word for u32 {
    const SCALAR: ScalarType = ScalarType::U32;

    fn bits(self) -> u32 {
        self
    }
}

impl Word for f32 {
    const SCALAR: ScalarType = ScalarType::F32;

    fn bits(self) -> u32 {
        self.to_bits()
    }
}

/// What only the draw knows. A value that a shader needs and that is not given is an error, never a guess.
#[derive(Clone, Debug, Default)]
pub struct DriverValues(Vec<Given>);

#[derive(Clone, Debug)]
struct Given {
    name: DriverValueKind,
    register: Option<Register>,
    slot: Option<u32>,
    scalar: ScalarType,
    words: Vec<u32>,
}

impl DriverValues {
    /// No values.
    pub fn new() -> Self {
        Self::default()
    }

    /// A value of the whole draw, such as `base_vertex`.
    #[must_use]
    pub fn set<W: Word>(self, name: DriverValueKind, words: &[W]) -> Self {
        self.with(name, None, None, words)
    }

    /// A value of one resource, such as `layer_count`.
    #[must_use]
    pub fn set_for<W: Word>(self, name: DriverValueKind, register: Register, words: &[W]) -> Self {
        self.with(name, Some(register), None, words)
    }

    /// A value of one slot, such as `clip_plane`.
    #[must_use]
    pub fn set_slot<W: Word>(self, name: DriverValueKind, slot: u32, words: &[W]) -> Self {
        self.with(name, None, Some(slot), words)
    }

    fn with<W: Word>(
        mut self,
        name: DriverValueKind,
        register: Option<Register>,
        slot: Option<u32>,
        words: &[W],
    ) -> Self {
        let words = words.iter().map(|word| word.bits()).collect();
        self.0.push(Given {
            name,
            register,
            slot,
            scalar: W::SCALAR,
            words,
        });
        self
    }

    /// The contents of this stage's `driver` buffer, if it has one.
    pub fn to_bytes(&self, interface: &Interface) -> Result<Option<Vec<u8>>> {
        let buffer = interface.binding(Register::new(RegisterClass::Driver, 0));
        let Some(size) = buffer.and_then(|buffer| buffer.size) else {
            return Ok(None);
        };

        let mut words = vec![0; size as usize / size_of::<u32>()];
        for value in &interface.driver_values {
            let place = words.iter_mut().skip(value.offset as usize / size_of::<u32>());
            for (word, given) in place.zip(self.words_of(value, interface)?) {
                *word = *given;
            }
        }
        Ok(Some(words.into_iter().flat_map(u32::to_le_bytes).collect()))
    }

    fn words_of(&self, value: &DriverValue, interface: &Interface) -> Result<&[u32]> {
        let DriverValue {
            name, register, slot, ..
        } = *value;
        let is_it = |given: &&Given| (given.name, given.register, given.slot) == (name, register, slot);
        let missing = Error::NoDriverValue {
            stage: interface.stage,
            name,
            register,
            slot,
        };
        let given = self.0.iter().rfind(is_it).ok_or(missing)?;

        if given.scalar != name.scalar() || given.words.len() != usize::from(name.lanes()) {
            return Err(Error::WrongDriverValue { name });
        }
        Ok(&given.words)
    }
}
