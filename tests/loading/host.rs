//! Loading through the embedding API, where a program is sandboxed.

use hornbook::{Engine, Permissions, Term};

use crate::Project;

#[test]
fn a_program_loads_files_only_if_it_may_read_them() {
    let project = Project::new(&[("secret.pl", "secret.")]);
    let path = Term::atom(project.0.path().join("secret").to_str().unwrap());
    let folder = Term::atom(project.0.path().to_str().unwrap());
    for directive in [
        format!("consult({path})"),
        format!("[{path}]"),
        format!("include({path})"),
        format!("use_module({path}, [])"),
        format!("load_files({path}, [if(exists)])"),
        format!("exists_source({path}), assertz(secret)"),
        format!("assertz(library_directory({folder})), use_module(library(secret))"),
    ] {
        let mut sandboxed = Engine::new();
        assert!(sandboxed.load_text(&format!(":- {directive}.")).is_err(), "{directive}");
        assert!(!sandboxed.holds("current_predicate(secret/0)").unwrap());

        let reading = Permissions { read_files: true, ..Permissions::default() };
        let mut trusted = Engine::builder().grant(reading).build();
        trusted.load_text(&format!(":- {directive}.")).unwrap();
        assert!(trusted.holds("secret").unwrap());
    }
}

#[test]
fn texts_without_a_name_add_up() {
    let mut engine = Engine::new();
    engine.load_text("p(1).").unwrap();
    engine.load_text(":- use_module(library(clpfd)). p(X) :- X #= 1 + 1.").unwrap();
    assert!(engine.holds("findall(X, p(X), [1, 2])").unwrap());
}
