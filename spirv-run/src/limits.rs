//! Every size that a shader or a job may ask for. Each is checked before anything is allocated.

use crate::error::{Error, Result};

/// A bound, with the words for its message.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub most: u64,
    what: &'static str,
}

impl Limit {
    pub fn check(self, count: u64) -> Result<()> {
        if count > self.most {
            return Err(Error::TooLarge {
                what: self.what,
                limit: self.most,
            });
        }
        Ok(())
    }
}

pub(crate) const CODE: Limit = Limit {
    most: 1 << 23,
    what: "operands in the shader once its calls are inlined",
};
pub(crate) const CALLS: Limit = Limit {
    most: 1 << 16,
    what: "calls once all are inlined",
};
pub(crate) const CALL_DEPTH: Limit = Limit {
    most: 64,
    what: "levels of calls",
};
pub(crate) const VALUE_SCALARS: Limit = Limit {
    most: 1 << 18,
    what: "scalars in one value",
};
pub(crate) const PRIVATE_BYTES: Limit = Limit {
    most: 1 << 21,
    what: "bytes of variables in one invocation",
};
pub(crate) const SHARED_BYTES: Limit = Limit {
    most: 1 << 20,
    what: "bytes of shared memory",
};
pub(crate) const GROUP_BYTES: Limit = Limit {
    most: 1 << 29,
    what: "bytes of state in one workgroup",
};
pub(crate) const GROUP_SIZE: Limit = Limit {
    most: 4096,
    what: "invocations in a workgroup",
};
pub(crate) const INVOCATIONS: Limit = Limit {
    most: 1 << 28,
    what: "invocations in one run",
};
pub(crate) const DESCRIPTORS: Limit = Limit {
    most: 1 << 21,
    what: "descriptors",
};
pub(crate) const RESOURCE_BYTES: Limit = Limit {
    most: 1 << 29,
    what: "bytes of buffers and images",
};
/// Lower, since a tiny shader can ask for it.
pub(crate) const MADE_UP_BYTES: Limit = Limit {
    most: 1 << 26,
    what: "bytes of buffers that the job does not give",
};
pub(crate) const OUTPUT_BYTES: Limit = Limit {
    most: 1 << 29,
    what: "bytes of vertex or pixel outputs",
};
pub(crate) const VARYING_SCALARS: Limit = Limit {
    most: 4096,
    what: "scalars in the inputs or the outputs",
};
