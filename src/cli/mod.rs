//! The commands. Each is a module with its `Args` and a `run` function.

mod determine;
mod ebl;
mod explain;
mod induce;
mod session;
mod tree;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use session::{Options, Outcome, Session, Status};

/// A Prolog engine that explains its proofs and learns rules.
#[derive(Parser)]
#[command(name = "hornbook", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Print the proof of a goal, or why it fails
    Explain(explain::Args),
    /// Print the rule that generalises the proof of a goal
    Ebl(ebl::Args),
    /// Learn clauses from examples
    Induce(induce::Args),
    /// Print every minimal determination in a table
    Determine(determine::Args),
    /// Learn a decision tree from a table
    Tree(tree::Args),
}

pub fn main() -> ExitCode {
    let CommandLine { command, options } = CommandLine::parse();
    let session = Session::new(options);
    session.finish(match command {
        Command::Explain(args) => explain::run(args, &session),
        Command::Ebl(args) => ebl::run(args, &session),
        Command::Induce(args) => induce::run(args, &session),
        Command::Determine(args) => determine::run(args, &session),
        Command::Tree(args) => tree::run(args, &session),
    })
}
