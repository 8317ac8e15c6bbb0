//! OpenCL builtin calls.
