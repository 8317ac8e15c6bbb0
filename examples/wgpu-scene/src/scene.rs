//! What is drawn: a monolith among ruins. As in Direct3D, space is left-handed and front faces are clockwise.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, vec2, vec3};

use crate::patterns::Pattern;

pub const WIDTH: u32 = 800;
pub const HEIGHT: u32 = 480;

pub const EYE: Vec3 = vec3(8.2, 7.0, -13.5);
pub const SUN_COLOUR: Vec3 = vec3(1.45, 1.02, 0.62);
pub const SKY_COLOUR: Vec3 = vec3(0.2, 0.26, 0.44);
pub const GLOW_COLOUR: Vec3 = vec3(0.12, 0.95, 0.85);
pub const HAZE_COLOUR: Vec3 = vec3(0.012, 0.018, 0.042);
/// The share of haze that each unit below the ground adds.
pub const HAZE_DENSITY: f32 = 0.75;

pub fn to_sun() -> Vec3 {
    vec3(-0.72, 0.62, -0.5).normalize()
}

/// From the world to clip space.
pub fn camera() -> Mat4 {
    Mat4::perspective_lh(0.54, WIDTH as f32 / HEIGHT as f32, 5.0, 40.0)
        * Mat4::look_at_lh(EYE, vec3(0.0, 0.55, 0.0), Vec3::Y)
}

/// From the world to the clip space of the shadow map.
pub fn sun_camera() -> Mat4 {
    Mat4::orthographic_lh(-7.0, 7.0, -7.0, 7.0, -10.0, 10.0)
        * Mat4::look_to_lh(Vec3::ZERO, -to_sun(), Vec3::Y)
}

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    pub texture_coordinates: [Vec2; 3],
    pub pattern: Pattern,
    pub colour: Vec3,
}

impl Triangle {
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize()
    }

    /// Its vertices, with the elements of the vertex shader's input signature.
    pub fn vertices(&self) -> [[[f32; 3]; 4]; 3] {
        [0, 1, 2].map(|at| {
            let texture_coordinates = self.texture_coordinates[at].extend(f32::from(self.pattern as u8));
            [self.corners[at], self.normal(), texture_coordinates, self.colour].map(Vec3::into)
        })
    }
}

pub fn triangles() -> Vec<Triangle> {
    let (sand, clay, slate) = (
        vec3(0.62, 0.55, 0.45),
        vec3(0.66, 0.27, 0.15),
        vec3(0.07, 0.085, 0.13),
    );
    let place =
        |x, y, z, turn| Affine3A::from_rotation_translation(Quat::from_rotation_y(turn), vec3(x, y, z));
    let mut mesh = Mesh::default();

    mesh.block(
        place(0.0, -1.8, 0.0, 0.0),
        vec3(8.7, 1.55, 6.7),
        Pattern::Bricks,
        clay,
    );
    mesh.block(
        place(0.0, -0.25, 0.0, 0.0),
        vec3(9.0, 0.25, 7.0),
        Pattern::Paving,
        sand,
    );
    mesh.block(
        place(-1.0, 0.0, 0.5, 0.0),
        vec3(4.0, 0.22, 3.0),
        Pattern::Paving,
        vec3(0.2, 0.36, 0.4),
    );
    mesh.block(
        place(-1.0, 0.22, 0.5, 0.0),
        vec3(3.0, 0.22, 2.0),
        Pattern::Paving,
        sand,
    );
    mesh.block(
        place(-1.0, 0.44, 0.5, -0.12),
        vec3(1.7, 4.0, 0.5),
        Pattern::Paving,
        slate,
    );
    let plaque = place(-1.0, 2.5, 0.5, -0.12) * Affine3A::from_translation(vec3(0.0, 0.0, -0.26));
    mesh.face(plaque, Vec2::splat(1.5), Vec2::ONE, Pattern::Rune, slate * 0.5);

    let pillars = [
        (-3.8, 0.3, 2.75),
        (1.6, 2.8, 2.25),
        (3.8, 2.8, 1.25),
        (-3.8, -2.8, 1.5),
        (3.8, 0.4, 0.5),
    ];
    for (x, z, height) in pillars {
        mesh.block(
            place(x, 0.0, z, 0.0),
            vec3(0.7, height, 0.7),
            Pattern::Bricks,
            clay,
        );
        mesh.block(
            place(x, height, z, 0.0),
            vec3(0.9, 0.14, 0.9),
            Pattern::Paving,
            sand,
        );
    }
    mesh.block(
        place(2.9, 0.0, -2.4, 0.5),
        vec3(1.0, 0.5, 0.5),
        Pattern::Bricks,
        clay,
    );
    mesh.block(
        place(3.75, 0.0, -1.7, -0.3),
        vec3(0.5, 0.25, 0.5),
        Pattern::Bricks,
        clay,
    );
    mesh.crystal(place(-3.8, 2.3, -2.8, 0.3), 0.5);
    mesh.crystal(place(0.9, 0.75, -2.2, 0.1), 0.6);
    mesh.crystal(place(3.8, 1.95, 2.8, 0.6), 0.42);
    mesh.0
}

