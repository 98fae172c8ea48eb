//! `gamecert completions`: prints a script with which a shell completes commands and options.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, output};

/// Print a script with which a shell completes gamecert's commands and options
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert completions bash > gamecert.bash   # then source it in ~/.bashrc
  gamecert completions zsh > _gamecert        # for a folder in $fpath
  gamecert completions fish > gamecert.fish   # for ~/.config/fish/completions")]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<Exit> {
        // The generator would panic if its reader had left.
        let mut script = vec![];
        clap_complete::generate(self.shell, &mut Cli::command(), "gamecert", &mut script);
        output::print(String::from_utf8(script)?.trim_end())?;
        Ok(Exit::Success)
    }
}
