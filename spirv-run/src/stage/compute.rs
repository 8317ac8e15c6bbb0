//! Workgroups.

use spirv_types::shader_common::BuiltIn;

use crate::{
    error::{Error, Result},
    job::Job,
    limits,
};

/// A kernel that fixes no size runs this many work-items in a group, or as many as divide its range.
const DEFAULT_KERNEL_GROUP: u32 = 64;

#[derive(Clone)]
pub(crate) struct Dispatch {
    pub groups: [u32; 3],
    pub size: [u32; 3],
    dimensions: u32,
    /// The local id of each lane of a workgroup.
    locals: Vec<[u32; 3]>,
}

fn three(key: &str, sizes: &[u32]) -> Result<[u32; 3]> {
    if sizes.is_empty() || sizes.len() > 3 || sizes.contains(&0) {
        return Err(Error::job(key, "it takes one to three sizes, of at least 1"));
    }
    Ok(std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1)))
}

pub(super) fn volume(sizes: [u32; 3]) -> u64 {
    sizes.into_iter().map(u64::from).fold(1, u64::saturating_mul)
}

fn unflatten(index: u64, [width, height, _]: [u32; 3]) -> [u32; 3] {
    let row = index / u64::from(width);
    [
        index % u64::from(width),
        row % u64::from(height),
        row / u64::from(height),
    ]
    .map(|part| part as u32)
}

fn flatten([x, y, z]: [u32; 3], [width, height, _]: [u32; 3]) -> u64 {
    (u64::from(z) * u64::from(height) + u64::from(y)) * u64::from(width) + u64::from(x)
}

impl Dispatch {
    /// `declared` is the module's size. With `in_quads`, each four lanes are a square of the workgroup.
    pub fn new(job: &Job, declared: Option<[u32; 3]>, is_kernel: bool, in_quads: bool) -> Result<Self> {
        let global = job
            .global
            .as_ref()
            .map(|sizes| three("global", sizes))
            .transpose()?;
        let local = job
            .local
            .as_ref()
            .filter(|_| is_kernel)
            .map(|sizes| three("local", sizes))
            .transpose()?;
        let size = match (declared, local) {
            (Some(declared), Some(local)) if declared != local => {
                return Err(Error::job("local", format!("the kernel requires {declared:?}")));
            }
            (Some(size), _) | (_, Some(size)) => size,
            _ if is_kernel => [
                (1..=DEFAULT_KERNEL_GROUP)
                    .rfind(|width| global.is_none_or(|[all, ..]| all % width == 0))
                    .unwrap_or(1),
                1,
                1,
            ],
            _ => return Err(Error::invalid("the entry point has no workgroup size")),
        };
        if size.contains(&0) || (in_quads && (size[0] % 2 != 0 || size[1] % 2 != 0)) {
            return Err(Error::invalid(format!("the workgroup size is {size:?}")));
        }
        limits::GROUP_SIZE.check(volume(size))?;

        let groups = match global {
            Some(_) if job.dispatch.is_some() => {
                return Err(Error::job("global", "give either this or `dispatch`"));
            }
            Some(global) if (0..3).any(|axis| global[axis] % size[axis] != 0) => {
                return Err(Error::job(
                    "global",
                    format!("it is no multiple of the workgroup's size, {size:?}"),
                ));
            }
            Some(global) => std::array::from_fn(|axis| global[axis] / size[axis]),
            None => job.dispatch.unwrap_or([1; 3]),
        };
        limits::INVOCATIONS.check(volume(groups.map(|count| count.max(1))).saturating_mul(volume(size)))?;

        let local = |lane: u64| match in_quads {
            true => {
                let [x, y, z] = unflatten(lane / 4, [size[0] / 2, size[1] / 2, size[2]]);
                [2 * x + lane as u32 % 2, 2 * y + lane as u32 / 2 % 2, z]
            }
            false => unflatten(lane, size),
        };
        let used_axes = (1..3)
            .rfind(|&axis| groups[axis] > 1 || size[axis] > 1)
            .map_or(1, |axis| axis + 1);
        let dimensions = job.global.as_ref().map_or(used_axes, Vec::len) as u32;
        Ok(Self {
            groups,
            size,
            dimensions,
            locals: (0..volume(size)).map(local).collect(),
        })
    }

    pub fn group(&self, unit: u64) -> [u32; 3] {
        unflatten(unit, self.groups.map(|count| count.max(1)))
    }

    #[inline]
    fn local(&self, lane: u32) -> [u32; 3] {
        self.locals.get(lane as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub fn global(&self, group: [u32; 3], lane: u32) -> [u32; 3] {
        let local = self.local(lane);
        std::array::from_fn(|axis| group[axis] * self.size[axis] + local[axis])
    }

    /// The workgroup and the lane of a global id.
    pub fn locate(&self, id: [u32; 3]) -> Option<(u64, u32)> {
        let group: [u32; 3] = std::array::from_fn(|axis| id[axis] / self.size[axis]);
        let local: [u32; 3] = std::array::from_fn(|axis| id[axis] % self.size[axis]);
        let lane = self.locals.iter().position(|&other| other == local)?;
        (0..3)
            .all(|axis| group[axis] < self.groups[axis])
            .then(|| (flatten(group, self.groups), lane as u32))
    }

    #[inline]
    pub fn builtin(&self, builtin: BuiltIn, group: [u32; 3], lane: u32) -> Option<[u32; 4]> {
        let all = || std::array::from_fn(|axis| self.groups[axis].wrapping_mul(self.size[axis]));
        let [x, y, z] = match builtin {
            BuiltIn::GLOBAL_INVOCATION_ID => self.global(group, lane),
            BuiltIn::LOCAL_INVOCATION_ID => self.local(lane),
            BuiltIn::LOCAL_INVOCATION_INDEX => [flatten(self.local(lane), self.size) as u32; 3],
            BuiltIn::WORKGROUP_ID => group,
            BuiltIn::NUM_WORKGROUPS => self.groups,
            BuiltIn::WORKGROUP_SIZE | BuiltIn::ENQUEUED_WORKGROUP_SIZE => self.size,
            BuiltIn::GLOBAL_SIZE => all(),
            BuiltIn::GLOBAL_LINEAR_ID => [flatten(self.global(group, lane), all()) as u32; 3],
            BuiltIn::WORK_DIM => [self.dimensions; 3],
            BuiltIn::GLOBAL_OFFSET => [0; 3],
            _ => return None,
        };
        Some([x, y, z, 0])
    }
}
