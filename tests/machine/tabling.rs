//! Tabled predicates.

use hornbook::Engine;

use crate::{check, output};

#[test]
fn recursion_of_any_shape_ends_with_every_answer() {
    check(
        ":- table left/2, even/1, odd/1, sum//0.
         left(X, Y) :- left(X, Z), edge(Z, Y). left(X, Y) :- edge(X, Y).
         edge(a, b). edge(b, c). edge(c, a).
         even(0). even(N) :- odd(M), M < 6, N is M + 1.
         odd(N) :- even(M), N is M + 1.
         sum --> sum, [+], [n]. sum --> [n].",
        &[
            ("setof(Y, left(a, Y), L), write(L)", "[a,b,c]"),
            ("setof(N, odd(N), L), write(L)", "[1,3,5,7]"),
            ("phrase(sum, [n, +, n, +, n]), \\+ phrase(sum, [n, +])", ""),
        ],
    );
}

#[test]
fn moded_tables_keep_the_best_answer() {
    check(
        ":- table cost(_, _, min), seen(_, lattice(merged/3)).
         cost(X, Y, C) :- road(X, Y, C).
         cost(X, Y, C) :- cost(X, Z, A), road(Z, Y, B), C is A + B.
         road(a, b, 5). road(a, c, 1). road(c, b, 1). road(b, a, 1).
         seen(k, [2]). seen(k, [1]).
         merged(A, B, C) :- ord_union(A, B, C).",
        &[
            ("forall(cost(a, b, C), write(C))", "2"),
            ("\\+ cost(a, b, 5)", ""),
            ("seen(k, S), write(S)", "[1,2]"),
        ],
    );
}

#[test]
fn an_error_leaves_no_half_filled_table() {
    check(
        ":- table t/1, bad/1. :- dynamic(broken/0). broken.
         t(1). t(X) :- t(Y), Y < 3, ( retract(broken) -> throw(oops) ; X is Y + 1 ).
         bad(N) :- findall(X, bad(X), L), length(L, N).",
        &[
            ("catch(t(_), oops, true), findall(X, t(X), L), write(L)", "[1,2,3]"),
            ("catch(bad(_), error(permission_error(_, K, _), _), write(K))", "incomplete_table"),
        ],
    );
}

#[test]
fn closures_of_random_graphs_match_a_plain_search() {
    let program = "
        :- table left/2, right/2, double/2. :- dynamic(edge/2).
        left(X, Y) :- edge(X, Y) ; left(X, Z), edge(Z, Y).
        right(X, Y) :- edge(X, Z), right(Z, Y) ; edge(X, Y).
        double(X, Y) :- double(X, Z), double(Z, Y) ; edge(X, Y).
        search(X, Y, Seen) :- edge(X, Z), \\+ memberchk(Z, Seen), ( Y = Z ; search(Z, Y, [Z|Seen]) ).
        graph(Seed) :- set_random(seed(Seed)), retractall(edge(_, _)), abolish_all_tables,
            forall(between(1, 9, _), (random_between(1, 7, A), random_between(1, 7, B), assertz(edge(A, B)))).
        differs(P, X) :- findall(Y, call(P, X, Y), Found), msort(Found, Sorted),
            findall(Y, search(X, Y, []), All), \\+ sort(All, Sorted).";
    let goal = "forall((between(1, 30, S), graph(S), member(P, [left, right, double]), between(1, 7, X), differs(P, X)), write(S-P-X))";
    assert_eq!(output(Engine::builder().jit_threshold(5), program, goal), "");
}
