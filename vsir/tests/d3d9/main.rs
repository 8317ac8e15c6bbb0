//! Direct3D 9 shaders, translated and then run on the CPU. Each expected value is worked out from Microsoft's
//! reference pages, or from what Windows is known to do.

mod device;
mod interface;
mod opcodes;
mod refusals;
mod reports;
mod state;

use vsir::{D3d9Options, Options, Translation};

fn with(d3d9: D3d9Options) -> Options {
    Options {
        d3d9,
        ..Options::default()
    }
}

#[track_caller]
fn translate(text: &str, options: &Options) -> Translation {
    vsir::translate(text.as_bytes(), options).unwrap_or_else(|error| panic!("{text}: {error}"))
}
