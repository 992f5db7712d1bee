//! `induce/1,2`.

use crate::engine;

const FAMILY: &str = include_str!("../../programs/ilp/family.pl");

#[test]
fn it_learns_from_the_loaded_program_and_leaves_it_as_it_was() {
    let mut engine = engine(FAMILY);
    for _ in 0..2 {
        assert!(
            engine
                .holds("induce([Rule]), Rule =@= (grandparent(A, B) :- parent(A, C), parent(C, B))")
                .unwrap()
        );
        assert!(engine.holds("\\+ current_predicate(grandparent/2)").unwrap());
    }
}

#[test]
fn options_replace_the_examples_and_the_modes() {
    let goal = "induce(Rules, [modes([modeh(1, mum(+p)), modeb(*, mother(+p, -p))]), pos([mum(rhea), mum(leto)]), neg([mum(zeus)]), report(Text)]),
        Rules =@= [(mum(X) :- mother(X, _))], sub_string(Text, _, _, _, \"Proved best\")";
    assert!(engine(FAMILY).holds(goal).unwrap());
    assert!(!engine(FAMILY).holds("induce(_, [neg([grandparent(a, b)])])").unwrap());
}

#[test]
fn faulty_options_are_errors() {
    for (option, formal) in [
        ("colour(red)", "domain_error(induce_option, _)"),
        ("strategy(magic)", "domain_error(_, _)"),
        ("_", "instantiation_error"),
    ] {
        assert!(
            engine(FAMILY)
                .holds(format!("catch((induce(_, [{option}]), fail), error({formal}, _), true)"))
                .unwrap(),
            "{option}"
        );
    }
}

#[test]
fn a_limit_set_by_the_caller_stops_the_learner() {
    let program =
        ":- modeh(1, p(+x)), modeb(1, spin(+x)). spin(X) :- spin(X). pos(p(1)). neg(p(2)).";
    assert!(
        engine(program)
            .holds("call_with_inference_limit(induce(_), 5000, inference_limit_exceeded)")
            .unwrap()
    );
}
