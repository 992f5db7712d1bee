//! No argument may make a built-in panic or hang.

use crate::{check_in, engine};

const PROGRAM: &str = r#"
small([_, a, [], -1, 0, 2, 100000000000000000000, 1.5, 1.5NaN, "é", f(_), [a|_], [1-a], Cycle, Loop]) :-
    Cycle = Cycle + 1,
    Loop = [a-b|Loop].

large([_, 1, Deep, Shared, Long]) :-
    deep(30000, _, Deep),
    doubled(100, _, Shared),
    length(Long, 30000).

pick(Values, Value) :- member(Value, Values).

% Every call comes back, whether by success, failure or an error.
survives(Values, Indicators) :-
    length(Values, Choices),
    forall(member(Name/Arity, Indicators),
           (   length(Arguments, Arity),
               Goal =.. [Name|Arguments],
               aggregate_all(count, (maplist(pick(Values), Arguments), returns(Goal)), Calls),
               Calls =:= Choices ** Arity
           )).

returns(Goal) :- catch(ignore(Goal), error(Formal, _), Formal \= existence_error(procedure, _)).

evaluates(Expression) :- returns(_ is Expression).
"#;

const ON_TERMS: &str = "[functor/3, arg/3, (=..)/2, compound_name_arity/3, \
    compound_name_arguments/3, cyclic_term/1, ground/1, nonground/2, term_variables/3, \
    term_singletons/2, copy_term/2, duplicate_term/2, numbervars/3, compare/3, (=@=)/2, \
    subsumes_term/2, (?=)/2, unifiable/3, unify_with_occurs_check/2, length/2, memberchk/2, sort/2, \
    msort/2, keysort/2, list_to_set/2]";

fn sweep(goal: &str) {
    let mut engine = engine();
    engine.load_text(PROGRAM).unwrap();
    check_in(&mut engine, &format!("\\+ \\+ ({goal})"));
}

#[test]
fn unbound_wrong_huge_and_cyclic_terms() {
    sweep(&format!("small(Values), survives(Values, {ON_TERMS})"));
    sweep(
        "small(Values), survives(Values, [succ/2, plus/3, divmod/4, flag/3, set_random/1, \
         random_between/3, nth_integer_root_and_remainder/4, sort/4, numbervars/4, \
         file_base_name/2, file_name_extension/3, directory_file_path/3, stamp_date_time/3, \
         date_time_stamp/2, statistics/2])",
    );
}

#[test]
fn deep_shared_and_long_terms() {
    sweep(&format!("large(Values), survives(Values, {ON_TERMS})"));
}

#[test]
fn extreme_numbers() {
    sweep(
        "Values = [0, 1, -1, 64, min_integer, max_integer, 10**400, -(10**400), 1r3, -7r2, \
                   1 rdiv 10**400, 0.0, -0.0, 5.0e-324, -1.0e308, inf, -inf, nan], \
         forall(( (   member(Name, [-, abs, sign, \\, succ, msb, lsb, popcount, float, integer, \
                          truncate, round, ceiling, floor, float_integer_part, \
                          float_fractional_part, rational, rationalize, numerator, sqrt, exp, \
                          log, log2, cot, acot, atanh, lgamma, random]), \
                      Arguments = [_] \
                  ;   member(Name, [+, -, *, /, //, div, mod, rem, min, max, <<, >>, /\\, \\/, \
                          xor, getbit, gcd, lcm, **, ^, rdiv, log, atan2, copysign, nexttoward]), \
                      Arguments = [_, _] \
                  ;   Name = powm, Arguments = [_, _, _] \
                  ), \
                  Function =.. [Name|Arguments], maplist(pick(Values), Arguments) \
                ), evaluates(Function))",
    );
}
