use crate::Folder;

#[test]
fn run_prints_only_what_the_program_prints() {
    let goals = ["run", "family.pl", "-g", "parent(tom, X), write(X)", "-g", "nl"];
    assert_eq!(Folder::new().run(&goals).gives(0, "bob\n").err, "");
}

#[test]
fn the_exit_status_tells_success_failure_error_and_halt() {
    let folder = Folder::new();
    folder.run(&["run", "-g", "fail", "-g", "write(no)"]).gives(1, "").says("failed");
    folder.run(&["run", "-g", "write(a), throw(oops)"]).gives(2, "a").says("oops");
    folder.run(&["run", "-g", "write(a), halt(7)"]).gives(7, "a");
    folder.run(&["run", "-g", "foo("]).gives(2, "").says("syntax error");
    folder
        .run(&["run", "absent.pl", "lost.pl", "-g", "nl"])
        .gives(2, "")
        .says("absent.pl")
        .says("lost.pl");
    folder.run(&["qeury", "true"]).gives(2, "").says("`hornbook query`");
    folder.run(&["run", "--wrong"]).gives(2, "").says("--wrong");
}

#[test]
fn a_syntax_error_shows_its_place_and_the_rest_still_loads() {
    let folder = Folder::new().with("bad.pl", "a(1).\na(2 3).\na(4).\n");
    let ran = folder.run(&["query", "a(X)", "bad.pl"]);
    ran.gives(2, "X = 1\nX = 4\n").says("bad.pl:2:5").says("a(2 3).");
    assert_eq!(ran.err.matches("error:").count(), 1 + ran.err.matches("syntax error:").count());
}

#[test]
fn an_uncaught_error_shows_the_calling_clause() {
    let folder = Folder::new().with("p.pl", "main :-\n    parnet(tom, X), write(X).\n");
    let ran = folder.run(&["run", "family.pl", "p.pl", "-g", "main"]);
    ran.gives(2, "").says("parnet/2").says("parent/2").says("p.pl:").says("main :-");
}

#[test]
fn a_singleton_is_a_warning() {
    let folder = Folder::new().with("p.pl", "p(Lonely).\n");
    folder.run(&["run", "p.pl"]).gives(0, "").says("warning").says("Lonely");
}

#[test]
fn argv_holds_exactly_the_arguments() {
    let goal = "current_prolog_flag(argv, A), writeq(A)";
    Folder::new().run(&["run", "-g", goal, "--", "-g", "a b", "1"]).gives(0, "['-g','a b','1']");
    Folder::new().run(&["run", "-g", goal]).gives(0, "[]");
}

#[test]
fn query_prints_an_answer_a_line() {
    let folder = Folder::new();
    folder.run(&["query", "parent(P, ann), Q = [P]", "family.pl"]).gives(0, "P = bob, Q = [bob]\n");
    folder.run(&["query", "between(1, inf, N)", "--limit", "2"]).gives(0, "N = 1\nN = 2\n");
    folder.run(&["query", "write(hi)"]).gives(0, "hi\ntrue\n");
    folder.run(&["query", "fail"]).gives(1, "");
    folder.run(&["query", "member(X, [1, a]), Y is X"]).gives(2, "X = 1, Y = 1\n");
}

#[test]
fn query_prints_json() {
    let goal = r#"X = f('a"\n', "s", [1, 2.5, []], Y), Z is 2**70, write(noise)"#;
    let json = r#"{"X":{"functor":"f","args":["a\"\n","s",[1,2.5,[]],{"var":0}]},"Y":{"var":0},"Z":1180591620717411303424}"#;
    Folder::new().run(&["query", "--json", goal]).gives(0, &format!("{json}\n")).says("noise");
}

#[test]
fn the_global_options_reach_the_engine() {
    let folder = Folder::new();
    folder.run(&["query", "X is 4/2, Y = \"a\"", "--iso"]).gives(0, "X = 2.0, Y = [97]\n");
    folder.run(&["query", "X is 4/2", "--no-jit"]).gives(0, "X = 2\n");
    let large = "numlist(1, 2000000, _)";
    folder.run(&["run", "--memory-limit", "8M", "-g", large]).gives(2, "").says("memory");
    folder.run(&["run", "--memory-limit", "8 parsecs"]).gives(2, "").says("unit");
}

#[test]
fn test_passes_only_if_tests_ran_and_none_failed() {
    let unit = |body| format!(":- begin_tests(u).\ntest(t) :- {body}.\n:- end_tests(u).\n");
    let folder = Folder::new().with("good.pl", &unit("write(x)")).with("bad.pl", &unit("fail"));
    let folder = folder.with("broken.pl", &(unit("true") + "a b.\n"));
    let status = |file| folder.run(&["test", file]).status;
    assert_eq!(["good.pl", "bad.pl", "family.pl", "broken.pl"].map(status), [0, 1, 1, 2]);
    let json: serde_json::Value = folder.run(&["test", "--json", "good.pl"]).out.parse().unwrap();
    assert_eq!((&json["passed"], &json["tests"][0]["line"]), (&1.into(), &2.into()));
}

#[test]
fn completions_name_the_commands() {
    assert!(Folder::new().run(&["completions", "bash"]).out.contains("induce"));
}
