//! What the source calls its registers, for a debugger.

use std::{collections::BTreeMap, fmt::Display};

use super::{ArrayId, Builder, Mask, Op, Operand, SharedId, TempId};

/// The source's names for temporaries, arrays and shared memory. Temporaries with one name are one register.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RegisterNames {
    /// Such as `r0` or `TEMP[1]`.
    pub temps: BTreeMap<TempId, String>,
    /// Such as `x0`. One that is a range of a file has its first and last number, as in `TEMP[4..9]`.
    pub arrays: BTreeMap<ArrayId, String>,
    /// Such as `g0`.
    pub shared: BTreeMap<SharedId, String>,
}

#[cfg_attr(
    not(any(feature = "sm4", feature = "tgsi", feature = "d3d9")),
    allow(dead_code, reason = "only a front end uses it")
)]
impl Builder {
    /// Where a front end names its registers, if they are wanted.
    #[inline]
    pub(crate) fn register_names(&mut self) -> Option<&mut RegisterNames> {
        self.declarations_mut().register_names.as_deref_mut()
    }

    /// Copies some lanes of a value that is in no temporary, such as an input, to where a debugger finds them.
    pub(crate) fn show(&mut self, name: impl Display, value: Operand, lanes: Mask) {
        if self.register_names().is_some() && !lanes.is_empty() {
            let temp = self.temps(1);
            self.emit(Op::Mov, &[Operand::temp(temp).masked(lanes), value]);
            self.register_names()
                .into_iter()
                .for_each(|names| _ = names.temps.insert(temp, name.to_string()));
        }
    }
}
