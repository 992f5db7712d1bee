use crate::{Project, holds, run};

#[test]
fn grammar_rules_cover_each_construct() {
    holds(
        r#"ab --> "a", [0'b].
           choice(X) --> ( [X], { X > 1 } -> [] ; [_], !, { X = small } ) | [].
           peek(X), [X] --> [X].
           not_a --> \+ [a], [_].
           twice(G) --> G, call(again, G).
           again(G) --> G.
           committed --> [a], !.
           committed --> [a, b]."#,
        &[
            "phrase(ab, `ab`), phrase(ab, `abc`, `c`)",
            "phrase(choice(2), [2]), phrase(choice(S), [0]), S == small, phrase(choice(_), [])",
            "phrase(peek(X), [a, b], Rest), X-Rest == a-[a, b]",
            r"phrase(not_a, [b]), \+ phrase(not_a, [a])",
            "phrase(twice([x]), [x, x]), phrase(([a], user:twice([])), [a])",
            r"\+ phrase(committed, [a, b])",
            "call_dcg(call([S0, S]>>(S is S0 + 1)), 1, 2)",
            "catch((phrase(_, []), fail), error(instantiation_error, _), true)",
            "catch((phrase(([a], 1), []), fail), error(type_error(callable, 1), _), true)",
            "catch((phrase([], a), fail), error(type_error(list, a), _), true)",
            "B = (B, B), catch((phrase(B, _), fail), error(representation_error(_), _), true)",
            "expand_term((a --> [b], c), C), C =@= (a([b|S0], S) :- c(S0, S))",
        ],
    );
}

#[test]
fn a_faulty_grammar_rule_is_reported() {
    run("a --> 1.\nb --> [].", "phrase(b, [])").says(&["main.pl:1:1", "found 1"]).ends(2, "");
}

#[test]
fn term_expansion_makes_clauses_directives_or_nothing() {
    let program = "
        term_expansion(both(X), [one(X), (:- write(X)), (two --> [X])]).
        term_expansion(dropped, []).
        term_expansion(end_of_file, [last, end_of_file]).
        both(a). dropped.";
    let goal = r"one(a), phrase(two, [a]), last, \+ current_predicate(dropped/0)";
    assert_eq!(run(program, goal).clean(), "a");
}

#[test]
fn a_module_expands_before_user_does() {
    let project = Project::new(&[
        ("main.pl", "term_expansion(b, c). :- use_module(m). a."),
        ("m.pl", ":- module(m, []). term_expansion(a, b). a."),
    ]);
    project.run(r"m:c, a, \+ current_predicate(c/0)").clean();
}

#[test]
fn goal_expansion_reaches_goal_arguments_and_ends() {
    holds(
        "goal_expansion(old(X), newer(X)).
         goal_expansion(newer(X), X = 1).
         goal_expansion(wrapped, (wrapped, true)).
         p(L, old(_)) :- findall(X, ( fail ; old(X) ), L), \\+ old(2).
         q :- wrapped.",
        &["p([1], D), functor(D, old, 1)", "clause(q, (W, true)), atom(W)"],
    );
}

#[test]
fn an_error_in_a_hook_costs_one_clause() {
    run("term_expansion(bad, _) :- throw(oops).\nbad.\ngood.", "good, write(ok)")
        .says(&["oops", "main.pl:2:1"])
        .ends(2, "ok");
}

#[test]
fn predicates_become_arithmetic_functions() {
    holds(
        ":- arithmetic_function(twice/1). :- arithmetic_function(pi/0).
         twice(X, Y) :- Y is 2 * X.
         pi(3).
         p(X) :- X is 1 + twice(twice(2)), twice(X) > 17, pi > 3.",
        &["p(9)", "E = twice(4), arithmetic_expression_value(E + 1, 9)"],
    );
}
