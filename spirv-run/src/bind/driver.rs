//! Fills the buffer from which a translated shader reads what only the draw knows.

use spirv_types::shader_common::{Dimension, DriverValueKind, Interface, Register, RegisterClass};

use super::Binder;

/// Writes the values that follow from the job, unless the job gives the buffer itself. The others stay 0.
pub(super) fn fill(binder: &mut Binder<'_>, interface: &Interface, [width, height]: [u32; 2]) {
    let Some(buffer) = binder.object_at(Register::new(RegisterClass::Driver, 0)) else {
        return;
    };
    let Some(position) = binder
        .made_up
        .iter()
        .position(|made_up| made_up.key == buffer.key)
    else {
        return;
    };

    let layers = |register: Register| {
        let layers = binder.object_at(register)?.image.as_ref()?.levels[0].size[2];
        let is_cube = interface.binding(register)?.dimension == Some(Dimension::Cube);
        Some(if is_cube { layers / 6 } else { layers })
    };
    let mut left_zero = Vec::new();
    for value in &interface.driver_values {
        let word = match value.name {
            DriverValueKind::BaseVertex | DriverValueKind::BaseInstance => 0,
            DriverValueKind::SampleCount | DriverValueKind::TargetLayers => 1,
            DriverValueKind::TargetWidth | DriverValueKind::ViewportWidth => (width as f32).to_bits(),
            DriverValueKind::TargetHeight | DriverValueKind::ViewportHeight => (height as f32).to_bits(),
            DriverValueKind::LayerCount => value.register.and_then(layers).unwrap_or(1),
            other => {
                left_zero.push(format!("{other} at byte {}", value.offset));
                continue;
            }
        };
        buffer.memory.write(value.offset, 4, word);
    }

    if left_zero.is_empty() {
        binder.made_up.remove(position);
    } else {
        let words = buffer
            .memory
            .to_bytes()
            .as_chunks()
            .0
            .iter()
            .map(|&word| u32::from_le_bytes(word))
            .collect::<Vec<_>>();
        binder.made_up[position].resource = words.into();
        binder.made_up[position].description = format!("0 for {}", crate::error::listed(left_zero));
    }
}
