//! What the fuzz targets share.

use fastrand::Rng;

/// Makes the file that calls it the fuzz target of one [`harness::Format`].
#[macro_export]
macro_rules! target {
    ($format:ident) => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            harness::Format::$format.exercise(bytes);
        });
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(buffer, size, most, seed)
        });
    };
}

/// Half of the edits know the structure, and half are libFuzzer's, which learn from the comparisons in the code.
pub fn mutate(buffer: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    if random.bool() {
        return libfuzzer_sys::fuzzer_mutate(buffer, size, most);
    }
    let edited = harness::mutate(&buffer[..size], &buffer[..size], &mut random);
    let size = edited.len().min(most);
    buffer[..size].copy_from_slice(&edited[..size]);
    size
}
