//! Fills the buffer from which a translated shader reads what only the draw knows.

use spirv_types::shader_common::{Dimension, DriverValueKind, Interface, Register, RegisterClass};

use super::Binder;

/// Writes the values that follow from the job, unless the job gives the buffer itself. The others stay 0.
pub(super) fn fill(
    binder: &mut Binder<'_>,
    interface: &Interface,
    target: [u32; 2],
    object_at: impl Fn(Register) -> Option<usize>,
) {
    let Some(buffer) =
        object_at(Register::new(RegisterClass::Driver, 0)).map(|number| &binder.objects[number])
    else {
        return;
    };
    let Some(position) = binder
        .made_up
        .iter()
        .position(|made_up| made_up.key == buffer.key)
    else {
        return;
    };
    binder.made_up.remove(position);

    let layers = |register: Register| {
        let layers = binder.objects[object_at(register)?].image.as_ref()?.levels[0].size[2];
        Some(
            if interface.binding(register)?.dimension == Some(Dimension::Cube) {
                layers / 6
            } else {
                layers
            },
        )
    };
    for value in &interface.driver_values {
        let word = match value.name {
            DriverValueKind::SampleCount => 1,
            DriverValueKind::TargetWidth => (target[0] as f32).to_bits(),
            DriverValueKind::TargetHeight => (target[1] as f32).to_bits(),
            DriverValueKind::LayerCount => value.register.and_then(layers).unwrap_or(1),
            _ => continue,
        };
        buffer.memory.write(value.offset, 4, word);
    }
}
