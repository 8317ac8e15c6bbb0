//! `--pack`: all translations in one file.

use std::{
    fs::File,
    io::Read,
    path::{MAIN_SEPARATOR, Path},
    sync::{Mutex, PoisonError},
};

use toolkit::Translation;
use vsir::pack::{self, Key, Pack};

use super::job::{Job, Shader};
use crate::{
    output::{self, Writer},
    problem::Problem,
    stop::{Result, Stop},
};

/// After failures the shaders that did translate make a pack, but that never replaces an earlier one.
pub fn write(job: &Job, path: &Path) -> Result {
    if path.is_file() && !is_pack(path) && job.clashes.is_input(path) {
        return Err(output::replaces_source(path));
    }

    let pack = Mutex::new(Pack::new());
    let keep = |_: &Writer, shader: &Shader, Translation { code, interface }| {
        let name = name_in_pack(&shader.relative())?;
        let key = Key::new(&shader.input.bytes, &job.options);
        let code = code.into_bytes();

        let mut pack = pack.lock().unwrap_or_else(PoisonError::into_inner);
        pack.insert_code(name, Some(key), &interface, job.language, &code);
        Ok(path.to_owned())
    };
    let ended = job.run(|| Ok(Writer::default()), keep);

    let pack = pack.into_inner().unwrap_or_else(PoisonError::into_inner);
    match ended {
        Ok(()) if pack.is_empty() => Err(Problem::new("not written: no shader was found")
            .in_file(path)
            .into()),
        Ok(()) => output::write_binary(path, &pack.to_bytes()),
        Err(Stop::Reported) if !pack.is_empty() && path.is_file() => {
            let problem = Problem::new("left as it was, because some inputs failed").in_file(path);
            Err(problem
                .with_help("remove it first to get a pack of the others")
                .into())
        }
        Err(Stop::Reported) if !pack.is_empty() => output::write_binary(path, &pack.to_bytes()).and(ended),
        Err(stop) => Err(stop),
    }
}

/// Replacing an earlier pack is the usual case, and needs no search among the inputs.
fn is_pack(path: &Path) -> bool {
    let mut start = [0; pack::MAGIC.len()];
    File::open(path)
        .and_then(|mut file| file.read_exact(&mut start))
        .is_ok()
        && start == pack::MAGIC
}

/// The path with `/` on every platform, so that a pack is the same wherever it was made.
fn name_in_pack(relative: &Path) -> Result<String> {
    let name = relative
        .to_str()
        .ok_or_else(|| Problem::new("a name in a pack must be valid Unicode"))?;
    Ok(name.replace(MAIN_SEPARATOR, "/"))
}
