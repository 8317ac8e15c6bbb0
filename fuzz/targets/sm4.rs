#![no_main]

shaderlith_fuzz::target!(Sm4);
