//! Reading and writing the files that players also edit.

use crate::engine::rules::Rule;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use toml_edit::{Item, Table, TableLike};
use toml_parser::lexer::TokenKind;

pub use crate::disk::write;

const BYTES_MAX: u64 = 256 << 10;

pub fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(BYTES_MAX + 1).read_to_end(&mut bytes)? as u64 > BYTES_MAX {
        return Err(io::Error::other("It is larger than 256 KiB."));
    }
    let text = String::from_utf8(bytes).or(Err(io::Error::other("It is not UTF-8 text. Save it as UTF-8.")))?;
    Ok(with_plain_booleans(text))
}

/// The number of the line that the byte at `offset` is on, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// People type `True` and `FALSE`, which TOML does not allow.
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

/// Held while reading a file to change it, so that two copies do not undo each other.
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
        let was = old.and_then(|old| old.get(key));
        if was.is_some_and(|was| flat(was) == flat(item)) {
            continue;
        }
        // A rule is read in any letter case, and its last mention counts. Any other key is not.
        let is_read_as_it = |theirs: &&str| theirs.eq_ignore_ascii_case(key) && Rule::keyed(key).is_some();
        let spelling = file.iter().map(|(theirs, _)| theirs).filter(is_read_as_it).last().unwrap_or(key).to_owned();
        let blank = if item.is_table() { toml_edit::table() } else { Item::None };
        merge_item(file.entry(&spelling).or_insert(blank), was, item);
    }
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
    let unknown = file.iter().flat_map(|(key, item)| match (item, known.get(key)) {
        (_, None) => vec![key.to_owned()],
        (Item::ArrayOfTables(file), Some(Item::ArrayOfTables(known))) => file
            .iter()
            .zip(known)
            .flat_map(|(file, known)| unknown_keys(file, known))
            .map(|inner| format!("{key}.{inner}"))
            .collect(),
        (item, Some(known)) => match (item.as_table_like(), known.as_table_like()) {
            (Some(file), Some(known)) => {
                unknown_keys(file, known).iter().map(|inner| format!("{key}.{inner}")).collect()
            }
            _ => Vec::new(),
        },
    });
    unknown.collect()
}

/// An item's whole content as text, nested tables included.
fn flat(item: &Item) -> String {
    item.clone().into_value().map(|value| value.to_string()).unwrap_or_default()
}

/// Tables remember their place in the document that they came from, which means nothing in another.
pub fn without_position(table: &Table) -> Table {
    let copy = |item: &Item| item.as_table().map_or_else(|| item.clone(), |inner| Item::Table(without_position(inner)));
    table.iter().map(|(key, item)| (key, copy(item))).collect()
}
