//! Resources that share a binding have one entry in the `Interface`.

use shader_common::{Access, Binding};

/// Makes `entry` stand for one more way to see its binding. What differs between the two is left unsaid.
pub(super) fn merge(entry: &mut Binding, alias: &Binding) {
    fn common<T: PartialEq>(ours: &mut Option<T>, theirs: &Option<T>) {
        if ours != theirs {
            *ours = None;
        }
    }

    if !alias.used {
        return;
    }
    if !entry.used {
        *entry = alias.clone();
    }
    if entry.access != alias.access {
        entry.access = Some(Access::ReadWrite);
    }
    common(&mut entry.size, &alias.size);
    common(&mut entry.dimension, &alias.dimension);
    common(&mut entry.arrayed, &alias.arrayed);
    common(&mut entry.multisampled, &alias.multisampled);
    common(&mut entry.sample_type, &alias.sample_type);
    common(&mut entry.comparison, &alias.comparison);
    common(&mut entry.format, &alias.format);
}
