//! Tells SPIR-V assembly from other text.

use shader_common::text::{decode, with_line_feeds, without_log};

use crate::Module;

impl Module<'_> {
    /// Whether a file is text that starts as a module's assembly does.
    pub fn is_assembly(file: &[u8]) -> bool {
        let text = with_line_feeds(decode(file));
        let text = without_log(&text, |line| line == "; SPIR-V", |line| !line.starts_with("Op"));

        let mut lines = text.lines().map(str::trim);
        let first = lines.find(|line| !line.is_empty() && !line.starts_with(';'));
        first.is_some_and(|it| it.starts_with("OpCapability") || it.starts_with("OpMemoryModel"))
    }

    /// Whether a file may be assembly with a faulty start: it has the one line that every module needs.
    pub fn may_be_assembly(file: &[u8]) -> bool {
        let text = decode(file);
        let mut lines = text.split(['\r', '\n']);
        lines.any(|line| line.trim_start().starts_with("OpMemoryModel"))
    }
}
