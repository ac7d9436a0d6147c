//! Names for new players and for bots.

use crate::text::Name;

/// One of 256 friendly names. The same `number` always gives the same name.
pub fn nickname(number: u32) -> Name {
    const ADJECTIVES: [&str; 16] = [
        "Zippy", "Sly", "Jolly", "Dizzy", "Plucky", "Bendy", "Nimble", "Sunny", "Cosmic", "Lucky", "Fuzzy", "Bold",
        "Turbo", "Merry", "Twisty", "Snappy",
    ];
    const NOUNS: [&str; 16] = [
        "Noodle", "Eel", "Pretzel", "Comet", "Ribbon", "Doodle", "Sprout", "Wriggle", "Spiral", "Lasso", "Slinker",
        "Churro", "Zigzag", "Squiggle", "Twirl", "Inchling",
    ];
    let number = number as usize % 256;
    let adjective = ADJECTIVES[number % 16];
    // Consecutive numbers differ in both words.
    let noun = NOUNS[(number + number / 16) % 16];
    Name::new(&format!("{adjective} {noun}")).expect("every pair is short enough")
}
