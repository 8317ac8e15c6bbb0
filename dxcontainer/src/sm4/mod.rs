//! Shader model 4.0 to 5.1 code.
