//! What players write, made harmless for screens, terminals and logs wherever it enters.

use serde::{Deserialize, Serialize};
use std::fmt;
use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

/// One trimmed line of at most `MAX` characters, not empty, with no controls or direction overrides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Text<const MAX: usize>(String);

pub type Name = Text<20>;
pub type ChatLine = Text<200>;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadText {
    #[error("It needs at least one visible character.")]
    Empty,
    #[error("It can have at most {0} characters.")]
    TooLong(usize),
}

/// Persian and emoji need these between visible characters.
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];
/// More than any script stacks on one letter, and too few to spill over other lines.
const MARKS_IN_A_ROW_MAX: usize = 4;

/// Unicode's default-ignorable characters that are kept: joiners, variation selectors and fillers.
fn is_unseen(c: char) -> bool {
    JOINERS.contains(&c)
        || matches!(u32::from(c), 0x34f | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x3164 | 0xfe00..=0xfe0f | 0xffa0 | 0xe0000..=0xe0fff)
}

impl<const MAX: usize> Text<MAX> {
    pub const CHARS_MAX: usize = MAX;

    pub fn new(raw: &str) -> Result<Self, BadText> {
        use GeneralCategory::*;
        let is_harmless = |&c: &char| {
            c.is_whitespace()
                || JOINERS.contains(&c)
                || !matches!(get_general_category(c), Control | Format | PrivateUse)
        };
        let mut marks_in_a_row = 0;
        let is_within_reach = |&c: &char| {
            let is_mark = matches!(get_general_category(c), NonspacingMark | EnclosingMark | Format)
                || canonical_combining_class(c) > 0;
            marks_in_a_row = if is_mark { marks_in_a_row + 1 } else { 0 };
            marks_in_a_row <= MARKS_IN_A_ROW_MAX
        };
        let kept: String = raw.chars().filter(is_harmless).nfc().filter(is_within_reach).collect();
        let words = kept.split_whitespace().map(|word| word.trim_matches(JOINERS)).filter(|word| !word.is_empty());
        let text = words.collect::<Vec<_>>().join(" ");
        match text.chars().count() {
            _ if text.chars().all(|c| is_unseen(c) || c == ' ') => Err(BadText::Empty),
            count if count > MAX => Err(BadText::TooLong(MAX)),
            _ => Ok(Text(text)),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether a reader would take the two for the same.
    pub fn reads_like(&self, other: &Self) -> bool {
        self.folded().eq(other.folded())
    }

    fn folded(&self) -> impl Iterator<Item = char> {
        self.0.nfkc().filter(|&c| !is_unseen(c) && c != ' ').flat_map(char::to_lowercase)
    }
}

/// The start of a stranger's words, such as a line of their file, made fit to quote in a message.
pub fn quote<const MAX: usize>(raw: &str) -> String {
    Text::<{ usize::MAX }>::new(&raw.chars().take(MAX).collect::<String>()).map(|text| text.0).unwrap_or_default()
}

impl<const MAX: usize> TryFrom<String> for Text<MAX> {
    type Error = BadText;
    fn try_from(raw: String) -> Result<Self, BadText> {
        Text::new(&raw)
    }
}

impl<const MAX: usize> std::str::FromStr for Text<MAX> {
    type Err = BadText;
    fn from_str(raw: &str) -> Result<Self, BadText> {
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
        assert_eq!(Name::new(" \u{200d}\u{200b} "), Err(BadText::Empty));
        assert_eq!(Name::new(&"x".repeat(21)), Err(BadText::TooLong(20)));
        for lookalike in ["ＡＮＮ", "Ann\u{fe0f}", "A\u{34f}nn", "Ann\u{3164}", "Ann \u{3164}"] {
            assert!(Name::new(lookalike).unwrap().reads_like(&Name::new("ann").unwrap()), "{lookalike:?}");
        }
    }
}
