//! A scratch folder that holds the inputs, and the command run inside it.

use std::{
    fs,
    io::{Seek, Write},
    path::{Path, PathBuf},
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

pub const SHADERLITH: &str = env!("CARGO_BIN_EXE_shaderlith");

/// Each binary that a test can ask for, and the call that makes it.
const RECIPES: [(&str, &str); 7] = [
    ("vs.dxbc", "asm vertex.asm"),
    ("ps.dxbc", "asm pixel.asm"),
    ("named.dxbc", "build named.json"),
    ("mesh.spv", "asm mesh.spvasm"),
    ("legacy.tokens", "asm legacy.tgsi"),
    ("rs.bin", "rootsig compile rs.hlsl"),
    ("rs.rts0", "rootsig compile rs.hlsl --raw"),
];

pub struct Shell(TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Shell {
    /// A folder with every text input, and with these binaries.
    pub fn with(binaries: &[&str]) -> Self {
        let shell = Self(TempDir::new().unwrap());
        for input in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs")).unwrap() {
            let input = input.unwrap();
            fs::copy(input.path(), shell.0.path().join(input.file_name())).unwrap();
        }
        for binary in binaries {
            let (_, recipe) = RECIPES.iter().find(|(name, _)| name == binary).unwrap();
            shell.ok(&format!("{recipe} -o {binary}"));
        }
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn copy(&self, from: &str, to: &str) {
        self.write(to, self.read(from));
    }

    /// Every file under a folder, hidden ones too, in order.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let walk = walkdir::WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        let name = |path: &Path| {
            path.strip_prefix(&root)
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/")
        };
        walk.filter(|it| !it.file_type().is_dir())
            .map(|it| name(it.path()))
            .collect()
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR");
        command
    }

    /// `line` has the arguments, with spaces between them.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(SHADERLITH);
        command.args(line.split_whitespace());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    pub fn pipe(&self, stdin: impl AsRef<[u8]>, line: &str) -> Ran {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(stdin.as_ref())
            .and_then(|()| file.rewind())
            .unwrap();
        self.command(line).stdin(file).output().unwrap().into()
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        self.run(line).exits(0)
    }

    /// Expects a bad input, and a message with this in it.
    #[track_caller]
    pub fn fails(&self, line: &str, cause: &str) -> Ran {
        self.run(line).exits(1).says(cause)
    }
}

impl From<Output> for Ran {
    fn from(
        Output {
            status,
            stdout,
            stderr,
        }: Output,
    ) -> Self {
        Self {
            status: status.code(),
            stdout,
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no `{words}` in:\n{}", self.stderr);
        self
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.text()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }
}

/// One key of each object in a list.
pub fn column(list: &Value, key: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|object| object[key].clone())
        .collect()
}
