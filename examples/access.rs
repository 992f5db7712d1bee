//! An access checker whose rules are Prolog, whose data is Rust, and which explains each refusal.
//!
//! Run it with `cargo run --example access`.

use hornbook::proof::Options;
use hornbook::{Engine, IntoArgs, Limits, Result, Term};

const POLICY: &str = "
may(User, _, Document) :- owner(Document, User).
may(User, read, Document) :- team(User, Team), shared(Document, Team), \\+ suspended(User).
may(User, edit, Document) :- may(User, read, Document), clearance(User, Level), Level >= 2.
";

fn checker() -> Result<Engine> {
    // A mistake in the policy must not hang the service.
    let limits = Limits { inferences: Some(100_000), ..Limits::default() };
    let mut engine = Engine::builder().limits(limits).build();
    engine.load_text(POLICY)?;
    engine.add_facts("owner", [("budget", "ann")])?;
    engine.add_facts("team", [("bob", "finance"), ("cy", "finance"), ("di", "design")])?;
    engine.add_facts("shared", [("budget", "finance")])?;
    engine.add_facts("suspended", ["cy"])?;
    // What lives in another system is asked for when a rule needs it.
    engine.define("clearance", |_, user: String| Ok(Some(if user == "ann" { 3 } else { 1 })))?;
    Ok(engine)
}

/// The reasons for refusing a request, or `None` if it is allowed.
fn refusal(engine: &mut Engine, request: (&str, &str, &str)) -> Result<Option<Vec<String>>> {
    let goal = Term::compound("may", request.into_args()?);
    if engine.holds(&goal)? {
        return Ok(None);
    }
    let explanation = engine.explain(&goal, &Options::default())?;
    let reason = |&cause: &usize| explanation.tree.steps[cause].goal.clone();
    Ok(Some(explanation.causes.iter().map(reason).collect()))
}

fn main() -> Result<()> {
    let mut engine = checker()?;
    for (user, action) in [("ann", "edit"), ("bob", "read"), ("bob", "edit"), ("cy", "read")] {
        match refusal(&mut engine, (user, action, "budget"))? {
            None => println!("{user} may {action} the budget."),
            Some(reasons) => {
                println!("{user} may not {action} the budget. These do not hold:");
                reasons.iter().for_each(|reason| println!("    {reason}"));
            }
        }
    }
    Ok(())
}

#[test]
fn a_refusal_names_its_reason() -> Result<()> {
    let mut engine = checker()?;
    assert_eq!(refusal(&mut engine, ("bob", "read", "budget"))?, None);
    let reasons = refusal(&mut engine, ("cy", "read", "budget"))?.unwrap_or_default();
    assert!(reasons.iter().any(|reason| reason.contains("suspended(cy)")), "{reasons:?}");
    Ok(())
}
