//! Writes the man pages and the shells' completions into a folder that is laid out like /usr/share.

use clap::CommandFactory;
use clap_complete::Shell;
use networmrace::cli::Arguments;
use std::fs::{File, create_dir_all};
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let share = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: gen_manpages FOLDER")?);
    let man_folder = share.join("man/man1");
    create_dir_all(&man_folder)?;
    clap_mangen::generate_to(Arguments::command(), man_folder)?;
    for (shell, folder, name) in [
        (Shell::Bash, "bash-completion/completions", "networmrace"),
        (Shell::Zsh, "zsh/vendor-completions", "_networmrace"),
        (Shell::Fish, "fish/vendor_completions.d", "networmrace.fish"),
    ] {
        let folder = share.join(folder);
        create_dir_all(&folder)?;
        let mut file = File::create(folder.join(name))?;
        clap_complete::generate(shell, &mut Arguments::command(), "networmrace", &mut file);
    }
    Ok(())
}
