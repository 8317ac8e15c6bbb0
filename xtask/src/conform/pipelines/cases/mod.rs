//! The cases, and the figures that they share.
//!
//! Pictures are worked out from the source API's rules. No edge passes through a pixel's centre.

mod direct3d;
mod dxil;
mod opengl;
mod system_values;
mod tessellation;

use ash::vk;
use shader_common::{Register, RegisterClass};

use super::{
    case::{Case, Vector, Vertex},
    pipeline::SIDE,
};

pub(super) fn all() -> impl Iterator<Item = &'static Case> {
    [
        direct3d::CASES,
        tessellation::CASES,
        system_values::CASES,
        dxil::CASES,
        opengl::CASES,
    ]
    .into_iter()
    .flatten()
}

const B0: Register = Register::new(RegisterClass::ConstantBuffer, 0);

const BLACK: Vector = [0.0, 0.0, 0.0, 1.0];
const RED: Vector = [1.0, 0.0, 0.0, 1.0];
const GREEN: Vector = [0.0, 1.0, 0.0, 1.0];
const BLUE: Vector = [0.0, 0.0, 1.0, 1.0];
const WHITE: Vector = [1.0; 4];
const ADD_GREEN: &[Vector] = &[[0.0, 1.0, 0.0, 0.0]];
const DROP_GREEN: &[Vector] = &[[0.0, -1.0, 0.0, 0.0]];
const TEXELS: &[Vector] = &[RED, GREEN, BLUE, WHITE];

fn palette(letter: char, _: [f32; 2]) -> Vector {
    match letter {
        'k' => BLACK,
        'r' => RED,
        'g' => GREEN,
        'b' => BLUE,
        'c' => [0.0, 1.0, 1.0, 1.0],
        'm' => [1.0, 0.0, 1.0, 1.0],
        'y' => [1.0, 1.0, 0.0, 1.0],
        _ => [f32::NAN; 4],
    }
}

/// A step of so many pixels to the right and down. In the clip space of both APIs, y points up.
const fn step(right: f32, down: f32) -> Vector {
    [2.0 * right / SIDE as f32, -2.0 * down / SIDE as f32, 0.0, 0.0]
}

/// A vertex, so many pixels from the picture's upper left corner.
const fn at(x: f32, y: f32, color: Vector) -> Vertex {
    let [x, y, ..] = step(x, y);
    [[x - 1.0, y + 1.0, 0.5, 1.0], color]
}

const fn wedge_in([first, right, lower]: [Vector; 3]) -> [Vertex; 3] {
    [at(1.0, 1.0, first), at(7.0, 1.0, right), at(1.0, 5.0, lower)]
}

/// A clockwise triangle, and the pixels that it covers.
const WEDGE: [Vertex; 3] = wedge_in([RED; 3]);
const WEDGE_PICTURE: &str = "
    ........
    .rrrrr..
    .rrrr...
    .rr.....
    .r......";

/// A counter-clockwise triangle, and the pixels that it covers.
const CORNER: [Vertex; 3] = [at(8.0, 6.0, BLUE), at(4.0, 8.0, BLUE), at(8.0, 8.0, BLUE)];
const CORNER_PICTURE: &str = "
    ........
    ........
    ........
    ........
    ........
    ........
    .......b
    .....bbb";

const FIGURE: [[Vertex; 3]; 2] = [WEDGE, CORNER];

/// The wedge, one pixel further right and down, and yellow.
const MOVED_PICTURE: &str = "
    ........
    ........
    ..yyyyy.
    ..yyyy..
    ..yy....
    ..y.....";

/// The wedge at the upper left, and a blue copy 2 pixels further right and 4 further down.
const TWICE_PICTURE: &str = "
    rrrrr...
    rrrr....
    rr......
    r.......
    ..bbbbb.
    ..bbbb..
    ..bb....
    ..b.....";

/// Red and green are texture coordinates, with the origin at the wedge's first corner.
const TEXTURED_FIGURE: [[Vertex; 3]; 2] = [wedge_in([BLACK, RED, GREEN]), CORNER];
const TEXTURED_PICTURE: &str = "
    ........
    .rrrgg..
    .rrrg...
    .bb.....
    .b......";

/// A wedge with one corner that is not red, under a clockwise triangle that has no red corner.
const CULLED_FIGURE: [[Vertex; 3]; 2] = [
    wedge_in([RED, RED, BLACK]),
    [at(0.0, 0.0, GREEN), at(8.0, 0.0, GREEN), at(8.0, 7.0, GREEN)],
];
/// The wedge, without what is left of x = 2 or below y = 4.
const CLIPPED_PICTURE: &str = "
    ........
    ..rrrr..
    ..rrr...
    ..r.....";

/// A constant, the distances from those two edges in clip space, and the wedge's red less a half.
fn distances(_: char, [x, y]: [f32; 2]) -> Vector {
    [3.0, (x - 2.0) / 4.0, (4.0 - y) / 4.0, 0.5 - (y - 1.0) / 4.0]
}

/// The wedge of instance 0, and that of instance 1 a pixel further right and 3 further down.
const INSTANCES_PICTURE: &str = "
    ........
    .00000..
    .0000...
    .00.....
    .011111.
    ..1111..
    ..11....
    ..1.....";

/// Pixel centres 6 apart, so that the factors 1, 2, 3 and 6 put each tessellated point on one.
const LATTICE: [Vertex; 4] = [
    at(0.5, 0.5, RED),
    at(6.5, 0.5, RED),
    at(0.5, 6.5, RED),
    at(6.5, 6.5, RED),
];

/// Direct3D's default state: clockwise triangles face the front.
const DIRECT3D: Case = Case {
    name: "",
    stages: &[],
    edits: &[],
    options: |_| {},
    suits: |_| true,
    root_signature: None,
    root_constants: &[],
    resources: &[],
    depths: &[],
    driver_value: |_, _| None,
    topology: vk::PrimitiveTopology::TRIANGLE_LIST,
    control_points: 3,
    front_face: vk::FrontFace::CLOCKWISE,
    viewports: &[[0.0, 0.0, SIDE as f32, SIDE as f32]],
    blend: None,
    vertices: FIGURE.as_flattened(),
    indices: None,
    base_vertex: 0,
    instances: 0..1,
    picture: WEDGE_PICTURE,
    paint: palette,
};

/// The wedge in layer 0, in layer 1, and in layer 1 through viewport 1. Red is the layer, and green the viewport.
const LAYERED: Case = Case {
    viewports: &[[0.0, 0.0, 8.0, 8.0], [1.0, 3.0, 8.0, 8.0]],
    picture: "
        ........
        .kkkkk..
        .kkkk...
        .kk.....
        .k......
        ........
        ........
        ........

        ........
        .rrrrr..
        .rrrr...
        .rr.....
        .ryyyyy.
        ..yyyy..
        ..yy....
        ..y.....",
    ..DIRECT3D
};
