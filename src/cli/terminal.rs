//! What the commands share for using the terminal: prompts, tables and Ctrl-C.

use crate::net::protocol::Password;
use crossbeam_channel::Receiver;
use std::error::Error;
use std::io::{self, BufRead, IsTerminal, Read, Write};

const LINE_BYTES_MAX: u64 = 4096;

/// Reads a password from the keyboard without showing it, or else from the next line of standard input. A
/// password is never taken as an argument, because other users could read it there.
pub fn read_password(prompt: &str) -> Result<Password, Box<dyn Error>> {
    let typed = if io::stdin().is_terminal() { rpassword::prompt_password(prompt)? } else { read_line()? };
    Ok(typed.try_into()?)
}

/// Asks a question that takes yes or no. The answer is no if standard input is not a terminal.
pub fn confirm(question: &str) -> io::Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(false);
    }
    eprint!("{question} [y/N] ");
    let answer = read_line()?.trim().to_lowercase();
    Ok(answer == "y" || answer == "yes")
}

fn read_line() -> io::Result<String> {
    io::stdin().lock().take(LINE_BYTES_MAX).lines().next().unwrap_or(Ok(String::new()))
}

/// Prints `rows` under `header`, with each column as wide as its widest cell.
pub fn print_table<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> io::Result<()> {
    let rows: Vec<_> = std::iter::once(header.map(String::from)).chain(rows).collect();
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for row in &rows {
        let cells: Vec<String> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(io::stdout(), "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

/// Takes over Ctrl-C and SIGTERM. Instead of ending the process, they send a message on the returned channel.
pub fn catch_interrupts() -> Result<Receiver<()>, ctrlc::Error> {
    let (sender, interrupts) = crossbeam_channel::bounded(1);
    ctrlc::set_handler(move || _ = sender.try_send(()))?;
    Ok(interrupts)
}