#[derive(Default)]
struct Mesh(Vec<Triangle>);

impl Mesh {
    /// A rectangle that stands on the origin and faces -z, with the pattern repeated across it.
    fn face(&mut self, place: Affine3A, size: Vec2, repeats: Vec2, pattern: Pattern, colour: Vec3) {
        let (top_left, top_right, bottom_right, bottom_left) = (Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y);
        let in_world = |at: Vec2| place.transform_point3((vec2(at.x - 0.5, 1.0 - at.y) * size).extend(0.0));
        let halves = [
            [top_left, top_right, bottom_right],
            [top_left, bottom_right, bottom_left],
        ];
        self.0.extend(halves.map(|half| Triangle {
            corners: half.map(in_world),
            texture_coordinates: half.map(|at| at * repeats),
            pattern,
            colour,
        }));
    }

    /// A box without a bottom that stands on the origin.
    fn block(&mut self, place: Affine3A, size: Vec3, pattern: Pattern, colour: Vec3) {
        let mut side = |turn: Quat, foot: Vec3, size: Vec2| {
            // Bricks keep their size. Paving is stretched to whole slabs.
            let repeats = if matches!(pattern, Pattern::Bricks) {
                size
            } else {
                size.floor().max(Vec2::ONE)
            };
            self.face(
                place * Affine3A::from_rotation_translation(turn, foot),
                size,
                repeats,
                pattern,
                colour,
            );
        };
        let walls = [(0.0, size.x, size.z), (FRAC_PI_2, size.z, size.x)];
        for (angle, width, depth) in walls {
            for turn in [angle, angle + PI].map(Quat::from_rotation_y) {
                side(turn, turn * vec3(0.0, 0.0, -depth / 2.0), vec2(width, size.y));
            }
        }
        side(
            Quat::from_rotation_x(FRAC_PI_2),
            vec3(0.0, size.y, -size.z / 2.0),
            vec2(size.x, size.z),
        );
    }

    /// Two five-sided pyramids, base to base around the origin.
    fn crystal(&mut self, place: Affine3A, height: f32) {
        let rim = |at: u8| Quat::from_rotation_y(f32::from(at) * TAU / 5.0) * Vec3::X * 0.6;
        for at in 0..5 {
            let halves = [
                [Vec3::Y, rim(at), rim(at + 1)],
                [Vec3::NEG_Y, rim(at + 1), rim(at)],
            ];
            self.0.extend(halves.map(|half| Triangle {
                corners: half.map(|corner| place.transform_point3(corner * height)),
                texture_coordinates: [Vec2::ZERO; 3],
                pattern: Pattern::Crystal,
                colour: vec3(0.08, 0.55, 0.75),
            }));
        }
    }
}
