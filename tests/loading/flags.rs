use crate::{Project, holds, run};

#[test]
fn flags_are_read_set_and_created() {
    holds(
        r#":- set_prolog_flag(double_quotes, codes). text("a")."#,
        &[
            "text([97]), current_prolog_flag(double_quotes, codes)",
            "findall(F-V, current_prolog_flag(F, V), Flags), memberchk(bounded-false, Flags)",
            "create_prolog_flag(own, 1, []), create_prolog_flag(own, 2, [keep(true)]), current_prolog_flag(own, 1)",
            r"\+ current_prolog_flag(absent, _)",
            "set_prolog_stack(global, limit(2 * 10**7)), current_prolog_flag(stack_limit, 20000000)",
            "catch((set_prolog_flag(bounded, true), fail), error(permission_error(modify, flag, _), _), true)",
            "catch((set_prolog_flag(occurs_check, true), fail), error(domain_error(flag_value, _), _), true)",
        ],
    );
}

#[test]
fn a_test_unit_has_its_own_double_quotes() {
    let program = r#":- set_prolog_flag(double_quotes, chars).
        :- begin_tests(unit). :- print("a"). :- end_tests(unit). :- print("b")."#;
    assert_eq!(run(program, "true").clean(), r#""a"[b]"#);
}

#[test]
fn unknown_predicates_can_fail_or_warn() {
    run("", r"set_prolog_flag(unknown, fail), \+ absent, unknown(fail, warning), \+ missing")
        .says(&["unknown predicate missing/0"])
        .ends(0, "");
}

#[test]
fn iso_knows_only_its_own_flags() {
    let goal = "current_prolog_flag(debug, D), current_prolog_flag(double_quotes, Q),
        catch(set_prolog_flag(own, 1), error(E, _), true), writeq([D, Q, E])";
    let strict = Project::new(&[]).run_with(&["--iso", "-g", goal], "");
    assert_eq!(strict.clean(), "[off,codes,domain_error(prolog_flag,own)]");
}
