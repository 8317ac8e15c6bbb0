//! Direct3D 9's constants, which its translation reads from three buffers.

use shader_common::{Register, RegisterClass, ScalarType};
use spirv_run::{Contents, Data, Error, Job, parse_register};

/// The buffer and the first word of `c7`, `i0` or `b1`.
pub(super) fn constant(name: &str) -> Option<(Register, usize)> {
    let (file, number) = name.split_at_checked(1)?;
    let number = usize::from(number.parse::<u16>().ok()?);
    let (buffer, words) = match file {
        "c" | "C" => (0, 4),
        "i" | "I" => (1, 4),
        "b" | "B" => (2, 1),
        _ => return None,
    };
    Some((
        Register::new(RegisterClass::ConstantBuffer, buffer),
        words * number,
    ))
}

/// The job with its keys `cN` and `iN` written into the buffers, which have these sizes. Data that is longer
/// than a register goes on into the next. `bN` stays the buffer with that number.
pub(super) fn gather_constants(job: &Job, sizes: &[(Register, u64)]) -> Result<Job, Error> {
    let mut job = job.clone();
    for (number, scalar) in [(0, ScalarType::F32), (1, ScalarType::I32)] {
        let buffer = Register::new(RegisterClass::ConstantBuffer, number);
        let place = |key: &str| {
            constant(key)
                .filter(|&(own, _)| own == buffer)
                .map(|(_, word)| 4 * word)
        };
        if !job.resources.iter().any(|(key, _)| place(key).is_some()) {
            continue;
        }

        let size = sizes
            .iter()
            .find(|&&(own, _)| own == buffer)
            .map_or(0, |&(_, size)| size as usize);
        let mut bytes = vec![0; size];
        let mut given: Vec<_> = job
            .resources
            .extract_if(.., |(key, _)| {
                place(key).is_some() || parse_register(key) == Some(buffer)
            })
            .collect();
        // The whole buffer comes first, and single registers overwrite it.
        given.sort_by_key(|(key, _)| place(key));
        for (key, resource) in given {
            let data = resource
                .data
                .to_bytes(scalar)
                .map_err(|why| Error::job(format!("resources.{key}"), why))?;
            bytes
                .iter_mut()
                .skip(place(&key).unwrap_or(0))
                .zip(data)
                .for_each(|(byte, value)| *byte = value);
        }
        job = job.resource(
            buffer.to_string(),
            Data {
                contents: Contents::Bytes(bytes),
                ..Data::default()
            },
        );
    }
    Ok(job)
}
