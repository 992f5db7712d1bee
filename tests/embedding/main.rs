//! The library as a host program uses it.

mod closures;
mod errors;
mod limits;
mod queries;
mod sandbox;
mod values;

use hornbook::Engine;

const FAMILY: &str = "parent(tom, bob). parent(tom, liz). parent(bob, ann).
    grandparent(G, C) :- parent(G, P), parent(P, C).";

/// The program on an interpreter, and on an engine that compiles everything at once.
fn on_both_tiers(program: &str) -> [Engine; 2] {
    [Engine::builder().jit(false), Engine::builder().jit_threshold(0)].map(|builder| {
        let mut engine = builder.build();
        engine.load_text(program).unwrap();
        engine
    })
}

fn answers(engine: &mut Engine, goal: &str) -> Vec<String> {
    engine.query(goal).unwrap().map(|answer| answer.unwrap().to_string()).collect()
}
