//! The lowering of OpenCL builtins: against the table of calls, before spirv-val, and on a CPU driver.

mod conversions;
mod kernels;
mod modules;
mod notation;
mod rows;
mod scaling;

use super::Suite;

pub(super) const SUITES: &[Suite] = &[
    Suite {
        name: "builtins",
        run: rows::code,
    },
    Suite {
        name: "builtin-capabilities",
        run: rows::capabilities,
    },
    Suite {
        name: "builtin-calls",
        run: modules::calls,
    },
    Suite {
        name: "builtin-names",
        run: modules::names,
    },
    Suite {
        name: "builtin-conversions",
        run: conversions::run,
    },
    Suite {
        name: "builtin-kernels",
        run: kernels::run,
    },
    Suite {
        name: "builtin-scaling",
        run: scaling::run,
    },
];
