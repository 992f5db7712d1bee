//! Loading programs: sources, modules, expansion, messages, flags and the reference page.
#![cfg(feature = "cli")]

mod expansion;
mod flags;
mod host;
mod messages;
mod modules;
mod predicates;
mod reference;
mod sources;

use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A folder of files, in which the binary is run.
struct Project(TempDir);

struct Run {
    out: String,
    err: String,
    status: i32,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text.as_bytes()));
        project
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    /// Loads `main.pl` and runs a goal.
    fn run(&self, goal: &str) -> Run {
        self.run_with(&["main.pl", "-g", goal], "")
    }

    fn run_with(&self, args: &[&str], input: &str) -> Run {
        let mut child = Command::new(env!("CARGO_BIN_EXE_hornbook"))
            .arg("run")
            .args(args)
            .current_dir(self.0.path())
            .env("NO_COLOR", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { out, err, status: output.status.code().unwrap() }
    }
}

impl Run {
    /// The output of a run that succeeded without a message.
    #[track_caller]
    fn clean(self) -> String {
        assert_eq!((self.status, self.err.as_str()), (0, ""), "after printing {}", self.out);
        self.out
    }

    #[track_caller]
    fn says(&self, parts: &[&str]) -> &Run {
        for part in parts {
            assert!(self.err.contains(part), "no {part:?} in:\n{}", self.err);
        }
        self
    }

    #[track_caller]
    fn ends(&self, status: i32, out: &str) {
        assert_eq!((self.status, self.out.as_str()), (status, out), "{}", self.err);
    }
}

fn run(program: &str, goal: &str) -> Run {
    Project::new(&[("main.pl", program)]).run(goal)
}

/// Checks that each goal succeeds after the program is loaded.
#[track_caller]
fn holds(program: &str, goals: &[&str]) {
    let checks: String =
        goals.iter().map(|goal| format!(":- initialization(({goal})).\n")).collect();
    assert_eq!(run(&format!("{program}\n{checks}"), "true").clean(), "");
}
