//! Every built-in here succeeds, fails or raises an error, whatever its arguments are.

use hornbook::{Engine, Limits};

use crate::support::outcome;

const PROGRAM: &str = r#"
odd(_). odd(a). odd(''). odd([]). odd("é~w"). odd(-1). odd(2). odd(1.5). odd([a|_]). odd([0'a, b]). odd(f(_)).
odd('~*c~*t~*|'). odd(user_error). odd(atom(_)). odd([max_depth(1152921504606846975)]).
odd(1152921504606846975).
odd(X) :- X is -(10 ** 30).
odd(X) :- X = [a|X].
odd(X) :- X = f(X, X).
odd(S) :- open_string("é(1). 'x", S).

% Each two arguments take each two values, while the others stay as in a sound call.
mutant(Sound, Goal) :-
    functor(Sound, _, Arity), between(1, Arity, I), between(I, Arity, J),
    duplicate_term(Sound, Goal), odd(X), setarg(I, Goal, X),
    ( I =:= J -> true ; odd(Y), setarg(J, Goal, Y) ).

survives(Sound) :-
    forall(mutant(Sound, Goal), with_output_to(string(_), ignore(catch(Goal, error(_, _), true)))).

sound(G) :- member(G, [
    atom_chars(a, _), atom_codes(a, _), atom_string(a, _), string_chars(a, _), char_code(a, _),
    number_codes(1, _), atom_number('1', _), number_string(1, _), name(a, _), text_to_string(a, _),
    atom_concat(a, b, _), text_concat(a, b, _), atomic_list_concat([a], -, _), atomics_to_string([a], _),
    split_string("a", "", "", _), atom_length(a, _), string_code(1, a, _), sub_atom(abc, _, _, _, _),
    sub_string(abc, _, _, _, _), sub_atom_icasechk(a, _, a), char_type(a, upper(_)), code_type(_, digit(_)),
    upcase_atom(a, _), term_to_atom(a, _), atom_to_term(a, _, _), read_term_from_atom(a, _, []),
    write_term(a, []), print(a), write_canonical(a), portray_clause(a), format('~w', [a]),
    format(atom(_), '~s', [a]), tab(1), put_char(a), put_code(1), current_op(_, _, _), op(0, xfx, zz),
    current_char_conversion(_, _), stream_property(_, _), open_string(a, _), with_output_to(atom(_), true)
    ]).
sound(G) :-
    open_string("a. b.", S),
    member(G, [
        get_char(S, _), peek_code(S, _), get_byte(S, _), read_term(S, _, []), read_string(S, _, _),
        read_string(S, "", "", _, _), read_line_to_codes(S, _), seek(S, 0, bof, _), set_stream(S, bom(true)),
        set_stream_position(S, _), close(S, [])
    ]).
"#;

fn small_engine() -> Engine {
    let limits = Limits { memory: Some(1 << 20), ..Limits::default() };
    Engine::builder().limits(limits).error_output(std::io::sink()).build()
}

#[test]
fn odd_arguments_are_survived() {
    for iso in [false, true] {
        let mut engine = small_engine();
        engine.load_text(PROGRAM).unwrap();
        let goal = format!("set_prolog_flag(iso, {iso}), forall(sound(G), survives(G))");
        assert_eq!(outcome(&mut engine, &goal), "");
    }
}

#[test]
fn text_past_the_memory_limit_is_refused() {
    let mut engine = small_engine();
    engine.load_text("tree(0, a) :- !.  tree(N, f(T, T)) :- M is N - 1, tree(M, T).").unwrap();
    for goal in [
        "term_to_atom(T, _)",
        "with_output_to(string(_), portray_clause(T))",
        "format(atom(_), '~q', [T])",
    ] {
        assert_eq!(
            outcome(&mut engine, &format!("\\+ \\+ (tree(60, T), {goal})")),
            "!resource_error(memory)"
        );
    }
}
