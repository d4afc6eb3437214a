//! Running the program, and the referee, as a user would.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use serde_json::Value;
use surefoot::internal::frame::Frame;
use surefoot::internal::run::Source;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_surefoot");

/// No test reaches the network, whether it loads a set itself or starts the program, which inherits this.
#[allow(unsafe_code)]
#[ctor::ctor(unsafe)]
fn go_offline() {
    // SAFETY: it runs before `main`, when there is no other thread.
    unsafe { std::env::set_var("SUREFOOT_OFFLINE", "1") };
}

/// An empty folder to run the program in. Arguments are written as in a POSIX shell.
pub struct Desk(TempDir);

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A program that ends with the test.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and(self.0.wait());
    }
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// The names in one of its folders, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.0.path()).args(shlex::split(args).unwrap());
        command
    }

    pub fn run(&self, args: &str) -> Outcome {
        Outcome::of(self.command(args))
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub fn succeed(&self, args: &str) -> String {
        let outcome = self.run(args);
        assert_eq!(outcome.code, Some(0), "{args}: {}", outcome.stderr);
        outcome.stdout.trim_end().into()
    }

    /// Checks that a command ends with this `code`, no result, and an error that has all these `words`.
    #[track_caller]
    pub fn fail(&self, args: &str, code: i32, words: &[&str]) {
        let Outcome { code: found, stdout, stderr } = self.run(args);
        assert_eq!((found, stdout.as_str()), (Some(code), ""), "{args}: {stderr}");
        assert!(words.iter().all(|word| stderr.contains(word)), "{args}: expected {words:?} in {stderr}");
    }

    #[track_caller]
    pub fn stats(&self, source: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("stats {source} --json"))).unwrap()
    }
}

impl Outcome {
    pub fn of(mut command: Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// `surefoot stats --json` of a source with its flags, such as `"waves --agents 20 --clips cmu-104"`.
#[track_caller]
pub fn stats(source: &str) -> Value {
    Desk::new().stats(source)
}

/// The referee's figures for an export of a source with its flags.
///
/// It needs `$SUREFOOT_SHARED`, and numpy and scipy in `$SUREFOOT_PYTHON` or else `python3`.
#[track_caller]
pub fn referee(source: &str) -> Value {
    let desk = Desk::new();
    desk.succeed(&format!("export {source} --format bvh -o out"));
    referee_of(&[desk.path("out").as_ref()])
}

/// The same for BVH that is already written, given the referee's own arguments.
#[track_caller]
pub fn referee_of(args: &[&OsStr]) -> Value {
    judge("referee.py", args)
}

/// The JSON of one of the outside scripts that measure BVH.
#[track_caller]
pub fn judge(script: &str, args: &[&OsStr]) -> Value {
    let shared = std::env::var_os("SUREFOOT_SHARED").expect("SUREFOOT_SHARED must name the shared folder");
    python(&Path::new(&shared).join("tools").join(script), &[args, &["--json".as_ref()]].concat())
}

/// The JSON that one of the scripts in checks/ prints.
#[track_caller]
pub fn checker(script: &str, args: &[&OsStr]) -> Value {
    python(&Path::new(env!("CARGO_MANIFEST_DIR")).join("checks").join(script), args)
}

#[track_caller]
fn python(script: &Path, args: &[&OsStr]) -> Value {
    let mut python = Command::new(std::env::var_os("SUREFOOT_PYTHON").unwrap_or("python3".into()));
    python.arg(script).args(args);
    let outcome = Outcome::of(python);
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    serde_json::from_str(&outcome.stdout).unwrap()
}

/// One figure out of [`referee`], or out of the `crowd` or an agent of [`stats`].
#[track_caller]
pub fn figure(figures: &Value, name: &str) -> f64 {
    figures[name].as_f64().unwrap_or_else(|| panic!("no {name} in {figures}"))
}

/// The frames that a source gives, and the error that stopped it, if any.
pub fn play(source: &mut Source) -> (Vec<Frame>, Option<String>) {
    let mut frames = Vec::new();
    loop {
        match source.next_frame() {
            Ok(Some(frame)) => frames.push(frame.clone()),
            end => return (frames, end.err().map(|error| error.to_string())),
        }
    }
}

/// Fails unless the CMU captures are at hand, so that no test passes on a copy in the user's cache.
#[track_caller]
pub fn require_captures() {
    let folder = std::env::var_os("SUREFOOT_DATA").expect("SUREFOOT_DATA must name the CMU captures' folder");
    assert!(Path::new(&folder).join("104_02.bvh").is_file(), "SUREFOOT_DATA does not hold the CMU captures");
}
