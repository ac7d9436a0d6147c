//! Reading and changing the TOML files that players also edit.

use crate::engine::rules::Rule;
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use toml_edit::{Item, Table, TableLike};
use toml_parser::lexer::TokenKind;

const BYTES_MAX: u64 = 256 << 10;

/// The file's text, ready for a TOML parser.
pub fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(BYTES_MAX + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > BYTES_MAX {
        return Err(io::Error::other("It is larger than 256 KiB."));
    }
    let text = String::from_utf8(bytes).or(Err(io::Error::other("It is not UTF-8 text. Save it as UTF-8.")))?;
    Ok(with_plain_booleans(text))
}

/// Parses a file that may hold a password or a hash. The error gives the line's number and never its text.
pub fn parse_without_quoting<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml_edit::de::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        format!("line {}: {}", line_at(text, offset), error.message())
    })
}

/// The number of the line that the byte at `offset` is on, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Puts booleans into lower case. People type `True` and `FALSE`, which TOML does not allow.
pub fn with_plain_booleans(mut text: String) -> String {
    let bare = toml_parser::Source::new(&text).lex().filter(|token| token.kind() == TokenKind::Atom);
    let words: Vec<_> = bare.map(|token| token.span().start()..token.span().end()).collect();
    for word in words {
        if ["true", "false"].iter().any(|plain| text[word.clone()].eq_ignore_ascii_case(plain)) {
            text[word].make_ascii_lowercase();
        }
    }
    text
}

/// Locks the folder until the result is dropped. Hold it from reading a file to writing it, so that two
/// running copies do not undo each other's changes.
pub fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = File::create(folder.join(".lock"))?;
    lock.lock()?;
    Ok(lock)
}

/// Writes into `file` only what differs between `old` and `new`. Comments, unknown keys and what
/// another running copy has saved all stay.
pub fn merge(file: &mut dyn TableLike, old: Option<&dyn TableLike>, new: &dyn TableLike) {
    for (key, item) in new.iter() {
        let old_item = old.and_then(|old| old.get(key));
        if old_item.is_some_and(|old_item| as_text(old_item) == as_text(item)) {
            continue;
        }
        let spelling = spelling_in(file, key).to_owned();
        let blank = if item.is_table() { toml_edit::table() } else { Item::None };
        merge_item(file.entry(&spelling).or_insert(blank), old_item, item);
    }
}

/// How `file` spells `key`. A rule's key is read in any letter case, and its last mention counts.
fn spelling_in<'a>(file: &'a dyn TableLike, key: &'a str) -> &'a str {
    if Rule::keyed(key).is_none() {
        return key;
    }
    let file_keys = file.iter().map(|(file_key, _)| file_key);
    file_keys.filter(|file_key| file_key.eq_ignore_ascii_case(key)).last().unwrap_or(key)
}

fn merge_item(slot: &mut Item, old: Option<&Item>, new: &Item) {
    if let (Some(file), Some(new)) = (slot.as_table_like_mut(), new.as_table_like()) {
        return merge(file, old.and_then(Item::as_table_like), new);
    }
    match (slot, new) {
        (Item::Value(value), Item::Value(new)) => {
            let decor = value.decor().clone();
            *value = new.clone();
            *value.decor_mut() = decor;
        }
        (slot, Item::Table(new)) => *slot = Item::Table(without_position(new)),
        (slot, new) => *slot = new.clone(),
    }
}

/// The keys of `file` that `known` lacks, as dotted paths.
pub fn unknown_keys(file: &dyn TableLike, known: &dyn TableLike) -> Vec<String> {
    let mut paths = Vec::new();
    for (key, item) in file.iter() {
        let Some(known_item) = known.get(key) else {
            paths.push(key.to_owned());
            continue;
        };
        for (table, known_table) in tables_in(item).into_iter().zip(tables_in(known_item)) {
            paths.extend(unknown_keys(table, known_table).iter().map(|inner| format!("{key}.{inner}")));
        }
    }
    paths
}

/// The tables of an array of tables, or the one table that `item` is.
fn tables_in(item: &Item) -> Vec<&dyn TableLike> {
    match item.as_array_of_tables() {
        Some(tables) => tables.iter().map(|table| table as &dyn TableLike).collect(),
        None => item.as_table_like().into_iter().collect(),
    }
}

/// An item's whole content as text, nested tables included.
fn as_text(item: &Item) -> String {
    item.clone().into_value().map(|value| value.to_string()).unwrap_or_default()
}

/// Tables remember their place in the document that they came from, which means nothing in another.
pub fn without_position(table: &Table) -> Table {
    let copy = |item: &Item| item.as_table().map_or_else(|| item.clone(), |inner| Item::Table(without_position(inner)));
    table.iter().map(|(key, item)| (key, copy(item))).collect()
}
