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

fn main() -> Result<()> {
    let mut engine = checker()?;
    let may = engine.prepare("may(User, Action, Document)")?;
    let document = "budget";
    for (user, action) in [("ann", "edit"), ("bob", "read"), ("bob", "edit"), ("cy", "read")] {
        let query = engine.query(&may)?.bind("User", user)?.bind("Action", action)?;
        if query.bind("Document", document)?.holds()? {
            println!("{user} may {action} the {document}.");
            continue;
        }
        println!("{user} may not {action} the {document}:");
        let goal = Term::compound("may", (user, action, document).into_args()?);
        let explanation = engine.explain(goal, &Options::default())?;
        for &cause in &explanation.causes {
            println!("    {} does not hold", explanation.tree.steps[cause].goal);
        }
    }
    Ok(())
}
