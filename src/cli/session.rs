//! What every command shares: the global options, the streams and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use miette::{IntoDiagnostic, WrapErr};

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Options {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Follow the ISO standard strictly
    #[arg(long, global = true)]
    iso: bool,
    /// Use the interpreter alone, with no native code
    #[arg(long, global = true)]
    no_jit: bool,
    /// The most memory that Prolog may use, such as 500M or 4G
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<usize>,
}

/// How a command ended, if not with an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Success,
    /// The goal or a test failed, or nothing was learned.
    Failure,
}

/// An error is printed to standard error, and the exit status is 2.
pub type Outcome = miette::Result<Status>;

pub struct Session {
    options: Options,
}

impl Session {
    pub fn new(options: Options) -> Session {
        Session { options }
    }

    /// Whether results are wanted as JSON.
    pub fn json(&self) -> bool {
        self.options.json
    }

    /// Writes a result to standard output as it stands, adding no newline.
    pub fn print(&self, text: impl Display) -> miette::Result<()> {
        let mut out = io::BufWriter::new(io::stdout().lock());
        match write!(out, "{text}").and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
            written => written.into_diagnostic().wrap_err("cannot write to standard output"),
        }
    }

    /// Writes a result to standard output as one line of JSON.
    pub fn print_json(&self, value: &impl serde::Serialize) -> miette::Result<()> {
        self.print(serde_json::to_string(value).into_diagnostic()? + "\n")
    }

    pub fn finish(&self, outcome: Outcome) -> ExitCode {
        match outcome {
            Ok(Status::Success) => ExitCode::SUCCESS,
            Ok(Status::Failure) => ExitCode::FAILURE,
            Err(error) => {
                eprintln!("{error:?}");
                ExitCode::from(2)
            }
        }
    }
}

/// Reads a number of bytes, with an optional unit that is a power of 1024.
fn parse_size(text: &str) -> Result<usize, &'static str> {
    let text = text.to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = match unit.trim_end_matches("ib").trim_end_matches('b') {
        "" => 0,
        "k" => 1,
        "m" => 2,
        "g" => 3,
        "t" => 4,
        _ => return Err("the unit must be K, M, G or T"),
    };
    match number.trim().parse::<f64>() {
        Ok(number) if number > 0.0 => Ok((number * 1024_f64.powi(power)) as usize),
        _ => Err("expected a positive size, such as 500M or 4G"),
    }
}
