//! The text that terms and clauses are written as.

use hornbook::Term;

use crate::support::{engine, expect, iso_engine};

#[test]
fn terms_have_no_needless_brackets_spaces_or_quotes() {
    for text in [
        "a:-b,c;d->e",
        "1-(2-3)*4",
        "a- -1",
        "- 1",
        "- -a",
        "- (a,b)",
        "\\+a",
        "(-)-(-)",
        "f(:-,(a:-b),(a,b))",
        "[a,B|c]".replace('B', "_0").as_str(),
        "{a,b}",
        "a is b mod c",
        "'a b'('A',[],'\\n',é)",
        "\"a\\\"'\"",
        "[0.1,1.0e+15,1.0e-5,-0.0,1.0Inf,1.5NaN]",
        "-1r3+100000000000000000000",
        "'$VAR'(1)",
        "#(a)- # - b",
    ] {
        assert_eq!(text.parse::<Term>().unwrap().to_string(), text);
    }
}

#[test]
fn clauses_are_laid_out_a_goal_a_line() {
    let text = "\
max(X, Y, Max) :-
    number(X),
    (   X>=Y,
        true
    ->  Max=X
    ;   \\+ ( a,
             b
           )
    ;   member(Max, [Y|_])
    ).
";
    let (clause, names) = Term::parse_with_names(text).unwrap();
    assert_eq!(clause.to_clause_text_with(&names), text);
    let fact: Term = "p(X, Y, X) :- true".parse().unwrap();
    assert_eq!(fact.to_clause_text(), "p(A, _, A).\n");
}

#[test]
fn options_are_honoured() {
    expect(
        engine(),
        &[
            ("write(f('A b', \"c\", '$VAR'(27)))", "f(A b,c,B1)"),
            ("write_canonical([X+'$VAR'(1), X, _])", "[+(A,'$VAR'(1)),A,_]"),
            ("write_term([1,2,3,4,5]+f(g(h(i))), [max_depth(4)])", "[1,2|...]+f(g(h(...)))"),
            (
                "write_term(f(X, (a, b)), [variable_names(['N'=X]), spacing(next_argument)])",
                "f(N, (a, b))",
            ),
            ("write_term(a=b, [priority(699)])", "(a=b)"),
            ("write_term(+, [fullstop(true), nl(true)])", "+ .\n"),
            ("write_term(a, [quoted(maybe)])", "!domain_error(write_option,quoted(maybe))"),
            ("portray_clause(f(X, '$VAR'(0), X))", "f(B, A, B).\n"),
        ],
    );
    expect(
        iso_engine(),
        &[
            ("write_canonical([{a}])", "'.'({}(a),[])"),
            ("writeq([-(1), -(1^2), '\\1\\'])", "[- (1),- (1^2),'\\1\\']"),
        ],
    );
}

#[test]
fn cycles_are_written_as_substitutions() {
    expect(
        engine(),
        &[
            ("X = f(X), print(X)", "@(_S1,[_S1=f(_S1)])"),
            ("X = [a|X], portray_clause(g(X))", "@(g(_S1),[_S1=[a|_S1]]).\n"),
            ("X = [a|X], write_term(X, [max_depth(3)])", "[a,a|...]"),
        ],
    );
}

#[test]
fn portray_writes_subterms() {
    let mut engine = engine();
    engine.load_text("portray(secret(_)) :- write('***').").unwrap();
    expect(engine, &[("print([secret(1), 'A']), format(' ~p', [secret(2)])", "[***,'A'] ***")]);
}
