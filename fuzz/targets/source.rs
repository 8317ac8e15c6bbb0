#![no_main]

shaderlith_fuzz::target!(Source);
