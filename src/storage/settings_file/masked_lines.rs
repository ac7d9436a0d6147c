//! Lines that are not TOML, such as `nickname = Ann` without its quotes. Each is swapped for a valid stand-in,
//! so that the rest of the file can be read. It is swapped back when the file is written.

use super::FAULTS_LISTED_MAX;
use crate::storage::file::line_at;
use std::ops::Range;
use toml_edit::{Document, Key};

/// The lines of one file that have been swapped for stand-ins.
#[derive(Default)]
pub struct MaskedLines(Vec<MaskedLine>);

struct MaskedLine {
    stand_in: String,
    original: String,
    /// The line's number and the reason, if the whole line was turned into a comment. It is None if only the
    /// value was replaced, since `bad_values` reports that.
    ignored: Option<(usize, String)>,
}

impl MaskedLines {
    /// Parses `text`, swapping out one broken line after another until it is valid.
    pub fn parse_around(text: &str) -> Result<(Document<String>, MaskedLines), String> {
        let mut text = text.to_owned();
        let mut masked_lines = MaskedLines::default();
        let mut first_error = None;
        loop {
            let error = match Document::parse(text.clone()) {
                Ok(document) => return Ok((document, masked_lines)),
                Err(error) => error,
            };
            let offset = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
            let words = first_error.get_or_insert(format!("Line {}: {}", line_at(&text, offset), error.message()));
            if masked_lines.0.len() == FAULTS_LISTED_MAX || !masked_lines.mask(&mut text, offset) {
                return Err(words.clone());
            }
        }
    }

    /// The lines that were passed over, each with its number and why.
    pub fn ignored(&self) -> impl Iterator<Item = (usize, String)> {
        self.0.iter().filter_map(|masked| masked.ignored.clone())
    }

    /// Puts the original text back for each stand-in that has not been replaced by a new value.
    pub fn restore(&self, mut text: String) -> String {
        for masked in self.0.iter().rev() {
            text = text.replace(&masked.stand_in, &masked.original);
        }
        text
    }

    /// Replaces what is broken at `offset`. False if that is a table's header, since the keys below it
    /// would then be read as those of the table above.
    fn mask(&mut self, text: &mut String, offset: usize) -> bool {
        let mark = format!("bad line {:016x}", rand::random::<u64>());
        let (range, stand_in, ignored) = if let Some(value) = broken_value_at(text, offset) {
            // No setting takes a list within a list. The line breaks keep the numbers of the later lines.
            let line_breaks = "\n".repeat(text[value.clone()].matches('\n').count());
            (value, format!("[[\"{mark}\"]{line_breaks}]"), None)
        } else {
            let line = lines(text).take_while(|line| line.start <= offset).last().unwrap_or(0..0);
            let content = &text[line.clone()];
            if content.trim_start().starts_with('[') || content.trim().is_empty() {
                return false;
            }
            let why = match value_start(content) {
                Some(_) => "This key is set twice, and the first value counts.",
                None => "This is not a setting. A setting has the form key = value.",
            };
            let ignored = (line_at(text, line.start), why.to_owned());
            (line, format!("# {mark}"), Some(ignored))
        };
        let original = text[range.clone()].to_owned();
        text.replace_range(range, &stand_in);
        self.0.push(MaskedLine { stand_in, original, ignored });
        true
    }
}

/// The place of each line in `text`, without its line break or a byte order mark.
fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next_start = 0;
    text.split_inclusive('\n').map(move |line| {
        let start = next_start;
        next_start += line.len();
        let mark_bytes = line.len() - line.trim_start_matches('\u{feff}').len();
        start + mark_bytes..start + line.trim_end_matches(['\r', '\n']).len()
    })
}

/// Where the value begins, in a line of the form `key = value`.
fn value_start(line: &str) -> Option<usize> {
    let (key, value) = line.split_once('=')?;
    Key::parse(key).ok().map(|_| line.len() - value.trim_start_matches([' ', '\t']).len())
}

/// The place of the last value that begins by the line of `offset`, if that value is not TOML.
fn broken_value_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let lines: Vec<Range<usize>> = lines(text).collect();
    let is_key_line = |line: &Range<usize>| value_start(&text[line.clone()]).is_some();
    let is_header = |line: &Range<usize>| text[line.clone()].trim_start().starts_with('[');
    let is_broken = |value: &Range<usize>| Document::parse(format!("key = {}", &text[value.clone()])).is_err();

    // A list that was never closed is noticed only at the next key, so the key before is looked at too.
    let key_lines = (0..lines.len()).rev().filter(|&index| lines[index].start <= offset && is_key_line(&lines[index]));
    let mut broken = None;
    for index in key_lines.take(2) {
        let line = &lines[index];
        let mut value = line.start + value_start(&text[line.clone()])?..line.end;
        if text[value.clone()].starts_with('[') && is_broken(&value) {
            let rest_of_list = lines[index + 1..].iter().take_while(|line| !is_key_line(line) && !is_header(line));
            for line in rest_of_list.filter(|&line| !text[line.clone()].trim().is_empty()) {
                value.end = line.end;
                if text[line.clone()].contains(']') && !is_broken(&value) {
                    break;
                }
            }
        }
        if is_broken(&value) {
            broken = Some(value);
        }
    }
    broken
}
