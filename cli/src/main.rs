//! The `shaderlith` command.

fn main() {}
