//! Runs the built command as its users do, on the texts in `tests/inputs` and on what it makes of them.

mod batches;
mod comparing;
mod direct3d;
mod direct3d9;
mod dxil;
mod first_minutes;
mod habits;
mod headers;
mod names;
mod outputs;
mod running;
mod saved_forms;
mod shell;
mod snapshots;
mod stored;
mod verbs;
