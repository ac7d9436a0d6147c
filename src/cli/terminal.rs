//! Asking and printing.

use super::Failure;
use crate::net::protocol::Password;
use std::io::{self, BufRead, IsTerminal, Read, Write};

/// Unseen from the keyboard, or else the next line of standard input. Never from an argument,
/// which other users could read.
pub fn password(prompt: &str) -> Result<Password, Failure> {
    let typed = if io::stdin().is_terminal() { rpassword::prompt_password(prompt)? } else { line()? };
    Ok(typed.try_into()?)
}

/// False when there is no keyboard to ask.
pub fn confirm(question: &str) -> Result<bool, Failure> {
    if !io::stdin().is_terminal() {
        return Ok(false);
    }
    eprint!("{question} [y/N] ");
    Ok(["y", "yes"].contains(&line()?.trim().to_lowercase().as_str()))
}

fn line() -> io::Result<String> {
    io::stdin().lock().take(4096).lines().next().unwrap_or(Ok(String::new()))
}

pub fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Result<(), Failure> {
    let rows: Vec<Vec<String>> =
        std::iter::once(header.iter().map(|&title| title.into()).collect()).chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..header.len()).map(width).collect();
    for row in &rows {
        let cells: Vec<String> = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        writeln!(io::stdout(), "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
