//! The scene without a rasteriser, a shadow map or a shader: what a pixel should be.

use glam::{Mat4, Vec2, Vec3, vec2};
use wgpu_scene::{
    patterns,
    scene::{self, HEIGHT, Triangle, WIDTH},
};

/// The centres of the four pixels that are shrunk into one.
const SAMPLES: [Vec2; 4] = [
    vec2(0.25, 0.25),
    vec2(0.75, 0.25),
    vec2(0.25, 0.75),
    vec2(0.75, 0.75),
];

/// The vertex shader's step off the surface.
const SHADOW_OFFSET: f32 = 0.02;

pub struct RayTracer {
    triangles: Vec<(Triangle, Vec3)>,
    from_clip_space: Mat4,
}

struct Hit<'t> {
    triangle: &'t Triangle,
    distance: f32,
    weights: [f32; 3],
}

impl RayTracer {
    pub fn new() -> Self {
        let triangles = scene::triangles()
            .into_iter()
            .map(|triangle| (triangle, triangle.normal()))
            .collect();
        Self {
            triangles,
            from_clip_space: scene::camera().inverse(),
        }
    }

    /// Red, green and blue in sRGB.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        let light = SAMPLES.map(|sample| {
            let at = (vec2(x as f32, y as f32) + sample) / vec2(WIDTH as f32, HEIGHT as f32);
            let far = self
                .from_clip_space
                .project_point3(Vec3::new(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 1.0));
            self.light_along((far - scene::EYE).normalize()).min(Vec3::ONE)
        });
        let encode = |linear: f32| match linear {
            ..0.003_130_8 => 12.92 * linear,
            _ => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
        };
        (light.iter().sum::<Vec3>() / 4.0)
            .to_array()
            .map(|linear| (encode(linear) * 255.0).round() as u8)
    }

    fn light_along(&self, direction: Vec3) -> Vec3 {
        let nearest = self
            .hits(scene::EYE, direction, -1.0)
            .min_by(|a, b| a.distance.total_cmp(&b.distance));
        let Some(Hit {
            triangle,
            distance,
            weights,
        }) = nearest
        else {
            return scene::HAZE_COLOUR;
        };
        let (point, normal) = (scene::EYE + direction * distance, triangle.normal());

        let place: Vec2 = triangle
            .texture_coordinates
            .iter()
            .zip(weights)
            .map(|(at, share)| at * share)
            .sum();
        let [x, y] = (place * patterns::SIZE as f32)
            .to_array()
            .map(|at| at as usize % patterns::SIZE);
        let [red, green, blue, glow] = triangle.pattern.texel(x, y).map(|byte| f32::from(byte) / 255.0);

        let is_shaded = self
            .hits(point + normal * SHADOW_OFFSET, scene::to_sun(), 1.0)
            .next()
            .is_some();
        let sun = if is_shaded {
            0.0
        } else {
            normal.dot(scene::to_sun()).max(0.0)
        };
        let light = scene::SUN_COLOUR * sun + scene::SKY_COLOUR * (0.65 + 0.35 * normal.y);
        let surface = Vec3::new(red, green, blue) * triangle.colour * light + scene::GLOW_COLOUR * glow;
        surface.lerp(
            scene::HAZE_COLOUR,
            (-point.y * scene::HAZE_DENSITY).clamp(0.0, 1.0),
        )
    }

    /// The triangles that a ray meets, of those whose normals point with it (`facing` 1) or against it (-1).
    fn hits(&self, from: Vec3, direction: Vec3, facing: f32) -> impl Iterator<Item = Hit<'_>> {
        self.triangles.iter().filter_map(move |(triangle, normal)| {
            let ([a, b, c], slope) = (triangle.corners, normal.dot(direction));
            let distance = normal.dot(a - from) / slope;
            if slope * facing <= 0.0 || distance <= 0.0 {
                return None;
            }
            let point = from + direction * distance;
            let area =
                |p: Vec3, q: Vec3| Some((p - point).cross(q - point).dot(*normal)).filter(|it| *it >= 0.0);
            let areas = [area(b, c)?, area(c, a)?, area(a, b)?];
            let whole: f32 = areas.iter().sum();
            Some(Hit {
                triangle,
                distance,
                weights: areas.map(|area| area / whole),
            })
        })
    }
}
