//! The names that `RDEF` gives to what the code declares. A translation takes its names from here too.

use shader_common::RegisterClass;

use crate::{Name, parts::rdef::ResourceBinding};

/// Before model 5.1 an array is declared register by register, and no class has more slots than this.
const MAX_SLOTS: u32 = 128;

/// A declaration of the code that an `RDEF` binding describes.
#[derive(Clone, Copy, Debug)]
pub struct NamedRange<'a> {
    /// Its class.
    pub class: RegisterClass,
    /// The number by which operands name it.
    pub id: u32,
    binding: Name<'a>,
    /// Which of an array's declarations it is.
    element: Option<u32>,
}

impl NamedRange<'_> {
    /// Its name, such as `shadows` or `shadows[2]`.
    #[inline]
    pub fn name(&self) -> String {
        let name = self.binding.to_str();
        match self.element {
            Some(element) => format!("{name}[{element}]"),
            None => name.into_owned(),
        }
    }
}

impl<'a> ResourceBinding<Name<'a>> {
    /// The declarations that it may stand for. `has_ranges` says that the code is of model 5.1.
    #[inline]
    pub fn ranges(&self, has_ranges: bool) -> impl Iterator<Item = NamedRange<'a>> + use<'a> {
        let first = if has_ranges { self.range_id } else { self.register };
        let count = if has_ranges {
            1
        } else {
            self.count.clamp(1, MAX_SLOTS)
        };
        let class = self.input_type.register_class();
        let binding = self.name;
        (0..count).map_while(move |element| {
            Some(NamedRange {
                class: class?,
                id: first.wrapping_add(element),
                binding,
                element: (count > 1).then_some(element),
            })
        })
    }
}

/// The name of a UAV's counter.
pub fn counter_name(uav: &str) -> String {
    [uav, "_counter"].concat()
}
