//! A map from the small numbers of a source.

use shader_common::{Limit, Limits};

use crate::Result;

#[derive(Debug)]
pub(crate) struct Table<T>(Vec<Option<T>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Table<T> {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(crate) fn get(&self, number: u32) -> Option<T> {
        *self.0.get(number as usize)?
    }

    /// Gives what the number stood for before.
    pub(crate) fn insert(&mut self, number: u32, value: T, limits: &Limits) -> Result<Option<T>> {
        let at = number as usize;
        if at >= self.0.len() {
            limits.check(Limit::Resources, at.saturating_add(1))?;
            self.0.resize(at + 1, None);
        }
        Ok(self.0[at].replace(value))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, T)> {
        (0..)
            .zip(&self.0)
            .filter_map(|(number, value)| Some((number, (*value)?)))
    }
}
