//! What a binding's description owes to the code that uses it.
//!
//! Reflection and translation each find out what the code does, and both describe it here, so they agree.

use crate::{Access, Binding, BindingKind, Dimension, ImageFormat, SampleType};

/// What a shader's code does with one resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Some instruction names it, if only to ask for its size.
    pub is_named: bool,
    /// Its contents are read.
    pub is_read: bool,
    /// Its contents are written.
    pub is_written: bool,
    /// Atomics work on it. They also read and write it.
    pub has_atomics: bool,
    /// It takes part in a depth comparison.
    pub compares: bool,
    /// It takes part in sampling with no comparison.
    pub filters: bool,
}

impl Usage {
    /// What is done by either.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self {
            is_named: self.is_named | other.is_named,
            is_read: self.is_read | other.is_read,
            is_written: self.is_written | other.is_written,
            has_atomics: self.has_atomics | other.has_atomics,
            compares: self.compares | other.compares,
            filters: self.filters | other.filters,
        }
    }

    /// Whether a sampler compares. What the code does with it counts for more than how it is declared.
    #[inline]
    pub const fn sampler_compares(self, is_declared_so: bool) -> bool {
        self.compares || is_declared_so && !self.filters
    }

    /// The access to a storage buffer or image. WGSL has no buffer that is only written.
    #[inline]
    pub const fn access(self, kind: BindingKind) -> Option<Access> {
        Some(match kind {
            BindingKind::StorageBuffer if self.is_written => Access::ReadWrite,
            BindingKind::StorageImage | BindingKind::StorageTexelBuffer if self.is_written => {
                if self.is_read {
                    Access::ReadWrite
                } else {
                    Access::Write
                }
            }
            BindingKind::StorageBuffer | BindingKind::StorageImage | BindingKind::StorageTexelBuffer => {
                Access::Read
            }
            _ => return None,
        })
    }
}

impl Binding {
    /// Completes a binding that says what the source declares, with what its code does.
    #[inline]
    pub fn apply_usage(&mut self, usage: Usage) {
        self.used = usage.is_named;
        self.access = usage.access(self.kind);

        if self.kind == BindingKind::Sampler {
            self.comparison = Some(usage.sampler_compares(self.comparison == Some(true)));
        }
        // A source's storage buffer is one runtime array.
        if self.kind == BindingKind::StorageBuffer {
            self.size = Some(0);
        }
        if let Some(dimension) = self.dimension {
            self.apply_texel_usage(dimension, usage);
        }
    }

    #[inline]
    fn apply_texel_usage(&mut self, dimension: Dimension, usage: Usage) {
        if usage.compares && self.sample_type == Some(SampleType::Float) {
            self.sample_type = Some(SampleType::Depth);
        }
        // Atomics work on one 32-bit channel.
        if usage.has_atomics && self.format.is_none() {
            self.format = self.sample_type.map(|sample_type| match sample_type {
                SampleType::Sint => ImageFormat::R32I,
                SampleType::Uint => ImageFormat::R32UI,
                _ => ImageFormat::R32F,
            });
        }

        if dimension == Dimension::Buffer {
            self.arrayed = None;
            self.multisampled = None;
        } else if self.kind == BindingKind::SampledImage {
            self.comparison = Some(usage.compares);
        }
    }
}
