//! Whole pipelines on lavapipe, under the Khronos validation layer, built from each stage's `Interface` alone.
//!
//! | Module | Holds |
//! |---|---|
//! | `cases`, `shaders/` | what is drawn, and the picture that the source API's rules give |
//! | `case`, `draw` | how a case is translated, drawn and judged |
//! | `corpus` | a pipeline for each shader of the corpus, to check its `features` |
//! | `vulkan`, `features`, `objects`, `pipeline`, `scene` | the device, and what is made on it |

mod case;
mod cases;
mod corpus;
mod draw;
mod features;
mod objects;
mod pipeline;
mod scene;
mod vulkan;

use anyhow::Result;
use vsir::Target::{Vulkan11, Vulkan13};

use self::{
    case::Variant,
    vulkan::{Purpose, Vulkan},
};
use super::{Suite, Tally};

pub(super) const SUITES: &[Suite] = &[
    Suite {
        name: "pipelines",
        run: |_| draw_all(),
    },
    Suite {
        name: "features-vulkan1.1",
        run: |corpus| corpus::run(corpus, Vulkan11),
    },
    Suite {
        name: "features-vulkan1.3",
        run: |corpus| corpus::run(corpus, Vulkan13),
    },
];

fn draw_all() -> Result<Tally> {
    let mut tally = Tally::default();
    for target in [Vulkan11, Vulkan13] {
        let mut vulkan = Vulkan::new(target, Purpose::Drawing)?;
        // Any two of the three choices meet in all four ways.
        for linked in [false, true] {
            let variant = Variant {
                target,
                linked,
                flip_y: linked == (target == Vulkan11),
            };
            for case in cases::all().filter(|case| (case.suits)(variant)) {
                tally.record(
                    format_args!("{} ({variant})", case.name),
                    case.run(&mut vulkan, variant),
                );
            }
        }
    }
    Ok(tally)
}
