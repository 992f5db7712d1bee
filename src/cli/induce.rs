//! `hornbook induce`.

use super::{Outcome, Session};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _session: &Session) -> Outcome {
    Err(miette::miette!("`induce` is not available yet"))
}
