//! Failures, their messages and the exit codes.

use std::io::Write;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use firststep::{Error, ErrorKind};

/// How a run ended. With several inputs, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done,
    NoAnswer,
    WrongLine,
    BadInput,
    Unverified,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> ExitCode {
        ExitCode::from(match exit {
            Exit::Done => 0,
            Exit::WrongLine => 1,
            Exit::BadInput => 2,
            Exit::NoAnswer => 3,
            Exit::Unverified => 4,
        })
    }
}

/// What ends a command early.
pub enum Failure {
    Job(Error),
    /// A fault of the arguments or of the output.
    Usage {
        message: String,
        hint: String,
    },
}

pub type Outcome<T = Exit> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Job(error)
    }
}

impl Failure {
    pub fn usage(message: impl Into<String>, hint: impl Into<String>) -> Failure {
        Failure::Usage {
            message: message.into(),
            hint: hint.into(),
        }
    }

    pub fn report(&self) -> Exit {
        match self {
            Failure::Job(error) => report(error),
            Failure::Usage { message, hint } => {
                let (alarm, bold) = (
                    AnsiColor::BrightRed.on_default().bold(),
                    Style::new().bold(),
                );
                say(&format!(
                    "{alarm}error{alarm:#}: {bold}{message}{bold:#}\n  = {bold}help{bold:#}: {hint}\n"
                ));
                Exit::BadInput
            }
        }
    }
}

/// Prints an error, and gives the exit code that goes with it.
pub fn report(error: &Error) -> Exit {
    say(&error.report(AutoStream::choice(&std::io::stderr()) != ColorChoice::Never));
    match error.kind() {
        ErrorKind::Input => Exit::BadInput,
        ErrorKind::Unverified => Exit::Unverified,
        _ => Exit::NoAnswer,
    }
}

/// Writes to standard error, in colour only where that is welcome.
pub fn say(message: &str) {
    super::progress::clear();
    // If standard error is closed, there is nobody to tell.
    let _ = anstream::stderr().write_all(message.as_bytes());
}
