//! Scripts, pipes and signals.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::Folder;

#[test]
fn a_script_gets_all_its_arguments() {
    let script = "#!/usr/bin/env hornbook\n:- initialization(main, main).\n\
                  main :- current_prolog_flag(argv, Args), writeq(Args), Args \\== [].\n";
    let folder = Folder::new().with("tool", script);
    folder.run(&["./tool", "run", "--help", "x.pl"]).gives(0, "[run,'--help','x.pl']");
    folder.run(&["./tool"]).gives(1, "[]");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for args in
        [["query", "repeat", "--"], ["run", "-g", "repeat, catch(writeln(y), _, true), fail"]]
    {
        let folder = Folder::new();
        let mut child =
            folder.command(&args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(141), vec![]));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for args in [["query", "true", "--"], ["run", "-g", "write(a)"]] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = Folder::new().command(&args).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
    }
}

#[test]
fn ctrl_c_ends_a_command_even_while_it_reads() {
    for goal in ["writeln(go), flush_output, repeat, fail", "writeln(go), flush_output, read(_)"] {
        let folder = Folder::new();
        let mut command = folder.command(&["run", "-g", goal]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let _input_stays_open = child.stdin.take();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}
