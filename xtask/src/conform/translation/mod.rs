//! Translation: is the SPIR-V valid, does it agree with its `Interface`, and does it compute the right values?

mod agreement;
mod execution;
mod reflection;
pub(super) mod validity;

use vsir::Target::{Vulkan11, Vulkan13, Wgpu};

use self::validity::Source::{Dxbc, Tgsi};
use super::{
    Suite,
    lavapipe::Lavapipe::{Recent, System},
};

pub(super) const SUITES: &[Suite] = &[
    Suite {
        name: "dxbc-vulkan1.1",
        run: |corpus| validity::run(corpus, Dxbc, Vulkan11),
    },
    Suite {
        name: "dxbc-vulkan1.3",
        run: |corpus| validity::run(corpus, Dxbc, Vulkan13),
    },
    Suite {
        name: "dxbc-wgpu",
        run: |corpus| validity::run(corpus, Dxbc, Wgpu),
    },
    Suite {
        name: "tgsi-vulkan1.1",
        run: |corpus| validity::run(corpus, Tgsi, Vulkan11),
    },
    Suite {
        name: "tgsi-vulkan1.3",
        run: |corpus| validity::run(corpus, Tgsi, Vulkan13),
    },
    Suite {
        name: "tgsi-wgpu",
        run: |corpus| validity::run(corpus, Tgsi, Wgpu),
    },
    Suite {
        name: "reflection",
        run: reflection::run,
    },
    Suite {
        name: "run-vulkan1.1",
        run: |corpus| execution::run(corpus, Vulkan11, System),
    },
    Suite {
        name: "run-vulkan1.3",
        run: |corpus| execution::run(corpus, Vulkan13, System),
    },
    Suite {
        name: "run-wgpu",
        run: |corpus| execution::run(corpus, Wgpu, System),
    },
    Suite {
        name: "run-recent-vulkan1.1",
        run: |corpus| execution::run(corpus, Vulkan11, Recent),
    },
    Suite {
        name: "run-recent-vulkan1.3",
        run: |corpus| execution::run(corpus, Vulkan13, Recent),
    },
];
