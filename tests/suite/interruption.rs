//! Work that is stopped from outside: by Ctrl-C, a kill, a full disk or a closed pipe.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use surefoot::internal::run::Source;

use crate::common::{Desk, Outcome, PROGRAM};

const ENDLESS: &str = "flat --agents 20 --seconds 86400";

/// A program that is killed if its test fails.
struct Running(Child);

impl Running {
    /// Starts the program, and waits until it is `ready`.
    fn until(desk: &Desk, args: &str, ready: impl Fn() -> bool) -> Self {
        let mut running =
            Self(desk.command(args).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
        while !ready() {
            assert_eq!(running.0.try_wait().unwrap(), None, "{args} ended by itself");
            std::thread::sleep(Duration::from_millis(5));
        }
        running
    }

    fn recording(desk: &Desk) -> Self {
        Self::until(desk, &format!("record {ENDLESS} -o a.run"), || {
            Source::open(&desk.path("a.run.part")).is_ok()
        })
    }

    /// Returns what it then said.
    fn ctrl_c(mut self) -> String {
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -INT {}", self.0.id()))
                .status()
                .unwrap()
                .success()
        );
        let said = std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap();
        assert_eq!(self.0.wait().unwrap().code(), Some(130), "{said}");
        said
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// Runs the program where no file may grow past so many blocks of 512 bytes.
fn with_room_for(blocks: usize, desk: &Desk, args: &str) -> Outcome {
    let mut shell = Command::new("sh");
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {args}");
    shell.current_dir(desk.path("")).arg("-c").arg(script).arg(PROGRAM);
    Outcome::of(shell)
}

#[track_caller]
fn assert_is_cut_but_sound(desk: &Desk, name: &str) {
    let outcome = desk.run(&format!("verify {name}"));
    assert!(outcome.code == Some(0) && outcome.stderr.contains("cut short"), "{}", outcome.stderr);
    assert_eq!(desk.stats(name)["cut_short"], true);
}

#[test]
fn ctrl_c_ends_a_run_under_its_own_name() {
    let desk = Desk::new();
    assert!(Running::recording(&desk).ctrl_c().contains("cut short"));
    assert_eq!(desk.list(""), ["a.run"]);
    assert_is_cut_but_sound(&desk, "a.run");
}

#[test]
fn ctrl_c_spares_an_older_run_and_says_where_the_new_one_is() {
    let desk = Desk::new();
    desk.succeed("record --agents 1 --seconds 1 -o a.run");
    let old = desk.read("a.run");
    assert!(Running::recording(&desk).ctrl_c().contains("a.run.part"));
    assert!(desk.read("a.run") == old);
    assert_is_cut_but_sound(&desk, "a.run.part");
}

#[test]
fn a_killed_run_opens_by_the_name_it_was_to_have() {
    let desk = Desk::new();
    let running = Running::recording(&desk);
    desk.fail("record --agents 1 -o a.run", 1, &["another program is recording"]);
    drop(running);
    assert_eq!(desk.list(""), ["a.run.part"]);
    assert_is_cut_but_sound(&desk, "a.run");
    desk.fail("record a.run -o a.run", 1, &["would overwrite"]);
    desk.succeed("record --agents 1 --seconds 1 -o a.run");
    assert_eq!(desk.list(""), ["a.run"]);
    desk.succeed("verify a.run");
}

#[test]
fn a_full_disk_keeps_the_whole_chunks_and_the_older_run() {
    let desk = Desk::new();
    desk.succeed("record flat --agents 20 --seconds 3 -o a.run");
    let (old, args) = (desk.read("a.run"), format!("record {ENDLESS} -o a.run"));
    assert_eq!(with_room_for(1, &desk, &args).code, Some(1));
    assert_eq!(desk.list(""), ["a.run"]);
    let outcome = with_room_for(old.len() / 512, &desk, &args);
    assert!(outcome.code == Some(1) && outcome.stderr.contains("kept in a.run.part"), "{}", outcome.stderr);
    assert!(desk.read("a.run") == old);
    assert_is_cut_but_sound(&desk, "a.run.part");
}

#[test]
fn an_export_that_fails_or_is_interrupted_leaves_the_older_one() {
    let desk = Desk::new();
    desk.succeed("export --agents 30 --seconds 0.1 --format bvh -o out");
    let contents = || (desk.list("out"), desk.read("out/agent_00000.bvh"));
    let (old, args) = (contents(), format!("export {ENDLESS} --format bvh -o out"));
    let outcome = with_room_for(100, &desk, &args);
    assert!(outcome.code == Some(1) && outcome.stderr.contains("out/agent_000"), "{}", outcome.stderr);
    assert!(contents() == old);
    Running::until(&desk, &args, || desk.list("out") != old.0).ctrl_c();
    assert!(contents() == old);
}

#[test]
fn an_export_needs_few_open_files() {
    let (desk, mut shell) = (Desk::new(), Command::new("sh"));
    let script =
        "ulimit -n 24; exec \"$0\" export --agents 100 --seconds 0.1 --threads 4 --format bvh -o out";
    shell.current_dir(desk.path("")).args(["-c", script, PROGRAM]);
    assert_eq!(Outcome::of(shell).stderr, "");
    assert_eq!(desk.list("out").len(), 102);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    let mut command = desk.command("stats --agents 2 --seconds 1 --json");
    command.stdout(std::io::pipe().unwrap().1);
    let outcome = Outcome::of(command);
    assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""));
}
