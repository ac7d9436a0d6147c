//! `networmrace accounts`.

use super::{Failure, terminal};
use crate::net::server::Account;
use crate::net::transport::hash_password;
use crate::storage::file;
use crate::storage::server_lists;
use crate::text::Name;
use std::io::IsTerminal;
use std::path::Path;

/// Keeps their file within what is read back.
const ACCOUNTS_MAX: usize = 1024;
const PASSWORD_CHARS_MIN: usize = 8;

#[derive(clap::Subcommand)]
pub enum Command {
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

pub fn run(folder: &Path, command: Command) -> Result<(), Failure> {
    let path = server_lists::accounts_path(folder);
    let change = |change: &dyn Fn(&mut Vec<Account>) -> Result<(), String>| -> Result<(), Failure> {
        let _lock = file::lock(folder)?;
        let mut accounts = server_lists::load(&path)?;
        change(&mut accounts)?;
        server_lists::save(&path, accounts)?;
        eprintln!("Saved {}", path.display());
        Ok(())
    };
    match command {
        Command::List => {
            let row = |account: Account| {
                vec![account.name.to_string(), if account.admin { "admin" } else { "player" }.into()]
            };
            terminal::table(&["NAME", "ROLE"], server_lists::load(&path)?.into_iter().map(row))
        }
        Command::Remove { name } => change(&|accounts| {
            let index = accounts.iter().position(|account| account.name.reads_like(&name));
            index
                .map(|index| drop(accounts.remove(index)))
                .ok_or_else(|| format!("There is no account \u{201c}{name}\u{201d}."))
        }),
        Command::Add { name, admin } => {
            let password = terminal::password(&format!("Password for {name}: "))?;
            if password.reveal().chars().count() < PASSWORD_CHARS_MIN {
                return Err(format!("An account's password has at least {PASSWORD_CHARS_MIN} characters.").into());
            }
            if std::io::stdin().is_terminal() && terminal::password("Once more: ")? != password {
                return Err("The two passwords differ.".into());
            }
            let account = Account { name, hash: hash_password(&password), admin };
            change(&|accounts| match accounts.iter().find(|other| other.name.reads_like(&account.name)) {
                Some(other) => {
                    Err(format!("There is already an account \u{201c}{}\u{201d}. Remove it first.", other.name))
                }
                None if accounts.len() >= ACCOUNTS_MAX => Err(format!("There are {ACCOUNTS_MAX} accounts already.")),
                None => {
                    accounts.push(account.clone());
                    Ok(())
                }
            })
        }
    }
}
