#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bind;
mod check;
mod code;
mod debug;
mod error;
mod image;
mod job;
mod kernel;
mod lanes;
mod limits;
mod listing;
mod lower;
mod machine;
mod memory;
mod options;
mod outcome;
mod prepare;
mod program;
mod report;
mod shader;
mod shape;
mod stage;

pub use bind::parse_register;
pub use debug::{Breakpoint, Debugger, Observed, Reason, Stop, TracedLine};
pub use error::Error;
pub use half::f16;
pub use job::{Address, Compare, Contents, Data, Element, Filter, Job, Literal, Number, Resource, Sampler};
pub use options::{Checks, Options, Progress};
pub use outcome::{Kind, Outcome, Output, Place, Report, Written};
pub use shader::Shader;
pub use spirv_types::{self, shader_common::ImageFormat};
