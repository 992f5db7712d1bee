//! Arithmetic, terms, sorting and the operating system, as a program sees them.

mod arithmetic;
mod awkward_arguments;
mod sorting;
mod system;
mod terms;

use hornbook::Engine;

const HELPERS: &str = "
raises(Goal, Formal) :-
    catch((Goal, fail), error(Caught, _), true), subsumes_term(Formal, Caught).
gives(Expression, Value) :- Found is Expression, Found == Value.
refused(Expression, Formal) :- raises(_ is Expression, Formal).
answers(Template, Goal, List) :- findall(Template, Goal, Found), Found =@= List.

% A term N deep to the left, and one of 2^N leaves made of N shared compounds.
deep(N, Leaf, Term) :- ( N =:= 0 -> Term = Leaf ; M is N - 1, deep(M, Leaf + 1, Term) ).
doubled(N, Leaf, Term) :- ( N =:= 0 -> Term = Leaf ; M is N - 1, doubled(M, Leaf + Leaf, Term) ).
";

fn with_helpers(mut engine: Engine) -> Engine {
    engine.load_text(HELPERS).unwrap();
    engine
}

fn engine() -> Engine {
    with_helpers(Engine::new())
}

/// Each line is a goal that must hold.
#[track_caller]
fn check_in(engine: &mut Engine, goals: &str) {
    let failure = |goal: &str| match engine.holds(goal) {
        Ok(true) => None,
        Ok(false) => Some(format!("{goal} failed")),
        Err(error) => Some(format!("{goal} raised {error}")),
    };
    let goals = goals.lines().map(str::trim).filter(|goal| !goal.is_empty());
    let failures: Vec<String> = goals.filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[track_caller]
fn check(goals: &str) {
    check_in(&mut engine(), goals);
}

#[track_caller]
fn check_iso(goals: &str) {
    check(&format!("set_prolog_flag(iso, true)\n{goals}"));
}
