//! `hornbook induce`.

use std::process::{Command, Output};

use crate::{engine, folder};

fn induce(args: &[&str]) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hornbook"));
    let Output { status, stdout, stderr } =
        command.current_dir(env!("CARGO_MANIFEST_DIR")).arg("induce").args(args).output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn the_output_is_a_program_that_loads() {
    let (status, program, warnings) = induce(&["programs/ilp/family.pl"]);
    assert_eq!((status, warnings.as_str()), (Some(0), ""));
    assert!(
        engine(&format!("{program} parent(a, b). parent(b, c)."))
            .holds("grandparent(a, c)")
            .unwrap()
    );
}

#[test]
fn json_has_the_rules_and_scores() {
    let json: serde_json::Value =
        serde_json::from_str(&induce(&["programs/ilp/family.pl", "--json"]).1).unwrap();
    assert_eq!(
        (&json["rules"][0]["positives"], &json["training"]["accuracy"], &json["stop"]),
        (&6.into(), &1.0.into(), &"smallest".into())
    );
}

#[test]
fn the_status_tells_failure_from_error() {
    let (status, _, warnings) = induce(&["programs/ilp/family.pl", "--relevant", "male"]);
    assert!(status == Some(1) && warnings.contains("nothing was learned"), "{warnings}");
    assert_eq!(induce(&["programs/ilp/absent.pl"]).0, Some(2));
}

#[test]
fn what_the_background_prints_stays_out_of_the_program() {
    let folder = folder(&[(
        "t.pl",
        ":- modeh(1, p(+x)), modeb(1, q(+x)), write(hello).\nq(X) :- write(hello), X = 1.\npos(p(1)). neg(p(2)).",
    )]);
    let (status, program, chatter) = induce(&[folder.path().join("t.pl").to_str().unwrap()]);
    assert!(
        status == Some(0) && !program.contains("hello") && chatter.contains("hello"),
        "{program}"
    );
}
