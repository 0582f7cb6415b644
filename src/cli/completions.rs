//! `firststep completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use super::exit::{Exit, Outcome};
use super::output::Destination;

/// Print shell completions
#[derive(Args)]
#[command(
    after_help = "Example:\n  firststep completions bash > ~/.local/share/bash-completion/completions/firststep"
)]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(
        arguments.shell,
        &mut Cli::command(),
        "firststep",
        &mut script,
    );
    Destination::StandardOutput.write(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Done)
}
