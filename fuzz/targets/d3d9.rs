#![no_main]

shaderlith_fuzz::target!(D3d9);
