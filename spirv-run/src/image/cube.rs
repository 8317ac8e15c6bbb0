//! The faces of a cube map, as the Vulkan specification's table "Cube map face selection" has them.

/// For each face: the axis and the sign of its s, of its t, and of the direction in which it lies.
const FACES: [[(usize, f32); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

/// The face that a direction points at. z wins a tie, and then y.
pub(super) fn face(direction: [f32; 3]) -> usize {
    let [x, y, z] = direction.map(f32::abs);
    let axis = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    2 * axis + usize::from(direction[axis] < 0.0)
}

fn in_frame(face: usize, vector: [f32; 3]) -> [f32; 3] {
    FACES[face].map(|(axis, sign)| vector[axis] * sign)
}

/// Where a direction meets a face, from 0 to 1.
pub(super) fn project(face: usize, direction: [f32; 3]) -> [f32; 3] {
    let [s, t, distance] = in_frame(face, direction);
    [0.5 * s / distance + 0.5, 0.5 * t / distance + 0.5, 0.0]
}

/// How fast that place moves, when the direction changes at this rate.
pub(super) fn project_slope(face: usize, direction: [f32; 3], slope: [f32; 3]) -> [f32; 3] {
    let [s, t, distance] = in_frame(face, direction);
    let [ds, dt, outward] = in_frame(face, slope);
    let rate = |along: f32, change: f32| 0.5 * (distance * change - along * outward) / (distance * distance);
    [rate(s, ds), rate(t, dt), 0.0]
}

/// The face and the texel that continue a face one texel past an edge.
pub(super) fn across_edge(from: usize, texel: [i32; 2], size: u32) -> (usize, [u32; 2]) {
    let size = size as f32;
    let [s, t] = texel.map(|at| (2.0 * at as f32 + 1.0 - size) / size);
    // Folding over the edge takes the half texel that juts out off the distance instead.
    let within = [s.clamp(-1.0, 1.0), t.clamp(-1.0, 1.0), 1.0 - 1.0 / size];
    let mut direction = [0.0; 3];
    for ((axis, sign), value) in FACES[from].into_iter().zip(within) {
        direction[axis] = value * sign;
    }
    let to = face(direction);
    let [u, v, _] = project(to, direction);
    (to, [u, v].map(|at| (at * size).min(size - 1.0) as u32))
}
