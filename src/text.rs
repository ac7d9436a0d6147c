//! Text that players write. It is cleaned wherever it enters the game, so it is safe for screens, terminals and logs.

use serde::{Deserialize, Serialize};
use std::fmt;
use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

/// One trimmed line of at most `MAX` characters, not empty, with no controls or direction overrides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Text<const MAX: usize>(String);

/// The name of a player, a room, a map or a preset.
pub type Name = Text<20>;
/// A chat message, or another short sentence such as the reason for a ban.
pub type ChatLine = Text<200>;

/// Why a string cannot become a [`Text`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TextError {
    #[error("It needs at least one visible character.")]
    Empty,
    #[error("It can have at most {0} characters.")]
    TooLong(usize),
}

/// The zero-width non-joiner and joiner. Persian and emoji need them between visible characters.
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];
/// The most combining marks on one letter. No script needs more, and so few cannot spill over other lines.
const MARKS_IN_A_ROW_MAX: usize = 4;

/// Whether `c` is one of the default-ignorable characters that are kept: joiners, variation selectors and fillers.
fn is_invisible(c: char) -> bool {
    JOINERS.contains(&c)
        || matches!(u32::from(c), 0x34f | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x3164 | 0xfe00..=0xfe0f | 0xffa0 | 0xe0000..=0xe0fff)
}

/// Whether `c` may stay in a text. Controls, direction overrides and private-use characters may not.
fn is_harmless(c: char) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse};
    c.is_whitespace() || JOINERS.contains(&c) || !matches!(get_general_category(c), Control | Format | PrivateUse)
}

/// Whether `c` attaches to the character before it.
fn is_mark(c: char) -> bool {
    use GeneralCategory::{EnclosingMark, Format, NonspacingMark};
    matches!(get_general_category(c), NonspacingMark | EnclosingMark | Format) || canonical_combining_class(c) > 0
}

/// Removes harmful characters and excess marks, normalises to NFC, and leaves single spaces between words.
fn clean(raw: &str) -> String {
    let mut kept = String::new();
    let mut marks_in_a_row = 0;
    for c in raw.chars().filter(|&c| is_harmless(c)).nfc() {
        marks_in_a_row = if is_mark(c) { marks_in_a_row + 1 } else { 0 };
        if marks_in_a_row <= MARKS_IN_A_ROW_MAX {
            kept.push(c);
        }
    }
    let words = kept.split_whitespace().map(|word| word.trim_matches(JOINERS)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

impl<const MAX: usize> Text<MAX> {
    pub const CHARS_MAX: usize = MAX;

    /// Cleans `raw`. Fails if nothing visible is left, or too much.
    pub fn new(raw: &str) -> Result<Self, TextError> {
        let text = clean(raw);
        if text.chars().all(|c| is_invisible(c) || c == ' ') {
            return Err(TextError::Empty);
        }
        if text.chars().count() > MAX {
            return Err(TextError::TooLong(MAX));
        }
        Ok(Text(text))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether a reader would take the two texts for the same. Letter case, spaces and invisible characters do
    /// not count, and nor do compatibility forms such as full-width letters.
    pub fn reads_like(&self, other: &Self) -> bool {
        self.folded().eq(other.folded())
    }

    fn folded(&self) -> impl Iterator<Item = char> {
        self.0.nfkc().filter(|&c| !is_invisible(c) && c != ' ').flat_map(char::to_lowercase)
    }
}

/// The first `MAX` characters of untrusted text, such as a line of a map's file, cleaned for quoting in a message.
pub fn quote<const MAX: usize>(raw: &str) -> String {
    let start: String = raw.chars().take(MAX).collect();
    Text::<{ usize::MAX }>::new(&start).map(|text| text.0).unwrap_or_default()
}

impl<const MAX: usize> TryFrom<String> for Text<MAX> {
    type Error = TextError;
    fn try_from(raw: String) -> Result<Self, TextError> {
        Text::new(&raw)
    }
}

impl<const MAX: usize> std::str::FromStr for Text<MAX> {
    type Err = TextError;
    fn from_str(raw: &str) -> Result<Self, TextError> {
        Text::new(raw)
    }
}

impl<const MAX: usize> fmt::Display for Text<MAX> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_in_any_script_are_kept_and_tricks_are_not() {
        let cases = [
            ("Zoe\u{308}", "Zoë"),
            ("Червяк", "Червяк"),
            ("みみず 虫", "みみず 虫"),
            ("👩\u{200d}🚀", "👩\u{200d}🚀"),
            ("  two\r\n\tlines ", "two lines"),
            ("\u{1b}[31mred\u{7}", "[31mred"),
            ("\u{202e}evil\u{2066}", "evil"),
        ];
        for (raw, clean) in cases {
            assert_eq!(Name::new(raw).unwrap().as_str(), clean);
        }
        assert_eq!(Name::new(" \u{200d}\u{200b} "), Err(TextError::Empty));
        assert_eq!(Name::new(&"x".repeat(21)), Err(TextError::TooLong(20)));
        for lookalike in ["ＡＮＮ", "Ann\u{fe0f}", "A\u{34f}nn", "Ann\u{3164}", "Ann \u{3164}"] {
            assert!(Name::new(lookalike).unwrap().reads_like(&Name::new("ann").unwrap()), "{lookalike:?}");
        }
    }
}
