//! Failures, their messages and the exit codes.

use std::io::Write;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use firststep::{Error, ErrorKind};

/// How a run ended. With several inputs, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitStatus {
    Done,
    NoAnswer,
    WrongLine,
    BadInput,
    Unverified,
}

impl From<ExitStatus> for ExitCode {
    fn from(exit: ExitStatus) -> ExitCode {
        ExitCode::from(match exit {
            ExitStatus::Done => 0,
            ExitStatus::WrongLine => 1,
            ExitStatus::BadInput => 2,
            ExitStatus::NoAnswer => 3,
            ExitStatus::Unverified => 4,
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

pub type CommandResult<T = ExitStatus> = Result<T, Failure>;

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

    pub fn report(&self) -> ExitStatus {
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
                ExitStatus::BadInput
            }
        }
    }
}

/// Prints an error, and gives the exit code that goes with it.
pub fn report(error: &Error) -> ExitStatus {
    say(&error.report(AutoStream::choice(&std::io::stderr()) != ColorChoice::Never));
    match error.kind() {
        ErrorKind::Input => ExitStatus::BadInput,
        ErrorKind::Unverified => ExitStatus::Unverified,
        _ => ExitStatus::NoAnswer,
    }
}

/// Writes to standard error, in colour only where that is welcome.
pub fn say(message: &str) {
    super::progress::clear();
    // If standard error is closed, there is nobody to tell.
    let _ = anstream::stderr().write_all(message.as_bytes());
}
