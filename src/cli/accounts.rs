//! `networmrace accounts`: adds, removes and lists the accounts of a dedicated server.

use super::{CliError, terminal};
use crate::net::server::Account;
use crate::net::transport::hash_password;
use crate::storage::file;
use crate::storage::server_lists;
use crate::text::Name;
use std::io::IsTerminal;
use std::path::Path;

/// This limit keeps the accounts file below the size that can be read back.
const ACCOUNTS_MAX: usize = 1024;
const PASSWORD_CHARS_MIN: usize = 8;

/// The commands that follow `networmrace accounts`.
#[derive(clap::Subcommand)]
pub enum AccountsCommand {
    /// Add an account. Its password is asked for, or read from standard input
    Add {
        /// The nickname that it reserves
        name: Name,
        /// Let it use `networmrace admin`
        #[arg(long)]
        admin: bool,
    },
    /// Remove an account
    Remove { name: Name },
    /// List the accounts
    List,
}

pub fn run(config_dir: &Path, command: AccountsCommand) -> Result<(), CliError> {
    match command {
        AccountsCommand::Add { name, admin } => add(config_dir, name, admin),
        AccountsCommand::Remove { name } => remove(config_dir, &name),
        AccountsCommand::List => list(config_dir),
    }
}

fn add(config_dir: &Path, name: Name, admin: bool) -> Result<(), CliError> {
    let password = terminal::read_password(&format!("Password for {name}: "))?;
    if password.reveal().chars().count() < PASSWORD_CHARS_MIN {
        return Err(format!("An account's password has at least {PASSWORD_CHARS_MIN} characters.").into());
    }
    if std::io::stdin().is_terminal() && terminal::read_password("Once more: ")? != password {
        return Err("The two passwords differ.".into());
    }
    let account = Account { name, hash: hash_password(&password), admin };
    edit_accounts(config_dir, |accounts| {
        if let Some(other) = accounts.iter().find(|other| other.name.reads_like(&account.name)) {
            return Err(format!("There is already an account \u{201c}{}\u{201d}. Remove it first.", other.name));
        }
        if accounts.len() >= ACCOUNTS_MAX {
            return Err(format!("There are {ACCOUNTS_MAX} accounts already."));
        }
        accounts.push(account);
        Ok(())
    })
}

fn remove(config_dir: &Path, name: &Name) -> Result<(), CliError> {
    edit_accounts(config_dir, |accounts| {
        let Some(index) = accounts.iter().position(|account| account.name.reads_like(name)) else {
            return Err(format!("There is no account \u{201c}{name}\u{201d}."));
        };
        accounts.remove(index);
        Ok(())
    })
}

fn list(config_dir: &Path) -> Result<(), CliError> {
    let accounts: Vec<Account> = server_lists::load(&server_lists::accounts_path(config_dir))?;
    let row = |account: &Account| [account.name.to_string(), if account.admin { "admin" } else { "player" }.into()];
    Ok(terminal::print_table(["NAME", "ROLE"], accounts.iter().map(row))?)
}

/// Loads the accounts, lets `edit` change them, and saves them, all under the config folder's lock.
fn edit_accounts(
    config_dir: &Path,
    edit: impl FnOnce(&mut Vec<Account>) -> Result<(), String>,
) -> Result<(), CliError> {
    let path = server_lists::accounts_path(config_dir);
    let _lock = file::lock(config_dir)?;
    let mut accounts = server_lists::load(&path)?;
    edit(&mut accounts)?;
    server_lists::save(&path, accounts)?;
    eprintln!("Saved {}", path.display());
    Ok(())
}
