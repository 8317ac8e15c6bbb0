//! The picture is what a ray tracer makes of the scene.

use std::{io::Cursor, process::Command, sync::LazyLock};

use wgpu_scene::scene::{HEIGHT, WIDTH};

use crate::ray_tracer::RayTracer;

/// Pixels all over the picture: the number of each, and its colour.
static EXPECTED: LazyLock<Vec<(usize, [u8; 3])>> = LazyLock::new(|| {
    let tracer = RayTracer::new();
    (0..WIDTH * HEIGHT)
        .step_by(107)
        .map(|at| (at as usize, tracer.pixel(at % WIDTH, at / WIDTH)))
        .collect()
});

/// The share of those that may differ: a sample can fall on either side of the edge of a texel or a shadow.
const ON_EDGES: f64 = 0.005;

fn wrong_share(pixels: &[[u8; 3]]) -> f64 {
    let is_wrong = |(at, colour): &&(usize, [u8; 3])| (0..3).any(|i| pixels[*at][i].abs_diff(colour[i]) > 2);
    EXPECTED.iter().filter(is_wrong).count() as f64 / EXPECTED.len() as f64
}

#[track_caller]
fn check(pixels: &[[u8; 3]]) {
    assert_eq!(pixels.len() as u32, WIDTH * HEIGHT);
    let share = wrong_share(pixels);
    println!("{:.2}% of {} pixels differ", share * 100.0, EXPECTED.len());
    assert!(share < ON_EDGES);
}

fn decode(file: &[u8]) -> Vec<[u8; 3]> {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

#[test]
fn the_program_saves_it() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/scene.png");
    assert!(
        Command::new(env!("CARGO_BIN_EXE_wgpu-scene"))
            .arg(path)
            .status()
            .unwrap()
            .success()
    );
    check(&decode(&std::fs::read(path).unwrap()));
}

#[test]
fn the_docs_show_it_and_a_shift_of_one_pixel_would_be_noticed() {
    let mut pixels = decode(include_bytes!("../../../../docs/scene.png"));
    check(&pixels);
    pixels.rotate_left(1);
    assert!(wrong_share(&pixels) > 10.0 * ON_EDGES);
}
