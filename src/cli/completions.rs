//! `hornbook completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{CommandLine, Outcome, Session, Status};

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will load the script
    shell: Shell,
}

pub fn run(args: Args, session: &Session) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut CommandLine::command(), "hornbook", &mut script);
    session.print(String::from_utf8_lossy(&script))?;
    Ok(Status::Success)
}
